//! Writes a patch as a file that the later stages can split into chunks like any other.

use super::patch::PatchSection;
use crate::base::id::{Id, LocalId};
use crate::base::span::{ByteSpan, LineSpan, StringSpan};
use crate::base::tokens::Encoding;
use crate::git::{Hunk, LineKind};
use crate::index::IndexedFile;
use crate::input::source::{Redaction, Source};
use crate::syntax::{Definition, Kind};

/// The name of the part that holds the patch.
pub(super) const PATCH_NAME: &str = "changes.diff";

/// The costs of starting a new chunk at a file's header and at a hunk's, on the scale of `Outline::cut_costs`, where
/// lower is better. Both are better than any cut in plain text.
const CUT_ABOVE_FILE: u8 = 1;
const CUT_ABOVE_HUNK: u8 = 2;

/// Gathers the text of a patch, its outline, and the redactions that fall in the lines which it shows.
#[derive(Default)]
pub(super) struct PatchWriter {
    source: Source,
    /// The number of lines written so far. A line of the patch is called a row, to tell it from a line of a changed
    /// file.
    rows: u32,
    /// A section for each file, with one inside it for each hunk. A chunk that starts inside a section repeats its
    /// first row, so no chunk has lines without the name of their file.
    outline: Vec<Definition>,
}

impl PatchWriter {
    pub fn write_section(&mut self, section: &PatchSection, hunks: &[Hunk]) {
        let file = self.open_section(None);
        self.write(&section.header());
        for hunk in hunks {
            let inner = self.open_section(Some(file));
            self.write_hunk(section, hunk);
            self.close_section(inner);
        }
        self.close_section(file);
    }

    pub fn write(&mut self, rows: &str) {
        self.source.text.push_str(rows);
        self.rows += rows.matches('\n').count() as u32;
    }

    pub fn into_file(self, encoding: Encoding) -> IndexedFile {
        let mut file = IndexedFile::from_source(PATCH_NAME, self.source, encoding);
        let outline = file.outline_mut();
        for section in &self.outline {
            let cut = if section.parent.is_none() { CUT_ABOVE_FILE } else { CUT_ABOVE_HUNK };
            outline.cut_costs[section.lines.start as usize] = cut;
        }
        outline.definitions = self.outline;
        file
    }

    fn write_hunk(&mut self, section: &PatchSection, hunk: &Hunk) {
        self.write(&hunk.header());
        for line in &hunk.lines {
            let side = if line.kind == LineKind::Removed { &section.changed.old } else { &section.changed.new };
            self.note_redactions(&side.source.redactions, line.number + 1);
            self.source.lossy |= side.source.lossy && line.text.contains(char::REPLACEMENT_CHARACTER);
            self.write(&line.to_string());
        }
    }

    /// Records the redactions of a file's line, counted from 1, as those of the row that is written next.
    fn note_redactions(&mut self, redactions: &[Redaction], line: u32) {
        let from_line = &redactions[redactions.partition_point(|redaction| redaction.line < line)..];
        for redaction in from_line.iter().take_while(|redaction| redaction.line == line) {
            self.source.redactions.push(Redaction { line: self.rows + 1, ..redaction.clone() });
        }
    }

    /// Starts a section at the row that is written next, and gives its id in the outline.
    fn open_section(&mut self, parent: Option<LocalId>) -> LocalId {
        let id = LocalId::new(self.outline.len());
        self.outline.push(Definition {
            kind: Kind::Section,
            is_tool: false,
            is_visible: false,
            has_footer: false,
            parent,
            name: StringSpan::default(),
            signature: StringSpan::default(),
            owner: StringSpan::default(),
            signature_tokens: 0,
            name_byte: self.source.text.len() as u32,
            name_line: self.rows,
            lines: LineSpan::line(self.rows),
            header: LineSpan::line(self.rows),
            body: ByteSpan::default(),
            docstring: ByteSpan::default(),
        });
        id
    }

    fn close_section(&mut self, id: LocalId) {
        self.outline[id.index()].lines.end = self.rows;
    }
}
