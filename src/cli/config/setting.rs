//! Which flags a file may set, and how a TOML value becomes a flag.

use std::error::Error;
use std::ffi::{OsStr, OsString};

use anyhow::{Result, anyhow, bail, ensure};
use clap::error::{ContextKind, ErrorKind};
use clap::{Arg, ArgAction, Command};
use toml::de::DeValue;

/// For every command that reads a tree. A flag that is in neither list can only be typed, which is the safe default.
pub const TREE_KEYS: [&str; 9] =
    ["include", "exclude", "keep", "source-encoding", "no-cache", "encoding", "model", "max-tokens", "max-tools"];
pub const PACK_KEYS: [&str; 19] = [
    "output",
    "stdout",
    "format",
    "line-numbers",
    "report",
    "quiet",
    "header",
    "prompt",
    "prompt-file",
    "commits",
    "comments",
    "stale-after",
    "detail",
    "keep-ratio",
    "query",
    "focus",
    "diff",
    "budget",
    "deny",
];
/// The other skips keep credentials out: those in `.env`, in `.git/config`, or in an ignored file.
const HARMLESS_TO_KEEP: [&str; 4] = ["lock-file", "minified", "generated", "dependencies"];
/// Both may be typed if they agree, so the parser does not know them as a conflict.
const TOKENIZER_KEYS: [&str; 2] = ["encoding", "model"];

pub struct Setting {
    pub key: &'static str,
    /// One for each use of the flag, with nothing for a bare one. `false` uses it no times.
    pub values: Vec<Option<String>>,
    /// Such as `codebale.toml:3`.
    pub place: String,
}

impl Setting {
    pub fn new(name: &str, value: &DeValue<'_>, place: String, pack: &mut Command) -> Result<Self> {
        let (keys, wanted) = (|| TREE_KEYS.into_iter().chain(PACK_KEYS), name.replace('_', "-"));
        let Some(key) = keys().find(|key| *key == wanted) else { return Err(unknown(name, &wanted, keys(), pack)) };
        let is_list = flag_named(pack, key).is_some_and(|flag| matches!(flag.get_action(), ArgAction::Append));
        let values = match value {
            DeValue::Boolean(is_on) => is_on.then_some(None).into_iter().collect(),
            DeValue::Table(by_glob) if key == "detail" => {
                let mut by_glob = Vec::from_iter(by_glob);
                by_glob.sort_by_key(|(glob, _)| glob.span().start);
                (by_glob.iter())
                    .map(|(glob, detail)| Ok(Some(format!("{}={}", glob.get_ref(), text(key, detail.get_ref())?))))
                    .collect::<Result<_>>()?
            }
            DeValue::Array(items) if is_list => {
                items.iter().map(|item| text(key, item.get_ref()).map(Some)).collect::<Result<_>>()?
            }
            value => vec![Some(text(key, value)?)],
        };
        for value in &values {
            let flag = value.as_ref().map_or_else(|| switch(key), |value| flag(key, value));
            pack.try_get_matches_from_mut([OsString::new(), flag]).map_err(|error| refusal(key, &error))?;
        }
        for reason in values.iter().flatten().filter(|_| key == "keep").flat_map(|reasons| reasons.split(',')) {
            ensure!(
                HARMLESS_TO_KEEP.contains(&reason),
                "a file cannot turn this skip off; type --keep {reason} to do so"
            );
        }
        Ok(Self { key, values, place })
    }

    /// Whether a later `key` takes this setting's place. What is excluded or denied adds up, so that nothing gets in by accident.
    pub fn yields_to(&self, key: &str, command: &Command) -> bool {
        if key == self.key {
            return !matches!(key, "exclude" | "deny");
        }
        let conflicts = |one, other| {
            flag_named(command, one).is_some_and(|one| {
                command.get_arg_conflicts_with(one).iter().any(|flag| flag.get_long() == Some(other))
            })
        };
        conflicts(key, self.key)
            || conflicts(self.key, key)
            || [key, self.key].iter().all(|key| TOKENIZER_KEYS.contains(key))
    }
}

pub fn flag_named<'a>(command: &'a Command, key: &str) -> Option<&'a Arg> {
    command.get_arguments().find(|flag| flag.get_long() == Some(key))
}

pub fn switch(key: &str) -> OsString {
    format!("--{key}").into()
}

/// One word, so that no value can be taken for another flag.
pub fn flag(key: &str, value: impl AsRef<OsStr>) -> OsString {
    [&switch(key), value.as_ref()].join(OsStr::new("="))
}

/// Such as "; did you mean `format`?", or nothing if no name is close.
pub fn suggestion<'a>(typed: &str, names: impl Iterator<Item = &'a str>) -> String {
    const LEAST_LIKENESS: f64 = 0.8;
    let best = names.map(|name| (strsim::jaro_winkler(typed, name), name)).max_by(|a, b| a.0.total_cmp(&b.0));
    best.filter(|best| best.0 >= LEAST_LIKENESS)
        .map_or_else(String::new, |(_, name)| format!("; did you mean `{name}`?"))
}

fn text(key: &str, value: &DeValue<'_>) -> Result<String> {
    Ok(match value {
        DeValue::String(text) => text.to_string(),
        DeValue::Integer(number) => number.to_string(),
        DeValue::Float(number) => number.to_string(),
        other => bail!("`{key}` takes no {} here", other.type_str()),
    })
}

fn unknown<'a>(name: &str, wanted: &str, keys: impl Iterator<Item = &'a str>, pack: &Command) -> anyhow::Error {
    const OTHER_NAMES: [(&str, &str); 5] = [
        ("style", "format"),
        ("ignore", "exclude"),
        ("compress", "detail"),
        ("remove-comments", "comments"),
        ("cache", "no-cache"),
    ];
    let wanted = OTHER_NAMES.iter().find(|(other, _)| *other == wanted).map_or(wanted, |(_, key)| key);
    let keys: Vec<&str> = keys.chain(["profile", "version"]).collect();
    let flags = [wanted.to_owned(), format!("no-{wanted}")];
    match flags.iter().find(|flag| flag_named(pack, flag).is_some() && !keys.contains(&wanted)) {
        Some(flag) if !flag.starts_with("no-") || flag_named(pack, flag).is_some_and(|flag| !flag.is_hide_set()) => {
            anyhow!("`{name}` cannot be set in a file; --{flag} can only be typed")
        }
        _ if name == "profile" => anyhow!("a profile is a table at the top, such as [profile.review]"),
        _ => anyhow!("unknown key `{name}`{}", suggestion(wanted, keys.into_iter())),
    }
}

/// The parser's complaint, in terms of the file.
fn refusal(key: &str, error: &clap::Error) -> anyhow::Error {
    let said = |kind| error.get(kind).map(ToString::to_string).unwrap_or_default();
    let (value, choices) = (said(ContextKind::InvalidValue), said(ContextKind::ValidValue));
    match (error.kind(), error.source()) {
        (ErrorKind::TooManyValues, _) => anyhow!("`{key}` is true or false, without quotes"),
        (_, Some(cause)) => anyhow!("`{key}` cannot be {value:?}: {cause}"),
        _ if value.is_empty() => anyhow!("`{key}` needs a value"),
        _ => anyhow!("`{key}` cannot be {value:?}: it is one of {choices}{}", suggestion(&value, choices.split(", "))),
    }
}
