//! A file's symbol table: the names that the file binds, by the scope that each is in.
//!
//! A generated header can define a hundred thousand names, so the table is kept small. It stores a 64-bit hash of each
//! scope and name, and not the name itself, and each binding takes eight bytes.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::base::id::{Id, LocalId, id_type, with_ids};
use crate::index::resolve::DEFAULT_EXPORT;
use crate::syntax::{Definition, Import, Kind, Outline};

id_type!(
    /// An import's position in its file's outline.
    pub(in crate::index) ImportId
);

/// A scope of one file: the inside of a definition, or one of the constants below.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct BindingScope(u32);

impl BindingScope {
    pub const TOP_LEVEL: Self = Self(u32::MAX);
    /// What is imported inside any of the file's definitions, and what any of its inline modules defines.
    pub const ANY_INNER: Self = Self(u32::MAX - 1);
    /// The glob imports of all the file's scopes together. It binds no names.
    pub const ALL_GLOBS: Self = Self(u32::MAX - 2);

    pub fn inside(definition: LocalId) -> Self {
        Self(definition.index() as u32)
    }
}

/// What a name is bound to in a scope: a definition, an import, or both. Each field is an id, or the constant
/// below, since two `Option`s would take twice the room.
#[derive(Clone, Copy)]
pub(super) struct Binding {
    definition: u32,
    import: u32,
}

impl Binding {
    const ABSENT: u32 = u32::MAX;

    pub fn definition(self) -> Option<LocalId> {
        match self.definition {
            Self::ABSENT => None,
            position => Some(LocalId::new(position as usize)),
        }
    }

    pub fn import(self) -> Option<ImportId> {
        match self.import {
            Self::ABSENT => None,
            position => Some(ImportId(position)),
        }
    }

    fn set_definition(&mut self, definition: LocalId) {
        self.definition = definition.index() as u32;
    }
}

#[derive(Default)]
pub(super) struct BindingTable {
    /// By [`binding_key`].
    bindings: FxHashMap<u64, Binding>,
    /// The imports of all that a module exports, such as `use module::*`, by the scope that they stand in.
    globs: FxHashMap<BindingScope, Vec<ImportId>>,
    /// The names that glob imports leave out, as Dart's `hide` does. Each is a hash of a statement's line and a name.
    hidden: FxHashSet<u64>,
}

impl BindingTable {
    pub fn new(outline: &Outline) -> Self {
        let mut table = Self::default();
        table.bindings.reserve(outline.definitions.len() + outline.imports.len());

        // The top level goes first, because a method may be written above the type that it belongs to.
        for (id, definition) in outline.definitions_with_ids() {
            if outline.is_component(id) {
                // Its own name is not bound, since its script may import something else of that name.
                table.entry(BindingScope::TOP_LEVEL, DEFAULT_EXPORT).set_definition(id);
            } else if binds_its_name(definition) && is_top_level(outline, id) {
                table.bind_definition(outline, BindingScope::TOP_LEVEL, id);
            }
        }
        for (id, definition) in outline.definitions_with_ids() {
            if binds_its_name(definition) && !is_top_level(outline, id) {
                table.add_member(outline, id);
            }
        }
        for (id, import) in with_ids(&outline.imports) {
            table.add_import(outline, id, import);
        }
        table.hidden.extend(outline.facts("hidden").map(|name| FxBuildHasher.hash_one((name.line, name.text))));
        table
    }

    pub fn get(&self, scope: BindingScope, name: &str) -> Option<Binding> {
        self.bindings.get(&binding_key(scope, name)).copied()
    }

    /// A scope's glob imports, in the order in which they are written.
    pub fn globs(&self, scope: BindingScope) -> &[ImportId] {
        self.globs.get(&scope).map(Vec::as_slice).unwrap_or_default()
    }

    /// Whether a glob import leaves out a name.
    pub fn hides(&self, glob: &Import, name: &str) -> bool {
        !self.hidden.is_empty() && self.hidden.contains(&FxBuildHasher.hash_one((glob.statement.start, name)))
    }

    /// Each scope that has glob imports, with them.
    pub fn glob_lists(&self) -> impl Iterator<Item = (BindingScope, &[ImportId])> {
        self.globs.iter().map(|(&scope, globs)| (scope, globs.as_slice()))
    }

    /// The first import of a name in a scope holds.
    pub fn bind_import(&mut self, scope: BindingScope, name: &str, import: ImportId) {
        let binding = self.entry(scope, name);
        if binding.import().is_none() {
            binding.import = import.0;
        }
    }

