//! Records all that a walk looks at, as a watch if that is possible, and otherwise as a premise.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;

use super::premise::Premise;
use super::watches::Watches;
use crate::git;
use crate::input::walk::folder::{Coverage, Folder};
use crate::input::walk::observer::Observer;
use crate::input::walk::work_tree::{common_folder, git_folder};

pub(super) struct Dependencies {
    pub watches: Watches,
    /// Those about the tree's own files and links. Each bears only on its path, or on the folder that it marks.
    premises: Mutex<Vec<Premise>>,
    /// Those about repositories, which may bear on any path.
    git_premises: Mutex<Vec<Premise>>,
    /// The folders that are wholly in scope and are not skipped, by their locations.
    folders: Mutex<FxHashMap<OsString, EnteredFolder>>,
}

#[derive(Clone)]
pub(super) enum EnteredFolder {
    /// It has what is needed to judge a child that is no target and leads to none.
    Ordinary(Arc<Folder<'static>>),
    /// Whether one of its children is codebale's own depends on the others.
    HoldsPack,
}

impl Dependencies {
    pub fn new(watches: Watches) -> Self {
        Self { watches, premises: Mutex::default(), git_premises: Mutex::default(), folders: Mutex::default() }
    }

    /// The paths that have changed, by events or by premises. It gives nothing if any path may have.
    pub fn take_changes(&mut self) -> Option<BTreeSet<PathBuf>> {
        let mut changed = self.watches.take_changes()?;
        if !lock(&self.git_premises).iter().all(Premise::holds) {
            return None;
        }
        for premise in lock(&self.premises).iter().filter(|premise| !premise.holds()) {
            changed.insert(premise.location.clone());
        }
        Some(changed)
    }

    /// Whether some premise about a file or a link is at this path or under it.
    pub fn has_premise_within(&self, location: &Path) -> bool {
        lock(&self.premises).iter().any(|premise| is_within(&premise.location, location))
    }

    pub fn has_git_premise_within(&self, location: &Path) -> bool {
        lock(&self.git_premises).iter().any(|premise| is_within(&premise.location, location))
    }

    pub fn folder_holding(&self, location: &Path) -> Option<EnteredFolder> {
        lock(&self.folders).get(location.parent()?.as_os_str()).cloned()
    }

    /// Forgets the folders and the premises at this path and under it, before it is judged again.
    pub fn forget(&self, location: &Path) {
        lock(&self.premises).retain(|premise| !is_within(&premise.location, location));
        let mut folders = lock(&self.folders);
        if folders.contains_key(location.as_os_str()) {
            folders.retain(|folder, _| !is_within(Path::new(folder), location));
        }
    }

    fn add(&self, premise: Premise) {
        lock(&self.premises).push(premise);
    }

    fn add_git_file(&self, file: &Path) {
        let premise = Premise::content_of(file);
        lock(&self.git_premises).push(premise);
    }
}

impl Observer for Dependencies {
    fn before_listing(&self, folder: &Path) {
        // A folder that may not be read cannot be watched, but its stamp changes with the names in it.
        if self.watches.watch_folder(folder).is_err() {
            self.add(Premise::content_of(folder));
        }
    }

    fn before_stamping(&self, file: &Path) {
        if self.watches.watch_file(file).is_err() {
            self.add(Premise::content_of(file));
        }
    }

    fn before_reading(&self, file: &Path) {
        self.add(Premise::content_of(file));
    }

    fn before_reading_excludes(&self, file: &Path) {
        self.add_git_file(file);
    }

    fn before_following(&self, link: &Path) {
        self.add(Premise::target_of(link));
    }

    fn before_examining_work_tree(&self, folder: &Path) {
        let premise = Premise::work_tree_at(folder);
        lock(&self.git_premises).push(premise);
    }

    fn before_running_git(&self, top: &Path) {
        let own_folder = git_folder(top);
        // `HEAD` is here because a file of settings can be included for one branch only.
        for name in ["index", "HEAD", "config.worktree"] {
            self.add_git_file(&own_folder.join(name));
        }
        self.add_git_file(&common_folder(top).join("config"));
        for file in git::config_files(top) {
            self.add_git_file(&file);
        }
    }

    fn entered(&self, folder: &Folder<'_>, holds_pack: bool) {
        if folder.coverage == Coverage::OnlyTargets {
            return;
        }
        let entered =
            if holds_pack { EnteredFolder::HoldsPack } else { EnteredFolder::Ordinary(without_targets(folder)) };
        lock(&self.folders).insert(folder.location.clone().into(), entered);
    }
}

fn without_targets(folder: &Folder<'_>) -> Arc<Folder<'static>> {
    Arc::new(Folder {
        location: folder.location.clone(),
        targets: &[],
        coverage: folder.coverage,
        built_in_skips: folder.built_in_skips,
        inclusion: folder.inclusion,
        rules: Arc::clone(&folder.rules),
    })
}

/// The bytes are compared first, which rules out most paths far sooner than their names do.
fn is_within(location: &Path, outer: &Path) -> bool {
    location.as_os_str().as_encoded_bytes().starts_with(outer.as_os_str().as_encoded_bytes())
        && location.starts_with(outer)
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
