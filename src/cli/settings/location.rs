//! Finds the file that applies, and resolves the paths and patterns in it.
//!
//! A tree may be a stranger's, and its own `codebale.toml` with it. Such a file must not make codebale read or write
//! anything outside the file's folder.

use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clap::ArgMatches;

use super::entry::Entry;
use super::patterns::PatternBase;
use super::values::Settings;
use crate::cli::tree;
use crate::input::source::is_secret_file;
use crate::input::walk;

const FILE_NAME: &str = "codebale.toml";

/// What the commands call the argument that names their tree.
const TREE_ARGUMENTS: [&str; 3] = ["paths", "path", "root"];

/// Where the file of settings is, and how it stands to the tree that is read.
pub struct Location {
    pub file: PathBuf,
    /// The real path of the file's folder, which its paths start from.
    folder: PathBuf,
    /// The way from that folder down to the tree. It is empty if the file's patterns start from the tree itself.
    way_to_tree: PathBuf,
    /// Only a file that the user named, and that is not the tree's own, may reach beyond its folder.
    is_trusted: bool,
}

impl Location {
    /// Gives `None` if no file applies.
    pub fn find(args: &tree::Args, typed: &ArgMatches) -> Result<Option<Self>> {
        let is_remote = matches!(typed.try_contains_id("remote"), Ok(true));
        let root = if is_remote || args.no_config { None } else { tree_root(typed) };
        let file = match &args.config {
            Some(file) => Some(file.clone()),
            None => root.as_deref().and_then(nearest_file),
        };
        let Some(file) = file else {
            ensure!(args.profile.is_none(), "--profile needs a {FILE_NAME} in the tree, or --config FILE");
            return Ok(None);
        };

        let absolute = std::path::absolute(&file)?;
        let folder = absolute.parent().context("--config needs a file")?;
        let folder = dunce::canonicalize(folder).with_context(|| file.display().to_string())?;
        match root {
            Some(root) if belongs_to_tree(&file, &folder, &root) => {
                check_is_regular_file_in(&file, &folder)?;
                let way_to_tree = root.strip_prefix(&folder).map(Path::to_owned).unwrap_or_default();
                Ok(Some(Self { file, folder, way_to_tree, is_trusted: false }))
            }
            _ => Ok(Some(Self { file, folder, way_to_tree: PathBuf::new(), is_trusted: true })),
        }
    }

