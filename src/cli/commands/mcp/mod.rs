//! `codebale mcp`: serves a tree to a coding agent, over the Model Context Protocol on stdio.
//!
//! [`server`] speaks the protocol. For each call, [`served_tree`] reads the settings again and brings the index up to
//! date, and [`tools`] makes the answer. [`wording`] turns an error into a message for the model.

mod served_tree;
mod server;
mod tools;
mod wording;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Result, bail, ensure};

use self::served_tree::ServedTree;
use crate::cli::commands::audit_mcp::checks::DEFAULT_CONTEXT_WINDOW;
use crate::cli::count::{parse_count, parse_tool_limit};
use crate::cli::invocation::Invocation;
use crate::cli::{Command, tree};
use crate::index::Options;
use crate::pack::request::{Interface, Limits, Request};

#[derive(clap::Args)]
pub struct Args {
    /// The tree [default: .]
    path: Option<PathBuf>,
    /// The most tokens in a chunk or a page of a result. Claude Code cuts one near 12k
    #[arg(long, value_name = "N", value_parser = parse_count, default_value = "10k")]
    max_result_tokens: usize,
    /// The most public definitions in a chunk, or `none` [default: 45]
    #[arg(long, value_name = "N", value_parser = parse_tool_limit)]
    pub max_tools: Option<usize>,
    /// The model's context window. The overview is all the code if that takes under a tenth of it
    #[arg(long, value_name = "N", value_parser = parse_count, default_value_t = DEFAULT_CONTEXT_WINDOW)]
    context_window: usize,
    #[command(flatten)]
    pub tree: tree::Args,
}

impl Args {
    fn options(&self) -> Result<Options> {
        let paths = self.path.iter().cloned().collect();
        Ok(Options { progress: None, ..self.tree.options(paths)? })
    }

    /// The request for a pack of the whole tree. Each tool's own request starts from this one.
    fn request(&self) -> Request {
        let tools = self.max_tools.unwrap_or(Limits::default().tools);
        Request {
            limits: Limits { tokens: self.max_result_tokens, tools },
            model: self.tree.model(),
            interface: Interface::McpTools,
            ..Request::default()
        }
    }
}

/// `typed` holds only the flags that were typed. The file of settings is applied to `invocation` again for each call.
pub fn run(typed: &Args, invocation: Invocation) -> Result<ExitCode> {
    ensure!(!typed.tree.stdin, "--stdin cannot be used here, since standard input carries the protocol");
    if let Some(file) = &typed.tree.config {
        // A pipe would seem to hold no settings from the second call on.
        ensure!(file.is_file(), "{} is missing or is not a regular file, to be read for each call", file.display());
    }
    // A mistake in the typed flags cannot be mended while the server runs, so it stops the server from starting.
    typed.options()?;
    server::serve(ServedTree::new(invocation, typed.context_window))?;
    Ok(ExitCode::SUCCESS)
}

/// The options that `codebale mcp ROOT` would have. The hook uses them, so that it sees the same files as the server.
pub fn options_for_tree(root: &Path) -> Result<Options> {
    let mut invocation = Invocation::new(vec!["codebale".into(), "mcp".into(), root.into()])?;
    let mut args = current_args(&mut invocation)?;
    // The hook counts nothing with it, and a tokenizer takes long to load.
    args.tree.tokenizer = None;
    args.options()
}

/// The flags of an invocation of `mcp`, with the settings that `codebale.toml` holds now.
fn current_args(invocation: &mut Invocation) -> Result<Args> {
    match invocation.with_settings()? {
        Command::Mcp(args) => Ok(args),
        _ => bail!("the command is not `mcp`"),
    }
}
