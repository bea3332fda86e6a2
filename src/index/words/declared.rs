//! Guesses from a file's text alone which names it defines, as ctags does.
//!
//! Thousands of files may mention `List`, and only a few define it. These guesses let a task parse just those few. A
//! wrong guess costs one parse, but a missed definition is not found by a task's links, so the rules lean towards
//! guessing too much. The links of a whole tree have every outline, and use none of this.

use std::ops::Range;
use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, MatchKind};

use super::Evidence;
use super::identifiers::{for_each_identifier, is_in_identifier};
use crate::syntax::Language;

/// The name after one of these is a type's or a module's. It may be qualified, as in Ruby's `class Shop::Cart`.
const TYPE_KEYWORDS: [&str; 18] = [
    "class",
    "interface",
    "enum",
    "record",
    "struct",
    "trait",
    "object",
    "protocol",
    "extension",
    "actor",
    "typealias",
    "type",
    "union",
    "module",
    "mod",
    "namespace",
    "macro_rules",
    "delegate",
];
/// Any name between one of these and the first of [`NAME_ENDS`] may be a function's or a value's.
const OTHER_KEYWORDS: [&str; 9] = ["fun", "func", "function", "fn", "def", "val", "var", "let", "const"];
const NAME_ENDS: &[u8] = b"(={;\n";
/// The name of a definition is within this many bytes of its keyword.
const MOST_BYTES_TO_NAME: usize = 300;
/// A name after one of these is called, even though it stands as it would after its return type.
const WORDS_BEFORE_CALL: [&[u8]; 6] = [b"return", b"new", b"else", b"await", b"throw", b"in"];

static KEYWORDS: LazyLock<AhoCorasick> = LazyLock::new(|| {
    let keywords = TYPE_KEYWORDS.iter().chain(&OTHER_KEYWORDS);
    AhoCorasick::builder().match_kind(MatchKind::LeftmostLongest).build(keywords).expect("a few words fit")
});

/// Calls `visit` with the bytes of each identifier that stands where a definition's name would.
pub(super) fn for_each_declared_name(language: &Language, text: &str, mut visit: impl FnMut(Range<usize>, Evidence)) {
    let text = text.as_bytes();
    // In C, a type is found through the headers that a file includes, and `struct` stands before every use of one.
    if language.resolver != "c" {
        after_keywords(text, &mut visit);
    }
    match language.resolver {
        "c" | "csharp" | "jvm" | "javascript" | "go" | "shell" => before_parameters(text, &mut visit),
        "ruby" => assigned_constants(text, &mut visit),
        _ => {}
    }
}

fn after_keywords(text: &[u8], visit: &mut impl FnMut(Range<usize>, Evidence)) {
    for found in KEYWORDS.find_iter(text) {
        let is_inside_word = text[..found.start()].last().is_some_and(|&byte| is_in_identifier(byte));
        let is_followed_by_name = matches!(text.get(found.end()), Some(b' ' | b'\t' | b'\n' | b'!'));
        if is_inside_word || !is_followed_by_name || is_in_comment_line(text, found.start()) {
            continue;
        }
        let start = found.end() + 1;
        let is_type = found.pattern().as_usize() < TYPE_KEYWORDS.len();
        let evidence = if is_type { Evidence::TypeDeclaration } else { Evidence::Declaration };
        let length = names_length(&text[found.range()], &text[start..], is_type);
        for_each_identifier(&text[start..start + length], |name| visit(start + name.start..start + name.end, evidence));
    }
}

/// How many of the bytes after a keyword may hold the name that it declares.
fn names_length(keyword: &[u8], after: &[u8], is_type: bool) -> usize {
    // Go declares many names at once, between `const (` and a line with the closing bracket.
    if matches!(keyword, b"const" | b"var" | b"type") && after.starts_with(b"(") {
        let body = after.split_inclusive(|&byte| byte == b'\n');
        let is_in_group = |line: &&[u8]| matches!(line, [b'(' | b'\t' | b' ' | b'\n' | b'/', ..]);
        return body.take_while(is_in_group).map(<[u8]>::len).sum();
    }
    let after = &after[..after.len().min(MOST_BYTES_TO_NAME)];
    let spaces = after.iter().take_while(|byte| byte.is_ascii_whitespace()).count();
    let name = after[spaces..].iter();
    // A delegate's name comes after its return type.
    if is_type && keyword != b"delegate" {
        return spaces
            + name
                .take_while(|&&byte| is_in_identifier(byte) || b".:\\`@".contains(&byte) || !byte.is_ascii())
                .count();
    }
    spaces + name.take_while(|byte| !NAME_ENDS.contains(byte)).count()
}

/// Documentation is full of such phrases as "this class is", so the lines that are plainly comments are passed over.
fn is_in_comment_line(text: &[u8], position: usize) -> bool {
    let nearby = &text[position.saturating_sub(MOST_BYTES_TO_NAME)..position];
    let line = nearby.rsplit(|&byte| byte == b'\n').next().unwrap_or_default().trim_ascii_start();
    (line.starts_with(b"* ") || line.starts_with(b"//") || line.starts_with(b"# ")) && !line.ends_with(b"*/ ")
}

