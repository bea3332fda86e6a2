//! Gives each mark in an edit's new lines the text that it stood for in the old ones: a secret, folded code or base64.
//!
//! A mark can be used once, and only if the same edit removes it. So nothing hidden can be copied, or leave its file.

use rustc_hash::FxHashMap;

use super::{Secrets, Splice};
use crate::base::span::ByteSpan;
use crate::edit::document::Document;
use crate::edit::locate::{Place, Shown, Step};
use crate::edit::refusal::{Fault, shortened};
use crate::edit::reply::{Hunk, is_blank};
use crate::git::Replacement;
use crate::input::source::redaction_marks;
use crate::pack::select::{BASE64_MARK_WORDS, Hidden};

pub(super) const FOLDED_CODE: &str = "An edit would replace or remove code that was folded and not shown. Write it against these lines, or ask to read more.";

/// The marks in the lines that an edit removes.
pub(super) struct MarkPool<'a> {
    document: &'a Document,
    marks: Vec<Mark<'a>>,
    /// The secrets' marks in all of the edit's old lines, also those that it keeps.
    secrets_in_place: Vec<&'a str>,
}

struct Mark<'a> {
    text: &'a str,
    /// What it stands for.
    from: ByteSpan,
    is_secret: bool,
    /// The code before it on its line, and after it.
    before: &'a str,
    after: &'a str,
    is_used: bool,
}

impl<'a> MarkPool<'a> {
    pub fn new<'s>(document: &'a Document, place: &Place<'_>, removed: impl Iterator<Item = &'s Step<'a>>) -> Self
    where
        'a: 's,
    {
        let marks = removed.flat_map(|step| marks_of(document, step)).collect();
        let secrets = document.secrets_in(document.text.bytes_of(place.lines()));
        let secrets_in_place = secrets.iter().map(|secret| document.text.slice(secret.mark)).collect();
        Self { document, marks, secrets_in_place }
    }

    /// What goes in the place of the marks of one new line.
    pub fn take_for(&mut self, line: &str) -> Result<Vec<Splice>, Fault> {
        let mut texts: Vec<&str> = self.marks.iter().map(|mark| mark.text).collect();
        texts.sort_unstable();
        texts.dedup();
        let mut splices: Vec<Splice> = Vec::new();
        for text in texts {
            for (start, _) in line.match_indices(text) {
                let in_line = ByteSpan::from(start..start + text.len());
                if !splices.iter().any(|splice| splice.in_line.overlaps(in_line))
                    && let Some(from) = self.take(line, in_line)
                {
                    splices.push(Splice { in_line, from });
                }
            }
        }
        for text in redaction_marks(line).chain([BASE64_MARK_WORDS]) {
            let taken = splices.iter().filter(|splice| line[splice.in_line.range()].contains(text)).count();
            if taken < line.matches(text).count() && !self.is_files_own_text(text) {
                return Err(Fault::new(format!(
                    "The mark in `{}` would be written into the file in the place of a value. A redacted value cannot \
                     be copied or moved to another edit, nor can base64 that was left out, and the characters beside \
                     a mark must stay.",
                    shortened(line.trim())
                )));
            }
        }
        if line.contains(char::REPLACEMENT_CHARACTER) && !self.document.text.contains(char::REPLACEMENT_CHARACTER) {
            return Err(Fault::new("The edit has U+FFFD in the place of a character that was lost on the way."));
        }
        Ok(splices)
    }

    /// Whether the file itself has text that looks like a mark, as a test of redaction may.
    fn is_files_own_text(&self, text: &str) -> bool {
        self.document.unredacted.contains(text) && !self.secrets_in_place.contains(&text)
    }

    /// Of several marks that look the same, it is the one that had the same code before it.
    fn take(&mut self, line: &str, in_line: ByteSpan) -> Option<ByteSpan> {
        let before = &line[..in_line.start as usize];
        let after = &line[in_line.end as usize..];
        let mut candidates: Vec<&mut Mark<'_>> =
            self.marks.iter_mut().filter(|mark| mark.text == &line[in_line.range()]).collect();
        if candidates.len() > 1 {
            candidates.retain(|mark| mark.before.trim() == before.trim());
        }
        let [mark] = &mut candidates[..] else { return None };
        // Nothing on the line of a fold that stands alone says whose code it is.
        let is_lone_fold = !mark.is_secret && is_blank(mark.before);
        let has_same_neighbours = neighbour(before.chars().next_back()) == neighbour(mark.before.chars().next_back())
            && neighbour(after.chars().next()) == neighbour(mark.after.chars().next());
        if mark.is_used || is_lone_fold || !has_same_neighbours {
            return None;
        }
        mark.is_used = true;
        Some(mark.from)
    }

