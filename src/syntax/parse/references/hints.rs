//! Records what the code says about the types of definitions, and the fields that are no definitions.

use rustc_hash::FxHashMap;

use super::References;
use super::names::{NameId, WordId};
use super::symbols::SymbolReader;
use super::table::{SymbolIds, unknown};
use super::variables::{Binding, Bindings};
use crate::base::id::{Id, LocalId, SymbolId};
use crate::syntax::parse::flat_tree::Node;
use crate::syntax::parse::node::SourceNode;
use crate::syntax::rules::DefinitionRule;
use crate::syntax::symbol::{Field, TypeHint};
use crate::syntax::{Kind, Outline};

/// A field that is assigned more often than this has the types of only the first assignments, and may have others.
const MOST_ASSIGNMENTS: usize = 12;

/// The nodes that tell a definition's hint.
pub(super) struct NotedDefinition<'a> {
    id: LocalId,
    /// The definition's own node, if it is a function.
    function: Option<Node<'a>>,
    owner: Option<Node<'a>>,
    supertypes: Vec<Node<'a>>,
    is_member: bool,
}

impl<'a> References<'a> {
    pub fn note_definition(&mut self, id: LocalId, rule: &DefinitionRule, node: SourceNode<'_, 'a>) {
        let mut owner = node.find(&rule.extends).or_else(|| node.find(&rule.owner));
        if owner.is_none() && rule.kind == Kind::Extension {
            owner = rule.name.first(node);
        }
        let mut supertypes = Vec::new();
        if let Some(selector) = &rule.mixins {
            selector.for_each(node, |mixin| supertypes.push(mixin.node));
            supertypes.reverse();
        }
        if let Some(selector) = &rule.supertypes {
            selector.for_each(node, |supertype| supertypes.push(supertype.node));
        }
        let function = Some(node.node).filter(|&node| self.grammar.kind_of(node).is_function);
        if function.is_some() || owner.is_some() || !supertypes.is_empty() || rule.is_member {
            let owner = owner.map(|owner| owner.node);
            self.definitions.push(NotedDefinition { id, function, owner, supertypes, is_member: rule.is_member });
        }
    }

    /// The identifiers that are the names of definitions. An extension's name is a use of the type that it extends,
    /// and so is a section's, as in RSpec's `describe Cart do`.
    pub(super) fn definitions_by_name(&self, outline: &Outline) -> FxHashMap<NameId, LocalId> {
        let mut by_name = FxHashMap::default();
        for (id, definition) in outline.definitions_with_ids() {
            if !matches!(definition.kind, Kind::Extension | Kind::Section)
                && let Some(name) = self.names.starting_at(definition.name_byte as usize)
                && self.names.all[name.index()].bytes.len() == definition.name.len()
            {
                by_name.insert(name, id);
            }
        }
        by_name
    }

    /// For each definition, whether a name can mean something else inside it than outside.
    pub(super) fn definitions_that_bind_names(&self, outline: &Outline) -> Vec<bool> {
        let mut binds_names: Vec<bool> = outline.definitions.iter().map(|inner| inner.kind == Kind::Class).collect();
        let parents = outline.definitions.iter().map(|definition| definition.parent);
        for id in parents.chain(outline.imports.iter().map(|import| import.scope)).flatten() {
            binds_names[id.index()] = true;
        }
        if self.grammar.rules.implicit_self {
            for noted in self.definitions.iter().filter(|noted| noted.owner.is_some() || !noted.supertypes.is_empty()) {
                binds_names[noted.id.index()] = true;
            }
        }
        binds_names
    }
}

impl<'a> SymbolReader<'a> {
    pub fn add_hints(&mut self) {
        let mut fields: FxHashMap<(LocalId, WordId), &Bindings> =
            self.declarations.fields.iter().map(|(&key, bindings)| (key, bindings)).collect();
        let mut noted = self.notes.definitions.iter().peekable();
        for id in LocalId::all(self.table.outline.definitions.len()) {
            let noted = noted.next_if(|noted| noted.id == id);
            let mut bindings = self.declarations.definitions.get(&id).cloned().unwrap_or_default();
            // A variable of a class has one type with the assignments to it in the class's methods.
            if !fields.is_empty()
                && let Some(key) = self.key_as_field(id)
                && let Some(assignments) = fields.remove(&key)
            {
                bindings.extend_from_slice(assignments);
            }
            self.add_hint(id, noted, &bindings);
        }

        let mut fields: Vec<((LocalId, WordId), &Bindings)> = fields.into_iter().collect();
        fields.sort_unstable_by_key(|&(key, _)| key);
        for ((owner, word), bindings) in fields {
            let name_byte = bindings[0].name_byte;
            let field = Field { owner, name: self.pooled(word), name_byte, value: self.read_bindings(bindings) };
            self.table.outline.fields.push(field);
        }
    }

    fn key_as_field(&self, id: LocalId) -> Option<(LocalId, WordId)> {
        let outline = &*self.table.outline;
        let definition = outline.definition(id);
        if definition.kind != Kind::Variable {
            return None;
        }
        Some((definition.parent?, self.notes.names.word_id(outline.str(definition.name))?))
    }

    fn add_hint(&mut self, definition: LocalId, noted: Option<&NotedDefinition<'a>>, bindings: &[Binding]) {
        let mut hint =
            TypeHint { definition, value: None, owner: None, supertypes: Default::default(), is_member: false };
        if !bindings.is_empty() {
            hint.value = Some(self.read_bindings(bindings)).filter(|&value| value != unknown());
        }
        if let Some(noted) = noted {
            if bindings.is_empty() {
                hint.value = noted.function.map(|function| self.read_node(function));
            }
            hint.is_member = noted.is_member;
            hint.owner = noted.owner.map(|owner| self.read_node(owner));
            let supertypes = self.read_all(&noted.supertypes);
            hint.supertypes = self.table.add_list(supertypes);
        }
        if noted.is_some() || hint.value.is_some() {
            self.table.outline.hints.push(hint);
        }
    }

    /// The declared type, or else any of the values.
    fn read_bindings(&mut self, bindings: &[Binding]) -> SymbolId {
        if let Some(declared) = bindings.iter().find(|binding| binding.is_declared) {
            return self.read_source(declared.source);
        }
        let assignments = bindings.iter().take(MOST_ASSIGNMENTS);
        let mut values: SymbolIds = assignments.map(|binding| self.read_source(binding.source)).collect();
        if bindings.len() > MOST_ASSIGNMENTS {
            values.push(unknown());
        }
        self.table.add_either(values)
    }
}
