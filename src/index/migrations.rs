//! Finds the SQL statements that make something what it is today, in the order in which migrations run them.
//!
//! A table's *history* is its `CREATE`, each `ALTER`, `DROP` and comment, its indexes, triggers and policies, and all
//! that under any name that it had before. SQL's names are the same in any letter case.

use rustc_hash::FxHashSet;

use super::words::Evidence;
use super::{FileSet, TreeIndex};
use crate::base::error::Result;
use crate::base::id::{DefinitionId, FileId};
use crate::base::paths::{folder_of, name_of};
use crate::syntax::{DIRECTION, Kind, RENAMING};

/// A file whose name ends with one of these words undoes a migration, as `down.sql` and `3_users.down.sql` do.
const UNDOING_WORDS: [&str; 4] = ["down", "rollback", "revert", "undo"];

/// The history of the table, the view or the type with this name. It is empty if nothing creates or alters one.
pub(super) fn table_history(index: &TreeIndex, name: &str) -> Result<Vec<DefinitionId>> {
    let history = history_of(index, name)?;
    let is_table = history.iter().any(|&id| matches!(index.definition(id).kind, Kind::Type | Kind::Extension));
    let is_routine = history.iter().any(|&id| index.definition(id).kind == Kind::Function);
    Ok(if is_table && !is_routine { history } else { Vec::new() })
}

/// The history of anything with this name. What undoes a migration is left out, since it is no step towards today.
pub(super) fn history_of(index: &TreeIndex, name: &str) -> Result<Vec<DefinitionId>> {
    let mut history = Vec::new();
    let mut seen_names = FxHashSet::from_iter([name.to_ascii_lowercase()]);
    // Each name, with the last statement that gave it up for another.
    let mut names: Vec<(&str, Option<DefinitionId>)> = vec![(name, None)];
    while let Some((name, renamed_by)) = names.pop() {
        let mut statements = statements_about(index, name)?;
        statements.retain(|&id| !is_undoing(index, id));
        if let Some(last) = renamed_by {
            statements.retain(|&id| run_order(index, id) < run_order(index, last));
        }
        for &id in statements.iter().rev() {
            if let Some(old_name) = name_before(index, id)
                && seen_names.insert(old_name.to_ascii_lowercase())
            {
                names.push((old_name, Some(id)));
            }
        }
        history.extend(statements);
    }
    add_changes_to_parts(index, &mut history)?;
    history.sort_by_cached_key(|&id| run_order(index, id));
    history.dedup();
    // A file of triggers that is run after the migrations may be in a folder that sorts before theirs.
    let leading_parts = history.iter().take_while(|&&id| index.definition(id).kind == Kind::Variable).count();
    history.rotate_left(leading_parts);
    Ok(history)
}

/// Adds such statements as `DROP INDEX orders_by_date`, which do not name the table.
fn add_changes_to_parts(index: &TreeIndex, history: &mut Vec<DefinitionId>) -> Result<()> {
    let parts = history.iter().filter(|&&id| index.definition(id).kind == Kind::Variable);
    let names: FxHashSet<&str> = parts.map(|&id| index.definition_name(id)).collect();
    for name in names {
        let changes = definitions_named(index, name)?.into_iter();
        history.extend(changes.filter(|&id| index.definition(id).kind == Kind::Extension && !is_undoing(index, id)));
    }
    Ok(())
}

/// The statements that have this name, in the order of the migrations.
pub(super) fn definitions_named(index: &TreeIndex, name: &str) -> Result<Vec<DefinitionId>> {
    let mut found = statements_about(index, name)?;
    found.retain(|&id| index.definition_name(id).eq_ignore_ascii_case(name));
    Ok(found)
}

/// The statements that have this name or are on a table that has it, in the order of the migrations.
fn statements_about(index: &TreeIndex, name: &str) -> Result<Vec<DefinitionId>> {
    let files = sql_files_with(index, name)?;
    index.load_outlines(files.iter().copied())?;
    let mut found = Vec::new();
    for file in files {
        let outline = index.outline(file);
        for (local, definition) in outline.definitions_with_ids() {
            let is_part = definition.kind == Kind::Variable && outline.str(definition.owner).eq_ignore_ascii_case(name);
            if is_part || outline.str(definition.name).eq_ignore_ascii_case(name) {
                found.push(DefinitionId { file, local });
            }
        }
    }
    found.sort_by_cached_key(|&id| run_order(index, id));
    Ok(found)
}

