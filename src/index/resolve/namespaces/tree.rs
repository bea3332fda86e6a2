//! The tree of qualified names. A node is a package, a namespace, a type or a member of one, and is known by a hash of
//! its qualified name.
//!
//! For the whole tree, the nodes of all the files are gathered at once. For a task, a node is looked up when it is
//! first asked for: of the files that add to its parent, those are parsed that seem to declare its name.

use std::sync::{Arc, Mutex, PoisonError};

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::declarations::{Declarations, FileDeclarations, NodePosition};
use crate::base::id::{DefinitionId, FileId};
use crate::index::FileSet;
use crate::index::resolve::entity::PackageId;
use crate::index::resolve::{Entity, Reach, names_in};
use crate::index::words::{Evidence, NameIndex};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct NodeKey(u64);

impl NodeKey {
    pub const ROOT: Self = Self(0);

    pub fn child(self, name: &str) -> Self {
        Self(xxh3_64_with_seed(name.as_bytes(), self.0))
    }

    /// The node as a namespace, without regard to any definition of it.
    pub fn as_package(self) -> Entity {
        Entity::Package(PackageId(self.0))
    }
}

pub(super) struct TreeNode {
    pub key: NodeKey,
    /// In the order of their files. A package or a namespace has none.
    pub definitions: Vec<DefinitionId>,
    /// For a task, the files that were found to add to it, in order.
    files: Vec<FileId>,
}

impl TreeNode {
    fn new(key: NodeKey) -> Self {
        Self { key, definitions: Vec::new(), files: Vec::new() }
    }

    pub fn first_definition(&self) -> Option<DefinitionId> {
        self.definitions.first().copied()
    }

    pub fn is_defined_in_several_files(&self) -> bool {
        matches!(self.definitions[..], [first, .., last] if first.file != last.file)
    }

    /// What its name resolves to: its first definition, or a package if it has none. The resolver may later choose
    /// another of its definitions for a particular file.
    pub fn entity(&self) -> Entity {
        match self.first_definition() {
            Some(first) => Entity::Definition(first),
            None => self.key.as_package(),
        }
    }
}

pub(super) struct NameTree<'a> {
    index: &'a FileSet,
    pub declarations: Declarations<'a>,
    nodes: Nodes<'a>,
}

enum Nodes<'a> {
    All(FxHashMap<NodeKey, Arc<TreeNode>>),
    OnDemand(NodesOnDemand<'a>),
}

struct NodesOnDemand<'a> {
    names: &'a NameIndex,
    /// Every namespace that some file's survey names, with the files that are directly in it, in order.
    namespace_files: FxHashMap<NodeKey, Vec<FileId>>,
    /// Each key that has been looked up, and its node if there is one.
    looked_up: Mutex<FxHashMap<NodeKey, Option<Arc<TreeNode>>>>,
}

impl<'a> NameTree<'a> {
    pub fn new(index: &'a FileSet, files: &[FileId], reach: Reach<'a>, declarations: Declarations<'a>) -> Self {
        let nodes = match reach {
            Reach::WholeTree => Nodes::All(all_nodes(files, &declarations)),
            Reach::OnDemand(names) => Nodes::OnDemand(NodesOnDemand {
                names,
                namespace_files: files_by_namespace(index, files, &declarations),
                looked_up: Mutex::default(),
            }),
        };
        Self { index, declarations, nodes }
    }

    /// The parent must be the root, or the key of a node that this tree has given out.
    pub fn child(&self, parent: NodeKey, name: &str) -> Option<Arc<TreeNode>> {
        let key = parent.child(name);
        match &self.nodes {
            Nodes::All(nodes) => nodes.get(&key).cloned(),
            Nodes::OnDemand(nodes) => nodes.known(key).unwrap_or_else(|| {
                let node = self.look_up(nodes, parent, name).map(Arc::new);
                nodes.looked_up.lock().unwrap_or_else(PoisonError::into_inner).insert(key, node.clone());
                node
            }),
        }
    }

    /// The node that a qualified name leads to from the root.
    pub fn find(&self, qualified_name: &str) -> Option<NodeKey> {
        names_in(qualified_name).try_fold(NodeKey::ROOT, |key, name| Some(self.child(key, name)?.key))
    }

    /// One of the nodes that a file adds to.
    pub fn declared_node(&self, file: &FileDeclarations<'_>, position: NodePosition) -> Option<Arc<TreeNode>> {
        if let Nodes::All(nodes) = &self.nodes {
            return nodes.get(&file.node(position).key).cloned();
        }
        let innermost_first: Vec<NodePosition> = file.ancestors(position).collect();
        let mut node: Option<Arc<TreeNode>> = None;
        for &step in innermost_first.iter().rev() {
            let parent = node.map_or(NodeKey::ROOT, |parent| parent.key);
            node = Some(self.child(parent, &file.node(step).name)?);
        }
        node
    }

