//! CSS and SCSS: a variable or a mixin is global. It is looked for in the file, then in the files that it imports, and
//! then in the nearest other, since most partials count on whatever imports them to have imported it first.

use crate::base::id::FileId;
use crate::index::FileSet;
use crate::index::parallel::PerFile;
use crate::index::resolve::by_name::{DefinitionsByName, NO_OWNER};
use crate::index::resolve::file_finder::FileFinder;
use crate::index::resolve::nearest::nearest_definition;
use crate::index::resolve::{Entity, Reach, Resolver, Route};
use crate::index::words::Evidence;
use crate::syntax::{Definition, Import, Outline};

pub(in crate::index::resolve) struct StyleResolver<'a> {
    index: &'a FileSet,
    files: Vec<FileId>,
    finder: FileFinder<'a>,
    definitions: DefinitionsByName<'a>,
    /// In order.
    imported_files: PerFile<Vec<FileId>>,
}

impl<'a> StyleResolver<'a> {
    pub fn new(index: &'a FileSet, files: &[FileId], reach: Reach<'a>) -> Self {
        Self {
            index,
            files: files.to_vec(),
            finder: FileFinder::new(index),
            definitions: DefinitionsByName::new(index, files, reach, if_named),
            imported_files: PerFile::new(index.file_count()),
        }
    }

    /// `@use "theme/colors"` may mean `theme/_colors.scss` or the like, from a folder that only the build knows.
    fn imported_file(&self, file: FileId, import: &Import) -> Option<FileId> {
        let written = self.index.outline(file).str(import.module);
        if written.contains(':') || written.starts_with("//") {
            return None;
        }
        let path = written.trim_start_matches(['~', '@', '/']);
        let (folder, name) = path.split_at(path.rfind('/').map_or(0, |slash| slash + 1));
        let paths = [
            format!("{path}.scss"),
            format!("{folder}_{name}.scss"),
            format!("{path}.css"),
            format!("{path}/_index.scss"),
            format!("{path}/index.scss"),
            format!("{folder}_{name}"),
            path.to_owned(),
        ];
        let beside = paths.iter().find_map(|path| self.finder.beside(file, path).filter(|&found| found != file));
        beside
            .or_else(|| paths.iter().find_map(|path| self.finder.above(file, &[""], path)))
            .or_else(|| paths.iter().find_map(|path| self.finder.anywhere(file, path)))
    }

    fn find_imported_files(&self, file: FileId) -> Vec<FileId> {
        let imports = self.index.outline(file).imports.iter();
        let mut files: Vec<FileId> = imports.filter_map(|import| self.imported_file(file, import)).collect();
        files.sort_unstable();
        files.dedup();
        files
    }
}

fn if_named<'o>(outline: &'o Outline, definition: &Definition) -> Option<&'o str> {
    if outline.str(definition.name).starts_with('@') { None } else { Some(NO_OWNER) }
}

impl Resolver for StyleResolver<'_> {
    fn locate_module(&self, file: FileId, import: &Import) -> Option<Route<'_>> {
        Some(Route::direct(Entity::File(self.imported_file(file, import)?)))
    }

    fn visible_at_root(&self, file: FileId, name: &str) -> Option<Entity> {
        // A class is defined wherever it stands in a selector.
        let evidence = if name.starts_with(['.', '#', '%']) { Evidence::Mention } else { Evidence::Declaration };
        let imported = self.imported_files.get_or_make(file, || self.find_imported_files(file));
        for files in [&[file], imported.as_slice()] {
            if let Some(&first) = self.definitions.among(files, NO_OWNER, name, evidence).first() {
                return Some(Entity::Definition(first));
            }
        }
        let anywhere = self.definitions.among(&self.files, NO_OWNER, name, evidence);
        nearest_definition(self.index, file, &anywhere).map(Entity::Definition)
    }
}
