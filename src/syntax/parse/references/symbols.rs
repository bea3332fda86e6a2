//! Turns identifiers into symbols. A local variable becomes its type or its value.

use smallvec::SmallVec;

use super::References;
use super::names::{Name, NameId, Receiver, WordId};
use super::table::{SymbolIds, SymbolTable, unknown};
use super::variables::{Binding, Declarations, IMPLICIT_NAME_BYTE, Source};
use crate::base::id::{Id, LocalId, SymbolId, with_ids};
use crate::base::span::StringSpan;
use crate::syntax::mentions::Mention;
use crate::syntax::symbol::{OptionalId, Usage};
use crate::syntax::type_rules::VariableKind;
use crate::syntax::{Definition, Kind, Outline, Symbol};

/// Only this many of the assignments before a use are looked at. If more of them could reach it, its type is unknown.
const MOST_ASSIGNMENTS: usize = 8;

/// The table of symbols starts with room for one in this many identifiers, so that it rarely has to grow.
const NAMES_PER_SYMBOL: usize = 2;

pub(super) struct SymbolReader<'a> {
    pub notes: &'a References<'a>,
    pub declarations: &'a Declarations,
    pub table: SymbolTable<'a>,
    /// The symbol of each identifier and each source that has been read. One that is being read counts as unknown, which
    /// ends a cycle.
    of_names: Vec<Option<SymbolId>>,
    pub of_sources: Vec<Option<SymbolId>>,
    /// How many nodes are being read, one inside another.
    pub depth: usize,
    pooled_words: Vec<Option<StringSpan>>,
    /// For each word, the symbol that it makes if it is one such as `self`.
    self_words: Vec<Option<SelfWord>>,
    /// For each definition, whether a name can mean something else inside it than outside.
    binds_names: Vec<bool>,
}

#[derive(Clone, Copy, PartialEq)]
enum SelfWord {
    Object,
    Type,
    Super,
}

impl<'a> SymbolReader<'a> {
    pub fn new(notes: &'a References<'a>, declarations: &'a Declarations, outline: &'a mut Outline) -> Self {
        let rules = notes.grammar.rules;
        let mut self_words = vec![None; notes.names.words.len()];
        let lists = [
            (&rules.selves, SelfWord::Object),
            (&rules.types.self_types, SelfWord::Type),
            (&rules.types.supers, SelfWord::Super),
        ];
        for (words, meaning) in lists {
            for word in words.iter().filter_map(|word| notes.names.word_id(word)) {
                self_words[word.index()] = Some(meaning);
            }
        }
        Self {
            notes,
            declarations,
            of_names: vec![None; notes.names.all.len()],
            of_sources: vec![None; notes.variables.sources.len()],
            depth: 0,
            pooled_words: vec![None; notes.names.words.len()],
            self_words,
            binds_names: notes.definitions_that_bind_names(outline),
            table: SymbolTable::new(outline, notes.names.all.len() / NAMES_PER_SYMBOL),
        }
    }

    /// Records each identifier that may mean something outside the function that it is in.
    pub fn add_mentions(&mut self) {
        let names = &self.notes.names;
        let mut starts_group = false;
        for (id, &name) in with_ids::<NameId, _>(&names.all) {
            starts_group |= name.starts_group;
            if self.declarations.is_declaration[id.index()] || self.self_word(name).is_some() {
                continue;
            }
            if name.receiver == Receiver::None && self.local_bindings(name).is_some() {
                continue;
            }
            let symbol = self.read_name(id);
            self.table.outline.mentions.push(Mention { line: name.line, symbol }, starts_group);
            starts_group = false;

            if name.receiver == Receiver::None && !name.usage.is_type() {
                self.add_mentions_of_receivers(name);
            }
            if name.receiver != Receiver::None && names.imported_methods.contains(names.words[name.word.index()]) {
                let symbol = self.free_name(Name { usage: Usage::Extension, ..name });
                self.table.outline.mentions.push(Mention { line: name.line, symbol }, false);
            }
        }
    }

    /// In Kotlin's `cart.apply { save() }`, the name may also be a member of the cart.
    fn add_mentions_of_receivers(&mut self, name: Name) {
        let Some(word) = self.declarations.receiver_word else { return };
        for scope in self.notes.scopes.outwards(name.scope) {
            if let Some(bindings) = self.declarations.locals.get(&(scope, word))
                && bindings[0].kind == VariableKind::Receiver
            {
                let of = self.read_source(bindings[0].source);
                let symbol = self.member(of, name);
                self.table.outline.mentions.push(Mention { line: name.line, symbol }, false);
            }
        }
    }

