//! Finds the blocks of YAML by their indentation.

use super::blocks::{Blocks, Key};
use super::{quoted_length, unquoted};
use crate::base::text::Text;

/// An item of a list that starts with one of these keys is named by that key's value.
const NAMING_KEYS: [&str; 2] = ["name", "id"];

/// How deep an entry is nested. A list may be indented no more than its key, so an item is the deeper of the two.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Nesting {
    indent: usize,
    is_item: bool,
}

/// A line that starts with a key, or with the dash of an item.
struct Entry<'a> {
    name: &'a str,
    is_item: bool,
    /// If its value is text, the lines with more than this indent go on with it, whatever they look like.
    text_indent: Option<usize>,
}

struct KeyAndValue<'a> {
    key: &'a str,
    value: &'a str,
}

pub(super) fn scan<'a>(text: &'a Text, blocks: &mut Blocks<'a>) {
    let mut open: Vec<Nesting> = Vec::new();
    let mut text_indent = None;
    for number in 0..text.line_count() {
        let line = text.line(number);
        let code = line.trim_ascii_start();
        if code.is_empty() {
            continue;
        }
        let indent = line.len() - code.len();
        if text_indent.is_some_and(|text_indent| indent > text_indent) {
            blocks.continue_value(number);
        } else if code.starts_with('#') {
            blocks.add_comment(number);
        } else if line == "---" || line.starts_with("--- ") {
            open.clear();
            text_indent = None;
            blocks.start_document(number);
        } else if let Some(entry) = read_entry(code, indent) {
            let nesting = Nesting { indent, is_item: entry.is_item };
            while open.pop_if(|outer| *outer >= nesting).is_some() {
                blocks.close();
            }
            open.push(nesting);
            text_indent = entry.text_indent;
            blocks.open(number, Key::named(entry.name));
        } else if !code.starts_with("{{") || open.last().is_some_and(|innermost| indent > innermost.indent) {
            // A template's `{{ end }}` may have any indent, so it neither closes a block nor goes on with a value.
            blocks.continue_value(number);
        }
    }
}

fn read_entry(code: &str, indent: usize) -> Option<Entry<'_>> {
    let mut content = code;
    while let Some(rest) = content.strip_prefix('-')
        && (rest.is_empty() || rest.starts_with([' ', '\t']))
    {
        content = rest.trim_ascii_start();
    }
    let is_item = content.len() < code.len();
    let Some(KeyAndValue { key, value }) = split_at_colon(content) else {
        let text_indent = if starts_text(content) { Some(indent) } else { None };
        return if is_item { Some(Entry { name: "", is_item, text_indent }) } else { None };
    };

    let key_indent = indent + code.len() - content.len();
    let name = if !is_item {
        key
    } else if NAMING_KEYS.contains(&key) {
        unquoted(value)
    } else {
        ""
    };
    Some(Entry { name, is_item, text_indent: if starts_text(value) { Some(key_indent) } else { None } })
}

/// A key ends at the first colon that is outside quotes and has a space or nothing after it.
fn split_at_colon(code: &str) -> Option<KeyAndValue<'_>> {
    let search_start = match code.as_bytes().first()? {
        b'"' | b'\'' => quoted_length(code),
        b'{' | b'[' => return None,
        _ => 0,
    };
    for offset in memchr::memchr_iter(b':', &code.as_bytes()[search_start..]) {
        let (key, from_colon) = code.split_at(search_start + offset);
        let value = &from_colon[1..];
        if value.is_empty() || value.starts_with([' ', '\t']) {
            return Some(KeyAndValue { key: unquoted(key), value: value.trim_ascii_start() });
        }
    }
    None
}

/// Whether a value is a scalar. After only an anchor, a tag or a comment, the lines below may still hold keys.
fn starts_text(value: &str) -> bool {
    let mut words = value.split_ascii_whitespace();
    words.find(|word| !word.starts_with(['&', '!'])).is_some_and(|word| !word.starts_with(['#', '{', '[']))
}
