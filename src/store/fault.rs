//! What can be wrong with a saved pack.

use serde::Serialize;

/// What is wrong with a file of a pack, or with a source. Each message goes on from the file's name.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, thiserror::Error)]
#[serde(rename_all = "kebab-case", tag = "fault")]
pub enum Fault {
    #[error("is missing")]
    Missing,
    #[error("was cut short")]
    Cut,
    #[error("was edited")]
    Edited,
    #[error("has {tokens} tokens, and the manifest says {stated}")]
    Miscounted { tokens: usize, stated: usize },
    #[error("has {count} {unit}, over the limit of {limit}")]
    OverLimit { count: usize, unit: &'static str, limit: usize },
    #[error("names a tokenizer that cannot be used, so no chunk was recounted: {cause}")]
    NoTokenizer { cause: String },
    #[error("is outdated: {path} has changed")]
    Outdated { path: String },
    #[error("is outdated: {path} is gone")]
    Removed { path: String },
    #[error("is in the pack, and would now be left out")]
    LeftOut,
    #[error("is new, and in no chunk")]
    New,
}

/// A fault, and the file that has it.
#[derive(Debug, Serialize)]
pub struct FileFault {
    /// The name of a file of the pack, or the path of a source.
    pub file: String,
    #[serde(flatten)]
    pub fault: Fault,
}

impl FileFault {
    pub(super) fn new(file: &str, fault: Fault) -> Self {
        Self { file: file.to_owned(), fault }
    }
}