    /// Refuses an edit that drops what a mark stood for, unless that is a secret which it means to remove.
    pub fn check_what_is_left(&self, hunk: &Hunk, secrets: Secrets) -> Result<(), Fault> {
        let text = &self.document.text;
        for mark in self.marks.iter().filter(|mark| !mark.is_used) {
            if !mark.is_secret {
                return Err(Fault::new(FOLDED_CODE).quoting(text, text.lines_of(mark.from), 1));
            }
            let has_garbled_mark = hunk.new.iter().any(|line| {
                line.to_ascii_lowercase().contains("redacted") && !hunk.old.contains(line) && !line.contains(mark.text)
            });
            if has_garbled_mark || secrets == Secrets::MustStay {
                let message = "The edit would overwrite a redacted value. Keep its mark exactly as it is shown, or \
                               remove it with a SEARCH/REPLACE block.";
                return Err(Fault::new(message).quoting(text, text.lines_of(mark.from), 1));
            }
        }
        Ok(())
    }
}

/// White space and the end of a line are alike beside a mark.
fn neighbour(character: Option<char>) -> Option<char> {
    character.filter(|character| !character.is_whitespace())
}

/// The marks that the model saw in a step.
fn marks_of<'a>(document: &'a Document, step: &Step<'a>) -> Vec<Mark<'a>> {
    let hidden: &[Hidden] = match step.shown {
        Shown::Verbatim => &[],
        Shown::Row(row) => &row.hidden,
        Shown::Gap | Shown::Unrepeated => return Vec::new(),
    };
    let mut marks = Vec::new();
    for secret in document.secrets_in(document.text.bytes_of(step.lines)) {
        if !hidden.iter().any(|hidden| hidden.bytes.overlaps(secret.mark)) {
            marks.push(Mark::new(document, document.text.slice(secret.mark), secret.mark, true));
        }
    }
    for hidden in hidden.iter().filter(|hidden| !hidden.is_comment()) {
        marks.push(Mark::new(document, &hidden.mark, hidden.bytes, false));
    }
    marks
}

impl<'a> Mark<'a> {
    fn new(document: &'a Document, text: &'a str, from: ByteSpan, is_secret: bool) -> Self {
        let margins = document.text.around(from);
        Self { text, from, is_secret, before: margins.before, after: margins.after, is_used: false }
    }
}

/// Two lines can look the same and hide different things. If an edit then moves lines, or changes how many of those it
/// has, nothing says which is which.
pub(super) fn check_lookalikes(
    document: &Document,
    hunk: &Hunk,
    place: &Place<'_>,
    differences: &[Replacement],
) -> Result<(), Fault> {
    let mut steps_by_line: FxHashMap<&str, Vec<&Step<'_>>> = FxHashMap::default();
    for step in place.steps.iter().filter(|step| !step.seen.is_empty() && !marks_of(document, step).is_empty()) {
        steps_by_line.entry(&hunk.old[step.seen.end - 1]).or_default().push(step);
    }
    steps_by_line.retain(|_, steps| steps.len() > 1);
    if steps_by_line.is_empty() {
        return Ok(());
    }
    let old_counts = counts(&hunk.old);
    let new_counts = counts(&hunk.new);
    let mut removed = differences.iter().flat_map(|difference| &hunk.old[difference.old.range()]);
    let moves_a_line = removed
        .any(|line| old_counts[line.as_str()] == 1 && new_counts.get(line.as_str()) == Some(&1) && !is_blank(line));
    let is_in_doubt = |line: &str| new_counts.get(line).is_some_and(|&count| moves_a_line || count != old_counts[line]);
    let first_in_doubt =
        steps_by_line.iter().filter(|(line, _)| is_in_doubt(line)).map(|(_, steps)| steps[0].lines).min();
    match first_in_doubt {
        Some(lines) => {
            let message = "Several lines of the edit look the same and hide different things, so it is not clear which \
                           goes where. Write smaller edits, with one such line in each.";
            Err(Fault::new(message).quoting(&document.text, lines, 2))
        }
        None => Ok(()),
    }
}

fn counts(lines: &[String]) -> FxHashMap<&str, usize> {
    let mut counts = FxHashMap::default();
    for line in lines {
        *counts.entry(line.as_str()).or_default() += 1;
    }
    counts
}
