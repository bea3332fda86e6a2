//! The one walk over a file's tree, which runs a grammar's rules at each node and so makes the outline.
//!
//! It is a pre-order walk with a stack, since deep trees overflow a recursive one. What depends on later text, such as
//! a signature without its comments, is worked out when the walk is over.

use tree_sitter::{Point, Range};
use typed_arena::Arena;

use super::damage::{self, SyntaxError, errors_of};
use super::definitions::DefinitionState;
use super::flat_tree::{FlatTree, Node};
use super::grammar::{Grammar, NodeKind, NodeRole, NodeRule};
use super::node::SourceNode;
use super::parser::{PastLimit, SyntaxTree, parse, parse_part};
use super::references::{NameKind, References, words_after, words_in, words_in_template};
use super::scopes::{ScopeStack, WalkScope};
use super::trivia::Trivia;
use super::{clauses, comment_runs, decorations, definitions, directives, imports, signatures, trivia};
use crate::base::text::Text;
use crate::syntax::rules::{EmbeddedRule, FactRule};
use crate::syntax::type_rules::UnparsedRule;
use crate::syntax::{Fact, Language, Outline, comments, cut_costs};

/// A mention group ends once it has more lines than this. Each part of a split function is taken to use all the names
/// of the groups that it touches, so a long function needs several.
const MOST_LINES_IN_GROUP: u32 = 100;
/// Each level of embedded code parses its text again, so the levels are limited.
const MOST_NESTED_PARSES: usize = 6;
/// The depth of a top-level statement, whose only ancestor is the root.
pub(super) const TOP_LEVEL: usize = 1;

pub(in crate::syntax) fn outline(language: &Language, text: &Text) -> Result<Outline, PastLimit> {
    let grammar = Grammar::of(language);
    let mut masked = grammar.masked(text);
    comment_runs::join(&mut masked, text, grammar.line_comment);
    let Ok(syntax_tree) = parse(grammar, &masked) else {
        return Ok(damage::rescue(language, text, &masked)?.outline);
    };
    let parsed = Parsed::of_tree(language, text, &masked, syntax_tree)?;
    // Some grammars take an empty file for an error, which is then on no line.
    if parsed.errors.is_empty() || text.is_empty() {
        return Ok(parsed.outline);
    }
    Ok(damage::contain(language, text, &masked, parsed).outline)
}

/// What one parse of a text gives.
pub(super) struct Parsed {
    pub tree: FlatTree,
    pub errors: Vec<SyntaxError>,
    pub outline: Outline,
}

impl Parsed {
    /// `masked` is the text as the parser is to see it.
    pub fn new(language: &Language, text: &Text, masked: &[u8]) -> Result<Self, PastLimit> {
        Self::of_tree(language, text, masked, parse(Grammar::of(language), masked)?)
    }

    fn of_tree(language: &Language, text: &Text, masked: &[u8], syntax_tree: SyntaxTree) -> Result<Self, PastLimit> {
        let grammar = Grammar::of(language);
        let errors = errors_of(syntax_tree.root_node(), masked);
        let tree = FlatTree::new(syntax_tree.root_node(), masked, grammar);
        drop(syntax_tree);
        let outline = outline_of_tree(language, text, masked, &tree)?;
        Ok(Self { tree, errors, outline })
    }
}

fn outline_of_tree(language: &Language, text: &Text, masked: &[u8], tree: &FlatTree) -> Result<Outline, PastLimit> {
    let grammar = Grammar::of(language);
    let embedded_trees = Arena::with_capacity(1);
    let mut walk = TreeWalk::new(grammar, text, masked, &embedded_trees);
    if !text.is_empty() {
        walk.visit_below(tree.root(), Vec::new())?;
    }

    if let Some(docstring) = SourceNode::without_ancestors(text, tree.root()).find(&grammar.rules.docstring) {
        walk.outline.docstring = docstring.bytes();
    }
    Ok(finish(walk, language))
}

