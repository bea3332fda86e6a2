//! Writes each definition's signature: its text up to its body, on one line and without comments or decorators.
//!
//! This is done after the walk, which meets a definition before it meets the comments inside it.

use super::definitions::DefinitionSource;
use crate::base::id::{Id, LocalId, with_ids};
use crate::base::span::{ByteSpan, LineSpan, StringSpan};
use crate::base::text::Text;
use crate::syntax::{Clause, Kind, Outline, cut_costs};

/// A variable's value is part of its signature if it is on one line and has at most this many bytes.
const LONGEST_VALUE: u32 = 48;
/// A signature past this many bytes holds data, and is cut with a mark.
const LONGEST_SIGNATURE: usize = 4_000;
/// The same for a variable or a macro, which has no parameters that are worth that much room.
const LONGEST_VARIABLE_SIGNATURE: usize = 250;

/// Fills in the name, the signature and the header of each definition. `trivia` is the bytes of the file's comments and
/// decorations, which must be in order and must not overlap.
pub(super) fn add_signatures(outline: &mut Outline, text: &Text, sources: &[DefinitionSource], trivia: &[ByteSpan]) {
    let code = CodeText { text, trivia };
    // One buffer serves all the definitions.
    let mut signature = String::new();
    for (id, &source) in with_ids::<LocalId, _>(sources) {
        if outline.is_markup(outline.definition(id)) {
            continue;
        }
        let kind = outline.definition(id).kind;
        signature.clear();
        let signature_bytes = write_signature(&mut signature, code, kind, source);

        let pooled_signature = outline.add_string(&signature);
        let pooled_name = match name_offset(&signature, code, source) {
            Some(offset) => {
                let start = pooled_signature.start + offset as u32;
                StringSpan::new(start, start + source.name.len())
            }
            None => outline.add_string(text.slice(source.name)),
        };
        let definition = &mut outline.definitions[id.index()];
        definition.name = pooled_name;
        definition.signature = pooled_signature;
        definition.header = header_lines(text, kind, source, signature_bytes);

        if kind != Kind::Variable && !source.body.is_empty() {
            keep_header_with_body(outline, outline.definition(id).as_clause(id));
        }
    }
}

/// Writes a signature, and gives the bytes that it was made from, without the trivia at either end.
fn write_signature(signature: &mut String, code: CodeText<'_>, kind: Kind, source: DefinitionSource) -> ByteSpan {
    let end = signature_end(code.text, kind, source);
    // Long attributes must not use up the room that the signature has.
    let start = code.start_of_code(ByteSpan::new(source.whole.start, end));
    let kept_end = kept_end(code.text, kind, ByteSpan::new(start, end));
    let written = code.write_on_one_line(signature, ByteSpan::new(start, kept_end));
    signature.truncate(signature.trim_end_matches([':', ';', ',', '{', '\\', ' ']).len());

    // A header's constants are mostly set in columns, and those spaces would be a third of their signatures.
    if kind == Kind::Macro && !signature.contains(['"', '\'']) {
        keep_single_spaces(signature);
    }

    if source.has_name_after_body() {
        signature.push_str(" { … }");
        code.write_on_one_line(signature, ByteSpan::new(source.body.end, source.name.end));
        return written;
    }
    let is_cut_short = kept_end < end;
    let leaves_out_value = kind == Kind::Variable && end < source.whole.end;
    let leads_into_body = signature.ends_with('=') || signature.ends_with("=>");
    if is_cut_short || leaves_out_value || leads_into_body {
        signature.push_str(" …");
    }
    written
}

/// Writes the signature that is just these bytes, for a definition that a scanner has found.
pub(in crate::syntax) fn write_signature_of(
    signature: &mut String,
    text: &Text,
    comments: &[ByteSpan],
    kind: Kind,
    bytes: ByteSpan,
) {
    let kept_end = kept_end(text, kind, bytes);
    CodeText { text, trivia: comments }.write_on_one_line(signature, ByteSpan::new(bytes.start, kept_end));
    signature.truncate(signature.trim_end_matches([':', ';', ' ']).len());
    if kept_end < bytes.end {
        signature.push_str(" …");
    }
}

/// The end of as many of a signature's bytes as are kept.
fn kept_end(text: &Text, kind: Kind, bytes: ByteSpan) -> u32 {
    let most_bytes = match kind {
        Kind::Variable | Kind::Macro => LONGEST_VARIABLE_SIGNATURE,
        _ => LONGEST_SIGNATURE,
    };
    text.floor_char_boundary((bytes.end as usize).min(bytes.start as usize + most_bytes)) as u32
}

fn keep_single_spaces(line: &mut String) {
    let mut follows_space = false;
    line.retain(|character| {
        let is_space = matches!(character, ' ' | '\t');
        let is_repeat = is_space && follows_space;
        follows_space = is_space;
        !is_repeat
    });
}

/// The byte at which a signature ends, if it is not too long.
fn signature_end(text: &Text, kind: Kind, source: DefinitionSource) -> u32 {
    if kind == Kind::Variable && is_short_value(text, source.body) {
        return source.whole.end;
    }
    if source.body.start > source.whole.start {
        return source.body.start;
    }
    if kind == Kind::Macro {
        let line_of_name = text.bytes_of(text.lines_of(source.name));
        return line_of_name.end.min(source.whole.end);
    }
    source.whole.end
}

