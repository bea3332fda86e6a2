//! A file's text with the starts of its lines, text that is safe to print on one line, and counts in words.

use std::borrow::Cow;
use std::fmt::Display;
use std::ops::Deref;

use super::span::{ByteSpan, LineSpan};

/// Text that knows where its lines start. Lines are counted from 0.
#[derive(Debug)]
pub struct Text {
    text: String,
    /// The byte at which each line starts, and last of all the length of the text.
    line_starts: Vec<u32>,
}

/// What else stands on the lines of some bytes.
pub struct Margins<'a> {
    /// On the first line, before the bytes.
    pub before: &'a str,
    /// On the last line, after the bytes, with its newline.
    pub after: &'a str,
}

impl Text {
    /// Ends the last line if the file did not, so that every line can be copied and counted alike.
    pub fn new(mut text: String) -> Self {
        if !text.is_empty() && !text.ends_with('\n') {
            text.push('\n');
        }
        let newlines = memchr::memchr_iter(b'\n', text.as_bytes());
        let mut line_starts = Vec::with_capacity(newlines.clone().count() + 1);
        line_starts.push(0);
        line_starts.extend(newlines.map(|newline| newline as u32 + 1));
        Self { text, line_starts }
    }

    /// The byte at which each line starts, and last of all the length of the text.
    pub fn line_starts(&self) -> &[u32] {
        &self.line_starts
    }

    pub fn line_count(&self) -> u32 {
        self.line_starts.len() as u32 - 1
    }

    /// The bytes of these lines, with their newlines.
    pub fn bytes_of(&self, lines: LineSpan) -> ByteSpan {
        ByteSpan::new(self.line_starts[lines.start as usize], self.line_starts[lines.end as usize])
    }

    pub fn slice(&self, bytes: ByteSpan) -> &str {
        &self.text[bytes.range()]
    }

    /// The text of these lines, with their newlines.
    pub fn lines_at(&self, lines: LineSpan) -> &str {
        self.slice(self.bytes_of(lines))
    }

    /// The text of one line, without its newline.
    pub fn line(&self, line: u32) -> &str {
        self.lines_at(LineSpan::line(line)).trim_end_matches('\n')
    }

    /// Whether a line has nothing but ASCII white space.
    pub fn is_blank_line(&self, line: u32) -> bool {
        self.line(line).trim_ascii_start().is_empty()
    }

    /// The line that holds this byte. The end of the text is on the last line.
    pub fn line_of(&self, byte: u32) -> u32 {
        let started_lines = self.line_starts.partition_point(|&start| start <= byte) as u32;
        (started_lines - 1).min(self.line_count().saturating_sub(1))
    }

    /// The lines that hold any of these bytes. An empty span is on the line where it starts.
    pub fn lines_of(&self, bytes: ByteSpan) -> LineSpan {
        let last_byte = bytes.end.saturating_sub(1).max(bytes.start);
        LineSpan::new(self.line_of(bytes.start), self.line_of(last_byte) + 1)
    }

    /// The text before these bytes on their first line, and after them on their last.
    pub fn around(&self, bytes: ByteSpan) -> Margins<'_> {
        let whole_lines = self.bytes_of(self.lines_of(bytes));
        Margins {
            before: self.slice(ByteSpan::new(whole_lines.start, bytes.start)),
            after: self.slice(ByteSpan::new(bytes.end, whole_lines.end.max(bytes.end))),
        }
    }

    /// The spaces and tabs that a line starts with.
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

pub fn is_name_char(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// The identifiers, words and numbers in a text.
pub fn words(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split(|character| !is_name_char(character)).filter(|word| !word.is_empty())
}

/// Where a word starts in a text, each time that it is not part of a longer one.
pub fn whole_words<'a>(text: &'a str, word: &'a str) -> impl Iterator<Item = usize> + 'a {
    let starts = memchr::memmem::find_iter(text.as_bytes(), word).filter(|_| !word.is_empty());
    starts.filter(move |&start| {
        !text[..start].ends_with(is_name_char) && !text[start + word.len()..].starts_with(is_name_char)
    })
}

/// A number with its noun, such as `1 file` or `12 files`. The noun's plural must end in a plain `s`.
pub fn counted(count: impl Display, noun: &str) -> String {
    let count = count.to_string();
    let ending = if count == "1" { "" } else { "s" };
    format!("{count} {noun}{ending}")
}

/// Text for one line, with each character that would break or disguise the line spelled as an escape.
pub fn printable(text: &str) -> Cow<'_, str> {
    // Nearly every text is plain ASCII, and bytes are much quicker to check than characters.
    let is_plain_ascii = text.bytes().all(|byte| (b' '..=b'~').contains(&byte));
    if is_plain_ascii || !text.contains(is_unprintable) {
        return text.into();
    }
    let mut escaped = String::new();
    for character in text.chars() {
        if is_unprintable(character) {
            escaped.extend(character.escape_default());
        } else {
            escaped.push(character);
        }
    }
    escaped.into()
}

fn is_unprintable(character: char) -> bool {
    let is_control = character.is_control() && character != '\t';
    // These end a line, reverse the direction of the text, or are not allowed in XML.
    is_control || matches!(character, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}' | '\u{FFFE}' | '\u{FFFF}')
}
