//! Finds the import statements that some lines use.
//!
//! A file is asked this once for each of its pieces, so an answer must not take a look at every import. The imports are
//! sorted by the name that they bind, and the statements of the names in question are merged as they are asked for.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashSet;

use super::{Repeat, RepeatKind, is_owned};
use crate::base::id::LocalId;
use crate::base::span::{LineSpan, StringSpan};
use crate::syntax::{Import, Outline};

/// An import that binds no name of its own, such as a glob or an `#include`, may bring in any, so it is always used.
const NO_NAME: &str = "";

/// The import statements of a file that can be repeated.
pub(super) struct ImportIndex {
    /// In the order of the text.
    statements: Vec<ImportStatement>,
    /// Sorted by their keys, and then by their statements.
    names: Vec<ImportedName>,
}

struct ImportStatement {
    lines: LineSpan,
    is_top_level: bool,
    /// Whether it can give a name to code above it. An `#include` or a `require` cannot.
    reaches_upwards: bool,
    /// Its lines but for those that hold only a name, which are left out where that name is not used.
    essential_lines: Vec<LineSpan>,
}

struct ImportedName {
    scope: Option<LocalId>,
    binding: StringSpan,
    /// A position in the list of statements.
    statement: usize,
    optional_line: Option<u32>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct NameKey<'a> {
    scope: Option<LocalId>,
    name: &'a str,
}

impl ImportedName {
    fn key<'a>(&self, outline: &'a Outline) -> NameKey<'a> {
        NameKey { scope: self.scope, name: outline.str(self.binding) }
    }
}

impl ImportIndex {
    pub fn new(outline: &Outline) -> Self {
        let mut statements = Vec::new();
        let mut names = Vec::new();
        for imports in outline.imports.chunk_by(|a, b| a.statement == b.statement) {
            let first = &imports[0];
            if !first.stands_alone {
                continue;
            }
            for import in imports {
                names.push(ImportedName {
                    scope: first.scope,
                    binding: import.binding,
                    statement: statements.len(),
                    optional_line: optional_line(import),
                });
            }
            statements.push(ImportStatement {
                lines: first.statement,
                is_top_level: first.scope.is_none(),
                reaches_upwards: imports
                    .iter()
                    .any(|import| !import.binding.is_empty() || is_static_glob(outline, import)),
                essential_lines: essential_lines(imports),
            });
        }
        names.sort_by_key(|name| name.key(outline));
        // One statement can have many globs, and the first says all that the others do.
        names.dedup_by(|next, kept| {
            next.statement == kept.statement && next.optional_line.is_none() && next.key(outline) == kept.key(outline)
        });
        Self { statements, names }
    }

    /// A group for each statement that binds one of `used_names`, or may, at the top level or in one of `scopes`.
    pub fn missing<'a>(
        &'a self,
        outline: &'a Outline,
        spans: &'a [LineSpan],
        scopes: &[LocalId],
        used_names: &FxHashSet<&str>,
    ) -> MissingImports<'a> {
        let mut missing = MissingImports { index: self, outline, spans, queue: BinaryHeap::new(), repeated_until: 0 };
        for scope in scopes.iter().copied().map(Some).chain([None]) {
            let start = self.names.partition_point(|name| name.scope < scope);
            let end = self.names.partition_point(|name| name.scope <= scope);
            if start == end {
                continue;
            }
            for &name in used_names.iter().chain(&[NO_NAME]) {
                let offset = self.names[start..end].partition_point(|other| outline.str(other.binding) < name);
                missing.queue_if_it_has_key(start + offset, NameKey { scope, name });
            }
        }
        missing
    }
}

/// The statements that some spans use and lack, in the order of the text.
pub(super) struct MissingImports<'a> {
    index: &'a ImportIndex,
    outline: &'a Outline,
    spans: &'a [LineSpan],
    /// The next import of each used name, with the earliest on top.
    queue: BinaryHeap<Reverse<QueuedName>>,
    repeated_until: u32,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct QueuedName {
    statement: usize,
    /// Its position among the index's names.
    position: usize,
}

impl MissingImports<'_> {
    fn queue_if_it_has_key(&mut self, position: usize, key: NameKey<'_>) {
        if let Some(name) = self.index.names.get(position)
            && name.key(self.outline) == key
        {
            self.queue.push(Reverse(QueuedName { statement: name.statement, position }));
        }
    }

    /// Takes a statement's names off the queue, and gives the optional lines that hold them.
    fn take_names_of(&mut self, statement: usize) -> Vec<LineSpan> {
        let mut lines = Vec::new();
        while let Some(&Reverse(queued)) = self.queue.peek()
            && queued.statement == statement
        {
            self.queue.pop();
            let name = &self.index.names[queued.position];
            lines.extend(name.optional_line.map(LineSpan::line));
            self.queue_if_it_has_key(queued.position + 1, name.key(self.outline));
        }
        lines
    }

    /// One statement with its attributes, such as `#[cfg(unix)]`, and without the lines that hold only an unused name.
    fn repeats_of(&self, statement: &ImportStatement, mut needed_lines: Vec<LineSpan>) -> Vec<Repeat> {
        let start = statement.lines.start;
        // A script may be indented under its tag, which is repeated too.
        let outdent_as =
            if statement.is_top_level && self.outline.region_at(start).is_none() { Some(start) } else { None };
        let mut kept = self.outline.decorations(LineSpan::new(start, start)).to_vec();
        kept.retain(|&lines| !is_owned(lines, self.spans));
        needed_lines.extend(&statement.essential_lines);
        kept.extend(LineSpan::union(needed_lines));
        kept.into_iter().map(|lines| Repeat { lines, kind: RepeatKind::Import { outdent_as } }).collect()
    }
}

impl Iterator for MissingImports<'_> {
    type Item = Vec<Repeat>;

    fn next(&mut self) -> Option<Vec<Repeat>> {
        while let Some(&Reverse(queued)) = self.queue.peek() {
            let needed_lines = self.take_names_of(queued.statement);
            let statement = &self.index.statements[queued.statement];
            let is_repeated_already = statement.lines.start < self.repeated_until;
            let is_below_spans = self.spans.last().is_some_and(|last| last.end <= statement.lines.start);
            let is_in_force = statement.reaches_upwards || !is_below_spans;
            if is_in_force && !is_repeated_already && !is_owned(statement.lines, self.spans) {
                self.repeated_until = statement.lines.end;
                return Some(self.repeats_of(statement, needed_lines));
            }
        }
        None
    }
}

/// Whether it is such as Rust's `use shop::*`, which holds for all of its scope.
fn is_static_glob(outline: &Outline, import: &Import) -> bool {
    let rules = outline.language().map(|language| &language.rules().types);
    import.is_glob && rules.is_some_and(|rules| rules.is_static && !rules.has_preprocessor)
}

/// The line that a repeat of the statement leaves out if the import's name is not used.
fn optional_line(import: &Import) -> Option<u32> {
    if import.binding.is_empty() { None } else { import.own_line }
}

/// The lines of the statement with these imports, without the optional ones.
fn essential_lines(imports: &[Import]) -> Vec<LineSpan> {
    let statement = imports[0].statement;
    let mut essential = Vec::new();
    let mut start = statement.start;
    for line in imports.iter().filter_map(optional_line) {
        if start < line {
            essential.push(LineSpan::new(start, line));
        }
        start = line + 1;
    }
    essential.push(LineSpan::new(start, statement.end));
    essential
}
