//! Settings that any folder may have, which are read when an import first needs them.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use crate::base::paths::folders_above;

pub(super) struct FolderSettings<'a, T> {
    /// A folder that turns out to have no settings holds `None`.
    by_folder: FxHashMap<&'a str, OnceLock<Option<Box<T>>>>,
}

impl<'a, T> FolderSettings<'a, T> {
    pub fn new(folders: &[&'a str]) -> Self {
        Self { by_folder: folders.iter().map(|&folder| (folder, OnceLock::new())).collect() }
    }

    /// The settings of one folder. `read` is called at most once for each folder.
    pub fn of_folder(&self, folder: &str, read: impl Fn(&str) -> Option<T>) -> Option<&T> {
        self.by_folder.get(folder)?.get_or_init(|| read(folder).map(Box::new)).as_deref()
    }

    /// The settings of the innermost folder that holds a path and has any.
    pub fn innermost(&self, path: &str, read: impl Fn(&str) -> Option<T>) -> Option<&T> {
        folders_above(path).find_map(|folder| self.of_folder(folder, &read))
    }
}
