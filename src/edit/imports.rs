//! Works out which names a file binds, and refuses a reply that imports what its file imports already.
//!
//! A part of a file repeats only the imports that it uses. So a model may add one that it was not shown, and in Go,
//! Rust and JavaScript the file then no longer compiles.

use rustc_hash::{FxHashMap, FxHashSet};

use super::document::Document;
use super::refusal::Fault;
use crate::base::span::LineSpan;
use crate::syntax::Outline;

#[derive(PartialEq, Eq, Hash)]
struct ImportedName<'a> {
    module: &'a str,
    name: &'a str,
    binding: &'a str,
}

pub(super) fn check_imports(old: Option<&Document>, new: &Document) -> Result<(), Fault> {
    let Some(old) = old else { return Ok(()) };
    let before = unconditional_imports(old);
    let mut doubled = Vec::new();
    for (imported, statements) in unconditional_imports(new) {
        if let Some([statement]) = before.get(&imported).map(Vec::as_slice)
            && statements.len() > 1
        {
            doubled.push((*statement, imported.binding));
        }
    }
    let Some((statement, binding)) = doubled.into_iter().min() else { return Ok(()) };
    let message = format!("The file imports `{binding}` already, perhaps on a line that was not shown. Do not add it.");
    Err(Fault::new(message).quoting(&old.text, statement, 0))
}

/// The statements that bind each name. One that is indented or has an attribute may be one of several alternatives.
fn unconditional_imports(document: &Document) -> FxHashMap<ImportedName<'_>, Vec<LineSpan>> {
    let outline = document.outline();
    let mut by_name: FxHashMap<ImportedName<'_>, Vec<LineSpan>> = FxHashMap::default();
    for import in outline.imports.iter().filter(|import| import.scope.is_none() && !import.binding.is_empty()) {
        let first_line = import.statement.start;
        if document.text.indent(first_line).is_empty() && outline.decorations(LineSpan::line(first_line)).is_empty() {
            let [module, name, binding] = [import.module, import.name, import.binding].map(|span| outline.str(span));
            by_name.entry(ImportedName { module, name, binding }).or_default().push(import.statement);
        }
    }
    by_name
}

/// The names that code imports or defines.
pub(super) fn bound_names(outline: &Outline) -> impl Iterator<Item = &str> {
    let imported = outline.imports.iter().map(|import| import.binding);
    imported.chain(outline.definitions.iter().map(|definition| definition.name)).map(|name| outline.str(name))
}

/// The names that stand by themselves on these lines, and that the code neither imports nor defines.
pub(super) fn unbound_names(outline: &Outline, lines: LineSpan) -> FxHashSet<&str> {
    let mut unbound = FxHashSet::default();
    for symbol in outline.mentions_on(lines).map(|mention| mention.symbol) {
        if outline.symbol(symbol).is_bare() {
            unbound.insert(outline.symbol_name(symbol));
        }
    }
    for name in bound_names(outline) {
        unbound.remove(name);
    }
    unbound
}
