//! Where some lines that a model saw are in a file, and what each of them stands for.

use std::ops::Range;

use crate::base::span::LineSpan;
use crate::base::text::Text;
use crate::pack::select::ShownRow;

/// A run of a file's lines, divided by how a pack showed them. The steps follow one another with nothing between.
#[derive(Clone, Default)]
pub(in crate::edit) struct Place<'a> {
    pub steps: Vec<Step<'a>>,
}

#[derive(Clone)]
pub(in crate::edit) struct Step<'a> {
    pub lines: LineSpan,
    /// The positions of the lines that the model saw for them. It is empty if the model saw nothing.
    pub seen: Range<usize>,
    pub shown: Shown<'a>,
}

/// How a pack showed some lines.
#[derive(Clone, Copy)]
pub(in crate::edit) enum Shown<'a> {
    /// One line as it is.
    Verbatim,
    Row(&'a ShownRow),
    /// As the mark of a gap.
    Gap,
    /// Not at all, since they stand between two lines that a part repeated side by side.
    Unrepeated,
}

impl Place<'_> {
    pub fn lines(&self) -> LineSpan {
        match (self.steps.first(), self.steps.last()) {
            (Some(first), Some(last)) => LineSpan::new(first.lines.start, last.lines.end),
            _ => LineSpan::default(),
        }
    }

    /// How many bytes of these lines the model did not see here.
    pub fn hidden_bytes_in(&self, lines: LineSpan, text: &Text) -> u32 {
        let mut total = 0;
        for step in self.steps.iter().filter(|step| step.lines.overlaps(lines)) {
            total += match step.shown {
                Shown::Verbatim => 0,
                Shown::Row(row) => row.hidden.iter().map(|hidden| hidden.bytes.len()).sum(),
                Shown::Gap | Shown::Unrepeated => text.bytes_of(step.lines).len(),
            };
        }
        total
    }
}

impl Step<'_> {
    /// How many lines a pack showed. An edit's old lines may end before the last of them.
    pub fn shown_count(&self) -> usize {
        match self.shown {
            Shown::Row(row) => row.text.lines().count(),
            _ => self.seen.len(),
        }
    }

    pub fn is_outdented(&self) -> bool {
        matches!(self.shown, Shown::Row(row) if row.is_outdented)
    }
}
