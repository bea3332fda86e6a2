//! `codebale hook`: Claude Code runs it before each `Read`, so that a large file is read a part at a time.
//!
//! The event comes on standard input, and the answer, if there is one, goes to standard output. The exit status is
//! always 0, because 2 would block the read and any other would show the user an error.

mod advice;
mod answer;
mod event;
mod read_limits;
mod visibility;

use std::ffi::OsString;
use std::io::{self, Read};
use std::process::ExitCode;

use clap::Parser;

use self::read_limits::ReadLimits;
use crate::cli::count::parse_count;
use crate::cli::permissions::project_from_environment;
use crate::cli::terminal;

/// Answer an agent's read of a large file with its outline, as a PreToolUse hook
#[derive(Parser)]
pub struct Args {
    /// A file with more lines is large
    #[arg(long, value_name = "N", value_parser = parse_count, default_value_t = ReadLimits::default().file_lines)]
    max_lines: usize,
    /// A file with more bytes is large
    #[arg(long, value_name = "N", value_parser = parse_count, default_value_t = ReadLimits::default().file_bytes)]
    max_bytes: usize,
    /// The most lines of a large file to read at once
    #[arg(long, value_name = "N", value_parser = parse_count, default_value_t = ReadLimits::default().lines_per_read)]
    max_limit: usize,
}

/// The flags, if the command is `hook`. It is parsed apart from the others, since clap exits with 2 on a mistake.
pub fn parse() -> Option<Args> {
    let mut typed = std::env::args_os().skip(1);
    if typed.next()? != "hook" {
        return None;
    }
    let mut words = vec![OsString::from("codebale hook")];
    words.extend(typed);
    match Args::try_parse_from(words) {
        Ok(args) => Some(args),
        Err(error) => {
            let _ = error.print();
            std::process::exit(0)
        }
    }
}

pub fn run(args: Args) -> ExitCode {
    let limits = ReadLimits { file_lines: args.max_lines, file_bytes: args.max_bytes, lines_per_read: args.max_limit };
    // Even a panic must not change the exit status. It has printed its own message.
    if let Ok(Err(error)) = std::panic::catch_unwind(|| answer_standard_input(limits)) {
        terminal::warn(error);
    }
    ExitCode::SUCCESS
}

fn answer_standard_input(limits: ReadLimits) -> io::Result<()> {
    let mut event = Vec::new();
    io::stdin().read_to_end(&mut event)?;
    match answer::answer(&event, project_from_environment().as_deref(), limits) {
        Some(answer) => terminal::print(&format!("{answer}\n")),
        None => Ok(()),
    }
}
