//! Reads an expression or a type by the grammar's rules, and gives its symbol.

use smallvec::SmallVec;

use super::names::NameId;
use super::symbols::SymbolReader;
use super::table::{SymbolIds, unknown};
use super::variables::{Source, SourceId};
use crate::base::id::{Id, SymbolId};
use crate::syntax::Symbol;
use crate::syntax::parse::flat_tree::Node;
use crate::syntax::parse::node::SourceNode;
use crate::syntax::parse::selector::Selector;
use crate::syntax::symbol::{OptionalId, Usage};
use crate::syntax::type_rules::{ExpressionRule, Form, Step, Steps, Take};

/// Reading recurses, so what is nested deeper than this is unknown. A chain of calls is read from its start, link by link,
/// and so may be of any length.
const MOST_NESTED_READS: usize = 40;
/// A longer list, of arguments or of alternatives, ends with one that is unknown.
const LONGEST_LIST: usize = 24;

impl<'a> SymbolReader<'a> {
    /// Reads something that is inside what is being read.
    pub fn nested(&mut self, read: impl FnOnce(&mut Self) -> SymbolId) -> SymbolId {
        if self.depth == MOST_NESTED_READS {
            return unknown();
        }
        self.depth += 1;
        let symbol = read(self);
        self.depth -= 1;
        symbol
    }

    pub fn read_source(&mut self, id: SourceId) -> SymbolId {
        if let Some(known) = self.of_sources[id.index()] {
            return known;
        }
        self.of_sources[id.index()] = Some(unknown());
        let symbol = match self.notes.variables.sources[id.index()] {
            Source::Unknown => unknown(),
            Source::Node(node) => self.read_node(node),
            Source::Name(name) => self.nested(|reader| reader.read_name(name)),
            Source::Argument { call, byte } => self.nested(|reader| reader.read_expected_argument(call, byte)),
            Source::Steps(source, steps) => {
                let start = self.read_source(source);
                self.follow(start, steps)
            }
            Source::Part(source, take, position) => {
                let whole = self.read_source(source);
                self.part(whole, take, position)
            }
        };
        self.of_sources[id.index()] = Some(symbol);
        symbol
    }

    pub fn read_node(&mut self, node: Node<'a>) -> SymbolId {
        self.nested(|reader| {
            if reader.notes.grammar.role_of(node).name_kind().is_some() {
                return reader.read_optional_name(reader.notes.names.starting_at(node.start_byte()));
            }
            let node = reader.source_node(node);
            match reader.rule_for(node) {
                Some(rule) => reader.apply(rule, node),
                None => unknown(),
            }
        })
    }

    pub fn read_all(&mut self, nodes: &[Node<'a>]) -> SymbolIds {
        let mut symbols: SymbolIds = nodes.iter().take(LONGEST_LIST).map(|&node| self.read_node(node)).collect();
        if nodes.len() > LONGEST_LIST {
            symbols.push(unknown());
        }
        symbols
    }

    fn read_optional_name(&mut self, name: Option<NameId>) -> SymbolId {
        name.map_or(unknown(), |name| self.read_name(name))
    }

    fn source_node(&self, node: Node<'a>) -> SourceNode<'a, 'a> {
        SourceNode::without_ancestors(self.notes.text, node)
    }

    fn rule_for(&self, node: SourceNode<'_, '_>) -> Option<&'static ExpressionRule> {
        self.notes.grammar.kind_of(node.node).expressions.iter().copied().find(|rule| node.meets(&rule.when))
    }

    fn apply(&mut self, rule: &'static ExpressionRule, node: SourceNode<'a, 'a>) -> SymbolId {
        let mut symbol = match rule.form {
            Form::Same => self.read_subject(rule, node),
            Form::Text => match node.find(&rule.of).and_then(|text| self.read_type_in_text(text.bytes())) {
                Some(written) => written,
                None => self.read_subject(rule, node),
            },
            Form::Import => self.read_import(rule, node),
            Form::Call => self.read_call(rule, node),
            Form::Function => self.read_function(rule, node),
            Form::TypeParameter | Form::This => self.read_part_of_definition(rule, node),
        };
        if let Some(member) = node.find(&rule.member) {
            symbol = self.implied_member(symbol, member.text(), Usage::Value);
        }
        self.follow(symbol, &rule.then)
    }

    /// What a rule's form is applied to.
    fn read_subject(&mut self, rule: &'static ExpressionRule, node: SourceNode<'a, 'a>) -> SymbolId {
        let of = self.read_plain_subject(rule, node);
        if rule.type_arguments.is_none() || of == unknown() {
            return of;
        }
        let arguments = self.read_all(&find_all(&rule.type_arguments, node));
        let arguments = self.table.add_list(arguments);
        self.table.add(Symbol::Generic { of, arguments })
    }

    fn read_plain_subject(&mut self, rule: &'static ExpressionRule, node: SourceNode<'a, 'a>) -> SymbolId {
        if let Some(builtin) = &rule.builtin {
            let name = self.table.add_string(builtin);
            return self.table.add(Symbol::Builtin(name));
        }
        if matches!(rule.form, Form::Same | Form::Call) && rule.of.is_none() {
            return self.read_optional_name(self.notes.names.ending_at(node.node.start_byte()));
        }
        let alternatives = self.read_all(&find_all(&rule.of, node));
        self.table.add_either(alternatives)
    }

