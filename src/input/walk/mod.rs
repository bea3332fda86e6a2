//! Which files a run covers, and why each of the others is left out. Nothing here decodes a file.
//!
//! `targets` turns the paths that were typed into real ones. `descent` goes down the folders, and asks `judge` about
//! each path, which in turn asks `denied`, `filter`, `ignore` and `names`. `listing_builder` sorts the outcome.
//! `live` keeps a listing up to date for a process that asks for it again and again.
//!
//! A path is *named* if the user typed it, as in `codebale Cargo.lock`, which overrides the ignore files and the
//! built-in skips. It is *listed* if it came from a list of paths, and then every rule applies to it. A *built-in skip*
//! is one that no pattern asks for, such as that of lock files or of `node_modules`.

mod denied;
mod descent;
mod filter;
mod folder;
mod ignore;
mod judge;
mod listed_file;
mod listing_builder;
mod live;
mod name_sketch;
pub(crate) mod names;
mod observer;
mod one_path;
pub(crate) mod own;
mod pattern_list;
mod patterns;
mod repository;
mod rule_file;
mod skip;
mod spelling;
mod targets;
pub(crate) mod work_tree;

use std::borrow::Cow;
use std::path::{Path, PathBuf};

pub use self::denied::Denied;
use self::filter::{Filter, Inclusion};
pub(crate) use self::ignore::{MODEL_IGNORE_FILES, is_hidden_from_models};
use self::judge::Judge;
pub(crate) use self::listed_file::open_regular;
pub use self::listed_file::{ListedFile, Stamp};
pub(crate) use self::live::LiveListing;
pub use self::pattern_list::{expand_braces, split_patterns};
use self::patterns::PathCandidate;
pub(crate) use self::patterns::PathPattern;
pub use self::skip::{SkipReason, Skipped, why_nothing};
use self::spelling::slashed;
use self::targets::{TargetOrigin, Targets};
use crate::base::error::Result;
use crate::base::warning::Warning;
use crate::git;

/// What the user asked to have packed.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scope {
    /// Folders or files. Empty means the current folder.
    pub paths: Vec<PathBuf>,
    /// The paths came from a list, not from the user's own hand: every rule applies to them, and a missing one is
    /// only a warning. The root is the current folder if that holds them all.
    pub listed: bool,
    /// Patterns in gitignore syntax, with braces. If there are any, a file must match one.
    pub include: Vec<String>,
    /// Patterns in gitignore syntax, with braces, that a file must not match.
    pub exclude: Vec<String>,
    /// Those of the patterns that come from a file of settings, not from the user's own hand. They turn no skip off,
    /// and it is no surprise if they match nothing.
    pub standing: Vec<String>,
    /// The built-in skips to turn off.
    pub keep: Vec<SkipReason>,
    /// Paths that this run writes. They need not exist yet.
    pub own: Vec<PathBuf>,
    /// What is off limits to an agent, whatever the other fields say.
    pub denied: Denied,
}

/// Every path in a scope, either as a file to read or as a skip.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct FileListing {
    /// The folder given, a single file's parent, or the common ancestor of several paths. Canonical.
    pub root: PathBuf,
    /// The files to read, sorted by path.
    pub entries: Vec<ListedFile>,
    /// What is left out, sorted by path. A skipped folder is one entry.
    pub skipped: Vec<Skipped>,
    /// What the user should hear of, such as a pattern that matched nothing.
    pub warnings: Vec<Warning>,
}

/// Lists the files in a scope. It fails only if a path that the user named is missing, or the scope makes no sense.
pub fn walk(scope: &Scope) -> Result<FileListing> {
    descent::list(&Judge::new(scope, Targets::of(scope)?)?)
}

/// The entry that a default walk of `root` would give for one file, at the cost of only the folders above it.
///
/// A relative `file` is taken from `root`, and links are followed to the real path.
pub fn find(root: &Path, file: &Path) -> Option<ListedFile> {
    Scope::default().find(root, file)
}

impl Scope {
    /// The folder that a walk of this scope gives its paths from. It is a real path.
    pub fn root(&self) -> Result<PathBuf> {
        Ok(Targets::of(self)?.root)
    }

