//! The one way that codebale replaces a file, and the hash by which it knows a file's content.

use std::fs::{self, File};
use std::io::{self, Write};
#[cfg(unix)]
use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};
use std::path::Path;

/// What codebale's manifests and conversation files have in their field `generator`, by which it knows them as its own.
pub const GENERATOR: &str = "codebale";

/// A file has this prefix until all of it is written. The walk knows such a file for codebale's own.
pub const TEMPORARY_PREFIX: &str = ".codebale-";

/// Who may read a new file.
#[derive(Clone, Copy, PartialEq)]
pub enum Readers {
    /// Whoever the user's umask allows.
    Anyone,
    OnlyOwner,
    /// Those who could read the file that it stands in for.
    Exactly(Access),
}

/// A file's mode and its owners. They are zero on a system that has no such things.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Access {
    mode: u32,
    user: u32,
    group: u32,
}

#[cfg(unix)]
impl Access {
    pub fn of(metadata: &fs::Metadata) -> Self {
        Self { mode: metadata.mode() & 0o7777, user: metadata.uid(), group: metadata.gid() }
    }

    fn give_to(self, file: &File) -> io::Result<()> {
        // Only the superuser may give a file away, but anyone may choose among their own groups. A file that cannot
        // have its old owners belongs to whoever wrote it, as it does after git or an editor has.
        let _ = fchown(file, None, Some(self.group));
        let _ = fchown(file, Some(self.user), None);
        file.set_permissions(fs::Permissions::from_mode(self.mode))
    }
}

#[cfg(not(unix))]
impl Access {
    pub fn of(_metadata: &fs::Metadata) -> Self {
        Self::default()
    }

    fn give_to(self, _file: &File) -> io::Result<()> {
        Ok(())
    }
}

/// How sure it must be that a new file outlasts a loss of power.
#[derive(Clone, Copy, PartialEq)]
pub enum Durability {
    /// The file can be made again at no cost, as a cache's can. The old one is removed first, because renaming over a
    /// file makes ext4 flush the new one.
    Disposable,
    /// The system writes the file when it sees fit.
    Ordinary,
    /// The file is on disk before it gets its name.
    Synced,
}

/// Writes a file under a temporary name in its folder and then renames it, so that no reader sees a part of it. A
/// link at `path` is replaced, and not written through.
pub fn write_atomically(path: &Path, bytes: &[u8], readers: Readers, durability: Durability) -> io::Result<()> {
    let folder = match path.parent() {
        Some(parent) if !parent.as_os_str().is_empty() => parent,
        _ => Path::new("."),
    };
    let mut builder = tempfile::Builder::new();
    builder.prefix(TEMPORARY_PREFIX);
    let mut temporary = match readers {
        Readers::Anyone => builder.make_in(folder, |path| File::create_new(path))?,
        Readers::OnlyOwner | Readers::Exactly(_) => builder.tempfile_in(folder)?,
    };
    temporary.write_all(bytes)?;
    if let Readers::Exactly(access) = readers {
        access.give_to(temporary.as_file())?;
    }
    match durability {
        Durability::Disposable => {
            // If the old file stays, the rename replaces it all the same.
            let _ = fs::remove_file(path);
        }
        Durability::Ordinary => {}
        Durability::Synced => temporary.as_file().sync_all()?,
    }
    temporary.persist(path)?;
    Ok(())
}

/// Makes a folder that only its owner may enter, with those above it, unless it is there.
pub fn create_private_folder(folder: &Path) -> io::Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)
}

/// A hash (XXH3) that tells whether some bytes have changed.
pub fn fingerprint(bytes: &[u8]) -> u64 {
    xxhash_rust::xxh3::xxh3_64(bytes)
}

/// A hash as manifests and the names of files spell it.
pub fn hex(hash: u64) -> String {
    format!("{hash:016x}")
}
