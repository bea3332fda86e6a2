//! A language's parser and its rules, indexed by node kind so that one walk can run them all.

use std::borrow::Cow;
use std::sync::OnceLock;

use super::flat_tree::Node;
use super::kinds::{KindSet, ParserNames, UnknownName};
use super::masks::Masks;
use super::references::NameKind;
use crate::syntax::language::Parser;
use crate::syntax::rules::{
    AccessRule, AttributeRule, DefinitionRule, DirectiveRule, EmbeddedRule, FactRule, ImportRule, Rules,
};
use crate::syntax::type_rules::{ExpressionRule, Form, PatternRule, UnparsedRule, VariableRule};
use crate::syntax::{LANGUAGES, Language};

/// Which of the lists of node kinds in [`Rules`] a kind is in. The lists there say what each means.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum NodeRole {
    #[default]
    Plain,
    Identifier,
    TypeName,
    Member,
    Comment,
    Block,
    Opaque,
    Decoration,
    Wrapper,
    Closure,
    Await,
    Arguments,
    TypeArguments,
    Return,
}

impl NodeRole {
    /// What kind of name a node is, if it is one.
    pub fn name_kind(self) -> Option<NameKind> {
        match self {
            Self::Identifier => Some(NameKind::Ordinary),
            Self::TypeName => Some(NameKind::Type),
            Self::Member => Some(NameKind::Member),
            _ => None,
        }
    }
}

