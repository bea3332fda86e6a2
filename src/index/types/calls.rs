//! Tells what a call gives, and what it expects of a lambda. Type parameters are found by matching each parameter's type
//! with its argument's, once and from left to right.

use std::rc::Rc;

use super::Inference;
use super::library::{NOTHING, TUPLE};
use super::members::Question;
use super::tables::last_name;
use super::value::{FunctionType, Substitution, Type, TypeKey, Types};
use crate::base::id::{DefinitionId, FileId, SymbolId};
use crate::syntax::{Kind, Symbol, SymbolList, Usage};

impl<'a> Inference<'a, '_> {
    pub(super) fn call(&mut self, file: FileId, callee: SymbolId, arguments: SymbolList) -> Type<'a> {
        let meaning = self.meaning(file, callee);
        let usage = self.usage_of_callee(file, callee);
        let is_named = usage.is_call() || usage == Usage::New;
        let mut results = Vec::new();
        for alternative in self.fitting_overloads(&meaning.value, arguments) {
            let result = match (alternative, meaning.definition()) {
                (Type::Super(_), _) => alternative.clone(),
                (Type::Function(_), Some(id)) if usage == Usage::New => Type::of_definition(id),
                (Type::Tree(id, _), Some(named)) if is_named && *id == named && !self.is_singleton(named) => {
                    self.construct(file, alternative, arguments)
                }
                (Type::Foreign(..), _) if usage == Usage::New => alternative.clone(),
                (Type::Foreign(name, _), None) if self.is_constructed(file, callee, name) => {
                    if alternative.is_closed() { Type::open_foreign(name) } else { alternative.clone() }
                }
                _ => match self.as_function(alternative) {
                    Some(function) => self.result_of(file, &function, arguments),
                    None => self.result_of_unknown_function(file, alternative, is_named, arguments),
                },
            };
            results.push(result);
        }
        Type::either(results)
    }

    /// Whether a call of a type from outside the tree makes one, in a language that needs no `new`.
    fn is_constructed(&self, file: FileId, callee: SymbolId, type_name: &str) -> bool {
        let is_called_by_name =
            self.usage_of_callee(file, callee).is_call() && last_name(self.index.outline(file), callee) == type_name;
        is_called_by_name && self.is_spelt_as_type(type_name)
    }

    /// How the name of a callee is used. It is not called if it stands for a variable that has it as its type.
    fn usage_of_callee(&self, file: FileId, callee: SymbolId) -> Usage {
        let outline = self.index.outline(file);
        match outline.symbol(callee) {
            Symbol::Generic { of, .. } => outline.symbol(of).usage(),
            symbol => symbol.usage(),
        }
    }

    /// The alternatives of a callee that take as many arguments as are given, or all of them if none does.
    fn fitting_overloads<'t>(&self, callee: &'t Type<'a>, arguments: SymbolList) -> Vec<&'t Type<'a>> {
        let count = u8::try_from(arguments.len()).unwrap_or(u8::MAX);
        let fits = |alternative: &&Type<'a>| match alternative {
            Type::Function(function) => function.counts.contains(&count),
            _ => true,
        };
        let fitting: Vec<&Type<'a>> = callee.alternatives().iter().filter(fits).collect();
        if fitting.is_empty() { callee.alternatives().iter().collect() } else { fitting }
    }

    fn result_of(&mut self, file: FileId, function: &FunctionType<'a>, arguments: SymbolList) -> Type<'a> {
        // Most results need no argument's type, and to tell those may take the parsing of more files.
        if !has_parameters(&function.result) {
            return function.result.clone();
        }
        self.match_arguments(file, function, arguments).apply(&function.result)
    }

    fn match_arguments(
        &mut self,
        file: FileId,
        function: &FunctionType<'a>,
        arguments: SymbolList,
    ) -> Substitution<'a> {
        let mut substitution = Substitution::default();
        let arguments = self.index.outline(file).list(arguments);
        // In Go, the results of one call can be all the arguments of another.
        if let [only] = *arguments
            && self.rules.types.structural
            && let Type::Foreign(TUPLE, results) = self.type_of(file, only)
        {
            for (parameter, result) in function.parameters.iter().zip(results.iter()) {
                self.unify(parameter, result, &mut substitution);
            }
            return substitution;
        }
        for (parameter, &argument) in function.parameters.iter().zip(arguments) {
            if has_parameters(parameter) {
                let given = self.type_of(file, argument);
                self.unify(parameter, &given, &mut substitution);
            }
        }
        substitution
    }

    /// A new object of a type of the tree. Its constructor's arguments may tell the type's own.
    fn construct(&mut self, file: FileId, class: &Type<'a>, arguments: SymbolList) -> Type<'a> {
        let Type::Tree(id, given) = class else { return class.clone() };
        let Some(constructor) = self.constructor(class).filter(|_| given.is_empty()) else { return class.clone() };
        let substitution = self.match_arguments(file, &constructor, arguments);
        let keys = self.type_parameters(*id, constructor.parameters.len());
        let unbound = keys.into_iter().map(|key| Type::Parameter(key, Rc::new(Type::Unknown)));
        let mut found: Vec<Type<'a>> = unbound.map(|parameter| substitution.apply(&parameter)).collect();
        while found.pop_if(|last| matches!(last, Type::Parameter(_, bound) if **bound == Type::Unknown)).is_some() {}
        Type::Tree(*id, found.into_iter().collect())
    }

    fn constructor(&mut self, class: &Type<'a>) -> Option<Rc<FunctionType<'a>>> {
        let name = self.rules.types.constructors.first()?;
        match self.member(class, Question::of_method(name))?.value {
            Type::Function(function) => Some(function),
            _ => None,
        }
    }

    fn result_of_unknown_function(
        &mut self,
        file: FileId,
        callee: &Type<'a>,
        is_named: bool,
        arguments: SymbolList,
    ) -> Type<'a> {
        let rules = &self.rules.types;
        match callee {
            // This is `cls()`, or a call of a variable that holds a class.
            Type::Tree(..) | Type::Parameter(..) if !rules.is_static => callee.clone(),
            Type::Parameter(TypeKey::Receiver, _) | Type::Tree(..) => callee.clone(),
            Type::Foreign(..) if rules.is_static => {
                let is_closed = callee.is_closed() && self.types_of(file, arguments).iter().all(Type::is_closed);
                if is_closed { Type::Foreign("", Types::default()) } else { Type::Unknown }
            }
            Type::Foreign(name, _) if is_named && (name.starts_with(char::is_uppercase) || rules.library.has(name)) => {
                Type::open_foreign(name)
            }
            _ => Type::Unknown,
        }
    }

    pub(super) fn next_argument(&mut self, file: FileId, callee: SymbolId, earlier: SymbolList) -> Type<'a> {
        let meaning = self.meaning(file, callee);
        let is_new = self.usage_of_callee(file, callee) == Usage::New;
        let mut expected = Vec::new();
        for alternative in meaning.value.alternatives() {
            let is_class =
                alternative.definition().is_some() && (is_new || alternative.definition() == meaning.definition());
            let function = if is_class { self.constructor(alternative) } else { self.as_function(alternative) };
            let Some(function) = function else { return Type::Unknown };
            if let Some(parameter) = function.parameters.get(earlier.len()) {
                expected.push(self.match_arguments(file, &function, earlier).apply(parameter));
            }
        }
        Type::either(expected)
    }

    pub(super) fn parameter(&mut self, of: &Type<'a>, position: u8) -> Type<'a> {
        let mut types = Vec::new();
        for alternative in of.alternatives() {
            match self.as_function(alternative) {
                Some(function) => types.push(function.parameters.or_unknown(usize::from(position))),
                // The pattern of a tuple struct looks like that of a variant.
                None if self.rules.types.open_supertypes => {
                    let line = self.with_ancestors(alternative);
                    let fields = line.iter().find_map(|ancestor| match ancestor {
                        Type::Foreign(TUPLE, fields) => Some(fields.or_unknown(usize::from(position))),
                        _ => None,
                    });
                    types.push(fields.unwrap_or(Type::Unknown));
                }
                None if *alternative == Type::Unknown => types.push(Type::Unknown),
                None => {}
            }
        }
        Type::either(types)
    }

    /// Whether a definition is a variable that is declared as a number, a string or the like, in a language where such a
    /// value cannot be called.
    pub(in crate::index) fn holds_plain_value(&self, id: DefinitionId) -> bool {
        let rules = &self.rules.types;
        let Some(value) = self.hint(id).and_then(|hint| hint.value) else { return false };
        rules.is_static
            && rules.call_method.is_none()
            && self.index.definition(id).kind == Kind::Variable
            && matches!(self.index.outline(id.file).symbol(value), Symbol::Builtin(_))
            && last_name(self.index.outline(id.file), value) != NOTHING
    }

    /// What runs when a value of a type is called.
    fn as_function(&mut self, callee: &Type<'a>) -> Option<Rc<FunctionType<'a>>> {
        let function = match callee {
            Type::Function(function) => return Some(Rc::clone(function)),
            Type::Parameter(_, bound) => return bound.alternatives().iter().find_map(|bound| self.as_function(bound)),
            Type::Foreign(..) => self.library_function(callee)?,
            Type::Tree(id, _) => match self.method_that_is_called(*id) {
                Some(name) => self.member(callee, Question::of_method(name))?.value,
                None => Type::Unknown,
            },
            _ => return None,
        };
        match (function, callee) {
            (Type::Function(function), _) => Some(function),
            // An alias has the function as its supertype.
            (_, Type::Tree(..)) => {
                let line = self.with_ancestors(callee);
                let others = line.iter().filter(|ancestor| ancestor.definition().is_none());
                let mut alternatives = others.flat_map(Type::alternatives);
                alternatives.find_map(|ancestor| self.nested(|inference| inference.as_function(ancestor)))
            }
            _ => None,
        }
    }

    /// The language's method for calls, or else the only abstract method of an interface that a lambda can implement.
    fn method_that_is_called(&self, id: DefinitionId) -> Option<&'a str> {
        let rules = &self.rules.types;
        if self.index.definition(id).kind != Kind::Class {
            return None;
        }
        if !rules.overloads || rules.call_method.is_some() {
            return rules.call_method.as_deref();
        }
        let mut abstract_methods = self.methods_of(id).filter(|&method| self.index.definition(method).is_declaration());
        let only = abstract_methods.next().filter(|_| abstract_methods.next().is_none())?;
        Some(self.index.definition_name(only))
    }

    pub(super) fn with_type_arguments(&mut self, file: FileId, of: SymbolId, arguments: SymbolList) -> Type<'a> {
        let meaning = self.meaning(file, of);
        let given = self.types_of(file, arguments);
        let named = meaning.definition();
        let is_variable = named.is_some_and(|id| self.index.definition(id).kind == Kind::Variable);
        // A Scala method that takes no arguments stands for its result, but the type arguments are still the method's.
        let is_function = named.is_some_and(|id| self.index.definition(id).kind == Kind::Function);
        match (&meaning.value, named) {
            (Type::Tree(id, _), _) if !is_variable && !is_function => Type::Tree(*id, given),
            (Type::Foreign(name, _), None) if given.is_empty() => self.expand_alias(Type::open_foreign(name)),
            (Type::Foreign(name, _), None) if meaning.is_guess() || self.is_builtin(file, of) => {
                self.expand_alias(Type::Foreign(name, given))
            }
            (Type::Function(_) | Type::Either(_) | Type::Tree(..), Some(_)) if !is_variable => {
                let mut substitution = Substitution::default();
                for overload in meaning.definitions() {
                    for (position, argument) in (0..=u8::MAX).zip(given.iter()) {
                        substitution.bind(TypeKey::Declared(overload, position), argument);
                    }
                }
                substitution.apply(&meaning.value)
            }
            (Type::Function(_) | Type::Nothing, None) => meaning.value.clone(),
            _ => Type::Unknown,
        }
    }

    fn is_builtin(&self, file: FileId, symbol: SymbolId) -> bool {
        matches!(self.index.outline(file).symbol(symbol), Symbol::Builtin(_))
    }

    /// Binds the type parameters in `declared` to the parts of `given` that stand in their places.
    pub(super) fn unify(&mut self, declared: &Type<'a>, given: &Type<'a>, substitution: &mut Substitution<'a>) {
        match declared {
            Type::Parameter(TypeKey::Receiver, _) => {}
            Type::Parameter(key, bound) => {
                substitution.bind(*key, given);
                // A bound may hold other parameters, as `F: Fn() -> R` does.
                self.unify(bound, given, substitution);
            }
            Type::Either(alternatives) => {
                for alternative in alternatives.iter() {
                    self.unify(alternative, given, substitution);
                }
            }
            Type::Function(function) => {
                if let Some(given) = self.as_function(given) {
                    self.unify(&function.result, &given.result, substitution);
                }
            }
            Type::Tree(_, parts) | Type::Foreign(_, parts) if parts.iter().any(has_parameters) => {
                if let (Type::Function(given), Some(function)) = (given, self.as_function(declared)) {
                    self.nested(|inference| {
                        inference.unify(&function.result, &given.result, substitution);
                        Some(())
                    });
                    return;
                }
                let given_parts = self.arguments_as(given, declared.definition());
                for (part, given_part) in parts.iter().zip(given_parts.iter()) {
                    self.unify(part, given_part, substitution);
                }
            }
            _ => {}
        }
    }

    /// The arguments that a type gives to an ancestor in the tree, or to its first from outside. Those from outside are
    /// not told apart, so a `Vec<T>` passes for an `Iterator<T>`.
    fn arguments_as(&mut self, given: &Type<'a>, ancestor: Option<DefinitionId>) -> Types<'a> {
        let given = if let Type::Parameter(_, bound) = given { bound } else { given };
        for candidate in self.with_ancestors(&given.alternatives()[0]) {
            match &candidate {
                Type::Tree(id, arguments) if ancestor == Some(*id) => return arguments.clone(),
                Type::Foreign(_, arguments) if ancestor.is_none() => return arguments.clone(),
                _ => {}
            }
        }
        Types::default()
    }
}

/// Whether a type has any parameters that a call could decide.
fn has_parameters(of: &Type<'_>) -> bool {
    match of {
        Type::Parameter(key, _) => *key != TypeKey::Receiver,
        Type::Tree(_, parts) | Type::Foreign(_, parts) | Type::Either(parts) => parts.iter().any(has_parameters),
        Type::Function(function) => has_parameters(&function.result) || function.parameters.iter().any(has_parameters),
        Type::Unknown | Type::Nothing | Type::Module(_) | Type::Super(_) => false,
    }
}
