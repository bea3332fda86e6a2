//! Finds the lines of a file that are most like some lines which it does not have. Nothing is ever applied by this.

use rustc_hash::FxHashMap;

use crate::base::span::LineSpan;
use crate::base::text::Text;

/// Only this many bytes of a line are compared.
const COMPARED_BYTES: usize = 200;
/// A line that a file has more often than this says nothing of where some lines are.
const MOST_REPEATS: usize = 50;

/// How alike two lines are, from 0 to 1, by the pairs of characters that they share. White space plays no part.
pub(in crate::edit) fn likeness(one: &str, other: &str) -> f64 {
    let one = &one[..one.floor_char_boundary(COMPARED_BYTES)];
    let other = &other[..other.floor_char_boundary(COMPARED_BYTES)];
    strsim::sorensen_dice(one, other)
}

/// As many lines as are sought, at the place where the most of them are. If the file has none of them, it is the place
/// of the line that is most like the longest.
pub(super) fn nearest_lines(text: &Text, sought: &[String]) -> Option<LineSpan> {
    let start = nearest_start_outside(text, sought, LineSpan::default())?;
    Some(LineSpan::new(start, text.line_count().min(start + sought.len() as u32)))
}

/// The line at which the most of the sought lines would start, of those that are not among `excluded`.
pub(super) fn nearest_start_outside(text: &Text, sought: &[String], excluded: LineSpan) -> Option<u32> {
    start_by_votes(text, sought, excluded).or_else(|| start_by_likeness(text, sought, excluded))
}

/// The mean likeness of the sought lines to those of the file from `start` on.
pub(super) fn likeness_at(text: &Text, start: u32, sought: &[String]) -> f64 {
    let total: f64 = (start..text.line_count()).zip(sought).map(|(line, own)| likeness(text.line(line), own)).sum();
    total / sought.len().max(1) as f64
}

/// Each line that the file has votes, by its length, for where the first line would then be.
fn start_by_votes(text: &Text, sought: &[String], excluded: LineSpan) -> Option<u32> {
    let mut lines_by_code: FxHashMap<&str, Vec<u32>> = FxHashMap::default();
    for line in (0..text.line_count()).filter(|&line| !excluded.contains(line)) {
        lines_by_code.entry(text.line(line).trim()).or_default().push(line);
    }
    let mut votes: FxHashMap<u32, usize> = FxHashMap::default();
    for (position, code) in sought.iter().map(|line| line.trim()).enumerate() {
        let Some(lines) = lines_by_code.get(code) else { continue };
        if code.contains(char::is_alphanumeric) && lines.len() <= MOST_REPEATS {
            for line in lines {
                *votes.entry(line.saturating_sub(position as u32)).or_default() += code.len();
            }
        }
    }
    let (start, _) = votes.into_iter().max_by_key(|&(start, count)| (count, std::cmp::Reverse(start)))?;
    Some(start)
}

fn start_by_likeness(text: &Text, sought: &[String], excluded: LineSpan) -> Option<u32> {
    let (position, longest) = sought.iter().enumerate().max_by_key(|(_, line)| line.trim().len())?;
    let mut best_line = None;
    let mut best_likeness = -1.0;
    for line in (0..text.line_count()).filter(|&line| !excluded.contains(line)) {
        let likeness = likeness(text.line(line), longest);
        if likeness > best_likeness {
            best_line = Some(line);
            best_likeness = likeness;
        }
    }
    Some(best_line?.saturating_sub(position as u32))
}