fn is_short_value(text: &Text, value: ByteSpan) -> bool {
    value.len() <= LONGEST_VALUE && !text.slice(value).contains('\n')
}

/// Where a definition's name stands in its signature. The same letters can come earlier, as `Load` does in
/// `func (l *Loader) Load()`, so the place is then found by writing the signature again, as far as the name.
fn name_offset(signature: &str, code: CodeText<'_>, source: DefinitionSource) -> Option<usize> {
    let name = code.text.slice(source.name);
    let first = signature.find(name)?;
    let last = signature.rfind(name)?;
    if first == last || source.has_name_after_body() {
        return Some(last);
    }
    let through_name = ByteSpan::new(source.whole.start, source.name.end);
    if through_name.is_empty() || through_name.len() as usize > LONGEST_SIGNATURE {
        return None;
    }
    let mut start_of_signature = String::new();
    code.write_on_one_line(&mut start_of_signature, through_name);
    if !signature.starts_with(&start_of_signature) {
        return None;
    }
    let before_name = start_of_signature.strip_suffix(name)?;
    Some(before_name.len())
}

/// The lines of a signature, down to the brace that opens its body.
fn header_lines(text: &Text, kind: Kind, source: DefinitionSource, signature: ByteSpan) -> LineSpan {
    let opens_with_brace = kind != Kind::Variable && text.slice(source.body).starts_with('{');
    let end = if opens_with_brace { source.body.start + 1 } else { signature.end };
    text.lines_of(ByteSpan::new(signature.start, end))
}

/// Makes a cut costly anywhere from a definition's first comment to the first line of its body.
pub(in crate::syntax) fn keep_header_with_body(outline: &mut Outline, clause: Clause) {
    let lines = clause.lines;
    let body_start = clause.header.end.min(lines.end);
    if let Some(cuts) = outline.cut_costs.get_mut(LineSpan::new(lines.start + 1, body_start).range()) {
        cuts.fill(cut_costs::INSIDE_HEADER);
    }
    if lines.start < body_start && body_start < lines.end {
        outline.cut_costs[body_start as usize] = cut_costs::AFTER_HEADER;
    }
}

/// A file's text, and which bytes of it are comments or decorations.
#[derive(Clone, Copy)]
struct CodeText<'a> {
    text: &'a Text,
    trivia: &'a [ByteSpan],
}

impl CodeText<'_> {
    /// The end of the trivia that these bytes start with, if they start with any.
    fn start_of_code(self, bytes: ByteSpan) -> u32 {
        let first_inside = self.trivia.partition_point(|trivia| trivia.start < bytes.start);
        let mut start = bytes.start;
        for trivia in self.trivia[first_inside..].iter().take_while(|trivia| trivia.end <= bytes.end) {
            if !self.text.slice(ByteSpan::new(start, trivia.start)).trim().is_empty() {
                break;
            }
            start = trivia.end;
        }
        start
    }

    /// Appends these bytes as one line without their trivia, and gives the span from the first byte written to the
    /// last.
    fn write_on_one_line(self, line: &mut String, bytes: ByteSpan) -> ByteSpan {
        let first_inside = self.trivia.partition_point(|trivia| trivia.start < bytes.start);
        let mut written = None;
        let mut code_start = bytes.start;
        for trivia in self.trivia[first_inside..].iter().take_while(|trivia| trivia.start < bytes.end) {
            self.write_code(line, ByteSpan::new(code_start, trivia.start), &mut written);
            code_start = trivia.end;
        }
        self.write_code(line, ByteSpan::new(code_start, bytes.end), &mut written);
        written.unwrap_or(bytes)
    }

    /// Appends bytes that hold no trivia, and extends `written` over those that are not space.
    fn write_code(self, line: &mut String, bytes: ByteSpan, written: &mut Option<ByteSpan>) {
        if bytes.is_empty() {
            return;
        }
        let code = self.text.slice(bytes);
        if code.trim().is_empty() {
            return;
        }
        append_rows(line, code);
        let start = match written {
            Some(earlier) => earlier.start,
            None => bytes.end - code.trim_start().len() as u32,
        };
        *written = Some(ByteSpan::new(start, bytes.start + code.trim_end().len() as u32));
    }
}

/// Joins the lines of some code as a formatter would: with spaces, but none just inside brackets and no trailing comma.
/// So the lines `f(`, `a,`, `b,` and `)` become `f(a, b)`.
fn append_rows(line: &mut String, code: &str) {
    for (number, row) in code.split('\n').enumerate() {
        let row = row.trim();
        // C# lets a `#pragma` stand between a class's name and its body.
        if row.is_empty() || row.starts_with("#pragma ") {
            continue;
        }
        let closes_wrapped_list = number > 0 && row.starts_with([')', ']', '>']);
        if closes_wrapped_list {
            line.truncate(line.trim_end_matches(',').len());
        } else if !line.is_empty() && !line.ends_with(['(', '[', '<']) {
            line.push(' ');
        }
        line.push_str(row);
    }
}