    pub fn read_name(&mut self, id: NameId) -> SymbolId {
        if let Some(known) = self.of_names[id.index()] {
            return known;
        }
        self.of_names[id.index()] = Some(unknown());
        let name = self.notes.names.all[id.index()];
        let symbol = match name.receiver {
            Receiver::None => self.read_bare_name(id, name),
            Receiver::Root => {
                let text = self.pooled(name.word);
                self.table.add(Symbol::Rooted { name: text, usage: name.usage })
            }
            Receiver::PreviousName => {
                let of = self.nested(|reader| reader.read_name(NameId::new(id.index() - 1)));
                self.member(of, name)
            }
            Receiver::Value(source) => {
                let of = self.read_source(source);
                self.member(of, name)
            }
        };
        self.of_names[id.index()] = Some(symbol);
        symbol
    }

    fn member(&mut self, mut of: SymbolId, name: Name) -> SymbolId {
        if let Some(arrow) = &self.notes.grammar.rules.types.arrow
            && self.notes.text.as_bytes()[..name.bytes.start as usize].ends_with(arrow.as_bytes())
            && !matches!(self.table.outline.symbol(of), Symbol::This(_))
        {
            of = self.implied_member(of, arrow, Usage::Value);
        }
        let text = self.pooled(name.word);
        self.table.add(Symbol::Member { name: text, usage: name.usage, of })
    }

    fn read_bare_name(&mut self, id: NameId, mut name: Name) -> SymbolId {
        if let Some(word) = self.self_word(name) {
            let definition = self.notes.scopes.get(name.scope).self_definition;
            let is_in_type = definition
                .is_some_and(|id| !matches!(self.table.outline.definition(id).kind, Kind::Function | Kind::Variable));
            if let Some([implicit]) = self.local_bindings(name)
                && implicit.name_byte == IMPLICIT_NAME_BYTE
            {
                return self.read_source(implicit.source);
            }
            // A function that is no method may declare the type of its `this`.
            if !is_in_type
                && let Some([declared]) = self.local_bindings(name).filter(|bindings| bindings[0].is_declared)
            {
                return self.read_source(declared.source);
            }
            return match definition {
                Some(definition) if word == SelfWord::Super => self.table.add(Symbol::Super(definition)),
                Some(definition) => self.table.add(Symbol::This(definition)),
                None => unknown(),
            };
        }
        if self.declarations.is_declaration[id.index()]
            && let Some(bindings) = self.declarations.locals.get(&(name.scope, name.word))
            && let Some(own) = bindings.iter().take(MOST_ASSIGNMENTS).find(|own| own.name_byte == name.bytes.start)
        {
            name.bytes.start = own.start;
        }
        match self.local_bindings(name) {
            Some(bindings) if bindings[0].kind == VariableKind::TypeParameter => self.read_type_parameter(bindings),
            Some(bindings) => self.read_variable(bindings, name.bytes.start),
            None => self.free_name(name),
        }
    }

    /// In Rust's `self::name`, the word for the object means the module.
    fn self_word(&self, name: Name) -> Option<SelfWord> {
        let word = self.self_words[name.word.index()]?;
        let is_module = name.usage == Usage::Type && word != SelfWord::Type;
        if name.receiver != Receiver::None || is_module { None } else { Some(word) }
    }

    fn free_name(&mut self, name: Name) -> SymbolId {
        let text = self.pooled(name.word);
        let scope = OptionalId::new(self.scope_of_lookup(name));
        self.table.add(Symbol::Name { name: text, usage: name.usage, scope })
    }

    pub fn pooled(&mut self, word: WordId) -> StringSpan {
        let text = self.notes.names.words[word.index()];
        *self.pooled_words[word.index()].get_or_insert_with(|| self.table.outline.add_string(text))
    }

    /// The innermost definition in which a name could be bound. Most functions bind none, so they share their symbols.
    fn scope_of_lookup(&self, name: Name) -> Option<LocalId> {
        let rules = self.notes.grammar.rules;
        let outline = &*self.table.outline;
        let innermost = self.notes.scopes.get(name.scope).definition;
        // Only a template has a component for its scope.
        if outline.is_component(innermost) {
            return innermost;
        }
        let mut sees_members = rules.implicit_self || rules.types.class_scope;
        for id in outline.lineage(innermost) {
            let definition = outline.definition(id);
            if is_before_scope(definition, name.bytes.start) {
                continue;
            }
            let is_type = definition.kind.is_type() || definition.kind == Kind::Extension;
            if self.binds_names[id.index()] && (sees_members || !is_type) {
                return Some(id);
            }
            // In a class's `size = size`, the second is not the member.
            let is_own_name = outline.str(definition.name) == self.notes.names.words[name.word.index()];
            let is_in_body = definition.body.contains(name.bytes.start);
            if is_in_body && (definition.kind != Kind::Variable || is_own_name) {
                sees_members = rules.implicit_self;
            }
        }
        None
    }

