//! Makes a pack of the whole tree smaller, by giving up first what a reader will miss least.
//!
//! All that can be given up is one list of `steps`, each with an estimate of what it saves. A smaller selection is made
//! by taking the first so many of them. A file is then shown, perhaps with some bodies folded, or has a short entry in
//! one of the `lists` at the end of the pack, or is left out. The `account` at the top says what was reduced.

mod account;
mod entries;
mod lists;
mod prototypes;
mod steps;

use rayon::prelude::*;

use self::entries::Entry;
use self::prototypes::demote_prototypes;
use self::steps::{Change, Step};
use super::regions::first_lines_within;
use super::{Excerpt, Selection, TextEdit};
use crate::base::error::Result;
use crate::base::span::LineSpan;
use crate::index::TreeIndex;
use crate::input::role::Role;
use crate::pack::estimates;
use crate::pack::layout::Section;
use crate::pack::request::{Detail, Request};

/// The list of what a chunk uses takes at most this share of the budget.
const USES_PERCENT: usize = 5;
/// The first lines of a file are not worth showing if they have fewer tokens than this.
const FEWEST_TOKENS_OF_FIRST_LINES: u64 = 50;
/// The best place to cut a file is sought in the last one in this many of the lines that fit.
const CUT_SEARCH_DIVISOR: u32 = 8;

/// The files that give way together.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Group {
    /// Data, translations and generated files.
    Bulk,
    /// Changelogs, licences and vendored code.
    Records,
    Tests,
    /// Docs and examples.
    Docs,
    /// Settings, schemas, templates and styles.
    Support,
    /// The messages of commits.
    Commits,
    /// The README and the project's manifests.
    Opening,
    Code,
}

impl Group {
    fn of(excerpt: &Excerpt) -> Self {
        let file = &excerpt.file;
        match Section::of(file) {
            Section::Opening => Self::Opening,
            Section::Added => Self::Commits,
            Section::Files(_) if file.entry.named => Self::Code,
            Section::Files(Role::Data | Role::Translation | Role::Generated) => Self::Bulk,
            Section::Files(Role::ChangelogOrLicence | Role::Vendored) => Self::Records,
            Section::Files(Role::Test) => Self::Tests,
            Section::Files(Role::Docs | Role::Example) => Self::Docs,
            Section::Files(Role::Source) if file.is_program() => Self::Code,
            Section::Files(Role::Source | Role::Schema | Role::Configuration) => Self::Support,
        }
    }
}

/// One excerpt of the whole selection, and what can stand for it.
struct ReducibleFile<'a> {
    excerpt: &'a Excerpt,
    group: Group,
    /// About how many tokens its part takes before anything is given up.
    tokens: u64,
    /// It is empty if the file has nothing to list.
    entry: Entry,
}

/// What has become of a file.
#[derive(Clone, Copy, PartialEq)]
enum Form {
    Shown,
    /// Only these first lines are shown.
    Cut(LineSpan),
    Listed,
    LeftOut,
}

/// What the steps so far have done to one file.
#[derive(Clone)]
struct Outcome<'a> {
    form: Form,
    folds: Vec<&'a TextEdit>,
    /// For each row of the file's entry, whether it has been given up.
    is_row_dropped: Vec<bool>,
}

/// The ways to make one selection of the whole tree smaller.
pub(crate) struct Reduction<'a> {
    index: &'a TreeIndex,
    request: &'a Request,
    whole: &'a Selection,
    /// In counted tokens.
    budget: usize,
    files: Vec<ReducibleFile<'a>>,
    steps: Vec<Step>,
}

