//! Notes which names are given a type or a value, and where that comes from. `declare_variables` then sorts them into
//! local variables, fields and definitions.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::References;
use super::names::{Name, NameId, Receiver, WordId};
use super::scopes::ScopeId;
use crate::base::id::{Id, LocalId, id_type};
use crate::syntax::Outline;
use crate::syntax::parse::flat_tree::Node;
use crate::syntax::parse::grammar::NodeRole;
use crate::syntax::parse::node::SourceNode;
use crate::syntax::symbol::Usage;
use crate::syntax::type_rules::{PatternRule, Steps, Take, VariableKind, VariableRule};

/// Patterns are taken apart by recursion, which stops at this depth.
const MOST_NESTED_PATTERNS: usize = 16;
/// The items of a pattern that come after this many of its children all count as the last, which is past any tuple.
const MOST_COUNTED_CHILDREN: usize = 512;

/// The `name_byte` of a variable that the code does not declare.
pub(super) const IMPLICIT_NAME_BYTE: u32 = u32::MAX;

id_type!(
    /// A position in the list of sources.
    pub(super) SourceId
);

impl SourceId {
    pub fn unknown() -> Self {
        Self(0)
    }
}

/// Where a value comes from. It becomes a symbol only if something needs its type.
#[derive(Clone, Copy)]
pub(super) enum Source<'a> {
    Unknown,
    Node(Node<'a>),
    Name(NameId),
    /// What a call expects for the argument that holds this byte.
    Argument {
        call: Node<'a>,
        byte: usize,
    },
    Steps(SourceId, &'static Steps),
    Part(SourceId, Take, u8),
}

/// One name that is given a type or a value.
#[derive(Clone, Copy)]
pub(super) struct Binding {
    pub kind: VariableKind,
    pub name_byte: u32,
    pub scope: ScopeId,
    pub source: SourceId,
    /// Whether the source is a declared type, which no later assignment changes.
    pub is_declared: bool,
    /// The first byte at which the name has this value. Before it, `x` in `let x = x + 1` is another variable.
    pub start: u32,
    /// The end of the block that the binding is in. Up to there, it has surely taken place.
    pub end: u32,
}

pub(super) struct Variables<'a> {
    pub sources: Vec<Source<'a>>,
    bindings: Vec<Binding>,
    /// The names in patterns that say which member of a value is meant: where each starts, and that value.
    members: Vec<(usize, SourceId)>,
    /// The variables that the code does not declare, with their names.
    implicit: Vec<(&'static str, Binding)>,
    /// The names whose usage a rule gives: where each starts, that usage, and any receiver.
    usages: Vec<(usize, Usage, Option<SourceId>)>,
}

impl Default for Variables<'_> {
    fn default() -> Self {
        Self {
            sources: vec![Source::Unknown],
            bindings: Vec::new(),
            members: Vec::new(),
            implicit: Vec::new(),
            usages: Vec::new(),
        }
    }
}

impl<'a> Variables<'a> {
    pub fn add_source(&mut self, source: Source<'a>) -> SourceId {
        self.sources.push(source);
        SourceId::new(self.sources.len() - 1)
    }

    fn after_steps(&mut self, source: SourceId, steps: &'static Steps) -> SourceId {
        if steps.0.is_empty() { source } else { self.add_source(Source::Steps(source, steps)) }
    }

    pub fn part(&mut self, source: SourceId, take: Option<Take>, position: usize) -> SourceId {
        match (take, u8::try_from(position)) {
            (None, _) => source,
            (Some(take), Ok(position)) if source != SourceId::unknown() => {
                self.add_source(Source::Part(source, take, position))
            }
            _ => SourceId::unknown(),
        }
    }
}

/// The bindings of one variable, field or definition, in the order of the text.
pub(super) type Bindings = SmallVec<[Binding; 1]>;

/// A file's bindings, by what they bind.
#[derive(Default)]
pub(super) struct Declarations {
    pub locals: FxHashMap<(ScopeId, WordId), Bindings>,
    /// The name of the variables whose members can be named alone, if the file has any.
    pub receiver_word: Option<WordId>,
    /// For each word, whether any scope has a variable of that name. Most words need no more lookup than this.
    pub is_variable: Vec<bool>,
    pub definitions: FxHashMap<LocalId, Bindings>,
    pub fields: FxHashMap<(LocalId, WordId), Bindings>,
    /// For each identifier, whether it declares something and so is no mention.
    pub is_declaration: Vec<bool>,
    /// For each type parameter, by the byte at which its name starts, its place among those of its definition.
    pub type_parameter_positions: FxHashMap<u32, u8>,
}

