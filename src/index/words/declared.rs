//! Guesses from a file's text alone which names it defines, as ctags does.
//!
//! Thousands of files may mention `List`, and only a few define it. These guesses let a task parse just those few. A
//! wrong guess costs one parse, but a missed definition is not found by a task's links, so the rules lean towards
//! guessing too much. The links of a whole tree have every outline, and use none of this.

use std::ops::Range;
use std::sync::LazyLock;

use super::identifiers::{for_each_identifier, identifier_key, is_in_identifier};
use super::{Evidence, schemas};
use crate::syntax::Language;

/// The name after one of these is a type's or a module's. It may be qualified, as in Ruby's `class Shop::Cart`.
#[rustfmt::skip]
const TYPE_KEYWORDS: [&[u8]; 20] = [
    b"class", b"interface", b"enum", b"record", b"struct", b"trait", b"object",
    b"protocol", b"extension", b"actor", b"typealias", b"type", b"union", b"module", b"mod", b"macro_rules", b"delegate",
    b"mixin", b"defmodule", b"defprotocol",
];
/// A name after one of these, and before the parameters or the value, may be a function's or a variable's.
#[rustfmt::skip]
const OTHER_KEYWORDS: [&[u8]; 17] = [
    b"fun", b"func", b"function", b"fn", b"def", b"val", b"var", b"let", b"const", b"given", b"typedef",
    b"defp", b"defmacro", b"defmacrop", b"defguard", b"defguardp", b"defdelegate",
];
/// The name of a definition is within this many bytes of its keyword.
const MOST_BYTES_TO_NAME: usize = 300;
/// A longer list in brackets is taken for parameters without looking at what follows it.
const MOST_BYTES_OF_ARGUMENTS: usize = 1000;
/// A name after one of these is called, even though it stands as it would after its return type.
const WORDS_BEFORE_CALL: [&[u8]; 6] = [b"return", b"new", b"else", b"await", b"throw", b"in"];

/// The number of slots in a [`KeywordFilter`].
const FILTER_SLOTS: usize = 1 << 12;

/// Tells from an identifier's key whether it may be a keyword, so that finding them takes no pass of its own.
pub(super) struct KeywordFilter([bool; FILTER_SLOTS]);

impl KeywordFilter {
    pub fn for_language(language: Option<&Language>) -> &'static Self {
        static NO_KEYWORDS: KeywordFilter = KeywordFilter([false; FILTER_SLOTS]);
        static ALL_KEYWORDS: LazyLock<KeywordFilter> = LazyLock::new(|| {
            let mut filter = KeywordFilter([false; FILTER_SLOTS]);
            for keyword in TYPE_KEYWORDS.iter().chain(&OTHER_KEYWORDS) {
                filter.0[identifier_key(keyword, 0..keyword.len()) as usize % FILTER_SLOTS] = true;
            }
            filter
        });
        // In C, `struct` stands before every use of a type, so `before_class_bodies` finds the definitions.
        if language.is_some_and(|language| language.resolver != "c") { &ALL_KEYWORDS } else { &NO_KEYWORDS }
    }

    #[inline]
    pub fn may_be_keyword(&self, key: u32) -> bool {
        self.0[key as usize % FILTER_SLOTS]
    }
}

/// Calls `visit` with the bytes of each identifier that stands where a definition's name would. `keywords` are the
/// identifiers that passed the language's [`KeywordFilter`].
pub(super) fn for_each_declared_name(
    language: &Language,
    text: &[u8],
    keywords: Vec<Range<usize>>,
    mut visit: impl FnMut(Range<usize>, Evidence),
) {
    for keyword in keywords {
        after_keyword(text, keyword, &mut visit);
    }
    match language.resolver {
        "c" => {
            before_brackets(text, is_c_function, &mut visit);
            before_class_bodies(text, &mut visit);
        }
        "csharp" | "jvm" => before_brackets(text, |text, name| follows_return_type(&text[..name.start]), &mut visit),
        "javascript" | "shell" => before_brackets(text, is_script_function, &mut visit),
        "go" => {
            before_brackets(text, is_go_method, &mut visit);
            in_go_groups(text, &mut visit);
        }
        "dart" => after_dart_types(text, &mut visit),
        "lua" => assigned_names(text, &mut visit),
        "ruby" => assigned_constants(text, &mut visit),
        other => {
            for declaration in schemas::declarations(other, text) {
                visit_all(text, declaration, Evidence::Declaration, &mut visit);
            }
        }
    }
}

