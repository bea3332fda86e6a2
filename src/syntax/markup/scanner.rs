//! Reads what all the dialects share: text, comments, elements, and the blocks of scripts and style sheets.
//!
//! Elements are kept on a stack, and not read by recursion. A closing tag closes all that is open inside its element,
//! and one that matches no open element is passed over.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::code::{Marks, is_balanced, trimmed};
use super::tag::Tag;
use super::{
    Block, Dialect, Document, LineStarter, Link, MarkupName, MarkupNameKind, Program, astro, page, svelte, vue,
};
use crate::base::span::ByteSpan;
use crate::syntax::region::RegionKind;

/// On the stack, this is the name of a block such as `{#if}`, and of an expression that holds markup.
pub(super) const BRACES: &str = "{";

/// These have no closing tag.
const VOID_ELEMENTS: [&str; 14] =
    ["area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "param", "source", "track", "wbr"];
/// These may be closed by the next of their kind.
const IMPLICITLY_CLOSED: [&str; 8] = ["dd", "dt", "li", "option", "p", "td", "th", "tr"];

/// The values of a script's `type` and `lang` that mean JavaScript or TypeScript, after any `text/` or `application/`.
const SCRIPT_LANGUAGES: [&str; 10] =
    ["", "babel", "ecmascript", "javascript", "js", "jsx", "module", "ts", "tsx", "typescript"];

/// Each brace that is never closed takes a look at all the rest of the text. After this many, braces are only text.
const MOST_UNCLOSED_BRACES: usize = 8;

pub(super) struct Scanner<'a> {
    pub dialect: Dialect,
    pub text: &'a str,
    pub position: usize,
    pub document: Document,
    /// The expressions of the current block.
    pub expressions: Program,
    /// Outermost first.
    pub open: Vec<OpenNode<'a>>,
    /// How many of the open nodes have each name.
    open_counts: FxHashMap<&'a str, usize>,
    /// The sum of the open nodes' scopes.
    open_scopes: usize,
    /// The current run of markup, without any comments at either end.
    run: Option<ByteSpan>,
    run_has_unpaired_tag: bool,
    /// The tag that last closed an element.
    pub closing_tag: ByteSpan,
    unclosed_braces: usize,
}

pub(super) struct OpenNode<'a> {
    pub name: &'a str,
    /// The number of scopes in the program that end with it.
    scopes: usize,
    /// Whether braces in it are only text, as under Vue's `v-pre`.
    pub is_verbatim: bool,
    /// For an expression that holds markup, how many braces of its own it had open when the markup started.
    pub brace_depth: i32,
}

impl<'a> Scanner<'a> {
    pub fn new(dialect: Dialect, text: &'a str) -> Self {
        Self {
            dialect,
            text,
            position: 0,
            document: Document::default(),
            expressions: Program::default(),
            open: Vec::new(),
            open_counts: FxHashMap::default(),
            open_scopes: 0,
            run: None,
            run_has_unpaired_tag: false,
            closing_tag: ByteSpan::default(),
            unclosed_braces: 0,
        }
    }

    pub fn finish(mut self) -> Document {
        self.close_down_to(0);
        self.end_run();
        self.document
    }

