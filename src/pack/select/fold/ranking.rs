//! The order in which bodies are folded to make a selection smaller.

use rayon::prelude::*;

use super::{DocLine, fold_body};
use crate::base::error::Result;
use crate::base::id::{Id, LocalId};
use crate::index::TreeIndex;
use crate::pack::select::regions::has_members;
use crate::pack::select::{Excerpt, Selection, TextEdit};
use crate::syntax::Outline;

/// What stands for a folded body takes about a token for this many bytes.
const BYTES_PER_TOKEN: u32 = 4;
/// About how many tokens stay on the lines of a folded body, beside its replacement.
const TOKENS_AROUND_BODY: u32 = 2;

/// A body that could be folded.
pub(crate) struct RankedFold {
    /// Which of the selection's excerpts it is in.
    pub excerpt_position: usize,
    pub edit: TextEdit,
    /// About how many tokens folding it saves.
    pub saving: u32,
    /// The definition's importance over the square root of the saving, so that a long body goes before a short one of
    /// the same importance.
    loss: f32,
}

/// The folds that could be made, in order of their loss, lowest first. A body that holds other definitions is never
/// folded, since that would hide them.
pub(crate) fn ranked_folds(index: &TreeIndex, selection: &Selection) -> Result<Vec<RankedFold>> {
    let importance = index.importance(&[])?;
    let by_excerpt: Vec<Vec<RankedFold>> = (selection.excerpts.par_iter().enumerate())
        .map(|(position, excerpt)| folds_in(index, excerpt, position, &importance))
        .collect::<Result<_>>()?;
    let mut folds: Vec<RankedFold> = by_excerpt.into_iter().flatten().collect();
    folds.sort_by(|a, b| a.loss.total_cmp(&b.loss));
    Ok(folds)
}

/// `importance` is by file, and then by definition. A file outside the index has none, and is not folded.
fn folds_in(
    index: &TreeIndex,
    excerpt: &Excerpt,
    excerpt_position: usize,
    importance: &[Vec<f32>],
) -> Result<Vec<RankedFold>> {
    let Some(file) = excerpt.id.filter(|file| !importance[file.index()].is_empty()) else { return Ok(Vec::new()) };
    let outline = excerpt.outline();
    let text = index.text(&excerpt.file)?;
    let mut folds = Vec::new();
    for id in LocalId::all(outline.definitions.len()) {
        if has_members(outline, id) {
            continue;
        }
        let Some(edit) = fold_body(outline, &text, id, DocLine::Kept) else { continue };
        if !excerpt.shows(edit.lines) || excerpt.hides(edit.bytes.start) {
            continue;
        }
        let saving = estimated_saving(outline, &edit);
        let loss = importance[file.index()][id.index()] / (saving as f32).sqrt();
        folds.push(RankedFold { excerpt_position, edit, saving, loss });
    }
    Ok(folds)
}

/// It is at least 1, since it is used as a divisor.
fn estimated_saving(outline: &Outline, edit: &TextEdit) -> u32 {
    let replacement = edit.replacement.as_deref().unwrap_or_default();
    let tokens_after = replacement.len() as u32 / BYTES_PER_TOKEN + TOKENS_AROUND_BODY;
    outline.tokens(edit.lines).saturating_sub(tokens_after).max(1)
}
