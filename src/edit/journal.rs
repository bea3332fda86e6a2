//! Writes a reply's files so that it can be undone, even if the run is killed between two of them.
//!
//! This is a write-ahead log. Before any file changes, the old bytes of all of them are on disk, in one file that only
//! the user can read. It is renamed once the last file is written, and then takes the place of the tree's earlier one.

use std::collections::BTreeSet;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::guard;
use crate::base::error::{Error, Result};
use crate::base::files::{
    Access, Durability, Readers, TEMPORARY_PREFIX, create_private_folder, fingerprint, hex, write_atomically,
};
use crate::base::paths::folders_above;
use crate::input::source::read_path;

const FINISHED: &str = "codebale-undo";
const UNFINISHED: &str = "codebale-applying";
/// A journal holds a user's code with its secrets, so one that is older than this is removed.
const LONGEST_KEPT: Duration = Duration::from_secs(30 * 24 * 60 * 60);
/// The random characters in the name of a temporary file.
const TEMPORARY_NAME_LENGTH: usize = 6;

/// Where [`Editor`](super::Editor) should keep what it needs to undo a reply: `$CODEBALE_STATE_DIR`, or else
/// `codebale` in the user's folder for such state. It is not the cache, which may be cleared at any time.
pub fn default_state_dir() -> Option<PathBuf> {
    if let Some(chosen) = std::env::var_os("CODEBALE_STATE_DIR")
        && !chosen.is_empty()
    {
        return Some(PathBuf::from(chosen));
    }
    Some(dirs::state_dir().or_else(dirs::data_local_dir)?.join("codebale"))
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct SavedFile {
    #[serde(serialize_with = "to_base64", deserialize_with = "from_base64")]
    pub bytes: Vec<u8>,
    pub access: Access,
}

/// What is to happen to one path.
pub(super) struct FileWrite {
    pub path: String,
    pub before: Option<SavedFile>,
    /// Nothing if the file is deleted.
    pub after: Option<Vec<u8>>,
    /// Nothing for a new file.
    pub access: Option<Access>,
}

#[derive(Serialize, Deserialize)]
struct Record {
    /// The hash of the reply.
    reply: u64,
    files: Vec<FileRecord>,
    /// The folders that were made for new files, deepest first.
    new_folders: Vec<String>,
}

#[derive(Serialize, Deserialize)]
struct FileRecord {
    path: String,
    before: Option<SavedFile>,
    /// The hash of its new bytes.
    after: Option<u64>,
}

/// How a file stands to its record.
#[derive(PartialEq)]
enum FileState {
    Before,
    After,
    Changed,
}

/// The record of the last reply that was applied to one tree.
pub(super) struct Journal<'a> {
    root: &'a Path,
    folder: &'a Path,
}

impl<'a> Journal<'a> {
    pub fn new(root: &'a Path, folder: &'a Path) -> Self {
        Self { root, folder }
    }

    /// Whether this reply was the last to be applied, and its files are still as it left them.
    pub fn has_applied(&self, reply: u64) -> bool {
        let Ok(Some(record)) = self.read(FINISHED) else { return false };
        record.reply == reply && record.files.iter().all(|file| self.has_hash(&file.path, file.after))
    }

    /// Fails if a run was killed, and some files are as it left them while others are as it found them.
    pub fn check_not_partly_applied(&self) -> Result<()> {
        let Ok(Some(record)) = self.read(UNFINISHED) else { return Ok(()) };
        let states: Vec<FileState> = record.files.iter().map(|file| self.state_of(file)).collect();
        let is_mixed = states.contains(&FileState::Before) && states.contains(&FileState::After);
        if is_mixed && !states.contains(&FileState::Changed) { Err(Error::PartlyApplied) } else { Ok(()) }
    }

    /// Writes all the files, or puts back those that it has written.
    pub fn apply(&self, reply: u64, writes: &[FileWrite]) -> Result<()> {
        let record = self.record_of(reply, writes)?;
        let unfinished = self.location(UNFINISHED);
        let json = serde_json::to_vec(&record).expect("a record has only strings and numbers");
        create_private_folder(self.folder).map_err(Error::at(self.folder))?;
        write_atomically(&unfinished, &json, Readers::OnlyOwner, Durability::Synced).map_err(Error::at(&unfinished))?;

        // Deletions come last, so that a renamed file is never nowhere.
        let (deletions, others): (Vec<_>, Vec<_>) = writes.iter().partition(|write| write.after.is_none());
        for write in others.into_iter().chain(deletions) {
            if let Err(error) = self.put(&write.path, write.after.as_deref(), write.access) {
                if self.restore(&record).is_ok() {
                    let _ = fs::remove_file(&unfinished);
                }
                return Err(error);
            }
        }
        fs::rename(&unfinished, self.location(FINISHED)).map_err(Error::at(&unfinished))?;
        self.remove_old_journals();
        Ok(())
    }

    /// Puts back the files of the last reply, and gives their paths.
    pub fn undo(&self) -> Result<Vec<String>> {
        let kind = if self.location(UNFINISHED).exists() { UNFINISHED } else { FINISHED };
        let Some(record) = self.read(kind)? else {
            return Err(Error::UndoRefused("no reply has been applied to this tree, or it has been undone".to_owned()));
        };
        if let Some(file) = record.files.iter().find(|file| self.state_of(file) == FileState::Changed) {
            let message = format!("{} has changed since the reply was applied, so nothing is undone", file.path);
            return Err(Error::UndoRefused(message));
        }
        self.remove_temporary_files(&record);
        self.restore(&record)?;
        fs::remove_file(self.location(kind)).map_err(Error::at(self.location(kind)))?;
        Ok(record.files.into_iter().map(|file| file.path).collect())
    }

