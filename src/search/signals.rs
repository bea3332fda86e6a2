//! What is known about a unit for one query, and the linear model that makes a score of it.
//!
//! To add a signal, add a line to the list below, and set its value in the stage that has what it needs: `lexical` for
//! what a file's own units tell, `history` for what git tells, `propagation` and `surroundings` for what other
//! matches tell, and `rank` for what needs the unit's text. One that is to affect which files are parsed must also be
//! set in `shortlist`.
//! Then fit the weights again with `benches/localize/fit.py`, which writes them here, and add the signal
//! to the table in `docs/search.md`.
//!
//! A signal whose scale depends on the query, as BM25's does, also goes in `lexical`'s `RELATIVE_SIGNALS`. The word
//! index knows only how often a unit holds a term and whether its name does. A signal about any other part of a unit,
//! such as its doc comment, must read the text in `rank`, or be recorded in `index/words/postings.rs`.
//!
//! A query *stresses* a term by writing it as code in its prose, or by having it in its title, which is its first line.

use std::ops::{Index, IndexMut};

use super::hit::Reason;

/// A query of up to this many terms has the weights for a short one, and a query of this many those for a long one.
const SHORT_QUERY_TERMS: f32 = 6.0;
const LONG_QUERY_TERMS: f32 = 60.0;

struct SignalWeight {
    /// The signal's name in an explanation.
    name: &'static str,
    for_short_query: f32,
    for_long_query: f32,
}

/// Makes the enum `Signal` and the table `WEIGHTS` from one list, so that the two are always in the same order.
macro_rules! signals {
    ($($(#[$doc:meta])* $signal:ident: $name:literal, $short:literal, $long:literal;)*) => {
        /// One feature of the model.
        #[derive(Clone, Copy)]
        pub(super) enum Signal {
            $($(#[$doc])* $signal,)*
        }

        const WEIGHTS: &[SignalWeight] =
            &[$(SignalWeight { name: $name, for_short_query: $short, for_long_query: $long },)*];
    };
}

signals! {
    /// BM25 of the unit.
    Words: "words", 1.06, 1.13;
    /// BM25 of the unit, with each term also weighted by how few of the units in the same file hold it.
    Distinct: "distinct", 1.92, 2.18;
    /// The rarest of the terms that the unit holds.
    Rarest: "rarest", 0.17, 0.45;
    /// The stressed terms in the unit's name. Its weights are set by hand: a change is seldom in the function that its
    /// query names, but whoever searches for a name expects to see it.
    Name: "name", 0.30, 0.40;
    /// The share of the terms in the unit's name that the query has.
    Coverage: "coverage", 0.49, 0.76;
    /// Whether the query stresses the name of the unit's class.
    Owner: "owner", 0.14, 0.39;
    /// Whether the query has the unit's qualified name, its line or its frame of a stack trace.
    Cited: "cited", 1.74, 1.13;
    /// Whether the unit shows a text that the query quotes. Too few tasks quote one to fit its weights.
    Label: "label", 4.00, 2.00;
    /// The pairs of neighbouring terms that the unit shares with the query.
    Phrases: "phrases", 0.57, 0.38;
    /// Whether the unit is among the best matches for one line of the query, taken alone.
    Point: "point", 0.58, 0.21;
    /// BM25 of the unit's file, for the stressed terms.
    File: "file", 1.39, 1.60;
    /// The share of the title's terms that the file holds, by their rarity.
    Title: "title", 0.67, 0.75;
    /// The query's terms in the file's path.
    Path: "path", 1.38, 1.14;
    /// Whether the query gives the file's path.
    CitedFile: "cited_file", 1.46, 1.37;
    /// The log of the unit's tokens of code.
    Size: "size", 0.70, 0.47;
    /// How much of the unit is documentation.
    Docs: "docs", -0.41, -1.26;
    /// Whether the unit is neither a function nor imports.
    Passage: "passage", -0.08, -0.13;
    /// Whether the unit is a passage of a class or a type.
    Type: "type", -0.37, -1.04;
    /// Whether the unit is a file's imports.
    Imports: "imports", 0.64, 0.13;
    /// The log of the number of units in the file.
    Crowd: "crowd", -0.24, -0.21;
    /// The log of the file's length.
    FileSize: "file_size", -0.37, -0.34;
    /// Whether commits whose messages read like the query changed the file.
    Messages: "messages", 0.18, 0.13;
    /// The same, for the latest few dozen commits.
    RecentMessages: "recent_messages", 0.50, 0.22;
    /// Whether the best matches are in the unit's file.
    SameFile: "same_file", 1.07, 0.57;
    /// Whether the best matches are just above or below the unit.
    Adjacent: "adjacent", 0.28, 0.07;
    /// Whether the unit names the best matches.
    NamesMatch: "names_match", 0.37, 0.09;
    /// Whether the file has changed in the same commits as those of the best matches.
    CoChange: "co_change", 1.09, 0.98;
    /// Whether the best matches, or the best matching tests, import the unit's file.
    Imported: "imported", 0.43, 1.04;
    /// Whether the best matches use the unit.
    Used: "used", 0.63, 0.45;
    /// Whether the best matches use any part of the unit's class.
    OwnerUsed: "owner_used", 0.08, 0.48;
    /// Whether a better match is nearly the same. Its weights are set by hand, since a pack is better off naming it.
    Copy: "copy", -1.00, -1.00;
    /// The penalty for being a test, a document or anything else but the project's own code.
    Prior: "prior", 1.00, 1.00;
}

/// The weight of each [`Signal`] for one query.
pub(super) struct Weights([f32; WEIGHTS.len()]);

impl Weights {
    /// Between a short query and a long one, the weights move with the log of the number of terms.
    pub fn for_query_of(term_count: usize) -> Self {
        let range = (LONG_QUERY_TERMS / SHORT_QUERY_TERMS).ln();
        let longness = ((term_count as f32 / SHORT_QUERY_TERMS).ln() / range).clamp(0.0, 1.0);
        let between =
            |weight: &SignalWeight| weight.for_short_query * (1.0 - longness) + weight.for_long_query * longness;
        Self(std::array::from_fn(|signal| between(&WEIGHTS[signal])))
    }
}

/// A value for each [`Signal`]. One that has not been set is zero.
#[derive(Clone, Copy, Debug)]
pub(super) struct Signals([f32; WEIGHTS.len()]);

impl Default for Signals {
    fn default() -> Self {
        Self([0.0; WEIGHTS.len()])
    }
}

impl Signals {
    /// The weighted sum. Up to a constant, it is the log of the odds that the unit is what the query needs.
    pub fn score(&self, weights: &Weights) -> f32 {
        self.0.iter().zip(weights.0).map(|(value, weight)| value * weight).sum()
    }

    /// The signals that are not zero.
    pub fn reasons(&self, weights: &Weights) -> Vec<Reason> {
        let mut reasons = Vec::new();
        for ((&value, weight), signal) in self.0.iter().zip(weights.0).zip(WEIGHTS) {
            if value != 0.0 {
                reasons.push(Reason { signal: signal.name, value, weight });
            }
        }
        reasons
    }
}

impl Index<Signal> for Signals {
    type Output = f32;

    fn index(&self, signal: Signal) -> &f32 {
        &self.0[signal as usize]
    }
}

impl IndexMut<Signal> for Signals {
    fn index_mut(&mut self, signal: Signal) -> &mut f32 {
        &mut self.0[signal as usize]
    }
}
