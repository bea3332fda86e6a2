//! Writes a text that a pack adds, such as a patch, as a file that the later stages can split like any other.

use crate::base::id::{Id, LocalId};
use crate::base::span::{ByteSpan, LineSpan, StringSpan};
use crate::base::tokens::Encoding;
use crate::index::IndexedFile;
use crate::input::source::{Redaction, Source};
use crate::syntax::{Definition, Kind};

/// The costs of starting a new chunk at a section and at one inside it, on the scale of `Outline::cut_costs`, where
/// lower is better. Both are better than any cut in plain text.
const CUT_ABOVE_OUTER: u8 = 1;
const CUT_ABOVE_INNER: u8 = 2;

/// Gathers the text, its outline, and the redactions that fall in the lines which it quotes.
#[derive(Default)]
pub(super) struct SectionWriter {
    source: Source,
    /// The number of lines written so far. They are called rows, to tell them from the lines of a quoted file.
    rows: u32,
    /// A chunk that starts inside a section repeats its first row, so no chunk has lines without the name of their
    /// file.
    outline: Vec<Definition>,
}

impl SectionWriter {
    pub fn is_empty(&self) -> bool {
        self.rows == 0
    }

    pub fn write(&mut self, rows: &str) {
        self.source.text.push_str(rows);
        self.rows += rows.matches('\n').count() as u32;
    }

    pub fn into_file(self, name: &str, encoding: Encoding) -> IndexedFile {
        let mut file = IndexedFile::from_source(name, self.source, encoding);
        let outline = file.outline_mut();
        for section in &self.outline {
            let cut = if section.parent.is_none() { CUT_ABOVE_OUTER } else { CUT_ABOVE_INNER };
            outline.cut_costs[section.lines.start as usize] = cut;
        }
        outline.definitions = self.outline;
        file
    }

    /// Records that a quoted line did not decode cleanly.
    pub fn note_lossy(&mut self) {
        self.source.lossy = true;
    }

    /// Records the redactions of a file's line, counted from 1, as those of the row that is written next.
    pub fn note_redactions(&mut self, redactions: &[Redaction], line: u32) {
        let from_line = &redactions[redactions.partition_point(|redaction| redaction.line < line)..];
        for redaction in from_line.iter().take_while(|redaction| redaction.line == line) {
            self.source.redactions.push(Redaction { line: self.rows + 1, ..redaction.clone() });
        }
    }

    /// Starts a section at the row that is written next, and gives its id in the outline.
    pub fn open_section(&mut self, parent: Option<LocalId>) -> LocalId {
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

    /// Writes a row that is the signature of a tool, and so counts against the limit on them.
    pub fn write_tool(&mut self, section: LocalId, row: &str) {
        let id = self.open_section(Some(section));
        self.outline[id.index()].is_tool = true;
        self.write(row);
    }

    pub fn close_section(&mut self, id: LocalId) {
        self.outline[id.index()].lines.end = self.rows;
    }
}
