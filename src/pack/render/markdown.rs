//! Writes chunks as Markdown, and quotes paths and code so that they cannot change a chunk's structure.

use std::borrow::Cow;

use super::document::append_plain_prompt;
use super::heading::PartHeading;
use super::notation::{ChunkTitle, DocumentDelimiters, Notation, PartFrame};
use super::uses::{UsesFromOrigin, UsesList};
use crate::base::text::printable;

/// CommonMark takes no fewer marks than this for a fence.
const SHORTEST_FENCE: usize = 3;
/// Code with a longer run of backticks than this is fenced with tildes, if that makes the fence shorter.
const MOST_BACKTICKS_IN_CODE: usize = 8;

pub(super) struct Markdown;

impl Notation for Markdown {
    fn opening(&self, title: &ChunkTitle<'_>) -> String {
        let mut opening = format!("# {}: chunk {} of {}\n\n", title.project, title.number, title.count);
        for note in title.notes {
            for line in note.trim().lines() {
                opening.extend(["> ", &printable(line), "\n"]);
            }
            opening.push('\n');
        }
        opening
    }

    fn uses(&self, uses: &UsesList<'_>) -> String {
        if uses.origins.is_empty() && uses.unlisted == 0 {
            return String::new();
        }
        // A partial pack leaves some of the tree out, so what a chunk uses may be in no chunk at all.
        let place = if uses.is_partial { "elsewhere" } else { "other chunks" };
        if uses.origins.is_empty() {
            return format!("Uses from {place}: {} not listed\n\n", uses.unlisted);
        }
        let mut list = format!("Uses from {place}:\n");
        for origin in &uses.origins {
            write_uses_line(&mut list, origin);
        }
        if uses.unlisted > 0 {
            list += &format!("- and {} more, not listed\n", uses.unlisted);
        }
        list + "\n"
    }

    fn part_frame(&self, heading: &PartHeading<'_>, _position: usize, code: &[&str]) -> PartFrame {
        let mut before = format!("## {}", quote_name(heading.path));
        if !heading.lines.is_empty() {
            let has_several_lines = heading.lines.contains(['-', ',']);
            before += if has_several_lines { ", lines " } else { ", line " };
            before += &heading.lines;
        }
        if !heading.remarks.is_empty() {
            before.extend([" (", &heading.remarks, ")"]);
        }
        before += "\n\n";
        if code.is_empty() {
            return PartFrame { before, after: String::new() };
        }
        let fence = fence(code);
        before.extend([&fence, heading.language, "\n"]);
        PartFrame { before, after: fence + "\n\n" }
    }

    /// Code needs no escapes, because its fence is one that it cannot close.
    fn escape<'a>(&self, code: &'a str) -> Cow<'a, str> {
        code.into()
    }

    fn closing(&self, title: &ChunkTitle<'_>) -> String {
        format!("End of chunk {} of {}.\n", title.number, title.count)
    }

    fn document_delimiters(&self) -> DocumentDelimiters {
        DocumentDelimiters { before: "", between: "\n", after: "" }
    }

    fn prompt(&self, prompt: &str) -> String {
        prompt.to_owned()
    }

    fn append_prompt(&self, document: &mut String, prompt: &str) {
        append_plain_prompt(document, prompt);
    }
}

/// Adds a line such as ``- shop/cart.py (chunk 2): `class Cart`, `def save(self)` in Cart``.
fn write_uses_line(list: &mut String, origin: &UsesFromOrigin<'_>) {
    list.extend(["- ", &quote_name(origin.path)]);
    if let Some(number) = origin.chunk_number {
        list.push_str(&format!(" (chunk {number})"));
    }
    for (position, entry) in origin.entries.iter().enumerate() {
        list.push_str(if position == 0 { ": " } else { ", " });
        list.push_str(&code_span(&entry.signature));
        if let Some(owner) = entry.owner {
            list.extend([" in ", &quote_name(owner)]);
        }
    }
    list.push('\n');
}

/// A fence that nothing in these texts can close, because it is longer than any run of its mark in them.
pub(crate) fn fence(code: &[&str]) -> String {
    let backticks = longest_run_in_any(code, b'`');
    if backticks > MOST_BACKTICKS_IN_CODE {
        let tildes = longest_run_in_any(code, b'~');
        if tildes < backticks {
            return "~".repeat(SHORTEST_FENCE.max(tildes + 1));
        }
    }
    "`".repeat(SHORTEST_FENCE.max(backticks + 1))
}

fn longest_run_in_any(texts: &[&str], mark: u8) -> usize {
    texts.iter().map(|text| longest_run(text, mark)).max().unwrap_or(0)
}

/// The greatest number of times in a row that a text has this byte.
fn longest_run(text: &str, mark: u8) -> usize {
    let mut longest = 0;
    let mut run = 0..0;
    for position in memchr::memchr_iter(mark, text.as_bytes()) {
        if position != run.end {
            run.start = position;
        }
        run.end = position + 1;
        longest = longest.max(run.len());
    }
    longest
}

/// Inline code that nothing in it can close. If it holds backticks, spaces keep them apart from the delimiters.
fn code_span(code: &str) -> String {
    let backticks = "`".repeat(longest_run(code, b'`') + 1);
    let space = if backticks.len() > 1 { " " } else { "" };
    [&backticks, space, &printable(code), space, &backticks].concat()
}

/// A path or a name as it is, or as inline code if it could be read as markup. Underscores count as plain, so
/// `__init__.py` is written as it is, though a viewer may show part of it in bold.
pub(super) fn quote_name(name: &str) -> Cow<'_, str> {
    let has_plain_characters =
        name.chars().all(|character| character.is_alphanumeric() || "/._-+@=".contains(character));
    let starts_like_markup = name.starts_with(['-', '+', '=']);
    if has_plain_characters && !starts_like_markup { name.into() } else { code_span(name).into() }
}

/// A folder with a slash after it, quoted like any name. The root is `./`.
pub(super) fn quote_folder(folder: &str) -> String {
    let folder = if folder.is_empty() { "." } else { folder };
    quote_name(&format!("{folder}/")).into_owned()
}
