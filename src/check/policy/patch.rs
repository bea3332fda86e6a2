//! A patch as the gate sees it: lines of other files, some of which no longer exist.
//!
//! Here a *row* is a line of the patch's own text, and a *line* is one of a patched file. Both are counted from 0.

use crate::base::text::Text;
use crate::check::risky_calls::{self, CallScan, RiskyCallSite};
use crate::git::{Line, LineKind, PatchParser};
use crate::index::TreeIndex;
use crate::syntax::{Language, Outline};

/// The lines of a patch's hunks, each with the row that shows it.
pub(super) struct PatchLines<'a> {
    text: &'a Text,
    hunks: Vec<LocatedHunk>,
}

/// The line of a file that a row shows.
pub(super) struct RowOrigin<'a> {
    pub path: &'a str,
    /// In the old file if the patch removes it, and otherwise in the new one.
    pub line: u32,
    pub is_removed: bool,
}

struct LocatedHunk {
    path: String,
    lines: Vec<LocatedLine>,
}

struct LocatedLine {
    row: u32,
    line: Line,
}

impl<'a> PatchLines<'a> {
    pub fn new(text: &'a Text) -> Self {
        let mut parser = PatchParser::default();
        let mut rows_in_hunks = Vec::new();
        for row in 0..text.line_count() {
            let is_in_hunk = parser.push(text.line(row));
            if is_in_hunk {
                rows_in_hunks.push(row);
            }
        }

        // The parser has made one line of each of those rows, in the same order.
        let mut remaining_rows = rows_in_hunks.into_iter();
        let mut hunks = Vec::new();
        for file in parser.take() {
            let path = file.path().to_owned();
            for hunk in file.hunks {
                let mut lines = Vec::new();
                for line in hunk.lines {
                    let row = remaining_rows.next().expect("each line of a hunk was parsed from a row");
                    lines.push(LocatedLine { row, line });
                }
                hunks.push(LocatedHunk { path: path.clone(), lines });
            }
        }
        Self { text, hunks }
    }

    /// It gives nothing for a row that is a header.
    pub fn origin(&self, row: u32) -> Option<RowOrigin<'_>> {
        let hunk = self.hunks.get(self.hunks.partition_point(|hunk| hunk.ends_before(row)))?;
        let position = hunk.lines.binary_search_by_key(&row, |located| located.row).ok()?;
        let line = &hunk.lines[position].line;
        Some(RowOrigin { path: &hunk.path, line: line.number, is_removed: line.kind == LineKind::Removed })
    }

    /// The risky calls on both sides of each hunk. Each is placed at the first byte of its row.
    pub fn risky_calls(&self, index: &TreeIndex) -> Vec<RiskyCallSite> {
        let mut calls = Vec::new();
        for hunk in &self.hunks {
            let old_side = self.scan(index, &hunk.path, &hunk.lines_without(LineKind::Added));
            let new_side = self.scan(index, &hunk.path, &hunk.lines_without(LineKind::Removed));
            let may_have_missed_calls = old_side.limitation.is_some() || new_side.limitation.is_some();
            calls.extend(old_side.calls);
            calls.extend(new_side.calls);
            // In a hunk that starts inside a string, the parser takes the code for a string and the string for code.
            // So each line is then parsed alone too.
            if may_have_missed_calls {
                for line in &hunk.lines {
                    calls.extend(self.scan(index, &hunk.path, &[line]).calls);
                }
            }
        }
        calls
    }

    /// Parses some lines of a file as a text of their own, with the imports that the file has today.
    fn scan(&self, index: &TreeIndex, path: &str, lines: &[&LocatedLine]) -> CallScan {
        let code = Text::new(lines.iter().map(|located| located.line.text.as_str()).collect());
        let whole_file = index.find(path).map(|file| index.outline(file));
        // Some lines of a component or a page may be from inside its script, without the tags that say so.
        let language = whole_file.and_then(Outline::language).or(Language::of(path, &code));
        let has_scripts = language.is_some_and(|language| language.is_component() || language.is_page());
        let outline = Outline::new(&code, if has_scripts { "script.ts" } else { path }, index.encoding());
        let mut scan = risky_calls::scan(&outline, &code, whole_file);
        for call in &mut scan.calls {
            let row = lines[call.line as usize].row;
            call.line = row;
            call.byte = self.text.line_starts()[row as usize];
        }
        scan
    }
}

impl LocatedHunk {
    fn ends_before(&self, row: u32) -> bool {
        self.lines.last().is_none_or(|last| last.row < row)
    }

    fn lines_without(&self, kind: LineKind) -> Vec<&LocatedLine> {
        self.lines.iter().filter(|located| located.line.kind != kind).collect()
    }
}
