//! Finds a member that is named through a type which only inherits it, as `Post.save` is if `Model` defines it.

use super::{SEPARATORS, definitions_named, files_that_may_define};
use crate::base::error::Result;
use crate::base::id::DefinitionId;
use crate::index::TreeIndex;
use crate::index::types::Inference;

/// The definitions of the member in the nearest ancestor that has any.
pub(super) fn inherited_definitions(index: &TreeIndex, target: &str) -> Result<Vec<DefinitionId>> {
    let Some((owner, name)) = target.rsplit_once(SEPARATORS) else { return Ok(Vec::new()) };
    for ancestor in ancestors_of_named_type(index, owner)? {
        let outline = index.outline(ancestor.file);
        let mut members = Vec::new();
        for (local, definition) in outline.definitions_with_ids() {
            if definition.parent == Some(ancestor.local) && outline.str(definition.name) == name {
                members.push(DefinitionId { file: ancestor.file, local });
            }
        }
        if !members.is_empty() {
            return Ok(members);
        }
    }
    Ok(Vec::new())
}

/// The ancestors of the types that a name means, the nearest first.
pub(super) fn ancestors_of_named_type(index: &TreeIndex, name: &str) -> Result<Vec<DefinitionId>> {
    let name = name.trim_end_matches(SEPARATORS);
    let mut types = definitions_named(index, name, &files_that_may_define(index, name)?)?;
    types.retain(|&id| index.definition(id).kind.is_type());
    let mut ancestors = Vec::new();
    index.links_on_demand()?.with_scopes(|scopes| {
        for id in types {
            if let Some(mut inference) = Inference::new(index, scopes, id.file) {
                ancestors.extend(inference.ancestor_definitions(id));
            }
        }
    });
    Ok(ancestors)
}
