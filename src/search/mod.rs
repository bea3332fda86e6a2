//! Finds definitions by words or by pattern.

mod bm25;
mod exact;
mod hit;
mod pattern;
mod postings;
mod rank;
mod role;
mod tools;
mod units;
mod words;

use rustc_hash::FxHashSet;

pub use self::hit::{Hit, Match};
pub(crate) use self::postings::Corpus;
pub(crate) use self::rank::{Ranked, rank};
pub use self::tools::ToolHit;
use crate::{Index, Result};

impl Index {
    /// The definitions that best match a name, some words or a whole bug report, best first.
    pub fn search(&self, query: &str, limit: usize) -> Result<Vec<Hit>> {
        let ranked = rank(self, query)?;
        let mut seen = FxHashSet::default();
        let is_new = |found: &Ranked| seen.insert((found.file, found.definition.ok_or(found.lines)));
        let found = exact::named(self, query, &ranked).into_iter().chain(ranked).filter(is_new).take(limit);
        found.map(|found| Hit::new(self, found.file, found.definition, found.lines, found.score)).collect()
    }
}