    /// Whether the walk is of the root folder, and not of some paths in it.
    pub(crate) fn is_one_folder(&self) -> bool {
        match self.paths.as_slice() {
            _ if self.listed => false,
            [] => true,
            [path] => path.is_dir(),
            _ => false,
        }
    }

    /// The folders below the root that the user named, as a listing spells them.
    pub(crate) fn named_folders(&self, root: &Path) -> Vec<String> {
        let mut folders = Vec::new();
        if self.listed {
            return folders;
        }
        for path in self.real_paths().filter(|path| path != root && path.is_dir()) {
            if let Ok(relative) = path.strip_prefix(root) {
                folders.push(spelling::spell(&slashed(relative)));
            }
        }
        folders
    }

    /// The paths of a list that has one a line, or that parts them by NULs.
    pub fn paths_in(list: &[u8]) -> Vec<PathBuf> {
        let list = without_byte_order_mark(list);
        let separators: &[u8] = if list.contains(&0) { b"\0" } else { b"\r\n" };
        let names = list.split(|byte| separators.contains(byte));
        names.filter(|name| !name.trim_ascii().is_empty()).map(git::listed_path).collect()
    }

    /// As [`find`], by this scope's rules. Its paths play no part.
    pub(crate) fn find(&self, root: &Path, file: &Path) -> Option<ListedFile> {
        let root = dunce::canonicalize(root).ok()?;
        let location = root.join(file);
        if self.denied.source_for(&location).is_some() {
            return None;
        }
        let real = dunce::canonicalize(location).ok()?;
        if !real.starts_with(&root) || !real.is_file() {
            return None;
        }
        let targets = Targets { root, paths: vec![real], origin: TargetOrigin::Listed };
        descent::list(&Judge::new(self, targets).ok()?).ok()?.entries.pop()
    }

    /// Whether this scope may take the file at `path` under `root`, which need not exist.
    ///
    /// A [`FileListing`] says nothing of a file that is gone, such as one that a diff deletes. So this applies the
    /// scope's paths, patterns and denials to the path itself, and for a file that is gone, also the ignore files that
    /// git does not know. It does not apply git's own rules or the built-in skips.
    pub(crate) fn may_cover(&self, root: &Path, path: &str) -> bool {
        let location = root.join(path);
        if self.denied.source_for(&location).is_some() || !self.paths_hold(&location) {
            return false;
        }
        let is_gone = location.symlink_metadata().is_err();
        if is_gone && !self.keep.contains(&SkipReason::Ignored) && is_hidden_from_models(root, path) {
            return false;
        }
        self.patterns_take(root, &location)
    }

    fn paths_hold(&self, location: &Path) -> bool {
        self.paths.is_empty() || self.real_paths().any(|path| location.starts_with(path))
    }

    /// Applies `--include` and `--exclude` to each step from the root to the file, as a walk does.
    fn patterns_take(&self, root: &Path, location: &Path) -> bool {
        let Ok(filter) = Filter::new(self, root) else { return false };
        let path = slashed(location);
        let mut inclusion = filter.inclusion_of_root();
        for step in PathCandidate::steps_to(&path) {
            if filter.excluding_rule(step).is_some() {
                return false;
            }
            inclusion = filter.inclusion(step, inclusion);
        }
        // A file that the user named needs no `--include`.
        inclusion != Inclusion::NotIncluded || self.names_file(location)
    }

    fn names_file(&self, location: &Path) -> bool {
        !self.listed && self.real_paths().any(|path| path == location)
    }

    fn real_paths(&self) -> impl Iterator<Item = PathBuf> {
        self.paths.iter().filter_map(|path| targets::real(path).ok())
    }
}

/// PowerShell pipes UTF-16, and editors add a mark to UTF-8. A list with no mark may hold any bytes.
fn without_byte_order_mark(list: &[u8]) -> Cow<'_, [u8]> {
    let Some((encoding, _)) = encoding_rs::Encoding::for_bom(list) else { return Cow::Borrowed(list) };
    let (text, _, _) = encoding.decode(list);
    Cow::Owned(text.into_owned().into_bytes())
}
