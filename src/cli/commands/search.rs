//! `codebale search` ranks the definitions of a tree, or the tools of an MCP server, for a query.

use std::fmt::Display;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Result, ensure};
use serde::Serialize;

use crate::cli::tool_list::ToolList;
use crate::cli::{terminal, tree};
use crate::index::Expected;
use crate::search::{self, SearchMode, SearchRequest};

#[derive(clap::Args)]
pub struct Args {
    /// A name, some words, or with --regex a pattern
    query: String,
    /// The tree [default: .]
    path: Option<PathBuf>,
    /// The tree, as `read` and `uses` take it
    #[arg(long, short = 'C', value_name = "PATH", conflicts_with = "path")]
    root: Option<PathBuf>,
    /// Take the query as a regular expression
    #[arg(long)]
    regex: bool,
    /// The most results
    #[arg(long, value_name = "N", default_value = "5")]
    limit: NonZeroUsize,
    /// Search the tools in an MCP server's saved reply to tools/list, not a tree
    #[arg(long, value_name = "FILE", conflicts_with_all = ["path", "root", "tree"])]
    tools: Option<PathBuf>,
    /// Show what each signal adds to each score
    #[arg(long, conflicts_with_all = ["regex", "tools"])]
    explain: bool,
    /// Print the results as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    pub tree: tree::Args,
}

impl Args {
    fn request(&self) -> SearchRequest<'_> {
        let mode = if self.regex {
            SearchMode::Pattern
        } else if self.explain {
            SearchMode::Explained
        } else {
            SearchMode::Words
        };
        SearchRequest { query: &self.query, mode, limit: self.limit.get() }
    }
}

pub fn run(args: Args) -> Result<ExitCode> {
    ensure!(!args.query.trim().is_empty(), "the query is empty");
    match &args.tools {
        Some(file) => search_tools(file, &args)?,
        None => search_tree(&args)?,
    }
    Ok(ExitCode::SUCCESS)
}

fn search_tools(file: &Path, args: &Args) -> Result<()> {
    let tools = ToolList::read(file)?;
    let limit = args.limit.get();
    let hits = if args.regex { tools.search_regex(&args.query, limit)? } else { tools.search(&args.query, limit) };
    print_hits(&hits, args)
}

fn search_tree(args: &Args) -> Result<()> {
    let root = args.path.as_deref().or(args.root.as_deref());
    let index = tree::open(args.tree.options_for_path(root)?, Expected::Task)?;
    let hits = index.retrying_if_files_change(|index| search::search(index, args.request()))?;
    terminal::warn_of(&index.file_warnings(hits.iter().filter_map(|hit| index.find(&hit.path))));
    print_hits(&hits, args)
}

fn print_hits(hits: &[impl Display + Serialize], args: &Args) -> Result<()> {
    if args.json {
        terminal::print_json(&hits)?;
    } else {
        let text: String = hits.iter().map(|hit| format!("{hit}\n")).collect();
        terminal::print(&text)?;
    }
    if hits.is_empty() {
        terminal::warn("nothing matches");
    }
    Ok(())
}
