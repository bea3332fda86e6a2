//! Text that keeps its own exact token count, without counting again the lines that an outline has counted.
//!
//! Most lines start fresh, which means that no token can run from the line before into them. Token counts add up across
//! such a start. So when lines are copied from a file, all that lies between the first fresh start and the last has
//! the count that the outline holds, and only the text at each end is tokenised.
//!
//! Lines that get numbers or escapes have other counts than the outline's. The layout has counted each of those as a
//! row, and most rows add up in the same way.

use crate::base::span::LineSpan;
use crate::base::text::Text;
use crate::base::tokens::{Encoding, counts_add_up, starts_fresh};
use crate::syntax::Outline;

/// About half of a full chunk under the default limit, so that the text seldom has to grow more than once.
const INITIAL_CAPACITY: usize = 32 << 10;

pub(super) struct CountedText {
    encoding: Encoding,
    text: String,
    /// How much of the text has been counted. No token runs on past this byte.
    counted_bytes: usize,
    counted_tokens: usize,
    /// The tokens of the rest of the text, if that is one row whose count is known. What comes next may still join it.
    last_row_tokens: Option<usize>,
}

impl CountedText {
    pub fn new(encoding: Encoding) -> Self {
        let text = String::with_capacity(INITIAL_CAPACITY);
        Self { encoding, text, counted_bytes: 0, counted_tokens: 0, last_row_tokens: None }
    }

    /// Adds text that will have to be tokenised.
    pub fn push(&mut self, text: &str) {
        self.text.push_str(text);
        self.last_row_tokens = None;
    }

    /// Adds a row that has this many tokens by itself.
    pub fn push_row(&mut self, row: &str, tokens: usize) {
        if !self.encoding.is_additive() || !counts_add_up(&self.text, row) {
            return self.push(row);
        }
        self.counted_tokens = self.tokens();
        self.counted_bytes = self.text.len();
        self.text.push_str(row);
        self.last_row_tokens = Some(tokens);
    }

    /// Adds lines as they are in a file, with the count that its outline has for them.
    pub fn push_lines(&mut self, file_text: &Text, outline: &Outline, lines: LineSpan) {
        let known = match between_fresh_starts(file_text, lines) {
            Some(known) if self.encoding.is_additive() && self.text.ends_with('\n') => known,
            _ => return self.push(file_text.lines_at(lines)),
        };
        self.push(file_text.lines_at(LineSpan::new(lines.start, known.start)));
        self.counted_tokens = self.tokens() + outline.tokens(known) as usize;
        self.push(file_text.lines_at(known));
        self.counted_bytes = self.text.len();
        self.push(file_text.lines_at(LineSpan::new(known.end, lines.end)));
    }

    /// The exact count of all the text.
    pub fn tokens(&self) -> usize {
        let rest = &self.text[self.counted_bytes..];
        self.counted_tokens + self.last_row_tokens.unwrap_or_else(|| self.encoding.count(rest))
    }

    pub fn byte_count(&self) -> usize {
        self.text.len()
    }

    pub fn into_string(self) -> String {
        self.text
    }
}

/// The lines from the first of these that starts fresh up to the last that does. Nothing unless there are two.
fn between_fresh_starts(text: &Text, lines: LineSpan) -> Option<LineSpan> {
    let mut fresh_lines = (lines.start..lines.end).filter(|&line| starts_fresh(text.line(line)));
    let first = fresh_lines.next()?;
    let last = fresh_lines.next_back()?;
    Some(LineSpan::new(first, last))
}
