//! Finds the lines that use a field: any member that is no definition, such as a struct's field or an enum's variant.
//!
//! Most such lines mention the field as a member or a label, and that mention is resolved. The rest are found in the text,
//! and are only possible: an import, and a shorthand such as `Cart { items }`, whose one name is a variable too.

use super::hidden::damaged_lines_with;
use super::other_names::{Member, sites_of_member};
use super::spellings::family_of;
use super::storage::class_of_storage;
use super::textual::templates;
use super::{Certainty, UseSite, once_each};
use crate::base::error::Result;
use crate::base::id::{DefinitionId, FileId, SymbolId};
use crate::base::span::LineSpan;
use crate::base::text::{Text, whole_words};
use crate::index::TreeIndex;
use crate::index::lookup::NamedField;
use crate::index::scopes::Scopes;
use crate::index::types::{Inference, Referent};
use crate::index::words::Evidence;
use crate::syntax::{Kind, Outline, Usage};

/// The brace that opens a shorthand is looked for this many bytes before it.
const FARTHEST_BRACE: usize = 4096;

/// The uses of some fields that have one name, in the order of the tree.
pub(super) fn uses_of_fields(index: &TreeIndex, fields: &[NamedField<'_>]) -> Result<Vec<UseSite>> {
    let Some(name) = fields.first().map(|field| field.name) else { return Ok(Vec::new()) };
    let mut files = index.names()?.files_with(index, name, Evidence::Mention);
    files.retain(|&file| fields.iter().any(|field| family_of(index, field.owner.file) == family_of(index, file)));
    let by_file = index.links_on_demand()?.with_scopes(|scopes| {
        let judge = FieldJudge { index, scopes, fields, name };
        index.map_files(&files, |file| judge.uses_in(file))
    })?;
    let mut sites = by_file.concat();
    for field in fields {
        let member = Member { owner: field.owner, name, kind: Kind::Variable };
        sites.extend(index.links_on_demand()?.with_scopes(|scopes| sites_of_member(index, scopes, member))?);
    }
    sites.extend(templates::sites_of(index, name, fields[0].owner.file)?);
    Ok(once_each(sites))
}

struct FieldJudge<'a, 'tree> {
    index: &'a TreeIndex,
    scopes: &'a Scopes<'tree>,
    fields: &'a [NamedField<'a>],
    name: &'a str,
}

impl<'a, 'tree> FieldJudge<'a, 'tree> {
    fn uses_in(&self, file: FileId) -> Result<Vec<UseSite>> {
        let mut sites = Vec::new();
        let Some(mut inference) = Inference::new(self.index, self.scopes, file) else { return Ok(sites) };
        let outline = self.index.outline(file);
        let site = |line, certainty| UseSite { file, line, certainty, is_import: false };
        for mention in outline.mentions_on(outline.lines()) {
            if outline.symbol_name(mention.symbol) == self.name
                && let Some(certainty) = self.judge_symbol(&mut inference, file, mention.symbol)
            {
                sites.push(site(mention.line, certainty));
            }
        }

        let text = self.index.text(self.index.file(file))?;
        for start in whole_words(&text, self.name).filter(|&start| !outline.is_outside_code(start as u32)) {
            let line = text.line_of(start as u32);
            if outline.past_limit || self.is_imported_on(outline, line) || self.may_be_shorthand(outline, &text, start)
            {
                sites.push(site(line, Certainty::Possible));
            }
        }
        let mut doubtful = self.other_declarations(&mut inference, file, &text);
        doubtful.extend(damaged_lines_with(self.index, file, self.name));
        sites.extend(doubtful.into_iter().map(|line| site(line, Certainty::Possible)));
        Ok(sites)
    }

    /// The lines that declare the member again in a related type, or that may implement it in an object.
    fn other_declarations(&self, inference: &mut Inference<'a, 'tree>, file: FileId, text: &Text) -> Vec<u32> {
        let outline = self.index.outline(file);
        let mut lines = Vec::new();
        if inference.rules().types.is_static && !inference.rules().implicit_self {
            return lines;
        }
        for field in outline.fields.iter().filter(|field| outline.str(field.name) == self.name) {
            if self.is_related(inference, DefinitionId { file, local: field.owner }) {
                lines.push(text.line_of(field.name_byte));
            }
        }
        for (local, definition) in outline.definitions_with_ids() {
            let id = DefinitionId { file, local };
            if outline.str(definition.name) != self.name {
                continue;
            }
            let is_of_related_type = inference.is_member(id)
                && inference.holder_definition(id).is_none_or(|holder| self.is_related(inference, holder));
            if is_of_related_type || self.is_storage_of_field(id) {
                lines.push(definition.name_line);
            }
        }
        lines
    }

