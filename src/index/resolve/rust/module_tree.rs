//! Rust's module trees: each module's parent and children, and the crate that each file is in.
//!
//! A module's children are in its own file's outline. Its parent and its crate are worked out for all the files of one
//! Cargo package at a time, by a depth-first search along the `mod` declarations from each crate's root.

use std::sync::OnceLock;

use rustc_hash::{FxHashMap, FxHashSet};

use super::cargo::CargoPackages;
use super::declarations::{ModDeclaration, mod_declarations, module_around};
use crate::base::id::{DefinitionId, FileId};
use crate::base::paths::{folder_of, name_of};
use crate::base::span::StringSpan;
use crate::index::FileSet;
use crate::index::parallel::PerFile;
use crate::index::resolve::by_name::{DefinitionsByName, NO_OWNER};
use crate::index::resolve::{Entity, Reach};
use crate::index::words::Evidence;
use crate::syntax::{Definition, Import, Kind, Outline};

pub(super) struct ModuleTree<'a> {
    index: &'a FileSet,
    reach: Reach<'a>,
    library_roots: FxHashSet<FileId>,
    declared: PerFile<DeclaredModules<'a>>,
    /// The files that are in no package make up one more.
    packages: Vec<PackageModules>,
    /// A position in `packages`.
    package_by_file: FxHashMap<FileId, usize>,
    macros: DefinitionsByName<'a>,
}

/// The modules that one file declares.
struct DeclaredModules<'a> {
    declarations: Vec<ModDeclaration>,
    /// By the parent module and the child's name. Of several `cfg` alternatives, it has the first.
    children: FxHashMap<(Entity, &'a str), Entity>,
    /// The position in `declarations` of each `mod name;`, by the span of the name in the outline.
    positions: FxHashMap<StringSpan, usize>,
    /// The name `read`, for each `use read::read`.
    names_shared_with_modules: FxHashSet<&'a str>,
}

#[derive(Default)]
struct PackageModules {
    /// In order.
    files: Vec<FileId>,
    placements: OnceLock<FxHashMap<FileId, FileModule>>,
    /// Those of the files that may define a macro.
    macro_files: OnceLock<Vec<FileId>>,
}

/// A file, and where it stands in its crate.
#[derive(Clone, Copy)]
struct FileModule {
    file: FileId,
    /// It is `None` for a crate's root.
    parent: Option<Entity>,
    crate_root: FileId,
}

impl<'a> ModuleTree<'a> {
    pub fn new(index: &'a FileSet, files: &[FileId], reach: Reach<'a>, cargo: &CargoPackages<'a>) -> Self {
        let mut packages: Vec<PackageModules> = Vec::new();
        let mut by_folder = FxHashMap::default();
        let mut package_by_file = FxHashMap::default();
        for &file in files {
            let position = *by_folder.entry(cargo.folder_of_package(file)).or_insert_with(|| {
                packages.push(PackageModules::default());
                packages.len() - 1
            });
            packages[position].files.push(file);
            package_by_file.insert(file, position);
        }
        Self {
            index,
            reach,
            library_roots: cargo.library_roots(),
            declared: PerFile::new(index.file_count()),
            packages,
            package_by_file,
            macros: DefinitionsByName::new(index, files, reach, owner_of_macro),
        }
    }

    pub fn crate_root(&self, file: FileId) -> Option<FileId> {
        Some(self.placement(file)?.crate_root)
    }

    pub fn parent(&self, file: FileId) -> Option<Entity> {
        self.placement(file)?.parent
    }

    pub fn child(&self, module: Entity, name: &str) -> Option<Entity> {
        let file = module.file().filter(|&file| self.reach.may_mention(self.index, file, name))?;
        self.declared_in(file).children.get(&(module, name)).copied()
    }

    /// The files that one of a file's `mod` declarations may mean. Names are looked up in the first.
    pub fn declared_by(&self, file: FileId, declaration: &Import) -> &[FileId] {
        let declared = self.declared_in(file);
        match declared.positions.get(&declaration.module) {
            Some(&position) => &declared.declarations[position].files,
            None => &[],
        }
    }

    /// The function `read` of the module `read`, if the file that declares the module also says `use read::read`.
    pub fn item_named_after(&self, declaring_file: FileId, name: &str, module: FileId) -> Option<Entity> {
        if !self.declared_in(declaring_file).names_shared_with_modules.contains(name) {
            return None;
        }
        let outline = self.index.outline(module);
        let mut definitions = outline.definitions_with_ids();
        let (local, _) = definitions.find(|(_, item)| item.parent.is_none() && outline.str(item.name) == name)?;
        Some(Entity::Definition(DefinitionId { file: module, local }))
    }

    /// A macro that is defined anywhere in the crate with this root. It finds nothing for a file that is no root.
    pub fn macro_of_crate(&self, crate_root: FileId, name: &str) -> Option<Entity> {
        let package = self.package_of(crate_root)?;
        let macro_files = package
            .macro_files
            .get_or_init(|| self.reach.worth_a_look(self.index, &package.files, "macro_rules", Evidence::Mention));
        let mut macros = self.macros.among(macro_files, NO_OWNER, name, Evidence::TypeDeclaration).into_iter();
        macros.find(|id| self.crate_root(id.file) == Some(crate_root)).map(Entity::Definition)
    }

    fn package_of(&self, file: FileId) -> Option<&PackageModules> {
        Some(&self.packages[*self.package_by_file.get(&file)?])
    }

