//! GraphQL: all the files of a schema, and the operations on it, share one set of names.

use crate::base::id::FileId;
use crate::index::FileSet;
use crate::index::resolve::by_name::{DefinitionsByName, NO_OWNER};
use crate::index::resolve::nearest::nearest_definition;
use crate::index::resolve::{Entity, Reach, Resolver, Route};
use crate::index::words::Evidence;
use crate::syntax::{Definition, Import, Kind, Outline};

pub(in crate::index::resolve) struct GraphQlResolver<'a> {
    index: &'a FileSet,
    files: Vec<FileId>,
    definitions: DefinitionsByName<'a>,
}

impl<'a> GraphQlResolver<'a> {
    pub fn new(index: &'a FileSet, files: &[FileId], reach: Reach<'a>) -> Self {
        Self { index, files: files.to_vec(), definitions: DefinitionsByName::new(index, files, reach, if_global) }
    }
}

fn if_global<'o>(_: &'o Outline, definition: &Definition) -> Option<&'o str> {
    if definition.parent.is_none() && definition.kind != Kind::Extension { Some(NO_OWNER) } else { None }
}

impl Resolver for GraphQlResolver<'_> {
    fn locate_module(&self, _file: FileId, _import: &Import) -> Option<Route<'_>> {
        None
    }

    fn visible_without_import(&self, file: FileId, name: &str) -> Option<Entity> {
        let candidates = self.definitions.among(&self.files, NO_OWNER, name, Evidence::Declaration);
        nearest_definition(self.index, file, &candidates).map(Entity::Definition)
    }
}
