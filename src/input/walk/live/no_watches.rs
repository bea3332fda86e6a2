//! Stands in for `watches.rs` on a system whose events may come after the change has ended, as macOS's do. Nothing is
//! watched and nothing is trusted, so the tree is walked for every request.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};

pub(super) struct Watches;

impl Watches {
    pub fn new() -> Option<Self> {
        Some(Self)
    }

    pub fn are_trusted(&self) -> bool {
        false
    }

    pub fn watch_folder(&self, _folder: &Path) -> io::Result<()> {
        Ok(())
    }

    pub fn watch_file(&self, _file: &Path) -> io::Result<()> {
        Ok(())
    }

    pub fn is_watched(&self, _folder: &Path) -> bool {
        false
    }

    pub fn take_changes(&mut self) -> Option<BTreeSet<PathBuf>> {
        None
    }

    pub fn start_anew(&mut self) {}

    pub fn drop_unrenewed(&mut self) {}
}
