//! Finds the fields that a person names. A field here is any member that is no definition: a field of a struct, a variant
//! of an enum, or an attribute that is only assigned in methods.

use super::inherited::ancestors_of_named_type;
use super::{files_that_may_define, is_subsequence, segments};
use crate::base::error::Result;
use crate::base::id::{DefinitionId, FileId};
use crate::index::TreeIndex;

#[derive(Clone, Copy)]
pub(in crate::index) struct NamedField<'a> {
    pub owner: DefinitionId,
    pub name: &'a str,
    /// Where its name starts, in its declaration or its first assignment.
    pub name_byte: u32,
}

/// The fields that a name means, with or without its type's or its file's before it, in the order of the tree.
pub(in crate::index) fn fields_named<'a>(index: &'a TreeIndex, target: &str) -> Result<Vec<NamedField<'a>>> {
    let target = target.trim().replace('$', "");
    let mut qualifiers: Vec<&str> = segments(&target).collect();
    let Some(name) = qualifiers.pop() else { return Ok(Vec::new()) };
    let files = files_that_may_define(index, &target)?;
    index.load_outlines(files.iter().copied())?;

    let mut found = Vec::new();
    for file in files {
        let outline = index.outline(file);
        for field in fields_in(index, file, name) {
            let owner_name = outline.qualified_name(field.owner.local);
            let enclosing_names = segments(index.file(file).path()).chain(segments(&owner_name));
            if is_subsequence(qualifiers.iter().copied(), enclosing_names) {
                found.push(field);
            }
        }
    }
    if found.is_empty() && !qualifiers.is_empty() {
        let ancestors = ancestors_of_named_type(index, target.strip_suffix(name).unwrap_or_default())?;
        let field_of = |id: DefinitionId| fields_in(index, id.file, name).into_iter().find(|field| field.owner == id);
        found.extend(ancestors.into_iter().find_map(field_of));
    }
    // `Cart.items` means the field of `Cart` itself, where there is one, and not that of a type in `Cart.swift`.
    let is_of_named_type = |field: &NamedField<'_>| qualifiers.last() == Some(&index.definition_name(field.owner));
    if found.iter().any(is_of_named_type) {
        found.retain(is_of_named_type);
    }
    Ok(found)
}

fn fields_in<'a>(index: &'a TreeIndex, file: FileId, name: &str) -> Vec<NamedField<'a>> {
    let outline = index.outline(file);
    let mut found = Vec::new();
    for field in outline.fields.iter().filter(|field| outline.str(field.name) == name) {
        let owner = DefinitionId { file, local: field.owner };
        found.push(NamedField { owner, name: outline.str(field.name), name_byte: field.name_byte });
    }
    found
}
