//! Finds the test files that a change for a query would most likely add a case to.
//!
//! A test is seldom found by the query's words alone, since it tests what the code does and not what went wrong. So it
//! is also found by the best matches: it is named after their file, it names them, or it has changed with them.

use rustc_hash::FxHashSet;

use super::prior::asks_for_tests;
use super::rank::Ranking;
use super::relevance::RelevanceTotals;
use super::role::{RoleGroup, is_code};
use crate::base::id::FileId;
use crate::base::paths::{folder_of, name_of};
use crate::index::words::{Term, TermCount, identifier_parts, name_term};

/// The tests of this many of the best matches are looked for.
const TESTED_MATCHES: usize = 30;
/// A test's name is its subject's with some of these words.
const WORDS_FOR_TEST: [&str; 6] = ["test", "tests", "spec", "unit", "it", "e2e"];
/// A file with one of these names is known by its folder's.
const NAMES_OF_NO_SUBJECT: [&str; 7] = ["", "base", "index", "init", "lib", "main", "mod"];

// The weights of the evidence. They are rounded from a softmax that was fitted to the tests that real changes edited.
const WORDS_WEIGHT: f32 = 1.3;
const NAMED_AFTER_WEIGHT: f32 = 0.25;
const NAMING_WEIGHT: f32 = 0.4;
const CO_CHANGE_WEIGHT: f32 = 0.7;
const SAME_FOLDER_WEIGHT: f32 = 0.2;
/// Relevance counts by the log of one plus this many times itself.
const SENSITIVITY: f32 = 100.0;
/// A test to which the best matches pass less relevance than this has only words in common with the query.
const LEAST_TIE: f32 = 0.03;

#[derive(Clone, Copy)]
pub(crate) struct TestFile {
    pub file: FileId,
    /// Whether the best matches lead to it, and not only the query's words.
    pub is_tied_to_matches: bool,
}

/// The relevance that each kind of evidence brings to each test file.
struct TestEvidence {
    named_after: RelevanceTotals<FileId>,
    naming: RelevanceTotals<FileId>,
    changed_together: RelevanceTotals<FileId>,
}

impl Ranking<'_> {
    pub fn asks_for_tests(&self) -> bool {
        asks_for_tests(&self.matches.query)
    }

    /// At most `count` files, best first.
    pub fn likeliest_test_files(&self, count: usize) -> Vec<TestFile> {
        let mut files = RelevanceTotals::new();
        let mut folders = RelevanceTotals::new();
        let mut evidence = TestEvidence {
            named_after: RelevanceTotals::new(),
            naming: RelevanceTotals::new(),
            changed_together: RelevanceTotals::new(),
        };
        for (unit, chance) in self.units.iter().zip(self.chances()).take(TESTED_MATCHES) {
            files.add(unit.file, chance);
            folders.add(folder_of(self.index.file(unit.file).path()), chance);
            if let Some(id) = unit.definition {
                let outline = self.index.outline(unit.file);
                let tests = self.tests_with(name_term(outline.str(outline.definition(id).name)), |_| true);
                evidence.naming.share(&tests, chance);
            }
        }
        for (file, chance) in files.best_first() {
            evidence.named_after.share(&self.tests_named_after(file), chance);
            self.history.for_each_companion(file, |other, share| evidence.changed_together.add(other, share * chance));
        }

        let mut tests: FxHashSet<FileId> = self.shortlist.test_scores.keys().copied().collect();
        for totals in [&evidence.named_after, &evidence.naming, &evidence.changed_together] {
            tests.extend(totals.keys());
        }
        let mut scores = RelevanceTotals::new();
        let worth = |relevance: f32| (relevance * SENSITIVITY).ln_1p();
        for test in tests.into_iter().filter(|&file| self.is_test_code(file)) {
            let words = self.shortlist.test_scores.get(&test).copied().unwrap_or(0.0);
            let score = WORDS_WEIGHT * words
                + NAMED_AFTER_WEIGHT * worth(evidence.named_after.get(test))
                + NAMING_WEIGHT * worth(evidence.naming.get(test))
                + CO_CHANGE_WEIGHT * worth(evidence.changed_together.get(test))
                + SAME_FOLDER_WEIGHT * worth(folders.get(folder_of(self.index.file(test).path())));
            scores.add(test, score);
        }
        let is_tied = |test| {
            evidence.named_after.get(test) + evidence.naming.get(test) + evidence.changed_together.get(test)
                >= LEAST_TIE
        };
        let best = scores.best_first().into_iter().take(count);
        best.map(|(file, _)| TestFile { file, is_tied_to_matches: is_tied(file) }).collect()
    }

    fn is_test_code(&self, file: FileId) -> bool {
        let file = self.index.file(file);
        RoleGroup::of(file) == RoleGroup::Test && is_code(file)
    }

    /// The test files that hold a term in a way that `counts`.
    fn tests_with(&self, term: Option<Term>, counts: impl Fn(TermCount) -> bool) -> Vec<FileId> {
        let Some(term) = term else { return Vec::new() };
        let occurrences = self.matches.terms.occurrences_of(self.index, term).into_iter();
        let files = occurrences.filter(|&found| counts(TermCount::of(found))).map(|found| found.file);
        files.filter(|&file| self.is_test_code(file)).collect()
    }

    /// Of several such tests, only those whose folders have the most names in common with the file's.
    fn tests_named_after(&self, file: FileId) -> Vec<FileId> {
        let path = self.index.file(file).path();
        let subject = subject_of(path);
        let mut tests = self.tests_with(subject.iter().rev().find_map(|word| name_term(word)), TermCount::is_in_path);
        tests.retain(|&test| subject_of(self.index.file(test).path()) == subject);

        let shared_folders = |test: FileId| {
            let names = folder_of(self.index.file(test).path()).split('/');
            names.filter(|&name| folder_of(path).split('/').any(|own| own == name)).count()
        };
        let most = tests.iter().map(|&test| shared_folders(test)).max();
        tests.retain(|&test| Some(shared_folders(test)) == most);
        tests
    }
}

/// The words of a file's name in lower case, without those that make it a test's. `ShopCartTest.java`,
/// `test_shop_cart.py` and `shop-cart/index.js` all give `shop` and `cart`.
fn subject_of(path: &str) -> Vec<String> {
    let words = words_of_name(name_of(path).split('.').next().unwrap_or_default());
    if NAMES_OF_NO_SUBJECT.contains(&words.concat().as_str()) { words_of_name(name_of(folder_of(path))) } else { words }
}

fn words_of_name(name: &str) -> Vec<String> {
    let parts = name.split('-').flat_map(identifier_parts).map(str::to_lowercase);
    parts.filter(|word| !WORDS_FOR_TEST.contains(&word.as_str())).collect()
}
