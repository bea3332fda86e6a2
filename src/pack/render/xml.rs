//! Writes chunks as XML. Code is in CDATA sections, so that a reader sees it as it is in the file.

use std::borrow::Cow;

use super::heading::PartHeading;
use super::notation::{ChunkTitle, DocumentDelimiters, Notation, PartFrame};
use super::uses::{UsesFromOrigin, UsesList};
use crate::base::text::printable;

const CDATA_END: &str = "]]>";
/// The end of a CDATA section can stand in the code only if it is split over two sections.
const SPLIT_CDATA_END: &str = "]]]]><![CDATA[>";
/// In UTF-8, U+FFFE and U+FFFF both start with this byte.
const NONCHARACTER_LEAD_BYTE: u8 = 0xEF;

pub(super) struct Xml;

impl Notation for Xml {
    fn opening(&self, title: &ChunkTitle<'_>) -> String {
        let mut opening = format!(
            "<chunk generator=\"codebale\" project=\"{}\" number=\"{}\" of=\"{}\">\n",
            escape_attribute(title.project),
            title.number,
            title.count
        );
        for note in title.notes {
            let lines: Vec<String> = note.lines().map(escape_text).collect();
            opening += &format!("<note>{}</note>\n", lines.join("\n"));
        }
        opening
    }

    fn uses(&self, uses: &UsesList<'_>) -> String {
        if uses.origins.is_empty() && uses.unlisted == 0 {
            return String::new();
        }
        let mut list = match uses.unlisted {
            0 => "<uses>\n".to_owned(),
            count => format!("<uses not_listed=\"{count}\">\n"),
        };
        for origin in &uses.origins {
            write_origin(&mut list, origin);
        }
        list + "</uses>\n"
    }

    fn part_frame(&self, heading: &PartHeading<'_>, _position: usize, code: &[&str]) -> PartFrame {
        let mut before = "<document".to_owned();
        // These values are codebale's own words, and need no escaping.
        for (name, value) in heading.labelled_fields() {
            before += &format!(" {name}=\"{value}\"");
        }
        before += &format!(">\n<source>{}</source>\n<document_content>", escape_text(heading.path));
        let mut after = String::new();
        if !code.is_empty() {
            before += "<![CDATA[\n";
            after += CDATA_END;
        }
        after += "</document_content>\n</document>\n";
        PartFrame { before, after }
    }

    fn escape<'a>(&self, code: &'a str) -> Cow<'a, str> {
        if !code.contains(CDATA_END) && !has_forbidden_character(code) {
            return code.into();
        }
        let mut escaped = String::with_capacity(code.len());
        for character in code.replace(CDATA_END, SPLIT_CDATA_END).chars() {
            if is_forbidden(character) {
                escaped += &format!("]]><char code=\"{}\"/><![CDATA[", u32::from(character));
            } else {
                escaped.push(character);
            }
        }
        escaped.into()
    }

    fn closing(&self, title: &ChunkTitle<'_>) -> String {
        format!("<end>End of chunk {} of {}.</end>\n</chunk>\n", title.number, title.count)
    }

    fn document_delimiters(&self) -> DocumentDelimiters {
        DocumentDelimiters { before: "<pack generator=\"codebale\">\n", between: "", after: "</pack>\n" }
    }

    fn prompt(&self, prompt: &str) -> String {
        format!("<prompt><![CDATA[{}]]></prompt>\n", self.escape(prompt))
    }

    /// The prompt becomes the last child of the root element.
    fn append_prompt(&self, document: &mut String, prompt: &str) {
        let closing_tag = document.rfind("</").unwrap_or(document.len());
        document.insert_str(closing_tag, &self.prompt(prompt));
    }
}

/// A line of code as it was before it was escaped.
pub(crate) fn unescape_xml(code: &str) -> String {
    let mut unescaped = String::new();
    let mut rest = code;
    while let Some((before, element)) = rest.split_once("]]><char code=\"")
        && let Some((number, after)) = element.split_once("\"/><![CDATA[")
        && let Some(character) = number.parse().ok().and_then(char::from_u32)
    {
        unescaped.push_str(before);
        unescaped.push(character);
        rest = after;
    }
    (unescaped + rest).replace(SPLIT_CDATA_END, CDATA_END)
}

fn write_origin(list: &mut String, origin: &UsesFromOrigin<'_>) {
    list.push_str(&format!("<from path=\"{}\"", escape_attribute(origin.path)));
    if let Some(number) = origin.chunk_number {
        list.push_str(&format!(" chunk=\"{number}\""));
    }
    list.push_str(">\n");
    for entry in &origin.entries {
        list.push_str(&escape_text(&entry.with_owner()));
        list.push('\n');
    }
    list.push_str("</from>\n");
}

/// XML 1.0 has no way to write such a character, even as a reference. An element stands in its place.
fn is_forbidden(character: char) -> bool {
    let is_control = character < ' ' && !matches!(character, '\t' | '\n');
    is_control || matches!(character, '\u{FFFE}' | '\u{FFFF}')
}

fn has_forbidden_character(code: &str) -> bool {
    // Nearly all code has none. This first scan has no branch, so that the compiler can vectorise it.
    let mut has_suspect_byte = false;
    for byte in code.bytes() {
        let is_control = (byte < b' ') & (byte != b'\t') & (byte != b'\n');
        has_suspect_byte |= is_control | (byte == NONCHARACTER_LEAD_BYTE);
    }
    has_suspect_byte && code.contains(is_forbidden)
}

/// One line as the content of an element. A `>` is escaped only where XML demands it, which keeps arrows readable.
fn escape_text(line: &str) -> String {
    printable(line).replace('&', "&amp;").replace('<', "&lt;").replace(CDATA_END, "]]&gt;")
}

fn escape_attribute(value: &str) -> String {
    escape_text(value).replace('"', "&quot;")
}
