//! What git's history says of each file: whether the messages of its commits read like the query, and which files change with it.

use rustc_hash::FxHashMap;

use super::bm25::Bm25;
use super::query::{Query, QueryTermId};
use super::signals::{Signal, Signals};
use crate::base::id::{FileId, Id};
use crate::index::PastCommit;

/// A commit counts half as much for [`Signal::RecentMessages`] once this many more have been made.
const HALVING_AGE: f32 = 10.0;

// Each signal is the log of one plus this many times its sum over the file's commits.
const RECENT_SENSITIVITY: f32 = 20.0;
const MESSAGES_SENSITIVITY: f32 = 5.0;

#[derive(Clone, Copy, Default)]
struct FileHistory {
    messages: f32,
    recent_messages: f32,
}

pub(super) struct QueryHistory {
    commits: Vec<PastCommit>,
    by_file: FxHashMap<FileId, FileHistory>,
}

impl QueryHistory {
    pub fn new(commits: Vec<PastCommit>, query: &Query<'_>) -> Self {
        let mut by_file: FxHashMap<FileId, FileHistory> = FxHashMap::default();
        for (commit, likeness) in commits.iter().zip(likeness_of_messages(&commits, query)) {
            let share = share_of_each_file(commit);
            let age = commit.age as f32;
            for &file in &commit.files {
                let history = by_file.entry(file).or_default();
                // The powers leave little to the many messages that share only a word with the query.
                history.messages += likeness.powi(3) * share;
                history.recent_messages += likeness.powi(2) * share * HALVING_AGE / (HALVING_AGE + age);
            }
        }
        Self { commits, by_file }
    }

    pub fn set_signals(&self, file: FileId, signals: &mut Signals) {
        let Some(history) = self.by_file.get(&file) else { return };
        signals[Signal::Messages] = (history.messages * MESSAGES_SENSITIVITY).ln_1p();
        signals[Signal::RecentMessages] = (history.recent_messages * RECENT_SENSITIVITY).ln_1p();
    }

    /// Calls `visit` with each file that has changed together with `file`, and the share of its changes that this one
    /// commit stands for.
    pub fn for_each_companion(&self, file: FileId, mut visit: impl FnMut(FileId, f32)) {
        let own = || self.commits.iter().filter(|commit| commit.files.contains(&file));
        // The one that is added keeps a single commit from making two files inseparable.
        let total = own().count() as f32 + 1.0;
        for commit in own() {
            for &other in commit.files.iter().filter(|&&other| other != file) {
                visit(other, share_of_each_file(commit) / total);
            }
        }
    }
}

/// The more files a commit changes, the less it says about any one of them.
fn share_of_each_file(commit: &PastCommit) -> f32 {
    1.0 / (commit.files.len() as f32).sqrt()
}

/// For each commit, the BM25 of its message as a share of the best one's.
fn likeness_of_messages(commits: &[PastCommit], query: &Query<'_>) -> Vec<f32> {
    let bm25 = Bm25::new(commits.len(), commits.iter().map(|commit| commit.terms.len()).sum());
    let shared: Vec<Vec<QueryTermId>> =
        commits.iter().map(|commit| commit.terms.iter().filter_map(|&term| query.find(term)).collect()).collect();
    let mut frequencies = vec![0; query.terms.len()];
    for term in shared.iter().flatten() {
        frequencies[term.index()] += 1;
    }
    let mut scores = Vec::new();
    for (commit, terms) in commits.iter().zip(&shared) {
        let rarities = terms.iter().map(|&term| query.weights(term).overall * bm25.rarity(frequencies[term.index()]));
        scores.push(rarities.sum::<f32>() * bm25.presence(1.0, commit.terms.len() as u32));
    }
    let best = scores.iter().copied().fold(f32::MIN_POSITIVE, f32::max);
    scores.into_iter().map(|score| score / best).collect()
}