    fn read_call(&mut self, rule: &'static ExpressionRule, node: SourceNode<'a, 'a>) -> SymbolId {
        let callee = self.read_subject(rule, node);
        if callee == unknown() {
            return callee;
        }
        let arguments = match rule.arguments {
            Some(_) => self.read_all(&find_all(&rule.arguments, node)),
            None => SymbolIds::from_elem(unknown(), 1),
        };
        let arguments = self.table.add_list(arguments);
        self.table.add(Symbol::Call { callee, arguments })
    }

    fn read_import(&mut self, rule: &'static ExpressionRule, node: SourceNode<'a, 'a>) -> SymbolId {
        let Some(alias) = node.find(&rule.of) else { return unknown() };
        let name = self.table.add_string(alias.text());
        self.table.add(Symbol::Name { name, usage: Usage::Value, scope: OptionalId::new(None) })
    }

    fn read_expected_argument(&mut self, call: Node<'a>, byte: usize) -> SymbolId {
        let call = self.source_node(call);
        let Some(rule) = self.rule_for(call).filter(|rule| rule.form == Form::Call) else { return unknown() };
        let callee = self.read_subject(rule, call);
        let mut earlier = find_all(&rule.arguments, call);
        earlier.retain(|argument| argument.end_byte() <= byte);
        let arguments = self.read_all(&earlier);
        let arguments = self.table.add_list(arguments);
        self.table.add(Symbol::NextArgument { callee, arguments })
    }

    fn read_function(&mut self, rule: &'static ExpressionRule, node: SourceNode<'a, 'a>) -> SymbolId {
        let declared = find_all(&rule.of, node);
        let results = match self.notes.returns.get(&node.node.id()) {
            Some(returns) if declared.is_empty() => self.read_all(returns),
            _ => self.read_all(&declared),
        };
        let result = self.table.add_either(results);

        let parameters = find_all(&rule.arguments, node);
        let mut fewest: u8 = 0;
        let mut most: u8 = 0;
        for &parameter in &parameters {
            let parameter = node.descendant(parameter);
            let takes_rest = parameter.find(&rule.rest).is_some();
            most = if takes_rest { u8::MAX } else { most.saturating_add(1) };
            if !takes_rest && parameter.find(&rule.optional).is_none() {
                fewest = fewest.saturating_add(1);
            }
        }
        let parameters = self.read_all(&parameters);
        let parameters = self.table.add_list(parameters);
        self.table.add(Symbol::Function { parameters, result, fewest, most })
    }

    /// Reads one of the forms that depend on the definition which the node is in.
    fn read_part_of_definition(&mut self, rule: &'static ExpressionRule, node: SourceNode<'a, 'a>) -> SymbolId {
        // Only identifiers know their scopes, so the node has that of the last one to start before its end.
        let names = &self.notes.names.all;
        let count_before = names.partition_point(|name| name.bytes.start < node.bytes().end);
        let Some(name) = names[..count_before].last() else { return unknown() };
        let scope = self.notes.scopes.get(name.scope);
        let symbol = match (rule.form, scope.definition, scope.self_definition) {
            (Form::TypeParameter, Some(owner), _) => {
                Symbol::TypeParameter { owner, position: 0, bound: self.read_subject(rule, node) }
            }
            (Form::This, _, Some(definition)) => Symbol::This(definition),
            _ => Symbol::Unknown,
        };
        self.table.add(symbol)
    }

    fn follow(&mut self, start: SymbolId, steps: &'static Steps) -> SymbolId {
        let mut symbol = start;
        for step in &steps.0 {
            symbol = match step {
                Step::Member(name, usage) => self.implied_member(symbol, name, *usage),
                Step::Call if symbol != unknown() => {
                    self.table.add(Symbol::Call { callee: symbol, arguments: Default::default() })
                }
                Step::Call | Step::Unknown => unknown(),
            };
        }
        symbol
    }

    fn part(&mut self, whole: SymbolId, take: Take, position: u8) -> SymbolId {
        const DIGITS: &str = "0123456789";
        let index = usize::from(position);
        match (take, DIGITS.get(index..=index)) {
            (Take::Item, Some(digit)) => self.implied_member(whole, digit, Usage::Value),
            (Take::Parameter, _) if whole != unknown() => self.table.add(Symbol::Parameter { of: whole, position }),
            _ => unknown(),
        }
    }

    /// A member that the code does not name. It is no mention, so it is not worth a symbol if its receiver is unknown.
    pub fn implied_member(&mut self, of: SymbolId, name: &'a str, usage: Usage) -> SymbolId {
        if of == unknown() {
            return of;
        }
        let name = self.table.add_string(name);
        self.table.add(Symbol::Member { name, usage, of })
    }
}

/// All the nodes that a rule's optional selector finds.
fn find_all<'a>(selector: &Option<Selector>, start: SourceNode<'_, 'a>) -> SmallVec<[Node<'a>; 4]> {
    let mut nodes = SmallVec::new();
    if let Some(selector) = selector {
        selector.for_each(start, |found| nodes.push(found.node));
    }
    nodes
}
