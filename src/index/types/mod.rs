//! Light type inference: works out what each symbol of a file refers to, and the type of its value.
//!
//! One engine serves every language. It needs no build, and reads only the hints that `syntax` has put in the outlines:
//! annotations, constructors, fields, results and supertypes. It goes forwards only, from a receiver to its member, and
//! solves no constraints. What it cannot tell is [`Type::Unknown`], and a member of that may be any of its name.
//!
//! | Module | Answers |
//! |---|---|
//! | `names` | What a bare name means where it stands |
//! | `templates` | The same in a Vue template that sees its component's members |
//! | `members` | What `receiver.name` means |
//! | `extensions` | What other files add to a type: extension methods, and supertypes |
//! | `calls` | What a call gives, and what it expects of a lambda |
//! | `hierarchy` | A type's ancestors, and which methods override which |
//! | `library` | The same for a type from outside the tree, by the grammar's list |
//!
//! An [`Inference`] remembers its answers, and belongs to one piece of work on one thread. Nothing is shared but the
//! `tables` and the scopes, so no answer depends on what other work has asked.

mod calls;
mod extensions;
mod hierarchy;
mod library;
mod meaning;
mod members;
mod names;
mod pointers;
mod tables;
mod templates;
mod value;

use std::rc::Rc;

use rustc_hash::FxHashMap;

pub(super) use self::hierarchy::Lineage;
pub(super) use self::meaning::{Meaning, Referent};
use self::members::Question;
pub(super) use self::tables::MemberTables;
use self::value::{FunctionType, Type, TypeKey, Types};
use crate::base::id::{DefinitionId, FileId, Id, SymbolId};
use crate::index::FileSet;
use crate::index::resolve::Entity;
use crate::index::scopes::{NameSearch, Scopes};
use crate::syntax::{Kind, Rules, Symbol, SymbolList, TypeHint, Usage};

/// Inference recurses, so what depends on more answers than this, one inside another, is unknown.
const MOST_NESTED_QUESTIONS: usize = 48;
/// A step that may lead to itself may also branch, as when many specializations of a C++ template inherit from it. A
/// limit on depth would leave that exponential, so the outermost step and all inside it together are limited to this.
const MOST_RECURSIVE_STEPS: usize = 32;

pub(super) struct Inference<'a, 'tree> {
    index: &'a FileSet,
    scopes: &'a Scopes<'tree>,
    /// The search and the rules of the file that the work is about. Other files may be in a kindred language.
    search: NameSearch<'a, 'tree>,
    rules: &'static Rules,
    file: FileId,
    /// A symbol that is being worked out counts as unknown here, which ends a cycle.
    meanings: FxHashMap<(FileId, SymbolId), Rc<Meaning<'a>>>,
    ancestors: FxHashMap<DefinitionId, Types<'a>>,
    unknown: Rc<Meaning<'a>>,
    depth: usize,
    /// How many steps have been taken inside the outermost [`Inference::nested`] one, with itself. It is 0 outside one.
    recursive_steps: usize,
}

/// How much of a [`Meaning`] is asked for. To tell a value's type may take the parsing of more files.
#[derive(Clone, Copy, PartialEq)]
enum Wanted {
    Referents,
    Value,
}

impl<'a, 'tree> Inference<'a, 'tree> {
    /// It gives nothing for a file in no known language.
    pub fn new(index: &'a FileSet, scopes: &'a Scopes<'tree>, file: FileId) -> Option<Self> {
        Some(Self {
            index,
            scopes,
            search: scopes.search_from(file)?,
            rules: index.outline(file).language().or(index.file(file).language())?.rules(),
            file,
            meanings: FxHashMap::default(),
            ancestors: FxHashMap::default(),
            unknown: Rc::new(Meaning::unknown()),
            depth: 0,
            recursive_steps: 0,
        })
    }

