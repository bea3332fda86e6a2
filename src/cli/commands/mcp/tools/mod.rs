//! What each tool answers, apart from the protocol that carries it.
//!
//! Clients cut a long result. So every tool but `chunk` makes a list of pieces of text, which [`pagination`] divides
//! into pages. What takes a pack or a map to make is kept in the [`result_cache`], for the calls that read on.

mod arguments;
mod catalog;
mod pagination;
mod result_cache;
mod settings;

use anyhow::{Result, bail, ensure};

pub(super) use self::arguments::Arguments;
pub(super) use self::catalog::{CATALOG, INSTRUCTIONS, ServerTool};
pub(super) use self::result_cache::ResultCache;
use self::result_cache::{NumberedTexts, ResultKey};
pub(super) use self::settings::AnswerSettings;
use super::wording;
use crate::base::error::Error;
use crate::base::id::FileId;
use crate::index::{LookupResult, TreeIndex};
use crate::pack::request::{MapRequest, ReadRequest, Request, Task};
use crate::pack::{self, MAP_BUDGET};
use crate::search::{self, SearchMode, SearchRequest};

const DEFAULT_SEARCH_LIMIT: usize = 5;
/// Clients warn of a result that is much longer than this many tokens.
const DEFAULT_CONTEXT_BUDGET: usize = 5_000;
const MOST_PAGES_OF_A_READ: usize = 100;

/// One page of a tool's result, counted from 1.
pub(super) fn answer(
    tool: ServerTool,
    arguments: &Arguments<'_>,
    page_number: usize,
    index: &TreeIndex,
    settings: &AnswerSettings,
    results: &mut ResultCache,
) -> Result<String> {
    let pager = Pager { page_number, index, settings };
    match tool {
        ServerTool::Overview => pager.cached_page(results, ResultKey::Overview, || overview(index, settings)),
        ServerTool::Search => pager.page(&search(index, arguments)?),
        ServerTool::Read => pager.page(&[read(index, arguments, settings)?]),
        ServerTool::Uses => pager.page(&[uses(index, arguments)?]),
        ServerTool::Context => {
            let request = context_request(index, arguments, settings)?;
            match context_key(index, &request) {
                Some(key) => pager.cached_page(results, key, || pack_as_pieces(index, &request, settings)),
                None => pager.page(&pack_as_pieces(index, &request, settings)?),
            }
        }
        // A chunk keeps to the token limit already, and has a heading of its own.
        ServerTool::Chunk => chunk(index, arguments, &settings.whole_tree, results),
    }
}

/// Takes the page that a call asks for out of its result.
struct Pager<'a> {
    page_number: usize,
    index: &'a TreeIndex,
    settings: &'a AnswerSettings,
}

impl Pager<'_> {
    fn page(&self, pieces: &[String]) -> Result<String> {
        pagination::page(&self.paginate(pieces)?, self.page_number)
    }

    /// The pieces are made only if the cache does not have the page.
    fn cached_page(
        &self,
        results: &mut ResultCache,
        key: ResultKey,
        make_pieces: impl FnOnce() -> Result<Vec<String>>,
    ) -> Result<String> {
        let pages = results.get_or_make(key, self.page_number, || self.paginate(&make_pieces()?))?;
        pagination::page(pages, self.page_number)
    }

    fn paginate(&self, pieces: &[String]) -> Result<NumberedTexts> {
        let paged = self.settings.paged_request();
        pagination::paginate(pieces, self.page_number, paged.counted(paged.limits.tokens), self.index.encoding())
    }
}

/// All the code of a small tree, or else a map of the tree that fits on one page.
fn overview(index: &TreeIndex, settings: &AnswerSettings) -> Result<Vec<String>> {
    let paged = settings.paged_request();
    if settings.is_small_tree(index.overview()?.total_tokens()) {
        return pack_as_pieces(index, &paged, settings);
    }
    let request = MapRequest {
        budget: Some(MAP_BUDGET.min(paged.limits.tokens)),
        model: paged.model,
        interface: paged.interface,
        ..MapRequest::default()
    };
    let map = pack::map(index, &request).map_err(|error| settings.restate_budget_of_pages(error, 1))?;
    Ok(vec![map])
}

/// A piece for each hit.
fn search(index: &TreeIndex, arguments: &Arguments<'_>) -> Result<Vec<String>> {
    let query = arguments.required_text("query")?;
    let mode = if arguments.flag("regex")? { SearchMode::Pattern } else { SearchMode::Words };
    let limit = arguments.count("limit")?.unwrap_or(DEFAULT_SEARCH_LIMIT);
    let hits = search::search(index, SearchRequest { query, mode, limit })?;
    if hits.is_empty() {
        return Ok(vec!["Nothing matches. Try other words, or a pattern with regex=true.".to_owned()]);
    }
    Ok(hits.iter().map(|hit| format!("{hit}\n")).collect())
}

