//! What stands for a file in a list: the signatures of code, the names of tests, or the headings of a document.

use super::Group;
use crate::base::error::Result;
use crate::base::id::{Id, LocalId};
use crate::base::text::{Text, printable};
use crate::index::TreeIndex;
use crate::pack::estimates;
use crate::pack::select::Excerpt;
use crate::syntax::{Definition, Kind, Outline};

/// The calls by which JavaScript, Ruby, Elixir and others declare a test or a group of them, with its name in a string.
const TEST_CALLS: [&str; 7] = ["it", "test", "describe", "context", "scenario", "feature", "specify"];
/// Headings are listed down to this depth, where a document's title has depth 0.
const DEEPEST_HEADING: usize = 2;
/// The indentation and the line break of a row, or the punctuation after a name.
const TOKENS_BETWEEN_ROWS: u32 = 2;
/// A signature is cut to its name if it has more tokens than this, as that of a variable with a long value may.
const LONGEST_SIGNATURE_TOKENS: u32 = 400;

/// A file's entry in a list.
#[derive(Default)]
pub(super) struct Entry {
    /// In the order of the file.
    pub rows: Vec<EntryRow>,
}

/// One signature, name or heading.
pub(super) struct EntryRow {
    pub text: String,
    /// About what it takes in the list.
    pub tokens: u32,
    /// The number of rows around it, as a class is around a method.
    pub depth: usize,
    pub is_tool: bool,
    /// That of its most important member, if that is more than its own. So a class never goes before its methods.
    pub importance: f32,
}

impl Entry {
    /// `importance` is by file, and then by definition.
    pub fn of(index: &TreeIndex, excerpt: &Excerpt, group: Group, importance: &[Vec<f32>]) -> Result<Self> {
        let Some(file) = excerpt.id else { return Ok(Self::default()) };
        let outline = excerpt.outline();
        let rows = match group {
            Group::Code if outline.language().is_some() => signatures(outline, &importance[file.index()]),
            Group::Tests if outline.language().is_some() => {
                let text = index.text(&excerpt.file)?;
                test_names(outline, &text).into_iter().map(row_of_name).collect()
            }
            Group::Docs => headings(outline).into_iter().map(row_of_name).collect(),
            _ => Vec::new(),
        };
        Ok(Self { rows })
    }

    /// About how many tokens it takes, with the file's path.
    pub fn tokens(&self, path: &str) -> u64 {
        if self.rows.is_empty() {
            return 0;
        }
        u64::from(estimates::name(path) + TOKENS_BETWEEN_ROWS + self.rows.iter().map(|row| row.tokens).sum::<u32>())
    }
}

fn row_of_name(name: &str) -> EntryRow {
    let text = printable(name).into_owned();
    EntryRow { tokens: estimates::name(&text) + 1, text, depth: 0, is_tool: false, importance: 0.0 }
}

/// Whether a definition is in a module of tests, such as Rust keeps beside its code.
pub(super) fn is_in_test_module(outline: &Outline, id: LocalId) -> bool {
    outline.lineage(Some(id)).any(|around| {
        let definition = outline.definition(around);
        definition.kind == Kind::Module && matches!(outline.str(definition.name), "test" | "tests")
    })
}

fn signatures(outline: &Outline, importance: &[f32]) -> Vec<EntryRow> {
    // A member comes after its parent, so going backwards passes each importance all the way up.
    let mut importance = importance.to_vec();
    for (id, definition) in outline.definitions_with_ids().rev() {
        if let Some(parent) = definition.parent {
            importance[parent.index()] = importance[parent.index()].max(importance[id.index()]);
        }
    }

    let mut rows = Vec::new();
    for (id, definition) in outline.definitions_with_ids() {
        if outline.is_in_function(definition) || is_in_test_module(outline, id) {
            continue;
        }
        let is_too_long = definition.signature_tokens > LONGEST_SIGNATURE_TOKENS;
        let text = outline.str(if is_too_long { definition.name } else { definition.signature });
        rows.push(EntryRow {
            text: printable(text).into_owned(),
            tokens: TOKENS_BETWEEN_ROWS + if is_too_long { estimates::name(text) } else { definition.signature_tokens },
            depth: outline.lineage(definition.parent).count(),
            is_tool: definition.is_tool,
            importance: importance[id.index()],
        });
    }
    rows
}

/// The names that calls give to tests, or else those of the file's functions and classes.
fn test_names<'a>(outline: &'a Outline, text: &'a Text) -> Vec<&'a str> {
    let called: Vec<&str> = text.lines().filter_map(name_in_test_call).collect();
    if !called.is_empty() {
        return called;
    }
    let is_test = |definition: &&Definition| {
        matches!(definition.kind, Kind::Function | Kind::Class) && !outline.is_in_function(definition)
    };
    outline.definitions.iter().filter(is_test).map(|definition| outline.str(definition.name)).collect()
}

/// The string in a line that starts as `it("adds tax", …` or `describe 'Cart' do` does.
fn name_in_test_call(line: &str) -> Option<&str> {
    let line = line.trim_start();
    let call = &line[..line.find(['(', ' ', '.'])?];
    if !TEST_CALLS.contains(&call) {
        return None;
    }
    let (before, _) = line.split_once(['"', '\'', '`'])?;
    if before.contains('=') {
        return None;
    }
    let (quote, rest) = line[before.len()..].split_at(1);
    rest.split(quote).next().filter(|name| !name.is_empty())
}

/// Code in a folder of docs or examples has the names of its outermost definitions.
fn headings(outline: &Outline) -> Vec<&str> {
    let deepest = if outline.language().is_some() { 0 } else { DEEPEST_HEADING };
    let is_listed = |definition: &&Definition| {
        definition.kind != Kind::Variable && outline.lineage(definition.parent).count() <= deepest
    };
    outline.definitions.iter().filter(is_listed).map(|definition| outline.str(definition.name)).collect()
}
