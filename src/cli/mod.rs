//! The command line: from the words that were typed to a call of the library, and from its result to the terminal.
//!
//! `invocation` parses the words and merges `settings` into them, which gives a [`Command`]. Each command has a module
//! with its `Args` and its `run`. `tree` and `limits` hold the flags that several commands share.
//!
//! To add a flag, add a field to its command's `Args`. If `codebale.toml` may set it too, also add it to
//! `settings/values.rs`.

mod clipboard;
mod commands;
mod count;
mod flag_values;
mod help;
mod invocation;
mod json_number;
mod limits;
mod permissions;
mod program;
mod saved_pack;
mod settings;
mod summary;
mod terminal;
mod text_file;
mod tool_list;
mod tree;
mod wording;

use std::io;
use std::process::ExitCode;

use clap::Parser;

use self::commands::{
    apply, audit, bench, cache, feed, graph, hook, init, manual, map, mcp, pack, read, search, show, uses, verify,
};
use self::invocation::Invocation;

/// The exit status after an error. Status 1 is kept for a check that found something, as it is by `diff`.
const ERROR_STATUS: u8 = 2;

// The doc comment of each variant, and of each field of an `Args`, is its text in `--help`.
#[derive(Parser)]
#[command(version, about, max_term_width = 110, before_help = help::EXAMPLES, help_template = help::TEMPLATE)]
enum Command {
    /// Pack a tree, or what a task needs of it, into chunks that keep to a token limit
    Pack(Box<pack::Args>),
    /// Print one chunk of a pack, ready for a pipe
    Show(show::Args),
    /// Run a command on each chunk of a pack, and keep the replies
    Feed(feed::Args),
    /// Apply the edits in a model's reply, exactly or not at all
    Apply(apply::Args),
    /// Check a pack against its limits and today's sources
    Verify(verify::Args),
    /// Find definitions by name, words or pattern, best first
    Search(search::Args),
    /// Print an overview for a newcomer: folders, entry points and main signatures
    Map(map::Args),
    /// Print a symbol, some lines, or a file; a large file gives its outline
    Read(read::Args),
    /// List every use of a definition, with its implementations and overrides
    Uses(uses::Args),
    /// Print the dependency graph
    Graph(graph::Args),
    /// Check a tree's sizes, comments, secrets and risky calls, or an MCP server's tools
    Audit(Box<audit::Args>),
    /// Serve a tree to a coding agent, over MCP on stdio
    Mcp(mcp::Args),
    Hook(hook::Args),
    /// Set a project up for a coding agent: the read hook, the MCP server and a reading guide
    Init(init::Args),
    /// Measure a tree's pack beside a raw dump of the same files
    Bench(bench::Args),
    /// Show or clear the cache
    Cache(cache::Args),
    /// Print a shell's completion script
    Completions(manual::CompletionArgs),
    /// Print the manual page, in roff
    Man,
}

/// Runs the command that this process was started with, and gives its exit status.
pub fn main() -> ExitCode {
    match run() {
        Ok(status) => status,
        Err(error) if is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            terminal::error(wording::error_chain(&error));
            ExitCode::from(ERROR_STATUS)
        }
    }
}

/// Whether standard output was closed. A reader such as `head` does that once it has enough, so it is no failure.
fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}

fn run() -> anyhow::Result<ExitCode> {
    if let Some(args) = hook::parse() {
        return Ok(hook::run(args));
    }
    let invocation = Invocation::of_process()?;
    // The server reads the file of settings for each call, so a mistake in the file must not keep it from starting.
    let command = if invocation.is_server() { invocation.as_typed()? } else { invocation.with_settings()? };
    match command {
        Command::Pack(args) => pack::run(*args),
        Command::Show(args) => show::run(args),
        Command::Feed(args) => feed::run(args),
        Command::Apply(args) => apply::run(args),
        Command::Verify(args) => verify::run(args),
        Command::Search(args) => search::run(args),
        Command::Map(args) => map::run(args),
        Command::Read(args) => read::run(args),
        Command::Uses(args) => uses::run(args),
        Command::Graph(args) => graph::run(args),
        Command::Audit(args) => audit::run(*args),
        Command::Mcp(args) => mcp::run(&args, invocation),
        Command::Hook(args) => Ok(hook::run(args)),
        Command::Init(args) => init::run(args),
        Command::Bench(args) => bench::run(args),
        Command::Cache(args) => cache::run(args),
        Command::Completions(args) => manual::completions(args),
        Command::Man => manual::man(),
    }
}
