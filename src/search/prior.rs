//! The prior: a penalty for a unit that is not a function in the project's own code, such as a test, a document or a
//! passage. It does not depend on the unit's words.
//!
//! These values are set by hand. The other weights are fitted to examples whose right answer is always a function in
//! the project's own code, so fitted penalties would rule everything else out.

use super::candidate::SearchCandidate;
use super::query::Query;
use super::role::RoleGroup;
use super::signals::Signal;
use crate::index::words::UnitKind;

/// What is added to a score. `aside`, `test` and `text` are for the [`RoleGroup`] of the same name, where an *aside* is
/// an example, a benchmark or other people's code. `passage` is added as well if the unit is not a function.
#[derive(Clone, Copy)]
pub(super) struct UnitPriors {
    aside: f32,
    test: f32,
    text: f32,
    passage: f32,
}

/// A bug report asks for the code to change.
const FOR_REPORT: UnitPriors = UnitPriors { aside: -4.0, test: -6.0, text: -5.0, passage: -1.5 };
/// A brief query ([`Query::is_brief`]) may be about anything.
const FOR_BRIEF_QUERY: UnitPriors = UnitPriors { aside: -3.0, test: -4.0, text: -3.0, passage: -0.5 };

// A brief query that has one of these words asks for such files, and then nothing counts against them.
const WORDS_FOR_ASIDE: &str = "example sample demo benchmark vendored";
const WORDS_FOR_TEST: &str = "test fixture";
const WORDS_FOR_TEXT: &str = "docs documentation readme changelog guide tutorial license licence workflow";

/// The share of a role's penalty that is taken off if the query gives the file's path.
const LIFT_FOR_CITED_FILE: f32 = 0.5;

impl UnitPriors {
    pub fn for_query(query: &Query<'_>) -> Self {
        if !query.is_brief() {
            return FOR_REPORT;
        }
        let mut priors = FOR_BRIEF_QUERY;
        if query.has_any_of(WORDS_FOR_ASIDE) {
            priors.aside = 0.0;
        }
        if query.has_any_of(WORDS_FOR_TEST) {
            priors.test = 0.0;
        }
        if query.has_any_of(WORDS_FOR_TEXT) {
            priors.text = 0.0;
        }
        priors
    }

    /// The value of [`Signal::Prior`] for a candidate whose unit is of this kind.
    pub fn of(&self, candidate: &SearchCandidate, kind: UnitKind) -> f32 {
        let for_kind = if kind == UnitKind::Passage { self.passage } else { 0.0 };
        self.of_role(candidate.role, candidate.signals[Signal::CitedFile]) + for_kind
    }

    /// `cited` is how surely the query gives the file's path.
    pub fn of_role(&self, role: RoleGroup, cited: f32) -> f32 {
        let penalty = match role {
            RoleGroup::Source => 0.0,
            RoleGroup::Aside => self.aside,
            RoleGroup::Test => self.test,
            RoleGroup::Text => self.text,
        };
        penalty * (1.0 - cited * LIFT_FOR_CITED_FILE)
    }
}
