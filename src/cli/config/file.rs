//! Reads a file's settings, and lays a profile over them.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use clap::Command;
use toml::de::{DeTable, DeValue};

use super::setting::{Setting, suggestion};
use crate::cli::text::read_text;

const VERSION: &str = "1";

/// All of the file is checked, so that a mistake in a profile does not wait for the day that it is used.
pub fn read(path: &Path, profile: Option<&str>, pack: &Command) -> Result<Vec<Setting>> {
    let text = read_text(path)?;
    let mut reader =
        Reader { path, line_ends: text.match_indices('\n').map(|(at, _)| at).collect(), pack: pack.clone() };
    let mut top = DeTable::parse(&text)
        .map_err(|error| anyhow!("{}: {}", reader.place(error.span().map_or(0, |span| span.start)), error.message()))?
        .into_inner();
    if let Some(version) = top.remove("version") {
        let is_known = version.get_ref().as_integer().is_some_and(|number| number.as_str() == VERSION);
        ensure!(is_known, "{}: this codebale reads only `version = {VERSION}`", reader.place(version.span().start));
    }
    let mut profiles = BTreeMap::new();
    if let Some(all) = top.remove("profile") {
        for (name, table) in reader.profile_table(&all)? {
            profiles.insert(name.get_ref().to_string(), reader.settings(reader.profile_table(table)?)?);
        }
    }
    let mut settings = reader.settings(&top)?;
    let Some(name) = profile else { return Ok(settings) };
    let Some(profile) = profiles.remove(name) else {
        let names: Vec<&str> = profiles.keys().map(String::as_str).collect();
        let known = if names.is_empty() { "none".to_owned() } else { names.join(", ") };
        bail!("{} has no profile `{name}`; it has {known}{}", path.display(), suggestion(name, names.into_iter()));
    };
    let is_replaced = |setting: &Setting| {
        profile.iter().any(|over| match over.values.is_empty() {
            true => over.key == setting.key,
            false => setting.yields_to(over.key, pack),
        })
    };
    settings.retain(|setting| !is_replaced(setting));
    settings.extend(profile);
    Ok(settings)
}

struct Reader<'a> {
    path: &'a Path,
    line_ends: Vec<usize>,
    pack: Command,
}

impl Reader<'_> {
    fn settings(&mut self, table: &DeTable<'_>) -> Result<Vec<Setting>> {
        let mut entries = Vec::from_iter(table);
        entries.sort_by_key(|(name, _)| name.span().start);
        let mut settings: Vec<Setting> = Vec::new();
        for (name, value) in entries {
            let place = self.place(name.span().start);
            let setting =
                Setting::new(name.get_ref(), value.get_ref(), place.clone(), &mut self.pack).context(place)?;
            let clashes = |other: &&Setting| {
                !other.values.is_empty() && !setting.values.is_empty() && other.yields_to(setting.key, &self.pack)
            };
            if let Some(other) = settings.iter().find(clashes) {
                bail!("{}: `{}` cannot be set together with `{}`", setting.place, name.get_ref(), other.key);
            }
            settings.push(setting);
        }
        Ok(settings)
    }

    fn profile_table<'v, 'i>(&self, value: &'v toml::Spanned<DeValue<'i>>) -> Result<&'v DeTable<'i>> {
        let complaint =
            || format!("{}: a profile is a table, such as [profile.review]", self.place(value.span().start));
        value.get_ref().as_table().with_context(complaint)
    }

    /// Such as `codebale.toml:3`.
    fn place(&self, byte: usize) -> String {
        format!("{}:{}", self.path.display(), self.line_ends.partition_point(|&end| end < byte) + 1)
    }
}
