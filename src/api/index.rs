//! A tree that has been indexed, and all that can be asked of it.

use std::path::Path;
use std::sync::OnceLock;

use super::Pack;
use crate::base::error::Result;
use crate::base::warning::Warning;
use crate::check::audit::{self, AuditReport, AuditRequest};
use crate::index::{Expected, Graph, Options, TreeIndex, Uses};
use crate::input::walk::{Scope, Skipped};
use crate::pack;
use crate::pack::request::{MapRequest, ReadRequest, Request};
use crate::pack::select::Conversation;
use crate::search;
use crate::search::{Hit, SearchMode, SearchRequest};

/// A tree from which any number of packs, maps and searches can be made.
///
/// A file is parsed when something first needs it, and only once. If it has changed by then, that call fails with
/// [`Error::Changed`](crate::Error::Changed), and [`Index::refresh`] mends it.
pub struct Index {
    tree: TreeIndex,
    warnings: OnceLock<Vec<Warning>>,
}

impl Index {
    /// Indexes a folder or a file with the default options, and no cache.
    pub fn of(path: impl AsRef<Path>) -> Result<Self> {
        let scope = Scope { paths: vec![path.as_ref().to_owned()], ..Scope::default() };
        Self::new(Options { scope, ..Options::default() })
    }

    /// Lists the files that the options choose, and reads them in parallel.
    pub fn new(options: Options) -> Result<Self> {
        TreeIndex::new(options, Expected::WholeTree).map(|tree| Self { tree, warnings: OnceLock::new() })
    }

    /// Brings the index up to date with the tree, and says whether anything had changed.
    pub fn refresh(&mut self) -> Result<bool> {
        self.warnings.take();
        self.tree.refresh()
    }

    /// The folder that all paths are relative to.
    pub fn root(&self) -> &Path {
        self.tree.root()
    }

    /// The indexed files' paths, in order.
    pub fn paths(&self) -> impl ExactSizeIterator<Item = &str> {
        self.tree.paths()
    }

    /// What was left out, and why.
    pub fn skipped(&self) -> &[Skipped] {
        self.tree.skipped()
    }

    /// What a person should be told about the files. Some of that takes a parser to tell, so this parses them all.
    pub fn warnings(&self) -> &[Warning] {
        if let Some(warnings) = self.warnings.get() {
            return warnings;
        }
        let warnings = self.tree.all_warnings();
        self.warnings.get_or_init(|| warnings)
    }

    /// Selects what the request asks for, and packs it into chunks that keep to its limits.
    pub fn pack(&self, request: &Request) -> Result<Pack<'_>> {
        pack::pack(&self.tree, request).map(Pack)
    }

    /// Packs the next turn of a conversation, and gives the conversation as it will be once the pack is sent.
    pub fn pack_turn(&self, request: &Request, conversation: &Conversation) -> Result<(Pack<'_>, Conversation)> {
        let (pack, next) = pack::pack_turn(&self.tree, request, conversation)?;
        Ok((Pack(pack), next))
    }

    /// What the project is, its folders, its entry points and its most important signatures, within a budget.
    pub fn map(&self, request: &MapRequest) -> Result<String> {
        pack::map(&self.tree, request)
    }

    /// The code of each target: a symbol, `FILE:A-B` or a file. A file or class that is over the budget gives its
    /// outline, with the lines to ask for.
    pub fn read(&self, targets: &[impl AsRef<str>], request: &ReadRequest) -> Result<String> {
        Ok(pack::read(&self.tree, targets, request)?.text)
    }

    /// Packs the tree, writes nothing, and reports its sizes and what deserves a look before it is sent.
    pub fn audit(&self, request: &AuditRequest) -> Result<AuditReport> {
        audit::audit(&self.tree, request)
    }

    /// The definitions that best match a name, some words or a whole bug report, best first.
    pub fn search(&self, query: &str, limit: usize) -> Result<Vec<Hit>> {
        search::search(&self.tree, SearchRequest { query, mode: SearchMode::Words, limit })
    }

    /// The definitions that hold a line that matches a regular expression.
    pub fn search_regex(&self, pattern: &str, limit: usize) -> Result<Vec<Hit>> {
        search::search(&self.tree, SearchRequest { query: pattern, mode: SearchMode::Pattern, limit })
    }

    /// Every use of a definition, such as `Cart.save`, with what it overrides and what implements it.
    pub fn uses(&self, target: &str) -> Result<Uses> {
        self.tree.list_uses(target)
    }

    /// Which files depend on which.
    pub fn file_graph(&self) -> Graph {
        self.graph_of_current_files(TreeIndex::file_graph)
    }

    /// Which folders depend on which. The root is `.`.
    pub fn folder_graph(&self) -> Graph {
        self.graph_of_current_files(TreeIndex::folder_graph)
    }

    /// A graph cannot fail, so if files have changed since they were indexed, it is of a new index of the tree. It is
    /// empty if there is no tree to index any more.
    fn graph_of_current_files(&self, make_graph: fn(&TreeIndex) -> Result<Graph>) -> Graph {
        if let Ok(graph) = make_graph(&self.tree) {
            return graph;
        }
        let current = TreeIndex::new(self.tree.options.clone(), Expected::WholeTree);
        current
            .and_then(|mut tree| tree.retrying_if_files_change(make_graph))
            .unwrap_or_else(|_| Graph::new(&[], Vec::new()))
    }
}
