//! The second stage of ranking: finds the candidates in some files, and sets the signals that need only the query and
//! each file's own units.

use rayon::prelude::*;

use super::bm25::Bm25;
use super::candidate::SearchCandidate;
use super::citations::Citations;
use super::history::QueryHistory;
use super::prior::RolePriors;
use super::query::{QueryTermId, TermPair};
use super::rarity::QueryMatches;
use super::role::RoleGroup;
use super::searched::SearchedFiles;
use super::signals::{Signal, Signals};
use crate::base::id::{FileId, Id};
use crate::index::TreeIndex;
use crate::index::words::{FileTerms, SearchUnit, TermPostings, TreeUnitId, UnitId, UnitKind};

/// The size of these signals depends on the query and the tree. So each is divided by its best value among the
/// candidates, and that share is what is scored.
const RELATIVE_SIGNALS: [Signal; 6] =
    [Signal::Rarest, Signal::Words, Signal::Distinct, Signal::Name, Signal::File, Signal::Path];
/// Tests and docs repeat a report's words more than the code does. So a value that is not of source code is divided
/// by this when the best value is chosen. The unit's own value is not lowered, so its share can be above 1.
const NON_SOURCE_HANDICAP: f32 = 1.5;

/// The query's stress on the name of a unit's class counts only up to this much in [`Signal::Owner`].
const MAX_OWNER_STRESS: f32 = 2.0;
/// The rarity of a name that about one unit in 400 holds. Dividing by it brings [`Signal::Owner`] to about 1.
const RARE_NAME_RARITY: f32 = 6.0;
/// [`Signal::Docs`] is the log of all of a unit's tokens over those of its code. It reaches this cap when about two
/// thirds of the tokens are not code.
const MAX_DOCS_SIGNAL: f32 = 1.0;

/// Makes candidates of the units of files.
pub(super) struct CandidateFinder<'a> {
    index: &'a TreeIndex,
    matches: &'a QueryMatches<'a>,
    citations: &'a Citations,
    history: &'a QueryHistory,
    /// The best values of [`RELATIVE_SIGNALS`]. The first files that are searched set them.
    best: Option<Signals>,
}

/// One file, and its postings for each of the query's terms that it holds.
struct MatchedFile<'a> {
    id: FileId,
    terms: &'a FileTerms,
    postings: Vec<TermPostings<'a, QueryTermId>>,
}

impl<'a> CandidateFinder<'a> {
    pub fn new(
        index: &'a TreeIndex,
        matches: &'a QueryMatches<'a>,
        citations: &'a Citations,
        history: &'a QueryHistory,
    ) -> Self {
        Self { index, matches, citations, history, best: None }
    }

    /// The units of these files that could be results, with their first scores. There is one list for each file.
    pub fn find(&mut self, searched: &SearchedFiles<'_>, files: &[FileId]) -> Vec<Vec<SearchCandidate>> {
        let Self { index, matches, citations, history, .. } = *self;
        let mut by_file: Vec<Vec<SearchCandidate>> = files
            .par_iter()
            .map(|&id| {
                let terms = searched.file(id);
                let file = MatchedFile { id, terms, postings: terms.look_up_all(&matches.query.terms) };
                let mut of_file = file_signals(matches, citations, &file);
                history.set_signals(id, &mut of_file);
                candidates_in_file(index, matches, citations, &file, of_file)
            })
            .collect();

        let best = *self.best.get_or_insert_with(|| best_relative_signals(&by_file));
        let priors = RolePriors::for_query(&matches.query);
        by_file.par_iter_mut().flatten_iter().for_each(|candidate| {
            for signal in RELATIVE_SIGNALS {
                // A later file may hold a term that none of the first did, and must not be infinitely better for it.
                candidate.signals[signal] = (candidate.signals[signal] / best[signal]).min(NON_SOURCE_HANDICAP);
            }
            candidate.signals[Signal::Prior] = priors.of(candidate.role, candidate.signals[Signal::CitedFile]);
            candidate.rescore(&matches.weights);
        });
        by_file
    }
}

/// The best value of each of [`RELATIVE_SIGNALS`]. It is never zero, so that it can be divided by.
fn best_relative_signals(by_file: &[Vec<SearchCandidate>]) -> Signals {
    let mut best = Signals::default();
    for signal in RELATIVE_SIGNALS {
        best[signal] = f32::MIN_POSITIVE;
    }
    for candidate in by_file.iter().flatten() {
        let scale = if candidate.role == RoleGroup::Source { 1.0 } else { 1.0 / NON_SOURCE_HANDICAP };
        for signal in RELATIVE_SIGNALS {
            best[signal] = best[signal].max(candidate.signals[signal] * scale);
        }
    }
    best
}

