//! Reads both versions of each changed file as a pack would, and finds the lines in which they differ.

use std::path::PathBuf;

use rayon::prelude::*;

use super::scope::{ScopedChange, index_path};
use crate::base::error::{Error, Result};
use crate::base::files::fingerprint;
use crate::base::id::FileId;
use crate::git;
use crate::git::{Blobs, FileChange, FilePatch, Replacement, Revisions, Version, VersionContent};
use crate::index::TreeIndex;
use crate::input::source;
use crate::input::source::{Reading, Source};
use crate::input::walk::{ListedFile, SkipReason, Stamp};

pub(super) struct ChangedFile {
    /// Its old and new paths. The hunks are made later, from the two sides.
    pub names: FilePatch,
    /// The lines of its header that tell of its mode, and of what the hunks do not show, such as `new file mode
    /// 100644`.
    pub remarks: Vec<String>,
    /// A side that does not exist, or is not shown, is empty.
    pub old: Side,
    pub new: Side,
    pub replacements: Vec<Replacement>,
    /// The file of the index that has the same text as the new side, if there is one.
    pub indexed_as: Option<FileId>,
}

/// One version of a file, as text.
#[derive(Default)]
pub(super) struct Side {
    /// What may be shown.
    pub source: Source,
    /// The text with its secrets, if it has any.
    pub with_secrets: Option<String>,
}

impl Side {
    /// The text before redaction. It is compared and searched, and never shown.
    pub fn unredacted_text(&self) -> &str {
        self.with_secrets.as_deref().unwrap_or(&self.source.text)
    }
}

/// What reading one version of a file gave.
enum VersionText {
    Readable(Side),
    /// A pack would skip it for this reason.
    Skipped(SkipReason),
}

pub(super) fn read_all(index: &TreeIndex, revisions: &Revisions, changes: &[ScopedChange]) -> Result<Vec<ChangedFile>> {
    let shown = changes.iter().filter(|scoped| scoped.withheld.is_none()).map(|scoped| &scoped.change);
    let blobs = Blobs::read(index.root(), shown, source::MAX_FILE_SIZE)
        .map_err(|error| revisions.explain(index.root(), error))?;
    changes.par_iter().map(|scoped| ChangedFile::read(index, &blobs, scoped)).collect()
}

impl ChangedFile {
    fn read(index: &TreeIndex, blobs: &Blobs, scoped: &ScopedChange) -> Result<Self> {
        let change = &scoped.change;
        let mut file = Self::without_content(index, change);
        if let Some(reason) = &scoped.withheld {
            file.remarks.push(format!("(not shown: {reason})"));
            return Ok(file);
        }
        // A file that is only renamed, or only given another mode, has no lines to show.
        if let (Some(old), Some(new)) = (&change.old, &change.new)
            && old.content == new.content
        {
            return Ok(file);
        }
        let old = read_version(index, blobs, change.old.as_ref())?;
        let new = read_version(index, blobs, change.new.as_ref())?;
        match (old, new) {
            (VersionText::Readable(old), VersionText::Readable(new)) => file.compare(index, old, new)?,
            // A link that became a file, or a binary that became text, is shown as a new file would be.
            (VersionText::Skipped(reason), VersionText::Readable(new))
                if change.new.is_some() && reason != SkipReason::SecretFile =>
            {
                file.remarks.push(format!("(the old version is not shown: {reason})"));
                file.compare(index, Side::default(), new)?;
            }
            (_, VersionText::Skipped(reason)) | (VersionText::Skipped(reason), _) => {
                file.remarks.push(format!("(not shown: {reason})"))
            }
        }
        if file.replacements.is_empty()
            && file.remarks.is_empty()
            && let Some(remark) = file.invisible_change()
        {
            file.remarks.push(remark);
        }
        Ok(file)
    }

