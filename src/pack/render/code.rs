//! Writes the code of one part: the lines that it owns, the lines that it repeats, and a mark for every gap.

use std::borrow::Cow;

use super::counted_text::CountedText;
use super::gap::{GapWhereabouts, InPatch, chunk_numbers_to_name, gap_mark, mark_indent, missing_lines};
use super::line_numbers::push_line_number;
use super::notation::Notation;
use crate::base::id::Id;
use crate::base::span::{ByteSpan, LineSpan};
use crate::base::text::Text;
use crate::pack::layout::{ChunkPlan, Part};
use crate::pack::select::{Excerpt, Repeat, Row, outdented, rows};
use crate::syntax::CommentMarks;

/// What is done to a row of code on its way into a chunk. A row is one line, or the text that edits made of several.
#[derive(Clone, Copy)]
pub(super) struct CodeStyle {
    pub notation: &'static dyn Notation,
    pub line_numbers: bool,
}

impl CodeStyle {
    /// A row that starts on this line, with its number and its escapes. It is written in `buffer`, which can serve many
    /// rows in turn.
    pub fn styled<'a>(self, line: u32, row: &str, buffer: &'a mut String) -> &'a str {
        buffer.clear();
        if self.line_numbers {
            push_line_number(buffer, line, row);
        }
        self.notation.push_escaped(buffer, row);
        buffer
    }
}

/// Writes one part. A gap is a run of the file's lines that the part does not own.
pub(super) struct CodeWriter<'a> {
    pub out: &'a mut CountedText,
    pub style: CodeStyle,
    /// Whether some of the tree is in no chunk.
    pub is_partial: bool,
    pub plan: &'a ChunkPlan,
    pub part: &'a Part,
    /// The part's excerpt, and the whole text of its file.
    pub excerpt: &'a Excerpt,
    pub text: &'a Text,
}

impl CodeWriter<'_> {
    pub fn write(mut self) {
        if let Some(bytes) = self.part.fragment {
            return self.write_fragment(bytes);
        }
        let mut written_until = 0;
        for &lines in &self.part.owned {
            self.write_gap(LineSpan::new(written_until, lines.start));
            self.write_lines(lines);
            written_until = lines.end;
        }
        self.write_gap(LineSpan::new(written_until, self.text.line_count()));
    }

    /// Writes a part that is only these bytes of one line, and says on which sides the line is cut.
    fn write_fragment(&mut self, bytes: ByteSpan) {
        let fragment = self.text.slice(bytes);
        let line = self.text.line_of(bytes.start);
        let number = line + 1;
        let CommentMarks { opening, closing } = self.excerpt.outline().comment_marks_above(line);

        let starts_line = bytes.start == self.text.bytes_of(LineSpan::line(line)).start;
        if starts_line {
            self.write_gap(LineSpan::new(0, line));
        } else {
            self.write_escaped(&format!("{opening} … line {number} starts in another chunk{closing}\n"));
        }
        self.write_row(line, fragment);
        if fragment.ends_with('\n') {
            self.write_gap(LineSpan::new(line + 1, self.text.line_count()));
        } else {
            self.write_escaped(&format!("\n{opening} … line {number} goes on in another chunk{closing}\n"));
        }
    }

    /// Writes what is repeated from lines that the part does not own, and marks the rest. The gap is divided wherever
    /// a definition around the part starts or ends, so that each mark stands in the scope whose lines it names.
    fn write_gap(&mut self, gap: LineSpan) {
        let mut start = gap.start;
        for boundary in repeats_in(self.part, gap).iter().filter(|repeat| repeat.divides_gap()) {
            self.write_gap_in_one_scope(LineSpan::new(start, boundary.lines.start.max(start)));
            self.write_repeat(boundary);
            start = start.max(boundary.lines.end);
        }
        self.write_gap_in_one_scope(LineSpan::new(start, gap.end.max(start)));
    }

    /// Writes the directives and imports that are repeated from a gap, and then its mark, unless the rest is blank.
    fn write_gap_in_one_scope(&mut self, gap: LineSpan) {
        let repeats = repeats_in(self.part, gap);
        for repeat in repeats.iter().filter(|repeat| !repeat.divides_gap()) {
            self.write_repeat(repeat);
        }
        let Some(missing) = missing_lines(self.text, gap, repeats) else { return };

        let whereabouts = GapWhereabouts {
            chunk_numbers: &chunk_numbers_to_name(self.plan, self.part.excerpt, gap),
            is_partly_left_out: self.is_partial && !self.excerpt.shows(gap),
            in_patch: InPatch::of(missing, &self.excerpt.in_patch),
        };
        let mark = gap_mark(self.excerpt.outline().comment_marks_above(gap.start), gap, whereabouts);
        let indent = mark_indent(self.excerpt.outline(), self.text, missing);
        self.write_escaped(&format!("{indent}{mark}"));
    }

    /// An import that stands in a block which is not shown, such as an `if`, loses that block's indentation.
    fn write_repeat(&mut self, repeat: &Repeat) {
        let Some(outdent_as) = repeat.outdent_as().filter(|&line| !self.text.indent(line).is_empty()) else {
            return self.write_lines(repeat.lines);
        };
        for line in repeat.lines.start..repeat.lines.end {
            self.write_row(line, outdented(self.text, line, outdent_as));
        }
    }

    /// Writes lines with the excerpt's edits applied.
    fn write_lines(&mut self, lines: LineSpan) {
        for row in rows(self.text, &self.excerpt.edits, lines) {
            match row {
                Row::Verbatim(lines) => self.write_unedited(lines),
                Row::Edited(lines, edited) => self.write_row(lines.start, &edited),
            }
        }
    }

    fn write_unedited(&mut self, lines: LineSpan) {
        let priced = &self.plan.excerpts[self.part.excerpt.index()];
        if priced.has_counted_each_line(lines) {
            let mut buffer = String::new();
            for line in lines.start..lines.end {
                let span = LineSpan::line(line);
                let row = self.style.styled(line, self.text.lines_at(span), &mut buffer);
                self.out.push_row(row, priced.tokens(span) as usize);
            }
            return;
        }
        if self.style.line_numbers {
            for line in lines.start..lines.end {
                self.write_row(line, self.text.lines_at(LineSpan::line(line)));
            }
            return;
        }
        match self.style.notation.escape(self.text.lines_at(lines)) {
            // Nothing needed an escape, so the outline's counts still hold.
            Cow::Borrowed(_) => self.out.push_lines(self.text, self.excerpt.outline(), lines),
            Cow::Owned(escaped) => self.out.push(&escaped),
        }
    }

    fn write_row(&mut self, line: u32, row: &str) {
        self.out.push(self.style.styled(line, row, &mut String::new()));
    }

    fn write_escaped(&mut self, code: &str) {
        self.out.push(&self.style.notation.escape(code));
    }
}

/// A part's repeats that start in these lines.
fn repeats_in(part: &Part, lines: LineSpan) -> &[Repeat] {
    let first = part.repeats.partition_point(|repeat| repeat.lines.start < lines.start);
    let end = part.repeats.partition_point(|repeat| repeat.lines.start < lines.end);
    &part.repeats[first..end]
}
