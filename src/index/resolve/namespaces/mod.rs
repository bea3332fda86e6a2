//! Resolves the languages whose files all add to one tree of names: Java, Kotlin, Scala, C#, PHP, Ruby and Swift.
//!
//! Where a file lies does not matter, only what it declares. A file with `package shop.cart;` and `class Cart` adds the
//! path `shop`, `cart`, `Cart` to the tree, and `import shop.cart.Cart` follows that path down from the root. With no
//! import, a file can name the members of the namespaces that are *open* in it, which are those that it adds to.
//!
//! The languages differ in these ways:
//!
//! - In C#, the namespaces around an open one are open too, and so are those of the project's `global using` lines.
//! - Each of a Scala file's `package` lines is inside the one before, and an import may start at any name in scope.
//! - A Swift file declares no package. Its module is the target whose folder holds it.
//! - Ruby and PHP also load files by their paths, with `require`.

mod declarations;
mod extension_methods;
mod global_usings;
mod relative_imports;
mod requires;
mod swift_targets;
mod tree;

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use self::declarations::{Declarations, FileDeclarations};
use self::extension_methods::ExtensionMethods;
use self::global_usings::GlobalUsings;
use self::relative_imports::modules_of_imports;
use self::requires::RequireSearch;
use self::tree::{NameTree, NodeKey, TreeNode};
use super::entity::NAME_SEPARATORS;
use super::nearest::nearest_definition;
use super::{Entity, Reach, Resolver, Route};
use crate::base::id::{DefinitionId, FileId};
use crate::base::paths::name_of;
use crate::base::span::StringSpan;
use crate::index::FileSet;
use crate::index::parallel::PerFile;
use crate::syntax::{Import, Kind, Outline};

/// How many of a name's definitions are looked through for one whose file is named after it.
const MOST_CANDIDATE_DEFINITIONS: usize = 256;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum NamespaceDialect {
    CSharp,
    /// Java, Kotlin and Scala.
    Jvm,
    Php,
    Ruby,
    Swift,
}

pub(super) struct NamespaceResolver<'a> {
    index: &'a FileSet,
    dialect: NamespaceDialect,
    tree: NameTree<'a>,
    /// For each file, the nodes whose members it can name with no import, the innermost first.
    open_nodes: PerFile<Vec<NodeKey>>,
    /// Only C# has them.
    global_usings: Option<GlobalUsings<'a>>,
    extension_methods: ExtensionMethods<'a>,
    requires: RequireSearch<'a>,
    /// For each Ruby file, the files that it itself requires.
    required_files: PerFile<FxHashSet<FileId>>,
    /// For each Scala file, the modules of its imports.
    relative_imports: PerFile<FxHashMap<StringSpan, Entity>>,
}

impl<'a> NamespaceResolver<'a> {
    pub fn new(index: &'a FileSet, files: &[FileId], reach: Reach<'a>, dialect: NamespaceDialect) -> Self {
        let tree = NameTree::new(index, files, reach, Declarations::new(index, files, reach, dialect));
        let is_csharp = dialect == NamespaceDialect::CSharp;
        Self {
            index,
            dialect,
            open_nodes: PerFile::new(index.file_count()),
            global_usings: if is_csharp { Some(GlobalUsings::new(index, files, reach)) } else { None },
            extension_methods: ExtensionMethods::new(index, files, reach, &tree),
            tree,
            requires: RequireSearch::new(index, dialect),
            required_files: PerFile::new(index.file_count()),
            relative_imports: PerFile::new(index.file_count()),
        }
    }

    fn open_nodes(&self, file: FileId) -> &[NodeKey] {
        self.open_nodes.get_or_make(file, || self.find_open_nodes(file))
    }

