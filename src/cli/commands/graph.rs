//! `codebale graph` prints which files, folders or chunks depend on which.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;

use crate::cli::limits::LimitArgs;
use crate::cli::{terminal, tree};
use crate::pack::request::Request;

#[derive(clap::Args)]
pub struct Args {
    /// The tree [default: .]
    path: Option<PathBuf>,
    /// The notation
    #[arg(long, value_enum, default_value = "json")]
    format: GraphFormat,
    /// The same as `--format json`
    #[arg(long, conflicts_with = "format", hide = true)]
    json: bool,
    /// What a node is
    #[arg(long, value_enum, default_value = "file")]
    by: Grouping,
    #[command(flatten)]
    pub limits: LimitArgs,
    #[command(flatten)]
    pub tree: tree::Args,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum GraphFormat {
    Json,
    Dot,
    Mermaid,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Grouping {
    File,
    Folder,
    Chunk,
}

pub fn run(args: Args) -> Result<ExitCode> {
    // The chunks must be those of a pack that is saved to a folder, and such a pack has an index page.
    let request =
        Request { limits: args.limits.limits(), model: args.tree.model(), with_index: true, ..Request::default() };
    let index = tree::open_and_parse(args.tree.options_for_path(args.path.as_deref())?)?;
    let graph = index.retrying_if_files_change(|index| match args.by {
        Grouping::File => index.file_graph(),
        Grouping::Folder => index.folder_graph(),
        Grouping::Chunk => Ok(crate::pack::pack(index, &request)?.graph()),
    })?;
    match args.format {
        GraphFormat::Json => terminal::print_json(&graph)?,
        GraphFormat::Dot => terminal::print(&graph.to_dot())?,
        GraphFormat::Mermaid => terminal::print(&graph.to_mermaid())?,
    }
    Ok(ExitCode::SUCCESS)
}
