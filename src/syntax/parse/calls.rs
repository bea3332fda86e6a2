//! Finds the calls in a file, for the policy gate. Few runs need them, so they are no part of an outline.

use super::blocks::{BlockCode, nodes_in_file};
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
    let mut found = ParsedCalls::default();
    if language.rules().risks.is_none() {
        return Some(found);
    }
    let Some(dialect) = language.markup else {
        let grammar = Grammar::of(language);
        let tree = parse(grammar, &grammar.masked(text)).ok()?;
        found.has_syntax_errors = tree.root_node().has_error();
        add_calls(grammar, text, &FlatTree::new(tree.root_node(), text.as_bytes(), grammar), &mut found.calls);
        return Some(found);
    };
    let BlockCode { grammar, programs } = BlockCode::of(language, dialect, text);
    for program in programs {
        let tree = parse(grammar, program.code()).ok()?;
        found.has_syntax_errors |= tree.root_node().has_error();
        add_calls(grammar, text, &nodes_in_file(grammar, &tree, &program), &mut found.calls);
    }
    Some(found)
}

fn add_calls(grammar: &Grammar, text: &str, nodes: &FlatTree, calls: &mut Vec<CallSpans>) {
    let Some(rule) = &grammar.rules.risks else { return };
    for node in nodes.root().descendants().filter(|&node| rule.node.contains(node)) {
        let call = SourceNode::without_ancestors(text, node);
        if let Some(callee) = rule.callee.first(call) {
            calls.push(CallSpans { call: call.bytes(), callee: callee.bytes() });
        }
    }
}
