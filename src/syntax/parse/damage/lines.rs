//! A file's lines of code: those whose indentation says something about its structure.
//!
//! That leaves out blank lines, comments, labels and the preprocessor's lines. The later lines of a long string count
//! as part of its first.

use crate::base::span::{ByteSpan, LineSpan};
use crate::base::text::Text;
use crate::syntax::Language;
use crate::syntax::parse::grammar::{Grammar, NodeRole};
use crate::syntax::parse::walk::Parsed;

const TAB_WIDTH: u32 = 8;
const TRIPLE_QUOTES: &str = "\"\"\"";

/// The text as the parser saw it, without its comments.
pub(super) struct Code {
    bytes: Vec<u8>,
    /// The strings and other tokens of several lines, in order and apart.
    long_tokens: Vec<ByteSpan>,
}

pub(super) struct CodeLine<'a> {
    /// From the left margin to the end of the code.
    pub bytes: ByteSpan,
    /// The same without the indentation.
    pub code: &'a [u8],
    /// In columns, as the line is written.
    pub indent: u32,
    pub follows_blank_line: bool,
}

impl Code {
    pub fn new(language: &Language, text: &Text, masked: &[u8], parsed: &Parsed) -> Self {
        let grammar = Grammar::of(language);
        let Self { mut bytes, mut long_tokens } = Self::without_tree(language, text, masked);
        let mut end_of_token = 0;
        let errors = ByteSpan::union(parsed.errors.iter().map(|error| error.bytes).collect());
        for node in parsed.tree.root().descendants() {
            let role = grammar.role_of(node);
            if node.start_byte() < end_of_token || (node.has_children() && role != NodeRole::Opaque) {
                continue;
            }
            end_of_token = node.end_byte();
            if role == NodeRole::Comment {
                if !is_end_of_string(text, node.byte_range().into()) {
                    blank(&mut bytes[node.byte_range()]);
                }
            } else if is_long_token(language, text, node.byte_range().into(), &errors) {
                long_tokens.push(node.byte_range().into());
            }
        }
        Self { bytes, long_tokens: ByteSpan::union(long_tokens) }
    }

    /// What the text alone tells. Its comments are still there.
    pub fn without_tree(language: &Language, text: &Text, masked: &[u8]) -> Self {
        let mut long_tokens = text_blocks(text);
        if language.rules().heredocs {
            long_tokens.extend(heredocs(text));
        }
        Self { bytes: masked.to_vec(), long_tokens: ByteSpan::union(long_tokens) }
    }

    pub fn slice(&self, bytes: ByteSpan) -> &[u8] {
        &self.bytes[bytes.range()]
    }

    pub fn lines(&self, language: &Language, text: &Text) -> Vec<CodeLine<'_>> {
        let mut lines = Vec::new();
        let mut follows_blank_line = false;
        let mut start = 0;
        for newline in memchr::memchr_iter(b'\n', &self.bytes) {
            if self.goes_on_after(newline) {
                continue;
            }
            let written = text.get(start..newline).unwrap_or_default();
            let indented = self.bytes[start..newline].trim_ascii_end();
            let code = indented.trim_ascii_start();
            if written.trim_ascii_start().is_empty() {
                follows_blank_line = true;
            } else if !code.is_empty() && !is_outside_structure(language, code) {
                let bytes = (start..start + indented.len()).into();
                lines.push(CodeLine { bytes, code, indent: indent_of(written), follows_blank_line });
                follows_blank_line = false;
            }
            start = newline + 1;
        }
        lines
    }

    fn goes_on_after(&self, newline: usize) -> bool {
        let is_in_token = ByteSpan::from(newline..newline + 1).first_overlap(&self.long_tokens).is_some();
        (is_in_token || self.bytes[..newline].ends_with(b"\\")) && newline + 1 < self.bytes.len()
    }
}

/// The bytes of each heredoc, from the end of the line that opens it. An error can keep one out of the tree.
fn heredocs(text: &Text) -> Vec<ByteSpan> {
    let mut found = Vec::new();
    let mut lines = 0..text.line_count();
    while let Some(opening) = lines.next() {
        let Some((_, marker)) = text.line(opening).rsplit_once("<<") else { continue };
        let word = marker.trim_start_matches('-');
        if !word.is_empty()
            && word.bytes().all(is_in_word)
            && let Some(closing) = lines.find(|&line| text.line(line).trim() == word)
        {
            found.push(between_ends_of(text, opening, closing));
        }
    }
    found
}

/// The same for each string in triple quotes that is laid out as a block: its closing quotes start a line that is level
/// with its first, and no line between is further left. After one odd quote, the tree may have none of them.
fn text_blocks(text: &Text) -> Vec<ByteSpan> {
    let mut found = Vec::new();
    // The line that has opened one, with its indentation.
    let mut open: Option<(u32, u32)> = None;
    for line in (0..text.line_count()).filter(|&line| !text.is_blank_line(line)) {
        let written = text.line(line);
        let indent = indent_of(written);
        let has_odd_quotes = written.matches(TRIPLE_QUOTES).count() % 2 == 1;
        match open {
            Some((opening, level)) if indent == level && written.trim_ascii_start().starts_with(TRIPLE_QUOTES) => {
                found.push(between_ends_of(text, opening, line));
                open = None;
            }
            Some((_, level)) if indent >= level && !has_odd_quotes => {}
            Some((_, level)) if indent >= level => open = None,
            _ => open = if has_odd_quotes { Some((line, indent)) } else { None },
        }
    }
    found
}

/// The bytes from the newline of one line up to that of a later one.
fn between_ends_of(text: &Text, first: u32, last: u32) -> ByteSpan {
    let inside = text.bytes_of(LineSpan::new(first + 1, last + 1));
    ByteSpan::new(inside.start - 1, inside.end - 1)
}

