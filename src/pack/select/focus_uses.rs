//! Finds what one name of a focus overrides, what implements it and what uses it, as the groups of a listing.

use super::Candidate;
use super::listing::{Group, PlaceKind, site_of};
use super::regions::definitions_within;
use crate::base::error::Result;
use crate::base::id::DefinitionId;
use crate::index::{Certainty, Implementor, TreeIndex, UseSite, once_each};
use crate::input::role::is_test;
use crate::syntax::Kind;

// The order in which the groups get their room.
const RANK_OF_RELATIVES: u8 = 0;
const RANK_OF_USES: u8 = 1;
const RANK_OF_OTHER_USES: u8 = 2;

#[derive(Default)]
pub(super) struct FocusUses {
    /// There are none if the targets define nothing.
    pub groups: Vec<Group>,
    /// The implementations, and then the methods that are overridden.
    pub relatives: Vec<DefinitionId>,
    /// Whether the uses of members are among the groups. `codebale uses` does not list those for their class.
    pub has_members: bool,
}

impl FocusUses {
    /// `targets` are the files or the definitions that `name` stands for.
    pub fn find(index: &TreeIndex, name: &str, targets: &[Candidate]) -> Result<Self> {
        let (named, members) = definitions_of(index, targets);
        if named.is_empty() {
            return Ok(Self::default());
        }
        let mut all = index.uses_of(&[named.as_slice(), members.as_slice()].concat())?;
        let member_sites: Vec<UseSite> =
            all.split_off(named.len()).into_iter().flat_map(|usages| usages.sites).collect();
        let mut sites = Vec::new();
        let mut overridden = Vec::new();
        let mut implementors = Vec::new();
        for usages in all {
            sites.extend(usages.sites);
            overridden.extend(usages.overrides);
            implementors.extend(usages.implementations);
        }
        overridden.retain(|id| !named.contains(id));
        implementors.retain(|implementor| !named.contains(&implementor.definition));
        implementors.sort_by_cached_key(|found| (is_test(index.file(found.definition.file).path()), found.definition));
        implementors.dedup_by_key(|implementor| implementor.definition);

        let mut found = Self { has_members: !members.is_empty(), ..Self::default() };
        let implementations: Vec<DefinitionId> = implementors.iter().map(|found| found.definition).collect();
        found.add_relatives(index, name, PlaceKind::Implementation, &implementations);
        found.add_relatives(index, name, PlaceKind::Overridden, &overridden);
        if found.has_members || targets.iter().any(|target| target.definition.is_none()) {
            found.add_uses_from_outside(name, targets, sites, member_sites);
        } else {
            found.add_uses(index, name, &named, sites)?;
        }
        found.add_uses_of_implementations(index, implementors);
        Ok(found)
    }

    /// Every line that uses the targets or an implementation.
    pub fn use_sites(&self) -> impl Iterator<Item = UseSite> {
        self.groups.iter().filter(|group| group.kind == PlaceKind::Use).flat_map(|group| group.sites.iter().copied())
    }

    fn add_relatives(&mut self, index: &TreeIndex, name: &str, kind: PlaceKind, relatives: &[DefinitionId]) {
        if !relatives.is_empty() {
            let sites = once_each(relatives.iter().map(|&id| site_of(index, id)).collect());
            self.groups.push(Group::new(name, kind, sites, RANK_OF_RELATIVES));
            self.relatives.extend(relatives);
        }
    }

    /// The same lines as `codebale uses` lists. If there are none, the name may still be reached through a string or
    /// a template, so the heading counts those.
    fn add_uses(&mut self, index: &TreeIndex, name: &str, named: &[DefinitionId], sites: Vec<UseSite>) -> Result<()> {
        let declarations = once_each(named.iter().map(|&id| site_of(index, id)).collect());
        let mut sites = once_each(sites);
        sites.retain(|site| !(site.is_import && has_line(&declarations, *site)));
        let mut group = Group::new(name, PlaceKind::Use, sites, RANK_OF_USES);
        if group.sites.is_empty() {
            group.remark = match index.list_uses(name)?.other_occurrences {
                0 => String::new(),
                1 => " in code, but 1 line has the name in a string, a comment or another kind of file".to_owned(),
                count => {
                    format!(" in code, but {count} lines have the name in strings, comments or other kinds of file")
                }
            };
        }
        self.groups.push(group);
        Ok(())
    }

