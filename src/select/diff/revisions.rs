//! What a diff is between. History holds more than the tree does, so this also says what in it must stay hidden.

use std::path::Path;

use rustc_hash::FxHashSet;

use crate::{Error, Result, git};

/// The two sets of rules that can hide a file. git takes only one name of a rule file at a time.
const RULES: [&str; 2] = ["--exclude-standard", "--exclude-per-directory=.codebaleignore"];

pub(super) struct Revisions {
    /// As `git diff` takes them.
    pub words: Vec<String>,
    /// The commit that the changes lead to, unless they lead to the working tree.
    pub tip: Option<String>,
    commits: Vec<String>,
}

impl Revisions {
    /// An empty string means all that is not committed. Refuses all but commits, since git would also compare blobs,
    /// trees and paths from anywhere.
    pub fn parse(root: &Path, typed: &str) -> Result<Self> {
        let rev_parse = |args: &[&str]| git::text(root, [&["rev-parse"], args].concat());
        let is_commit = |name: &str| {
            !name.contains(':')
                && !name.starts_with('-')
                && rev_parse(&["--verify", &format!("{name}^{{commit}}")]).is_ok()
        };
        let names_commits = |word: &&str| match word.split_once("...").or(word.split_once("..")) {
            Some((from, to)) => (from, to) != ("", "") && [from, to].iter().all(|end| end.is_empty() || is_commit(end)),
            None => is_commit(word.trim_end_matches("^!")),
        };
        let is_uncommitted = typed.trim().is_empty();
        let words: Vec<&str> = if is_uncommitted { vec!["HEAD"] } else { typed.split_whitespace().collect() };
        if words.len() > 2 || !words.iter().all(names_commits) {
            rev_parse(&["--git-dir"])
                .map_err(|error| Error::Invalid(format!("--diff needs a git repository; {error}")))?;
            if !is_uncommitted {
                return Err(Error::Invalid(format!(
                    "`{typed}` names no commits; `git branch --all` lists the branches"
                )));
            }
            // Before the first commit, everything is new.
            let empty_tree = git::text(root, ["hash-object", "-t", "tree", "--stdin"])?.trim().to_owned();
            return Ok(Self { words: vec![empty_tree], tip: None, commits: Vec::new() });
        }
        let ends = rev_parse(&[&words[..], &["--"]].concat())?;
        let ends: Vec<&str> = ends.lines().filter(|line| *line != "--").collect();
        let is_range = ends.iter().any(|end| end.starts_with('^'));
        let tip = if is_range { ends.first() } else { ends.get(1) };
        let commits = ends.iter().map(|end| end.trim_start_matches('^').to_owned()).collect();
        Ok(Self { words: words.into_iter().map(str::to_owned).collect(), tip: tip.map(|&tip| tip.to_owned()), commits })
    }

    /// The paths in these commits that today's ignore rules match. The walk cannot say, as they need not be on disk.
    pub fn ignored(&self, root: &Path) -> Result<FxHashSet<String>> {
        let mut paths = FxHashSet::default();
        for (commit, rules) in self.commits.iter().flat_map(|commit| RULES.map(|rules| (commit, rules))) {
            let listed =
                git::text(root, ["ls-files", "-z", "--cached", "--ignored", &format!("--with-tree={commit}"), rules])?;
            paths.extend(listed.split_terminator('\0').map(str::to_owned));
        }
        Ok(paths)
    }
}
