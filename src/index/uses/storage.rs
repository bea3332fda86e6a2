//! Pairs a variable's declaration with the definition that gives it storage, as `extern int total;` is paired with
//! `int total = 1;`. In C++, a static member of a class has such a definition too.

use super::fields::uses_of_fields;
use super::{Certainty, UseSite};
use crate::base::error::Result;
use crate::base::id::DefinitionId;
use crate::index::TreeIndex;
use crate::index::lookup::fields_named;
use crate::index::scopes::Scopes;
use crate::syntax::Kind;

pub(super) fn is_extern_variable(index: &TreeIndex, id: DefinitionId) -> bool {
    is_variable_of_c(index, id) && has_specifier(index, id, "extern")
}

/// The two must have the same name. Several programs in one tree may each have such a variable, so the definition's
/// file must see the declaration.
pub(super) fn is_storage_of(
    index: &TreeIndex,
    scopes: &Scopes<'_>,
    storage: DefinitionId,
    declaration: DefinitionId,
) -> bool {
    is_extern_variable(index, declaration)
        && is_variable_of_c(index, storage)
        && !has_specifier(index, storage, "static")
        && class_of_storage(index, storage).is_none()
        && scopes.search_from(storage.file).is_some_and(|search| search.resolver.sees(storage.file, declaration.file))
}

/// The name of the class whose static member a definition such as `int Cart::count = 0;` gives storage to.
pub(super) fn class_of_storage(index: &TreeIndex, id: DefinitionId) -> Option<&str> {
    let owner = index.outline(id.file).str(index.definition(id).owner);
    if is_variable_of_c(index, id) && !owner.is_empty() { Some(owner) } else { None }
}

/// Code names a static member through its declaration in the class, which is a field. So the uses of its storage are
/// that declaration and the field's uses.
pub(super) fn sites_of_static_member(index: &TreeIndex, storage: DefinitionId) -> Result<Vec<UseSite>> {
    let Some(class) = class_of_storage(index, storage) else { return Ok(Vec::new()) };
    let qualified_name = format!("{class}.{}", index.definition_name(storage));
    let fields = fields_named(index, &qualified_name)?;
    let mut sites = uses_of_fields(index, &fields)?;
    sites.retain(|site| site.file != storage.file || site.line != index.definition(storage).name_line);
    for field in &fields {
        let file = field.owner.file;
        let line = index.text(index.file(file))?.line_of(field.name_byte);
        sites.push(UseSite { file, line, certainty: Certainty::Certain, is_import: true });
    }
    Ok(sites)
}

fn is_variable_of_c(index: &TreeIndex, id: DefinitionId) -> bool {
    let outline = index.outline(id.file);
    let definition = index.definition(id);
    definition.kind == Kind::Variable
        && !outline.is_in_function(definition)
        && outline.language().is_some_and(|language| language.rules().types.has_preprocessor)
}

fn has_specifier(index: &TreeIndex, id: DefinitionId, specifier: &str) -> bool {
    index.outline(id.file).str(index.definition(id).signature).split_whitespace().any(|word| word == specifier)
}
