//! All that a task would like to be shown, best first, before any budget is applied.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::diff::WholePatch;
use super::listing::Listing;
use super::query::RunnersUp;
use super::shortfall::RequiredLines;
use super::{Candidate, commits, diff, focus, query};
use crate::base::error::Result;
use crate::base::id::{FileId, Id};
use crate::base::span::LineSpan;
use crate::base::warning::Warning;
use crate::index::{IndexedFile, TreeIndex};
use crate::pack::estimates;
use crate::pack::request::{Request, Task};

/// A task's candidates, with what a pack of them must say about itself.
#[derive(Default)]
pub(crate) struct CandidateList {
    /// Best first.
    pub candidates: Vec<Candidate>,
    /// The patch of a diff, which takes its part of the budget before any candidate does.
    pub patch: Option<WholePatch>,
    /// The lists of places, one line each, that some of the candidates stand for.
    pub(super) listings: Vec<Listing>,
    /// The lines that the task asked for outright. A pack that lacks any of them says so.
    pub(super) required: Vec<RequiredLines>,
    /// What a query's pack names at its end, if it does not show it.
    pub(super) runners_up: Option<RunnersUp>,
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

    /// The listing whose place an attachment holds, if it holds one's.
    pub(super) fn listing(&self, id: FileId) -> Option<&Listing> {
        self.listings.iter().find(|listing| listing.placeholder == id)
    }

    /// A generous estimate of the tokens that the patch, the listings and all the candidates so far take together.
    pub(super) fn tokens_so_far(&self, index: &TreeIndex) -> u64 {
        let mut tokens = self.patch.as_ref().map_or(0, |patch| u64::from(patch.tokens()));
        tokens += self.listings.iter().map(|listing| u64::from(listing.tokens())).sum::<u64>();
        let mut lines_by_file: FxHashMap<FileId, Vec<LineSpan>> = FxHashMap::default();
        for candidate in &self.candidates {
            lines_by_file.entry(candidate.file).or_default().push(candidate.lines);
        }
        for (id, spans) in lines_by_file {
            let file = self.file(index, id);
            tokens += u64::from(estimates::part_frame(file.path()));
            // A placeholder is empty, and what it stands for is counted above.
            if !file.outline().lines().is_empty() {
                for span in LineSpan::union(spans) {
                    tokens += u64::from(file.outline().tokens(span) + estimates::FURTHER_PIECE);
                }
            }
        }
        tokens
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
