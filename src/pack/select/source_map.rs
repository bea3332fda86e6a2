//! All the ways in which a pack could show the lines of one file, each with the source that it stands for.
//!
//! The renderer goes from the source to a chunk, and `apply` goes back without knowing which pack a model saw. Both
//! get their text from [`rows`], by the same edits, so what one writes the other recognises.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::comments::{self, LicenceCopy};
use super::fold::{self, DocLine};
use super::{Excerpt, Row, TextEdit, base64, rows};
use crate::base::span::{ByteSpan, LineSpan};
use crate::base::text::Text;
use crate::index::IndexedFile;
use crate::pack::request::Comments;
use crate::syntax::{CommentKind, Outline};

/// The rows that a pack may show in place of some of a file's lines. Any line may also be shown as it is.
pub(crate) struct SourceMap {
    /// In the order of their first lines. They may overlap, since they come from different packs.
    rows: Vec<ShownRow>,
    /// The lines that a part may repeat side by side, with nothing to mark the lines between them. In order and apart.
    repeated: Vec<LineSpan>,
}

/// What a pack may show in place of some lines.
pub(crate) struct ShownRow {
    pub lines: LineSpan,
    /// It ends in a newline, or is empty.
    pub text: String,
    /// What it leaves out of those lines, in order.
    pub hidden: Vec<Hidden>,
    /// It is an import that is shown without the block that it stands in, and without that block's indentation.
    pub is_outdented: bool,
}

/// Some bytes of the source that a row does not show.
pub(crate) struct Hidden {
    pub bytes: ByteSpan,
    pub kind: HiddenKind,
    /// What stands in their place. It is blank for a comment.
    pub mark: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum HiddenKind {
    /// A comment that is dropped without a mark.
    Comment(CommentKind),
    /// A docstring or a doc comment that is cut down to its first line.
    Docs,
    /// The body of a function, or the value of a variable.
    Body,
    /// A long run of base64.
    Base64,
}

impl ShownRow {
    /// Whether a reader could be shown this row and not know it, without having asked for fewer comments.
    pub fn is_usual(&self) -> bool {
        !self.is_outdented && !self.hidden.iter().any(Hidden::is_explanation)
    }
}

impl Hidden {
    /// Whether it is a comment that a default pack shows.
    pub fn is_explanation(&self) -> bool {
        matches!(self.kind, HiddenKind::Comment(CommentKind::Prose | CommentKind::Doc))
    }

    pub fn is_comment(&self) -> bool {
        matches!(self.kind, HiddenKind::Comment(_))
    }
}

impl SourceMap {
    pub fn new(file: &Arc<IndexedFile>, text: &Text) -> Self {
        let outline = file.outline();
        let bodies = outline.definitions.iter().map(|definition| definition.body).collect();
        let mut builder = RowCollector { file, text, bodies, rows: Vec::new() };
        for mode in [Comments::All, Comments::Fresh, Comments::None] {
            builder.add_views(mode);
        }
        let mut rows = builder.rows;
        let imports = repeatable_imports(outline);
        rows.extend(imports.iter().flat_map(|import| outdented_rows(text, import)));
        // The sort is stable, so of two rows that look the same, the one from the more usual pack stays.
        rows.sort_by(|a, b| (a.lines, &a.text).cmp(&(b.lines, &b.text)));
        rows.dedup_by(|next, kept| next.lines == kept.lines && next.text == kept.text);

        let mut repeated: Vec<LineSpan> = imports.iter().map(|import| import.lines).collect();
        repeated.extend(outline.directives.iter().map(|directive| directive.lines));
        Self { rows, repeated: LineSpan::union(repeated) }
    }

    pub fn rows(&self) -> &[ShownRow] {
        &self.rows
    }

    pub fn rows_starting_at(&self, line: u32) -> &[ShownRow] {
        let first = self.rows.partition_point(|row| row.lines.start < line);
        let count = self.rows[first..].iter().take_while(|row| row.lines.start == line).count();
        &self.rows[first..first + count]
    }

    /// Whether a part may repeat this line of an import or a directive.
    pub fn may_repeat(&self, line: u32) -> bool {
        LineSpan::line(line).first_overlap(&self.repeated).is_some()
    }

    /// The lines after this one that a part may repeat.
    pub fn repeatable_after(&self, line: u32) -> impl Iterator<Item = u32> {
        let first = self.repeated.partition_point(|span| span.end <= line);
        self.repeated[first..].iter().flat_map(move |span| span.start.max(line + 1)..span.end)
    }
}

/// A line of an import as it is repeated, without the indentation of the line `outdent_as`.
pub(crate) fn outdented(text: &Text, line: u32, outdent_as: u32) -> &str {
    let code = text.lines_at(LineSpan::line(line));
    code.strip_prefix(text.indent(outdent_as)).unwrap_or(code)
}

struct RowCollector<'a> {
    file: &'a Arc<IndexedFile>,
    text: &'a Text,
    bodies: FxHashSet<ByteSpan>,
    rows: Vec<ShownRow>,
}

