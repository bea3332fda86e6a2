//! Shrinks a pack to a share of its size by folding bodies.

use super::Pack;
use crate::select::Selection;
use crate::{Error, Index, Limits, Request, Result};

impl<'a> Pack<'a> {
    /// Packs a selection, with as few bodies folded as the request's ratio needs.
    pub(super) fn shrunk(index: &'a Index, request: &Request, limits: Limits, selection: Selection) -> Result<Self> {
        let Some(ratio) = request.keep_ratio else { return Self::of(index, request, limits, selection) };
        if !(ratio > 0.0 && ratio <= 1.0) {
            return Err(Error::Invalid(format!(
                "--keep-ratio {ratio} is not a share; give one above 0 and at most 1, such as 0.6"
            )));
        }
        let mut pack = Self::of(index, request, limits, selection.clone())?;
        let (full, folds) = (pack.manifest.tokens(), selection.folds(index)?);
        let (target, mut folded) = ((full as f64 * ratio) as usize, 0);
        while pack.manifest.tokens() > target && folded < folds.len() {
            // A fold also saves on the list of uses, so each round aims a little short. The last few tokens are not
            // worth a round each.
            let mut to_save = ((pack.manifest.tokens() - target) * 9 / 10).max(full / 200).max(1) as i64;
            while to_save > 0 && folded < folds.len() {
                to_save -= i64::from(folds[folded].saving);
                folded += 1;
            }
            pack = Self::of(index, request, limits, selection.with_folds(&folds[..folded]))?;
        }
        if pack.manifest.tokens() > target {
            let least = (pack.manifest.tokens() as f64 / full as f64 * 100.0).ceil() / 100.0;
            pack.warnings.push(format!(
                "--keep-ratio {ratio} cannot be met without dropping definitions; the smallest ratio is {least}"
            ));
        }
        Ok(pack)
    }
}
