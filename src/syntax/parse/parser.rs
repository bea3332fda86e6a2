//! Runs tree-sitter within limits that count work and not time, so that they are the same on every machine.
//!
//! Two kinds of work are counted, each against an allowance that grows with the size of the text: the parser's steps,
//! and the lexer's reads of the text.

use std::mem::ManuallyDrop;
use std::ops::ControlFlow;
use std::panic::RefUnwindSafe;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use tree_sitter::{Node, ParseOptions, ParseState, Parser, Range, Tree};

use super::arena::Arena;
use super::dense_table;
use super::grammar::Grammar;
use crate::syntax::{LANGUAGES, Language};

/// Gives the tree-sitter language of a parser's crate.
pub(in crate::syntax) type ParserFn = fn() -> tree_sitter::Language;

/// A text is too large or too deeply nested to outline, or takes far more work to parse than real code does.
pub(in crate::syntax) struct PastLimit;

/// A text of more bytes than this is not parsed, because a tree takes some thirty times the memory of its text.
const MOST_BYTES: usize = 4 << 20;
/// A text is not parsed if a block of this many bytes holds only punctuation. No code has so much in a row, and the
/// parser would take one slow step to recover from each byte of it.
const LONGEST_NOISE: usize = 64 << 10;

/// The parser reports its progress once in a hundred steps, and real code takes about one step for every two bytes.
/// So this allows eight times the usual work.
const BYTES_PER_REPORT: usize = 25;
/// A step taken while recovering from an error costs about this many ordinary ones.
const ERROR_WEIGHT: usize = 8;
/// Every text is allowed this many reports more, so that a small file with errors is still parsed.
const SPARE_REPORTS: usize = 4_000;

/// The lexer is given this many bytes at a time. Some grammars read far ahead and come back for every token, which
/// takes quadratic time but few steps of the parser, so the reads are counted too.
const WINDOW_BYTES: usize = 1024;
/// The lexer may read the whole text this many times over.
const MOST_READS_PER_WINDOW: usize = 24;
/// Every text is allowed this many reads more, whatever its size.
const SPARE_READS: usize = 8_000;

/// An arena holds all that the parser has thrown away, as well as the tree. So a parse that outgrows this starts again
/// on the heap.
const MOST_ARENA_BYTES: usize = 32 << 20;
/// A longer text might well outgrow its arena, and so is parsed on the heap at once.
const MOST_BYTES_FOR_ARENA: usize = 256 << 10;

/// Expanding a parse table takes as long as it saves on about one byte of text for this many of the table's entries.
const TABLE_ENTRIES_PER_BYTE: usize = 8;

/// A syntax tree, with the memory that it is in.
pub(super) enum SyntaxTree {
    OnHeap(Tree),
    /// The tree is never dropped, since dropping the arena frees all of it.
    InArena {
        tree: ManuallyDrop<Tree>,
        _arena: Arena,
    },
}

// SAFETY: a `Tree` is `Sync`, and nothing uses the arena's cells once the tree is made.
unsafe impl Sync for SyntaxTree {}
impl RefUnwindSafe for SyntaxTree {}

impl SyntaxTree {
    pub fn root_node(&self) -> Node<'_> {
        match self {
            Self::OnHeap(tree) => tree.root_node(),
            Self::InArena { tree, .. } => tree.root_node(),
        }
    }
}

/// Parses a whole text.
pub(super) fn parse(grammar: &Grammar, text: &[u8]) -> Result<SyntaxTree, PastLimit> {
    if text.len() > MOST_BYTES || has_noise(text) {
        return Err(PastLimit);
    }
    parse_ranges(grammar, text, &[], text.len())
}

/// Parses a part of a text that has been parsed as a whole already, as if that part were a file. The nodes have their
/// positions in the whole text.
pub(super) fn parse_part(grammar: &Grammar, text: &[u8], part: Range) -> Result<SyntaxTree, PastLimit> {
    parse_ranges(grammar, text, &[part], part.end_byte - part.start_byte)
}

fn has_noise(text: &[u8]) -> bool {
    text.chunks_exact(LONGEST_NOISE).any(|block| block.iter().all(u8::is_ascii_punctuation))
}

