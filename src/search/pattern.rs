//! Search by regular expression. It is like grep, but groups the matching lines by the definition that holds them.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rayon::prelude::*;
use regex::{Regex, RegexBuilder};

use super::hit::{Hit, Match, clip};
use super::role::RoleGroup;
use crate::base::error::{Error, Result};
use crate::base::id::{FileId, LocalId};
use crate::base::span::{ByteSpan, LineSpan};
use crate::index::TreeIndex;
use crate::syntax::Definition;

/// A hit shows this many of its matching lines, and counts the rest.
const MAX_LINES_SHOWN: usize = 5;

/// The matching lines of one definition, or those of one file that are outside any.
struct MatchGroup {
    file: FileId,
    definition: Option<LocalId>,
    /// Whether a match overlaps the definition's name.
    matches_name: bool,
    /// In order. There is at least one.
    lines: Vec<MatchingLine>,
}

struct MatchingLine {
    /// Counted from 0.
    line: u32,
    /// The byte of the line at which its first match starts.
    column: usize,
}

/// The order of the hits. The first field counts most.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct MatchOrder {
    matches_name: Reverse<bool>,
    role: RoleGroup,
    line_count: Reverse<usize>,
}

impl MatchOrder {
    fn of(index: &TreeIndex, group: &MatchGroup) -> Self {
        Self {
            matches_name: Reverse(group.matches_name),
            role: RoleGroup::of(index.file(group.file)),
            line_count: Reverse(group.lines.len()),
        }
    }
}

/// Compiles a pattern in which `^` and `$` match at the ends of each line.
pub(crate) fn compile(pattern: &str, ignore_case: bool) -> Result<Regex> {
    let built = RegexBuilder::new(pattern).multi_line(true).case_insensitive(ignore_case).build();
    built.map_err(|error| Error::InvalidPattern(error.to_string()))
}

/// The definitions that hold a line that matches: first those whose name matches, then sources before tests and text,
/// and then those with more lines. Case matters unless the pattern starts with `(?i)`.
pub(super) fn search_pattern(index: &TreeIndex, pattern: &str, limit: usize) -> Result<Vec<Hit>> {
    let ignore_case = false;
    let regex = compile(pattern, ignore_case)?;
    let by_file: Vec<Vec<MatchGroup>> =
        index.par_file_ids().map(|file| groups_in_file(index, file, &regex)).collect::<Result<_>>()?;

    let mut groups: Vec<MatchGroup> = by_file.into_iter().flatten().collect();
    groups.sort_by_cached_key(|group| MatchOrder::of(index, group));
    groups.iter().take(limit).map(|group| hit_for(index, group)).collect()
}

fn groups_in_file(index: &TreeIndex, file: FileId, regex: &Regex) -> Result<Vec<MatchGroup>> {
    let outline = index.outline(file);
    let text = index.text(index.file(file))?;
    let mut groups: BTreeMap<Option<LocalId>, MatchGroup> = BTreeMap::new();
    let mut search_from = 0;
    while let Some(found) = regex.find_at(&text, search_from) {
        // An empty match after the last newline is on no line.
        if found.start() >= text.len() {
            break;
        }
        let bytes = ByteSpan::from(found.range());
        let line = text.line_of(bytes.start);
        let column = found.start() - text.line_starts()[line as usize] as usize;
        let definition = outline.enclosing(line).next();

        let group =
            groups.entry(definition).or_insert(MatchGroup { file, definition, matches_name: false, lines: Vec::new() });
        group.lines.push(MatchingLine { line, column });
        if definition.is_some_and(|id| name_bytes(outline.definition(id)).overlaps(bytes)) {
            group.matches_name = true;
        }
        // A line counts once, so the search goes on from the line after the match.
        search_from = text.bytes_of(text.lines_of(bytes)).end as usize;
    }
    Ok(groups.into_values().collect())
}

fn name_bytes(definition: &Definition) -> ByteSpan {
    ByteSpan::new(definition.name_byte, definition.name_byte + definition.name.len())
}

fn hit_for(index: &TreeIndex, group: &MatchGroup) -> Result<Hit> {
    let text = index.text(index.file(group.file))?;
    let lines = match group.definition {
        Some(id) => index.outline(group.file).definition(id).lines,
        None => LineSpan::new(group.lines[0].line, group.lines[group.lines.len() - 1].line + 1),
    };
    let mut hit = Hit::new(index, group.file, group.definition, lines, group.lines.len() as f32)?;
    for &MatchingLine { line, column } in group.lines.iter().take(MAX_LINES_SHOWN) {
        hit.matches.push(Match { line: line + 1, text: clip(text.line(line), column) });
    }
    Ok(hit)
}