    /// The bindings of the local variable or type parameter that a bare name means, if it means one.
    fn local_bindings(&self, name: Name) -> Option<&'a [Binding]> {
        if !self.declarations.is_variable[name.word.index()] {
            return None;
        }
        let rules = self.notes.grammar.rules;
        // Without static types, as in Ruby, a name with arguments is always a method's.
        let is_method =
            name.usage.is_call() && rules.implicit_self && (rules.types.separate_methods || !rules.types.is_static);
        let can_be_variable = match name.usage {
            Usage::New => rules.types.constructs_variables,
            Usage::Type | Usage::Macro => false,
            _ => true,
        };
        for scope in self.notes.scopes.outwards(name.scope) {
            let Some(bindings) = self.declarations.locals.get(&(scope, name.word)) else { continue };
            let first = bindings[0];
            let is_in_scope = match first.kind {
                VariableKind::TypeParameter => true,
                VariableKind::Outer => false,
                _ if !can_be_variable || is_method && !self.is_callable(first) => false,
                VariableKind::Local if bindings.len() == 1 && first.end <= name.bytes.start => false,
                _ if first.start <= name.bytes.start => true,
                // In its own declaration, as in `def f(date: date)`, the name still means what it does outside.
                _ => rules.types.hoists && (name.bytes.start < first.name_byte || scope != name.scope),
            };
            if is_in_scope {
                return Some(bindings);
            }
        }
        None
    }

    /// Whether a variable is written to hold a function, in a language where a call can mean it.
    fn is_callable(&self, binding: Binding) -> bool {
        let Source::Node(node) = self.notes.variables.sources[binding.source.index()] else { return false };
        self.notes.grammar.rules.types.callable_variables && self.notes.grammar.kind_of(node).is_function
    }

    /// What a variable may hold at a byte: the value of each assignment back to one that has surely taken place.
    fn read_variable(&mut self, bindings: &[Binding], byte: u32) -> SymbolId {
        let count_before = bindings.partition_point(|binding| binding.start <= byte).max(1);
        let mut earlier = bindings[..count_before].iter().rev().take(MOST_ASSIGNMENTS);
        let mut reaching: SmallVec<[Binding; 2]> = SmallVec::new();
        let mut is_complete = false;
        for &binding in &mut earlier {
            let is_sure = byte < binding.end;
            if binding.kind == VariableKind::Narrowed {
                if is_sure && reaching.is_empty() {
                    return self.read_source(binding.source);
                }
                continue;
            }
            if binding.is_declared {
                return self.read_source(binding.source);
            }
            if !is_complete {
                reaching.push(binding);
            }
            is_complete |= is_sure;
            if binding.kind == VariableKind::Local {
                break;
            }
        }
        let mut values: SymbolIds = reaching.iter().map(|binding| self.read_source(binding.source)).collect();
        if !is_complete && count_before > MOST_ASSIGNMENTS {
            values.push(unknown());
        }
        self.table.add_either(values)
    }

    fn read_type_parameter(&mut self, bindings: &[Binding]) -> SymbolId {
        let declaration = bindings[0];
        let Some(owner) = self.notes.scopes.get(declaration.scope).definition else { return unknown() };
        let position = self.declarations.type_parameter_positions[&declaration.name_byte];
        let bounded = bindings.iter().take(MOST_ASSIGNMENTS).filter(|binding| binding.is_declared);
        let bounds = bounded.map(|binding| self.read_source(binding.source)).collect();
        let bound = self.table.add_either(bounds);
        self.table.add(Symbol::TypeParameter { owner, position, bound })
    }
}

/// Whether a byte of a definition is outside its scope, as a class's supertypes and a method's owner are.
fn is_before_scope(definition: &Definition, byte: u32) -> bool {
    match definition.kind {
        Kind::Class | Kind::Type | Kind::Extension => byte < definition.body.start,
        _ => byte < definition.name_byte,
    }
}
