//! Divides a file into nested statements by its indentation and the ends of its lines, in any language.
//!
//! It is a guess, and errs towards too long a statement, since several statements in a row parse as well as one does.
//! Lines are numbered here among the lines of code alone.

use std::ops::Range;

use super::blocks;
use super::lines::{Code, CodeLine};
use crate::base::span::ByteSpan;
use crate::base::text::Text;
use crate::syntax::{Language, Rules};

/// A line that starts with one of these words goes on with the statement above it.
const CONTINUING_WORDS: [&str; 14] = [
    "else", "elif", "elsif", "elseif", "except", "catch", "finally", "rescue", "ensure", "then", "fi", "done", "esac",
    "where",
];
/// So does a line that starts with one of these, unless the line above has ended its statement.
const CONTINUING_MARKS: [&str; 11] = ["{", ".", "?", ":", "&&", "|", "=", "+", ">", "</", "/>"];

pub(super) struct Layout<'a> {
    rules: &'static Rules,
    code: &'a Code,
    lines: Vec<CodeLine<'a>>,
    /// For each line, the later one that closes its block.
    closers: Vec<Option<usize>>,
}

/// A statement, which may be a whole class.
pub(super) struct Statement {
    pub lines: Range<usize>,
    /// The lines inside each of its blocks. None is empty.
    pub bodies: Vec<Range<usize>>,
    /// Its other lines, such as `if (a) {`, `} else {` and `}`.
    pub frame: Vec<usize>,
}

impl<'a> Layout<'a> {
    pub fn new(language: &Language, text: &Text, code: &'a Code) -> Self {
        let rules = language.rules();
        let lines = code.lines(language, text);
        let closers = blocks::closers(&lines, rules.end_keyword.as_deref());
        Self { rules, code, lines, closers }
    }

    pub fn line_count(&self) -> usize {
        self.lines.len()
    }

    pub fn bytes_of(&self, lines: Range<usize>) -> ByteSpan {
        ByteSpan::new(self.lines[lines.start].bytes.start, self.lines[lines.end - 1].bytes.end)
    }

    /// Where a line's code starts, after its indentation. The line after the last starts after every byte.
    pub fn start_of(&self, line: usize) -> u32 {
        self.lines.get(line).map_or(u32::MAX, |line| line.bytes.end - line.code.len() as u32)
    }

    /// The bytes of some lines and of all between them, without comments.
    pub fn code_of(&self, lines: Range<usize>) -> &[u8] {
        self.code.slice(self.bytes_of(lines))
    }

    /// Some lines of code with their indentation, and a newline after each.
    pub fn text_of(&self, lines: impl IntoIterator<Item = usize>) -> Vec<u8> {
        let mut text = Vec::new();
        for line in lines {
            text.extend_from_slice(self.code.slice(self.lines[line].bytes));
            text.push(b'\n');
        }
        text
    }

    /// The statement that starts some lines. They must not be empty, or end inside a block that they open.
    pub fn first_statement(&self, lines: Range<usize>) -> Statement {
        let mut statement = Statement { lines: lines.clone(), bodies: Vec::new(), frame: Vec::new() };
        let mut state = Progress { indent: self.lines[lines.start].indent, ..Progress::default() };
        let mut line = lines.start;
        loop {
            statement.frame.push(line);
            state.note(&self.lines[line], self.closers[line].is_some());
            let next = match self.closers[line] {
                Some(closer) => closer,
                None if opens_indented_block(self.rules, self.lines[line].code) => {
                    self.end_of_indented(line + 1..lines.end, state.indent)
                }
                None => line + 1,
            };
            if next > line + 1 {
                statement.bodies.push(line + 1..next);
            }
            let goes_on = self.closers[line].is_some() || (next < lines.end && self.goes_on(&state, line, next));
            if !goes_on {
                statement.lines.end = next;
                return statement;
            }
            line = next;
        }
    }

    /// The first of some lines that is not indented further than this, and is in no block of one that is.
    fn end_of_indented(&self, lines: Range<usize>, indent: u32) -> usize {
        let mut line = lines.start;
        while line < lines.end && self.lines[line].indent > indent {
            while let Some(closer) = self.closers[line] {
                line = closer;
            }
            line += 1;
        }
        line
    }

    /// Whether a statement goes on from the last line of its frame so far to the next line.
    fn goes_on(&self, state: &Progress, last: usize, next: usize) -> bool {
        let last = &self.lines[last];
        let next = &self.lines[next];
        let word = next.first_word();
        if CONTINUING_WORDS.contains(&word) || self.rules.end_keyword.as_deref() == Some(word) {
            return true;
        }
        let has_ended = last.ends_with_one_of(b";}");
        if next.indent > state.indent {
            return !self.rules.semicolons || !has_ended || state.has_open_bracket;
        }
        if has_ended || last.ends_with_one_of(b",{") {
            return false;
        }
        if next.follows_blank_line {
            return next.code.starts_with(b"{");
        }
        self.rules.semicolons
            || state.is_decoration
            || last.ends_with_one_of(b"=&|")
            || last.code.ends_with(b"=>")
            || CONTINUING_MARKS.iter().any(|mark| next.code.starts_with(mark.as_bytes()))
    }
}

/// Whether the lines that are indented below this code are a block, though no line need close it.
pub(super) fn opens_indented_block(rules: &Rules, code: &[u8]) -> bool {
    if rules.has_optional_braces() {
        let is_extension = code.starts_with(b"extension ") && code.ends_with(b")");
        return is_extension || code.ends_with(b":") || code.ends_with(b" =") || code.ends_with(b" with");
    }
    // Where brackets make the blocks, any other colon may lead to a list of supertypes.
    let is_case = code.starts_with(b"case ") || code == b"default:";
    code.ends_with(b":") && (rules.indented_blocks || (is_case && !rules.semicolons))
}

/// What is known of a statement from its frame so far.
#[derive(Default)]
struct Progress {
    /// That of its first line.
    indent: u32,
    /// Whether a line has opened a bracket that no line starts by closing.
    has_open_bracket: bool,
    /// Whether it has had nothing yet but decorators or annotations.
    is_decoration: bool,
}

impl Progress {
    fn note(&mut self, line: &CodeLine<'_>, has_closer: bool) {
        self.has_open_bracket |= !has_closer && line.unclosed_bracket().is_some();
        if line.indent <= self.indent && !line.code.starts_with(b")") {
            self.is_decoration = line.code.starts_with(b"@");
        }
    }
}