    /// Rewrites the paths and patterns of `settings` as they would be typed. `entries` are what it was read from.
    pub fn resolve(&self, settings: &mut Settings, entries: &[Entry<'_>]) -> Result<()> {
        for entry in entries {
            if entry.has_value() {
                self.resolve_key(settings, entry.key).with_context(|| entry.place.clone())?;
            }
        }
        Ok(())
    }

    fn resolve_key(&self, settings: &mut Settings, key: &str) -> Result<()> {
        let base = PatternBase { folder: &self.folder, way_to_tree: &self.way_to_tree };
        match key {
            "include" => settings.include = base.rebase_includes(&settings.include)?,
            "exclude" => settings.exclude = base.rebase_excludes(&settings.exclude)?,
            "detail" => settings.detail = base.rebase_detail_rules(&settings.detail)?,
            "output" => settings.output = self.path_in_folder(key, settings.output.as_deref())?,
            "report" => settings.report = self.path_in_folder(key, settings.report.as_deref())?,
            "tokenizer" => settings.tokenizer = self.path_in_folder(key, settings.tokenizer.as_deref())?,
            "prompt-file" => settings.prompt_file = self.prompt_file(settings.prompt_file.as_deref())?,
            _ => {}
        }
        Ok(())
    }

    fn path_in_folder(&self, key: &str, path: Option<&Path>) -> Result<Option<PathBuf>> {
        let Some(path) = path else { return Ok(None) };
        if !self.is_trusted {
            ensure!(
                self.stays_in_folder(path),
                "`{key}` must be a relative path inside the tree, with no `..`, link or .git in it; \
                 type --{key} to name any other"
            );
            ensure!(key != "report" || path.to_string_lossy().ends_with(".html"), "`report` must end in .html");
        }
        Ok(Some(self.file.with_file_name(path)))
    }

    /// Whether a path only leads down from the file's folder, through no link and not into `.git`.
    fn stays_in_folder(&self, path: &Path) -> bool {
        let mut reached = self.folder.clone();
        for component in path.components() {
            match component {
                Component::CurDir => continue,
                Component::Normal(name) if !name.eq_ignore_ascii_case(".git") => reached.push(name),
                _ => return false,
            }
            if reached.is_symlink() {
                return false;
            }
        }
        true
    }

    /// The prompt is sent to the model, so a tree's own file may name only a file that could be packed.
    fn prompt_file(&self, path: Option<&Path>) -> Result<Option<PathBuf>> {
        let Some(path) = path else { return Ok(None) };
        if self.is_trusted {
            return Ok(Some(self.folder.join(path)));
        }
        match walk::find(&self.folder, path) {
            Some(listed) if !is_secret_file(&listed.path) => Ok(Some(listed.location)),
            _ => bail!(
                "`prompt-file` is {path:?}, but must exist inside the tree and be neither ignored nor secret; \
                 type --prompt-file to read any other"
            ),
        }
    }
}

/// Whether a file of settings may have come with the tree, and so is not trusted even if `--config` names it. `folder`
/// is the real path of the file's folder.
fn belongs_to_tree(file: &Path, folder: &Path, root: &Path) -> bool {
    let is_inside = folder.starts_with(root);
    let is_default_above = file.ends_with(FILE_NAME) && root.starts_with(folder);
    is_inside || is_default_above
}

fn check_is_regular_file_in(file: &Path, folder: &Path) -> Result<()> {
    if file.is_file() {
        let real = dunce::canonicalize(file).with_context(|| file.display().to_string())?;
        if real.starts_with(folder) {
            return Ok(());
        }
    }
    bail!("{} is missing, is not a regular file, or links out of its tree; --no-config does without it", file.display())
}

/// The deepest folder that holds all of the command's paths. It is `None` if one of them does not exist, which the
/// command itself reports.
fn tree_root(typed: &ArgMatches) -> Option<PathBuf> {
    let mut paths = Vec::new();
    for argument in TREE_ARGUMENTS {
        let Ok(Some(values)) = typed.try_get_raw(argument) else { continue };
        for value in values {
            paths.push(dunce::canonicalize(value).ok()?);
        }
    }
    let Some(first) = paths.first() else { return dunce::canonicalize(".").ok() };
    for folder in first.ancestors() {
        if folder.is_dir() && paths.iter().all(|path| path.starts_with(folder)) {
            return Some(folder.to_owned());
        }
    }
    None
}

/// The nearest `codebale.toml` in the root or above it. Its path is relative to the current folder if it is in there,
/// since messages show it.
fn nearest_file(root: &Path) -> Option<PathBuf> {
    let current = dunce::canonicalize(".").ok()?;
    let highest = highest_folder_to_search(root, &current);
    for folder in root.ancestors().take_while(|folder| folder.starts_with(highest)) {
        let file = folder.join(FILE_NAME);
        // A broken link counts, so that it is reported and not passed over.
        if file.symlink_metadata().is_ok() {
            return Some(file.strip_prefix(&current).unwrap_or(&file).to_owned());
        }
    }
    None
}

/// The top of the root's repository. Without one, it is the current folder if that holds the root, or else the root.
fn highest_folder_to_search<'a>(root: &'a Path, current: &'a Path) -> &'a Path {
    if let Some(repository) = root.ancestors().find(|folder| folder.join(".git").exists()) {
        return repository;
    }
    if root.starts_with(current) { current } else { root }
}