    pub fn rules(&self) -> &'static Rules {
        self.rules
    }

    /// What a symbol refers to. The meaning's value may be left unknown.
    pub fn referents_of(&mut self, file: FileId, symbol: SymbolId) -> Meaning<'a> {
        if let Some(known) = self.meanings.get(&(file, symbol)) {
            return Meaning::clone(known);
        }
        self.work_out(file, symbol, Wanted::Referents)
    }

    fn meaning(&mut self, file: FileId, symbol: SymbolId) -> Rc<Meaning<'a>> {
        if let Some(known) = self.meanings.get(&(file, symbol)) {
            return Rc::clone(known);
        }
        if self.depth >= MOST_NESTED_QUESTIONS {
            return Rc::clone(&self.unknown);
        }
        // A chain such as `a.b().c()` is worked out from its start, so that its length costs no depth.
        let outline = self.index.outline(file);
        let mut later_links = Vec::new();
        let mut link = symbol;
        while let Symbol::Member { of: earlier, .. } | Symbol::Call { callee: earlier, .. } = outline.symbol(link)
            && !self.meanings.contains_key(&(file, earlier))
        {
            later_links.push(link);
            link = earlier;
        }
        let mut meaning = self.remember(file, link);
        for link in later_links.into_iter().rev() {
            meaning = self.remember(file, link);
        }
        meaning
    }

    fn remember(&mut self, file: FileId, symbol: SymbolId) -> Rc<Meaning<'a>> {
        self.meanings.insert((file, symbol), Rc::clone(&self.unknown));
        self.depth += 1;
        let mut meaning = self.work_out(file, symbol, Wanted::Value);
        self.depth -= 1;
        if meaning.value.is_too_large() {
            meaning.value = Type::Unknown;
        }
        let meaning = Rc::new(meaning);
        self.meanings.insert((file, symbol), Rc::clone(&meaning));
        meaning
    }

    /// Runs a step that may lead to itself, unless too many have led to it.
    fn nested<T>(&mut self, step: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        // Such steps may branch, so each costs more depth than a symbol, which is worked out only once.
        const COST: usize = 6;
        if self.depth >= MOST_NESTED_QUESTIONS || self.recursive_steps >= MOST_RECURSIVE_STEPS {
            return None;
        }
        let is_outermost = self.recursive_steps == 0;
        self.recursive_steps += 1;
        self.depth += COST;
        let outcome = step(self);
        self.depth -= COST;
        if is_outermost {
            self.recursive_steps = 0;
        }
        outcome
    }

    fn type_of(&mut self, file: FileId, symbol: SymbolId) -> Type<'a> {
        self.meaning(file, symbol).value.clone()
    }

    fn types_of(&mut self, file: FileId, list: SymbolList) -> Types<'a> {
        self.index.outline(file).list(list).iter().map(|&symbol| self.type_of(file, symbol)).collect()
    }

    fn work_out(&mut self, file: FileId, symbol: SymbolId, wanted: Wanted) -> Meaning<'a> {
        let outline = self.index.outline(file);
        let value = match outline.symbol(symbol) {
            qualifier if qualifier.usage() == Usage::Qualifier => return self.qualifier(file, qualifier),
            Symbol::Name { name, usage, scope } => {
                return self.bare_name(file, scope.get(), Question { name: outline.str(name), usage, wanted });
            }
            Symbol::Rooted { name, usage } => {
                return self.rooted_name(file, Question { name: outline.str(name), usage, wanted });
            }
            Symbol::Member { name, usage, of } => {
                return self.member_of_symbol(file, of, Question { name: outline.str(name), usage, wanted });
            }
            Symbol::Unknown => return Meaning::unknown(),
            Symbol::This(local) => self.this(DefinitionId { file, local }),
            Symbol::Super(local) => Type::Super(DefinitionId { file, local }),
            Symbol::Call { callee, arguments } => self.call(file, callee, arguments),
            Symbol::NextArgument { callee, arguments } => self.next_argument(file, callee, arguments),
            Symbol::Parameter { of, position } => {
                let function = self.type_of(file, of);
                self.parameter(&function, position)
            }
            Symbol::Generic { of, arguments } => self.with_type_arguments(file, of, arguments),
            Symbol::Builtin(name) => self.expand_alias(Type::Foreign(outline.str(name), Types::default())),
            Symbol::Function { parameters, result, fewest, most } => Type::Function(Rc::new(FunctionType {
                parameters: self.types_of(file, parameters),
                result: self.type_of(file, result),
                counts: fewest..=most,
            })),
            Symbol::TypeParameter { owner, position, bound } => {
                let key = TypeKey::Declared(DefinitionId { file, local: owner }, position);
                Type::Parameter(key, Rc::new(self.type_of(file, bound)))
            }
            Symbol::Either(alternatives) => Type::either(self.types_of(file, alternatives).iter().cloned()),
        };
        Meaning::of_value(value)
    }

    /// The start of a module's name leads on to that module, and refers to nothing itself.
    fn qualifier(&mut self, file: FileId, symbol: Symbol) -> Meaning<'a> {
        let name = self.index.outline(file).str(symbol.name().unwrap_or_default());
        let question = Question { name, usage: Usage::Type, wanted: Wanted::Value };
        let mut meaning = match symbol {
            Symbol::Name { scope, .. } => self.bare_name(file, scope.get(), question),
            Symbol::Member { of, .. } => self.member_of_symbol(file, of, question),
            _ => Meaning::unknown(),
        };
        meaning.referents.clear();
        meaning
    }

    /// The type of `self` in a definition. In a class, it stands for whichever subclass the receiver has.
    fn this(&mut self, id: DefinitionId) -> Type<'a> {
        if self.index.definition(id).kind.is_type() {
            return Type::Parameter(TypeKey::Receiver, Rc::new(Type::of_definition(id)));
        }
        if let Some(extended) = self.extended_type(id) {
            return extended;
        }
        // The method of a plain object has the object's other methods beside it.
        let is_in_plain_object = self.hint(id).is_some_and(|hint| hint.is_member && hint.supertypes.is_empty());
        match self.index.definition(id).parent {
            Some(local) if is_in_plain_object => Type::of_definition(DefinitionId { file: id.file, local }),
            None if is_in_plain_object => Type::Module(Entity::File(id.file)),
            _ => Type::of_definition(id),
        }
    }

    /// The type that an extension, or a method outside its type, adds to.
    fn extended_type(&mut self, id: DefinitionId) -> Option<Type<'a>> {
        let owner = self.hint(id)?.owner?;
        Some(self.meaning(id.file, owner).as_receiver())
    }

    /// The type of a definition's name, where that is used as a value or a type.
    fn type_of_definition(&mut self, id: DefinitionId) -> Type<'a> {
        let kind = self.index.definition(id).kind;
        if kind.is_type() {
            return Type::of_definition(id);
        }
        if kind == Kind::Module {
            return Type::Module(Entity::Definition(id));
        }
        if kind == Kind::Variable && self.rules.types.variables_as_types && self.is_given_members(id) {
            return Type::of_definition(id);
        }
        match self.hint(id).and_then(|hint| hint.value) {
            Some(value) => self.type_of(id.file, value),
            // An object with methods, such as `const api = { load() {} }`, is its own type.
            None if kind == Kind::Variable && self.has_inner_definitions(id) => Type::of_definition(id),
            None => Type::Unknown,
        }
    }

    /// Whether a definition's file names it as the owner of others, as Lua's `function cart.save()` does.
    fn is_given_members(&self, id: DefinitionId) -> bool {
        self.scopes.members.owns_any(id.file, self.index.definition_name(id))
    }

    fn has_inner_definitions(&self, id: DefinitionId) -> bool {
        let next = self.index.outline(id.file).definitions.get(id.local.index() + 1);
        next.is_some_and(|next| next.parent == Some(id.local))
    }

    fn hint(&self, id: DefinitionId) -> Option<&'a TypeHint> {
        self.index.outline(id.file).hint(id.local)
    }
}
