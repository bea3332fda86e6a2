//! The index of a tree, which does only the work that each question needs.
//!
//! Opening a [`TreeIndex`] lists the files and takes a `survey` of each, and parses nothing. A `file` makes its outline
//! when something asks for it. The index of `words` says which files are worth that for a name or a query, and `links`
//! resolves a name when something asks what it means. The `cache` keeps surveys, outlines and words between runs.
//!
//! Every answer is a function of the tree alone. None may depend on which files happen to have been parsed.

mod build;
mod bulk;
pub mod cache;
mod cancellation;
mod file;
mod file_set;
mod graph;
mod history;
mod importance;
mod links;
mod lookup;
mod migrations;
mod options;
mod overview;
mod parallel;
mod project;
mod resolve;
mod scopes;
mod statements;
mod suggestions;
mod survey;
mod text_cache;
mod types;
mod unindexed;
mod uses;
pub mod words;

use std::collections::BTreeSet;
use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use self::build::SurveyedListing;
pub(crate) use self::bulk::{BulkFile, estimated_tokens};
pub use self::cancellation::Cancellation;
use self::file::FileLoader;
pub(crate) use self::file::IndexedFile;
pub use self::file_set::FileSet;
pub(crate) use self::graph::NumberedEdge;
pub use self::graph::{Edge, EdgeKind, Graph, Node};
pub(crate) use self::history::PastCommit;
pub(crate) use self::links::Links;
pub(crate) use self::lookup::LookupResult;
pub use self::options::{Expected, Options, Progress};
pub(crate) use self::overview::Overview;
use self::parallel::ProgressCounter;
pub use self::uses::{Certainty, Implementation, Location, Use, Uses};
pub(crate) use self::uses::{Implementor, Usages, UseSite, once_each};
use crate::base::error::{Error, Result};
use crate::base::id::{DefinitionId, FileId};
use crate::base::span::LineSpan;
use crate::base::tokens::Encoding;
use crate::base::warning::Warning;
use crate::input::walk::{self, FileListing};

/// How many times to index again when files change during a run, before giving up.
const MAX_RETRIES: usize = 3;
/// A tree with more text than this is never parsed before something asks.
const MOST_BYTES_TO_LOAD_AHEAD: u64 = 64 << 20;

/// A tree from which any number of packs, maps and searches can be made. It derefs to its [`FileSet`].
pub struct TreeIndex {
    pub(crate) options: Options,
    expected: Expected,
    surveyed: SurveyedListing,
    file_set: Arc<FileSet>,
    bulk: OnceLock<Vec<BulkFile>>,
    links_on_demand: OnceLock<Links>,
    links_of_whole_tree: OnceLock<Links>,
    overview: OnceLock<Overview>,
}

impl Deref for TreeIndex {
    type Target = FileSet;

    #[inline]
    fn deref(&self) -> &FileSet {
        &self.file_set
    }
}

impl TreeIndex {
    /// Lists the files, and reads those that the cache does not know.
    pub fn new(options: Options, expected: Expected) -> Result<Self> {
        let listing = Arc::new(walk::walk(&options.scope)?);
        Self::from_listing(options, listing, expected)
    }

    /// As [`TreeIndex::new`], for a listing of the options' scope that the caller has made.
    pub fn from_listing(options: Options, listing: Arc<FileListing>, expected: Expected) -> Result<Self> {
        let loader = Arc::new(FileLoader::new(&options, &listing.root));
        let (surveyed, fresh_names) = SurveyedListing::new(listing, &loader, &options, expected, None);
        let files = FileSet::new(&surveyed, loader, &options, None)?;
        if expected == Expected::Task {
            // If a file has changed already, that is found again when the names are needed, and can then be retried.
            let _ = files.names_from(fresh_names);
        }
        Ok(Self::of_files(options, expected, surveyed, files))
    }

    fn of_files(options: Options, expected: Expected, surveyed: SurveyedListing, files: FileSet) -> Self {
        Self {
            options,
            expected,
            surveyed,
            file_set: Arc::new(files),
            bulk: OnceLock::new(),
            links_on_demand: OnceLock::new(),
            links_of_whole_tree: OnceLock::new(),
            overview: OnceLock::new(),
        }
    }

    /// Brings the index up to date with the tree, and says whether anything had changed.
    pub fn refresh(&mut self) -> Result<bool> {
        self.refresh_to(Arc::new(walk::walk(&self.options.scope)?))
    }

