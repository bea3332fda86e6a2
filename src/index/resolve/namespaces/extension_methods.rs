//! Finds the one method that some file adds to a type from outside it under a name, as C#, Kotlin and Swift allow.

use rustc_hash::FxHashMap;

use super::declarations::{NodePosition, has_several_words};
use super::tree::{NameTree, NodeKey};
use crate::base::id::FileId;
use crate::index::FileSet;
use crate::index::resolve::{Entity, Reach};
use crate::index::words::{Evidence, NameIndex};

/// For a task, a name that more files than this seem to declare is taken to be ambiguous, and they are not parsed.
const MOST_DECLARING_FILES: usize = 8;

pub(super) enum ExtensionMethods<'a> {
    ByName(FxHashMap<String, Vec<ExtensionMethod>>),
    OnDemand { index: &'a FileSet, names: &'a NameIndex, files: Vec<FileId> },
}

#[derive(Clone, Copy)]
pub(super) struct ExtensionMethod {
    file: FileId,
    node: NodePosition,
    key: NodeKey,
}

impl<'a> ExtensionMethods<'a> {
    pub fn new(index: &'a FileSet, files: &[FileId], reach: Reach<'a>, tree: &NameTree<'_>) -> Self {
        let Reach::OnDemand(names) = reach else { return Self::ByName(methods_by_name(tree, files)) };
        let may_extend = |&file: &FileId| {
            index.file(file).language().is_some_and(|language| matches!(language.id, "csharp" | "kotlin" | "swift"))
        };
        Self::OnDemand { index, names, files: files.iter().copied().filter(may_extend).collect() }
    }

    pub fn only_one_named(&self, tree: &NameTree<'_>, name: &str) -> Option<Entity> {
        match self {
            Self::ByName(by_name) => only_one(tree, by_name.get(name)?),
            Self::OnDemand { index, names, files } if has_several_words(name) => {
                let declaring = names.narrow(index, files, name, Evidence::Declaration);
                if declaring.len() > MOST_DECLARING_FILES {
                    return None;
                }
                only_one(tree, methods_by_name(tree, &declaring).get(name)?)
            }
            Self::OnDemand { .. } => None,
        }
    }
}

fn methods_by_name(tree: &NameTree<'_>, files: &[FileId]) -> FxHashMap<String, Vec<ExtensionMethod>> {
    let mut by_name: FxHashMap<String, Vec<ExtensionMethod>> = FxHashMap::default();
    for &file in files {
        let Some(declared) = tree.declarations.of(file) else { continue };
        for &node in &declared.extension_methods {
            let method = ExtensionMethod { file, node, key: declared.node(node).key };
            by_name.entry(declared.node(node).name.to_string()).or_default().push(method);
        }
    }
    by_name
}

/// Overloads share a node, so they leave the name unique.
fn only_one(tree: &NameTree<'_>, methods: &[ExtensionMethod]) -> Option<Entity> {
    let first = methods.first()?;
    if methods.iter().any(|method| method.key != first.key) {
        return None;
    }
    Some(tree.declared_node(tree.declarations.of(first.file)?, first.node)?.entity())
}
