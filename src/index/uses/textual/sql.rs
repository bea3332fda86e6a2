//! The uses of a table, a view or a function: in SQL in any letter case, and in the query strings of other languages.

use std::sync::LazyLock;

use regex::Regex;

use super::{Occurrence, judge_occurrences, other_files_with, possible_if};
use crate::base::error::Result;
use crate::base::id::DefinitionId;
use crate::base::span::LineSpan;
use crate::base::text::whole_words;
use crate::index::migrations::{may_be_in_schema, spellings_of, sql_files_with};
use crate::index::uses::{Certainty, UseSite};
use crate::index::{Links, TreeIndex};
use crate::syntax::Kind;

/// The start of a query is looked for this many bytes before a name.
const LONGEST_QUERY: usize = 2_000;
/// What leads up to a table's name takes at most this many bytes.
const LONGEST_LEAD: usize = 120;
const QUOTES: [char; 3] = ['"', '\'', '`'];

/// A keyword that a table follows, with any schema, quotes and joins of strings after it.
static TABLE_KEYWORD: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"\b(from|join|into|update|table|references|exists|truncate|using|view|call|exec|execute|on)
           \s [\s"'`\\+\[]* (?: [\w{}$%.]+ ["'`\\\]]* \. ["'`\\\[]* )? $"#,
    )
});
/// The words that a query starts with, which English seldom has in this order.
static QUERY: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"\b(?: select \s [^;]* \s from | insert \s [\s\w]* into | update \s [^;]* \s set | delete \s+ from
               | (?: create | alter | drop | truncate | lock ) \s [\s\w]* (?: table | view | index ) ) \b"#,
    )
});
/// A clause at the start of a string or a line, where a query is written in pieces.
static CLAUSE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"(?: ^ | ["'`] ) \s* (?: (?: left | right | inner | outer | cross | full ) \s+ )* (?: from | join | update ) \s+ \S* $"#,
    )
});
/// What an ORM or a query builder writes before the quoted name of a table.
static TABLE_SETTING: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r#"(?: table | entity | from | into | join | knex | @@map ) \w* [^\w"']* (?: name \W* )? .? $"#)
});

fn pattern(source: &str) -> Regex {
    Regex::new(&format!("(?ix){}", source.replace(r"\b", r"(?-u:\b)").replace(r"\w", "[[:word:]]")))
        .expect("the pattern is valid")
}

/// `targets` all have this name.
pub(super) fn sites_of(index: &TreeIndex, name: &str, targets: &[DefinitionId]) -> Result<Vec<UseSite>> {
    let links = index.links_on_demand()?;
    let lower_case = name.to_ascii_lowercase();
    let in_any_case = |text: &str| whole_words(&text.to_ascii_lowercase(), &lower_case).collect();
    let judge = |occurrence: Occurrence<'_>| judge_in_sql(links, targets, occurrence);
    let mut sites = judge_occurrences(index, &sql_files_with(index, name)?, name.len(), in_any_case, judge)?;

    for spelling in spellings_of(name) {
        let files = other_files_with(index, &spelling, "sql")?;
        let find = |text: &str| whole_words(text, &spelling).collect();
        sites.extend(judge_occurrences(index, &files, name.len(), find, judge_in_other_language)?);
    }
    Ok(sites)
}

/// A name where only a table or a function can stand is a mention, and resolves. Anywhere else it may be a column's.
fn judge_in_sql(links: &Links, targets: &[DefinitionId], occurrence: Occurrence<'_>) -> Option<Certainty> {
    let Occurrence { index, file, text, start, end } = occurrence;
    let outline = occurrence.outline();
    let line = occurrence.line();
    let name = &text[start..end];
    let is_created_here = |local| {
        let definition = outline.definition(local);
        definition.kind != Kind::Extension && (start - 1..=start).contains(&(definition.name_byte as usize))
    };
    if occurrence.is_in_comment() || start > 0 && outline.enclosing(line).any(is_created_here) {
        return None;
    }

    let mut is_in_other_schema = false;
    for mention in outline.mentions_on(LineSpan::line(line)) {
        let written = outline.symbol_name(mention.symbol);
        let (schema, last) = written.rsplit_once('.').unwrap_or(("", written));
        if !last.eq_ignore_ascii_case(name) {
            continue;
        }
        if !targets.iter().any(|&target| may_be_in_schema(index, target, schema)) {
            is_in_other_schema = true;
        } else if links.definition_of(file, mention.symbol).is_none_or(|meant| targets.contains(&meant)) {
            return Some(Certainty::Certain);
        }
    }
    let is_variable = occurrence.before(1).ends_with(['@', '#', '$']);
    possible_if(!is_in_other_schema && !is_variable)
}

fn judge_in_other_language(occurrence: Occurrence<'_>) -> Option<Certainty> {
    let lead = occurrence.before(LONGEST_LEAD);
    let is_whole_string = lead.ends_with(QUOTES) && occurrence.after().starts_with(QUOTES);
    if is_whole_string && TABLE_SETTING.is_match(occurrence.line_before(LONGEST_LEAD)) {
        return possible_if(!occurrence.is_in_comment() && !occurrence.is_in_import());
    }
    if let Some(keyword) = TABLE_KEYWORD.captures(lead) {
        let is_in_capitals = !keyword[1].contains(char::is_lowercase);
        let line = occurrence.line_before(LONGEST_QUERY);
        if is_in_capitals || QUERY.is_match(line) || CLAUSE.is_match(line) {
            return possible_if(occurrence.may_be_in_string());
        }
    }
    possible_if(!lead.ends_with(['.', ':', '@', '$']) && is_in_query(occurrence))
}

/// Whether a query is around a name, in its string or else on its line.
fn is_in_query(occurrence: Occurrence<'_>) -> bool {
    let Occurrence { text, start, end, .. } = occurrence;
    let nearby = start - occurrence.before(LONGEST_QUERY).len()..text.floor_char_boundary(end + LONGEST_QUERY);
    if !QUERY.is_match(&text[nearby.clone()]) {
        return false;
    }
    let around = match occurrence.outline().string_at(start as u32) {
        Some(string) => string.range(),
        None if occurrence.outline().language().is_none() => text.bytes_of(LineSpan::line(occurrence.line())).range(),
        None => return false,
    };
    QUERY.is_match(&text[around.start.max(nearby.start)..around.end.min(nearby.end)])
}
