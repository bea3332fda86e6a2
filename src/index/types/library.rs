//! Tells the types of what is outside the tree: from the grammar's list of common types, or else from what could be.
//!
//! In a language with static types, a library knows nothing of the tree. So it can only give back a type of the tree
//! that it has been given, as an argument of a type or of a call. That rules out most calls of common names.

use std::rc::Rc;

use super::members::Question;
use super::value::{Type, TypeKey, Types};
use super::{Inference, Meaning, Referent};
use crate::base::id::DefinitionId;
use crate::syntax::LibraryType;

/// The one type whose members are its arguments, by their numbers.
pub(super) const TUPLE: &str = "tuple";
/// In a list of members, this stands for any number.
const ANY_NUMBER: &str = "#";
/// In a list of members, this is what runs when the type or function itself is called.
const CALL: &str = "()";
/// The name of [`Type::Nothing`].
pub(super) const NOTHING: &str = "None";

impl<'a> Inference<'a, '_> {
    /// The type of a name from outside the tree. One that stands for its arguments, as `Optional` does, waits for those.
    pub(super) fn foreign_name(&self, name: &'a str, foreign: Type<'a>) -> Type<'a> {
        match self.rules.types.library.alias(name) {
            Some(LibraryType::Unknown | LibraryType::Named(..)) => self.expand_alias(foreign),
            _ => foreign,
        }
    }

    /// What a type stands for, if it only wraps another.
    pub(super) fn expand_alias(&self, foreign: Type<'a>) -> Type<'a> {
        let Type::Foreign(name, arguments) = &foreign else { return foreign };
        if *name == NOTHING {
            return Type::Nothing;
        }
        match self.rules.types.library.alias(name) {
            Some(LibraryType::Either(_)) => Type::either(arguments.iter().cloned()),
            // A type that can be called keeps its members.
            Some(LibraryType::Function(..)) | None => foreign,
            Some(alias) => from_library(alias, &foreign, arguments),
        }
    }

    /// The function that a type from outside the tree is, if the library says.
    pub(super) fn library_function(&self, foreign: &Type<'a>) -> Option<Type<'a>> {
        let Type::Foreign(name, arguments) = foreign else { return None };
        let library = &self.rules.types.library;
        let listed = library.member(name, CALL).or(library.alias(name))?;
        Some(from_library(listed, foreign, arguments))
    }

    /// A member that the library lists. `heir` is the type of the tree that inherits it, if any does.
    pub(super) fn library_member(
        &self,
        foreign: &Type<'a>,
        heir: Option<DefinitionId>,
        receiver: &Type<'a>,
        question: Question<'a>,
    ) -> Option<Meaning<'a>> {
        let Type::Foreign(owner, arguments) = foreign else { return None };
        let library = &self.rules.types.library;
        let value = match question.name.parse::<usize>() {
            Ok(position) if *owner == TUPLE && arguments.len() > 1 => arguments.or_unknown(position),
            Ok(0) if *owner == TUPLE => arguments.or_unknown(0),
            Ok(_) => {
                let listed = library.member(owner, question.name).or(library.member(owner, ANY_NUMBER))?;
                from_library(listed, receiver, arguments)
            }
            // Any other member of a tuple is about all its items.
            Err(_) if *owner == TUPLE => {
                let items = Types::from_iter([Type::either(arguments.iter().cloned())]);
                type_of_listed_member(library.member(owner, question.name)?, receiver, &items, question)
            }
            Err(_) => type_of_listed_member(library.member(owner, question.name)?, receiver, arguments, question),
        };
        Some(Meaning::new(Referent::ForeignMember { owner, heir }, value))
    }

    pub(super) fn type_of_member_of_any_type(&self, receiver: &Type<'a>, question: Question<'a>) -> Option<Type<'a>> {
        let listed = self.rules.types.library.member_of_any_type(question.name)?;
        Some(type_of_listed_member(listed, receiver, &Types::default(), question))
    }

    pub(super) fn type_of_unlisted_member(&self, foreign: &Type<'a>, question: Question<'a>) -> Type<'a> {
        // An item of what a function gave may have any type that the function was asked for, as a channel's ends do.
        let is_item = question.name.parse::<usize>().is_ok();
        if !foreign.is_closed() || is_item {
            if self.is_member_type(question) {
                return Type::open_foreign(question.name);
            }
            return Type::Unknown;
        }
        let is_class = question.name.starts_with(char::is_uppercase);
        let member = match self.rules.types.is_static || !is_class {
            true => Type::Foreign(question.name, Types::default()),
            false => Type::open_foreign(question.name),
        };
        self.foreign_name(question.name, member)
    }
}

/// The library gives only the result of most methods.
fn type_of_listed_member<'a>(
    listed: &'a LibraryType,
    receiver: &Type<'a>,
    arguments: &Types<'a>,
    question: Question<'_>,
) -> Type<'a> {
    let value = from_library(listed, receiver, arguments);
    if question.usage.is_call() && !matches!(listed, LibraryType::Function(..)) {
        return Type::function(Types::default(), value);
    }
    value
}

fn from_library<'a>(listed: &'a LibraryType, receiver: &Type<'a>, arguments: &Types<'a>) -> Type<'a> {
    let all = |list: &'a [LibraryType]| list.iter().map(|part| from_library(part, receiver, arguments));
    match listed {
        LibraryType::Unknown => Type::Unknown,
        LibraryType::Receiver => receiver.clone(),
        LibraryType::Argument(position) => arguments.or_unknown(usize::from(*position)),
        LibraryType::Inferred(letter) => Type::Parameter(TypeKey::Library(*letter), Rc::new(Type::Unknown)),
        LibraryType::Named(name, _) if name == NOTHING => Type::Nothing,
        LibraryType::Named(name, parts) => Type::Foreign(name, all(parts).collect()),
        LibraryType::Function(parameters, result) => {
            Type::function(all(parameters).collect(), from_library(result, receiver, arguments))
        }
        LibraryType::Either(alternatives) => Type::either(all(alternatives)),
    }
}