    pub fn rest(&self) -> &'a str {
        &self.text[self.position..]
    }

    /// The test must say the same of all bytes that are not ASCII, so that no character is cut.
    pub fn take_while(&mut self, is_taken: impl Fn(u8) -> bool) -> &'a str {
        let rest = self.rest();
        let length = rest.bytes().take_while(|&byte| is_taken(byte)).count();
        self.position += length;
        &rest[..length]
    }

    /// Moves past the next `ending`, or else to the end of the text.
    pub fn skip_past(&mut self, ending: &str) {
        self.position = match self.rest().find(ending) {
            Some(offset) => self.position + offset + ending.len(),
            None => self.text.len(),
        };
    }

    /// Moves past the pair of braces that comes next, and gives its inside. If it has no end, this moves past one byte.
    pub fn take_braces(&mut self) -> Option<Range<usize>> {
        self.position += 1;
        let start = self.position;
        let end = self.find_closing(|text| Marks::new(text, start..text.len()).closing_brace())?;
        self.position = end + 1;
        Some(start..end)
    }

    /// Runs a search of the text for what closes a brace, unless too many have failed.
    pub fn find_closing<T>(&mut self, search: impl FnOnce(&'a str) -> Option<T>) -> Option<T> {
        if self.unclosed_braces == MOST_UNCLOSED_BRACES {
            return None;
        }
        let found = search(self.text);
        self.unclosed_braces += usize::from(found.is_none());
        found
    }

    /// Reads to the end of the text, or in Vue to the end of the open `<template>`.
    pub fn read_markup(&mut self) {
        while self.position < self.text.len() {
            if self.dialect == Dialect::Vue && vue::has_template_ended(self) {
                return;
            }
            let start = self.position;
            if self.dialect == Dialect::Astro && astro::has_markup_ended(self) {
                astro::resume_expression(self);
            } else if self.rest().starts_with("<!--") {
                self.read_comment();
                continue;
            } else if self.is_at_opening_tag() {
                self.read_element();
                continue;
            } else if self.rest().starts_with("</") {
                self.read_closing_tag();
            } else if self.is_at_expression() {
                self.read_expression();
            } else {
                self.read_text();
            }
            self.extend_run(start);
        }
    }

    /// Astro's `<>` is an element without a name.
    pub fn is_at_opening_tag(&self) -> bool {
        match self.rest().as_bytes() {
            [b'<', b'>', ..] => self.dialect == Dialect::Astro,
            [b'<', first, ..] => first.is_ascii_alphabetic(),
            _ => false,
        }
    }

    fn is_at_expression(&self) -> bool {
        match self.dialect {
            Dialect::Astro | Dialect::Svelte => self.rest().starts_with('{') && !self.is_verbatim(),
            Dialect::Vue => self.rest().starts_with("{{") && !self.is_verbatim(),
            Dialect::Html => false,
        }
    }

    pub fn is_verbatim(&self) -> bool {
        self.open.last().is_some_and(|node| node.is_verbatim)
    }

    fn read_expression(&mut self) {
        match self.dialect {
            Dialect::Astro => astro::read_expression(self),
            Dialect::Svelte => svelte::read_braces(self),
            Dialect::Vue => vue::read_interpolation(self),
            Dialect::Html => {}
        }
    }

    /// Reads at least one byte, and stops where a tag, an expression or a line may start.
    fn read_text(&mut self) {
        let rest = self.rest().as_bytes();
        if rest[0].is_ascii_whitespace() {
            self.take_while(|byte| byte.is_ascii_whitespace());
            return;
        }
        self.note_start(self.position);
        self.position += memchr::memchr3(b'<', b'{', b'\n', &rest[1..]).map_or(rest.len(), |offset| offset + 1);
    }

    /// A comment that is never closed is not recorded, or the rest of the file could be dropped with it.
    pub fn read_comment(&mut self) {
        let start = self.position;
        self.note_start(start);
        self.position += "<!".len();
        self.skip_past("-->");
        if self.text[..self.position].ends_with("-->") {
            self.document.comments.push(ByteSpan::from(start..self.position));
        }
    }

    fn read_element(&mut self) {
        let tag = self.read_tag();
        if self.is_native(&tag, "script") || self.is_native(&tag, "style") {
            return self.read_raw_element(&tag);
        }
        if IMPLICITLY_CLOSED.contains(&tag.name) && self.open.last().is_some_and(|node| node.name == tag.name) {
            self.close_down_to(self.open.len() - 1);
        }
        self.note_start(tag.bytes.start);
        self.extend_run(tag.bytes.start);
        self.add_tag_name(tag.name_bytes());
        self.open_node(tag.name);
        for attribute in &tag.attributes {
            match self.dialect {
                Dialect::Astro => astro::add_attribute(self, attribute),
                Dialect::Html => page::add_attribute(self, attribute),
                Dialect::Svelte => svelte::add_attribute(self, attribute),
                Dialect::Vue => vue::add_attribute(self, attribute),
            }
        }
        if tag.is_self_closing || VOID_ELEMENTS.iter().any(|name| self.is_native(&tag, name)) {
            self.close_down_to(self.open.len() - 1);
        }
    }

    /// Only in a page is `<Input>` the same as `<input>`. Elsewhere it is a component.
    fn is_native(&self, tag: &Tag<'_>, name: &str) -> bool {
        if self.dialect == Dialect::Html { tag.is(name) } else { tag.name == name }
    }

    fn read_closing_tag(&mut self) {
        let start = self.position;
        self.position += "</".len();
        let name = self.take_tag_name();
        let name_bytes = self.position - name.len()..self.position;
        self.take_while(|byte| byte.is_ascii_whitespace());
        self.position += usize::from(self.rest().starts_with('>'));
        if let Some(depth) = self.depth_of(name) {
            self.close_down_to(depth);
            self.closing_tag = ByteSpan::from(start..self.position);
        } else {
            self.run_has_unpaired_tag = true;
        }
        self.add_tag_name(name_bytes);
    }

    fn add_tag_name(&mut self, name: Range<usize>) {
        match self.dialect {
            Dialect::Astro | Dialect::Svelte => svelte::add_tag_name(self, name),
            Dialect::Vue => vue::add_tag_name(self, name),
            Dialect::Html => {}
        }
    }

    /// Reads the rest of a script or a style sheet among other elements. It is a block of its own, unless that would
    /// cut a Vue template or a scope of the program in two.
    fn read_raw_element(&mut self, tag: &Tag<'_>) {
        let is_in_element = !self.open.is_empty();
        // A block that is never closed must not cost a Svelte component its script.
        if self.dialect == Dialect::Svelte && self.text[..tag.bytes.start].ends_with('\n') {
            self.close_down_to(0);
        }
        let block = self.read_block(tag);
        if self.dialect != Dialect::Vue && self.open_scopes == 0 {
            self.run_has_unpaired_tag |= is_in_element;
            self.end_run();
            self.document.blocks.push(block);
            self.run_has_unpaired_tag = is_in_element;
            return;
        }
        self.extend_run(tag.bytes.start);
        if block.kind == RegionKind::Script {
            self.add_statements(block.inside().range());
        }
    }

    /// Reads the rest of an element whose inside is no markup.
    pub fn read_block(&mut self, tag: &Tag<'_>) -> Block {
        self.note_start(tag.bytes.start);
        let is_empty = tag.is_self_closing && self.dialect != Dialect::Html;
        let closing = if is_empty { self.position..self.position } else { self.take_through_closing_tag(tag.name) };
        let mut block = self.block(RegionKind::Other, tag, closing.into());
        if tag.is("style") {
            block.kind = RegionKind::Style;
        } else if tag.is("script") && self.is_javascript(tag, block.inside()) {
            block.kind = RegionKind::Script;
            self.document.has_jsx |= tag.value(self.text, "lang").ends_with("sx");
            self.document.has_setup_script |= tag.attribute("setup").is_some();
        } else if self.dialect != Dialect::Vue {
            block.link = None;
        }
        block
    }

    /// The block that starts with this tag, with no expressions.
    pub fn block(&self, kind: RegionKind, tag: &Tag<'_>, closing: ByteSpan) -> Block {
        let path = tag.attribute("src").and_then(|attribute| attribute.value.clone());
        let is_classic_script = self.dialect == Dialect::Html && tag.value(self.text, "type") != "module";
        Block {
            kind,
            opening: tag.bytes.clone().into(),
            closing,
            depth: self.open.len(),
            has_unpaired_tag: false,
            link: path
                .filter(|path| page::is_local_path(&self.text[path.clone()]))
                .map(|path| Link { path: path.into(), is_classic_script }),
            code: Program::default(),
        }
    }

    fn is_javascript(&self, tag: &Tag<'_>, inside: ByteSpan) -> bool {
        for key in ["type", "lang"] {
            let language = tag.value(self.text, key).rsplit('/').next().unwrap_or_default();
            if !SCRIPT_LANGUAGES.iter().any(|known| known.eq_ignore_ascii_case(language)) {
                return false;
            }
        }
        self.dialect != Dialect::Html || !page::is_minified(&self.text[inside.range()])
    }

    /// Gives the bytes of the closing tag, or the empty span at the end of the text.
    fn take_through_closing_tag(&mut self, name: &str) -> Range<usize> {
        while let Some(offset) = self.rest().find("</") {
            let start = self.position + offset;
            self.position = start + "</".len();
            if self.take_tag_name().eq_ignore_ascii_case(name) {
                self.skip_past(">");
                return start..self.position;
            }
        }
        self.position = self.text.len();
        self.position..self.position
    }

    /// Notes that something starts at this byte, if it is the first on its line.
    pub fn note_start(&mut self, byte: usize) {
        let before = self.text[..byte].trim_end_matches([' ', '\t']);
        if before.is_empty() || before.ends_with('\n') {
            self.document.line_starters.push(LineStarter { byte: byte as u32, depth: self.open.len() });
        }
    }

    /// Adds what has been read since `start` to the run of markup. Vue has no runs, since all its markup is in blocks.
    fn extend_run(&mut self, start: usize) {
        let read = ByteSpan::from(trimmed(self.text, start..self.position));
        if !read.is_empty() && self.dialect != Dialect::Vue {
            self.run.get_or_insert(read).end = read.end;
        }
    }

    fn end_run(&mut self) {
        let Some(run) = self.run.take() else { return };
        self.document.blocks.push(Block {
            kind: RegionKind::Markup,
            opening: ByteSpan::new(run.start, run.start),
            closing: ByteSpan::new(run.end, run.end),
            depth: 0,
            has_unpaired_tag: self.run_has_unpaired_tag,
            link: None,
            code: std::mem::take(&mut self.expressions),
        });
    }

    pub fn open_node(&mut self, name: &'a str) {
        *self.open_counts.entry(name).or_default() += 1;
        self.open.push(OpenNode { name, scopes: 0, is_verbatim: self.is_verbatim(), brace_depth: 0 });
    }

    /// The place on the stack of the innermost open node with this name.
    pub fn depth_of(&self, name: &str) -> Option<usize> {
        if self.open_counts.get(name).is_none_or(|&count| count == 0) {
            return None;
        }
        self.open.iter().rposition(|node| node.name == name)
    }

    /// Closes nodes until only this many are open.
    pub fn close_down_to(&mut self, depth: usize) {
        while self.open.len() > depth
            && let Some(node) = self.open.pop()
        {
            *self.open_counts.entry(node.name).or_default() -= 1;
            self.open_scopes -= node.scopes;
            for _ in 0..node.scopes {
                self.expressions.write("})");
            }
        }
    }

    /// Declares variables for the rest of the innermost open node. They are written as a function's parameters are.
    pub fn open_scope(&mut self, variables: Range<usize>) {
        self.expressions.write(";((");
        if self.is_balanced(variables.clone()) {
            self.copy(variables);
        }
        self.expressions.write("\n)=>{");
        self.count_scope();
    }

    /// Notes that the program has opened a function in brackets, which the innermost open node is to close.
    pub fn count_scope(&mut self) {
        if let Some(node) = self.open.last_mut() {
            node.scopes += 1;
            self.open_scopes += 1;
        }
    }

    /// An array is valid around an expression, a spread, a list, and a comment alone.
    pub fn add_expression(&mut self, code: Range<usize>) {
        self.add_between(";[", code, "\n]");
    }

    pub fn add_statements(&mut self, code: Range<usize>) {
        self.add_between(";{", code, "\n}");
    }

    /// Code that leaves a bracket open is left out, so that it does no harm to the code after it.
    pub fn add_between(&mut self, before: &str, code: Range<usize>, after: &str) {
        if self.is_balanced(code.clone()) {
            self.expressions.write(before);
            self.copy(code);
            self.expressions.write(after);
        }
    }

    pub fn is_balanced(&self, code: Range<usize>) -> bool {
        is_balanced(self.text, code)
    }

    pub fn copy(&mut self, code: Range<usize>) {
        self.expressions.add_piece(code.start, &self.text.as_bytes()[code]);
    }

    pub fn add_name(&mut self, bytes: Range<usize>, kind: MarkupNameKind) {
        self.expressions.write(";");
        self.add_operand(bytes, kind);
    }

    /// The parser sees a row of underscores, since the name itself may have hyphens or be a keyword.
    pub fn add_operand(&mut self, bytes: Range<usize>, kind: MarkupNameKind) {
        self.expressions.add_piece(bytes.start, &vec![b'_'; bytes.len()]);
        self.document.names.push(MarkupName { bytes: bytes.into(), kind });
    }
}
