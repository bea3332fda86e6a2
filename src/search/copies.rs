//! Finds the matches that are nearly the same as a better one: overloads, pasted code, and built copies of source.

use crate::index::words::Term;

/// A unit of fewer different terms than this is too short to be told from a chance likeness.
const FEWEST_TERMS: usize = 12;
/// Two units are near-identical if this share of all their different terms is in both. It is their Jaccard index.
const LEAST_SHARED_PERCENT: usize = 90;

/// For each unit, the position of the first that it nearly repeats, if there is one before it. A unit is given as its
/// different terms, in order.
pub(super) fn originals(units: &[Vec<Term>]) -> Vec<Option<usize>> {
    let mut originals: Vec<Option<usize>> = Vec::with_capacity(units.len());
    for (position, terms) in units.iter().enumerate() {
        let is_original = |&earlier: &usize| originals[earlier].is_none() && are_alike(&units[earlier], terms);
        originals.push((0..position).find(is_original));
    }
    originals
}

fn are_alike(first: &[Term], second: &[Term]) -> bool {
    let (shorter, longer) = if first.len() <= second.len() { (first, second) } else { (second, first) };
    if shorter.len() < FEWEST_TERMS || shorter.len() * 100 < longer.len() * LEAST_SHARED_PERCENT {
        return false;
    }
    let mut unshared = 0;
    for term in shorter {
        unshared += usize::from(longer.binary_search(term).is_err());
        if (shorter.len() - unshared) * 100 < (longer.len() + unshared) * LEAST_SHARED_PERCENT {
            return false;
        }
    }
    true
}
