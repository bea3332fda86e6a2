//! The cache's folder: where it is, who may read it, and how large it grows.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::base::error::{Error, Result};
use crate::base::files::TEMPORARY_PREFIX;

/// Past this many bytes, the files of other trees that were used longest ago are removed.
pub const CACHE_CAP: u64 = 1 << 30;

/// The user can name any folder as the cache, so only files that end in this are ever counted or removed.
pub(super) const EXTENSION: &str = ".codebale-cache";

/// What a cache folder holds.
#[derive(Debug, Default, serde::Serialize)]
pub struct CacheUsage {
    /// The number of files.
    pub files: usize,
    /// Their size.
    pub bytes: u64,
}

/// One of the cache's files. These sort by their last use, oldest first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct CacheFile {
    last_used: Option<SystemTime>,
    size: u64,
    location: PathBuf,
}

/// `$CODEBALE_CACHE_DIR`, or else `codebale` in the user's cache folder.
pub fn default_cache_dir() -> Option<PathBuf> {
    if let Some(chosen) = std::env::var_os("CODEBALE_CACHE_DIR")
        && !chosen.is_empty()
    {
        return Some(PathBuf::from(chosen));
    }
    Some(dirs::cache_dir()?.join("codebale"))
}

/// Measures a cache folder.
pub fn cache_usage(folder: &Path) -> CacheUsage {
    let files = cache_files(folder);
    CacheUsage { files: files.len(), bytes: files.iter().map(|file| file.size).sum() }
}

/// Removes the cache's files from a folder, and leaves all others.
pub fn clear_cache(folder: &Path) -> Result<()> {
    for file in cache_files(folder) {
        fs::remove_file(&file.location).map_err(Error::at(&file.location))?;
    }
    Ok(())
}

/// Removes the files that were used longest ago, until the rest and `incoming_bytes` more fit in [`CACHE_CAP`].
///
/// No file whose name has `own_prefix` is removed. A tree that needs more than the cap would otherwise push out its own
/// entries on every run, and never be quick.
pub(super) fn evict_other_trees(folder: &Path, own_prefix: &str, incoming_bytes: u64) {
    let mut files = cache_files(folder);
    let mut total_size = incoming_bytes + files.iter().map(|file| file.size).sum::<u64>();
    files.sort_unstable();
    for file in files {
        if total_size <= CACHE_CAP {
            return;
        }
        let name = file.location.file_name().unwrap_or_default().to_string_lossy();
        if !name.starts_with(own_prefix) {
            // Another run may have removed it already.
            let _ = fs::remove_file(&file.location);
            total_size -= file.size;
        }
    }
}

/// A run that is killed while it writes leaves a temporary file, which counts as the cache's too.
fn is_cache_file(name: &str) -> bool {
    name.ends_with(EXTENSION) || name.starts_with(TEMPORARY_PREFIX)
}

/// The cache's files in a folder. Whatever cannot be read is passed over.
fn cache_files(folder: &Path) -> Vec<CacheFile> {
    let Ok(entries) = fs::read_dir(folder) else { return Vec::new() };
    let mut files = Vec::new();
    for entry in entries.flatten() {
        if !is_cache_file(&entry.file_name().to_string_lossy()) {
            continue;
        }
        let Ok(metadata) = entry.metadata() else { continue };
        // Some file systems do not record when a file was read.
        let last_used = metadata.accessed().ok().max(metadata.modified().ok());
        files.push(CacheFile { last_used, size: metadata.len(), location: entry.path() });
    }
    files
}
