//! What a caller asks for: a pack, a map or a read, with its limits and its choices.
//!
//! A field of text that goes into the chunks, as the header does, must also be redacted in `prepare.rs`.

use std::fmt;
use std::str::FromStr;

use serde::de::IntoDeserializer;
use serde::{Deserialize, Serialize};

use crate::base::error::{Error, Limit, Result};
use crate::base::tokens::Model;

/// A limit or a budget above this is taken to be this, so that sums of a few of them fit in 32 bits.
pub(super) const LARGEST_LIMIT: usize = 1 << 30;

/// What one chunk may hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Limits {
    /// Tokens of the chunk's whole text, with its headings and fences.
    pub tokens: usize,
    /// Public definitions, or [`Limits::ANY_TOOLS`].
    pub tools: usize,
}

impl Limits {
    /// The limit on tools that stands for none.
    pub const ANY_TOOLS: usize = LARGEST_LIMIT;
}

impl Default for Limits {
    fn default() -> Self {
        Self { tokens: 16_000, tools: 45 }
    }
}

/// The notation of a chunk.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    /// Headings and fenced code.
    #[default]
    #[serde(alias = "md")]
    Markdown,
    /// One well-formed document.
    Xml,
    /// One object.
    Json,
}

impl Format {
    /// The extension of a chunk's file.
    pub(crate) fn extension(self) -> &'static str {
        match self {
            Self::Markdown => "md",
            Self::Xml => "xml",
            Self::Json => "json",
        }
    }
}

/// Which comments to keep.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Comments {
    /// All but the stale ones.
    #[default]
    Fresh,
    /// Every one.
    All,
    /// Only directives.
    None,
}

/// How much of the code to show.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Detail {
    /// Every line.
    #[default]
    Full,
    /// Imports, variables, fields, signatures and the first line of each doc.
    Signatures,
    /// Some bodies and not others. Only a manifest says this.
    Mixed,
}

/// What the code is needed for. With nothing set, all of it is.
#[derive(Clone, Debug, Default)]
pub struct Task {
    /// A task in plain words.
    pub query: Option<String>,
    /// Paths and symbols to show with what they use and what uses them.
    pub focus: Vec<String>,
    /// Revisions as `git diff` takes them, or an empty string for uncommitted work.
    pub diff: Option<String>,
}

impl Task {
    /// Whether this asks for the whole tree.
    pub fn is_empty(&self) -> bool {
        self.query.is_none() && self.focus.is_empty() && self.diff.is_none()
    }
}

/// How to pack. The default is the whole tree in Markdown.
#[derive(Clone, Debug, Default)]
pub struct Request {
    /// What one chunk may hold.
    pub limits: Limits,
    /// The model that will read the chunks, if its tokens must be estimated. Its encoding must be the index's.
    pub model: Option<Model>,
    /// The chunks' notation.
    pub format: Format,
    /// Puts the source's own number before each line.
    pub line_numbers: bool,
    /// Which comments to keep.
    pub comments: Comments,
    /// Also drops comments whose code has been changed in this many commits since they were written.
    pub stale_after: Option<usize>,
    /// How much of the code to show.
    pub detail: Detail,
    /// The detail for files that match a pattern in gitignore syntax. The last match wins.
    pub detail_by_glob: Vec<(String, Detail)>,
    /// Folds the least important bodies until the pack is this share of its full size.
    pub keep_ratio: Option<f64>,
    /// Packs only what this needs.
    pub task: Task,
    /// The most tokens for all chunks together. For a task it defaults to the token limit.
    pub budget: Option<usize>,
    /// Text for the top of every chunk. Its secrets are redacted, unless the index was built with redaction off.
    pub header: Option<String>,
    /// A question to follow the code. Every chunk and the budget leave room for it. It is redacted as the header is.
    pub prompt: Option<String>,
    /// Starts the prompt with how to write edits and ask for more code, in the form that an
    /// [`Editor`](crate::edit::Editor) reads.
    pub edit: bool,
    /// Also packs the messages of this many of the latest commits.
    pub commits: usize,
    /// Where the tree was cloned from, if it is a temporary clone. The manifest records it, and nothing is fetched.
    pub remote: Option<String>,
    /// Whether the chunks go out with the index page, `index.md`, which can hold the one copy of a repeated licence.
    pub with_index: bool,
    /// Who reads the chunks, which decides how they say to get more code.
    pub interface: Interface,
}

