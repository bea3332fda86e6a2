//! Finds what a definition overrides, and what implements it.
//!
//! Each of those has the definition's name, or for a type names it as a supertype. So they are all in the files that
//! are searched for uses anyway. Only `mixins` has to look at others.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::destructuring::is_returned_as_member;
use super::mixins::mixed_in;
use super::namesakes::{Namesakes, is_stray_override};
use super::storage::is_storage_of;
use crate::base::error::Result;
use crate::base::id::{DefinitionId, FileId};
use crate::index::TreeIndex;
use crate::index::scopes::Scopes;
use crate::index::types::Inference;
use crate::syntax::Kind;

/// A definition, and those that stand in for it.
pub(super) struct Family {
    pub target: DefinitionId,
    /// Its declarations, or its body or storage if it is a declaration.
    pub counterparts: Vec<DefinitionId>,
    /// The type that it is a constructor of.
    pub constructs: Option<DefinitionId>,
    pub overrides: Vec<DefinitionId>,
    pub implementations: Vec<DefinitionId>,
    /// The methods of interfaces whose shape its type has, though it does not name them.
    pub may_override: Vec<DefinitionId>,
    /// The methods that may implement it in that way, or that belong to an object of no known type.
    pub may_implement: Vec<DefinitionId>,
    /// It is an inner function that the outer one returns as a member of an object.
    pub is_returned_as_member: bool,
}

impl Family {
    pub fn of_each(
        index: &TreeIndex,
        scopes: &Scopes<'_>,
        targets: &[DefinitionId],
        files: &[FileId],
    ) -> Result<Vec<Self>> {
        let mut by_name: FxHashMap<&str, Vec<DefinitionId>> =
            targets.iter().map(|&id| (index.definition_name(id), Vec::new())).collect();
        let mut heirs = Vec::new();
        for &file in files {
            let outline = index.outline(file);
            for (local, definition) in outline.definitions_with_ids() {
                if let Some(namesakes) = by_name.get_mut(outline.str(definition.name)) {
                    namesakes.push(DefinitionId { file, local });
                }
                let can_inherit = matches!(definition.kind, Kind::Class | Kind::Extension);
                if can_inherit && outline.hint(local).is_some_and(|hint| !hint.supertypes.is_empty()) {
                    heirs.push(DefinitionId { file, local });
                }
            }
        }
        let namesakes: FxHashMap<&str, Namesakes> =
            by_name.into_iter().map(|(name, all)| (name, Namesakes::new(index, scopes, all))).collect();
        let family_of = |&target| Self::of(index, scopes, target, &namesakes[index.definition_name(target)], &heirs);
        targets.par_iter().map(family_of).collect()
    }

    fn of(
        index: &TreeIndex,
        scopes: &Scopes<'_>,
        target: DefinitionId,
        namesakes: &Namesakes,
        heirs: &[DefinitionId],
    ) -> Result<Self> {
        let mut family = Self {
            target,
            counterparts: Vec::new(),
            constructs: None,
            overrides: Vec::new(),
            implementations: Vec::new(),
            may_override: Vec::new(),
            may_implement: Vec::new(),
            is_returned_as_member: is_returned_as_member(index, target),
        };
        let Some(mut inference) = Inference::new(index, scopes, target.file) else { return Ok(family) };
        if index.definition(target).kind.is_type() {
            family.implementations.extend(heirs.iter().filter(|&&heir| inference.is_direct_heir(heir, target)));
            return Ok(family);
        }
        family.constructs = inference.constructed_type(target);
        let lineage = inference.lineage_of(target);
        for other in namesakes.possible_relatives(index, target, &lineage) {
            if !inference.is_kindred(other.file) {
                continue;
            }
            if declares(index, scopes, other, target) || declares(index, scopes, target, other) {
                family.counterparts.push(other);
            } else if inference.is_member(target) && inference.is_member(other) {
                family.add_if_related(index, &mut inference, other);
            } else if inference.is_member(target) && is_stray_override(index, other) {
                family.may_implement.push(other);
            }
        }
        if namesakes.has_unrelated_members(&lineage) {
            family.add_mixed_in(index, &mut inference, namesakes)?;
        }
        Ok(family)
    }

    fn add_mixed_in(
        &mut self,
        index: &TreeIndex,
        inference: &mut Inference<'_, '_>,
        namesakes: &Namesakes,
    ) -> Result<()> {
        let is_related = |other: DefinitionId| {
            self.overrides.binary_search(&other).is_ok() || self.implementations.binary_search(&other).is_ok()
        };
        let mut mixed = mixed_in(index, inference, self.target, namesakes)?;
        mixed.overrides.retain(|&other| !is_related(other));
        mixed.implementations.retain(|&other| !is_related(other));
        for (known, added) in
            [(&mut self.overrides, mixed.overrides), (&mut self.implementations, mixed.implementations)]
        {
            known.extend(added);
            known.sort_unstable();
            known.dedup();
        }
        self.may_override.retain(|other| self.overrides.binary_search(other).is_err());
        self.may_implement.retain(|other| self.implementations.binary_search(other).is_err());
        Ok(())
    }

    fn add_if_related(&mut self, index: &TreeIndex, inference: &mut Inference<'_, '_>, other: DefinitionId) {
        let is_above = inference.overrides(self.target, other);
        let is_below = inference.overrides(other, self.target);
        if is_above {
            self.overrides.push(other);
        }
        if is_below {
            self.implementations.push(other);
        }
        let is_static = index.file(other.file).language().is_some_and(|language| language.rules().types.is_static);
        if is_above || is_below || is_static {
            return;
        }
        if inference.has_shape_of(self.target, other) {
            self.may_override.push(other);
        }
        let is_in_plain_object = inference.holder_definition(other).is_none();
        if inference.has_shape_of(other, self.target)
            || is_in_plain_object && index.definition(self.target).is_declaration()
        {
            self.may_implement.push(other);
        }
    }
}

fn declares(index: &TreeIndex, scopes: &Scopes<'_>, declaration: DefinitionId, defined: DefinitionId) -> bool {
    is_prototype_of(index, scopes, declaration, defined) || is_storage_of(index, scopes, defined, declaration)
}

fn is_prototype_of(index: &TreeIndex, scopes: &Scopes<'_>, prototype: DefinitionId, body: DefinitionId) -> bool {
    index.definition(prototype).is_declaration()
        && !index.definition(body).is_declaration()
        && scopes.search_from(prototype.file).is_some_and(|search| search.resolver.declares(prototype, body))
}
