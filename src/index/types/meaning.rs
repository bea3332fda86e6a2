//! What a name has been found to mean.

use smallvec::SmallVec;

use super::value::Type;
use crate::base::id::DefinitionId;
use crate::index::EdgeKind;

#[derive(Clone)]
pub(in crate::index) struct Meaning<'a> {
    /// There are several if the receiver is a union or the name has overloads. There is none if the name means something
    /// of the tree that is no definition, such as a module.
    pub referents: SmallVec<[Referent<'a>; 1]>,
    pub(super) value: Type<'a>,
    /// The kind of edge that a use makes. It is `None` if the file defines the name itself, or if the import that binds
    /// the name has already made the edge.
    pub edge_kind: Option<EdgeKind>,
    /// Whether no override can run in its place, as with `super.save()`.
    pub is_exact: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(in crate::index) enum Referent<'a> {
    Definition(DefinitionId),
    /// It is this definition if it is in the tree at all.
    Candidate(DefinitionId),
    /// A member of this type that is no definition, such as a struct's field.
    Field(DefinitionId),
    /// A member of the type with this name from outside the tree. `heir` is the receiver's type, if that is in the tree.
    ForeignMember {
        owner: &'a str,
        heir: Option<DefinitionId>,
    },
    /// What is imported from this module, which was not found in the tree.
    ForeignImport(&'a str),
    /// A member of a value whose type is not known.
    UnknownMember,
    /// A name for which nothing was found, or a member of one.
    Unresolved,
}

impl<'a> Meaning<'a> {
    pub(super) fn of_value(value: Type<'a>) -> Self {
        Self { referents: SmallVec::new(), value, edge_kind: None, is_exact: false }
    }

    pub(super) fn new(referent: Referent<'a>, value: Type<'a>) -> Self {
        Self { referents: SmallVec::from_buf([referent]), ..Self::of_value(value) }
    }

    pub(super) fn unknown() -> Self {
        Self::new(Referent::UnknownMember, Type::Unknown)
    }

    pub(super) fn with_edge(self, edge_kind: Option<EdgeKind>) -> Self {
        Self { edge_kind, ..self }
    }

    /// The first definition that it surely refers to.
    pub fn definition(&self) -> Option<DefinitionId> {
        self.definitions().next()
    }

    pub(super) fn definitions(&self) -> impl Iterator<Item = DefinitionId> {
        self.referents.iter().filter_map(|referent| match referent {
            Referent::Definition(id) => Some(*id),
            _ => None,
        })
    }

    pub fn is_module(&self) -> bool {
        matches!(self.value, Type::Module(_))
    }

    /// Whether all that is known is that it is not in the tree, or may not be.
    pub(super) fn is_guess(&self) -> bool {
        self.definition().is_none() && !self.referents.is_empty() && !self.is_field()
    }

    pub(super) fn is_field(&self) -> bool {
        self.referents.iter().any(|referent| matches!(referent, Referent::Field(_)))
    }

    /// The type whose members it has. A function has its own, as a JavaScript constructor does.
    pub(super) fn as_receiver(&self) -> Type<'a> {
        match (&self.value, self.definition()) {
            (Type::Function(_), Some(id)) => Type::of_definition(id),
            (value, _) => value.clone(),
        }
    }

    /// Makes it mean what another does too.
    pub(super) fn merge(&mut self, other: Self) {
        for referent in other.referents {
            if !self.referents.contains(&referent) {
                self.referents.push(referent);
            }
        }
        self.value = Type::either([self.value.clone(), other.value]);
    }
}
