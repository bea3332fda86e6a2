//! Takes down what a scanner finds, and makes an outline of it.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use crate::base::id::{Id, LocalId, SymbolId};
use crate::base::span::{ByteSpan, LineSpan, StringSpan};
use crate::base::text::Text;
use crate::syntax::mentions::Mention;
use crate::syntax::parse::{keep_header_with_body, write_signature_of};
use crate::syntax::{Definition, Fact, Import, Kind, Language, Outline, Symbol, Usage, comments, cut_costs};

/// To find that a string or a comment is never closed takes a search to the end of the file, so only this many are made.
const MOST_UNCLOSED: usize = 64;

/// A definition as a scanner finds it.
pub(super) struct Scanned<'a> {
    pub kind: Kind,
    pub name: Cow<'a, str>,
    pub name_byte: u32,
    pub owner: &'a str,
    pub parent: Option<LocalId>,
    /// All of it, without the comments above it.
    pub whole: ByteSpan,
    pub signature: ByteSpan,
    /// It is empty if there is no body.
    pub body: ByteSpan,
}

pub(in crate::syntax) struct Recorder<'a> {
    text: &'a Text,
    outline: Outline,
    definitions: Vec<Scanned<'a>>,
    comments: Vec<ByteSpan>,
    mentions: Vec<Mention>,
    symbol_ids: FxHashMap<Cow<'a, str>, SymbolId>,
    pub(super) errors: usize,
    unclosed: usize,
    /// Whether an earlier scan has found errors.
    pub(super) is_damaged: bool,
}

impl<'a> Recorder<'a> {
    pub(super) fn new(text: &'a Text) -> Self {
        let mut outline = Outline::default();
        outline.cut_costs = vec![cut_costs::INSIDE_NODE; text.line_count() as usize];
        outline.symbols.push(Symbol::Unknown);
        Self {
            text,
            outline,
            definitions: Vec::new(),
            comments: Vec::new(),
            mentions: Vec::new(),
            symbol_ids: FxHashMap::default(),
            errors: 0,
            unclosed: 0,
            is_damaged: false,
        }
    }

    pub(super) fn add_comment(&mut self, bytes: ByteSpan) {
        let length = self.text.slice(bytes).trim_end().len() as u32;
        self.comments.push(ByteSpan::new(bytes.start, bytes.start + length));
    }

    /// Counts an error for a string or a comment that is never closed, and says where it is taken to end. That is with
    /// its line, so that the rest of the code can be read.
    pub(super) fn end_of_unclosed(&mut self, code: &str, start: usize) -> usize {
        self.errors += 1;
        self.unclosed += 1;
        if self.unclosed > MOST_UNCLOSED { code.len() } else { line_end(code, start) }
    }

    /// Records that something starts at this byte and this depth, where that of a top-level statement is 1. It counts
    /// only if it is the first thing on its line.
    pub(super) fn allow_cut_before(&mut self, byte: u32, depth: usize) {
        if starts_line(self.text, byte) {
            self.outline.cut_costs[self.text.line_of(byte) as usize] = cut_costs::of_node_at_depth(depth);
        }
    }

    /// Definitions must be added in the order of the text.
    pub(super) fn add_definition(&mut self, definition: Scanned<'a>) -> LocalId {
        self.definitions.push(definition);
        LocalId::new(self.definitions.len() - 1)
    }

    /// Makes a definition and its body run on to this byte.
    pub(super) fn end_definition(&mut self, id: LocalId, end: u32) {
        let definition = &mut self.definitions[id.index()];
        definition.whole.end = end;
        definition.body.end = end;
    }

    /// Records a use of a name. These languages have no scopes, so the resolver alone says what it means.
    pub(super) fn add_mention(&mut self, name: Cow<'a, str>, byte: u32) {
        let symbol = *self.symbol_ids.entry(name).or_insert_with_key(|name| {
            let name = self.outline.add_string(name);
            self.outline.symbols.push(Symbol::Rooted { name, usage: Usage::Value });
            SymbolId::new(self.outline.symbols.len() - 1)
        });
        self.mentions.push(Mention { line: self.text.line_of(byte), symbol });
    }

    /// Records an import of all that a file defines.
    pub(super) fn add_import(&mut self, module: &str, statement: ByteSpan, scope: Option<LocalId>) {
        let import = Import {
            module: self.outline.add_string(module),
            name: StringSpan::default(),
            binding: StringSpan::default(),
            form: StringSpan::default(),
            is_glob: true,
            scope,
            statement: self.text.lines_of(statement),
            stands_alone: has_own_lines(self.text, statement),
            is_awaited: false,
            own_line: None,
        };
        self.outline.imports.push(import);
    }

