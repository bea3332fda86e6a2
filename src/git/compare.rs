//! Makes hunks from two texts.
//!
//! Finding what changed is apart from writing it down, so that a caller can compare the true texts and show others
//! that have the same lines, such as the texts without their secrets.

use imara_diff::{Algorithm, Diff, InternedInput};

use super::patch::{Hunk, LineKind};
use crate::base::span::LineSpan;

/// The unchanged lines on each side of a change, as in `git diff`.
const CONTEXT_LINES: u32 = 3;

/// Lines of the old text, and the lines that take their place in the new one. Either may be empty.
#[derive(Clone, Debug)]
pub(crate) struct Replacement {
    pub old: LineSpan,
    pub new: LineSpan,
}

/// What changed, in order, by the histogram algorithm and git's indent heuristic.
pub(crate) fn replacements(old: &str, new: &str) -> Vec<Replacement> {
    let input = InternedInput::new(old, new);
    let mut diff = Diff::compute(Algorithm::Histogram, &input);
    diff.postprocess_lines(&input);
    let mut replacements = Vec::new();
    for hunk in diff.hunks() {
        let old = LineSpan::new(hunk.before.start, hunk.before.end);
        let new = LineSpan::new(hunk.after.start, hunk.after.end);
        replacements.push(Replacement { old, new });
    }
    replacements
}

/// Where a line of the old text is in the new one, unless it has changed.
pub(crate) fn unchanged_line(replacements: &[Replacement], old_line: u32) -> Option<u32> {
    match replacements[..replacements.partition_point(|above| above.old.start <= old_line)].last() {
        None => Some(old_line),
        Some(above) if above.old.contains(old_line) => None,
        Some(above) => Some(above.new.end + (old_line - above.old.end)),
    }
}

/// The hunks that show these replacements. A hunk also takes in, as context, any of the new text's `more_context`
/// that it touches.
pub(crate) fn hunks(old: &str, new: &str, replacements: &[Replacement], more_context: &[LineSpan]) -> Vec<Hunk> {
    let old_lines: Vec<&str> = old.split_inclusive('\n').collect();
    let new_lines: Vec<&str> = new.split_inclusive('\n').collect();
    let mut hunks = Vec::new();
    let mut remaining = replacements;
    for window in windows(replacements, more_context, new_lines.len() as u32) {
        let (inside, later) = remaining.split_at(remaining.partition_point(|next| next.new.end <= window.end));
        remaining = later;
        let Some(first) = inside.first() else { continue };
        let lines_before = first.new.start - window.start;
        let mut hunk = Hunk::starting_at(first.old.start - lines_before, window.start);
        for replacement in inside {
            let unchanged = LineSpan::new(hunk.new.end, replacement.new.start);
            push_lines(&mut hunk, LineKind::Context, &new_lines, unchanged);
            push_lines(&mut hunk, LineKind::Removed, &old_lines, replacement.old);
            push_lines(&mut hunk, LineKind::Added, &new_lines, replacement.new);
        }
        let unchanged = LineSpan::new(hunk.new.end, window.end);
        push_lines(&mut hunk, LineKind::Context, &new_lines, unchanged);
        hunks.push(hunk);
    }
    hunks
}

/// The lines of the new text to show, in order, with those that touch joined.
fn windows(replacements: &[Replacement], more_context: &[LineSpan], line_count: u32) -> Vec<LineSpan> {
    let mut wanted = more_context.to_vec();
    for Replacement { new, .. } in replacements {
        wanted.push(LineSpan::new(new.start.saturating_sub(CONTEXT_LINES), line_count.min(new.end + CONTEXT_LINES)));
    }
    LineSpan::union(wanted)
}

fn push_lines(hunk: &mut Hunk, kind: LineKind, lines: &[&str], numbers: LineSpan) {
    for number in numbers.range() {
        hunk.push(kind, lines.get(number).copied().unwrap_or_default().to_owned());
    }
}
