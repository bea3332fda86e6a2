//! HCL, as Terraform reads it: the files of one folder are a module, and share their names. A `module` block whose
//! `source` is a relative path imports that folder, and has the folder's outputs as its members.

use rustc_hash::FxHashMap;

use super::Prefix;
use crate::base::id::{DefinitionId, FileId};
use crate::base::paths::folder_of;
use crate::index::FileSet;
use crate::index::resolve::by_name::{DefinitionsByName, NO_OWNER};
use crate::index::resolve::folders::join;
use crate::index::resolve::{Entity, Reach, Resolver, Route};
use crate::index::words::Evidence;
use crate::syntax::{Definition, Import, Outline};

pub(in crate::index::resolve) struct HclResolver<'a> {
    index: &'a FileSet,
    /// The files of each folder, in order. A prefix's place is a position here.
    modules: Vec<Vec<FileId>>,
    positions: FxHashMap<&'a str, usize>,
    definitions: DefinitionsByName<'a>,
}

impl<'a> HclResolver<'a> {
    pub fn new(index: &'a FileSet, files: &[FileId], reach: Reach<'a>) -> Self {
        let mut modules: Vec<Vec<FileId>> = Vec::new();
        let mut positions = FxHashMap::default();
        for &file in files {
            let position = *positions.entry(folder_of(index.file(file).path())).or_insert(modules.len());
            if position == modules.len() {
                modules.push(Vec::new());
            }
            modules[position].push(file);
        }
        Self { index, modules, positions, definitions: DefinitionsByName::new(index, files, reach, if_addressed) }
    }

    fn imported_module(&self, file: FileId, import: &Import) -> Option<Prefix> {
        let source = self.index.outline(file).str(import.module);
        if !source.starts_with('.') {
            return None;
        }
        let folder = join(folder_of(self.index.file(file).path()), source)?;
        Some(Prefix::empty(*self.positions.get(folder.as_str())?))
    }

    fn definition_after(&self, prefix: Prefix, name: &str) -> Option<Entity> {
        let named = self.definitions.among(&self.modules[prefix.place as usize], NO_OWNER, name, Evidence::Declaration);
        let has_prefix =
            |id: &DefinitionId| prefix.is(self.index.outline(id.file).str(self.index.definition(*id).owner));
        named.into_iter().find(has_prefix).map(Entity::Definition)
    }
}

fn if_addressed<'o>(_: &'o Outline, definition: &Definition) -> Option<&'o str> {
    if definition.owner.is_empty() { None } else { Some(NO_OWNER) }
}

impl Resolver for HclResolver<'_> {
    fn locate_module(&self, file: FileId, import: &Import) -> Option<Route<'_>> {
        Some(Route::direct(self.imported_module(file, import)?.to_entity()))
    }

    fn visible_without_import(&self, file: FileId, name: &str) -> Option<Entity> {
        let position = *self.positions.get(folder_of(self.index.file(file).path()))?;
        Some(Prefix::empty(position).followed_by(name).to_entity())
    }

    fn layout_member(&self, parent: Entity, name: &str) -> Option<Entity> {
        if let Some(prefix) = Prefix::of_entity(parent) {
            return Some(self.definition_after(prefix, name).unwrap_or(prefix.followed_by(name).to_entity()));
        }
        let block = parent.definition()?;
        let source = self.index.outline(block.file).imports.iter().find(|import| import.scope == Some(block.local))?;
        self.definition_after(self.imported_module(block.file, source)?.followed_by("output"), name)
    }

    fn package_files(&self, package: Entity) -> &[FileId] {
        Prefix::of_entity(package).map_or(&[], |prefix| &self.modules[prefix.place as usize])
    }
}
