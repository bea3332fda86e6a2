//! Works out what an edit changes in the file, from the lines that the model saw and the lines that it wrote.
//!
//! This is a three-way merge. The lines that the edit keeps are not touched, nor is anything hidden among them. Where it
//! replaces lines, the comments that the model did not see are put among the new ones, and `marks` puts back what each
//! mark stood for.

mod marks;
mod pairing;

use self::marks::MarkPool;
pub(super) use self::pairing::LIKENESS_OF_A_CHANGED_LINE;
use self::pairing::Pairing;
use super::document::Document;
use super::locate::{Place, Shown, Step};
use super::placeholder;
use super::refusal::Fault;
use super::reply::{Hunk, indent_of, is_blank};
use super::rewrite::{Change, Piece, Rewrite};
use crate::base::span::{ByteSpan, LineSpan};
use crate::git::{self, Replacement};
use crate::pack::select::{Hidden, HiddenKind};

/// Whether an edit may remove a redacted value.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Secrets {
    /// The edit quotes the lines that it removes, so the model means it.
    MayBeRemoved,
    /// The edit gives only new lines, and may have made up a value in the place of a mark.
    MustStay,
}

/// The runs of lines in which the halves of a hunk differ, by their positions.
pub(super) fn differences(hunk: &Hunk) -> Vec<Replacement> {
    let joined = |lines: &[String]| lines.iter().flat_map(|line| [line, "\n"]).collect::<String>();
    git::replacements(&joined(&hunk.old), &joined(&hunk.new))
}

/// `place` is where the hunk's old lines are.
pub(super) fn merge(document: &Document, hunk: &Hunk, place: &Place<'_>, secrets: Secrets) -> Result<Rewrite, Fault> {
    let differences = differences(hunk);
    let mut runs = Vec::new();
    for difference in &differences {
        runs.push(Run::new(document, hunk, place, difference)?);
    }
    marks::check_lookalikes(document, hunk, place, &differences)?;
    let mut pool = MarkPool::new(document, place, runs.iter().flat_map(|run| run.steps));
    let mut rewrite = Rewrite::default();
    for run in &runs {
        rewrite.changes.push(run.change(&mut pool)?);
    }
    pool.check_what_is_left(hunk, secrets)?;

    for step in &place.steps {
        rewrite.unseen_comments.extend(comments_hidden_by(step).map(|comment| comment.bytes.start));
    }
    if place.lines().end == document.text.line_count() {
        rewrite.final_newline = hunk.final_newline.filter(|&wanted| wanted != document.saved.has_final_newline());
    }
    Ok(rewrite)
}

/// The change that adds lines before a line of the file, or at its end.
pub(super) fn insertion(document: &Document, line: u32, lines: &[String]) -> Result<Rewrite, Fault> {
    let run =
        Run { document, lines: LineSpan::new(line, line), steps: &[], first_removed: 0, removed: &[], added: lines };
    let mut rewrite = Rewrite::default();
    if !lines.is_empty() {
        rewrite.changes.push(run.change(&mut MarkPool::new(document, &Place::default(), [].iter()))?);
    }
    Ok(rewrite)
}

fn comments_hidden_by<'a>(step: &Step<'a>) -> impl Iterator<Item = &'a Hidden> {
    let hidden: &[Hidden] = match step.shown {
        Shown::Row(row) => &row.hidden,
        _ => &[],
    };
    hidden.iter().filter(|hidden| hidden.is_comment())
}

/// Some lines that an edit removes, and those that it adds in their place. Either may be none.
struct Run<'a> {
    document: &'a Document,
    /// The file's lines, which are those of the steps.
    lines: LineSpan,
    steps: &'a [Step<'a>],
    /// The position of the first removed line among the hunk's old lines.
    first_removed: usize,
    removed: &'a [String],
    added: &'a [String],
}

/// A line that an edit adds, with the file's own bytes that go above it and into it.
#[derive(Clone, Default)]
struct NewLine {
    above: Vec<Piece>,
    splices: Vec<Splice>,
}

