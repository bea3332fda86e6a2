//! `pack --remote`: a shallow clone that lasts for one run.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, anyhow, ensure};

use super::scratch::Scratch;

/// Git's other transports, such as `ext::`, run programs that the URL names.
const PROTOCOLS: &str = "file:git:http:https:ssh";
/// Inside a git hook these point at the hook's repository.
const INHERITED: [&str; 5] = ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY"];

pub struct Checkout {
    pub scratch: Scratch,
    /// The URL without credentials, and the commit.
    pub origin: String,
}

impl Checkout {
    /// Fetches a branch, tag or commit, with this many commits of history.
    pub fn new(remote: &str, revision: Option<&str>, depth: usize) -> Result<Self> {
        let (url, revision) = (expanded(remote), revision.unwrap_or("HEAD"));
        let name = without_credentials(&url);
        ensure!(!url.is_empty() && !url.starts_with('-'), "--remote takes the URL of a git repository");
        let is_name = !revision.is_empty() && !revision.starts_with(['-', '+']) && !revision.contains([':', '*']);
        ensure!(is_name, "--ref takes a branch, a tag or a commit, and {revision:?} is none");

        let scratch = Scratch::new().context("could not make a temporary folder for the clone")?;
        let git = |args: &[&str]| {
            let outcome = scratch.run(git_in(scratch.path()).args(args)).context("--remote needs git")?;
            outcome.map_err(|said| anyhow!("could not get {revision} of {name}: {}", cause(&said, &url)))
        };
        git(&["init", "--quiet", "--template="])?;
        let depth = format!("--depth={depth}");
        let fetched = git(&["fetch", "--quiet", "--no-tags", &depth, "--", &url, revision]);
        let is_hash = revision.len() >= 4 && revision.bytes().all(|byte| byte.is_ascii_hexdigit());
        // A server is never asked for a commit by a short hash, and need not give one by its full hash.
        let commit = if fetched.is_err() && is_hash {
            git(&["fetch", "--quiet", "--tags", "--", &url, "refs/heads/*:refs/remotes/origin/*"])?;
            revision
        } else {
            fetched.map(|()| "FETCH_HEAD")?
        };
        git(&["checkout", "--quiet", "--detach", commit, "--"])?;
        let head = std::fs::read_to_string(scratch.path().join(".git/HEAD"))?;
        Ok(Self { origin: format!("{name} at {}", head.trim()), scratch })
    }

    /// Where paths of the repository are in the clone. With none, that is all of it.
    pub fn paths(&self, paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
        let top = self.scratch.path();
        let inside = |path: &PathBuf| {
            let real = top.join(path).canonicalize().ok().filter(|real| real.starts_with(top));
            real.with_context(|| format!("{} is not in {}", path.display(), self.origin))
        };
        if paths.is_empty() { Ok(vec![top.to_owned()]) } else { paths.iter().map(inside).collect() }
    }
}

/// Git stays in the current folder, so that a relative path to a repository means what it says.
fn git_in(folder: &Path) -> Command {
    let mut git = Command::new("git");
    for name in INHERITED {
        git.env_remove(name);
    }
    git.env("GIT_ALLOW_PROTOCOL", PROTOCOLS).env("GIT_LFS_SKIP_SMUDGE", "1").env("GIT_DEFAULT_REF_FORMAT", "files");
    git.arg("--git-dir").arg(folder.join(".git")).arg("--work-tree").arg(folder);
    let settings = ["core.hooksPath=/dev/null", "core.fsmonitor=", "core.autocrlf=false", "maintenance.auto=false"];
    git.args(settings.iter().flat_map(|setting| ["-c", setting]));
    git
}

/// `owner/name` is on GitHub, unless there is such a folder here.
fn expanded(remote: &str) -> String {
    let is_name = |name: &str| {
        name.starts_with(|c: char| c.is_ascii_alphanumeric())
            && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
    };
    let is_short = remote.split_once('/').is_some_and(|(owner, name)| is_name(owner) && is_name(name));
    if is_short && !Path::new(remote).exists() { format!("https://github.com/{remote}") } else { remote.to_owned() }
}

/// The user, password and query of a URL. A password may hold a `/` or an `@` that nobody escaped.
fn credentials(url: &str) -> [Option<&str>; 2] {
    let Some((_, rest)) = url.split_once("://") else { return [None, None] };
    let user = rest.rfind('@').filter(|_| !rest.starts_with('/')).map(|at| &rest[..=at]);
    let rest = &rest[user.map_or(0, str::len)..];
    [user, rest.find('?').map(|at| &rest[at..])]
}

fn without_credentials(url: &str) -> String {
    credentials(url).into_iter().flatten().fold(url.to_owned(), |url, secret| url.replacen(secret, "", 1))
}

/// The line of git's that says what went wrong. Git may quote any piece of the URL in it.
fn cause(said: &str, url: &str) -> String {
    let lines = said.lines().filter(|line| !line.starts_with("warning:") && !line.starts_with("hint:"));
    let line = lines.map(|line| line.trim_start_matches("fatal: ")).next().unwrap_or("git failed");
    let line = credentials(url).into_iter().flatten().fold(line.to_owned(), |line, secret| line.replace(secret, ""));
    let pieces = credentials(url).into_iter().flatten().flat_map(|secret| secret.split([':', '@', '/', '?', '=', '&']));
    pieces.filter(|piece| piece.len() > 3).fold(line, |line, piece| line.replace(piece, "***"))
}
