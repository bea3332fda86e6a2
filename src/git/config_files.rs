//! The files that git takes its settings from.

use std::path::{Path, PathBuf};

use super::run::{self, path_from};

/// The folder of the user's own `config` and `ignore`. It need not exist.
pub(crate) fn user_config_folder() -> Option<PathBuf> {
    match std::env::var_os("XDG_CONFIG_HOME") {
        Some(folder) if !folder.is_empty() => Some(PathBuf::from(folder).join("git")),
        _ => Some(dirs::home_dir()?.join(".config/git")),
    }
}

/// The system's and the user's files of settings, every other file that gives the work tree at `top` a setting, and all
/// that those include. A file that is missing or empty is among them, since it could be given a setting later.
pub(crate) fn config_files(top: &Path) -> Vec<PathBuf> {
    let mut files = vec![PathBuf::from("/etc/gitconfig")];
    files.extend(dirs::home_dir().map(|home| home.join(".gitconfig")));
    files.extend(user_config_folder().map(|folder| folder.join("config")));
    for variable in ["GIT_CONFIG_SYSTEM", "GIT_CONFIG_GLOBAL"] {
        files.extend(std::env::var_os(variable).map(|file| top.join(file)));
    }
    let listed = run::output(run::command(top).args(["config", "-z", "--show-origin", "--list"])).unwrap_or_default();
    let records: Vec<&[u8]> = run::records(&listed).collect();
    for [origin, setting] in records.as_chunks().0 {
        let Some(file) = origin.strip_prefix(b"file:") else { continue };
        let file = top.join(path_from(file));
        files.extend(included_by(setting, &file));
        files.push(file);
    }
    files.sort_unstable();
    files.dedup();
    files
}

/// The file that a setting in `origin` includes, if it is `include.path` or `includeIf.CONDITION.path`.
fn included_by(setting: &[u8], origin: &Path) -> Option<PathBuf> {
    let (name, value) = setting.split_at(memchr::memchr(b'\n', setting)?);
    if !name.starts_with(b"include") || !name.ends_with(b".path") {
        return None;
    }
    match value[1..].strip_prefix(b"~/") {
        Some(in_home) => Some(dirs::home_dir()?.join(path_from(in_home))),
        None => Some(origin.parent()?.join(path_from(&value[1..]))),
    }
}