    /// Fails if a file is no longer as it was when the reply was matched against it.
    fn record_of(&self, reply: u64, writes: &[FileWrite]) -> Result<Record> {
        let mut record = Record { reply, files: Vec::new(), new_folders: Vec::new() };
        for write in writes {
            if !self.has_hash(&write.path, hash_of(write.before.as_ref())) {
                return Err(Error::ChangedUnderReply(write.path.clone()));
            }
            let missing = folders_above(&write.path).filter(|folder| !self.root.join(folder).exists());
            record.new_folders.extend(missing.map(str::to_owned));
            let after = write.after.as_deref().map(fingerprint);
            record.files.push(FileRecord { path: write.path.clone(), before: write.before.clone(), after });
        }
        record.new_folders.sort_by(|a, b| b.cmp(a));
        record.new_folders.dedup();
        Ok(record)
    }

    fn restore(&self, record: &Record) -> Result<()> {
        for file in record.files.iter().filter(|file| self.state_of(file) == FileState::After) {
            let before = file.before.as_ref();
            self.put(&file.path, before.map(|saved| saved.bytes.as_slice()), before.map(|saved| saved.access))?;
        }
        for folder in &record.new_folders {
            // A folder that somebody has put other files in stays.
            let _ = fs::remove_dir(self.root.join(folder));
        }
        Ok(())
    }

    /// Gives a file these bytes, or with none removes it.
    fn put(&self, path: &str, bytes: Option<&[u8]>, access: Option<Access>) -> Result<()> {
        let location = self.root.join(path);
        let Some(bytes) = bytes else { return fs::remove_file(&location).map_err(Error::at(&location)) };
        let folder = location.parent().unwrap_or(self.root);
        fs::create_dir_all(folder).map_err(Error::at(folder))?;
        let readers = access.map_or(Readers::Anyone, Readers::Exactly);
        write_atomically(&location, bytes, readers, Durability::Synced).map_err(Error::at(&location))
    }

    fn state_of(&self, file: &FileRecord) -> FileState {
        if self.has_hash(&file.path, hash_of(file.before.as_ref())) {
            FileState::Before
        } else if self.has_hash(&file.path, file.after) {
            FileState::After
        } else {
            FileState::Changed
        }
    }

    /// With no hash, whether there is no file. A path that now leads through a link has no hash and is not missing.
    fn has_hash(&self, path: &str, hash: Option<u64>) -> bool {
        match guard::normalise(self.root, path).and_then(|path| guard::look_at(self.root, &path)) {
            Ok(Some(_)) => read_path(&self.root.join(path)).is_ok_and(|bytes| Some(fingerprint(&bytes)) == hash),
            Ok(None) => hash.is_none(),
            Err(_) => false,
        }
    }

    fn location(&self, kind: &str) -> PathBuf {
        let name = hex(fingerprint(self.root.as_os_str().as_encoded_bytes()));
        self.folder.join(format!("{name}.{kind}"))
    }

    fn read(&self, kind: &str) -> Result<Option<Record>> {
        let path = self.location(kind);
        let json = match fs::read(&path) {
            Ok(json) => json,
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(None),
            Err(cause) => return Err(Error::Io { path, cause }),
        };
        serde_json::from_slice(&json).map_err(|_| Error::InvalidFile { path, problem: "is damaged".to_owned() })
    }

    /// A run that is killed while it writes a file leaves the temporary one, and so does an undo.
    fn remove_temporary_files(&self, record: &Record) {
        let folders: BTreeSet<&Path> = record.files.iter().filter_map(|file| Path::new(&file.path).parent()).collect();
        for folder in folders {
            let Ok(entries) = fs::read_dir(self.root.join(folder)) else { continue };
            for entry in entries.flatten().filter(is_temporary) {
                let _ = fs::remove_file(entry.path());
            }
        }
    }

    fn remove_old_journals(&self) {
        let Ok(entries) = fs::read_dir(self.folder) else { return };
        for entry in entries.flatten() {
            let is_journal = entry.path().extension().is_some_and(|kind| kind == FINISHED || kind == UNFINISHED);
            let age =
                entry.metadata().and_then(|metadata| metadata.modified()).ok().and_then(|time| time.elapsed().ok());
            if (is_journal || is_temporary(&entry)) && age.is_some_and(|age| age > LONGEST_KEPT) {
                let _ = fs::remove_file(entry.path());
            }
        }
    }
}

fn is_temporary(entry: &fs::DirEntry) -> bool {
    let name = entry.file_name();
    let random_part = name.to_str().and_then(|name| name.strip_prefix(TEMPORARY_PREFIX));
    random_part.is_some_and(|part| part.len() == TEMPORARY_NAME_LENGTH)
}

fn hash_of(file: Option<&SavedFile>) -> Option<u64> {
    file.map(|saved| fingerprint(&saved.bytes))
}

fn to_base64<S: Serializer>(bytes: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&BASE64_STANDARD.encode(bytes))
}

fn from_base64<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<u8>, D::Error> {
    BASE64_STANDARD.decode(String::deserialize(deserializer)?).map_err(serde::de::Error::custom)
}
