//! `codebale map` prints an overview of a tree, within a budget.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;

use crate::cli::count::parse_count;
use crate::cli::{terminal, tree};
use crate::index::Expected;
use crate::pack::request::MapRequest;

#[derive(clap::Args)]
pub struct Args {
    /// The tree [default: .]
    path: Option<PathBuf>,
    /// The tree, as `read` and `uses` take it
    #[arg(long, short = 'C', value_name = "PATH", conflicts_with = "path")]
    root: Option<PathBuf>,
    /// The most tokens for the map [default: 5000]
    #[arg(long, value_name = "N", value_parser = parse_count)]
    budget: Option<usize>,
    /// Rank by what matters to this task
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    query: Option<String>,
    /// Rank by what matters to this path or symbol; repeatable
    #[arg(long, value_name = "PATH|SYMBOL")]
    focus: Vec<String>,
    #[command(flatten)]
    pub tree: tree::Args,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let request = MapRequest {
        budget: args.budget,
        model: args.tree.model(),
        query: args.query,
        focus: args.focus,
        ..MapRequest::default()
    };
    let root = args.path.as_deref().or(args.root.as_deref());
    let index = tree::open(args.tree.options_for_path(root)?, Expected::WholeTree)?;
    let map = index.retrying_if_files_change(|index| crate::pack::map(index, &request))?;
    terminal::warn_of(&index.overview()?.warnings(index));
    terminal::print(&map)?;
    Ok(ExitCode::SUCCESS)
}