/// A target that is longer than a page gives its outline if it has one, and otherwise all its text.
fn read(index: &TreeIndex, arguments: &Arguments<'_>, settings: &AnswerSettings) -> Result<String> {
    let paged = settings.paged_request();
    let target = arguments.required_text("target")?;
    let one_page = ReadRequest {
        budget: Some(paged.limits.tokens),
        model: paged.model.clone(),
        line_numbers: arguments.flag("line_numbers")?,
        interface: paged.interface,
        ..ReadRequest::default()
    };
    refuse_if_denied(index, target)?;
    match pack::read(index, &[target], &one_page) {
        Ok(readout) if readout.starts_with_summary => return Ok(readout.text),
        // Code may have been cut to fit the page, or may not have fitted at all, so it is read again with more room.
        Ok(_) | Err(Error::LimitTooSmall { .. }) => {}
        Err(error) => return Err(error.into()),
    }
    let many_pages = ReadRequest { budget: Some(paged.limits.tokens * MOST_PAGES_OF_A_READ), ..one_page };
    match pack::read(index, &[target], &many_pages) {
        Ok(readout) => Ok(readout.text),
        Err(error) => Err(settings.restate_budget_of_pages(error, MOST_PAGES_OF_A_READ).into()),
    }
}

fn uses(index: &TreeIndex, arguments: &Arguments<'_>) -> Result<String> {
    let target = arguments.required_text("target")?;
    refuse_if_denied(index, target)?;
    Ok(index.list_uses(target)?.to_string())
}

/// The request for a pack of what a task needs.
fn context_request(index: &TreeIndex, arguments: &Arguments<'_>, settings: &AnswerSettings) -> Result<Request> {
    let query = arguments.text("query")?.map(str::to_owned);
    let focus = arguments.texts("focus")?;
    for target in &focus {
        refuse_if_denied(index, target)?;
    }
    // A task spells the uncommitted work as a diff with no revisions.
    let diff = match arguments.text("diff")?.map(str::trim) {
        Some("HEAD") => Some(String::new()),
        Some(revisions) => Some(revisions.to_owned()),
        // A blank diff beside a query or a focus is only filler. Alone, it must be what the model wants.
        None if arguments.is_blank("diff") && query.is_none() && focus.is_empty() => Some(String::new()),
        None => None,
    };
    let task = Task { query, focus, diff };
    ensure!(!task.is_empty(), "give a query, a focus or a diff");

    let budget = arguments.count("budget")?.unwrap_or(DEFAULT_CONTEXT_BUDGET);
    Ok(Request { task, budget: Some(budget), ..settings.paged_request() })
}

/// The key under which the pack for a task is cached, or `None` if it must not be.
fn context_key(index: &TreeIndex, request: &Request) -> Option<ResultKey> {
    let Task { query, focus, diff } = request.task.clone();
    if diff.is_some() || query.is_some() {
        return None;
    }
    let mut focus_files: Vec<Vec<FileId>> = Vec::new();
    for target in &focus {
        match index.look_up(target) {
            Ok(LookupResult::Files(files)) => focus_files.push(files),
            Ok(LookupResult::Definitions(_)) => focus_files.push(Vec::new()),
            Err(_) => return None,
        }
    }
    Some(ResultKey::Context { focus, focus_files, budget: request.budget })
}

/// One chunk of the pack of the whole tree.
fn chunk(
    index: &TreeIndex,
    arguments: &Arguments<'_>,
    whole_tree: &Request,
    results: &mut ResultCache,
) -> Result<String> {
    let number = arguments.required_count("number")?;
    let chunks = results.get_or_make(ResultKey::Chunks, number, || chunks_around(index, whole_tree, number))?;
    match chunks.get(number) {
        Some(text) => Ok(text.to_owned()),
        None => Err(Error::NoSuchChunk { number, count: chunks.count }.into()),
    }
}

fn chunks_around(index: &TreeIndex, whole_tree: &Request, wanted: usize) -> Result<NumberedTexts> {
    let pack = pack::pack(index, whole_tree)?;
    NumberedTexts::around(wanted, pack.manifest().chunks.len(), |number| Ok(pack.chunk(number)?.into_owned()))
}

/// A piece for each chunk of a pack whose chunks are pages, and then one for each of its warnings.
fn pack_as_pieces(index: &TreeIndex, request: &Request, settings: &AnswerSettings) -> Result<Vec<String>> {
    let pack = pack::pack(index, request).map_err(|error| settings.restate_page_limit(error))?;
    let mut pieces = Vec::new();
    for chunk in pack.chunks() {
        pieces.push(chunk?.into_owned());
    }
    pieces.extend(pack.warnings().iter().map(wording::note));
    Ok(pieces)
}

/// The index holds no denied file, but a denied link may lead to a file that it does hold. An error that gives the
/// reason also keeps a model from looking for the file under other names.
fn refuse_if_denied(index: &TreeIndex, target: &str) -> Result<()> {
    let target = target.trim();
    let without_lines = match target.rsplit_once(':') {
        Some((path, _lines)) => path,
        None => target,
    };
    for path in [target, without_lines] {
        let location = index.root().join(path);
        if location.is_file()
            && let Some(settings_file) = index.options.scope.denied.source_for(&location)
        {
            bail!("a Read rule under permissions.deny in {settings_file} covers that path");
        }
    }
    Ok(())
}
