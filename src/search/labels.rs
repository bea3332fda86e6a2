//! Follows the text that a query quotes, such as a button's label or an error's message, to the code that shows it.
//!
//! That code seldom holds the text. A translation file gives it a key, a template holds the key, and the code names the
//! template. Each step looks for some text as it is written, in the few files that have all of its terms.

use super::query::Query;
use super::role::{RoleGroup, is_template};
use crate::base::error::Result;
use crate::base::id::FileId;
use crate::base::paths::{extension_of, name_of};
use crate::base::text::Text;
use crate::index::TreeIndex;
use crate::index::words::{TermCount, is_in_word, terms};

/// Text whose terms are together in more files than this leads nowhere in particular.
const MOST_FILES_READ: usize = 60;
/// A label that has more keys than this, or is in more templates, is followed through only this many.
const MOST_FOLLOWED: usize = 3;
/// Text of at least this many words may be part of a longer message. Shorter text must be all of one.
const WORDS_IN_PART_OF_MESSAGE: usize = 3;
/// What stands on either side of a whole message or key, once spaces are passed.
const DELIMITERS: [char; 8] = ['"', '\'', '`', '<', '>', '=', ':', '.'];

/// A line that shows a quoted text, or leads to it.
pub(super) struct LabelPlace {
    pub file: FileId,
    pub line: u32,
    /// It is 1 if no other line is found by the same step, and is less the more there are.
    pub certainty: f32,
}

pub(super) fn places_of_quotes(index: &TreeIndex, query: &Query<'_>) -> Result<Vec<LabelPlace>> {
    let mut places = Vec::new();
    for &quote in &query.quotes {
        let mut showing = Vec::new();
        // One word in quotes is more often a value or a name than a label.
        if quote.contains(' ') {
            showing = lines_with(index, quote, RoleGroup::Source)?;
        }
        let mut messages = lines_with(index, quote, RoleGroup::Translation)?;
        let mut keys = Vec::new();
        for message in &messages {
            let file = index.file(message.file);
            keys.extend(key_of(file.path(), &*index.text(file)?, message.line).filter(|key| !keys.contains(key)));
        }
        for key in keys.iter().take(MOST_FOLLOWED) {
            showing.extend(lines_with(index, key, RoleGroup::Source)?);
        }

        let mut templates: Vec<FileId> = showing.iter().map(|place| place.file).collect();
        templates.retain(|&file| is_template(index.file(file)));
        templates.dedup();
        for &template in templates.iter().take(MOST_FOLLOWED) {
            places.extend(lines_that_render(index, template)?);
        }
        messages.truncate(1);
        places.extend(showing.into_iter().chain(messages));
    }
    Ok(places)
}

/// Code names a template by its file's name, with or without the extension.
fn lines_that_render(index: &TreeIndex, template: FileId) -> Result<Vec<LabelPlace>> {
    let name = name_of(index.file(template).path());
    let mut places = lines_with(index, name, RoleGroup::Source)?;
    if places.is_empty() {
        places = lines_with(index, name.split('.').next().unwrap_or(name), RoleGroup::Source)?;
    }
    Ok(places)
}

/// The lines in files of a role that hold some text, in any letter case.
fn lines_with(index: &TreeIndex, wanted: &str, role: RoleGroup) -> Result<Vec<LabelPlace>> {
    let mut files = files_with_all_terms(index, wanted)?;
    files.retain(|&file| RoleGroup::of(index.file(file)) == role);
    if files.len() > MOST_FILES_READ {
        // Every translation may hold a message that has not been translated yet, and any of them has its key.
        files.truncate(if role == RoleGroup::Translation { MOST_FILES_READ } else { 0 });
    }
    let wanted = wanted.to_lowercase();
    let by_file = index.map_files(&files, |file| {
        let lower_case = Text::new(index.text(index.file(file))?.to_lowercase());
        let starts = lower_case.match_indices(&wanted).map(|(start, _)| start);
        let alone = starts.filter(|&start| stands_alone(&lower_case, start, &wanted));
        Ok(alone.map(|start| (file, lower_case.line_of(start as u32))).collect::<Vec<_>>())
    })?;
    let lines: Vec<(FileId, u32)> = by_file.into_iter().flatten().collect();
    let certainty = 1.0 / (lines.len() as f32).sqrt();
    Ok(lines.into_iter().map(|(file, line)| LabelPlace { file, line, certainty }).collect())
}

/// In order. There are none if the text has no terms.
fn files_with_all_terms(index: &TreeIndex, text: &str) -> Result<Vec<FileId>> {
    let inverted = index.terms()?;
    let mut files: Option<Vec<FileId>> = None;
    for term in terms(text) {
        let occurrences = inverted.occurrences_of(index, term).into_iter();
        let mut holding: Vec<FileId> =
            occurrences.filter(|&found| TermCount::of(found).in_text() > 0).map(|found| found.file).collect();
        holding.retain(|file| files.as_ref().is_none_or(|files| files.binary_search(file).is_ok()));
        holding.sort_unstable();
        files = Some(holding);
    }
    Ok(files.unwrap_or_default())
}

/// Whether `found`, which starts at this byte of a text, is a message or a key there and not just some of its words.
fn stands_alone(text: &str, start: usize, found: &str) -> bool {
    let (before, after) = (&text[..start], &text[start + found.len()..]);
    if before.ends_with(is_in_word) || after.starts_with(is_in_word) {
        return false;
    }
    let is_key = !found.contains(' ') && found.contains(['_', '-', '.']);
    if is_key || found.split(' ').count() >= WORDS_IN_PART_OF_MESSAGE {
        return true;
    }
    let (before, after) = (before.trim_end_matches([' ', '\t']), after.trim_start_matches([' ', '\t']));
    let ends_message = after.starts_with(DELIMITERS) || after.starts_with(['\n', ')']);
    ends_message && (before.ends_with(DELIMITERS) || before.ends_with(['\n', '/']))
}

/// The key by which code asks for the message on a line of a translation file.
fn key_of(path: &str, text: &Text, line: u32) -> Option<String> {
    let mut this_and_above = (0..=line).rev().map(|line| text.line(line).trim());
    let key = match extension_of(path) {
        // Gettext's key is the message in the source language.
        "po" | "pot" => this_and_above.find_map(|row| row.strip_prefix("msgid "))?,
        "xml" | "resx" | "xlf" | "xliff" => {
            let attribute = this_and_above.find_map(|row| row.split_once("name=\"").or(row.split_once(" id=\"")))?;
            attribute.1.split('"').next()?
        }
        _ => this_and_above.next()?.split([':', '=']).next()?,
    };
    let key = key.trim_matches(|character: char| character.is_whitespace() || matches!(character, '"' | '\''));
    if key.is_empty() { None } else { Some(key.to_owned()) }
}
