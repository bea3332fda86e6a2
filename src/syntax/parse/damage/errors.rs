//! Lists where a syntax tree has errors.

use tree_sitter::Node;

use crate::base::span::ByteSpan;

/// A place where the parser skipped some text or made up a token.
#[derive(Clone, Copy)]
pub(in crate::syntax::parse) struct SyntaxError {
    /// It is never empty. For a token that was made up, it is the byte before.
    pub bytes: ByteSpan,
    pub is_made_up: bool,
}

impl SyntaxError {
    fn skipped(node: Node<'_>) -> Self {
        let end = node.end_byte();
        Self { bytes: (node.start_byte().min(end.saturating_sub(1))..end.max(1)).into(), is_made_up: false }
    }

    /// The text between a node's last child and its own end, if that has any words. A scanner that takes itself to be in
    /// a string can pass over the rest of a file in tokens that the tree does not show.
    fn unshown_tail(node: Node<'_>, code: &[u8]) -> Option<Self> {
        let last = node.child(node.child_count().checked_sub(1)?)?;
        let tail = last.end_byte()..node.end_byte();
        let has_words = code.get(tail.clone())?.iter().any(u8::is_ascii_alphabetic);
        if has_words { Some(Self { bytes: tail.into(), is_made_up: false }) } else { None }
    }

    fn made_up_at(byte: usize) -> Self {
        Self { bytes: (byte.saturating_sub(1)..byte.max(1)).into(), is_made_up: true }
    }
}

/// The errors in the order of the text. Only the nodes that hold one are visited.
///
/// An error node may hold whole definitions that parsed well, so it is only its loose tokens that count as skipped.
/// `code` is the text that was parsed.
pub(in crate::syntax::parse) fn errors_of(root: Node<'_>, code: &[u8]) -> Vec<SyntaxError> {
    let mut errors = Vec::new();
    if !root.has_error() {
        return errors;
    }
    let mut cursor = root.walk();
    let mut unvisited = vec![root];
    while let Some(node) = unvisited.pop() {
        let mut is_located = false;
        for child in node.children(&mut cursor) {
            if child.has_error() || child.is_error() {
                unvisited.push(child);
                is_located = true;
            } else if node.is_error() && child.child_count() == 0 && !child.is_extra() {
                errors.push(SyntaxError::skipped(child));
                is_located = true;
            }
        }
        if node.is_error() || node == root {
            errors.extend(SyntaxError::unshown_tail(node, code));
        }
        if is_located {
            continue;
        }
        if node.is_error() {
            errors.push(SyntaxError::skipped(node));
        } else {
            // The node was made up, or else a token in it was that the tree does not show.
            errors.push(SyntaxError::made_up_at(node.end_byte()));
        }
    }
    errors.sort_unstable_by_key(|error| error.bytes);
    errors
}
