//! Selectors: the small path language, much like XPath, in which a grammar's rules point from a node to its parts.
//! `docs/languages.md` defines it.
//!
//! For example, `.declarator/*[:identifier][1] | .name` has two paths. The first goes to the child in the field
//! `declarator`, and on to the first of its children that is an identifier. If there is none, the second path is tried.
//!
//! The words are tree-sitter's. A node's *kind* is its type in the grammar, such as `identifier`, and a *field* is the
//! label under which a parent holds a child, such as `name`.
//!
//! This file has a selector's parts, `reader` makes them from text, and `evaluate` follows them through a tree.
//! tree-sitter's own queries would do the job, but take up to 180 ms to compile and run twice as long as a walk.

mod evaluate;
mod reader;

use std::num::NonZeroU16;
use std::ops::ControlFlow;
use std::sync::OnceLock;

use serde::Deserialize;

use super::kinds::{KindSet, ParserNames, UnknownName};
use super::node::SourceNode;

/// Alternative paths, written with `|` between them. The first that finds anything is the answer.
#[derive(Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct Selector {
    /// Each path is a list of steps, written with `/` between them.
    paths: Vec<Vec<SelectorStep>>,
}

/// One move through the tree, with the conditions that the nodes it reaches must meet.
struct SelectorStep {
    axis: Axis,
    /// Whether a `+` says to take the step again for as long as it leads anywhere.
    repeats: bool,
    /// The conditions that are written before the positions. If the step has no positions, these are all its conditions.
    conditions: Vec<Condition>,
    /// Which of the nodes that meet those are kept, as by `[1]` or `[1,3]`. If it is empty, all are.
    positions: Vec<usize>,
    /// The conditions after the positions. If a node fails one, no other takes its place.
    conditions_on_kept: Vec<Condition>,
}

/// Where a step leads from a node.
enum Axis {
    /// `.`
    Itself,
    /// `..`
    Parent,
    /// `.name`
    FirstInField(FieldName),
    /// `.name*`
    AllInField(FieldName),
    /// `*`, which leaves out keywords, punctuation and comments.
    NamedChildren,
    /// `a,b`
    ChildrenOfKinds(KindSet),
    /// `>`, which needs the node's parent as `..` does.
    NextSibling,
    /// `>a,b`
    AfterChildrenOfKinds(KindSet),
    /// `**`, which includes the node itself.
    Descendants,
    /// `(selector)`
    Nested(Selector),
}

/// What stands in one pair of square brackets.
struct Condition {
    /// Whether a `!` says that the test must fail.
    is_negated: bool,
    test: NodeTest,
}

enum NodeTest {
    /// `[=a,b]`
    TextIsAnyOf(Vec<String>),
    /// `[^a]`
    TextStartsWith(String),
    /// `[A]`, with the letter `A` itself.
    TextIsCapitalised,
    /// `[:a,b]`
    KindIsAnyOf(KindSet),
    /// `[selector]`, which holds if the selector finds anything from the node.
    Finds(Selector),
}

struct FieldName {
    name: String,
    /// The parser's id for the field. `bind` fills this in.
    id: OnceLock<NonZeroU16>,
}

impl Selector {
    /// Looks up the parser's id for every kind and field that the selector names, and stores it in the selector. This
    /// must be done before the selector is used.
    pub(super) fn bind(&self, parser: &ParserNames<'_>) -> Result<(), UnknownName> {
        for step in self.paths.iter().flatten() {
            step.bind(parser)?;
        }
        Ok(())
    }

    /// The first node that the selector finds. It looks no further than that.
    pub(super) fn first<'a, 'tree>(&self, start: SourceNode<'a, 'tree>) -> Option<SourceNode<'a, 'tree>> {
        let mut first = None;
        let _ = evaluate::visit_matches(self, start, &mut |found| {
            first = Some(found);
            ControlFlow::Break(())
        });
        first
    }

    pub(super) fn all<'a, 'tree>(&self, start: SourceNode<'a, 'tree>) -> Vec<SourceNode<'a, 'tree>> {
        let mut all = Vec::new();
        self.for_each(start, |found| all.push(found));
        all
    }

    pub(super) fn for_each<'a, 'tree>(
        &self,
        start: SourceNode<'a, 'tree>,
        mut visit: impl FnMut(SourceNode<'a, 'tree>),
    ) {
        let _ = evaluate::visit_matches(self, start, &mut |found| {
            visit(found);
            ControlFlow::Continue(())
        });
    }
}

impl TryFrom<String> for Selector {
    type Error = reader::MalformedSelector;

    fn try_from(source: String) -> Result<Self, Self::Error> {
        reader::read_selector(&source)
    }
}

impl SelectorStep {
    fn bind(&self, parser: &ParserNames<'_>) -> Result<(), UnknownName> {
        match &self.axis {
            Axis::FirstInField(field) | Axis::AllInField(field) => field.bind(parser)?,
            Axis::ChildrenOfKinds(kinds) | Axis::AfterChildrenOfKinds(kinds) => kinds.bind(parser)?,
            Axis::Nested(selector) => selector.bind(parser)?,
            Axis::Itself | Axis::Parent | Axis::NextSibling | Axis::NamedChildren | Axis::Descendants => {}
        }
        for condition in self.conditions.iter().chain(&self.conditions_on_kept) {
            match &condition.test {
                NodeTest::KindIsAnyOf(kinds) => kinds.bind(parser)?,
                NodeTest::Finds(selector) => selector.bind(parser)?,
                NodeTest::TextIsAnyOf(_) | NodeTest::TextStartsWith(_) | NodeTest::TextIsCapitalised => {}
            }
        }
        Ok(())
    }
}

impl FieldName {
    fn new(name: &str) -> Self {
        Self { name: name.to_owned(), id: OnceLock::new() }
    }

    fn bind(&self, parser: &ParserNames<'_>) -> Result<(), UnknownName> {
        let id = parser.field_id(&self.name)?;
        self.id.get_or_init(|| id);
        Ok(())
    }

    fn id(&self) -> NonZeroU16 {
        *self.id.get().expect("a grammar binds its selectors when it loads")
    }
}
