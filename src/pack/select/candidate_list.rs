//! All that a task would like to be shown, best first, before any budget is applied.

use std::sync::Arc;

use super::diff::WholePatch;
use super::{Candidate, commits, diff, focus, important, query};
use crate::base::error::Result;
use crate::base::id::{FileId, Id};
use crate::base::warning::Warning;
use crate::index::{IndexedFile, TreeIndex};
use crate::pack::request::{Request, Task};

/// A task's candidates, with what a pack of them must say about itself.
#[derive(Default)]
pub(crate) struct CandidateList {
    /// Best first.
    pub candidates: Vec<Candidate>,
    /// The patch of a diff, which takes its part of the budget before any candidate does.
    pub patch: Option<WholePatch>,
    /// Texts that are not files of the index, such as commit messages. Their ids follow those of the index.
    attachments: Vec<Arc<IndexedFile>>,
    /// What the candidates are for, in a few words each, for the note at the top of every chunk.
    pub purposes: Vec<String>,
    /// The list of what the code uses takes at most this many tokens for each hundred tokens of code.
    pub uses_percent: u32,
    pub warnings: Vec<Warning>,
}

impl CandidateList {
    /// The candidates of a task: its changes first, then its focus, and then the best matches for its query.
    pub fn for_task(index: &TreeIndex, task: &Task) -> Result<Self> {
        let mut list = Self::default();
        if let Some(revisions) = &task.diff {
            diff::add_candidates(&mut list, index, revisions)?;
        }
        if !task.focus.is_empty() {
            focus::add_candidates(&mut list, index, &task.focus)?;
        }
        if let Some(query) = &task.query {
            query::add_candidates(&mut list, index, query)?;
        }
        Ok(list)
    }

    /// The candidates for a budget that the whole tree does not fit.
    pub fn for_tree(index: &TreeIndex) -> Result<Self> {
        let mut list = Self::default();
        important::add_candidates(&mut list, index)?;
        Ok(list)
    }

    /// Adds the messages of the latest commits, if the request asks for any.
    pub fn with_commits(mut self, index: &TreeIndex, request: &Request) -> Result<Self> {
        if request.commits > 0 {
            commits::add_candidates(&mut self, index, request)?;
        }
        Ok(self)
    }

    /// Keeps a text that is not in the index, and gives the id by which candidates can name it.
    pub fn attach(&mut self, index: &TreeIndex, file: IndexedFile) -> FileId {
        let id = FileId::new(index.file_count() + self.attachments.len());
        self.attachments.push(Arc::new(file));
        id
    }

    /// A file of the index, or an attachment.
    pub fn file<'a>(&'a self, index: &'a TreeIndex, id: FileId) -> &'a Arc<IndexedFile> {
        if is_attachment(index, id) { &self.attachments[id.index() - index.file_count()] } else { index.file(id) }
    }
}

/// Whether an id names one of a candidate list's attachments, and not a file of the index.
pub(super) fn is_attachment(index: &TreeIndex, id: FileId) -> bool {
    id.index() >= index.file_count()
}
