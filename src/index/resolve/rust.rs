//! Rust's module tree and the crates of a workspace.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::{Place, Resolver, Route, join, read_manifest};
use crate::index::{DefinitionId, FileId, Index, folder_of, folders_above, name_of};
use crate::outline::{Import, Kind};

/// How many lines of attributes may stand between `#[path]` and its `mod`.
const ATTRIBUTE_LINES: u32 = 4;
/// Folders in which each file is a crate of its own.
const TARGET_FOLDERS: [&str; 4] = ["bin", "tests", "examples", "benches"];

#[derive(Clone, Copy)]
struct Module {
    parent: Option<Place>,
    root: FileId,
}

pub(super) struct Rust<'a> {
    index: &'a Index,
    modules: FxHashMap<FileId, Module>,
    /// The file of each `mod name;`, by its file and line.
    declared: FxHashMap<(FileId, u32), FileId>,
    /// Each library's root, by the name that code knows it by.
    crates: FxHashMap<String, Vec<FileId>>,
}

impl<'a> Rust<'a> {
    pub fn new(index: &'a Index, files: &[FileId]) -> Self {
        let mut rust = Self {
            index,
            modules: FxHashMap::default(),
            declared: FxHashMap::default(),
            crates: libraries(index, files),
        };
        // Any file that no `mod` leads to is a crate's root, so the likeliest roots go first.
        let mut roots = files.to_vec();
        roots.sort_by_cached_key(|&file| {
            let path = index.file(file).path();
            let is_library = rust.crates.values().any(|roots| roots.contains(&file));
            let is_target =
                matches!(name_of(path), "lib.rs" | "main.rs") || TARGET_FOLDERS.contains(&name_of(folder_of(path)));
            (!is_library, !is_target, path.matches('/').count(), name_of(path) != "mod.rs")
        });
        for root in roots {
            if !rust.modules.contains_key(&root) {
                rust.grow_crate(root);
            }
        }
        rust
    }

    fn grow_crate(&mut self, root: FileId) {
        self.modules.insert(root, Module { parent: None, root });
        let mut queue = VecDeque::from([(root, true)]);
        while let Some((file, owns_folder)) = queue.pop_front() {
            let outline = self.index.outline(file);
            let mut previous_line = None;
            for import in outline.imports.iter() {
                let line = import.statement.start;
                let is_own =
                    |&(_, at): &(&str, u32)| at <= line && line - at <= ATTRIBUTE_LINES && Some(at) > previous_line;
                let chosen = (outline.str(import.form) == "mod")
                    .then(|| outline.facts("path").filter(is_own).map(|(path, _)| path).next());
                previous_line = Some(line);
                let Some(child) = chosen.and_then(|chosen| self.file_of_mod(file, owns_folder, import, chosen)) else {
                    continue;
                };
                self.declared.insert((file, line), child);
                if !self.modules.contains_key(&child) {
                    self.modules.insert(child, Module { parent: Some(self.module_around(file, import.scope)), root });
                    queue.push_back((
                        child,
                        chosen.flatten().is_some() || name_of(self.index.file(child).path()) == "mod.rs",
                    ));
                }
            }
        }
    }

    fn file_of_mod(&self, file: FileId, owns_folder: bool, import: &Import, chosen: Option<&str>) -> Option<FileId> {
        let (path, outline) = (self.index.file(file).path(), self.index.outline(file));
        let definitions = outline.lineage(import.scope).map(|at| &outline.definitions[at as usize]);
        let mut inline: Vec<&str> = definitions
            .filter(|definition| definition.kind == Kind::Module)
            .map(|module| outline.str(module.name))
            .collect();
        inline.reverse();
        let name = outline.str(import.module).trim_start_matches("r#");
        let (beside, below) = (folder_of(path), path.trim_end_matches(".rs"));
        // A guessed root may really be a module whose parent is not in the tree.
        let folders =
            if owns_folder || chosen.is_some() && inline.is_empty() { [beside, below] } else { [below, beside] };
        let names = chosen
            .map_or_else(|| vec![format!("{name}.rs"), format!("{name}/mod.rs")], |chosen| vec![chosen.to_owned()]);
        let find = |folder: &str| {
            names.iter().find_map(|name| self.index.find(&join(folder, &format!("{}/{name}", inline.join("/")))?))
        };
        folders.into_iter().find_map(find).filter(|&child| child != file)
    }