    fn find_open_nodes(&self, file: FileId) -> Vec<NodeKey> {
        let Some(declared) = self.tree.declarations.of(file) else { return Vec::new() };
        let mut open = Vec::new();
        for &position in &declared.open_nodes {
            match position {
                Some(position) => open.extend(self.tree.declared_node(declared, position).map(|node| node.key)),
                None => open.push(NodeKey::ROOT),
            }
        }
        if let Some(global_usings) = &self.global_usings {
            open.extend(global_usings.open_in(&self.tree, file));
        }
        open
    }

    /// The node that an import's qualified name starts from. That is the root, except that a C# `using` may be relative
    /// to a namespace that is open in its file.
    fn start_of_import(&self, file: FileId, qualified_name: &str) -> NodeKey {
        if self.dialect != NamespaceDialect::CSharp {
            return NodeKey::ROOT;
        }
        let first_name = qualified_name.split(NAME_SEPARATORS).next().unwrap_or_default();
        if self.tree.child(NodeKey::ROOT, first_name).is_some() {
            return NodeKey::ROOT;
        }
        let mut open_nodes = self.open_nodes(file).iter().copied();
        open_nodes.find(|&node| self.tree.child(node, first_name).is_some()).unwrap_or(NodeKey::ROOT)
    }

    /// Whether a bare name in a file can mean this member of a node that is open in the file.
    fn is_visible_member(&self, file: FileId, member: &TreeNode) -> bool {
        let Some(first) = member.first_definition() else {
            // The member is a namespace. Java and Kotlin cannot name one relative to the package around it.
            return self.dialect != NamespaceDialect::Jvm || is_scala(self.index, file);
        };
        if self.dialect == NamespaceDialect::Ruby {
            // A call of a method looks like any variable, so it counts only if the method's file is required.
            return self.index.definition(first).kind != Kind::Function
                || self.required_files.get_or_make(file, || self.requires.required_by(file)).contains(&first.file);
        }
        // If only the file itself defines it, the file's own scopes have already found it or ruled it out.
        first.file != file || member.is_defined_in_several_files()
    }

    /// Whether it is a method or a property in another part of one of a C# file's types. Such a name is found through the
    /// type, and here it would hide a type of the same name, which many properties have.
    fn is_member_of_own_type(&self, file: FileId, holder: NodeKey, member: &TreeNode) -> bool {
        let is_value = |id| matches!(self.index.definition(id).kind, Kind::Function | Kind::Variable);
        let holds = |declared: &FileDeclarations<'_>| declared.nodes().iter().any(|node| node.key == holder);
        self.dialect == NamespaceDialect::CSharp
            && member.first_definition().is_some_and(is_value)
            && self.tree.declarations.of(file).is_some_and(holds)
    }

    /// The child of the root that a bare name means when no open node has the name. In PHP that is a global function or
    /// constant. In the other languages it is a namespace, with which a fully qualified name starts.
    fn global_fallback(&self, name: &str) -> Option<Arc<TreeNode>> {
        let node = self.tree.child(NodeKey::ROOT, name)?;
        let is_php = self.dialect == NamespaceDialect::Php;
        let is_visible = match node.first_definition() {
            Some(first) => is_php && !self.index.definition(first).kind.is_type(),
            None => !is_php,
        };
        if is_visible { Some(node) } else { None }
    }

    /// Chooses among the definitions of a node that several files define, such as a partial class or a Ruby module. The
    /// file's own definition goes first, then those in files that are named after it, and then the nearest.
    fn choose_among_files(&self, file: FileId, node: &TreeNode, found: DefinitionId) -> Option<Entity> {
        let definitions = &node.definitions;
        if let Ok(position) = definitions.binary_search_by_key(&file, |id| id.file) {
            return Some(Entity::Definition(definitions[position]));
        }

        let definition = self.index.definition(found);
        let name = self.index.outline(found.file).str(definition.name);
        let candidates = definitions.iter().take(MOST_CANDIDATE_DEFINITIONS).copied();
        let named_after: Vec<DefinitionId> =
            candidates.filter(|id| is_named_after(self.index.file(id.file).path(), name)).collect();

        if definition.kind == Kind::Module {
            // Most files that open a module use it only as a namespace, so nearness alone does not choose one.
            return match nearest_definition(self.index, file, &named_after) {
                Some(nearest) => Some(Entity::Definition(nearest)),
                None => Some(node.key.as_package()),
            };
        }
        let likeliest = if named_after.is_empty() { definitions } else { &named_after };
        nearest_definition(self.index, file, likeliest).map(Entity::Definition)
    }
}

