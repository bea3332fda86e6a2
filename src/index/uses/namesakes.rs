//! The definitions that share a name, indexed by the types that they are in.
//!
//! Thousands of methods can have one name, and each may be a target. To compare every pair would take seconds, so this
//! says which pairs are worth it.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::storage::is_extern_variable;
use crate::base::id::DefinitionId;
use crate::index::TreeIndex;
use crate::index::scopes::Scopes;
use crate::index::types::{Inference, Lineage};

#[derive(Default)]
pub(super) struct Namesakes {
    all: Vec<DefinitionId>,
    /// Those that can be related to any other, whatever their types inherit from.
    unbound: Vec<DefinitionId>,
    by_own_type: FxHashMap<DefinitionId, Vec<DefinitionId>>,
    by_ancestor: FxHashMap<DefinitionId, Vec<DefinitionId>>,
}

impl Namesakes {
    /// `all` must be in the order of the tree.
    pub fn new(index: &TreeIndex, scopes: &Scopes<'_>, all: Vec<DefinitionId>) -> Self {
        let lineage_of = |&id: &DefinitionId| match Inference::new(index, scopes, id.file) {
            Some(mut inference) => inference.lineage_of(id),
            None => Lineage::default(),
        };
        let lineages: Vec<Lineage> = all.par_iter().map(lineage_of).collect();
        let mut namesakes = Self::default();
        for (&id, lineage) in all.iter().zip(lineages) {
            if is_unbound(index, id) {
                namesakes.unbound.push(id);
            }
            if let Some(own_type) = lineage.own_type {
                namesakes.by_own_type.entry(own_type).or_default().push(id);
            }
            for ancestor in lineage.ancestors {
                namesakes.by_ancestor.entry(ancestor).or_default().push(id);
            }
        }
        namesakes.all = all;
        namesakes
    }

    /// The others that a target may override, be overridden by or declare, in the order of the tree.
    pub fn possible_relatives(&self, index: &TreeIndex, target: DefinitionId, lineage: &Lineage) -> Vec<DefinitionId> {
        let mut relatives = if is_unbound(index, target) { self.all.clone() } else { self.unbound.clone() };
        for &ancestor in &lineage.ancestors {
            relatives.extend(self.members_of(ancestor));
        }
        relatives.extend(lineage.own_type.and_then(|own_type| self.by_ancestor.get(&own_type)).into_iter().flatten());
        relatives.sort_unstable();
        relatives.dedup();
        relatives.retain(|&other| other != target);
        relatives
    }

    pub fn members_of(&self, holder: DefinitionId) -> &[DefinitionId] {
        self.by_own_type.get(&holder).map_or(&[], Vec::as_slice)
    }

    /// Whether some are members of a type that is neither above nor below a target's.
    pub fn has_unrelated_members(&self, lineage: &Lineage) -> bool {
        let below = lineage.own_type.and_then(|own_type| self.by_ancestor.get(&own_type)).map_or(0, Vec::len);
        let above = lineage.ancestors.iter().filter(|ancestor| self.by_own_type.contains_key(ancestor)).count();
        self.by_own_type.len() > 1 + above && self.all.len() > 1 + above + below
    }
}

/// A declaration is matched with its body by its signature, and with a type by that type's shape.
fn is_unbound(index: &TreeIndex, id: DefinitionId) -> bool {
    index.definition(id).is_declaration() || is_extern_variable(index, id) || is_stray_override(index, id)
}

/// Whether a function that seems to be in no class says that it overrides. A macro has then misled the parser.
pub(super) fn is_stray_override(index: &TreeIndex, id: DefinitionId) -> bool {
    index.outline(id.file).str(index.definition(id).signature).ends_with(" override")
}