    fn module_around(&self, file: FileId, scope: Option<u32>) -> Place {
        let outline = self.index.outline(file);
        let inline = outline.lineage(scope).find(|&at| outline.definitions[at as usize].kind == Kind::Module);
        inline.map_or(Place::File(file), |at| Place::Definition(DefinitionId { file, at }))
    }

    /// Of several libraries with one name, the nearest.
    fn library(&self, file: FileId, name: &str) -> Option<Place> {
        let path = self.index.file(file).path();
        let shared = |root: &&FileId| {
            path.bytes().zip(self.index.file(**root).path().bytes()).take_while(|(a, b)| a == b).count()
        };
        self.crates.get(name)?.iter().max_by_key(shared).map(|&root| Place::File(root))
    }
}

impl Resolver for Rust<'_> {
    fn locate(&self, file: FileId, import: &Import) -> Option<Route<'_>> {
        let outline = self.index.outline(file);
        if outline.str(import.form) == "mod" {
            return self.declared.get(&(file, import.statement.start)).map(|&child| Place::File(child).into());
        }
        let (module, here) =
            (outline.str(import.module).trim_start_matches("::"), self.module_around(file, import.scope));
        let (first, rest) = module.split_once("::").unwrap_or((module, ""));
        let first = if module.is_empty() { outline.str(import.name) } else { first };
        let is_declared_here = || {
            outline.imports.iter().any(|other| outline.str(other.form) == "mod" && outline.str(other.module) == first)
        };
        Some(match self.library(file, first).filter(|_| !is_declared_here()) {
            Some(start) => Route { start, rest, name: module.is_empty().then_some("") },
            None if matches!(first, "std" | "core" | "alloc") && !is_declared_here() => return None,
            None => Route { start: here, rest: module, name: None },
        })
    }

    fn member(&self, place: Place, name: &str) -> Option<Place> {
        match (name, place) {
            ("self", _) => Some(place),
            ("crate", _) => Some(Place::File(self.modules.get(&place.file()?)?.root)),
            ("super", Place::Definition(id)) => Some(self.module_around(id.file, self.index.definition(id).parent)),
            ("super", Place::File(file)) => self.modules.get(&file)?.parent,
            _ => None,
        }
    }

    fn unimported(&self, file: FileId, name: &str) -> Option<Place> {
        // A bare `self` is far more often a method's receiver than its module.
        self.member(Place::File(file), name).filter(|_| name != "self").or_else(|| self.library(file, name))
    }
}

fn libraries(index: &Index, files: &[FileId]) -> FxHashMap<String, Vec<FileId>> {
    let mut folders: Vec<&str> = files.iter().flat_map(|&file| folders_above(index.file(file).path())).collect();
    folders.sort_unstable();
    folders.dedup();
    let (mut crates, mut renames) = (FxHashMap::<String, Vec<FileId>>::default(), Vec::new());
    for folder in folders {
        let Some(manifest) =
            read_manifest(index, folder, "Cargo.toml").and_then(|text| text.parse::<toml::Table>().ok())
        else {
            continue;
        };
        let field = |table: &str, key: &str| manifest.get(table)?.get(key)?.as_str();
        let root = join(folder, field("lib", "path").unwrap_or("src/lib.rs")).and_then(|path| index.find(&path));
        if let Some((name, root)) = field("lib", "name").or(field("package", "name")).zip(root) {
            crates.entry(name.replace('-', "_")).or_default().push(root);
        }
        let shared = manifest.get("workspace").and_then(|workspace| workspace.get("dependencies"));
        let tables = [manifest.get("dependencies"), manifest.get("dev-dependencies"), shared];
        for (alias, dependency) in tables.into_iter().flatten().filter_map(toml::Value::as_table).flatten() {
            renames.extend(
                dependency
                    .get("package")
                    .and_then(toml::Value::as_str)
                    .map(|package| (alias.replace('-', "_"), package.replace('-', "_"))),
            );
        }
    }
    for (alias, package) in renames {
        if let Some(roots) = crates.get(&package).cloned() {
            crates.entry(alias).or_insert(roots);
        }
    }
    crates
}
