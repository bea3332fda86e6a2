//! Tells a type's ancestors, and which methods override which.
//!
//! An ancestor is any type whose members a type has: a superclass, an interface, an embedded struct, or what an alias
//! stands for.

use super::Inference;
use super::members::Question;
use super::tables::{ANY_TYPE, TableKey, last_name};
use super::value::{Substitution, Type, TypeKey, Types};
use crate::base::id::{DefinitionId, Id, LocalId};
use crate::index::resolve::Entity;
use crate::syntax::{Kind, Symbol};

/// A longer list of ancestors ends with an unknown one.
const MOST_ANCESTORS: usize = 64;

/// The types of the tree that a member belongs to.
#[derive(Default)]
pub(in crate::index) struct Lineage {
    pub own_type: Option<DefinitionId>,
    /// The types whose methods it may override.
    pub ancestors: Vec<DefinitionId>,
}

impl<'a> Inference<'a, '_> {
    /// A type, and then its ancestors in the order in which members are looked for.
    pub(super) fn with_ancestors(&mut self, of: &Type<'a>) -> Vec<Type<'a>> {
        let mut line = vec![of.clone()];
        let Some(id) = of.definition() else { return line };
        let ancestors = self.ancestors(id);
        if !ancestors.is_empty() {
            let substitution = self.arguments_of(of);
            line.extend(ancestors.iter().map(|ancestor| substitution.apply(ancestor)));
        }
        line
    }

    /// Depth first, but each after all its heirs. That is Python's order in all but odd cases.
    fn ancestors(&mut self, id: DefinitionId) -> Types<'a> {
        let has_parts = self.rules.types.supertypes_in_parts
            && self.index.definition(id).kind == Kind::Class
            && self.is_partial(id);
        if !has_parts && self.hint(id).is_none_or(|hint| hint.supertypes.is_empty()) {
            return Types::default();
        }
        if let Some(known) = self.ancestors.get(&id) {
            return known.clone();
        }
        let unknown = Types::from_iter([Type::Unknown]);
        if self.depth >= super::MOST_NESTED_QUESTIONS {
            return unknown;
        }
        self.ancestors.insert(id, unknown);
        self.depth += 1;
        let mut ancestors: Vec<Type<'a>> = Vec::new();
        let mut supertypes = self.written_supertypes(id);
        if has_parts {
            for part in self.parts_with_supertypes(id) {
                supertypes.extend(self.written_supertypes(part));
            }
        }
        for supertype in supertypes {
            for ancestor in self.with_ancestors(&supertype) {
                ancestors
                    .retain(|earlier| earlier.definition().is_none() || earlier.definition() != ancestor.definition());
                ancestors.push(if ancestor.is_too_large() { Type::Unknown } else { ancestor });
            }
        }
        self.depth -= 1;
        if ancestors.len() > MOST_ANCESTORS {
            ancestors.truncate(MOST_ANCESTORS);
            ancestors.push(Type::Unknown);
        }
        let ancestors = Types::from_iter(ancestors);
        self.ancestors.insert(id, ancestors.clone());
        ancestors
    }

    /// Those of a type's ancestors that are in the tree, in the order in which members are looked for.
    pub(in crate::index) fn ancestor_definitions(&mut self, id: DefinitionId) -> Vec<DefinitionId> {
        self.ancestors(id).iter().filter_map(Type::definition).collect()
    }

    /// Whether one of two methods with the same name would override the other, if their types were related.
    pub(in crate::index) fn can_override(&self, member: DefinitionId, above: DefinitionId) -> bool {
        let has_same_parameters = !self.rules.types.overloads || self.have_same_parameters(member, above);
        has_same_parameters && !self.is_constructor(member) && !self.index.definition(member).kind.is_type()
    }

    fn written_supertypes(&mut self, id: DefinitionId) -> Vec<Type<'a>> {
        let mut supertypes = Vec::new();
        for &symbol in self.index.outline(id.file).list(self.hint(id).map(|hint| hint.supertypes).unwrap_or_default()) {
            supertypes.push(match self.meaning(id.file, symbol).as_receiver() {
                Type::Module(Entity::Definition(mixin)) if self.is_mixin(mixin) => Type::of_definition(mixin),
                supertype => supertype,
            });
        }
        supertypes
    }

    /// What `super` means in a definition.
    pub(super) fn ancestors_of_self(&mut self, id: DefinitionId) -> Vec<Type<'a>> {
        let class = self.extended_type(id).unwrap_or(Type::of_definition(id));
        let line = self.with_ancestors(&class);
        // A trait's methods are copied into the class, and so are its own.
        let is_trait = |id| self.is_mixin(id) && self.index.definition(id).kind == Kind::Class;
        line.into_iter().skip(1).skip_while(|ancestor| ancestor.definition().is_some_and(is_trait)).collect()
    }

    /// What a type gives for the parameters of its definition.
    pub(super) fn arguments_of(&mut self, of: &Type<'a>) -> Substitution<'a> {
        let mut substitution = Substitution::default();
        if let Type::Tree(id, arguments) = of
            && !arguments.is_empty()
        {
            for (key, argument) in self.type_parameters(*id, arguments.len()).into_iter().zip(arguments.iter()) {
                substitution.bind(key, argument);
            }
        }
        substitution
    }

    /// The first few of a type's parameters. A Python class declares them by using them in its supertypes.
    pub(super) fn type_parameters(&mut self, id: DefinitionId, count: usize) -> Vec<TypeKey> {
        let outline = self.index.outline(id.file);
        let mut borrowed = Vec::new();
        for &supertype in outline.list(self.hint(id).map(|hint| hint.supertypes).unwrap_or_default()) {
            let Symbol::Generic { arguments, .. } = outline.symbol(supertype) else { continue };
            for &argument in outline.list(arguments).iter().filter(|&&argument| outline.symbol(argument).is_bare()) {
                if let Type::Parameter(key, _) = self.type_of(id.file, argument)
                    && !borrowed.contains(&key)
                {
                    borrowed.push(key);
                }
            }
        }
        if borrowed.is_empty() {
            return (0..=u8::MAX).take(count).map(|position| TypeKey::Declared(id, position)).collect();
        }
        borrowed
    }

    /// The definition that makes another a member: the type or extension around it, or itself if it names its type.
    pub(in crate::index) fn holder_definition(&self, id: DefinitionId) -> Option<DefinitionId> {
        let definition = self.index.definition(id);
        let is_in_anonymous_class =
            definition.kind == Kind::Function && self.hint(id).is_some_and(|hint| !hint.supertypes.is_empty());
        if !definition.owner.is_empty() || is_in_anonymous_class {
            return Some(id);
        }
        let parent = DefinitionId { file: id.file, local: definition.parent? };
        let kind = self.index.definition(parent).kind;
        let is_holder =
            kind.is_type() || kind == Kind::Extension || definition.kind == Kind::Function && self.is_mixin(parent);
        if is_holder { Some(parent) } else { None }
    }

    /// Whether a definition can be named as a member of some value.
    pub(in crate::index) fn is_member(&self, id: DefinitionId) -> bool {
        self.holder_definition(id).is_some()
            || self.is_extension_method(id)
            || self.hint(id).is_some_and(|hint| hint.is_member)
    }

    /// The type that a definition is a member of.
    pub(super) fn holder(&mut self, id: DefinitionId) -> Option<Type<'a>> {
        let holder = self.holder_definition(id)?;
        Some(self.extended_type(holder).unwrap_or(Type::of_definition(holder)))
    }

    /// The types whose methods a member may override.
    fn types_above(&mut self, member: DefinitionId) -> Vec<Type<'a>> {
        let Some(holder) = self.holder_definition(member) else { return Vec::new() };
        let mut above = self.ancestors(holder).to_vec();
        if !self.rules.types.open_supertypes
            && let Some(extended) = self.extended_type(holder)
        {
            above.extend(self.with_ancestors(&extended).split_off(1));
        }
        above.iter().flat_map(Type::alternatives).cloned().collect()
    }

    pub(in crate::index) fn lineage_of(&mut self, member: DefinitionId) -> Lineage {
        let mut ancestors: Vec<DefinitionId> = self.types_above(member).iter().filter_map(Type::definition).collect();
        ancestors.sort_unstable();
        ancestors.dedup();
        Lineage { own_type: self.holder(member).and_then(|holder| holder.definition()), ancestors }
    }

    /// Whether a call of `above` may run `member`, which has the same name.
    pub(in crate::index) fn overrides(&mut self, member: DefinitionId, above: DefinitionId) -> bool {
        let Some(declaring) = self.holder(above).and_then(|holder| holder.definition()) else { return false };
        if member == above || self.is_constructor(member) || self.index.definition(member).kind.is_type() {
            return false;
        }
        if self.rules.types.structural {
            return self.has_shape_of(member, above);
        }
        let is_heir = self.types_above(member).iter().any(|ancestor| ancestor.definition() == Some(declaring));
        is_heir && (!self.rules.types.overloads || self.have_same_parameters(member, above))
    }

    /// Whether `above` is a method of an interface, and the type of `member` has all the methods of that.
    pub(in crate::index) fn has_shape_of(&mut self, member: DefinitionId, above: DefinitionId) -> bool {
        let (Some(own), Some(interface)) = (self.holder(member), self.holder_definition(above)) else { return false };
        let is_abstract =
            self.index.definition(above).is_declaration() && self.index.definition(interface).kind == Kind::Class;
        if !is_abstract || own.definition() == Some(interface) {
            return false;
        }
        for declaring in self.with_ancestors(&Type::of_definition(interface)).iter().filter_map(Type::definition) {
            for method in self.methods_of(declaring) {
                let name = self.index.definition_name(method);
                let Some(found) = self.member(&own, Question::of_method(name)) else { return false };
                let required = self.type_of_definition(method);
                if self.rules.types.is_static && (found.is_field() || !self.may_be_same(&found.value, &required)) {
                    return false;
                }
            }
        }
        true
    }

    /// Whether two types are the same, or may be for all that is known.
    fn may_be_same(&self, first: &Type<'a>, second: &Type<'a>) -> bool {
        let all_may_be = |first: &[Type<'a>], second: &[Type<'a>]| {
            first.iter().zip(second).all(|(first, second)| self.may_be_same(first, second))
        };
        let is_alias =
            |id: &DefinitionId| self.index.outline(id.file).str(self.index.definition(*id).signature).contains('=');
        match (first, second) {
            (Type::Tree(id, _), _) | (_, Type::Tree(id, _)) if is_alias(id) => true,
            (Type::Tree(first, _), Type::Tree(second, _)) => first == second,
            (Type::Tree(id, _), Type::Foreign(name, _)) | (Type::Foreign(name, _), Type::Tree(id, _)) => {
                self.index.definition_name(*id) == *name
            }
            (Type::Foreign(first, first_parts), Type::Foreign(second, second_parts)) => {
                first == second && all_may_be(first_parts, second_parts)
            }
            (Type::Function(first), Type::Function(second)) => {
                first.parameters.len() == second.parameters.len()
                    && all_may_be(&first.parameters, &second.parameters)
                    && self.may_be_same(&first.result, &second.result)
            }
            _ => true,
        }
    }

    /// The functions that are written directly in a type.
    pub(super) fn methods_of(&self, id: DefinitionId) -> impl Iterator<Item = DefinitionId> + use<'a> {
        let outline = self.index.outline(id.file);
        let end = outline.definition(id.local).lines.end;
        let later = (id.local.index() + 1..outline.definitions.len()).map(LocalId::new);
        let inside = later.take_while(move |&local| outline.definition(local).lines.start < end);
        let methods = inside.filter(move |&local| {
            let definition = outline.definition(local);
            definition.parent == Some(id.local) && definition.kind == Kind::Function
        });
        methods.map(move |local| DefinitionId { file: id.file, local })
    }

    /// Whether two functions have parameters whose types have the same names. A type parameter is like any type.
    pub(super) fn have_same_parameters(&self, first: DefinitionId, second: DefinitionId) -> bool {
        // Java and Kotlin have different names for the same types.
        let language_of = |id: DefinitionId| self.index.file(id.file).language().map(|language| language.id);
        let are_in_one_language = language_of(first) == language_of(second);
        let (Some(first), Some(second)) = (self.parameter_type_names(first), self.parameter_type_names(second)) else {
            return true;
        };
        let is_same = |(first, second): (&&str, &&str)| first == second || *first == ANY_TYPE || *second == ANY_TYPE;
        // A macro or an alias can give one type two names.
        let are_names_sure = are_in_one_language && !self.rules.types.has_preprocessor;
        first.len() == second.len() && (!are_names_sure || first.iter().zip(&second).all(is_same))
    }

    fn parameter_type_names(&self, id: DefinitionId) -> Option<Vec<&'a str>> {
        let outline = self.index.outline(id.file);
        let Symbol::Function { parameters, .. } = outline.symbol(self.hint(id)?.value?) else { return None };
        let parent = outline.definition(id.local).parent;
        let mut names = Vec::new();
        for &parameter in outline.list(parameters) {
            let name = last_name(outline, parameter);
            // An alias beside the function, such as an associated type of a protocol, may stand for any type.
            let beside = self.scopes.members.in_file(id.file, TableKey::Inside { parent, name });
            let is_alias = beside.iter().any(|&other| {
                self.index.definition(other).body.is_empty() && self.index.definition(other).kind == Kind::Type
            });
            names.push(if is_alias { ANY_TYPE } else { name });
        }
        Some(names)
    }

    /// The type that a function constructs, if it is a constructor.
    pub(in crate::index) fn constructed_type(&mut self, id: DefinitionId) -> Option<DefinitionId> {
        if self.is_constructor(id) { self.holder(id)?.definition() } else { None }
    }

    fn is_constructor(&self, id: DefinitionId) -> bool {
        let name = self.index.definition_name(id);
        let Some(holder) = self.holder_definition(id).filter(|_| self.index.definition(id).kind == Kind::Function)
        else {
            return false;
        };
        let has_name_of_type = holder != id && self.index.definition_name(holder) == name && self.rules.implicit_self;
        let is_factory = self.rules.types.call_method.as_deref() == Some(name) && self.is_singleton(holder);
        has_name_of_type || is_factory || self.rules.types.constructors.iter().any(|constructor| constructor == name)
    }

    /// Whether a type, or an extension, names another among its supertypes.
    pub(in crate::index) fn is_direct_heir(&mut self, id: DefinitionId, of: DefinitionId) -> bool {
        let Some(hint) = self.hint(id) else { return false };
        let outline = self.index.outline(id.file);
        let is_named_so = |symbol| last_name(outline, symbol) == self.index.definition_name(of);
        outline.list(hint.supertypes).iter().copied().any(is_named_so)
            && self.types_of(id.file, hint.supertypes).iter().any(|supertype| supertype.definition() == Some(of))
    }

    /// Whether a definition is a member of a type or of one of its heirs.
    pub(in crate::index) fn is_member_below(&mut self, member: DefinitionId, ancestor: DefinitionId) -> bool {
        self.holder(member).is_some_and(|holder| holder.definition() == Some(ancestor))
            || self.types_above(member).iter().any(|above| above.definition() == Some(ancestor))
    }

    /// Whether a definition is a member of the type from outside the tree that has this name, or of one of its heirs.
    pub(in crate::index) fn is_member_below_foreign(&mut self, member: DefinitionId, name: &str) -> bool {
        let mut types = self.types_above(member);
        if !self.rules.types.is_static {
            types.extend(self.holder(member));
        }
        types.iter().any(|above| matches!(above, Type::Foreign(own, _) if *own == name))
    }

    /// Whether a type inherits from the type outside the tree that has this name, or from one that is not known.
    pub(in crate::index) fn may_have_foreign_ancestor(&mut self, id: DefinitionId, name: &str) -> bool {
        self.ancestors(id).iter().any(|ancestor| match ancestor {
            Type::Foreign(own, _) => *own == name,
            other => *other == Type::Unknown,
        })
    }

    /// Whether a definition is a member of a type in the tree that has this name, or of one of its heirs.
    pub(in crate::index) fn is_member_below_namesake(&mut self, member: DefinitionId, name: &str) -> bool {
        let mut types = self.types_above(member);
        types.extend(self.holder(member));
        types.iter().filter_map(Type::definition).any(|id| self.index.definition_name(id) == name)
    }
}
