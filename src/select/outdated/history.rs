//! Reads git's patches, newest first, as the lines that each one replaced.

use std::io::{self, BufRead, BufReader};
use std::path::Path;
use std::process::Stdio;

use crate::outline::Span;
use crate::{Error, Result, git};

/// Patches with no context, blind to white space, whatever the repository's settings say.
const FORM: &str = "--patch --unified=0 --inter-hunk-context=0 --ignore-all-space --relative --find-renames \
    --src-prefix=a/ --dst-prefix=b/ --no-ext-diff --no-textconv --no-color --ignore-submodules=all";
const UNCOMMITTED: &str = "diff HEAD";
const COMMITS: &str = "log HEAD --root --first-parent --diff-merges=first-parent --format=%x00";

pub(crate) struct Hunk {
    pub old: Span,
    pub new: Span,
    pub removed: Vec<String>,
}

/// What one commit did to one file. A side on which the file does not exist has no path.
#[derive(Default)]
pub(super) struct FilePatch {
    pub old_path: Option<String>,
    pub new_path: Option<String>,
    pub hunks: Vec<Hunk>,
}

impl Hunk {
    /// From a line such as `@@ -3,2 +3 @@`.
    pub fn parse(header: &str) -> Option<Self> {
        let side = |range: &str| {
            let (first, count) = range.split_once(',').unwrap_or((range, "1"));
            let (first, count): (u32, u32) = (first.parse().ok()?, count.parse().ok()?);
            // An empty side is numbered by the line before it.
            let start = first.checked_sub(u32::from(count > 0))?;
            Some(Span::new(start, start.checked_add(count)?))
        };
        let (old, rest) = header.strip_prefix("@@ -")?.split_once(" +")?;
        Some(Self { old: side(old)?, new: side(rest.split(' ').next()?)?, removed: Vec::new() })
    }
}

/// The path in the rest of a `---` or `+++` line.
pub(crate) fn side_path(spelled: &str) -> Option<String> {
    let path = unquoted(spelled.trim_end_matches('\t'));
    path.strip_prefix("a/").or(path.strip_prefix("b/")).map(str::to_owned)
}

fn unquoted(spelled: &str) -> String {
    gix_quote::ansi_c::undo(spelled.into()).map_or_else(|_| spelled.to_owned(), |(path, _)| path.to_string())
}

/// Gives `visit` the uncommitted changes and then each commit's, with whether they are a commit's, until it says false.
pub(super) fn rewind(root: &Path, mut visit: impl FnMut(&[FilePatch], bool) -> bool) -> Result<()> {
    let failed = |cause: io::Error| Error::Invalid(format!("could not read git's history: {cause}"));
    for subcommand in [UNCOMMITTED, COMMITS] {
        let mut git = git::command(root);
        git.args(subcommand.split(' ')).args(FORM.split(' ')).arg("--").env_remove("GIT_DIFF_OPTS");
        let mut child = git.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().map_err(failed)?;
        let patches = BufReader::new(child.stdout.take().expect("it is piped"));
        let wants_more = read(patches, |files| visit(files, subcommand == COMMITS));
        if !matches!(wants_more, Ok(true)) {
            let _ = child.kill();
        }
        let status = child.wait().map_err(failed)?;
        if !wants_more.map_err(failed)? {
            break;
        } else if !status.success() {
            return Err(failed(io::Error::other(status.to_string())));
        }
    }
    Ok(())
}

fn read(patches: impl BufRead, mut visit: impl FnMut(&[FilePatch]) -> bool) -> io::Result<bool> {
    let mut files: Vec<FilePatch> = Vec::new();
    for line in patches.split(b'\n') {
        let line = line?;
        let line = String::from_utf8_lossy(&line);
        if line == "\0" && !visit(&std::mem::take(&mut files)) {
            return Ok(false);
        } else if line.starts_with("diff --git ") {
            files.push(FilePatch::default());
        }
        let Some(file) = files.last_mut() else { continue };
        if let Some(hunk) = Hunk::parse(&line) {
            file.hunks.push(hunk);
        } else if let Some(hunk) = file.hunks.last_mut() {
            hunk.removed.extend(line.strip_prefix('-').map(str::to_owned));
        } else if let Some(path) = line.strip_prefix("--- ") {
            file.old_path = side_path(path);
        } else if let Some(path) = line.strip_prefix("+++ ") {
            file.new_path = side_path(path);
        } else if let Some(path) = line.strip_prefix("rename from ") {
            file.old_path = Some(unquoted(path));
        } else if let Some(path) = line.strip_prefix("rename to ") {
            file.new_path = Some(unquoted(path));
        }
    }
    Ok(visit(&files))
}
