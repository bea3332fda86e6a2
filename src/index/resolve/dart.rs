//! Resolves Dart's imports, exports and parts.
//!
//! A file is a library. `import 'cart.dart'` names one by its path from the importing file, and
//! `import 'package:shop/cart.dart'` names `lib/cart.dart` beside the `pubspec.yaml` whose `name` is `shop`. An import
//! brings in all the public names that the library defines or exports, but not those that it only imports.
//!
//! A library may be written in several files. Its *parts* have no imports of their own, and share all their names with
//! it, private ones too.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::by_name::{DefinitionsByName, NO_OWNER};
use super::folders::{file_at, folders_holding, join, read_manifest};
use super::nearest::first_nearest;
use super::{Entity, Reach, Resolver, Route};
use crate::base::id::{DefinitionId, FileId};
use crate::base::paths::{folder_of, folders_above, name_of};
use crate::index::FileSet;
use crate::index::parallel::PerFile;
use crate::index::words::Evidence;
use crate::syntax::{Definition, Import, Kind, Outline, Symbol};

/// The grammar's tags for the directives other than `import`.
const EXPORT_FORM: &str = "export";
const PART_FORM: &str = "part";
const PART_OF_FORM: &str = "part of";

pub(super) struct DartResolver<'a> {
    index: &'a FileSet,
    reach: Reach<'a>,
    files: Vec<FileId>,
    /// By a package's name, the folders whose `pubspec.yaml` has that name.
    packages: FxHashMap<String, Vec<&'a str>>,
    top_level: DefinitionsByName<'a>,
    /// For each library, its parts and itself, in order.
    files_of_library: PerFile<Vec<FileId>>,
    /// For each part, its library. It is made only if some part names its library, and not that library's file.
    libraries_by_part: OnceLock<FxHashMap<FileId, FileId>>,
    /// For each file, whether some conditional import chooses between it and others.
    is_alternative: PerFile<bool>,
}

impl<'a> DartResolver<'a> {
    pub fn new(index: &'a FileSet, files: &[FileId], reach: Reach<'a>) -> Self {
        Self {
            index,
            reach,
            files: files.to_vec(),
            packages: read_packages(index, files),
            top_level: DefinitionsByName::new(index, files, reach, owner_if_top_level),
            files_of_library: PerFile::new(index.file_count()),
            libraries_by_part: OnceLock::new(),
            is_alternative: PerFile::new(index.file_count()),
        }
    }

    fn resolve_uri(&self, file: FileId, uri: &str) -> Option<FileId> {
        let importer = self.index.file(file).path();
        if let Some(in_package) = uri.strip_prefix("package:") {
            let (package, path) = in_package.split_once('/')?;
            let folder = first_nearest(importer, self.packages.get(package)?.iter(), |folder| folder)?;
            return file_at(self.index, &join(folder, "lib")?, path);
        }
        // A path that starts with a slash is from the top of the package's `lib`.
        if uri.starts_with('/') {
            return file_at(self.index, folders_above(importer).find(|folder| name_of(folder) == "lib")?, uri);
        }
        file_at(self.index, folder_of(importer), uri)
    }

    /// The library that a file is a part of, if it is one. A part has no other directive.
    fn library_of(&self, file: FileId) -> Option<FileId> {
        let outline = self.index.outline(file);
        let directive = outline.imports.first().filter(|first| outline.str(first.form) == PART_OF_FORM)?;
        let written = outline.str(directive.module);
        if written.ends_with(".dart") {
            return self.resolve_uri(file, written);
        }
        self.libraries_by_part.get_or_init(|| self.find_parts_of_named_libraries()).get(&file).copied()
    }

    fn find_parts_of_named_libraries(&self) -> FxHashMap<FileId, FileId> {
        let named = self.reach.worth_a_look(self.index, &self.files, "library", Evidence::Mention);
        let mut libraries_by_part = FxHashMap::default();
        for library in self.reach.worth_a_look(self.index, &named, "part", Evidence::Mention) {
            libraries_by_part.extend(self.parts_of(library).into_iter().map(|part| (part, library)));
        }
        libraries_by_part
    }

    fn parts_of(&self, library: FileId) -> Vec<FileId> {
        let outline = self.index.outline(library);
        let directives = outline.imports.iter().filter(|import| outline.str(import.form) == PART_FORM);
        directives.filter_map(|import| self.resolve_uri(library, outline.str(import.module))).collect()
    }

