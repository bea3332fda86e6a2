//! Reads a Vue component: its blocks, and the tags, directives and interpolations of its template.

use std::ops::Range;
use std::sync::LazyLock;

use rustc_hash::FxHashSet;

use super::code::{Marks, is_in_identifier, is_path, keywords_in, trimmed};
use super::scanner::Scanner;
use super::tag::{Attribute, Tag};
use super::{MarkupNameKind, pug};
use crate::base::span::ByteSpan;
use crate::syntax::region::RegionKind;

/// The elements of HTML and SVG, and Vue's own. Any other tag is a component's.
static NATIVE_TAGS: LazyLock<FxHashSet<&str>> =
    LazyLock::new(|| include_str!("native_tags.txt").split_whitespace().collect());

const BUILT_IN_DIRECTIVES: [&str; 10] =
    ["cloak", "else", "else-if", "html", "if", "memo", "model", "once", "show", "text"];

/// What starts an expression in a style sheet.
const STYLE_BINDING: &str = "v-bind(";

pub(super) fn read_blocks(scanner: &mut Scanner<'_>) {
    while let Some(offset) = scanner.rest().find('<') {
        scanner.position += offset;
        if scanner.rest().starts_with("<!--") {
            scanner.read_comment();
        } else if scanner.is_at_opening_tag() {
            let tag = scanner.read_tag();
            read_block(scanner, &tag);
        } else {
            scanner.position += 1;
        }
    }
}

fn read_block<'a>(scanner: &mut Scanner<'a>, tag: &Tag<'a>) {
    let language = tag.value(scanner.text, "lang");
    let is_template = tag.name == "template" && !tag.is_self_closing;
    let mut block = if is_template && matches!(language, "" | "html") {
        let closing = read_template(scanner, tag);
        scanner.block(RegionKind::Markup, tag, closing)
    } else {
        scanner.read_block(tag)
    };
    if is_template && matches!(language, "pug" | "jade") {
        block.kind = RegionKind::Pug;
        within(scanner, block.inside(), pug::read_template);
    } else if block.kind == RegionKind::Style {
        within(scanner, block.inside(), read_style_bindings);
    }
    block.code = std::mem::take(&mut scanner.expressions);
    scanner.document.blocks.push(block);
}

/// Reads the rest of a template, and gives the bytes of its closing tag.
fn read_template<'a>(scanner: &mut Scanner<'a>, tag: &Tag<'a>) -> ByteSpan {
    scanner.note_start(tag.bytes.start);
    scanner.open_node(tag.name);
    scanner.read_markup();
    if scanner.open.is_empty() {
        return scanner.closing_tag;
    }
    scanner.close_down_to(0);
    ByteSpan::from(scanner.position..scanner.position)
}

/// A script at the start of a line ends a template too, so that a missing closing tag does not cost the script.
pub(super) fn has_template_ended(scanner: &Scanner<'_>) -> bool {
    scanner.open.is_empty() || scanner.rest().starts_with("<script") && scanner.text[..scanner.position].ends_with('\n')
}

/// Runs a reader on some bytes that the scanner has passed, as if the text ended with them.
fn within<'a>(scanner: &mut Scanner<'a>, bytes: ByteSpan, read: fn(&mut Scanner<'a>)) {
    let Scanner { text, position, .. } = *scanner;
    scanner.text = &text[..bytes.end as usize];
    scanner.position = bytes.start as usize;
    read(scanner);
    scanner.text = text;
    scanner.position = position;
}

fn read_style_bindings(scanner: &mut Scanner<'_>) {
    while let Some(offset) = scanner.rest().find(STYLE_BINDING) {
        let start = scanner.position + offset + STYLE_BINDING.len();
        let closing = scanner.find_closing(|text| Marks::new(text, start..text.len()).find(|mark| mark.depth < 0));
        let Some(closing) = closing else { return };
        scanner.position = closing.end;
        let code = trimmed(scanner.text, start..closing.start);
        match scanner.text.as_bytes()[code.clone()] {
            [b'"', .., b'"'] | [b'\'', .., b'\''] => scanner.add_expression(code.start + 1..code.end - 1),
            _ => scanner.add_expression(code),
        }
    }
}

/// Reads the `{{ … }}` that comes next.
pub(super) fn read_interpolation(scanner: &mut Scanner<'_>) {
    scanner.note_start(scanner.position);
    scanner.position += "{{".len();
    let start = scanner.position;
    if let Some(length) = scanner.find_closing(|text| text[start..].find("}}")) {
        scanner.add_expression(start..start + length);
        scanner.position += length + "}}".len();
    }
}

pub(super) fn add_tag_name(scanner: &mut Scanner<'_>, bytes: Range<usize>) {
    let name = &scanner.text[bytes.clone()];
    if name.contains('.') && is_path(name) {
        scanner.add_expression(bytes);
    } else if is_component_tag(name) && !scanner.is_verbatim() {
        scanner.add_name(bytes, MarkupNameKind::Tag);
    }
}

