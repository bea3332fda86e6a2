//! Orders the units of a tree by the odds that a query needs them.
//!
//! There are four stages. The first chooses files, and each of the others sets more signals and scores the candidates
//! again:
//!
//! 1. `shortlist` ranks the files by the word index. Only the best of them are parsed.
//! 2. `lexical` finds the candidates in those files by the query's words, and `history` adds what git knows of them.
//! 3. `propagation` favours what the best of them use or import, and `surroundings` what is near them. Both may add files.
//! 4. The text of the best few hundred is read, for the query's `phrases` and for `copies` of one another.
//!    `points` then favours the best matches for each line of the query.

use std::thread;

use rayon::prelude::*;

use super::candidate::{SearchCandidate, top_candidates};
use super::citations::Citations;
use super::copies;
use super::history::QueryHistory;
use super::lexical::CandidateFinder;
use super::phrases::shared_phrases;
use super::points;
use super::propagation::Relevance;
use super::query::Query;
use super::rarity::QueryMatches;
use super::searched::SearchedFiles;
use super::shortlist::Shortlist;
use super::signals::{Signal, Signals, Weights};
use crate::base::error::Result;
use crate::base::id::{FileId, LocalId};
use crate::base::span::LineSpan;
use crate::index::TreeIndex;
use crate::index::words::{SearchUnit, Term, TreeUnitId, UnitKind, terms};

const MAX_RESULTS: usize = 2000;
/// How many of the best candidates have their text read.
const MAX_READ: usize = 300;
/// A unit whose [`Signal::Used`] is above this is a result of a brief query even if it holds none of its words.
/// The signal gets this high when the relevance that `propagation` passes to the unit is about 0.03.
const STRONGLY_USED: f32 = 0.7;

/// A function, or a passage of a class or a file, that a query may need.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RankedUnit {
    pub file: FileId,
    pub is_imports: bool,
    /// The definition that these lines are, or are a passage of.
    pub definition: Option<LocalId>,
    /// Whether that definition's name stands on these lines.
    pub holds_name: bool,
    pub lines: LineSpan,
    pub tokens: u32,
    /// Up to a constant, the log of the odds that the query needs it.
    pub score: f32,
    /// Whether a search shows it. Imports, and code that is only near a match, serve a change but answer no question.
    pub is_result: bool,
    /// A better unit that is nearly the same.
    pub copy_of: Option<TreeUnitId>,
}

/// The units that a query may need, with all that was learned in finding them.
pub(crate) struct Ranking<'a> {
    /// Best first. The outlines of their files may not have been loaded.
    pub units: Vec<RankedUnit>,
    /// One for each of `units`.
    pub(super) signals: Vec<Signals>,
    pub(super) index: &'a TreeIndex,
    pub(super) matches: QueryMatches<'a>,
    pub(super) shortlist: Shortlist,
    pub(super) history: QueryHistory,
    searched: SearchedFiles<'a>,
}

impl<'a> Ranking<'a> {
    /// Runs the four stages.
    pub fn new(index: &'a TreeIndex, query: &'a str) -> Result<Self> {
        thread::scope(|scope| {
            // Git is another process, so it can work while the shortlist is chosen and parsed.
            let commits = scope.spawn(|| index.past_commits());
            let matches = QueryMatches::new(index, Query::new(query))?;
            let citations = Citations::new(index, &matches.query)?;
            let shortlist = Shortlist::new(index, &matches, &citations);
            let mut searched = SearchedFiles::default();
            searched.add(index, &shortlist.files)?;
            let history = QueryHistory::new(commits.join().expect("reading history does not panic"), &matches.query);

            let mut ranking =
                Self { units: Vec::new(), signals: Vec::new(), index, matches, shortlist, history, searched };
            let candidates = ranking.best_candidates(&citations)?;
            ranking.finish(candidates)?;
            Ok(ranking)
        })
    }

    /// The second and third stages.
    fn best_candidates(&mut self, citations: &Citations) -> Result<Vec<SearchCandidate>> {
        let Self { index, matches, history, searched, shortlist, .. } = self;
        let mut finder = CandidateFinder::new(index, matches, citations, history);
        let mut by_file = finder.find(searched, &shortlist.files);

        let relevance = Relevance::spread(index, searched, history, &by_file)?;
        let neighbours = relevance.neighbouring_files(index, searched);
        searched.add(index, &neighbours)?;
        by_file.extend(finder.find(searched, &neighbours));
        relevance.add_signals(index, searched, &matches.weights, &mut by_file);
        Ok(top_candidates(by_file.iter().flatten(), MAX_RESULTS))
    }

