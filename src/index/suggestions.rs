//! Suggests what a person may have meant by a name that nothing has.
//!
//! Names are compared in lower case by their Damerau-Levenshtein distance, scaled to a similarity from 0 to 1.
//! A mistyped name must not cost the parsing of a large tree, so only the likeliest files are searched.

use std::cmp::Ordering;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::TreeIndex;
use super::words::Evidence;
use crate::base::error::Result;
use crate::base::id::FileId;
use crate::base::paths::name_of;

const MAX_SUGGESTIONS: usize = 5;
const MIN_SIMILARITY: f64 = 0.75;
/// A longer target is no mistyped name, and comparing it with every name would take long.
const MAX_TARGET_BYTES: usize = 200;
/// A typed name of at least this many bytes also suggests the names that contain it.
const MIN_SUBSTRING_BYTES: usize = 4;

/// The files whose definitions are compared hold at most this much text.
const MOST_SEARCHED_BYTES: u64 = 4 << 20;
/// What a typist may have missed or mistyped.
const NAME_CHARACTERS: &str = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_";

#[derive(PartialEq)]
struct SimilarName {
    similarity: f64,
    /// A qualified name or a path.
    name: String,
}

/// The definitions and files whose names are most like a target, best first. `unqualified` is the last segment of the
/// target, which is what definitions are compared with.
pub(super) fn closest_names(index: &TreeIndex, target: &str, unqualified: &str) -> Result<Vec<String>> {
    if target.len() > MAX_TARGET_BYTES {
        return Ok(Vec::new());
    }
    let files = likeliest_files(index, unqualified)?;
    let by_file = index.map_files(&files, |file| Ok(similar_definitions_in(index, file, unqualified)))?;
    let mut similar: Vec<SimilarName> = by_file.into_iter().flatten().collect();
    similar.par_extend(index.par_file_ids().filter_map(|file| similar_path(index.file(file).path(), target)));
    similar.sort_by(best_first);
    similar.dedup();
    Ok(similar.into_iter().take(MAX_SUGGESTIONS).map(|similar| similar.name).collect())
}

/// The files that seem to define the name or one that is a single edit from it, then those that mention such a name,
/// and then the others, for as long as there is room.
fn likeliest_files(index: &TreeIndex, name: &str) -> Result<Vec<FileId>> {
    let names = index.names()?;
    let variants = one_edit_away(name);
    let mut best_first = Vec::new();
    for evidence in [Evidence::Declaration, Evidence::Mention] {
        best_first.extend(variants.iter().flat_map(|variant| names.files_with(index, variant, evidence)));
    }
    best_first.extend(index.file_ids());

    let mut seen = FxHashSet::default();
    let mut room = MOST_SEARCHED_BYTES;
    let mut files = Vec::new();
    for file in best_first.into_iter().filter(|&file| seen.insert(file)) {
        if let Some(room_left) = room.checked_sub(index.size_of(file)) {
            room = room_left;
            files.push(file);
        }
    }
    Ok(files)
}

/// The name, and each identifier that one insertion, deletion, substitution or transposition makes of it.
fn one_edit_away(name: &str) -> Vec<String> {
    if !name.is_ascii() {
        return Vec::new();
    }
    let mut variants = vec![name.to_owned()];
    for position in 0..=name.len() {
        let (before, after) = name.split_at(position);
        variants.extend(NAME_CHARACTERS.chars().map(|inserted| format!("{before}{inserted}{after}")));
        let Some((first, rest)) = after.split_at_checked(1) else { continue };
        variants.push(format!("{before}{rest}"));
        variants.extend(NAME_CHARACTERS.chars().map(|substitute| format!("{before}{substitute}{rest}")));
        if let Some((second, rest)) = rest.split_at_checked(1) {
            variants.push(format!("{before}{second}{first}{rest}"));
        }
    }
    variants.retain(|variant| variant.starts_with(|first: char| NAME_CHARACTERS.contains(first)));
    variants
}

fn similar_definitions_in(index: &TreeIndex, file: FileId, unqualified: &str) -> Vec<SimilarName> {
    let outline = index.outline(file);
    let mut similar = Vec::new();
    for (id, definition) in outline.definitions_with_ids() {
        let similarity = similarity(unqualified, outline.str(definition.name));
        if similarity >= MIN_SIMILARITY {
            similar.push(SimilarName { similarity, name: outline.qualified_name(id) });
        }
    }
    similar
}

fn similar_path(path: &str, target: &str) -> Option<SimilarName> {
    let similarity = similarity(name_of(target), name_of(path));
    if similarity >= MIN_SIMILARITY { Some(SimilarName { similarity, name: path.to_owned() }) } else { None }
}

fn similarity(typed: &str, known: &str) -> f64 {
    let typed = typed.to_lowercase();
    let known = known.to_lowercase();
    let similarity = strsim::normalized_damerau_levenshtein(&typed, &known);
    let is_substring = typed.len() >= MIN_SUBSTRING_BYTES && known.contains(&typed);
    if is_substring { similarity.max(MIN_SIMILARITY) } else { similarity }
}

/// The most similar comes first, then the shortest, and then the first in the alphabet.
fn best_first(a: &SimilarName, b: &SimilarName) -> Ordering {
    b.similarity.total_cmp(&a.similarity).then(a.name.len().cmp(&b.name.len())).then_with(|| a.name.cmp(&b.name))
}
