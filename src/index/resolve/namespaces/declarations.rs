//! What each file adds to the tree of names, and which nodes are open in it. A file is read when it is first asked about.

use std::borrow::Cow;
use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

use super::swift_targets::swift_targets;
use super::tree::NodeKey;
use super::{NamespaceDialect, is_scala};
use crate::base::id::{FileId, Id, LocalId, id_type};
use crate::index::FileSet;
use crate::index::parallel::PerFile;
use crate::index::resolve::nearest::innermost_enclosing;
use crate::index::resolve::{Reach, names_in};
use crate::syntax::{Definition, Kind, Outline};

/// Each bare name is looked for in every open node, so a generated file with thousands of types keeps only this many
/// open.
const MOST_OPEN_NODES: usize = 256;

id_type!(
    /// A position in [`FileDeclarations::nodes`].
    pub(super) NodePosition
);

pub(super) struct Declarations<'a> {
    index: &'a FileSet,
    dialect: NamespaceDialect,
    /// The files of the resolver's languages, in order.
    files: Vec<FileId>,
    /// The name of each Swift module, by its folder.
    targets: FxHashMap<String, String>,
    by_file: PerFile<FileDeclarations<'a>>,
}

#[derive(Default)]
pub(super) struct FileDeclarations<'a> {
    /// Each comes after its parent. A node that the file names twice is here twice.
    nodes: Vec<DeclaredNode<'a>>,
    /// For each definition, its node if it defines one.
    nodes_by_definition: Vec<Option<NodePosition>>,
    /// The nodes whose members the file can name with no import, the innermost first. `None` is the root.
    pub open_nodes: Vec<Option<NodePosition>>,
    /// The methods that it adds to types from outside them.
    pub extension_methods: Vec<NodePosition>,
}

pub(super) struct DeclaredNode<'a> {
    pub key: NodeKey,
    pub name: Cow<'a, str>,
    /// It is `None` for a child of the root.
    parent: Option<NodePosition>,
    pub definition: Option<LocalId>,
}

/// A statement such as `package a.b;` or `namespace A.B;`, which holds for the definitions after it.
struct PackageStatement {
    line: u32,
    node: Option<NodePosition>,
}

/// Where the members of a definition go.
#[derive(Clone, Copy)]
enum MemberHolder {
    /// `None` is the root.
    Node(Option<NodePosition>),
    /// Other files cannot name them.
    Hidden,
}

impl<'a> Declarations<'a> {
    pub fn new(index: &'a FileSet, files: &[FileId], reach: Reach<'a>, dialect: NamespaceDialect) -> Self {
        let mut targets = match dialect {
            NamespaceDialect::Swift => swift_targets(index, files, reach),
            _ => FxHashMap::default(),
        };
        // Code writes `_` for each `-` in a target's name.
        for name in targets.values_mut() {
            *name = name.replace('-', "_");
        }
        Self { index, dialect, files: files.to_vec(), targets, by_file: PerFile::new(index.file_count()) }
    }

    /// It gives nothing for a file of another language.
    pub fn of(&self, file: FileId) -> Option<&FileDeclarations<'a>> {
        if let Some(known) = self.by_file.get(file) {
            return Some(known);
        }
        self.files.binary_search(&file).ok()?;
        Some(self.by_file.get_or_make(file, || self.read(file)))
    }

    /// The package of the definitions that no package statement governs, unless that is the root.
    pub fn default_package(&self, file: FileId) -> Option<&str> {
        if self.targets.is_empty() {
            return None;
        }
        innermost_enclosing(self.index.file(file).path(), &self.targets).map(String::as_str)
    }

    fn read(&self, file: FileId) -> FileDeclarations<'a> {
        let outline = self.index.outline(file);
        let mut declared = FileDeclarations::default();
        let default_package = self.default_package(file).map(|name| declared.add_child(None, name.to_owned().into()));
        let is_scala = is_scala(self.index, file);
        let mut packages: Vec<PackageStatement> = Vec::new();
        for fact in outline.facts("package") {
            let around = if is_scala { packages.last().and_then(|outer| outer.node) } else { None };
            packages.push(PackageStatement { line: fact.line, node: declared.add_path(around, fact.text) });
        }

        let mut holders: Vec<MemberHolder> = Vec::with_capacity(outline.definitions.len());
        declared.nodes_by_definition = vec![None; outline.definitions.len()];
        for (local, definition) in outline.definitions_with_ids() {
            let holder = match definition.parent {
                Some(parent) => holders[parent.index()],
                None => MemberHolder::Node(package_at(&packages, definition.name_line).unwrap_or(default_package)),
            };
            holders.push(match holder {
                // The methods of Scala's `extension` are members of what holds it, and are imported from there.
                _ if is_scala && definition.kind == Kind::Extension => holder,
                MemberHolder::Node(parent) => self.add_definition(&mut declared, outline, parent, local),
                MemberHolder::Hidden => MemberHolder::Hidden,
            });
        }

        let mut open: Vec<Option<NodePosition>> = packages.iter().map(|package| package.node).collect();
        for holder in holders {
            if let MemberHolder::Node(node) = holder {
                open.push(node);
            }
        }
        if self.dialect == NamespaceDialect::CSharp {
            let ancestors = open.iter().flatten().flat_map(|&node| declared.ancestors(node));
            open = ancestors.map(Some).chain([None]).collect();
        }
        if packages.is_empty() && !self.has_php_namespace_block(outline) {
            open.push(default_package);
        }
        declared.open_nodes = declared.innermost_first(open);
        declared
    }

    /// Adds a definition under a node, if other files can name it. Says where its own members go.
    fn add_definition(
        &self,
        declared: &mut FileDeclarations<'a>,
        outline: &'a Outline,
        parent: Option<NodePosition>,
        local: LocalId,
    ) -> MemberHolder {
        let definition = outline.definition(local);
        // A namespace block or an extension has no visibility of its own. Each of its members has.
        let is_block = matches!(definition.kind, Kind::Module | Kind::Extension);
        if !definition.is_visible && !is_block && !self.is_in_partial_type(outline, definition) {
            return MemberHolder::Hidden;
        }

        let owner = declared.add_path(parent, outline.str(definition.owner));
        let node = declared.add_path(owner, outline.str(definition.name));
        // A definition with no name, such as PHP's `namespace { … }`, has no node of its own.
        if let Some(node) = node.filter(|_| node != owner) {
            if self.defines_its_name(definition) {
                declared.nodes[node.index()].definition = Some(local);
                declared.nodes_by_definition[local.index()] = Some(node);
            }
            if is_distinctive_extension_method(outline, definition) {
                declared.extension_methods.push(node);
            }
        }
        if is_block || definition.kind.is_type() { MemberHolder::Node(node) } else { MemberHolder::Hidden }
    }

    /// The other parts of a C# type can name its private members.
    fn is_in_partial_type(&self, outline: &Outline, definition: &Definition) -> bool {
        let Some(parent) = definition.parent.filter(|_| self.dialect == NamespaceDialect::CSharp) else { return false };
        outline.str(outline.definition(parent).signature).contains("partial ")
    }

    /// An extension or a namespace block only adds members to its name. A Ruby module is a thing in itself.
    fn defines_its_name(&self, definition: &Definition) -> bool {
        match definition.kind {
            Kind::Extension => false,
            Kind::Module => self.dialect == NamespaceDialect::Ruby,
            _ => true,
        }
    }

    /// Inside PHP's `namespace A { … }`, a bare name does not mean a global class.
    fn has_php_namespace_block(&self, outline: &Outline) -> bool {
        self.dialect == NamespaceDialect::Php
            && outline.definitions.iter().any(|definition| definition.kind == Kind::Module)
    }
}

