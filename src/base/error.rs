//! What can stop a run. A single bad file cannot: it gives a warning or a skip.
//!
//! An error says what is wrong, and names no flag or command. The command line and the MCP server each add their own
//! hint about what to do.

use std::io;
use std::path::{Path, PathBuf};

use super::warning::Warning;

/// A result whose error is codebale's.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why codebale could not do what was asked.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's message says what its fields are")]
pub enum Error {
    /// A file or folder could not be read or written.
    #[error("{}: {cause}", path.display())]
    Io { path: PathBuf, cause: io::Error },
    /// A file no longer holds the text that was indexed. Refreshing the index mends it.
    #[error("{0} changed while it was being packed")]
    Changed(String),

    /// Whoever asked for the work no longer wants it.
    #[error("the work was cancelled")]
    Cancelled,

    /// The paths or patterns of a scope make no sense together.
    #[error("{0}")]
    InvalidScope(String),
    /// A missing path that was probably meant as a pattern, since it has a wildcard.
    #[error("{0:?} does not exist")]
    PathIsPattern(PathBuf),
    /// The caller asked to keep the files that are skipped for some reason, but that reason cannot be turned off.
    #[error("{name:?} is not a skip that can be turned off")]
    NotKeepable { name: String },
    /// A rule in a coding agent's settings puts the whole tree off limits.
    #[error("a Read rule under permissions.deny in {settings} covers the whole tree")]
    TreeDenied { settings: String },
    /// The rules left no file to read. `keepable` is the reason for which most were skipped, if it can be turned off.
    #[error("{causes}")]
    NoFiles { causes: String, keepable: Option<String>, warnings: Vec<Warning> },

    #[error("unknown model `{0}`; name a GPT, o-series, Claude, Gemini, Qwen, Llama, DeepSeek or Mistral model")]
    UnknownModel(String),
    #[error("unknown encoding `{0}`; use o200k_base or cl100k_base")]
    UnknownEncoding(String),
    #[error("{0:?} is not a known encoding; try latin1, windows-1251, gbk, big5, shift_jis or euc-kr")]
    UnknownSourceEncoding(String),
    /// A name is not one of the values that an option can take. The message lists those values.
    #[error("{0}")]
    UnknownChoice(String),
    /// The index counts tokens with another encoding than the request's model has.
    #[error("{model} is counted with {needed}, not {given}")]
    WrongEncoding { model: String, needed: String, given: String },
    /// The share of a pack to keep is not above 0 and at most 1.
    #[error("the ratio {0} is not a share; give one above 0 and at most 1, such as 0.6")]
    InvalidRatio(f64),
    /// A regular expression does not compile.
    #[error("the pattern is not valid: {0}")]
    InvalidPattern(String),

    /// A limit leaves no room for code beside a chunk's frame.
    #[error("{limit} of {given} leaves no room for a chunk's frame; the smallest that works is {smallest}")]
    LimitTooSmall { limit: Limit, given: usize, smallest: usize },
    /// Neither the token limit nor the budget leaves room for code.
    #[error(
        "a token limit of {given_tokens} and a budget of {given_budget} leave no room for a chunk's frame; \
         the smallest that work are a budget of {smallest_budget} and a token limit of {smallest_tokens}"
    )]
    LimitsTooSmall { given_tokens: usize, given_budget: usize, smallest_tokens: usize, smallest_budget: usize },

    #[error("nothing in the tree matches the query")]
    NoMatch,
    /// No file or definition has this name. The suggestions are the closest names, and may be none.
    #[error("no file or definition is named `{target}`")]
    UnknownTarget { target: String, suggestions: Vec<String> },
    #[error("{target} is not indexed: it is skipped as {reason}")]
    SkippedTarget { target: String, reason: String },
    /// A target of the form `FILE:A-B` names no lines. The message says why.
    #[error("{0}")]
    InvalidRange(String),
    #[error("there is no chunk {number}; the pack has chunks 1 to {count}")]
    NoSuchChunk { number: usize, count: usize },

    /// Git could not be run, failed, or answered in a form that is not known.
    #[error("{0}")]
    Git(String),
    /// The request needs history, and the tree is in no repository that has any.
    #[error("{feature} needs a git repository; {cause}")]
    NeedsRepository { feature: GitFeature, cause: String },
    /// The revisions of a diff cannot be compared in this repository. The message says what git command helps.
    #[error("{0}")]
    InvalidRevisions(String),
    /// A diff is empty. The message says between what.
    #[error("{0}")]
    NoChanges(String),
    #[error("no commit touches the packed folder")]
    NoCommits,

    /// A conversation's file or a pack's manifest cannot be used. `problem` is the rest of a sentence that starts with
    /// the path, such as "is damaged".
    #[error("{} {problem}", path.display())]
    InvalidFile { path: PathBuf, problem: String },
    #[error("{} holds no pack", .0.display())]
    NoPack(PathBuf),
    #[error("{} holds a pack that was not finished", .0.display())]
    UnfinishedPack(PathBuf),
    /// A stored chunk is not as it was written. `fault` is the rest of a sentence that starts with the path.
    #[error("{} {fault}", path.display())]
    DamagedChunk { path: PathBuf, fault: String },
    /// Something that codebale did not write stands where it would write.
    #[error("{} was not written by codebale, and is left alone", path.display())]
    NotOurs { path: PathBuf, output: Output },
    /// The program that was to read the chunks could not be started.
    #[error("cannot start {program:?}: {cause}")]
    CannotStart { program: String, cause: io::Error },

    /// A reply cannot be applied exactly, so nothing is written. The message is for the model, and holds no secret.
    #[error("{0}")]
    ReplyRefused(String),
    /// The last reply cannot be undone, so nothing is written. The message says why.
    #[error("{0}")]
    UndoRefused(String),
    /// A file is no longer as it was when a reply was matched against it.
    #[error("{0} changed while the reply was being applied, so nothing was written")]
    ChangedUnderReply(String),
    /// A run was killed between the files of a reply. Undoing it mends the tree.
    #[error("the last reply was only partly applied")]
    PartlyApplied,
}

/// One of a request's limits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Limit {
    /// The most tokens in a chunk.
    #[error("a token limit")]
    Tokens,
    /// The most tools in a chunk.
    #[error("a tool limit")]
    Tools,
    /// The most tokens in all the chunks together.
    #[error("a budget")]
    Budget,
}

/// A part of a request that reads a repository's history.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum GitFeature {
    /// A pack of changes.
    #[error("a diff")]
    Diff,
    /// Dropping the comments whose code has changed since.
    #[error("finding outdated comments")]
    OutdatedComments,
    /// Adding the latest commits' messages.
    #[error("listing commits")]
    Commits,
}

/// Something that codebale writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Output {
    /// A file in a pack's folder.
    Pack,
    /// The HTML report.
    Report,
    /// The folder of a model's replies.
    Replies,
}

impl Error {
    /// For `map_err`: names the path that an I/O error is about.
    pub(crate) fn at(path: impl AsRef<Path>) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self::Io { path: path.as_ref().to_owned(), cause }
    }
}
