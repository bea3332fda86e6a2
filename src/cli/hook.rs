//! `codebale hook`. Status 2 would block the read and any other would show an error, so it always exits with 0.

use std::io::{self, Read};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use codebale::agent::hook::{Limits, answer};
use codebale::parse_count;

use super::terminal;

#[derive(Parser)]
pub struct Args {
    /// A file with more lines is large
    #[arg(long, value_name = "N", value_parser = parse_count, default_value_t = Limits::default().lines)]
    max_lines: usize,
    /// A file with more bytes is large
    #[arg(long, value_name = "N", value_parser = parse_count, default_value_t = Limits::default().bytes)]
    max_bytes: usize,
    /// The most lines of a large file to read at once
    #[arg(long, value_name = "N", value_parser = parse_count, default_value_t = Limits::default().window)]
    max_limit: usize,
}

/// The flags, if the command is `hook`. It is parsed apart from the others, since clap exits with 2 on a mistake.
pub fn parse() -> Option<Args> {
    let mut words = std::env::args_os().skip(1);
    words.next().filter(|command| command == "hook")?;
    Some(Args::try_parse_from(["codebale hook".into()].into_iter().chain(words)).unwrap_or_else(|error| {
        let _ = error.print();
        std::process::exit(0)
    }))
}

pub fn run(args: Args) -> ExitCode {
    let limits = Limits { lines: args.max_lines, bytes: args.max_bytes, window: args.max_limit };
    let project = std::env::var_os("CLAUDE_PROJECT_DIR").filter(|folder| !folder.is_empty()).map(PathBuf::from);
    let reply = || {
        let mut event = Vec::new();
        io::stdin().read_to_end(&mut event)?;
        answer(&event, project.as_deref(), limits).map_or(Ok(()), |answer| terminal::print(&format!("{answer}\n")))
    };
    if let Ok(Err(error)) = std::panic::catch_unwind(reply) {
        terminal::warn(error);
    }
    ExitCode::SUCCESS
}
