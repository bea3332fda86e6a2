//! Tells the errors that stay inside a function or a variable from those that may have cost a definition.

use rustc_hash::FxHashMap;

use super::errors::SyntaxError;
use super::layout::Layout;
use crate::base::id::LocalId;
use crate::base::span::LineSpan;
use crate::base::text::Text;
use crate::syntax::{Kind, Outline};

pub(super) struct Confinement<'a> {
    text: &'a Text,
    layout: &'a Layout<'a>,
    outline: &'a Outline,
    /// For the lines that have been asked about, the last line of the statement that starts there.
    last_lines: FxHashMap<u32, u32>,
}

impl<'a> Confinement<'a> {
    pub fn new(text: &'a Text, layout: &'a Layout<'a>, outline: &'a Outline) -> Self {
        Self { text, layout, outline, last_lines: FxHashMap::default() }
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

    /// Whether a definition ends on the line where the layout says that it does.
    pub fn ends_well(&mut self, id: LocalId) -> bool {
        let definition = self.outline.definition(id);
        let last_line = self.last_lines.entry(definition.name_line).or_insert_with(|| {
            self.text.line_of(self.layout.end_of_statement_at(definition.name_byte).saturating_sub(1))
        });
        *last_line + 1 == definition.lines.end
    }
}
