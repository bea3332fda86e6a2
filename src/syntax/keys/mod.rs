//! Outlines YAML, JSON and TOML. A key whose value takes several lines becomes a section, and the file is best cut
//! between keys, the outermost first.
//!
//! No parser is used. These files are everywhere, so their outlines must cost next to nothing, and many are not valid:
//! they are templates, or have comments. Each format has a scanner that goes through the lines once and cannot fail.

mod blocks;
mod json;
mod toml;
mod yaml;

use self::blocks::Blocks;
use super::Outline;
use crate::base::paths::extension_of;
use crate::base::text::Text;

/// It gives nothing for a file in any other format.
pub(super) fn outline(text: &Text, path: &str) -> Option<Outline> {
    let scan = match extension_of(path).to_ascii_lowercase().as_str() {
        "yaml" | "yml" => yaml::scan,
        "json" | "jsonc" | "json5" => json::scan,
        "toml" => toml::scan,
        _ => return None,
    };
    let mut blocks = Blocks::new(text);
    scan(text, &mut blocks);
    Some(blocks.into_outline())
}

/// The length of the string that some text starts with, quotes included. One that is not closed ends with the text.
fn quoted_length(text: &str) -> usize {
    let bytes = text.as_bytes();
    let quote = bytes[0];
    let mut position = 1;
    while let Some(offset) = bytes.get(position..).and_then(|rest| memchr::memchr2(quote, b'\\', rest)) {
        position += offset + 1;
        if bytes[position - 1] == quote {
            return position;
        }
        // Only between double quotes does a backslash escape anything.
        if quote == b'"' {
            position += 1;
        }
    }
    bytes.len()
}

fn unquoted(key: &str) -> &str {
    key.trim().trim_matches(['"', '\''])
}
