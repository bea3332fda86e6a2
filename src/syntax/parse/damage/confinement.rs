//! Tells the errors that stay inside a function or a variable from those that may have cost a definition.

use rustc_hash::FxHashMap;

use super::errors::SyntaxError;
use super::lines::{indent_of, starts_by_closing};
use crate::base::id::LocalId;
use crate::base::span::LineSpan;
use crate::base::text::Text;
use crate::syntax::{Definition, Kind, Language, Outline};

pub(super) struct Confinement<'a> {
    language: &'a Language,
    text: &'a Text,
    outline: &'a Outline,
    /// The answers of `ends_well` so far.
    known: FxHashMap<LocalId, bool>,
}

impl<'a> Confinement<'a> {
    pub fn new(language: &'a Language, text: &'a Text, outline: &'a Outline) -> Self {
        Self { language, text, outline, known: FxHashMap::default() }
    }

    /// The lines of those errors that are not confined, in order and apart.
    pub fn lines_in_doubt(&mut self, errors: &[SyntaxError]) -> Vec<LineSpan> {
        let mut lines = Vec::new();
        for &error in errors {
            if !self.is_confined(error) {
                lines.push(self.text.lines_of(error.bytes));
            }
        }
        LineSpan::union(lines)
    }

    /// Whether an error is in a definition that has no members, and that has been read to its end. It must be in the
    /// body, since one in a header can make a class look like a function.
    pub fn is_confined(&mut self, error: SyntaxError) -> bool {
        let lines = self.text.lines_of(error.bytes);
        let Some(id) = self.outline.enclosing(lines.start).next() else { return false };
        let definition = self.outline.definition(id);
        // A bracket that is made up after a body may close any block before it.
        let is_after_body = error.is_made_up && !definition.body.is_empty() && error.bytes.end >= definition.body.end;
        let is_in_header = error.bytes.start <= definition.name_byte || error.bytes.end <= definition.body.start;
        if is_in_header || is_after_body || !definition.lines.covers(lines) {
            return false;
        }
        match definition.kind {
            Kind::Macro => true,
            Kind::Function | Kind::Variable => self.ends_well(id),
            _ => false,
        }
    }

    /// Whether a definition ends where its indentation says that it does.
    pub fn ends_well(&mut self, id: LocalId) -> bool {
        if let Some(&known) = self.known.get(&id) {
            return known;
        }
        let definition = self.outline.definition(id);
        let indent = indent_of(self.text.line(definition.header.start));
        let ends_well = !self.ends_late(definition, indent) && !self.ends_early(definition, indent);
        self.known.insert(id, ends_well);
        ends_well
    }

    /// Whether a line before its last already ends it.
    fn ends_late(&self, definition: &Definition, indent: u32) -> bool {
        for line in definition.header.end..definition.lines.end - 1 {
            let written = self.text.line(line);
            if indent_of(written) > indent || self.text.is_blank_line(line) {
                continue;
            }
            if self.language.rules().indented_blocks || starts_by_closing(self.language, written) {
                return true;
            }
        }
        false
    }

    /// Whether its closing line is that of a block inside it, or the line below is still indented as its body is.
    fn ends_early(&self, definition: &Definition, indent: u32) -> bool {
        let last = self.text.line(definition.lines.end - 1);
        if starts_by_closing(self.language, last) {
            return indent_of(last) > indent;
        }
        let below = (definition.lines.end..self.text.line_count()).find(|&line| !self.text.is_blank_line(line));
        below.is_some_and(|line| indent_of(self.text.line(line)) > indent)
    }
}