impl<'a> Reduction<'a> {
    /// `whole` is in the order for reading, and `budget` is in counted tokens.
    pub fn new(index: &'a TreeIndex, request: &'a Request, whole: &'a Selection, budget: usize) -> Result<Self> {
        let importance = index.importance(&[])?;
        let importance_in_lists = demote_prototypes(&whole.excerpts, &importance);
        let reducible = |excerpt: &'a Excerpt| {
            let group = Group::of(excerpt);
            let entry = Entry::of(index, excerpt, group, &importance_in_lists)?;
            Ok(ReducibleFile { excerpt, group, tokens: estimated_tokens(excerpt), entry })
        };
        let files: Vec<ReducibleFile<'a>> = whole.excerpts.par_iter().map(reducible).collect::<Result<_>>()?;
        let steps = steps::in_order(index, &files, &importance, budget as u64)?;
        Ok(Self { index, request, whole, budget, files, steps })
    }

    /// About how many tokens the whole selection takes.
    pub fn whole_tokens(&self) -> u64 {
        self.files.iter().map(|file| file.tokens).sum()
    }

    /// About how many tokens are left when every step is taken.
    pub fn least_tokens(&self) -> u64 {
        self.whole_tokens().saturating_sub(self.steps.iter().map(|step| step.saving).sum())
    }

    /// The selection that the fewest steps bring down to about this many tokens.
    pub fn within(&self, tokens: u64) -> Selection {
        let outcomes = self.outcomes(self.whole_tokens().saturating_sub(tokens));
        let mut excerpts = Vec::new();
        for (file, outcome) in self.files.iter().zip(&outcomes) {
            excerpts.extend(shown_excerpt(file.excerpt, outcome));
        }
        excerpts.extend(lists::write(self.index, &self.files, &outcomes, self.budget));

        // One document has the signature of all that it uses, for as long as it has any.
        let uses_percent = if self.request.is_one_document() { 0 } else { USES_PERCENT };
        let account = account::of(&self.files, &outcomes, self.request);
        let note = match &self.whole.note {
            Some(earlier) => format!("{earlier}\n{}", account.note),
            None => account.note,
        };
        Selection {
            excerpts,
            is_partial: true,
            is_in_reading_order: true,
            note: Some(note),
            shortfalls: account.shortfalls,
            uses_cap: Some((self.budget * uses_percent / 100) as u32),
            licences: self.whole.licences.clone(),
            ..Selection::default()
        }
    }

    /// Takes steps until they have saved this many tokens.
    fn outcomes(&self, mut to_save: u64) -> Vec<Outcome<'_>> {
        let mut outcomes = Vec::with_capacity(self.files.len());
        for file in &self.files {
            let is_row_dropped = vec![false; file.entry.rows.len()];
            outcomes.push(Outcome { form: Form::Shown, folds: Vec::new(), is_row_dropped });
        }
        for step in &self.steps {
            if to_save == 0 {
                break;
            }
            let outcome = &mut outcomes[step.file];
            match &step.change {
                Change::Fold(edit) => outcome.folds.push(edit),
                Change::DropRow(row) => outcome.is_row_dropped[*row] = true,
                Change::List => outcome.form = self.form_after(step, to_save, outcome, Form::Listed),
                Change::LeaveOut => outcome.form = self.form_after(step, to_save, outcome, Form::LeftOut),
            }
            to_save = to_save.saturating_sub(step.saving);
        }
        outcomes
    }

    /// The last step may save far more than is needed, as with a long changelog. Its file then keeps its first lines,
    /// unless it is code, whose later signatures would be lost.
    fn form_after(&self, step: &Step, to_save: u64, outcome: &Outcome<'_>, reduced: Form) -> Form {
        let file = &self.files[step.file];
        let spare = step.saving.saturating_sub(to_save);
        let has_signatures = file.group == Group::Code && !file.entry.rows.is_empty();
        if spare < FEWEST_TOKENS_OF_FIRST_LINES || outcome.form != Form::Shown || has_signatures {
            return reduced;
        }
        let outline = file.excerpt.outline();
        let fitting = first_lines_within(outline, outline.lines(), spare as u32);
        let ends = (fitting.end - fitting.end / CUT_SEARCH_DIVISOR..=fitting.end).rev();
        match ends.min_by_key(|&line| outline.cut_costs.get(line as usize)) {
            Some(end) if end > 0 => Form::Cut(LineSpan::new(0, end)),
            _ => reduced,
        }
    }
}

fn shown_excerpt(whole: &Excerpt, outcome: &Outcome<'_>) -> Option<Excerpt> {
    if matches!(outcome.form, Form::Listed | Form::LeftOut) {
        return None;
    }
    let mut excerpt = whole.clone();
    if let Form::Cut(lines) = outcome.form {
        excerpt.spans = vec![lines];
        excerpt.edits.retain(|edit| lines.covers(edit.lines));
    }
    if !outcome.folds.is_empty() {
        excerpt.add_edits(outcome.folds.iter().copied().cloned());
        excerpt.detail = Detail::Mixed;
    }
    Some(excerpt)
}

/// About how many tokens an excerpt of a whole file takes, with its frame.
pub(crate) fn estimated_tokens(excerpt: &Excerpt) -> u64 {
    let lines = excerpt.outline().lines();
    u64::from(estimates::part_frame(excerpt.file.path()) + tokens_as_edited(excerpt, lines))
}

/// About how many tokens some lines take once the excerpt's edits are made.
fn tokens_as_edited(excerpt: &Excerpt, lines: LineSpan) -> u32 {
    let outline = excerpt.outline();
    let first = excerpt.edits.partition_point(|edit| edit.lines.start < lines.start);
    let mut tokens = outline.tokens(lines);
    for edit in excerpt.edits[first..].iter().take_while(|edit| edit.lines.end <= lines.end) {
        tokens = tokens.saturating_sub(outline.tokens(edit.lines).saturating_sub(tokens_left_by(edit)));
    }
    tokens
}

/// About how many tokens stay on the lines of an edit.
fn tokens_left_by(edit: &TextEdit) -> u32 {
    match &edit.replacement {
        Some(replacement) => estimates::name(replacement) + estimates::REST_OF_EDITED_LINES,
        None => 0,
    }
}