    pub(super) fn add_fact(&mut self, key: &str, value: &str, byte: u32) {
        let key = self.outline.add_string(key);
        let value = self.outline.add_string(value);
        self.outline.facts.push(Fact { key, value, line: self.text.line_of(byte) });
    }

    pub(super) fn into_outline(mut self, language: &Language) -> Outline {
        self.comments.sort_unstable();
        let own_lines = self.comments.iter().filter(|&&comment| has_own_lines(self.text, comment));
        let comment_runs = LineSpan::union(own_lines.map(|&comment| self.text.lines_of(comment)).collect());
        self.keep_comments_with_code(&comment_runs);

        let mut signature = String::new();
        for scanned in std::mem::take(&mut self.definitions) {
            signature.clear();
            write_signature_of(&mut signature, self.text, &self.comments, scanned.kind, scanned.signature);
            self.add_to_outline(&scanned, &signature, &comment_runs);
        }

        self.mentions.sort_by_key(|mention| mention.line);
        for on_one_line in self.mentions.chunk_by(|a, b| a.line == b.line) {
            for (position, &mention) in on_one_line.iter().enumerate() {
                self.outline.mentions.push(mention, position == 0);
            }
        }
        comments::classify(&mut self.outline, language, self.text, &self.comments);
        self.outline
    }

    /// A cut above some comments costs what one above the code after them does, and no cut parts them from that code.
    fn keep_comments_with_code(&mut self, comment_runs: &[LineSpan]) {
        let costs = &mut self.outline.cut_costs;
        for run in comment_runs.iter().rev() {
            let Some(next) = (run.end..self.text.line_count()).find(|&line| !self.text.is_blank_line(line)) else {
                continue;
            };
            costs[run.start as usize] = costs[next as usize];
            if next == run.end {
                costs[next as usize] = cut_costs::INSIDE_HEADER;
            }
        }
    }

    fn add_to_outline(&mut self, scanned: &Scanned<'_>, signature: &str, comment_runs: &[LineSpan]) {
        let mut lines = self.text.lines_of(scanned.whole);
        if let Ok(position) = comment_runs.binary_search_by_key(&lines.start, |run| run.end) {
            lines.start = comment_runs[position].start;
        }
        let opens_with_bracket = self.text.slice(scanned.body).starts_with(['{', '(', '$']);
        let header_end = if opens_with_bracket { scanned.body.start + 1 } else { scanned.signature.end };
        let header = self.text.lines_of(ByteSpan::new(scanned.whole.start, header_end));

        let definition = Definition {
            kind: scanned.kind,
            is_tool: false,
            is_visible: true,
            has_footer: header.end < lines.end && is_footer(self.text.line(lines.end - 1)),
            parent: scanned.parent,
            name: self.outline.add_string(&scanned.name),
            signature: self.outline.add_string(signature),
            owner: self.outline.add_string(scanned.owner),
            signature_tokens: 0,
            name_byte: scanned.name_byte,
            name_line: self.text.line_of(scanned.name_byte),
            lines,
            header,
            body: scanned.body,
            docstring: ByteSpan::default(),
        };
        // The selectors of one rule share their lines, which may be thousands.
        let is_new_header = self.outline.definitions.last().is_none_or(|previous| previous.header != header);
        let id = self.outline.add_definition(definition);
        if is_new_header && !scanned.body.is_empty() {
            let whole = self.outline.definition(id).as_clause(id);
            keep_header_with_body(&mut self.outline, whole);
        }
    }
}

/// Whether only space stands before this byte on its line.
pub(super) fn starts_line(text: &str, byte: u32) -> bool {
    let mut before = text.as_bytes()[..byte as usize].iter().rev();
    matches!(before.find(|byte| !matches!(byte, b' ' | b'\t')), None | Some(b'\n'))
}

/// The byte at which the line of another ends, before its newline.
pub(super) fn line_end(code: &str, byte: usize) -> usize {
    memchr::memchr(b'\n', &code.as_bytes()[byte..]).map_or(code.len(), |length| byte + length)
}

fn has_own_lines(text: &Text, bytes: ByteSpan) -> bool {
    starts_line(text, bytes.start) && text.around(bytes).after.trim_ascii_start().is_empty()
}

/// Whether a definition's last line is there to close it, as `}`, `);`, `$$ LANGUAGE sql;` and `END` are.
fn is_footer(line: &str) -> bool {
    let code = line.trim_ascii();
    let is_end = code.get(..3).is_some_and(|start| start.eq_ignore_ascii_case("end"))
        && !code[3..].starts_with(|next: char| next.is_alphanumeric() || next == '_');
    is_end || code.starts_with(['}', ')', '$']) && !code.ends_with('{')
}
