//! From the words that were typed, and the file of settings, to one command.

use std::ffi::OsString;
use std::path::Path;

use anyhow::{Result, bail};
use clap::error::ErrorKind;
use clap::{CommandFactory, FromArgMatches};

use super::{Command, config};

pub(super) fn parse() -> Result<Command> {
    let mut words: Vec<OsString> = std::env::args_os().collect();
    let mut parser = Command::command();
    let name = words.get(1).and_then(|word| Some(parser.find_subcommand(word)?.get_name().to_owned()));
    if let Some(name) = &name {
        parser = parser.mut_subcommand(name, config::with_negations);
    }
    let mut matches = match parser.try_get_matches_from_mut(&words) {
        Ok(matches) => matches,
        Err(error) => {
            if name.is_none() && matches!(error.kind(), ErrorKind::InvalidSubcommand | ErrorKind::UnknownArgument) {
                point_to_pack(&words[1..])?;
            }
            error.exit()
        }
    };
    if let Some((name, typed)) = matches.subcommand()
        && let Some((pack, command)) = parser.find_subcommand("pack").zip(parser.find_subcommand(name))
    {
        let flags = config::flags(pack, command, typed)?;
        if !flags.is_empty() {
            words.splice(2..2, flags);
            matches = parser.get_matches_from(words);
        }
    }
    Ok(Command::from_arg_matches_mut(&mut matches)?)
}

/// Tools of this kind are often run with no command, as in `codebale .` or `codebale --copy`.
fn point_to_pack(words: &[OsString]) -> Result<()> {
    let Some(first) = words.first() else { return Ok(()) };
    let (is_path, first) = (Path::new(first).exists(), first.to_string_lossy());
    if is_path || first.starts_with("--") {
        let (first, more) = (first.split('=').next().unwrap_or_default(), if words.len() > 1 { " …" } else { "" });
        bail!("a command comes first. To pack, run: codebale pack {first}{more}\n`codebale --help` lists the others");
    }
    Ok(())
}
