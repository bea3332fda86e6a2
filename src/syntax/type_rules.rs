//! The rules of a `types.toml`: where a language writes its variables and what tells their types.
//! `docs/types.md` explains them for someone who is adding a language.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::Kind;
use super::library::Library;
use super::parse::{KindName, KindSet, Selector};
use super::symbol::Usage;

#[derive(Deserialize, Default)]
#[serde(deny_unknown_fields, default)]
pub(crate) struct TypeRules {
    /// Node kinds that are the names of types, which no variable hides.
    pub(super) names: Vec<KindName>,
    /// Node kinds whose variables end with them. So do those of every definition and closure.
    pub(super) scopes: Vec<KindName>,
    /// Node kinds in which `this` is not what it is around them.
    pub(super) self_scopes: Vec<KindName>,
    /// Node kinds that are the arguments of a call, and the type arguments that may stand before those.
    pub(super) arguments: Vec<KindName>,
    pub(super) type_arguments: Vec<KindName>,
    /// Node kinds that give a function's result. They tell its type where none is declared.
    pub(super) returns: Vec<KindName>,
    /// Node kinds that the parser has names for, but that are only punctuation.
    pub(super) punctuation: Vec<KindName>,

    /// Tokens that are identifiers, such as `this` in a grammar that has no node for it.
    pub(super) keywords: Vec<KindName>,

    /// What stands before each variable, so that no variable hides any other name.
    pub sigil: Option<char>,
    /// What an identifier may start with that is no part of the name, such as the colon of a Ruby symbol.
    pub(super) dropped_prefix: Option<char>,
    /// What a definition's name may end with and its uses leave out, as those of a C# attribute do.
    pub optional_suffix: Option<String>,
    /// Names for a method's own type that can start a path, such as `Self`.
    pub(super) self_types: Vec<String>,
    /// Names for the supertypes of a method's type.
    pub(super) supers: Vec<String>,
    /// How a name is used if some text follows it, or stands before it.
    pub(super) suffixes: Affixes,
    pub(super) prefixes: Affixes,

