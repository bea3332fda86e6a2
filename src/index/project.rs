//! Finds a name for the project.
//!
//! The name of the root folder is never used, because the same files must give the same chunks wherever they are.

use super::TreeIndex;
use crate::base::paths::{common_folder, name_of};

const MAX_NAME_BYTES: usize = 40;
const DEFAULT_NAME: &str = "codebase";

/// The name in the package manifest at the root, or else that of the folder that holds all the files.
pub(super) fn project_name(index: &TreeIndex) -> String {
    if let Some(declared) = declared_name(index)
        && is_plain_name(&declared)
    {
        return declared;
    }
    let folder = name_of(common_folder(index.files.iter().map(|file| file.path())));
    if is_plain_name(folder) && folder != "src" {
        return folder.to_owned();
    }
    DEFAULT_NAME.to_owned()
}

/// The name in the first manifest that has one.
fn declared_name(index: &TreeIndex) -> Option<String> {
    string_in_toml(index, "pyproject.toml", &["project", "name"])
        .or_else(|| string_in_toml(index, "pyproject.toml", &["tool", "poetry", "name"]))
        .or_else(|| string_in_toml(index, "Cargo.toml", &["package", "name"]))
        .or_else(|| npm_package_name(index))
        .or_else(|| go_module_name(index))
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

fn npm_package_name(index: &TreeIndex) -> Option<String> {
    let manifest: serde_json::Value = serde_json::from_str(&text_of(index, "package.json")?).ok()?;
    Some(manifest["name"].as_str()?.to_owned())
}

fn go_module_name(index: &TreeIndex) -> Option<String> {
    let text = text_of(index, "go.mod")?;
    let module = text.lines().find_map(|line| line.strip_prefix("module "))?;
    Some(module.trim().to_owned())
}

/// An index of some listed files, such as `read` makes, is still of the project whose manifest lies at its root.
fn text_of(index: &TreeIndex, path: &str) -> Option<String> {
    match index.find(path) {
        Some(file) => Some(index.text_unless_changed(file)?.to_string()),
        None if index.options.scope.listed => index.unindexed.text(index, path),
        None => None,
    }
}

/// Whether a name is short and has no markup, so that it can stand in the heading of every chunk.
fn is_plain_name(name: &str) -> bool {
    let has_plain_characters = name.chars().all(|character| character.is_alphanumeric() || "-_.@/".contains(character));
    has_plain_characters && (1..=MAX_NAME_BYTES).contains(&name.len())
}
