//! The table of a tree's modules by their full names, which is made from the surveys and so needs no parser.

use rustc_hash::FxHashMap;

use crate::base::id::{DefinitionId, FileId};
use crate::index::FileSet;
use crate::index::parallel::PerFile;
use crate::index::resolve::Entity;
use crate::index::resolve::entity::PackageId;
use crate::index::resolve::nearest::all_nearest;
use crate::syntax::Kind;

pub(super) struct ModuleTable<'a> {
    index: &'a FileSet,
    /// Each module's name, and each start of one, as `Shop` is of `Shop.Cart`.
    names: Vec<ModuleName<'a>>,
    positions: FxHashMap<&'a str, usize>,
    /// For each file, its modules by their full names.
    definitions: PerFile<FxHashMap<String, DefinitionId>>,
}

struct ModuleName<'a> {
    text: &'a str,
    /// The files that seem to define a module with just this name, in order.
    defining: Vec<FileId>,
    /// The files that seem to define one whose name starts with this one, or is this one, in order.
    at_or_below: Vec<FileId>,
}

impl<'a> ModuleTable<'a> {
    pub fn new(index: &'a FileSet, files: &[FileId]) -> Self {
        let definitions = PerFile::new(index.file_count());
        let mut table = Self { index, names: Vec::new(), positions: FxHashMap::default(), definitions };
        for &file in files {
            for name in &index.file(file).survey.namespaces {
                for (dot, _) in name.match_indices('.') {
                    table.entry(&name[..dot]).at_or_below.push(file);
                }
                let module = table.entry(name);
                module.at_or_below.push(file);
                module.defining.push(file);
            }
        }
        table
    }

    fn entry(&mut self, text: &'a str) -> &mut ModuleName<'a> {
        let position = *self.positions.entry(text).or_insert(self.names.len());
        if position == self.names.len() {
            self.names.push(ModuleName { text, defining: Vec::new(), at_or_below: Vec::new() });
        }
        &mut self.names[position]
    }

    /// The module with a full name, or a package if that is only the start of some modules' names. If several files
    /// define the module, it is the one nearest to `from`, or else the first.
    pub fn find(&self, name: &str, from: Option<FileId>) -> Option<Entity> {
        let position = *self.positions.get(name)?;
        let mut files = self.names[position].defining.as_slice();
        if let Some(from) = from {
            files = match files.binary_search(&from) {
                Ok(own) => &files[own..=own],
                Err(_) => all_nearest(self.index, from, files, |&file| file),
            };
        }
        let definition = files.iter().find_map(|&file| self.definition_in(file, name));
        Some(definition.map_or(Entity::Package(PackageId::at(position)), Entity::Definition))
    }

    /// Whether a file defines the module with this name, or one below it.
    pub fn is_at_or_below(&self, name: &str, file: FileId) -> bool {
        self.positions.get(name).is_some_and(|&position| self.names[position].at_or_below.binary_search(&file).is_ok())
    }

    /// The full name of a module or a package.
    pub fn name_of(&self, entity: Entity) -> Option<String> {
        match entity {
            Entity::Package(package) => Some(self.names[package.position()].text.to_owned()),
            Entity::Definition(id) if self.index.definition(id).kind == Kind::Module => {
                Some(self.index.outline(id.file).qualified_name(id.local))
            }
            Entity::Definition(_) | Entity::File(_) => None,
        }
    }

    fn definition_in(&self, file: FileId, name: &str) -> Option<DefinitionId> {
        let by_name = self.definitions.get_or_make(file, || {
            let outline = self.index.outline(file);
            let modules = outline.definitions_with_ids().filter(|(_, definition)| definition.kind == Kind::Module);
            // The first of two with one name holds.
            modules.rev().map(|(local, _)| (outline.qualified_name(local), DefinitionId { file, local })).collect()
        });
        by_name.get(name).copied()
    }
}
