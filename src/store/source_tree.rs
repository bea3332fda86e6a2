//! The sources of a saved pack as they are today, to be compared with what its manifest says of them.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::fault::Fault;
use super::hash_of;
use crate::input::bulk::{TreeFile, find_bulk};
use crate::input::role::Role;
use crate::input::source::{self, Reading, Source};
use crate::input::walk::{self, ListedFile, Scope};
use crate::pack::manifest::{ChunkEntry, Manifest};

/// The tree that a pack was made from.
pub(super) struct SourceTree<'a> {
    manifest: &'a Manifest,
    root: PathBuf,
    /// The tree is walked on first use, because checking one chunk seldom needs that.
    listed_files: OnceCell<Vec<ListedFile>>,
}

/// Today's hashes of the files that some chunks hold.
pub(super) struct SourceHashes<'a> {
    /// A file that can no longer be read has no hash.
    by_path: BTreeMap<&'a str, Option<String>>,
}

impl<'a> SourceTree<'a> {
    /// `folder` is the one that holds the manifest.
    pub fn new(folder: &Path, manifest: &'a Manifest) -> Self {
        Self { manifest, root: folder.join(&manifest.root), listed_files: OnceCell::new() }
    }

    /// Reads every file that these chunks hold a part of.
    pub fn current_hashes<'c>(&self, chunks: &'c [ChunkEntry]) -> SourceHashes<'c> {
        if self.was_temporary_clone() {
            return SourceHashes { by_path: BTreeMap::new() };
        }
        // A part that has no hash is not from a file, but is a patch or a list of commits.
        let parts = chunks.iter().flat_map(|chunk| &chunk.parts).filter(|part| part.hash.is_some());
        let paths: BTreeSet<&str> = parts.map(|part| part.path.as_str()).collect();
        let root = &self.root;
        let mut by_path: BTreeMap<&str, Option<String>> =
            paths.into_par_iter().map(|path| (path, hash_of_file(&root.join(path)))).collect();
        // A manifest spells a name that is not UTF-8 with escapes, so only a walk can find such a file.
        for (path, hash) in &mut by_path {
            if hash.is_none() {
                *hash = self.hash_of_listed_file(path);
            }
        }
        SourceHashes { by_path }
    }

    /// The files that the pack's own options choose today, sorted by path. A tree that is gone has none.
    fn listed_files(&self) -> &[ListedFile] {
        self.listed_files.get_or_init(|| self.walk())
    }

    pub fn find_listed(&self, path: &str) -> Option<&ListedFile> {
        let files = self.listed_files();
        let position = files.binary_search_by(|file| file.path.as_str().cmp(path)).ok()?;
        Some(&files[position])
    }

    /// The listed files that the command that made the pack would now pack, of those that `is_packed` says it has not.
    /// Only the manifest of a whole folder records the options that chose its files. Any other pack has none.
    pub fn new_files(&self, is_packed: impl Fn(&str) -> bool) -> Vec<&ListedFile> {
        let Some(scope) = &self.manifest.scope else { return Vec::new() };
        let encoding = scope.source_encoding.as_deref().and_then(|label| source::encoding_for(label).ok());
        let reading = Reading { encoding, keep: scope.keep.clone(), ..Reading::default() };
        let listed = self.listed_files();
        let files: Vec<FileOnDisk<'_>> =
            listed.iter().map(|entry| FileOnDisk::new(entry, &reading, is_packed(&entry.path))).collect();

        let mut new_files = Vec::new();
        for ((entry, file), bulk) in listed.iter().zip(&files).zip(find_bulk(&files, &self.root, &self.scope())) {
            let is_accounted_for = is_packed(&entry.path) || bulk.is_some() || self.was_skipped_though_named(entry);
            if !is_accounted_for && file.text().is_some() {
                new_files.push(entry);
            }
        }
        new_files
    }

    /// Whether an `--include` names this file, though the pack left it out by a built-in skip, which records no rule.
    ///
    /// A typed `--include Cargo.lock` turns the built-in skip of that file off, and the same pattern in a file of
    /// settings does not. A manifest need not say which kind a pattern was, so today's walk may take it for a typed
    /// one. But if the pack skipped the file, the pattern came from settings, and the same command would skip it again.
    fn was_skipped_though_named(&self, file: &ListedFile) -> bool {
        file.named && self.manifest.skipped.iter().any(|skip| skip.path == file.path && skip.rule.is_none())
    }

    fn was_temporary_clone(&self) -> bool {
        self.manifest.remote.is_some()
    }

    fn hash_of_listed_file(&self, path: &str) -> Option<String> {
        let bytes = source::read(self.find_listed(path)?).ok()?;
        Some(hash_of(&bytes))
    }

    fn walk(&self) -> Vec<ListedFile> {
        if self.was_temporary_clone() {
            return Vec::new();
        }
        match walk::walk(&self.scope()) {
            Ok(listing) => listing.entries,
            Err(_) => Vec::new(),
        }
    }

    /// The scope that the pack was made with.
    fn scope(&self) -> Scope {
        let recorded = self.manifest.scope.clone().unwrap_or_default();
        let own_output = self.manifest.skipped.iter().filter(|skip| skip.is_this_run());
        Scope {
            paths: vec![self.root.clone()],
            include: recorded.include,
            exclude: recorded.exclude,
            standing: recorded.standing,
            keep: recorded.keep,
            own: own_output.map(|skip| self.root.join(&skip.path)).collect(),
            ..Scope::default()
        }
    }
}

