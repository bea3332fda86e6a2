//! The candidates of a focus: the files and definitions that it names, and then their neighbours.

use rustc_hash::FxHashSet;

use super::neighbours::add_neighbours;
use super::regions::definitions_within;
use super::{Candidate, CandidateList, Extent};
use crate::base::error::Result;
use crate::index::{LookupResult, TreeIndex};
use crate::syntax::Outline;

pub(super) fn add_candidates(list: &mut CandidateList, index: &TreeIndex, names: &[String]) -> Result<()> {
    let mut targets = Vec::new();
    for name in names {
        targets.extend(named_candidates(index, name, Extent::Whole)?);
    }
    add_targets(list, index, &targets);
    add_neighbours(list, index, &targets, &FxHashSet::default())?;
    list.purposes.push(format!("{}, with what it uses and what uses it", names.join(", ")));
    Ok(())
}

/// A candidate for each file or definition that a path or a name stands for.
pub(crate) fn named_candidates(index: &TreeIndex, name: &str, extent: Extent) -> Result<Vec<Candidate>> {
    Ok(match index.look_up(name)? {
        LookupResult::Files(files) => {
            index.load_outlines(files.iter().copied())?;
            files.into_iter().map(|file| Candidate::of_file(index, file, extent)).collect()
        }
        LookupResult::Definitions(ids) => {
            ids.into_iter().map(|id| Candidate::of_definition(index, id, extent)).collect()
        }
    })
}

/// Adds each target whole, and then what stands in for those that do not fit. A target without members gives its
/// first lines. Any other gives the signatures of its members, and then those members whole.
///
/// The stand-ins of a target that does fit cost nothing, since their lines are already taken.
pub(super) fn add_targets(list: &mut CandidateList, index: &TreeIndex, targets: &[Candidate]) {
    let mut first_lines = Vec::new();
    let mut members = Vec::new();
    for &target in targets {
        let own_members = members_of(list.file(index, target.file).outline(), target);
        if own_members.is_empty() {
            first_lines.push(target.with_extent(Extent::WholeOrFirstLines));
        }
        members.extend(own_members);
    }
    list.candidates.extend(targets);
    list.candidates.extend(first_lines);
    list.candidates.extend(members.iter().map(|member| member.with_extent(Extent::Signature)));
    list.candidates.extend(members);
}

/// The definitions inside a target, at any depth, each as a candidate to be shown whole.
fn members_of(outline: &Outline, target: Candidate) -> Vec<Candidate> {
    let mut members = Vec::new();
    for id in definitions_within(outline, target.lines) {
        if target.definition != Some(id) {
            let lines = outline.definition(id).lines;
            members.push(Candidate { file: target.file, lines, definition: Some(id), extent: Extent::Whole });
        }
    }
    members
}