fn after_keyword(text: &[u8], bytes: Range<usize>, visit: &mut impl FnMut(Range<usize>, Evidence)) {
    let keyword = &text[bytes.clone()];
    let is_type = TYPE_KEYWORDS.contains(&keyword);
    let is_keyword = is_type || OTHER_KEYWORDS.contains(&keyword);
    let is_followed_by_name = matches!(text.get(bytes.end), Some(b' ' | b'\t' | b'\n' | b'!'));
    if !is_keyword || !is_followed_by_name || is_in_comment_line(&text[..bytes.start]) {
        return;
    }
    let end = text.len().min(bytes.end + MOST_BYTES_TO_NAME);
    let after = text[bytes.end + 1..end].trim_ascii_start();
    let start = end - after.len();
    let evidence = if is_type { Evidence::TypeDeclaration } else { Evidence::Declaration };
    let names_end = start + names_length(keyword, after, is_type);
    visit_all(text, start..names_end, evidence, visit);
    if is_type && !matches!(keyword, b"type" | b"typealias" | b"mod" | b"module" | b"macro_rules") {
        visit_all(text, names_end..names_end + header_length(&text[names_end..]), Evidence::Supertype, visit);
    }
}

/// How many of the bytes after a type's name come before its body.
fn header_length(after_name: &[u8]) -> usize {
    let nearby = &after_name[..after_name.len().min(MOST_BYTES_OF_ARGUMENTS)];
    let is_end = |pair: &[u8]| matches!(pair, [b';', _] | [b'{' | b':' | b'\n', b'\n']);
    nearby.windows(2).position(is_end).unwrap_or(nearby.len())
}

fn visit_all(text: &[u8], bytes: Range<usize>, evidence: Evidence, visit: &mut impl FnMut(Range<usize>, Evidence)) {
    let offset = bytes.start;
    for_each_identifier(&text[bytes], |name| visit(offset + name.start..offset + name.end, evidence));
}

/// How many of the bytes after a keyword may hold the names that it declares.
fn names_length(keyword: &[u8], after: &[u8], is_type: bool) -> usize {
    let length_before = |ends: &[u8]| after.iter().take_while(|byte| !ends.contains(byte)).count();
    // A delegate's name comes after its return type.
    if is_type && keyword != b"delegate" {
        return length_before(b" \t\n(<{[;,=");
    }
    let line = &after[..length_before(b"\n{;")];
    let first_end = length_before(b"\n{;(=");
    // Kotlin's `fun (() -> Unit).twice()` starts with a bracket, and Swift's `let a = 1, b = 2` goes on after a value.
    let starts_with_receiver = keyword == b"fun" && line[first_end..].windows(2).any(|pair| pair == b").");
    let has_several_values = line.get(first_end) == Some(&b'=') && has_later_assignment(&line[first_end..]);
    if starts_with_receiver || has_several_values { line.len() } else { first_end }
}

fn has_later_assignment(value: &[u8]) -> bool {
    value.iter().skip_while(|&&byte| byte != b',').any(|&byte| byte == b'=')
}

/// Visits the names between C++'s `class` or `struct` and its bases or its body.
fn before_class_bodies(text: &[u8], visit: &mut impl FnMut(Range<usize>, Evidence)) {
    for keyword in ["class ", "struct "] {
        for start in memchr::memmem::find_iter(text, keyword).map(|found| found + keyword.len()) {
            let after = text[start..].iter().take(MOST_BYTES_TO_NAME);
            let end = start + after.take_while(|&&byte| is_in_identifier(byte) || byte.is_ascii_whitespace()).count();
            if matches!(text.get(end), Some(b'{' | b':')) {
                visit_all(text, start..end, Evidence::TypeDeclaration, visit);
            }
        }
    }
}

/// The part of its line that is before a position, up to a bounded length.
fn line_before(before: &[u8]) -> &[u8] {
    let nearby = &before[before.len().saturating_sub(MOST_BYTES_TO_NAME)..];
    &nearby[memchr::memrchr(b'\n', nearby).map_or(0, |newline| newline + 1)..]
}

/// Documentation is full of such phrases as "this class is", so the lines that are plainly comments are passed over.
fn is_in_comment_line(before: &[u8]) -> bool {
    let line = line_before(before).trim_ascii_start();
    (line.starts_with(b"* ") || line.starts_with(b"//") || line.starts_with(b"# ") || line.starts_with(b"--"))
        && !line.ends_with(b"*/ ")
}