/// Works out what depends on all of the file.
pub(super) fn finish(walk: TreeWalk<'_>, language: &Language) -> Outline {
    let TreeWalk { grammar, text, mut outline, .. } = walk;
    outline.decorations = decorations::own_lines(text, walk.trivia.decorations, grammar.line_comment);
    signatures::add_signatures(&mut outline, text, &walk.definitions.sources, &walk.trivia.outermost);
    clauses::add_to_definitions(&mut outline);
    definitions::apply_named_access(&mut outline, &walk.definitions);
    walk.references.finish(&mut outline);
    comments::classify(&mut outline, language, text, &walk.trivia.comments);
    outline
}

/// The state of the walk, which the functions that record each part of the outline share.
pub(super) struct TreeWalk<'a> {
    pub grammar: &'static Grammar,
    pub text: &'a Text,
    /// The text as the parser saw it, after `Grammar::masked` and `comment_runs::join` have turned some of its bytes
    /// into spaces. Every offset is the same as in `text`.
    pub masked: &'a [u8],
    pub outline: Outline,
    pub references: References<'a>,
    pub scopes: ScopeStack,
    pub trivia: Trivia,
    pub definitions: DefinitionState<'a>,
    /// The position in `Outline::directives` of the one that holds until the next of its kind.
    pub open_directive: Option<usize>,
    /// Whether the tree is of the expressions of a template, which define nothing.
    pub is_in_markup: bool,
    /// The line on which the current node starts.
    pub line: u32,
    /// The byte at which the line after `line` starts. It is 0 until the first node has been entered.
    next_line_start: usize,
    /// The byte at which the latest import statement ends. The names in it are imported, and not used.
    import_end: usize,
    /// How many levels of embedded code the walk is inside.
    nested_parses: usize,
    /// The trees of embedded code, whose nodes `references` reads when the walk is over.
    embedded_trees: &'a Arena<FlatTree>,
}

/// Whether the walk goes on into a node.
#[derive(Clone, Copy, PartialEq)]
enum Children {
    Visit,
    Skip,
}

impl<'a> TreeWalk<'a> {
    pub fn new(
        grammar: &'static Grammar,
        text: &'a Text,
        masked: &'a [u8],
        embedded_trees: &'a Arena<FlatTree>,
    ) -> Self {
        let mut outline = Outline::default();
        outline.cut_costs = vec![cut_costs::INSIDE_NODE; text.line_count() as usize];
        Self {
            grammar,
            text,
            masked,
            outline,
            references: References::new(grammar, text),
            scopes: ScopeStack::default(),
            trivia: Trivia::default(),
            definitions: DefinitionState::default(),
            open_directive: None,
            is_in_markup: false,
            line: 0,
            next_line_start: 0,
            import_end: 0,
            nested_parses: 0,
            embedded_trees,
        }
    }

