//! The types that inference works with. A type stands for its values too, so a class and its instances are the same.

use std::ops::{Deref, RangeInclusive};
use std::rc::Rc;

use crate::base::id::DefinitionId;
use crate::index::resolve::Entity;

/// A type with more parts than this is taken for unknown. Each assignment can double a type, as `a = (a, a)` does.
const MOST_PARTS: usize = 200;

#[derive(Clone, PartialEq)]
pub(super) enum Type<'a> {
    Unknown,
    /// That of `null`, or of an expression that never ends. It adds nothing to a union.
    Nothing,
    Module(Entity),
    /// A type of the tree, with as many of its arguments as are known.
    Tree(DefinitionId, Types<'a>),
    /// Something from outside the tree, by the last name of its path. If a type of the tree could come out of it in some
    /// way that is not known, one of its arguments is unknown.
    Foreign(&'a str, Types<'a>),
    /// A type parameter that nothing has been put in for, and its bound.
    Parameter(TypeKey, Rc<Type<'a>>),
    Function(Rc<FunctionType<'a>>),
    /// Any of two or more types, none of which is itself a union.
    Either(Types<'a>),
    /// The ancestors of the type that this definition is or adds to.
    Super(DefinitionId),
}

/// A list of types that is cheap to clone, and takes no allocation if it is empty.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Types<'a>(Option<Rc<[Type<'a>]>>);

#[derive(PartialEq)]
pub(super) struct FunctionType<'a> {
    pub parameters: Types<'a>,
    pub result: Type<'a>,
    /// How many arguments a call may give.
    pub counts: RangeInclusive<u8>,
}

/// Which type parameter is meant.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum TypeKey {
    /// One of a definition's, by its position.
    Declared(DefinitionId, u8),
    /// `Self`, for which the receiver of a member is put in.
    Receiver,
    /// A letter in the type of a library's function.
    Library(u8),
}

/// The types to put in for some type parameters.
#[derive(Clone, Default)]
pub(super) struct Substitution<'a>(Vec<(TypeKey, Type<'a>)>);

impl<'a> Type<'a> {
    pub fn of_definition(id: DefinitionId) -> Self {
        Self::Tree(id, Types::default())
    }

    /// Something from outside the tree that may hold anything.
    pub fn open_foreign(name: &'a str) -> Self {
        Self::Foreign(name, Types::from_iter([Self::Unknown]))
    }

    pub fn function(parameters: Types<'a>, result: Self) -> Self {
        Self::Function(Rc::new(FunctionType { parameters, result, counts: 0..=u8::MAX }))
    }

    pub fn either(types: impl IntoIterator<Item = Self>) -> Self {
        let mut alternatives: Vec<Self> = Vec::new();
        for given in types {
            for alternative in given.alternatives() {
                if *alternative != Self::Nothing && !alternatives.contains(alternative) {
                    alternatives.push(alternative.clone());
                }
            }
        }
        match alternatives.len() {
            0 | 1 => alternatives.pop().unwrap_or(Self::Nothing),
            _ => Self::Either(Types::from_iter(alternatives)),
        }
    }

    /// The parts of a union, or else just this type.
    pub fn alternatives(&self) -> &[Self] {
        match self {
            Self::Either(alternatives) => alternatives,
            other => std::slice::from_ref(other),
        }
    }

    pub fn definition(&self) -> Option<DefinitionId> {
        match self {
            Self::Tree(id, _) => Some(*id),
            _ => None,
        }
    }

    /// Whether no type of the tree can come out of it.
    pub fn is_closed(&self) -> bool {
        match self {
            Self::Nothing => true,
            Self::Foreign(_, parts) | Self::Either(parts) => parts.iter().all(Self::is_closed),
            Self::Function(function) => function.result.is_closed(),
            _ => false,
        }
    }

    pub fn is_too_large(&self) -> bool {
        let mut allowance = MOST_PARTS;
        !self.fits_in(&mut allowance)
    }

    fn fits_in(&self, allowance: &mut usize) -> bool {
        let Some(rest) = allowance.checked_sub(1) else { return false };
        *allowance = rest;
        match self {
            Self::Tree(_, parts) | Self::Foreign(_, parts) | Self::Either(parts) => {
                parts.iter().all(|part| part.fits_in(allowance))
            }
            Self::Parameter(_, bound) => bound.fits_in(allowance),
            Self::Function(function) => {
                function.parameters.iter().chain([&function.result]).all(|part| part.fits_in(allowance))
            }
            Self::Unknown | Self::Nothing | Self::Module(_) | Self::Super(_) => true,
        }
    }
}

impl<'a> Types<'a> {
    pub fn or_unknown(&self, position: usize) -> Type<'a> {
        self.get(position).cloned().unwrap_or(Type::Unknown)
    }
}

impl<'a> Deref for Types<'a> {
    type Target = [Type<'a>];

    fn deref(&self) -> &[Type<'a>] {
        self.0.as_deref().unwrap_or_default()
    }
}

impl<'a> FromIterator<Type<'a>> for Types<'a> {
    fn from_iter<I: IntoIterator<Item = Type<'a>>>(types: I) -> Self {
        let types = types.into_iter();
        if types.size_hint().1 == Some(0) { Self(None) } else { Self(Some(types.collect())) }
    }
}

impl<'a> Substitution<'a> {
    /// The first type that is given for a parameter holds. An unknown one is left out, so that the bound still does.
    pub fn bind(&mut self, key: TypeKey, given: &Type<'a>) {
        if !matches!(given, Type::Unknown | Type::Nothing) && self.get(key).is_none() {
            self.0.push((key, given.clone()));
        }
    }

    fn get(&self, key: TypeKey) -> Option<&Type<'a>> {
        self.0.iter().find(|(bound, _)| *bound == key).map(|(_, given)| given)
    }

    pub fn apply(&self, to: &Type<'a>) -> Type<'a> {
        if self.0.is_empty() {
            return to.clone();
        }
        match to {
            Type::Parameter(key, bound) => match self.get(*key) {
                Some(given) => given.clone(),
                None => Type::Parameter(*key, Rc::new(self.apply(bound))),
            },
            Type::Tree(id, arguments) => Type::Tree(*id, self.apply_to_all(arguments)),
            Type::Foreign(name, arguments) => Type::Foreign(name, self.apply_to_all(arguments)),
            Type::Either(alternatives) => Type::either(alternatives.iter().map(|alternative| self.apply(alternative))),
            Type::Function(function) => Type::Function(Rc::new(FunctionType {
                parameters: self.apply_to_all(&function.parameters),
                result: self.apply(&function.result),
                counts: function.counts.clone(),
            })),
            Type::Unknown | Type::Nothing | Type::Module(_) | Type::Super(_) => to.clone(),
        }
    }

    fn apply_to_all(&self, types: &Types<'a>) -> Types<'a> {
        types.iter().map(|part| self.apply(part)).collect()
    }
}