/// A function's name is followed by its parameters, and follows its return type or starts a line.
fn before_parameters(text: &[u8], visit: &mut impl FnMut(Range<usize>, Evidence)) {
    for bracket in memchr::memchr_iter(b'(', text) {
        let end = without_type_parameters(text[..bracket].trim_ascii_end()).len();
        let start = end - text[..end].iter().rev().take_while(|&&byte| is_in_identifier(byte)).count();
        if start < end && may_precede_function_name(&text[..start]) {
            visit(start..end, Evidence::Declaration);
        }
    }
}

/// The text before C#'s `<T>` in `Map<T>(`.
fn without_type_parameters(text: &[u8]) -> &[u8] {
    if !text.ends_with(b">") {
        return text;
    }
    match text.iter().rev().take(MOST_BYTES_TO_NAME).position(|&byte| byte == b'<') {
        Some(distance) => &text[..text.len() - distance - 1],
        None => text,
    }
}

fn may_precede_function_name(before: &[u8]) -> bool {
    if matches!(before, [] | [.., b'\n']) {
        return true;
    }
    match before.trim_ascii_end() {
        [.., b'-' | b'=', b'>'] | [.., b'&', b'&'] => false,
        [.., b'*' | b'&' | b'>' | b']' | b'?' | b'~'] | [.., b':', b':'] => true,
        // This is Go's receiver or an attribute, if it is on the name's own line.
        [.., b')'] => before.ends_with(b") "),
        code @ [.., last] if is_in_identifier(*last) => {
            !WORDS_BEFORE_CALL.iter().any(|word| ends_with_word(code, word))
        }
        _ => false,
    }
}

fn ends_with_word(code: &[u8], word: &[u8]) -> bool {
    code.strip_suffix(word).is_some_and(|rest| !rest.last().is_some_and(|&byte| is_in_identifier(byte)))
}

/// Ruby defines a constant by assigning to a name with a capital.
fn assigned_constants(text: &[u8], visit: &mut impl FnMut(Range<usize>, Evidence)) {
    for_each_identifier(text, |name| {
        if text[name.start].is_ascii_uppercase()
            && matches!(text[name.end..].trim_ascii_start(), [b'=' | b'|' | b',', ..])
        {
            visit(name, Evidence::Declaration);
        }
    });
}

/// The qualified names in a file's `package` and `namespace` statements, in the languages that group files by those.
pub(in crate::index) fn declared_namespaces(language: &Language, text: &str) -> Vec<String> {
    let keyword = match language.resolver {
        "go" | "jvm" => "package",
        "csharp" | "php" => "namespace",
        _ => return Vec::new(),
    };
    let mut namespaces = Vec::new();
    for start in memchr::memmem::find_iter(text.as_bytes(), keyword) {
        let before = text[..start].trim_end_matches([' ', '\t']);
        if before.is_empty()
            || before.ends_with(['\n', ';', '}', '{'])
            || before.ends_with("*/")
            || before.ends_with("<?php")
        {
            namespaces.extend(name_in_statement(&text[start + keyword.len()..]));
        }
        // A file is in one package, and a later statement is in a string.
        if keyword == "package" && !namespaces.is_empty() {
            break;
        }
    }
    namespaces
}

/// The qualified name that follows the keyword, if nothing but the end of a statement follows it in turn.
fn name_in_statement(after_keyword: &str) -> Option<String> {
    let from_name = after_keyword.strip_prefix([' ', '\t'])?.trim_start_matches([' ', '\t']);
    let is_in_name = |character: char| character.is_alphanumeric() || "_.\\`@".contains(character);
    let (name, rest) =
        from_name.split_at(from_name.find(|character| !is_in_name(character)).unwrap_or(from_name.len()));
    let rest = rest.trim_start_matches([' ', '\t']);
    let is_statement =
        !name.is_empty() && !name.ends_with('.') && (rest.is_empty() || rest.starts_with([';', '{', '\n', '/']));
    if is_statement { Some(name.to_owned()) } else { None }
}

/// Whether a file may import all the names of another, as `export * from "./cart"` does.
pub(in crate::index) fn may_have_glob_import(language: &Language, text: &str) -> bool {
    if !matches!(language.resolver, "javascript" | "python" | "rust") {
        return true;
    }
    let follows_import = |star: usize| {
        let before = text[..star].trim_end();
        ["import", "export", "export type", "::", "{", ","].iter().any(|start| before.ends_with(start))
    };
    // In JavaScript, `import * as cart` binds one name, and in Python `*args` is a parameter.
    let ends_path = |star: usize| {
        !text[star + 1..].starts_with(|next: char| next.is_alphabetic() || next == '*')
            && !text[star..].starts_with("* as ")
    };
    memchr::memchr_iter(b'*', text.as_bytes()).any(|star| follows_import(star) && ends_path(star))
}
