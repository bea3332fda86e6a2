//! Recognises codebale's own output, so that a pack never holds an earlier pack.
//!
//! A pack's folder is known by its manifest, which is parsed as JSON, or by a marker file. A single file, such as a
//! chunk that was saved elsewhere, is known by how it starts.

use std::io::Read;
use std::path::Path;

use rustc_hash::FxHashSet;
use serde::Deserialize;

use super::folder::{Child, FolderContents};
pub(crate) use super::ignore::GITIGNORE;
use super::observer::Observer;
use super::open_regular;
use crate::base::files::{GENERATOR, TEMPORARY_PREFIX};

/// The rule for a path that is skipped because the run itself writes it.
pub(super) const THIS_RUN: &str = "written by this run";

/// How an HTML report starts.
pub(crate) const REPORT_OPENING: &str = "<!doctype html><!-- codebale report -->";

/// Marks a folder where `feed` saves a command's reply to each chunk. A reply can be any text, so it cannot be known by
/// how it starts.
pub(crate) const REPLIES_MARK: &str = ".codebale-replies";

pub(crate) const MANIFEST: &str = "manifest.json";
/// It is there while a pack is being written, and lists the pack's chunks, one a line.
pub(crate) const PENDING: &str = ".codebale-pending";
/// The `.gitignore` that codebale puts beside its output, which hides the whole folder from git.
pub(crate) const GITIGNORE_TEXT: &str = "*\n";

/// Any folder may have a `manifest.json`, so no more than this is read of one. A longer one counts as damaged.
const MOST_MANIFEST_BYTES: u64 = 64 * 1024 * 1024;

/// How each kind of output starts, but for Markdown, which starts with a title.
const OPENINGS: [&str; 5] = [
    "<chunk generator=\"codebale\"",
    "<pack generator=\"codebale\"",
    "{\"generator\":\"codebale\"",
    "{\n  \"generator\": \"codebale\"",
    REPORT_OPENING,
];

/// How much of a file is looked at. It leaves room for a title that holds the longest name of a folder.
const HEAD_BYTES: usize = 512;

/// Whether text with LF line ends starts as only codebale's output does.
pub(crate) fn is_output(text: &str) -> bool {
    let head = &text[..text.floor_char_boundary(HEAD_BYTES)];
    OPENINGS.iter().any(|opening| head.starts_with(opening)) || is_title(head.lines().next().unwrap_or_default())
}

/// Whether a line is a title such as `# flask: chunk 3 of 9`.
fn is_title(line: &str) -> bool {
    let Some(title) = line.strip_prefix("# ") else { return false };
    let Some((_project, description)) = title.rsplit_once(": ") else { return false };
    let words: Vec<&str> = description.split(' ').collect();
    match words[..] {
        ["chunk", number, "of", count] => is_number(number) && is_number(count),
        ["index", "of", count, "chunk" | "chunks"] | ["map", "of", count, "file" | "files"] => is_number(count),
        _ => false,
    }
}

fn is_number(word: &str) -> bool {
    word.replace(',', "").parse::<u64>().is_ok()
}

/// Whether a `.gitignore` has just the one rule that codebale writes beside a pack.
pub(super) fn is_own_gitignore(location: &Path) -> bool {
    read_head(location).lines().filter(|line| !line.starts_with('#')).eq(GITIGNORE_TEXT.lines())
}

/// Tells codebale's files in a pack's folder from what somebody else keeps there.
pub(super) struct PackFiles {
    /// The chunks that the folder says it has. A killed run or an edit can leave one without its title.
    chunk_names: FxHashSet<String>,
    has_own_manifest: bool,
}

/// As much of a manifest as says who wrote it and names its chunks.
#[derive(Deserialize)]
pub(crate) struct ChunkList {
    generator: String,
    chunks: Vec<ChunkName>,
}

#[derive(Deserialize)]
struct ChunkName {
    file: String,
}

