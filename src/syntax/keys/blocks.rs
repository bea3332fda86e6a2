//! Gathers the nested blocks that a scanner finds, and makes an outline of them.
//!
//! An *entry* is a key or an item of a list. Its *block* is its lines: the comments above it, its own line, and the rest
//! of its value.

use crate::base::id::{Id, LocalId};
use crate::base::span::{ByteSpan, LineSpan};
use crate::base::text::Text;
use crate::syntax::{Definition, Kind, Outline, cut_costs};

/// An item without a name is a section only if it has this many bytes. Data may have a million shorter ones, and no
/// chunk or passage is small enough to cut one.
const FEWEST_BYTES: u32 = 256;
/// A block inside this many others is no section, since questions about a section take a step for each one around it.
const MOST_LEVELS: usize = 32;
/// A section's signature is its first line, up to this many bytes.
const LONGEST_SIGNATURE: usize = 200;
/// The depth, on the scale of `cut_costs`, of the start of a document. Its keys are one deeper.
const DOCUMENT_DEPTH: usize = 1;

/// What an entry is called. An item of a list mostly has no name.
#[derive(Clone, Copy, Default)]
pub(super) struct Key<'a> {
    pub name: &'a str,
    /// What is written before the name in a dotted key, as `tool` is in TOML's `[tool.ruff]`.
    pub owner: &'a str,
}

impl<'a> Key<'a> {
    pub fn named(name: &'a str) -> Self {
        Self { name, owner: "" }
    }
}

struct Block<'a> {
    key: Key<'a>,
    key_line: u32,
    lines: LineSpan,
    parent: Option<LocalId>,
    has_footer: bool,
}

pub(super) struct Blocks<'a> {
    text: &'a Text,
    cut_costs: Vec<u8>,
    /// The sections and the blocks that are still open, in the order of the text.
    blocks: Vec<Block<'a>>,
    /// The outermost comes first.
    open: Vec<LocalId>,
    /// The latest run of lines that hold only a comment.
    comments: LineSpan,
    /// The line after the latest one that is neither blank nor a comment.
    content_end: u32,
}

impl<'a> Blocks<'a> {
    pub fn new(text: &'a Text) -> Self {
        Self {
            text,
            cut_costs: vec![cut_costs::INSIDE_NODE; text.line_count() as usize],
            blocks: Vec::new(),
            open: Vec::new(),
            comments: LineSpan::default(),
            content_end: 0,
        }
    }

    /// Records the start of one of a file's several documents.
    pub fn start_document(&mut self, line: u32) {
        self.close_all();
        self.allow_cut_above(line, DOCUMENT_DEPTH);
    }

    pub fn add_comment(&mut self, line: u32) {
        if self.comments.is_empty() || self.comments.end != line {
            self.comments.start = line;
            self.cut_costs[line as usize] = cut_costs::of_node_at_depth(self.entry_depth());
        }
        self.comments.end = line + 1;
    }

    /// Records a line that goes on with the value above it. A long text is best cut between its paragraphs.
    pub fn continue_value(&mut self, line: u32) {
        if line > 0 && self.text.is_blank_line(line - 1) {
            self.cut_costs[line as usize] = cut_costs::PARAGRAPH;
        }
        self.content_end = line + 1;
    }

    /// Opens the block of the entry that starts on this line.
    pub fn open(&mut self, line: u32, key: Key<'a>) {
        let first_line = self.allow_cut_above(line, self.entry_depth());
        let parent = self.open.last().copied();
        if parent.is_some_and(|parent| self.blocks[parent.index()].key_line + 1 == first_line) {
            self.cut_costs[first_line as usize] = cut_costs::AFTER_HEADER;
        }
        self.open.push(LocalId::new(self.blocks.len()));
        self.blocks.push(Block { key, key_line: line, lines: LineSpan::line(first_line), parent, has_footer: false });
    }

    /// Says that the latest line does nothing but close the innermost block.
    pub fn mark_footer(&mut self) {
        if let Some(innermost) = self.open.last() {
            self.blocks[innermost.index()].has_footer = true;
        }
    }

    /// Ends the innermost block with the latest line of content.
    pub fn close(&mut self) {
        let Some(id) = self.open.pop() else { return };
        let block = &mut self.blocks[id.index()];
        block.lines.end = self.content_end;

        let has_lines_below_key = block.key_line + 1 < block.lines.end;
        let is_short_item = block.key.name.is_empty() && self.text.bytes_of(block.lines).len() < FEWEST_BYTES;
        let is_section = has_lines_below_key && !is_short_item && self.open.len() < MOST_LEVELS;
        if !is_section {
            self.blocks.truncate(id.index());
        }
    }

    pub fn close_all(&mut self) {
        while !self.open.is_empty() {
            self.close();
        }
    }

    pub fn into_outline(mut self) -> Outline {
        self.close_all();
        let mut outline = Outline::default();
        outline.has_keys = true;
        outline.cut_costs = self.cut_costs;
        for block in &self.blocks {
            add_section(&mut outline, self.text, block);
        }
        outline
    }

    fn entry_depth(&self) -> usize {
        DOCUMENT_DEPTH + 1 + self.open.len()
    }

    /// Sets the cost of a cut above a line of content and the comments just above it, and gives the first of those.
    fn allow_cut_above(&mut self, line: u32, depth: usize) -> u32 {
        let has_comments = !self.comments.is_empty() && self.comments.end == line;
        let first_line = if has_comments { self.comments.start } else { line };
        self.cut_costs[first_line as usize] = cut_costs::of_node_at_depth(depth);
        self.content_end = line + 1;
        first_line
    }
}

fn add_section(outline: &mut Outline, text: &Text, block: &Block<'_>) {
    let key_line = text.line(block.key_line).trim();
    let section = Definition {
        kind: Kind::Section,
        is_tool: false,
        is_visible: false,
        has_footer: block.has_footer,
        parent: block.parent,
        name: outline.add_string(block.key.name),
        signature: outline.add_string(&key_line[..key_line.floor_char_boundary(LONGEST_SIGNATURE)]),
        owner: outline.add_string(block.key.owner),
        signature_tokens: 0,
        name_byte: text.line_starts()[block.key_line as usize],
        name_line: block.key_line,
        lines: block.lines,
        header: LineSpan::line(block.key_line),
        body: ByteSpan::default(),
        docstring: ByteSpan::default(),
    };
    outline.add_definition(section);
}
