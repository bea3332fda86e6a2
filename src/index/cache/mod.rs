//! Keeps what was worked out about a tree between runs.
//!
//! The cache is content-addressed: a value's key is a hash of all that the value depends on, so a stored value is never
//! out of date. It is read in place, and a run reads only the values that it asks for. It cannot fail a run: whatever
//! cannot be read or written is just worked out again.
//!
//! Each kind of value has a `log`, to which new values are appended. The word index has files of its own, and keeps them
//! through [`Cache::write_file`]. `folder` bounds the size of all the trees' files together.

mod folder;
mod log;
mod stored_bytes;

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use rkyv::api::high::{HighSerializer, HighValidator};
use rkyv::bytecheck::CheckBytes;
use rkyv::de::Pool;
use rkyv::rancor::{Failure, Strategy};
use rkyv::ser::allocator::ArenaHandle;
use rkyv::util::AlignedVec;
use rkyv::{Archive, Deserialize, Serialize};
use rustc_hash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh3::xxh3_64;

use self::folder::EXTENSION;
pub use self::folder::{CACHE_CAP, cache_usage, clear_cache, default_cache_dir};
use self::log::{Log, LogEntry};
pub(super) use self::stored_bytes::StoredBytes;
use crate::base::files::{Durability, Readers, create_private_folder, hex, write_atomically};

/// The size of the cache is checked when a run first writes to it, and then after each time this much is written.
const BYTES_BETWEEN_EVICTIONS: usize = 64 << 20;
/// What the names of a log's two files end in.
const KEYS_ENDING: &str = "-keys";
const VALUES_ENDING: &str = "-values";

/// A hash of all that a value depends on, besides this build and the settings of its [`Cache`].
pub(crate) type CacheKey = u64;

/// A value that the cache can hold. The bounds say that rkyv can write it, validate it and read it back.
///
/// All the code that makes it must be in the folders that `build/cache_version.rs` lists. Otherwise a build that
/// changes that code would trust the values of the build before.
pub(crate) trait Cached:
    Send
    + Sync
    + Sized
    + 'static
    + Archive<Archived: for<'a> CheckBytes<HighValidator<'a, Failure>> + Deserialize<Self, Strategy<Pool, Failure>>>
    + for<'a> Serialize<HighSerializer<AlignedVec, ArenaHandle<'a>, Failure>>
{
    /// A word for this kind of value, which is part of its files' names.
    const KIND: &str;
}

/// The cache of one tree under one set of settings.
pub(crate) struct Cache {
    /// Without a folder, nothing is read or written.
    folder: Option<PathBuf>,
    /// What the name of each of the tree's files starts with. It is a hash of this build, the settings and the root.
    prefix: String,
    /// The logs that have been opened, by their kind.
    logs: Mutex<FxHashMap<&'static str, Arc<Log>>>,
    written_bytes: AtomicUsize,
}

impl Cache {
    /// `settings` must spell out all that the cached values depend on, besides their keys and this build.
    pub(super) fn new(folder: Option<&Path>, root: &Path, settings: &str) -> Self {
        let key_parts = [env!("CODEBALE_BUILD").as_bytes(), settings.as_bytes(), root.as_os_str().as_encoded_bytes()];
        Self {
            folder: folder.map(Path::to_owned),
            prefix: format!("{}-", hex(xxh3_64(&key_parts.concat()))),
            logs: Mutex::default(),
            written_bytes: AtomicUsize::new(0),
        }
    }

    pub(super) fn get<T: Cached>(&self, key: CacheKey) -> Option<T> {
        decode(&self.log(T::KIND)?.get(key)?)
    }

    /// The value that is stored under a key, or else the one that `make` gives, which is then stored.
    pub fn get_or_make<T: Cached, E>(&self, key: CacheKey, make: impl FnOnce() -> Result<T, E>) -> Result<T, E> {
        if let Some(stored) = self.get(key) {
            return Ok(stored);
        }
        let value = make()?;
        self.put_all([(key, &value)]);
        Ok(value)
    }

    /// Reads all the values of a kind at once, which is quicker if they are small and nearly all are wanted.
    pub(super) fn load_all<T: Cached>(&self) -> impl Fn(CacheKey) -> Option<T> + Sync + use<T> {
        let log = self.open_log(T::KIND).map(Log::in_memory);
        move |key| decode(&log.as_ref()?.get(key)?)
    }

