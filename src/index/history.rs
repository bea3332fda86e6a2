//! The latest commits of the tree's repository, as the terms of their messages and the files that they changed.
//!
//! The cache keeps them until `HEAD` moves. A tree whose history cannot be read, for whatever reason, has none.

use rkyv::{Archive, Deserialize, Serialize};
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use super::FileSet;
use super::cache::Cached;
use super::words::{Term, terms};
use crate::base::id::FileId;
use crate::git;
use crate::input::source;
use crate::input::walk::work_tree;

/// Older commits say little about today's code, and each costs git a comparison of two trees.
const MOST_COMMITS: usize = 500;
/// A commit of more files than this is a sweep, such as a reformatting, and says nothing of any one of them.
const MOST_FILES_IN_COMMIT: usize = 30;
/// Only this much of a message is read.
const LONGEST_MESSAGE: usize = 1000;

pub(crate) struct PastCommit {
    /// How many commits have been made since.
    pub age: usize,
    /// Sorted, and each once.
    pub terms: Vec<Term>,
    /// Those of its files that are in the index. There is at least one.
    pub files: Vec<FileId>,
}

#[derive(Default, Archive, Serialize, Deserialize)]
struct StoredHistory {
    paths: Vec<String>,
    commits: Vec<StoredCommit>,
}

#[derive(Archive, Serialize, Deserialize)]
struct StoredCommit {
    age: u32,
    terms: Vec<Term>,
    /// Positions in [`StoredHistory::paths`].
    paths: Vec<u32>,
}

impl Cached for StoredHistory {
    const KIND: &str = "history";
}

/// Newest first.
pub(super) fn past_commits(index: &FileSet) -> Vec<PastCommit> {
    let Some(stored) = stored_history(index) else { return Vec::new() };
    let files_by_path: Vec<Option<FileId>> = stored.paths.iter().map(|path| index.find(path)).collect();
    let mut commits = Vec::new();
    for StoredCommit { age, terms, paths } in stored.commits {
        let files: Vec<FileId> = paths.iter().filter_map(|&path| *files_by_path.get(path as usize)?).collect();
        if !files.is_empty() {
            commits.push(PastCommit { age: age as usize, terms, files });
        }
    }
    commits
}

fn stored_history(index: &FileSet) -> Option<StoredHistory> {
    // This spares a tree outside any repository the start of a process.
    work_tree::top_around(index.root())?;
    let tip = git::HistoryTip::of(index.root())?;
    let key = xxh3_64(&tip.identity());
    index.cache().get_or_make(key, || git::recent_commits(index.root(), &tip, MOST_COMMITS).map(to_stored)).ok()
}

fn to_stored(commits: Vec<git::CommitSummary>) -> StoredHistory {
    let mut stored = StoredHistory::default();
    let mut positions: FxHashMap<String, u32> = FxHashMap::default();
    for (age, git::CommitSummary { mut message, paths }) in (0..).zip(commits) {
        if paths.is_empty() || paths.len() > MOST_FILES_IN_COMMIT {
            continue;
        }
        message.truncate(message.floor_char_boundary(LONGEST_MESSAGE));
        let (redacted, _) = source::redact("", message);
        let mut terms = terms(&redacted);
        terms.sort_unstable();
        terms.dedup();

        let mut commit = StoredCommit { age, terms, paths: Vec::new() };
        for path in paths {
            let position = *positions.entry(path).or_insert_with_key(|path| {
                stored.paths.push(path.clone());
                stored.paths.len() as u32 - 1
            });
            commit.paths.push(position);
        }
        stored.commits.push(commit);
    }
    stored
}