/// A listed file, which is read when its text is asked for.
struct FileOnDisk<'a> {
    entry: &'a ListedFile,
    reading: &'a Reading,
    is_generated: bool,
}

impl<'a> FileOnDisk<'a> {
    /// A file that was packed is not read to tell whether it is generated, since it is reported anyway if it has changed.
    fn new(entry: &'a ListedFile, reading: &'a Reading, is_packed: bool) -> Self {
        let without_redaction = || Reading { keep_secrets: true, ..reading.clone() };
        let is_generated = !is_packed && decoded(entry, &without_redaction()).is_some_and(|source| source.is_generated);
        Self { entry, reading, is_generated }
    }
}

fn decoded(entry: &ListedFile, reading: &Reading) -> Option<Source> {
    source::decode(entry, source::read(entry).ok()?, reading).ok()
}

impl TreeFile for FileOnDisk<'_> {
    fn entry(&self) -> &ListedFile {
        self.entry
    }

    fn role(&self) -> Role {
        if self.is_generated { Role::Generated } else { Role::of(&self.entry.path) }
    }

    fn says_it_is_generated(&self) -> bool {
        self.is_generated
    }

    fn text(&self) -> Option<String> {
        Some(decoded(self.entry, self.reading)?.text)
    }
}

impl SourceHashes<'_> {
    /// A fault for each part of the chunk whose file has changed or is gone.
    pub fn changes_in(&self, chunk: &ChunkEntry) -> Vec<Fault> {
        let mut faults = Vec::new();
        for part in &chunk.parts {
            let Some(current_hash) = self.by_path.get(part.path.as_str()) else { continue };
            if current_hash.is_none() {
                faults.push(Fault::Removed { path: part.path.clone() });
            } else if *current_hash != part.hash {
                faults.push(Fault::Outdated { path: part.path.clone() });
            }
        }
        faults
    }

    /// Whether one of the chunks holds any of this file.
    pub fn is_packed(&self, path: &str) -> bool {
        self.by_path.contains_key(path)
    }

    /// The packed files that can still be read, in order.
    pub fn existing_paths(&self) -> impl Iterator<Item = &str> {
        self.by_path.iter().filter(|(_, hash)| hash.is_some()).map(|(path, _)| *path)
    }
}

fn hash_of_file(location: &Path) -> Option<String> {
    let bytes = source::read_path(location).ok()?;
    Some(hash_of(&bytes))
}
