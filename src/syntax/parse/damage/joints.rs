//! Compares a syntax tree with a layout.
//!
//! The *joint* above a line of code is the innermost node that holds both that line and the one before. A statement
//! that the parser has read as a whole has the same joint above it as below it: the block that it is in.

use std::ops::Range;

use super::layout::Layout;
use crate::syntax::parse::flat_tree::{FlatTree, Node};

/// The id of the joint above each line of code, and last of all of the root. An error node is no joint.
pub(super) struct Joints(Vec<Option<usize>>);

impl Joints {
    pub fn new(layout: &Layout<'_>, tree: &FlatTree) -> Self {
        let root = tree.root();
        let mut joints = vec![id_unless_error(root)];
        let mut nodes = root.descendants().peekable();
        // The nodes that have started and not ended, outermost first.
        let mut open = Vec::new();
        for line in 1..layout.line_count() {
            let end_above = layout.bytes_of(line - 1..line).end as usize;
            while let Some(node) = nodes.next_if(|node| node.start_byte() < end_above) {
                close_before(&mut open, node.start_byte());
                open.push(node);
            }
            close_before(&mut open, layout.start_of(line) as usize);
            joints.push(id_unless_error(open.last().copied().unwrap_or(root)));
        }
        joints.push(id_unless_error(root));
        Self(joints)
    }

    /// These agree on no statement.
    pub fn without_tree(layout: &Layout<'_>) -> Self {
        Self(vec![None; layout.line_count() + 1])
    }

    /// Whether the tree agrees that a statement starts and ends with these lines.
    pub fn agree_on(&self, lines: &Range<usize>) -> bool {
        self.0[lines.start].is_some() && self.0[lines.start] == self.0[lines.end]
    }
}

fn close_before(open: &mut Vec<Node<'_>>, byte: usize) {
    while open.pop_if(|node| node.end_byte() <= byte).is_some() {}
}

fn id_unless_error(node: Node<'_>) -> Option<usize> {
    if node.is_error() { None } else { Some(node.id()) }
}
