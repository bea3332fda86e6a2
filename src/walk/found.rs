//! Gathers what the folders of a walk found, and puts it in an order that does not depend on the threads.

use std::path::Path;

use super::{Entry, Listing, SkipReason, Skipped, own};

#[derive(Default)]
pub(super) struct Found {
    pub entries: Vec<Entry>,
    pub skipped: Vec<Skipped>,
    /// Links that stay under the root, each with its target.
    pub links: Vec<(String, String)>,
    pub warnings: Vec<String>,
}

impl Found {
    pub fn skip(&mut self, path: String, reason: SkipReason, rule: Option<String>) {
        self.skipped.push(Skipped { path, reason, rule });
    }

    pub fn absorb(&mut self, other: Self) {
        self.entries.extend(other.entries);
        self.skipped.extend(other.skipped);
        self.links.extend(other.links);
        self.warnings.extend(other.warnings);
    }

    /// `own` holds the paths that the run writes. They are listed alike whether or not the walk met them.
    pub fn into_listing(mut self, root: &Path, own: Vec<String>) -> Listing {
        self.entries.sort_unstable_by(|one, other| one.path.cmp(&other.path));
        for (path, target) in std::mem::take(&mut self.links) {
            let is_packed = target.is_empty() || has_file(&self.entries, &target) || has_folder(&self.entries, &target);
            match is_packed {
                true => self.skip(path, SkipReason::Link, Some(format!("points to ./{target}"))),
                false => self.skip(path, SkipReason::LinkOutside, Some(format!("./{target} is not packed"))),
            }
        }
        self.skipped.retain(|skip| !own.contains(&skip.path));
        for skip in self.skipped.iter_mut().filter(|skip| skip.reason == SkipReason::NotIncluded) {
            let mut folder_ends = skip.path.match_indices('/').map(|(slash, _)| slash);
            if let Some(end) = folder_ends.find(|&end| !has_folder(&self.entries, &skip.path[..end])) {
                skip.path.truncate(end);
            }
        }
        for path in own {
            self.skip(path, SkipReason::OwnOutput, Some(own::THIS_RUN.to_owned()));
        }
        self.skipped.sort_unstable();
        self.skipped.dedup_by(|one, other| one.path == other.path);
        self.warnings.sort_unstable();
        self.warnings.dedup();
        Listing { root: root.to_owned(), entries: self.entries, skipped: self.skipped, warnings: self.warnings }
    }
}

fn has_file(sorted: &[Entry], path: &str) -> bool {
    sorted.binary_search_by(|entry| entry.path.as_str().cmp(path)).is_ok()
}

fn has_folder(sorted: &[Entry], folder: &str) -> bool {
    let inside = format!("{folder}/");
    sorted.get(sorted.partition_point(|entry| entry.path < inside)).is_some_and(|entry| entry.path.starts_with(&inside))
}
