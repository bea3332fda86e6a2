//! The `Read(…)` rules under `permissions.deny` in Claude Code's settings.
//!
//! Claude Code applies them to its own tools only, so the server and the hook must apply them to what they show.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Error, Result, anyhow};
use serde::Deserialize;

use crate::input::walk::{self, Denied, work_tree};

const PROJECT_SETTINGS: [&str; 2] = [".claude/settings.json", ".claude/settings.local.json"];

/// Where Claude Code is working.
#[derive(Clone, Copy, Debug)]
pub struct Session<'a> {
    /// The folder that it was started in.
    pub project: &'a Path,
    /// The folder that it is in now.
    pub cwd: &'a Path,
}

/// The folder that Claude Code was started in, which it tells its hooks and servers.
pub fn project_from_environment() -> Option<PathBuf> {
    std::env::var_os("CLAUDE_PROJECT_DIR").filter(|folder| !folder.is_empty()).map(PathBuf::from)
}

/// What the user's, the project's and the local settings deny, for a tree whose root is the real path `root`.
///
/// A file that is there but cannot be understood is an error, since it may deny anything.
pub fn denied_reads(root: &Path, session: Session<'_>) -> Result<Denied> {
    let top = work_tree::top_around(root).unwrap_or(root);
    // Each of these folders may have a `.claude` with settings, and what any of them denies is denied.
    let mut projects = vec![session.project, root, top];
    projects.sort_unstable();
    projects.dedup();

    let mut denied = Denied::default();
    if let Some(folder) = user_folder() {
        let mut working_folders = projects.clone();
        working_folders.push(session.cwd);
        ReadRules::load(&folder.join("settings.json"))?.add_to(&mut denied, &folder, &working_folders);
    }
    for name in PROJECT_SETTINGS {
        for project in &projects {
            ReadRules::load(&project.join(name))?.add_to(&mut denied, project, &[project, session.cwd]);
        }
        // A linked work tree lacks the main one's uncommitted settings. So the main one's rules are read too, and applied
        // to the same paths in this work tree.
        if let Some(main) = work_tree::main_top(top) {
            ReadRules::load(&main.join(name))?.add_to(&mut denied, top, &[top]);
        }
    }
    Ok(denied)
}

fn user_folder() -> Option<PathBuf> {
    match std::env::var_os("CLAUDE_CONFIG_DIR") {
        Some(folder) if !folder.is_empty() => Some(folder.into()),
        _ => Some(dirs::home_dir()?.join(".claude")),
    }
}

#[derive(Deserialize)]
struct ClaudeSettings {
    permissions: Option<Permissions>,
}

#[derive(Deserialize)]
struct Permissions {
    deny: Option<Vec<String>>,
}

/// The rules of one file of settings, as lines in gitignore syntax, by the folder that they start from.
#[derive(Default)]
struct ReadRules {
    /// The file's path, for messages.
    source: String,
    /// `Read(//path)`, and a bare `Read`.
    from_file_system_root: Vec<String>,
    /// `Read(~/path)`.
    from_home: Vec<String>,
    /// `Read(/path)`, which starts from the project, or from the folder of the user's settings.
    from_settings: Vec<String>,
    /// `Read(path)`, `Read(./path)`, and `Read(!path)`, which takes back only earlier rules of this list.
    from_cwd: Vec<String>,
}

impl ReadRules {
    fn load(file: &Path) -> Result<Self> {
        let mut rules = Self { source: file.display().to_string(), ..Self::default() };
        for rule in deny_list(file).map_err(|cause| unusable(file, &cause.to_string()))? {
            let rule = rule.trim();
            if rule == "Read" {
                rules.add("//");
            } else if let Some(rest) = rule.strip_prefix("Read(") {
                let Some(path) = rest.strip_suffix(')') else {
                    return Err(unusable(file, &format!("the rule `{rule}` does not end in `)`")));
                };
                rules.add(path.trim());
            }
        }
        Ok(rules)
    }