    /// As `SourceNode::text`, but borrowed for the whole walk.
    pub fn text_of(&self, source: SourceNode<'_, '_>) -> &'a str {
        self.text.get(source.node.byte_range()).unwrap_or_default()
    }

    /// Visits all that is below `root`. For embedded code, `ancestors` starts with those in the tree around it.
    pub fn visit_below(&mut self, root: Node<'a>, mut ancestors: Vec<Node<'a>>) -> Result<(), PastLimit> {
        // For the root and each ancestor below it, the children that are still to be visited.
        let mut unvisited = vec![root.children()];
        ancestors.push(root);
        while let Some(siblings) = unvisited.last_mut() {
            let finished = match siblings.next() {
                Some(node) => {
                    let kind = self.grammar.kind_of(node);
                    if self.enter(node, kind, &ancestors)? == Children::Visit && node.has_children() {
                        ancestors.push(node);
                        unvisited.push(node.children());
                        continue;
                    }
                    node
                }
                None => {
                    unvisited.pop();
                    let Some(parent) = ancestors.pop().filter(|_| !unvisited.is_empty()) else { break };
                    parent
                }
            };
            let kind = self.grammar.kind_of(finished);
            if kind.is_named && kind.role != NodeRole::Comment {
                self.leave(finished, ancestors.len());
            }
        }
        Ok(())
    }

    #[inline]
    fn enter(&mut self, node: Node<'a>, kind: &NodeKind, ancestors: &[Node<'a>]) -> Result<Children, PastLimit> {
        if !kind.is_named {
            // An unnamed node is mostly a keyword or a bracket. But an error counts as unnamed too, and it can hold
            // whole definitions.
            return Ok(Children::Visit);
        }
        if kind.is_scope {
            self.references.open_scope(ancestors.len(), kind.has_own_self);
        }
        let children = self.apply_role(node, kind.role, ancestors)?;
        if kind.rules.is_empty() {
            return Ok(children);
        }
        match self.apply_rules(SourceNode { file_text: self.text, node, ancestors }, &kind.rules)? {
            Children::Visit => Ok(children),
            Children::Skip => Ok(Children::Skip),
        }
    }

    #[inline]
    fn leave(&mut self, node: Node<'a>, depth: usize) {
        self.references.note_left(node);
        self.references.close_scope(depth);
        if self.scopes.was_opened_at(depth) {
            self.scopes.close();
            self.references.end_group();
        }
    }

    #[inline]
    fn apply_role(&mut self, node: Node<'a>, role: NodeRole, ancestors: &[Node<'a>]) -> Result<Children, PastLimit> {
        let depth = ancestors.len();
        let start = node.start_byte();
        if start >= self.next_line_start {
            self.start_line(start, role, depth);
        }
        if let Some(kind) = role.name_kind() {
            // A name that is being imported is not a mention.
            if start >= self.import_end {
                self.references.note_name(start..node.end_byte(), self.line, kind);
            }
            return Ok(Children::Skip);
        }
        match role {
            NodeRole::Arguments => self.references.note_arguments(node),
            NodeRole::TypeArguments => self.references.note_type_arguments(node),
            NodeRole::Return => self.references.note_return(node, ancestors),
            NodeRole::Opaque => self.outline.opaque.push(node.byte_range().into()),
            NodeRole::Comment => self.record_comments(node, depth),
            NodeRole::Decoration => trivia::record_decoration(self, node.byte_range()),
            NodeRole::Closure if !self.scopes.current().is_local => {
                self.open_scope(WalkScope { is_local: true, ..self.scopes.current() }, depth)?;
            }
            _ => {}
        }
        match role {
            NodeRole::Comment | NodeRole::Opaque => Ok(Children::Skip),
            _ => Ok(Children::Visit),
        }
    }

    /// Moves on to the line of a node that is the first on it, and sets the cost of a cut above that line.
    fn start_line(&mut self, node_start: usize, role: NodeRole, depth: usize) {
        let line_starts = self.text.line_starts();
        while self.line + 1 < self.text.line_count() && line_starts[self.line as usize + 1] as usize <= node_start {
            self.line += 1;
        }
        let line = self.line as usize;
        self.next_line_start = line_starts[line + 1] as usize;

        if self.is_in_markup {
            return self.references.end_group();
        }

        // A line goes on with the statement above it if something such as `}` or `else` stands before its first named
        // node, or if that node is a block.
        let starts_line = self.masked[line_starts[line] as usize..node_start].trim_ascii_start().is_empty();
        if !starts_line || role == NodeRole::Block {
            return;
        }
        if self.outline.cut_costs[line] == cut_costs::INSIDE_NODE {
            let follows_trivia = self.trivia.leads_up_to(self.line);
            self.outline.cut_costs[line] =
                if follows_trivia { cut_costs::INSIDE_HEADER } else { cut_costs::of_node_at_depth(depth) };
        }
        if depth == TOP_LEVEL || self.references.lines_in_group(self.line) > MOST_LINES_IN_GROUP {
            self.references.end_group();
        }
    }

    /// One node may stand for a whole run of line comments.
    fn record_comments(&mut self, node: Node<'_>, depth: usize) {
        self.references.note_comment(node.end_byte());
        for comment in comment_runs::split(self.masked, self.text, node.byte_range(), self.grammar.line_comment) {
            if comment.start >= self.next_line_start {
                self.start_line(comment.start, NodeRole::Comment, depth);
            }
            trivia::record_comment(self, comment);
        }
    }

    /// Tries the rules for a node's kind in order, up to the first import, definition or embedded rule that fits.
    fn apply_rules(&mut self, source: SourceNode<'_, 'a>, rules: &[NodeRule]) -> Result<Children, PastLimit> {
        for rule in rules {
            match *rule {
                NodeRule::Attribute(rule) if !source.meets(&rule.when) => {}
                NodeRule::Attribute(rule) if rule.is_comment => {
                    self.references.note_comment(source.node.end_byte());
                    trivia::record_comment(self, source.node.byte_range());
                    return Ok(Children::Skip);
                }
                NodeRule::Attribute(_) => trivia::record_decoration(self, source.node.byte_range()),
                NodeRule::Fact(rule) => self.record_facts(rule, source),
                NodeRule::Directive(rule) => directives::record_statement(self, rule, source),
                NodeRule::Access(rule) => definitions::record_access(self, rule, source),
                NodeRule::Variable(rule) => self.references.note_variables(rule, source),
                NodeRule::Unparsed(rule) => self.record_words(rule, source),
                NodeRule::Import(rule) => {
                    let is_inside_import = source.node.start_byte() < self.import_end;
                    if !is_inside_import && source.meets(&rule.when) {
                        imports::record(self, rule, source);
                        self.import_end = source.find(&rule.ends_with).unwrap_or(source).node.end_byte();
                        break;
                    }
                }
                NodeRule::Definition(_) if self.is_in_markup => {}
                NodeRule::Definition(rule) => {
                    if let Some(scope) = definitions::record(self, rule, source) {
                        self.open_scope(scope, source.ancestors.len())?;
                        break;
                    }
                }
                NodeRule::Embedded(rule) => {
                    if self.holds_embedded_code(rule, source) {
                        return self.visit_embedded_code(source);
                    }
                }
            }
        }
        Ok(Children::Visit)
    }

    fn record_facts(&mut self, rule: &FactRule, source: SourceNode<'_, '_>) {
        if !source.meets(&rule.when) {
            return;
        }
        for found in rule.value.all(source) {
            let key = self.outline.add_string(&rule.key);
            let value = self.outline.add_string(found.text());
            self.outline.facts.push(Fact { key, value, line: self.line });
        }
    }

    fn record_words(&mut self, rule: &UnparsedRule, source: SourceNode<'_, '_>) {
        if source.node.start_byte() < self.import_end || !source.meets(&rule.when) {
            return;
        }
        let kind = if rule.is_type { NameKind::Type } else { NameKind::Ordinary };
        let words = if rule.is_template {
            words_in_template(self.text, source.node.byte_range())
        } else if rule.after.is_empty() {
            words_in(self.text, source.node.byte_range())
        } else {
            words_after(self.text, source.node.byte_range(), &rule.after)
        };
        for word in words {
            let line = self.text.line_of(word.start as u32);
            self.references.note_name(word, line, kind);
        }
    }

    fn open_scope(&mut self, scope: WalkScope, depth: usize) -> Result<(), PastLimit> {
        if scope.definition != self.scopes.current().definition {
            self.references.end_group();
        }
        self.scopes.open(scope, depth)
    }

    fn holds_embedded_code(&self, rule: &EmbeddedRule, source: SourceNode<'_, '_>) -> bool {
        !self.scopes.current().is_local && self.nested_parses < MOST_NESTED_PARSES && source.meets(&rule.when)
    }

    /// Parses the inside of a bracketed node as a file, and visits that tree in place of the node's children.
    fn visit_embedded_code(&mut self, source: SourceNode<'_, 'a>) -> Result<Children, PastLimit> {
        let Ok(tree) = parse_part(self.grammar, self.masked, inside_brackets(self.text, source.node)) else {
            return Ok(Children::Visit);
        };
        self.nested_parses += 1;
        self.visit_below(
            self.embedded_trees.alloc(FlatTree::new(tree.root_node(), self.masked, self.grammar)).root(),
            source.ancestors.to_vec(),
        )?;
        self.nested_parses -= 1;
        Ok(Children::Skip)
    }
}

/// A node's range without its first and last byte.
fn inside_brackets(text: &Text, node: Node<'_>) -> Range {
    let start_byte = node.start_byte() + 1;
    let end_byte = (node.end_byte() - 1).max(start_byte);
    Range { start_byte, end_byte, start_point: point_at(text, start_byte), end_point: point_at(text, end_byte) }
}

fn point_at(text: &Text, byte: usize) -> Point {
    let line = text.line_of(byte as u32) as usize;
    Point::new(line, byte - text.line_starts()[line] as usize)
}
