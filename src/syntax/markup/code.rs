//! Reads just enough of JavaScript to tell where an expression in markup ends, and where its parts are.

use std::ops::Range;

/// Template literals are skipped by recursion, which stops at this depth.
const MOST_NESTED_TEMPLATES: usize = 16;
/// A slash that no other follows within this many bytes of its line starts no regular expression.
const LONGEST_REGULAR_EXPRESSION: usize = 200;

/// A byte of code that is neither space nor in a comment. A literal gives only its first byte.
#[derive(Clone, Copy)]
pub(super) struct Mark {
    pub byte: u8,
    pub start: usize,
    /// For a literal, the byte after all of it.
    pub end: usize,
    /// The number of brackets of any kind that are open around it. It is the same for both brackets of a pair.
    pub depth: i32,
    /// The same for braces alone.
    pub brace_depth: i32,
    /// Whether a value could start here, as after `(` or `&&`.
    pub expects_operand: bool,
}

pub(super) struct Marks<'a> {
    /// The text up to the end of the code.
    bytes: &'a [u8],
    position: usize,
    depth: i32,
    brace_depth: i32,
    expects_operand: bool,
    nested_templates: usize,
}

impl<'a> Marks<'a> {
    pub fn new(text: &'a str, code: Range<usize>) -> Self {
        let bytes = &text.as_bytes()[..code.end];
        Self { bytes, position: code.start, depth: 0, brace_depth: 0, expects_operand: true, nested_templates: 0 }
    }

    /// The position of the brace that ends the code.
    pub fn closing_brace(mut self) -> Option<usize> {
        Some(self.find(|mark| mark.brace_depth < 0)?.start)
    }

    /// The position after the next `ending`. If there is none, it is past the end of the code.
    fn after(&self, ending: &str, from: usize) -> usize {
        match memchr::memmem::find(&self.bytes[from..], ending.as_bytes()) {
            Some(offset) => from + offset + ending.len(),
            None => self.bytes.len() + 1,
        }
    }

    /// The position after a string or a template that starts at this one. A string ends with its line at the latest.
    fn after_literal(&self, start: usize) -> usize {
        let quote = self.bytes[start];
        let mut position = start + 1;
        while let Some(&byte) = self.bytes.get(position) {
            position += 1;
            match byte {
                b'\\' => position += 1,
                b'\n' if quote != b'`' => return position,
                b'$' if quote == b'`' && self.bytes.get(position) == Some(&b'{') => {
                    position = self.after_substitution(position + 1);
                }
                _ if byte == quote => return position,
                _ => {}
            }
        }
        self.bytes.len() + 1
    }

    fn after_substitution(&self, start: usize) -> usize {
        if self.nested_templates == MOST_NESTED_TEMPLATES {
            return start;
        }
        let nested_templates = self.nested_templates + 1;
        let inside =
            Self { position: start, depth: 0, brace_depth: 0, expects_operand: true, nested_templates, ..*self };
        inside.closing_brace().unwrap_or(self.bytes.len()) + 1
    }

    fn after_regular_expression(&self, start: usize) -> Option<usize> {
        let mut is_in_class = false;
        let mut position = start + 1;
        while position < start + LONGEST_REGULAR_EXPRESSION {
            match *self.bytes.get(position)? {
                b'\n' => return None,
                b'\\' => position += 1,
                b'[' => is_in_class = true,
                b']' => is_in_class = false,
                b'/' if !is_in_class => return Some(position + 1),
                _ => {}
            }
            position += 1;
        }
        None
    }

    fn skip_space_and_comments(&mut self) {
        loop {
            match self.bytes.get(self.position..) {
                Some([space, ..]) if space.is_ascii_whitespace() => self.position += 1,
                Some([b'/', b'/', ..]) => self.position = self.after("\n", self.position).min(self.bytes.len()),
                Some([b'/', b'*', ..]) => self.position = self.after("*/", self.position + 2),
                _ => return,
            }
        }
    }
}

impl Iterator for Marks<'_> {
    type Item = Mark;

    fn next(&mut self) -> Option<Mark> {
        self.skip_space_and_comments();
        let start = self.position;
        let byte = *self.bytes.get(start)?;
        let end = match byte {
            b'"' | b'\'' | b'`' => self.after_literal(start),
            b'/' if self.expects_operand => self.after_regular_expression(start).unwrap_or(start + 1),
            _ => start + 1,
        };
        self.depth -= i32::from(matches!(byte, b')' | b']' | b'}'));
        self.brace_depth -= i32::from(byte == b'}');
        let Self { depth, brace_depth, expects_operand, .. } = *self;
        self.depth += i32::from(matches!(byte, b'(' | b'[' | b'{'));
        self.brace_depth += i32::from(byte == b'{');

        self.position = end;
        self.expects_operand = b"([{,;:=!&|?+-*%<>~^".contains(&byte) || self.bytes[..=start].ends_with(b"return");
        Some(Mark { byte, start, end: end.min(self.bytes.len()), depth, brace_depth, expects_operand })
    }
}

/// Whether the code closes each bracket, comment and template that it opens, and no other.
pub(super) fn is_balanced(text: &str, code: Range<usize>) -> bool {
    let mut marks = Marks::new(text, code);
    marks.all(|mark| mark.depth >= 0) && marks.depth == 0 && marks.position <= marks.bytes.len()
}

/// The bytes of each of some keywords that stands in the code by itself, outside any brackets.
pub(super) fn keywords_in(text: &str, code: Range<usize>, keywords: &[&str]) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    for mark in Marks::new(text, code.clone()) {
        let follows_gap = mark.start > code.start && b" \t\n)]}".contains(&text.as_bytes()[mark.start - 1]);
        if mark.depth != 0 || !follows_gap {
            continue;
        }
        for keyword in keywords {
            if let Some(after) = text.as_bytes()[mark.start..code.end].strip_prefix(keyword.as_bytes())
                && after.first().is_none_or(|next| b" \t\n([{".contains(next))
            {
                found.push(mark.start..mark.start + keyword.len());
            }
        }
    }
    found
}

/// Some bytes without the space at either end.
pub(super) fn trimmed(text: &str, bytes: Range<usize>) -> Range<usize> {
    let from_start = text[bytes.clone()].trim_ascii_start();
    let start = bytes.end - from_start.len();
    start..start + from_start.trim_ascii_end().len()
}

pub(super) fn is_in_identifier(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$') || !byte.is_ascii()
}

/// Whether a text is a name, or several with dots between them.
pub(super) fn is_path(text: &str) -> bool {
    let is_name =
        |name: &str| name.starts_with(|first: char| !first.is_ascii_digit()) && name.bytes().all(is_in_identifier);
    text.split('.').all(is_name)
}
