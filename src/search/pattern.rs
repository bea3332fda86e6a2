//! Search by regular expression. It is like grep, but groups the matching lines by the definition that holds them.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use regex::{Regex, RegexBuilder};

use super::hit::{Finding, Match, clip};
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
    /// From the first matching line to the last.
    lines: LineSpan,
    line_count: usize,
    first_matches: Vec<Match>,
}

impl MatchGroup {
    fn starting_at(file: FileId, definition: Option<LocalId>, line: u32) -> Self {
        Self {
            file,
            definition,
            matches_name: false,
            lines: LineSpan::line(line),
            line_count: 0,
            first_matches: Vec::new(),
        }
    }

    fn into_finding(self) -> Finding {
        Finding {
            file: self.file,
            definition: self.definition,
            lines: self.lines,
            is_whole_definition: true,
            score: self.line_count as f32,
            matches: self.first_matches,
            reasons: Vec::new(),
        }
    }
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
            line_count: Reverse(group.line_count),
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
pub(super) fn find_by_pattern(index: &TreeIndex, pattern: &str) -> Result<Vec<Finding>> {
    let ignore_case = false;
    let regex = compile(pattern, ignore_case)?;
    let files: Vec<FileId> = index.file_ids().collect();
    let by_file = index.map_files(&files, |file| groups_in_file(index, file, &regex))?;

    let mut groups: Vec<MatchGroup> = by_file.into_iter().flatten().collect();
    groups.sort_by_cached_key(|group| MatchOrder::of(index, group));
    Ok(groups.into_iter().map(MatchGroup::into_finding).collect())
}

/// Only a file that has a match is parsed.
fn groups_in_file(index: &TreeIndex, file: FileId, regex: &Regex) -> Result<Vec<MatchGroup>> {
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
        let outline = index.outline(file);
        let definition = outline.enclosing(line).next();

        let group = groups.entry(definition).or_insert_with(|| MatchGroup::starting_at(file, definition, line));
        group.lines.end = line + 1;
        group.line_count += 1;
        if group.first_matches.len() < MAX_LINES_SHOWN {
            group.first_matches.push(Match { line: line + 1, text: clip(text.line(line), column) });
        }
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
