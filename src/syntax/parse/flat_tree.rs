//! A syntax tree as one list of its nodes in pre-order, so that a node's descendants are those that follow it.
//!
//! Each step through tree-sitter's own tree is a call that skips hidden nodes and adds up their positions. The rules take
//! several steps for each node, so it is quicker to copy the tree once.

use std::num::NonZeroU16;
use std::ops::Range;

use super::grammar::{Grammar, NodeRole};
use crate::base::span::ByteSpan;

pub(super) struct FlatTree(Vec<FlatNode>);

struct FlatNode {
    kind: u16,
    /// The field under which its parent holds it.
    field: Option<NonZeroU16>,
    start: u32,
    end: u32,
    /// The number of nodes in its subtree, with itself.
    size: u32,
    /// Whether it is neither a token nor a comment.
    is_named_code: bool,
}

/// A node, as the list of itself and its descendants.
#[derive(Clone, Copy)]
pub(super) struct Node<'tree>(&'tree [FlatNode]);

impl FlatTree {
    /// The insides of comments are left out. It uses a cursor, since deep trees overflow a recursive walk.
    pub fn new(root: tree_sitter::Node<'_>, text: &[u8], grammar: &Grammar) -> Self {
        let mut nodes: Vec<FlatNode> = Vec::with_capacity(root.descendant_count());
        let mut ancestors = Vec::new();
        let mut cursor = root.walk();
        loop {
            let node = cursor.node();
            let is_named = node.is_named();
            let bytes = node.byte_range();
            // To find a field takes time, and no rule asks for that of a bracket or a comma.
            let is_punctuation =
                !is_named && matches!(text.get(bytes.clone()), Some([b'(' | b')' | b'{' | b'}' | b',']));
            nodes.push(FlatNode {
                kind: node.kind_id(),
                field: if is_punctuation { None } else { cursor.field_id() },
                start: bytes.start as u32,
                end: bytes.end as u32,
                size: 1,
                is_named_code: is_named && !node.is_extra(),
            });
            let is_comment = grammar.role_of(Node(&nodes[nodes.len() - 1..])) == NodeRole::Comment;
            if !is_comment && cursor.goto_first_child() {
                ancestors.push(nodes.len() - 1);
                continue;
            }
            while !cursor.goto_next_sibling() {
                let Some(parent) = ancestors.pop() else { return Self(nodes) };
                nodes[parent].size = (nodes.len() - parent) as u32;
                cursor.goto_parent();
            }
        }
    }

    /// Gives each node other bytes, for a tree of code that was put together from pieces of a file.
    pub fn move_nodes(&mut self, new_place: impl Fn(Range<usize>) -> ByteSpan) {
        for node in &mut self.0 {
            let bytes = new_place(node.start as usize..node.end as usize);
            node.start = bytes.start;
            node.end = bytes.end;
        }
    }

    pub fn root(&self) -> Node<'_> {
        Node(&self.0)
    }
}

impl<'tree> Node<'tree> {
    /// A number that no other node has while its tree lives.
    pub fn id(self) -> usize {
        self.0.as_ptr().addr()
    }

    pub fn kind_id(self) -> u16 {
        self.0[0].kind
    }

    pub fn is_error(self) -> bool {
        self.kind_id() == u16::MAX
    }

    pub fn start_byte(self) -> usize {
        self.0[0].start as usize
    }

    pub fn end_byte(self) -> usize {
        self.0[0].end as usize
    }

    pub fn byte_range(self) -> Range<usize> {
        self.start_byte()..self.end_byte()
    }

    pub fn has_children(self) -> bool {
        self.0.len() > 1
    }

    pub fn children(self) -> Children<'tree> {
        Children(&self.0[1..])
    }

    /// Its children but for keywords, punctuation and comments.
    pub fn named_children(self) -> impl Iterator<Item = Self> {
        self.children().filter(|child| child.0[0].is_named_code)
    }

    pub fn children_in_field(self, field: NonZeroU16) -> impl Iterator<Item = Self> {
        self.children().filter(move |child| child.0[0].field == Some(field))
    }

    /// The child that follows this one of its children.
    pub fn child_after(self, child: Self) -> Option<Self> {
        let start = self.0.element_offset(&child.0[0])?;
        Children(&self.0[start + child.0[0].size as usize..]).next()
    }

    /// The node and all below it, in the order of the text.
    pub fn descendants(self) -> impl DoubleEndedIterator<Item = Self> {
        let below = (1..self.0.len()).map(move |start| Node(&self.0[start..start + self.0[start].size as usize]));
        std::iter::once(self).chain(below)
    }

    pub fn without_children(self) -> Self {
        Self(&self.0[..1])
    }
}

impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.id() == other.id()
    }
}

/// The subtrees of some siblings, one after another.
pub(super) struct Children<'tree>(&'tree [FlatNode]);

impl<'tree> Iterator for Children<'tree> {
    type Item = Node<'tree>;

    fn next(&mut self) -> Option<Node<'tree>> {
        let (child, rest) = self.0.split_at(self.0.first()?.size as usize);
        self.0 = rest;
        Some(Node(child))
    }
}
