//! Describes a tree's folders within some tokens: each with its size, what it says of itself, and the names in it.
//!
//! It is a greedy search from the root. The heaviest thing that is not yet shown is taken next, which is either a name on
//! the line of its folder, or a line of its own for a folder that has only been named. Weight is the size of the source,
//! so the map goes deep where the code is, and says only what the folders of tests, docs and data are. Bulk is not
//! counted.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use super::description;
use crate::base::error::Result;
use crate::base::id::{FileId, Id, id_type};
use crate::base::paths::name_of;
use crate::base::text::printable;
use crate::index::{IndexedFile, Overview, TreeIndex};
use crate::input::role::{Role, is_package_manifest};
use crate::pack::layout::Section;

/// The tokens of a file that is not source count for one in this many.
const ASIDE_DIVISOR: u64 = 100;
/// The same for schemas, and for source that is not a program, such as pages and styles.
const PLAIN_DIVISOR: u64 = 8;
/// The same for files whose names say nothing, which have one of these stems.
const UNINFORMATIVE_DIVISOR: u64 = 2;
const UNINFORMATIVE_STEMS: [&str; 7] = ["__init__", "index", "layout", "mod", "page", "route", "utils"];
/// A file's weight is the geometric mean of its tokens and this many, so one huge file does not outweigh a package.
const TOKENS_OF_ORDINARY_FILE: u64 = 1_000;
/// A folder's name says more than that of a file of its weight, and a line of its own costs more than a name.
const FOLDER_NAME_FACTOR: u64 = 3;
const FOLDER_LINE_DIVISOR: u64 = 10;
/// A folder with a manifest is one of the project's main parts, even if it is small.
const PACKAGE_LINE_DIVISOR: u64 = 3;
/// A name of this many bytes counts in full. A longer one costs more tokens, and counts for less in proportion.
const ORDINARY_NAME_BYTES: u64 = 14;
const SHORTEST_COUNTED_NAME_BYTES: u64 = 7;
/// Each further name on a line counts for less, and the name after this many for half.
const NAMES_TO_HALVE: u64 = 24;
/// The same for files, whose names in a large folder tend to be much alike.
const FILE_NAMES_TO_HALVE: u64 = 8;
/// A folder of source that has a line names at least this many of its children.
const FEWEST_NAMES: usize = 3;
/// A folder is said to be of a role that has more than this many tenths of its tokens.
const MAJORITY_TENTHS: u64 = 8;
/// A line's indentation, size, count of further names and end.
const LINE_TOKENS: usize = 10;
/// The heading of the section and its fences.
const HEADING_TOKENS: usize = 20;

id_type!(
    /// A node's position in its tree. The root is the first.
    NodeId
);

/// A file or a folder.
#[derive(Default)]
struct Node {
    /// A folder's ends with a slash. It is several names if each folder but the last holds only the next.
    name: String,
    /// The heaviest first.
    children: Vec<NodeId>,
    /// The folder's path, and the files that are directly in it.
    path: String,
    files: Vec<FileId>,
    tokens_by_role: BTreeMap<Role, u64>,
    weight: u64,
}

impl Node {
    fn is_folder(&self) -> bool {
        !self.children.is_empty()
    }

    fn tokens(&self) -> u64 {
        self.tokens_by_role.values().sum()
    }

    /// The role of nearly all that is in it, if there is one.
    fn main_role(&self) -> Option<Role> {
        let has_majority = |tokens: u64| tokens * 10 > self.tokens() * MAJORITY_TENTHS;
        self.tokens_by_role.iter().find(|(_, tokens)| has_majority(**tokens)).map(|(role, _)| *role)
    }

    fn weight_of_name(&self) -> u64 {
        let weight = if self.is_folder() { self.weight * FOLDER_NAME_FACTOR } else { self.weight };
        weight * ORDINARY_NAME_BYTES / SHORTEST_COUNTED_NAME_BYTES.max(self.name.len() as u64)
    }
}

