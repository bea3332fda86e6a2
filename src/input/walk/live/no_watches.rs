//! Stands in for `watches.rs` on a system whose events may come after the change has ended, as macOS's do.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};

/// There is no value of this type, so only `new` can be called.
pub(super) enum Watches {}

impl Watches {
    pub fn new() -> Option<Self> {
        None
    }

    pub fn are_trusted(&self) -> bool {
        match *self {}
    }

    pub fn watch_folder(&self, _folder: &Path) -> io::Result<()> {
        match *self {}
    }

    pub fn watch_file(&self, _file: &Path) -> io::Result<()> {
        match *self {}
    }

    pub fn is_watched(&self, _folder: &Path) -> bool {
        match *self {}
    }

    pub fn take_changes(&mut self) -> Option<BTreeSet<PathBuf>> {
        match *self {}
    }

    pub fn start_anew(&mut self) {
        match *self {}
    }

    pub fn drop_unrenewed(&mut self) {
        match *self {}
    }
}
