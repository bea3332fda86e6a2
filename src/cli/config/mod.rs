//! `codebale.toml`. Each of its keys is the name of a flag, and each setting is handed to the parser as that flag. So a
//! setting is defined, checked and documented once, and no command needs to know that there is a file.

mod file;
mod location;
mod patterns;
mod setting;

use std::ffi::OsString;

use anyhow::{Context, Result};
use clap::parser::ValueSource;
use clap::{Arg, ArgAction, ArgMatches, Command, FromArgMatches};

use self::location::Location;
use self::setting::{PACK_KEYS, Setting, TREE_KEYS, flag_named};
use super::tree;

/// Gives a command a hidden `--no-KEY` for each setting that it takes, which sets the file's value aside.
pub fn with_negations(command: Command) -> Command {
    let negation = |key| {
        let name: &'static str = negation_of(key).leak();
        Some(
            Arg::new(name)
                .long(name)
                .action(ArgAction::SetTrue)
                .hide(true)
                .overrides_with(flag_named(&command, key)?.get_id()),
        )
    };
    let negations: Vec<Arg> = keys_of(&command).filter_map(negation).collect();
    command.args(negations)
}

/// The flags that a file adds to those that were typed for `command`. `pack` has every flag, so it judges the file.
pub fn flags(pack: &Command, command: &Command, typed: &ArgMatches) -> Result<Vec<OsString>> {
    if keys_of(command).next().is_none() {
        return Ok(Vec::new());
    }
    let choice = tree::Args::from_arg_matches(typed)?;
    let Some(location) = Location::of(&choice, typed)? else { return Ok(Vec::new()) };
    let mut settings = file::read(&location.file, choice.profile.as_deref(), pack)?;

    let is_typed = |flag: &&Arg| typed.value_source(flag.get_id().as_str()) == Some(ValueSource::CommandLine);
    let typed_keys: Vec<&str> = command.get_arguments().filter(is_typed).filter_map(Arg::get_long).collect();
    let is_overruled = |setting: &Setting| {
        typed_keys.iter().any(|key| *key == negation_of(setting.key) || setting.yields_to(key, command))
    };
    settings.retain(|setting| keys_of(command).any(|key| key == setting.key) && !is_overruled(setting));

    let mut flags = Vec::new();
    for setting in &settings {
        flags.extend(location.flags(setting).with_context(|| setting.place.clone())?);
    }
    if choice.config.is_none() && !flags.is_empty() {
        flags.push(setting::flag("config", location.file));
    }
    Ok(flags)
}

/// Other commands have a `--budget` or a `--format` too, but mean something else by it.
fn keys_of(command: &Command) -> impl Iterator<Item = &'static str> {
    let own: &[&str] = if command.get_name() == "pack" { &PACK_KEYS } else { &[] };
    let shared: &[&str] = if flag_named(command, "no-config").is_some() { &TREE_KEYS } else { &[] };
    shared.iter().chain(own).copied().filter(|key| flag_named(command, key).is_some())
}

fn negation_of(key: &str) -> String {
    key.strip_prefix("no-").map_or_else(|| format!("no-{key}"), str::to_owned)
}
