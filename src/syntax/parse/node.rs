//! A node of a syntax tree, together with what the node itself lacks: its text and its ancestors.

use super::flat_tree::Node;
use super::selector::Selector;
use crate::base::span::ByteSpan;

#[derive(Clone, Copy)]
pub(super) struct SourceNode<'a, 'tree> {
    /// The text of the whole file.
    pub file_text: &'a str,
    pub node: Node<'tree>,
    /// Outermost first. The walk keeps this list.
    pub ancestors: &'a [Node<'tree>],
}

impl<'a, 'tree> SourceNode<'a, 'tree> {
    pub fn without_ancestors(file_text: &'a str, node: Node<'tree>) -> Self {
        Self { file_text, node, ancestors: &[] }
    }

    /// A node below this one. It has no ancestors, since listing them would take an allocation.
    pub fn descendant(self, node: Node<'tree>) -> Self {
        Self::without_ancestors(self.file_text, node)
    }

    pub fn parent(self) -> Option<Self> {
        let (&node, ancestors) = self.ancestors.split_last()?;
        Some(Self { file_text: self.file_text, node, ancestors })
    }

    pub fn bytes(self) -> ByteSpan {
        self.node.byte_range().into()
    }

    /// The node's text. It is empty if a mask has made the node start or end inside a character.
    pub fn text(self) -> &'a str {
        self.file_text.get(self.node.byte_range()).unwrap_or_default()
    }

    /// Whether a rule's `when` holds here. A rule that has none fits every node of its kinds.
    pub fn meets(self, condition: &Option<Selector>) -> bool {
        match condition {
            Some(condition) => condition.first(self).is_some(),
            None => true,
        }
    }

    /// The first node that a rule's optional selector finds from here.
    pub fn find(self, selector: &Option<Selector>) -> Option<Self> {
        selector.as_ref()?.first(self)
    }
}
