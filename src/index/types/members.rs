//! Finds what `receiver.name` means.
//!
//! A member is looked for in the receiver's type and then in its ancestors. If none has it, it may come from a trait that
//! some file implements for the type, from the type that the receiver wraps, or from outside the tree.

use super::tables::{ANY_TYPE, DefinitionIds, TableKey};
use super::value::{Substitution, Type, TypeKey};
use super::{Inference, Meaning, Referent, Wanted};
use crate::base::id::{DefinitionId, FileId, SymbolId};
use crate::base::paths::folder_of;
use crate::index::EdgeKind;
use crate::index::resolve::Entity;
use crate::syntax::{Kind, Symbol, Usage};

/// A name to look up.
#[derive(Clone, Copy)]
pub(super) struct Question<'a> {
    pub name: &'a str,
    pub usage: Usage,
    pub wanted: Wanted,
}

impl<'a> Question<'a> {
    pub fn of_method(name: &'a str) -> Self {
        Self { name, usage: Usage::Call, wanted: Wanted::Value }
    }
}

impl<'a> Inference<'a, '_> {
    pub(super) fn member_of_symbol(&mut self, file: FileId, of: SymbolId, question: Question<'a>) -> Meaning<'a> {
        let parent = self.meaning(file, of);
        if self.rules.types.arrow.as_deref() == Some(question.name) {
            return Meaning::of_value(self.pointee(&parent.value));
        }
        if let Type::Module(module) = parent.value {
            let member = self.member_of_module(file, module, parent.edge_kind, question);
            return member.unwrap_or_else(|| self.missing_member_of_module(question));
        }
        // A keyword argument of a function names a parameter.
        if question.usage == Usage::Label && matches!(parent.value, Type::Function(_)) {
            return Meaning::of_value(Type::Unknown);
        }
        let mut member = self.member(&parent.as_receiver(), question).unwrap_or(Meaning::unknown());
        if member.is_guess()
            && let Some(method) = self.search.resolver.only_method(file, question.name)
            && let Some(meaning) = self.entity(file, method, None, question)
        {
            member = meaning;
        }
        if let Some(id) = member.definition()
            && let Some(Entity::Definition(body)) = self.search.resolver.choose_definition(file, Entity::Definition(id))
            && body != id
        {
            member.referents.insert(0, Referent::Definition(body));
        }
        // `Base::save()` runs no override.
        if self.rules.types.arrow.is_some() && question.usage.is_call() && member.definition().is_some() {
            member.is_exact |= self.index.outline(file).symbol(of).usage().is_type() && parent.definition().is_some();
        }
        // If the path's start was not found, the rest of it may name anything.
        if member.is_guess() && parent.definition().is_none() {
            for &referent in &parent.referents {
                let is_path = !self.is_type_name(file, of) || self.rules.types.has_preprocessor;
                if matches!(referent, Referent::Unresolved | Referent::ForeignImport(_)) && is_path {
                    member.referents.push(referent);
                }
            }
        }
        member.with_edge(Some(EdgeKind::Name))
    }

    /// What a module seems to lack may be a library's module below the same name, or a function from a macro.
    fn missing_member_of_module(&self, question: Question<'a>) -> Meaning<'a> {
        if self.is_member_type(question) {
            return Meaning::new(Referent::Unresolved, Type::open_foreign(question.name));
        }
        if self.rules.types.flat_modules {
            return Meaning::new(Referent::ForeignMember { owner: "", heir: None }, Type::Unknown);
        }
        Meaning::new(Referent::Unresolved, Type::Unknown)
    }

    fn is_type_name(&self, file: FileId, symbol: SymbolId) -> bool {
        let outline = self.index.outline(file);
        let name = outline.symbol_name(symbol);
        (outline.symbol(symbol).usage().is_type() && name.starts_with(char::is_uppercase))
            || self.is_spelt_as_type(name)
    }

    fn member_of_module(
        &mut self,
        file: FileId,
        module: Entity,
        edge_kind: Option<EdgeKind>,
        question: Question<'a>,
    ) -> Option<Meaning<'a>> {
        // In the middle of a path, a submodule goes before a function or a value with the same name.
        let submodule = match question.usage {
            Usage::Type => self.search.resolver.layout_member(module, question.name),
            _ => None,
        };
        let entity = submodule.or_else(|| self.search.member(module, question.name))?;
        self.entity(file, entity, edge_kind, question)
    }

    /// It gives nothing if the receiver's type is known and seems to have no such member.
    pub(super) fn member(&mut self, receiver: &Type<'a>, question: Question<'a>) -> Option<Meaning<'a>> {
        self.member_as(receiver, receiver, question)
    }

    /// A member of `searched`, which is the receiver's type, its bound or one of its ancestors.
    fn member_as(&mut self, searched: &Type<'a>, receiver: &Type<'a>, question: Question<'a>) -> Option<Meaning<'a>> {
        match searched {
            Type::Unknown | Type::Nothing => Some(Meaning::unknown()),
            Type::Module(module) => self.member_of_module(module.file()?, *module, None, question),
            Type::Parameter(_, bound) => self.member_as(bound, receiver, question),
            Type::Either(alternatives) => {
                // Only the bounds of a type parameter are all types of the one receiver.
                let own_receiver = if searched == receiver { None } else { Some(receiver) };
                self.member_of_any(alternatives, own_receiver, question)
            }
            Type::Super(id) => {
                let this = self.this(*id);
                let ancestors = self.ancestors_of_self(*id);
                let member = self.member_in_line(&ancestors, &this, question);
                let member = member.or_else(|| self.member_of_other_ancestors(&ancestors, None, &this, question))?;
                Some(Meaning { is_exact: true, ..member })
            }
            Type::Tree(..) | Type::Foreign(..) | Type::Function(_) => self.member_of_type(searched, receiver, question),
        }
    }

    /// If some of the types surely have the member, the code has ruled out those that seem not to.
    fn member_of_any(
        &mut self,
        types: &[Type<'a>],
        receiver: Option<&Type<'a>>,
        question: Question<'a>,
    ) -> Option<Meaning<'a>> {
        let mut members = Vec::new();
        for searched in types {
            members.push(self.member_as(searched, receiver.unwrap_or(searched), question));
        }
        let is_found = members.iter().flatten().any(|member| !member.is_guess());
        let mut merged = Meaning::of_value(Type::Nothing);
        for member in members {
            match member {
                Some(member) if is_found && member.is_guess() && member.value.is_closed() => {}
                Some(member) => merged.merge(member),
                None if is_found => {}
                None => merged.merge(Meaning::unknown()),
            }
        }
        Some(merged)
    }

    fn member_of_type(
        &mut self,
        searched: &Type<'a>,
        receiver: &Type<'a>,
        question: Question<'a>,
    ) -> Option<Meaning<'a>> {
        let line = self.with_ancestors(searched);
        if let Some(member) = self.member_in_line(&line, receiver, question) {
            return Some(member);
        }
        let traits = self
            .member_of_traits(searched, receiver, question)
            .or_else(|| self.member_of_extensions(&line, receiver, question));
        if traits.as_ref().is_some_and(|member| !member.is_guess()) {
            return traits;
        }
        if self.has_catch_all_method(&line) {
            return Some(Meaning::unknown());
        }
        let mut member = self.member_of_delegate(&line, receiver, question);
        if member.is_none() {
            member = self.member_of_other_ancestors(&line, searched.definition(), receiver, question);
        }
        match (member, traits) {
            (Some(mut member), Some(candidates)) if member.is_guess() => {
                member.merge(candidates);
                Some(member)
            }
            (member, _) => member,
        }
    }

    fn has_catch_all_method(&mut self, line: &[Type<'a>]) -> bool {
        let names = &self.rules.types.catch_all_methods;
        names
            .iter()
            .any(|name| line.iter().any(|owner| !self.own_definitions(owner, Question::of_method(name)).is_empty()))
    }

    /// As [`Self::member`], but for a name with no receiver, which is no member of a wrapped type or of every type.
    pub(super) fn declared_member(&mut self, receiver: &Type<'a>, question: Question<'a>) -> Option<Meaning<'a>> {
        let searched = if let Type::Parameter(_, bound) = receiver { bound } else { receiver };
        let line = self.with_ancestors(searched);
        if let Some(member) = self.member_in_line(&line, receiver, question) {
            return Some(member);
        }
        if question.usage.is_type() || question.name.starts_with(char::is_uppercase) {
            return None;
        }
        if let Some(member) = self.member_of_extensions(&line, receiver, question).filter(|member| !member.is_guess()) {
            return Some(member);
        }
        self.member_of_other_ancestors(&line, searched.definition(), receiver, question)
    }

    /// The member that the first of some types to have it declares, or that the library lists for it.
    pub(super) fn member_in_line(
        &mut self,
        line: &[Type<'a>],
        receiver: &Type<'a>,
        question: Question<'a>,
    ) -> Option<Meaning<'a>> {
        let rules = &self.rules.types;
        let mut field = None;
        let mut found: Option<Meaning<'a>> = None;
        for owner in line {
            let mut definitions = self.own_definitions(owner, question);
            if let Some(nearer) = &found {
                // An ancestor may add overloads, but those that have been overridden are hidden.
                definitions.retain(|&mut id| !self.is_hidden_by(id, nearer));
            }
            if !definitions.is_empty() {
                let meaning = self.definitions_of_type(&definitions, owner, receiver, question.wanted);
                match &mut found {
                    Some(nearer) => nearer.merge(meaning),
                    None => found = Some(meaning),
                }
                if rules.overloads && question.usage.is_call() {
                    continue;
                }
                break;
            }
            if field.is_none() {
                field = self.own_field(owner, receiver, question);
            }
            // Without static types, `self.name = …` also assigns a variable or a property that an ancestor defines.
            if field.is_some() && rules.is_static && !question.usage.is_call() {
                break;
            }
        }
        match (found, field) {
            (Some(found), Some(field)) if !question.usage.is_call() => Some(Meaning { value: field.value, ..found }),
            (Some(found), _) => Some(self.without_doubtful_overloads(found)),
            (None, Some(field)) => Some(field),
            (None, None) => {
                line.iter().find_map(|owner| self.library_member(owner, line[0].definition(), receiver, question))
            }
        }
    }

    fn is_hidden_by(&self, id: DefinitionId, nearer: &Meaning<'a>) -> bool {
        nearer.definitions().any(|other| self.have_same_parameters(other, id))
    }

    /// The arguments' types are not compared. So if overloads of several types could be meant, none is sure.
    fn without_doubtful_overloads(&self, mut found: Meaning<'a>) -> Meaning<'a> {
        let Some(first) = found.definition().filter(|_| self.rules.types.overloads) else { return found };
        let parent = self.index.definition(first).parent;
        for referent in &mut found.referents {
            if let Referent::Definition(id) = *referent
                && (id.file != first.file || self.index.definition(id).parent != parent)
            {
                *referent = Referent::Candidate(id);
            }
        }
        found
    }

    /// The definitions with a name that are written in a type or added to it, and that suit the usage.
    pub(super) fn own_definitions(&mut self, owner: &Type<'a>, question: Question<'a>) -> DefinitionIds {
        let name = question.name;
        let mut found = DefinitionIds::new();
        if let Type::Tree(id, _) = *owner {
            found = self.scopes.members.in_file(id.file, TableKey::Inside { parent: Some(id.local), name });
            // A constructor has the name of its type, and must not hide the type.
            if self.rules.implicit_self && name == self.index.definition_name(id) {
                found.retain(|found| self.index.definition(*found).kind != Kind::Function);
                return found;
            }
        }
        let is_field = self.rules.types.is_static && !question.usage.is_call() && self.has_field(owner, name);
        if found.is_empty() && !is_field {
            found = self.added_definitions(owner, name);
        }
        found.retain(|&mut id| self.suits(id, question.usage));
        // Of a class and its companion, a type means the class.
        if question.usage.is_type() && found.len() > 1 {
            found.retain(|&mut id| !self.is_singleton(id));
        }
        found
    }

    fn has_field(&self, owner: &Type<'a>, name: &str) -> bool {
        owner.definition().is_some_and(|id| self.index.outline(id.file).field(id.local, name).is_some())
    }

    /// The members with a name that are written outside their type.
    fn added_definitions(&mut self, owner: &Type<'a>, name: &'a str) -> DefinitionIds {
        let rules = &self.rules.types;
        let mut found = DefinitionIds::new();
        match *owner {
            Type::Tree(id, _) => {
                let key = TableKey::Added { owner: self.index.definition_name(id), name };
                found = self.scopes.members.in_file(id.file, key);
                let may_be_hidden = found.iter().all(|&member| self.gives_way_to_own_method(member));
                if may_be_hidden && rules.is_static && self.rules.has_extensions() {
                    // Go's methods are in the package of their type.
                    let folder = folder_of(self.index.file(id.file).path());
                    let is_in_reach = |file| !rules.structural || folder_of(self.index.file(file).path()) == folder;
                    found = self.scopes.members.in_tree(key, |file| is_in_reach(file) && self.is_kindred(file));
                }
                found.retain(|&mut member| self.is_added_to(member, owner));
                if found.iter().any(|&member| !self.gives_way_to_own_method(member)) {
                    found.retain(|&mut member| !self.gives_way_to_own_method(member));
                }
                // The resolver knows of partial classes, and the scopes of companion objects.
                if found.is_empty() && self.is_partial(id) {
                    found.extend(self.search.member(Entity::Definition(id), name).and_then(Entity::definition));
                }
            }
            Type::Foreign(type_name, _) if rules.open_supertypes && rules.library.member(type_name, name).is_none() => {
                let key = TableKey::Added { owner: type_name, name };
                found = self.scopes.members.in_tree(key, |file| self.is_kindred(file));
                found.retain(|&mut member| self.is_added_to(member, owner));
            }
            _ => {}
        }
        found
    }

    /// Whether a member implements a trait, in a language where a type's own method of that name goes before it.
    fn gives_way_to_own_method(&self, member: DefinitionId) -> bool {
        let rules = &self.rules.types;
        let extension = self.holder_definition(member).and_then(|holder| self.hint(holder));
        rules.open_supertypes && !rules.overloads && extension.is_some_and(|hint| !hint.supertypes.is_empty())
    }

    /// Whether a member implements a trait for a type from outside the tree, which may have its own of that name.
    pub(in crate::index) fn may_be_hidden_by_foreign_method(&mut self, member: DefinitionId) -> bool {
        let Some(extended) = self.holder(member).filter(|_| self.gives_way_to_own_method(member)) else { return false };
        self.with_ancestors(&extended).iter().any(|named| matches!(named, Type::Foreign(..)))
    }

    /// Whether a file is in the language of the work, or one that can call it.
    pub(in crate::index) fn is_kindred(&self, file: FileId) -> bool {
        self.scopes.search_from(file).is_some_and(|other| std::ptr::addr_eq(other.resolver, self.search.resolver))
    }

    /// Whether a member that names its type means this one, and not another of that name.
    fn is_added_to(&mut self, member: DefinitionId, owner: &Type<'a>) -> bool {
        match (self.holder(member), owner) {
            (Some(Type::Tree(extended, _)), _) => owner.definition() == Some(extended),
            (Some(Type::Foreign(..)), Type::Tree(..)) => !self.rules.types.open_supertypes,
            _ => true,
        }
    }

    /// Whether a name that is used in this way can mean a definition.
    pub(in crate::index) fn suits(&self, id: DefinitionId, usage: Usage) -> bool {
        let rules = &self.rules.types;
        let kind = self.index.definition(id).kind;
        match (usage, kind) {
            (Usage::Macro, _) => kind == Kind::Macro,
            (Usage::Type | Usage::New, Kind::Function | Kind::Variable) => !rules.is_static,
            // The element of a Java annotation is declared as a method is.
            (Usage::Label, Kind::Function) if rules.overloads && self.index.definition(id).is_declaration() => true,
            (Usage::Value | Usage::Label, Kind::Function) => {
                !rules.separate_methods || self.holder_definition(id).is_none() && !self.is_extension_method(id)
            }
            (Usage::CallWith(count), Kind::Function) => match self.hint(id).and_then(|hint| hint.value) {
                Some(value) => match self.index.outline(id.file).symbol(value) {
                    Symbol::Function { fewest, most, .. } => {
                        let may_be_given_receiver = rules.has_receiver_parameters() && self.is_extension_method(id);
                        (fewest..=most.saturating_add(u8::from(may_be_given_receiver))).contains(&count)
                    }
                    _ => true,
                },
                None => true,
            },
            (Usage::CallWith(_), Kind::Variable) => !rules.separate_methods || rules.callable_variables,
            // A variable that is called has its sigil.
            (Usage::Call, Kind::Variable) => rules.sigil.is_none(),
            _ => true,
        }
    }

    pub(super) fn definitions_of_type(
        &mut self,
        definitions: &[DefinitionId],
        owner: &Type<'a>,
        receiver: &Type<'a>,
        wanted: Wanted,
    ) -> Meaning<'a> {
        let mut meaning = self.definitions(definitions, wanted);
        if wanted == Wanted::Value {
            let mut substitution = self.substitution_for(owner, receiver);
            // An extension has type parameters of its own, as in `impl<T> Stack<T>`.
            if let Some(extended) = self.receiver_of_extension(definitions[0]).or_else(|| self.holder(definitions[0])) {
                self.unify(&extended, owner, &mut substitution);
            }
            meaning.value = substitution.apply(&meaning.value);
        }
        meaning
    }

    fn own_field(&mut self, owner: &Type<'a>, receiver: &Type<'a>, question: Question<'a>) -> Option<Meaning<'a>> {
        let id = owner.definition()?;
        let symbol = self.index.outline(id.file).field(id.local, question.name)?;
        if question.wanted == Wanted::Referents {
            return Some(Meaning::new(Referent::Field(id), Type::Unknown));
        }
        let declared = self.type_of(id.file, symbol);
        let value = self.substitution_for(owner, receiver).apply(&declared);
        if !self.rules.types.separate_methods || self.rules.types.callable_variables || !question.usage.is_call() {
            return Some(Meaning::new(Referent::Field(id), value));
        }
        // What is called here is a variant, which makes its enum, or else the accessor of a record's field.
        match value {
            Type::Function(variant) => {
                Some(Meaning::new(Referent::Field(id), Type::function(variant.parameters.clone(), owner.clone())))
            }
            _ if self.rules.types.overloads => {
                Some(Meaning::new(Referent::Field(id), Type::function(Default::default(), value)))
            }
            _ if question.name.starts_with(char::is_uppercase) => Some(Meaning::new(Referent::Field(id), value)),
            _ => None,
        }
    }

    fn substitution_for(&mut self, owner: &Type<'a>, receiver: &Type<'a>) -> Substitution<'a> {
        let mut substitution = self.arguments_of(owner);
        substitution.bind(TypeKey::Receiver, receiver);
        substitution
    }

    /// A method that the type has from a trait, and does not define itself. If traits have such a method but none is seen
    /// to be implemented for the type, they are still candidates, since a macro may implement them.
    fn member_of_traits(
        &mut self,
        searched: &Type<'a>,
        receiver: &Type<'a>,
        question: Question<'a>,
    ) -> Option<Meaning<'a>> {
        if !self.rules.types.open_supertypes || !question.usage.is_call() {
            return None;
        }
        let type_name = match *searched {
            Type::Tree(id, _) => self.index.definition_name(id),
            Type::Foreign(name, _) => name,
            _ => ANY_TYPE,
        };
        let tables = &self.scopes.members;
        let mut candidates = Meaning::of_value(Type::Unknown);
        for method in tables.in_tree(TableKey::TraitMethod { name: question.name }, |file| self.is_kindred(file)) {
            let declaring = self.holder_definition(method)?;
            let supertype = self.index.definition_name(declaring);
            // What is implemented for every type with some bounds is not taken for sure on a type from outside.
            let owners = if searched.definition().is_some() { &[type_name, ANY_TYPE][..] } else { &[type_name] };
            for &owner in owners.iter().filter(|_| type_name != ANY_TYPE) {
                let key = TableKey::Implementation { supertype, owner };
                for extension in tables.in_tree(key, |file| self.is_kindred(file)) {
                    if let Some(implemented) = self.implemented_trait(extension, declaring, searched) {
                        let key = TableKey::Inside { parent: Some(extension.local), name: question.name };
                        let own = tables.in_file(extension.file, key).first().copied();
                        return Some(self.definitions_of_type(
                            &[own.unwrap_or(method)],
                            &implemented,
                            receiver,
                            question.wanted,
                        ));
                    }
                }
            }
            candidates.referents.push(Referent::Candidate(method));
        }
        if candidates.referents.is_empty() { None } else { Some(candidates) }
    }

    /// The trait with its arguments, if an extension implements it for a type.
    fn implemented_trait(
        &mut self,
        extension: DefinitionId,
        wanted: DefinitionId,
        searched: &Type<'a>,
    ) -> Option<Type<'a>> {
        let extended = self.extended_type(extension)?;
        if extended.definition().is_some_and(|id| searched.definition() != Some(id)) {
            return None;
        }
        let supertypes = self.types_of(extension.file, self.hint(extension)?.supertypes);
        let implemented = supertypes.iter().find(|supertype| supertype.definition() == Some(wanted))?;
        let mut substitution = Substitution::default();
        self.unify(&extended, searched, &mut substitution);
        Some(substitution.apply(implemented))
    }

    /// The member of the type that a smart pointer points to.
    fn member_of_delegate(
        &mut self,
        line: &[Type<'a>],
        receiver: &Type<'a>,
        question: Question<'a>,
    ) -> Option<Meaning<'a>> {
        let method = Question::of_method(self.rules.types.delegate_method.as_deref()?);
        let Type::Function(function) = self.member_in_line(line, receiver, method)?.value else { return None };
        self.nested(|inference| Some(inference.member(&function.result, question).unwrap_or(Meaning::unknown())))
    }

    /// Whether a type from outside the tree may have a member by pointing to one of its arguments, as `State<Hub>` does.
    /// The types that the grammar lists are known not to, and where there is an arrow, only that leads through.
    fn may_pass_member_on(&mut self, wrapper: &str, arguments: &[Type<'a>], question: Question<'a>) -> bool {
        let rules = &self.rules.types;
        if rules.delegate_method.is_none() || rules.arrow.is_some() || rules.library.has(wrapper) {
            return false;
        }
        arguments.iter().any(|argument| {
            let member = self.nested(|inference| inference.member(argument, question));
            member.is_some_and(|member| !member.is_guess())
        })
    }

    /// The member that a type may have from those of its ancestors whose members are not all known.
    fn member_of_other_ancestors(
        &mut self,
        line: &[Type<'a>],
        heir: Option<DefinitionId>,
        receiver: &Type<'a>,
        question: Question<'a>,
    ) -> Option<Meaning<'a>> {
        let mut merged: Option<Meaning<'a>> = None;
        for ancestor in line {
            let member = match ancestor {
                Type::Tree(..) | Type::Nothing => None,
                Type::Foreign(owner, wrapped) if self.may_pass_member_on(owner, wrapped, question) => {
                    Some(Meaning::unknown())
                }
                Type::Foreign(owner, _) => {
                    let value =
                        if heir.is_none() { self.type_of_unlisted_member(ancestor, question) } else { Type::Unknown };
                    Some(Meaning::new(Referent::ForeignMember { owner, heir }, value))
                }
                Type::Function(_) => Some(Meaning::new(Referent::ForeignMember { owner: "", heir }, Type::Unknown)),
                _ => {
                    let searched = self.nested(|inference| Some(inference.member(ancestor, question)));
                    searched.unwrap_or(Some(Meaning::unknown()))
                }
            };
            match (&mut merged, member) {
                (_, Some(member)) if !member.is_guess() => return Some(member),
                (Some(merged), Some(member)) => merged.merge(member),
                (None, member) => merged = member,
                (Some(_), None) => {}
            }
        }
        let Some(value) = self.type_of_member_of_any_type(receiver, question) else { return merged };
        let member = merged.unwrap_or(Meaning::new(Referent::ForeignMember { owner: "", heir }, Type::Unknown));
        Some(Meaning { value, ..member })
    }
}