    /// A file or a class shows its own uses of itself. Most `possible` uses of its many members are of namesakes, so
    /// they wait for the bodies.
    fn add_uses_from_outside(
        &mut self,
        name: &str,
        targets: &[Candidate],
        sites: Vec<UseSite>,
        of_members: Vec<UseSite>,
    ) {
        let (mut possible, sure): (Vec<UseSite>, Vec<UseSite>) =
            of_members.into_iter().partition(|site| site.certainty == Certainty::Possible);
        let sites = once_each(outside(targets, [sites, sure].concat()));
        possible.retain(|&site| !has_line(&sites, site));
        let possible = once_each(outside(targets, possible));

        // With possible uses still to come, an empty group would wrongly say that there are none.
        if !sites.is_empty() || possible.is_empty() {
            let remark = " in code outside it".to_owned();
            self.groups.push(Group { remark, ..Group::new(name, PlaceKind::Use, sites, RANK_OF_USES) });
        }
        if !possible.is_empty() {
            let group = Group::new(name, PlaceKind::Use, possible, RANK_OF_OTHER_USES);
            self.groups.push(Group { remark: " of its members' names".to_owned(), defers_possible: true, ..group });
        }
    }

    fn add_uses_of_implementations(&mut self, index: &TreeIndex, implementors: Vec<Implementor>) {
        for Implementor { definition, sites } in implementors {
            if !sites.is_empty() {
                let name = index.outline(definition.file).qualified_name(definition.local);
                self.groups.push(Group::new(&name, PlaceKind::Use, sites, RANK_OF_OTHER_USES));
            }
        }
    }
}

/// The definitions that the targets are, or that are at the top level of their files, and then the members of those.
fn definitions_of(index: &TreeIndex, targets: &[Candidate]) -> (Vec<DefinitionId>, Vec<DefinitionId>) {
    let mut named = Vec::new();
    let mut members = Vec::new();
    for target in targets {
        let outline = index.outline(target.file);
        named.extend(target.definition.map(|local| DefinitionId { file: target.file, local }));
        for local in definitions_within(outline, target.lines) {
            let id = DefinitionId { file: target.file, local };
            match (target.definition, outline.definition(local).parent) {
                (None, None) => named.push(id),
                (None, Some(_)) => members.push(id),
                // What only shares the target's lines, as its own class may, is no member of it.
                (Some(own), Some(parent)) if parent >= own && local != own => members.push(id),
                (Some(_), _) => {}
            }
        }
    }
    // A rule of a style sheet is a section that has uses. A whole sheet has too many rules to list those of each.
    let is_named_rule = |id: DefinitionId| {
        index.outline(id.file).is_declarative()
            && targets.iter().any(|target| target.file == id.file && target.definition == Some(id.local))
    };
    named.retain(|&id| index.definition(id).kind != Kind::Section || is_named_rule(id));
    members.retain(|&id| !matches!(index.definition(id).kind, Kind::Section | Kind::Extension));
    // The uses of an extension are among those of its type.
    if named.iter().any(|&id| index.definition(id).kind != Kind::Extension) {
        named.retain(|&id| index.definition(id).kind != Kind::Extension);
    }
    (named, members)
}

/// The sites must be in the order of the tree.
fn has_line(sites: &[UseSite], wanted: UseSite) -> bool {
    sites.binary_search_by_key(&(wanted.file, wanted.line), |site| (site.file, site.line)).is_ok()
}

/// Those of the sites that are in none of the targets.
pub(super) fn outside(targets: &[Candidate], mut sites: Vec<UseSite>) -> Vec<UseSite> {
    sites.retain(|site| !targets.iter().any(|target| target.file == site.file && target.lines.contains(site.line)));
    sites
}