    /// As [`TreeIndex::refresh`], for a listing that the caller has made. It takes next to no time if that is the very
    /// listing which the index was last given.
    pub fn refresh_to(&mut self, listing: Arc<FileListing>) -> Result<bool> {
        // An empty outline stands in for a file that had changed, so nothing that is in memory can be trusted then.
        if listing.root != self.root() || self.check_unchanged().is_err() {
            let mut index = Self::from_listing(self.options.clone(), listing, self.expected)?;
            index.set_cancellation(self.cancellation.clone());
            *self = index;
            return Ok(true);
        }
        let has_same_manifests = self.unindexed.are_unchanged(self);
        if has_same_manifests && Arc::ptr_eq(&listing, &self.surveyed.listing) && self.surveyed.is_settled() {
            return Ok(false);
        }
        // The few files that were edited are likely to be parsed soon, so their texts are kept.
        let (surveyed, _) =
            SurveyedListing::new(listing, &self.loader, &self.options, Expected::WholeTree, Some(&self.surveyed));
        if has_same_manifests && surveyed.is_same_as(&self.surveyed) {
            self.surveyed = surveyed;
            return Ok(false);
        }
        let files = FileSet::new(&surveyed, Arc::clone(&self.loader), &self.options, Some(&self.file_set))?;
        *self = Self::of_files(self.options.clone(), self.expected, surveyed, files);
        Ok(true)
    }

    /// Lets another thread stop this index's work. It must be called before the index is first asked anything.
    pub fn set_cancellation(&mut self, cancellation: Cancellation) {
        Arc::get_mut(&mut self.file_set).expect("only the links share the files").cancellation = cancellation;
    }

    /// Runs `work`, and if a file changes meanwhile, runs it again on a refreshed index.
    pub fn retrying_if_files_change<T>(&mut self, mut work: impl FnMut(&Self) -> Result<T>) -> Result<T> {
        for _ in 0..MAX_RETRIES {
            let result = work(self);
            if !matches!(result, Err(Error::Changed(_))) {
                return result;
            }
            self.refresh()?;
        }
        work(self)
    }

    /// Gives out what some work gave, unless the work went without a file that had changed. An error is held back then
    /// too, since a name may have been missed only for that reason.
    pub(crate) fn if_unchanged<T>(&self, outcome: Result<T>) -> Result<T> {
        self.check_unchanged()?;
        outcome
    }

    // The tree as a whole.

    /// The project's name: from its package manifest, or else the folder that holds all its files.
    pub fn name(&self) -> String {
        project::project_name(self)
    }

    pub(crate) fn encoding(&self) -> Encoding {
        self.options.encoding
    }

    /// What a person should be told about which files were found.
    pub fn listing_warnings(&self) -> &[Warning] {
        &self.surveyed.listing.warnings
    }

    /// What a person should be told about what these files hold, once each. It needs their outlines.
    pub(crate) fn file_warnings(&self, files: impl IntoIterator<Item = FileId>) -> Vec<Warning> {
        let distinct: BTreeSet<FileId> = files.into_iter().collect();
        distinct.into_iter().filter_map(|file| self.file(file).warning()).collect()
    }

    /// The warnings of the walk, and then those of every file.
    pub fn all_warnings(&self) -> Vec<Warning> {
        // A file that has changed gives no warning, and the next call that can fail reports the change.
        let _ = self.load_all_outlines();
        [self.listing_warnings(), &self.file_warnings(self.files_without_generated_bulk())].concat()
    }

    /// Gets these files' outlines in parallel. Asking for them one by one gives the same, on one thread.
    pub(crate) fn load_outlines(&self, files: impl IntoIterator<Item = FileId>) -> Result<()> {
        self.load_outlines_reporting_to(None, files)
    }

    /// Gets the outline of every file but the generated bulk.
    pub(crate) fn load_all_outlines(&self) -> Result<()> {
        self.load_many_outlines(self.files_without_generated_bulk())
    }

    /// As [`TreeIndex::load_outlines`], for so many files that the caller should be told of the progress.
    pub(crate) fn load_many_outlines(&self, files: impl IntoIterator<Item = FileId>) -> Result<()> {
        self.load_outlines_reporting_to(self.options.progress.as_ref(), files)
    }

    fn load_outlines_reporting_to(
        &self,
        progress: Option<&Progress>,
        files: impl IntoIterator<Item = FileId>,
    ) -> Result<()> {
        let mut missing: Vec<FileId> = files.into_iter().filter(|&id| !self.file(id).has_outline_in_memory()).collect();
        missing.sort_unstable();
        missing.dedup();
        let progress = ProgressCounter::new(progress, missing.len());
        self.map_files(&missing, |file| {
            self.outline(file);
            progress.count_one();
            Ok(())
        })?;
        self.check_unchanged()
    }