impl Resolver for NamespaceResolver<'_> {
    fn locate_module(&self, file: FileId, import: &Import) -> Option<Route<'_>> {
        let outline = self.index.outline(file);
        if requires::is_require(outline, import) {
            let required = self.requires.find(file, import)?;
            return Some(Route::direct(Entity::File(required)));
        }
        if is_scala(self.index, file) {
            let modules = self
                .relative_imports
                .get_or_make(file, || modules_of_imports(&self.tree, file, outline, self.open_nodes(file)));
            return modules.get(&import.module).copied().map(Route::direct);
        }
        let qualified_name = imported_namespace(outline, import);
        Some(Route::through(self.start_of_import(file, qualified_name).as_package(), qualified_name))
    }

    fn layout_member(&self, parent: Entity, name: &str) -> Option<Entity> {
        match self.tree.child(self.tree.key_of(parent)?, name) {
            Some(member) => Some(member.entity()),
            // The members of Kotlin's companion object are kept as those of its class.
            None if self.dialect == NamespaceDialect::Jvm && name == "Companion" => Some(parent),
            None => None,
        }
    }

    /// What a Scala object imports is no member of it, but what it exports is.
    fn passes_on(&self, file: FileId, import: &Import) -> bool {
        !is_scala(self.index, file) || self.index.outline(file).str(import.form) == "export"
    }

    fn visible_without_import(&self, file: FileId, name: &str) -> Option<Entity> {
        for &open_node in self.open_nodes(file) {
            if let Some(member) = self.tree.child(open_node, name)
                && self.is_visible_member(file, &member)
                && !self.is_member_of_own_type(file, open_node, &member)
            {
                return Some(member.entity());
            }
        }
        Some(self.global_fallback(name)?.entity())
    }

    fn visible_at_root(&self, _file: FileId, name: &str) -> Option<Entity> {
        self.layout_member(NodeKey::ROOT.as_package(), name)
    }

    fn only_method(&self, _file: FileId, name: &str) -> Option<Entity> {
        self.extension_methods.only_one_named(&self.tree, name)
    }

    fn choose_definition(&self, file: FileId, entity: Entity) -> Option<Entity> {
        if let Entity::Definition(found) = entity
            && let Some(node) = self.tree.node_of(found)
            && node.is_defined_in_several_files()
        {
            return self.choose_among_files(file, &node, found);
        }
        Some(entity)
    }

    fn imports_packages(&self) -> bool {
        true
    }
}

fn is_scala(index: &FileSet, file: FileId) -> bool {
    index.file(file).language().is_some_and(|language| language.id == "scala")
}

/// The qualified name of an import's module, without the `global::` with which C# may name the root.
fn imported_namespace<'a>(outline: &'a Outline, import: &Import) -> &'a str {
    outline.str(import.module).trim_start_matches("global::")
}

/// Whether a file is named after a definition, as `GiftCart.cs` and `gift_cart.rb` are after `GiftCart`.
fn is_named_after(path: &str, name: &str) -> bool {
    let (stem, _extension) = name_of(path).rsplit_once('.').unwrap_or_default();
    let stem_letters = stem.bytes().filter(|&byte| byte != b'_').map(|byte| byte.to_ascii_lowercase());
    let name_letters = name.bytes().map(|byte| byte.to_ascii_lowercase());
    stem_letters.eq(name_letters)
}