    /// Gives nothing if the symbol surely means something else.
    fn judge_symbol(&self, inference: &mut Inference<'a, 'tree>, file: FileId, id: SymbolId) -> Option<Certainty> {
        let symbol = self.index.outline(file).symbol(id);
        let rules = inference.rules();
        let is_static = rules.types.is_static;
        // Only a variant, a record's field or a field that holds a function can be called.
        let is_method_call = symbol.usage().is_call()
            && rules.types.separate_methods
            && !rules.types.overloads
            && self.name.starts_with(char::is_lowercase);
        if is_method_call || symbol.usage() == Usage::Macro {
            return None;
        }
        let mut surest = None;
        for referent in inference.referents_of(file, id).referents {
            let may_be_it = match referent {
                Referent::Field(owner) if self.is_owner(owner) => return Some(Certainty::Certain),
                Referent::Field(other) => self.is_related(inference, other),
                // Where types are not declared, an heir or an ancestor may hold the same attribute as a definition.
                Referent::Definition(other) | Referent::Candidate(other) => {
                    let holder = inference.holder_definition(other).filter(|_| !is_static);
                    holder.is_some_and(|holder| self.is_owner(holder) || self.is_related(inference, holder))
                }
                Referent::ForeignMember { heir, .. } => heir.is_some() && !is_static,
                Referent::ForeignImport(_) => symbol.is_bare() && is_static,
                Referent::UnknownMember => true,
                Referent::Unresolved => !symbol.is_bare() || is_static || rules.implicit_self,
            };
            if may_be_it {
                surest = Some(Certainty::Possible);
            }
        }
        surest
    }

    fn is_storage_of_field(&self, id: DefinitionId) -> bool {
        class_of_storage(self.index, id)
            .is_some_and(|class| self.fields.iter().any(|field| self.index.definition_name(field.owner) == class))
    }

    fn is_owner(&self, id: DefinitionId) -> bool {
        self.fields.iter().any(|field| field.owner == id)
    }

    /// Whether a type is an heir or an ancestor of a field's owner, so that its member of that name may be the same one.
    fn is_related(&self, inference: &mut Inference<'a, 'tree>, other: DefinitionId) -> bool {
        // A Go struct's own field hides that of a struct which it embeds.
        if inference.rules().types.structural {
            return false;
        }
        inference.ancestor_definitions(other).into_iter().any(|ancestor| self.is_owner(ancestor))
            || self.fields.iter().any(|field| inference.ancestor_definitions(field.owner).contains(&other))
    }

    /// Whether a line is in an import from a type that has the name of a field's owner.
    fn is_imported_on(&self, outline: &Outline, line: u32) -> bool {
        let is_of_owner =
            |module: &str| self.fields.iter().any(|field| module.ends_with(self.index.definition_name(field.owner)));
        outline.imports.iter().any(|import| import.statement.contains(line) && is_of_owner(outline.str(import.module)))
    }

    /// Whether the name at this byte is an item of a list in braces, and neither declares nor mentions a member there.
    fn may_be_shorthand(&self, outline: &Outline, text: &Text, start: usize) -> bool {
        let before = text[..start].trim_end();
        let before = ["mut", "ref"].iter().fold(before, |rest, word| rest.trim_end_matches(word).trim_end());
        let after = text[start + self.name.len()..].trim_start();
        let follows_comment = outline.is_in_comment(before.len().saturating_sub(1) as u32);
        let is_item = (before.ends_with(['{', ',']) || follows_comment) && after.starts_with([',', '}', ':', '=', '/']);
        // In C and C++ such an item is a variable, and `.name = value` is how a list names a field.
        if outline.language().is_some_and(|language| language.rules().types.has_preprocessor) {
            return before.ends_with('.')
                && after.starts_with('=')
                && !self.is_mentioned_on(outline, text.line_of(start as u32));
        }
        if !is_item || after.starts_with(":=") || innermost_bracket(outline, text, start) != Some(b'{') {
            return false;
        }
        let line = text.line_of(start as u32);
        let is_declared = outline.fields.iter().any(|field| field.name_byte == start as u32)
            || outline.enclosing(line).any(|id| outline.definition(id).name_byte == start as u32);
        !is_declared && !self.is_mentioned_on(outline, line)
    }

    fn is_mentioned_on(&self, outline: &Outline, line: u32) -> bool {
        outline.mentions_on(LineSpan::line(line)).any(|mention| outline.symbol_name(mention.symbol) == self.name)
    }
}

/// The bracket that is open at a byte, if it is near.
fn innermost_bracket(outline: &Outline, text: &Text, byte: usize) -> Option<u8> {
    let mut closed = 0;
    for position in (byte.saturating_sub(FARTHEST_BRACE)..byte).rev() {
        let bracket = text.as_bytes()[position];
        if !b"()[]{}".contains(&bracket) || outline.is_outside_code(position as u32) {
            continue;
        }
        match bracket {
            b')' | b']' | b'}' => closed += 1,
            _ if closed == 0 => return Some(bracket),
            _ => closed -= 1,
        }
    }
    None
}
