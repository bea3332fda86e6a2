//! All that a pack shows, before it is divided into chunks.

use std::sync::Arc;

use rayon::prelude::*;

use super::{Excerpt, Licence, RankedFold, base64, comments, commits, fold, outdated};
use crate::base::error::Result;
use crate::base::id::FileId;
use crate::index::TreeIndex;
use crate::input::walk::PathPattern;
use crate::pack::manifest::Shortfall;
use crate::pack::request::{Comments, Detail, Interface, Request};

/// The excerpts of a pack, with what its chunks must say about them.
#[derive(Clone, Default)]
pub(crate) struct Selection {
    pub excerpts: Vec<Excerpt>,
    /// Whether this is only part of the tree.
    pub is_partial: bool,
    /// Whether the excerpts are in the order for reading a whole tree. If not, they are best first.
    pub is_in_reading_order: bool,
    /// Tells the reader of each chunk what was selected, and how to get the rest.
    pub note: Option<String>,
    /// What the task asked for and did not get.
    pub shortfalls: Vec<Shortfall>,
    /// The lines of the tree's files that the listings among the excerpts quote.
    pub quoted: Vec<Excerpt>,
    /// The most tokens for a chunk's list of what it uses, if that is less than the list's usual share.
    pub uses_cap: Option<u32>,
    /// The licences that were dropped from every file, for the pack's index page to keep.
    pub licences: Vec<Licence>,
}

impl Selection {
    /// Every line of these files, which are in the order for reading.
    pub fn of_files(index: &TreeIndex, files: &[FileId]) -> Self {
        let excerpts = files.iter().map(|&id| Excerpt::whole(Some(id), Arc::clone(index.file(id)))).collect();
        Self { excerpts, is_in_reading_order: true, ..Self::default() }
    }

    /// Puts a mark in place of each long run of base64, in the files that the user did not name.
    pub fn replace_base64(&mut self, index: &TreeIndex) -> Result<()> {
        self.excerpts.par_iter_mut().filter(|excerpt| !excerpt.file.entry.named).try_for_each(|excerpt| {
            excerpt.add_edits(base64::replaced(index, &excerpt.file)?);
            Ok(())
        })
    }

    /// Adds the messages of the latest commits, if the request asks for any.
    pub fn add_commits(&mut self, index: &TreeIndex, request: &Request) -> Result<()> {
        if request.commits > 0 {
            let log = commits::log_file(index, request.commits)?;
            self.excerpts.push(Excerpt::whole(None, Arc::new(log)));
        }
        Ok(())
    }

    /// Drops comments and folds bodies as the request asks. The pack's index page takes repeated licences of up to
    /// `room_for_licences` tokens in all.
    pub fn refine(&mut self, index: &TreeIndex, request: &Request, room_for_licences: u32) -> Result<()> {
        if request.detail == Detail::Signatures {
            self.note_folded_bodies(request.interface);
        }
        if let Some(commits) = request.stale_after {
            outdated::drop_from(index, &mut self.excerpts, commits)?;
        }
        let placement = comments::place_licences(index, &self.excerpts, request.comments, room_for_licences)?;
        self.licences = placement.for_index_page;

        let detail_rules = DetailRules::new(request);
        self.excerpts.par_iter_mut().zip(placement.by_excerpt).try_for_each(|(excerpt, licence)| {
            if detail_rules.detail_of(excerpt.file.path()) == Detail::Signatures {
                keep_only_signatures(index, excerpt, request.comments)?;
            }
            excerpt.add_edits(comments::dropped(index, &excerpt.file, request.comments, licence)?);
            Ok(())
        })
    }

    /// A copy of the selection with these bodies folded.
    pub fn with_folds(&self, folds: &[RankedFold], interface: Interface) -> Self {
        let mut edits_by_excerpt = vec![Vec::new(); self.excerpts.len()];
        for fold in folds {
            edits_by_excerpt[fold.excerpt_position].push(fold.edit.clone());
        }
        let mut folded = self.clone();
        for (excerpt, edits) in folded.excerpts.iter_mut().zip(edits_by_excerpt) {
            if !edits.is_empty() {
                excerpt.add_edits(edits);
                excerpt.detail = Detail::Mixed;
            }
        }
        folded.note_folded_bodies(interface);
        folded
    }

    /// A task's own note stays, since it already says how to see what is left out.
    fn note_folded_bodies(&mut self, interface: Interface) {
        if self.note.is_none() {
            let how_to_read = interface.how_to_read("NAME");
            self.note = Some(format!("Some bodies are left out, and marked. To see one: {how_to_read}"));
        }
    }
}

/// The detail that a request gives each file.
struct DetailRules {
    default: Detail,
    by_pattern: Vec<CompiledDetailRule>,
}

struct CompiledDetailRule {
    pattern: PathPattern,
    detail: Detail,
}

impl DetailRules {
    fn new(request: &Request) -> Self {
        let mut by_pattern = Vec::new();
        for (glob, detail) in &request.detail_by_glob {
            by_pattern.push(CompiledDetailRule { pattern: PathPattern::new(glob), detail: *detail });
        }
        Self { default: request.detail, by_pattern }
    }

    /// The last pattern that matches wins, as in a `.gitignore`.
    fn detail_of(&self, path: &str) -> Detail {
        match self.by_pattern.iter().rfind(|rule| rule.pattern.matches(path)) {
            Some(rule) => rule.detail,
            None => self.default,
        }
    }
}

/// Plain text has no signatures, so it stays as it is.
fn keep_only_signatures(index: &TreeIndex, excerpt: &mut Excerpt, comments: Comments) -> Result<()> {
    let outline = excerpt.outline();
    if outline.language().is_none() {
        return Ok(());
    }
    let text = index.text(&excerpt.file)?;
    let edits = fold::to_signatures(outline, &text, outline.lines(), comments);
    excerpt.add_edits(edits);
    excerpt.detail = Detail::Signatures;
    Ok(())
}
