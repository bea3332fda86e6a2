//! Finds the calls in a file, for the policy gate. Few runs need them, so they are no part of an outline.

use super::flat_tree::FlatTree;
use super::grammar::Grammar;
use super::node::SourceNode;
use super::parser::parse;
use crate::base::span::ByteSpan;
use crate::syntax::Language;

/// All the calls in a text, in order.
#[derive(Default)]
pub(crate) struct ParsedCalls {
    pub calls: Vec<CallSpans>,
    pub has_syntax_errors: bool,
}

/// The bytes of a call, and of what it calls.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct CallSpans {
    pub call: ByteSpan,
    pub callee: ByteSpan,
}

/// Parses a text and lists all its calls, risky or not. It gives `None` if the text is past the limits on parsing.
///
/// A grammar's `risks` rules say which nodes are calls, so the list is empty for a language that has no such rules.
pub(crate) fn calls(language: &Language, text: &str) -> Option<ParsedCalls> {
    let grammar = Grammar::of(language);
    let Some(rule) = &grammar.rules.risks else { return Some(ParsedCalls::default()) };
    let tree = parse(grammar, &grammar.masked(text)).ok()?;

    let mut calls = Vec::new();
    let nodes = FlatTree::new(tree.root_node(), text.as_bytes(), grammar);
    for node in nodes.root().descendants().filter(|&node| rule.node.contains(node)) {
        let call = SourceNode::without_ancestors(text, node);
        if let Some(callee) = rule.callee.first(call) {
            calls.push(CallSpans { call: call.bytes(), callee: callee.bytes() });
        }
    }
    Some(ParsedCalls { calls, has_syntax_errors: tree.root_node().has_error() })
}
