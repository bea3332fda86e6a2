//! Asks git what has changed under the root.

use std::path::Path;

use super::revisions::Revisions;
use crate::outline::Span;
use crate::source::{self, Reading};
use crate::{Error, Result, git};

pub(super) struct Change {
    pub path: String,
    pub old_path: String,
    pub is_new: bool,
    pub is_deleted: bool,
    /// The lines of its patch before the first hunk, and the rest.
    pub header: String,
    pub hunks: String,
    pub lossy: bool,
}

pub(super) fn changes(root: &Path, revisions: &Revisions, reading: &Reading) -> Result<Vec<Change>> {
    let words: Vec<&str> = revisions.words.iter().map(String::as_str).collect();
    let diff =
        |form: &[&str]| git::output(root, [&["diff", "--relative", "--find-renames"], form, &words, &["--"]].concat());
    let statuses = String::from_utf8_lossy(&diff(&["--name-status", "-z"])?).into_owned();
    let patch = diff(&["--unified=3", "--src-prefix=a/", "--dst-prefix=b/"])?;

    let (mut fields, mut files) = (statuses.split_terminator('\0'), Vec::new());
    let starts = memchr::memmem::find_iter(&patch, b"\ndiff --git ").map(|at| at + 1);
    let bounds: Vec<usize> = [0].into_iter().chain(starts).chain([patch.len()]).collect();
    let mut sections =
        bounds.windows(2).map(|bounds| &patch[bounds[0]..bounds[1]]).filter(|section| !section.is_empty()).peekable();
    while let (Some(status), Some(old_path)) = (fields.next(), fields.next()) {
        let path = if status.starts_with(['R', 'C']) { fields.next().unwrap_or(old_path) } else { old_path };
        // A file that was only touched is listed and has no section. One that became a link has two.
        let own =
            std::iter::from_fn(|| sections.next_if(|section| paths_of(section) == format!("a/{old_path} b/{path}")));
        let Some((section, lossy)) = own.last().map(|section| source::decode_excerpt(section, reading)) else {
            continue;
        };
        let (header, hunks) = section.split_at(section.find("\n@@ ").unwrap_or(section.len()));
        let header = header.lines().filter(|line| !line.starts_with("index ")).flat_map(|line| [line, "\n"]).collect();
        let hunks =
            hunks.lines().skip(1).flat_map(|line| [without_context(line), "\n"]).collect::<String>().replace('\r', "␍");
        files.push(Change {
            path: path.to_owned(),
            old_path: old_path.to_owned(),
            is_new: status == "A",
            is_deleted: status == "D",
            header,
            hunks,
            lossy,
        });
    }

    if let Some(section) = sections.next() {
        return Err(Error::Invalid(format!("git's patch has {}, which it did not list; try again", paths_of(section))));
    }
    if revisions.tip.is_none() {
        for path in git::text(root, ["ls-files", "--others", "--exclude-standard", "-z"])?.split_terminator('\0') {
            let header = format!("diff --git a/{0} b/{0}\nnew file, not yet tracked\n", path.escape_debug());
            files.push(Change {
                path: path.to_owned(),
                old_path: path.to_owned(),
                is_new: true,
                is_deleted: false,
                header,
                hunks: String::new(),
                lossy: false,
            });
        }
    }
    Ok(files)
}

/// The two paths in a section's first line, out of the quotes that git puts around an unusual one.
fn paths_of(section: &[u8]) -> String {
    let line = section.split(|&byte| byte == b'\n').next().unwrap_or_default();
    let (mut rest, mut paths) = (line.strip_prefix(b"diff --git ").unwrap_or(line), Vec::new());
    while let Some(quote) = memchr::memchr(b'"', rest)
        && let Ok((unquoted, length)) = gix_quote::ansi_c::undo(rest[quote..].into())
    {
        paths.extend(rest[..quote].iter().chain(unquoted.iter()));
        rest = &rest[quote + length..];
    }
    String::from_utf8_lossy(&[&paths, rest].concat()).into_owned()
}

/// git ends a hunk's first line with the start of some line above, which may be the start of a secret.
fn without_context(line: &str) -> &str {
    line.strip_prefix("@@ ").and_then(|rest| rest.find(" @@")).map_or(line, |end| &line[..end + 6])
}

impl Change {
    /// The lines that were added, and those beside a removal, in the new file.
    pub fn touched_lines(&self) -> Vec<Span> {
        let (mut touched, mut line) = (Vec::new(), 0u32);
        let mut rows = self.hunks.lines().peekable();
        while let Some(row) = rows.next() {
            match row.as_bytes().first() {
                Some(b'@') => {
                    line = row
                        .split(['+', ' '])
                        .nth(3)
                        .and_then(|range| range.split(',').next()?.parse::<u32>().ok())
                        .unwrap_or(1)
                        .saturating_sub(1)
                }
                Some(b'-') if rows.peek().is_none_or(|next| !next.starts_with(['+', '-'])) => {
                    touched.push(Span::line(line.saturating_sub(1)))
                }
                Some(b'-' | b'\\') => {}
                _ => {
                    touched.extend((row.starts_with('+') && !row[1..].trim().is_empty()).then(|| Span::line(line)));
                    line += 1;
                }
            }
        }
        Span::union(touched)
    }
}