/// The files of SQL that may hold a name. The word index has all their names in lower case too.
pub(super) fn sql_files_with(index: &TreeIndex, name: &str) -> Result<Vec<FileId>> {
    let mut files = index.names()?.files_with(index, &name.to_ascii_lowercase(), Evidence::Mention);
    files.retain(|&file| is_sql(index, file));
    Ok(files)
}

pub(super) fn is_sql(index: &FileSet, file: FileId) -> bool {
    index.file(file).language().is_some_and(|language| language.resolver == "sql")
}

/// A name as it is written, in lower case and in capitals, each once.
pub(super) fn spellings_of(name: &str) -> Vec<String> {
    let mut spellings = vec![name.to_owned(), name.to_ascii_lowercase(), name.to_ascii_uppercase()];
    spellings.sort_unstable();
    spellings.dedup();
    spellings
}

/// Whether a statement can be about something in this schema, which is empty if it is not known. The owner of an index
/// or a trigger is no schema, but its table.
pub(super) fn may_be_in_schema(index: &FileSet, id: DefinitionId, schema: &str) -> bool {
    let definition = index.definition(id);
    let owner = index.outline(id.file).str(definition.owner);
    schema.is_empty() || owner.is_empty() || definition.kind == Kind::Variable || owner.eq_ignore_ascii_case(schema)
}

/// The old name of what a statement renames.
fn name_before(index: &FileSet, id: DefinitionId) -> Option<&str> {
    let definition = index.definition(id);
    if definition.kind == Kind::Extension {
        return None;
    }
    for fact in index.outline(id.file).facts(RENAMING) {
        if fact.line == definition.name_line
            && let Some((old, new)) = fact.text.split_once('\n')
            && new == index.definition_name(id)
        {
            return Some(old);
        }
    }
    None
}

/// Whether a statement is in a file that undoes a migration, or in the half of a file that does.
pub(super) fn is_undoing(index: &FileSet, id: DefinitionId) -> bool {
    let line = index.definition(id).name_line;
    let marks_above = index.outline(id.file).facts(DIRECTION).filter(|mark| mark.line < line);
    match marks_above.max_by_key(|mark| mark.line) {
        Some(mark) => mark.text == "down",
        None => is_undoing_file(index.file(id.file).path()),
    }
}

/// Sqitch has a folder `revert`, and Flyway undoes `V2__users.sql` with `U2__users.sql`.
fn is_undoing_file(path: &str) -> bool {
    let name = name_of(path);
    let last_word = name.rsplit(['.', '_', '-']).nth(1).unwrap_or_default();
    let is_undoing_word = |word: &str| UNDOING_WORDS.iter().any(|undoing| undoing.eq_ignore_ascii_case(word));
    let is_flyway_undo = matches!(name.as_bytes(), [b'U', b'0'..=b'9', ..]) && name.contains("__");
    is_undoing_word(last_word) || is_undoing_word(name_of(folder_of(path))) || is_flyway_undo
}

/// A run of letters or of digits in a path. Letters come first, so that `V1__users` is before `V1_1__orders`.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum PathWord<'a> {
    Letters(&'a [u8]),
    Number { length: usize, digits: &'a [u8] },
}

/// Migrations run in the natural order of their paths, in which `V2` is before `V10`.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct RunOrder<'a> {
    path: Vec<Vec<PathWord<'a>>>,
    statement: DefinitionId,
}

fn run_order(index: &FileSet, statement: DefinitionId) -> RunOrder<'_> {
    RunOrder { path: index.file(statement.file).path().split('/').map(words_of).collect(), statement }
}

fn words_of(name: &str) -> Vec<PathWord<'_>> {
    let mut words = Vec::new();
    for part in name.as_bytes().split(u8::is_ascii_punctuation) {
        for run in part.chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()) {
            if run[0].is_ascii_digit() {
                let digits = &run[run.iter().take_while(|&&digit| digit == b'0').count()..];
                words.push(PathWord::Number { length: digits.len(), digits });
            } else {
                words.push(PathWord::Letters(run));
            }
        }
    }
    words
}