    /// Whether a variable is in scope before the statement that first assigns it.
    pub(super) hoists: bool,
    /// Whether the name after `new` may be a variable that holds a class.
    pub(super) constructs_variables: bool,
    /// The objects whose members can also be named alone, as those of `window` can.
    pub global_objects: Vec<String>,
    /// The modules from outside the tree that pass on a project's top-level variables, as Django's settings do.
    pub settings_modules: Vec<String>,
    /// Whether what is written as a type in a pattern may be a value, as a regular expression in Scala may.
    pub extractors: bool,
    /// Whether a type can have a field and a method of one name, so that only a call means the method.
    pub separate_methods: bool,
    /// Whether the statements of a class's body can name its members alone, though its methods cannot.
    pub class_scope: bool,
    /// Whether functions of one name are told apart by their parameters.
    pub overloads: bool,
    /// Whether all types are declared. Then a module is no value, and a library can only return a type of the tree that
    /// it was given.
    pub is_static: bool,
    /// Whether a type implements each interface whose methods it has, and overrides nothing else.
    pub structural: bool,
    /// Whether any file can give a type a supertype, as Rust's `impl Trait for Type` does.
    pub open_supertypes: bool,
    /// Whether a path can start with the name of a library that nothing imports, as Rust's `std::fs` does.
    pub bare_packages: bool,
    /// What a type's signature holds if the resolver or the scopes may know members of it that are written elsewhere, as
    /// `partial` does in C#. If it is empty, that is so of every type.
    pub partial_marker: Option<String>,
    /// Whether macros and included files can hide what a name is, and where it may be used. Then a name that does not
    /// resolve is not ruled out by how it is written.
    pub has_preprocessor: bool,
    /// Whether a use always spells out the path to its definition, so that a member of an unknown value is none.
    pub explicit_paths: bool,
    /// Whether any word among a command's arguments may be the name of a function.
    pub bare_words: bool,
    /// The keyword before the name of a function that a macro defines, which the parser sees only as tokens.
    pub function_keyword: Option<String>,
    /// The separator that leads to a member of what a value points to. As a step, it leads to that value.
    pub arrow: Option<String>,
    /// Whether each part or extension of such a type can give it supertypes.
    pub supertypes_in_parts: bool,
    /// How a method that any file can add to any type gets its receiver, if the language has such methods.
    pub extension_methods: Option<ExtensionStyle>,
    /// What the signature of a type holds if its methods are copied into other types, as those of a PHP trait are.
    pub mixin_marker: Option<String>,
    /// Whether a call can mean a variable that holds a function, in spite of `separate_methods`.
    pub callable_variables: bool,
    /// Whether a lambda after a call's parentheses is one more argument.
    pub(super) trailing_lambdas: bool,
    /// Whether a bare name in a lambda can be a member of a receiver that the code does not show.
    pub lambda_receivers: bool,
    /// The last names of packages that a build generates from the tree, and whose types may so hold those of the tree.
    pub generated_modules: Vec<String>,
    /// The methods that construct their type. So does one that has the type's name.
    pub constructors: Vec<String>,
    /// The method that runs when an object is called.
    pub call_method: Option<String>,
    /// The method whose result is asked for the members that a type lacks.
    pub delegate_method: Option<String>,
    /// The methods that answer for any member which a type lacks, such as Python's `__getattr__`.
    pub catch_all_methods: Vec<String>,
    /// Whether a name that is not found, and is written as `Navigator` is, is a type or a module from outside the tree.
    pub capitalised_types: bool,
    /// What the signature of a type holds if the type is one object, which may share its name with a class.
    pub singleton_marker: Option<String>,
    /// Whether a variable that its file gives members is a type of its own, as a Lua table is.
    pub variables_as_types: bool,
    /// Whether a variable whose value is a name, as in `local encode = json.encode`, also means what that name does.
    pub variables_as_aliases: bool,
    /// Whether a module's name is a whole path, so that `Shop.Cart` is no use of `Shop`, and a module has only the
    /// functions that are written in it or that a macro puts there.
    pub flat_modules: bool,

    pub other_names: Vec<OtherNameRule>,
    pub(super) unparsed: Vec<UnparsedRule>,
    pub(super) variables: Vec<VariableRule>,
    pub(super) patterns: Vec<PatternRule>,
    pub(super) expressions: Vec<ExpressionRule>,
    pub library: Library,
}

#[derive(Deserialize, Clone, Copy, PartialEq)]
#[serde(rename_all = "lowercase")]
pub(crate) enum ExtensionStyle {
    /// It is `this`, and its members can be named alone.
    Receiver,
    /// It is the first parameter, which a call may also give as an argument.
    Parameter,
}

impl TypeRules {
    /// Whether the receiver of an extension method is no more than its first parameter.
    pub fn has_receiver_parameters(&self) -> bool {
        self.extension_methods == Some(ExtensionStyle::Parameter)
    }

    pub(super) fn selectors(&self) -> Vec<Option<&Selector>> {
        let mut selectors: Vec<Option<&Selector>> = self.unparsed.iter().map(|rule| rule.when.as_ref()).collect();
        for VariableRule { when, names, declared, value, argument_of, within, .. } in &self.variables {
            selectors.push(Some(names));
            selectors.extend([when, declared, value, argument_of, within].map(Option::as_ref));
        }
        for PatternRule { when, parts, declared, member, .. } in &self.patterns {
            selectors.extend([when, parts, declared, member].map(Option::as_ref));
        }
        for ExpressionRule { when, of, member, type_arguments, arguments, optional, rest, .. } in &self.expressions {
            selectors.extend([when, of, member, type_arguments, arguments, optional, rest].map(Option::as_ref));
        }
        selectors
    }
}

