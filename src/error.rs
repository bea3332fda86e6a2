//! What can stop a run. A single bad file cannot: it gives a warning or a skip.

use std::io;
use std::path::{Path, PathBuf};

/// Why codebale could not do what was asked.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file or folder could not be read or written.
    #[error("{}: {cause}", path.display())]
    Io {
        /// The file or folder.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// The request or its input is wrong. The message says how, and what to do about it.
    #[error("{0}")]
    Invalid(String),
    /// A limit leaves no room for code beside a chunk's frame.
    #[error("{flag} {given} leaves no room for a chunk's frame; the smallest that works is {smallest}")]
    LimitTooSmall {
        /// The flag that sets the limit.
        flag: &'static str,
        /// The limit as it was given.
        given: usize,
        /// The smallest limit that works for this tree.
        smallest: usize,
    },
    /// A file no longer holds the text that was indexed. Indexing again mends it.
    #[error("{0} changed while it was being packed; run the command again")]
    Changed(String),
}

/// A result whose error is codebale's.
pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    pub(crate) fn no_chunk(number: usize, count: usize) -> Self {
        Self::Invalid(format!("there is no chunk {number}; the pack has chunks 1 to {count}"))
    }

    /// For `map_err`: names the path that an I/O error is about.
    pub(crate) fn at(path: impl AsRef<Path>) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self::Io { path: path.as_ref().to_owned(), cause }
    }
}
