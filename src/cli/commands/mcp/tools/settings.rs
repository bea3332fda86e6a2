//! The size of answers, and how the limits that the library is given follow from the one that the user set.

use super::pagination::HEADING_TOKENS;
use crate::base::error::{Error, Limit};
use crate::pack::request::{Limits, Request};

/// The overview is all the code if that takes less than this share of the context window.
const SMALL_TREE_PERCENT: usize = 10;

/// What decides the size and the form of answers.
pub struct AnswerSettings {
    /// The request for a pack of the whole tree. Its token limit holds for every answer.
    pub whole_tree: Request,
    /// The model's context window, in its own tokens.
    pub context_window: usize,
}

impl AnswerSettings {
    /// A request whose chunks are pages. They leave room for a page's heading, and have no limit on tools.
    pub(super) fn paged_request(&self) -> Request {
        let tokens = self.whole_tree.limits.tokens.saturating_sub(HEADING_TOKENS).max(1);
        Request { limits: Limits { tokens, tools: usize::MAX }, ..self.whole_tree.clone() }
    }

    pub(super) fn is_small_tree(&self, tree_tokens: usize) -> bool {
        tree_tokens < self.whole_tree.counted(self.context_window) * SMALL_TREE_PERCENT / 100
    }

    /// Restates an error about the token limit of a [`Self::paged_request`] as one about the limit that the user set.
    pub(super) fn restate_page_limit(&self, error: Error) -> Error {
        match error {
            Error::LimitTooSmall { limit: Limit::Tokens, smallest, .. } => self.page_too_small(smallest),
            Error::LimitsTooSmall { given_budget, smallest_tokens, smallest_budget, .. } => Error::LimitsTooSmall {
                given_tokens: self.whole_tree.limits.tokens,
                given_budget,
                smallest_tokens: smallest_tokens + HEADING_TOKENS,
                smallest_budget,
            },
            other => other,
        }
    }

    /// Restates an error about a budget that nobody chose, but that is the size of this many pages.
    pub(super) fn restate_budget_of_pages(&self, error: Error, page_count: usize) -> Error {
        match error {
            Error::LimitTooSmall { limit: Limit::Budget, smallest, .. } => {
                self.page_too_small(smallest.div_ceil(page_count))
            }
            other => other,
        }
    }

    fn page_too_small(&self, smallest_page: usize) -> Error {
        let given = self.whole_tree.limits.tokens;
        Error::LimitTooSmall { limit: Limit::Tokens, given, smallest: smallest_page + HEADING_TOKENS }
    }
}