    /// The fourth stage.
    fn finish(&mut self, mut candidates: Vec<SearchCandidate>) -> Result<()> {
        let weights = &self.matches.weights;
        let read_count = candidates.len().min(MAX_READ);
        let best = &mut candidates[..read_count];
        let distinct_terms: Vec<Vec<Term>> =
            best.par_iter_mut().map(|candidate| self.read_text(candidate)).collect::<Result<_>>()?;
        points::set_signals(&self.matches, best, &distinct_terms);
        for (position, original) in copies::originals(&distinct_terms).into_iter().enumerate() {
            if let Some(original) = original {
                best[position].copy_of = Some(best[original].id);
                best[position].signals[Signal::Copy] = 1.0;
            }
            best[position].rescore(weights);
        }
        candidates.sort_by(|a, b| b.score.total_cmp(&a.score));
        self.units = candidates.iter().map(|candidate| self.to_ranked_unit(candidate)).collect();
        self.signals = candidates.iter().map(|candidate| candidate.signals).collect();
        Ok(())
    }

    /// Sets the signal of phrases, and gives the unit's different terms in order.
    fn read_text(&self, candidate: &mut SearchCandidate) -> Result<Vec<Term>> {
        let text = self.index.text(self.index.file(candidate.id.file))?;
        let mut terms = terms(text.lines_at(self.searched.unit(candidate.id).lines));
        candidate.signals[Signal::Phrases] = shared_phrases(&self.matches, &terms);
        terms.sort_unstable();
        terms.dedup();
        Ok(terms)
    }

    fn to_ranked_unit(&self, candidate: &SearchCandidate) -> RankedUnit {
        let &SearchCandidate { id, score, copy_of, .. } = candidate;
        let &SearchUnit { kind, definition, holds_name, lines, tokens, .. } = self.searched.unit(id);
        let needs_evidence = self.matches.query.is_brief();
        let is_imports = kind == UnitKind::Imports;
        let is_result = !is_imports && (!needs_evidence || has_own_evidence(&candidate.signals));
        RankedUnit { file: id.file, is_imports, definition, holds_name, lines, tokens, score, is_result, copy_of }
    }

    /// The units that a search shows, best first.
    pub fn results(&self) -> impl Iterator<Item = &RankedUnit> {
        self.units.iter().filter(|unit| unit.is_result)
    }

    /// For each of the units, its share of all their odds. Were the query to need just one, this would be its chance.
    pub fn chances(&self) -> Vec<f32> {
        let Some(best) = self.units.first() else { return Vec::new() };
        let odds: Vec<f32> = self.units.iter().map(|unit| (unit.score - best.score).exp()).collect();
        let total: f32 = odds.iter().sum();
        odds.into_iter().map(|odds| odds / total).collect()
    }

    pub fn unit(&self, id: TreeUnitId) -> &SearchUnit {
        self.searched.unit(id)
    }

    /// How many different terms the query has.
    pub fn term_count(&self) -> usize {
        self.matches.query.terms.len()
    }

    /// How well some text matches the query. The number serves only to compare texts of about one length.
    pub fn likeness(&self, text: &str) -> f32 {
        let mut found: Vec<_> = terms(text).into_iter().filter_map(|term| self.matches.query.find(term)).collect();
        found.sort_unstable();
        found.dedup();
        let worth = |term| self.matches.query.weights(term).overall * self.matches.rarity(term).among_units.powi(2);
        found.into_iter().map(worth).sum()
    }

    /// If the query is nothing but a name, such as `run` or `Flask.run`, this gives its definitions. Each has the best
    /// score of the ranking.
    pub fn exact_name_matches(&self) -> Result<Vec<RankedUnit>> {
        let name = self.matches.query.text.trim().trim_matches('`');
        if name.contains(char::is_whitespace) {
            return Ok(Vec::new());
        }
        let score = self.units.first().map_or(0.0, |best| best.score);
        let mut found = Vec::new();
        for id in self.index.likeliest_definitions_named(name)? {
            let lines = self.index.definition(id).lines;
            found.push(RankedUnit {
                file: id.file,
                is_imports: false,
                definition: Some(id.local),
                holds_name: true,
                lines,
                tokens: self.index.outline(id.file).tokens(lines),
                score,
                is_result: true,
                copy_of: None,
            });
        }
        Ok(found)
    }

    pub(super) fn weights(&self) -> &Weights {
        &self.matches.weights
    }
}

/// Whether a unit has more to do with the query than being in a file that matches it. Whoever types a few words
/// expects each result to show why it is one.
fn has_own_evidence(signals: &Signals) -> bool {
    let holds_a_word = signals[Signal::Words] > 0.0;
    let is_cited = signals[Signal::Cited] > 0.0 || signals[Signal::CitedFile] > 0.0 || signals[Signal::Label] > 0.0;
    let is_strongly_used = signals[Signal::Used] > STRONGLY_USED;
    // A file may be named for a word that its text never uses. `Path` is at least 1 for the best matching path, and
    // `File` is 0 if the text has none of the terms that the query writes as code or has in its first line. Such a file
    // would otherwise have no result at all.
    let matches_by_path_alone = signals[Signal::Path] >= 1.0 && signals[Signal::File] == 0.0;
    holds_a_word || is_cited || is_strongly_used || matches_by_path_alone
}