    fn without_content(index: &TreeIndex, change: &FileChange) -> Self {
        let old_path = change.old.as_ref().map(|old| index_path(index, old));
        let new_path = change.new.as_ref().map(|new| index_path(index, new));
        let remarks = match (&change.old, &change.new) {
            (None, Some(new)) => vec![format!("new file mode {}", new.mode)],
            (Some(old), None) => vec![format!("deleted file mode {}", old.mode)],
            (Some(old), Some(new)) if old.mode != new.mode => {
                vec![format!("old mode {}", old.mode), format!("new mode {}", new.mode)]
            }
            _ => Vec::new(),
        };
        Self {
            names: FilePatch { old_path, new_path, hunks: Vec::new() },
            remarks,
            old: Side::default(),
            new: Side::default(),
            replacements: Vec::new(),
            indexed_as: None,
        }
    }

    /// The unredacted texts are compared, so that a line whose secret alone has changed still shows as changed.
    fn compare(&mut self, index: &TreeIndex, old: Side, new: Side) -> Result<()> {
        self.replacements = git::replacements(old.unredacted_text(), new.unredacted_text());
        if let Some(id) = self.names.new_path.as_deref().and_then(|path| index.find(path)) {
            // The index adds a line feed to a file that does not end in one, so the texts may differ by that.
            let indexed = index.text(index.file(id))?;
            if **indexed == new.source.text || indexed.strip_suffix('\n') == Some(&new.source.text) {
                self.indexed_as = Some(id);
            }
        }
        self.old = old;
        self.new = new;
        Ok(())
    }

    /// What to say of a file whose bytes have changed while its text has not.
    fn invisible_change(&self) -> Option<String> {
        if self.names.old_path != self.names.new_path {
            return None;
        }
        let what = if self.new.source.cells.is_some() { "outputs or metadata" } else { "line ends or encoding" };
        Some(format!("(only its {what} changed)"))
    }
}

fn read_version(index: &TreeIndex, blobs: &Blobs, version: Option<&Version>) -> Result<VersionText> {
    let Some(version) = version else { return Ok(VersionText::Readable(Side::default())) };
    let path = index_path(index, version);
    let indexed = index.find(&path).map(|id| index.file(id));
    let reading = &index.options.reading;
    match (&version.content, indexed) {
        (VersionContent::Blob(id), _) => {
            let Some(bytes) = blobs.get(id) else { return Ok(VersionText::Skipped(SkipReason::TooLarge)) };
            let named = indexed.is_some_and(|file| file.entry.named);
            Ok(decode(&ListedFile { path, location: PathBuf::new(), stamp: Stamp::default(), named }, bytes, reading))
        }
        // A file is read from disk only if it is in the index, so a diff cannot show one that the walk skipped.
        (VersionContent::WorkTree, Some(file)) => match source::read(&file.entry) {
            Ok(bytes) if fingerprint(&bytes) == file.fingerprint() => Ok(decode(&file.entry, &bytes, reading)),
            _ => Err(Error::Changed(path)),
        },
        (VersionContent::Submodule(commit), _) => {
            let source = Source { text: format!("Subproject commit {commit}\n"), ..Source::default() };
            Ok(VersionText::Readable(Side { source, with_secrets: None }))
        }
        (VersionContent::Link, _) => Ok(VersionText::Skipped(SkipReason::Link)),
        (VersionContent::WorkTree | VersionContent::Filtered(_) | VersionContent::Repository, _) => {
            Ok(VersionText::Skipped(SkipReason::Unreadable))
        }
    }
}

fn decode(entry: &ListedFile, bytes: &[u8], reading: &Reading) -> VersionText {
    match decode_side(entry, bytes, reading) {
        Ok(side) => VersionText::Readable(side),
        Err(reason) => VersionText::Skipped(reason),
    }
}

/// A version that has secrets is decoded a second time, with them left in.
fn decode_side(entry: &ListedFile, bytes: &[u8], reading: &Reading) -> Result<Side, SkipReason> {
    let source = source::decode(entry, bytes.to_vec(), reading)?;
    if source.is_generated {
        return Err(SkipReason::Generated);
    }
    if source.redactions.is_empty() {
        return Ok(Side { source, with_secrets: None });
    }
    let unredacted = source::decode(entry, bytes.to_vec(), &Reading { keep_secrets: true, ..reading.clone() })?;
    Ok(Side { source, with_secrets: Some(unredacted.text) })
}
