//! Finds where a project starts: the files that a language or a framework runs first, and the commands that its
//! manifests declare.

use std::cmp::Reverse;

use crate::base::error::Result;
use crate::base::id::FileId;
use crate::base::paths::{folder_of, is_listed, name_of};
use crate::base::text::printable;
use crate::index::TreeIndex;
use crate::input::role::{Role, is_tool_folder};

const MOST_FILES: usize = 6;
const MOST_COMMANDS: usize = 4;
/// Commands are looked for in files with at most this many folders above them.
const DEEPEST_MANIFEST: usize = 2;
const LONGEST_COMMAND_BYTES: usize = 80;
/// The heading of the section and its fences.
const HEADING_TOKENS: usize = 10;

/// The files that start a program, wherever they are.
#[rustfmt::skip]
const PROGRAM_ENDINGS: &[&str] = &[
    "/__main__.py", "/asgi.py", "/manage.py", "/wsgi.py", "/main.py", "/main.js", "/main.jsx", "/main.ts", "/main.tsx",
    "/main.dart", "/main.swift", "/config.ru", "/Program.cs", "/Startup.cs", "/MainActivity.java", "/MainActivity.kt",
    "/AppDelegate.swift", "App.swift", "/public/index.php", "/application.ex",
];
/// The files that say which code serves which address.
#[rustfmt::skip]
const ROUTES_ENDINGS: &[&str] = &[
    "/config/routes.rb", "/routes/web.php", "/routes/api.php", "/router.ex", "/app/layout.tsx", "/app/layout.js",
    "/pages/_app.tsx", "/pages/_app.js", "/app/root.tsx", "/routes/+layout.svelte", "/routes/__root.tsx",
];
/// These start a program or a library if they are near the top of a package.
#[rustfmt::skip]
const TOP_NAMES: &[&str] = &[
    "__init__.py", "app.js", "app.py", "app.ts", "app.vue", "cli.py", "cli.js", "cli.ts", "index.js", "index.jsx",
    "index.php", "index.ts", "index.tsx", "lib.rs", "server.js", "server.py", "server.ts", "urls.py", "webapp.py",
];

/// Why a file is an entry point, the best reason first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum EntryKind {
    Program,
    Routes,
    TopOfPackage,
    /// The `__init__.py` of a package or the `lib.rs` of a workspace's member, which starts the project only if nothing else does.
    PackageInterface,
    Tool,
}

/// A line for each entry point, the files first, for as long as they have room in this many tokens.
pub(super) fn within(index: &TreeIndex, mut room: usize) -> Result<Vec<String>> {
    let mut lines = entry_files(index)?;
    lines.extend(declared_commands(index)?);
    room = room.saturating_sub(HEADING_TOKENS);
    let mut fitting = Vec::new();
    for line in lines {
        let line = printable(&line).into_owned();
        if let Some(rest) = room.checked_sub(index.encoding().count(&line) + 1) {
            room = rest;
            fitting.push(line);
        }
    }
    Ok(fitting)
}

fn entry_files(index: &TreeIndex) -> Result<Vec<String>> {
    let overview = index.overview()?;
    let mut entries = Vec::new();
    for file in index.file_ids().filter(|&file| index.file(file).role() == Role::Source) {
        let path = index.file(file).path();
        if let Some(kind) = kind_of_entry(path, overview.has_main_function(file))
            && overview.tokens_of(file) > 0
            && !is_beside_main_of_go_package(index, path)
        {
            entries.push((kind, depth_in_project(path), Reverse(overview.tokens_of(file)), path));
        }
    }
    entries.sort_unstable();
    if entries.first().is_some_and(|(best, ..)| *best < EntryKind::PackageInterface) {
        entries.retain(|(kind, ..)| *kind < EntryKind::PackageInterface);
    }
    Ok(entries.into_iter().take(MOST_FILES).map(|(.., path)| path.to_owned()).collect())
}

/// A Go package is one program. Any other `main` in it is built only with some tag, as for writing docs.
fn is_beside_main_of_go_package(index: &TreeIndex, path: &str) -> bool {
    let name = name_of(path);
    let main_path = format!("{}main.go", &path[..path.len() - name.len()]);
    name.ends_with(".go") && name != "main.go" && index.find(&main_path).is_some()
}

