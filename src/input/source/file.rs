//! Reads a file's bytes. Anything but a regular file is refused, so that a FIFO or a device cannot make a run wait.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use crate::input::walk::{ListedFile, SkipReason, open_regular};

/// The size in bytes above which a file is skipped, which is 32 MiB.
pub const MAX_FILE_SIZE: u64 = 32 * 1024 * 1024;

/// A file's bytes, as they are now.
pub fn read(entry: &ListedFile) -> Result<Vec<u8>, SkipReason> {
    read_at_most(&entry.location, MAX_FILE_SIZE)
}

/// The bytes of a file that may be of any size, as codebale's own files may.
pub(crate) fn read_path(location: &Path) -> Result<Vec<u8>, SkipReason> {
    read_at_most(location, u64::MAX)
}

fn read_at_most(location: &Path, size_limit: u64) -> Result<Vec<u8>, SkipReason> {
    let (file, size) = open_regular(location).map_err(|cause| SkipReason::of(&cause))?;
    if size > size_limit {
        return Err(SkipReason::TooLarge);
    }
    let bytes = read_whole(file, size as usize, size_limit).map_err(|cause| SkipReason::of(&cause))?;
    if bytes.len() as u64 > size_limit {
        return Err(SkipReason::TooLarge);
    }
    Ok(bytes)
}

/// Takes one system call, where `read_to_end` takes several: a read that has room for one byte more than the file's
/// size, and gives just that size, has reached the end.
fn read_whole(mut file: File, size: usize, size_limit: u64) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; size + 1];
    let count = file.read(&mut bytes)?;
    bytes.truncate(count);
    if count != size {
        // The file may have grown since it was opened. Reading past the limit is enough to show that.
        file.take(size_limit.saturating_add(1)).read_to_end(&mut bytes)?;
    }
    Ok(bytes)
}