impl<'a> FileDeclarations<'a> {
    pub fn nodes(&self) -> &[DeclaredNode<'a>] {
        &self.nodes
    }

    pub fn node(&self, position: NodePosition) -> &DeclaredNode<'a> {
        &self.nodes[position.index()]
    }

    pub fn node_of(&self, definition: LocalId) -> Option<NodePosition> {
        self.nodes_by_definition[definition.index()]
    }

    /// A node, then its parent, and so on up to a child of the root.
    pub fn ancestors(&self, node: NodePosition) -> impl Iterator<Item = NodePosition> {
        std::iter::successors(Some(node), |&node| self.node(node).parent)
    }

    fn key_of(&self, node: Option<NodePosition>) -> NodeKey {
        node.map_or(NodeKey::ROOT, |node| self.node(node).key)
    }

    /// Adds the nodes that a qualified name leads through from `start`, and gives the last.
    fn add_path(&mut self, start: Option<NodePosition>, qualified_name: &'a str) -> Option<NodePosition> {
        let mut node = start;
        for name in names_in(qualified_name) {
            node = Some(self.add_child(node, name.into()));
        }
        node
    }

    fn add_child(&mut self, parent: Option<NodePosition>, name: Cow<'a, str>) -> NodePosition {
        self.nodes.push(DeclaredNode { key: self.key_of(parent).child(&name), name, parent, definition: None });
        NodePosition::new(self.nodes.len() - 1)
    }

    /// Sorts open nodes so that each comes once, and before its ancestors. If there are too many, it keeps the first
    /// in the file.
    fn innermost_first(&self, mut open: Vec<Option<NodePosition>>) -> Vec<Option<NodePosition>> {
        open.sort_unstable();
        let mut seen = FxHashSet::default();
        open.retain(|&node| seen.insert(self.key_of(node)));
        open.truncate(MOST_OPEN_NODES);
        open.sort_unstable_by_key(|&node| Reverse(node));
        open
    }
}

/// The node of the last package statement at or above a line, if there is such a statement.
fn package_at(packages: &[PackageStatement], line: u32) -> Option<Option<NodePosition>> {
    let count_above = packages.partition_point(|package| package.line <= line);
    Some(packages[..count_above].last()?.node)
}

/// Whether a definition is a method that is added to a type from outside, and has a name of several words. A name of
/// one word, such as `map`, is likely to be some library's too.
fn is_distinctive_extension_method(outline: &Outline, definition: &Definition) -> bool {
    if definition.kind != Kind::Function {
        return false;
    }
    let name = outline.str(definition.name);
    if !has_several_words(name) {
        return false;
    }
    let is_in_extension = definition.parent.is_some_and(|parent| outline.definition(parent).kind == Kind::Extension);
    is_in_extension || has_receiver(outline.str(definition.signature), name)
}

pub(super) fn has_several_words(name: &str) -> bool {
    name.chars().skip(1).any(char::is_uppercase)
}

/// Whether a signature names the type that it extends, as C#'s `AddTax(this Cart cart)` and Kotlin's
/// `fun Cart.addTax()` do.
fn has_receiver(signature: &str, name: &str) -> bool {
    signature.contains("(this ") || signature.split_once(name).is_some_and(|(before, _)| before.ends_with('.'))
}
