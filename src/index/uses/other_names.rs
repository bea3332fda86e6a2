//! Finds the uses of a member under a name that another language or a framework derives from its own.
//!
//! Kotlin reads Java's `getTotal()` as `total`, and Laravel runs `scopeActive` for `active()`. Each grammar lists such
//! names. Inference does not resolve them, so a line that has one and means nothing else is a possible use.

use super::{Certainty, UseSite};
use crate::base::error::Result;
use crate::base::id::{DefinitionId, FileId};
use crate::index::TreeIndex;
use crate::index::scopes::Scopes;
use crate::index::types::{Inference, Referent};
use crate::index::words::Evidence;
use crate::syntax::{Kind, OtherNameRule};

/// A method, a property or a field.
#[derive(Clone, Copy)]
pub(super) struct Member<'a> {
    pub owner: DefinitionId,
    pub name: &'a str,
    pub kind: Kind,
}

pub(super) fn sites_of_definition(index: &TreeIndex, scopes: &Scopes<'_>, id: DefinitionId) -> Result<Vec<UseSite>> {
    let definition = index.definition(id);
    let Some(local) = definition.parent else { return Ok(Vec::new()) };
    let owner = DefinitionId { file: id.file, local };
    if index.outline(id.file).is_in_function(definition) {
        return Ok(Vec::new());
    }
    sites_of_member(index, scopes, Member { owner, name: index.definition_name(id), kind: definition.kind })
}

pub(super) fn sites_of_member(index: &TreeIndex, scopes: &Scopes<'_>, member: Member<'_>) -> Result<Vec<UseSite>> {
    let mut sites = Vec::new();
    let Some(language) = index.file(member.owner.file).language() else { return Ok(sites) };
    for rule in language.rules().types.other_names.iter().filter(|rule| rule.kind == member.kind) {
        let Some(name) = rule.other_name(member.name) else { continue };
        if !has_required_base(index, scopes, rule, member.owner) {
            continue;
        }
        let used_in = rule.language.as_deref().unwrap_or(language.name);
        let mut files = index.names()?.files_with(index, &name, Evidence::Mention);
        files.retain(|&file| index.file(file).language().is_some_and(|language| language.name == used_in));
        let search = OtherNameSearch { index, scopes, rule, owner: member.owner, name: &name };
        sites.extend(index.map_files(&files, |file| Ok(search.sites_in(file)))?.into_iter().flatten());
    }
    Ok(sites)
}

fn has_required_base(index: &TreeIndex, scopes: &Scopes<'_>, rule: &OtherNameRule, owner: DefinitionId) -> bool {
    if rule.bases.is_empty() {
        return true;
    }
    let Some(mut inference) = Inference::new(index, scopes, owner.file) else { return false };
    rule.bases.iter().any(|base| inference.may_have_foreign_ancestor(owner, base))
}

struct OtherNameSearch<'a, 'tree> {
    index: &'a TreeIndex,
    scopes: &'a Scopes<'tree>,
    rule: &'a OtherNameRule,
    /// The type that has the member.
    owner: DefinitionId,
    name: &'a str,
}

impl<'a, 'tree> OtherNameSearch<'a, 'tree> {
    fn sites_in(&self, file: FileId) -> Vec<UseSite> {
        let mut sites = Vec::new();
        let Some(mut inference) = Inference::new(self.index, self.scopes, file) else { return sites };
        let outline = self.index.outline(file);
        for mention in outline.mentions_on(outline.lines()) {
            let symbol = outline.symbol(mention.symbol);
            let is_written_so = symbol.usage().is_call() == self.rule.is_called
                && (!symbol.is_bare() || inference.rules().implicit_self);
            if outline.symbol_name(mention.symbol) != self.name || !is_written_so {
                continue;
            }
            let referents = inference.referents_of(file, mention.symbol).referents;
            if referents.into_iter().any(|referent| self.may_be_member(&mut inference, referent)) {
                sites.push(UseSite { file, line: mention.line, certainty: Certainty::Possible, is_import: false });
            }
        }
        sites
    }

    fn may_be_member(&self, inference: &mut Inference<'a, 'tree>, referent: Referent<'_>) -> bool {
        match referent {
            Referent::UnknownMember | Referent::Unresolved => true,
            Referent::ForeignMember { heir: Some(heir), .. } => {
                heir == self.owner
                    || inference.is_mixin(self.owner)
                    || inference.ancestor_definitions(heir).contains(&self.owner)
            }
            // A framework's own objects may pass a call on, as Laravel's query builder does to its model.
            Referent::ForeignMember { heir: None, .. } => self.rule.language.is_none() && self.rule.is_called,
            // Inference finds the field behind an accessor, which another language usually cannot reach.
            Referent::Field(owner) => self.rule.language.is_some() && owner == self.owner,
            Referent::Definition(id) => self.rule.language.is_some() && self.is_field_of_owner(id),
            _ => false,
        }
    }

    fn is_field_of_owner(&self, id: DefinitionId) -> bool {
        let definition = self.index.definition(id);
        definition.kind == Kind::Variable && id.file == self.owner.file && definition.parent == Some(self.owner.local)
    }
}
