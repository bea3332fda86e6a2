//! C#'s `global using Shop.Cart;`, which opens a namespace in every file of the same project. So does
//! `<Using Include="Shop.Cart" />` in the project's file, or in a `Directory.Build.props` or `.targets` above it.
//!
//! A file's project is the innermost folder above it that has a `.csproj` file. The files that have none make up one
//! more project.

use std::sync::{LazyLock, OnceLock};

use regex::Regex;
use rustc_hash::FxHashMap;

use super::imported_namespace;
use super::tree::{NameTree, NodeKey};
use crate::base::id::FileId;
use crate::base::paths::{folder_of, folders_above};
use crate::index::FileSet;
use crate::index::resolve::Reach;
use crate::index::resolve::nearest::innermost_enclosing;
use crate::index::words::Evidence;

const SHARED_SETTINGS: [&str; 2] = ["Directory.Build.props", "Directory.Build.targets"];

static USING_ITEM: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"<Using\s+Include="([\w.]+)"([^>]*)>"#).expect("the pattern is valid"));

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
        let projects = project_files.values().map(|&file| (Some(file), ProjectUsings::default())).collect();
        let mut usings = Self { index, project_files, projects };
        for file in reach.worth_a_look(index, files, "global", Evidence::Mention) {
            let project = usings.project_of(file);
            usings.projects.entry(project).or_default().files.push(file);
        }
        usings
    }

    /// The namespaces that are open in all the files of a file's project.
    pub fn open_in(&self, tree: &NameTree<'_>, file: FileId) -> &[NodeKey] {
        let project_file = self.project_of(file);
        let Some(project) = self.projects.get(&project_file) else { return &[] };
        project.namespaces.get_or_init(|| {
            let mut namespaces = self.namespaces_used_by(tree, &project.files);
            namespaces.extend(project_file.into_iter().flat_map(|file| self.namespaces_in_settings(tree, file)));
            namespaces
        })
    }

    fn project_of(&self, file: FileId) -> Option<FileId> {
        innermost_enclosing(self.index.file(file).path(), &self.project_files).copied()
    }

    /// An item's condition is not evaluated, so it always counts.
    fn namespaces_in_settings(&self, tree: &NameTree<'_>, project_file: FileId) -> Vec<NodeKey> {
        let mut settings = vec![project_file];
        for folder in folders_above(self.index.file(project_file).path()).chain([""]) {
            let paths = SHARED_SETTINGS.map(|name| format!("{folder}/{name}"));
            settings.extend(paths.iter().filter_map(|path| self.index.find(path.trim_start_matches('/'))));
        }
        let mut namespaces = Vec::new();
        for text in settings.into_iter().filter_map(|file| self.index.text_unless_changed(file)) {
            for item in USING_ITEM.captures_iter(&text).filter(|item| !item[2].contains("Alias=")) {
                namespaces.extend(tree.find(&item[1]));
            }
        }
        namespaces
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
