//! `codebale feed` runs a program on each chunk of a saved pack, and prints the paths of the replies. It exits with 1
//! if the program failed on any chunk.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{Context, Result};

use crate::cli::program;
use crate::cli::saved_pack::{self, PromptArgs};
use crate::cli::terminal::{self, counted};
use crate::store::{Feed, Reply, Stored};

#[derive(clap::Args)]
pub struct Args {
    /// The pack's folder, whose `replies` gets the replies [default: the `output` of the settings, or codebale-out]
    #[arg(long, value_name = "DIR")]
    pub from: Option<PathBuf>,
    #[command(flatten)]
    prompt: PromptArgs,
    /// How many commands to run at once
    #[arg(short, long, value_name = "N", default_value = "1")]
    jobs: NonZeroUsize,
    /// The command, which gets a chunk and the prompt on its standard input
    #[arg(last = true, required = true, value_name = "CMD")]
    command: Vec<OsString>,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let pack = saved_pack::open(args.from.as_deref())?;
    let prompt = args.prompt.for_pack(&pack).context("give --prompt, since the pack was made without one")?;
    warn_if_outdated(&pack);

    let program = program::find(&args.command[0])?;
    let feed = Feed { prompt, command: args.command, jobs: args.jobs };
    let progress = FeedProgress { chunk_count: pack.manifest().chunks.len(), done: AtomicUsize::new(0) };
    let replies = pack.feed(&program, &feed, |number, reply| progress.report(number, reply))?;
    print_result(&replies)
}

/// Warns once, about the first chunk whose sources have changed.
fn warn_if_outdated(pack: &Stored) {
    for number in 1..=pack.manifest().chunks.len() {
        // A chunk that cannot be checked is reported when it is fed.
        let Ok(changes) = pack.changes(number) else { continue };
        if let Some(change) = changes.last() {
            terminal::warn(format_args!("the pack {change}; run `codebale pack` again"));
            return;
        }
    }
}

/// Counts the chunks as the jobs finish them, in any order.
struct FeedProgress {
    chunk_count: usize,
    done: AtomicUsize,
}

impl FeedProgress {
    fn report(&self, number: usize, reply: &Reply) {
        let done = self.done.fetch_add(1, Ordering::Relaxed) + 1;
        let total = self.chunk_count;
        match reply {
            Reply::New(_) => terminal::status("Answered", format_args!("chunk {number} ({done} of {total})")),
            Reply::Failed(cause) => terminal::error(format_args!("chunk {number} failed ({done} of {total}): {cause}")),
            Reply::Kept(_) => {}
        }
    }
}

/// Prints a summary and the path of each reply, and gives the exit status. There is one reply for each chunk, in order.
fn print_result(replies: &[Reply]) -> Result<ExitCode> {
    let mut paths = String::new();
    let mut failed_numbers = Vec::new();
    for (position, reply) in replies.iter().enumerate() {
        match reply {
            Reply::New(path) | Reply::Kept(path) => paths += &format!("{}\n", path.display()),
            Reply::Failed(_) => failed_numbers.push((position + 1).to_string()),
        }
    }
    let new = replies.iter().filter(|reply| matches!(reply, Reply::New(_))).count();
    let kept = replies.iter().filter(|reply| matches!(reply, Reply::Kept(_))).count();
    terminal::status("Fed", format_args!("{}: {new} answered now, {kept} before", counted(replies.len(), "chunk")));

    let mut status = ExitCode::SUCCESS;
    if !failed_numbers.is_empty() {
        let chunks = counted(failed_numbers.len(), "chunk");
        let numbers = failed_numbers.join(", ");
        terminal::error(format_args!("{chunks} failed: {numbers}; the same command tries only those again"));
        status = ExitCode::FAILURE;
    }
    terminal::print(&paths)?;
    Ok(status)
}