pub(super) struct FolderTree<'a> {
    index: &'a TreeIndex,
    nodes: Vec<Node>,
}

/// Something that could be shown next.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Addition {
    /// The next of this folder's children is named on its line.
    NextName(Reverse<NodeId>),
    /// This folder gets a line of its own.
    Line(Reverse<NodeId>),
}

/// What is shown of a folder that has a line.
struct FolderLine {
    description: Option<String>,
    /// How many of its first children are shown, by their names or by lines of their own.
    shown_children: usize,
}

impl<'a> FolderTree<'a> {
    pub fn new(index: &'a TreeIndex) -> Result<Self> {
        let overview = index.overview()?;
        let files = index.files_without_bulk();
        let mut tree = Self { index, nodes: Vec::new() };
        tree.add_folder(overview, "./".to_owned(), &files, 0);
        Ok(tree)
    }

    /// Adds the folder that holds these files, whose paths all have the same first `prefix_length` bytes.
    fn add_folder(&mut self, overview: &Overview, name: String, files: &[FileId], prefix_length: usize) -> NodeId {
        let index = self.index;
        let name_of_child =
            |file: FileId| index.file(file).path()[prefix_length..].split_inclusive('/').next().unwrap_or_default();
        let first_name = name_of_child(files[0]);
        let holds_one_folder = first_name.ends_with('/') && first_name == name_of_child(files[files.len() - 1]);
        if holds_one_folder && !self.nodes.is_empty() {
            return self.add_folder(overview, name + first_name, files, prefix_length + first_name.len());
        }

        let id = NodeId::new(self.nodes.len());
        self.nodes.push(Node::default());
        let path = index.file(files[0]).path()[..prefix_length].trim_end_matches('/').to_owned();
        let mut folder = Node { name, path, ..Node::default() };
        for files in files.chunk_by(|&a, &b| name_of_child(a) == name_of_child(b)) {
            let name = name_of_child(files[0]);
            let child = if name.ends_with('/') {
                self.add_folder(overview, name.to_owned(), files, prefix_length + name.len())
            } else {
                folder.files.push(files[0]);
                self.add_file(index.file(files[0]), u64::from(overview.tokens_of(files[0])))
            };
            folder.children.push(child);
            folder.weight += self.node(child).weight;
            for (&role, tokens) in &self.node(child).tokens_by_role {
                *folder.tokens_by_role.entry(role).or_default() += tokens;
            }
        }
        folder.children.sort_by_key(|&child| Reverse(self.node(child).weight_of_name()));
        self.nodes[id.index()] = folder;
        id
    }

    fn add_file(&mut self, file: &IndexedFile, tokens: u64) -> NodeId {
        let name = name_of(file.path());
        let role = file.role();
        let is_uninformative = UNINFORMATIVE_STEMS.contains(&name.split('.').next().unwrap_or_default());
        let divisor = match role {
            Role::Source if !file.is_program() => PLAIN_DIVISOR,
            Role::Source if is_uninformative => UNINFORMATIVE_DIVISOR,
            Role::Source => 1,
            Role::Schema => PLAIN_DIVISOR,
            _ => ASIDE_DIVISOR,
        };
        let weight = (tokens * TOKENS_OF_ORDINARY_FILE).isqrt() / divisor;
        self.nodes.push(Node {
            name: name.to_owned(),
            tokens_by_role: [(role, tokens)].into(),
            weight,
            ..Node::default()
        });
        NodeId::new(self.nodes.len() - 1)
    }

    fn node(&self, id: NodeId) -> &Node {
        &self.nodes[id.index()]
    }