    fn placement(&self, file: FileId) -> Option<FileModule> {
        let package = self.package_of(file)?;
        package.placements.get_or_init(|| self.place_files(&package.files)).get(&file).copied()
    }

    fn declared_in(&self, file: FileId) -> &DeclaredModules<'a> {
        self.declared.get_or_make(file, || DeclaredModules::new(self.index, file, &self.library_roots))
    }

    /// Gives each file of a package its parent and its crate.
    fn place_files(&self, files: &[FileId]) -> FxHashMap<FileId, FileModule> {
        let mut by_file: FxHashMap<FileId, &[ModDeclaration]> = FxHashMap::default();
        for file in self.files_that_may_declare(files) {
            by_file.insert(file, &self.declared_in(file).declarations);
        }
        let mut placements = FxHashMap::default();
        for root in likeliest_roots_first(files, &self.library_roots, &by_file) {
            add_crate(&mut placements, root, &by_file);
        }
        placements
    }

    /// Those of a package's files that may declare one of the others. Such a file has that file's name after `mod`, or
    /// else has a `#[path = "….rs"]` attribute.
    fn files_that_may_declare(&self, files: &[FileId]) -> Vec<FileId> {
        let Reach::OnDemand(names) = self.reach else { return files.to_vec() };
        let with_mod = names.narrow(self.index, files, "mod", Evidence::Mention);
        let with_path = names.narrow(self.index, &with_mod, "path", Evidence::Mention);
        let mut declaring = names.narrow(self.index, &with_path, "rs", Evidence::Mention);
        let module_names: FxHashSet<&str> =
            files.iter().map(|&file| module_name(self.index.file(file).path())).collect();
        for name in module_names {
            declaring.extend(names.narrow(self.index, &with_mod, name, Evidence::TypeDeclaration));
        }
        declaring
    }
}

impl<'a> DeclaredModules<'a> {
    fn new(index: &'a FileSet, file: FileId, library_roots: &FxHashSet<FileId>) -> Self {
        let outline = index.outline(file);
        let declarations = mod_declarations(index, file, library_roots);
        let mut children = FxHashMap::default();
        let mut positions = FxHashMap::default();
        for (position, declaration) in declarations.iter().enumerate() {
            let first = declaration.files[0];
            positions.insert(declaration.name, position);
            children.entry((declaration.parent, outline.str(declaration.name))).or_insert(Entity::File(first));
        }
        for (local, definition) in outline.definitions_with_ids() {
            if definition.kind == Kind::Module {
                let parent = module_around(index, file, definition.parent);
                let inline_module = Entity::Definition(DefinitionId { file, local });
                children.entry((parent, outline.str(definition.name))).or_insert(inline_module);
            }
        }
        let shared_names = outline.imports.iter().filter_map(|import| name_shared_with_module(outline, import));
        Self { declarations, children, positions, names_shared_with_modules: shared_names.collect() }
    }
}

/// Makes a crate of a file and all that it declares, but for the files that an earlier crate has taken.
fn add_crate(
    placements: &mut FxHashMap<FileId, FileModule>,
    crate_root: FileId,
    by_file: &FxHashMap<FileId, &[ModDeclaration]>,
) {
    let mut stack = vec![FileModule { file: crate_root, parent: None, crate_root }];
    while let Some(module) = stack.pop() {
        if placements.contains_key(&module.file) {
            continue;
        }
        placements.insert(module.file, module);

        // They are pushed in reverse, so that they are visited in the order in which they are written.
        let Some(declarations) = by_file.get(&module.file) else { continue };
        for declaration in declarations.iter().rev() {
            for &file in declaration.files.iter().rev() {
                stack.push(FileModule { file, parent: Some(declaration.parent), crate_root });
            }
        }
    }
}

/// All the files, in the order in which to try them as crate roots. Libraries go first, so that a file which several
/// crates share belongs to a library. Next come the files that no `mod` declares, which are the roots of programs and
/// tests. Any file that is still in no crate after those is part of a cycle of declarations.
fn likeliest_roots_first(
    files: &[FileId],
    library_roots: &FxHashSet<FileId>,
    by_file: &FxHashMap<FileId, &[ModDeclaration]>,
) -> Vec<FileId> {
    let mut declared: FxHashSet<FileId> = FxHashSet::default();
    for declaration in by_file.values().copied().flatten() {
        declared.extend(&declaration.files);
    }
    let mut roots = files.to_vec();
    roots.sort_by_cached_key(|file| (!library_roots.contains(file), declared.contains(file)));
    roots
}

/// The name by which a `mod` declaration means a file: `cart` for both `cart.rs` and `cart/mod.rs`.
fn module_name(path: &str) -> &str {
    match name_of(path) {
        "mod.rs" => name_of(folder_of(path)),
        name => name.trim_end_matches(".rs"),
    }
}

/// The name `read`, if the import is `use read::read` or `use self::read::read`.
fn name_shared_with_module<'a>(outline: &'a Outline, import: &Import) -> Option<&'a str> {
    let name = outline.str(import.name);
    let is_renamed = outline.str(import.binding) != name;
    if is_renamed || outline.str(import.module).trim_start_matches("self::") != name {
        return None;
    }
    Some(name)
}

fn owner_of_macro<'o>(_outline: &'o Outline, definition: &Definition) -> Option<&'o str> {
    if definition.kind == Kind::Macro && definition.parent.is_none() { Some(NO_OWNER) } else { None }
}