    pub fn node_of(&self, definition: DefinitionId) -> Option<Arc<TreeNode>> {
        let file = self.declarations.of(definition.file)?;
        self.declared_node(file, file.node_of(definition.local)?)
    }

    pub fn key_of(&self, entity: Entity) -> Option<NodeKey> {
        match entity {
            Entity::Package(package) => Some(NodeKey(package.0)),
            Entity::Definition(definition) => Some(self.node_of(definition)?.key),
            Entity::File(_) => None,
        }
    }

    fn look_up(&self, nodes: &NodesOnDemand<'_>, parent: NodeKey, name: &str) -> Option<TreeNode> {
        let mut node = TreeNode::new(parent.child(name));
        for file in self.candidate_files(nodes, parent, name) {
            let Some(declared) = self.declarations.of(file) else { continue };
            for added in declared.nodes().iter().filter(|added| added.key == node.key) {
                node.definitions.extend(added.definition.map(|local| DefinitionId { file, local }));
                node.files.push(file);
            }
        }
        node.files.dedup();
        if node.files.is_empty() && !nodes.namespace_files.contains_key(&node.key) { None } else { Some(node) }
    }

    /// The files that may add a child with this name to a node, in order.
    fn candidate_files(&self, nodes: &NodesOnDemand<'_>, parent: NodeKey, name: &str) -> Vec<FileId> {
        let mut candidates = Vec::new();
        if let Some(in_namespace) = nodes.namespace_files.get(&parent) {
            candidates = nodes.names.narrow(self.index, in_namespace, name, Evidence::Declaration);
            let declaring_type = nodes.names.narrow(self.index, &candidates, name, Evidence::TypeDeclaration);
            candidates.retain(|file| declaring_type.binary_search(file).is_ok() || !self.has_only_types_at_top(*file));
        }
        if let Some(Some(parent)) = nodes.known(parent) {
            candidates.extend(nodes.names.narrow(self.index, &parent.files, name, Evidence::Mention));
        }
        candidates.sort_unstable();
        candidates.dedup();
        candidates
    }

    /// In Java and C#, a function that a file declares is a member of some type, and never of a namespace.
    fn has_only_types_at_top(&self, file: FileId) -> bool {
        self.index.file(file).language().is_some_and(|language| matches!(language.id, "java" | "csharp"))
    }
}

impl NodesOnDemand<'_> {
    fn known(&self, key: NodeKey) -> Option<Option<Arc<TreeNode>>> {
        self.looked_up.lock().unwrap_or_else(PoisonError::into_inner).get(&key).cloned()
    }
}

fn all_nodes(files: &[FileId], declarations: &Declarations<'_>) -> FxHashMap<NodeKey, Arc<TreeNode>> {
    let by_file: Vec<Option<&FileDeclarations<'_>>> = files.par_iter().map(|&file| declarations.of(file)).collect();
    let mut nodes: FxHashMap<NodeKey, TreeNode> = FxHashMap::default();
    for (&file, declared) in files.iter().zip(by_file) {
        for added in declared.map(FileDeclarations::nodes).unwrap_or_default() {
            let node = nodes.entry(added.key).or_insert_with(|| TreeNode::new(added.key));
            node.definitions.extend(added.definition.map(|local| DefinitionId { file, local }));
        }
    }
    nodes.into_iter().map(|(key, node)| (key, Arc::new(node))).collect()
}

fn files_by_namespace(
    index: &FileSet,
    files: &[FileId],
    declarations: &Declarations<'_>,
) -> FxHashMap<NodeKey, Vec<FileId>> {
    let mut by_namespace: FxHashMap<NodeKey, Vec<FileId>> = FxHashMap::default();
    for &file in files {
        let mut add_to = |qualified_name: &str| {
            let mut key = NodeKey::ROOT;
            for name in names_in(qualified_name) {
                key = key.child(name);
                by_namespace.entry(key).or_default();
            }
            let in_namespace = by_namespace.entry(key).or_default();
            if in_namespace.last() != Some(&file) {
                in_namespace.push(file);
            }
        };
        match index.file(file).survey.namespaces.as_slice() {
            [] => add_to(declarations.default_package(file).unwrap_or_default()),
            namespaces => namespaces.iter().for_each(|namespace| add_to(namespace)),
        }
    }
    by_namespace
}
