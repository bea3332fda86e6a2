//! Groups a comment's lines as a parser would if they were code: by brackets, long strings and backslashes.

use std::ops::Range;

use super::look::{self, Look};
use crate::outline::Language;
use crate::outline::comments::indent;

pub(super) struct Statement {
    pub lines: Range<usize>,
    /// Its text on one line, with each string as `"` and without remarks.
    pub shape: String,
    pub look: Look,
}

pub(super) fn split(lines: &[&str], language: &Language) -> Vec<Statement> {
    let keywords = &language.rules().comments.keywords;
    let mut statements = Vec::with_capacity(lines.len());
    let (mut next, mut header_indent) = (0, None);
    while let Some(line) = lines.get(next).map(|line| line.trim()) {
        let (start, mut scan) = (next, Scan::default());
        next += 1;
        let look = if line.is_empty() {
            Look::Blank
        } else if look::starts_as_prose(line, keywords) {
            Look::Prose
        } else {
            scan.read(line, language.line_comment);
            if look::is_prose(&scan.shape, keywords) {
                Look::Prose
            } else {
                while scan.is_open() && next < lines.len() {
                    scan.read(lines[next].trim(), language.line_comment);
                    next += 1;
                }
                look::of(&scan.shape, keywords)
            }
        };
        // Under a header even a bare expression is code, if the parser agrees.
        let depth = indent(lines[start]);
        header_indent = header_indent.filter(|&header| depth > header || look == Look::Blank);
        let look = if look == Look::Prose && header_indent.is_some() { Look::Formula } else { look };
        header_indent = header_indent.or(Some(depth).filter(|_| look == Look::Header));
        statements.push(Statement { lines: start..next, shape: scan.shape, look });
    }
    statements
}

#[derive(Default)]
struct Scan {
    shape: String,
    depth: usize,
    /// The quotes that will end a string of several lines.
    long_string: Option<&'static str>,
}

impl Scan {
    fn is_open(&self) -> bool {
        self.depth > 0 || self.long_string.is_some() || self.shape.ends_with('\\')
    }

    fn read(&mut self, mut rest: &str, line_comment: &str) {
        if !self.shape.is_empty() {
            self.shape.push(' ');
        }
        while let Some(c) = rest.chars().next() {
            if let Some(quotes) = self.long_string {
                let Some((_, after)) = rest.split_once(quotes) else { break };
                (self.long_string, rest) = (None, after);
            } else if rest.starts_with(line_comment) {
                break;
            } else if let Some(quotes) = ["\"\"\"", "'''"].into_iter().find(|quotes| rest.starts_with(quotes)) {
                self.shape.push('"');
                (self.long_string, rest) = (Some(quotes), &rest[quotes.len()..]);
            } else if !self.shape.ends_with('\\')
                && let Some(after) = after_string(rest)
            {
                self.shape.push('"');
                rest = after;
            } else {
                self.depth = (self.depth + usize::from("([{".contains(c))).saturating_sub(")]}".contains(c).into());
                self.shape.push(c);
                rest = &rest[c.len_utf8()..];
            }
        }
        self.shape.truncate(self.shape.trim_end().len());
    }
}

/// What follows the string that the text starts with. Apostrophes and lifetimes start none.
fn after_string(text: &str) -> Option<&str> {
    let quote = text.chars().next().filter(|c| matches!(c, '"' | '\''))?;
    let mut is_escaped = false;
    let (_, after) = text[1..].split_once(|c| {
        let closes = c == quote && !is_escaped;
        is_escaped = c == '\\' && !is_escaped;
        closes
    })?;
    (!after.starts_with(char::is_alphanumeric)).then_some(after)
}
