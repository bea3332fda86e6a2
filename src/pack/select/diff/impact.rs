//! The impact of a diff: the uses outside the patch of each definition that it changes or removes, and their tests.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::definitions::{ChangeKind, DefinitionChange};
use super::reach::{Reach, tests_reaching};
use crate::base::error::Result;
use crate::base::id::{DefinitionId, FileId};
use crate::base::span::LineSpan;
use crate::base::text::counted;
use crate::index::{Certainty, TreeIndex, Usages, UseSite, once_each};
use crate::pack::select::listing::{Group, PlaceKind, site_of};

/// A heading names up to this many definitions, and counts the others.
const MOST_NAMED: usize = 3;

// The order in which the groups get their room.
const RANK_OF_BROKEN: u8 = 0;
const RANK_OF_CHANGED: u8 = 1;
const RANK_OF_TESTS: u8 = 2;
const RANK_OF_ADDED: u8 = 3;

/// A change to a definition, with what the definition is in the work tree.
pub(super) struct LocatedChange {
    pub change: DefinitionChange,
    /// Empty if the work tree does not have it.
    pub today: Vec<DefinitionId>,
}

/// The changes of one kind to definitions of one name. Overloads and overrides share most of their uses, which are
/// then listed once.
#[derive(Default)]
struct Namesakes {
    qualified_names: Vec<String>,
    is_all_in_tests: bool,
    today: Vec<DefinitionId>,
    uses: Vec<UseSite>,
    implementations: Vec<UseSite>,
}

/// The groups of the listing, those whose callers may be broken first. `in_patch` has the lines that the patch shows.
pub(super) fn groups(
    index: &TreeIndex,
    changes: Vec<LocatedChange>,
    in_patch: &FxHashMap<FileId, Vec<LineSpan>>,
) -> Result<Vec<Group>> {
    let mut by_name = namesakes(changes);
    find_uses(index, &mut by_name)?;
    let mut starts = Vec::new();
    for ((kind, name), namesakes) in &by_name {
        starts.push(uses_to_follow(index, *kind, name, &namesakes.uses)?);
    }
    let Reach { tests, depth } = tests_reaching(index, starts)?;

    let mut groups = Vec::new();
    for (((kind, _), namesakes), tests) in by_name.into_iter().zip(tests) {
        let names = shortened(&namesakes.qualified_names);
        let subject = format!("{names} ({})", kind.label());
        let uses = outside(in_patch, namesakes.uses);
        // It is no news that a new definition or a test has no uses.
        if !uses.is_empty() || (kind != ChangeKind::Added && !namesakes.is_all_in_tests) {
            groups.push(group_outside_patch(&subject, kind, PlaceKind::Use, uses));
        }
        let implementations = outside(in_patch, namesakes.implementations);
        if !implementations.is_empty() {
            groups.push(group_outside_patch(&subject, kind, PlaceKind::Implementation, implementations));
        }
        if !tests.is_empty() {
            let remark = match depth {
                Some(depth) => format!(" through other code, within {}", counted(depth, "call")),
                None => " through other code".to_owned(),
            };
            groups.push(Group { remark, ..Group::new(&names, PlaceKind::Test, tests, RANK_OF_TESTS) });
        }
    }
    Ok(groups)
}

fn namesakes(changes: Vec<LocatedChange>) -> BTreeMap<(ChangeKind, String), Namesakes> {
    let mut by_name = BTreeMap::new();
    for LocatedChange { change, today } in changes {
        let first = Namesakes { is_all_in_tests: true, ..Namesakes::default() };
        let namesakes = by_name.entry((change.kind, change.name)).or_insert(first);
        if !namesakes.qualified_names.contains(&change.qualified_name) {
            namesakes.qualified_names.push(change.qualified_name);
        }
        namesakes.is_all_in_tests &= change.is_test;
        namesakes.today.extend(today);
    }
    by_name
}

/// What the work tree no longer defines can be found only as a name that does not resolve.
fn find_uses(index: &TreeIndex, by_name: &mut BTreeMap<(ChangeKind, String), Namesakes>) -> Result<()> {
    let mut definitions: Vec<DefinitionId> = by_name.values().flat_map(|namesakes| namesakes.today.clone()).collect();
    definitions.sort_unstable();
    definitions.dedup();
    let usages: FxHashMap<DefinitionId, Usages> =
        definitions.iter().copied().zip(index.uses_of(&definitions)?).collect();

    for ((kind, name), namesakes) in by_name {
        let mut uses = Vec::new();
        let mut implementations = Vec::new();
        for id in &namesakes.today {
            uses.extend(&usages[id].sites);
            implementations.extend(usages[id].implementations.iter().map(|heir| site_of(index, heir.definition)));
        }
        if *kind == ChangeKind::Added {
            // A line that was there before the definition is far more likely to mean a namesake.
            uses.retain(|site: &UseSite| site.certainty != Certainty::Possible);
        } else if namesakes.today.is_empty() {
            uses = index.unresolved_uses_of(name)?;
        }
        namesakes.uses = once_each(uses);
        namesakes.implementations = once_each(implementations);
    }
    Ok(())
}

/// The uses from which tests are looked for: the sure ones, and all those of a name that nothing defines any more.
fn uses_to_follow(index: &TreeIndex, kind: ChangeKind, name: &str, uses: &[UseSite]) -> Result<Vec<UseSite>> {
    if kind == ChangeKind::Added || uses.is_empty() {
        return Ok(Vec::new());
    }
    let is_gone = kind == ChangeKind::Removed && !index.is_defined(name)?;
    Ok(uses.iter().copied().filter(|site| is_gone || site.certainty != Certainty::Possible).collect())
}

fn outside(in_patch: &FxHashMap<FileId, Vec<LineSpan>>, mut sites: Vec<UseSite>) -> Vec<UseSite> {
    sites.retain(|site| {
        in_patch.get(&site.file).is_none_or(|hunks| LineSpan::line(site.line).first_overlap(hunks).is_none())
    });
    sites
}

fn group_outside_patch(subject: &str, change: ChangeKind, kind: PlaceKind, sites: Vec<UseSite>) -> Group {
    let rank = match change {
        ChangeKind::Signature | ChangeKind::Removed => RANK_OF_BROKEN,
        ChangeKind::Body => RANK_OF_CHANGED,
        ChangeKind::Added => RANK_OF_ADDED,
    };
    Group {
        remark: " outside the patch".to_owned(),
        defers_possible: change == ChangeKind::Body,
        ..Group::new(subject, kind, sites, rank)
    }
}

fn shortened(names: &[String]) -> String {
    if names.len() <= MOST_NAMED {
        return names.join(", ");
    }
    format!("{} and {} more", names[..MOST_NAMED].join(", "), names.len() - MOST_NAMED)
}
