//! Finds the one place in a file that an edit is for, or finds that the edit has been made already.
//!
//! The old lines are looked for in passes, from the strictest to the loosest, and the first pass that finds them
//! decides. A pass finds the source itself and what a pack would have shown of it together, since a model that saw one
//! of two such places may have meant either. A diff's line numbers are never trusted.

mod nearest;
mod place;
mod search;
mod spelling;

pub(super) use self::nearest::likeness;
use self::nearest::{likeness_at, nearest_lines, nearest_start_outside};
pub(super) use self::place::{Place, Shown, Step};
pub(super) use self::search::{Effort, Packs, find};
use self::spelling::{Respelled, reindented};
pub(super) use self::spelling::{least_indent, with_indent, without_notation};
use super::document::Document;
use super::merge::differences;
use super::refusal::{Fault, shortened};
use super::reply::{Hunk, is_blank};
use crate::base::span::LineSpan;
use crate::input::source;

/// Lines that are at least this alike are taken for a faulty copy of one another.
const LIKENESS_OF_A_COPY: f64 = 0.7;
/// Of the places that an edit matches, this many are quoted.
const MOST_PLACES_QUOTED: usize = 3;

pub(super) enum Located<'a> {
    /// The edit, spelled as the file is, and the place of its old lines.
    At(Hunk, Place<'a>),
    /// The file has the new lines here.
    AlreadyThere(LineSpan),
    Nowhere(Fault),
    Several(Fault),
}

/// A place that one spelling of an edit matches.
struct Match<'a, 'b> {
    spelling: &'b Respelled,
    place: Place<'a>,
}

struct Locator<'a, 'b> {
    document: &'a Document,
    hunk: &'b Hunk,
    effort: &'b Effort,
    /// The lines that the hunk's headings say it starts in.
    scope: Option<LineSpan>,
    /// The one place where an earlier pass found the new lines, and not the old ones.
    made_at: Option<LineSpan>,
}

pub(super) fn locate<'a>(document: &'a Document, hunk: &Hunk, effort: &Effort) -> Result<Located<'a>, Fault> {
    if hunk.old.iter().all(|line| is_blank(line)) {
        return Err(Fault::new("An edit has no lines of the file to say where it goes. Add some around it."));
    }
    let mut locator = Locator { document, hunk, effort, scope: scope_of(document, &hunk.headings), made_at: None };
    let spellings = without_notation(hunk);
    for spelling in &spellings {
        if let Some(located) = locator.try_spellings(std::slice::from_ref(spelling))? {
            return Ok(located);
        }
    }
    for spelling in &spellings {
        if let Some(located) = locator.try_spellings(&reindented(spelling, document))? {
            return Ok(located);
        }
    }
    Ok(locator.without_old_lines(spellings.last().map_or(hunk, |last| &last.hunk)))
}

