//! Pairs the lines that an edit removes with the new lines that they have become, so that an unseen comment can stay
//! beside the same code.

use std::ops::Range;

use crate::edit::locate::likeness;

/// A new line that is at least this like an old one may be that line, changed.
pub(in crate::edit) const LIKENESS_OF_A_CHANGED_LINE: f64 = 0.5;
/// If there are more pairs of an old line and a new one than this, they are paired only by their positions.
const MOST_COMPARISONS: usize = 40_000;

pub(super) struct Pairing {
    /// For each removed line, the position of the added line that it has become. They rise.
    successors: Vec<Option<usize>>,
    added_count: usize,
}

impl Pairing {
    /// The pairs that are most alike in all and keep their order, by dynamic programming as for a longest common
    /// subsequence.
    pub fn new(removed: &[String], added: &[String]) -> Self {
        let mut pairing = Self { successors: vec![None; removed.len()], added_count: added.len() };
        if removed.len() * added.len() > MOST_COMPARISONS {
            return pairing;
        }
        // The best total for the removed lines from `old` on, and the added ones from `new` on.
        let mut totals = vec![vec![0.0_f64; added.len() + 1]; removed.len() + 1];
        for old in (0..removed.len()).rev() {
            for new in (0..added.len()).rev() {
                let likeness = likeness(&removed[old], &added[new]);
                let if_paired =
                    if likeness >= LIKENESS_OF_A_CHANGED_LINE { likeness + totals[old + 1][new + 1] } else { 0.0 };
                totals[old][new] = if_paired.max(totals[old + 1][new]).max(totals[old][new + 1]);
            }
        }
        let mut old = 0;
        let mut new = 0;
        while old < removed.len() && new < added.len() {
            if totals[old][new] == totals[old + 1][new] {
                old += 1;
            } else if totals[old][new] == totals[old][new + 1] {
                new += 1;
            } else {
                pairing.successors[old] = Some(new);
                old += 1;
                new += 1;
            }
        }
        pairing
    }

    /// The added line that a removed one has become. Between two pairs, as many lines as there were are paired in turn.
    pub fn successor_of(&self, position: usize) -> Option<usize> {
        if self.successors[position].is_some() {
            return self.successors[position];
        }
        let stretch = self.unpaired_around(position);
        if stretch.removed.len() == stretch.added.len() { Some(self.place_of(position)) } else { None }
    }

    /// The added line above which a removed one would stand. It may be the end of the added lines.
    pub fn place_of(&self, position: usize) -> usize {
        if let Some(successor) = self.successors[position] {
            return successor;
        }
        let stretch = self.unpaired_around(position);
        (stretch.added.start + (position - stretch.removed.start)).min(stretch.added.end)
    }

    fn unpaired_around(&self, position: usize) -> Stretch {
        let mut stretch = Stretch { removed: 0..self.successors.len(), added: 0..self.added_count };
        for (old, successor) in self.successors.iter().enumerate() {
            let Some(new) = *successor else { continue };
            if old > position {
                stretch.removed.end = old;
                stretch.added.end = new;
                break;
            }
            stretch.removed.start = old + 1;
            stretch.added.start = new + 1;
        }
        stretch
    }
}

/// The lines between two pairs.
struct Stretch {
    removed: Range<usize>,
    added: Range<usize>,
}
