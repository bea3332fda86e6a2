//! Which definitions a change to a file touches, and which it removes.

use rustc_hash::{FxHashMap, FxHashSet};

use super::reach::is_in_test;
use super::read::ChangedFile;
use crate::base::id::LocalId;
use crate::base::span::LineSpan;
use crate::git::{Replacement, Revisions};
use crate::index::{IndexedFile, TreeIndex};
use crate::pack::select::regions::{CodeRegion, region_around};
use crate::syntax::{Definition, Kind, Outline};

/// How much of a commit's id goes into the name of a file from that commit.
const SHORT_ID: usize = 8;

#[derive(Default)]
pub(super) struct TouchedCode {
    /// The new side as a file named `path@commit` or `path@staged`, if the work tree no longer has the same text.
    pub past_version: Option<IndexedFile>,
    /// The changed definitions of the new side, or all of a new file.
    pub regions: Vec<CodeRegion>,
    pub changes: Vec<DefinitionChange>,
}

/// What a diff does to a definition. The kinds that are likeliest to break its users come first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum ChangeKind {
    Signature,
    Removed,
    Body,
    Added,
}

impl ChangeKind {
    pub fn label(self) -> &'static str {
        match self {
            Self::Signature => "signature changed",
            Self::Removed => "removed",
            Self::Body => "changed",
            Self::Added => "new",
        }
    }
}

pub(super) struct DefinitionChange {
    pub kind: ChangeKind,
    /// Such as `save`.
    pub name: String,
    /// Such as `Cart.save`.
    pub qualified_name: String,
    /// The definition in the new side, unless it is removed.
    pub definition: Option<LocalId>,
    pub is_test: bool,
}

impl DefinitionChange {
    fn new(kind: ChangeKind, changed: &ChangedFile, outline: &Outline, id: LocalId) -> Self {
        let definition = outline.definition(id);
        Self {
            kind,
            name: outline.str(definition.name).to_owned(),
            qualified_name: outline.qualified_name(id),
            definition: if kind == ChangeKind::Removed { None } else { Some(id) },
            is_test: is_in_test(changed.names.path(), outline, definition.name_line),
        }
    }
}

impl TouchedCode {
    pub fn of(index: &TreeIndex, changed: &ChangedFile, revisions: &Revisions) -> Self {
        let mut touched = Self::default();
        if changed.replacements.is_empty() {
            return touched;
        }
        let old_path = changed.names.old_path.as_deref().unwrap_or_default();
        let old = IndexedFile::from_source(old_path, changed.old.source.clone(), index.encoding());

        let Some(new_path) = &changed.names.new_path else {
            touched.changes = removed_definitions(changed, old.outline(), &Signatures::default());
            return touched;
        };
        if let Some(id) = changed.indexed_as {
            return Self::between(changed, old.outline(), index.outline(id));
        }
        let mut new = IndexedFile::from_source(new_path, changed.new.source.clone(), index.encoding());
        let revision = revisions.tip.as_deref().map_or("staged", |tip| &tip[..SHORT_ID]);
        new.entry.path = format!("{new_path}@{revision}");
        touched = Self::between(changed, old.outline(), new.outline());
        touched.past_version = Some(new);
        touched
    }

    fn between(changed: &ChangedFile, old: &Outline, new: &Outline) -> Self {
        let regions = changed_regions(changed, old, new);
        let old_signatures = signatures(old);
        let new_signatures = signatures(new);
        let mut changes = removed_definitions(changed, old, &new_signatures);

        let in_regions: FxHashSet<LocalId> = regions.iter().filter_map(|region| region.definition).collect();
        for (id, definition) in usable_definitions(new) {
            let name = new.qualified_name(id);
            let kind = match old_signatures.get(&name) {
                None => ChangeKind::Added,
                // The calls of an overload that is gone now resolve to one that is left.
                Some(before) if before.len() > new_signatures[&name].len() => ChangeKind::Signature,
                Some(before) if !before.contains(&new.str(definition.signature)) => ChangeKind::Signature,
                Some(_) if in_regions.contains(&id) => ChangeKind::Body,
                Some(_) => continue,
            };
            changes.push(DefinitionChange::new(kind, changed, new, id));
        }
        Self { past_version: None, regions, changes }
    }
}

/// The signatures of a file's definitions, by qualified name. Overloads share a name.
type Signatures<'a> = FxHashMap<String, Vec<&'a str>>;

fn signatures(outline: &Outline) -> Signatures<'_> {
    let mut signatures = Signatures::default();
    for (id, definition) in usable_definitions(outline) {
        signatures.entry(outline.qualified_name(id)).or_default().push(outline.str(definition.signature));
    }
    signatures
}

/// The definitions that other code can use by name.
fn usable_definitions(outline: &Outline) -> impl Iterator<Item = (LocalId, &Definition)> {
    outline.definitions_with_ids().filter(|(_, definition)| {
        let has_own_name = !definition.name.is_empty() && !matches!(definition.kind, Kind::Section | Kind::Extension);
        has_own_name && !outline.is_in_function(definition)
    })
}

fn removed_definitions(changed: &ChangedFile, old: &Outline, remaining: &Signatures<'_>) -> Vec<DefinitionChange> {
    let mut removed = Vec::new();
    for (id, _) in usable_definitions(old) {
        if !remaining.contains_key(&old.qualified_name(id)) {
            removed.push(DefinitionChange::new(ChangeKind::Removed, changed, old, id));
        }
    }
    removed
}

/// The definitions of the new side that the change touches, or all of a new file. A changed line that is in no
/// definition gives no region, since the patch itself shows enough of it.
fn changed_regions(changed: &ChangedFile, old: &Outline, new: &Outline) -> Vec<CodeRegion> {
    if changed.names.old_path.is_none() {
        return vec![CodeRegion { lines: new.lines(), definition: None }];
    }
    let new_lines: Vec<&str> = changed.new.source.text.lines().collect();
    let mut touched_lines = Vec::new();
    for replacement in &changed.replacements {
        let added: Vec<u32> =
            (replacement.new.start..replacement.new.end).filter(|&line| has_code(&new_lines, line)).collect();
        if added.is_empty()
            && let Some(line) = line_beside_removal(old, replacement)
        {
            touched_lines.push(line);
        }
        touched_lines.extend(added);
    }
    let mut regions: Vec<CodeRegion> = Vec::new();
    for line in touched_lines {
        if line >= new.lines().end || regions.last().is_some_and(|last| last.lines.contains(line)) {
            continue;
        }
        let region = region_around(new, LineSpan::line(line));
        if region.definition.is_some() {
            regions.push(region);
        }
    }
    regions
}

fn has_code(lines: &[&str], line: u32) -> bool {
    lines.get(line as usize).is_some_and(|text| !text.trim().is_empty())
}

/// A line of the new side that is in the definition which lost these lines. Nothing if only whole definitions went.
fn line_beside_removal(old: &Outline, removal: &Replacement) -> Option<u32> {
    if removal.old.is_empty() {
        return None;
    }
    // If the definition started above the removed lines, the line just above them is still in it.
    let first = region_around(old, LineSpan::line(removal.old.start));
    if first.definition.is_some() && first.lines.start < removal.old.start {
        return removal.new.start.checked_sub(1);
    }
    // If it went on below them, the line just below them is.
    let last = region_around(old, LineSpan::line(removal.old.end - 1));
    if last.definition.is_some() && last.lines.end > removal.old.end {
        return Some(removal.new.end);
    }
    None
}
