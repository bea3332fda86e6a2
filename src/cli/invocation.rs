//! Turns the words that were typed, and the file of settings, into one [`Command`].

use std::ffi::OsString;
use std::path::Path;

use anyhow::{Result, bail};
use clap::error::ErrorKind;
use clap::{ArgMatches, CommandFactory, FromArgMatches};

use super::{Command, settings};

/// A command line that has been parsed. The settings can be merged into it any number of times, which lets the MCP
/// server follow changes to their file.
pub(super) struct Invocation {
    parser: clap::Command,
    typed: ArgMatches,
}

impl Invocation {
    /// Parses this process's command line. After a mistake or `--help`, the parser prints its message and exits.
    pub fn of_process() -> Result<Self> {
        let words: Vec<OsString> = std::env::args_os().collect();
        let error = match Self::new(words.clone()) {
            Ok(invocation) => {
                invocation.refuse_value_without_equals(&words)?;
                return Ok(invocation);
            }
            Err(error) => error,
        };
        let is_unknown_word = matches!(error.kind(), ErrorKind::InvalidSubcommand | ErrorKind::UnknownArgument);
        if is_unknown_word && command_name(&Command::command(), &words).is_none() {
            refuse_arguments_of_pack(&words[1..])?;
        }
        error.exit()
    }

    /// Parses a command line whose first word is the program's name.
    pub fn new(words: Vec<OsString>) -> Result<Self, clap::Error> {
        let mut parser = Command::command();
        if let Some(name) = command_name(&parser, &words) {
            parser = parser.mut_subcommand(name, settings::with_negations);
        }
        let typed = parser.try_get_matches_from_mut(&words)?;
        Ok(Self { parser, typed })
    }

    /// A flag whose value is optional takes it only after `=`, so the word after `--diff` is a path. If there is no such
    /// path, the word was meant as the value.
    fn refuse_value_without_equals(&self, words: &[OsString]) -> Result<()> {
        let Some(command) = self.typed.subcommand_name().and_then(|name| self.parser.find_subcommand(name)) else {
            return Ok(());
        };
        for flag in command.get_arguments().filter(|flag| flag.is_require_equals_set()) {
            let name = format!("--{}", flag.get_long().unwrap_or_default());
            let mut from_flag = words.iter().take_while(|word| *word != "--").skip_while(|word| **word != *name);
            if let Some(next) = from_flag.nth(1).map(Path::new)
                && !next.to_string_lossy().starts_with('-')
                && !next.exists()
            {
                bail!("there is no path {0}; to give it to {name}, write {name}={0}", next.display());
            }
        }
        Ok(())
    }

    pub fn is_server(&self) -> bool {
        self.typed.subcommand_name() == Some("mcp")
    }

    /// The command, without any file's settings.
    pub fn as_typed(&self) -> Result<Command> {
        Ok(Command::from_arg_matches(&self.typed)?)
    }

    /// The command, with the settings that its file holds now.
    pub fn with_settings(&self) -> Result<Command> {
        let mut command = self.as_typed()?;
        for layer in settings::load(&self.parser, &self.typed)? {
            layer.merge_into(&mut command);
        }
        Ok(command)
    }
}

/// The name of the command, if the word after the program's name is one.
fn command_name(parser: &clap::Command, words: &[OsString]) -> Option<String> {
    let command = parser.find_subcommand(words.get(1)?)?;
    Some(command.get_name().to_owned())
}

/// Fails with a pointer to `pack` if the arguments start with a path or a flag. Similar tools take no command, so
/// people try `codebale .` or `codebale --copy`.
fn refuse_arguments_of_pack(arguments: &[OsString]) -> Result<()> {
    let Some(first) = arguments.first() else { return Ok(()) };
    let is_path = Path::new(first).exists();
    let first = first.to_string_lossy();
    if !is_path && !first.starts_with("--") {
        return Ok(());
    }
    let without_value = first.split('=').next().unwrap_or_default();
    let more = if arguments.len() > 1 { " …" } else { "" };
    bail!(
        "a command comes first. To pack, run: codebale pack {without_value}{more}\n`codebale --help` lists the others"
    )
}
