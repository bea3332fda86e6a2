//! The candidates of a focus: the files and definitions that it names, a line for each of their implementations and
//! uses, and then the bodies of their neighbours.

use super::command::Command;
use super::focus_uses::FocusUses;
use super::listing::Listing;
use super::neighbours::add_neighbours;
use super::regions::definitions_within;
use super::shortfall::RequiredLines;
use super::{Candidate, CandidateList, Extent};
use crate::base::error::Result;
use crate::index::{LookupResult, TreeIndex};
use crate::syntax::Outline;

/// One of the names of a focus.
struct FocusName<'a> {
    name: &'a str,
    targets: Vec<Candidate>,
}

pub(super) fn add_candidates(list: &mut CandidateList, index: &TreeIndex, names: &[String]) -> Result<()> {
    let mut focus: Vec<FocusName<'_>> = Vec::new();
    for name in names.iter().map(|name| name.trim()) {
        if focus.iter().all(|earlier| earlier.name != name) {
            focus.push(FocusName { name, targets: named_candidates(index, name, Extent::Whole)? });
        }
    }
    let targets: Vec<Candidate> = focus.iter().flat_map(|one| one.targets.iter().copied()).collect();
    let stand_ins = StandIns::of(list, index, &targets);
    list.candidates.extend(&targets);
    list.candidates.extend(stand_ins.first_lines.iter().filter_map(|&target| signature_of(target)));
    list.candidates.extend(stand_ins.member_signatures());

    let mut relatives = Vec::new();
    let mut use_sites = Vec::new();
    let mut listed = Vec::new();
    for one in &focus {
        let found = FocusUses::find(index, one.name, &one.targets)?;
        if found.groups.is_empty() {
            continue;
        }
        use_sites.extend(found.use_sites());
        relatives.extend(found.relatives.iter().map(|&id| Candidate::of_definition(index, id, Extent::Whole)));
        let qualifier = if focus.len() == 1 { String::new() } else { format!(" of {}", one.name) };
        let listing = Listing::new(list, index, format!("(uses of {})", one.name), qualifier, found.groups);
        list.candidates.push(listing.urgent_entries());
        listed.push(ListedName { name: one.name, position: list.listings.len(), has_members: found.has_members });
        list.listings.push(listing);
    }

    list.candidates.extend(stand_ins.first_lines);
    list.candidates.extend(stand_ins.members);
    let tokens = list.tokens_so_far(index);
    for FocusName { name, targets } in focus {
        let command = Command::focus(index, name, tokens);
        list.required.push(RequiredLines { what: format!("lines of {name}"), lines: targets, command });
    }

    list.candidates.extend(relatives);
    add_neighbours(list, index, &targets, use_sites)?;
    for one in listed {
        finish_listing(list, index, &one, tokens);
    }
    list.purposes.push(format!("{}, with what it uses and what uses it", names.join(", ")));
    Ok(())
}

/// A name that has a listing.
struct ListedName<'a> {
    name: &'a str,
    /// Where the listing is among those of the candidate list.
    position: usize,
    has_members: bool,
}

/// Adds a listing's deferred entries after all else, and gives it its command. Its other entries fit `urgent_tokens`.
fn finish_listing(list: &mut CandidateList, index: &TreeIndex, listed: &ListedName<'_>, urgent_tokens: u64) {
    let mut tokens = urgent_tokens;
    if let Some(deferred) = list.listings[listed.position].deferred_entries() {
        list.candidates.push(deferred);
        tokens = list.tokens_so_far(index);
    }
    list.listings[listed.position].command =
        if listed.has_members { Command::focus(index, listed.name, tokens) } else { Command::uses(index, listed.name) };
}

fn signature_of(target: Candidate) -> Option<Candidate> {
    target.definition?;
    Some(target.with_extent(Extent::Signature))
}

/// A candidate for each file or definition that a path or a name stands for.
pub(crate) fn named_candidates(index: &TreeIndex, name: &str, extent: Extent) -> Result<Vec<Candidate>> {
    Ok(match index.look_up(name)? {
        LookupResult::Files(files) => {
            index.load_outlines(files.iter().copied())?;
            files.into_iter().map(|file| Candidate::of_file(index, file, extent)).collect()
        }
        LookupResult::Definitions(ids) => {
            let ids = index.with_histories(name, ids)?;
            ids.into_iter().map(|id| Candidate::of_definition(index, id, extent)).collect()
        }
    })
}

/// What stands in for the targets that do not fit. Those of a target that does fit cost nothing, since their lines are
/// already taken.
pub(super) struct StandIns {
    /// Each target without members, for as many of its first lines as fit.
    pub first_lines: Vec<Candidate>,
    /// The members of the other targets, each whole.
    pub members: Vec<Candidate>,
}

impl StandIns {
    pub fn of(list: &CandidateList, index: &TreeIndex, targets: &[Candidate]) -> Self {
        let mut first_lines = Vec::new();
        let mut members = Vec::new();
        for &target in targets {
            let own_members = members_of(list.file(index, target.file).outline(), target);
            if own_members.is_empty() {
                first_lines.push(target.with_extent(Extent::WholeOrFirstLines));
            }
            members.extend(own_members);
        }
        Self { first_lines, members }
    }

    pub fn member_signatures(&self) -> impl Iterator<Item = Candidate> {
        self.members.iter().map(|member| member.with_extent(Extent::Signature))
    }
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
