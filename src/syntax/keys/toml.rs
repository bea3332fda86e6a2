//! Finds the blocks of TOML: its tables, and the keys in them.

use super::blocks::{Blocks, Key};
use super::{quoted_length, unquoted};
use crate::base::text::Text;

const TRIPLE_QUOTES: [&str; 2] = ["\"\"\"", "'''"];

/// What is still open of a value after some lines.
#[derive(Default)]
struct OpenValue {
    brackets: usize,
    /// The quotes that will end the string of several lines that is open.
    quotes: Option<&'static str>,
}

pub(super) fn scan<'a>(text: &'a Text, blocks: &mut Blocks<'a>) {
    let mut value = OpenValue::default();
    for number in 0..text.line_count() {
        let line = text.line(number);
        let code = line.trim_ascii_start();
        if code.is_empty() {
            continue;
        }
        if value.quotes.is_none() && code.starts_with('#') {
            blocks.add_comment(number);
            continue;
        }
        // A header that cannot be an item of a list ends a list that was never closed.
        let is_surely_header = value.quotes.is_none() && is_bare_header(line);
        if is_surely_header || value.is_closed() && code.starts_with('[') {
            value = OpenValue::default();
            blocks.close_all();
            blocks.open(number, table_key(code));
            continue;
        }

        let starts_entry = value.is_closed();
        if starts_entry {
            blocks.open(number, Key::named(unquoted(code.split('=').next().unwrap_or_default())));
        } else if value.quotes.is_none() && !code.starts_with([']', '}']) {
            blocks.open(number, Key::default());
            blocks.close();
        } else {
            blocks.continue_value(number);
        }
        value.read(code);
        if value.is_closed() {
            if matches!(code.trim_end(), "]" | "}" | "\"\"\"" | "'''") {
                blocks.mark_footer();
            }
            blocks.close();
        }
    }
}

impl OpenValue {
    fn is_closed(&self) -> bool {
        self.brackets == 0 && self.quotes.is_none()
    }

    fn read(&mut self, line: &str) {
        let mut rest = line;
        loop {
            if let Some(quotes) = self.quotes {
                let Some((_, after)) = rest.split_once(quotes) else { return };
                rest = after.trim_start_matches(['"', '\'']);
                self.quotes = None;
            }
            let Some(start) = rest.bytes().position(|byte| b"#\"'[]{}".contains(&byte)) else { return };
            rest = &rest[start..];
            self.quotes = TRIPLE_QUOTES.into_iter().find(|quotes| rest.starts_with(quotes));
            let length = match (self.quotes, rest.as_bytes()[0]) {
                (Some(quotes), _) => quotes.len(),
                (None, b'#') => return,
                (None, b'"' | b'\'') => quoted_length(rest),
                (None, b'[' | b'{') => {
                    self.brackets += 1;
                    1
                }
                (None, _) => {
                    self.brackets = self.brackets.saturating_sub(1);
                    1
                }
            };
            rest = &rest[length..];
        }
    }
}

/// Whether a line is only a header such as `[tool.ruff]`, at the margin and with no quotes.
fn is_bare_header(line: &str) -> bool {
    if !line.starts_with('[') || !line.ends_with(']') {
        return false;
    }
    let name = line.trim_matches(['[', ']']);
    name.starts_with(char::is_alphabetic) && name.chars().all(|part| part.is_alphanumeric() || "_-.".contains(part))
}

/// The key in a header such as `[tool.ruff]`, `[[bin]]` or `[hosts."example.com"]`.
fn table_key(header: &str) -> Key<'_> {
    let inside = header.trim_start_matches('[');
    let mut owner_end = None;
    let mut position = 0;
    while let Some(&byte) = inside.as_bytes().get(position)
        && byte != b']'
    {
        if byte == b'.' {
            owner_end = Some(position);
        }
        position += if matches!(byte, b'"' | b'\'') { quoted_length(&inside[position..]) } else { 1 };
    }
    match owner_end {
        Some(dot) => Key { name: unquoted(&inside[dot + 1..position]), owner: inside[..dot].trim() },
        None => Key::named(unquoted(&inside[..position])),
    }
}
