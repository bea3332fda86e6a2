//! Works out how a model saw the lines that it has written anew, from which of their comments and folds it repeats.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::base::span::LineSpan;
use crate::edit::document::Document;
use crate::edit::locate::{Place, Shown, Step, likeness};
use crate::pack::select::{Hidden, HiddenKind, ShownRow};
use crate::syntax::{Comment, CommentKind};

/// If a whole file has none of this many explanations or more, the model was shown none. It may have meant to remove
/// fewer, or all those of one definition.
const FEWEST_TO_BE_UNSEEN: usize = 3;
/// A comment that is at least this like one of the new lines has been reworded.
const LIKENESS_OF_A_REWORDING: f64 = 0.7;

/// Some lines as the model saw them.
pub(super) struct Seen<'a> {
    pub lines: Vec<String>,
    pub place: Place<'a>,
    /// The model saw none of the comments that a default pack shows.
    pub lacks_explanations: bool,
    /// A comment that the new lines lack, and that the model may or may not have seen.
    pub doubtful_comment: Option<LineSpan>,
}

/// What the new lines say of the pack that they came from.
struct Evidence<'a> {
    document: &'a Document,
    /// How often each line is among the new ones, and among the old ones, without its indentation.
    new_counts: FxHashMap<&'a str, usize>,
    old_counts: FxHashMap<&'a str, usize>,
    /// Each new line with the one above it.
    new_pairs: FxHashSet<[&'a str; 2]>,
    /// The new lines that are not among the old ones.
    added: Vec<&'a str>,
    has_folds: bool,
    saw_explanations: bool,
}

pub(super) fn as_seen<'a>(document: &'a Document, lines: LineSpan, new_lines: &[String]) -> Seen<'a> {
    let mut evidence = Evidence::new(document, lines, new_lines);
    let map = document.source_map();
    let mut rows = map.rows().iter().filter(|row| lines.covers(row.lines));
    // A file may have a `...` of its own, so a mark counts only if the body that it would stand for is missing.
    evidence.has_folds =
        rows.any(|row| has(row, HiddenKind::Body) && evidence.has_marks_of(row) && !evidence.has_lines(row.lines));

    let mut explanations =
        document.outline().comments.iter().filter(|comment| lines.covers(comment.lines)).collect::<Vec<_>>();
    explanations.retain(|comment| matches!(comment.kind, CommentKind::Prose | CommentKind::Doc));
    let lacks_explanations =
        !explanations.is_empty() && !explanations.iter().any(|comment| evidence.has_trace_of(comment));
    evidence.saw_explanations = !lacks_explanations && !evidence.has_folds;
    let may_be_meant = explanations.len() < FEWEST_TO_BE_UNSEEN || lines != document.all_lines();
    let is_in_doubt = lacks_explanations && !evidence.has_folds && may_be_meant;
    let doubtful_comment = if is_in_doubt { Some(explanations[0].lines) } else { None };

    let mut seen = Seen { lines: Vec::new(), place: Place::default(), lacks_explanations, doubtful_comment };
    let mut line = lines.start;
    while line < lines.end {
        let rows = map.rows_starting_at(line).iter().filter(|row| lines.covers(row.lines) && evidence.was_shown(row));
        let first = seen.lines.len();
        let (covered, shown) = match rows.max_by_key(|row| (row.lines.end, row.text.lines().count(), row.hidden.len()))
        {
            Some(row) => {
                seen.lines.extend(row.text.lines().map(str::to_owned));
                (row.lines, Shown::Row(row))
            }
            None => {
                seen.lines.push(document.text.line(line).to_owned());
                (LineSpan::line(line), Shown::Verbatim)
            }
        };
        seen.place.steps.push(Step { lines: covered, seen: first..seen.lines.len(), shown });
        line = covered.end;
    }
    seen
}

fn has(row: &ShownRow, kind: HiddenKind) -> bool {
    row.hidden.iter().any(|hidden| hidden.kind == kind)
}

fn counts<'a>(lines: impl Iterator<Item = &'a str>) -> FxHashMap<&'a str, usize> {
    let mut counts = FxHashMap::default();
    for line in lines {
        *counts.entry(line.trim()).or_default() += 1;
    }
    counts
}

