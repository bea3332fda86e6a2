//! Decides which paths a reply may touch: regular files inside the root that a pack could show.

use std::fs::{self, Metadata};
use std::io;
use std::path::Path;

use super::refusal::Fault;
use crate::base::files::TEMPORARY_PREFIX;
use crate::base::paths::name_of;
use crate::input::walk::{MODEL_IGNORE_FILES, Scope, SkipReason};

/// No common file system takes a longer name, or a longer path.
const LONGEST_NAME: usize = 255;
const LONGEST_PATH: usize = 1024;

/// A path as the index spells it, from one as a reply does. It asks nothing of the file system.
pub(super) fn normalise(root: &Path, written: &str) -> Result<String, Fault> {
    let slashed = written.replace('\\', "/");
    let root_prefix = format!("{}/", root.to_string_lossy().replace('\\', "/"));
    let relative = slashed.strip_prefix(&root_prefix).unwrap_or(&slashed);
    let names: Vec<&str> = relative.split('/').filter(|name| !matches!(*name, "" | ".")).collect();
    let has_drive = relative.as_bytes().get(1) == Some(&b':');
    if relative.starts_with('/') || relative.starts_with("~/") || has_drive || names.contains(&"..") {
        return Err(Fault::new("The path is outside the tree. Give it as the code's heading does."));
    }
    if names.iter().any(|name| is_git_folder(name)) {
        return Err(Fault::new("Nothing in .git can be changed."));
    }
    if names.is_empty()
        || relative.len() > LONGEST_PATH
        || relative.ends_with('/')
        || names.iter().any(|name| is_unfit(name))
    {
        return Err(Fault::new("This is not a path that a file can have."));
    }
    Ok(names.join("/"))
}

/// macOS and Windows take other spellings for the same folder.
fn is_git_folder(name: &str) -> bool {
    let visible: String = name.chars().filter(char::is_ascii).collect();
    let plain = visible.trim_end_matches(['.', ' ']).to_ascii_lowercase();
    plain == ".git" || plain == "git~1"
}

/// On Windows a colon leads to a hidden stream of the file, and a dot or a space at the end is dropped.
fn is_unfit(name: &str) -> bool {
    let is_unfit_for_windows = cfg!(windows) && (name.contains(':') || name.ends_with(['.', ' ']));
    name.len() > LONGEST_NAME
        || name.contains(char::is_control)
        || name.starts_with(TEMPORARY_PREFIX)
        || is_unfit_for_windows
}

/// What is at a normalised path, which is nothing or a regular file, if no link leads there.
pub(super) fn look_at(root: &Path, path: &str) -> Result<Option<Metadata>, Fault> {
    let mut location = root.to_owned();
    let mut found: Option<Metadata> = None;
    for name in path.split('/') {
        if found.is_some_and(|metadata| !metadata.is_dir()) {
            return Err(Fault::new("A file stands where the path needs a folder."));
        }
        location.push(name);
        let metadata = match fs::symlink_metadata(&location) {
            Ok(metadata) => metadata,
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(None),
            Err(cause) => return Err(Fault::new(format!("The path cannot be read: {cause}."))),
        };
        if metadata.is_symlink() {
            return Err(Fault::new("The path leads through a link. Give the file's own path."));
        }
        // Where names ignore case, another spelling could get around a rule, or edit one file twice.
        if dunce::canonicalize(&location).is_ok_and(|real| real != location) {
            return Err(Fault::new("The path is not spelled as it is on disk."));
        }
        found = Some(metadata);
    }
    match found {
        Some(metadata) if !metadata.is_file() => Err(Fault::new("The path is not that of a regular file.")),
        found => Ok(found),
    }
}

/// Refuses a path that a model is not to see. A file that is skipped only as not worth reading may be edited.
pub(super) fn check_rules(scope: &Scope, root: &Path, path: &str) -> Result<(), Fault> {
    if MODEL_IGNORE_FILES.iter().any(|name| name.eq_ignore_ascii_case(name_of(path))) {
        return Err(Fault::new("This file says what a model may see, so only the user can change it."));
    }
    let skips = scope.skips_of(root, path).map_err(|error| Fault::new(error.to_string()))?;
    match skips.into_iter().find(|reason| !matches!(reason, SkipReason::LockFile | SkipReason::Minified)) {
        Some(reason) => {
            Err(Fault::new(format!("The path is skipped as {reason}, so it cannot be changed. Leave it out.")))
        }
        None => Ok(()),
    }
}

/// A file with a second name may also be outside the tree, and replacing it would part the two.
pub(super) fn check_writable(metadata: &Metadata) -> Result<(), Fault> {
    if metadata.permissions().readonly() {
        return Err(Fault::new("The file is read-only."));
    }
    #[cfg(unix)]
    if std::os::unix::fs::MetadataExt::nlink(metadata) > 1 {
        return Err(Fault::new("The file has another name too, by a hard link."));
    }
    Ok(())
}
