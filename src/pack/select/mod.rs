//! Decides which lines of which files a pack shows, and at what detail. Every kind of pack differs only in this.
//!
//! The result is a [`Selection`], which has an [`Excerpt`] for each file. A pack of the whole tree selects every line,
//! and a [`Reduction`] makes that smaller for a budget. A task takes two steps:
//!
//! 1. Its diff, focus and query each add to a [`CandidateList`], which holds all the lines that could help, best
//!    first. The list does not depend on the budget.
//! 2. A [`BudgetedSelection`] takes candidates from that list for as long as the budget lasts, by estimate. It counts
//!    what the task asked for and did not get.
//!
//! Dropping a comment and folding a body are both [`TextEdit`]s of an excerpt, which [`rows`] applies to the text.

mod base64;
mod budgeted;
mod candidate;
mod candidate_list;
mod command;
mod comments;
mod commits;
mod conditions;
mod context;
mod conversation;
mod diff;
mod excerpt;
mod focus;
mod focus_uses;
mod fold;
mod listing;
mod neighbours;
mod outdated;
mod query;
mod reduce;
mod regions;
mod rows;
mod sections;
mod selection;
mod shortfall;
mod source_map;

pub(crate) use self::base64::BASE64_MARK_WORDS;
pub(crate) use self::budgeted::BudgetedSelection;
pub(crate) use self::candidate::{Candidate, Extent};
pub(crate) use self::candidate_list::CandidateList;
pub(crate) use self::comments::Licence;
pub(crate) use self::context::{ContextIndex, Repeat};
pub use self::conversation::Conversation;
pub(crate) use self::excerpt::{Excerpt, TextEdit};
pub(crate) use self::focus::named_candidates;
pub(crate) use self::fold::{RankedFold, is_fold_mark, ranked_folds};
pub(crate) use self::reduce::{Reduction, estimated_tokens};
pub(crate) use self::rows::{Row, rows};
pub(crate) use self::selection::Selection;
pub(crate) use self::shortfall::shortfall_lines;
pub(crate) use self::source_map::{Hidden, HiddenKind, ShownRow, SourceMap, outdented};
