//! Finds the lines that use some definitions, and the definitions that some lines use.
//!
//! A symbol means the definition that it resolved to. If it did not resolve, [`MethodsByName`] guesses by its name.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::words::Evidence;
use super::{Links, MethodsByName, TreeIndex};
use crate::base::error::Result;
use crate::base::id::{DefinitionId, FileId, SymbolId};
use crate::base::span::{LineSpan, StringSpan};

/// Lines that use a definition.
pub(crate) struct Use {
    pub file: FileId,
    pub lines: LineSpan,
    /// The name as those lines spell it, in their outline's strings.
    pub name: StringSpan,
    /// Whether it was resolved, rather than matched by name.
    pub is_certain: bool,
}

/// The definitions that these lines use and do not hold, in the order of first use. A call that could be to any of
/// several methods is left out.
pub(super) fn definitions_used_by(
    index: &TreeIndex,
    methods: &MethodsByName<'_>,
    file: FileId,
    lines: LineSpan,
) -> Vec<DefinitionId> {
    let mut used = Vec::new();
    let mut seen = FxHashSet::default();
    for symbol in index.outline(file).mentions(lines) {
        let Some(definition) = only_meaning(methods, file, symbol) else { continue };
        let is_within_lines = definition.file == file && lines.contains(index.definition(definition).name_line);
        if !is_within_lines && seen.insert(definition) {
            used.push(definition);
        }
    }
    used
}

/// The definition that a symbol means, if it can mean only one.
fn only_meaning(methods: &MethodsByName<'_>, file: FileId, symbol: SymbolId) -> Option<DefinitionId> {
    if let Some(resolved) = methods.links.definition_of(file, symbol) {
        return Some(resolved);
    }
    match methods.guess(file, symbol)[..] {
        [only] => Some(only),
        _ => None,
    }
}

/// Every use of one of the targets, or of one of `removed_names`, which nothing defines any more. They are in the
/// order of the tree.
pub(super) fn uses_of(
    index: &TreeIndex,
    methods: &MethodsByName<'_>,
    targets: &FxHashSet<DefinitionId>,
    removed_names: &FxHashSet<&str>,
) -> Result<Vec<Use>> {
    let target_names: FxHashSet<&str> = targets.iter().map(|&id| index.definition_name(id)).collect();
    let mut spellings: FxHashSet<&str> = target_names.union(removed_names).copied().collect();
    let files = files_mentioning(index, &mut spellings)?;
    let finder = UseFinder { index, links: methods.links, methods, targets, target_names, removed_names, spellings };
    Ok(index.map_files(&files, |file| Ok(finder.uses_in(file)))?.into_iter().flatten().collect())
}

/// The files of code that mention any of some names, in order. The other names that those files import them under are
/// added to the names, and the files that mention these are searched too.
fn files_mentioning<'a>(index: &'a TreeIndex, spellings: &mut FxHashSet<&'a str>) -> Result<Vec<FileId>> {
    let names = index.names()?;
    let mut found = BTreeSet::new();
    let mut unsearched: Vec<&str> = spellings.iter().copied().collect();
    while !unsearched.is_empty() {
        let mut files: Vec<FileId> =
            unsearched.drain(..).flat_map(|name| names.files_with(index, name, Evidence::Mention)).collect();
        files.retain(|&file| index.file(file).language().is_some() && found.insert(file));
        index.load_outlines(files.iter().copied())?;
        for file in files {
            let outline = index.outline(file);
            for import in outline.imports.iter().filter(|import| !import.binding.is_empty()) {
                if spellings.contains(outline.str(import.name)) && spellings.insert(outline.str(import.binding)) {
                    unsearched.push(outline.str(import.binding));
                }
            }
            for clause in outline.facts("renamed") {
                if let Some((own, exported)) = clause.text.split_once(" as ")
                    && spellings.contains(own.trim())
                    && spellings.insert(exported.trim())
                {
                    unsearched.push(exported.trim());
                }
            }
        }
    }
    Ok(found.into_iter().collect())
}

/// How a symbol is known to be a use.
#[derive(Clone, Copy, PartialEq)]
enum UseEvidence {
    Resolved,
    SameName,
}

struct UseFinder<'a> {
    index: &'a TreeIndex,
    links: &'a Links,
    methods: &'a MethodsByName<'a>,
    targets: &'a FxHashSet<DefinitionId>,
    target_names: FxHashSet<&'a str>,
    removed_names: &'a FxHashSet<&'a str>,
    /// The names that a use can be written with.
    spellings: FxHashSet<&'a str>,
}

impl UseFinder<'_> {
    fn uses_in(&self, file: FileId) -> Vec<Use> {
        let outline = self.index.outline(file);
        let mut matching: FxHashMap<SymbolId, UseEvidence> = FxHashMap::default();
        for symbol in outline.symbol_ids() {
            if let Some(evidence) = self.evidence(file, symbol) {
                matching.insert(symbol, evidence);
            }
        }
        if matching.is_empty() {
            return Vec::new();
        }

        let mut uses = Vec::new();
        for group in outline.groups_overlapping(outline.lines()) {
            for &symbol in outline.symbols_of(group) {
                if let Some(&evidence) = matching.get(&symbol) {
                    let name = outline.symbol(symbol).name;
                    uses.push(Use { file, lines: group.lines, name, is_certain: evidence == UseEvidence::Resolved });
                }
            }
        }
        uses
    }

    /// Why a symbol counts as a use, if it does.
    fn evidence(&self, file: FileId, symbol: SymbolId) -> Option<UseEvidence> {
        let outline = self.index.outline(file);
        let name = outline.str(outline.symbol(symbol).name);
        if !self.spellings.contains(name) {
            return None;
        }
        if let Some(resolved) = self.links.definition_of(file, symbol) {
            return if self.targets.contains(&resolved) { Some(UseEvidence::Resolved) } else { None };
        }
        if self.removed_names.contains(name) {
            return Some(UseEvidence::SameName);
        }
        // Guessing costs more than this test, which rules out nearly every symbol.
        if !self.target_names.contains(name) {
            return None;
        }
        let may_be_target = self.methods.guess(file, symbol).iter().any(|method| self.targets.contains(method));
        if may_be_target { Some(UseEvidence::SameName) } else { None }
    }
}