    /// Stores some values with one write.
    pub(super) fn put_all<'v, T: Cached>(&self, values: impl IntoIterator<Item = (CacheKey, &'v T)>) {
        if self.folder.is_none() {
            return;
        }
        let mut archives = Vec::new();
        for (key, value) in values {
            if let Ok(archive) = rkyv::to_bytes::<Failure>(value) {
                archives.push((key, archive));
            }
        }
        let entries: Vec<LogEntry<'_>> = archives.iter().map(|(key, bytes)| LogEntry { key: *key, bytes }).collect();
        if !entries.is_empty()
            && self.prepare_to_write(entries.iter().map(|entry| entry.bytes.len()).sum())
            && let Some(log) = self.log(T::KIND)
        {
            log.append(&entries);
        }
    }

    /// Rewrites each log that consists mostly of values with other keys than these, which are those of edited files.
    /// It must be called before any value is asked for.
    pub(super) fn compact(&self, live_keys: &FxHashSet<CacheKey>) {
        for name in self.file_names() {
            if let Some(kind) = name.strip_suffix(KEYS_ENDING)
                && let Some(log) = self.open_log(kind)
            {
                log.compact(live_keys);
            }
        }
    }

    fn log(&self, kind: &'static str) -> Option<Arc<Log>> {
        let mut logs = self.logs.lock().unwrap_or_else(PoisonError::into_inner);
        if !logs.contains_key(kind) {
            logs.insert(kind, Arc::new(self.open_log(kind)?));
        }
        Some(Arc::clone(&logs[kind]))
    }

    fn open_log(&self, kind: &str) -> Option<Log> {
        let keys = self.location(&format!("{kind}{KEYS_ENDING}"))?;
        let values = self.location(&format!("{kind}{VALUES_ENDING}"))?;
        Some(Log::open(keys, values))
    }

    // Whole files. Their names are without the tree's prefix and the extension.

    /// The names of the tree's files, in order.
    pub(super) fn file_names(&self) -> Vec<String> {
        let Some(Ok(entries)) = self.folder.as_ref().map(fs::read_dir) else { return Vec::new() };
        let mut names = Vec::new();
        for entry in entries.flatten() {
            let full_name = entry.file_name();
            let name = full_name.to_str().and_then(|name| name.strip_prefix(&self.prefix)?.strip_suffix(EXTENSION));
            names.extend(name.map(str::to_owned));
        }
        names.sort_unstable();
        names
    }

    pub(super) fn open_file(&self, name: &str) -> Option<StoredBytes> {
        StoredBytes::open(&self.location(name)?)
    }

    /// Stores some bytes, and gives a way to read them. They stay in memory only if they could not be stored.
    pub(super) fn write_file(&self, name: &str, bytes: Vec<u8>) -> StoredBytes {
        if self.prepare_to_write(bytes.len())
            && let Some(location) = self.location(name)
            && write_atomically(&location, &bytes, Readers::OnlyOwner, Durability::Disposable).is_ok()
            && let Some(stored) = StoredBytes::open(&location)
        {
            return stored;
        }
        StoredBytes::Memory(bytes)
    }

    pub(super) fn remove_file(&self, name: &str) {
        if let Some(location) = self.location(name) {
            // Another run may have removed it already.
            let _ = fs::remove_file(location);
        }
    }

    fn location(&self, name: &str) -> Option<PathBuf> {
        Some(self.folder.as_ref()?.join(format!("{}{name}{EXTENSION}", self.prefix)))
    }

    /// Makes the folder, and room in it for this many more bytes. Says whether there is a folder to write to.
    fn prepare_to_write(&self, length: usize) -> bool {
        let Some(folder) = &self.folder else { return false };
        let before = self.written_bytes.fetch_add(length, Ordering::Relaxed);
        let is_check_due =
            before == 0 || before / BYTES_BETWEEN_EVICTIONS != (before + length) / BYTES_BETWEEN_EVICTIONS;
        if is_check_due {
            folder::evict_other_trees(folder, &self.prefix, length as u64);
        }
        // Only its owner may enter it, since it holds names and signatures from their code.
        folder.is_dir() || create_private_folder(folder).is_ok()
    }
}

fn decode<T: Cached>(archive: &[u8]) -> Option<T> {
    rkyv::from_bytes::<T, Failure>(archive).ok()
}
