//! Outlines CSS and SCSS.
//!
//! A statement ends with a semicolon or a brace. If it opens a block, the tokens before the brace are its *prelude*.
//!
//! | Statement | Is recorded as |
//! |---|---|
//! | A rule | A section for each name among its `selectors` |
//! | `@media`, and other blocks with such a word | A section with that word as its name |
//! | `@mixin`, `@function` | A function |
//! | `@keyframes` | A type |
//! | `--name: …`, and `$name: …` outside any block | A variable |

mod selectors;
mod tokens;

use std::borrow::Cow;
use std::ops::Range;

use rustc_hash::FxHashSet;

use self::tokens::{Token, TokenKind, Tokenizer};
use super::recorder::{Recorder, Scanned, starts_line};
use crate::base::id::{Id, LocalId};
use crate::base::span::ByteSpan;
use crate::base::text::Text;
use crate::syntax::Kind;

/// A block inside this many others defines nothing, since questions about a definition take a step for each around it.
const MOST_LEVELS: usize = 32;
/// These blocks are steps of a program, and no definitions.
const CONTROL_WORDS: [&str; 5] = ["@if", "@else", "@each", "@for", "@while"];

pub(in crate::syntax) fn scan_css<'a>(text: &'a Text, recorder: &mut Recorder<'a>) {
    StyleScanner::new(text, recorder, false).scan();
}

pub(in crate::syntax) fn scan_scss<'a>(text: &'a Text, recorder: &mut Recorder<'a>) {
    StyleScanner::new(text, recorder, true).scan();
}

#[derive(Clone, Default)]
struct OpenBlock<'a> {
    /// The positions of the definitions that end with it.
    definitions: Range<usize>,
    /// The innermost definition that it is, or is in.
    scope: Option<LocalId>,
    /// What `&` stands for in it.
    rule_name: Cow<'a, str>,
    is_in_keyframes: bool,
    /// Where its prelude starts, or its brace if it has none.
    start: u32,
}

struct StyleScanner<'a, 'r> {
    text: &'a Text,
    recorder: &'r mut Recorder<'a>,
    is_scss: bool,
    /// The outermost comes first.
    open: Vec<OpenBlock<'a>>,
    /// The parameters and other variables that have been declared since the outermost block opened.
    local_variables: FxHashSet<&'a str>,
}

impl<'a, 'r> StyleScanner<'a, 'r> {
    fn new(text: &'a Text, recorder: &'r mut Recorder<'a>, is_scss: bool) -> Self {
        Self { text, recorder, is_scss, open: Vec::new(), local_variables: FxHashSet::default() }
    }

    fn scan(mut self) {
        let mut tokenizer = Tokenizer::new(self.text, self.is_scss);
        let mut statement = Vec::new();
        let mut open_interpolations = 0;
        while let Some(token) = tokenizer.next(self.recorder) {
            match token.kind {
                TokenKind::OpenBlock => self.open_block(&statement, token),
                TokenKind::Semicolon => self.read_declaration(&statement, token.end()),
                TokenKind::CloseBlock if open_interpolations == 0 => {
                    self.read_declaration(&statement, statement.last().map_or(0, |last| last.end()));
                    if !self.recorder.is_damaged || self.is_closed_by(token) {
                        self.close_block(token.end());
                    }
                }
                _ => {
                    if self.recorder.is_damaged && self.cuts_short(&statement, token) {
                        self.add_mentions(&statement);
                        statement.clear();
                    }
                    open_interpolations += usize::from(token.kind == TokenKind::OpenInterpolation);
                    open_interpolations -= usize::from(token.kind == TokenKind::CloseBlock);
                    statement.push(token);
                    continue;
                }
            }
            statement.clear();
            open_interpolations = 0;
        }
        self.read_declaration(&statement, statement.last().map_or(0, |last| last.end()));
        self.recorder.errors += self.open.len();
        while !self.open.is_empty() {
            self.close_block(self.text.trim_ascii_end().len() as u32);
        }
    }

    fn scope(&self) -> Option<LocalId> {
        self.open.last()?.scope
    }

