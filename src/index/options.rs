//! The options with which an index is built, such as which files it covers and how they are read.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::base::tokens::Encoding;
use crate::input::source::Reading;
use crate::input::walk::Scope;

/// A function that is told how many files are done, and how many there are in all.
pub type Progress = Arc<dyn Fn(usize, usize) + Send + Sync>;

/// What to index, and how to read it.
#[derive(Clone, Default)]
pub struct Options {
    /// Which files.
    pub scope: Scope,
    /// How their bytes become text.
    pub reading: Reading,
    /// What tokens are counted with.
    pub encoding: Encoding,
    /// Where to keep work between runs, such as [`default_cache_dir`](crate::default_cache_dir).
    pub cache: Option<PathBuf>,
    /// Called as files are read, and again as they are parsed if all of them have to be.
    pub progress: Option<Progress>,
}

/// What an index is first going to be asked for. It changes no result, only when the work is done.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Expected {
    /// A task or a search, which needs the word index. That is made while each new file is read for the first time.
    Task,
    /// Something that needs every file's outline. The texts stay in memory for the parser, as far as there is room.
    WholeTree,
}

impl Options {
    /// Runs share a cache only if they have the same key. A run that takes only some of the root's files has a cache
    /// apart, so that in each cache, what a run does not use is out of date and can be dropped.
    pub(super) fn cache_key(&self) -> String {
        let scope = &self.scope;
        let paths = if scope.listed || scope.is_one_folder() { &[] } else { scope.paths.as_slice() };
        format!("{} {} {paths:?} {:?}", self.parsing_key(), scope.listed, scope.include)
    }

    /// A file's outline can be used again only under options that have the same key.
    pub(crate) fn parsing_key(&self) -> String {
        format!("{:?} {:?}", self.encoding, self.reading)
    }

    /// The cache's folder, if it may be used. Without redaction a signature can hold a secret, which must not be stored.
    pub(super) fn usable_cache_folder(&self) -> Option<&Path> {
        if self.reading.keep_secrets { None } else { self.cache.as_deref() }
    }
}
