//! How a walk says what its outcome depends on.

use std::path::Path;

use super::folder::Folder;

/// A walk calls these from its threads, each before it looks at something that could change its outcome. Whatever the
/// walk reads must be announced here, or a [`LiveListing`](super::LiveListing) would miss a change to it.
pub(super) trait Observer: Sync {
    /// The walk will ask which names this folder holds.
    fn before_listing(&self, _folder: &Path) {}

    /// The walk will take the stamp of this file, which it lists.
    fn before_stamping(&self, _file: &Path) {}

    /// The walk will read this file of the tree, such as an ignore file. It may be missing, or a link.
    fn before_reading(&self, _file: &Path) {}

    /// The walk will read one of git's lists of excludes, which may be anywhere or be missing.
    fn before_reading_excludes(&self, _file: &Path) {}

    /// The walk will ask where this link leads.
    fn before_following(&self, _link: &Path) {}

    /// The walk will ask whether this folder, which holds a `.git`, is a work tree, and of which repository.
    fn before_examining_work_tree(&self, _folder: &Path) {}

    /// The walk will ask git for its settings in this work tree, and may ask which files it tracks.
    fn before_running_git(&self, _top: &Path) {}

    /// The folder is not skipped, and now has the rules that hold inside it.
    fn entered(&self, _folder: &Folder<'_>, _holds_pack: bool) {}
}

/// The observer of a walk that is made once.
pub(super) struct Unobserved;

impl Observer for Unobserved {}
