//! Reads a repository's past, newest first.

use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};

use super::parse::PatchParser;
use super::patch::FilePatch;
use super::revisions::{Revisions, commit_id};
use super::run;
use crate::base::error::{Error, Result};

/// Patches with no context, blind to white space, whatever the repository's settings say.
const PATCH_FLAGS: [&str; 9] = [
    "--patch",
    "--unified=0",
    "--inter-hunk-context=0",
    "--ignore-all-space",
    "--relative",
    "--find-renames",
    "--src-prefix=a/",
    "--dst-prefix=b/",
    "--ignore-submodules=all",
];
/// With these, a row that holds only a NUL comes before each commit's patch.
const LOG_FLAGS: [&str; 4] = ["--root", "--first-parent", "--diff-merges=first-parent", "--format=%x00"];

/// The messages of the latest commits that touch `root`.
pub(crate) fn messages(root: &Path, count: usize) -> Result<String> {
    log(root, &[&format!("--max-count={count}")])
}

/// The messages of the commits that lead from a diff's base to its end, and that touch `root`.
pub(crate) fn messages_between(root: &Path, revisions: &Revisions) -> Result<String> {
    let tip = revisions.tip.clone().or_else(|| commit_id(root, "HEAD"));
    match tip {
        Some(tip) if tip != revisions.base => log(root, &[&tip, &format!("^{}", revisions.base)]),
        _ => Ok(String::new()),
    }
}

/// The text ends with one line feed, unless it is empty. Authors are left out, since a model has no use for them.
fn log(root: &Path, which: &[&str]) -> Result<String> {
    let mut git = run::diff_command(root, "log");
    git.args(which);
    git.args(["--format=commit %h, %as%n%B", "--abbrev=10", "--encoding=UTF-8", "--no-follow", "--", "."]);
    let text = String::from_utf8_lossy(&run::output(&mut git)?).replace('\r', "");
    Ok(if text.is_empty() { text } else { format!("{}\n", text.trim_end()) })
}

/// One commit's changes, or those that are not committed.
pub(crate) struct HistoryStep {
    pub files: Vec<FilePatch>,
    pub is_commit: bool,
}

/// The uncommitted changes, and then each commit's along the first parents. Git is stopped when this is dropped.
pub(crate) struct History {
    root: PathBuf,
    patches: PatchStream,
    is_at_commits: bool,
}

impl History {
    pub fn open(root: &Path) -> Result<Self> {
        let patches = PatchStream::start(&mut run::diff_command(root, "diff")).map_err(unreadable)?;
        Ok(Self { root: root.to_owned(), patches, is_at_commits: false })
    }

    /// The next step back, or nothing after the first commit.
    pub fn step_back(&mut self) -> Result<Option<HistoryStep>> {
        if let Some(files) = self.patches.next_patch().map_err(unreadable)? {
            return Ok(Some(HistoryStep { files, is_commit: self.is_at_commits }));
        }
        if self.is_at_commits {
            return Ok(None);
        }
        self.patches = PatchStream::start(run::diff_command(&self.root, "log").args(LOG_FLAGS)).map_err(unreadable)?;
        self.is_at_commits = true;
        self.step_back()
    }
}

fn unreadable(cause: io::Error) -> Error {
    Error::Git(format!("could not read git's history: {cause}"))
}

/// A running git that prints patches.
struct PatchStream {
    git: Child,
    rows: io::Split<BufReader<ChildStdout>>,
    has_ended: bool,
}

impl PatchStream {
    fn start(git: &mut Command) -> io::Result<Self> {
        let mut git =
            git.args(PATCH_FLAGS).args(["HEAD", "--"]).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
        let rows = BufReader::new(git.stdout.take().expect("standard output is piped")).split(b'\n');
        Ok(Self { git, rows, has_ended: false })
    }

    fn next_patch(&mut self) -> io::Result<Option<Vec<FilePatch>>> {
        if self.has_ended {
            return Ok(None);
        }
        let mut parser = PatchParser::default();
        for row in &mut self.rows {
            let row = row?;
            if row == b"\0" {
                return Ok(Some(parser.take()));
            }
            parser.push(&String::from_utf8_lossy(&row));
        }
        self.has_ended = true;
        let status = self.git.wait()?;
        if !status.success() {
            return Err(io::Error::other(status.to_string()));
        }
        Ok(Some(parser.take()))
    }
}

impl Drop for PatchStream {
    fn drop(&mut self) {
        let _ = self.git.kill();
        let _ = self.git.wait();
    }
}
