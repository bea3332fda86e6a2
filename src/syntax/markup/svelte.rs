//! Reads the tags, directives and blocks of a Svelte template.

use std::ops::Range;

use super::MarkupNameKind;
use super::code::{Marks, is_in_identifier, is_path, keywords_in, trimmed};
use super::scanner::{BRACES, Scanner};
use super::tag::Attribute;

/// A component's tag starts with a capital or has a dot, in Astro too.
pub(super) fn add_tag_name(scanner: &mut Scanner<'_>, bytes: Range<usize>) {
    let name = &scanner.text[bytes.clone()];
    if matches!(name, "svelte:self" | "Astro.self") {
        scanner.add_name(bytes, MarkupNameKind::OwnComponent);
    } else if (name.starts_with(char::is_uppercase) || name.contains('.')) && is_path(name) {
        scanner.add_expression(bytes);
    }
}

pub(super) fn add_attribute(scanner: &mut Scanner<'_>, attribute: &Attribute<'_>) {
    if let Some((directive, rest)) = attribute.name.split_once(':') {
        let name = rest.split('|').next().unwrap_or_default();
        let start = attribute.name_start + directive.len() + 1;
        let name_bytes = start..start + name.len();
        if directive == "let" {
            return scanner.open_scope(attribute.expressions.first().cloned().unwrap_or(name_bytes));
        }
        let names_function = matches!(directive, "use" | "transition" | "in" | "out" | "animate");
        let is_shorthand = matches!(directive, "bind" | "class" | "style") && attribute.value.is_none();
        if (names_function || is_shorthand) && is_path(name) {
            scanner.add_expression(name_bytes);
        }
    }
    for code in &attribute.expressions {
        let braces = Braces::of(scanner.text, code.clone());
        scanner.add_expression(braces.code);
    }
}

/// The inside of a pair of braces.
struct Braces<'a> {
    /// Such as `#each` or `@html`. It is empty for an expression.
    keyword: &'a str,
    /// What follows the keyword.
    code: Range<usize>,
}

impl<'a> Braces<'a> {
    fn of(text: &'a str, inside: Range<usize>) -> Self {
        let start = trimmed(text, inside.clone()).start;
        let length = match &text.as_bytes()[start..inside.end] {
            [b'#' | b':' | b'@', word @ ..] => 1 + word.iter().take_while(|byte| byte.is_ascii_lowercase()).count(),
            _ => 0,
        };
        Self { keyword: &text[start..start + length], code: trimmed(text, start + length..inside.end) }
    }
}

/// Reads the expression, the tag or the end of a block whose brace comes next.
pub(super) fn read_braces(scanner: &mut Scanner<'_>) {
    if let Some(length) = length_of_block_end(scanner.rest()) {
        scanner.position += length;
        return close_block(scanner);
    }
    scanner.note_start(scanner.position);
    let Some(inside) = scanner.take_braces() else { return };
    let Braces { keyword, mut code } = Braces::of(scanner.text, inside);
    if keyword.starts_with(':') {
        close_block(scanner);
    }
    if keyword.starts_with(['#', ':']) {
        scanner.open_node(BRACES);
    }
    let written = &scanner.text[code.clone()];
    match keyword {
        "#each" => add_loop(scanner, code),
        "#await" => add_promise(scanner, code),
        "#snippet" => add_snippet(scanner, code),
        ":then" | ":catch" => scanner.open_scope(code),
        "#if" | "#key" | ":else" => {
            if keyword == ":else" && written.starts_with("if") {
                code.start += "if".len();
            }
            scanner.add_expression(code);
            // Each branch has its own constants.
            scanner.open_scope(0..0);
        }
        "@const" => scanner.add_between(";const ", code, "\n"),
        "" if written.starts_with("const ") || written.starts_with("let ") => scanner.add_between(";", code, "\n"),
        _ => scanner.add_expression(code),
    }
}

/// The length of the `{/if}` or the like that a text starts with.
fn length_of_block_end(text: &str) -> Option<usize> {
    let word = text[1..].trim_ascii_start().strip_prefix('/')?;
    let after = word.trim_start_matches(|letter: char| letter.is_ascii_lowercase()).trim_ascii_start();
    Some(text.len() - after.strip_prefix('}')?.len())
}

fn close_block(scanner: &mut Scanner<'_>) {
    if let Some(depth) = scanner.depth_of(BRACES) {
        scanner.close_down_to(depth);
    }
}

/// Adds code such as `items as item, index (item.id)`. An earlier `as` is a cast.
fn add_loop(scanner: &mut Scanner<'_>, code: Range<usize>) {
    let Some(keyword) = keywords_in(scanner.text, code.clone(), &["as"]).pop() else {
        return scanner.add_expression(code);
    };
    let key = Marks::new(scanner.text, keyword.end..code.end).find(|mark| mark.byte == b'(' && mark.depth == 0);
    let key_start = key.map_or(code.end, |bracket| bracket.start);
    scanner.add_expression(code.start..keyword.start);
    scanner.open_scope(keyword.end..key_start);
    scanner.add_expression(key_start..code.end);
}

/// Adds code such as `load() then items`.
fn add_promise(scanner: &mut Scanner<'_>, code: Range<usize>) {
    let keyword = keywords_in(scanner.text, code.clone(), &["then", "catch"]).pop().unwrap_or(code.end..code.end);
    scanner.add_expression(code.start..keyword.start);
    scanner.open_scope(keyword.end..code.end);
}

/// Adds code such as `row(item: Item)`. The name is a variable of the scope around the snippet.
fn add_snippet(scanner: &mut Scanner<'_>, code: Range<usize>) {
    let name_end = code.start + scanner.text[code.clone()].bytes().take_while(|&byte| is_in_identifier(byte)).count();
    if name_end == code.start || !scanner.is_balanced(name_end..code.end) {
        return;
    }
    scanner.add_between(";let ", code.start..name_end, "");
    scanner.add_between(";(", name_end..code.end, "=>{");
    scanner.count_scope();
}
