//! One folder that the walk visits, and those of its children that the run covers.

use std::fs::{self, DirEntry, FileType, Metadata};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::filter::Inclusion;
use super::ignore::{GITIGNORE, IgnoreRules, MODEL_IGNORE_FILES};
use super::names::FOLDER_MARKERS;
use super::own::{MANIFEST, PENDING, REPLIES_MARK};
use super::targets::targets_within;

/// A folder to visit, with what it inherits from those above it.
pub(super) struct Folder<'a> {
    pub location: PathBuf,
    /// The targets that are inside it, sorted.
    pub targets: &'a [PathBuf],
    pub coverage: Coverage,
    pub built_in_skips: BuiltInSkips,
    pub inclusion: Inclusion,
    pub rules: Arc<IgnoreRules>,
}

/// How much of a folder is in scope.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Coverage {
    /// It is a target or lies in one, so all that it holds is in scope.
    Whole,
    /// It is entered only to reach the targets inside it, and is not listed.
    OnlyTargets,
}

/// Whether the built-in skips, such as those of `node_modules` and of lock files, may leave a path out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum BuiltInSkips {
    Apply,
    /// The path was asked for by its name, or is the root or a folder above it.
    Waived,
}

/// Something in a folder. A target that is missing is a child too, so that it can be reported.
pub(super) struct Child<'a> {
    pub location: PathBuf,
    pub kind: io::Result<FileType>,
    /// The length of the last name in `location`.
    name_length: usize,
    /// Nothing if its folder was not listed.
    dir_entry: Option<&'a DirEntry>,
}

/// Says which [markers](is_marker) a folder holds: from its listing if it has one, and otherwise by asking the file
/// system.
pub(super) struct FolderContents<'a> {
    pub location: &'a Path,
    /// Nothing if the folder was not listed. Most folders have none.
    markers: Option<Vec<&'a [u8]>>,
}

/// Whether a child of this name bears on more than itself: on whether its folder is skipped, or on the rules in it.
pub(super) fn is_marker(name: &[u8]) -> bool {
    let others = [".git", GITIGNORE, MANIFEST, PENDING, REPLIES_MARK];
    is_among(name, &others) || is_among(name, &MODEL_IGNORE_FILES) || is_among(name, &FOLDER_MARKERS)
}

/// This runs for every file. Inlined, it compares with constants, which is several times faster.
#[inline(always)]
fn is_among(name: &[u8], known: &[&str]) -> bool {
    known.iter().any(|known| known.as_bytes() == name)
}

impl Folder<'_> {
    /// All that the folder holds if it is wholly in scope, and otherwise nothing.
    pub fn read_dir(&self) -> io::Result<Vec<DirEntry>> {
        match self.coverage {
            Coverage::Whole => fs::read_dir(&self.location)?.collect(),
            Coverage::OnlyTargets => Ok(Vec::new()),
        }
    }

    /// What [`read_dir`](Self::read_dir) gave, and whatever else is the next step towards a target.
    pub fn children<'d>(&self, dir_entries: &'d [DirEntry]) -> Vec<Child<'d>> {
        let mut children: Vec<Child<'d>> =
            dir_entries.iter().map(|entry| Child::listed(&self.location, entry)).collect();
        let mut remaining = self.targets;
        while let Some(step) = self.step_towards(remaining) {
            let behind_step = targets_within(remaining, &step.location);
            remaining = &remaining[behind_step.len()..];
            let exists = step.kind.is_ok();
            if exists && self.coverage == Coverage::Whole {
                // The listing has it already.
                continue;
            }
            if step.is_folder() || (exists && behind_step[0] == step.location) {
                children.push(step);
            } else {
                // The way ends here, so each target behind it is reported by itself.
                children.extend(behind_step.iter().cloned().map(Child::looked_up));
            }
        }
        children
    }

    /// The child that is, or leads to, the first of these targets.
    fn step_towards(&self, targets: &[PathBuf]) -> Option<Child<'static>> {
        let way_down = targets.first()?.strip_prefix(&self.location).ok()?;
        Some(Child::looked_up(self.location.join(way_down.iter().next()?)))
    }
}

impl<'a> Child<'a> {
    fn listed(folder: &Path, dir_entry: &'a DirEntry) -> Self {
        let name = dir_entry.file_name();
        // `DirEntry::path` would allocate too little at first.
        let mut location = PathBuf::with_capacity(folder.as_os_str().len() + 1 + name.len());
        location.as_mut_os_string().push(folder);
        location.push(&name);
        Self { location, kind: dir_entry.file_type(), name_length: name.len(), dir_entry: Some(dir_entry) }
    }

    pub fn looked_up(location: PathBuf) -> Self {
        let kind = location.symlink_metadata().map(|metadata| metadata.file_type());
        let name_length = location.file_name().unwrap_or_default().len();
        Self { location, kind, name_length, dir_entry: None }
    }

    pub fn is_folder(&self) -> bool {
        self.kind.as_ref().is_ok_and(FileType::is_dir)
    }

    /// The last name of its path.
    pub fn name(&self) -> &[u8] {
        let path = self.location.as_os_str().as_encoded_bytes();
        &path[path.len() - self.name_length..]
    }

    /// A listed child is looked up from its open folder, which is cheaper than from its path.
    pub fn metadata(&self) -> io::Result<Metadata> {
        match self.dir_entry {
            Some(dir_entry) => dir_entry.metadata(),
            None => self.location.symlink_metadata(),
        }
    }
}

impl<'a> FolderContents<'a> {
    pub fn new(folder: &'a Folder<'_>, children: &'a [Child<'a>]) -> Self {
        let markers = match folder.coverage {
            Coverage::Whole => Some(children.iter().map(Child::name).filter(|name| is_marker(name)).collect()),
            Coverage::OnlyTargets => None,
        };
        Self { location: &folder.location, markers }
    }

    pub fn holds(&self, marker: &str) -> bool {
        debug_assert!(is_marker(marker.as_bytes()), "`is_marker` must know {marker}");
        match &self.markers {
            Some(markers) => markers.contains(&marker.as_bytes()),
            None => self.location.join(marker).symlink_metadata().is_ok(),
        }
    }
}