impl ChunkList {
    /// The names of the chunks' files. They are as the manifest gives them, and have not been checked.
    pub fn into_names(self) -> impl Iterator<Item = String> {
        self.chunks.into_iter().map(|chunk| chunk.file)
    }
}

impl PackFiles {
    /// It gives nothing unless a pack or its replies have been written to this folder, or are being written.
    pub fn find(contents: &FolderContents<'_>, observer: &dyn Observer) -> Option<Self> {
        let folder = contents.location;
        for marker in [MANIFEST, PENDING, REPLIES_MARK] {
            if contents.holds(marker) {
                observer.before_reading(&folder.join(marker));
            }
        }
        let manifest_chunks = if contents.holds(MANIFEST) { chunks_of_own_manifest(folder) } else { None };
        let has_own_manifest = manifest_chunks.is_some();
        if !has_own_manifest && !contents.holds(PENDING) && !contents.holds(REPLIES_MARK) {
            return None;
        }
        let mut chunk_names = manifest_chunks.unwrap_or_default();
        chunk_names.extend(read_text(&folder.join(PENDING), u64::MAX).lines().map(str::to_owned));
        // A chunk's name starts with its number, so neither list can claim a file such as `notes.md`.
        chunk_names.retain(|name| name.starts_with(|first: char| first.is_ascii_digit()));
        Some(Self { chunk_names, has_own_manifest })
    }

    /// Whether this file or folder, which is directly in the pack's folder, is codebale's.
    pub fn contains(&self, child: &Child<'_>, observer: &dyn Observer) -> bool {
        let location = &child.location;
        let name = location.file_name().unwrap_or_default().to_string_lossy();
        if name == GITIGNORE {
            observer.before_reading(location);
            return is_own_gitignore(location);
        }
        // The prefix of temporary files also covers the two marker files, `PENDING` and `REPLIES_MARK`.
        if name.starts_with(TEMPORARY_PREFIX) || self.chunk_names.contains(name.as_ref()) {
            return true;
        }
        if name == MANIFEST && self.has_own_manifest {
            return true;
        }
        // Everything in a folder of replies is codebale's.
        if location.with_file_name(REPLIES_MARK).exists() {
            return true;
        }
        // So is such a folder itself, and a file that starts as codebale's output does.
        let mark_inside = location.join(REPLIES_MARK);
        observer.before_reading(&mark_inside);
        if !child.is_folder() {
            observer.before_reading(location);
        }
        mark_inside.exists() || is_output(&read_head(location))
    }
}

/// The names of the chunks in a folder's manifest. It gives nothing if another program wrote the manifest.
fn chunks_of_own_manifest(folder: &Path) -> Option<FxHashSet<String>> {
    let location = folder.join(MANIFEST);
    match serde_json::from_str::<ChunkList>(&read_text(&location, MOST_MANIFEST_BYTES)) {
        Ok(manifest) if manifest.generator == GENERATOR => Some(manifest.into_names().collect()),
        Ok(_) => None,
        // A manifest that is too damaged to parse is still known by how it starts, and its chunks by their titles.
        Err(_) if is_output(&read_head(&location)) => Some(FxHashSet::default()),
        Err(_) => None,
    }
}

/// The start of a file, with LF line ends.
fn read_head(location: &Path) -> String {
    read_text(location, HEAD_BYTES as u64).replace('\r', "")
}

/// A file that cannot be read gives no text, and so is not taken for codebale's. Packing it will report the cause.
fn read_text(location: &Path, most_bytes: u64) -> String {
    let Ok((file, _)) = open_regular(location) else { return String::new() };
    let mut bytes = Vec::with_capacity(HEAD_BYTES);
    if file.take(most_bytes).read_to_end(&mut bytes).is_err() {
        return String::new();
    }
    let (text, _, _) = encoding_rs::UTF_8.decode(&bytes);
    text.into_owned()
}