impl<'a> Locator<'a, '_> {
    /// Gives nothing if the old lines are nowhere in these spellings.
    fn try_spellings(&mut self, spellings: &[Respelled]) -> Result<Option<Located<'a>>, Fault> {
        for packs in [Packs::Usual, Packs::Any] {
            let mut old = Vec::new();
            let mut new = Vec::new();
            for spelling in spellings {
                let places = find(self.document, &spelling.hunk.old, packs, self.effort)?;
                old.extend(places.into_iter().map(|place| Match { spelling, place }));
                new.extend(self.find_new_lines(&spelling.hunk, packs)?);
            }
            if !old.is_empty() {
                return self.decide(old, &new).map(Some);
            }
            if packs == Packs::Usual && self.made_at.is_none() {
                self.made_at = self.place_that_proves_it_made(&new);
            }
        }
        Ok(None)
    }

    /// A secret that an edit has added is redacted like any other from then on.
    fn find_new_lines(&self, hunk: &Hunk, packs: Packs) -> Result<Vec<Place<'a>>, Fault> {
        let places = find(self.document, &hunk.new, packs, self.effort)?;
        let replaces_a_secret = hunk.old.iter().any(|line| source::redaction_marks(line).next().is_some());
        if !places.is_empty() || self.document.secrets.is_empty() || replaces_a_secret {
            return Ok(places);
        }
        let (redacted, _) = source::redact(self.document.path(), hunk.new.join("\n"));
        let lines: Vec<String> = redacted.split('\n').map(str::to_owned).collect();
        find(self.document, &lines, packs, self.effort)
    }

    /// The new lines prove that the edit has been made if they are in one place, and are more than what was around the
    /// old ones on one side.
    fn place_that_proves_it_made(&self, new: &[Place<'_>]) -> Option<LineSpan> {
        let in_scope: Vec<&Place<'_>> = new.iter().filter(|place| self.is_in_scope(place)).collect();
        let lines = match (&in_scope[..], new) {
            ([only], _) => only.lines(),
            ([], [only]) => only.lines(),
            _ => return None,
        };
        let changes = differences(self.hunk);
        let adds_code =
            changes.iter().any(|change| !self.hunk.new[change.new.range()].iter().all(|line| is_blank(line)));
        let is_enclosed =
            changes.iter().all(|change| change.old.start > 0 && (change.old.end as usize) < self.hunk.old.len());
        if adds_code || is_enclosed { Some(lines) } else { None }
    }

    fn is_in_scope(&self, place: &Place<'_>) -> bool {
        self.scope.is_some_and(|scope| scope.contains(place.lines().start))
    }

    /// Whether a match is where the edit's pasted line numbers say, or else its headings. Nothing if it has neither.
    fn is_where_expected(&self, found: &Match<'_, '_>) -> Option<bool> {
        if let Some(number) = found.spelling.number {
            let step = found.place.steps.iter().find(|step| step.seen.contains(&number.position))?;
            return Some(self.document.is_as_packed && step.lines.start == number.line);
        }
        self.scope.map(|_| self.is_in_scope(&found.place))
    }

    fn decide(&self, mut old: Vec<Match<'a, '_>>, new: &[Place<'a>]) -> Result<Located<'a>, Fault> {
        let mut made_at = self.made_at;
        if old.iter().any(|found| self.is_where_expected(found) == Some(true)) {
            old.retain(|found| self.is_where_expected(found) == Some(true));
        } else if self.is_where_expected(&old[0]).is_some() {
            // The place that was meant may have been edited already, which leaves only its lookalikes.
            made_at = made_at.or(self.place_that_proves_it_made(new));
        }
        if let Some(made) = new.iter().find(|made| old.iter().all(|found| self.has_grown_into(&found.place, made))) {
            return Ok(Located::AlreadyThere(made.lines()));
        }
        let mut places: Vec<LineSpan> = old.iter().map(|found| found.place.lines()).collect();
        if let Some(made) = made_at {
            let is_made_in_scope = self.scope.is_some_and(|scope| scope.contains(made.start));
            if places.iter().all(|&lines| made.covers(lines)) || (is_made_in_scope && !self.is_in_scope(&old[0].place))
            {
                return Ok(Located::AlreadyThere(made));
            }
            if !places.iter().any(|lines| lines.overlaps(made)) {
                places.push(made);
            }
        }
        if places.len() > 1 {
            return Ok(Located::Several(self.several(places)));
        }
        let Match { spelling, place } = old.remove(0);
        if let Some(scope) = self.scope.filter(|scope| !scope.overlaps(place.lines())) {
            let message = "The old lines of an edit are not in the definition that its `@@` line names, but elsewhere.";
            return Err(Fault::new(message).quoting(&self.document.text, scope, 0));
        }
        match spelling.doubt {
            Some(doubt) => Err(Fault::new(doubt).quoting(&self.document.text, place.lines(), 0)),
            None => Ok(Located::At(spelling.hunk.clone(), place)),
        }
    }

    /// Whether the old lines are there only as a part of the new ones, as they are after an edit that adds to them.
    fn has_grown_into(&self, old: &Place<'_>, new: &Place<'_>) -> bool {
        let lines = old.lines();
        if !new.lines().covers(lines) {
            return false;
        }
        let hidden_by_old = old.hidden_bytes_in(lines, &self.document.text);
        let hidden_by_new = new.hidden_bytes_in(lines, &self.document.text);
        hidden_by_new < hidden_by_old || (hidden_by_new == hidden_by_old && new.lines() != lines)
    }

    fn several(&self, mut places: Vec<LineSpan>) -> Fault {
        places.sort_unstable();
        let mut fault = Fault::new(format!(
            "The edit that starts with `{}` could be for {} places. Add lines around it that only one of them has.",
            first_code(&self.hunk.old),
            places.len()
        ));
        for &lines in places.iter().take(MOST_PLACES_QUOTED) {
            fault = fault.quoting(&self.document.text, lines, 3);
        }
        fault
    }

    /// The edit counts as made only if nothing elsewhere looks more like what the model set out to copy.
    fn without_old_lines(&self, plainest: &Hunk) -> Located<'a> {
        let text = &self.document.text;
        if let Some(made) = self.made_at {
            let likeness_of = |start| likeness_at(text, start, &plainest.old);
            let is_apart = |&start: &u32| !LineSpan::new(start, start + plainest.old.len() as u32).overlaps(made);
            let elsewhere = nearest_start_outside(text, &plainest.old, made).filter(is_apart).map_or(0.0, likeness_of);
            let is_miscopied = elsewhere >= LIKENESS_OF_A_COPY && elsewhere > likeness_of(made.start);
            if !is_miscopied {
                return Located::AlreadyThere(made);
            }
        }
        let is_in_file = |line: &str| text.lines().any(|own| own.trim_start().starts_with(line.trim()));
        let missing = plainest.old.iter().position(|line| !is_in_file(line));
        let what_differs = match missing {
            Some(position) => format!("It has no line `{}`.", shortened(plainest.old[position].trim())),
            None => "Each must be a whole line, in the file's order, with none left out.".to_owned(),
        };
        let fault = Fault::new(format!(
            "The old lines of the edit that starts with `{}` are not in the file. {what_differs}",
            first_code(&plainest.old)
        ));
        let Some(lines) = nearest_lines(text, &plainest.old) else { return Located::Nowhere(fault) };
        // A quote is short, so that of a long edit starts a little above the line that differs.
        let skipped = (missing.unwrap_or(0) as u32).saturating_sub(10).min(lines.len() - 1);
        Located::Nowhere(fault.quoting(text, LineSpan::new(lines.start + skipped, lines.end), 3))
    }
}

fn first_code(lines: &[String]) -> String {
    shortened(lines.iter().find(|line| !is_blank(line)).map_or("", |line| line.trim()))
}

/// The lines from a hunk's last heading to the next definition after it, if each heading names one definition.
fn scope_of(document: &Document, headings: &[String]) -> Option<LineSpan> {
    let outline = document.outline();
    let mut scope = None;
    for heading in headings {
        let within = scope.unwrap_or(document.all_lines());
        let mut named = outline.definitions.iter().filter(|definition| {
            within.covers(definition.header) && starts_with_heading(document.text.line(definition.name_line), heading)
        });
        let definition = named.next()?;
        if named.next().is_some() {
            return None;
        }
        let next = outline.definitions.iter().find(|other| other.lines.start >= definition.lines.end);
        scope = Some(LineSpan::new(definition.lines.start, next.map_or(within.end, |next| next.header.start)));
    }
    scope
}

/// A heading may be cut short, but `def save` is not the heading of `def save_all`.
fn starts_with_heading(line: &str, heading: &str) -> bool {
    let rest = line.trim_start().strip_prefix(heading);
    rest.is_some_and(|rest| !rest.starts_with(|next: char| next.is_alphanumeric() || next == '_'))
}
