//! `codebale uses` prints every use of a definition, one line each.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;

use crate::cli::{terminal, tree};
use crate::index::Expected;

#[derive(clap::Args)]
pub struct Args {
    /// A symbol such as `Cart.save` or `shop/cart.py::Cart.save`, or a file for all that it defines
    target: String,
    /// The tree to look in [default: .]
    #[arg(long, short = 'C', value_name = "PATH")]
    root: Option<PathBuf>,
    /// Print the uses as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    pub tree: tree::Args,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let index = tree::open(args.tree.options_for_path(args.root.as_deref())?, Expected::Task)?;
    let uses = index.retrying_if_files_change(|index| index.list_uses(&args.target))?;
    if args.json {
        terminal::print_json(&uses)?;
    } else {
        terminal::print(&uses.to_string())?;
    }
    Ok(ExitCode::SUCCESS)
}
