//! What is shown of one file: some of its lines, with some comments dropped and some bodies folded.

use std::cmp::Reverse;
use std::sync::Arc;

use crate::base::id::FileId;
use crate::base::span::{ByteSpan, LineSpan};
use crate::index::IndexedFile;
use crate::pack::request::Detail;
use crate::syntax::{CommentKind, Outline};

/// A change to a file's text on its way into a chunk.
#[derive(Clone, Debug)]
pub(crate) struct TextEdit {
    pub bytes: ByteSpan,
    /// The lines that hold those bytes.
    pub lines: LineSpan,
    /// What stands in place of the bytes. With no replacement, their lines are removed whole.
    pub replacement: Option<String>,
    /// The kind of comment that the edit drops or shortens. An edit without one folds code.
    pub comment: Option<CommentKind>,
}

/// The selected lines of one file, and the edits to them.
#[derive(Clone)]
pub(crate) struct Excerpt {
    /// A file that is not in the index, such as a patch, has no id.
    pub id: Option<FileId>,
    pub file: Arc<IndexedFile>,
    /// In order and apart.
    pub spans: Vec<LineSpan>,
    /// In order, and none overlaps another.
    pub edits: Vec<TextEdit>,
    pub detail: Detail,
    /// The lines of the file that the patch of a diff shows instead, in order and apart.
    pub in_patch: Vec<LineSpan>,
}

impl Excerpt {
    /// Every line of a file, unedited.
    pub fn whole(id: Option<FileId>, file: Arc<IndexedFile>) -> Self {
        let lines = file.outline().lines();
        let spans = if lines.is_empty() { Vec::new() } else { vec![lines] };
        Self { id, file, spans, edits: Vec::new(), detail: Detail::Full, in_patch: Vec::new() }
    }

    pub fn outline(&self) -> &Outline {
        self.file.outline()
    }

    /// Whether all of these lines are selected.
    pub fn shows(&self, lines: LineSpan) -> bool {
        lines.first_overlap(&self.spans).is_some_and(|span| span.covers(lines))
    }

    /// The selected lines that no edit touches, in order and apart.
    pub(super) fn unedited_lines(&self) -> Vec<LineSpan> {
        let mut unedited = Vec::new();
        for &span in &self.spans {
            let mut start = span.start;
            for edit in self.edits.iter().filter(|edit| span.covers(edit.lines)) {
                unedited.push(LineSpan::new(start, edit.lines.start.max(start)));
                start = start.max(edit.lines.end);
            }
            unedited.push(LineSpan::new(start, span.end));
        }
        unedited.retain(|span| !span.is_empty());
        unedited
    }

    /// Whether an edit removes this byte.
    pub fn hides(&self, byte: u32) -> bool {
        let first_not_before = self.edits.partition_point(|edit| edit.bytes.end <= byte);
        self.edits.get(first_not_before).is_some_and(|edit| edit.bytes.contains(byte))
    }

    /// Adds those of the edits whose lines are selected. Of two edits that overlap, the one that starts first stays,
    /// or else the longer one, or else the newer one.
    pub(super) fn add_edits(&mut self, edits: impl IntoIterator<Item = TextEdit>) {
        let shown: Vec<TextEdit> = edits.into_iter().filter(|edit| self.shows(edit.lines)).collect();
        // The sort is stable, so an edit that is put in front wins a tie.
        self.edits.splice(..0, shown);
        self.edits.sort_by_key(|edit| (edit.bytes.start, Reverse(edit.bytes.end)));
        self.edits.dedup_by(|next, kept| next.bytes.start < kept.bytes.end);
    }
}
