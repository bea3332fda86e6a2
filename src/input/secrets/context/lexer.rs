//! Splits lines of any language into names and possible values.
//!
//! It knows only what nearly all languages and settings files share: quotes, comments, spaces and signs. The inside
//! of a string or a comment is read again as plain text, since it may be a command, a header or a connection string.

use std::ops::Range;

use crate::input::secrets::base64_runs::is_base64;
use crate::input::secrets::randomness;

/// Strings inside strings are read to this depth.
const MOST_NESTED_STRINGS: usize = 3;
/// Only a few more values may start inside a word of this length, or `a=a=a=…` would be read once for each name.
const LONG_WORD: usize = 128;
const MOST_STARTS_IN_LONG_WORD: usize = 6;

/// How a value is written.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Spelling {
    /// Between quotes.
    Quoted,
    /// Without quotes, in a file that is not code.
    Bare,
    /// Without quotes, inside a string or a comment of code.
    Embedded,
    /// Without quotes in code, where it is nearly always a name. It may still be a line of a long string.
    Identifier,
}

/// A piece of text that could be a credential.
pub(super) struct PossibleValue {
    pub range: Range<usize>,
    pub spelling: Spelling,
    /// How many of the names come before it.
    pub names_before: usize,
}

/// The names and values of some lines, each in the order of the text. A value comes before the values inside it.
#[derive(Default)]
pub(super) struct Tokens {
    /// Every run of letters, digits and joining signs. An empty string counts as a name too, so that in `password = ""`
    /// it stands between `password` and any later value.
    pub names: Vec<Range<usize>>,
    pub values: Vec<PossibleValue>,
}

pub(super) fn tokenize(text: &str, lines: Range<usize>, is_code: bool) -> Tokens {
    let mut lexer = Lexer { text, tokens: Tokens::default(), long_word_end: 0, starts_in_long_word: 0 };
    let spelling = if is_code { Spelling::Identifier } else { Spelling::Bare };
    let mut start = lines.start;
    for line in text[lines].split('\n') {
        lexer.read(start..start + line.len(), spelling, 0);
        start += line.len() + 1;
    }
    lexer.tokens
}

struct Lexer<'a> {
    text: &'a str,
    tokens: Tokens,
    /// Where the last word that is longer than [`LONG_WORD`] ends.
    long_word_end: usize,
    starts_in_long_word: usize,
}

impl Lexer<'_> {
    /// Reads a line, or the inside of a string. `spelling` is that of the values that have no quotes.
    fn read(&mut self, range: Range<usize>, mut spelling: Spelling, depth: usize) {
        let mut position = range.start;
        while position < range.end {
            let before = &self.text[range.start..position];
            let rest = &self.text[position..range.end];
            if rest.starts_with([' ', '\t']) {
                position += 1;
                continue;
            }
            if depth < MOST_NESTED_STRINGS
                && let Some(string) = string_at(before, rest)
            {
                let inside = position + string.inside.start..position + string.inside.end;
                self.read_string(inside, spelling, depth);
                position += string.length;
                continue;
            }
            if spelling == Spelling::Identifier && starts_comment(before, rest) {
                spelling = Spelling::Embedded;
            }
            if let Some(length) = closing_tag_length(rest) {
                position += length;
                continue;
            }
            let name_length = name_length(before, rest).max(random_base64_length(before, rest));
            if spelling == Spelling::Bare && depth == 0 && is_setting_of_several_words(before, rest) {
                self.add_value(position..position + rest.trim_end().len(), spelling);
            }
            if spelling != Spelling::Identifier && may_start_value(before, rest) {
                self.add_value_with_signs(position, rest, name_length, spelling);
            }
            if name_length == 0 {
                position += sign_length(rest);
                continue;
            }
            self.add_value(position..position + name_length, spelling);
            self.tokens.names.push(position..position + name_length);
            position += name_length;
        }
    }

    fn read_string(&mut self, inside: Range<usize>, outer: Spelling, depth: usize) {
        if inside.is_empty() {
            self.tokens.names.push(inside);
            return;
        }
        self.add_value(inside.clone(), Spelling::Quoted);
        let spelling = if outer == Spelling::Bare { Spelling::Bare } else { Spelling::Embedded };
        self.read(inside, spelling, depth + 1);
    }

    /// Adds the value that starts here, if its signs make it longer than the name that starts here.
    fn add_value_with_signs(&mut self, start: usize, rest: &str, name_length: usize, spelling: Spelling) {
        self.starts_in_long_word = if start < self.long_word_end { self.starts_in_long_word + 1 } else { 0 };
        if self.starts_in_long_word > MOST_STARTS_IN_LONG_WORD {
            return;
        }
        let word_length = word_length(rest);
        if word_length > LONG_WORD {
            self.long_word_end = self.long_word_end.max(start + word_length);
        }
        let length = without_closing_signs(&rest[..word_length]).len();
        if length > name_length {
            self.add_value(start..start + length, spelling);
        }
    }

    fn add_value(&mut self, range: Range<usize>, spelling: Spelling) {
        // A string that holds one word has been added already.
        if self.tokens.values.last().is_some_and(|last| last.range == range) {
            return;
        }
        self.tokens.values.push(PossibleValue { range, spelling, names_before: self.tokens.names.len() });
    }
}