/// Bytes of the file that take the place of some bytes of a new line, which may be none.
#[derive(Clone)]
struct Splice {
    in_line: ByteSpan,
    from: ByteSpan,
}

impl<'a> Run<'a> {
    fn new(document: &'a Document, hunk: &'a Hunk, place: &'a Place<'a>, at: &Replacement) -> Result<Self, Fault> {
        let old = at.old.range();
        let all = &place.steps;
        let mut first = insertion_step(all, old.start);
        let mut end = first;
        if !old.is_empty() {
            first = first.min(all.partition_point(|step| step.seen.end <= old.start));
            end = all.partition_point(|step| step.seen.start < old.end);
        }
        let start_line = all.get(first).map_or(place.lines().end, |step| step.lines.start);
        let steps = &all[first..end];
        let lines = LineSpan::new(start_line, steps.last().map_or(start_line, |step| step.lines.end));
        let removed = &hunk.old[old.clone()];
        let run = Self { document, lines, steps, first_removed: old.start, removed, added: &hunk.new[at.new.range()] };

        // An added line takes its place in a block from the line above it, or else from the one below.
        let neighbours =
            if old.is_empty() { &all[first.saturating_sub(1)..all.len().min(first.max(1))] } else { steps };
        for step in neighbours {
            run.check_can_be_edited(step)?;
        }
        if let Some(below) = all.get(end) {
            run.check_keeps_fold_in_place(below)?;
        }
        Ok(run)
    }

    /// A folded block of statements must not come to stand under a header that is added above it.
    fn check_keeps_fold_in_place(&self, below: &Step<'_>) -> Result<(), Fault> {
        let Shown::Row(row) = below.shown else { return Ok(()) };
        let text = &self.document.text;
        let is_block = |hidden: &Hidden| hidden.kind == HiddenKind::Body && is_blank(text.around(hidden.bytes).before);
        let is_outer = |line: &String| !is_blank(line) && indent_of(line).len() < indent_of(&row.text).len();
        if row.hidden.iter().any(is_block) && self.added.iter().any(is_outer) && !self.removed.iter().any(is_outer) {
            return Err(Fault::new(marks::FOLDED_CODE).quoting(text, row.lines, 1));
        }
        Ok(())
    }

    fn check_can_be_edited(&self, step: &Step<'_>) -> Result<(), Fault> {
        let is_removed = !self.removed.is_empty();
        let is_split =
            step.seen.start < self.first_removed && self.first_removed < step.seen.start + step.shown_count();
        let is_inside = step.seen.start > self.first_removed;
        let message = match step.shown {
            Shown::Gap if is_removed => {
                "An edit removes or moves the mark of lines that were not shown. Keep the mark where it is, or ask to \
                 read those lines."
            }
            Shown::Row(row) if row.is_outdented => {
                "This import stands in a block that was not shown. Write the edit against these lines."
            }
            Shown::Row(_) if step.shown_count() > 1 && (is_removed || is_split) => marks::FOLDED_CODE,
            Shown::Unrepeated if is_inside && self.removed.len() != self.added.len() && !self.is_blank(step) => {
                "Other lines stand between these imports, and were not shown. Write the edit against these lines."
            }
            _ => return Ok(()),
        };
        let around = if step.is_outdented() { 5 } else { 1 };
        Err(Fault::new(message).quoting(&self.document.text, step.lines, around))
    }

    fn is_blank(&self, step: &Step<'_>) -> bool {
        is_blank(self.document.text.lines_at(step.lines))
    }

