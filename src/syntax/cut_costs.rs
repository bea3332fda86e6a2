//! The scale of `Outline::cut_costs`, which says how bad it is to end a chunk just above each line. Lower is better.
//!
//! In code, the cost is the depth in the syntax tree of the node that starts the line, so a top-level statement
//! costs 1. In prose, a heading costs its level. Code that no parser reads goes by its indentation. The constants here
//! are the costs of all other lines.

use crate::base::text::Text;

/// The first line of a paragraph of prose.
pub(super) const PARAGRAPH: u8 = 20;
/// Any other line of prose.
pub(super) const LINE_OF_PROSE: u8 = 30;
/// The most that the start of a node costs, however deep it is.
const DEEPEST_NODE: u8 = 200;
/// A cut between a signature and the first line of its body. It costs less than `INSIDE_HEADER`, so that a class is cut
/// above the comment of its first method, and not between that comment and the method.
pub(super) const AFTER_HEADER: u8 = 253;
/// A cut that would part a definition from its comments, decorators or signature.
pub(super) const INSIDE_HEADER: u8 = 254;
/// A line that only goes on with the code above it, such as a line inside a string, or one that starts with a bracket.
pub(super) const INSIDE_NODE: u8 = 255;

pub(super) fn of_node_at_depth(depth: usize) -> u8 {
    depth.min(usize::from(DEEPEST_NODE)) as u8
}

/// The cost for a line of code that no parser reads, in a block at this depth. It grows with the line's indentation,
/// and is a little less after a blank line.
pub(super) fn by_indent(text: &Text, line: u32, depth: usize) -> u8 {
    let code = text.line(line).trim_ascii_start();
    let above = if line == 0 { "" } else { text.line(line - 1).trim_ascii_end() };
    // A closing bracket or tag goes on with the line above, as does an item of a list.
    if code.is_empty() || code.starts_with(['}', ']', ')', '>']) || code.starts_with("</") || above.ends_with(',') {
        return INSIDE_NODE;
    }
    of_node_at_depth(depth + 1 + 2 * text.indent(line).len() + usize::from(!above.is_empty()))
}