/// Visits each name that is followed by a bracket, if `is_function` takes it for a function's.
fn before_brackets(
    text: &[u8],
    is_function: impl Fn(&[u8], Range<usize>) -> bool,
    visit: &mut impl FnMut(Range<usize>, Evidence),
) {
    for bracket in memchr::memchr_iter(b'(', text) {
        let end = without_type_parameters(text[..bracket].trim_ascii_end()).len();
        let start = end - text[..end].iter().rev().take_while(|&&byte| is_in_identifier(byte)).count();
        if start < end && is_function(text, start..end) {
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

/// Whether the code before a name could end with a type. A bracket ends an attribute, or a macro such as `API(int)`.
fn follows_return_type(before: &[u8]) -> bool {
    match before.trim_ascii_end() {
        [.., b'-' | b'=', b'>'] | [.., b' ', b'&', b'&'] => false,
        [] | [.., b'*' | b'&' | b'>' | b']' | b'?' | b'~'] | [.., b':', b':'] => true,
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

/// Only a function with a body counts. A prototype is found through the includes, and `(char *) copy(name);` is a call.
fn is_c_function(text: &[u8], name: Range<usize>) -> bool {
    let before = &text[..name.start];
    if !before.ends_with(b"\n") && !follows_return_type(before) {
        return false;
    }
    let mut depth = 0;
    for (offset, &byte) in text[name.end..].iter().take(MOST_BYTES_OF_ARGUMENTS).enumerate() {
        depth += i32::from(byte == b'(') - i32::from(byte == b')');
        if byte == b')' && depth == 0 {
            let after = text[name.end + offset + 1..].trim_ascii_start();
            return !matches!(after, [b';' | b',' | b')' | b'.', ..]);
        }
    }
    true
}

/// A method of JavaScript, like a function of a shell, may have nothing before its name.
fn is_script_function(text: &[u8], name: Range<usize>) -> bool {
    let before = &text[..name.start];
    matches!(line_before(before).trim_ascii_end(), [] | [.., b'{' | b'}' | b';' | b',' | b'#'])
        || follows_return_type(before)
}

fn is_go_method(text: &[u8], name: Range<usize>) -> bool {
    let before = &text[..name.start];
    before.ends_with(b") ") && line_before(before).starts_with(b"func ")
}

/// Go declares many names at once, between a line `const (` and a line that starts with the closing bracket.
fn in_go_groups(text: &[u8], visit: &mut impl FnMut(Range<usize>, Evidence)) {
    let mut group_evidence = None;
    let mut start = 0;
    for line in text.split_inclusive(|&byte| byte == b'\n') {
        if line.starts_with(b"const (") || line.starts_with(b"var (") {
            group_evidence = Some(Evidence::Declaration);
        } else if line.starts_with(b"type (") {
            group_evidence = Some(Evidence::TypeDeclaration);
        } else if line == b")\n" || line.starts_with(b"func ") {
            group_evidence = None;
        }
        if let Some(evidence) = group_evidence
            && !line.trim_ascii_start().starts_with(b"//")
        {
            let before_value = line.iter().take_while(|&&byte| byte != b'=').count();
            visit_all(text, start..start + before_value, evidence, visit);
        }
        start += line.len();
    }
}

/// Ruby defines a constant by assigning to a name with a capital.
fn assigned_constants(text: &[u8], visit: &mut impl FnMut(Range<usize>, Evidence)) {
    for_each_identifier(text, |name| {
        let is_assigned = || matches!(text[name.end..].trim_ascii_start(), [b'=' | b'|' | b',', ..]);
        if text[name.start].is_ascii_uppercase() && is_assigned() {
            visit(name, Evidence::Declaration);
        }
    });
}

/// Dart writes no keyword before a function or a field, but only its type, `get`, `set` or a modifier.
fn after_dart_types(text: &[u8], visit: &mut impl FnMut(Range<usize>, Evidence)) {
    for_each_identifier(text, |name| {
        let before = &text[..name.start];
        let after = text[name.end..].trim_ascii_start();
        let may_be_declared = matches!(after, [b'(' | b'<' | b'=' | b';' | b'{', ..]) || before.ends_with(b"get ");
        if may_be_declared && follows_return_type(before) && !is_in_comment_line(before) {
            visit(name, Evidence::Declaration);
        }
    });
}

/// Lua defines a variable, a member or a function by assigning to it.
fn assigned_names(text: &[u8], visit: &mut impl FnMut(Range<usize>, Evidence)) {
    for_each_identifier(text, |name| {
        let after = text[name.end..].trim_ascii_start();
        if after.starts_with(b"=") && !after.starts_with(b"==") {
            visit(name, Evidence::Declaration);
        }
    });
}
