//! Finds the names by which some definitions can be used, and the files that hold those names.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use crate::base::error::Result;
use crate::base::id::{DefinitionId, FileId, with_ids};
use crate::base::paths::{folder_of, name_of};
use crate::index::TreeIndex;
use crate::index::resolve::{DEFAULT_EXPORT, Entity, ImplicitName};
use crate::index::scopes::{ImportId, Scopes};
use crate::index::types::Inference;
use crate::index::words::Evidence;
use crate::syntax::Outline;

pub(super) struct Spellings<'a> {
    /// For each name, the positions of the targets that it may mean.
    pub targets_by_name: FxHashMap<&'a str, Vec<usize>>,
    /// The positions of the targets that are their file's default export, by that file.
    pub default_exports: FxHashMap<FileId, Vec<usize>>,
    /// The files of code that hold any of the names, in order. Their outlines are loaded.
    pub files: Vec<FileId>,
    /// The words whose files have yet to be looked at.
    unsearched: Vec<&'a str>,
}

impl<'a> Spellings<'a> {
    pub fn find(index: &'a TreeIndex, scopes: &'a Scopes<'_>, targets: &[DefinitionId]) -> Result<Self> {
        let mut spellings = Self {
            targets_by_name: FxHashMap::default(),
            default_exports: FxHashMap::default(),
            files: Vec::new(),
            unsearched: Vec::new(),
        };
        for (position, &target) in targets.iter().enumerate() {
            spellings.add_own_names(index, scopes, position, target);
        }
        let families: BTreeSet<&str> = targets.iter().filter_map(|id| family_of(index, id.file)).collect();

        let names = index.names()?;
        let mut found = BTreeSet::new();
        while !spellings.unsearched.is_empty() {
            let words = spellings.unsearched.drain(..);
            let mut files: Vec<FileId> =
                words.flat_map(|word| names.files_with(index, word, Evidence::Mention)).collect();
            files.sort_unstable();
            files.dedup();
            files.retain(|&file| family_of(index, file).is_some_and(|family| families.contains(family)));
            index.load_outlines(files.iter().copied())?;
            for &file in &files {
                spellings.add_aliases(index, scopes, targets, file);
                spellings.add_implicit_names(scopes, file);
            }
            found.extend(files);
        }
        spellings.files = found.into_iter().collect();
        Ok(spellings)
    }

    /// A constructor is used by the name of its type, and a default export by the name of its file.
    fn add_own_names(&mut self, index: &'a TreeIndex, scopes: &Scopes<'_>, position: usize, target: DefinitionId) {
        let Some(mut inference) = Inference::new(index, scopes, target.file) else { return };
        self.add(index.definition_name(target), position);
        if let Some(short) = short_name(index, target) {
            self.add(short, position);
        }
        let named = inference.constructed_type(target).unwrap_or(target);
        self.add(index.definition_name(named), position);

        let exported =
            scopes.search_from(target.file).and_then(|search| search.member(Entity::File(target.file), DEFAULT_EXPORT));
        let outline = index.outline(target.file);
        if exported == Some(Entity::Definition(named))
            && (outline.component.is_some() || outline.facts(DEFAULT_EXPORT).next().is_some())
            || index.definition_name(named) == DEFAULT_EXPORT && !inference.is_member(named)
        {
            self.default_exports.entry(target.file).or_default().push(position);
            self.unsearched.push(module_name(index.file(target.file).path()));
        }
    }

