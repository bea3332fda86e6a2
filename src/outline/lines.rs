//! Text that knows where its lines start.

use std::ops::Deref;

use super::Span;

#[derive(Debug)]
pub(crate) struct Text {
    text: String,
    /// One for each line, and one for the end.
    starts: Vec<u32>,
}

impl Text {
    /// Ends the last line if the file did not, so that every line can be copied and counted alike.
    pub fn new(mut text: String) -> Self {
        if !text.is_empty() && !text.ends_with('\n') {
            text.push('\n');
        }
        let ends = memchr::memchr_iter(b'\n', text.as_bytes());
        let mut starts = Vec::with_capacity(ends.clone().count() + 1);
        starts.push(0);
        starts.extend(ends.map(|at| at as u32 + 1));
        Self { text, starts }
    }

    pub fn line_starts(&self) -> &[u32] {
        &self.starts
    }

    pub fn line_count(&self) -> u32 {
        self.starts.len() as u32 - 1
    }

    pub fn bytes_of(&self, lines: Span) -> Span {
        Span::new(self.starts[lines.start as usize], self.starts[lines.end as usize])
    }

    pub fn slice(&self, bytes: Span) -> &str {
        &self.text[bytes.range()]
    }

    /// With their newlines.
    pub fn lines_at(&self, lines: Span) -> &str {
        self.slice(self.bytes_of(lines))
    }

    /// Without its newline.
    pub fn line(&self, line: u32) -> &str {
        self.lines_at(Span::line(line)).trim_end_matches('\n')
    }

    pub fn line_of(&self, byte: u32) -> u32 {
        (self.starts.partition_point(|&start| start <= byte) as u32 - 1).min(self.line_count().saturating_sub(1))
    }

    pub fn lines_of(&self, bytes: Span) -> Span {
        Span::new(self.line_of(bytes.start), self.line_of(bytes.end.saturating_sub(1).max(bytes.start)) + 1)
    }

    /// What stands before these bytes on their first line, and after them on their last.
    pub fn around(&self, bytes: Span) -> (&str, &str) {
        let whole = self.bytes_of(self.lines_of(bytes));
        (self.slice(Span::new(whole.start, bytes.start)), self.slice(Span::new(bytes.end, whole.end.max(bytes.end))))
    }

    pub fn indent(&self, line: u32) -> &str {
        let line = self.line(line);
        &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
    }
}

impl Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        &self.text
    }
}
