//! Looks a query's terms up in the word index, and works out how rare each one is.
//!
//! BM25 needs a set of documents, and ranking uses four: the units, their names, the files and their paths. A term has
//! a rarity (an inverse document frequency) in each. Only the last two can be counted without parsing every file. The
//! first two are estimated from the files' counts, so that a score never depends on which files have been parsed.

use super::bm25::Bm25;
use super::query::{Query, QueryTermId};
use super::signals::Weights;
use crate::base::error::Result;
use crate::base::id::Id;
use crate::index::TreeIndex;
use crate::index::words::{FileOccurrence, InvertedIndex, TermCount};

/// A file is taken to have one unit for each this many terms.
const TERMS_PER_UNIT: usize = 70;
/// A file that holds a term n times is taken to hold it in n to this power of its units, since repeats come in bursts.
const SPREAD_EXPONENT: f32 = 0.7;
/// Of the units that hold a term, this share is taken to have it in their names.
const SHARE_IN_NAMES: f32 = 0.1;

/// How rare a term is among units, among their names, among files and among their paths.
#[derive(Clone, Copy)]
pub(super) struct Rarity {
    pub among_units: f32,
    pub among_names: f32,
    pub among_files: f32,
    pub among_paths: f32,
}

/// A query, looked up in the word index.
pub(super) struct QueryMatches<'a> {
    pub terms: &'a InvertedIndex,
    pub query: Query<'a>,
    pub weights: Weights,
    /// The rarities among files of the title's terms that some file holds, added up.
    pub title_rarity: f32,
    /// BM25 with each unit as a document.
    pub unit_bm25: Bm25,
    /// BM25 with each file as a document.
    pub file_bm25: Bm25,
    /// By term of the query, the files that hold it in their text or their path.
    occurrences: Vec<Vec<FileOccurrence>>,
    /// By term of the query.
    rarities: Vec<Rarity>,
}

impl<'a> QueryMatches<'a> {
    pub fn new(index: &'a TreeIndex, query: Query<'a>) -> Result<Self> {
        let terms = index.terms()?;
        let total_length = terms.total_length();
        let unit_count = index.file_ids().map(|file| (terms.length_of(file) as usize).div_ceil(TERMS_PER_UNIT)).sum();
        let unit_bm25 = Bm25::new(unit_count, total_length);
        let file_bm25 = Bm25::new(index.file_count(), total_length);

        let occurrences: Vec<Vec<FileOccurrence>> =
            query.terms.iter().map(|&term| terms.occurrences_of(index, term)).collect();
        let rarities: Vec<Rarity> =
            occurrences.iter().map(|occurrences| rarity(unit_bm25, file_bm25, occurrences)).collect();
        let mut title_rarity = 0.0;
        for term in QueryTermId::all(query.terms.len()) {
            if query.weights(term).is_in_title && !occurrences[term.index()].is_empty() {
                title_rarity += rarities[term.index()].among_files;
            }
        }
        let weights = Weights::for_query_of(query.terms.len());
        Ok(Self { terms, query, weights, title_rarity, unit_bm25, file_bm25, occurrences, rarities })
    }

    pub fn occurrences_of(&self, term: QueryTermId) -> &[FileOccurrence] {
        &self.occurrences[term.index()]
    }

    pub fn rarity(&self, term: QueryTermId) -> Rarity {
        self.rarities[term.index()]
    }
}

fn rarity(unit_bm25: Bm25, file_bm25: Bm25, occurrences: &[FileOccurrence]) -> Rarity {
    let mut units = 0.0;
    let mut files = 0;
    let mut paths = 0;
    for &occurrence in occurrences {
        let count = TermCount::of(occurrence);
        units += f32::from(count.in_text()).powf(SPREAD_EXPONENT);
        files += usize::from(count.in_text() > 0);
        paths += usize::from(count.is_in_path());
    }
    Rarity {
        among_units: unit_bm25.rarity(units as usize),
        among_names: unit_bm25.rarity((units * SHARE_IN_NAMES).ceil() as usize),
        among_files: file_bm25.rarity(files),
        among_paths: file_bm25.rarity(paths),
    }
}