/// Texts that tell how a name beside them is used. A longer one comes before any that it starts with.
#[derive(Deserialize, Default)]
#[serde(from = "BTreeMap<String, Usage>")]
pub(super) struct Affixes(pub Vec<(String, Usage)>);

impl From<BTreeMap<String, Usage>> for Affixes {
    fn from(sorted: BTreeMap<String, Usage>) -> Self {
        Self(sorted.into_iter().rev().collect())
    }
}

/// A name that another language or a framework derives from a member's own.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct OtherNameRule {
    pub kind: Kind,
    /// The member's name and the other name. In both, `*` stands for the same words.
    own: String,
    other: String,
    /// Whether the other name is written as `full_name`, and not as `fullName`.
    #[serde(default)]
    snake_case: bool,
    #[serde(default)]
    pub is_called: bool,
    /// The language that uses the other name, if it is not the member's.
    pub language: Option<String>,
    /// If there are any, the member's type must extend one of these types from outside the tree.
    #[serde(default)]
    pub bases: Vec<String>,
}

impl OtherNameRule {
    /// The other name of a member, if the rule fits its own.
    pub fn other_name(&self, own_name: &str) -> Option<String> {
        let (prefix, suffix) = self.own.split_once('*')?;
        let stem = own_name.strip_prefix(prefix)?.strip_suffix(suffix)?;
        let mut letters = stem.chars();
        let first = letters.next()?;
        if !prefix.is_empty() && !first.is_uppercase() {
            return None;
        }
        let mut words = String::new();
        words.push(if self.other.starts_with('*') { first.to_ascii_lowercase() } else { first.to_ascii_uppercase() });
        for letter in letters {
            if self.snake_case && letter.is_uppercase() {
                words.extend(['_', letter.to_ascii_lowercase()]);
            } else {
                words.push(letter);
            }
        }
        Some(self.other.replace('*', &words))
    }
}

/// A node that holds code which the parser does not read, such as the body of a C macro. Each word in it is a name.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct UnparsedRule {
    pub node: KindSet,
    pub when: Option<Selector>,
    /// Whether the words are the names of types.
    #[serde(default)]
    pub is_type: bool,
    /// If there are any of these marks, only a word that directly follows one is a name.
    #[serde(default)]
    pub after: Vec<String>,
    /// Whether the text is a template, of which only the words that are written as calls or tags are taken.
    #[serde(default)]
    pub is_template: bool,
}

/// A node that gives some names a type or a value. A name that is a definition's gives that definition its hint.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct VariableRule {
    pub node: KindSet,
    pub when: Option<Selector>,
    #[serde(default)]
    pub kind: VariableKind,
    /// Names, or patterns that hold them.
    pub names: Selector,
    /// The name of a variable that the code uses and never declares, such as `it`. It starts where `names` does.
    pub implicit: Option<String>,
    /// How the names are used, for the kind `used`.
    pub usage: Option<Usage>,
    /// The declared type. If there is one, the value does not matter.
    #[serde(rename = "type")]
    pub declared: Option<Selector>,
    pub value: Option<Selector>,
    /// The call that the node is an argument of. The value is then what the call expects there.
    pub argument_of: Option<Selector>,
    /// What is done to the value before the names get it.
    #[serde(default)]
    pub then: Steps,
    /// What each of the names takes from the value, by its place among them.
    pub take: Option<Take>,
    /// The node at whose end the names lose the value, if that is before the end of their scope.
    pub within: Option<Selector>,
}

