//! Shares work on many files among threads.

use std::cmp::Reverse;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

use super::Progress;
use crate::base::id::{FileId, Id};

/// Calls `work` for each item, and gives the results in the items' order. The largest items are started first, so that
/// no thread is left with a large one after the others have finished.
pub(super) fn map_largest_first<T: Sync, R: Send>(
    items: &[T],
    size_of: impl Fn(&T) -> u64,
    work: impl Fn(&T) -> R + Sync,
) -> Vec<R> {
    // One item is not worth starting threads for.
    if items.len() <= 1 {
        return items.iter().map(work).collect();
    }
    let mut positions: Vec<usize> = (0..items.len()).collect();
    positions.sort_by_cached_key(|&position| Reverse(size_of(&items[position])));

    // `par_bridge` hands out the items one at a time and in order, where `par_iter` would deal out halves.
    let mut results: Vec<(usize, R)> =
        positions.into_iter().par_bridge().map(|position| (position, work(&items[position]))).collect();
    results.sort_unstable_by_key(|(position, _)| *position);
    results.into_iter().map(|(_, result)| result).collect()
}

/// Tells a [`Progress`] function how many of some files are done.
pub(super) struct ProgressCounter<'a> {
    progress: Option<&'a Progress>,
    done: AtomicUsize,
    total: usize,
}

impl<'a> ProgressCounter<'a> {
    pub fn new(progress: Option<&'a Progress>, total: usize) -> Self {
        Self { progress, done: AtomicUsize::new(0), total }
    }

    pub fn count_one(&self) {
        if let Some(progress) = self.progress {
            progress(self.done.fetch_add(1, Ordering::Relaxed) + 1, self.total);
        }
    }
}

/// A value for each file of a tree, which is made when it is first asked for.
///
/// A thread that asks for a value which another is making waits for it. So making a value must never need that same
/// value, however indirectly, and must not use rayon, which may give the waiting thread a task that needs it.
pub(super) struct PerFile<T>(Vec<OnceLock<Box<T>>>);

impl<T> PerFile<T> {
    pub fn new(file_count: usize) -> Self {
        Self((0..file_count).map(|_| OnceLock::new()).collect())
    }

    pub fn get(&self, file: FileId) -> Option<&T> {
        self.0[file.index()].get().map(Box::as_ref)
    }

    #[inline]
    pub fn get_or_make(&self, file: FileId, make: impl FnOnce() -> T) -> &T {
        self.0[file.index()].get_or_init(|| Box::new(make()))
    }
}