    /// Adds the other names that a file imports or exports a target under.
    fn add_aliases(&mut self, index: &'a TreeIndex, scopes: &Scopes<'_>, targets: &[DefinitionId], file: FileId) {
        let outline = index.outline(file);
        let Some(search) = scopes.search_from(file) else { return };
        for (id, import) in with_ids::<ImportId, _>(&outline.imports) {
            let name = outline.str(import.name);
            let binding = outline.str(import.binding);
            if binding.is_empty() || binding == name {
                continue;
            }
            let mut positions = self.targets_by_name.get(name).cloned().unwrap_or_default();
            if name == DEFAULT_EXPORT {
                positions.extend(self.default_exports.values().flatten());
            }
            if !positions.is_empty()
                && let Some(Entity::Definition(item)) = search.import_target(file, id).item
            {
                for position in positions.into_iter().filter(|&position| targets[position].file == item.file) {
                    self.add_export(index, file, binding, position);
                }
            }
        }
        if outline.language().is_some_and(|language| language.rules().types.variables_as_aliases) {
            self.add_variables_as_aliases(index.outline(file));
        }
        let renamed = outline.facts("renamed").filter_map(|clause| clause.text.split_once(" as "));
        let defaults = outline.facts(DEFAULT_EXPORT).map(|own| (own.text, DEFAULT_EXPORT));
        for (own, exported) in renamed.chain(defaults) {
            let Some(positions) = self.targets_by_name.get(own.trim()).cloned() else { continue };
            // The file may export a namesake of a target.
            let Some(Entity::Definition(item)) = search.member(Entity::File(file), exported.trim()) else { continue };
            for position in positions.into_iter().filter(|&position| targets[position].file == item.file) {
                self.add_export(index, file, exported.trim(), position);
            }
        }
    }

    /// Adds the names that a framework gives to a target that this file has, as Nuxt does to a component.
    fn add_implicit_names(&mut self, scopes: &'a Scopes<'_>, file: FileId) {
        let Some(search) = scopes.search_from(file) else { return };
        for ImplicitName { name, export } in search.resolver.implicit_names(file) {
            let positions = if export == DEFAULT_EXPORT {
                self.default_exports.get(&file)
            } else {
                self.targets_by_name.get(export)
            };
            for position in positions.cloned().unwrap_or_default() {
                self.add(name, position);
            }
        }
    }

    /// Adds the names of the variables that may hold a target, as `local save_cart = cart.save` does.
    fn add_variables_as_aliases(&mut self, outline: &'a Outline) {
        for (id, variable) in outline.definitions_with_ids() {
            let Some(value) = outline.aliased_symbol(id) else { continue };
            for position in self.targets_by_name.get(outline.symbol_name(value)).cloned().unwrap_or_default() {
                self.add(outline.str(variable.name), position);
            }
        }
    }

    fn add_export(&mut self, index: &'a TreeIndex, file: FileId, name: &'a str, position: usize) {
        if name != DEFAULT_EXPORT {
            return self.add(name, position);
        }
        let exported = self.default_exports.entry(file).or_default();
        if !exported.contains(&position) {
            exported.push(position);
            self.unsearched.push(module_name(index.file(file).path()));
        }
    }

    fn add(&mut self, name: &'a str, position: usize) {
        let positions = self.targets_by_name.entry(name).or_default();
        if !positions.contains(&position) {
            positions.push(position);
            if !self.unsearched.contains(&name) {
                self.unsearched.push(name);
            }
        }
    }
}

/// Languages that share a resolver, as JavaScript and TypeScript do, can call one another.
pub(super) fn family_of(index: &TreeIndex, file: FileId) -> Option<&'static str> {
    Some(index.file(file).language()?.resolver)
}

/// A definition's name without the end that its uses may leave out, if it has one.
pub(super) fn short_name(index: &TreeIndex, id: DefinitionId) -> Option<&str> {
    let suffix = index.file(id.file).language()?.rules().types.optional_suffix.as_deref()?;
    index.definition_name(id).strip_suffix(suffix).filter(|short| short.ends_with(char::is_alphanumeric))
}

/// The name that an import of a file ends with.
pub(super) fn module_name(path: &str) -> &str {
    match name_of(path).split('.').next().unwrap_or_default() {
        "index" | "__init__" | "mod" => name_of(folder_of(path)),
        "init" if path.ends_with(".lua") => name_of(folder_of(path)),
        stem => stem,
    }
}
