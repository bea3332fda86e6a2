//! Tells what a pointer points to, in a language where `a->name` and `a.name` can be members of different types.

use super::Inference;
use super::members::Question;
use super::value::Type;
use crate::syntax::Kind;

impl<'a> Inference<'a, '_> {
    /// The type whose members follow the arrow. A hint may leave out that a value is a plain pointer, so a type that
    /// surely has no such operator stands for a pointer to itself.
    pub(super) fn pointee(&mut self, pointer: &Type<'a>) -> Type<'a> {
        let mut pointees = Vec::new();
        for alternative in pointer.alternatives() {
            pointees.push(self.pointee_of_one(alternative));
        }
        Type::either(pointees)
    }

    fn pointee_of_one(&mut self, pointer: &Type<'a>) -> Type<'a> {
        let rules = &self.rules.types;
        let Some(operator) = rules.delegate_method.as_deref() else { return pointer.clone() };
        let line = self.with_ancestors(pointer);
        if let Some(member) = self.member_in_line(&line, pointer, Question::of_method(operator)) {
            let results = member.value.alternatives().iter().map(|overload| match overload {
                Type::Function(function) => function.result.clone(),
                _ => Type::Unknown,
            });
            return Type::either(results);
        }
        let is_class = pointer.definition().is_some_and(|id| self.index.definition(id).kind == Kind::Class);
        let may_be_smart = line.iter().any(|own| matches!(own, Type::Foreign(name, _) if !rules.library.has(name)));
        if may_be_smart && !is_class { Type::Unknown } else { pointer.clone() }
    }
}
