//! Finds the fields that a person names. A field here is any member that is no definition: a field of a struct, a variant
//! of an enum, or an attribute that is only assigned in methods.

use super::inherited::ancestors_of_named_type;
use super::{files_that_may_define, is_subsequence, segments};
use crate::base::error::Result;
use crate::base::id::{DefinitionId, FileId};
use crate::base::text::whole_words;
use crate::index::TreeIndex;

#[derive(Clone, Copy)]
pub(in crate::index) struct NamedField<'a> {
    pub owner: DefinitionId,
    pub name: &'a str,
    /// Where its name starts, in its declaration or its first assignment.
    pub name_byte: u32,
}

/// The fields that a name means, with or without its type's or its file's before it, in the order of the tree.
pub(in crate::index) fn fields_named<'a>(index: &'a TreeIndex, target: &'a str) -> Result<Vec<NamedField<'a>>> {
    let target = target.trim();
    let mut qualifiers: Vec<&str> = segments(target).collect();
    let Some(written) = qualifiers.pop() else { return Ok(Vec::new()) };
    // A PHP property's own name has no sigil.
    let name = written.trim_start_matches('$');
    let files = files_that_may_define(index, &target.replace('$', ""))?;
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
        let ancestors = ancestors_of_named_type(index, target.strip_suffix(written).unwrap_or_default())?;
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

fn fields_in<'a>(index: &'a TreeIndex, file: FileId, name: &'a str) -> Vec<NamedField<'a>> {
    let outline = index.outline(file);
    let mut found = Vec::new();
    for field in outline.fields.iter().filter(|field| outline.str(field.name) == name) {
        let owner = DefinitionId { file, local: field.owner };
        found.push(NamedField { owner, name, name_byte: field.name_byte });
    }
    if found.is_empty() && outline.language().is_some_and(|language| language.rules().types.has_preprocessor) {
        return members_in_text(index, file, name);
    }
    found
}

/// The fields of C's structs, and the constants of its enums. A kernel has millions, and no question but this one needs
/// them, so they are in no outline.
fn members_in_text<'a>(index: &'a TreeIndex, file: FileId, name: &'a str) -> Vec<NamedField<'a>> {
    let outline = index.outline(file);
    let mut found: Vec<NamedField<'a>> = Vec::new();
    let Some(text) = index.text_unless_changed(file) else { return found };
    for start in whole_words(&text, name).filter(|&start| !outline.is_outside_code(start as u32)) {
        let name_byte = start as u32;
        let Some(local) = outline.enclosing(text.line_of(name_byte)).next() else { continue };
        let owner = DefinitionId { file, local };
        let around = outline.definition(local);
        let before = text[..start].trim_end();
        let after = text[start + name.len()..].trim_start();
        let is_in_value =
            before.ends_with(['=', '[', '.', '|', '+', '-', '<']) && !outline.is_in_comment(before.len() as u32 - 1);
        let is_declared = after.starts_with([';', ',', '[', ':', '=', '}', '/'])
            || (before.ends_with('*') && after.starts_with(")("));
        let is_new = found.last().is_none_or(|last| last.owner != owner);
        if around.kind.is_type() && around.body.contains(name_byte) && is_declared && !is_in_value && is_new {
            found.push(NamedField { owner, name, name_byte });
        }
    }
    found
}
