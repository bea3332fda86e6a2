//! Keeps a model's diff to what it may read. History holds more than the tree does.

use crate::{Error, Index, Result, git};

/// The two sets of rules that can hide a file. git takes only one name of a rule file at a time.
const RULES: [&str; 2] = ["--exclude-standard", "--exclude-per-directory=.codebaleignore"];

/// Runs `work` with the files excluded that these revisions hold and that today's ignore rules would hide.
pub(super) fn guarded<T>(index: &mut Index, revisions: &str, work: impl FnMut(&Index) -> Result<T>) -> Result<T> {
    let (hidden, kept) = (hidden(index, revisions)?, index.options.scope.exclude.len());
    index.options.scope.exclude.extend(hidden);
    let done = index.retrying(work);
    index.options.scope.exclude.truncate(kept);
    done
}

/// As patterns. The walk cannot speak for these files, since they need not be on disk.
fn hidden(index: &Index, revisions: &str) -> Result<Vec<String>> {
    let mut patterns = Vec::new();
    for commit in commits(index, revisions)? {
        for rules in RULES {
            let tree = format!("--with-tree={commit}");
            let listed = git::output(index.root(), ["ls-files", "-z", "--cached", "--ignored", &tree, rules])?;
            let listed = String::from_utf8_lossy(&listed);
            patterns.extend(listed.split_terminator('\0').filter(|path| index.find(path).is_none()).map(pattern));
        }
    }
    patterns.sort_unstable();
    patterns.dedup();
    Ok(patterns)
}

/// Refuses all but commits: git would also compare blobs, trees and paths, from anywhere.
fn commits(index: &Index, revisions: &str) -> Result<Vec<String>> {
    let rev_parse = |args: &[&str]| {
        git::output(index.root(), [&["rev-parse"], args].concat())
            .map(|said| String::from_utf8_lossy(&said).into_owned())
    };
    let is_commit = |name: &str| {
        !name.contains(':') && !name.starts_with('-') && rev_parse(&["--verify", &format!("{name}^{{commit}}")]).is_ok()
    };
    if revisions.is_empty() {
        return Ok(Vec::from_iter(is_commit("HEAD").then(|| "HEAD".to_owned())));
    }
    rev_parse(&["--git-dir"]).map_err(|_| Error::Invalid("diff needs a git repository".into()))?;
    let words: Vec<&str> = revisions.split_whitespace().collect();
    let names_commits = |word: &&str| match word.split_once("...").or(word.split_once("..")) {
        Some((from, to)) => (from, to) != ("", "") && [from, to].iter().all(|end| end.is_empty() || is_commit(end)),
        None => is_commit(word.trim_end_matches("^!")),
    };
    if words.len() > 2 || !words.iter().all(names_commits) {
        return Err(Error::Invalid(format!("`{revisions}` names no commits; give diff as HEAD or as main...HEAD")));
    }
    let ends = rev_parse(&[&words[..], &["--"]].concat())?;
    Ok(ends.lines().filter(|line| *line != "--").map(|end| end.trim_start_matches('^').to_owned()).collect())
}

fn pattern(path: &str) -> String {
    let escaped = path.chars().flat_map(|c| r"\*?[ ".contains(c).then_some('\\').into_iter().chain([c]));
    std::iter::once('/').chain(escaped).collect()
}
