//! C#'s `global using Shop.Cart;`, which opens a namespace in every file of the same project.
//!
//! A file's project is the innermost folder above it that has a `.csproj` file. The files that have none make up one
//! more project.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::imported_namespace;
use super::tree::{NameTree, NodeKey};
use crate::base::id::FileId;
use crate::base::paths::folder_of;
use crate::index::FileSet;
use crate::index::resolve::Reach;
use crate::index::resolve::nearest::innermost_enclosing;
use crate::index::words::Evidence;

pub(super) struct GlobalUsings<'a> {
    index: &'a FileSet,
    /// Each `.csproj` file, by its folder.
    project_files: FxHashMap<&'a str, FileId>,
    /// By the `.csproj` file.
    projects: FxHashMap<Option<FileId>, ProjectUsings>,
}

#[derive(Default)]
struct ProjectUsings {
    /// The project's files that may have a `global using`.
    files: Vec<FileId>,
    namespaces: OnceLock<Vec<NodeKey>>,
}

impl<'a> GlobalUsings<'a> {
    pub fn new(index: &'a FileSet, files: &[FileId], reach: Reach<'a>) -> Self {
        let mut project_files = FxHashMap::default();
        for file in index.file_ids() {
            let path = index.file(file).path();
            if path.ends_with(".csproj") {
                project_files.insert(folder_of(path), file);
            }
        }
        let mut usings = Self { index, project_files, projects: FxHashMap::default() };
        for file in reach.worth_a_look(index, files, "global", Evidence::Mention) {
            let project = usings.project_of(file);
            usings.projects.entry(project).or_default().files.push(file);
        }
        usings
    }

    /// The namespaces that are open in all the files of a file's project.
    pub fn open_in(&self, tree: &NameTree<'_>, file: FileId) -> &[NodeKey] {
        match self.projects.get(&self.project_of(file)) {
            Some(project) => project.namespaces.get_or_init(|| self.namespaces_used_by(tree, &project.files)),
            None => &[],
        }
    }

    fn project_of(&self, file: FileId) -> Option<FileId> {
        innermost_enclosing(self.index.file(file).path(), &self.project_files).copied()
    }

    fn namespaces_used_by(&self, tree: &NameTree<'_>, files: &[FileId]) -> Vec<NodeKey> {
        let mut namespaces = Vec::new();
        for &file in files {
            let outline = self.index.outline(file);
            for import in outline.imports.iter().filter(|import| outline.str(import.form) == "global") {
                namespaces.extend(tree.find(imported_namespace(outline, import)));
            }
        }
        namespaces
    }
}
