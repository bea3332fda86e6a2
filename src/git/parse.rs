//! Reads a patch in git's unified format.
//!
//! A *row* is a line of the patch's own text, such as `@@ -3 +3 @@`. A *line* is a line of the file that is patched.

use super::patch::{FilePatch, Hunk, LineKind};
use crate::base::span::LineSpan;

/// Takes a patch one row at a time, so that a long history never has to be in memory. It passes over rows that it
/// does not know. A file's paths come from its `---`, `+++` and `rename` rows, so one that has none has no paths.
#[derive(Default)]
pub(crate) struct PatchParser {
    files: Vec<FilePatch>,
    /// Where the last hunk's header says that the hunk ends. Until then a row is content, whatever it looks like.
    old_end: u32,
    new_end: u32,
}

/// The lines that a hunk's header says it has in each file, counted from 0.
struct HunkHeader {
    old: LineSpan,
    new: LineSpan,
}

impl PatchParser {
    /// Takes a row without its line feed, and says whether it is one of a hunk's lines.
    pub fn push(&mut self, row: &str) -> bool {
        if self.push_hunk_line(row) {
            return true;
        }
        if row.starts_with("diff --git ") {
            self.files.push(FilePatch::default());
        } else {
            self.push_header(row);
        }
        false
    }

    /// The files that have been read since this was last called.
    pub fn take(&mut self) -> Vec<FilePatch> {
        std::mem::take(&mut self.files)
    }

    fn push_hunk_line(&mut self, row: &str) -> bool {
        let Some(hunk) = self.files.last_mut().and_then(|file| file.hunks.last_mut()) else { return false };
        if hunk.old.end >= self.old_end && hunk.new.end >= self.new_end {
            return false;
        }
        let kind = match row.chars().next() {
            Some(' ') => LineKind::Context,
            Some('-') => LineKind::Removed,
            Some('+') => LineKind::Added,
            _ => return false,
        };
        hunk.push(kind, format!("{}\n", &row[1..]));
        true
    }

    fn push_header(&mut self, row: &str) {
        let Some(file) = self.files.last_mut() else { return };
        if let Some(HunkHeader { old, new }) = hunk_header(row) {
            file.hunks.push(Hunk::starting_at(old.start, new.start));
            self.old_end = old.end;
            self.new_end = new.end;
        } else if row.starts_with("\\ ") {
            // "\ No newline at end of file" is about the line before it.
            if let Some(line) = file.hunks.last_mut().and_then(|hunk| hunk.lines.last_mut()) {
                line.text.pop();
            }
        } else if let Some(name) = row.strip_prefix("--- ") {
            file.old_path = side_path(name, "a/");
        } else if let Some(name) = row.strip_prefix("+++ ") {
            file.new_path = side_path(name, "b/");
        } else if let Some(name) = row.strip_prefix("rename from ") {
            file.old_path = Some(unquoted(name));
        } else if let Some(name) = row.strip_prefix("rename to ") {
            file.new_path = Some(unquoted(name));
        }
    }
}

/// Reads a row such as `@@ -3,2 +3 @@`.
fn hunk_header(row: &str) -> Option<HunkHeader> {
    let (old, rest) = row.strip_prefix("@@ -")?.split_once(" +")?;
    let (new, _) = rest.split_once(" @@")?;
    Some(HunkHeader { old: line_range(old)?, new: line_range(new)? })
}

fn line_range(text: &str) -> Option<LineSpan> {
    let (first, count) = text.split_once(',').unwrap_or((text, "1"));
    let first: u32 = first.parse().ok()?;
    let count: u32 = count.parse().ok()?;
    // An empty side is numbered by the line before it.
    let start = if count == 0 { first } else { first.checked_sub(1)? };
    Some(LineSpan::new(start, start.checked_add(count)?))
}

/// The path in the rest of a `---` or `+++` row. `/dev/null` has no prefix, and gives nothing.
fn side_path(name: &str, prefix: &str) -> Option<String> {
    let path = unquoted(name.trim_end_matches('\t'));
    Some(path.strip_prefix(prefix)?.to_owned())
}

/// A path as git prints it, without its quotes and escapes if it has them.
pub(crate) fn unquoted(name: &str) -> String {
    match gix_quote::ansi_c::undo(name.into()) {
        Ok((path, _)) => path.to_string(),
        Err(_) => name.to_owned(),
    }
}
