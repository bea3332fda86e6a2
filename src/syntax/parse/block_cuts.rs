//! The costs of cuts in a file of several languages. It is best cut between its blocks, and then between the outermost
//! elements, statements or rules of each.

use crate::base::span::LineSpan;
use crate::base::text::Text;
use crate::syntax::markup::Document;
use crate::syntax::{Outline, RegionKind, cut_costs};

/// Adds the costs of all but the lines of scripts, which the walk has given the costs of a file of their own.
pub(super) fn add(outline: &mut Outline, text: &Text, document: &Document) {
    let is_component = outline.component.is_some();
    let costs = &mut outline.cut_costs;
    for starter in &document.line_starters {
        costs[text.line_of(starter.byte) as usize] = cut_costs::of_node_at_depth(starter.depth + 1);
    }
    for block in &document.blocks {
        let lines = text.lines_of(block.whole());
        let is_outermost = is_component && block.depth == 0;
        let depth = if is_outermost { 0 } else { block.depth + 1 };
        let starts_line =
            text.indent(lines.start).len() as u32 + text.line_starts()[lines.start as usize] == block.opening.start;
        // A run of markup that follows a script may go on inside an element.
        if is_outermost && starts_line && costs[lines.start as usize] <= 1 || block.opening.start == 0 {
            costs[lines.start as usize] = 0;
        }

        let inner_lines = LineSpan::new(text.lines_of(block.opening).end, text.line_of(block.closing.start));
        for line in inner_lines.start..inner_lines.end {
            let cost = &mut costs[line as usize];
            match block.kind {
                RegionKind::Markup => break,
                RegionKind::Script if *cost >= cut_costs::AFTER_HEADER => {}
                RegionKind::Script => *cost = cut_costs::of_node_at_depth(depth + usize::from(*cost)),
                RegionKind::Pug | RegionKind::Style | RegionKind::Other => {
                    *cost = cut_costs::by_indent(text, line, depth)
                }
            }
        }
    }

    // A comment belongs with what is below it. Going upwards carries the cost past several comments in a row.
    for &comment in document.comments.iter().rev() {
        let lines = text.lines_of(comment);
        let is_first_on_line = costs[lines.start as usize] != cut_costs::INSIDE_NODE;
        let is_last_on_line = text[comment.end as usize..].trim_start_matches([' ', '\t']).starts_with('\n');
        if is_first_on_line
            && is_last_on_line
            && let Some(&below) = costs.get(lines.end as usize)
            && below < cut_costs::AFTER_HEADER
        {
            costs[lines.start as usize] = below.min(costs[lines.start as usize]);
            costs[lines.end as usize] = cut_costs::INSIDE_HEADER;
        }
    }
}
