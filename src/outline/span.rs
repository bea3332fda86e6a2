//! Ranges of bytes and of lines.

use std::ops::Range;

use rkyv::{Archive, Deserialize, Serialize};

/// A half-open range of bytes, or of lines counted from 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Archive, Serialize, Deserialize)]
pub(crate) struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn new(start: u32, end: u32) -> Self {
        Self { start, end }
    }

    pub fn line(line: u32) -> Self {
        Self::new(line, line + 1)
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn len(self) -> u32 {
        self.end - self.start
    }

    pub fn is_empty(self) -> bool {
        self.end <= self.start
    }

    pub fn contains(self, at: u32) -> bool {
        self.start <= at && at < self.end
    }

    pub fn covers(self, other: Self) -> bool {
        self.start <= other.start && other.end <= self.end
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.start < other.end && other.start < self.end
    }

    /// These lines as people number them: from 1, with both ends included.
    pub fn numbers(self) -> [u32; 2] {
        [self.start + 1, self.end]
    }

    /// Sorts spans, and joins those that touch.
    pub fn union(mut spans: Vec<Self>) -> Vec<Self> {
        spans.sort_unstable();
        Self::join_where(&mut spans, |kept, next| next.start <= kept.end);
        spans
    }

    /// Joins each of some sorted spans to the one before it, if `joins` says so.
    pub fn join_where(spans: &mut Vec<Self>, joins: impl Fn(Self, Self) -> bool) {
        spans.dedup_by(|next, kept| {
            let is_joined = joins(*kept, *next);
            if is_joined {
                kept.end = kept.end.max(next.end);
            }
            is_joined
        });
    }

    /// The first of some spans, in order and apart, that overlaps this one.
    pub fn first_overlap(self, spans: &[Self]) -> Option<Self> {
        spans.get(spans.partition_point(|span| span.end <= self.start)).copied().filter(|span| span.overlaps(self))
    }
}

impl From<Range<usize>> for Span {
    fn from(range: Range<usize>) -> Self {
        Self::new(range.start as u32, range.end as u32)
    }
}
