//! Reads the code in an HTML page, which may be a template that a server fills in.

use std::borrow::Cow;

use super::Dialect;
use super::scanner::Scanner;
use super::tag::Attribute;
use crate::syntax::region::RegionKind;

/// A script whose lines have more bytes than this on average is data or minified code, and is not parsed.
const LONGEST_AVERAGE_LINE: usize = 500;

/// A tag of Django, Jinja, Handlebars, Go, ERB, PHP or the like.
struct ServerTag {
    opening: &'static str,
    closing: &'static str,
    /// Whether the server writes a value in its place.
    is_value: bool,
}

/// The first that fits counts.
const SERVER_TAGS: [ServerTag; 12] = [
    ServerTag { opening: "{{{", closing: "}}}", is_value: true },
    ServerTag { opening: "{{#", closing: "}}", is_value: false },
    ServerTag { opening: "{{/", closing: "}}", is_value: false },
    ServerTag { opening: "{{", closing: "}}", is_value: true },
    ServerTag { opening: "{%", closing: "%}", is_value: false },
    ServerTag { opening: "{#", closing: "#}", is_value: false },
    ServerTag { opening: "{!!", closing: "!!}", is_value: true },
    ServerTag { opening: "<%=", closing: "%>", is_value: true },
    ServerTag { opening: "<%-", closing: "%>", is_value: true },
    ServerTag { opening: "<%", closing: "%>", is_value: false },
    ServerTag { opening: "<?=", closing: "?>", is_value: true },
    ServerTag { opening: "<?php", closing: "?>", is_value: false },
];
/// A server's tag ends within this many bytes.
const LONGEST_SERVER_TAG: usize = 400;

/// Whether a page has JavaScript of its own, or loads a file that may be in the tree. Any other page is plain text.
pub(in crate::syntax) fn has_script(text: &str) -> bool {
    let mut scanner = Scanner::new(Dialect::Html, text);
    let spelling = if text.contains("<script") { "<script" } else { "<SCRIPT" };
    while let Some(offset) = scanner.rest().find(spelling) {
        scanner.position += offset;
        let tag = scanner.read_tag();
        let block = scanner.read_block(&tag);
        if block.kind == RegionKind::Script && (block.link.is_some() || !text[block.inside().range()].trim().is_empty())
        {
            return true;
        }
    }
    false
}

pub(super) fn is_minified(script: &str) -> bool {
    let lines = 1 + memchr::memchr_iter(b'\n', script.as_bytes()).count();
    script.len() / lines > LONGEST_AVERAGE_LINE
}

/// Whether the value of `src` is neither an address on another site nor made by the server.
pub(super) fn is_local_path(value: &str) -> bool {
    !value.is_empty() && !value.starts_with("//") && !value.contains([':', '{', '<', ' '])
}

/// The value of an attribute such as `onclick` is code.
pub(super) fn add_attribute(scanner: &mut Scanner<'_>, attribute: &Attribute<'_>) {
    let is_handler = attribute.name.starts_with("on") && attribute.name.bytes().all(|byte| byte.is_ascii_alphabetic());
    if is_handler
        && let Some(value) = attribute.value.clone()
        && scanner.is_balanced(value.clone())
    {
        scanner.expressions.write(";{");
        scanner.expressions.add_piece(value.start, &without_server_tags(&scanner.text.as_bytes()[value]));
        scanner.expressions.write("\n}");
    }
}

pub(in crate::syntax) fn has_server_tag(code: &str) -> bool {
    SERVER_TAGS.iter().any(|tag| code.contains(tag.opening))
}

/// The code with spaces in place of a server's tags, and a zero for each that gives a value. Every offset is kept.
pub(in crate::syntax) fn without_server_tags(code: &[u8]) -> Cow<'_, [u8]> {
    let mut plain = Cow::Borrowed(code);
    let mut position = 0;
    while let Some(offset) = memchr::memchr2(b'{', b'<', &code[position..]) {
        let start = position + offset;
        let nearby = &code[start..code.len().min(start + LONGEST_SERVER_TAG)];
        position = start + 1;
        if let Some(tag) = SERVER_TAGS.iter().find(|tag| nearby.starts_with(tag.opening.as_bytes()))
            && let Some(length) = memchr::memmem::find(nearby, tag.closing.as_bytes())
        {
            position = start + length + tag.closing.len();
            plain.to_mut()[start..position].fill(b' ');
            if tag.is_value {
                plain.to_mut()[start] = b'0';
            }
        }
    }
    plain
}