fn candidates_in_file(
    index: &TreeIndex,
    matches: &QueryMatches<'_>,
    citations: &Citations,
    file: &MatchedFile<'_>,
    of_file: Signals,
) -> Vec<SearchCandidate> {
    let file_role = RoleGroup::of(index.file(file.id));
    let signals_by_unit = term_signals_by_unit(matches, file, of_file);
    let mut candidates = Vec::new();
    for (unit_id, unit) in file.terms.units_with_ids() {
        let mut signals = signals_by_unit[unit_id.index()];
        let role = if unit.is_in_test_module { RoleGroup::Test } else { file_role };
        let id = TreeUnitId { file: file.id, unit: unit_id };
        signals[Signal::Label] = citations.label_in_unit(id);
        if !is_candidate(unit_id, unit, role, &signals) {
            continue;
        }
        let log_code_tokens = (unit.code_tokens as f32 + 1.0).ln();
        let log_all_tokens = (unit.tokens as f32 + 1.0).ln();
        signals[Signal::Cited] = if has_qualified_name(matches, file, unit) { 1.0 } else { citations.of_unit(id) };
        signals[Signal::Owner] = stress_on_owner(matches, unit);
        signals[Signal::Size] = log_code_tokens;
        signals[Signal::Docs] = (log_all_tokens - log_code_tokens).min(MAX_DOCS_SIGNAL);
        signals[Signal::Passage] = f32::from(unit.kind == UnitKind::Passage);
        signals[Signal::Type] = f32::from(unit.kind == UnitKind::Passage && unit.owner.is_some());
        signals[Signal::Imports] = f32::from(unit.kind == UnitKind::Imports);
        candidates.push(SearchCandidate { id, role, signals, score: 0.0, copy_of: None });
    }
    candidates
}

/// Whether the query could need a unit of a searched file.
fn is_candidate(id: UnitId, unit: &SearchUnit, role: RoleGroup, signals: &Signals) -> bool {
    // The code that a change needs often has none of the query's words, so source needs no more than a searched file.
    if role == RoleGroup::Source {
        return true;
    }
    if unit.kind == UnitKind::Imports {
        return false;
    }
    if signals[Signal::Words] != 0.0 || signals[Signal::Label] > 0.0 || signals[Signal::CitedFile] > 0.0 {
        return true;
    }
    // A file whose path matches is represented by its first unit.
    id.index() == 0 && signals[Signal::Path] > 0.0
}

/// The signals that all of a file's units share.
fn file_signals(matches: &QueryMatches<'_>, citations: &Citations, file: &MatchedFile<'_>) -> Signals {
    let query = &matches.query;
    let file_terms = file.terms;
    let mut signals = Signals::default();
    for found in &file.postings {
        let count = found.postings.iter().map(|posting| posting.count()).sum();
        let presence = matches.file_bm25.presence(count, file_terms.term_count);
        signals[Signal::File] += query.weights(found.term).stress * matches.rarity(found.term).among_files * presence;
        if query.weights(found.term).is_in_title {
            signals[Signal::Title] += matches.rarity(found.term).among_files / matches.title_rarity;
        }
    }
    for &term in &file_terms.path_terms {
        if let Some(term) = query.find(term) {
            signals[Signal::Path] += query.weights(term).overall * matches.rarity(term).among_paths;
        }
    }
    signals[Signal::CitedFile] = citations.of_file(file.id);
    signals[Signal::Crowd] = (file_terms.units().len() as f32).ln();
    signals[Signal::FileSize] = (file_terms.term_count as f32).ln_1p();
    signals
}

/// For each unit of a file, the file's signals and those that come from the terms which the unit holds.
fn term_signals_by_unit(matches: &QueryMatches<'_>, file: &MatchedFile<'_>, of_file: Signals) -> Vec<Signals> {
    let file_terms = file.terms;
    let unit_count = file_terms.units().len();
    let within_file = Bm25::new(unit_count, file_terms.term_count as usize);

    let mut by_unit = vec![of_file; unit_count];
    for found in &file.postings {
        let weights = matches.query.weights(found.term);
        let rarity = matches.rarity(found.term);
        // A term that every unit of the file holds points to the file, and not to any unit of it.
        let distinctness = within_file.rarity(found.postings.len()) * rarity.among_units.sqrt();
        for posting in found.postings {
            let unit = file_terms.unit(posting.unit());
            let signals = &mut by_unit[posting.unit().index()];
            let presence = weights.overall * matches.unit_bm25.presence(posting.count(), unit.term_count);
            signals[Signal::Words] += presence * rarity.among_units;
            signals[Signal::Distinct] += presence * distinctness;
            signals[Signal::Rarest] = signals[Signal::Rarest].max(weights.overall * rarity.among_units.powi(2));
            if posting.is_in_name() {
                signals[Signal::Name] += weights.stress * rarity.among_names;
                signals[Signal::Coverage] += 1.0 / f32::from(unit.name_term_count);
            }
        }
    }
    by_unit
}

/// Whether the query has the unit's name straight after that of its class or its module, as in `Flask.run`.
fn has_qualified_name(matches: &QueryMatches<'_>, file: &MatchedFile<'_>, unit: &SearchUnit) -> bool {
    let Some(name) = unit.name else { return false };
    // The last term of a path stands for the file's name without its extension, such as `app` of `flask/app.py`.
    let module = file.terms.path_terms.last().copied();
    for qualifier in [unit.owner, module].into_iter().flatten() {
        if matches.query.qualified_names.contains(&TermPair { first: qualifier, second: name }) {
            return true;
        }
    }
    false
}

/// The value of [`Signal::Owner`]. It is about 1 if the unit's class has a rare name that the query stresses once.
fn stress_on_owner(matches: &QueryMatches<'_>, unit: &SearchUnit) -> f32 {
    let Some(owner) = unit.owner else { return 0.0 };
    let Some(term) = matches.query.find(owner) else { return 0.0 };
    let stress = matches.query.weights(term).stress.min(MAX_OWNER_STRESS);
    stress * matches.rarity(term).among_units / RARE_NAME_RARITY
}
