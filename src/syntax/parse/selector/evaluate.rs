//! Follows a selector through a tree, by depth-first search with backtracking.
//!
//! Each function hands the nodes that it finds to a callback, in the order of the text. So no step collects a list, and
//! a caller that wants only one node stops the whole search by returning `Break`.

use std::ops::ControlFlow;

use super::{Axis, Condition, NodeTest, Selector, SelectorStep};
use crate::syntax::parse::node::SourceNode;

/// Takes a node that was found, and says whether to look for more.
type OnMatch<'callback, 'a, 'tree> = &'callback mut dyn FnMut(SourceNode<'a, 'tree>) -> ControlFlow<()>;

/// Tries the selector's paths in order until one finds anything, and visits all the nodes which that path finds.
pub(super) fn visit_matches<'a, 'tree>(
    selector: &Selector,
    start: SourceNode<'a, 'tree>,
    on_match: OnMatch<'_, 'a, 'tree>,
) -> ControlFlow<()> {
    for path in &selector.paths {
        let mut has_matched = false;
        follow_path(path, start, &mut |found| {
            has_matched = true;
            on_match(found)
        })?;
        if has_matched {
            break;
        }
    }
    ControlFlow::Continue(())
}

/// Takes the first step of a path, and follows the rest of the path from each node that the step keeps.
fn follow_path<'a, 'tree>(
    path: &[SelectorStep],
    start: SourceNode<'a, 'tree>,
    on_match: OnMatch<'_, 'a, 'tree>,
) -> ControlFlow<()> {
    let Some((step, rest)) = path.split_first() else { return on_match(start) };
    // There are two reasons to stop following the axis. `[1]` ends only this step, whereas a `Break` from the callback
    // ends the whole search. So the callback's answer is kept apart, and only that is returned.
    let mut callback_answer = ControlFlow::Continue(());
    let mut position = 0;
    let _ = follow_axis(&step.axis, start, &mut |reached| {
        let reached = if step.repeats { follow_to_end(&step.axis, reached) } else { reached };
        if !meets_all(&step.conditions, reached) {
            return ControlFlow::Continue(());
        }
        position += 1;
        let is_kept = step.positions.is_empty() || step.positions.contains(&position);
        if is_kept && meets_all(&step.conditions_on_kept, reached) {
            callback_answer = follow_path(rest, reached, on_match);
        }
        if step.positions.last() == Some(&position) { ControlFlow::Break(()) } else { callback_answer }
    });
    callback_answer
}

/// Visits each node that an axis leads to.
fn follow_axis<'a, 'tree>(
    axis: &Axis,
    start: SourceNode<'a, 'tree>,
    on_match: OnMatch<'_, 'a, 'tree>,
) -> ControlFlow<()> {
    let node = start.node;
    match axis {
        Axis::Itself => on_match(start)?,
        Axis::Parent => {
            if let Some(mut parent) = start.parent() {
                // A parent that is a syntax error is given without its children, since their places in it mean nothing.
                // It may have thousands, and a path such as `../*` would otherwise visit them all from each one.
                if parent.node.is_error() {
                    parent.node = parent.node.without_children();
                }
                on_match(parent)?;
            }
        }
        Axis::FirstInField(field) => {
            if let Some(child) = node.children_in_field(field.id()).next() {
                on_match(start.descendant(child))?;
            }
        }
        Axis::AllInField(field) => {
            for child in node.children_in_field(field.id()) {
                on_match(start.descendant(child))?;
            }
        }
        Axis::NamedChildren => {
            for child in node.named_children() {
                on_match(start.descendant(child))?;
            }
        }
        Axis::ChildrenOfKinds(kinds) => {
            for child in node.children().filter(|&child| kinds.contains(child)) {
                on_match(start.descendant(child))?;
            }
        }
        Axis::NextSibling => {
            if let Some(parent) = start.parent()
                && let Some(next) = parent.node.child_after(node)
            {
                on_match(SourceNode { node: next, ..start })?;
            }
        }
        Axis::AfterChildrenOfKinds(kinds) => {
            for (child, next) in node.children().zip(node.children().skip(1)) {
                if kinds.contains(child) {
                    on_match(start.descendant(next))?;
                }
            }
        }
        Axis::Descendants => {
            for descendant in node.descendants() {
                on_match(start.descendant(descendant))?;
            }
        }
        Axis::Nested(selector) => visit_matches(selector, start, on_match)?,
    }
    ControlFlow::Continue(())
}

/// Follows an axis again and again, each time to the first node that it gives, until it leads nowhere new.
fn follow_to_end<'a, 'tree>(axis: &Axis, start: SourceNode<'a, 'tree>) -> SourceNode<'a, 'tree> {
    let mut current = start;
    while let Some(next) = first_other_node(axis, current) {
        current = next;
    }
    current
}

/// The first node that an axis leads to, but for the node that it starts from.
fn first_other_node<'a, 'tree>(axis: &Axis, start: SourceNode<'a, 'tree>) -> Option<SourceNode<'a, 'tree>> {
    let mut other = None;
    let _ = follow_axis(axis, start, &mut |reached| {
        if reached.node == start.node {
            return ControlFlow::Continue(());
        }
        other = Some(reached);
        ControlFlow::Break(())
    });
    other
}

fn meets_all(conditions: &[Condition], source: SourceNode<'_, '_>) -> bool {
    conditions.iter().all(|condition| passes(&condition.test, source) != condition.is_negated)
}

fn passes(test: &NodeTest, source: SourceNode<'_, '_>) -> bool {
    match test {
        NodeTest::TextIsAnyOf(texts) => texts.iter().any(|text| text == source.text()),
        NodeTest::TextStartsWith(prefix) => source.text().starts_with(prefix),
        NodeTest::TextIsCapitalised => source.text().starts_with(char::is_uppercase),
        NodeTest::KindIsAnyOf(kinds) => kinds.contains(source.node),
        NodeTest::Finds(selector) => selector.first(source).is_some(),
    }
}
