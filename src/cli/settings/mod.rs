//! Reads `codebale.toml`, whose keys are the names of flags.
//!
//! A value can come from three *layers* of settings. From the highest to the lowest, they are the flags typed on the
//! command line, the *profile* (a named table of the file, which `--profile` chooses), and the keys at the top of the
//! file, outside any profile. A layer *sets a key aside* by dropping the lower layers' value without giving one of its
//! own, as a typed `--no-exclude` or a profile's `exclude = []` does.
//!
//! [`load`] finds the file (`location`), reads and checks all of it (`file`), drops each entry that a higher layer
//! overrides or conflicts with (`precedence`), and deserialises what is left of each layer into [`Settings`]
//! (`values`). These are then merged into the command's `Args` value by value, so no command needs to know that there
//! is a file.
//!
//! To let the file set a flag, follow the steps at the top of `values.rs`.

mod entry;
mod file;
mod location;
mod negation;
mod patterns;
mod precedence;
mod suggestion;
mod values;

use anyhow::Result;
use clap::{Arg, ArgMatches, Command, FromArgMatches};

use self::file::SettingsFile;
use self::location::Location;
pub use self::negation::with_negations;
use self::precedence::Overrides;
use self::values::{PACK_KEYS, Settings, TREE_KEYS};
use super::text_file::read_text;
use super::tree;

/// The settings that apply to a parsed command line: first those of the profile, and then those at the top of the file.
/// None of them competes with a typed flag or with another, so merging them only fills in and adds.
pub fn load(parser: &Command, matches: &ArgMatches) -> Result<Vec<Settings>> {
    let (name, typed_flags) = matches.subcommand().expect("the parser requires a command");
    let command = parser.find_subcommand(name).expect("the parser has matched this command");
    // A command that reads a saved pack looks for it where the settings have `pack` save it.
    let reads_a_saved_pack = command.get_arguments().any(|argument| argument.get_id() == "from");
    let needs_folder = reads_a_saved_pack && !typed_flags.contains_id("from");
    let keys = if needs_folder { vec!["output"] } else { keys_of(command) };
    if keys.is_empty() {
        return Ok(Vec::new());
    }
    let tree_args = if needs_folder { tree::Args::default() } else { tree::Args::from_arg_matches(typed_flags)? };
    let Some(location) = Location::find(&tree_args, typed_flags)? else { return Ok(Vec::new()) };

    // `pack` has a flag for every key, so the file is checked against its flags whichever command runs.
    let pack = parser.find_subcommand("pack").expect("`pack` is a command");
    let text = read_text(&location.file)?;
    let mut file = SettingsFile::parse(&location.file, &text, pack)?;
    let profile = match &tree_args.profile {
        Some(name) => file.take_profile(name)?,
        None => Vec::new(),
    };
    let mut top = file.top;
    let profile_overrides = Overrides::of_entries(&profile);
    top.retain(|entry| !profile_overrides.displace(entry.key, pack));

    let typed_overrides = Overrides::of_typed_flags(command, typed_flags, &keys);
    let mut layers = Vec::new();
    for mut entries in [profile, top] {
        entries.retain(|entry| keys.contains(&entry.key) && !typed_overrides.displace(entry.key, command));
        let mut settings = Settings::deserialize(&entries)?;
        location.resolve(&mut settings, &entries)?;
        if settings != Settings::default() {
            settings.file = Some(location.file.clone());
            layers.push(settings);
        }
    }
    Ok(layers)
}

/// The keys that a command takes from the file.
fn keys_of(command: &Command) -> Vec<&'static str> {
    let mut keys = Vec::new();
    // `--no-config` is one of `tree::Args`, so the commands that have it are those that read a tree.
    let reads_a_tree = flag_named(command, "no-config").is_some();
    if reads_a_tree {
        keys.extend(TREE_KEYS);
    }
    // Other commands have a `--budget` or a `--format` too, but mean something else by it.
    if command.get_name() == "pack" {
        keys.extend(PACK_KEYS);
    }
    keys.retain(|key| flag_named(command, key).is_some());
    keys
}

fn flag_named<'a>(command: &'a Command, name: &str) -> Option<&'a Arg> {
    command.get_arguments().find(|flag| flag.get_long() == Some(name))
}