impl<'a> Evidence<'a> {
    fn new(document: &'a Document, lines: LineSpan, new_lines: &'a [String]) -> Self {
        let old_counts = counts(document.text.lines_at(lines).lines());
        Self {
            document,
            new_counts: counts(new_lines.iter().map(String::as_str)),
            new_pairs: new_lines.windows(2).map(|pair| [pair[0].trim(), pair[1].trim()]).collect(),
            added: new_lines.iter().map(|line| line.trim()).filter(|line| !old_counts.contains_key(line)).collect(),
            old_counts,
            has_folds: false,
            saw_explanations: true,
        }
    }

    fn was_shown(&self, row: &ShownRow) -> bool {
        if row.is_outdented || self.has_lines(row.lines) {
            return false;
        }
        let has_marks = row.hidden.iter().any(|hidden| !hidden.is_comment());
        // A docstring that only loses its line breaks has no mark, and a model may write it so by choice.
        let is_plain_docstring = has(row, HiddenKind::Docs) && !self.has_folds && !row.text.contains('…');
        if has_marks {
            return self.has_marks_of(row) && !is_plain_docstring;
        }
        row.hidden.iter().all(|hidden| self.was_hidden(hidden, row))
    }

    /// Whether the new lines have each of these as often as the old ones do.
    fn has_lines(&self, lines: LineSpan) -> bool {
        self.document.text.lines_at(lines).lines().all(|line| self.has_line(line))
    }

    fn has_line(&self, line: &str) -> bool {
        self.new_counts.get(line.trim()) >= self.old_counts.get(line.trim())
    }

    /// Whether the new lines have a row's own, in their order. A line that is only a mark must be under the same line as
    /// the row is.
    fn has_marks_of(&self, row: &ShownRow) -> bool {
        let text = &self.document.text;
        let above = (0..row.lines.start).rev().find(|&line| !self.is_comment_line(line)).map(|line| text.line(line));
        let first = row.text.lines().next().unwrap_or_default().trim();
        let is_in_place = first.contains(char::is_alphanumeric)
            || above.is_some_and(|above| self.new_pairs.contains(&[above.trim(), first]));
        let own: Vec<&str> = row.text.lines().map(str::trim).collect();
        let is_in_order = own.windows(2).all(|pair| self.new_pairs.contains(&[pair[0], pair[1]]));
        is_in_place && is_in_order && own.iter().all(|line| self.new_counts.contains_key(line))
    }

    fn is_comment_line(&self, line: u32) -> bool {
        let comments = &self.document.outline().comments;
        let nearest = comments.get(comments.partition_point(|comment| comment.lines.end <= line));
        nearest.is_some_and(|comment| comment.stands_alone && comment.lines.contains(line))
    }

    fn was_hidden(&self, comment: &Hidden, row: &ShownRow) -> bool {
        let words = self.document.text.slice(comment.bytes).trim();
        if !row.text.is_empty() && self.added.iter().any(|line| line.contains(words)) {
            return false;
        }
        match comment.kind {
            _ if comment.is_explanation() => !self.saw_explanations,
            HiddenKind::Comment(CommentKind::Boilerplate) => !self.has_most_of(words),
            _ => true,
        }
    }

    /// Whether the new lines have a comment, or any line of it with words, or a rewording of one.
    fn has_trace_of(&self, comment: &Comment) -> bool {
        let text = &self.document.text;
        if !comment.stands_alone {
            let words = text.slice(comment.bytes);
            return self.has_lines(comment.lines) || self.added.iter().any(|line| line.contains(words));
        }
        text.lines_at(comment.lines).lines().any(|line| line.contains(char::is_alphabetic) && self.has_or_rewords(line))
    }

    fn has_most_of(&self, comment: &str) -> bool {
        let lines: Vec<&str> = comment.lines().filter(|line| line.contains(char::is_alphabetic)).collect();
        2 * lines.iter().filter(|line| self.has_or_rewords(line)).count() > lines.len()
    }

    fn has_or_rewords(&self, line: &str) -> bool {
        let opening = line.trim().chars().next();
        let is_rewording =
            |added: &&str| added.chars().next() == opening && likeness(added, line) >= LIKENESS_OF_A_REWORDING;
        self.new_counts.contains_key(line.trim()) || self.added.iter().any(is_rewording)
    }
}
