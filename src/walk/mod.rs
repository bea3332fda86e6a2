//! Which files a run covers, and why each of the others is left out. Nothing here decodes a file.

mod descent;
mod entry;
mod filter;
mod folder;
mod found;
mod ignore;
pub(crate) mod names;
pub(crate) mod own;
mod patterns;
mod repository;
mod skip;
mod targets;

use std::path::{Path, PathBuf};

pub(crate) use self::entry::open_regular;
pub use self::entry::{Entry, Stamp};
pub(crate) use self::patterns::PathPattern;
pub use self::skip::{ArchivedSkipReason, SkipReason, Skipped, why_nothing};
use self::targets::Targets;
use crate::Result;

/// What the user asked to have packed.
#[derive(Clone, Debug, Default)]
pub struct Scope {
    /// Folders or files. Empty means the current folder.
    pub paths: Vec<PathBuf>,
    /// The paths came from a list, not from the user's own hand: every rule applies to them, and a missing one is
    /// only a warning. The root is the current folder if that holds them all.
    pub listed: bool,
    /// Patterns in gitignore syntax. If there are any, a file must match one.
    pub include: Vec<String>,
    /// Patterns in gitignore syntax that a file must not match.
    pub exclude: Vec<String>,
    /// Those of the patterns that come from a file of settings, not from the user's own hand. They turn no skip off,
    /// and it is no surprise if they match nothing.
    pub standing: Vec<String>,
    /// The built-in skips to turn off.
    pub keep: Vec<SkipReason>,
    /// Paths that this run writes. They need not exist yet.
    pub own: Vec<PathBuf>,
}

/// Every path in a scope, either as a file to read or as a skip.
#[derive(Clone, Debug, Default)]
pub struct Listing {
    /// The folder given, a single file's parent, or the common ancestor of several paths. Canonical.
    pub root: PathBuf,
    /// The files to read, sorted by path.
    pub entries: Vec<Entry>,
    /// What is left out, sorted by path. A skipped folder is one entry.
    pub skipped: Vec<Skipped>,
    /// What the user should hear of, such as a pattern that matched nothing.
    pub warnings: Vec<String>,
}

/// Lists the files in a scope. It fails only if a path that the user named is missing, or the scope makes no sense.
pub fn walk(scope: &Scope) -> Result<Listing> {
    let targets = Targets::of(scope)?;
    descent::list(scope, &targets)
}

/// The entry that a default walk of `root` would give for one file, at the cost of only the folders above it.
///
/// A relative `file` is taken from `root`, and links are followed to the real path.
pub fn find(root: &Path, file: &Path) -> Option<Entry> {
    let root = root.canonicalize().ok()?;
    let file = root.join(file).canonicalize().ok().filter(|file| file.starts_with(&root) && file.is_file())?;
    let targets = Targets { root, paths: vec![file], named: false };
    descent::list(&Scope::default(), &targets).ok()?.entries.pop()
}

impl Scope {
    /// Whether the paths and patterns would take this path, which need not exist. Ignore rules are not asked.
    pub(crate) fn may_cover(&self, root: &Path, path: &str) -> bool {
        let matches = |patterns: &[String]| {
            patterns
                .iter()
                .rfind(|pattern| PathPattern::new(pattern).matches(path))
                .is_some_and(|pattern| !pattern.starts_with('!'))
        };
        let is_under = |named: &PathBuf| named.canonicalize().is_ok_and(|named| root.join(path).starts_with(named));
        (self.paths.is_empty() || self.paths.iter().any(is_under))
            && (self.include.is_empty() || matches(&self.include))
            && !matches(&self.exclude)
    }

    /// The paths of a list that has one a line, or that parts them by NULs.
    pub fn paths_in(list: &[u8]) -> Vec<PathBuf> {
        // PowerShell pipes UTF-16, and editors add a mark to UTF-8.
        let marked = encoding_rs::Encoding::for_bom(list).map(|(encoding, _)| encoding.decode(list).0);
        let list = marked.as_deref().map_or(list, str::as_bytes);
        let separators: &[u8] = if list.contains(&0) { b"\0" } else { b"\r\n" };
        let names = list.split(|byte| separators.contains(byte)).filter(|name| !name.trim_ascii().is_empty());
        names.map(crate::git::listed_path).collect()
    }
}
