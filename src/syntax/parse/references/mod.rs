//! Finds what each name in a file refers to, as far as the file alone can tell.
//!
//! The walk only takes notes: of each identifier (`names`), each lexical scope (`scopes`), and each node that gives a
//! name a type or a value (`variables`). When it is over, `symbols` turns each identifier that is not a local variable
//! into a symbol, and `hints` records the types of definitions and fields. Both ask `expressions` what a node means.
//!
//! So an expression is read only if something needs its type, and a name may be used above its declaration.

mod expressions;
mod hints;
mod names;
mod scopes;
mod symbols;
mod table;
mod unparsed;
mod variables;

use rustc_hash::FxHashMap;

use self::hints::NotedDefinition;
use self::names::Names;
pub(super) use self::names::{NameKind, Respelling};
use self::scopes::LexicalScopes;
use self::symbols::SymbolReader;
pub(crate) use self::unparsed::words_in_template;
pub(super) use self::unparsed::{words_after, words_in};
use self::variables::Variables;
use super::grammar::Grammar;
use crate::syntax::Outline;
use crate::syntax::parse::flat_tree::Node;

/// What the walk has noted. `'a` is the life of the text and of its syntax trees.
pub(super) struct References<'a> {
    grammar: &'static Grammar,
    text: &'a str,
    names: Names<'a>,
    scopes: LexicalScopes,
    variables: Variables<'a>,
    definitions: Vec<NotedDefinition<'a>>,
    /// The statements that give each function's result, by the id of the function's node.
    returns: FxHashMap<usize, Vec<Node<'a>>>,
}

impl<'a> References<'a> {
    pub fn new(grammar: &'static Grammar, text: &'a str) -> Self {
        Self {
            grammar,
            text,
            names: Names::for_text(text),
            scopes: LexicalScopes::new(),
            variables: Variables::default(),
            definitions: Vec::new(),
            returns: FxHashMap::default(),
        }
    }

    /// Notes a statement such as `return`, for the innermost function around it.
    pub fn note_return(&mut self, statement: Node<'a>, ancestors: &[Node<'a>]) {
        if let Some(function) = ancestors.iter().rev().find(|&&node| self.grammar.kind_of(node).is_function) {
            self.returns.entry(function.id()).or_default().push(statement);
        }
    }

    /// Adds the symbols, mentions, hints and fields to an outline that has all its definitions and imports.
    pub fn finish(mut self, outline: &mut Outline) {
        let declarations = self.declare_variables(outline);
        let mut reader = SymbolReader::new(&self, &declarations, outline);
        reader.add_mentions();
        reader.add_hints();
    }
}