impl Request {
    /// The same request, for one chunk of at most this many tokens and any number of tools.
    #[must_use]
    pub fn fitted_to(self, tokens: usize) -> Self {
        Self { limits: Limits { tokens, tools: Limits::ANY_TOOLS }, budget: Some(tokens), ..self }
    }

    /// Whether it is as [`Request::fitted_to`] makes it, so that all that the budget allows is sure to fit one chunk.
    pub(super) fn is_one_document(&self) -> bool {
        self.limits.tools == Limits::ANY_TOOLS && self.budget == Some(self.limits.tokens)
    }

    /// Converts a number of the model's tokens, in which a request is stated, to the tokens that codebale counts. The
    /// two differ for a model whose tokens are estimated.
    pub(crate) fn counted(&self, tokens: usize) -> usize {
        let counted = match &self.model {
            Some(model) => model.scale(tokens),
            None => tokens,
        };
        counted.min(LARGEST_LIMIT)
    }

    /// The inverse of [`Request::counted`]: the fewest of the model's tokens that make this many counted ones.
    pub(crate) fn uncounted(&self, counted: usize) -> usize {
        (counted..).find(|&tokens| self.counted(tokens) >= counted).unwrap_or(counted)
    }

    /// The limits in counted tokens. It fails if they allow no tools.
    pub(super) fn counted_limits(&self) -> Result<Limits> {
        if self.limits.tools == 0 {
            return Err(Error::LimitTooSmall { limit: Limit::Tools, given: 0, smallest: 1 });
        }
        Ok(Limits { tokens: self.counted(self.limits.tokens), tools: self.limits.tools.min(LARGEST_LIMIT) })
    }

    /// The budget that applies, in the model's tokens. A task that states none gets as much as one chunk holds.
    pub(super) fn effective_budget(&self) -> Option<usize> {
        if self.budget.is_none() && !self.task.is_empty() { Some(self.limits.tokens) } else { self.budget }
    }
}

/// Who reads the text. This decides whether it names a command or an MCP tool as the way to get more code.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Interface {
    /// A person or a model who can run `codebale`.
    #[default]
    CommandLine,
    /// A model that has the MCP server's tools.
    McpTools,
}

impl Interface {
    /// How to read a target, such as `FILE:A-B` or `NAME`.
    pub(crate) fn how_to_read(self, target: &str) -> String {
        match self {
            Self::CommandLine => format!("codebale read {target}"),
            Self::McpTools => format!("call read with {target}"),
        }
    }
}

/// How to map a tree. The default is its most important signatures in 5,000 tokens.
#[derive(Clone, Debug, Default)]
pub struct MapRequest {
    /// The most tokens for the map.
    pub budget: Option<usize>,
    /// The model that will read it, if its tokens must be estimated. Its encoding must be the index's.
    pub model: Option<Model>,
    /// Ranks as seen from the best matches for these words.
    pub query: Option<String>,
    /// Ranks as seen from these paths and symbols.
    pub focus: Vec<String>,
    /// Who reads the map, which decides how it says to get more code.
    pub interface: Interface,
}

/// How to show what is read. The default is Markdown in 16,000 tokens.
#[derive(Clone, Debug, Default)]
pub struct ReadRequest {
    /// The most tokens for all the targets together.
    pub budget: Option<usize>,
    /// The model that will read the text, if its tokens must be estimated. Its encoding must be the index's.
    pub model: Option<Model>,
    /// The text's notation.
    pub format: Format,
    /// Puts the source's own number before each line.
    pub line_numbers: bool,
    /// Who reads the text, which decides how it says to get more code.
    pub interface: Interface,
}

/// Makes each of these enums print and parse as serde spells it, so that a flag, a setting and a manifest all agree.
macro_rules! spelled_as_in_json {
    ($($choice:ty),*) => {$(
        impl fmt::Display for $choice {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.serialize(f)
            }
        }

        impl FromStr for $choice {
            type Err = Error;

            fn from_str(name: &str) -> Result<Self> {
                Self::deserialize(name.into_deserializer()).map_err(unknown_choice)
            }
        }
    )*};
}

spelled_as_in_json!(Format, Comments, Detail);

/// Serde's message lists the names that are known.
fn unknown_choice(error: serde::de::value::Error) -> Error {
    Error::UnknownChoice(error.to_string())
}
