//! The neighbours of some targets in the graph of references: the code that uses them, and the code that they use.
//!
//! A target is a file or a definition that a focus names, or that a diff changes.

use rustc_hash::{FxHashMap, FxHashSet};

use super::regions::{definitions_within, region_around};
use super::{Candidate, CandidateList, Extent};
use crate::base::error::Result;
use crate::base::id::DefinitionId;
use crate::base::span::LineSpan;
use crate::index::{Certainty, TreeIndex, UseSite};
use crate::input::role::is_test;
use crate::syntax::Kind;

/// This many users, and this many used definitions, are each shown in brief before any of them is shown whole. In
/// brief, a user is only its lines that name the target, and a used definition is only its signature.
const FIRST_IN_BRIEF: usize = 24;
/// A class of more tokens than this is used for only a few of its members, so its header stands for it.
const LARGEST_USED_CLASS: u32 = 400;
/// A chunk's list of what it uses may take this many tokens for each hundred of code, when neighbours are wanted.
pub(super) const NEIGHBOURS_USES_PERCENT: u32 = 10;

/// A definition or a top-level statement that uses a target.
pub(super) struct TargetUser {
    pub code: Candidate,
    /// Each line of it that names the target.
    use_sites: Vec<Candidate>,
}

/// Adds the targets' neighbours, breadth before depth, so that a small budget shows a little of many.
///
/// `removed_names` are names that the targets used to define. The code that still uses those matters as much.
pub(super) fn add_neighbours(
    list: &mut CandidateList,
    index: &TreeIndex,
    targets: &[Candidate],
    removed_names: &FxHashSet<&str>,
) -> Result<()> {
    let users = users_of(index, targets, removed_names)?;
    let used = definitions_used_by(index, targets)?;
    let (first_users, later_users) = users.split_at(users.len().min(FIRST_IN_BRIEF));
    let first_test = users.partition_point(|user| !is_test(index.file(user.code.file).path()));
    let (users_in_code, users_in_tests) = users.split_at(first_test);

    let candidates = &mut list.candidates;
    candidates.extend(first_users.iter().flat_map(|user| &user.use_sites));
    candidates.extend(used.iter().take(FIRST_IN_BRIEF).map(|used| used.with_extent(Extent::Signature)));
    candidates.extend(users_in_code.iter().map(|user| user.code));
    candidates.extend(used);
    candidates.extend(later_users.iter().flat_map(|user| &user.use_sites));
    candidates.extend(users_in_tests.iter().map(|user| user.code));
    list.uses_percent = NEIGHBOURS_USES_PERCENT;
    Ok(())
}

/// The code outside the targets that uses them or one of the `removed_names`. Tests come last. Otherwise, uses that
/// are surer come first, and those in a target's own file before the rest.
pub(super) fn users_of(
    index: &TreeIndex,
    targets: &[Candidate],
    removed_names: &FxHashSet<&str>,
) -> Result<Vec<TargetUser>> {
    let mut uses: Vec<UseSite> = Vec::new();
    for usages in index.uses_of(&definitions_in(index, targets))? {
        uses.extend(usages.sites);
        for implementor in usages.implementations {
            let DefinitionId { file, local } = implementor.definition;
            let line = index.outline(file).definition(local).name_line;
            uses.push(UseSite { file, line, certainty: Certainty::Certain, is_import: false });
        }
    }
    for name in removed_names {
        uses.extend(index.unresolved_uses_of(name)?);
    }
    uses.retain(|found| !found.is_import);
    uses.retain(|found| !targets.iter().any(|target| target.file == found.file && target.lines.contains(found.line)));
    uses.sort_by_cached_key(|&found| {
        let is_beside_target = targets.iter().any(|target| target.file == found.file);
        (is_test(index.file(found.file).path()), found.certainty, !is_beside_target, found)
    });
    uses.dedup();

    let mut users: Vec<TargetUser> = Vec::new();
    let mut positions = FxHashMap::default();
    for found in uses {
        let line = LineSpan::line(found.line);
        let region = region_around(index.outline(found.file), line);
        let extent = if region.definition.is_some() { Extent::WholeOrSignature } else { Extent::Whole };
        let code = region.to_candidate(found.file, extent);
        let position = *positions.entry((code.file, code.lines)).or_insert(users.len());
        if position == users.len() {
            users.push(TargetUser { code, use_sites: Vec::new() });
        }
        users[position].use_sites.push(Candidate::of_lines(found.file, line, Extent::Whole));
    }
    Ok(users)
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
