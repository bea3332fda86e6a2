//! Finds the definitions that some lines of an excerpt use, and do not hold.

use crate::base::id::DefinitionId;
use crate::base::span::LineSpan;
use crate::index::{Links, TreeIndex};
use crate::pack::select::Excerpt;
use crate::syntax::Kind;

/// A definition that a piece uses.
pub(super) struct UsedDefinition {
    pub id: DefinitionId,
    /// The number of places in the piece that use it.
    pub count: u32,
}

/// The definitions outside these spans that the code shown in them uses, in the order of their ids.
pub(super) fn used_definitions(
    index: &TreeIndex,
    links: &Links,
    excerpt: &Excerpt,
    spans: &[LineSpan],
) -> Vec<UsedDefinition> {
    // Text that is not in the index, such as a patch, has no resolved names.
    let Some(file) = excerpt.id else { return Vec::new() };
    let outline = excerpt.outline();
    let mut used = Vec::new();
    let groups = spans.iter().flat_map(|&span| outline.groups_overlapping(span).map(move |group| (span, group)));
    for (span, group) in groups {
        let folded_signature = signature_if_folded(excerpt, group.lines);
        for symbol in outline.symbols_on(group.lines.intersection(span)) {
            // A name that stands only in a folded body is not used by anything that is shown.
            if let Some(signature) = folded_signature
                && !signature.contains(outline.symbol_name(symbol))
            {
                continue;
            }
            let Some(id) = links.definition_of(file, symbol) else { continue };
            let id = component_if_prop(index, id);
            let is_held = id.file == file && holds_line(spans, index.definition(id).name_line);
            if !is_held {
                used.push(id);
            }
        }
    }
    used.sort_unstable();
    used.chunk_by(|a, b| a == b).map(|same| UsedDefinition { id: same[0], count: same.len() as u32 }).collect()
}

/// A component's signature names all its props, and is shorter than the statement that declares them.
fn component_if_prop(index: &TreeIndex, id: DefinitionId) -> DefinitionId {
    let definition = index.definition(id);
    match index.outline(id.file).component {
        Some(component)
            if definition.kind == Kind::Variable && component.signature_lines.overlaps(definition.lines) =>
        {
            DefinitionId { file: id.file, local: component.definition }
        }
        _ => id,
    }
}

/// If a fold hides the end of these lines, the signature of their definition, which is all that is shown of it.
fn signature_if_folded(excerpt: &Excerpt, lines: LineSpan) -> Option<&str> {
    let first_to_reach_end = excerpt.edits.partition_point(|edit| edit.lines.end < lines.end);
    let edit = excerpt.edits.get(first_to_reach_end)?;
    let is_fold = edit.comment.is_none();
    if !is_fold || edit.lines.start >= lines.end {
        return None;
    }
    let outline = excerpt.outline();
    let innermost = outline.enclosing(lines.start).next()?;
    Some(outline.str(outline.definition(innermost).signature))
}

fn holds_line(spans: &[LineSpan], line: u32) -> bool {
    spans.iter().any(|span| span.contains(line))
}
