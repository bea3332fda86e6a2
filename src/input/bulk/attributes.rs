//! Reads which files a `.gitattributes` marks as `linguist-generated` or `linguist-vendored`.

use gix_glob::pattern::Case;
use gix_glob::{Pattern, wildmatch};

use super::TreeFile;
use crate::base::paths::name_of;
use crate::input::walk::{SkipReason, Skipped};

const FILE_NAME: &str = ".gitattributes";

/// One attribute of one line.
struct AttributeRule {
    pattern: Pattern,
    /// What the attribute makes of a file.
    reason: SkipReason,
    /// Whether the line sets the attribute, and does not take it back.
    is_set: bool,
    /// Such as `.gitattributes:3: api/client/**`.
    description: String,
}

/// For each file, the skip that an attribute calls for. As in git, the last line of the nearest file decides.
pub(super) fn marked_files(files: &[impl TreeFile]) -> Vec<Option<Skipped>> {
    let mut attribute_files: Vec<_> = files.iter().filter(|file| name_of(file.path()) == FILE_NAME).collect();
    attribute_files.sort_by_key(|file| file.path().len());

    let mut marks: Vec<Option<Skipped>> = vec![None; files.len()];
    for attribute_file in attribute_files {
        let rules = parse(attribute_file.path(), &attribute_file.text().unwrap_or_default());
        let folder = attribute_file.path().trim_end_matches(FILE_NAME);
        let first_in_folder = files.partition_point(|file| file.path() < folder);
        for (file, mark) in files.iter().zip(&mut marks).skip(first_in_folder) {
            let Some(relative_path) = file.path().strip_prefix(folder) else { break };
            for rule in rules.iter().filter(|rule| matches(&rule.pattern, relative_path)) {
                if rule.is_set {
                    let description = Some(rule.description.clone());
                    *mark = Some(Skipped { path: file.path().to_owned(), reason: rule.reason, rule: description });
                } else {
                    mark.take_if(|skip| skip.reason == rule.reason);
                }
            }
        }
    }
    marks
}

fn parse(path: &str, text: &str) -> Vec<AttributeRule> {
    let mut rules = Vec::new();
    for (line, number) in text.lines().zip(1..) {
        let Some((glob, attributes)) = split_line(line.trim()) else { continue };
        let Some(pattern) = Pattern::from_bytes(glob.as_bytes()).filter(|pattern| !pattern.is_negative()) else {
            continue;
        };
        for attribute in attributes.split_whitespace() {
            let (name, value) = attribute.split_once('=').unwrap_or((attribute, "true"));
            let reason = match name.trim_start_matches(['-', '!']) {
                "linguist-generated" => SkipReason::Generated,
                "linguist-vendored" => SkipReason::Vendored,
                _ => continue,
            };
            let is_set = !name.starts_with(['-', '!']) && value != "false";
            // `*.js linguist-vendored` is how a project hides its own scripts from GitHub's count of languages.
            if is_set && reason == SkipReason::Vendored && is_whole_extension(glob) {
                continue;
            }
            let description = format!("{path}:{number}: {glob}");
            rules.push(AttributeRule { pattern: pattern.clone(), reason, is_set, description });
        }
    }
    rules
}

/// A line's pattern, which may be in quotes, and its attributes. Nothing for a comment.
fn split_line(line: &str) -> Option<(&str, &str)> {
    if line.starts_with('#') {
        return None;
    }
    match line.strip_prefix('"') {
        Some(quoted) => quoted.split_once('"'),
        None => line.split_once(char::is_whitespace),
    }
}

/// Whether a pattern is `*`, or is like `*.js` or `**/*.js`.
fn is_whole_extension(glob: &str) -> bool {
    let rest = glob.trim_start_matches(['*', '/']);
    let is_extension = rest.strip_prefix('.').is_some_and(|extension| extension.chars().all(char::is_alphanumeric));
    glob.starts_with('*') && (rest.is_empty() || is_extension)
}

/// Unlike in a `.gitignore`, a pattern that matches a folder says nothing of the files in it.
fn matches(pattern: &Pattern, path: &str) -> bool {
    let name_start = path.rfind('/').map(|slash| slash + 1);
    let mode = wildmatch::Mode::NO_MATCH_SLASH_LITERAL;
    pattern.matches_repo_relative_path(path.into(), name_start, Some(false), Case::Sensitive, mode)
}
