//! Reads a part of one of the cache's files.
//!
//! The files are read by offset, and are not mapped into memory. A process is killed if it touches a mapped page of a
//! file that has since been cut short, and a read only fails.

use std::borrow::Cow;
use std::fs::File;
use std::io;
use std::path::Path;

use crate::input::walk::open_regular;

/// Bytes that any number of threads can read at once. Whoever reads them must check them, since a file may be damaged
/// at any time.
pub(in crate::index) enum StoredBytes {
    File { file: File, length: u64 },
    Memory(Vec<u8>),
}

impl StoredBytes {
    pub(super) fn open(location: &Path) -> Option<Self> {
        let (file, length) = open_regular(location).ok()?;
        Some(Self::File { file, length })
    }

    /// The number of bytes when the file was opened.
    pub fn length(&self) -> u64 {
        match self {
            Self::File { length, .. } => *length,
            Self::Memory(bytes) => bytes.len() as u64,
        }
    }

    /// Gives `None` unless all of the range is there, so a damaged length never leads to a huge allocation.
    pub fn read(&self, offset: u64, length: u64) -> Option<Cow<'_, [u8]>> {
        let end = offset.checked_add(length)?;
        if end > self.length() {
            return None;
        }
        match self {
            Self::Memory(bytes) => Some(Cow::Borrowed(&bytes[offset as usize..end as usize])),
            Self::File { file, .. } => {
                let mut bytes = vec![0; usize::try_from(length).ok()?];
                read_at(file, &mut bytes, offset).ok()?;
                Some(Cow::Owned(bytes))
            }
        }
    }

    pub fn read_all(&self) -> Option<Cow<'_, [u8]>> {
        self.read(0, self.length())
    }
}

#[cfg(unix)]
fn read_at(file: &File, bytes: &mut [u8], offset: u64) -> io::Result<()> {
    std::os::unix::fs::FileExt::read_exact_at(file, bytes, offset)
}

/// A read that falls short leaves zeros, which the reader's checksum finds.
#[cfg(windows)]
fn read_at(file: &File, bytes: &mut [u8], offset: u64) -> io::Result<()> {
    std::os::windows::fs::FileExt::seek_read(file, bytes, offset).map(drop)
}