impl RowCollector<'_> {
    /// Adds the rows of the packs that keep these comments: in full, without base64, in signatures, and with any one
    /// body folded.
    fn add_views(&mut self, mode: Comments) {
        let outline = self.file.outline();
        let mut dropped = Vec::new();
        for comment in &outline.comments {
            if comments::is_dropped(comment.kind, mode, LicenceCopy::Elsewhere) {
                dropped.push(comments::removal(comment, self.text));
            }
        }
        self.add_view(outline.lines(), Vec::new(), &dropped);
        for line in (0..self.text.line_count()).map(LineSpan::line) {
            let marks = base64::replaced_on(self.text, line);
            if !marks.is_empty() {
                self.add_view(line, marks, on_lines(&dropped, line));
            }
        }
        if outline.language().is_none() {
            return;
        }
        self.add_view(outline.lines(), fold::to_signatures(outline, self.text, outline.lines(), mode), &dropped);
        for (id, _) in outline.definitions_with_ids() {
            for doc_line in [DocLine::Kept, DocLine::Dropped] {
                let Some(fold) = fold::fold_body(outline, self.text, id, doc_line) else { continue };
                let lines = fold.lines;
                self.add_view(lines, vec![fold], on_lines(&dropped, lines));
            }
        }
    }

    fn add_view(&mut self, lines: LineSpan, folds: Vec<TextEdit>, dropped: &[TextEdit]) {
        let mut excerpt = Excerpt::whole(None, Arc::clone(self.file));
        excerpt.add_edits(folds);
        excerpt.add_edits(dropped.iter().cloned());
        for row in rows(self.text, &excerpt.edits, lines) {
            let Row::Edited(lines, text) = row else { continue };
            let first = excerpt.edits.partition_point(|edit| edit.lines.start < lines.start);
            let edits = excerpt.edits[first..].iter().take_while(|edit| lines.covers(edit.lines));
            let hidden = edits.map(|edit| self.hidden_by(edit)).collect();
            self.rows.push(ShownRow { lines, text, hidden, is_outdented: false });
        }
    }

    fn hidden_by(&self, edit: &TextEdit) -> Hidden {
        let mark = edit.replacement.clone().unwrap_or_default();
        let kind = match edit.comment {
            Some(CommentKind::Base64) => HiddenKind::Base64,
            Some(kind) if mark.trim().is_empty() => HiddenKind::Comment(kind),
            None if self.bodies.contains(&edit.bytes) => HiddenKind::Body,
            _ => HiddenKind::Docs,
        };
        Hidden { bytes: edit.bytes, kind, mark }
    }
}

/// The edits that touch some lines. They must be in order.
fn on_lines(edits: &[TextEdit], lines: LineSpan) -> &[TextEdit] {
    let first = edits.partition_point(|edit| edit.lines.end <= lines.start);
    &edits[first..edits.partition_point(|edit| edit.lines.start < lines.end)]
}

/// An import statement that a part may repeat.
struct RepeatableImport {
    /// With its attributes.
    lines: LineSpan,
    /// The line whose indentation a repeat takes off.
    outdent_as: Option<u32>,
}

fn repeatable_imports(outline: &Outline) -> Vec<RepeatableImport> {
    let mut found = Vec::new();
    for imports in outline.imports.chunk_by(|a, b| a.statement == b.statement) {
        let first = &imports[0];
        if !first.stands_alone {
            continue;
        }
        let start = first.statement.start;
        let attributes = outline.decorations(LineSpan::new(start, start));
        let top = attributes.first().map_or(start, |attribute| attribute.start);
        let outdent_as = if first.scope.is_none() { Some(start) } else { None };
        found.push(RepeatableImport { lines: LineSpan::new(top, first.statement.end), outdent_as });
    }
    found
}

fn outdented_rows(text: &Text, import: &RepeatableImport) -> Vec<ShownRow> {
    let Some(outdent_as) = import.outdent_as.filter(|&line| !text.indent(line).is_empty()) else { return Vec::new() };
    let mut rows = Vec::new();
    for line in import.lines.start..import.lines.end {
        let text = outdented(text, line, outdent_as).to_owned();
        rows.push(ShownRow { lines: LineSpan::line(line), text, hidden: Vec::new(), is_outdented: true });
    }
    rows
}
