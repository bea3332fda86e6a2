//! SQL: a name means what the nearest files create under it. Migrations may create it again and again, and then it means
//! the latest one so far.

use crate::base::id::FileId;
use crate::index::FileSet;
use crate::index::migrations::{is_undoing, may_be_in_schema, spellings_of};
use crate::index::resolve::by_name::{DefinitionsByName, NO_OWNER};
use crate::index::resolve::nearest::all_nearest;
use crate::index::resolve::{Entity, Reach, Resolver, Route};
use crate::index::words::Evidence;
use crate::syntax::{Definition, Import, Kind, Outline};

pub(in crate::index::resolve) struct SqlResolver<'a> {
    index: &'a FileSet,
    files: Vec<FileId>,
    definitions: DefinitionsByName<'a>,
}

impl<'a> SqlResolver<'a> {
    pub fn new(index: &'a FileSet, files: &[FileId], reach: Reach<'a>) -> Self {
        Self { index, files: files.to_vec(), definitions: DefinitionsByName::new(index, files, reach, if_created) }
    }
}

fn if_created<'o>(_: &'o Outline, definition: &Definition) -> Option<&'o str> {
    if definition.kind == Kind::Extension { None } else { Some(NO_OWNER) }
}

impl Resolver for SqlResolver<'_> {
    fn locate_module(&self, _file: FileId, _import: &Import) -> Option<Route<'_>> {
        None
    }

    /// The name is as it is written, with any schema before it.
    fn visible_at_root(&self, file: FileId, written: &str) -> Option<Entity> {
        let (schema, name) = written.rsplit_once('.').unwrap_or(("", written));
        let mut candidates = Vec::new();
        for spelling in spellings_of(name) {
            candidates.extend(self.definitions.among(&self.files, NO_OWNER, &spelling, Evidence::Declaration));
        }
        candidates
            .retain(|&id| may_be_in_schema(self.index, id, schema) && (id.file == file || !is_undoing(self.index, id)));
        candidates.sort_unstable();

        let nearest = all_nearest(self.index, file, &candidates, |id| id.file);
        let latest = nearest.iter().rfind(|id| id.file <= file).or(nearest.last());
        latest.copied().map(Entity::Definition)
    }
}