impl<'a> References<'a> {
    /// Notes the names that a node binds, if the rule fits it.
    pub fn note_variables(&mut self, rule: &'static VariableRule, node: SourceNode<'_, 'a>) {
        if !node.meets(&rule.when) {
            return;
        }
        let mut names: SmallVec<[Node<'a>; 4]> = SmallVec::new();
        rule.names.for_each(node, |name| names.push(name.node));
        let Some(last_name) = names.last() else { return };

        let mut binding = Binding {
            kind: rule.kind,
            name_byte: 0,
            scope: self.scopes.current(),
            source: SourceId::unknown(),
            is_declared: false,
            start: last_name.end_byte() as u32,
            end: self.end_of_block(rule, node),
        };
        let declared = node.find(&rule.declared);
        let value = node.find(&rule.value);
        if let Some(declared) = declared {
            binding.source = self.variables.add_source(Source::Node(declared.node));
            binding.is_declared = true;
        } else if let Some(value) = value {
            let source = self.variables.add_source(Source::Node(value.node));
            binding.source = self.variables.after_steps(source, &rule.then);
        } else if let Some(call) = node.find(&rule.argument_of) {
            let byte = node.node.start_byte();
            binding.source = self.variables.add_source(Source::Argument { call: call.node, byte });
        }
        // What lies around the node, as the subject of a `match` does, has been evaluated before it.
        for part in [declared, value].into_iter().flatten() {
            if part.node.end_byte() <= node.node.end_byte() || part.node.start_byte() >= node.node.end_byte() {
                binding.start = binding.start.max(part.node.end_byte() as u32);
            }
        }

        if let Some(word) = &rule.implicit {
            let source = self.variables.part(binding.source, rule.take, 0);
            let start = last_name.start_byte() as u32;
            self.variables.implicit.push((word, Binding { source, start, name_byte: IMPLICIT_NAME_BYTE, ..binding }));
            return;
        }
        if let Some(usage) = rule.usage.filter(|_| rule.kind == VariableKind::Used) {
            let receiver = value.map(|_| binding.source);
            self.variables.usages.extend(names.iter().map(|name| (name.start_byte(), usage, receiver)));
            return;
        }
        for (position, &name) in names.iter().enumerate() {
            let source = self.variables.part(binding.source, rule.take, position);
            self.bind_pattern(node.descendant(name), Binding { source, ..binding }, 0);
        }
    }

    fn end_of_block(&self, rule: &VariableRule, node: SourceNode<'_, '_>) -> u32 {
        if let Some(within) = node.find(&rule.within) {
            return within.node.end_byte() as u32;
        }
        match rule.kind {
            VariableKind::Assigned | VariableKind::Reassigned | VariableKind::Narrowed => {
                let block = node.ancestors.iter().rev().find(|&&node| self.grammar.role_of(node) == NodeRole::Block);
                block.map_or(u32::MAX, |block| block.end_byte() as u32)
            }
            _ => u32::MAX,
        }
    }

    /// Binds each name in a pattern to its part of the binding's source.
    fn bind_pattern(&mut self, pattern: SourceNode<'_, 'a>, mut binding: Binding, depth: usize) {
        let kind = self.grammar.kind_of(pattern.node);
        // Only where a pattern declares variables can a name alone be anything else, such as a constant.
        if kind.role.name_kind().is_some() && binding.kind != VariableKind::Local {
            return self.bind_name(pattern.node, binding);
        }
        let Some(&rule) = kind.patterns.iter().find(|rule| pattern.meets(&rule.when)) else {
            if kind.role.name_kind().is_some() {
                self.bind_name(pattern.node, binding);
            }
            return;
        };
        let Some(parts) = rule.parts.as_ref().filter(|_| depth < MOST_NESTED_PATTERNS) else { return };
        self.apply_pattern(rule, pattern, &mut binding);

        parts.for_each(pattern, |part| {
            if part.node == pattern.node {
                return self.bind_name(part.node, binding);
            }
            let position = if rule.take.is_some() { position_in(pattern, part.node) } else { 0 };
            let source = self.variables.part(binding.source, rule.take, position);
            self.bind_pattern(part, Binding { source, ..binding }, depth + 1);
        });
    }

    /// Changes a binding's source to what a pattern passes on to its parts.
    fn apply_pattern(&mut self, rule: &'static PatternRule, pattern: SourceNode<'_, 'a>, binding: &mut Binding) {
        if let Some(declared) = pattern.find(&rule.declared) {
            binding.source = self.variables.add_source(Source::Node(declared.node));
            binding.is_declared = true;
        }
        if let Some(member) = pattern.find(&rule.member) {
            self.variables.members.push((member.node.start_byte(), binding.source));
            binding.source = self.variables.add_source(Source::Node(member.node));
        }
        binding.source = self.variables.after_steps(binding.source, &rule.then);
    }

    fn bind_name(&mut self, name: Node<'_>, binding: Binding) {
        self.variables.bindings.push(Binding { name_byte: name.start_byte() as u32, ..binding });
    }

    /// Sorts the bindings by what they bind, now that all the identifiers and definitions are known.
    pub(super) fn declare_variables(&mut self, outline: &Outline) -> Declarations {
        self.apply_usages();
        let mut declarations = Declarations {
            is_variable: vec![false; self.names.words.len()],
            is_declaration: vec![false; self.names.all.len()],
            ..Declarations::default()
        };
        self.declare_implicit_variables(&mut declarations);
        let defined = self.definitions_by_name(outline);
        for id in defined.keys() {
            declarations.is_declaration[id.index()] = true;
        }

        let mut type_parameter_counts: FxHashMap<Option<LocalId>, u8> = FxHashMap::default();
        let mut of_earlier_variables = Vec::new();
        for binding in std::mem::take(&mut self.variables.bindings) {
            // A name that is imported is no identifier of the code.
            let Some(id) = self.names.starting_at(binding.name_byte as usize) else { continue };
            if binding.kind == VariableKind::Defined {
                let word = self.names.all[id.index()].word;
                let mut scopes = self.scopes.outwards(binding.scope);
                if let Some(scope) = scopes.find(|&scope| declarations.locals.contains_key(&(scope, word))) {
                    declarations.locals.remove(&(scope, word));
                }
                continue;
            }
            if let Some(&definition) = defined.get(&id) {
                declarations.definitions.entry(definition).or_default().push(binding);
                continue;
            }
            let name = &mut self.names.all[id.index()];
            let scope = self.scopes.get(binding.scope);
            match binding.kind {
                VariableKind::Label => {
                    name.receiver = Receiver::Value(binding.source);
                    name.usage = Usage::Label;
                }
                VariableKind::Ignored => declarations.is_declaration[id.index()] |= !name.is_used,
                VariableKind::Bare => name.receiver = Receiver::None,
                VariableKind::Used | VariableKind::Receiver | VariableKind::Defined => {}
                VariableKind::Field => {
                    // A member's name has no sigil, though its declaration does.
                    let mut field = *name;
                    let written = &self.text[field.bytes.range()];
                    let prefix = self.grammar.rules.types.dropped_prefix;
                    field.word = self.names.intern(written.trim_start_matches(|first| Some(first) == prefix));
                    declarations.add_field(id, field, scope.self_definition, binding);
                }
                VariableKind::Reassigned | VariableKind::Narrowed => of_earlier_variables.push((name.word, binding)),
                VariableKind::Local | VariableKind::Assigned | VariableKind::Outer => {
                    declarations.add_local(id, name.word, binding);
                }
                VariableKind::TypeParameter => {
                    let count = type_parameter_counts.entry(scope.definition).or_default();
                    declarations.type_parameter_positions.insert(binding.name_byte, *count);
                    *count = count.saturating_add(1);
                    declarations.add_local(id, name.word, binding);
                }
            }
        }
        for (word, binding) in of_earlier_variables {
            let mut scopes = self.scopes.outwards(binding.scope);
            if let Some(scope) = scopes.find(|&scope| declarations.locals.contains_key(&(scope, word))) {
                declarations.locals.entry((scope, word)).or_default().push(binding);
            }
        }
        for bindings in declarations.locals.values_mut() {
            bindings.sort_by_key(|binding| binding.start);
        }

        for &(byte, source) in &self.variables.members {
            if let Some(id) = self.names.starting_at(byte) {
                self.names.all[id.index()].receiver = Receiver::Value(source);
                declarations.is_declaration[id.index()] = false;
            }
        }
        declarations
    }

    fn apply_usages(&mut self) {
        for &(byte, usage, receiver) in &self.variables.usages {
            let Some(id) = self.names.starting_at(byte) else { continue };
            let name = &mut self.names.all[id.index()];
            let is_constructed = usage == Usage::Type && (name.usage.is_call() || name.usage == Usage::New);
            name.usage = if is_constructed { Usage::New } else { usage };
            name.is_used = true;
            if let Some(source) = receiver {
                name.receiver = Receiver::Value(source);
            }
        }
    }

    fn declare_implicit_variables(&mut self, declarations: &mut Declarations) {
        for &(word, binding) in &self.variables.implicit {
            let word = self.names.intern(word);
            declarations.is_variable.resize(self.names.words.len(), false);
            declarations.is_variable[word.index()] = true;
            declarations.locals.entry((binding.scope, word)).or_default().push(binding);
            if binding.kind == VariableKind::Receiver {
                declarations.receiver_word = Some(word);
            }
        }
    }
}

impl Declarations {
    fn add_local(&mut self, id: NameId, word: WordId, binding: Binding) {
        let bindings = self.locals.entry((binding.scope, word)).or_default();
        let is_outer = bindings.first().unwrap_or(&binding).kind == VariableKind::Outer;
        self.is_declaration[id.index()] = !is_outer;
        self.is_variable[word.index()] = true;
        bindings.push(binding);
    }

    /// In `self.total = 0` the name is a mention too, since it may be that of a definition. So is the name of Go's
    /// embedded field, which is that of its type.
    fn add_field(&mut self, id: NameId, name: Name, owner: Option<LocalId>, binding: Binding) {
        self.is_declaration[id.index()] |= name.receiver != Receiver::PreviousName && name.usage != Usage::Type;
        if let Some(owner) = owner {
            self.fields.entry((owner, name.word)).or_default().push(binding);
        }
    }
}

/// An item's place in a list. It counts commas and not items, since a hole such as `_` may be no named node.
fn position_in(list: SourceNode<'_, '_>, item: Node<'_>) -> usize {
    let earlier =
        list.node.children().take(MOST_COUNTED_CHILDREN).take_while(|child| child.start_byte() < item.start_byte());
    earlier.filter(|&child| list.descendant(child).text() == ",").count()
}
