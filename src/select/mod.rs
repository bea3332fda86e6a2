//! Which lines of which files to show, and at what detail. Every kind of pack differs only in this.

mod comments;
mod context;
mod fold;
mod rows;

use std::sync::Arc;

use rayon::prelude::*;

pub(crate) use self::comments::Licence;
pub(crate) use self::context::{Repeat, context};
pub(crate) use self::rows::{Row, rows};
use crate::index::{File, FileId, Index};
use crate::outline::{CommentKind, Outline, Span};
use crate::{Detail, Request, Result};

/// A change to a file's text on its way into a chunk.
#[derive(Clone, Debug)]
pub(crate) struct Edit {
    pub bytes: Span,
    pub lines: Span,
    /// Nothing removes the lines whole.
    pub replacement: Option<String>,
    /// The comment that it drops. Otherwise it folds code.
    pub comment: Option<CommentKind>,
}

/// What is shown of one file.
#[derive(Clone)]
pub(crate) struct Excerpt {
    /// Nothing for a file that is not in the index, such as a patch.
    pub id: Option<FileId>,
    pub file: Arc<File>,
    /// Lines, in order and apart.
    pub spans: Vec<Span>,
    /// In order, and none inside another.
    pub edits: Vec<Edit>,
    pub detail: Detail,
}

impl Excerpt {
    pub fn whole(id: Option<FileId>, file: Arc<File>) -> Self {
        let spans = Some(file.outline().lines()).filter(|lines| !lines.is_empty()).into_iter().collect();
        Self { id, file, spans, edits: Vec::new(), detail: Detail::Full }
    }

    pub fn outline(&self) -> &Outline {
        self.file.outline()
    }

    pub fn shows(&self, lines: Span) -> bool {
        self.spans
            .get(self.spans.partition_point(|span| span.end <= lines.start))
            .is_some_and(|span| span.covers(lines))
    }

    /// Whether an edit removes this byte.
    pub fn hides(&self, byte: u32) -> bool {
        self.edits
            .get(self.edits.partition_point(|edit| edit.bytes.end <= byte))
            .is_some_and(|edit| edit.bytes.contains(byte))
    }

    /// Of two edits that overlap, the one that starts first stays, or else the longer.
    fn add_edits(&mut self, edits: impl IntoIterator<Item = Edit>) {
        let shown: Vec<Edit> = edits.into_iter().filter(|edit| self.shows(edit.lines)).collect();
        self.edits.splice(..0, shown);
        self.edits.sort_by_key(|edit| (edit.bytes.start, u32::MAX - edit.bytes.end));
        self.edits.dedup_by(|next, kept| next.bytes.start < kept.bytes.end);
    }
}

#[derive(Clone, Default)]
pub(crate) struct Selection {
    pub excerpts: Vec<Excerpt>,
    /// Whether this is only part of the tree, with the excerpts best first.
    pub is_partial: bool,
    /// Tells the reader what was selected.
    pub note: Option<String>,
    /// The most tokens for a chunk's list of what it uses, if that is less than its usual share.
    pub uses_cap: Option<u32>,
    /// Those that were dropped from every file, for the index to keep.
    pub licences: Vec<Licence>,
}

impl Selection {
    pub fn whole(index: &Index) -> Self {
        Self {
            excerpts: index.ids().map(|id| Excerpt::whole(Some(id), Arc::clone(index.file(id)))).collect(),
            ..Self::default()
        }
    }

    /// Applies the request's choices of comments and detail. Licences of up to `index_room` tokens go to the index.
    pub fn refine(&mut self, index: &Index, request: &Request, index_room: u32) -> Result<()> {
        let repeated;
        (repeated, self.licences) = comments::repeated_licences(index, &self.excerpts, request.comments, index_room)?;
        let globs: Vec<_> = request
            .detail_by_glob
            .iter()
            .map(|(glob, detail)| (crate::walk::PathPattern::new(glob), *detail))
            .collect();
        self.excerpts.par_iter_mut().zip(repeated).try_for_each(|(excerpt, licence_is_repeated)| {
            let by_glob = globs.iter().rfind(|(glob, _)| glob.matches(excerpt.file.path()));
            if by_glob.map_or(request.detail, |(_, detail)| *detail) == Detail::Signatures
                && excerpt.outline().language().is_some()
            {
                let edits = fold::signatures(
                    excerpt.outline(),
                    &*index.text(&excerpt.file)?,
                    excerpt.outline().lines(),
                    request.comments,
                );
                excerpt.add_edits(edits);
                excerpt.detail = Detail::Signatures;
            }
            let edits = comments::dropped(index, &excerpt.file, request.comments, licence_is_repeated)?;
            excerpt.add_edits(edits);
            Ok(())
        })
    }
}