    /// Gets all that a search or a task could need of each file that is not generated, unless they are too large to keep
    /// in memory. It is for a caller that lives long and has time between questions, and it can be cancelled and run again.
    pub fn load_ahead(&self) -> Result<()> {
        let mut missing: Vec<FileId> = self.file_ids().filter(|&id| !self.file(id).survey.is_generated).collect();
        if missing.iter().map(|&file| self.size_of(file)).sum::<u64>() > MOST_BYTES_TO_LOAD_AHEAD {
            return Ok(());
        }
        let is_loaded = |file: &IndexedFile| file.has_outline_in_memory() && file.has_terms_in_memory();
        missing.retain(|&id| !is_loaded(self.file(id)));
        self.map_files(&missing, |id| {
            let file = self.file(id);
            // The text comes first, because failing to read it costs nothing. An outline that failed spoils the index.
            let _text = file.text()?;
            file.outline();
            file.terms()
        })?;
        Ok(())
    }

    // What is made on first use. Each value is made outside `get_or_init`, for the reason that `FileSet` gives.

    /// What names and imports resolve to, for a task. Each is resolved when it is asked for.
    pub(crate) fn links_on_demand(&self) -> Result<&Links> {
        if let Some(links) = self.links_on_demand.get() {
            return Ok(links);
        }
        let links = Links::on_demand(Arc::clone(&self.file_set))?;
        Ok(self.links_on_demand.get_or_init(|| links))
    }

    /// What every name and import of the tree resolves to. It parses every file of code but the generated bulk, which
    /// counts as empty.
    pub(crate) fn links_of_whole_tree(&self) -> Result<&Links> {
        if let Some(links) = self.links_of_whole_tree.get() {
            return Ok(links);
        }
        let code = self.file_ids().filter(|&file| self.file(file).language().is_some());
        let (generated, parsed): (Vec<FileId>, Vec<FileId>) = code.partition(|&file| self.is_generated_bulk(file));
        self.load_many_outlines(parsed)?;
        let links = Links::of_whole_tree(&self.with_emptied(&generated))?;
        Ok(self.links_of_whole_tree.get_or_init(|| links))
    }

    /// The files' sizes in tokens, and the most important definitions. Unless the cache has it, it parses every file.
    pub(crate) fn overview(&self) -> Result<&Overview> {
        if let Some(overview) = self.overview.get() {
            return Ok(overview);
        }
        let overview = Overview::of(self)?;
        Ok(self.overview.get_or_init(|| overview))
    }

    // Questions that other modules answer. Each is described where it is answered.

    pub(crate) fn look_up(&self, target: &str) -> Result<LookupResult> {
        lookup::look_up(self, target)
    }

    pub(crate) fn likeliest_definitions_named(&self, target: &str) -> Result<Vec<DefinitionId>> {
        lookup::likeliest_definitions_named(self, target)
    }

    pub(crate) fn with_histories(&self, target: &str, found: Vec<DefinitionId>) -> Result<Vec<DefinitionId>> {
        lookup::with_histories(self, target, found)
    }

    pub(crate) fn table_history(&self, name: &str) -> Result<Vec<DefinitionId>> {
        migrations::table_history(self, name)
    }

    pub(crate) fn is_defined(&self, name: &str) -> Result<bool> {
        lookup::is_defined(self, name)
    }

    pub(crate) fn definitions_used_by(&self, file: FileId, lines: LineSpan) -> Result<Vec<DefinitionId>> {
        uses::definitions_used_by(self, file, lines)
    }

    pub(crate) fn uses_of(&self, targets: &[DefinitionId]) -> Result<Vec<Usages>> {
        uses::uses_of(self, targets)
    }

    pub(crate) fn unresolved_uses_of(&self, name: &str) -> Result<Vec<UseSite>> {
        uses::unresolved_uses_of(self, name)
    }

    pub(crate) fn list_uses(&self, target: &str) -> Result<Uses> {
        uses::list_uses(self, target)
    }

    pub(crate) fn past_commits(&self) -> Vec<PastCommit> {
        history::past_commits(self)
    }

    pub(crate) fn importance(&self, near: &[FileId]) -> Result<Vec<Vec<f32>>> {
        importance::importance(self, near)
    }

    pub(crate) fn most_important(&self, near: &[FileId], count: usize) -> Result<Vec<DefinitionId>> {
        overview::most_important(self, near, count)
    }

    pub fn file_graph(&self) -> Result<Graph> {
        graph::file_graph(self)
    }

    pub fn folder_graph(&self) -> Result<Graph> {
        graph::folder_graph(self)
    }
}
