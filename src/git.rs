//! The one way that codebale runs git. A repository's settings can name programs, and none of them may run.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::{Error, Result};

/// Settings that would start a program or write to the repository, each with a value that does not.
const DISARMED: [&str; 10] = [
    "core.fsmonitor=",
    "core.hooksPath=/dev/null",
    "diff.autoRefreshIndex=false",
    "diff.ignoreSubmodules=dirty",
    "diff.submodule=short",
    "gpg.program=",
    "gpg.ssh.program=",
    "gpg.x509.program=",
    "log.showSignature=false",
    "submodule.recurse=false",
];

/// Programs that a repository sets under names of its own choice, so they must be looked up to be turned off.
const DRIVERS: &str = r"^(filter\..*\.(clean|smudge|process|required)|diff\.(external|.*\.(command|textconv)))$";

/// Inside a git hook these point at the hook's repository, which need not be the one in question.
const INHERITED: [&str; 6] =
    ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_EXTERNAL_DIFF", "GIT_CONFIG_PARAMETERS"];

/// Git, to be run in `dir`, with no network, no writes and none of the repository's programs.
///
/// A diff that would need such a program fails; [`output`] adds the flags that make it do without.
pub(crate) fn command(dir: &Path) -> Command {
    let mut git = plumbing(dir);
    for (driver, _) in settings(dir, DRIVERS) {
        // Unlike `-c`, this form is safe for a name that holds `=`.
        let mut flag = std::ffi::OsString::from("--config-env=");
        flag.push(path_from(&driver));
        flag.push("=CODEBALE_EMPTY");
        git.arg(flag);
    }
    git.env("CODEBALE_EMPTY", "");
    git
}

/// The standard output of a git command, which must succeed. `args` starts with the subcommand.
pub(crate) fn output(dir: &Path, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Result<Vec<u8>> {
    let mut args = args.into_iter();
    let subcommand = args.next().map(|first| first.as_ref().to_owned()).unwrap_or_default();
    let (mut git, flags): (_, &[&str]) = match subcommand.to_str() {
        Some("diff" | "log" | "show") => {
            (command(dir), &["--no-ext-diff", "--no-textconv", "--no-color", "--ignore-submodules=dirty"])
        }
        Some("blame") => (command(dir), &["--no-textconv"]),
        Some("config" | "rev-parse" | "merge-base") => (plumbing(dir), &[]),
        _ => (command(dir), &[]),
    };
    run(git.arg(subcommand).args(flags).args(args))
}

/// As [`output`], for commands that print names and not content.
pub(crate) fn text(dir: &Path, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Result<String> {
    output(dir, args).map(|bytes| String::from_utf8_lossy(&bytes).into_owned())
}

/// The names, in lower case, and the values of the settings that match a regular expression. Empty without git.
pub(crate) fn settings(dir: &Path, names: &str) -> Vec<(Vec<u8>, Vec<u8>)> {
    let listed = output(dir, ["config", "-z", "--get-regexp", names]).unwrap_or_default();
    let setting = |record: &[u8]| match memchr::memchr(b'\n', record) {
        Some(end) => (record[..end].to_vec(), record[end + 1..].to_vec()),
        None => (record.to_vec(), b"true".to_vec()),
    };
    records(&listed).map(setting).collect()
}

/// The tracked paths at or under `within`, sorted. All are relative to `top`, the top folder of a work tree.
pub(crate) fn tracked(top: &Path, within: &Path) -> Result<Vec<Vec<u8>>> {
    let listed =
        run(plumbing(top).args(["--literal-pathspecs", "ls-files", "-z", "--"]).arg(Path::new(".").join(within)))?;
    Ok(records(&listed).map(<[u8]>::to_vec).collect())
}

/// A path as git spells it.
pub(crate) fn path_from(bytes: &[u8]) -> PathBuf {
    #[cfg(unix)]
    return <OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(bytes).into();
    #[cfg(not(unix))]
    return String::from_utf8_lossy(bytes).into_owned().into();
}

/// A path from a line of git's output, which puts an unusual one in quotes with C's escapes.
pub(crate) fn listed_path(line: &[u8]) -> PathBuf {
    match gix_quote::ansi_c::undo(line.into()) {
        Ok((unquoted, length)) if length == line.len() && !path_from(line).exists() => path_from(&unquoted),
        _ => path_from(line),
    }
}

/// Enough for commands that read no file's content, and one process cheaper than [`command`].
fn plumbing(dir: &Path) -> Command {
    let mut git = Command::new("git");
    git.arg("-C").arg(dir).args(["--no-pager", "--no-optional-locks"]).stdin(Stdio::null());
    git.args(DISARMED.iter().flat_map(|setting| ["-c", setting]));
    git.env("GIT_NO_LAZY_FETCH", "1").env("GIT_ALLOW_PROTOCOL", "").env("GIT_TERMINAL_PROMPT", "0");
    for name in INHERITED {
        git.env_remove(name);
    }
    git
}

fn run(git: &mut Command) -> Result<Vec<u8>> {
    let done = git.output().map_err(|cause| Error::Invalid(format!("could not run git: {cause}")))?;
    if !done.status.success() {
        let said = String::from_utf8_lossy(&done.stderr);
        let cause = said.lines().find_map(|line| line.strip_prefix("fatal: ")).or(said.lines().next());
        return Err(Error::Invalid(format!("git: {}", cause.map_or_else(|| done.status.to_string(), str::to_owned))));
    }
    Ok(done.stdout)
}

fn records(listed: &[u8]) -> impl Iterator<Item = &[u8]> {
    listed.split(|&byte| byte == 0).filter(|record| !record.is_empty())
}
