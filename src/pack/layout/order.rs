//! Puts the files of a tree in the order for reading them.
//!
//! The sections come one after another. In a section, all that is in a folder stays together, and of a folder's files
//! and subfolders, those that the others depend on come first. The order depends on which files use which, and on no
//! size, so an edit inside a function seldom changes it.

use super::Section;
use super::dependency_order::{DependencyGraph, dependencies_first};
use crate::base::error::Result;
use crate::base::id::{FileId, Id};
use crate::index::{Links, TreeIndex};
use crate::input::role::{is_root_readme, is_tool_folder};

/// `files` are in the order of their paths.
pub(crate) fn reading_order(index: &TreeIndex, mut files: Vec<FileId>) -> Result<Vec<FileId>> {
    let mut sorter = FolderSorter {
        index,
        links: index.links_of_whole_tree()?,
        child_of_file: vec![None; index.file_count()],
        ordered: Vec::with_capacity(files.len()),
    };
    let sections: Vec<Section> = index.file_ids().map(|file| Section::of(index.file(file))).collect();
    files.sort_by_key(|file| sections[file.index()]);
    for section in files.chunk_by(|a, b| sections[a.index()] == sections[b.index()]) {
        sorter.add_folder(section, 0);
    }
    Ok(sorter.ordered)
}

/// A file or a subfolder, directly in some folder.
struct Child<'a> {
    /// A subfolder's name ends with a slash.
    name: &'a str,
    files: &'a [FileId],
}

impl Child<'_> {
    fn is_folder(&self) -> bool {
        self.name.ends_with('/')
    }
}

struct FolderSorter<'a> {
    index: &'a TreeIndex,
    links: &'a Links,
    /// While a folder's graph is being made, the position of the child that holds each of its files.
    child_of_file: Vec<Option<usize>>,
    ordered: Vec<FileId>,
}

impl FolderSorter<'_> {
    /// Adds the files of one folder, whose paths all have the same first `prefix_length` bytes.
    fn add_folder(&mut self, files: &[FileId], prefix_length: usize) {
        let index = self.index;
        let name_of_child = |file: FileId| {
            let rest = &index.file(file).path()[prefix_length..];
            rest.split_inclusive('/').next().unwrap_or(rest)
        };
        let mut children = Vec::new();
        for files in files.chunk_by(|&a, &b| name_of_child(a) == name_of_child(b)) {
            children.push(Child { name: name_of_child(files[0]), files });
        }
        // Where dependencies leave a choice, a README comes first, then files, then folders, and last any scripts.
        children.sort_by_key(|child| {
            (!is_root_readme(child.name), child.is_folder(), is_tool_folder(child.name.trim_end_matches('/')))
        });

        for position in dependencies_first(&self.graph_of(&children)) {
            let child = &children[position];
            if child.is_folder() {
                self.add_folder(child.files, prefix_length + child.name.len());
            } else {
                self.ordered.extend(child.files);
            }
        }
    }

    /// An edge weighs as much as the number of pairs of files that it stands for.
    fn graph_of(&mut self, children: &[Child<'_>]) -> DependencyGraph {
        let mut graph = DependencyGraph::new(children.len());
        if children.len() == 1 {
            return graph;
        }
        for (position, child) in children.iter().enumerate() {
            for file in child.files {
                self.child_of_file[file.index()] = Some(position);
            }
        }
        for (user, child) in children.iter().enumerate() {
            for edge in child.files.iter().flat_map(|&file| &self.links.of(file).edges) {
                if let Some(used) = self.child_of_file[edge.to.index()]
                    && used != user
                {
                    graph.add_dependency(user, used);
                }
            }
        }
        for file in children.iter().flat_map(|child| child.files) {
            self.child_of_file[file.index()] = None;
        }
        graph
    }
}
