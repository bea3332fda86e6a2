//! The neighbours of some targets in the graph of references: the code that uses them, and the code that they use.
//!
//! A target is a file or a definition that a focus names, or that a diff changes.

use rustc_hash::FxHashSet;

use super::focus_uses::outside;
use super::listing::site_of;
use super::regions::{definitions_within, region_around};
use super::{Candidate, CandidateList, Extent};
use crate::base::error::Result;
use crate::base::id::DefinitionId;
use crate::base::span::LineSpan;
use crate::index::{Certainty, TreeIndex, UseSite};
use crate::input::role::{Role, is_test};
use crate::syntax::Kind;

/// The signatures of this many used definitions are shown before any neighbour is shown whole.
const FIRST_IN_BRIEF: usize = 24;
/// A class of more tokens than this is used for only a few of its members, so its header stands for it.
const LARGEST_USED_CLASS: u32 = 400;
/// A chunk's list of what it uses may take this many tokens for each hundred of code, when neighbours are wanted.
pub(super) const NEIGHBOURS_USES_PERCENT: u32 = 10;

/// Adds the bodies of the targets' neighbours. `use_sites` are the lines that use the targets. A listing has those
/// already, so a user is shown whole or not at all.
pub(super) fn add_neighbours(
    list: &mut CandidateList,
    index: &TreeIndex,
    targets: &[Candidate],
    use_sites: Vec<UseSite>,
) -> Result<()> {
    let used = definitions_used_by(index, targets)?;
    let (sure_in_code, others): (Vec<UseSite>, Vec<UseSite>) = use_sites
        .into_iter()
        .partition(|site| site.certainty != Certainty::Possible && !is_in_test_or_generated(index, *site));

    let candidates = &mut list.candidates;
    candidates.extend(used.iter().take(FIRST_IN_BRIEF).map(|used| used.with_extent(Extent::Signature)));
    candidates.extend(users_at(index, targets, sure_in_code));
    candidates.extend(used);
    candidates.extend(users_at(index, targets, others));
    list.uses_percent = NEIGHBOURS_USES_PERCENT;
    Ok(())
}

/// The code outside the targets that uses or implements them, or that uses one of the `removed_names`.
pub(super) fn users_of(
    index: &TreeIndex,
    targets: &[Candidate],
    removed_names: &FxHashSet<&str>,
) -> Result<Vec<Candidate>> {
    let mut sites: Vec<UseSite> = Vec::new();
    for usages in index.uses_of(&definitions_in(index, targets))? {
        sites.extend(usages.sites);
        sites.extend(usages.implementations.iter().map(|implementor| site_of(index, implementor.definition)));
    }
    for name in removed_names {
        sites.extend(index.unresolved_uses_of(name)?);
    }
    Ok(users_at(index, targets, sites))
}

/// The definitions and the top-level statements outside the targets that hold these lines. The surer come first. Among
/// those that are as sure, tests and generated code come last, and those in a target's own file first.
fn users_at(index: &TreeIndex, targets: &[Candidate], mut sites: Vec<UseSite>) -> Vec<Candidate> {
    sites.retain(|site| !site.is_import);
    let mut sites = outside(targets, sites);
    sites.sort_by_cached_key(|&site| {
        let is_beside_target = targets.iter().any(|target| target.file == site.file);
        (site.certainty, is_in_test_or_generated(index, site), !is_beside_target, site)
    });
    let mut seen = FxHashSet::default();
    let mut users = Vec::new();
    for site in sites {
        let region = region_around(index.outline(site.file), LineSpan::line(site.line));
        if seen.insert((site.file, region.lines)) {
            users.push(region.to_candidate(site.file, Extent::Whole));
        }
    }
    users
}

fn is_in_test_or_generated(index: &TreeIndex, site: UseSite) -> bool {
    let file = index.file(site.file);
    is_test(file.path()) || file.role() == Role::Generated
}

fn definitions_in(index: &TreeIndex, targets: &[Candidate]) -> Vec<DefinitionId> {
    let mut definitions = Vec::new();
    for target in targets {
        for local in definitions_within(index.outline(target.file), target.lines) {
            definitions.push(DefinitionId { file: target.file, local });
        }
    }
    definitions.sort_unstable();
    definitions.dedup();
    definitions
}

/// The definitions that the targets use, each once, in the order of their first use.
pub(super) fn definitions_used_by(index: &TreeIndex, targets: &[Candidate]) -> Result<Vec<Candidate>> {
    let mut seen = FxHashSet::default();
    let mut used = Vec::new();
    for target in targets {
        for id in index.definitions_used_by(target.file, target.lines)? {
            if seen.insert(id) {
                let extent = if is_large_class(index, id) { Extent::Signature } else { Extent::WholeOrSignature };
                used.push(Candidate::of_definition(index, id, extent));
            }
        }
    }
    Ok(used)
}

/// Anything that is not a function counts as a class here, such as a module or a long table of constants.
fn is_large_class(index: &TreeIndex, id: DefinitionId) -> bool {
    let definition = index.definition(id);
    definition.kind != Kind::Function && index.outline(id.file).tokens(definition.lines) > LARGEST_USED_CLASS
}
