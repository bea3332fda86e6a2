//! Advisory locks on a folder, which keep two runs of codebale from working in it at once.

use std::fs::File;
use std::path::Path;

/// A lock that is held until it is dropped.
///
/// Some file systems cannot lock a folder. The run then goes on without a lock, because the chunks' hashes still
/// reveal a pack that two runs have mixed.
pub(crate) struct FolderLock {
    _handle: Option<File>,
}

impl FolderLock {
    /// Waits until no run is writing to the folder. Other readers may hold the lock too.
    pub fn shared(folder: &Path) -> Self {
        Self { _handle: open_folder(folder).filter(|handle| handle.lock_shared().is_ok()) }
    }

    /// Waits until no other run is reading or writing the folder.
    pub fn exclusive(folder: &Path) -> Self {
        Self { _handle: open_folder(folder).filter(|handle| handle.lock().is_ok()) }
    }
}

fn open_folder(folder: &Path) -> Option<File> {
    // The path could be that of a FIFO, and opening one would block.
    if !folder.is_dir() {
        return None;
    }
    File::open(folder).ok()
}
