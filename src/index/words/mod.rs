//! The word index, which says without a parser which files are worth parsing.
//!
//! It has two halves, each an `inverted` index of the tree's redacted text, stored in a few `segment`s:
//!
//! - The `names` are identifiers as they are written. They lead to the files that may use or define a name, and
//!   `declared` marks the ones that look like definitions.
//! - The `terms` are stemmed words and parts of identifiers, with their counts. They rank files for a query.
//!
//! Within each of the best files, a query then needs finer counts. Those take an outline: the file is divided into
//! search `units`, and gets `postings` for them. Nothing here knows about queries or scores.

mod declared;
mod identifiers;
mod inverted;
mod names;
mod postings;
mod schemas;
mod segment;
mod split;
mod terms;
mod units;

pub(crate) use self::inverted::{FileOccurrence, InvertedIndex};
pub(super) use self::inverted::{FileWords, WordKind};
pub(crate) use self::names::{Evidence, NameIndex};
pub(crate) use self::postings::{FileTerms, TermPostings};
pub(crate) use self::split::{identifier_parts, is_in_word, words};
pub(crate) use self::terms::{Term, TermCount, for_each_term, name_term, terms};
pub(crate) use self::units::{SearchUnit, UnitId, UnitKind, passages};
use crate::base::id::FileId;

/// A search unit anywhere in the tree. These sort in the order of the tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct TreeUnitId {
    pub file: FileId,
    pub unit: UnitId,
}
