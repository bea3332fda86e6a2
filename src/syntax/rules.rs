//! The `[rules]` of a `grammar.toml`. `docs/languages.md` explains them for someone who is adding a language.
//!
//! In each list of rules, `node` gives the kinds of node that a rule is tried on, and `when` is a selector that must
//! find something from such a node for the rule to fit. A key that is not declared here is an error.
//!
//! A node's *kind* is its type in tree-sitter's grammar, such as `identifier`. A *selector* is a path from a node to
//! others, such as `.name` for the child in the field `name`. `parse/selector` explains that notation.

use serde::Deserialize;

use super::Kind;
use super::parse::{KindName, KindSet, Selector};
use super::type_rules::TypeRules;

#[derive(Deserialize, Default)]
#[serde(deny_unknown_fields, default)]
pub(crate) struct Rules {
    /// Node kinds that are names.
    pub(super) identifiers: Vec<KindName>,
    /// Node kinds that are the names of members, wherever they stand.
    pub(super) members: Vec<KindName>,
    /// Node kinds that are a body, which is never parted from its header.
    pub(super) blocks: Vec<KindName>,
    /// Node kinds that the walk does not go into, such as string literals.
    pub(super) opaque: Vec<KindName>,
    /// Node kinds of decorators, annotations and attributes, which belong to the definition after or around them.
    pub(super) decorations: Vec<KindName>,
    /// Node kinds that are part of the one definition inside them, such as `export`.
    pub(super) wrappers: Vec<KindName>,
    /// Node kinds of functions without a name, whose variables are local.
    pub(super) closures: Vec<KindName>,
    /// Node kinds that parse only inside an asynchronous function.
    pub(super) awaits: Vec<KindName>,

    /// What joins the names of a path, such as `.` or `::`. The segments of an imported module are joined by the first.
    pub separators: Vec<String>,
    /// The separator that, with no name before it, starts a path at the root.
    pub root: Option<String>,
    /// Names for the object or type that a method belongs to, such as `self` and `this`.
    pub selves: Vec<String>,
    /// Whether a method can name its type's members alone, as `size` for `this.size`.
    pub implicit_self: bool,
    /// Whether an imported function can be called as a method.
    pub imports_methods: bool,
    /// Whether the language describes data, infrastructure or styles. A search ranks its files as it does text.
    pub declarative: bool,
    /// Whether a definition inside a function can be a tool.
    pub nested_tools: bool,
    /// Whether a block ends where its indentation does, so that no line is there only to close it. With an
    /// `end_keyword` too, a block may end in either way.
    pub indented_blocks: bool,
    /// The word that closes a block, where a bracket does not.
    pub end_keyword: Option<String>,
    /// Whether a statement goes on to its semicolon, and does not end with its line.
    pub semicolons: bool,
    /// Whether a line that ends with `<<WORD` or `<<-WORD` always opens a string, which a line with that word closes.
    pub heredocs: bool,
    /// What a file must start with before the parser takes any of it for code.
    pub code_opener: String,
    /// Leads from a body or the root to its docstring.
    pub docstring: Option<Selector>,

    /// What stands for a function's body that was left out.
    pub fold: String,
    /// The same for a constructor, where its body cannot be empty.
    pub fold_constructor: Option<String>,
    /// What stands for a variable's value that was left out.
    pub fold_value: Option<String>,
    /// Marks that are used in place of `fold` or `fold_value` for code that starts with the same character as they do.
    /// For example, `[/* … */]` stands for a value that is a list.
    pub folds: Vec<String>,
    /// Regular expressions for text that the parser cannot take, such as an `#if` in the middle of a C statement. The
    /// parser sees spaces in place of whatever their capture groups match.
    pub masks: Vec<String>,

    pub comments: CommentRules,
    pub(super) definitions: Vec<DefinitionRule>,
    pub(super) attributes: Vec<AttributeRule>,
    pub(super) access: Vec<AccessRule>,
    pub(super) imports: Vec<ImportRule>,
    pub(super) import_items: Vec<ImportRule>,
    pub(super) directives: Vec<DirectiveRule>,
    pub(super) facts: Vec<FactRule>,
    pub(super) embedded: Vec<EmbeddedRule>,
    pub risks: Option<RiskRules>,
    pub types: TypeRules,
}

impl Rules {
    /// Whether the language can add a member to a type from outside it.
    pub fn has_extensions(&self) -> bool {
        self.definitions.iter().any(|rule| rule.owner.is_some() || rule.kind == Kind::Extension)
    }

