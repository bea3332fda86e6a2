//! Resolves the module specifiers of JavaScript and TypeScript, as Node and the TypeScript compiler do.
//!
//! A module is a file. A relative specifier is a path from the importing file, and may leave out the extension and
//! `index`: `./cart` can mean `cart.ts` or `cart/index.js`. Any other specifier is first tried against the `paths` and
//! `baseUrl` of the innermost `tsconfig.json`, then against the aliases of its bundler, and then as a package's
//! name, such as `@shop/ui/button`. Packages are not looked for in `node_modules`, but among the `package.json` files
//! of the tree.
//!
//! A name that a file does not bind may be one of its project's `auto_imports`, and a tag one of the `registrations` of
//! its Vue application.

mod auto_imports;
mod bundler;
mod config_script;
mod folder_settings;
mod json;
mod lookup;
mod package_json;
mod packages;
mod patterns;
mod registrations;
mod scanned_folders;
mod tokens;
mod tsconfig;

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use self::auto_imports::AutoImports;
use self::bundler::BundlerAliases;
use self::config_script::PathValue;
use self::folder_settings::FolderSettings;
use self::lookup::ModuleLookup;
use self::packages::NodePackages;
use self::registrations::Registrations;
use self::scanned_folders::NuxtConfig;
use self::tsconfig::Projects;
use super::folders::folders_holding;
use super::{DEFAULT_EXPORT, Entity, Export, ImplicitName, Reach, Resolver, Route, RouteEnd};
use crate::base::id::FileId;
use crate::base::paths::folder_of;
use crate::index::FileSet;
use crate::index::parallel::PerFile;
use crate::syntax::{Import, Language, Outline, Usage};

pub(super) struct JavaScriptResolver<'a> {
    index: &'a FileSet,
    /// The files of its languages, in order.
    files: Vec<FileId>,
    /// Every file of the tree. One import may try dozens of paths, which is too many for the index's binary search.
    files_by_path: FxHashMap<&'a str, FileId>,
    packages: NodePackages<'a>,
    projects: Projects<'a>,
    bundler_aliases: FolderSettings<'a, BundlerAliases>,
    auto_imports: AutoImports<'a>,
    registrations: OnceLock<Registrations>,
    /// What a module itself calls an export that it renames, by the exported name.
    names_before_export: PerFile<FxHashMap<&'a str, &'a str>>,
}

impl<'a> JavaScriptResolver<'a> {
    pub fn new(index: &'a FileSet, files: &[FileId], reach: Reach<'a>) -> Self {
        let folders = folders_with_code_or_packages(index, files);
        let packages = NodePackages::new(index, &folders);
        Self {
            index,
            files: files.to_vec(),
            files_by_path: index.file_ids().map(|file| (index.file(file).path(), file)).collect(),
            auto_imports: AutoImports::new(index, files, reach, &packages),
            registrations: OnceLock::new(),
            packages,
            projects: Projects::new(index, &folders),
            bundler_aliases: FolderSettings::new(&folders),
            names_before_export: PerFile::new(index.file_count()),
        }
    }

    /// The file that the file at the path `importer` means by a specifier.
    fn resolve_specifier(&self, importer: &str, written: &str) -> Option<FileId> {
        let lookup = self.lookup_from(importer);
        let specifier = without_query(written);
        if is_relative(specifier) {
            return lookup.relative_to_importer(specifier);
        }
        lookup
            .through_project_aliases(specifier)
            .or_else(|| self.through_bundler_aliases(importer, specifier))
            .or_else(|| lookup.in_package(specifier))
    }

    fn through_bundler_aliases(&self, importer: &str, specifier: &str) -> Option<FileId> {
        let aliases = self.bundler_aliases.innermost(importer, |folder| self.read_aliases(folder))?;
        let lookup = self.lookup_from(importer);
        match aliases.apply(specifier)? {
            PathValue::InTree(path) => lookup.relative("", &path),
            PathValue::Written(other) if is_relative(&other) => lookup.relative(folder_of(importer), &other),
            PathValue::Written(other) => lookup.in_package(&other),
        }
    }

    fn read_aliases(&self, folder: &str) -> Option<BundlerAliases> {
        let nuxt =
            if self.auto_imports.is_root(folder) { NuxtConfig::read(self.index, &self.files, folder) } else { None };
        BundlerAliases::read(self.index, folder, self.packages.in_folder(folder), nuxt)
    }

    /// Only a Vue template can use them, so a tree without any is not searched.
    fn registrations(&self) -> &Registrations {
        self.registrations.get_or_init(|| {
            if !self.files.iter().any(|&file| self.index.file(file).path().ends_with(".vue")) {
                return Registrations::default();
            }
            Registrations::read(self.index, &self.files, |importer, written| self.resolve_specifier(importer, written))
        })
    }

