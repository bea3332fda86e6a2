//! A fact that a listing rests on and that no event would tell of. A tree has few, and each takes a system call or two
//! to check.

use std::path::{Path, PathBuf};

use crate::input::walk::{Stamp, work_tree};

pub(super) struct Premise {
    pub location: PathBuf,
    fact: Fact,
}

enum Fact {
    /// The stamp of the file, with links followed. It is `None` if there is no such file.
    Content(Option<Stamp>),
    /// The file had only just changed, so its stamp says nothing of whether it has changed again.
    Unsettled,
    LinkTarget(LinkTarget),
    WorkTree(WorkTree),
}

#[derive(PartialEq)]
struct LinkTarget {
    /// It is `None` if the link is broken.
    real_path: Option<PathBuf>,
    /// A rule may deny a name only if it is a folder's.
    is_folder: bool,
}

#[derive(PartialEq)]
struct WorkTree {
    is_top: bool,
    is_second_copy: bool,
    git_folder: PathBuf,
    common_folder: PathBuf,
}

impl Premise {
    pub fn content_of(file: &Path) -> Self {
        let fact = match stamp_of(file) {
            Some(stamp) if !stamp.is_settled() => Fact::Unsettled,
            stamp => Fact::Content(stamp),
        };
        Self { location: file.to_owned(), fact }
    }

    pub fn target_of(link: &Path) -> Self {
        Self { location: link.to_owned(), fact: Fact::LinkTarget(LinkTarget::of(link)) }
    }

    pub fn work_tree_at(folder: &Path) -> Self {
        Self { location: folder.to_owned(), fact: Fact::WorkTree(WorkTree::at(folder)) }
    }

    pub fn holds(&self) -> bool {
        match &self.fact {
            Fact::Content(stamp) => *stamp == stamp_of(&self.location),
            Fact::Unsettled => false,
            Fact::LinkTarget(target) => *target == LinkTarget::of(&self.location),
            Fact::WorkTree(work_tree) => *work_tree == WorkTree::at(&self.location),
        }
    }
}

impl LinkTarget {
    fn of(link: &Path) -> Self {
        Self { real_path: dunce::canonicalize(link).ok(), is_folder: link.is_dir() }
    }
}

impl WorkTree {
    fn at(folder: &Path) -> Self {
        Self {
            is_top: work_tree::is_top(folder),
            is_second_copy: work_tree::is_second_copy(folder),
            git_folder: work_tree::git_folder(folder),
            common_folder: work_tree::common_folder(folder),
        }
    }
}

/// A device has no content to change. It is common to turn off one of git's files by naming `/dev/null`, whose times
/// may change with every write to it.
fn stamp_of(file: &Path) -> Option<Stamp> {
    let metadata = file.metadata().ok()?;
    if metadata.is_file() || metadata.is_dir() { Some(Stamp::from(&metadata)) } else { Some(Stamp::default()) }
}
