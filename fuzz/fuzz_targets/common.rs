use std::sync::LazyLock;

use codebale::Index;
use tempfile::TempDir;

/// An index of one file. Nothing if the file is skipped, as a binary one is.
pub fn index(extension: &str, bytes: &[u8]) -> Option<Index> {
    static FOLDER: LazyLock<TempDir> = LazyLock::new(|| TempDir::new().unwrap());
    let path = FOLDER.path().join(format!("file.{extension}"));
    std::fs::write(&path, bytes).unwrap();
    Index::of(path).ok()
}
