//! Guesses by name which methods a call may be to.
//!
//! The type of a receiver is seldom known, so a call such as `cart.save()` does not resolve. It is then matched with
//! the methods that are called `save`, provided that there are few of them.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::words::{Evidence, NameIndex};
use super::{Links, TreeIndex};
use crate::base::error::Result;
use crate::base::id::{DefinitionId, FileId, SymbolId};
use crate::syntax::{Kind, Outline, Symbol};

/// If a call could be to more methods than this, no guess is made.
const MAX_GUESSES: usize = 3;

/// For a task, the methods of a name that more files mention than this are looked for only near the call.
const MOST_FILES_SEARCHED: usize = 16;

/// The methods of a tree, by name.
pub(crate) struct MethodsByName<'a> {
    index: &'a TreeIndex,
    pub(super) links: &'a Links,
    source: MethodSource<'a>,
}

enum MethodSource<'a> {
    Table(FxHashMap<&'a str, Vec<DefinitionId>>),
    Words(&'a NameIndex),
}

impl<'a> MethodsByName<'a> {
    pub(super) fn of_whole_tree(index: &'a TreeIndex) -> Result<Self> {
        let links = index.links_of_whole_tree()?;
        let mut by_name: FxHashMap<&str, Vec<DefinitionId>> = FxHashMap::default();
        for id in index.file_ids().flat_map(|file| methods_in(index, file)) {
            by_name.entry(index.definition_name(id)).or_default().push(id);
        }
        Ok(Self { index, links, source: MethodSource::Table(by_name) })
    }

    pub(super) fn on_demand(index: &'a TreeIndex) -> Result<Self> {
        Ok(Self { index, links: index.links_on_demand()?, source: MethodSource::Words(index.names()?) })
    }

    fn named(&self, calling_file: FileId, name: &str) -> Cow<'_, [DefinitionId]> {
        let names = match &self.source {
            MethodSource::Table(by_name) => return by_name.get(name).map(Vec::as_slice).unwrap_or_default().into(),
            MethodSource::Words(names) => names,
        };
        let mut files = names.files_with(self.index, name, Evidence::Mention);
        files.retain(|&file| self.index.file(file).language().is_some());
        if files.len() > MOST_FILES_SEARCHED {
            let declaring = names.narrow(self.index, &files, name, Evidence::Declaration);
            if (1..=MOST_FILES_SEARCHED).contains(&declaring.len()) {
                files = declaring;
            } else {
                files.retain(|&file| file == calling_file || depends_on(self.links, calling_file, file));
            }
        }
        let methods = files.into_iter().flat_map(|file| methods_in(self.index, file));
        methods.filter(|&id| self.index.definition_name(id) == name).collect()
    }

    /// The methods that a symbol which did not resolve may mean. Those that are near the file are preferred.
    pub(super) fn guess(&self, file: FileId, symbol: SymbolId) -> Vec<DefinitionId> {
        let index = self.index;
        let outline = index.outline(file);
        let symbol = outline.symbol(symbol);
        let has_no_methods = outline.language().is_some_and(|language| language.id == "c");
        if has_no_methods || (symbol.is_bare() && methods_need_receiver(outline)) {
            return Vec::new();
        }
        let same_name = self.named(file, outline.str(symbol.name));
        if same_name.is_empty() || comes_from_outside_tree(index, self.links, file, symbol) {
            return Vec::new();
        }

        let near = same_name.iter().copied().filter(|method| is_near(self.links, file, symbol, method.file));
        let near: Vec<DefinitionId> = near.take(MAX_GUESSES + 1).collect();
        if near.len() > MAX_GUESSES {
            return Vec::new();
        }
        if !near.is_empty() {
            return near;
        }

        if symbol.is_bare() || same_name.len() > MAX_GUESSES {
            return Vec::new();
        }
        same_name
            .iter()
            .copied()
            .filter(|method| is_same_language_family(outline, index.outline(method.file)))
            .collect()
    }
}

fn methods_in(index: &TreeIndex, file: FileId) -> impl Iterator<Item = DefinitionId> {
    let ids = index.outline(file).definitions_with_ids().map(move |(local, _)| DefinitionId { file, local });
    ids.filter(|&id| is_method(index, id))
}

fn is_method(index: &TreeIndex, id: DefinitionId) -> bool {
    let outline = index.outline(id.file);
    let definition = outline.definition(id.local);
    if definition.kind != Kind::Function {
        return false;
    }
    // In Go and C++, a method can stand outside its type.
    if !definition.owner.is_empty() {
        return true;
    }
    let Some(parent) = definition.parent else { return false };
    matches!(outline.definition(parent).kind, Kind::Class | Kind::Type | Kind::Extension)
}

/// Whether the file's language writes `self.save()` where Java writes `save()`, so that a bare name is never a method.
fn methods_need_receiver(outline: &Outline) -> bool {
    outline.language().is_some_and(|language| !language.rules().implicit_self)
}

/// Whether a dotted path starts with a name that is imported from outside the tree, as `os.path.join` does.
fn comes_from_outside_tree(index: &TreeIndex, links: &Links, file: FileId, symbol: Symbol) -> bool {
    let outline = index.outline(file);
    let mut first_segment = symbol;
    while let Some(qualifier) = first_segment.qualifier() {
        first_segment = outline.symbol(qualifier);
    }
    if !first_segment.is_bare() {
        return false;
    }
    for (import, linked) in outline.imports.iter().zip(&links.of(file).imports) {
        if linked.dependency.is_none() && outline.str(import.binding) == outline.str(first_segment.name) {
            return true;
        }
    }
    false
}

/// A method is near a call in its own file. It is also near a call with a receiver in a file that depends on its own.
fn is_near(links: &Links, calling_file: FileId, symbol: Symbol, method_file: FileId) -> bool {
    if method_file == calling_file {
        return true;
    }
    !symbol.is_bare() && depends_on(links, calling_file, method_file)
}

fn depends_on(links: &Links, file: FileId, other: FileId) -> bool {
    links.of(file).edges.binary_search_by_key(&other, |edge| edge.to).is_ok()
}

/// Languages that share a resolver, as JavaScript and TypeScript do, can call one another.
fn is_same_language_family(first: &Outline, second: &Outline) -> bool {
    first.language().map(|language| language.resolver) == second.language().map(|language| language.resolver)
}
