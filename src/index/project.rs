//! Finds a name for the project.
//!
//! The name of the root folder is never used, because the same files must give the same chunks wherever they are.

use super::TreeIndex;
use crate::base::paths::{common_folder, extension_of, is_listed, name_of};

const MAX_NAME_BYTES: usize = 40;
const DEFAULT_NAME: &str = "codebase";
/// What the root of a workspace or of a template is called when nobody has named it.
const PLACEHOLDER_NAMES: &[&str] = &["monorepo", "parent", "root", "src", "workspace"];
/// A README's title that has more words than this is a sentence.
const MOST_WORDS_IN_TITLE: usize = 4;
/// The title is among this many of a README's first lines.
const MOST_LINES_BEFORE_TITLE: usize = 20;

/// The places that may name the project, in the order in which they are asked. Many an application in another language
/// has a `package.json` for its scripts and styles, so that comes after the others.
const SOURCES_OF_NAMES: [fn(&TreeIndex) -> Option<String>; 15] = [
    |index| string_in_toml(index, "pyproject.toml", &["project", "name"]),
    |index| string_in_toml(index, "pyproject.toml", &["tool", "poetry", "name"]),
    setup_script_name,
    |index| string_in_toml(index, "Cargo.toml", &["package", "name"]),
    maven_name,
    gradle_name,
    |index| string_in_json(index, "package.json"),
    go_module_name,
    |index| string_in_json(index, "composer.json"),
    |index| value_after(&text_of(index, "pubspec.yaml")?, "name:"),
    cargo_workspace_name,
    solution_name,
    cmake_name,
    readme_title,
    |index| Some(name_of(common_folder(index.files.iter().map(|file| file.path()))).to_owned()),
];

/// The name in a manifest at the root, or else the README's title, or else the name of the folder that holds all files.
pub(super) fn project_name(index: &TreeIndex) -> String {
    let mut names = SOURCES_OF_NAMES.iter().filter_map(|source| source(index));
    names.find(|name| is_plain_name(name)).unwrap_or_else(|| DEFAULT_NAME.to_owned())
}

/// The string that `keys` lead to in a TOML file, one nested table after another.
fn string_in_toml(index: &TreeIndex, path: &str, keys: &[&str]) -> Option<String> {
    let document = toml::Value::Table(text_of(index, path)?.parse().ok()?);
    let mut value = &document;
    for key in keys {
        value = value.get(key)?;
    }
    Some(value.as_str()?.to_owned())
}

fn string_in_json(index: &TreeIndex, path: &str) -> Option<String> {
    let manifest: serde_json::Value = serde_json::from_str(&text_of(index, path)?).ok()?;
    Some(manifest["name"].as_str()?.to_owned())
}

/// The `name` that `setup.py` gives, if it is a literal.
fn setup_script_name(index: &TreeIndex) -> Option<String> {
    let text = text_of(index, "setup.py")?;
    let (_, arguments) = text.split_once("setup(")?;
    let (_, value) = arguments.split_once("name=")?;
    Some(value.strip_prefix(['"', '\''])?.split(['"', '\'']).next()?.to_owned())
}

/// The first `artifactId` that is not the parent's.
fn maven_name(index: &TreeIndex) -> Option<String> {
    let text = text_of(index, "pom.xml")?;
    let before_parent = text.split("<parent>").next()?;
    let after_parent = text.split_once("</parent>").map_or("", |(_, after)| after);
    let (_, rest) = before_parent.split_once("<artifactId>").or_else(|| after_parent.split_once("<artifactId>"))?;
    Some(rest.split_once('<')?.0.trim().trim_end_matches("-parent").to_owned())
}

fn gradle_name(index: &TreeIndex) -> Option<String> {
    let text = text_of(index, "settings.gradle.kts").or_else(|| text_of(index, "settings.gradle"))?;
    value_after(&text, "rootProject.name")
}

/// A module's path, or its end if all of it is too long.
fn go_module_name(index: &TreeIndex) -> Option<String> {
    let module = value_after(&text_of(index, "go.mod")?, "module ")?;
    if module.len() <= MAX_NAME_BYTES { Some(module) } else { Some(module.splitn(3, '/').last()?.to_owned()) }
}

/// A workspace has no name of its own, so it gets that of its repository.
fn cargo_workspace_name(index: &TreeIndex) -> Option<String> {
    let address = string_in_toml(index, "Cargo.toml", &["workspace", "package", "repository"])?;
    Some(name_of(address.trim_end_matches('/')).trim_end_matches(".git").to_owned())
}

/// The name of the .NET solution at the root.
fn solution_name(index: &TreeIndex) -> Option<String> {
    let path = index.paths().find(|path| matches!(extension_of(path), "sln" | "slnx") && !path.contains('/'))?;
    Some(path.rsplit_once('.')?.0.to_owned())
}

fn cmake_name(index: &TreeIndex) -> Option<String> {
    let text = text_of(index, "CMakeLists.txt")?;
    let (_, arguments) = text.split_once("\nproject(")?;
    Some(arguments.split_whitespace().next()?.trim_matches(['"', ')']).to_owned())
}

fn readme_title(index: &TreeIndex) -> Option<String> {
    let text = text_of(index, "README.md")?;
    let first_heading = text.lines().take(MOST_LINES_BEFORE_TITLE).find(|line| line.starts_with(['#', '`']))?;
    let title = without_leading_logo(first_heading.strip_prefix("# ")?)
        .split(['[', '!', '<', ':'])
        .next()?
        .split(" - ")
        .next()?
        .trim();
    if title.split(' ').count() <= MOST_WORDS_IN_TITLE { Some(title.to_owned()) } else { None }
}

fn without_leading_logo(title: &str) -> &str {
    let closing = if title.starts_with("![") { ')' } else { '>' };
    match title.split_once(closing) {
        Some((_, rest)) if title.starts_with("![") || title.starts_with("<img") => rest,
        _ => title,
    }
}

/// The value on the first line that starts with this key, without its quotes.
fn value_after(text: &str, key: &str) -> Option<String> {
    let rest = text.lines().find_map(|line| line.strip_prefix(key))?;
    let value = rest.trim_start_matches([' ', '\t', '=']);
    match value.strip_prefix(['"', '\'']) {
        Some(quoted) => Some(quoted.split(['"', '\'']).next()?.to_owned()),
        None => Some(value.split_whitespace().next()?.to_owned()),
    }
}

/// An index of some listed files, such as `read` makes, is still of the project whose manifest lies at its root.
fn text_of(index: &TreeIndex, path: &str) -> Option<String> {
    match index.find(path) {
        Some(file) => Some(index.text_unless_changed(file)?.to_string()),
        None if index.options.scope.listed => index.unindexed.text(index, path),
        None => None,
    }
}

/// Whether a name is a real one, is short and has no markup, so that it can stand in the heading of every chunk.
fn is_plain_name(name: &str) -> bool {
    let has_plain_characters =
        name.chars().all(|character| character.is_alphanumeric() || "-_.@/ ".contains(character));
    has_plain_characters && (1..=MAX_NAME_BYTES).contains(&name.len()) && !is_listed(name, PLACEHOLDER_NAMES)
}
