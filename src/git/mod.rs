//! All that the library asks of git, and the types that stand for a patch. Nothing here decodes a file or knows of
//! secrets.

mod blobs;
mod changes;
mod compare;
mod config_files;
mod history;
mod parse;
mod patch;
mod recent;
mod revisions;
mod run;
mod submodules;
mod work_tree;

pub(crate) use self::blobs::Blobs;
pub(crate) use self::changes::{FileChange, Version, VersionContent, changes};
pub(crate) use self::compare::{Replacement, hunks, replacements, unchanged_line};
pub(crate) use self::config_files::{config_files, user_config_folder};
pub(crate) use self::history::{History, HistoryStep, messages, messages_between};
pub(crate) use self::parse::{PatchParser, unquoted};
pub(crate) use self::patch::{FilePatch, Hunk, Line, LineKind, quoted};
pub(crate) use self::recent::{CommitSummary, HistoryTip, recent_commits};
pub(crate) use self::revisions::{Revisions, has_commits};
pub(crate) use self::run::{GitSetting, listed_path, path_from, settings, tracked};
