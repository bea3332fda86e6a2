//! `codebale show` prints or copies one chunk of a saved pack, with a prompt after it.

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;

use crate::cli::saved_pack::{self, PromptArgs};
use crate::cli::{clipboard, terminal};
use crate::pack::render::with_prompt;
use crate::store::Stored;

#[derive(clap::Args)]
pub struct Args {
    /// The chunk's number, from 1
    #[arg(value_name = "N")]
    number: usize,
    /// The pack's folder [default: the `output` of the settings, or codebale-out]
    #[arg(long, value_name = "DIR")]
    pub from: Option<PathBuf>,
    #[command(flatten)]
    prompt: PromptArgs,
    /// Copy it to the clipboard, over SSH too
    #[arg(long)]
    copy: bool,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let pack = saved_pack::open(args.from.as_deref())?;
    let chunk = pack.chunk(args.number)?;
    warn_if_outdated(&pack, args.number)?;

    let text = with_prompt(&chunk, &args.prompt.for_pack(&pack).unwrap_or_default());
    if args.copy
        && let Some(method) = clipboard::copy(&text)
    {
        method.announce(&format!("chunk {}", args.number));
    }
    // Whoever copies a chunk does not want to see it scroll by, but a pipe still gets it.
    if !args.copy || !io::stdout().is_terminal() {
        terminal::print(&text)?;
    }
    Ok(ExitCode::SUCCESS)
}

fn warn_if_outdated(pack: &Stored, number: usize) -> Result<()> {
    let mut messages = Vec::new();
    for change in pack.changes(number)? {
        messages.push(format!("chunk {number} {change}; run `codebale pack` again"));
    }
    terminal::warn_all(&messages);
    Ok(())
}
