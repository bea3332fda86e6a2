//! What a git repository adds to the `.gitignore` files: its own exclude files, and the files that it tracks.
//!
//! Git never ignores a file that it tracks. So when one of git's ignore rules matches a path, the walk asks here
//! whether the path is tracked before it skips it.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use gix_glob::pattern::Case;

use super::observer::Observer;
use super::patterns::PathCandidate;
use super::rule_file::{RuleFile, RuleOwner};
use super::spelling::offset_under;
use super::work_tree::common_folder;
use crate::base::error::Result;
use crate::base::warning::Warning;
use crate::git::{self, GitSetting};

pub(super) struct Repository {
    /// The top folder of its work tree.
    top: PathBuf,
    /// The only part of the work tree that will be asked about, relative to `top`.
    walked_part: PathBuf,
    /// Whether patterns ignore case, by `core.ignoreCase`.
    pub case: Case,
    /// The global excludes file, then `info/exclude`, which overrides it.
    pub excludes: Vec<Arc<RuleFile>>,
    /// The tracked paths, sorted. They are read when an ignore rule first matches, which in a fresh checkout is never.
    tracked: OnceLock<Result<Vec<Vec<u8>>>>,
}

/// The two settings of git's that bear on what it ignores.
struct IgnoreSettings {
    case: Case,
    excludes_file: Option<PathBuf>,
}

impl Repository {
    /// The repository whose work tree starts at `top`, of which only `walked` will be asked about.
    pub fn open(top: &Path, walked: &Path, warnings: &mut Vec<Warning>, observer: &dyn Observer) -> Self {
        observer.before_running_git(top);
        let settings = IgnoreSettings::read(top);
        let local = common_folder(top).join("info/exclude");
        for file in settings.excludes_file.iter().chain([&local]) {
            observer.before_reading_excludes(file);
        }
        let mut excludes = Vec::new();
        if let Some(global) = &settings.excludes_file
            && let Some(file) = RuleFile::load(global, top, "core.excludesFile".to_owned(), RuleOwner::Git, warnings)
        {
            excludes.push(Arc::new(file));
        }
        if let Some(file) = RuleFile::load(&local, top, ".git/info/exclude".to_owned(), RuleOwner::Git, warnings) {
            excludes.push(Arc::new(file));
        }
        Self {
            top: top.to_owned(),
            walked_part: walked.strip_prefix(top).unwrap_or(Path::new("")).to_owned(),
            case: settings.case,
            excludes,
            tracked: OnceLock::new(),
        }
    }

    /// Whether git tracks this file, or anything in this folder.
    pub fn tracks(&self, candidate: PathCandidate<'_>) -> bool {
        let Ok(tracked) = self.tracked.get_or_init(|| git::tracked(&self.top, &self.walked_part)) else {
            return false;
        };
        let path = &candidate.path[offset_under(&self.top)..];
        // A submodule is a folder that is tracked under its own path.
        if tracked.binary_search_by(|other| other.as_slice().cmp(path)).is_ok() {
            return true;
        }
        if !candidate.is_folder {
            return false;
        }
        let prefix = [path, b"/"].concat();
        let first_inside = tracked.partition_point(|other| *other < prefix);
        tracked.get(first_inside).is_some_and(|first| first.starts_with(&prefix))
    }

    /// The warning to give if git was asked for the tracked files and failed. Every path then counted as untracked.
    pub fn warning(&self) -> Option<Warning> {
        let Some(Err(error)) = self.tracked.get() else { return None };
        Some(Warning::TrackedFilesUnknown { cause: error.to_string() })
    }
}

impl IgnoreSettings {
    /// Git lists a setting once for each file that has it, and the last one wins.
    fn read(top: &Path) -> Self {
        let mut settings = Self { case: Case::Sensitive, excludes_file: default_excludes_file() };
        for GitSetting { name, value } in git::settings(top, r"^core\.(excludesfile|ignorecase)$") {
            if name == b"core.ignorecase" {
                settings.case = if is_true(&value) { Case::Fold } else { Case::Sensitive };
            } else {
                settings.excludes_file = configured_path(&value, top);
            }
        }
        settings
    }
}

/// Where git looks for the global excludes file if `core.excludesFile` is not set.
fn default_excludes_file() -> Option<PathBuf> {
    Some(git::user_config_folder()?.join("ignore"))
}

fn is_true(value: &[u8]) -> bool {
    matches!(&value.to_ascii_lowercase()[..], b"true" | b"yes" | b"on" | b"1")
}

/// The file that a setting names. `~/` is the home folder, and a relative path starts from the work tree's top.
fn configured_path(value: &[u8], top: &Path) -> Option<PathBuf> {
    match value.strip_prefix(b"~/") {
        Some(in_home) => Some(dirs::home_dir()?.join(git::path_from(in_home))),
        None => Some(top.join(git::path_from(value))),
    }
}
