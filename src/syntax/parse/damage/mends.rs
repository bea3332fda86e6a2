//! The small changes that may let the parser read a statement's frame, from the least to the most that they hide.
//!
//! None of them knows a language, and none moves a byte.

use std::ops::Range;

use super::lines::{blank, is_in_word, outside_quotes};

/// Of each kind of mend, this many at most are tried: those that are nearest to the error.
const MOST_OF_A_KIND: usize = 8;
/// A shorter word in capitals is a type's parameter, and no macro.
const SHORTEST_MACRO: usize = 3;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum MendKind {
    /// Starts a new line at each closing brace, for a parser that needs the end of a line after a statement.
    LineBreaks,
    /// Hides macros, which are told by their capitals, with their arguments.
    Macros,
    /// Hides one word or operator, such as a modifier that is newer than the parser.
    Token,
    /// Hides what is between brackets.
    Brackets,
    Line,
}

impl MendKind {
    pub const IN_ORDER: [Self; 5] = [Self::LineBreaks, Self::Macros, Self::Token, Self::Brackets, Self::Line];

    /// Whether what it hides could be a whole definition.
    pub fn may_hide_definition(self) -> bool {
        matches!(self, Self::Brackets | Self::Line)
    }

    /// Copies of a frame, each with one mend of this kind. `error` is the offset of the frame's first error.
    pub fn mends_of(self, frame: &[u8], error: usize) -> Vec<Vec<u8>> {
        let parts = match self {
            Self::LineBreaks => return with_line_breaks(frame).into_iter().collect(),
            Self::Macros => macros(frame),
            Self::Token => tokens(frame),
            Self::Brackets => insides_of_brackets(frame),
            Self::Line => lines(frame),
        };
        let mut mends = Vec::new();
        let nearest = nearest(&parts, error);
        for part in &nearest {
            mends.push(without(frame, [part]));
        }
        if matches!(self, Self::Macros | Self::Brackets) && parts.len() > 1 {
            mends.push(without(frame, &parts));
        }
        // One of the macros may be a type, or the name that is being defined.
        if self == Self::Macros && parts.len() > 2 {
            for kept in &nearest {
                mends.push(without(frame, parts.iter().filter(|part| *part != kept)));
            }
        }
        mends
    }
}

/// Whether a mend has hidden the start of a line and not the rest.
pub(super) fn changes_indentation(frame: &[u8], mended: &[u8]) -> bool {
    for (old, new) in frame.split(|&byte| byte == b'\n').zip(mended.split(|&byte| byte == b'\n')) {
        let code = new.trim_ascii_start();
        if !code.is_empty() && code.len() != old.trim_ascii_start().len() {
            return true;
        }
    }
    false
}

/// The parts that are nearest to an error, in the order of the text. Unknown words mostly come before a name, so the
/// leftmost that will do is the best.
fn nearest(parts: &[Range<usize>], error: usize) -> Vec<Range<usize>> {
    let mut nearest = parts.to_vec();
    nearest.sort_by_key(|part| part.start.saturating_sub(error) + error.saturating_sub(part.end));
    nearest.truncate(MOST_OF_A_KIND);
    nearest.sort_by_key(|part| part.end);
    nearest
}

fn without<'a>(frame: &[u8], parts: impl IntoIterator<Item = &'a Range<usize>>) -> Vec<u8> {
    let mut mended = frame.to_vec();
    for part in parts {
        blank(&mut mended[part.clone()]);
    }
    mended
}

fn with_line_breaks(frame: &[u8]) -> Option<Vec<u8>> {
    let mut mended = frame.to_vec();
    for (offset, byte) in outside_quotes(frame) {
        if byte == b'}' && offset >= 2 && frame[offset - 1] == b' ' && !frame[offset - 2].is_ascii_whitespace() {
            mended[offset - 1] = b'\n';
        }
    }
    if mended == frame { None } else { Some(mended) }
}

/// Each word, and each run of punctuation that is not a bracket.
fn tokens(frame: &[u8]) -> Vec<Range<usize>> {
    let mut tokens: Vec<Range<usize>> = Vec::new();
    for (offset, byte) in outside_quotes(frame) {
        if byte.is_ascii_whitespace() || b"()[]{}".contains(&byte) {
            continue;
        }
        match tokens.last_mut() {
            Some(token) if token.end == offset && is_in_word(frame[token.start]) == is_in_word(byte) => token.end += 1,
            _ => tokens.push(offset..offset + 1),
        }
    }
    tokens
}

fn macros(frame: &[u8]) -> Vec<Range<usize>> {
    let insides = insides_of_brackets(frame);
    let mut macros: Vec<Range<usize>> = Vec::new();
    for mut word in tokens(frame) {
        let is_argument = macros.last().is_some_and(|last| word.start < last.end);
        if is_argument || !is_macro_name(&frame[word.clone()]) {
            continue;
        }
        let after = frame[word.end..].trim_ascii_start();
        if after.starts_with(b"(")
            && let Some(arguments) = insides.iter().find(|inside| inside.start == frame.len() - after.len() + 1)
        {
            word.end = arguments.end + 1;
        }
        // A macro that is a whole item of a list goes with its comma.
        let before = frame[..word.start].trim_ascii_end();
        let ends_item = matches!(frame[word.end..].trim_ascii_start().first(), Some(b',' | b'>' | b')'));
        if before.ends_with(b",") && ends_item {
            word.start = before.len() - 1;
        }
        macros.push(word);
    }
    macros
}

/// Compilers' own words, such as `__init`, are as good as macros.
fn is_macro_name(word: &[u8]) -> bool {
    let is_in_capitals = word.iter().any(u8::is_ascii_uppercase) && !word.iter().any(u8::is_ascii_lowercase);
    word.len() >= SHORTEST_MACRO && !word[0].is_ascii_digit() && (is_in_capitals || word.starts_with(b"__"))
}

/// What is between each pair of brackets.
fn insides_of_brackets(frame: &[u8]) -> Vec<Range<usize>> {
    let mut insides = Vec::new();
    let mut open = Vec::new();
    for (offset, byte) in outside_quotes(frame) {
        match byte {
            b'(' | b'[' | b'{' | b'<' => open.push(offset),
            b'>' if offset > 0 && frame[offset - 1] != b'-' => {
                insides.extend(open.pop_if(|start| frame[*start] == b'<').map(|start| start + 1..offset));
            }
            b')' | b']' | b'}' => {
                // A `<` that is still open was an operator.
                while open.pop_if(|start| frame[*start] == b'<').is_some() {}
                insides.extend(open.pop().map(|start| start + 1..offset));
            }
            _ => {}
        }
    }
    insides
}

/// Each line, if there are several. To hide the only one would be no mend.
fn lines(frame: &[u8]) -> Vec<Range<usize>> {
    let mut lines = Vec::new();
    let mut start = 0;
    for newline in memchr::memchr_iter(b'\n', frame) {
        lines.push(start..newline);
        start = newline + 1;
    }
    if lines.len() > 1 { lines } else { Vec::new() }
}
