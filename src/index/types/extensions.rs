//! Finds what is added to a type from outside it in C#, Kotlin and Swift: extension methods, which any file can give any
//! type, and the supertypes that its other parts name.

use super::members::Question;
use super::tables::{DefinitionIds, TableKey};
use super::value::Type;
use super::{Inference, Meaning, Referent};
use crate::base::id::DefinitionId;
use crate::index::resolve::Entity;
use crate::syntax::Kind;

impl<'a> Inference<'a, '_> {
    /// Whether a function or a property names the type that it extends.
    pub(in crate::index) fn is_extension_method(&self, id: DefinitionId) -> bool {
        self.index.definition(id).owner.is_empty()
            && self.hint(id).is_some_and(|hint| hint.owner.is_some())
            && matches!(self.index.definition(id).kind, Kind::Function | Kind::Variable)
    }

    /// The type that a member extends, if it is an extension method or is in an extension.
    pub(super) fn receiver_of_extension(&mut self, member: DefinitionId) -> Option<Type<'a>> {
        self.index.file(member.file).language()?.rules().types.extension_methods?;
        if let Some(receiver) = self.extended_type(member) {
            return Some(receiver);
        }
        let holder = self.holder_definition(member)?;
        if self.index.definition(holder).kind == Kind::Extension { self.extended_type(holder) } else { None }
    }

    /// Whether a member extends a type that is not in the tree. Such a type may be an ancestor of any other.
    pub(in crate::index) fn extends_foreign_type(&mut self, member: DefinitionId) -> bool {
        self.receiver_of_extension(member).is_some_and(|receiver| receiver.definition().is_none())
    }

    /// The extension methods of the first of some types to have any with a name. Failing that, those of types from
    /// outside the tree are candidates.
    pub(super) fn member_of_extensions(
        &mut self,
        line: &[Type<'a>],
        receiver: &Type<'a>,
        question: Question<'a>,
    ) -> Option<Meaning<'a>> {
        self.rules.types.extension_methods?;
        let mut methods = Vec::new();
        for method in
            self.scopes.members.in_tree(TableKey::Extension { name: question.name }, |file| self.is_kindred(file))
        {
            let is_in_reach = self.index.definition(method).is_visible || method.file == self.file;
            if is_in_reach
                && self.suits(method, question.usage)
                && let Some(extended) = self.receiver_of_extension(method)
            {
                methods.push((method, extended));
            }
        }
        for owner in line {
            let fitting = methods.iter().filter(|(_, extended)| is_same_type(extended, owner));
            let found: DefinitionIds = fitting.map(|(method, _)| *method).collect();
            if !found.is_empty() {
                return Some(self.definitions_of_type(&found, owner, receiver, question.wanted));
            }
        }
        let mut candidates = Meaning::of_value(Type::Unknown);
        for (method, extended) in methods {
            if extended.definition().is_none() {
                candidates.referents.push(Referent::Candidate(method));
            }
        }
        if candidates.referents.is_empty() { None } else { Some(candidates) }
    }

    /// The other parts and the extensions of a type that give it supertypes.
    pub(super) fn parts_with_supertypes(&mut self, id: DefinitionId) -> DefinitionIds {
        let key = TableKey::Part { name: self.index.definition_name(id) };
        let mut parts = self.scopes.members.in_tree(key, |file| self.is_kindred(file));
        parts.retain(|&mut part| part != id && self.is_part_of(part, id));
        parts
    }

    fn is_part_of(&mut self, part: DefinitionId, id: DefinitionId) -> bool {
        match self.extended_type(part) {
            Some(extended) => extended.definition() == Some(id),
            None => {
                self.search.resolver.choose_definition(id.file, Entity::Definition(part))
                    == Some(Entity::Definition(id))
            }
        }
    }

    /// Whether a type may have members that are written in other files. Its own language tells, and not that of the work.
    pub(super) fn is_partial(&self, id: DefinitionId) -> bool {
        let language = self.index.file(id.file).language();
        self.is_marked(id, language.and_then(|language| language.rules().types.partial_marker.as_deref()))
    }

    /// Whether a definition is a type or a module whose methods other types take in.
    pub(in crate::index) fn is_mixin(&self, id: DefinitionId) -> bool {
        self.is_marked(id, self.rules.types.mixin_marker.as_deref())
    }

    /// Whether a type is one object, as Scala's `object` is.
    pub(super) fn is_singleton(&self, id: DefinitionId) -> bool {
        self.is_marked(id, self.rules.types.singleton_marker.as_deref()) && self.index.definition(id).kind.is_type()
    }

    fn is_marked(&self, id: DefinitionId, marker: Option<&str>) -> bool {
        marker
            .is_some_and(|marker| self.index.outline(id.file).str(self.index.definition(id).signature).contains(marker))
    }
}

/// Whether two types are the same, whatever their arguments.
fn is_same_type(first: &Type<'_>, second: &Type<'_>) -> bool {
    match (first, second) {
        (Type::Tree(first, _), Type::Tree(second, _)) => first == second,
        (Type::Foreign(first, _), Type::Foreign(second, _)) => first == second,
        _ => false,
    }
}
