//! Writes chunks as JSON.
//!
//! A chunk is one object, but it is written in pieces that are priced and counted apart. So serde_json writes the
//! values, and the punctuation that joins the pieces is written here.

use std::borrow::Cow;

use serde_json::{Value, json};

use super::heading::PartHeading;
use super::notation::{ChunkTitle, DocumentDelimiters, Notation, PartFrame};
use super::uses::{UsesEntry, UsesFromOrigin, UsesList};

pub(super) struct Json;

impl Notation for Json {
    fn opening(&self, title: &ChunkTitle<'_>) -> String {
        let mut fields =
            json!({"generator": "codebale", "project": title.project, "chunk": title.number, "of": title.count});
        if !title.notes.is_empty() {
            fields["notes"] = title.notes.into();
        }
        unclosed(&fields) + "\n"
    }

    /// This also opens the array of parts.
    fn uses(&self, uses: &UsesList<'_>) -> String {
        let origins: Value = uses.origins.iter().map(origin_as_json).collect();
        format!("\"uses\":{origins},\"uses_not_listed\":{},\"parts\":[\n", uses.unlisted)
    }

    fn part_frame(&self, heading: &PartHeading<'_>, position: usize, _code: &[&str]) -> PartFrame {
        let mut fields = json!({"path": heading.path});
        for (name, value) in heading.labelled_fields() {
            fields[name] = value.into();
        }
        let separator = if position == 0 { "" } else { ",\n" };
        PartFrame { before: format!("{separator}{}\"text\":\"", unclosed(&fields)), after: "\"}".to_owned() }
    }

    /// The code as the inside of a string, without the quotes.
    fn escape<'a>(&self, code: &'a str) -> Cow<'a, str> {
        let mut escaped = String::with_capacity(code.len());
        self.push_escaped(&mut escaped, code);
        escaped.into()
    }

    /// This writes what serde_json would, but without a new string for each row.
    fn push_escaped(&self, out: &mut String, code: &str) {
        let mut rest = code;
        while let Some(position) = rest.bytes().position(|byte| byte < b' ' || byte == b'"' || byte == b'\\') {
            out.push_str(&rest[..position]);
            match rest.as_bytes()[position] {
                b'"' => out.push_str("\\\""),
                b'\\' => out.push_str("\\\\"),
                b'\n' => out.push_str("\\n"),
                b'\t' => out.push_str("\\t"),
                b'\r' => out.push_str("\\r"),
                b'\x08' => out.push_str("\\b"),
                b'\x0c' => out.push_str("\\f"),
                control => out.push_str(&format!("\\u{control:04x}")),
            }
            rest = &rest[position + 1..];
        }
        out.push_str(rest);
    }

    fn closing(&self, title: &ChunkTitle<'_>) -> String {
        format!("\n],\"end\":\"End of chunk {} of {}.\"}}\n", title.number, title.count)
    }

    fn document_delimiters(&self) -> DocumentDelimiters {
        DocumentDelimiters { before: "{\"generator\":\"codebale\",\"chunks\":[\n", between: ",\n", after: "]}\n" }
    }

    fn prompt(&self, prompt: &str) -> String {
        format!(",\"prompt\":\"{}\"", self.escape(prompt))
    }

    /// The prompt becomes the last field of the outermost object.
    fn append_prompt(&self, document: &mut String, prompt: &str) {
        let closing_brace = document.rfind('}').unwrap_or(document.len());
        document.insert_str(closing_brace, &self.prompt(prompt));
    }
}

/// Code as it was before it was escaped, or nothing if it is not the inside of a string.
pub(crate) fn unescape_json(code: &str) -> Option<String> {
    serde_json::from_str(&format!("\"{}\"", code.replace('\t', "\\t"))).ok()
}

fn origin_as_json(origin: &UsesFromOrigin<'_>) -> Value {
    let signatures: Vec<Cow<'_, str>> = origin.entries.iter().map(UsesEntry::with_owner).collect();
    json!({"path": origin.path, "chunk": origin.chunk_number, "signatures": signatures})
}

/// An object with a comma in the place of its closing brace, so that more fields can follow.
fn unclosed(object: &Value) -> String {
    let mut text = object.to_string();
    text.pop();
    text + ","
}
