//! Finds what a project, a folder or a definition says of itself, as plain words.

use super::readme::{Paragraph, paragraphs};
use crate::base::error::Result;
use crate::base::id::{DefinitionId, FileId};
use crate::base::paths::name_of;
use crate::index::TreeIndex;
use crate::input::role::{is_package_manifest, is_root_readme};
use crate::syntax::{Comment, CommentKind, Kind};

/// A sentence about a folder or a definition is cut after this many bytes.
const LONGEST_SENTENCE_BYTES: usize = 90;
/// A README may open with notices and sponsors. The paragraph that says what the project is may come after this many of
/// them, or under a heading of its own among the first [`MOST_PARAGRAPHS_SEARCHED`].
const MOST_PARAGRAPHS_PASSED: usize = 4;
const MOST_PARAGRAPHS_SEARCHED: usize = 20;
/// Such a paragraph has its "is a" in this many bytes.
const LONGEST_SUBJECT_BYTES: usize = 50;
/// Once a description has this many words, it ends at the next heading, unless that has one of [`INTRODUCING_WORDS`].
const ENOUGH_WORDS: usize = 8;
const INTRODUCING_WORDS: [&str; 8] = ["about", "feature", "introduction", "overview", "what", "why", "介绍", "简介"];
/// The files whose docs are those of their folder.
const FOLDER_ENTRY_NAMES: [&str; 9] = [
    "__init__.py",
    "doc.go",
    "index.js",
    "index.ts",
    "lib.rs",
    "main.rs",
    "mod.rs",
    "package-info.java",
    "package.scala",
];

/// The start of the README in at most `room` tokens, or else what a manifest at the root says.
pub(super) fn of_project(index: &TreeIndex, room: usize) -> Result<String> {
    let mut description = String::new();
    if let Some(readme) = index.file_ids().find(|&file| is_root_readme(index.file(file).path())) {
        description = introduction(&paragraphs(&index.text(index.file(readme))?));
    }
    if description.is_empty() {
        let at_root: Vec<FileId> = index.file_ids().filter(|&file| !index.file(file).path().contains('/')).collect();
        description = of_folder(index, "", &at_root)?.unwrap_or_default();
    }
    let tokens = index.encoding().count(&description);
    if tokens > room {
        description = shortened(&description, description.len() * room / tokens);
    }
    while index.encoding().count(&description) > room {
        description.pop();
    }
    Ok(description)
}

/// The paragraphs from the first that says what the project is, up to the heading of some other subject.
fn introduction(paragraphs: &[Paragraph]) -> String {
    let leading = &paragraphs[..paragraphs.len().min(MOST_PARAGRAPHS_SEARCHED)];
    let first = match leading.iter().position(says_what_it_is) {
        Some(position) if position < MOST_PARAGRAPHS_PASSED || has_introducing_heading(&paragraphs[position]) => {
            position
        }
        _ => 0,
    };

    let mut text = String::new();
    for (position, paragraph) in paragraphs.iter().enumerate().skip(first) {
        let is_introductory = paragraph.heading == paragraphs[first].heading || has_introducing_heading(paragraph);
        if !is_introductory && text.split(' ').count() >= ENOUGH_WORDS {
            break;
        }
        // Such words lead to something that is not prose, such as code or a list of links.
        let is_followed_by_item =
            paragraphs.get(position + 1).is_some_and(|next| next.is_item && next.heading == paragraph.heading);
        if !text.is_empty() && paragraph.text.ends_with(':') && !is_followed_by_item {
            continue;
        }
        if !text.is_empty() {
            text.push_str(if text.ends_with(['.', ',', ':', '!', '?', '。', '：']) { " " } else { "; " });
        }
        text.push_str(&paragraph.text);
    }
    text
}

/// Whether a paragraph starts as `Shop is a store` does, and not as a remark about something else may.
fn says_what_it_is(paragraph: &Paragraph) -> bool {
    let start = &paragraph.text[..paragraph.text.floor_char_boundary(LONGEST_SUBJECT_BYTES)];
    let is_aside = ["There ", "Here ", "If "].iter().any(|word| start.starts_with(word));
    !is_aside && [" is a ", " is an ", "是一"].iter().any(|words| start.contains(words))
}

fn has_introducing_heading(paragraph: &Paragraph) -> bool {
    let heading = paragraph.heading.to_lowercase();
    INTRODUCING_WORDS.iter().any(|word| heading.contains(word))
}

/// A sentence from a folder's manifest, from the docs of its package, or from its README. `files` are directly in it.
pub(super) fn of_folder(index: &TreeIndex, folder: &str, files: &[FileId]) -> Result<Option<String>> {
    let name_of_file = |file: FileId| name_of(index.file(file).path());
    for &file in files.iter().filter(|&&file| is_package_manifest(name_of_file(file))) {
        // In Gradle, an indented description is that of a task.
        let is_gradle = name_of_file(file).contains(".gradle");
        let text = index.text(index.file(file))?;
        let mut lines = text.lines().filter(|line| !(is_gradle && line.starts_with([' ', '\t'])));
        if let Some(sentence) = lines.find_map(description_in_manifest) {
            return Ok(Some(sentence));
        }
    }
    let go_file = format!("{}.go", name_of(folder));
    for &file in files {
        let name = name_of_file(file);
        if (FOLDER_ENTRY_NAMES.contains(&name) || name == go_file)
            && let Some(sentence) = of_file(index, file)?
        {
            return Ok(Some(sentence));
        }
    }
    let Some(&readme) = files.iter().find(|&&file| is_root_readme(name_of_file(file))) else { return Ok(None) };
    match paragraphs(&index.text(index.file(readme))?).first() {
        Some(paragraph) if !paragraph.is_item => Ok(first_sentence(&paragraph.text)),
        _ => Ok(None),
    }
}

