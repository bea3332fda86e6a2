//! Finds a tree's bulk: the files that would fill a pack of the whole tree and tell its reader little.
//!
//! Bulk is not skipped by the walk, because a search or a task must still find a translated label, a row of data or a
//! generated type. Only a pack of the whole tree asks for it, and leaves it out.
//!
//! - `translations` finds the messages and docs that are in other languages than the project's own.
//! - `source_language` tells which language that is.
//! - `attributes` reads what `.gitattributes` marks as generated or vendored.

mod attributes;
mod source_language;
mod translations;

use std::path::Path;

use super::role::{Role, is_rails_schema, is_snapshot};
use super::walk::{ListedFile, PathPattern, Scope, SkipReason, Skipped};
use crate::base::languages::is_code_extension;
use crate::base::paths::extension_of;

/// A data file is large if it has more bytes than this, which is about what one chunk holds by default.
const LARGE_DATA_BYTES: usize = 50_000;
/// XML or JSON with more bytes than this is data, even if its path says that it is source or settings.
const HUGE_DATA_BYTES: usize = 250_000;
/// A text has at most this many times the bytes of its file, whatever that is encoded in.
const MOST_GROWTH_BY_DECODING: u64 = 3;
/// A description of an API has one of these keys in its first bytes, whatever its file is called.
const API_DESCRIPTION_KEYS: [&str; 4] = ["openapi", "swagger", "asyncapi", "json-schema.org"];
const API_DESCRIPTION_HEAD_BYTES: usize = 200;

/// A file of the tree, as far as it must be known to tell bulk.
pub(crate) trait TreeFile {
    fn entry(&self) -> &ListedFile;

    fn role(&self) -> Role;

    /// Whether its opening comments say that a program wrote it.
    fn says_it_is_generated(&self) -> bool;

    /// Nothing if it cannot be read.
    fn text(&self) -> Option<String>;

    fn path(&self) -> &str {
        &self.entry().path
    }
}

/// For each file, why it is bulk, if it is and the scope does not ask for it. `files` are sorted by path.
pub(crate) fn find_bulk(files: &[impl TreeFile], root: &Path, scope: &Scope) -> Vec<Option<Skipped>> {
    let is_other_language = translations::in_other_languages(files);
    let mut bulk = attributes::marked_files(files);
    for (position, file) in files.iter().enumerate() {
        if bulk[position].is_none()
            && let Some(reason) = reason_by_role(file, is_other_language[position])
        {
            bulk[position] = Some(Skipped { path: file.path().to_owned(), reason, rule: None });
        }
        let is_kept = bulk[position].as_ref().is_some_and(|skip| scope.keep.contains(&skip.reason));
        if is_kept || file.entry().named || is_rails_schema(file.path()) {
            bulk[position] = None;
        }
    }

    // Whoever asks for nothing but translations, data or generated code wants them.
    for choice in choices(root, scope) {
        let chosen = (0..files.len()).filter(|&position| choice.matches(files[position].path()));
        let is_like_bulk = |position: usize| {
            bulk[position].is_some() || matches!(files[position].role(), Role::Translation | Role::Data)
        };
        if chosen.clone().all(is_like_bulk) {
            for position in chosen {
                bulk[position] = None;
            }
        }
    }
    bulk
}

fn reason_by_role(file: &impl TreeFile, is_other_language: bool) -> Option<SkipReason> {
    if file.says_it_is_generated() {
        return Some(SkipReason::Generated);
    }
    if is_other_language {
        return Some(SkipReason::Translation);
    }
    let is_data = match file.role() {
        Role::Data => true,
        Role::Test => !is_code_extension(extension_of(file.path())),
        _ => false,
    };
    if is_data && is_snapshot(file.path()) {
        return Some(SkipReason::Snapshot);
    }
    if is_data && large_text(file, LARGE_DATA_BYTES).is_some_and(|text| !text.starts_with("#!")) {
        return Some(SkipReason::Data);
    }
    // A design tool's project and Xcode's catalogue of all languages are XML or JSON under other names, and a font's
    // source is mostly numbers.
    let extension = extension_of(file.path());
    let may_be_data = extension == "xcstrings"
        || (matches!(file.role(), Role::Source | Role::Configuration) && !is_code_extension(extension));
    if may_be_data
        && large_text(file, HUGE_DATA_BYTES).is_some_and(|text| is_xml_or_json(&text) || has_few_letters(&text))
    {
        return Some(SkipReason::Data);
    }
    None
}

/// A file's text, if that has more than this many bytes and describes no API. The decoded text decides, so that it
/// does not matter how the file was saved.
fn large_text(file: &impl TreeFile, bytes: usize) -> Option<String> {
    if file.entry().stamp.size * MOST_GROWTH_BY_DECODING <= bytes as u64 {
        return None;
    }
    let text = file.text()?;
    let head = &text[..text.floor_char_boundary(API_DESCRIPTION_HEAD_BYTES)];
    let is_api_description = API_DESCRIPTION_KEYS.iter().any(|key| head.contains(key));
    if text.len() > bytes && !is_api_description { Some(text) } else { None }
}

fn is_xml_or_json(text: &str) -> bool {
    let is_object = text.strip_prefix('{').is_some_and(|members| members.trim_start().starts_with('"'));
    is_object || text.starts_with("<?xml")
}

/// Code in any language has letters for over a third of its characters that are not space.
fn has_few_letters(text: &str) -> bool {
    let letters = text.chars().filter(|character| character.is_alphabetic()).count();
    letters * 3 < text.chars().filter(|character| !character.is_whitespace()).count()
}

/// A pattern for the whole tree, and one for each path and each `--include` that the user typed.
fn choices(root: &Path, scope: &Scope) -> Vec<PathPattern> {
    let mut choices = vec![PathPattern::new("*")];
    for pattern in &scope.include {
        if !scope.standing.contains(pattern) && !pattern.starts_with('!') {
            choices.push(PathPattern::new(pattern));
        }
    }
    choices.extend(scope.named_folders(root).iter().map(|folder| PathPattern::of_path(folder)));
    choices
}
