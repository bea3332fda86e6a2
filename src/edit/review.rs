//! What a person should know of a reply's changes: their diff, and what they may have broken.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::document::Document;
use crate::base::error::Result;
use crate::base::id::{DefinitionId, LocalId};
use crate::base::paths::extension_of;
use crate::base::warning::Warning;
use crate::git::{self, FilePatch};
use crate::index::{Certainty, Expected, Options, TreeIndex, UseSite};
use crate::syntax::{Kind, Probe};

/// A warning names this many of the lines that use a definition.
const MOST_PLACES: usize = 3;

/// A file before the reply and after it. It has at least one of the two, and they may differ in their paths.
#[derive(Clone, Copy)]
pub(super) struct Versions<'a> {
    pub old: Option<&'a Document>,
    pub new: Option<&'a Document>,
}

/// The changes in git's format. It is made of the redacted texts alone, so it says nothing of any secret.
pub(super) fn diff(files: &[Versions<'_>]) -> String {
    let mut diff = String::new();
    for Versions { old, new } in files {
        let old_text = old.map_or("", |document| &document.text);
        let new_text = new.map_or("", |document| &document.text);
        let patch = FilePatch {
            old_path: old.map(|document| document.path().to_owned()),
            new_path: new.map(|document| document.path().to_owned()),
            hunks: git::hunks(old_text, new_text, &git::replacements(old_text, new_text), &[]),
        };
        diff += &patch.title();
        if !patch.hunks.is_empty() {
            diff += &patch.side_names();
        }
        diff.extend(patch.hunks.iter().map(ToString::to_string));
    }
    diff
}

/// A file that had errors already, as its parser sees it, is reported only if it has more.
pub(super) fn syntax_warning(file: Versions<'_>) -> Option<Warning> {
    let new = file.new?;
    let errors = syntax_errors(new)?;
    let is_worse = errors > 0 && errors > file.old.map_or(Some(0), syntax_errors)?;
    if is_worse { Some(Warning::NoLongerParses { path: new.path().to_owned() }) } else { None }
}

fn syntax_errors(document: &Document) -> Option<usize> {
    match extension_of(document.path()) {
        "json" => Some(serde_json::from_str::<serde::de::IgnoredAny>(&document.text).is_err().into()),
        "toml" => Some(document.text.parse::<toml::Table>().is_err().into()),
        _ => Some(Probe::parse(document.outline().language()?, &document.text)?.errors()),
    }
}

/// A definition that a file has lost.
struct GoneDefinition<'a> {
    document: &'a Document,
    local: LocalId,
    name: String,
    /// Another file has gained one of that name, so only the lines that import it are sure to be broken.
    has_moved: bool,
}

/// The warnings about definitions that are gone, and that lines which the reply leaves as they are still use. It asks
/// the tree as it is before the reply, where those lines still resolve, and only if a definition is gone.
pub(super) fn use_warnings(files: &[Versions<'_>], options: &Options) -> Result<Vec<Warning>> {
    let gone = gone_definitions(files);
    if gone.is_empty() {
        return Ok(Vec::new());
    }
    let index = TreeIndex::new(options.clone(), Expected::Task)?;
    let mut indexed = Vec::new();
    let mut ids = Vec::new();
    for definition in &gone {
        let Some(file) = index.find(definition.document.path()) else { continue };
        if index.outline(file).definitions.len() == definition.document.outline().definitions.len() {
            indexed.push(definition);
            ids.push(DefinitionId { file, local: definition.local });
        }
    }
    let mut warnings = Vec::new();
    for (definition, usages) in indexed.into_iter().zip(index.if_unchanged(index.uses_of(&ids))?) {
        let mut places = BTreeSet::new();
        for site in usages.sites.iter().filter(|site| site.certainty == Certainty::Certain) {
            if site.is_import || !definition.has_moved {
                places.extend(place_after_reply(&index, files, site));
            }
        }
        if !places.is_empty() {
            warnings.push(Warning::StillUsed {
                name: definition.name.clone(),
                path: definition.document.path().to_owned(),
                count: places.len(),
                places: places.iter().take(MOST_PLACES).map(|(path, line)| format!("{path}:{}", line + 1)).collect(),
            });
        }
    }
    Ok(warnings)
}

fn gone_definitions<'a>(files: &[Versions<'a>]) -> Vec<GoneDefinition<'a>> {
    let mut gone = Vec::new();
    let mut gained = FxHashSet::default();
    for file in files {
        let old_names = names_in(file.old);
        let new_names = names_in(file.new);
        let has_same_path = file.old.map(Document::path) == file.new.map(Document::path);
        gained.extend(new_names.iter().filter(|name| !has_same_path || !old_names.contains(*name)).cloned());
        let Some(document) = file.old else { continue };
        let outline = document.outline();
        for (local, definition) in outline.definitions_with_ids() {
            let name = outline.qualified_name(local);
            let is_kept = has_same_path && new_names.contains(&name);
            let can_be_used =
                !matches!(definition.kind, Kind::Section | Kind::Extension) && !outline.is_in_function(definition);
            if can_be_used && !is_kept {
                gone.push(GoneDefinition { document, local, name, has_moved: false });
            }
        }
    }
    for definition in &mut gone {
        definition.has_moved = gained.contains(&definition.name);
    }
    gone
}

/// The qualified names that a file defines, and those that it imports, which other files can still reach through it.
fn names_in(document: Option<&Document>) -> FxHashSet<String> {
    let Some(outline) = document.map(Document::outline) else { return FxHashSet::default() };
    let defined = outline.definitions_with_ids().map(|(id, _)| outline.qualified_name(id));
    defined.chain(outline.imports.iter().map(|import| outline.str(import.binding).to_owned())).collect()
}

/// The path and the line that a use has once the reply is applied, unless the reply changes or removes that line.
fn place_after_reply(index: &TreeIndex, files: &[Versions<'_>], site: &UseSite) -> Option<(String, u32)> {
    let path = index.file(site.file).path();
    let Some(file) = files.iter().find(|file| file.old.is_some_and(|old| old.path() == path)) else {
        return Some((path.to_owned(), site.line));
    };
    let new = file.new?;
    let line = git::unchanged_line(&git::replacements(&file.old?.text, &new.text), site.line)?;
    Some((new.path().to_owned(), line))
}