    /// Nuxt's `#components` and `#imports` have by name what it would otherwise import by itself.
    fn in_virtual_module<'n>(&self, file: FileId, module: &str, name: &'n str) -> Option<Export<'n>> {
        match module {
            "#components" => self.auto_imports.component(file, name),
            "#imports" => self.auto_imports.export(file, name),
            _ => None,
        }
    }

    fn lookup_from<'l>(&'l self, importer: &'l str) -> ModuleLookup<'l> {
        ModuleLookup::new(&self.files_by_path, &self.packages, &self.projects, importer)
    }
}

impl Resolver for JavaScriptResolver<'_> {
    fn locate_module(&self, file: FileId, import: &Import) -> Option<Route<'_>> {
        let importer = self.index.file(file).path();
        let outline = self.index.outline(file);
        let written = outline.str(import.module);
        if let Some(Export { module, name }) = self.in_virtual_module(file, written, outline.str(import.name)) {
            return Some(Route { start: Entity::File(module), rest: name, end: RouteEnd::Module });
        }
        let module = match outline.str(import.form) {
            "reference" => {
                // The path in `/// <reference path="a.ts" />` is relative even without a leading dot.
                let quoted_path = written.split(['"', '\'']).nth(1)?;
                self.lookup_from(importer).relative(folder_of(importer), quoted_path)?
            }
            "page" => self.lookup_from(importer).at_address(without_query(written))?,
            _ => self.resolve_specifier(importer, written)?,
        };
        Some(Route::direct(Entity::File(module)))
    }

    fn implicit_import<'s>(&'s self, file: FileId, name: &'s str, usage: Usage) -> Option<Export<'s>> {
        if usage != Usage::Tag {
            return self.auto_imports.export(file, name);
        }
        self.auto_imports.component(file, name).or_else(|| self.registrations().find(self.index, file, name))
    }

    fn implicit_names(&self, module: FileId) -> Vec<ImplicitName<'_>> {
        let automatic = self.auto_imports.names_of_default_export(module);
        let automatic = automatic.into_iter().map(|name| ImplicitName { name, export: DEFAULT_EXPORT });
        automatic.chain(self.registrations().names_in(module)).collect()
    }

    /// If a module has no default export, a default import gives the module itself, as `require` does.
    fn layout_member(&self, parent: Entity, name: &str) -> Option<Entity> {
        let is_component =
            parent.file().is_some_and(|file| self.index.file(file).language().is_some_and(Language::is_component));
        if name == DEFAULT_EXPORT && !is_component { Some(parent) } else { None }
    }

    fn unbound_member_names(&self, module: Entity) -> Option<Vec<&str>> {
        let mut names = vec!["default"];
        for clause in self.index.outline(module.file()?).facts("renamed") {
            names.extend(clause.text.split_once(" as ").map(|(_own, exported)| exported.trim()));
        }
        Some(names)
    }

    fn name_before_export(&self, module: FileId, exported_name: &str) -> Option<&str> {
        let names = self.names_before_export.get_or_make(module, || names_before_export(self.index.outline(module)));
        names.get(exported_name).copied()
    }

    /// An import depends on the module that it names, even if that module only passes the name on.
    fn dependency_of_import(&self, _name: &str, module: Entity, _item: Option<Entity>) -> Option<FileId> {
        module.file()
    }
}

/// The folders that may hold settings. A package with no code counts, since it may hold a shared `tsconfig.json`.
fn folders_with_code_or_packages<'a>(index: &'a FileSet, code_files: &[FileId]) -> Vec<&'a str> {
    let mut files = code_files.to_vec();
    files.extend(index.file_ids().filter(|&file| index.file(file).path().ends_with("/package.json")));
    folders_holding(index, &files)
}

/// Collects each `export { own as exported }` and `export default own`.
fn names_before_export(outline: &Outline) -> FxHashMap<&str, &str> {
    let mut names = FxHashMap::default();
    for clause in outline.facts("renamed") {
        if let Some((own, exported)) = clause.text.split_once(" as ") {
            names.insert(exported.trim(), without_type_keyword(own));
        }
    }
    for own in outline.facts("default") {
        names.insert("default", without_type_keyword(own.text));
    }
    names
}

fn without_type_keyword(name: &str) -> &str {
    name.trim_start_matches("type ").trim()
}

/// Bundlers accept a query after the path, as in `./worker.js?inline`.
fn without_query(specifier: &str) -> &str {
    match specifier.split_once('?') {
        Some((path, _query)) => path,
        None => specifier,
    }
}

fn is_relative(specifier: &str) -> bool {
    matches!(specifier.split('/').next(), Some("." | ".."))
}