/// A string, measured from its start.
struct StringAt {
    inside: Range<usize>,
    /// With its prefix and both quotes.
    length: usize,
}

/// The string that starts here and ends on the same line, if there is one.
fn string_at(before: &str, rest: &str) -> Option<StringAt> {
    // A string may have a prefix of up to two characters, as in `rb"…"`, `L"…"` and `@"…"`.
    let prefix = rest.bytes().take(3).position(|byte| !is_string_prefix(byte))?;
    let quoted = &rest[prefix..];
    if !quoted.starts_with(['"', '\'', '`', '\\']) {
        return None;
    }
    // An apostrophe inside a word opens nothing, but `-p'…'` is an option and its value.
    if before.ends_with(|last: char| last.is_ascii_alphanumeric()) && !before.ends_with(" -p") {
        return None;
    }
    let quote = ["\"\"\"", "'''", "\"", "'", "`", "\\\""].into_iter().find(|quote| quoted.starts_with(quote))?;
    let start = prefix + quote.len();
    let end = start + find_closing_quote(&rest.as_bytes()[start..], quote.as_bytes())?;
    let length = end + quote.len();
    let is_apostrophe = quote == "'" && rest[length..].starts_with(|next: char| next.is_ascii_alphanumeric());
    if is_apostrophe { None } else { Some(StringAt { inside: start..end, length }) }
}

fn is_string_prefix(byte: u8) -> bool {
    matches!(byte, b'b' | b'B' | b'f' | b'r' | b'R' | b'u' | b'L' | b'@')
}

/// The position of the first quote of this kind that no backslash escapes.
fn find_closing_quote(bytes: &[u8], quote: &[u8]) -> Option<usize> {
    let mut position = 0;
    loop {
        position += memchr::memchr2(quote[0], b'\\', bytes.get(position..)?)?;
        if bytes[position..].starts_with(quote) {
            return Some(position);
        }
        position += if bytes[position] == b'\\' { 2 } else { 1 };
    }
}

fn starts_comment(before: &str, rest: &str) -> bool {
    let is_marker = ["//", "/*", "# ", "-- "].iter().any(|marker| rest.starts_with(marker));
    is_marker || (rest.starts_with("* ") && before.trim_ascii_start().is_empty())
}

/// The length of a tag such as `</password>`, whose name says nothing about what follows it.
fn closing_tag_length(rest: &str) -> Option<usize> {
    let name = rest.strip_prefix("</")?;
    let name_length = name.bytes().position(|byte| !byte.is_ascii_alphanumeric() && !b"_-.:".contains(&byte))?;
    if name[name_length..].starts_with('>') { Some(name_length + "</>".len()) } else { None }
}

/// The length of the name or option that starts here, or zero.
fn name_length(before: &str, rest: &str) -> usize {
    let is_option = rest.starts_with('-') && (before.is_empty() || before.ends_with([' ', '\t']));
    let dashes = if is_option { rest.bytes().take(2).take_while(|&byte| byte == b'-').count() } else { 0 };
    let Some(first) = rest[dashes..].chars().next() else { return 0 };
    if !first.is_alphanumeric() && first != '_' {
        return 0;
    }
    let length = rest.find(|next| !continues_name(first, next)).unwrap_or(rest.len());
    let name = rest[..length].trim_end_matches(['.', '-']);
    // MySQL and 7-Zip take the password right after the option. A long option with one dash has only small letters.
    let has_joined_value = dashes == 1 && name.starts_with("-p") && !name[2..].bytes().all(is_in_long_option);
    if has_joined_value { 2 } else { name.len() }
}

fn continues_name(first: char, next: char) -> bool {
    let is_in_name = next.is_alphanumeric() || next == '_' || next == '.';
    next == '-' || (is_in_name && is_cjk(next) == is_cjk(first))
}

