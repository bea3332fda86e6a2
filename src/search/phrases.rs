//! The last stage of ranking: how much of the query's wording a unit repeats, as with a quoted message or a pasted line.
//!
//! Wording is compared by bigrams, which are pairs of neighbouring terms. The word index keeps no positions, so this
//! has to read the unit's text.

use super::query::TermPair;
use super::rarity::QueryMatches;
use crate::base::error::Result;
use crate::base::id::FileId;
use crate::base::span::LineSpan;
use crate::index::TreeIndex;
use crate::index::words::{Term, for_each_term};

/// The signal grows in step with the shared rarity up to about this much, and by its log from there on.
const RARITY_SCALE: f32 = 3.0;

/// The value of [`Signal::Phrases`](super::signals::Signal::Phrases). Each shared bigram counts once, by the rarity of
/// the more common of its terms.
pub(super) fn shared_phrases(
    index: &TreeIndex,
    matches: &QueryMatches<'_>,
    file: FileId,
    lines: LineSpan,
) -> Result<f32> {
    let text = index.text(index.file(file))?;
    let mut shared = Vec::new();
    let mut previous = None;
    for_each_term(text.lines_at(lines), |term| {
        if let Some(previous) = previous {
            let bigram = TermPair { first: previous, second: term };
            if matches.query.bigrams.contains(&bigram) {
                shared.push(bigram);
            }
        }
        previous = Some(term);
    });
    shared.sort_unstable();
    shared.dedup();

    let mut shared_rarity = 0.0;
    for bigram in shared {
        shared_rarity += rarity(matches, bigram.first).min(rarity(matches, bigram.second));
    }
    Ok((shared_rarity / RARITY_SCALE).ln_1p())
}

fn rarity(matches: &QueryMatches<'_>, term: Term) -> f32 {
    match matches.query.find(term) {
        Some(id) => matches.rarity(id).among_units,
        None => 0.0,
    }
}
