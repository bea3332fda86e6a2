//! The questions that selection asks of an outline: what is in some lines, what is around them, and how many fit.

use super::{Candidate, Extent};
use crate::base::id::{FileId, Id, LocalId};
use crate::base::span::LineSpan;
use crate::syntax::{Kind, Outline, RegionKind};

/// The ends of a statement outside any definition are looked for this many lines above and below.
const STATEMENT_SEARCH_LINES: u32 = 40;
/// The element around another is shown with it if it has at most this many lines.
const LONGEST_OUTER_ELEMENT: u32 = 20;
/// In `Outline::cut_costs`, this cost marks a line that starts a top-level statement.
const TOP_LEVEL_CUT: u8 = 1;

/// Some lines of a file that make sense alone.
#[derive(Clone, Copy)]
pub(super) struct CodeRegion {
    pub lines: LineSpan,
    /// The definition that the lines are, if they are one.
    pub definition: Option<LocalId>,
}

impl CodeRegion {
    pub fn to_candidate(self, file: FileId, extent: Extent) -> Candidate {
        Candidate { file, lines: self.lines, definition: self.definition, extent }
    }
}

/// Whether other definitions stand inside this one. Its first member would come right after it in the outline.
pub(super) fn has_members(outline: &Outline, id: LocalId) -> bool {
    outline.definitions.get(id.index() + 1).is_some_and(|next| next.parent == Some(id))
}

/// The definitions whose first line is one of these, in the order of the text.
pub(super) fn definitions_starting_in(outline: &Outline, lines: LineSpan) -> impl Iterator<Item = LocalId> {
    let first = outline.definitions.partition_point(|definition| definition.lines.start < lines.start);
    let from_first = (first..outline.definitions.len()).map(LocalId::new);
    from_first.take_while(move |&id| outline.definition(id).lines.start < lines.end)
}

/// The definitions that are wholly in these lines, less those that are local to a function.
pub(super) fn definitions_within(outline: &Outline, lines: LineSpan) -> impl Iterator<Item = LocalId> {
    definitions_starting_in(outline, lines).filter(move |&id| {
        let definition = outline.definition(id);
        lines.covers(definition.lines) && !outline.is_in_function(definition)
    })
}

/// What must be shown for these lines to make sense: the outermost function, variable or type without members that
/// holds them, or else their top-level statement, or else only the lines themselves.
pub(super) fn region_around(outline: &Outline, lines: LineSpan) -> CodeRegion {
    if let Some(id) = outline.enclosing(lines.start).filter(|&id| is_read_as_a_whole(outline, id)).last() {
        return CodeRegion { lines: outline.definition(id).lines, definition: Some(id) };
    }
    if outline.component.is_some() || !outline.regions.is_empty() {
        let definition = outline.component.map(|component| component.definition);
        return CodeRegion { lines: element_around(outline, lines), definition };
    }
    CodeRegion { lines: top_level_statement(outline, lines).unwrap_or(lines), definition: None }
}

/// In a file of several languages, the outermost element or statement that holds these lines and is not very long. It
/// runs from a cut to the next that is as cheap.
fn element_around(outline: &Outline, lines: LineSpan) -> LineSpan {
    let mut element = lines;
    let mut inner_cost = u8::MAX;
    for start in (lines.end.saturating_sub(STATEMENT_SEARCH_LINES)..=lines.start).rev() {
        let cost = outline.cut_costs[start as usize];
        if cost >= inner_cost {
            continue;
        }
        let is_end = |&line: &u32| outline.cut_costs.get(line as usize).is_none_or(|&cut| cut <= cost);
        let Some(end) = (lines.end..=start + STATEMENT_SEARCH_LINES).find(is_end) else { break };
        let is_in_script = outline.region_at(start).is_some_and(|region| region.kind == RegionKind::Script);
        if inner_cost != u8::MAX && !is_in_script && end - start > LONGEST_OUTER_ELEMENT {
            break;
        }
        element = LineSpan::new(start, end);
        inner_cost = cost;
    }
    element
}

fn is_read_as_a_whole(outline: &Outline, id: LocalId) -> bool {
    match outline.definition(id).kind {
        Kind::Function | Kind::Variable | Kind::Macro => true,
        Kind::Section => false,
        Kind::Class | Kind::Type | Kind::Extension | Kind::Module => !has_members(outline, id),
    }
}

/// The statement that holds these lines, unless they are in a definition or the statement is very long.
fn top_level_statement(outline: &Outline, lines: LineSpan) -> Option<LineSpan> {
    if outline.enclosing(lines.start).next().is_some() {
        return None;
    }
    let highest = lines.start.saturating_sub(STATEMENT_SEARCH_LINES);
    let lowest = lines.end + STATEMENT_SEARCH_LINES;
    let start = (highest..=lines.start).rfind(|&line| is_statement_boundary(outline, line))?;
    let end = (lines.end..=lowest).find(|&line| is_statement_boundary(outline, line))?;
    Some(LineSpan::new(start, end))
}

/// Whether a top-level statement starts at this line, or the file has ended.
fn is_statement_boundary(outline: &Outline, line: u32) -> bool {
    outline.cut_costs.get(line as usize).is_none_or(|&cut| cut == TOP_LEVEL_CUT)
}

/// As many of the first of these lines as take no more than `tokens` together, which may be none.
pub(super) fn first_lines_within(outline: &Outline, lines: LineSpan, tokens: u32) -> LineSpan {
    let mut end = lines.start;
    while end < lines.end && outline.tokens(LineSpan::new(lines.start, end + 1)) <= tokens {
        end += 1;
    }
    LineSpan::new(lines.start, end)
}