    /// Whether a block may end with its indentation or with a line that closes it, as in Scala.
    pub(super) fn has_optional_braces(&self) -> bool {
        self.indented_blocks && self.end_keyword.is_some()
    }

    /// Every selector in the rules, so that `Selector::bind` can look up its names when the grammar loads. A selector
    /// that is missing here panics when it is used.
    pub(super) fn selectors(&self) -> Vec<&Selector> {
        let mut selectors = vec![self.docstring.as_ref()];
        for DefinitionRule { when, name, owner, body, tool, extends, supertypes, mixins, .. } in &self.definitions {
            selectors.push(Some(name));
            selectors.extend([when, owner, body, tool, extends, supertypes, mixins].map(Option::as_ref));
        }
        selectors.extend(self.definitions.iter().map(|rule| rule.clause_parameters.as_ref()));
        selectors.extend(self.attributes.iter().map(|rule| rule.when.as_ref()));
        selectors.extend(self.imports.iter().map(|rule| rule.ends_with.as_ref()));
        for AccessRule { when, names, .. } in &self.access {
            selectors.extend([when.as_ref(), names.as_ref()]);
        }
        selectors.extend(self.types.selectors());
        for ImportRule { when, module, items, name, alias, .. } in self.imports.iter().chain(&self.import_items) {
            selectors.extend([when.as_ref(), module.as_ref(), items.as_ref(), name.as_ref(), alias.as_ref()]);
        }
        for DirectiveRule { when, ends_with, .. } in &self.directives {
            selectors.extend([when.as_ref(), ends_with.as_ref()]);
        }
        for FactRule { when, value, .. } in &self.facts {
            selectors.extend([when.as_ref(), Some(value)]);
        }
        for EmbeddedRule { when, .. } in &self.embedded {
            selectors.push(when.as_ref());
        }
        if let Some(RiskRules { callee, .. }) = &self.risks {
            selectors.push(Some(callee));
        }
        selectors.into_iter().flatten().collect()
    }
}

#[derive(Deserialize, Default)]
#[serde(deny_unknown_fields, default)]
pub(crate) struct CommentRules {
    /// Node kinds that are comments.
    pub(super) nodes: Vec<KindName>,
    /// Markers that open a doc comment. A space in one stands for any white space.
    pub docs: Vec<String>,
    /// Whether any comment above a definition is its documentation, so that statements there are an example.
    pub plain_docs: bool,
    /// How a comment that some tool reads starts, after its marker.
    pub directives: Vec<String>,
    /// How a directive starts if it governs the rest of its file, as `go:build` does.
    pub file_directives: Vec<String>,
    /// How a directive starts if it goes on over the comments directly below it, as Rust's `SAFETY` does.
    pub multiline_directives: Vec<String>,
    /// The text of the comment that ends such a directive early.
    pub multiline_end: Option<String>,
    /// How a line starts if the comments just above it are compiled as code, as they are above Go's `import "C"`.
    pub code_above: Vec<String>,
    /// How a comment starts, in any letter case, whose remaining lines a test runner compares with a program's output.
    pub expected_output: Vec<String>,
    /// How a comment that gives a type starts.
    pub type_comment: Option<String>,
    /// Words that start a statement.
    pub keywords: Vec<String>,
    /// Small programs in which a comment's text is tried, to see whether it parses as code. `%` marks the place for the
    /// text, as in `void f() { % }`.
    pub snippets: Vec<String>,
}

/// A node that defines each name that `name` finds.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct DefinitionRule {
    pub node: KindSet,
    pub when: Option<Selector>,
    pub kind: Kind,
    pub name: Selector,
    /// The type that a method belongs to, where it is written outside that type.
    pub owner: Option<Selector>,
    /// What uses of it write before any owner and its name, as Terraform's `var` is written before a variable's.
    pub outer_owner: Option<String>,
    pub body: Option<Selector>,
    /// The definition is visible from outside if this finds anything. A visible function or type is a tool.
    pub tool: Option<Selector>,
    /// Whether its members are hidden until an access rule says otherwise.
    #[serde(default)]
    pub hides_members: bool,
    /// Whether it can only be named as a member, as the method of a JavaScript object can.
    #[serde(default)]
    pub is_member: bool,
    /// The type that an extension or a method adds to, where that is more than its `name` or `owner`.
    pub extends: Option<Selector>,
    /// The types whose members it has, which for an alias is the type that it stands for.
    pub supertypes: Option<Selector>,
    /// The traits or modules whose members it takes in. They go before its supertypes, and the last of them first.
    pub mixins: Option<Selector>,
    /// Whether the name's node is a whole path, such as `Shop.Cart`, of which all but the last name is the owner.
    #[serde(default)]
    pub is_qualified: bool,
    /// Whether the sigil before the name's node is part of the name, as in Elixir's `@limit`.
    #[serde(default)]
    pub has_sigil: bool,
    /// The parameters of a function that may be written in several clauses. Neighbours that have one name and as many
    /// parameters are one definition.
    pub clause_parameters: Option<Selector>,
}

