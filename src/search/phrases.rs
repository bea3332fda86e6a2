//! How much of the query's wording a unit repeats, as with a quoted message or a pasted line.
//!
//! Wording is compared by bigrams, which are pairs of neighbouring terms. The word index keeps no positions, so this
//! needs the unit's text.

use super::query::TermPair;
use super::rarity::QueryMatches;
use crate::index::words::Term;

/// The signal grows in step with the shared rarity up to about this much, and by its log from there on.
const RARITY_SCALE: f32 = 3.0;

/// The value of [`Signal::Phrases`](super::signals::Signal::Phrases) for a unit with these terms, in the order of its
/// text. Each shared bigram counts once, by the rarity of the more common of its terms.
pub(super) fn shared_phrases(matches: &QueryMatches<'_>, terms: &[Term]) -> f32 {
    let bigrams = terms.windows(2).map(|pair| TermPair { first: pair[0], second: pair[1] });
    let mut shared: Vec<TermPair> = bigrams.filter(|bigram| matches.query.bigrams.contains(bigram)).collect();
    shared.sort_unstable();
    shared.dedup();

    let mut shared_rarity = 0.0;
    for bigram in shared {
        shared_rarity += rarity(matches, bigram.first).min(rarity(matches, bigram.second));
    }
    (shared_rarity / RARITY_SCALE).ln_1p()
}

fn rarity(matches: &QueryMatches<'_>, term: Term) -> f32 {
    match matches.query.find(term) {
        Some(id) => matches.rarity(id).among_units,
        None => 0.0,
    }
}
