//! Lists a large file's definitions with their lines, so that the next read can be the right one.
//!
//! In this module an outline is that list, as text for a reader. It is made from the file's `syntax::Outline`.
//!
//! An outline is of use only if it is much smaller than the code. These forms are tried in turn:
//!
//! 1. Every definition with its signature.
//! 2. Every definition with its name.
//! 3. The same without the members of short classes, which are cheap to read whole.
//! 4. Only the longest definitions, and ever fewer of them.

use std::cmp::Reverse;

use super::line_numbers::line_list;
use super::markdown::quote_name;
use crate::base::span::LineSpan;
use crate::base::text::{counted, printable};
use crate::base::tokens::Encoding;
use crate::index::IndexedFile;
use crate::pack::estimates;
use crate::syntax::{Definition, Kind, Outline};

/// An outline with every signature may take this percentage of the code's tokens.
const MOST_PERCENT_WITH_SIGNATURES: usize = 8;
/// An outline with every name may take this percentage.
const MOST_PERCENT_WITH_NAMES: usize = 12;
/// A class of up to this many lines is short.
const SHORT_CLASS_LINES: u32 = 40;
/// A variable of up to this many lines is not worth a line of the outline.
const SHORT_VARIABLE_LINES: u32 = 5;
/// A type or a variable whose signature has fewer tokens than this keeps it even in an outline of names.
const SHORT_SIGNATURE_TOKENS: u32 = 16;
/// Each try at listing only the longest definitions keeps this percentage of those in the try before.
const PERCENT_KEPT_EACH_TRY: usize = 80;

/// What stands for a definition in an outline.
#[derive(Clone, Copy, PartialEq)]
enum OutlineLabels {
    Signatures,
    Names,
}

/// The most detailed outline of these lines that fits the budget. Nothing if none fits, or if they hold no definition
/// that is smaller than they are.
pub(crate) fn file_outline(file: &IndexedFile, lines: LineSpan, budget: usize, encoding: Encoding) -> Option<String> {
    let outline = file.outline();
    let mut all: Vec<&Definition> =
        outline.definitions.iter().filter(|definition| is_worth_listing(outline, definition, lines)).collect();
    // The names of one statement, such as `let { a, b } = props`, have one signature.
    all.dedup_by_key(|definition| (definition.lines, outline.str(definition.signature)));
    if all.iter().all(|definition| definition.lines == lines) {
        return None;
    }
    let writer = OutlineWriter { file, lines, definition_count: all.len(), encoding };
    let code_tokens = outline.tokens(lines) as usize;
    let most_lines = budget / estimates::LEAST_FOR_LINE_IN_OUTLINE;

    if all.len() <= most_lines {
        let room = budget.min(code_tokens * MOST_PERCENT_WITH_SIGNATURES / 100);
        if let Some(text) = writer.write_within(room, &all, OutlineLabels::Signatures) {
            return Some(text);
        }
    }
    let room = budget.min(code_tokens * MOST_PERCENT_WITH_NAMES / 100);
    if let Some(text) = writer.write_within(room, &all, OutlineLabels::Names) {
        return Some(text);
    }
    let outside_short_classes: Vec<&Definition> =
        all.iter().copied().filter(|definition| !is_in_short_class(outline, definition, lines)).collect();
    if let Some(text) = writer.write_within(budget, &outside_short_classes, OutlineLabels::Names) {
        return Some(text);
    }
    writer.write_longest_within(budget, all, most_lines)
}

fn is_worth_listing(outline: &Outline, definition: &Definition, lines: LineSpan) -> bool {
    let is_short_variable = definition.kind == Kind::Variable && definition.lines.len() <= SHORT_VARIABLE_LINES;
    lines.covers(definition.lines) && !is_short_variable && !outline.is_in_function(definition)
}

/// A class that is itself what is being outlined does not count, however short it is.
fn is_in_short_class(outline: &Outline, definition: &Definition, outlined: LineSpan) -> bool {
    let Some(parent) = definition.parent else { return false };
    let parent_lines = outline.definition(parent).lines;
    parent_lines != outlined && parent_lines.len() <= SHORT_CLASS_LINES
}

/// Writes the outline of some lines of a file.
struct OutlineWriter<'a> {
    file: &'a IndexedFile,
    lines: LineSpan,
    /// The number of definitions in the lines that are worth listing.
    definition_count: usize,
    encoding: Encoding,
}

impl OutlineWriter<'_> {
    /// Lists the longest definitions that fit. A parent is at least as long as its members, so no member is listed
    /// without its parent.
    fn write_longest_within(&self, room: usize, mut definitions: Vec<&Definition>, most: usize) -> Option<String> {
        definitions.sort_by_key(|definition| Reverse(definition.lines.len()));
        let mut count = definitions.len().min(most);
        loop {
            let mut longest = definitions[..count].to_vec();
            longest.sort_by_key(|definition| (definition.lines.start, definition.name_byte));
            if let Some(text) = self.write_within(room, &longest, OutlineLabels::Names) {
                return Some(text);
            }
            if count <= 1 {
                return None;
            }
            count = count * PERCENT_KEPT_EACH_TRY / 100;
        }
    }

    /// The outline that lists these definitions, if it takes at most `room` tokens.
    fn write_within(&self, room: usize, listed: &[&Definition], labels: OutlineLabels) -> Option<String> {
        let outline = self.file.outline();
        let mut text = format!(
            "Outline of {} (lines {}, {} tokens). Read a part by its lines or its name.\n",
            quote_name(self.file.path()),
            line_list(&[self.lines]),
            outline.tokens(self.lines)
        );
        for definition in listed {
            let indent = " ".repeat(outline.lineage(definition.parent).count());
            let label = printable(label_of(outline, definition, labels));
            text += &format!("{indent}{} {label}\n", line_list(&[definition.lines]));
        }
        if listed.len() < self.definition_count {
            text += &format!("Not listed: {}.\n", counted(self.definition_count - listed.len(), "smaller definition"));
        }
        if self.encoding.count(&text) <= room { Some(text) } else { None }
    }
}

fn label_of<'a>(outline: &'a Outline, definition: &Definition, labels: OutlineLabels) -> &'a str {
    let keeps_signature = definition.kind != Kind::Function && definition.signature_tokens < SHORT_SIGNATURE_TOKENS;
    if labels == OutlineLabels::Signatures || keeps_signature {
        outline.str(definition.signature)
    } else {
        outline.str(definition.name)
    }
}
