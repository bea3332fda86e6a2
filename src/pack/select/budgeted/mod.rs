//! Budgeted selection: takes candidates in order for as long as a budget of tokens lasts.
//!
//! This is the greedy method for the knapsack problem. A candidate that does not fit is cut down or passed over, and
//! later ones are still tried. Each pays only its marginal cost, which is what it adds to those taken before it. The
//! costs are estimates, so `pack::budget` counts the finished pack and selects again if it has missed.

mod account;
mod cost;
mod taken;

use std::sync::Arc;

use rustc_hash::FxHashMap;

use self::cost::{MarginalCost, marginal_cost};
use self::taken::{Addition, TakenLines};
use super::candidate_list::is_attachment;
use super::conditions::{enclosing_conditions, statement_around};
use super::context::ContextIndex;
use super::diff::{self, FittedPatch};
use super::listing::Listing;
use super::regions::first_lines_within;
use super::{Candidate, CandidateList, Excerpt, Extent, Selection};
use crate::base::error::Result;
use crate::base::id::FileId;
use crate::base::span::LineSpan;
use crate::index::{IndexedFile, TreeIndex};
use crate::pack::estimates;
use crate::pack::request::Request;

/// When a candidate's first lines do not fit with their frame, the next try is shorter by their number divided by this,
/// rounded up. So 160 lines are followed by 150, and 10 by 9.
const LINES_PER_DROPPED_LINE: u32 = 16;

/// Each text of a patch's overview may take this share of the budget before the patch's impact has its turn.
const OVERVIEW_PERCENT: u64 = 8;

/// What has been taken from a list of candidates, and what is left of the budget.
pub(crate) struct BudgetedSelection<'a> {
    index: &'a TreeIndex,
    list: &'a CandidateList,
    /// As much of the list's patch as there was room for.
    patch: Option<FittedPatch<'a>>,
    /// The files that have a part of their own, in the order of each one's best candidate.
    files_with_parts: Vec<FileId>,
    taken: FxHashMap<FileId, TakenLines>,
    /// The number of entries taken of each listing, by its placeholder.
    listed: FxHashMap<FileId, usize>,
    /// For each file that has had a candidate priced.
    contexts: FxHashMap<FileId, ContextIndex>,
    runners_up: Option<Arc<IndexedFile>>,
    tokens_left: u32,
    tokens_spent: u32,
    has_refused_any: bool,
}

impl<'a> BudgetedSelection<'a> {
    /// Takes the patch, and then each candidate that about this many tokens still have room for.
    pub fn within(index: &'a TreeIndex, list: &'a CandidateList, tokens: u32) -> Self {
        let mut selection = Self::empty(index, list, tokens);
        if let Some(patch) = &list.patch {
            let overview_share = (u64::from(tokens) * OVERVIEW_PERCENT / 100) as u32;
            // No other code is worth a line of the change itself, so a patch that is cut gets only its overview.
            if patch.tokens() > tokens {
                selection.take_overview(&patch.overview, overview_share);
                match diff::fit_patch(patch, selection.tokens_left) {
                    Some(fitted) => selection.take_patch(fitted),
                    None => selection = Self::empty(index, list, tokens),
                }
                selection.has_refused_any = true;
                return selection;
            }
            selection.take_patch(FittedPatch::whole(patch));
            selection.take_overview(&patch.overview, overview_share);
        }
        let room_for_runners_up = list.runners_up.as_ref().map_or(0, |rows| rows.room_in(selection.tokens_left));
        selection.tokens_left -= room_for_runners_up;
        for &candidate in &list.candidates {
            if selection.try_take(candidate) {
                selection.take_statement_around(candidate);
            } else {
                selection.has_refused_any = true;
                selection.take_fallback(candidate);
            }
        }
        selection.tokens_left += room_for_runners_up;
        selection.take_runners_up(room_for_runners_up);
        selection
    }

