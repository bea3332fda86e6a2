//! Checks the text that a pack sends beside its code: names, paths, signatures, and the user's own words.
//!
//! Each piece of text is checked by itself, and not as it is rendered. So a rule such as `^#` or `\d+` is not broken
//! by codebale's own headings and line numbers, and no format's escaping can hide a match.

use super::Violation;
use super::pattern::{DeniedPattern, matching};
use crate::base::error::Result;
use crate::base::id::DefinitionId;
use crate::base::text::printable;
use crate::index::TreeIndex;
use crate::pack::RenderedPack;

/// The violations in the prompt, the title, the files' paths and the lists of used definitions.
pub(super) fn check_chunk_frames(patterns: &[DeniedPattern], pack: &RenderedPack<'_>) -> Vec<Violation> {
    let manifest = pack.manifest();
    let mut violations = check_user_text(patterns, "the prompt", manifest.prompt.as_deref().unwrap_or_default());
    for pattern in matching(patterns, &pack.index.name()) {
        violations.push(Violation::without_line("the title", format!("the project's name {}", pattern.reason)));
    }
    for part in manifest.chunks.iter().flat_map(|chunk| &chunk.parts) {
        violations.extend(check_path(patterns, &part.path));
    }
    for definition in pack.used_definitions() {
        violations.extend(check_used_definition(patterns, pack.index, definition));
    }
    violations
}

/// The violations in the request's header, and in as much of its task as the chunks quote.
pub(super) fn check_request(patterns: &[DeniedPattern], pack: &RenderedPack<'_>) -> Result<Vec<Violation>> {
    let request = &pack.request;
    let mut violations = check_user_text(patterns, "the header", request.header.as_deref().unwrap_or_default());
    let task = &request.task;
    if (task.is_empty() && pack.manifest().shortfalls.is_empty()) || pack.manifest().chunks.is_empty() {
        return Ok(violations);
    }
    let first_chunk = pack.chunk(1)?;
    if let Some(query) = &task.query {
        violations.extend(check_task_text(patterns, "the query", query, &first_chunk));
    }
    for target in &task.focus {
        violations.extend(check_task_text(patterns, "the focus", target, &first_chunk));
    }
    if let Some(revisions) = &task.diff {
        violations.extend(check_task_text(patterns, "the revisions", revisions, &first_chunk));
    }
    // A command's own words and numbers are not checked, but the user's paths and patterns in it are.
    let scope = &pack.index.options.scope;
    let paths = scope.paths.iter().map(|path| path.to_string_lossy().into_owned());
    for text in paths.chain(scope.include.iter().chain(&scope.exclude).cloned()) {
        for shortfall in &pack.manifest().shortfalls {
            violations.extend(check_task_text(patterns, "the paths", &text, &shortfall.command));
        }
    }
    Ok(violations)
}

/// The violations in the names that only the index page holds: those of the chunks, and of the skipped files.
pub(super) fn check_index_page(patterns: &[DeniedPattern], pack: &RenderedPack<'_>) -> Vec<Violation> {
    let manifest = pack.manifest();
    let chunk_names = manifest.chunks.iter().map(|chunk| &chunk.file);
    let skipped_paths = manifest.skipped.iter().filter(|skip| !skip.is_routine()).map(|skip| &skip.path);
    let page = pack.index_page();
    let mut violations = Vec::new();
    for name in chunk_names.chain(skipped_paths) {
        for pattern in matching(patterns, name) {
            // The page keeps to the token limit, so it may have had no room for this name.
            if page.contains(printable(name).as_ref()) {
                violations.push(Violation::without_line(name, format!("its name in index.md {}", pattern.reason)));
            }
        }
    }
    violations
}

/// A list of uses gives a definition's path, its signature, and the name of the type that it is a member of.
fn check_used_definition(patterns: &[DeniedPattern], index: &TreeIndex, id: DefinitionId) -> Vec<Violation> {
    let path = index.file(id.file).path();
    let outline = index.outline(id.file);
    let definition = outline.definition(id.local);
    let mut violations = check_path(patterns, path);
    for pattern in matching(patterns, outline.str(definition.signature)) {
        violations.push(Violation::on_line(path, definition.name_line, pattern.reason.clone()));
    }
    if let Some(parent) = definition.parent {
        let parent = outline.definition(parent);
        for pattern in matching(patterns, outline.str(parent.name)) {
            violations.push(Violation::on_line(path, parent.name_line, pattern.reason.clone()));
        }
    }
    violations
}

fn check_path(patterns: &[DeniedPattern], path: &str) -> Vec<Violation> {
    let mut violations = Vec::new();
    for pattern in matching(patterns, path) {
        violations.push(Violation::without_line(path, format!("its path {}", pattern.reason)));
    }
    violations
}

/// Reports each pattern's first match in a text that is sent whole. `label` is what a message calls the text.
fn check_user_text(patterns: &[DeniedPattern], label: &str, text: &str) -> Vec<Violation> {
    let mut violations = Vec::new();
    for pattern in patterns {
        let Some(found) = pattern.regex.find(text) else { continue };
        // An empty match at the very end is on no line.
        if found.start() < text.len() {
            let line = text[..found.start()].matches('\n').count() as u32;
            violations.push(Violation::on_line(label, line, pattern.reason.clone()));
        }
    }
    violations
}

/// A chunk may quote only some of its task, so a match counts only if the chunk holds it.
fn check_task_text(patterns: &[DeniedPattern], label: &str, text: &str, chunk: &str) -> Vec<Violation> {
    let mut violations = Vec::new();
    for pattern in patterns {
        if pattern.regex.find_iter(text).any(|found| may_be_quoted(found.as_str(), chunk)) {
            violations.push(Violation::without_line(label, pattern.reason.clone()));
        }
    }
    violations
}

/// Quoting escapes punctuation, so only the text's words are looked for in the chunk.
fn may_be_quoted(text: &str, chunk: &str) -> bool {
    !text.is_empty() && text.split(|character: char| !character.is_alphanumeric()).all(|word| chunk.contains(word))
}
