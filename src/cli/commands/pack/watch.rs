//! `pack --watch` packs again whenever the tree changes.
//!
//! An event says only that something has changed. It may come late, so a [`LiveListing`] finds out what.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher};

use super::PackJob;
use crate::cli::{terminal, wording};
use crate::index::TreeIndex;
use crate::input::walk::{LiveListing, Scope, Skipped};

/// An editor's save or a checkout is many events. They are debounced: they count as one until there is this long a
/// pause.
const DEBOUNCE_PAUSE: Duration = Duration::from_millis(100);
/// If the events never pause, the tree is packed after this long all the same.
const LONGEST_DEBOUNCE: Duration = Duration::from_secs(2);

/// Runs the job after each change, until the process is stopped. An error in one round does not end the watch, since
/// the next change may mend it.
pub fn run(index: &mut TreeIndex, scope: &Scope, job: &mut PackJob<'_>) -> Result<()> {
    let mut watcher = TreeWatcher::new(scope)?;
    let mut listing = LiveListing::default();
    let mut last_error = None;
    loop {
        match run_round(&mut watcher, &mut listing, index, job) {
            Ok(()) => last_error = None,
            Err(error) => {
                let message = wording::error_chain(&error);
                if last_error.as_ref() != Some(&message) {
                    terminal::error(format_args!("{message}; still watching"));
                }
                last_error = Some(message);
            }
        }
        watcher.wait_for_change()?;
    }
}

/// Each step is taken even if an earlier one has failed: a folder that cannot be watched does not stop the pack, and a
/// failed pack does not leave new folders unwatched.
fn run_round(
    watcher: &mut TreeWatcher,
    listing: &mut LiveListing,
    index: &mut TreeIndex,
    job: &mut PackJob<'_>,
) -> Result<()> {
    // Watching starts before the tree is read, so that no change falls between the two.
    let watched_before = watcher.watch_folders_of(index);
    let packed = refresh_and_pack(listing, index, job);
    // The refreshed index may skip fewer folders.
    let watched_after = watcher.watch_folders_of(index);
    watcher.may_lack_watches = watched_before.is_err() || watched_after.is_err();
    packed?;
    watched_before?;
    watched_after
}

fn refresh_and_pack(listing: &mut LiveListing, index: &mut TreeIndex, job: &mut PackJob<'_>) -> Result<()> {
    index.refresh_to(listing.current(&index.options.scope)?)?;
    job.run(index)?;
    Ok(())
}

/// An event that calls for a new pack.
struct Change {
    may_add_folder: bool,
}

struct TreeWatcher {
    watcher: RecommendedWatcher,
    changes: Receiver<Change>,
    /// Finding and watching every folder takes long, so it is done only if this is set or the skips have changed.
    may_lack_watches: bool,
    skipped_when_watched: Vec<Skipped>,
    /// The real paths of the files and folders that the user named. If there are none, the root is watched.
    named_paths: Vec<PathBuf>,
}

impl TreeWatcher {
    fn new(scope: &Scope) -> Result<Self> {
        let written_paths = real_paths(&scope.own);
        let (sender, changes) = mpsc::channel();
        let watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
            if let Some(change) = change_of(event, &written_paths) {
                // Sending fails only once the watch has ended.
                let _ = sender.send(change);
            }
        });
        let watcher = watcher.context("cannot watch for changes")?;
        Ok(Self {
            watcher,
            changes,
            may_lack_watches: true,
            skipped_when_watched: Vec::new(),
            named_paths: real_paths(&scope.paths),
        })
    }

    fn watch_folders_of(&mut self, index: &TreeIndex) -> Result<()> {
        if !self.may_lack_watches && self.skipped_when_watched == index.skipped() {
            return Ok(());
        }
        self.skipped_when_watched = index.skipped().to_vec();
        for folder in self.folders_to_watch(index) {
            let outcome = self.watcher.watch(&folder, RecursiveMode::NonRecursive);
            // A folder that is gone or cannot be read has nothing to pack, so it needs no watch.
            if outcome.is_err() && folder.read_dir().is_ok() {
                return outcome.context("cannot watch all of the tree");
            }
        }
        Ok(())
    }

    /// A system has only so many watches, so none is spent on a skipped folder such as `node_modules`. That is why each
    /// folder is watched by itself, and not the root recursively.
    fn folders_to_watch(&self, index: &TreeIndex) -> BTreeSet<PathBuf> {
        let mut folders = BTreeSet::new();
        let mut pending = Vec::new();
        if self.named_paths.is_empty() {
            pending.push(index.root().to_owned());
        }
        for path in &self.named_paths {
            if path.is_dir() {
                pending.push(path.clone());
            } else if let Some(parent) = path.parent() {
                // An editor may save a file by replacing it, which only a watch on its folder sees.
                folders.insert(parent.to_owned());
            }
        }

        let skipped: BTreeSet<PathBuf> = index.skipped().iter().map(|skip| index.root().join(&skip.path)).collect();
        while let Some(folder) = pending.pop() {
            pending.extend(subfolders(&folder).into_iter().filter(|subfolder| !skipped.contains(subfolder)));
            folders.insert(folder);
        }
        folders
    }

    /// Waits for a change, and then for the events that belong with it.
    fn wait_for_change(&mut self) -> Result<()> {
        let first = self.changes.recv().context("the system stopped reporting changes")?;
        self.may_lack_watches |= first.may_add_folder;
        let first_event = Instant::now();
        while first_event.elapsed() < LONGEST_DEBOUNCE {
            let Ok(change) = self.changes.recv_timeout(DEBOUNCE_PAUSE) else { break };
            self.may_lack_watches |= change.may_add_folder;
        }
        Ok(())
    }
}

/// The change that an event tells of. Packing itself reads and writes files, and those events tell of none.
fn change_of(event: notify::Result<Event>, written_paths: &[PathBuf]) -> Option<Change> {
    // An error may stand for events that were lost.
    let Ok(event) = event else { return Some(Change { may_add_folder: true }) };
    if event.kind.is_access() {
        return None;
    }
    if event.paths.is_empty() || event.need_rescan() {
        return Some(Change { may_add_folder: true });
    }
    if event.paths.iter().all(|path| is_under_any(path, written_paths)) {
        return None;
    }
    Some(Change { may_add_folder: event.paths.iter().any(|path| path.is_dir()) })
}

fn is_under_any(path: &Path, folders: &[PathBuf]) -> bool {
    folders.iter().any(|folder| path.starts_with(folder))
}

/// The real paths of those paths that exist.
fn real_paths(paths: &[PathBuf]) -> Vec<PathBuf> {
    paths.iter().filter_map(|path| dunce::canonicalize(path).ok()).collect()
}

/// The folders directly in a folder, without links to folders.
fn subfolders(folder: &Path) -> Vec<PathBuf> {
    let Ok(entries) = folder.read_dir() else { return Vec::new() };
    let mut subfolders = Vec::new();
    for entry in entries.flatten() {
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            subfolders.push(entry.path());
        }
    }
    subfolders
}