#[derive(Deserialize, Clone, Copy, Default, PartialEq)]
#[serde(rename_all = "snake_case")]
pub(super) enum VariableKind {
    /// It declares a variable in the innermost scope, which hides any earlier one.
    #[default]
    Local,
    /// It assigns a variable of the innermost scope, and declares it if it is new there.
    Assigned,
    /// It assigns a variable that is declared elsewhere, or adds a bound to a type parameter.
    Reassigned,
    /// It says that the name is not a variable of this scope, though it is assigned here.
    Outer,
    /// Says that the variable with the name of this function was declared only so that the code above could call it.
    Defined,
    /// It tells a variable's type for a stretch of code, as `isinstance` does.
    Narrowed,
    TypeParameter,
    /// It declares or assigns a member of the type around it.
    Field,
    /// It names the member of the value that something is given for, as a keyword argument does.
    Label,
    /// It is used in a way that only the tree shows, and is a member of the value if there is one.
    Used,
    /// It is looked up as a name that stands alone, whatever is written before it.
    Bare,
    /// It declares an implicit variable whose members can be named alone.
    Receiver,
    /// It is no use of anything in the code, as the name of an HTML tag is not.
    Ignored,
}

#[derive(Deserialize, Clone, Copy)]
#[serde(rename_all = "lowercase")]
pub(super) enum Take {
    /// The item of a tuple.
    Item,
    /// The parameter of a function.
    Parameter,
}

/// A node that passes a value on to the patterns inside it. A name that no rule fits is bound to the value.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct PatternRule {
    pub node: KindSet,
    pub when: Option<Selector>,
    pub parts: Option<Selector>,
    /// A type that takes the value's place.
    #[serde(rename = "type")]
    pub declared: Option<Selector>,
    /// The name of the value's member that the parts get.
    pub member: Option<Selector>,
    #[serde(default)]
    pub then: Steps,
    pub take: Option<Take>,
}

/// What an expression or a type means. The first rule that fits a node holds, and a node that none fits is unknown.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ExpressionRule {
    pub node: KindSet,
    pub when: Option<Selector>,
    #[serde(default)]
    pub form: Form,
    /// What the form is applied to. If it finds several nodes, that is any of them. Without it or `builtin`, that is the
    /// name just before the node.
    pub of: Option<Selector>,
    /// A type of the library, in the place of `of`.
    pub builtin: Option<String>,
    /// The arguments of that type or function.
    pub type_arguments: Option<Selector>,
    /// The arguments of a call, or the parameters of a function.
    pub arguments: Option<Selector>,
    /// From a parameter, these find something if a call may leave it out, and if it takes any number of arguments.
    pub optional: Option<Selector>,
    pub rest: Option<Selector>,
    /// A node whose text names the member of the result that is meant, such as the `0` of `pair.0`.
    pub member: Option<Selector>,
    #[serde(default)]
    pub then: Steps,
}

#[derive(Deserialize, Clone, Copy, Default, PartialEq)]
#[serde(rename_all = "snake_case")]
pub(super) enum Form {
    /// The same as `of`.
    #[default]
    Same,
    /// A call of `of`.
    Call,
    /// A function whose result is `of`, or else what it returns.
    Function,
    /// A type parameter whose bound is `of`, such as Python's `TypeVar`.
    TypeParameter,
    /// The type that the node is written in.
    This,
    /// The type in the text of `of`, such as `list[Cart] | None`, if an unparsed rule fits that. Otherwise the `builtin`.
    Text,
    /// What the import whose alias is the text of `of` brings in, as in Lua's `require("cart").save()`.
    Import,
}

/// Members and calls that the code implies, written as `iterator().next()`. The step `?` loses the type.
#[derive(Deserialize, Default)]
#[serde(from = "String")]
pub(super) struct Steps(pub Vec<Step>);

pub(super) enum Step {
    Member(String, Usage),
    Call,
    Unknown,
}

impl From<String> for Steps {
    fn from(source: String) -> Self {
        let mut steps = Vec::new();
        for step in source.split('.') {
            match step.strip_suffix("()") {
                Some("") => steps.push(Step::Call),
                Some(method) => steps.extend([Step::Member(method.to_owned(), Usage::Call), Step::Call]),
                None if step == "?" => steps.push(Step::Unknown),
                None => steps.push(Step::Member(step.to_owned(), Usage::Value)),
            }
        }
        Self(steps)
    }
}
