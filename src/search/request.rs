//! What a search is asked for.

/// One search of a tree.
#[derive(Clone, Copy)]
pub struct SearchRequest<'a> {
    pub query: &'a str,
    pub mode: SearchMode,
    /// The most hits to give.
    pub limit: usize,
}

/// How a query is read, and what is given for it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SearchMode {
    /// The query is a name, some words or a whole bug report. The hits are the definitions that match it best.
    Words,
    /// As `Words`, but the hits are functions and passages by score alone, each with the reasons for its score.
    Explained,
    /// The query is a regular expression. The hits are the definitions that hold a line that matches it.
    Pattern,
}
