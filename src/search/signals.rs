//! What is known about a unit for one query, and the weights that make a score of it.

use std::ops::{Index, IndexMut};

use super::hit::Reason;

/// docs/search.md says what each one measures.
#[derive(Clone, Copy)]
pub(super) enum Signal {
    Words,
    Distinct,
    Name,
    Coverage,
    Owner,
    Cited,
    Phrases,
    File,
    Path,
    CitedFile,
    Size,
    Docs,
    Crowd,
    Siblings,
    Imported,
    Used,
    OwnerUsed,
    Prior,
}

/// In the order of `Signal`. benches/localize/fit.py prints these.
const WEIGHTS: [(&str, f32); 18] = [
    ("words", 1.3),
    ("distinct", 3.7),
    ("name", 1.2),
    ("coverage", 0.7),
    ("owner", 0.4),
    ("cited", 1.0),
    ("phrases", 0.6),
    ("file", 3.6),
    ("path", 1.4),
    ("cited_file", 1.3),
    ("size", 0.4),
    ("docs", -1.8),
    ("crowd", -0.5),
    ("siblings", 0.7),
    ("imported", 1.4),
    ("used", 0.3),
    ("owner_used", 0.6),
    ("prior", 1.0),
];

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Signals([f32; WEIGHTS.len()]);

impl Signals {
    /// The log of the odds that the unit is what the query needs, but for a constant.
    pub fn score(&self) -> f32 {
        self.0.iter().zip(WEIGHTS).map(|(value, (_, weight))| value * weight).sum()
    }

    pub fn reasons(&self) -> Vec<Reason> {
        let reasons = self.0.iter().zip(WEIGHTS).map(|(&value, (signal, weight))| Reason { signal, value, weight });
        reasons.filter(|reason| reason.value != 0.0).collect()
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
