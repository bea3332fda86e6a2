//! Decides which keys of a lower layer a higher one displaces. It looks only at names, never at values.

use clap::parser::ValueSource;
use clap::{ArgMatches, Command};

use super::entry::Entry;
use super::flag_named;
use super::negation::is_negated;

/// These lists add up across layers, while any other key replaces the lower layer's value. Otherwise, typing one more
/// `--exclude` would let in all that the file excludes.
const CUMULATIVE_KEYS: [&str; 2] = ["exclude", "deny"];

/// Any of these displaces the others. The parser lets `model` be typed beside either of them.
const TOKENIZER_KEYS: [&str; 3] = ["encoding", "model", "tokenizer"];

/// What a layer, which is the command line or a profile, does to those below it.
#[derive(Default)]
pub struct Overrides<'a> {
    /// The flags that the layer gives a value.
    given: Vec<&'a str>,
    /// The keys that it sets aside, with `--no-KEY` or `KEY = false`.
    set_aside: Vec<&'a str>,
}

impl<'a> Overrides<'a> {
    pub fn of_entries(entries: &[Entry<'_>]) -> Self {
        let mut overrides = Self::default();
        for entry in entries {
            if entry.has_value() {
                overrides.given.push(entry.key);
            } else {
                overrides.set_aside.push(entry.key);
            }
        }
        overrides
    }

    /// `keys` are those that the command takes from the file.
    pub fn of_typed_flags(command: &'a Command, typed: &ArgMatches, keys: &[&'a str]) -> Self {
        let mut overrides = Self::default();
        for flag in command.get_arguments() {
            let is_typed = typed.value_source(flag.get_id().as_str()) == Some(ValueSource::CommandLine);
            if is_typed && let Some(name) = flag.get_long() {
                overrides.given.push(name);
            }
        }
        overrides.set_aside = keys.iter().copied().filter(|key| is_negated(key, typed)).collect();
        overrides
    }

    /// Whether a lower layer's value for `key` is dropped.
    pub fn displace(&self, key: &str, command: &Command) -> bool {
        self.set_aside.contains(&key) || self.given.iter().any(|given| are_exclusive(given, key, command))
    }
}

/// Whether values for these two keys cannot both be in force. That holds for flags that conflict, such as `stdout` and
/// `output`, and for the same key twice, unless it is one of [`CUMULATIVE_KEYS`].
pub fn are_exclusive(first: &str, second: &str, command: &Command) -> bool {
    if first == second {
        return !CUMULATIVE_KEYS.contains(&first);
    }
    if TOKENIZER_KEYS.contains(&first) && TOKENIZER_KEYS.contains(&second) {
        return true;
    }
    declares_conflict(first, second, command) || declares_conflict(second, first, command)
}

/// Whether the definition of the flag `name` lists `other` in its `conflicts_with`.
fn declares_conflict(name: &str, other: &str, command: &Command) -> bool {
    let Some(flag) = flag_named(command, name) else { return false };
    command.get_arg_conflicts_with(flag).iter().any(|conflicting| conflicting.get_long() == Some(other))
}
