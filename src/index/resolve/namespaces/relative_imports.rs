//! Finds where each of a Scala file's imports starts.
//!
//! Java's imports all start at the root. The first name of Scala's is looked up as any other name is, so in
//! `import shop.cart; import cart.Cart` it is what an earlier import brings in, and it may be a member of the file's own
//! package or of a class or an object around the import.

use rustc_hash::{FxHashMap, FxHashSet};

use super::tree::{NameTree, NodeKey};
use crate::base::id::{DefinitionId, FileId};
use crate::base::span::StringSpan;
use crate::index::resolve::{Entity, names_in};
use crate::syntax::Outline;

/// The first name of a path that must start at the root.
const ROOT_NAME: &str = "_root_";
/// A first name is looked for in this many of the wildcard imports just above it.
const MOST_SEARCHED_WILDCARDS: usize = 64;

/// Each import's module, by the span of the module as it is written. `open_nodes` are those whose members some part of
/// the file can name with no import.
pub(super) fn modules_of_imports(
    tree: &NameTree<'_>,
    file: FileId,
    outline: &Outline,
    open_nodes: &[NodeKey],
) -> FxHashMap<StringSpan, Entity> {
    let root = NodeKey::ROOT.as_package();
    let packages = packages_among(tree, file, open_nodes);
    let mut modules = FxHashMap::default();
    // A name that is imported from outside the tree has no node.
    let mut bound: FxHashMap<&str, Option<Entity>> = FxHashMap::from_iter([(ROOT_NAME, Some(root))]);
    let mut wildcards: Vec<Entity> = Vec::new();
    for import in &outline.imports {
        let mut names = names_in(outline.str(import.module));
        let start = match names.next() {
            None => Some(root),
            Some(first) if bound.contains_key(first) => bound[first],
            Some(first) => {
                let imported = wildcards.iter().copied().rev().take(MOST_SEARCHED_WILDCARDS);
                let around =
                    outline.lineage(import.scope).map(|local| Entity::Definition(DefinitionId { file, local }));
                let mut parents = around.chain(imported).chain(packages.iter().copied()).chain([root]);
                parents.find_map(|parent| member(tree, parent, first))
            }
        };
        let module = start.and_then(|start| names.try_fold(start, |parent, name| member(tree, parent, name)));
        modules.extend(module.map(|module| (import.module, module)));
        if import.is_glob {
            wildcards.extend(module);
        } else {
            let item = module.and_then(|module| member(tree, module, outline.str(import.name)));
            bound.insert(outline.str(import.binding), item);
        }
    }
    modules
}

/// Leaves out the file's own types. A field often has the name of a package, and hides that only inside its type.
fn packages_among(tree: &NameTree<'_>, file: FileId, open_nodes: &[NodeKey]) -> Vec<Entity> {
    let Some(declared) = tree.declarations.of(file) else { return Vec::new() };
    let defined: FxHashSet<NodeKey> =
        declared.nodes().iter().filter(|node| node.definition.is_some()).map(|node| node.key).collect();
    open_nodes.iter().filter(|node| !defined.contains(node)).map(|node| node.as_package()).collect()
}

fn member(tree: &NameTree<'_>, parent: Entity, name: &str) -> Option<Entity> {
    Some(tree.child(tree.key_of(parent)?, name)?.entity())
}