    /// A line for each folder that has room in about this many tokens. It is empty if not even the root has.
    pub fn describe(&self, room: usize) -> Result<String> {
        let Some(mut room) = room.checked_sub(HEADING_TOKENS) else { return Ok(String::new()) };
        let root = NodeId::new(0);
        let mut lines: BTreeMap<NodeId, FolderLine> = BTreeMap::new();
        let mut queue = BinaryHeap::from([(u64::MAX, Addition::Line(Reverse(root)))]);
        while let Some((_, addition)) = queue.pop() {
            let id = match addition {
                Addition::Line(Reverse(id)) => {
                    let description = if id == root { None } else { self.description_of(id)? };
                    let tokens = LINE_TOKENS + self.index.encoding().count(description.as_deref().unwrap_or_default());
                    let Some(rest) = room.checked_sub(tokens) else { continue };
                    room = rest;
                    lines.insert(id, FolderLine { description, shown_children: 0 });
                    id
                }
                Addition::NextName(Reverse(id)) => {
                    let line = lines.get_mut(&id).expect("only a folder with a line has names");
                    let child = self.node(id).children[line.shown_children];
                    let Some(rest) = room.checked_sub(self.index.encoding().count(&self.node(child).name) + 1) else {
                        continue;
                    };
                    room = rest;
                    line.shown_children += 1;
                    if self.node(child).is_folder() {
                        queue.push((self.weight_of_line(child, id == root), Addition::Line(Reverse(child))));
                    }
                    id
                }
            };
            let shown = lines[&id].shown_children;
            if let Some(&next) = self.node(id).children.get(shown) {
                let next = self.node(next);
                // A line of source is of little use without names, and every folder at the top is named.
                let is_first_of_source = shown < FEWEST_NAMES && matches!(next.main_role(), None | Some(Role::Source));
                let weight = if is_first_of_source || (id == root && next.is_folder()) {
                    u64::MAX
                } else {
                    let to_halve = if next.is_folder() { NAMES_TO_HALVE } else { FILE_NAMES_TO_HALVE };
                    next.weight_of_name() * to_halve / (to_halve + shown as u64)
                };
                queue.push((weight, Addition::NextName(Reverse(id))));
            }
        }
        let mut text = String::new();
        if lines.contains_key(&root) {
            self.write(&mut text, &lines, root, 0);
        }
        Ok(text)
    }

    /// A folder at the top gets a line by its whole size, so that the map says how large the tests and the docs are.
    fn weight_of_line(&self, id: NodeId, is_at_top: bool) -> u64 {
        let folder = self.node(id);
        if is_at_top && !folder.name.starts_with('.') {
            return folder.tokens();
        }
        let is_package = folder.files.iter().any(|&file| is_package_manifest(self.index.file(file).path()));
        folder.weight / if is_package { PACKAGE_LINE_DIVISOR } else { FOLDER_LINE_DIVISOR }
    }

    fn description_of(&self, id: NodeId) -> Result<Option<String>> {
        description::of_folder(self.index, &self.node(id).path, &self.node(id).files)
    }

    /// Writes a line such as `billing/ 12k (Charges customers): invoices/ tax.py +3`, and under it those of its folders.
    fn write(&self, text: &mut String, lines: &BTreeMap<NodeId, FolderLine>, id: NodeId, depth: usize) {
        let folder = self.node(id);
        let line = &lines[&id];
        let mut row = format!("{}{} {}k", " ".repeat(depth), folder.name, folder.tokens().div_ceil(1000));
        if let Some(role) = folder.main_role()
            && role != Role::Source
            && !Section::Files(role).title().starts_with(folder.name.trim_end_matches('/'))
        {
            row += &format!(" of {}", Section::Files(role).title());
        }
        if let Some(description) = &line.description {
            row += &format!(" ({description})");
        }

        let (shown, hidden) = folder.children.split_at(line.shown_children);
        let (with_lines, named): (Vec<NodeId>, Vec<NodeId>) = shown.iter().partition(|child| lines.contains_key(child));
        if !named.is_empty() {
            let names: Vec<&str> = named.iter().map(|&child| self.node(child).name.as_str()).collect();
            row += &format!(": {}", names.join(" "));
        }
        if !hidden.is_empty() && !shown.is_empty() {
            row += &format!(" +{}", hidden.len());
        }
        text.extend([&*printable(&row), "\n"]);
        for child in with_lines {
            self.write(text, lines, child, depth + 1);
        }
    }
}