    fn open_block(&mut self, prelude: &[Token<'a>], brace: Token<'a>) {
        let start = prelude.first().unwrap_or(&brace).start;
        if self.recorder.is_damaged && starts_line(self.text, start) {
            self.close_blocks_from(self.indent_at(start), start);
        }
        let mut block = OpenBlock { definitions: 0..0, start, ..self.open.last().cloned().unwrap_or_default() };
        if let Some(first) = prelude.first() {
            self.recorder.allow_cut_before(first.start, self.open.len() + 1);
            self.declare_parameters(prelude);
            self.add_mentions(prelude);
            // A prelude such as `font:` starts a group of properties.
            let is_property = prelude[prelude.len() - 1].kind == TokenKind::Colon;
            let is_step = block.is_in_keyframes || CONTROL_WORDS.contains(&first.text);
            if !is_property && !is_step && self.open.len() < MOST_LEVELS {
                self.define_block(prelude, brace, &mut block);
            }
        }
        self.open.push(block);
    }

    fn define_block(&mut self, prelude: &[Token<'a>], brace: Token<'a>, block: &mut OpenBlock<'a>) {
        let first = prelude[0];
        let parent = self.scope();
        let definition = |kind, name, name_byte, signature: &[Token<'a>]| Scanned {
            kind,
            name,
            name_byte,
            owner: "",
            parent,
            whole: ByteSpan::new(first.start, brace.end()),
            signature: ByteSpan::new(signature[0].start, signature[signature.len() - 1].end()),
            body: ByteSpan::new(brace.start, brace.end()),
        };
        let mut definitions = Vec::new();
        if first.kind == TokenKind::AtWord {
            block.is_in_keyframes = first.text.ends_with("keyframes");
            let (kind, name) = match prelude.get(1).filter(|second| second.kind == TokenKind::Word) {
                Some(&name) if matches!(first.text, "@mixin" | "@function") => (Kind::Function, name),
                Some(&name) if block.is_in_keyframes => (Kind::Type, name),
                _ => (Kind::Section, first),
            };
            definitions.push(definition(kind, Cow::Borrowed(name.text), name.start, prelude));
        } else {
            let mut names = FxHashSet::default();
            for selector in selectors::split_list(prelude) {
                let name = selectors::name_of(self.text, selector, &block.rule_name);
                if names.insert(name.text.clone()) {
                    definitions.push(definition(Kind::Section, name.text, name.byte, selector));
                }
            }
            block.rule_name = definitions.first().map(|first| first.name.clone()).unwrap_or_default();
        }

        let count = definitions.len();
        for definition in definitions {
            let id = self.recorder.add_definition(definition);
            block.scope = Some(id);
            block.definitions = (id.index() + 1).saturating_sub(count)..id.index() + 1;
        }
    }

    fn close_block(&mut self, end: u32) {
        let Some(block) = self.open.pop() else {
            self.recorder.errors += 1;
            return;
        };
        for position in block.definitions {
            self.recorder.end_definition(LocalId::new(position), end);
        }
        if self.open.is_empty() && !self.local_variables.is_empty() {
            self.local_variables = FxHashSet::default();
        }
    }

    /// In a damaged file, a line starts a new statement unless it is indented further or goes on with a list.
    fn cuts_short(&self, statement: &[Token<'_>], token: Token<'_>) -> bool {
        let (Some(first), Some(last)) = (statement.first(), statement.last()) else { return false };
        let goes_on = last.kind == TokenKind::Comma || token.kind == TokenKind::CloseBracket;
        let is_continued = goes_on && !token.text.starts_with("--");
        starts_line(self.text, token.start)
            && !is_continued
            && self.indent_at(token.start) <= self.indent_at(first.start)
    }

    /// In a damaged file, says whether a brace closes a block by the look of the two. It first closes any blocks that
    /// are indented further than the brace.
    fn is_closed_by(&mut self, brace: Token<'_>) -> bool {
        if !starts_line(self.text, brace.start) {
            return self
                .open
                .last()
                .is_some_and(|block| self.text.line_of(block.start) == self.text.line_of(brace.start));
        }
        let indent = self.indent_at(brace.start);
        self.close_blocks_from(indent + 1, brace.start);
        self.open.last().is_some_and(|block| self.indent_at(block.start) == indent)
    }

    /// Closes the blocks that have at least this indent, with the last code before a byte.
    fn close_blocks_from(&mut self, indent: usize, byte: u32) {
        while self.open.last().is_some_and(|block| self.indent_at(block.start) >= indent) {
            self.close_block(self.text[..byte as usize].trim_ascii_end().len() as u32);
        }
    }

    fn indent_at(&self, byte: u32) -> usize {
        self.text.indent(self.text.line_of(byte)).len()
    }

    /// Reads a statement that opens no block.
    fn read_declaration(&mut self, statement: &[Token<'a>], end: u32) {
        let Some(&first) = statement.first() else { return };
        self.recorder.allow_cut_before(first.start, self.open.len() + 1);
        let whole = ByteSpan::new(first.start, end);
        if matches!(first.text, "@import" | "@use" | "@forward") {
            for module in imported_modules(statement) {
                self.recorder.add_import(module, whole, self.scope());
            }
        }
        self.add_mentions(statement);

        let [_, colon, value, ..] = statement else { return };
        if colon.kind != TokenKind::Colon {
            return;
        }
        if first.kind == TokenKind::Variable && !self.open.is_empty() {
            self.local_variables.insert(first.text);
        } else if first.kind == TokenKind::Variable || first.text.starts_with("--") {
            let is_on_one_line = !self.text[whole.range()].contains('\n');
            self.recorder.add_definition(Scanned {
                kind: Kind::Variable,
                name: Cow::Borrowed(first.text),
                name_byte: first.start,
                owner: "",
                parent: self.scope(),
                whole,
                signature: if is_on_one_line { whole } else { ByteSpan::new(first.start, colon.end()) },
                body: ByteSpan::new(value.start, end),
            });
        }
    }

    /// The parameters of `@mixin a($b, $c: $d)` are `$b` and `$c`, and that of `@each $e in $f` is `$e`.
    fn declare_parameters(&mut self, prelude: &[Token<'a>]) {
        if !matches!(prelude[0].text, "@mixin" | "@function" | "@each" | "@for") {
            return;
        }
        for pair in prelude.windows(2).take_while(|pair| !matches!(pair[1].text, "in" | "from")) {
            let starts_item = matches!(pair[0].kind, TokenKind::AtWord | TokenKind::OpenBracket | TokenKind::Comma);
            if starts_item && pair[1].kind == TokenKind::Variable {
                self.local_variables.insert(pair[1].text);
            }
        }
    }

    /// The classes in a selector are no mentions, since a class has many rules and none of them is what it means.
    fn add_mentions(&mut self, statement: &[Token<'a>]) {
        let first = statement[0].text;
        let is_animation = first.ends_with("animation") || first.ends_with("animation-name");
        for (position, &token) in statement.iter().enumerate() {
            let next = statement.get(position + 1);
            let is_before_bracket = next.is_some_and(|next| next.text == "(" && next.start == token.end());
            // This also tells a keyword argument, such as the first variable of `f($a: $b)`.
            let is_declared = next.is_some_and(|next| next.kind == TokenKind::Colon);
            let is_mixin = first == "@include" && position <= 2 && !next.is_some_and(|next| is_member(token, *next));
            let is_called = self.is_scss && is_before_bracket && !matches!(first, "@mixin" | "@function");
            let name = match token.kind {
                TokenKind::Variable if !is_declared && !self.local_variables.contains(token.text) => token.text,
                TokenKind::Word if position == 0 => continue,
                TokenKind::Word if token.text.starts_with("--") || is_animation || is_mixin || is_called => token.text,
                TokenKind::SelectorName if first == "@extend" => token.text,
                TokenKind::SelectorName if position > 0 && (is_mixin || is_called) => &token.text[1..],
                TokenKind::String | TokenKind::Url if self.is_scss => {
                    self.add_interpolated_mentions(token);
                    continue;
                }
                _ => continue,
            };
            self.recorder.add_mention(Cow::Borrowed(name), token.start);
        }
    }

    fn add_interpolated_mentions(&mut self, string: Token<'a>) {
        for interpolation in string.text.split("#{").skip(1) {
            let expression = interpolation.split('}').next().unwrap_or_default();
            let words = expression.split(|part: char| !part.is_alphanumeric() && !matches!(part, '$' | '-' | '_'));
            for variable in words.filter(|word| word.starts_with('$') && !self.local_variables.contains(word)) {
                self.recorder.add_mention(Cow::Borrowed(variable), string.start);
            }
        }
    }
}

/// Whether two tokens are a module and its member, as in `@include theme.dark`.
fn is_member(module: Token<'_>, next: Token<'_>) -> bool {
    next.kind == TokenKind::SelectorName && next.start == module.end()
}

/// `@import` may list several files. After the first, the strings of `@use` are settings.
fn imported_modules<'a>(statement: &[Token<'a>]) -> Vec<&'a str> {
    let mut modules = Vec::new();
    for token in statement {
        match token.kind {
            TokenKind::String => modules.push(token.text.trim_matches(['"', '\''])),
            TokenKind::Url => modules.push(token.text["url(".len()..].trim_end_matches(')').trim()),
            TokenKind::Word => break,
            _ => {}
        }
    }
    modules
}
