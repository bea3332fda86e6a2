//! Protocol Buffers: a file sees what it defines, what the files that it imports define, and what they import publicly.
//! A name is looked for in the file's package, and then in each package around that.

use super::Prefix;
use crate::base::id::{DefinitionId, FileId, Id};
use crate::index::FileSet;
use crate::index::parallel::PerFile;
use crate::index::resolve::by_name::{DefinitionsByName, NO_OWNER};
use crate::index::resolve::file_finder::FileFinder;
use crate::index::resolve::{Entity, Reach, Resolver, Route};
use crate::index::words::Evidence;
use crate::syntax::{Definition, Import, Kind, Outline};

pub(in crate::index::resolve) struct ProtobufResolver<'a> {
    index: &'a FileSet,
    finder: FileFinder<'a>,
    definitions: DefinitionsByName<'a>,
    visible_files: PerFile<Vec<FileId>>,
}

impl<'a> ProtobufResolver<'a> {
    pub fn new(index: &'a FileSet, files: &[FileId], reach: Reach<'a>) -> Self {
        Self {
            index,
            finder: FileFinder::new(index),
            definitions: DefinitionsByName::new(index, files, reach, if_in_package),
            visible_files: PerFile::new(index.file_count()),
        }
    }

    /// An import's path starts at a folder that only the build knows.
    fn imported_file(&self, file: FileId, import: &Import) -> Option<FileId> {
        let path = self.index.outline(file).str(import.module);
        self.finder.above(file, &[""], path).or_else(|| self.finder.anywhere(file, path))
    }

    fn find_visible_files(&self, file: FileId) -> Vec<FileId> {
        let mut visible = vec![file];
        let mut position = 0;
        while let Some(&importer) = visible.get(position) {
            let outline = self.index.outline(importer);
            for import in
                outline.imports.iter().filter(|import| importer == file || outline.str(import.form) == "public")
            {
                visible.extend(self.imported_file(importer, import).filter(|imported| !visible.contains(imported)));
            }
            position += 1;
        }
        visible.sort_unstable();
        visible
    }

    fn package_of(&self, file: FileId) -> &'a str {
        self.index.outline(file).facts("package").next().map_or("", |package| package.text)
    }

    /// What a name means after a prefix, whose place is the file that they are written in. A package's name starts
    /// with a small letter, so any such word that is no definition is taken for more of the prefix.
    fn member_after(&self, prefix: Prefix, name: &str) -> Option<Entity> {
        let file = FileId::new(prefix.place as usize);
        let visible = self.visible_files.get_or_make(file, || self.find_visible_files(file));
        let mut candidates = self.definitions.among(visible, NO_OWNER, name, Evidence::Mention);
        candidates.retain(|candidate| is_reached_by(prefix, self.package_of(file), self.package_of(candidate.file)));
        let innermost = candidates.into_iter().max_by_key(|id: &DefinitionId| self.package_of(id.file).len());
        match innermost {
            Some(id) => Some(Entity::Definition(id)),
            None if name.starts_with(char::is_lowercase) => Some(prefix.followed_by(name).to_entity()),
            None => None,
        }
    }
}

/// Whether a prefix that is written in one package leads to another. From `shop.cart`, both `tax` and `shop.tax` lead to
/// `shop.tax`, and no prefix at all leads to `shop`.
fn is_reached_by(prefix: Prefix, own_package: &str, package: &str) -> bool {
    let mut own_words = own_package.split('.');
    let mut rest = package;
    while !prefix.is(rest) {
        let (word, after) = rest.split_once('.').unwrap_or((rest, ""));
        if rest.is_empty() || own_words.next() != Some(word) {
            return false;
        }
        rest = after;
    }
    true
}

/// The fields of an `extend` at the top level are options that belong to the package.
fn if_in_package<'o>(outline: &'o Outline, definition: &Definition) -> Option<&'o str> {
    let is_in_package = match definition.parent {
        Some(parent) => outline.definition(parent).kind == Kind::Extension,
        None => definition.kind != Kind::Extension,
    };
    if is_in_package { Some(NO_OWNER) } else { None }
}

impl Resolver for ProtobufResolver<'_> {
    fn locate_module(&self, file: FileId, import: &Import) -> Option<Route<'_>> {
        Some(Route::direct(Entity::File(self.imported_file(file, import)?)))
    }

    fn visible_without_import(&self, file: FileId, name: &str) -> Option<Entity> {
        self.member_after(Prefix::empty(file.index()), name)
    }

    fn layout_member(&self, parent: Entity, name: &str) -> Option<Entity> {
        self.member_after(Prefix::of_entity(parent)?, name)
    }
}
