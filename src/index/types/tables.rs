//! Finds definitions by what they are members of.
//!
//! Each file has a table, which is made when it is first needed. What is added to a type from outside may be in any
//! file. A task asks the word index which files to look in, and the whole tree has one table of all such definitions.

use std::hash::BuildHasher;
use std::sync::OnceLock;

use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use crate::base::id::{DefinitionId, FileId, LocalId, SymbolId};
use crate::index::FileSet;
use crate::index::parallel::PerFile;
use crate::index::resolve::Reach;
use crate::index::words::Evidence;
use crate::syntax::{Kind, Outline, Symbol};

/// In the place of a type's name, this stands for a type that has none, such as the `T` of `impl<T> Trait for T`.
pub(super) const ANY_TYPE: &str = "";

pub(super) type DefinitionIds = SmallVec<[DefinitionId; 2]>;

#[derive(Clone, Copy, Hash)]
pub(super) enum TableKey<'k> {
    /// What is written directly inside a definition, or at the top level.
    Inside { parent: Option<LocalId>, name: &'k str },
    /// A member that is written outside its type.
    Added { owner: &'k str, name: &'k str },
    /// Every member that is written outside its type, where that type is a variable.
    Owned { owner: &'k str },
    /// A method of a type that any file can make a supertype of another.
    TraitMethod { name: &'k str },
    /// A method that extends some type, in a language where that may be any type.
    Extension { name: &'k str },
    /// A part or an extension of the type with this name that gives it supertypes.
    Part { name: &'k str },
    /// An extension that gives a type a supertype.
    Implementation { supertype: &'k str, owner: &'k str },
}

/// By the hash of a key. A table holds no names, since it would have to borrow them.
type Table<Id> = FxHashMap<u64, SmallVec<[Id; 2]>>;

pub(in crate::index) struct MemberTables<'a> {
    index: &'a FileSet,
    reach: Reach<'a>,
    by_file: PerFile<Table<LocalId>>,
    of_whole_tree: OnceLock<Table<DefinitionId>>,
}

impl<'a> MemberTables<'a> {
    pub fn new(index: &'a FileSet, reach: Reach<'a>) -> Self {
        Self { index, reach, by_file: PerFile::new(index.file_count()), of_whole_tree: OnceLock::new() }
    }

    pub(super) fn in_file(&self, file: FileId, key: TableKey<'_>) -> DefinitionIds {
        let found = self.table(file).get(&FxBuildHasher.hash_one(key)).into_iter().flatten();
        found.map(|&local| DefinitionId { file, local }).collect()
    }

    /// Whether a file adds any member to a variable with this name.
    pub(super) fn owns_any(&self, file: FileId, owner: &str) -> bool {
        self.table(file).contains_key(&FxBuildHasher.hash_one(TableKey::Owned { owner }))
    }

    fn table(&self, file: FileId) -> &Table<LocalId> {
        self.by_file.get_or_make(file, || table_of_file(self.index.outline(file)))
    }

    /// The definitions under a key that is not [`TableKey::Inside`], in the files that `is_searched` accepts.
    pub(super) fn in_tree(&self, key: TableKey<'_>, is_searched: impl Fn(FileId) -> bool) -> DefinitionIds {
        let Reach::OnDemand(names) = self.reach else {
            let table = self.of_whole_tree.get_or_init(|| table_of_tree(self.index));
            let found = table.get(&FxBuildHasher.hash_one(key)).into_iter().flatten();
            return found.copied().filter(|id| is_searched(id.file)).collect();
        };
        let (name, evidence, other_word) = match key {
            TableKey::Added { owner, name } => (name, Evidence::Declaration, owner),
            TableKey::TraitMethod { name } => (name, Evidence::Declaration, "trait"),
            TableKey::Implementation { supertype, owner } => (supertype, Evidence::Mention, owner),
            TableKey::Extension { name } => (name, Evidence::Declaration, name),
            TableKey::Part { name } => (name, Evidence::Declaration, name),
            TableKey::Inside { .. } | TableKey::Owned { .. } => return DefinitionIds::new(),
        };
        let mut files = names.files_with(self.index, name, evidence);
        files.retain(|&file| is_searched(file));
        let files = names.narrow(self.index, &files, other_word, Evidence::Mention);
        files.into_iter().flat_map(|file| self.in_file(file, key)).collect()
    }
}

fn table_of_file(outline: &Outline) -> Table<LocalId> {
    let mut table = Table::default();
    let has_variables_as_types = outline.language().is_some_and(|language| language.rules().types.variables_as_types);
    for (id, definition) in outline.definitions_with_ids() {
        // A header may have a hundred thousand macros, and none is a member.
        if matches!(definition.kind, Kind::Macro | Kind::Section) {
            continue;
        }
        if definition.kind != Kind::Extension && definition.owner.is_empty() {
            let key = TableKey::Inside { parent: definition.parent, name: outline.str(definition.name) };
            table.entry(FxBuildHasher.hash_one(key)).or_default().push(id);
        }
        if has_variables_as_types && !definition.owner.is_empty() {
            let key = TableKey::Owned { owner: outline.str(definition.owner) };
            table.entry(FxBuildHasher.hash_one(key)).or_default().push(id);
        }
        for key in keys_in_tree(outline, id) {
            table.entry(FxBuildHasher.hash_one(key)).or_default().push(id);
        }
    }
    table
}

fn table_of_tree(index: &FileSet) -> Table<DefinitionId> {
    let mut table = Table::default();
    for file in index.file_ids().filter(|&file| index.file(file).language().is_some()) {
        let outline = index.outline(file);
        if !outline.language().is_some_and(|language| language.rules().types.is_static) {
            continue;
        }
        for (local, _) in outline.definitions_with_ids() {
            for key in keys_in_tree(outline, local) {
                table.entry(FxBuildHasher.hash_one(key)).or_default().push(DefinitionId { file, local });
            }
        }
    }
    table
}

fn keys_in_tree(outline: &Outline, id: LocalId) -> impl Iterator<Item = TableKey<'_>> {
    key_in_tree(outline, id).into_iter().chain(key_of_addition(outline, id))
}

/// The key of an extension method or of a part of a type, in a language that has those.
fn key_of_addition(outline: &Outline, id: LocalId) -> Option<TableKey<'_>> {
    let rules = &outline.language()?.rules().types;
    rules.extension_methods?;
    let definition = outline.definition(id);
    let name = outline.str(definition.name);
    let hint = outline.hint(id);
    match definition.kind {
        Kind::Function | Kind::Variable => {
            let is_in_extension =
                definition.parent.is_some_and(|parent| outline.definition(parent).kind == Kind::Extension);
            let has_receiver = hint.is_some_and(|hint| hint.owner.is_some());
            if is_in_extension || has_receiver { Some(TableKey::Extension { name }) } else { None }
        }
        _ if !rules.supertypes_in_parts || hint?.supertypes.is_empty() => None,
        Kind::Extension => Some(TableKey::Part { name: last_name(outline, hint?.owner?) }),
        _ => Some(TableKey::Part { name }),
    }
}

/// The key by which other files find a definition, if its place does not lead them to it.
fn key_in_tree(outline: &Outline, id: LocalId) -> Option<TableKey<'_>> {
    let definition = outline.definition(id);
    let name = outline.str(definition.name);
    if definition.kind == Kind::Extension {
        let hint = outline.hint(id)?;
        let supertype = last_name(outline, *outline.list(hint.supertypes).first()?);
        return Some(TableKey::Implementation { supertype, owner: last_name(outline, hint.owner?) });
    }
    if !definition.owner.is_empty() {
        return Some(TableKey::Added { owner: outline.str(definition.owner), name });
    }
    let parent = definition.parent?;
    match outline.definition(parent).kind {
        Kind::Extension => Some(TableKey::Added { owner: last_name(outline, outline.hint(parent)?.owner?), name }),
        Kind::Class if outline.language()?.rules().types.open_supertypes => Some(TableKey::TraitMethod { name }),
        _ => None,
    }
}

/// The last name of a type's path, or [`ANY_TYPE`].
pub(super) fn last_name(outline: &Outline, symbol: SymbolId) -> &str {
    match outline.symbol(symbol) {
        Symbol::Generic { of, .. } => last_name(outline, of),
        Symbol::Builtin(name) => outline.str(name),
        other => other.name().map_or(ANY_TYPE, |name| outline.str(name)),
    }
}
