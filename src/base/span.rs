//! Ranges of bytes and of lines. They are different types, so that one cannot be given for the other.

use std::fmt::Debug;
use std::hash::Hash;
use std::marker::PhantomData;
use std::ops::Range;

use rkyv::{Archive, Deserialize, Serialize};

/// Some lines of a file, counted from 0.
pub type LineSpan = Span<Lines>;
/// Some bytes of a file's text.
pub type ByteSpan = Span<Bytes>;
/// A string in an outline's pool of strings.
pub type StringSpan = Span<PooledBytes>;

/// What a span counts.
pub trait Unit: Copy + Ord + Hash + Default + Debug {}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Lines;
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Bytes;
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PooledBytes;

impl Unit for Lines {}
impl Unit for Bytes {}
impl Unit for PooledBytes {}

/// A half-open range. Unlike `Range` it can be copied and sorted, and takes eight bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Archive, Serialize, Deserialize)]
pub struct Span<U> {
    pub start: u32,
    pub end: u32,
    unit: PhantomData<U>,
}

impl<U: Unit> Span<U> {
    pub fn new(start: u32, end: u32) -> Self {
        Self { start, end, unit: PhantomData }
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

    pub fn contains(self, position: u32) -> bool {
        self.start <= position && position < self.end
    }

    pub fn covers(self, other: Self) -> bool {
        self.start <= other.start && other.end <= self.end
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.start < other.end && other.start < self.end
    }

    /// What both have, which is empty if they do not overlap.
    pub fn intersection(self, other: Self) -> Self {
        let start = self.start.max(other.start);
        Self::new(start, self.end.min(other.end).max(start))
    }

    /// The spans in order, with those that touch or overlap joined into one.
    pub fn union(mut spans: Vec<Self>) -> Vec<Self> {
        spans.sort_unstable();
        Self::join_where(&mut spans, |kept, next| next.start <= kept.end);
        spans
    }

    /// Joins each of some sorted spans to the one before it, if `should_join` says so of the two.
    pub fn join_where(spans: &mut Vec<Self>, should_join: impl Fn(Self, Self) -> bool) {
        spans.dedup_by(|next, kept| {
            let is_joined = should_join(*kept, *next);
            if is_joined {
                kept.end = kept.end.max(next.end);
            }
            is_joined
        });
    }

    /// The first of some spans that overlaps this one. They must be in order and apart.
    pub fn first_overlap(self, spans: &[Self]) -> Option<Self> {
        let first_not_before = spans.get(spans.partition_point(|span| span.end <= self.start))?;
        if first_not_before.overlaps(self) { Some(*first_not_before) } else { None }
    }
}

impl LineSpan {
    /// The span of one line.
    pub fn line(line: u32) -> Self {
        Self::new(line, line + 1)
    }

    /// The first and the last line as people number them, from 1.
    pub fn numbers(self) -> [u32; 2] {
        [self.start + 1, self.end]
    }
}

impl From<Range<usize>> for ByteSpan {
    fn from(range: Range<usize>) -> Self {
        Self::new(range.start as u32, range.end as u32)
    }
}
