//! The candidates of a whole tree, for when no task says what matters.

use super::regions::has_members;
use super::{Candidate, CandidateList, Extent};
use crate::base::error::Result;
use crate::base::warning::Warning;
use crate::index::TreeIndex;

/// Adds the most important definitions, and after them every file, in case the budget still has room.
pub(super) fn add_candidates(list: &mut CandidateList, index: &TreeIndex) -> Result<()> {
    for id in index.most_important(&[], usize::MAX)? {
        // A class is not taken whole, since each of its members has its own place in the ranking.
        let is_container = has_members(index.outline(id.file), id.local);
        let extent = if is_container { Extent::Signature } else { Extent::WholeOrSignature };
        list.candidates.push(Candidate::of_definition(index, id, extent));
    }
    for file in index.file_ids() {
        list.candidates.push(Candidate::of_file(index, file, Extent::WholeOrFirstLines));
    }
    list.purposes.push("the most important definitions".to_owned());
    list.warnings.push(Warning::TreeOverBudget);
    Ok(())
}
