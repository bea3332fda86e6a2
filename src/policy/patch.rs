//! A patch as the gate sees it: lines of other files, some of which no longer exist.

use super::calls::{self, RiskyCall};
use crate::Index;
use crate::outline::{Outline, Span, Text};
use crate::select::{Hunk, side_path};

pub(super) struct Patch<'a> {
    text: &'a Text,
    hunks: Vec<Placed>,
}

struct Placed {
    path: String,
    /// The patch's own lines, after the hunk's header.
    rows: Span,
    /// For each row, its line in the old file if it is removed, and otherwise in the new one.
    lines: Vec<u32>,
}

impl<'a> Patch<'a> {
    pub fn new(text: &'a Text) -> Self {
        let (mut hunks, mut path, mut open) = (Vec::<Placed>::new(), String::new(), None);
        for (row, line) in (0..).zip(text.lines()) {
            if line.starts_with("diff --git ") {
                open = None;
            } else if let Some(hunk) = Hunk::parse(line) {
                hunks.push(Placed { path: path.clone(), rows: Span::new(row + 1, row + 1), lines: Vec::new() });
                open = Some((hunk.old.start, hunk.new.start));
            } else if let Some(((old, new), hunk)) = open.as_mut().zip(hunks.last_mut()) {
                hunk.rows.end += 1;
                hunk.lines.push(if line.starts_with('-') { *old } else { *new });
                *old += u32::from(!line.starts_with(['+', '\\']));
                *new += u32::from(!line.starts_with(['-', '\\']));
            } else if let Some(side) = line.strip_prefix("--- ").or(line.strip_prefix("+++ ")).and_then(side_path) {
                path = side;
            }
        }
        Self { text, hunks }
    }

    /// The file and line that a row shows, and whether the patch removes it. Nothing for a header.
    pub fn origin(&self, row: u32) -> Option<(&str, u32, bool)> {
        let hunk = self.hunks.get(self.hunks.partition_point(|hunk| hunk.rows.end <= row))?;
        let line = hunk.lines[row.checked_sub(hunk.rows.start)? as usize];
        Some((&hunk.path, line, self.text.line(row).starts_with('-')))
    }

    /// The risky calls on both sides of each hunk, by their bytes in the patch.
    pub fn risky_calls(&self, index: &Index) -> Vec<RiskyCall> {
        let mut found = Vec::new();
        for hunk in &self.hunks {
            let whole = index.find(&hunk.path).map(|id| index.outline(id));
            let mut scan = |rows: Span, other_side: char| {
                let code = |row| Some(self.text.line(row)).filter(|row| !row.starts_with([other_side, '\\']))?.get(1..);
                let text =
                    Text::new((rows.start..rows.end).flat_map(|row| [code(row).unwrap_or_default(), "\n"]).collect());
                let scan = calls::scan(&Outline::new(&text, &hunk.path, index.encoding()), &text, whole);
                found.extend(scan.calls.into_iter().map(|call| RiskyCall {
                    byte: self.text.line_starts()[(rows.start + text.line_of(call.byte)) as usize],
                    ..call
                }));
                scan.doubt.is_some()
            };
            // A hunk that starts inside a string is parsed inside out, so each line is then tried alone too.
            if scan(hunk.rows, '-') | scan(hunk.rows, '+') {
                (hunk.rows.start..hunk.rows.end).for_each(|row| _ = scan(Span::line(row), '\\'));
            }
        }
        found
    }
}