/// To tree-sitter, no ranges means the whole text. `size` is the number of bytes to parse.
fn parse_ranges(grammar: &Grammar, text: &[u8], ranges: &[Range], size: usize) -> Result<SyntaxTree, PastLimit> {
    let job = ParseJob { language: language_for(grammar, size), text, ranges, size };
    if size <= MOST_BYTES_FOR_ARENA
        && let Some(arena) = Arena::new()
    {
        let is_too_large = || arena.size() > MOST_ARENA_BYTES;
        // SAFETY: the job makes its own parser and drops it. It leaves only the tree, which is kept with the arena.
        match unsafe { arena.enter(|| job.run(is_too_large)) } {
            Some(tree) => return Ok(SyntaxTree::InArena { tree: ManuallyDrop::new(tree), _arena: arena }),
            None if is_too_large() => {}
            None => return Err(PastLimit),
        }
    }
    job.run(|| false).map(SyntaxTree::OnHeap).ok_or(PastLimit)
}

/// The language to parse this many more bytes with. Its table is expanded once enough text has been parsed to pay for
/// that, so a run that reads a few files does not wait for it. The trees are the same either way.
fn language_for(grammar: &Grammar, size: usize) -> &tree_sitter::Language {
    static PARSED_BYTES: [AtomicUsize; LANGUAGES.len()] = [const { AtomicUsize::new(0) }; LANGUAGES.len()];
    static EXPANDED: [OnceLock<tree_sitter::Language>; LANGUAGES.len()] = [const { OnceLock::new() }; LANGUAGES.len()];

    let original = &grammar.parser_language;
    let threshold = original.parse_state_count() * original.node_kind_count() / TABLE_ENTRIES_PER_BYTE;
    let bytes_before = PARSED_BYTES[grammar.index].fetch_add(size, Ordering::Relaxed);
    // Only the thread that crosses the threshold expands the table, and the others go on meanwhile.
    if bytes_before < threshold && bytes_before + size >= threshold {
        return EXPANDED[grammar.index].get_or_init(|| dense_table::expanded(original));
    }
    EXPANDED[grammar.index].get().unwrap_or(original)
}

/// What to parse.
struct ParseJob<'a> {
    language: &'a tree_sitter::Language,
    text: &'a [u8],
    ranges: &'a [Range],
    size: usize,
}

impl ParseJob<'_> {
    /// Gives nothing if the text is past a limit, or if `should_stop` says so on the way.
    fn run(&self, should_stop: impl Fn() -> bool) -> Option<Tree> {
        let reads_left = self.size / WINDOW_BYTES * MOST_READS_PER_WINDOW + SPARE_READS;
        let mut input = MeteredInput { text: self.text, reads_left };
        let mut steps = StepAllowance { reports_left: self.size / BYTES_PER_REPORT + SPARE_REPORTS };
        let mut on_progress =
            |state: &ParseState| if should_stop() { ControlFlow::Break(()) } else { steps.spend(state) };

        let mut parser = Parser::new();
        parser.set_language(self.language).expect("the grammar's version suits tree-sitter");
        parser.set_included_ranges(self.ranges).ok()?;
        let options = ParseOptions::new().progress_callback(&mut on_progress);
        let tree = parser.parse_with_options(&mut |offset, _| input.read(offset), None, Some(options))?;
        if input.is_exhausted() { None } else { Some(tree) }
    }
}

/// Gives the lexer the text a window at a time, and counts the reads.
struct MeteredInput<'a> {
    text: &'a [u8],
    reads_left: usize,
}

impl<'a> MeteredInput<'a> {
    /// A lexer cannot be stopped, so once the reads are used up it is told that the text has ended. It gets a newline
    /// first, since Kotlin's never returns from an annotation that no white space follows.
    fn read(&mut self, offset: usize) -> &'a [u8] {
        let is_last_read = self.reads_left == 1;
        self.reads_left = self.reads_left.saturating_sub(1);
        if is_last_read {
            return b"\n";
        }
        if self.is_exhausted() || offset >= self.text.len() {
            return &[];
        }
        &self.text[offset..self.text.len().min(offset + WINDOW_BYTES)]
    }

    fn is_exhausted(&self) -> bool {
        self.reads_left == 0
    }
}

/// Counts the parser's reports of its progress, and stops it when they are used up.
struct StepAllowance {
    reports_left: usize,
}

impl StepAllowance {
    fn spend(&mut self, state: &ParseState) -> ControlFlow<()> {
        let cost = if state.has_error() { ERROR_WEIGHT } else { 1 };
        self.reports_left = self.reports_left.saturating_sub(cost);
        if self.reports_left == 0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}

pub(in crate::syntax) fn parses_cleanly(language: &Language, text: &str) -> bool {
    match parse(Grammar::of(language), text.as_bytes()) {
        Ok(tree) => !tree.root_node().has_error(),
        Err(PastLimit) => false,
    }
}