    /// The least that is worth showing, whatever it costs: a notice of how large the patch is, or else a signature or a
    /// line of the best candidate.
    pub fn least(index: &'a TreeIndex, list: &'a CandidateList) -> Self {
        let mut selection = Self::empty(index, list, u32::MAX);
        if let Some(patch) = &list.patch {
            selection.take_patch(diff::least_of_patch(patch));
        } else if let Some(&best) = list.candidates.first() {
            selection.try_take(least_of(best));
        }
        selection
    }

    fn empty(index: &'a TreeIndex, list: &'a CandidateList, tokens: u32) -> Self {
        Self {
            index,
            list,
            patch: None,
            files_with_parts: Vec::new(),
            taken: FxHashMap::default(),
            listed: FxHashMap::default(),
            contexts: FxHashMap::default(),
            runners_up: None,
            tokens_left: tokens,
            tokens_spent: 0,
            has_refused_any: false,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.patch.is_none() && self.files_with_parts.is_empty()
    }

    /// Whether everything was taken as it was asked for, so that a larger budget would add nothing.
    pub fn is_complete(&self) -> bool {
        !self.has_refused_any
    }

    /// The estimated cost of all that was taken.
    pub fn tokens_spent(&self) -> u32 {
        self.tokens_spent
    }

    /// What was taken, as excerpts: the patch after its overview, and then the files and the listings, best first.
    pub fn to_selection(&self, request: &Request) -> Result<Selection> {
        let mut selection = Selection { is_partial: true, ..Selection::default() };
        let mut shown_lines = self.widened_hunks();
        let overview = self.list.patch.as_ref().map_or(&[][..], |patch| &patch.overview);
        let (before_patch, after_patch): (Vec<FileId>, Vec<FileId>) =
            self.files_with_parts.iter().partition(|&&file| overview.iter().any(|text| text.file == file));

        for file in before_patch {
            self.add_part(&mut selection, &mut shown_lines, file, request)?;
        }
        if let Some(fitted) = &self.patch {
            selection.excerpts.push(Excerpt::whole(None, Arc::new(fitted.to_file(&self.widened_hunks()))));
        }
        for file in after_patch {
            self.add_part(&mut selection, &mut shown_lines, file, request)?;
        }
        selection.excerpts.extend(self.runners_up.clone().map(|file| Excerpt::whole(None, file)));
        let uses_cap = u64::from(self.tokens_spent) * u64::from(self.list.uses_percent) / 100;
        selection.uses_cap = Some(uses_cap as u32);
        selection.shortfalls = self.shortfalls(&shown_lines, request);
        selection.note = self.note(&selection.shortfalls, request.interface);
        Ok(selection)
    }

    /// Adds the excerpt of a file or of a listing, and adds a file's lines to `shown_lines`.
    fn add_part(
        &self,
        selection: &mut Selection,
        shown_lines: &mut FxHashMap<FileId, Vec<LineSpan>>,
        file: FileId,
        request: &Request,
    ) -> Result<()> {
        if let Some(listing) = self.list.listing(file) {
            let written = listing.write_first(self.listed[&file], self.index, request.comments)?;
            selection.excerpts.push(written.excerpt);
            selection.quoted.extend(written.quoted);
            return Ok(());
        }
        let excerpt = self.excerpt(file)?;
        shown_lines.insert(file, LineSpan::union([excerpt.unedited_lines(), excerpt.in_patch.clone()].concat()));
        // A later candidate can join all of a file's own lines to a hunk, and then the patch shows them.
        let is_all_in_patch = excerpt.spans.is_empty() && self.taken[&file].has_hunks();
        if !is_all_in_patch {
            selection.excerpts.push(excerpt);
        }
        Ok(())
    }

    /// Takes the first lines of each text, for up to `share` tokens each.
    fn take_overview(&mut self, overview: &[Candidate], share: u32) {
        for &text in overview {
            let held_back = self.tokens_left.saturating_sub(share);
            self.tokens_left -= held_back;
            if !self.try_take(text) {
                self.take_first_lines(text);
            }
            self.tokens_left += held_back;
        }
    }

    /// Takes as many of a listing's first `wanted` entries as there is room for, and says whether that is all of them.
    fn take_entries(&mut self, listing: &Listing, wanted: usize) -> bool {
        let before = self.listed.get(&listing.placeholder).copied().unwrap_or(0);
        let paid = listing.tokens_of_first(before);
        let count = listing.count_within(paid.saturating_add(self.tokens_left)).min(wanted);
        if count > before {
            self.spend(listing.tokens_of_first(count) - paid);
            if self.listed.insert(listing.placeholder, count).is_none() {
                self.files_with_parts.push(listing.placeholder);
            }
        }
        count == wanted
    }

    fn take_runners_up(&mut self, room: u32) {
        let Some(rows) = self.list.runners_up.as_ref().filter(|_| !self.is_empty()) else { return };
        let is_shown = |file, lines: Option<LineSpan>| match (self.taken.get(&file), lines) {
            (Some(taken), Some(lines)) => taken.includes(Addition::Lines(lines)),
            (taken, None) => taken.is_some(),
            (None, Some(_)) => false,
        };
        if let Some(file) = rows.write(self.index, room, is_shown) {
            let tokens = estimates::part_frame(file.path()) + file.outline().tokens(file.outline().lines());
            self.spend(tokens.min(room));
            self.runners_up = Some(Arc::new(file));
        }
    }

    /// Takes some lines and the conditions around them, if there is surely room for all of those.
    fn try_take_under_conditions(&mut self, candidate: Candidate) -> bool {
        let outline = self.index.outline(candidate.file);
        if outline.tokens(candidate.lines) > self.tokens_left {
            return false;
        }
        // If the file has changed, that is reported when its excerpt is made.
        let Ok(text) = self.index.text(self.index.file(candidate.file)) else { return false };
        let conditions = enclosing_conditions(outline, &text, candidate.lines);
        let held_back: u32 = conditions.iter().map(|&lines| outline.tokens(lines) + estimates::GAP).sum();
        let Some(room) = self.tokens_left.checked_sub(held_back) else { return false };
        self.tokens_left = room;
        let is_taken = self.try_take(candidate.with_extent(Extent::Whole));
        self.tokens_left += held_back;
        for lines in conditions.into_iter().filter(|_| is_taken) {
            self.try_take(Candidate::of_lines(candidate.file, lines, Extent::Whole));
        }
        is_taken
    }

    /// A definition that stands in an `if`, or in a group such as Go's `const (`, would mislead without it.
    fn take_statement_around(&mut self, candidate: Candidate) {
        let Some(id) = candidate.definition else { return };
        let file = self.list.file(self.index, candidate.file);
        let outline = file.outline();
        if outline.definition(id).parent.is_some() || outline.language().is_none() || !outline.regions.is_empty() {
            return;
        }
        let Ok(text) = self.index.text(file) else { return };
        for lines in statement_around(outline, &text, id) {
            if !self.try_take(Candidate::of_lines(candidate.file, lines, Extent::Whole)) {
                self.has_refused_any = true;
            }
        }
    }

    fn take_patch(&mut self, fitted: FittedPatch<'a>) {
        self.spend(fitted.tokens);
        for shown in fitted.lines_shown() {
            self.taken.insert(shown.file, TakenLines::of_hunks(shown.hunks));
        }
        self.patch = Some(fitted);
    }

    /// Takes a candidate if the budget has room for it, and says whether it is now shown.
    fn try_take(&mut self, candidate: Candidate) -> bool {
        // The patch is paid for before any candidate, so the empty candidate that holds its place adds nothing.
        let is_patch_placeholder = self.list.patch.as_ref().is_some_and(|patch| patch.placeholder == candidate.file);
        if is_patch_placeholder {
            return true;
        }
        if let Some(listing) = self.list.listing(candidate.file) {
            return self.take_entries(listing, candidate.lines.end as usize);
        }
        if self.would_stand_alone(candidate) {
            return false;
        }
        if candidate.extent == Extent::UnderConditions {
            return self.try_take_under_conditions(candidate);
        }
        let file = self.list.file(self.index, candidate.file);
        let nothing_taken = TakenLines::default();
        let taken = self.taken.get(&candidate.file).unwrap_or(&nothing_taken);
        let addition = Addition::of(file.outline(), candidate);
        if taken.includes(addition) {
            return true;
        }
        let context = self.contexts.entry(candidate.file).or_insert_with(|| ContextIndex::new(file.outline()));
        let Some(cost) = marginal_cost(file, context, taken, addition, self.tokens_left) else { return false };
        self.take(candidate.file, addition, cost);
        true
    }

    /// Whether the candidate needs other lines of its file beside it, and they were not taken.
    fn would_stand_alone(&self, candidate: Candidate) -> bool {
        let taken = self.taken.get(&candidate.file);
        let is_taken = |line| taken.is_some_and(|taken| taken.includes(Addition::Lines(LineSpan::line(line))));
        match candidate.extent {
            Extent::BesideOthers => taken.is_none(),
            Extent::BetweenOthers => !is_taken(candidate.lines.start - 1) || !is_taken(candidate.lines.end),
            _ => false,
        }
    }

    fn take(&mut self, file: FileId, addition: Addition, cost: MarginalCost) {
        self.spend(cost.tokens);
        let taken = self.taken.entry(file).or_default();
        if cost.opens_part {
            taken.has_part = true;
            self.files_with_parts.push(file);
        }
        taken.repeated.extend(cost.new_repeats);
        taken.add(addition);
    }

    /// Takes what will do instead of a candidate that does not fit, if anything will.
    fn take_fallback(&mut self, candidate: Candidate) {
        match candidate.extent {
            Extent::WholeOrSignature if candidate.definition.is_some() => {
                self.try_take(candidate.with_extent(Extent::Signature));
            }
            Extent::WholeOrFirstLines => self.take_first_lines(candidate),
            _ => {}
        }
    }

    /// Starts from the most lines whose code alone fits, and drops some until their frame fits too.
    fn take_first_lines(&mut self, candidate: Candidate) {
        let outline = self.list.file(self.index, candidate.file).outline();
        // All of the lines together have just been refused.
        let all_but_last = LineSpan::new(candidate.lines.start, candidate.lines.end.saturating_sub(1));
        let mut lines = first_lines_within(outline, all_but_last, self.tokens_left);
        while !lines.is_empty() {
            if self.try_take(Candidate::of_lines(candidate.file, lines, Extent::Whole)) {
                return;
            }
            lines.end -= lines.len().div_ceil(LINES_PER_DROPPED_LINE);
        }
    }

    fn spend(&mut self, tokens: u32) {
        self.tokens_left -= tokens;
        self.tokens_spent += tokens;
    }

    /// The lines of each changed file that the patch is to show.
    fn widened_hunks(&self) -> FxHashMap<FileId, Vec<LineSpan>> {
        let mut widened = FxHashMap::default();
        for (&file, taken) in &self.taken {
            widened.insert(file, taken.widened_hunks());
        }
        widened
    }

    fn excerpt(&self, id: FileId) -> Result<Excerpt> {
        let file = self.list.file(self.index, id);
        let text = self.index.text(file)?;
        let id_in_index = if is_attachment(self.index, id) { None } else { Some(id) };
        Ok(self.taken[&id].to_excerpt(id_in_index, file, &text))
    }
}

/// A definition's bare signature, or the first line of any other candidate.
fn least_of(candidate: Candidate) -> Candidate {
    if candidate.definition.is_some() {
        return candidate.with_extent(Extent::BareSignature);
    }
    let LineSpan { start, end, .. } = candidate.lines;
    Candidate::of_lines(candidate.file, LineSpan::new(start, end.min(start + 1)), Extent::Whole)
}
