//! A file that is to be read.

use std::fs::{File, Metadata};
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// A regular file that no rule left out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ListedFile {
    /// Relative to the root, with `/`. A byte that is not UTF-8 is spelled `\xNN`, so no two files share a path.
    pub path: String,
    /// Where to read it.
    pub location: PathBuf,
    /// Its state when it was listed.
    pub stamp: Stamp,
    /// The user named this very file, so it is skipped only if it is binary or too large.
    pub named: bool,
}

/// What one `stat` says of a file. While the stamp stays the same, so does the content.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, rkyv::Archive, rkyv::Serialize, rkyv::Deserialize)]
pub struct Stamp {
    /// In bytes.
    pub size: u64,
    /// When the content last changed, in nanoseconds since 1970.
    pub modified_ns: i64,
    /// When the inode last changed, which no program can set back. Zero where there is no such time.
    pub changed_ns: i64,
    /// Zero where there are no inodes.
    pub inode: u64,
}

impl Stamp {
    /// Whether any change to the file from now on is sure to change its stamp. It is not if it could fall in the same
    /// tick of the file system's clock as the last one. Git calls such a file "racily clean".
    pub fn is_settled(&self) -> bool {
        is_older_than_a_tick(self.modified_ns) && is_older_than_a_tick(self.changed_ns)
    }
}

/// A time without a fraction is taken to come from a clock that keeps whole seconds.
fn is_older_than_a_tick(time_ns: i64) -> bool {
    const SECOND_NS: i64 = 1_000_000_000;
    /// Longer than a tick of a file system's clock that keeps fractions of a second.
    const FINE_TICK_NS: i64 = SECOND_NS / 20;
    /// Longer than a tick of a clock that keeps whole seconds. FAT's ticks every two.
    const COARSE_TICK_NS: i64 = 3 * SECOND_NS;

    let now_ns = SystemTime::now().duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default().as_nanos() as i64;
    let tick_ns = if time_ns % SECOND_NS == 0 { COARSE_TICK_NS } else { FINE_TICK_NS };
    now_ns.saturating_sub(time_ns) > tick_ns
}

impl From<&Metadata> for Stamp {
    #[cfg(unix)]
    fn from(metadata: &Metadata) -> Self {
        use std::os::unix::fs::MetadataExt;
        Self {
            size: metadata.len(),
            modified_ns: in_nanoseconds(metadata.mtime(), metadata.mtime_nsec()),
            changed_ns: in_nanoseconds(metadata.ctime(), metadata.ctime_nsec()),
            inode: metadata.ino(),
        }
    }

    #[cfg(not(unix))]
    fn from(metadata: &Metadata) -> Self {
        let modified = metadata.modified().unwrap_or(std::time::UNIX_EPOCH);
        let since_1970 = modified.duration_since(std::time::UNIX_EPOCH).unwrap_or_default();
        Self { size: metadata.len(), modified_ns: since_1970.as_nanos() as i64, ..Self::default() }
    }
}

/// A file can claim any time at all. One that does not fit wraps around, and so still differs from its neighbours.
#[cfg(unix)]
fn in_nanoseconds(seconds: i64, nanoseconds: i64) -> i64 {
    seconds.wrapping_mul(1_000_000_000).wrapping_add(nanoseconds)
}

/// Opens a file and gives its size. Anything but a regular file is `InvalidInput`; a FIFO does not block.
pub(crate) fn open_regular(location: &Path) -> io::Result<(File, u64)> {
    let mut options = File::options();
    #[cfg(unix)]
    {
        // Without this flag, opening a FIFO waits for a writer.
        std::os::unix::fs::OpenOptionsExt::custom_flags(&mut options, libc::O_NONBLOCK);
    }
    let file = options.read(true).open(location)?;
    let metadata = file.metadata()?;
    if !metadata.is_file() {
        return Err(io::Error::new(io::ErrorKind::InvalidInput, "not a regular file"));
    }
    Ok((file, metadata.len()))
}
