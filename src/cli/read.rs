//! `codebale read`.

use std::path::PathBuf;
use std::process::ExitCode;

use codebale::{Request, parse_count};

use super::{terminal, tree};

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
    tree: tree::Args,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let request = Request {
        budget: args.budget,
        line_numbers: args.line_numbers,
        model: args.tree.model.clone(),
        ..Request::default()
    };
    // Files need no more than themselves to be read, wherever they are. A symbol needs the tree.
    let file_of = |target: &String| {
        [Some(target.as_str()), target.rsplit_once(':').map(|(path, _)| path)]
            .into_iter()
            .flatten()
            .map(PathBuf::from)
            .find(|path| path.is_file())
    };
    let files: Option<Vec<PathBuf>> = args.targets.iter().map(file_of).collect();
    let mut options = args.tree.options(args.root.iter().cloned().collect())?;
    if let Some(files) = files.filter(|_| args.root.is_none()) {
        (options.scope.paths, options.scope.listed) = (files, true);
    }
    terminal::print(&tree::open(options)?.retrying(|index| index.read(&args.targets, &request))?)?;
    Ok(ExitCode::SUCCESS)
}
