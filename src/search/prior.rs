//! The prior: a penalty for a unit that is not in the project's own code, such as a test or a document. It does not
//! depend on the unit's words.
//!
//! These values are set by hand. The other weights are fitted to examples whose right answer is always in the project's
//! own code, so fitted penalties would rule everything else out.

use super::query::Query;
use super::role::RoleGroup;

/// What is added to a score, for each [`RoleGroup`] of the same name.
#[derive(Clone, Copy)]
pub(super) struct RolePriors {
    declarative: f32,
    aside: f32,
    test: f32,
    translation: f32,
    text: f32,
}

/// A bug report asks for the code to change.
const FOR_REPORT: RolePriors = RolePriors { declarative: -3.0, aside: -4.0, test: -6.0, translation: -4.0, text: -5.5 };
/// A brief query ([`Query::is_brief`]) may be about anything.
const FOR_BRIEF_QUERY: RolePriors =
    RolePriors { declarative: -2.0, aside: -3.0, test: -4.5, translation: -3.5, text: -4.0 };

// A query whose title has one of these words asks for such files, and then less or nothing counts against them.
const WORDS_FOR_DECLARATIVE: &str = "schema migration sql index column table css style stylesheet color theme font \
    margin padding config configuration docker dockerfile dependency workflow ci";
const WORDS_FOR_ASIDE: &str = "example sample demo benchmark vendored generated";
const WORDS_FOR_TEST: &str = "test fixture";
const WORDS_FOR_TRANSLATION: &str = "translation translate locale localization localisation language i18n l10n";
const WORDS_FOR_TEXT: &str = "docs documentation readme changelog guide tutorial license licence";

/// The share of a role's penalty that stays if a report's title asks for the role. A report often has such a word and
/// is still about the code, as "the test client loses cookies" is.
const KEPT_IN_REPORT: f32 = 0.6;
/// The share of a role's penalty that is taken off if the query gives the file's path.
const LIFT_FOR_CITED_FILE: f32 = 0.5;

impl RolePriors {
    pub fn for_query(query: &Query<'_>) -> Self {
        let mut priors = if query.is_brief() { FOR_BRIEF_QUERY } else { FOR_REPORT };
        let kept_share = if query.is_brief() { 0.0 } else { KEPT_IN_REPORT };
        for (prior, words) in [
            (&mut priors.declarative, WORDS_FOR_DECLARATIVE),
            (&mut priors.aside, WORDS_FOR_ASIDE),
            (&mut priors.test, WORDS_FOR_TEST),
            (&mut priors.text, WORDS_FOR_TEXT),
        ] {
            if query.has_any_in_title(words) {
                *prior *= kept_share;
            }
        }
        if query.has_any_in_title(WORDS_FOR_TRANSLATION) {
            priors.translation = 0.0;
        }
        priors
    }

    /// `cited` is how surely the query gives the file's path.
    pub fn of(&self, role: RoleGroup, cited: f32) -> f32 {
        let penalty = match role {
            RoleGroup::Source => 0.0,
            RoleGroup::Declarative => self.declarative,
            RoleGroup::Aside => self.aside,
            RoleGroup::Test => self.test,
            RoleGroup::Translation => self.translation,
            RoleGroup::Text => self.text,
        };
        penalty * (1.0 - cited * LIFT_FOR_CITED_FILE)
    }
}

pub(super) fn asks_for_tests(query: &Query<'_>) -> bool {
    query.has_any_in_title(WORDS_FOR_TEST)
}
