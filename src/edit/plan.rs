//! All that a reply would do to a tree, ready to be shown or written.

use super::journal::FileWrite;
use super::reply::Reply;
use super::review::{self, Versions};
use super::workspace::{Slot, Workspace};
use crate::base::warning::Warning;
use crate::index::Options;

/// What a reply changes and asks for. [`Editor::plan`](super::Editor::plan) makes one.
pub struct Plan {
    pub(super) reply_hash: u64,
    pub(super) writes: Vec<FileWrite>,
    has_edits: bool,
    diff: String,
    warnings: Vec<Warning>,
    requests: Vec<String>,
}

impl Plan {
    pub(super) fn without_changes(reply_hash: u64, reply: &Reply) -> Self {
        Self {
            reply_hash,
            writes: Vec::new(),
            has_edits: !reply.edits.is_empty(),
            diff: String::new(),
            warnings: Vec::new(),
            requests: reply.requests.clone(),
        }
    }

    pub(super) fn new(reply_hash: u64, reply: &Reply, workspace: Workspace<'_>, options: &Options) -> Self {
        let mut plan = Self { warnings: workspace.warnings, ..Self::without_changes(reply_hash, reply) };
        let mut files = Vec::new();
        for (path, slot) in workspace.slots.iter().filter(|(_, slot)| is_changed(slot)) {
            plan.writes.push(FileWrite {
                path: path.clone(),
                before: slot.on_disk.clone(),
                after: slot.draft.as_ref().map(|draft| draft.document.saved.bytes.clone()),
                access: slot.draft.as_ref().and_then(|draft| draft.access),
            });
            if let Some(old) = slot.deleted.as_ref().and_then(|deleted| deleted.original.as_deref()) {
                files.push(Versions { old: Some(old), new: None });
                if !old.secrets.is_empty() {
                    plan.warnings.push(Warning::SecretRemoved { path: path.clone() });
                }
            }
            let Some(draft) = &slot.draft else { continue };
            let versions = draft.versions();
            files.push(versions);
            plan.warnings.extend(review::syntax_warning(versions));
            if draft.has_lost_a_secret {
                plan.warnings.push(Warning::SecretRemoved { path: path.clone() });
            }
            if draft.keeps_comments {
                plan.warnings.push(Warning::CommentsKept { path: path.clone() });
            }
        }
        plan.diff = review::diff(&files);
        // The edits are sound whether or not the rest of the tree can be indexed.
        plan.warnings.extend(review::use_warnings(&files, options).unwrap_or_default());
        plan
    }

    /// The paths that are written or deleted, in order. There are none if every edit is already there.
    pub fn paths(&self) -> impl ExactSizeIterator<Item = &str> {
        self.writes.iter().map(|write| write.path.as_str())
    }

    /// Whether the reply has any edit, even one that is already there.
    pub fn has_edits(&self) -> bool {
        self.has_edits
    }

    /// The changes in git's format, with secrets redacted.
    pub fn diff(&self) -> &str {
        &self.diff
    }

    /// What a person should be told, such as that a file no longer parses.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// The symbols, lines and files that the reply asks to read.
    pub fn requests(&self) -> &[String] {
        &self.requests
    }
}

/// A secret that an edit overwrites counts as changed even by the same value, or the answer would confirm a guess.
fn is_changed(slot: &Slot) -> bool {
    match (&slot.on_disk, &slot.draft) {
        (Some(before), Some(draft)) => draft.has_lost_a_secret || before.bytes != draft.document.saved.bytes,
        (None, None) => false,
        _ => true,
    }
}