    fn change(&self, pool: &mut MarkPool<'_>) -> Result<Change, Fault> {
        // The last one stands for the end of the run, and has only what goes above it.
        let mut new_lines = vec![NewLine::default(); self.added.len() + 1];
        let mut checked = Vec::new();
        for (line, new_line) in self.added.iter().zip(&mut new_lines) {
            new_line.splices = pool.take_for(line)?;
            if new_line.splices.is_empty() {
                checked.push(line.clone());
            }
        }
        placeholder::check_lines(self.document, self.removed, &checked)?;
        let mut pairing = None;
        for step in self.steps.iter().filter(|step| step.seen.is_empty() || comments_hidden_by(step).next().is_some()) {
            let pairing = pairing.get_or_insert_with(|| Pairing::new(self.removed, self.added));
            self.keep_what_is_hidden(step, pairing, &mut new_lines);
        }

        let shown_steps: Vec<&Step<'_>> = self.steps.iter().filter(|step| !step.seen.is_empty()).collect();
        let mut pieces = Vec::new();
        for (position, new_line) in new_lines.into_iter().enumerate() {
            pieces.extend(new_line.above);
            let Some(line) = self.added.get(position) else { break };
            push_spliced(line, new_line.splices, &mut pieces);
            let model = match shown_steps.get(position).or(shown_steps.last()) {
                Some(step) => step.lines.end - 1,
                None => self.lines.start.saturating_sub(1),
            };
            pieces.push(Piece::LineEndOf(model));
        }
        Ok(Change { lines: self.lines, pieces })
    }

    /// Puts the comments that the model did not see in a removed step among the new lines.
    fn keep_what_is_hidden(&self, step: &Step<'_>, pairing: &Pairing, new_lines: &mut [NewLine]) {
        let text = &self.document.text;
        let position = step.seen.start - self.first_removed;
        let successor = pairing.successor_of(position);
        let nearest = pairing.place_of(position);
        if step.seen.is_empty() {
            if !self.is_added(text.lines_at(step.lines)) {
                new_lines[nearest].above.push(Piece::Copied(text.bytes_of(step.lines)));
            }
            return;
        }
        for comment in comments_hidden_by(step) {
            let words = text.slice(comment.bytes);
            if self.is_added(words) {
                continue;
            }
            match successor.and_then(|successor| self.offset_in(&self.added[successor], comment.bytes)) {
                Some(offset) => {
                    let splice = Splice { in_line: ByteSpan::new(offset, offset), from: comment.bytes };
                    new_lines[nearest].splices.push(splice);
                }
                None => {
                    let spaces = (words.len() - words.trim_start().len()) as u32;
                    new_lines[nearest].above.extend([
                        Piece::Written(text.indent(step.lines.start).to_owned()),
                        Piece::Copied(ByteSpan::new(comment.bytes.start + spaces, comment.bytes.end)),
                        Piece::LineEndOf(step.lines.start),
                    ]);
                }
            }
        }
    }

    /// Whether the new lines have this comment themselves.
    fn is_added(&self, comment: &str) -> bool {
        !is_blank(comment) && comment.lines().all(|line| self.added.iter().any(|added| added.ends_with(line.trim())))
    }

    /// Where a comment goes in a new line: at its end if it was at the end, and otherwise beside the same code.
    fn offset_in(&self, line: &str, comment: ByteSpan) -> Option<u32> {
        let margins = self.document.text.around(comment);
        let after = margins.after.trim_end();
        let offset = if is_blank(line) || (after.is_empty() && line.ends_with('\\')) {
            return None;
        } else if after.is_empty() {
            line.len()
        } else if line.starts_with(margins.before) {
            margins.before.len()
        } else {
            line.strip_suffix(after)?.len()
        };
        Some(offset as u32)
    }
}

/// The step before which lines are added at this position among the old lines. They go right after the line above, so
/// that an unseen comment stays with the code below it.
fn insertion_step(steps: &[Step<'_>], position: usize) -> usize {
    if position == 0 {
        return steps.iter().take_while(|step| step.seen.is_empty()).count();
    }
    steps.partition_point(|step| step.seen.start < position)
}

fn push_spliced(line: &str, mut splices: Vec<Splice>, pieces: &mut Vec<Piece>) {
    splices.sort_by_key(|splice| splice.in_line);
    let mut written_until = 0;
    for Splice { in_line, from } in splices {
        // A comment that would fall inside a mark goes after it.
        let start = written_until.max(in_line.start as usize);
        pieces.push(Piece::Written(line[written_until..start].to_owned()));
        pieces.push(Piece::Copied(from));
        written_until = start.max(in_line.end as usize);
    }
    pieces.push(Piece::Written(line[written_until..].to_owned()));
}
