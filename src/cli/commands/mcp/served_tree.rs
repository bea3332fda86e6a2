//! The server's state between calls: the index of the tree, and the last results that were made from it.
//!
//! Files, codebale's settings and Claude Code's settings can all change while the server runs. So each call reads the
//! settings again, asks a [`LiveListing`] for the files as they are now, and refreshes the index, in which only what
//! has changed is read again. Any change empties the cache of results.

use std::sync::Arc;

use anyhow::{Context, Result};
use serde_json::{Map, Value};

use super::current_args;
use super::tools::{self, AnswerSettings, Arguments, ResultCache, ServerTool};
use crate::base::error::Error;
use crate::cli::invocation::Invocation;
use crate::cli::permissions::{Session, denied_reads, project_from_environment};
use crate::index::{Cancellation, Expected, Options, TreeIndex};
use crate::input::walk::{FileListing, LiveListing};
use crate::search::{self, SearchMode, SearchRequest};

pub(super) struct ServedTree {
    invocation: Invocation,
    context_window: usize,
    listing: LiveListing,
    /// This is `None` until the tree has been indexed.
    index: Option<TreeIndex>,
    /// Stops the call that is running.
    pub cancellation: Cancellation,
    results: ResultCache,
    /// The [`CurrentSettings::key`] under which `results` were made.
    settings_key: String,
}

/// The settings that hold for one call.
struct CurrentSettings {
    options: Options,
    answers: AnswerSettings,
}

impl CurrentSettings {
    /// A result can be used again only under settings that have the same key. The scope includes what is denied.
    fn key(&self) -> String {
        format!("{:?} {:?}", self.options.scope, self.answers.whole_tree)
    }
}

impl ServedTree {
    /// Reads nothing yet.
    pub fn new(invocation: Invocation, context_window: usize) -> Self {
        Self {
            invocation,
            context_window,
            listing: LiveListing::default(),
            index: None,
            cancellation: Cancellation::default(),
            results: ResultCache::default(),
            settings_key: String::new(),
        }
    }

    /// Indexes the tree and runs one search, so that the first call finds that work done.
    pub fn warm_up(&mut self) -> Result<()> {
        let settings = self.current_settings()?;
        let listing = self.listing.current(&settings.options.scope)?;
        let index = current_index(&mut self.index, settings.options, listing, &self.cancellation, &mut self.results)?;
        let request = SearchRequest { query: "prepare", mode: SearchMode::Words, limit: 1 };
        index.retrying_if_files_change(|index| search::search(index, request))?;
        Ok(())
    }

    /// Parses what later calls may need, until it is done or cancelled. A failure is left for a call to meet.
    pub fn load_ahead(&self) {
        if let Some(index) = &self.index {
            let _ = index.load_ahead();
        }
    }

    /// The text that answers a call of `tool`.
    pub fn call(&mut self, tool: ServerTool, arguments: &Map<String, Value>) -> Result<String> {
        let settings = self.current_settings()?;
        let arguments = Arguments::new(arguments, tool)?;
        let page_number = arguments.count("page")?.unwrap_or(1);

        let settings_key = settings.key();
        if settings_key != self.settings_key {
            self.results.clear();
            self.settings_key = settings_key;
        }
        let results = &mut self.results;
        let listing = self.listing.current(&settings.options.scope)?;
        let index = current_index(&mut self.index, settings.options, listing, &self.cancellation, results)?;
        index.retrying_if_files_change(|index| {
            let answer = tools::answer(tool, &arguments, page_number, index, &settings.answers, results);
            if let Err(error) = &answer
                && let Some(Error::Changed(path)) = error.downcast_ref()
            {
                // The index is refreshed before the next try, so the next call's own refresh will not see this change.
                results.clear();
                return Err(Error::Changed(path.clone()));
            }
            Ok(answer)
        })?
    }

    /// If codebale's or Claude Code's settings cannot be read, nothing may be served, since it is not known what is off
    /// limits.
    fn current_settings(&mut self) -> Result<CurrentSettings> {
        let args = current_args(&mut self.invocation)?;
        let mut options = args.options()?;
        let cwd = dunce::canonicalize(".").context("the current folder")?;
        let project = project_from_environment().unwrap_or_else(|| cwd.clone());
        options.scope.denied = denied_reads(&options.scope.root()?, Session { project: &project, cwd: &cwd })?;
        let answers = AnswerSettings { whole_tree: args.request(), context_window: self.context_window };
        Ok(CurrentSettings { options, answers })
    }
}

/// The index of the files in `listing`. The old one is refreshed, unless the options change how files are parsed. The
/// results are kept only if the index stays as it was.
fn current_index<'a>(
    index: &'a mut Option<TreeIndex>,
    options: Options,
    listing: Arc<FileListing>,
    cancellation: &Cancellation,
    results: &mut ResultCache,
) -> Result<&'a mut TreeIndex> {
    index.take_if(|index| index.options.parsing_key() != options.parsing_key());
    match index {
        Some(index) => {
            index.options = options;
            if index.refresh_to(listing)? {
                results.clear();
            }
            Ok(index)
        }
        missing => {
            results.clear();
            let index = missing.insert(TreeIndex::from_listing(options, listing, Expected::Task)?);
            index.set_cancellation(cancellation.clone());
            Ok(index)
        }
    }
}
