//! What is known about a unit for one query, and the linear model that makes a score of it.
//!
//! To add a signal, add a line to the list below, and set its value in the stage that has what it needs: `lexical` for
//! what a file's own units tell, `propagation` for what other matches tell, and `rank` for what needs the
//! unit's text. Then fit the weights again with `benches/localize/fit.py`, which prints them, and add the signal
//! to the table in `docs/search.md`.
//!
//! A signal whose scale depends on the query, as BM25's does, also goes in `lexical`'s `RELATIVE_SIGNALS`. The word
//! index knows only how often a unit holds a term and whether its name does. A signal about any other part of a unit,
//! such as its doc comment, must read the text in `rank`, or be recorded in `index/words/postings.rs`.
//!
//! A query *stresses* a term by writing it as code in its prose, or by having it in its title, which is its first line.

use std::ops::{Index, IndexMut};

use super::hit::Reason;

struct SignalWeight {
    /// The signal's name in an explanation.
    name: &'static str,
    weight: f32,
}

/// Makes the enum `Signal` and the table `WEIGHTS` from one list, so that the two are always in the same order.
macro_rules! signals {
    ($($(#[$doc:meta])* $signal:ident: $name:literal, $weight:literal;)*) => {
        /// One feature of the model.
        #[derive(Clone, Copy)]
        pub(super) enum Signal {
            $($(#[$doc])* $signal,)*
        }

        const WEIGHTS: &[SignalWeight] = &[$(SignalWeight { name: $name, weight: $weight },)*];
    };
}

signals! {
    /// BM25 of the unit.
    Words: "words", 1.3;
    /// BM25 of the unit, with each term also weighted by how few of the units in the same file hold it.
    Distinct: "distinct", 3.7;
    /// The stressed terms in the unit's name.
    Name: "name", 1.2;
    /// The share of the terms in the unit's name that the query has.
    Coverage: "coverage", 0.7;
    /// Whether the query stresses the name of the unit's class.
    Owner: "owner", 0.4;
    /// Whether the query has the unit's qualified name, its line or its frame of a stack trace.
    Cited: "cited", 1.0;
    /// The pairs of neighbouring terms that the unit shares with the query.
    Phrases: "phrases", 0.6;
    /// BM25 of the unit's file, for the stressed terms.
    File: "file", 3.6;
    /// The query's terms in the file's path.
    Path: "path", 1.4;
    /// Whether the query gives the file's path.
    CitedFile: "cited_file", 1.3;
    /// The log of the unit's tokens of code.
    Size: "size", 0.4;
    /// How much of the unit is documentation.
    Docs: "docs", -1.8;
    /// The log of the number of units in the file.
    Crowd: "crowd", -0.5;
    /// Whether the best matches are in the unit's class.
    Siblings: "siblings", 0.7;
    /// Whether the best matches, or the best matching tests, import the unit's file.
    Imported: "imported", 1.4;
    /// Whether the best matches use the unit.
    Used: "used", 0.3;
    /// Whether the best matches use any part of the unit's class.
    OwnerUsed: "owner_used", 0.6;
    /// The penalty for being a test, a document, a passage or anything else but a function in the project's own code.
    Prior: "prior", 1.0;
}

/// A value for each [`Signal`]. One that has not been set is zero.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Signals([f32; WEIGHTS.len()]);

impl Signals {
    /// The weighted sum. Up to a constant, it is the log of the odds that the unit is what the query needs.
    pub fn score(&self) -> f32 {
        self.0.iter().zip(WEIGHTS).map(|(value, signal)| value * signal.weight).sum()
    }

    /// The signals that are not zero.
    pub fn reasons(&self) -> Vec<Reason> {
        let mut reasons = Vec::new();
        for (&value, signal) in self.0.iter().zip(WEIGHTS) {
            if value != 0.0 {
                reasons.push(Reason { signal: signal.name, value, weight: signal.weight });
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
