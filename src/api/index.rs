//! A tree that has been indexed, and all that can be asked of it.

use std::path::Path;

use super::Pack;
use crate::base::error::Result;
use crate::base::warning::Warning;
use crate::check::audit::{self, AuditReport, AuditRequest};
use crate::index::{Graph, Options, TreeIndex};
use crate::input::walk::{Scope, Skipped};
use crate::pack;
use crate::pack::request::{MapRequest, ReadRequest, Request};
use crate::pack::select::Conversation;
use crate::search;
use crate::search::{Hit, SearchMode, SearchRequest};

/// A parsed tree, from which any number of packs, maps and searches can be made.
pub struct Index(TreeIndex);

impl Index {
    /// Indexes a folder or a file with the default options, and no cache.
    pub fn of(path: impl AsRef<Path>) -> Result<Self> {
        let scope = Scope { paths: vec![path.as_ref().to_owned()], ..Scope::default() };
        Self::new(Options { scope, ..Options::default() })
    }

    /// Lists the files that the options choose, and parses them in parallel.
    pub fn new(options: Options) -> Result<Self> {
        TreeIndex::new(options).map(Self)
    }

    /// Brings the index up to date with the tree, and says whether it had to look at any file again.
    pub fn refresh(&mut self) -> Result<bool> {
        self.0.refresh()
    }

    /// The folder that all paths are relative to.
    pub fn root(&self) -> &Path {
        self.0.root()
    }

    /// The indexed files' paths, in order.
    pub fn paths(&self) -> impl ExactSizeIterator<Item = &str> {
        self.0.paths()
    }

    /// What was left out, and why.
    pub fn skipped(&self) -> &[Skipped] {
        self.0.skipped()
    }

    /// What a person should be told about the files.
    pub fn warnings(&self) -> &[Warning] {
        self.0.warnings()
    }

    /// Selects what the request asks for, and packs it into chunks that keep to its limits.
    pub fn pack(&self, request: &Request) -> Result<Pack<'_>> {
        pack::pack(&self.0, request).map(Pack)
    }

    /// Packs the next turn of a conversation, and gives the conversation as it will be once the pack is sent.
    pub fn pack_turn(&self, request: &Request, conversation: &Conversation) -> Result<(Pack<'_>, Conversation)> {
        let (pack, next) = pack::pack_turn(&self.0, request, conversation)?;
        Ok((Pack(pack), next))
    }

    /// The most important files and their signatures, within a budget.
    pub fn map(&self, request: &MapRequest) -> Result<String> {
        pack::map(&self.0, request)
    }

    /// The code of each target: a symbol, `FILE:A-B` or a file. A file or class that is over the budget gives its
    /// outline, with the lines to ask for.
    pub fn read(&self, targets: &[impl AsRef<str>], request: &ReadRequest) -> Result<String> {
        Ok(pack::read(&self.0, targets, request)?.text)
    }

    /// Packs the tree, writes nothing, and reports its sizes and what deserves a look before it is sent.
    pub fn audit(&self, request: &AuditRequest) -> Result<AuditReport> {
        audit::audit(&self.0, request)
    }

    /// The definitions that best match a name, some words or a whole bug report, best first.
    pub fn search(&self, query: &str, limit: usize) -> Result<Vec<Hit>> {
        search::search(&self.0, SearchRequest { query, mode: SearchMode::Words, limit })
    }

    /// The definitions that hold a line that matches a regular expression.
    pub fn search_regex(&self, pattern: &str, limit: usize) -> Result<Vec<Hit>> {
        search::search(&self.0, SearchRequest { query: pattern, mode: SearchMode::Pattern, limit })
    }

    /// Which files depend on which.
    pub fn file_graph(&self) -> Graph {
        self.0.file_graph()
    }

    /// Which folders depend on which. The root is `.`.
    pub fn folder_graph(&self) -> Graph {
        self.0.folder_graph()
    }
}
