//! The reading guide: a section of the file that tells an agent about the project, between two marker comments.
//!
//! The opening marker also holds the project's `OriginalStates`, if there are any. They record what `init --remove`
//! must keep but could not tell from the files, such as a file that was already there, empty, before `init` ran.

use std::ops::Range;
use std::path::Path;

use anyhow::Result;

use super::change::PlannedEdit;
use super::original_state::{OriginalState, OriginalStates};
use super::project_file::ProjectFile;
use super::white_space::{is_blank, line_end};

/// The files that can hold the guide, in order of preference. A new `CLAUDE.md` would hide an `AGENTS.md` from Claude
/// Code, so it is made only if the project has none of these.
const GUIDE_FILES: [&str; 3] = ["CLAUDE.md", ".claude/CLAUDE.md", "AGENTS.md"];
const GUIDE_TEXT: &str = include_str!("guide.md");
const OPENING_MARKER_START: &str = "<!-- codebale:begin ";
const CLOSING_MARKER: &str = "<!-- codebale:end -->";
/// The original states have this key if the guide's own file existed and was empty, so that removal keeps the file.
/// The key is not the file's name, because links can give one file two names.
const GUIDE_STATE_KEY: &str = "guide";

/// The file that has the guide, or else the one that should get it.
pub(super) struct Guide {
    file: ProjectFile,
    section: Option<GuideSection>,
}

/// Where the guide is in its file.
struct GuideSection {
    /// The bytes of the opening marker's line, without its line end.
    opening_marker: Range<usize>,
    /// The byte offset just after the closing marker.
    end: usize,
    recorded_states: OriginalStates,
}

impl Guide {
    pub fn load(root: &Path) -> Result<Self> {
        let file = choose_file(root)?;
        let section = find_section(&file)?;
        Ok(Self { file, section })
    }

    /// What the opening marker records, or `None` if the project has no guide.
    pub fn recorded_states(&self) -> Option<&OriginalStates> {
        self.section.as_ref().map(|section| &section.recorded_states)
    }

    /// A guide that is already there keeps its words, which the user may have edited. Only its marker is updated.
    pub fn plan_addition(self, mut originals: OriginalStates) -> PlannedEdit {
        if self.file.text.as_deref() == Some("") {
            originals.insert(GUIDE_STATE_KEY.to_owned(), OriginalState::Blank(String::new()));
        }
        let mut text = self.file.text_or_empty().to_owned();
        match &self.section {
            Some(section) if section.recorded_states == originals => {}
            Some(section) => text.replace_range(section.opening_marker.clone(), &opening_marker(&originals)),
            None => text += &section_to_append(&text, &originals),
        }
        self.change(Some(text))
    }

    pub fn plan_removal(self) -> PlannedEdit {
        let Some(section) = &self.section else {
            let unchanged = self.file.text.clone();
            return self.change(unchanged);
        };
        let rest = text_without_section(self.file.text_or_empty(), section);
        let was_created_by_init = rest.is_empty() && !section.recorded_states.contains_key(GUIDE_STATE_KEY);
        let new_text = if was_created_by_init { self.file.text_when_emptied("") } else { Some(rest) };
        self.change(new_text)
    }

    fn change(self, new_text: Option<String>) -> PlannedEdit {
        PlannedEdit { file: self.file, new_text, subject: "the reading guide", preview: GUIDE_TEXT.to_owned() }
    }
}

/// The first file that has the guide, or else the first that exists, or else a new one.
fn choose_file(root: &Path) -> Result<ProjectFile> {
    for name in GUIDE_FILES {
        // A file that cannot be read is an error only if it is the one chosen below.
        if let Ok(file) = ProjectFile::load(root, name)
            && find_marker_line(file.text_or_empty(), OPENING_MARKER_START, 0).is_some()
        {
            return Ok(file);
        }
    }
    let existing = GUIDE_FILES.into_iter().find(|name| root.join(name).symlink_metadata().is_ok());
    ProjectFile::load(root, existing.unwrap_or(GUIDE_FILES[0]))
}

fn find_section(file: &ProjectFile) -> Result<Option<GuideSection>> {
    let text = file.text_or_empty();
    let Some(opening_marker) = find_marker_line(text, OPENING_MARKER_START, 0) else { return Ok(None) };
    let Some(closing_line) = find_marker_line(text, CLOSING_MARKER, opening_marker.end) else {
        let problem = format!("codebale's section has no closing `{CLOSING_MARKER}`");
        return Err(file.refusal_at(opening_marker.start, problem));
    };
    let Some(recorded_states) = parse_opening_marker(&text[opening_marker.clone()]) else {
        let problem = format!("the marker is damaged; make it `{OPENING_MARKER_START}-->`");
        return Err(file.refusal_at(opening_marker.start, problem));
    };
    Ok(Some(GuideSection { opening_marker, end: closing_line.start + CLOSING_MARKER.len(), recorded_states }))
}

/// The first line after the offset `from` that starts with `marker`. A marker that a sentence quotes does not count.
fn find_marker_line(text: &str, marker: &str, from: usize) -> Option<Range<usize>> {
    for (offset, _) in text[from..].match_indices(marker) {
        let start = from + offset;
        if start == 0 || text[..start].ends_with('\n') {
            let line = text[start..].lines().next()?;
            return Some(start..start + line.len());
        }
    }
    None
}

fn opening_marker(originals: &OriginalStates) -> String {
    if originals.is_empty() {
        return format!("{OPENING_MARKER_START}-->");
    }
    format!("{OPENING_MARKER_START}{} -->", serde_json::json!(originals))
}

/// The inverse of [`opening_marker`]. A damaged marker gives `None`.
fn parse_opening_marker(marker: &str) -> Option<OriginalStates> {
    let json = marker.strip_prefix(OPENING_MARKER_START)?.trim_end().strip_suffix("-->")?;
    if is_blank(json) {
        return Some(OriginalStates::new());
    }
    let states: OriginalStates = serde_json::from_str(json).ok()?;
    if states.values().all(OriginalState::is_safe_to_restore) { Some(states) } else { None }
}

/// The section, with a blank line between it and the user's text. It ends in a line end only if that text does, which
/// tells [`text_without_section`] how the file ended.
fn section_to_append(text: &str, originals: &OriginalStates) -> String {
    // A checkout on Windows may have given `guide.md` CRLF line ends.
    let section = format!("{}\n{}{CLOSING_MARKER}", opening_marker(originals), GUIDE_TEXT.replace('\r', ""));
    let with_line_ends = if text.is_empty() {
        format!("{section}\n")
    } else if text.ends_with('\n') {
        format!("\n{section}\n")
    } else {
        format!("\n\n{section}")
    };
    with_line_ends.replace('\n', line_end(text))
}

/// The inverse of [`section_to_append`]. The user may since have written below the section too.
fn text_without_section(text: &str, section: &GuideSection) -> String {
    let start = section.opening_marker.start;
    let line_end = line_end(&text[start..]);
    let mut above = &text[..start];
    let mut below = &text[section.end..];

    if let Some(before_blank_line) = above.strip_suffix(line_end)
        && before_blank_line.ends_with('\n')
    {
        above = before_blank_line;
    }
    match below.strip_prefix(line_end) {
        Some(after_line_end) => below = after_line_end,
        // The section has no line end of its own, so the user's text had none either.
        None => above = above.strip_suffix(line_end).unwrap_or(above),
    }
    format!("{above}{below}")
}
