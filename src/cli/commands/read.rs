//! `codebale read` prints symbols, ranges of lines or files, within a budget.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Result;

use crate::cli::count::parse_count;
use crate::cli::{terminal, tree};
use crate::index::Expected;
use crate::pack::request::ReadRequest;

#[derive(clap::Args)]
pub struct Args {
    /// A symbol such as `Flask.run`, lines such as `app.py:10-40`, or a file
    #[arg(value_name = "TARGET", required = true)]
    targets: Vec<String>,
    /// The tree to look in [default: .]
    #[arg(long, short = 'C', value_name = "PATH")]
    root: Option<PathBuf>,
    /// The most tokens to print; a larger file gives its outline [default: 16k]
    #[arg(long, value_name = "N", value_parser = parse_count)]
    budget: Option<usize>,
    /// Put the source's own number before each line
    #[arg(long)]
    line_numbers: bool,
    #[command(flatten)]
    pub tree: tree::Args,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let request = ReadRequest {
        budget: args.budget,
        line_numbers: args.line_numbers,
        model: args.tree.model(),
        ..ReadRequest::default()
    };
    let mut options = args.tree.options_for_path(args.root.as_deref())?;
    let mut expected = Expected::Task;
    // To find a symbol takes the whole tree. If every target names a file, only those are indexed, wherever they are.
    let root = args.root.as_deref().unwrap_or(Path::new("."));
    if let Some(files) = files_named_by_all(root, &args.targets) {
        // Listed paths are shown from the current folder, so that is made the root, as git's `-C` does.
        options.cache = options.cache.map(std::path::absolute).transpose()?;
        std::env::set_current_dir(root)?;
        options.scope.paths = files;
        // The usual skips then still apply, as they do to paths from `--stdin`, so naming a secret file shows nothing.
        options.scope.listed = true;
        // Every listed file will be parsed, so no word index is needed.
        expected = Expected::WholeTree;
    }
    let index = tree::open(options, expected)?;
    let readout = index.retrying_if_files_change(|index| crate::pack::read(index, &args.targets, &request))?;
    terminal::warn_of(&readout.warnings);
    terminal::print(&readout.text)?;
    Ok(ExitCode::SUCCESS)
}

/// The file of each target, or `None` if any target names no file.
fn files_named_by_all(root: &Path, targets: &[String]) -> Option<Vec<PathBuf>> {
    targets.iter().map(|target| file_named_by(root, target)).collect()
}

/// The file that a target is, or that it is a part of.
fn file_named_by(root: &Path, target: &str) -> Option<PathBuf> {
    if root.join(target).is_file() {
        return Some(target.into());
    }
    let (path, part) = target.rsplit_once(':')?;
    // `build:all` may be the name of a shell function, even though there is a file named `build`.
    let looks_like_path = path.contains(['.', '/']);
    let looks_like_lines = part.starts_with(|first: char| first.is_ascii_digit());
    if !looks_like_path && !looks_like_lines {
        return None;
    }
    if root.join(path).is_file() { Some(path.into()) } else { None }
}