/// A rule that the walk tries on a node.
#[derive(Clone, Copy)]
pub(super) enum NodeRule {
    Attribute(&'static AttributeRule),
    Fact(&'static FactRule),
    Directive(&'static DirectiveRule),
    Access(&'static AccessRule),
    Variable(&'static VariableRule),
    Unparsed(&'static UnparsedRule),
    Import(&'static ImportRule),
    Definition(&'static DefinitionRule),
    Embedded(&'static EmbeddedRule),
}

impl NodeRule {
    fn kinds(self) -> &'static KindSet {
        match self {
            Self::Attribute(rule) => &rule.node,
            Self::Fact(rule) => &rule.node,
            Self::Directive(rule) => &rule.node,
            Self::Access(rule) => &rule.node,
            Self::Variable(rule) => &rule.node,
            Self::Unparsed(rule) => &rule.node,
            Self::Import(rule) => &rule.node,
            Self::Definition(rule) => &rule.node,
            Self::Embedded(rule) => &rule.node,
        }
    }
}

/// All that the walk needs to know about one kind of node.
#[derive(Clone, Default)]
pub(super) struct NodeKind {
    /// It is false for a token, such as a keyword or a bracket.
    pub is_named: bool,
    pub role: NodeRole,
    /// In the order in which they are tried.
    pub rules: Vec<NodeRule>,
    /// Whether the variables that are declared in it end with it.
    pub is_scope: bool,
    /// Whether `this` is not the same inside it as around it.
    pub has_own_self: bool,
    /// Whether one of its `expressions` reads it as a function.
    pub is_function: bool,
    pub patterns: Vec<&'static PatternRule>,
    pub expressions: Vec<&'static ExpressionRule>,
}

pub(super) struct Grammar {
    /// The language's position in `LANGUAGES`.
    pub index: usize,
    pub parser_language: tree_sitter::Language,
    pub rules: &'static Rules,
    pub line_comment: &'static str,
    /// By kind id, and last of all the kind of an error.
    kinds: Vec<NodeKind>,
    masks: Masks,
}

impl Grammar {
    /// The grammar of a language, which is loaded on first use.
    ///
    /// The rules are part of the program, so a mistake in them is a bug. The tests load those of every language.
    pub fn of(language: &Language) -> &'static Self {
        static GRAMMARS: [OnceLock<Grammar>; LANGUAGES.len()] = [const { OnceLock::new() }; LANGUAGES.len()];
        GRAMMARS[language.index()].get_or_init(|| match Self::load(language, language.rules()) {
            Ok(grammar) => grammar,
            Err(error) => panic!("grammars/{}: {error}", language.id),
        })
    }

    fn load(language: &Language, rules: &'static Rules) -> Result<Self, UnknownName> {
        let Parser::TreeSitter(parser) = language.parser else { unreachable!("a scanned language has no grammar") };
        let parser_language = parser();
        let names = ParserNames::new(&parser_language);
        bind_names(rules, &names)?;

        let mut kinds = Vec::with_capacity(parser_language.node_kind_count() + 1);
        for id in 0..parser_language.node_kind_count() as u16 {
            kinds.push(NodeKind { is_named: parser_language.node_kind_is_named(id), ..NodeKind::default() });
        }
        let error_kind = NodeKind::default();
        kinds.push(error_kind);
        assign_roles(&mut kinds, rules, &names)?;
        assign_type_rules(&mut kinds, rules, &names)?;
        for rule in rules_in_order(rules) {
            for id in names.named_kind_ids(rule.kinds().names())? {
                kinds[usize::from(id)].rules.push(rule);
            }
        }

        let masks = Masks::new(&rules.masks);
        Ok(Self { index: language.index(), parser_language, rules, line_comment: language.line_comment, kinds, masks })
    }

    #[inline]
    pub fn kind_of(&self, node: Node<'_>) -> &NodeKind {
        // tree-sitter gives an error the largest id there is.
        &self.kinds[usize::from(node.kind_id()).min(self.kinds.len() - 1)]
    }

    pub fn role_of(&self, node: Node<'_>) -> NodeRole {
        self.kind_of(node).role
    }

    /// The text as the parser should see it: with spaces in place of the groups of each mask, so every offset is kept.
    pub fn masked<'a>(&self, text: &'a str) -> Cow<'a, [u8]> {
        self.masks.apply(text.as_bytes())
    }
}

/// Looks up the parser's ids for the names of kinds and fields in the selectors, `import_items` and `risks`, and stores
/// them in those rules. The walk finds the other rules through its table of kinds.
fn bind_names(rules: &Rules, names: &ParserNames<'_>) -> Result<(), UnknownName> {
    for selector in rules.selectors() {
        selector.bind(names)?;
    }
    for rule in &rules.import_items {
        rule.node.bind(names)?;
    }
    if let Some(risks) = &rules.risks {
        risks.node.bind(names)?;
    }
    Ok(())
}

/// A kind that is in several lists gets the last of their roles.
fn assign_roles(kinds: &mut [NodeKind], rules: &Rules, names: &ParserNames<'_>) -> Result<(), UnknownName> {
    let lists = [
        (&rules.identifiers, NodeRole::Identifier),
        (&rules.types.names, NodeRole::TypeName),
        (&rules.members, NodeRole::Member),
        (&rules.comments.nodes, NodeRole::Comment),
        (&rules.blocks, NodeRole::Block),
        (&rules.opaque, NodeRole::Opaque),
        (&rules.decorations, NodeRole::Decoration),
        (&rules.wrappers, NodeRole::Wrapper),
        (&rules.closures, NodeRole::Closure),
        (&rules.awaits, NodeRole::Await),
        (&rules.types.arguments, NodeRole::Arguments),
        (&rules.types.type_arguments, NodeRole::TypeArguments),
        (&rules.types.returns, NodeRole::Return),
    ];
    for (list, role) in lists {
        for id in names.named_kind_ids(list)? {
            kinds[usize::from(id)].role = role;
        }
    }
    Ok(())
}

fn assign_type_rules(
    kinds: &mut [NodeKind],
    rules: &'static Rules,
    names: &ParserNames<'_>,
) -> Result<(), UnknownName> {
    let types = &rules.types;
    for list in [&types.scopes, &types.self_scopes, &rules.closures] {
        for id in names.named_kind_ids(list)? {
            kinds[usize::from(id)].is_scope = true;
        }
    }
    for id in names.named_kind_ids(&types.self_scopes)? {
        kinds[usize::from(id)].has_own_self = true;
    }
    for keyword in &types.keywords {
        for &id in names.kind_ids(keyword)? {
            kinds[usize::from(id)].is_named = true;
            kinds[usize::from(id)].role = NodeRole::Identifier;
        }
    }
    for id in names.named_kind_ids(&types.punctuation)? {
        kinds[usize::from(id)].is_named = false;
    }
    for rule in &types.patterns {
        for id in names.named_kind_ids(rule.node.names())? {
            kinds[usize::from(id)].patterns.push(rule);
        }
    }
    for rule in &types.expressions {
        for id in names.named_kind_ids(rule.node.names())? {
            kinds[usize::from(id)].expressions.push(rule);
            kinds[usize::from(id)].is_function |= rule.form == Form::Function;
        }
    }
    Ok(())
}

/// Imports and definitions come late, because the first of them that fits a node ends the search for its rules.
fn rules_in_order(rules: &'static Rules) -> Vec<NodeRule> {
    let mut ordered = Vec::new();
    ordered.extend(rules.attributes.iter().map(NodeRule::Attribute));
    ordered.extend(rules.facts.iter().map(NodeRule::Fact));
    ordered.extend(rules.directives.iter().map(NodeRule::Directive));
    ordered.extend(rules.access.iter().map(NodeRule::Access));
    ordered.extend(rules.types.variables.iter().map(NodeRule::Variable));
    ordered.extend(rules.types.unparsed.iter().map(NodeRule::Unparsed));
    ordered.extend(rules.imports.iter().map(NodeRule::Import));
    ordered.extend(rules.definitions.iter().map(NodeRule::Definition));
    ordered.extend(rules.embedded.iter().map(NodeRule::Embedded));
    ordered
}

#[cfg(test)]
mod tests {
    use super::*;

    fn error_of(language: &Language, rules_toml: &str) -> Option<UnknownName> {
        let rules = Box::leak(Box::new(toml::from_str(rules_toml).unwrap()));
        Grammar::load(language, rules).err()
    }

    #[test]
    fn every_bundled_grammar_names_only_what_its_parser_has() {
        for language in LANGUAGES.iter().filter(|language| language.scanner().is_none()) {
            assert_eq!(Grammar::load(language, language.rules()).err(), None, "grammars/{}", language.id);
        }
    }

    #[test]
    fn a_misspelt_field_is_an_error() {
        for language in LANGUAGES.iter().filter(|language| language.scanner().is_none()) {
            for selector in [".nmae", ".nmae*", "*/(. | .nmae)+", "*[1][!.nmae]"] {
                let error = error_of(language, &format!("docstring = '{selector}'"));
                assert_eq!(error, Some(UnknownName::Field("nmae".to_owned())), "{selector}");
            }
        }
    }

    #[test]
    fn a_misspelt_kind_is_an_error_unless_it_is_optional() {
        let places = [
            "docstring = 'KIND'",
            "docstring = '*[:KIND]'",
            "docstring = '.[*/KIND]'",
            "blocks = ['KIND']",
            "imports = [{ node = 'KIND' }]",
            "import_items = [{ node = 'KIND' }]",
            "risks = { node = 'KIND', callee = '.', patterns = [] }",
        ];
        for language in LANGUAGES.iter().filter(|language| language.scanner().is_none()) {
            for place in places {
                let error = error_of(language, &place.replace("KIND", "blokc"));
                assert_eq!(error, Some(UnknownName::Kind("blokc".to_owned())), "{place}");
                assert_eq!(error_of(language, &place.replace("KIND", "blokc?")), None, "{place}");
            }
        }
    }

    #[test]
    fn an_unknown_key_is_an_error() {
        for rules_toml in ["typo = 1", "comments = { typo = 1 }", "imports = [{ node = 'a', typo = 1 }]"] {
            let error = toml::from_str::<Rules>(rules_toml).err().unwrap();
            assert!(error.to_string().contains("unknown field `typo`"), "{error}");
        }
    }
}
