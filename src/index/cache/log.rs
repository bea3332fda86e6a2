//! An append-only store of values by key, in the manner of Bitcask.
//!
//! A log is two files. One holds the values, one after another. The other holds a record of fixed size for each value,
//! with its key, its place and its checksum, and is read whole when the log is opened. So an edit appends one value,
//! and a run reads only the values that it needs.
//!
//! There is no lock. Several runs may append at once, and a file may be cut short or replaced at any time. The worst
//! that can come of it is a record that points at the wrong bytes, and those then fail their checksum.

use std::borrow::Cow;
use std::fs::{self, File};
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use rustc_hash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{CacheKey, StoredBytes};

/// A record is four numbers of eight bytes: the key, and the three fields of a [`ValuePlace`].
const RECORD_BYTES: usize = 32;
/// A log is not worth compacting to gain less than this.
const LEAST_BYTES_TO_RECLAIM: u64 = 256 << 10;
/// Compaction holds this many values in memory at a time.
const VALUES_COPIED_AT_ONCE: usize = 256;

pub(super) struct Log {
    keys_location: PathBuf,
    values_location: PathBuf,
    /// The values that were there when the log was opened. Of several with one key, it has the last.
    places: FxHashMap<CacheKey, ValuePlace>,
    values: Option<StoredBytes>,
    /// The files are opened for writing when the first value is appended.
    writer: Mutex<Option<LogWriter>>,
}

#[derive(Clone, Copy)]
struct ValuePlace {
    offset: u64,
    length: u64,
    checksum: u64,
}

pub(super) struct LogEntry<'a> {
    pub key: CacheKey,
    pub bytes: &'a [u8],
}

struct LogWriter {
    keys: File,
    values: File,
    /// The values that this run has appended, which a run that lives long may ask for again.
    places: FxHashMap<CacheKey, ValuePlace>,
}

impl ValuePlace {
    fn read_checked(self, key: CacheKey, values: &StoredBytes) -> Option<Cow<'_, [u8]>> {
        let bytes = values.read(self.offset, self.length)?;
        if checksum(key, &bytes) == self.checksum { Some(bytes) } else { None }
    }
}

impl Log {
    /// A log whose files are missing is empty.
    pub fn open(keys_location: PathBuf, values_location: PathBuf) -> Self {
        // A record is written after its value, so reading the records first finds none whose value is not there yet.
        let places = read_places(&keys_location).unwrap_or_default();
        let values = StoredBytes::open(&values_location);
        Self { keys_location, values_location, places, values, writer: Mutex::default() }
    }

    /// The same log, with all its values read at once.
    pub fn in_memory(self) -> Self {
        let bytes = self.values.as_ref().and_then(StoredBytes::read_all).map(Cow::into_owned);
        Self { values: bytes.map(StoredBytes::Memory), ..self }
    }

    pub fn get(&self, key: CacheKey) -> Option<Cow<'_, [u8]>> {
        self.get_from_earlier_runs(key).or_else(|| self.get_appended(key).map(Cow::Owned))
    }

    fn get_from_earlier_runs(&self, key: CacheKey) -> Option<Cow<'_, [u8]>> {
        self.places.get(&key)?.read_checked(key, self.values.as_ref()?)
    }

    /// The file has grown since the log was opened, so it is opened again.
    fn get_appended(&self, key: CacheKey) -> Option<Vec<u8>> {
        let place = *self.writer.lock().unwrap_or_else(PoisonError::into_inner).as_ref()?.places.get(&key)?;
        Some(place.read_checked(key, &StoredBytes::open(&self.values_location)?)?.into_owned())
    }

    /// A failure is ignored, since it only costs some time later.
    pub fn append(&self, entries: &[LogEntry<'_>]) {
        let mut writer = self.writer.lock().unwrap_or_else(PoisonError::into_inner);
        if writer.is_none() {
            *writer = LogWriter::open(&self.keys_location, &self.values_location).ok();
        }
        if let Some(writer) = writer.as_mut() {
            let _ = writer.append(entries);
        }
    }

    /// If the values with these keys take under half of the log, this starts a new log with only them.
    pub fn compact(self, live_keys: &FxHashSet<CacheKey>) {
        let Some(values) = &self.values else { return };
        let kept: Vec<CacheKey> = self.places.keys().copied().filter(|key| live_keys.contains(key)).collect();
        let kept_bytes = kept.iter().map(|key| self.places[key].length).fold(0, u64::saturating_add);
        let dead_bytes = values.length().saturating_sub(kept_bytes);
        if dead_bytes < kept_bytes.max(LEAST_BYTES_TO_RECLAIM) {
            return;
        }
        // The old values can still be read through the file that is open.
        if fs::remove_file(&self.keys_location).is_err() || fs::remove_file(&self.values_location).is_err() {
            return;
        }
        for keys in kept.chunks(VALUES_COPIED_AT_ONCE) {
            let found: Vec<_> = keys.iter().filter_map(|&key| Some((key, self.get(key)?))).collect();
            let entries: Vec<LogEntry<'_>> = found.iter().map(|(key, bytes)| LogEntry { key: *key, bytes }).collect();
            self.append(&entries);
        }
    }
}

impl LogWriter {
    fn open(keys_location: &Path, values_location: &Path) -> io::Result<Self> {
        let mut keys = open_to_append(keys_location)?;
        // If the file was cut inside a record, that record is filled up, so that the new ones start where they should.
        let cut_record_bytes = keys.metadata()?.len() as usize % RECORD_BYTES;
        if cut_record_bytes > 0 {
            keys.write_all(&[0; RECORD_BYTES][cut_record_bytes..])?;
        }
        Ok(Self { keys, values: open_to_append(values_location)?, places: FxHashMap::default() })
    }

    fn append(&mut self, entries: &[LogEntry<'_>]) -> io::Result<()> {
        let values: Cow<'_, [u8]> = match entries {
            [only] => only.bytes.into(),
            _ => entries.iter().map(|entry| entry.bytes).collect::<Vec<_>>().concat().into(),
        };
        self.values.write_all(&values)?;
        // Another run may have appended since this one last did, so only the position after the write tells the place.
        let mut offset = self.values.stream_position()?.saturating_sub(values.len() as u64);

        let mut records = Vec::with_capacity(entries.len() * RECORD_BYTES);
        for &LogEntry { key, bytes } in entries {
            let place = ValuePlace { offset, length: bytes.len() as u64, checksum: checksum(key, bytes) };
            for number in [key, place.offset, place.length, place.checksum] {
                records.extend(number.to_le_bytes());
            }
            self.places.insert(key, place);
            offset += place.length;
        }
        self.keys.write_all(&records)
    }
}

fn read_places(keys_location: &Path) -> Option<FxHashMap<CacheKey, ValuePlace>> {
    let file = StoredBytes::open(keys_location)?;
    let bytes = file.read_all()?;
    let (numbers, _) = bytes.as_chunks::<8>();
    let (records, _) = numbers.as_chunks::<4>();
    let mut places = FxHashMap::default();
    places.reserve(records.len());
    for record in records {
        let [key, offset, length, checksum] = record.map(u64::from_le_bytes);
        places.insert(key, ValuePlace { offset, length, checksum });
    }
    Some(places)
}

/// Only the owner may read the file, since it holds names and signatures from their code.
fn open_to_append(location: &Path) -> io::Result<File> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.append(true).create(true).open(location)
}

/// The key is part of the checksum, so that a value is never taken for that of another key.
fn checksum(key: CacheKey, bytes: &[u8]) -> u64 {
    xxh3_64_with_seed(bytes, key)
}
