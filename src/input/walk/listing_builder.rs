//! Gathers what a walk finds, and puts it in an order that does not depend on the threads.

use std::sync::Arc;

use rayon::slice::ParallelSliceMut;

use super::judge::Judge;
use super::repository::Repository;
use super::{FileListing, ListedFile, SkipReason, Skipped, own};
use crate::base::warning::Warning;

/// Each folder fills one of its own, so that the shared one is locked once a folder and not once a file.
#[derive(Clone, Default)]
pub(super) struct ListingBuilder {
    pub entries: Vec<ListedFile>,
    pub skipped: Vec<Skipped>,
    pub links: Vec<InternalLink>,
    pub warnings: Vec<Warning>,
    /// Every repository that was entered, to be asked for its warning at the end.
    pub repositories: Vec<Arc<Repository>>,
}

/// A link that stays under the root. Why it is skipped is known only once it is known whether its target is packed.
#[derive(Clone)]
pub(super) struct InternalLink {
    pub path: String,
    /// Relative to the root, and empty for the root itself.
    pub target: String,
}

impl ListingBuilder {
    pub fn skip(&mut self, path: String, reason: SkipReason, rule: Option<String>) {
        self.skipped.push(Skipped { path, reason, rule });
    }

    pub fn merge(&mut self, other: Self) {
        self.entries.extend(other.entries);
        self.skipped.extend(other.skipped);
        self.links.extend(other.links);
        self.warnings.extend(other.warnings);
        self.repositories.extend(other.repositories);
    }

    pub fn sort_entries(&mut self) {
        self.entries.par_sort_unstable_by(|one, other| one.path.cmp(&other.path));
    }

    /// Merges a few more finds into a builder whose entries are sorted, and keeps them so.
    pub fn merge_sorted(&mut self, other: Self) {
        self.merge(other);
        // This sort merges the runs that it finds, where the unstable one would start anew.
        self.entries.sort_by(|one, other| one.path.cmp(&other.path));
    }

    /// Forgets the files, skips and links at this path and under it. The entries must be sorted.
    pub fn remove(&mut self, path: &str) {
        if let Ok(position) = self.entries.binary_search_by(|entry| entry.path.as_str().cmp(path)) {
            self.entries.remove(position);
        }
        let prefix = format!("{path}/");
        let first = self.entries.partition_point(|entry| entry.path < prefix);
        let count = self.entries[first..].partition_point(|entry| entry.path.starts_with(&prefix));
        self.entries.drain(first..first + count);
        self.skipped.retain(|skip| skip.path != path && !skip.path.starts_with(&prefix));
        self.links.retain(|link| link.path != path && !link.path.starts_with(&prefix));
    }

    /// The entries must be sorted.
    pub fn build(mut self, judge: &Judge) -> FileListing {
        self.warnings.extend(self.repositories.iter().filter_map(|repository| repository.warning()));
        self.warnings.extend(judge.filter.warnings());
        // The paths that the run writes are listed alike whether or not they exist yet, so that the first run and the
        // second give the same manifest.
        let written = judge.written.iter().filter(|location| judge.is_below_root(location));
        let written: Vec<String> = written.map(|location| judge.path_of(location)).collect();
        self.skip_links();
        self.skipped.retain(|skip| !written.contains(&skip.path));
        self.widen_not_included_to_folders();
        for path in written {
            self.skip(path, SkipReason::OwnOutput, Some(own::THIS_RUN.to_owned()));
        }
        self.skipped.sort_unstable();
        self.skipped.dedup_by(|one, other| one.path == other.path);
        self.warnings.sort_unstable();
        self.warnings.dedup();
        let root = judge.targets.root.clone();
        FileListing { root, entries: self.entries, skipped: self.skipped, warnings: self.warnings }
    }

    fn skip_links(&mut self) {
        for InternalLink { path, target } in std::mem::take(&mut self.links) {
            if target.is_empty() || has_file(&self.entries, &target) || has_folder(&self.entries, &target) {
                self.skip(path, SkipReason::Link, Some(format!("points to ./{target}")));
            } else {
                self.skip(path, SkipReason::LinkOutside, Some(format!("./{target} is not packed")));
            }
        }
    }

    /// A folder from which `--include` takes nothing is listed as one skip, and not as one for each of its files.
    fn widen_not_included_to_folders(&mut self) {
        for skip in &mut self.skipped {
            if skip.reason == SkipReason::NotIncluded
                && let Some(folder) = outermost_unpacked_folder(&self.entries, &skip.path)
            {
                skip.path.truncate(folder.len());
            }
        }
    }
}

fn outermost_unpacked_folder<'a>(sorted: &[ListedFile], path: &'a str) -> Option<&'a str> {
    let mut folders = path.match_indices('/').map(|(slash, _)| &path[..slash]);
    folders.find(|folder| !has_folder(sorted, folder))
}

fn has_file(sorted: &[ListedFile], path: &str) -> bool {
    sorted.binary_search_by(|entry| entry.path.as_str().cmp(path)).is_ok()
}

fn has_folder(sorted: &[ListedFile], folder: &str) -> bool {
    let prefix = format!("{folder}/");
    let first_inside = sorted.partition_point(|entry| entry.path < prefix);
    sorted.get(first_inside).is_some_and(|entry| entry.path.starts_with(&prefix))
}
