//! Gives each point of a query its own best matches.
//!
//! A request often lists several things to do, and the one with the most words would take all the best places. So each
//! line of prose is a *point*, which shifts the chances of the best candidates towards those that hold its own terms.
//! A candidate's *lift* is the factor by which a point changes its chance.

use super::candidate::SearchCandidate;
use super::query::QueryTermId;
use super::rarity::QueryMatches;
use super::signals::Signal;
use crate::index::words::Term;

/// What matching a point best adds to the log of a candidate's odds, for that point.
const WORTH_OF_BEST_MATCH: f32 = 6.0;
/// A long unit holds some of any point's terms, so its match is divided by its number of terms to this power.
const POWER_OF_LENGTH: f32 = 0.25;

/// Sets [`Signal::Point`] to the log of the mean of 1 and the mean lift. `distinct_terms` has each candidate's terms,
/// in order.
pub(super) fn set_signals(
    matches: &QueryMatches<'_>,
    candidates: &mut [SearchCandidate],
    distinct_terms: &[Vec<Term>],
) {
    let points = &matches.query.points;
    let Some(best) = candidates.first().filter(|_| points.len() > 1) else { return };
    let odds: Vec<f32> = candidates.iter().map(|candidate| (candidate.score - best.score).exp()).collect();

    let mut mean_lifts = vec![0.0; candidates.len()];
    for point in points {
        for (mean, lift) in mean_lifts.iter_mut().zip(lifts(matches, point, distinct_terms, &odds)) {
            *mean += lift / points.len() as f32;
        }
    }
    for (candidate, mean_lift) in candidates.iter_mut().zip(mean_lifts) {
        candidate.signals[Signal::Point] = f32::midpoint(1.0, mean_lift).ln();
    }
}

/// One for each candidate. Their mean, weighed by `odds`, is 1.
fn lifts(matches: &QueryMatches<'_>, point: &[QueryTermId], distinct_terms: &[Vec<Term>], odds: &[f32]) -> Vec<f32> {
    let likenesses: Vec<f32> = distinct_terms.iter().map(|terms| likeness(matches, point, terms)).collect();
    let best = likenesses.iter().copied().fold(f32::MIN_POSITIVE, f32::max);
    let factors: Vec<f32> = likenesses.iter().map(|likeness| (WORTH_OF_BEST_MATCH * likeness / best).exp()).collect();
    let total: f32 = factors.iter().zip(odds).map(|(factor, odds)| factor * odds).sum();
    let mean = total / odds.iter().sum::<f32>();
    factors.into_iter().map(|factor| factor / mean).collect()
}

fn likeness(matches: &QueryMatches<'_>, point: &[QueryTermId], terms: &[Term]) -> f32 {
    let held = point.iter().filter(|&&term| terms.binary_search(&matches.query.term(term)).is_ok());
    let rarity: f32 = held.map(|&term| matches.rarity(term).among_units).sum();
    rarity / (terms.len() as f32 + 1.0).powf(POWER_OF_LENGTH)
}
