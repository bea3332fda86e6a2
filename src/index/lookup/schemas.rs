//! What is special in looking up the names of SQL, HCL and style sheets.

use super::{definitions_named, is_subsequence, segments};
use crate::base::error::Result;
use crate::base::id::{DefinitionId, FileId};
use crate::index::TreeIndex;
use crate::index::migrations::{self, is_sql, may_be_in_schema};
use crate::index::words::Evidence;

/// What a style sheet writes before a class, an id, a variable, a custom property and a placeholder.
const SIGILS: [&str; 5] = [".", "#", "$", "--", "%"];

pub(super) fn is_hcl(index: &TreeIndex, file: FileId) -> bool {
    index.file(file).language().is_some_and(|language| language.resolver == "hcl")
}

/// Whether a target is just what Terraform calls a definition.
pub(super) fn is_terraform_address(index: &TreeIndex, id: DefinitionId, target: &str) -> bool {
    is_hcl(index, id.file) && target.contains('.') && index.outline(id.file).qualified_name(id.local) == target
}

/// What a target means if nothing has just that name: a table in another letter case, or a style without its sigil.
pub(super) fn definitions_spelled_otherwise(index: &TreeIndex, target: &str) -> Result<Vec<DefinitionId>> {
    let Some(name) = segments(target).next_back() else { return Ok(Vec::new()) };
    let statements = narrowed(index, target, migrations::definitions_named(index, name)?);
    if !statements.is_empty() {
        return Ok(statements);
    }

    // The text of `.card__title` may be only `&__title`, inside `.card`.
    let names = index.names()?;
    let mut sheets = names.files_with(index, name, Evidence::Mention);
    for (position, _) in name.match_indices('_') {
        sheets.extend(names.files_with(index, &name[position..], Evidence::Mention));
    }
    sheets.retain(|&file| index.file(file).language().is_some_and(|language| language.resolver == "css"));
    sheets.sort_unstable();
    sheets.dedup();
    let qualifiers = target.strip_suffix(name).unwrap_or_default();
    for sigil in [""].into_iter().chain(SIGILS) {
        let found = definitions_named(index, &format!("{qualifiers}{sigil}{name}"), &sheets)?;
        if !found.is_empty() {
            return Ok(found);
        }
    }
    Ok(Vec::new())
}

/// Puts the whole history of a table in place of those of its statements that a target has found.
pub(in crate::index) fn with_histories(
    index: &TreeIndex,
    target: &str,
    mut found: Vec<DefinitionId>,
) -> Result<Vec<DefinitionId>> {
    let Some(&statement) = found.iter().find(|id| is_sql(index, id.file)) else { return Ok(found) };
    let history = narrowed(index, target, migrations::history_of(index, index.definition_name(statement))?);
    if !history.is_empty() {
        found.retain(|id| !is_sql(index, id.file));
        found.extend(history);
    }
    Ok(found)
}

/// Keeps the statements that are in the folders, the file and the schema that a target names before its last word.
fn narrowed(index: &TreeIndex, target: &str, mut statements: Vec<DefinitionId>) -> Vec<DefinitionId> {
    let mut qualifiers: Vec<&str> = segments(target).collect();
    qualifiers.pop();
    let is_owner = |word: &mut &str| {
        statements.iter().any(|id| index.outline(id.file).str(index.definition(*id).owner).eq_ignore_ascii_case(word))
    };
    let schema = qualifiers.pop_if(is_owner).unwrap_or_default();
    statements.retain(|&id| {
        let is_in_path = is_subsequence(qualifiers.iter().copied(), segments(index.file(id.file).path()));
        is_in_path && may_be_in_schema(index, id, schema)
    });
    statements
}