    fn add(&mut self, path: &str) {
        if let Some(rest) = path.strip_prefix("//") {
            self.from_file_system_root.push(format!("/{}", gitignore_line(rest)));
        } else if let Some(rest) = path.strip_prefix("~/") {
            self.from_home.push(format!("/{}", gitignore_line(rest)));
        } else if let Some(rest) = path.strip_prefix('/') {
            self.from_settings.push(format!("/{}", gitignore_line(rest)));
        } else if let Some(rest) = path.strip_prefix('!') {
            self.from_cwd.push(format!("!{}", gitignore_line(rest)));
        } else {
            self.from_cwd.push(gitignore_line(path));
        }
    }

    /// `settings_folder` is where a `Read(/path)` starts from. There must be at least one working folder.
    ///
    /// A relative rule is added once for each of the `working_folders`, since Claude Code may be in any of them.
    fn add_to(&self, denied: &mut Denied, settings_folder: &Path, working_folders: &[&Path]) {
        for line in &self.from_file_system_root {
            let rule = absolute_rule(line, working_folders[0]);
            denied.add(&self.source, &rule.root, &[rule.line]);
        }
        if let Some(home) = dirs::home_dir() {
            denied.add(&self.source, &home, &self.from_home);
        }
        denied.add(&self.source, settings_folder, &self.from_settings);
        for (position, folder) in working_folders.iter().enumerate() {
            if !working_folders[..position].contains(folder) {
                denied.add(&self.source, folder, &self.from_cwd);
            }
        }
    }
}

/// Claude Code reads `./path` as `path`, and `folder/**` as the folder itself. So `secrets/**` matches at any depth,
/// and no `!` rule lets in a file under it.
fn gitignore_line(path: &str) -> String {
    let path = path.strip_prefix("./").unwrap_or(path);
    if path.is_empty() || path == "." {
        return "*".to_owned();
    }
    match path.strip_suffix("/**") {
        Some(folder) if !folder.ends_with("**") => format!("{folder}/"),
        _ => path.to_owned(),
    }
}

/// A line in gitignore syntax, and the root of the file system that it starts from.
struct AbsoluteRule {
    root: PathBuf,
    line: String,
}

/// On Windows `/c/Users` is `C:\Users`, and a rule that names no drive is for the drive of `working_folder`.
fn absolute_rule(line: &str, working_folder: &Path) -> AbsoluteRule {
    if cfg!(windows)
        && let [b'/', drive, b'/', ..] = line.as_bytes()
        && drive.is_ascii_alphabetic()
    {
        let root = format!("{}:\\", char::from(drive.to_ascii_uppercase()));
        let after_drive = &line["/c/".len()..];
        return AbsoluteRule { root: root.into(), line: format!("/{}", gitignore_line(after_drive)) };
    }
    let root = working_folder.ancestors().find(|folder| folder.has_root() && folder.parent().is_none());
    AbsoluteRule { root: root.unwrap_or(Path::new("/")).to_owned(), line: line.to_owned() }
}

/// Every rule under `permissions.deny`. A file that is missing or blank has none.
fn deny_list(location: &Path) -> io::Result<Vec<String>> {
    if let Err(cause) = location.symlink_metadata()
        && matches!(cause.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory)
    {
        return Ok(Vec::new());
    }
    let (mut file, _) = walk::open_regular(location)?;
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes)?;
    let (text, _, _) = encoding_rs::UTF_8.decode(&bytes);
    if text.trim().is_empty() {
        return Ok(Vec::new());
    }
    let settings: ClaudeSettings = serde_json::from_str(&text)?;
    Ok(settings.permissions.and_then(|permissions| permissions.deny).unwrap_or_default())
}

fn unusable(file: &Path, cause: &str) -> Error {
    anyhow!(
        "{} could not be read: {cause}. It may put files off limits, so nothing is shown until it is mended",
        file.display()
    )
}
