//! Orders the units of a tree by how well they match a query.

use super::bm25::Bm25;
use super::postings::Corpus;
use super::units::Form;
use super::words::Lexicon;
use crate::Result;
use crate::index::{FileId, Index};
use crate::outline::Span;

const MOST_RANKED: usize = 2000;

/// A function, or a passage of a class or a file.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ranked {
    pub file: FileId,
    /// The definition that these lines are, or are a passage of.
    pub definition: Option<u32>,
    pub lines: Span,
    pub score: f32,
}

/// What matches the query, best first.
pub(crate) fn rank(index: &Index, query: &str) -> Result<Vec<Ranked>> {
    let corpus = Corpus::of(index)?;
    let mut terms = Lexicon::default().terms(query);
    terms.sort_unstable();
    terms.dedup();
    let files = &corpus.files;
    let bm25 =
        Bm25::new(files.iter().map(|file| file.units.len()).sum(), files.iter().map(|file| file.length as usize).sum());
    let rarities: Vec<f32> =
        terms.iter().map(|&term| bm25.rarity(files.iter().map(|file| file.postings(term).len()).sum())).collect();
    let mut ranked = Vec::new();
    for (file, held) in index.ids().zip(files) {
        let mut scores = vec![0.0; held.units.len()];
        for (&term, rarity) in terms.iter().zip(&rarities) {
            for posting in held.postings(term) {
                let in_name = f32::from(posting.is_in_name());
                scores[posting.unit()] +=
                    rarity * (bm25.presence(posting.count(), held.units[posting.unit()].length) + in_name);
            }
        }
        let matched = held.units.iter().zip(scores).filter(|(unit, score)| *score > 0.0 && unit.form != Form::Imports);
        ranked.extend(matched.map(|(unit, score)| Ranked {
            file,
            definition: unit.definition,
            lines: unit.lines,
            score,
        }));
    }
    ranked.sort_by(|a, b| b.score.total_cmp(&a.score));
    ranked.truncate(MOST_RANKED);
    Ok(ranked)
}
