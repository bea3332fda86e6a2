//! What comes before a patch: the messages of its commits, and a line of statistics for each of its files.

use super::read::{ChangedFile, Side};
use crate::base::error::Result;
use crate::git;
use crate::git::{Revisions, quoted};
use crate::index::{IndexedFile, TreeIndex};
use crate::input::source::Source;
use crate::pack::select::commits::redacted_messages;

const MESSAGES_NAME: &str = "(commit messages)";
const STATISTICS_NAME: &str = "(changed files)";

/// The messages of the range's commits, newest first. They are read as a side of the patch is, so that a value which
/// the patch hides can be hidden in them too.
pub(super) fn read_messages(index: &TreeIndex, revisions: &Revisions) -> Result<Side> {
    let messages =
        git::messages_between(index.root(), revisions).map_err(|error| revisions.explain(index.root(), error))?;
    let source = redacted_messages(index, messages.clone());
    let with_secrets = if source.redactions.is_empty() { None } else { Some(messages) };
    Ok(Side { source, with_secrets })
}

/// Nothing for a range without commits, such as the uncommitted work.
pub(super) fn messages_file(index: &TreeIndex, messages: Side) -> Option<IndexedFile> {
    if messages.source.text.is_empty() {
        return None;
    }
    Some(IndexedFile::from_source(MESSAGES_NAME, messages.source, index.encoding()))
}

/// A line for each file, such as `+12 -3 src/cart.py`.
pub(super) fn statistics_file(index: &TreeIndex, files: &[ChangedFile]) -> IndexedFile {
    let text = files.iter().map(statistics_line).collect();
    IndexedFile::from_source(STATISTICS_NAME, Source { text, ..Source::default() }, index.encoding())
}

fn statistics_line(file: &ChangedFile) -> String {
    let status = match (&file.names.old_path, &file.names.new_path) {
        (None, _) => " (new)".to_owned(),
        (_, None) => " (deleted)".to_owned(),
        (Some(old), Some(new)) if old != new => format!(" (renamed from {})", quoted(old)),
        _ => String::new(),
    };
    let path = quoted(file.names.path());
    // A file whose lines the patch does not show, such as a binary one, has no counts. Its header says why.
    if file.replacements.is_empty() {
        return format!("no lines: {path}{status}\n");
    }
    let added: u32 = file.replacements.iter().map(|replacement| replacement.new.len()).sum();
    let removed: u32 = file.replacements.iter().map(|replacement| replacement.old.len()).sum();
    format!("+{added} -{removed} {path}{status}\n")
}
