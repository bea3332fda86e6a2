//! Makes one definition of a function that is written in several clauses, as Elixir's are.
//!
//! The first clause gives the definition its signature. The definition's lines and its body then reach to the end of the
//! last clause. Each clause is recorded too, since it has a header and a footer of its own for a part to repeat, and a
//! body of its own to fold.

use super::definitions::DefinitionSource;
use super::node::SourceNode;
use super::signatures::keep_header_with_body;
use super::walk::TreeWalk;
use crate::base::id::{Id, LocalId};
use crate::base::span::{ByteSpan, LineSpan};
use crate::syntax::rules::DefinitionRule;
use crate::syntax::{Clause, Definition, Outline, cut_costs};

/// What the clauses of one function have in common.
#[derive(PartialEq)]
pub(super) struct ClauseKey<'a> {
    /// The id of the node that holds them. Functions in the two branches of an `if` are alternatives, and not clauses.
    block: usize,
    name: &'a str,
    parameter_count: usize,
}

impl<'a> ClauseKey<'a> {
    /// It gives nothing if the rule's definitions have no clauses.
    pub fn of(rule: &DefinitionRule, node: SourceNode<'_, '_>, name: &'a str) -> Option<Self> {
        let parameter_count = rule.clause_parameters.as_ref()?.all(node).len();
        Some(Self { block: node.ancestors.last()?.id(), name, parameter_count })
    }
}

/// The definition just before this place and beside it, if its clauses have this key.
pub(super) fn continued_by(walk: &TreeWalk<'_>, key: &ClauseKey<'_>) -> Option<LocalId> {
    let outline = &walk.outline;
    let latest = outline.definitions.len().checked_sub(1).map(LocalId::new);
    let parent = walk.scopes.current().definition;
    let previous = outline.lineage(latest).find(|&id| outline.definition(id).parent == parent)?;
    if walk.definitions.clause_keys.get(&previous) == Some(key) { Some(previous) } else { None }
}

/// Records a later clause of the function `id`. `written` is what the clause would be as a definition by itself.
pub(super) fn record(
    walk: &mut TreeWalk<'_>,
    id: LocalId,
    written: &Definition,
    source: DefinitionSource,
    depth: usize,
) {
    let header_end = if source.body.is_empty() { source.whole.end } else { source.body.start };
    let header_length = walk.text.slice(ByteSpan::new(source.whole.start, header_end)).trim_end().len();
    let header = walk.text.lines_of(ByteSpan::new(source.whole.start, source.whole.start + header_length as u32));
    walk.outline.clauses.push(Clause { header, ..written.as_clause(id) });
    // A cut between two clauses is worse than one between two functions, and better than one inside a clause.
    walk.outline.cut_costs[written.lines.start as usize] = cut_costs::of_node_at_depth(depth + 1);
}

/// Extends each function over its later clauses, and records its first. Its header must be known by now.
pub(super) fn add_to_definitions(outline: &mut Outline) {
    let mut later_clauses = std::mem::take(&mut outline.clauses);
    later_clauses.sort_by_key(|clause| clause.definition);
    for clauses in later_clauses.chunk_by(|clause, next| clause.definition == next.definition) {
        let id = clauses[0].definition;
        outline.clauses.push(outline.definition(id).as_clause(id));
        for &clause in clauses {
            outline.clauses.push(clause);
            keep_header_with_body(outline, clause);
            extend_over(&mut outline.definitions[id.index()], clause);
        }
    }
}

fn extend_over(function: &mut Definition, clause: Clause) {
    function.lines = LineSpan::new(function.lines.start, clause.lines.end);
    function.has_footer = clause.has_footer;
    if function.body.is_empty() {
        function.body = clause.body;
    } else if !clause.body.is_empty() {
        function.body.end = clause.body.end;
    }
}