    /// The first definition of a name in a scope holds, unless it only declares a function whose body comes later.
    fn bind_definition(&mut self, outline: &Outline, scope: BindingScope, id: LocalId) {
        let definition = outline.definition(id);
        let binding = self.entry(scope, outline.str(definition.name));
        let takes_the_name = match binding.definition() {
            Some(earlier) => outline.definition(earlier).is_declaration() && !definition.body.is_empty(),
            None => true,
        };
        if takes_the_name {
            binding.set_definition(id);
        }
    }

    fn entry(&mut self, scope: BindingScope, name: &str) -> &mut Binding {
        let unbound = Binding { definition: Binding::ABSENT, import: Binding::ABSENT };
        self.bindings.entry(binding_key(scope, name)).or_insert(unbound)
    }

    fn add_import(&mut self, outline: &Outline, id: ImportId, import: &Import) {
        let scope = match import.scope {
            Some(definition) => BindingScope::inside(definition),
            None => BindingScope::TOP_LEVEL,
        };
        if import.is_glob {
            self.globs.entry(scope).or_default().push(id);
            self.globs.entry(BindingScope::ALL_GLOBS).or_default().push(id);
            return;
        }
        if import.binding.is_empty() {
            return;
        }
        let name = outline.str(import.binding);
        self.bind_import(scope, name, id);
        if scope != BindingScope::TOP_LEVEL {
            self.bind_import(BindingScope::ANY_INNER, name, id);
        }
    }

    /// Binds a definition that is not at the top level, in each scope where it can be named.
    fn add_member(&mut self, outline: &Outline, id: LocalId) {
        let member = outline.definition(id);
        let extended_type = extended_type(outline, member);
        // C++'s `Cart::Cart() {}` is no member of the namespace that it is written in, where it would hide its class.
        let is_in_module = parent_of(outline, member).is_some_and(|parent| parent.kind == Kind::Module);
        let is_outside_its_type = is_in_module && member.kind == Kind::Function && !member.owner.is_empty();

        // A method that is written outside its type is bound inside the type, if this file defines that.
        let type_in_this_file = extended_type.and_then(|name| self.get(BindingScope::TOP_LEVEL, name)?.definition());
        if let Some(holder) = type_in_this_file.or(member.parent.filter(|_| !is_outside_its_type)) {
            self.bind_definition(outline, BindingScope::inside(holder), id);
        }
        if let Some(class) = class_of_companion(outline, member) {
            self.bind_definition(outline, BindingScope::inside(class), id);
        }

        if is_in_module && !is_outside_its_type {
            self.bind_definition(outline, BindingScope::ANY_INNER, id);
        }
    }
}

fn binding_key(scope: BindingScope, name: &str) -> u64 {
    FxBuildHasher.hash_one((name, scope))
}

/// An extension, such as `impl Cart`, has the name of a type that is defined elsewhere. A heading is no name at all.
fn binds_its_name(definition: &Definition) -> bool {
    !matches!(definition.kind, Kind::Extension | Kind::Section)
}

/// A component's scripts are the top level of its file.
fn is_top_level(outline: &Outline, id: LocalId) -> bool {
    let definition = outline.definition(id);
    let is_in_script = outline.is_component(definition.parent) && !outline.is_option(id);
    (definition.parent.is_none() || is_in_script) && definition.owner.is_empty()
}

fn parent_of<'a>(outline: &'a Outline, member: &Definition) -> Option<&'a Definition> {
    Some(outline.definition(member.parent?))
}

/// The name of the type that a member is added to from outside, as by Rust's `impl Cart` or Go's `func (c Cart) Add()`.
fn extended_type<'a>(outline: &'a Outline, member: &Definition) -> Option<&'a str> {
    if let Some(parent) = parent_of(outline, member)
        && parent.kind == Kind::Extension
    {
        return Some(outline.str(parent.name));
    }
    if member.owner.is_empty() { None } else { Some(outline.str(member.owner)) }
}

/// The members of Kotlin's `companion object` and of Ruby's `class << self` are members of the class around it too.
fn class_of_companion(outline: &Outline, member: &Definition) -> Option<LocalId> {
    let companion = parent_of(outline, member)?;
    if !matches!(companion.kind, Kind::Module | Kind::Extension) {
        return None;
    }
    companion.parent.filter(|&outer| outline.definition(outer).kind == Kind::Class)
}
