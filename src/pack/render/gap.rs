//! The mark that stands for lines which a part does not show, such as `# … lines 10-40 are in chunk 3`.

use super::line_numbers::line_list;
use crate::base::id::{Id, LocalId};
use crate::base::span::LineSpan;
use crate::base::text::Text;
use crate::pack::layout::{ChunkPlan, ExcerptId};
use crate::pack::select::Repeat;
use crate::syntax::{CommentMarks, Kind, Outline};

/// A mark names up to this many chunks. Past that it says only "other chunks", so that its price has a bound.
const MOST_CHUNKS_NAMED: usize = 2;

/// What became of the lines of a gap.
pub(super) struct GapWhereabouts<'a> {
    /// The numbers of chunks that own any of them, in order.
    pub chunk_numbers: &'a [usize],
    /// Whether some of them are in no chunk.
    pub is_partly_left_out: bool,
    pub in_patch: InPatch,
}

/// How much of a gap the patch of a diff shows.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum InPatch {
    Nothing,
    Part,
    All,
}

impl InPatch {
    /// `patch_lines` are in order and apart.
    pub fn of(missing: LineSpan, patch_lines: &[LineSpan]) -> Self {
        match missing.first_overlap(patch_lines) {
            None => Self::Nothing,
            Some(shown) if shown.covers(missing) => Self::All,
            Some(_) => Self::Part,
        }
    }
}

/// The mark of a gap, as one line.
pub(super) fn gap_mark(comment: CommentMarks, gap: LineSpan, whereabouts: GapWhereabouts<'_>) -> String {
    let noun = if gap.len() == 1 { "line" } else { "lines" };
    let verb = if gap.len() == 1 { "is" } else { "are" };
    let place = match whereabouts.chunk_numbers {
        _ if whereabouts.in_patch == InPatch::All => format!("{verb} in the patch"),
        [] if whereabouts.in_patch == InPatch::Part => format!("{verb} left out or in the patch"),
        _ if whereabouts.in_patch == InPatch::Part => format!("{verb} left out or shown elsewhere"),
        [] => "left out".to_owned(),
        _ if whereabouts.is_partly_left_out => format!("{verb} left out or in other chunks"),
        [only] => format!("{verb} in chunk {only}"),
        [first, second] => format!("{verb} in chunks {first} and {second}"),
        _ => format!("{verb} in other chunks"),
    };
    let CommentMarks { opening, closing } = comment;
    let space = if opening.is_empty() { "" } else { " " };
    format!("{opening}{space}… {noun} {} {place}{closing}\n", line_list(&[gap]))
}

/// The lines that a line names, if it is a mark such as [`gap_mark`] writes. A model may copy `…` as three dots.
pub(crate) fn lines_of_gap_mark(line: &str) -> Option<LineSpan> {
    let (comment, rest) = line.split_once("… line").or_else(|| line.split_once("... line"))?;
    if comment.contains(char::is_alphanumeric) {
        return None;
    }
    let numbers = rest.trim_start_matches('s').strip_prefix(' ')?.split(' ').next()?;
    let (first, last) = numbers.split_once('-').unwrap_or((numbers, numbers));
    let lines = LineSpan::new(first.parse::<u32>().ok()?.checked_sub(1)?, last.parse().ok()?);
    if lines.is_empty() { None } else { Some(lines) }
}

/// The numbers of the chunks that own any of a gap, in order. The search stops once there are too many to name.
pub(super) fn chunk_numbers_to_name(plan: &ChunkPlan, excerpt: ExcerptId, gap: LineSpan) -> Vec<usize> {
    let mut numbers = Vec::new();
    for chunk in plan.chunks_owning(excerpt, gap) {
        if !numbers.contains(&chunk.number()) {
            numbers.push(chunk.number());
        }
        if numbers.len() > MOST_CHUNKS_NAMED {
            break;
        }
    }
    numbers.sort_unstable();
    numbers
}

/// The lines of a gap from the first to the last that is neither blank nor repeated. Nothing if it has no such line,
/// and so needs no mark.
pub(super) fn missing_lines(text: &Text, gap: LineSpan, repeats: &[Repeat]) -> Option<LineSpan> {
    let mut missing = (gap.start..gap.end).filter(|&line| is_missing(text, line, repeats));
    let first = missing.next()?;
    let last = missing.next_back().unwrap_or(first);
    Some(LineSpan::new(first, last + 1))
}

fn is_missing(text: &Text, line: u32, repeats: &[Repeat]) -> bool {
    let is_blank = text.is_blank_line(line);
    !is_blank && !repeats.iter().any(|repeat| repeat.lines.contains(line))
}

/// A mark is indented as the innermost body that holds all of the missing lines.
pub(super) fn mark_indent<'a>(outline: &Outline, text: &'a Text, missing: LineSpan) -> &'a str {
    if outline.language().is_none() {
        return "";
    }
    for id in outline.enclosing(missing.start) {
        let definition = outline.definition(id);
        if outline.is_markup(definition) {
            return text.indent(missing.start);
        }
        let body = LineSpan::new(definition.header.end, definition.lines.end);
        if body.covers(missing) {
            return body_indent(outline, text, id);
        }
    }
    ""
}

/// The indentation of a definition's members, or else of its statements.
fn body_indent<'a>(outline: &Outline, text: &'a Text, id: LocalId) -> &'a str {
    let definition = outline.definition(id);
    let can_have_members = matches!(definition.kind, Kind::Class | Kind::Extension | Kind::Module);
    // Definitions are in the order of the text, so the next one is the first member if there is any.
    if can_have_members
        && let Some(next) = outline.definitions.get(id.index() + 1)
        && next.parent == Some(id)
    {
        return text.indent(next.header.start);
    }
    // Labels and preprocessor lines stand no deeper than the header, and say nothing of the body.
    let header_indent = text.indent(definition.header.start);
    for line in definition.header.end..definition.lines.end {
        let indent = text.indent(line);
        let is_blank = indent.len() == text.line(line).len();
        if !is_blank && indent.len() > header_indent.len() {
            return indent;
        }
    }
    header_indent
}