/// The length of the random base64 that starts here, or zero. It is one name, in spite of its `+` and `/`.
fn random_base64_length(before: &str, rest: &str) -> usize {
    const SHORTEST: usize = 32;
    const LEAST_EVIDENCE: f32 = 40.0;

    if before.bytes().last().is_some_and(is_base64) || rest.starts_with(['/', '+']) {
        return 0;
    }
    let length = rest.bytes().take_while(|&byte| is_base64(byte)).count();
    if length >= SHORTEST && randomness::evidence(&rest[..length]) >= LEAST_EVIDENCE { length } else { 0 }
}

fn is_in_long_option(byte: u8) -> bool {
    byte.is_ascii_lowercase() || byte == b'-' || byte == b'_'
}

/// Chinese, Japanese and Korean put no space between their words and a value.
fn is_cjk(character: char) -> bool {
    character >= '\u{2E80}'
}

/// The length of the sign that starts here. The letter of an escape such as `\n` belongs to no name.
fn sign_length(rest: &str) -> usize {
    if starts_with_line_escape(rest) {
        return 2;
    }
    rest.ceil_char_boundary(1)
}

fn starts_with_line_escape(rest: &str) -> bool {
    matches!(rest.as_bytes(), [b'\\', b'n' | b'r' | b't', ..])
}

/// Whether a value without quotes could start here: after a space, or after the sign that gives it to a name. It cannot
/// start in the middle of `:-`, `:=`, `::` or `://`. The shell's `${NAME:-value}` has one after `:-`.
fn may_start_value(before: &str, rest: &str) -> bool {
    if before.ends_with(':') && (rest.starts_with(['-', '=', ':']) || rest.starts_with("//")) {
        return false;
    }
    before.is_empty()
        || before.ends_with([' ', '\t', '=', ':', '>', '：'])
        || before.ends_with(":-")
        || before.ends_with(" -p")
}

/// Whether the rest of a line is one value of three or more plain words, as a passphrase without quotes is. After a
/// shell's `NAME=` it is not, since there the second word starts a command.
fn is_setting_of_several_words(before: &str, rest: &str) -> bool {
    const LONGEST_LINE: usize = 200;

    if before.len() + rest.len() > LONGEST_LINE {
        return false;
    }
    let is_item_or_property = before.trim_start().starts_with("- ") || (before.contains('.') && !before.contains(' '));
    let takes_line =
        before.ends_with(": ") || before.ends_with(" = ") || (before.ends_with('=') && is_item_or_property);
    takes_line
        && rest.trim_end().bytes().all(|byte| byte.is_ascii_lowercase() || byte == b' ')
        && rest.split_whitespace().count() >= 3
}

/// The length of the word that starts here, with all its signs, up to a space or the start of the next field.
fn word_length(rest: &str) -> usize {
    for (position, character) in rest.char_indices() {
        let from_here = &rest[position..];
        let ends_here = match character {
            ';' | '&' | ',' => starts_with_label(&from_here[1..]),
            '"' | '\'' | '`' => !from_here[1..].starts_with(|next: char| next.is_ascii_alphanumeric()),
            '<' => from_here.starts_with("</"),
            '\\' => starts_with_line_escape(from_here) || from_here.starts_with("\\\""),
            _ => character.is_whitespace() || is_cjk(character),
        };
        if ends_here {
            return position;
        }
    }
    rest.len()
}

/// Whether the text starts with a name and `=`, as the next field of a query or a connection string does.
fn starts_with_label(text: &str) -> bool {
    const LONGEST_LABEL: usize = 32;

    let start = text.bytes().take(LONGEST_LABEL);
    let length = start.take_while(|byte| byte.is_ascii_alphabetic() || b"_ ;".contains(byte)).count();
    length > 1 && text[length..].starts_with('=')
}

/// The word without the punctuation at its end that belongs to the code or the sentence around it.
fn without_closing_signs(mut word: &str) -> &str {
    /// Any more than this are part of the value.
    const MOST_SIGNS: usize = 4;

    for _ in 0..MOST_SIGNS {
        let belongs_outside = match word.bytes().last() {
            Some(b',' | b';' | b'.' | b'\\') => true,
            Some(b')') => !word.contains('('),
            Some(b']') => !word.contains('['),
            Some(b'}') => !word.contains('{'),
            Some(b'>') => !word.contains('<'),
            _ => false,
        };
        if !belongs_outside {
            break;
        }
        word = &word[..word.len() - 1];
    }
    word
}
