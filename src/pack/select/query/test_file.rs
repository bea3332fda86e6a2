//! Chooses what to show of the test file that would get the new case: its set-up and its nearest test.
//!
//! The imports and class headers that those need come with them, as they do with any candidate.

use super::matches::Match;
use crate::base::error::Result;
use crate::base::span::LineSpan;
use crate::base::text::whole_words;
use crate::index::TreeIndex;
use crate::index::words::{SearchUnit, UnitKind};
use crate::pack::select::regions::first_lines_within;
use crate::pack::select::{Candidate, Extent};
use crate::search::{Ranking, TestFile};

/// A test is near a change if it names one of this many of the best matches.
const NAMED_MATCHES: usize = 5;
/// How many tests are shown, and how many tokens of each test and of the set-up.
const FOR_CHANGE: Allowance = Allowance { tests: 1, tokens: 250 };
const FOR_WRITING_TESTS: Allowance = Allowance { tests: 5, tokens: 800 };
/// A unit with one of these words sets up the tests of its file.
#[rustfmt::skip]
const WORDS_FOR_SET_UP: [&str; 14] = [
    "Before", "BeforeEach", "SetUp", "SetupTest", "TestInitialize", "before", "beforeAll", "beforeEach", "fixture",
    "setUp", "setUpClass", "setUpTestData", "setup", "setup_method",
];
/// Such a word counts only on this many of a unit's first lines.
const LINES_THAT_TELL_SET_UP: u32 = 3;
/// A unit with less code than this is a comment or a stray line, and not a test.
const SMALLEST_TEST_TOKENS: u32 = 10;

struct Allowance {
    tests: usize,
    tokens: u32,
}

/// `test_files` are best first. A module of tests in the best match's own file goes before any of them.
pub(super) fn candidates(
    index: &TreeIndex,
    ranking: &Ranking<'_>,
    matches: &[Match],
    test_files: &[TestFile],
) -> Result<Option<Vec<Candidate>>> {
    let Some(best) = matches.first() else { return Ok(None) };
    let mut file = best.unit.file;
    let mut units: Vec<&SearchUnit> = index.file(file).terms()?.units().iter().collect();
    units.retain(|unit| unit.is_in_test_module && unit.kind == UnitKind::Function);
    if units.is_empty() {
        // A test that only shares some words with the query is no example, so it is left to the runners-up.
        let is_example = |test: &&TestFile| test.is_tied_to_matches || ranking.asks_for_tests();
        let Some(likeliest) = test_files.first().filter(is_example) else { return Ok(None) };
        file = likeliest.file;
        units = index.file(file).terms()?.units().iter().filter(|unit| unit.kind != UnitKind::Imports).collect();
    }

    let text = index.text(index.file(file))?;
    let is_set_up = |unit: &&SearchUnit| {
        let top = LineSpan::new(unit.lines.start, unit.lines.end.min(unit.lines.start + LINES_THAT_TELL_SET_UP));
        WORDS_FOR_SET_UP.iter().any(|word| whole_words(text.lines_at(top), word).next().is_some())
    };
    let (set_ups, tests): (Vec<&SearchUnit>, Vec<&SearchUnit>) = units.into_iter().partition(is_set_up);
    let allowance = if ranking.asks_for_tests() { FOR_WRITING_TESTS } else { FOR_CHANGE };

    let mut nearness: Vec<(f32, &SearchUnit)> = Vec::new();
    for unit in tests.into_iter().filter(|unit| unit.code_tokens >= SMALLEST_TEST_TOKENS) {
        // A test that must be cut is a worse example than one that is a little further off.
        let shown_share = (allowance.tokens as f32 / unit.tokens as f32).min(1.0);
        nearness.push((nearness_of(index, ranking, matches, text.lines_at(unit.lines)) * shown_share, unit));
    }
    nearness.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut shown: Vec<&SearchUnit> = nearness.into_iter().take(allowance.tests).map(|(_, unit)| unit).collect();
    // Of several set-ups, the one that serves a test is the last above it.
    let nearest_start = shown.first().map_or(u32::MAX, |nearest| nearest.lines.start);
    shown.extend(set_ups.into_iter().rfind(|unit| unit.lines.start < nearest_start));

    let outline = index.outline(file);
    let lines_to_show = shown.into_iter().map(|unit| first_lines_within(outline, unit.lines, allowance.tokens));
    let candidates = lines_to_show.filter(|lines| !lines.is_empty());
    Ok(Some(candidates.map(|lines| Candidate::of_lines(file, lines, Extent::Whole)).collect()))
}

/// How well a test's text matches the query, made greater by the chances of the best matches that it names.
fn nearness_of(index: &TreeIndex, ranking: &Ranking<'_>, matches: &[Match], test: &str) -> f32 {
    let mut named_share = 0.0;
    for found in matches.iter().take(NAMED_MATCHES) {
        let outline = index.outline(found.unit.file);
        let name = found.unit.definition.map_or("", |id| outline.str(outline.definition(id).name));
        if !name.is_empty() && whole_words(test, name).next().is_some() {
            named_share += found.chance / matches[0].chance;
        }
    }
    (1.0 + ranking.likeness(test)) * (1.0 + named_share)
}