/// The value of a line such as `description = "…"`, `"description": "…",` or `<description>…</description>`.
fn description_in_manifest(line: &str) -> Option<String> {
    let value = line.trim_start().trim_start_matches(['"', '<']).strip_prefix("description")?;
    if !value.starts_with([' ', '"', '=', ':', '>']) {
        return None;
    }
    let value = value.trim_end().trim_end_matches("</description>");
    first_sentence(value.trim_matches([' ', '"', '\'', '=', ':', '>', ',']))
}

/// A file's docstring, or else the comment at its top that belongs to no definition.
fn of_file(index: &TreeIndex, file: FileId) -> Result<Option<String>> {
    let outline = index.outline(file);
    let text = index.text(index.file(file))?;
    if !outline.docstring.is_empty() {
        return Ok(first_sentence_of_docs(text.slice(outline.docstring)));
    }
    let first_code_line = [
        outline.imports.first().map(|import| import.statement.start),
        outline.definitions.first().map(|definition| definition.lines.start),
    ];
    let first_code_line = first_code_line.into_iter().flatten().min().unwrap_or(u32::MAX);
    let mut at_top = outline.comments.iter().take_while(|comment| comment.lines.end <= first_code_line);
    let is_docs_of_file =
        |comment: &&Comment| comment.kind == CommentKind::Doc || text.slice(comment.bytes).contains("Package ");
    Ok(at_top.find(is_docs_of_file).and_then(|comment| first_sentence_of_docs(text.slice(comment.bytes))))
}

/// The first sentence of a definition's docstring, or of the comment above it.
pub(super) fn of_definition(index: &TreeIndex, id: DefinitionId) -> Result<Option<String>> {
    let outline = index.outline(id.file);
    let definition = outline.definition(id.local);
    let first = outline.comments.partition_point(|comment| comment.lines.start < definition.lines.start);
    let mut above = outline.comments[first..].iter().take_while(|comment| comment.lines.end <= definition.header.start);
    let docs = match above.find(|comment| matches!(comment.kind, CommentKind::Doc | CommentKind::Prose)) {
        _ if !definition.docstring.is_empty() => definition.docstring,
        Some(comment) => comment.bytes,
        None => return Ok(None),
    };
    Ok(first_sentence_of_docs(index.text(index.file(id.file))?.slice(docs)))
}

/// The first sentence of a module's `@moduledoc`, which stands inside it.
pub(super) fn of_elixir_module(index: &TreeIndex, id: DefinitionId) -> Result<Option<String>> {
    let outline = index.outline(id.file);
    let module = outline.definition(id.local);
    let first = outline.comments.partition_point(|comment| comment.lines.start < module.header.end);
    let Some(comment) = outline.comments[first..].iter().find(|comment| comment.kind == CommentKind::Doc) else {
        return Ok(None);
    };
    let mut around = outline.enclosing(comment.lines.start);
    if around.find(|&local| outline.definition(local).kind == Kind::Module) != Some(id.local) {
        return Ok(None);
    }
    let text = index.text(index.file(id.file))?;
    let Some(string) = text.slice(comment.bytes).strip_prefix("@moduledoc") else { return Ok(None) };
    Ok(first_sentence_of_docs(string.trim_start().trim_start_matches("~S").trim_start_matches("~s")))
}

/// The docs' first paragraph ends at a blank line, or at a tag such as `@param`.
fn first_sentence_of_docs(docs: &str) -> Option<String> {
    let is_mark = |character: char| character.is_whitespace() || "/*!#\"'-=~".contains(character);
    let docs = docs.strip_prefix("r\"").unwrap_or(docs).replace("<summary>", "").replace("</summary>", "");
    let lines = docs.lines().map(|line| line.trim_matches(is_mark)).skip_while(|line| line.is_empty());
    let paragraph: Vec<&str> =
        lines.take_while(|line| !line.is_empty() && !line.starts_with(['@', ':', '<'])).collect();
    first_sentence(&paragraph.join(" "))
}

/// Nothing if it has fewer than three words, as `Class Cart` has, which says no more than a name does, or if it is a
/// note of work to do.
fn first_sentence(text: &str) -> Option<String> {
    let ends_sentence = |&end: &usize| !["e.g", "i.e"].iter().any(|short| text[..end].ends_with(short));
    let end = text.match_indices(". ").map(|(end, _)| end).find(ends_sentence).unwrap_or(text.len());
    let sentence = text[..end].split('。').next()?.trim().trim_end_matches('.');
    let has_words = sentence.split(' ').nth(2).is_some() || !sentence.is_ascii();
    let is_task = sentence.starts_with("TODO") || sentence.starts_with("FIXME");
    if has_words && !is_task { Some(shortened(sentence, LONGEST_SENTENCE_BYTES)) } else { None }
}

/// A text cut after a word, so that it has about this many bytes at most.
fn shortened(text: &str, bytes: usize) -> String {
    if text.len() <= bytes {
        return text.to_owned();
    }
    let start = &text[..text.floor_char_boundary(bytes)];
    let end = start.rfind(' ').filter(|&space| space > bytes / 2).unwrap_or(start.len());
    format!("{}…", &start[..end])
}
