//! Names a chunk after the folder and the files that make up most of it, as in `flask-json-provider`. A
//! chunk that is not source also says what it is, as in `docs-guide-setup`.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::piece::Piece;
use super::{PricedExcerpt, Section};
use crate::base::id::Id;
use crate::base::paths::{folder_of, folders_above, name_of};
use crate::input::role::is_root_readme;

/// A folder or some files make up most of a chunk if they have more than this share of its weight.
const MAJORITY_SHARE: f32 = 0.6;
const MOST_SLUG_BYTES: usize = 40;
/// The stems of files that stand for their folder, whose name says more than their own.
const FOLDER_ENTRY_STEMS: [&str; 7] = ["__init__", "mod", "index", "lib", "main", "page", "route"];
/// The slug of a chunk that runs from the README to the lists at the end of a reduced pack.
const WHOLE_PROJECT_SLUG: &str = "project";
/// The slug of a chunk whose names hold no letter or digit.
const FALLBACK_SLUG: &str = "files";

/// A file, and how much of a chunk it makes up.
struct WeightedFile<'a> {
    path: &'a str,
    weight: u32,
}

/// What a chunk is known by.
pub(crate) struct ChunkName {
    /// A few words for its file's name.
    pub slug: String,
    /// The deepest folder that holds most of it.
    pub folder: String,
}

/// The name of the chunk that holds these pieces, of which there is at least one.
pub(super) fn name_of_chunk(pieces: &[&Piece], excerpts: &[PricedExcerpt]) -> ChunkName {
    let mut file_weights: BTreeMap<&str, u32> = BTreeMap::new();
    let mut folder_weights: BTreeMap<&str, u32> = BTreeMap::new();
    for piece in pieces {
        let path = excerpts[piece.excerpt.index()].path();
        // One is added so that empty files count too.
        let weight = piece.own.tokens + 1;
        *file_weights.entry(path).or_default() += weight;
        for folder in folders_above(path) {
            *folder_weights.entry(folder).or_default() += weight;
        }
    }
    let total_weight = folder_weights[""];
    let majority = (total_weight as f32 * MAJORITY_SHARE) as u32;
    let folder = deepest_folder_over(majority, &folder_weights);

    let mut files = Vec::new();
    for (path, weight) in file_weights {
        if path.starts_with(folder) {
            files.push(WeightedFile { path, weight });
        }
    }
    files.sort_by_key(|file| Reverse(file.weight));
    let slug = slugify(&choose_words(folder, &files, majority));

    let section = excerpts[pieces[0].excerpt.index()].section;
    let is_of_one_section = pieces.iter().all(|piece| excerpts[piece.excerpt.index()].section == section);
    let last_section = excerpts[pieces[pieces.len() - 1].excerpt.index()].section;
    let slug = match section.word_in_slug() {
        _ if section == Section::Opening && last_section == Section::Added => WHOLE_PROJECT_SLUG.to_owned(),
        _ if is_of_one_section
            && section == Section::Opening
            && is_root_readme(excerpts[pieces[0].excerpt.index()].path()) =>
        {
            "readme".to_owned()
        }
        // `docs` adds nothing to `doc-guide`, nor `tests` to `test-cart`.
        Some(word) if is_of_one_section && !slug.contains(word.trim_end_matches('s')) => slugify(&[word, &slug]),
        _ => slug,
    };
    ChunkName { slug, folder: folder.to_owned() }
}

/// The folders that have the majority all lie on one path from the root, so the last in order is the deepest.
fn deepest_folder_over<'a>(majority: u32, folder_weights: &BTreeMap<&'a str, u32>) -> &'a str {
    for (folder, &weight) in folder_weights.iter().rev() {
        if weight > majority {
            return folder;
        }
    }
    ""
}

/// The folder's name, and those of its heaviest files. `files` are those in the folder, heaviest first.
fn choose_words<'a>(folder: &'a str, files: &[WeightedFile<'a>], majority: u32) -> Vec<&'a str> {
    let has_main_file = files.first().is_some_and(|first| first.weight > majority);
    // Beside the names of two files, that of one folder is enough.
    let (folder_count, file_count) = if has_main_file { (2, 1) } else { (1, 2) };
    let folder_names = folder.rsplit('/').filter(|name| is_informative_folder(name));
    let mut words: Vec<&str> = folder_names.take(folder_count).collect();
    words.reverse();

    let most_words = words.len() + file_count;
    for word in files.iter().map(|file| file_word(file.path)) {
        if words.len() < most_words && !words.contains(&word) {
            words.push(word);
        }
        if has_main_file {
            break;
        }
    }
    words
}

/// Neither `src`, a version such as `v1`, nor a route's parameter such as `[id]` says what is in a folder.
fn is_informative_folder(name: &str) -> bool {
    let is_version = name.strip_prefix('v').is_some_and(|number| number.parse::<u8>().is_ok());
    name != "src" && !is_version && !name.starts_with('[')
}

/// A file's name without its extensions, or the name of its folder if the file stands for that.
fn file_word(path: &str) -> &str {
    let name = name_of(path).trim_start_matches('.');
    let stem = name.split('.').next().unwrap_or(name);
    let folder = folder_of(path);
    if FOLDER_ENTRY_STEMS.contains(&stem) && !folder.is_empty() { name_of(folder) } else { stem }
}

/// Joins words into a short name of lower-case letters, digits and single hyphens, with each word once.
fn slugify(words: &[&str]) -> String {
    let lower_case = words.join("-").to_lowercase();
    let mut runs: Vec<&str> = Vec::new();
    for run in lower_case.split(|character: char| !character.is_alphanumeric()) {
        // `test` adds nothing after `tests`.
        let is_repeat = runs.iter().any(|earlier| earlier.trim_end_matches('s') == run.trim_end_matches('s'));
        if !run.is_empty() && !is_repeat {
            runs.push(run);
        }
    }
    let joined = runs.join("-");
    // A long name is cut after a word, if it has several.
    let start = &joined[..joined.floor_char_boundary(MOST_SLUG_BYTES + 1)];
    let shortened = match start.rsplit_once('-') {
        Some((whole_words, _)) if joined.len() > MOST_SLUG_BYTES => whole_words,
        _ => &joined[..joined.floor_char_boundary(MOST_SLUG_BYTES)],
    };
    if shortened.is_empty() { FALLBACK_SLUG.to_owned() } else { shortened.to_owned() }
}
