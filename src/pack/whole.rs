//! Packs the whole tree without its bulk, and makes it smaller if it is over the request's budget.
//!
//! A reduction goes by estimates, so each try renders and counts its pack, and the next try is aimed by how far it
//! missed.

use std::ops::Range;

use super::layout::reading_order;
use super::ratio::pack_at_ratio;
use super::request::{Limits, Request};
use super::select::{Reduction, Selection, estimated_tokens};
use super::{RenderedPack, bulk};
use crate::base::error::{Error, Limit, Result};
use crate::base::warning::Warning;
use crate::index::TreeIndex;
use crate::input::walk::SkipReason;

/// The licences that move from the files to `index.md` take at most one in this many of that page's tokens.
const LICENCE_ROOM_DIVISOR: u32 = 3;
/// A tree whose estimate is this many times its budget is not rendered whole just to learn that it does not fit.
const HOPELESS_FACTOR: u64 = 2;
/// A pack that has this share of its budget is not worth another try.
const FULL_ENOUGH: f64 = 0.98;
/// Each try aims at this share of the budget.
const AIM: f64 = 0.993;
/// After this many tries, the fullest pack that fits will do. The search goes on only if none has fitted.
const TRIES_TO_FILL: usize = 6;

pub(super) fn pack_whole_tree<'a>(index: &'a TreeIndex, request: &Request) -> Result<RenderedPack<'a>> {
    let limits = request.counted_limits()?;
    let bulk = index.bulk();
    let files = index.files_without_bulk();
    index.load_many_outlines(files.iter().copied())?;

    let mut selection = Selection::of_files(index, &reading_order(index, files)?);
    selection.add_commits(index, request)?;
    if !index.options.scope.keep.contains(&SkipReason::Base64) {
        selection.replace_base64(index)?;
    }
    let room_for_licences = if request.with_index { limits.tokens as u32 / LICENCE_ROOM_DIVISOR } else { 0 };
    selection.refine(index, request, room_for_licences)?;
    // Chunks that go out with a budget seldom go with the index page, which is where any other pack names its bulk.
    if request.budget.is_some() && !bulk.is_empty() {
        let notes: Vec<String> = [Some(bulk::note(bulk)), selection.note].into_iter().flatten().collect();
        selection.note = Some(notes.join("\n"));
    }

    let mut pack = match request.budget {
        Some(budget) => pack_within_budget(index, request, limits, &selection, budget)?,
        None => pack_at_ratio(index, request, limits, selection)?,
    };
    pack.manifest.budget = request.budget.map(|budget| request.counted(budget));
    bulk::account_for(&mut pack, bulk)?;
    Ok(pack)
}

/// `given` is the budget in the model's tokens.
fn pack_within_budget<'a>(
    index: &'a TreeIndex,
    request: &Request,
    limits: Limits,
    whole: &Selection,
    given: usize,
) -> Result<RenderedPack<'a>> {
    let budget = request.counted(given);
    let estimate: u64 = whole.excerpts.iter().map(estimated_tokens).sum();
    let mut smallest = usize::MAX;
    if estimate < budget as u64 * HOPELESS_FACTOR || request.keep_ratio.is_some() {
        let pack = pack_at_ratio(index, request, limits, whole.clone())?;
        if pack.document_tokens() <= budget {
            return Ok(pack);
        }
        smallest = pack.document_tokens();
    }

    let reduction = Reduction::new(index, request, whole, budget)?;
    let mut search = AllowanceSearch::new(&reduction, budget);
    let mut fullest: Option<RenderedPack<'a>> = None;
    while let Some(allowance) = search.next_allowance(fullest.is_some()) {
        let pack = pack_at_ratio(index, request, limits, reduction.within(allowance))?;
        let tokens = pack.document_tokens();
        search.record(allowance, tokens);
        smallest = smallest.min(tokens);
        if tokens <= budget && fullest.as_ref().is_none_or(|other| tokens > other.document_tokens()) {
            fullest = Some(pack);
        }
    }
    let Some(mut pack) = fullest else {
        return Err(Error::LimitTooSmall { limit: Limit::Budget, given, smallest: request.uncounted(smallest) });
    };
    pack.warnings.push(Warning::TreeOverBudget);
    Ok(pack)
}

/// Looks for the allowance, which is a number of estimated tokens, whose pack just fits the budget.
///
/// Each guess scales the last one by how far it missed. A guess that is not between the largest allowance that fitted
/// and the smallest that did not is replaced by the middle of the two, so the search always ends.
struct AllowanceSearch {
    budget: usize,
    /// The allowances that are still worth trying.
    open: Range<u64>,
    guess: u64,
    tries: usize,
    is_full: bool,
}

impl AllowanceSearch {
    fn new(reduction: &Reduction<'_>, budget: usize) -> Self {
        let least = reduction.least_tokens();
        let open = least..reduction.whole_tokens().max(least + 1);
        let guess = ((budget as f64 * AIM) as u64).clamp(open.start, open.end - 1);
        Self { budget, open, guess, tries: 0, is_full: false }
    }

    fn next_allowance(&self, has_any_fitted: bool) -> Option<u64> {
        if self.open.is_empty() || self.is_full || (has_any_fitted && self.tries >= TRIES_TO_FILL) {
            return None;
        }
        // Scaling closes in slowly where a note or a prompt is much of the budget, so it gives way to halving.
        if self.open.contains(&self.guess) && self.tries < TRIES_TO_FILL {
            return Some(self.guess);
        }
        Some(self.open.start.midpoint(self.open.end - 1))
    }

    fn record(&mut self, allowance: u64, tokens: usize) {
        self.tries += 1;
        if tokens <= self.budget {
            self.open.start = allowance + 1;
            self.is_full = tokens as f64 >= self.budget as f64 * FULL_ENOUGH;
        } else {
            self.open.end = allowance;
        }
        self.guess = (allowance as f64 * AIM * self.budget as f64 / tokens as f64) as u64;
    }
}
