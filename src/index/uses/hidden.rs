//! Finds the lines that may use a name though the outline has no mention of it there.
//!
//! To record these for every name would make outlines much larger, so they are found in the text when one is asked for.

use crate::base::id::{DefinitionId, FileId};
use crate::base::span::{ByteSpan, LineSpan};
use crate::base::text::{Text, whole_words};
use crate::index::TreeIndex;
use crate::syntax::{Kind, Outline, masked_lines_with};

/// The characters that end a word of a shell script.
const WORD_ENDS: &str = " \t\r\n;&|()<>`=";
/// A line that starts so is a comment or a message.
const PROSE_STARTS: [&str; 3] = ["#", "echo ", "printf "];

pub(super) fn may_hide_lines(index: &TreeIndex, file: FileId) -> bool {
    let outline = index.outline(file);
    let rules = outline.language().map(|language| &language.rules().types);
    !outline.damaged.is_empty()
        || rules.is_some_and(|rules| rules.has_preprocessor || rules.bare_words || rules.function_keyword.is_some())
}

/// The answer depends only on the target's name and kind.
pub(super) fn hidden_lines(index: &TreeIndex, file: FileId, target: DefinitionId) -> Vec<u32> {
    let mut lines = lines_hidden_by_language(index, file, target);
    lines.extend(damaged_lines_with(index, file, index.definition_name(target)));
    lines
}

/// The lines on which a name stands in or beside a syntax error, unless it is in a comment or is being defined there.
pub(super) fn damaged_lines_with(index: &TreeIndex, file: FileId, name: &str) -> Vec<u32> {
    let outline = index.outline(file);
    let mut lines = Vec::new();
    if outline.damaged.is_empty() {
        return lines;
    }
    let Some(text) = index.text_unless_changed(file) else { return lines };
    for start in whole_words(&text, name) {
        let bytes = ByteSpan::from(start..start + name.len());
        if bytes.first_overlap(&outline.damaged).is_none() || outline.is_in_comment(bytes.start) {
            continue;
        }
        let line = text.line_of(bytes.start);
        if !outline.enclosing(line).any(|id| outline.definition(id).name_byte == bytes.start) {
            lines.push(line);
        }
    }
    lines
}

/// The lines on which a mask hides a name from the parser, or a shell script has it as a bare word.
fn lines_hidden_by_language(index: &TreeIndex, file: FileId, target: DefinitionId) -> Vec<u32> {
    let Some(language) = index.outline(file).language() else { return Vec::new() };
    let rules = &language.rules().types;
    if !rules.has_preprocessor && index.definition(target).kind != Kind::Function {
        return Vec::new();
    }
    let Ok(text) = index.text(index.file(file)) else { return Vec::new() };
    let name = index.definition_name(target);
    if rules.has_preprocessor {
        return masked_lines_with(language, &text, name);
    }
    if let Some(keyword) = &rules.function_keyword {
        return lines_defining_in_macros(index.outline(file), &text, &format!("{keyword} {name}"));
    }
    let lines = (0..text.line_count()).filter(|&line| has_shell_word(text.line(line), name));
    lines.filter(|&line| !is_in_outline(index, file, line, name)).collect()
}

/// `start` is how such a definition starts, as in `fn save`.
fn lines_defining_in_macros(outline: &Outline, text: &Text, start: &str) -> Vec<u32> {
    let mut lines = Vec::new();
    for position in whole_words(text, start) {
        let line = text.line_of(position as u32);
        let is_known = outline.enclosing(line).any(|id| outline.definition(id).name_line == line);
        if !is_known && !outline.is_outside_code(position as u32) {
            lines.push(line);
        }
    }
    lines
}

fn has_shell_word(line: &str, name: &str) -> bool {
    let is_prose = PROSE_STARTS.iter().any(|start| line.trim_start().starts_with(start));
    let mut words = line.split(|character| WORD_ENDS.contains(character));
    !is_prose && words.any(|word| word.trim_matches(['"', '\'']) == name)
}

fn is_in_outline(index: &TreeIndex, file: FileId, line: u32, name: &str) -> bool {
    let outline = index.outline(file);
    let mut mentions = outline.mentions_on(LineSpan::new(line, line + 1));
    mentions.any(|mention| mention.line == line && outline.symbol_name(mention.symbol) == name)
        || outline.definitions.iter().any(|other| other.name_line == line && outline.str(other.name) == name)
}
