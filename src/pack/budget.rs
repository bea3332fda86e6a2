//! Finds the fullest pack of some candidates whose chunks, counted exactly, stay within a budget.
//!
//! Budgeted selection goes by estimates, so a pack can come out over its budget or well under it. Each try therefore
//! renders and counts its pack, and scales the allowance for the next try by how far it missed. The allowance is the
//! number of estimated tokens that a selection may spend.

use super::ratio::pack_at_ratio;
use super::render::document;
use super::{RenderedPack, estimates};
use crate::base::error::{Error, Limit, Result};
use crate::base::warning::Warning;
use crate::index::TreeIndex;
use crate::pack::request::{Limits, Request};
use crate::pack::select::{BudgetedSelection, CandidateList};

/// A pack that has this share of its budget is not worth another try.
const FULL_ENOUGH: f64 = 0.99;
/// After this many tries, the fullest pack that fits will do. The search goes on only if none has fitted.
const TRIES_TO_FILL: i32 = 4;
/// The allowance after try n is multiplied by this to the power of n squared, which aims 0.3% low after the first try,
/// 1.2% after the second and 2.7% after the third. The margin keeps growing, so the search ends.
const SAFETY_FACTOR: f64 = 0.997;

/// Packs as many of the candidates as `budget` has room for, which is in the model's tokens.
pub(super) fn pack_within_budget<'a>(
    index: &'a TreeIndex,
    request: &Request,
    limits: Limits,
    list: &CandidateList,
    budget: Option<usize>,
) -> Result<RenderedPack<'a>> {
    let counted_budget = budget.map(|budget| request.counted(budget));
    let packer = CandidatePacker { index, request, limits, list, counted_budget };
    let Some(given) = budget else {
        return packer.render(&BudgetedSelection::within(index, list, u32::MAX));
    };
    let budget = request.counted(given);
    if let Some(pack) = packer.fullest_within(budget)? {
        return Ok(pack);
    }
    let least = packer.render(&BudgetedSelection::least(index, list))?;
    let tokens = least.document_tokens();
    if tokens > budget {
        return Err(Error::LimitTooSmall { limit: Limit::Budget, given, smallest: request.uncounted(tokens) });
    }
    Ok(least)
}

/// What stays the same from one try to the next.
struct CandidatePacker<'a, 'request> {
    index: &'a TreeIndex,
    request: &'request Request,
    limits: Limits,
    list: &'request CandidateList,
    /// The budget as the manifest states it.
    counted_budget: Option<usize>,
}

impl<'a> CandidatePacker<'a, '_> {
    /// The fullest pack that was found within `budget` counted tokens, unless no selection at all fits by estimate.
    fn fullest_within(&self, budget: usize) -> Result<Option<RenderedPack<'a>>> {
        let prompt =
            document::prompt_tokens(self.request.format, self.request.prompt.as_deref(), self.index.encoding()) as f64;
        let room = budget as f64 - prompt;
        let mut allowance = self.first_allowance(room);
        let mut fullest = None;
        let mut fullest_tokens = 0;
        for tries in 1.. {
            let selection = BudgetedSelection::within(self.index, self.list, allowance as u32);
            if selection.is_empty() {
                break;
            }
            let pack = self.render(&selection)?;
            let tokens = pack.document_tokens();
            let fits = tokens <= budget;
            if fits && (fullest.is_none() || tokens > fullest_tokens) {
                fullest = Some(pack);
                fullest_tokens = tokens;
            }
            let is_full = selection.is_complete() || tokens as f64 >= budget as f64 * FULL_ENOUGH;
            let has_tried_enough = tries >= TRIES_TO_FILL && fullest.is_some();
            if (fits && is_full) || has_tried_enough {
                break;
            }
            // The prompt's size is fixed, so only the rest is scaled. If 900 estimated tokens came out as 1,200, and
            // there is room for 1,000, the next try may spend 750.
            let scaled = f64::from(selection.tokens_spent()) * room / (tokens as f64 - prompt);
            allowance = scaled * SAFETY_FACTOR.powi(tries * tries);
            if !fits {
                // However narrow the miss was, the next selection must be smaller than this one.
                allowance -= 1.0;
            }
        }
        Ok(fullest)
    }

    /// The tokens for code that `room` leaves beside one chunk's frame and the list of what that code uses.
    fn first_allowance(&self, room: f64) -> f64 {
        let uses_share = f64::from(self.list.uses_percent) / 100.0;
        (room - f64::from(estimates::CHUNK_WITH_ONE_PART)) / (1.0 + uses_share)
    }

    fn render(&self, budgeted: &BudgetedSelection<'_>) -> Result<RenderedPack<'a>> {
        let mut selection = budgeted.to_selection(self.request)?;
        // The budget is for the chunks alone, so no licence is moved out of them to the index page.
        let room_for_licences = 0;
        selection.refine(self.index, self.request, room_for_licences)?;
        let mut pack = pack_at_ratio(self.index, self.request, self.limits, selection)?;
        pack.manifest.budget = self.counted_budget;
        pack.warnings.extend_from_slice(&self.list.warnings);
        if let Some(note) = budgeted.cut_patch_note(&pack.manifest.shortfalls) {
            pack.warnings.push(Warning::PatchCut { note });
        }
        Ok(pack)
    }
}
