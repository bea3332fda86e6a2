//! Problems that a person should be told about, but that do not stop a run. Like an error, a warning names no flag or
//! command.

/// Something that did not stop a run, but may not be what was meant.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's message says what its fields are")]
pub enum Warning {
    #[error("{file:?} could not be read, so its rules do not apply: {cause}")]
    IgnoreFileUnreadable { file: String, cause: String },
    #[error("{file:?} is UTF-16, so its rules do not apply, as in git; save it as UTF-8")]
    IgnoreFileIsUtf16 { file: String },
    /// Git could not say which files it tracks.
    #[error("files that match an ignore rule are skipped even if they are tracked ({})", cause.escape_debug())]
    TrackedFilesUnknown { cause: String },
    #[error("{path:?} is in the list but does not exist")]
    ListedPathMissing { path: String },
    /// A pattern of the scope's `include` or `exclude` matched no path.
    #[error("the pattern {} matches nothing", pattern.escape_debug())]
    PatternMatchesNothing { is_include: bool, pattern: String },

    #[error("{path} did not decode cleanly, and is packed with U+FFFD for the bad bytes")]
    DecodedLossily { path: String },
    #[error("{path} is past the limits on parsing, and is packed as plain text")]
    PastParsingLimits { path: String },

    #[error("no file holds these words of the query: {}", words.join(", "))]
    QueryWordsAbsent { words: Vec<String> },
    #[error("the whole tree is over the budget, so the least important of it is reduced or left out")]
    TreeOverBudget,
    /// The share of the pack to keep is smaller than folding every body gives. Both ratios are spelled as decimals.
    #[error("the ratio {asked} cannot be met without dropping definitions; the smallest ratio is {smallest}")]
    RatioNotMet { asked: String, smallest: String },
    /// A patch did not fit the budget. The note is the one at the top of its chunks.
    #[error("{note}")]
    PatchCut { note: String },
    /// Secrets were taken out of the request's header or prompt.
    #[error("redacted {} in the {place}", super::text::counted(count, "secret"))]
    RedactedInRequest { place: &'static str, count: usize },

    #[error("{path} no longer parses")]
    NoLongerParses { path: String },
    /// A reply removes, renames or moves a definition. `places` are the first lines that still use it, as `FILE:LINE`.
    #[error("{name} is gone from {path}, but is still used at {}{}", places.join(", "), and_more(*count, places.len()))]
    StillUsed { name: String, path: String, count: usize, places: Vec<String> },
    #[error("a value that was redacted is removed from {path}")]
    SecretRemoved { path: String },
    #[error("the reply has none of the comments of {path}, as if it had not seen them, so they are kept")]
    CommentsKept { path: String },
    /// An edit changes nothing. `place` is a path, and may have a line.
    #[error("an edit is already there, at {place}")]
    AlreadyThere { place: String },
    /// `first_lines` are those of the first few such blocks.
    #[error(
        "left alone, as examples or quotations, the code blocks that start with `{}`{}",
        first_lines.join("`, `"),
        and_more(*count, first_lines.len())
    )]
    BlocksLeftAlone { count: usize, first_lines: Vec<String> },
}

fn and_more(count: usize, listed: usize) -> String {
    if count > listed { format!(" and {} more", count - listed) } else { String::new() }
}