/// Puts spaces in place of all but the newlines.
pub(super) fn blank(bytes: &mut [u8]) {
    for byte in bytes.iter_mut().filter(|byte| **byte != b'\n') {
        *byte = b' ';
    }
}

/// Whether a comment is really the rest of a string. After one odd quote, the parser reads each string as code.
fn is_end_of_string(text: &Text, comment: ByteSpan) -> bool {
    let bytes = text.as_bytes();
    let lines = text.bytes_of(text.lines_of(comment));
    let ends_line = comment.end + 1 >= lines.end;
    if !ends_line || !bytes[comment.range()].contains(&b'"') {
        return false;
    }
    let column = (comment.start - lines.start) as usize;
    !outside_quotes(&bytes[lines.range()]).any(|(offset, _)| offset == column)
}

/// Whether a token has several lines and can be believed.
///
/// It may be no string at all, but the code between an odd quote and the next. Such code ends the block that it starts
/// in, or is followed by an error where the real string is read as code.
fn is_long_token(language: &Language, text: &Text, token: ByteSpan, errors: &[ByteSpan]) -> bool {
    let bytes = &text.as_bytes()[token.range()];
    if !bytes.contains(&b'\n') || bytes.trim_ascii_start().is_empty() || token.first_overlap(errors).is_some() {
        return false;
    }
    let lines = text.lines_of(token);
    let lines_at_end = LineSpan::new(lines.end - 1, text.line_count().min(lines.end + 1));
    let ends_in_error = text.bytes_of(lines_at_end).first_overlap(errors).is_some();
    let first_indent = indent_of(text.line(lines.start));
    for line in lines.start + 1..lines.end {
        let written = text.line(line);
        if text.is_blank_line(line) || indent_of(written) >= first_indent {
            continue;
        }
        if ends_in_error || starts_by_closing(language, written) {
            return false;
        }
    }
    true
}

/// Whether a line starts with a closing brace, or is the word that closes a block.
pub(super) fn starts_by_closing(language: &Language, line: &str) -> bool {
    let code = line.trim_ascii();
    code.starts_with('}') || language.rules().end_keyword.as_deref() == Some(code)
}

/// In columns.
pub(super) fn indent_of(line: &str) -> u32 {
    let mut columns = 0;
    for byte in line.bytes() {
        match byte {
            b' ' => columns += 1,
            b'\t' => columns += TAB_WIDTH - columns % TAB_WIDTH,
            _ => break,
        }
    }
    columns
}

/// A comment that the tree does not show is one that it has taken for part of a string.
fn is_outside_structure(language: &Language, code: &[u8]) -> bool {
    if !language.line_comment.is_empty() && code.starts_with(language.line_comment.as_bytes()) {
        return true;
    }
    let is_directive = code.starts_with(b"#") && !code.starts_with(b"#[");
    language.rules().semicolons && (is_directive || is_label(code) || code.starts_with(b"<?"))
}

/// Whether a line is a label such as `public:` or `done:`.
fn is_label(code: &[u8]) -> bool {
    let Some(name) = code.strip_suffix(b":") else { return false };
    name != b"default" && name.trim_ascii_end().iter().all(|&byte| is_in_word(byte))
}

pub(super) fn is_in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii()
}

impl CodeLine<'_> {
    /// It is empty if the line starts with punctuation.
    pub fn first_word(&self) -> &str {
        let length = self.code.iter().take_while(|&&byte| is_in_word(byte)).count();
        str::from_utf8(&self.code[..length]).unwrap_or_default()
    }

    pub fn ends_with_one_of(&self, marks: &[u8]) -> bool {
        self.code.last().is_some_and(|last| marks.contains(last))
    }

    /// The last bracket that the line opens and does not close.
    pub fn unclosed_bracket(&self) -> Option<u8> {
        if self.ends_with_one_of(b"{([") {
            return self.code.last().copied();
        }
        let mut open = Vec::new();
        for (_, byte) in outside_quotes(self.code) {
            match byte {
                b'{' | b'(' | b'[' => open.push(byte),
                b'}' | b')' | b']' => drop(open.pop()),
                _ => {}
            }
        }
        open.pop()
    }

    /// Whether the line closes a brace of an earlier one, and not with its first byte.
    pub fn closes_brace_at_end(&self) -> bool {
        if self.code.starts_with(b"}") || !self.code.contains(&b'}') {
            return false;
        }
        let count = |brace| outside_quotes(self.code).filter(|&(_, byte)| byte == brace).count();
        count(b'}') > count(b'{')
    }
}

/// The bytes of some code with their offsets, but for those in quotes. A string ends with its line at the latest.
pub(super) fn outside_quotes(code: &[u8]) -> impl Iterator<Item = (usize, u8)> {
    let mut offset = 0;
    std::iter::from_fn(move || {
        while let Some(length) = quoted_length(code.get(offset..)?) {
            offset += length;
        }
        offset += 1;
        Some((offset - 1, *code.get(offset - 1)?))
    })
}

/// An apostrophe is often no quote, as in Rust's `&'a str`, so only one around a single character counts.
fn quoted_length(code: &[u8]) -> Option<usize> {
    match code {
        [b'\'', b'\\', _, b'\'', ..] => Some(4),
        [b'\'', _, b'\'', ..] => Some(3),
        [b'"', ..] => {
            let mut offset = 1;
            while !matches!(code.get(offset), None | Some(b'"' | b'\n')) {
                offset += if code[offset] == b'\\' { 2 } else { 1 };
            }
            Some(offset + 1)
        }
        _ => None,
    }
}
