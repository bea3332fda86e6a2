//! Reads a Vue template that is written in Pug, where a line starts with a tag and indentation nests the elements.

use super::code::is_in_identifier;
use super::scanner::Scanner;
use super::vue;

/// What the lines that are indented under a line are.
#[derive(Clone, Copy, PartialEq)]
enum Children {
    Elements,
    Text,
    Comment,
}

struct OpenLine {
    indent: usize,
    children: Children,
}

pub(super) fn read_template(scanner: &mut Scanner<'_>) {
    // One for each of the scanner's open nodes.
    let mut open_lines: Vec<OpenLine> = Vec::new();
    while !scanner.rest().is_empty() {
        let indent = scanner.take_while(|byte| byte == b' ' || byte == b'\t').len();
        if !scanner.rest().starts_with('\n') {
            while open_lines.pop_if(|line| line.indent >= indent).is_some() {}
            scanner.close_down_to(open_lines.len());
            match open_lines.last().map_or(Children::Elements, |line| line.children) {
                Children::Elements => open_lines.push(OpenLine { indent, children: read_line(scanner) }),
                Children::Text => read_text(scanner),
                Children::Comment => {}
            }
        }
        scanner.skip_past("\n");
    }
    scanner.close_down_to(0);
}

/// Opens one node for the line, though it may hold several elements, as `li: a(href="/")` does.
fn read_line(scanner: &mut Scanner<'_>) -> Children {
    scanner.open_node("");
    if scanner.rest().starts_with("//") {
        return Children::Comment;
    }
    read_element(scanner);
    while scanner.rest().starts_with(": ") {
        scanner.position += ": ".len();
        read_element(scanner);
    }
    let ends_with_dot = scanner.text[..scanner.position].ends_with('.');
    read_text(scanner);
    if ends_with_dot { Children::Text } else { Children::Elements }
}

/// Reads a tag with its classes, id and attributes, as in `price-tag.wide#total(:amount="sum")`.
fn read_element(scanner: &mut Scanner<'_>) {
    let start = scanner.position;
    scanner.take_while(is_in_name);
    vue::add_tag_name(scanner, start..scanner.position);
    loop {
        scanner.take_while(|byte| is_in_name(byte) || byte == b'.' || byte == b'#');
        if !scanner.rest().starts_with('(') {
            return;
        }
        scanner.position += 1;
        for attribute in scanner.read_attributes(b')') {
            vue::add_attribute(scanner, &attribute);
        }
    }
}

/// Reads up to the end of the line.
fn read_text(scanner: &mut Scanner<'_>) {
    loop {
        scanner.take_while(|byte| byte != b'{' && byte != b'\n');
        match scanner.rest().as_bytes() {
            [b'{', b'{', ..] if !scanner.is_verbatim() => vue::read_interpolation(scanner),
            [b'{', ..] => scanner.position += 1,
            _ => return,
        }
    }
}

fn is_in_name(byte: u8) -> bool {
    byte == b'-' || is_in_identifier(byte)
}