fn kind_of_entry(path: &str, has_main_function: bool) -> Option<EntryKind> {
    let rooted = format!("/{path}");
    let ends_with_any = |endings: &[&str]| endings.iter().any(|ending| rooted.ends_with(ending));
    // In Rust, any module may have a function called `main` that starts nothing.
    let may_be_program =
        !path.ends_with(".rs") || ends_with_any(&["/main.rs", "/build.rs"]) || rooted.contains("/bin/");
    let kind = if (has_main_function && may_be_program) || ends_with_any(PROGRAM_ENDINGS) {
        EntryKind::Program
    } else if ends_with_any(ROUTES_ENDINGS) {
        EntryKind::Routes
    } else if is_listed(name_of(path), TOP_NAMES) && is_at_top_of_package(path) {
        let is_inner_crate = name_of(path) == "lib.rs" && depth_in_project(path) > 0;
        if name_of(path) == "__init__.py" || is_inner_crate {
            EntryKind::PackageInterface
        } else {
            EntryKind::TopOfPackage
        }
    } else {
        return None;
    };
    let is_tool = ends_with_any(&["/build.rs", ".sh"])
        || path.starts_with("build/")
        || folder_of(path).split('/').any(is_tool_folder);
    Some(if is_tool { EntryKind::Tool } else { kind })
}

/// Whether a file is directly in a `src`, or at most one folder below that or below the root.
fn is_at_top_of_package(path: &str) -> bool {
    name_of(folder_of(path)) == "src"
        || depth_in_project(path) <= usize::from(!path.starts_with("src/") || path.ends_with(".py"))
}

/// The number of folders above a file, without any `src` and the Java package below it.
fn depth_in_project(path: &str) -> usize {
    let folder = folder_of(path);
    let folder = folder.split_once("src/main/").map_or(folder, |(above, _)| above);
    folder.split_terminator('/').filter(|name| *name != "src").count()
}

/// Such as `package.json: start = node server.js`. The manifests nearest the root come first.
fn declared_commands(index: &TreeIndex) -> Result<Vec<String>> {
    let depth = |file: &FileId| index.file(*file).path().matches('/').count();
    let is_near_root =
        |file: &FileId| depth(file) <= DEEPEST_MANIFEST && index.file(*file).role() == Role::Configuration;
    let mut files: Vec<FileId> = index.file_ids().filter(is_near_root).collect();
    files.sort_by_key(depth);

    let mut lines = Vec::new();
    for file in files.into_iter().map(|file| index.file(file)).filter(|file| !file.path().starts_with('.')) {
        let commands = match name_of(file.path()) {
            "package.json" => commands_of_npm(&index.text(file)?),
            "pyproject.toml" => commands_of_python(&index.text(file)?),
            "Dockerfile" => commands_of_docker(&index.text(file)?),
            "Procfile" => index.text(file)?.lines().take(1).map(str::to_owned).collect(),
            _ => continue,
        };
        for command in commands.iter().filter(|command| command.len() <= LONGEST_COMMAND_BYTES) {
            lines.push(format!("{}: {command}", file.path()));
        }
        if lines.len() >= MOST_COMMANDS {
            break;
        }
    }
    lines.truncate(MOST_COMMANDS);
    Ok(lines)
}

fn commands_of_npm(text: &str) -> Vec<String> {
    let manifest: serde_json::Value = serde_json::from_str(text).unwrap_or_default();
    let mut commands = Vec::new();
    commands.extend(manifest["bin"].as_str().map(|file| format!("bin = {file}")));
    for (name, file) in manifest["bin"].as_object().into_iter().flatten() {
        commands.extend(file.as_str().map(|file| format!("{name} = {file}")));
    }
    commands.extend(manifest["scripts"]["start"].as_str().map(|script| format!("start = {script}")));
    if commands.is_empty() {
        commands.extend(manifest["main"].as_str().map(|file| format!("main = {file}")));
    }
    commands
}

fn commands_of_python(text: &str) -> Vec<String> {
    let Ok(manifest) = text.parse::<toml::Table>() else { return Vec::new() };
    let poetry = manifest.get("tool").and_then(|tool| tool.get("poetry"));
    let mut commands = Vec::new();
    for project in [manifest.get("project"), poetry].into_iter().flatten() {
        for (name, function) in project.get("scripts").and_then(toml::Value::as_table).into_iter().flatten() {
            commands.extend(function.as_str().map(|function| format!("{name} = {function}")));
        }
    }
    commands
}

/// Only the last stage of a build says what the image runs.
fn commands_of_docker(text: &str) -> Vec<String> {
    let last = text.lines().rfind(|line| line.starts_with("CMD ") || line.starts_with("ENTRYPOINT "));
    let Some(last) = last else { return Vec::new() };
    let words: Vec<&str> = last.split(['[', ']', '"', ',', ' ']).filter(|word| !word.is_empty()).collect();
    vec![words.join(" ")]
}