/// A node that says something about the definition after it, in a language where the node's kind does not tell that.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct AttributeRule {
    pub node: KindSet,
    pub when: Option<Selector>,
    /// Whether it is treated as a comment, as Elixir's `@doc` is. It is otherwise a decoration.
    #[serde(default)]
    pub is_comment: bool,
}

/// A label such as `private:`, which holds for the members after it.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct AccessRule {
    pub node: KindSet,
    pub when: Option<Selector>,
    /// If this is given, the rule holds for the definitions that it names and not for those after the node, as with
    /// `export { a, b }`.
    pub names: Option<Selector>,
    /// What is written before each of those and is no part of the name, such as the colon of `private :save`.
    #[serde(default)]
    pub name_prefix: String,
    pub hides: bool,
}

/// An import statement, or one of its `items`, such as `b` and `c` in `use a::{b, c}`. Whatever an item's own rule does
/// not give, the item inherits from the statement and the items around it.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ImportRule {
    pub node: KindSet,
    pub when: Option<Selector>,
    /// A tag that tells the resolver what sort of statement this is.
    pub form: Option<String>,
    /// The module, which is appended to any that the rules above it found.
    pub module: Option<Selector>,
    pub items: Option<Selector>,
    pub name: Option<Selector>,
    /// The name that is imported where the code writes none. JavaScript's `import a from 'b'` imports `default`.
    pub implied_name: Option<String>,
    pub alias: Option<Selector>,
    /// Whether it brings in all the module's names.
    #[serde(default)]
    pub glob: bool,
    pub leaf: Option<LeafText>,
    pub binds: Option<BoundSegment>,
    /// Whether the statement's own children are the names of its paths and then their items, with commas between the
    /// paths, as in Scala's `import a.b, c.{d, e}`.
    #[serde(default)]
    pub is_flat: bool,
    /// The last node that is imported, where the statement goes on with code, as Elixir's `use Repo, log: Audit` does.
    pub ends_with: Option<Selector>,
}

/// What the text of an import's item is.
#[derive(Deserialize, Clone, Copy, Default, PartialEq)]
#[serde(rename_all = "lowercase")]
pub(super) enum LeafText {
    /// A name in the module, as `b` is in `from a import b`.
    #[default]
    Name,
    /// The rest of the module, as `a.b` is in Python's `import a.b`.
    Module,
    /// The rest of the module and then a name. In `use a::b::c`, the module is `a::b` and the name is `c`.
    Path,
}

/// Which segment of a module is its name in the importing file, where no alias is given.
#[derive(Deserialize, Clone, Copy)]
#[serde(rename_all = "lowercase")]
pub(super) enum BoundSegment {
    /// Python's `import os.path` binds `os`.
    First,
    Last,
    /// The last that is not a version. Go's `import "example.com/shop/v2"` binds `shop`.
    Unversioned,
}

/// A statement that changes the meaning of the code after it, up to the end of the node that holds it.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct DirectiveRule {
    pub node: KindSet,
    pub when: Option<Selector>,
    /// The child that the directive ends with, where the node also holds the code that it governs. C#'s
    /// `namespace Shop;` ends with its name.
    pub ends_with: Option<Selector>,
    /// Whether it holds until the next such directive, as C#'s `#nullable` does, even past the end of the node that
    /// holds it.
    #[serde(default)]
    pub until_next: bool,
}

/// A node that tells the resolver something. Each node that `value` finds is recorded under the key.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct FactRule {
    pub node: KindSet,
    pub when: Option<Selector>,
    pub key: String,
    pub value: Selector,
}

/// A bracketed node outside any function, whose inside is parsed again as a file. This finds the definitions inside a
/// Rust macro such as `cfg_if! { … }`, which are only tokens to the first parse.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct EmbeddedRule {
    pub node: KindSet,
    pub when: Option<Selector>,
}

/// How to find a language's calls, and which of them the policy gate counts as risky.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct RiskRules {
    pub(super) node: KindSet,
    pub(super) callee: Selector,
    /// Regular expressions for a call's text, without spaces and with its imported name spelled out.
    pub patterns: Vec<String>,
}
