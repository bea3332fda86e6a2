//! Parses a text without outlining it.

use super::blocks::BlockCode;
use super::grammar::Grammar;
use super::parser::{SyntaxTree, parse};
use crate::syntax::{Language, scan};

/// A bare parse, for checking that code parses and for measuring what parsing alone costs.
pub struct Probe {
    trees: Vec<SyntaxTree>,
    /// What a scanner has counted, since that makes no tree.
    scanned_errors: usize,
}

impl Probe {
    /// Gives nothing if the text is past the limits on parsing. Of markup, only the code in it is parsed.
    pub fn parse(language: &Language, text: &str) -> Option<Self> {
        if let Some(scanner) = language.scanner() {
            return Some(Self { trees: Vec::new(), scanned_errors: scan::count_errors(scanner, text) });
        }
        // The parsers are given only whole lines, as they are for an outline.
        if !text.is_empty() && !text.ends_with('\n') {
            return Self::parse(language, &format!("{text}\n"));
        }
        let Some(dialect) = language.markup else {
            return Some(Self { trees: vec![parse(Grammar::of(language), text.as_bytes()).ok()?], scanned_errors: 0 });
        };
        let BlockCode { grammar, programs } = BlockCode::of(language, dialect, text);
        let trees = programs.iter().map(|program| parse(grammar, program.code()).ok());
        Some(Self { trees: trees.collect::<Option<_>>()?, scanned_errors: 0 })
    }

    /// Walks every node, and counts those that are errors.
    pub fn errors(&self) -> usize {
        self.scanned_errors + self.trees.iter().map(errors_in).sum::<usize>()
    }
}

fn errors_in(tree: &SyntaxTree) -> usize {
    let mut errors = 0;
    let mut cursor = tree.root_node().walk();
    loop {
        errors += usize::from(cursor.node().is_error() || cursor.node().is_missing());
        if !cursor.goto_first_child() {
            while !cursor.goto_next_sibling() {
                if !cursor.goto_parent() {
                    return errors;
                }
            }
        }
    }
}
