//! Finds the methods that override one another only in some third type, which inherits both.
//!
//! In `class Page(Cached, View)`, `Cached.render` overrides `View.render`, though neither class knows of the other.
//! Likewise, in Java's `class Job extends Task implements Runnable`, `Task.run` implements `Runnable.run`.
//!
//! The target is the method whose uses are wanted, and an heir of a type is a type that inherits from it. An heir such
//! as `Page` need not mention the method, so heirs are found by searching for the name of the target's type.

use rustc_hash::FxHashSet;

use super::namesakes::Namesakes;
use crate::base::error::Result;
use crate::base::id::{DefinitionId, FileId};
use crate::index::TreeIndex;
use crate::index::types::Inference;
use crate::index::words::Evidence;

/// The methods that some heir of a target's type brings together with the target.
#[derive(Default)]
pub(super) struct MixedIn {
    /// The methods that the target overrides, because such an heir looks for the method in the target's type first, or
    /// because only the target has a body.
    pub overrides: Vec<DefinitionId>,
    /// The methods that override or implement the target, by the same rule.
    pub implementations: Vec<DefinitionId>,
}

pub(super) fn mixed_in(
    index: &TreeIndex,
    inference: &mut Inference<'_, '_>,
    target: DefinitionId,
    namesakes: &Namesakes,
) -> Result<MixedIn> {
    let mut mixed = MixedIn::default();
    let Some(evidence) = evidence_of_heirs(index, target.file) else { return Ok(mixed) };
    let Some(own_type) = inference.holder_definition(target) else { return Ok(mixed) };

    for heir in all_heirs(index, inference, own_type, evidence)? {
        let line = inference.ancestor_definitions(heir);
        let Some(own_place) = line.iter().position(|&ancestor| ancestor == own_type) else { continue };
        for (other_place, &ancestor) in line.iter().enumerate().filter(|&(place, _)| place != own_place) {
            for &other in namesakes.members_of(ancestor).iter().filter(|&&other| inference.can_override(other, target))
            {
                // A method with a body goes before one without, wherever it stands.
                let other_comes_first = (index.definition(other).is_declaration(), other_place)
                    < (index.definition(target).is_declaration(), own_place);
                if other_comes_first {
                    mixed.implementations.push(other);
                } else {
                    mixed.overrides.push(other);
                }
            }
        }
    }
    Ok(mixed)
}

/// What shows that a file may have an heir of a type. It is `None` in a language where one supertype's method never
/// overrides another's.
fn evidence_of_heirs(index: &TreeIndex, file: FileId) -> Option<Evidence> {
    match index.file(file).language()?.resolver {
        "c" | "elixir" | "go" | "lua" | "rust" | "shell" => None,
        // These name a trait or a module in the body of the class.
        "php" | "ruby" => Some(Evidence::Mention),
        _ => Some(Evidence::Supertype),
    }
}

/// The types that have this one as an ancestor, at any distance.
fn all_heirs(
    index: &TreeIndex,
    inference: &mut Inference<'_, '_>,
    ancestor: DefinitionId,
    evidence: Evidence,
) -> Result<Vec<DefinitionId>> {
    let names = index.names()?;
    let mut heirs = Vec::new();
    let mut seen = FxHashSet::from_iter([ancestor]);
    let mut unsearched = vec![ancestor];
    while let Some(supertype) = unsearched.pop() {
        let mut files = names.files_with(index, index.definition_name(supertype), evidence);
        files.retain(|&file| inference.is_kindred(file));
        index.load_outlines(files.iter().copied())?;
        for file in files {
            for hint in index.outline(file).hints.iter().filter(|hint| !hint.supertypes.is_empty()) {
                let heir = DefinitionId { file, local: hint.definition };
                if inference.is_direct_heir(heir, supertype) && seen.insert(heir) {
                    heirs.push(heir);
                    if index.definition(heir).kind.is_type() {
                        unsearched.push(heir);
                    }
                }
            }
        }
    }
    Ok(heirs)
}
