//! The first stage of ranking: chooses the files that are worth parsing, by the word index alone.
//!
//! A file's score is a rough forecast of its best unit's. It has the signals of the model that a whole file has, with
//! their weights, and the BM25 of all the query's terms stands in for those of its units.

use rustc_hash::FxHashMap;

use super::citations::Citations;
use super::prior::RolePriors;
use super::query::QueryTermId;
use super::rarity::QueryMatches;
use super::role::RoleGroup;
use super::signals::{Signal, Signals};
use crate::base::id::{FileId, Id, with_ids};
use crate::index::TreeIndex;
use crate::index::words::TermCount;

const SHORTLISTED_FILES: usize = 150;
/// The best tests are added even if they are not among the best files, since they say which code a query is about.
const FEWEST_SHORTLISTED_TESTS: usize = 20;
/// The files of a shortlist hold at most this much text, unless the best alone has more.
const MOST_SHORTLISTED_BYTES: u64 = 24 << 20;

/// How well a file's text and path match the query, before they are compared with those of the best file.
#[derive(Clone, Copy, Default)]
struct FileMatch {
    all_terms: f32,
    stressed_terms: f32,
    path: f32,
}

struct ScoredFile {
    file: FileId,
    role: RoleGroup,
    score: f32,
    /// The part of the score that comes from its role.
    prior: f32,
}

pub(super) struct Shortlist {
    /// The best files, in the order of the tree.
    pub files: Vec<FileId>,
    /// For each test that matches at all, its score without the penalty for being one.
    pub test_scores: FxHashMap<FileId, f32>,
}

impl Shortlist {
    pub fn new(index: &TreeIndex, matches: &QueryMatches<'_>, citations: &Citations) -> Self {
        let mut scored = scored_files(index, matches, citations);
        scored.sort_unstable_by(|a, b| b.score.total_cmp(&a.score).then(a.file.cmp(&b.file)));

        let mut shortlist = Self { files: Vec::new(), test_scores: FxHashMap::default() };
        let mut chosen_bytes = 0;
        let mut chosen_tests = 0;
        for ScoredFile { file, role, score, prior } in scored {
            let is_test = role == RoleGroup::Test;
            if is_test {
                shortlist.test_scores.insert(file, score - prior);
            }
            let chosen = &mut shortlist.files;
            let is_wanted = chosen.len() < SHORTLISTED_FILES || (is_test && chosen_tests < FEWEST_SHORTLISTED_TESTS);
            let fits = chosen.is_empty() || chosen_bytes + index.size_of(file) <= MOST_SHORTLISTED_BYTES;
            if is_wanted && fits {
                chosen.push(file);
                chosen_bytes += index.size_of(file);
                chosen_tests += usize::from(is_test);
            }
        }
        shortlist.files.sort_unstable();
        shortlist
    }
}

/// Every file that holds one of the query's terms, or that the query cites.
fn scored_files(index: &TreeIndex, matches: &QueryMatches<'_>, citations: &Citations) -> Vec<ScoredFile> {
    let by_file = file_matches(index, matches);
    let mut best =
        FileMatch { all_terms: f32::MIN_POSITIVE, stressed_terms: f32::MIN_POSITIVE, path: f32::MIN_POSITIVE };
    for found in &by_file {
        best.all_terms = best.all_terms.max(found.all_terms);
        best.stressed_terms = best.stressed_terms.max(found.stressed_terms);
        best.path = best.path.max(found.path);
    }

    let priors = RolePriors::for_query(&matches.query);
    let mut scored = Vec::new();
    for (file, found) in with_ids::<FileId, _>(&by_file) {
        let cited = citations.of_file(file);
        let label = citations.label_in_file(file);
        if found.all_terms == 0.0 && found.path == 0.0 && cited == 0.0 && label == 0.0 {
            continue;
        }
        let role = RoleGroup::of(index.file(file));
        let mut signals = Signals::default();
        signals[Signal::Words] = found.all_terms / best.all_terms;
        signals[Signal::Distinct] = signals[Signal::Words];
        signals[Signal::File] = found.stressed_terms / best.stressed_terms;
        signals[Signal::Path] = found.path / best.path;
        signals[Signal::CitedFile] = cited;
        signals[Signal::Cited] = cited;
        signals[Signal::Label] = label;
        signals[Signal::Prior] = priors.of(role, cited);
        scored.push(ScoredFile { file, role, score: signals.score(&matches.weights), prior: signals[Signal::Prior] });
    }
    scored
}

/// By file.
fn file_matches(index: &TreeIndex, matches: &QueryMatches<'_>) -> Vec<FileMatch> {
    let mut by_file = vec![FileMatch::default(); index.file_count()];
    for term in QueryTermId::all(matches.query.terms.len()) {
        let weights = matches.query.weights(term);
        let rarity = matches.rarity(term);
        for &occurrence in matches.occurrences_of(term) {
            let count = TermCount::of(occurrence);
            let found = &mut by_file[occurrence.file.index()];
            let length = matches.terms.length_of(occurrence.file);
            let score = rarity.among_files * matches.file_bm25.presence(f32::from(count.in_text()), length);
            found.all_terms += weights.overall * score;
            found.stressed_terms += weights.stress * score;
            if count.is_in_path() {
                found.path += weights.overall * rarity.among_paths;
            }
        }
    }
    by_file
}
