//! The hidden `--no-KEY` flags, which set the file's value aside.
//!
//! A negation also cancels the uses of its flag that were typed before it, as in `--exclude a --no-exclude`. In clap
//! that works both ways, so after `--no-exclude --exclude a` it has forgotten the negation, which must still drop the
//! file's patterns. clap does remember that a member of a group was typed. So each negation gets a group of its own,
//! and [`is_negated`] asks for the group.

use clap::{Arg, ArgAction, ArgGroup, ArgMatches, Command};

use super::{flag_named, keys_of};

/// Gives a command a negation for each key that it takes.
pub fn with_negations(mut command: Command) -> Command {
    for key in keys_of(&command) {
        let Some(flag) = flag_named(&command, key) else { continue };
        // clap needs names that live as long as the program.
        let name: &'static str = negation_name(key).leak();
        let group: &'static str = group_name(key).leak();
        let negation = Arg::new(name).long(name).action(ArgAction::SetTrue).hide(true).overrides_with(flag.get_id());
        command = command.arg(negation).group(ArgGroup::new(group).arg(name));
    }
    command
}

/// Whether the negation of a key was typed anywhere on the command line.
pub fn is_negated(key: &str, typed: &ArgMatches) -> bool {
    matches!(typed.try_contains_id(&group_name(key)), Ok(true))
}

/// `no-exclude` for `exclude`, and `cache` for `no-cache`.
fn negation_name(key: &str) -> String {
    match key.strip_prefix("no-") {
        Some(positive) => positive.to_owned(),
        None => format!("no-{key}"),
    }
}

fn group_name(key: &str) -> String {
    format!("negated-{key}")
}