    fn is_alternative(&self, file: FileId) -> bool {
        *self.is_alternative.get_or_make(file, || {
            let stem = name_of(self.index.file(file).path()).trim_end_matches(".dart");
            let importers = self.reach.worth_a_look(self.index, &self.files, stem, Evidence::Mention);
            importers.into_iter().any(|importer| self.has_alternative(importer, file))
        })
    }

    fn has_alternative(&self, importer: FileId, file: FileId) -> bool {
        let mut uris = self.index.outline(importer).facts("alternative");
        uris.any(|uri| self.resolve_uri(importer, uri.text.trim_matches(['"', '\''])) == Some(file))
    }
}

impl Resolver for DartResolver<'_> {
    fn locate_module(&self, file: FileId, import: &Import) -> Option<Route<'_>> {
        let outline = self.index.outline(file);
        let module = match outline.str(import.form) {
            PART_OF_FORM => self.library_of(file)?,
            _ => self.resolve_uri(file, outline.str(import.module))?,
        };
        Some(Route::direct(Entity::File(module)))
    }

    fn unbound_member_names(&self, _module: Entity) -> Option<Vec<&str>> {
        Some(Vec::new())
    }

    fn is_exported_to_globs(&self, _module: Entity, name: &str) -> bool {
        !name.starts_with('_')
    }

    fn passes_on(&self, file: FileId, import: &Import) -> bool {
        let outline = self.index.outline(file);
        if matches!(outline.str(import.form), EXPORT_FORM | PART_FORM) {
            return true;
        }
        // A name may be both imported and exported, and then only its import binds it.
        let name = outline.str(import.name);
        let is_its_export = |other: &Import| outline.str(other.form) == EXPORT_FORM && outline.str(other.name) == name;
        !name.is_empty() && outline.imports.iter().any(is_its_export)
    }

    fn file_with_imports(&self, file: FileId) -> FileId {
        self.library_of(file).filter(|&library| self.library_of(library).is_none()).unwrap_or(file)
    }

    /// What the other files of the same library define.
    fn visible_without_import(&self, file: FileId, name: &str) -> Option<Entity> {
        let library = self.file_with_imports(file);
        let files = self.files_of_library.get_or_make(library, || {
            let mut files = self.parts_of(library);
            files.push(library);
            files.sort_unstable();
            files.dedup();
            files
        });
        if files.len() == 1 {
            return None;
        }
        self.top_level.among(files, NO_OWNER, name, Evidence::Mention).first().copied().map(Entity::Definition)
    }

    /// A conditional import is resolved to its first library, and on another platform means the same names in another.
    fn may_also_mean(&self, _file: FileId, _name: Symbol, resolved: DefinitionId, other: DefinitionId) -> bool {
        let qualified_name = |id: DefinitionId| self.index.outline(id.file).qualified_name(id.local);
        resolved.file != other.file
            && qualified_name(resolved) == qualified_name(other)
            && self.is_alternative(other.file)
    }

    /// An import depends on the library that it names, even if that library only exports the name.
    fn dependency_of_import(&self, _name: &str, module: Entity, _item: Option<Entity>) -> Option<FileId> {
        module.file()
    }
}

fn owner_if_top_level<'o>(_outline: &'o Outline, definition: &Definition) -> Option<&'o str> {
    if definition.parent.is_none() && definition.kind != Kind::Extension { Some(NO_OWNER) } else { None }
}

/// Only a package's `lib` can be imported by name, so only the folders that have one are asked for a manifest.
fn read_packages<'a>(index: &'a FileSet, files: &[FileId]) -> FxHashMap<String, Vec<&'a str>> {
    let mut packages: FxHashMap<String, Vec<&str>> = FxHashMap::default();
    for library_folder in folders_holding(index, files).into_iter().filter(|folder| name_of(folder) == "lib") {
        let folder = folder_of(library_folder);
        if let Some(manifest) = read_manifest(index, folder, "pubspec.yaml")
            && let Some(name) = package_name(&manifest)
        {
            packages.entry(name.to_owned()).or_default().push(folder);
        }
    }
    packages
}

/// The value of the key `name` at the top level of a `pubspec.yaml`. It is one word, with or without quotes.
fn package_name(manifest: &str) -> Option<&str> {
    let value = manifest.lines().find_map(|line| line.strip_prefix("name")?.trim_start().strip_prefix(':'))?;
    Some(value.split_whitespace().next()?.trim_matches(['"', '\'']))
}