fn is_component_tag(name: &str) -> bool {
    is_hyphenated_name(name) && !NATIVE_TAGS.contains(name)
}

fn is_hyphenated_name(name: &str) -> bool {
    name.starts_with(char::is_alphabetic) && name.bytes().all(|byte| byte == b'-' || is_in_identifier(byte))
}

/// An attribute such as `v-on:click.prevent`, or its short form `@click.prevent`.
struct Directive<'a> {
    /// Such as `on`.
    name: &'a str,
    /// Such as `click.prevent`.
    argument: &'a str,
}

impl<'a> Directive<'a> {
    fn of(attribute: &'a str) -> Option<Self> {
        let name = match attribute.bytes().next()? {
            b':' | b'.' => "bind",
            b'@' => "on",
            b'#' => "slot",
            _ if attribute == "slot-scope" => return Some(Self { name: "slot", argument: "" }),
            _ => {
                let rest = attribute.strip_prefix("v-")?;
                let (name, after) = rest.split_at(rest.find([':', '.']).unwrap_or(rest.len()));
                return Some(Self { name, argument: after.strip_prefix(':').unwrap_or_default() });
            }
        };
        Some(Self { name, argument: &attribute[1..] })
    }
}

pub(super) fn add_attribute(scanner: &mut Scanner<'_>, attribute: &Attribute<'_>) {
    if scanner.is_verbatim() {
        return;
    }
    let Some(Directive { name, argument }) = Directive::of(attribute.name) else {
        return add_plain_attribute(scanner, attribute);
    };
    let is_built_in = matches!(name, "bind" | "for" | "on" | "pre" | "slot") || BUILT_IN_DIRECTIVES.contains(&name);
    if !is_built_in && is_hyphenated_name(name) {
        let start = attribute.name_start;
        scanner.add_name(start..start + "v-".len() + name.len(), MarkupNameKind::Directive);
    }
    let argument_start = attribute.name_start + attribute.name.len() - argument.len();
    if let Some((computed, _modifiers)) = argument.strip_prefix('[').and_then(|rest| rest.rsplit_once(']')) {
        scanner.add_expression(argument_start + 1..argument_start + 1 + computed.len());
    }

    let Some(value) = attribute.value.clone() else {
        let bound = argument.split('.').next().unwrap_or_default();
        if name == "bind" && is_hyphenated_name(bound) {
            scanner.add_name(argument_start..argument_start + bound.len(), MarkupNameKind::Shorthand);
        } else if let ("pre", Some(element)) = (name, scanner.open.last_mut()) {
            element.is_verbatim = true;
        }
        return;
    };
    match name {
        "for" => add_loop(scanner, value),
        "slot" => scanner.open_scope(value),
        "on" if !argument.is_empty() => scanner.add_statements(value),
        "bind" if argument == "is" => add_dynamic_component(scanner, value),
        _ => scanner.add_expression(value),
    }
}

fn add_plain_attribute(scanner: &mut Scanner<'_>, attribute: &Attribute<'_>) {
    let Some(mut value) = attribute.value.clone() else { return };
    let written = &scanner.text[value.clone()];
    if attribute.name == "is" {
        value.start = value.end - written.trim_start_matches("vue:").len();
        add_tag_name(scanner, value);
    } else if attribute.name == "ref" && is_hyphenated_name(written) {
        scanner.add_name(value, MarkupNameKind::TemplateRef);
    }
}

/// Adds a value such as `(item, index) in items`.
fn add_loop(scanner: &mut Scanner<'_>, value: Range<usize>) {
    let Some(keyword) = keywords_in(scanner.text, value.clone(), &["in", "of"]).into_iter().next() else {
        return scanner.add_expression(value);
    };
    let variables = trimmed(scanner.text, value.start..keyword.start);
    match scanner.text.as_bytes()[variables.clone()] {
        [b'(', .., b')'] => scanner.open_scope(variables.start + 1..variables.end - 1),
        _ => scanner.open_scope(variables),
    }
    scanner.add_expression(keyword.end..value.end);
}

/// In `:is="kind === 'a' ? 'price-tag' : Label"`, a string that can be the result names a component.
fn add_dynamic_component(scanner: &mut Scanner<'_>, value: Range<usize>) {
    if !scanner.is_balanced(value.clone()) {
        return;
    }
    scanner.expressions.write(";[");
    let mut copied_until = value.start;
    let mut previous = b'?';
    for mark in Marks::new(scanner.text, value.clone()) {
        let can_be_result = mark.depth == 0 && b"?:|&".contains(&previous);
        let inside = mark.start + 1..mark.end - 1;
        if can_be_result && scanner.text.get(inside.clone()).is_some_and(is_component_tag) && mark.byte != b'/' {
            scanner.copy(copied_until..mark.start);
            scanner.add_operand(inside, MarkupNameKind::Tag);
            copied_until = mark.end;
        }
        previous = mark.byte;
    }
    scanner.copy(copied_until..value.end);
    scanner.expressions.write("\n]");
}
