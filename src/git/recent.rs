//! Lists the latest commits with the files that they changed. It reads no file's content, so it is quick.

use std::fs;
use std::path::Path;

use super::run;
use crate::base::error::Result;

/// This byte starts each message, which tells it from the paths that follow.
const MESSAGE_START: u8 = 1;
/// With these, what git prints does not depend on the repository's settings.
const LOG_FLAGS: [&str; 11] = [
    "--root",
    "--no-merges",
    "--no-renames",
    "--no-follow",
    "--no-notes",
    "--relative",
    "--name-only",
    "--ignore-submodules=all",
    "--encoding=UTF-8",
    "--format=%x01%B",
    "-z",
];

/// Where a repository's history starts and ends.
pub(crate) struct HistoryTip {
    commit: String,
    /// The commits at which a shallow clone stops. It is empty for a whole clone.
    shallow_ends: Vec<u8>,
}

impl HistoryTip {
    /// Nothing if there is no commit, no repository or no git.
    pub fn of(root: &Path) -> Option<Self> {
        let answer = run::answer(root, &["rev-parse", "--git-path", "shallow", "--verify", "HEAD"]).ok()?;
        let (shallow_file, commit) = answer.rsplit_once('\n')?;
        Some(Self { commit: commit.to_owned(), shallow_ends: fs::read(root.join(shallow_file)).unwrap_or_default() })
    }

    /// Two tips with the same identity have the same history.
    pub fn identity(&self) -> Vec<u8> {
        [self.commit.as_bytes(), &self.shallow_ends].concat()
    }
}

pub(crate) struct CommitSummary {
    pub message: String,
    /// The files below the root that it changed, relative to the root.
    pub paths: Vec<String>,
}

/// Newest first, and without merges. Commits that change nothing below `root` count too, which bounds the work.
pub(crate) fn recent_commits(root: &Path, tip: &HistoryTip, count: usize) -> Result<Vec<CommitSummary>> {
    let mut git = run::diff_command(root, "log");
    git.args(LOG_FLAGS).arg(format!("--max-count={count}")).args([&tip.commit, "--"]);
    let mut commits = Vec::new();
    for record in run::records(&run::output(&mut git)?) {
        if let Some(message) = record.strip_prefix(&[MESSAGE_START]) {
            commits.push(CommitSummary { message: String::from_utf8_lossy(message).into_owned(), paths: Vec::new() });
        } else if let Some(commit) = commits.last_mut() {
            // A line feed comes between a message and its first path.
            let path = if commit.paths.is_empty() { record.strip_prefix(b"\n").unwrap_or(record) } else { record };
            commit.paths.push(String::from_utf8_lossy(path).into_owned());
        }
    }
    Ok(commits)
}
