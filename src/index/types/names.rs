//! Finds what a bare name means: in the definitions around it, then in its file, and then in other files.

use super::members::Question;
use super::tables::{DefinitionIds, TableKey, last_name};
use super::value::{Type, Types};
use super::{Inference, Meaning, Referent, Wanted};
use crate::base::id::{DefinitionId, FileId, Id, LocalId};
use crate::index::EdgeKind;
use crate::index::resolve::Entity;
use crate::index::scopes::{ImportId, NameLookup};
use crate::syntax::{Kind, Usage};

impl<'a> Inference<'a, '_> {
    pub(super) fn bare_name(&mut self, file: FileId, scope: Option<LocalId>, question: Question<'a>) -> Meaning<'a> {
        let outline = self.index.outline(file);
        if let Some(local) = scope.filter(|&local| outline.is_component(local) && question.usage != Usage::Tag) {
            return self.name_in_template(DefinitionId { file, local }, question);
        }
        if question.usage == Usage::Type {
            let inline_module = outline.lineage(scope).find(|&local| outline.definition(local).kind == Kind::Module);
            let around =
                inline_module.map_or(Entity::File(file), |local| Entity::Definition(DefinitionId { file, local }));
            if let Some(module) = self.search.resolver.relative_module(around, question.name) {
                return Meaning::of_value(Type::Module(module)).with_edge(Some(EdgeKind::Name));
            }
        }
        // What a supertype from outside the tree may have counts only if nothing else has the name.
        let mut inherited = None;
        for local in outline.lineage(scope) {
            let around = DefinitionId { file, local };
            match self.name_in_definition(around, scope == Some(local), question) {
                Some(meaning)
                    if meaning.is_guess()
                        && self.is_member_scope(around)
                        && !self.search.is_imported_in(around, question.name) =>
                {
                    inherited.get_or_insert(meaning);
                }
                Some(meaning) => return meaning,
                None => {}
            }
        }
        if let Some(meaning) = self.name_in_file(file, question) {
            return meaning;
        }
        if let Some(export) = self.search.resolver.implicit_import(file, question.name, question.usage)
            && let Some(entity) = self.search.member(Entity::File(export.module), export.name)
            && let Some(meaning) = self.entity(file, entity, Some(EdgeKind::Name), question)
        {
            return meaning;
        }
        if question.usage != Usage::Tag && self.rules.types.library.has(question.name) {
            let value = self.foreign_name(question.name, Type::Foreign(question.name, Types::default()));
            let referent = if value == Type::Unknown { Referent::Unresolved } else { Referent::ForeignImport("") };
            return Meaning::new(referent, value);
        }
        if let NameLookup::Resolved(entity) = self.search.look_up_in_any_inner_scope(file, question.name)
            && let Some(meaning) = self.bound_entity(file, entity, question)
        {
            return meaning;
        }
        if question.usage.is_type() && self.rules.types.bare_packages && question.name.starts_with(char::is_lowercase) {
            return Meaning::new(
                Referent::ForeignImport(question.name),
                Type::Foreign(question.name, Types::default()),
            );
        }
        if question.usage.is_type() || self.is_spelt_as_type(question.name) {
            if let Some(entity) = self.search.resolver.only_type(question.name)
                && let Some(meaning) = self.entity(file, entity, None, question)
            {
                return meaning;
            }
            return Meaning::new(Referent::Unresolved, Type::open_foreign(question.name));
        }
        inherited.unwrap_or(Meaning::new(Referent::Unresolved, Type::Unknown))
    }

    /// Whether the language's custom says that a name is a type's, and so not a function's or a constant's.
    pub(super) fn is_spelt_as_type(&self, name: &str) -> bool {
        self.rules.types.capitalised_types && is_in_pascal_case(name)
    }

    /// Whether a member that is not found is a type or a module too, as `Flash` is in `Phoenix.Flash`.
    pub(super) fn is_member_type(&self, question: Question<'_>) -> bool {
        let is_module = self.rules.types.flat_modules && question.name.starts_with(char::is_uppercase);
        is_module || self.is_spelt_as_type(question.name)
    }

    pub(super) fn rooted_name(&mut self, file: FileId, question: Question<'a>) -> Meaning<'a> {
        let entity = self.search.resolver.visible_at_root(file, question.name);
        let meaning = entity.and_then(|entity| self.entity(file, entity, Some(EdgeKind::Name), question));
        meaning.unwrap_or(Meaning::new(Referent::Unresolved, Type::Unknown))
    }

    /// Whether the names inside a definition are members of a type.
    fn is_member_scope(&self, id: DefinitionId) -> bool {
        let kind = self.index.definition(id).kind;
        let adds_to_type = self.hint(id).is_some_and(|hint| hint.owner.is_some() || !hint.supertypes.is_empty());
        let sees_members = self.rules.implicit_self && !self.rules.types.has_receiver_parameters();
        kind.is_type() || kind == Kind::Extension || (sees_members && adds_to_type)
    }

    fn name_in_definition(
        &mut self,
        id: DefinitionId,
        is_innermost: bool,
        question: Question<'a>,
    ) -> Option<Meaning<'a>> {
        let definition = self.index.definition(id);
        let is_type = definition.kind.is_type() || definition.kind == Kind::Extension;
        if self.rules.implicit_self && self.is_member_scope(id) {
            let member = self.implicit_member(id, question);
            // What the type imports goes before what a supertype from outside the tree may have.
            if member.as_ref().is_none_or(Meaning::is_guess)
                && let Some(imported) = self.name_imported_in(id, question)
            {
                return Some(imported);
            }
            if member.is_some() {
                return member;
            }
        }
        let sees_members = is_innermost && self.rules.types.class_scope;
        if is_type && !sees_members {
            return None;
        }
        match self.search.look_up_in(id.file, Some(id.local), question.name) {
            NameLookup::Resolved(entity) => self.bound_entity(id.file, entity, question),
            NameLookup::External(import) => Some(self.external(id.file, import, question)),
            NameLookup::Unbound => {
                if let Some(entity) = self.search.resolver.reopened_member(id, question.name) {
                    return self.entity(id.file, entity, Some(EdgeKind::Name), question);
                }
                let entity = self.search.look_up_in_globs_of(id, question.name)?;
                self.entity(id.file, entity, self.edge_through_package(), question)
            }
        }
    }

    /// What a name means by the imports in the body of a type or a module.
    fn name_imported_in(&mut self, id: DefinitionId, question: Question<'a>) -> Option<Meaning<'a>> {
        if !self.search.is_imported_in(id, question.name) {
            let entity = self.search.look_up_in_globs_of(id, question.name)?;
            return self.entity(id.file, entity, self.edge_through_package(), question);
        }
        match self.search.look_up_in(id.file, Some(id.local), question.name) {
            NameLookup::Resolved(entity) => self.bound_entity(id.file, entity, question),
            NameLookup::External(import) => Some(self.external(id.file, import, question)),
            NameLookup::Unbound => None,
        }
    }

    /// A member that is named with no `this.` before it.
    fn implicit_member(&mut self, around: DefinitionId, question: Question<'a>) -> Option<Meaning<'a>> {
        // The method of an anonymous class has that class's others beside it.
        let definition = self.index.definition(around);
        if definition.kind == Kind::Function && definition.owner.is_empty() && !self.is_extension_method(around) {
            let key = TableKey::Inside { parent: definition.parent, name: question.name };
            let mut siblings = self.scopes.members.in_file(around.file, key);
            siblings.retain(|&mut id| self.suits(id, question.usage));
            if !siblings.is_empty() {
                return Some(self.definitions(&siblings, question.wanted));
            }
        }
        let receiver = self.this(around);
        let mut member = self.declared_member(&receiver, question)?;
        let Some(definition) = member.definition() else {
            return if member.is_field() && question.usage.is_type() { None } else { Some(member) };
        };
        // A property is often named after its type, as in C#'s `Cart Cart { get; }`, and then does not hide the type.
        let declared = self.hint(definition).and_then(|hint| hint.value);
        let has_name_of_type =
            declared.is_some_and(|declared| last_name(self.index.outline(definition.file), declared) == question.name);
        if has_name_of_type
            && let Some(elsewhere) = self.name_in_file(around.file, question)
            && let Some(named_type) = elsewhere.definition().filter(|&id| self.index.definition(id).kind.is_type())
        {
            member.referents.push(Referent::Candidate(named_type));
        }
        Some(member.with_edge(Some(EdgeKind::Name)))
    }

    /// What needs no import, such as the rest of the file's package, goes before what a glob import brings in.
    fn name_in_file(&mut self, file: FileId, question: Question<'a>) -> Option<Meaning<'a>> {
        match self.search.look_up_in(file, None, question.name) {
            NameLookup::Resolved(entity) => {
                if let Some(meaning) = self.bound_entity(file, entity, question) {
                    return Some(meaning);
                }
            }
            NameLookup::External(import) => return Some(self.external(file, import, question)),
            NameLookup::Unbound => {}
        }
        if let Some(entity) = self.search.resolver.visible_without_import(file, question.name) {
            return self.entity(file, entity, Some(EdgeKind::Name), question);
        }
        let importing = self.search.resolver.file_with_imports(file);
        if importing != file {
            return self.name_in_file(importing, question);
        }
        let entity = self.search.look_up_in_globs(file, question.name)?;
        self.entity(file, entity, self.edge_through_package(), question)
    }

    /// An import of a whole package names no file, so in a language of packages each use makes the import's edge.
    fn edge_through_package(&self) -> Option<EdgeKind> {
        if self.search.resolver.imports_packages() { Some(EdgeKind::Import) } else { None }
    }

    /// The meaning of what one of the file's own scopes binds, unless that is not what the name can mean.
    fn bound_entity(&mut self, file: FileId, entity: Entity, question: Question<'a>) -> Option<Meaning<'a>> {
        match entity {
            Entity::Package(_) => self.entity(file, entity, self.edge_through_package(), question),
            Entity::Definition(id) if id.file == file => {
                let mut namesakes = self.namesakes(id, question.usage);
                namesakes.retain(|id| !self.hint(*id).is_some_and(|hint| hint.is_member));
                let entity = Entity::Definition(*namesakes.first()?);
                self.entity(file, entity, None, question)
            }
            _ => self.entity(file, entity, None, question),
        }
    }

    /// The meaning of an entity that a file names. Where several files declare or define it, this takes the definition
    /// that the file means.
    pub(super) fn entity(
        &mut self,
        file: FileId,
        found: Entity,
        edge_kind: Option<EdgeKind>,
        question: Question<'a>,
    ) -> Option<Meaning<'a>> {
        let (entity, edge_kind) = match self.search.resolver.choose_definition(file, found) {
            // The chosen definition is in a file that no import need lead to, so the use must make an edge of its own.
            Some(chosen) if chosen != found => (chosen, edge_kind.or(Some(EdgeKind::Name))),
            Some(_) => (found, edge_kind),
            // With an import as evidence, the first definition is better than none.
            None if edge_kind == Some(EdgeKind::Import) => (found, edge_kind),
            None => return None,
        };
        let meaning = match entity {
            Entity::Definition(id) => {
                let namesakes = self.namesakes(id, question.usage);
                if namesakes.is_empty() {
                    return None;
                }
                self.definitions(&namesakes, question.wanted)
            }
            module => Meaning::of_value(Type::Module(module)),
        };
        Some(meaning.with_edge(edge_kind))
    }

    /// A definition and those of its name beside it that suit a usage: its overloads, or its variants for other systems.
    fn namesakes(&self, id: DefinitionId, usage: Usage) -> DefinitionIds {
        let outline = self.index.outline(id.file);
        let definition = outline.definition(id.local);
        let is_macro = definition.kind == Kind::Macro;
        if usage == Usage::Macro && !is_macro {
            return DefinitionIds::new();
        }
        let mut namesakes = DefinitionIds::new();
        if !is_macro && !outline.hints.is_empty() && definition.owner.is_empty() {
            let key = TableKey::Inside { parent: definition.parent, name: outline.str(definition.name) };
            namesakes = self.scopes.members.in_file(id.file, key);
        }
        let is_type = |id: &DefinitionId| !matches!(self.index.definition(*id).kind, Kind::Function | Kind::Variable);
        if namesakes.len() > 1 && namesakes.iter().any(is_type) && !namesakes.iter().all(is_type) {
            namesakes.retain(|id| is_type(id) == (usage == Usage::Type));
        }
        if usage.is_type() {
            namesakes.retain(|id| !self.is_singleton(*id));
        }
        if namesakes.is_empty() {
            namesakes.push(id);
        }
        namesakes
    }

    /// The meaning of a name that refers to all of some definitions.
    pub(super) fn definitions(&mut self, definitions: &[DefinitionId], wanted: Wanted) -> Meaning<'a> {
        let mut meaning = Meaning::of_value(Type::Unknown);
        meaning.referents.extend(definitions.iter().map(|&id| Referent::Definition(id)));
        if wanted == Wanted::Value {
            meaning.value = self.type_of_namesakes(definitions);
        }
        if self.rules.types.variables_as_aliases {
            for &id in definitions {
                self.add_aliased(id, &mut meaning);
            }
        }
        meaning
    }

    /// If a definition is another name for something, adds what that refers to. A function of the tree goes first, since
    /// it is what a reader needs.
    fn add_aliased(&mut self, alias: DefinitionId, meaning: &mut Meaning<'a>) {
        let Some(value) = self.index.outline(alias.file).aliased_symbol(alias.local) else { return };
        for &referent in &self.meaning(alias.file, value).referents {
            match referent {
                _ if meaning.referents.contains(&referent) => {}
                Referent::Definition(id) if self.index.definition(id).kind == Kind::Function => {
                    meaning.referents.insert(0, referent);
                }
                _ => meaning.referents.push(referent),
            }
        }
    }

    /// Functions are overloads, of which a call chooses one. After a property, they are its setters.
    fn type_of_namesakes(&mut self, definitions: &[DefinitionId]) -> Type<'a> {
        const MOST_NAMESAKES_READ: usize = 16;
        if let [only] = definitions {
            return self.type_of_definition(*only);
        }
        let mut types: Vec<Type<'a>> =
            definitions.iter().take(MOST_NAMESAKES_READ).map(|&id| self.type_of_definition(id)).collect();
        if !types.iter().all(|found| matches!(found, Type::Function(_))) {
            types.retain(|found| !matches!(found, Type::Function(_)));
        }
        if definitions.len() > MOST_NAMESAKES_READ {
            types.push(Type::Unknown);
        }
        Type::either(types)
    }

    /// The meaning of a name whose import was not followed to its end.
    fn external(&mut self, file: FileId, id: ImportId, question: Question<'a>) -> Meaning<'a> {
        let outline = self.index.outline(file);
        let import = &outline.imports[id.index()];
        let name = if import.name.is_empty() { question.name } else { outline.str(import.name) };
        let module = self.search.import_target(file, id).module;
        // An enum's variant is a field of the enum, and no definition.
        if let Some(Entity::Definition(owner)) = module
            && let Some(member) = self.member(&Type::of_definition(owner), Question { name, ..question })
        {
            return member;
        }
        // A module of the tree may pass on what is from outside it, or have a name in some way that is not known.
        if module.is_some() {
            let is_type = is_in_pascal_case(name);
            let value = if is_type { self.foreign_name(name, Type::open_foreign(name)) } else { Type::Unknown };
            return Meaning::new(Referent::Unresolved, value);
        }
        // Without static types, an imported object may hold anything, though a whole module is taken not to.
        let is_generated =
            self.rules.types.generated_modules.iter().any(|last| outline.str(import.module).ends_with(last));
        let is_closed = self.rules.types.is_static && !is_generated || import.name.is_empty();
        let value = if is_closed { Type::Foreign(name, Types::default()) } else { Type::open_foreign(name) };
        Meaning::new(Referent::ForeignImport(outline.str(import.module)), self.foreign_name(name, value))
    }
}

fn is_in_pascal_case(name: &str) -> bool {
    name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase)
}
