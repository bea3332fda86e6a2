//! Finds the statements around some lines that are no definitions: the `if`, `for` or `case` that says when part of a
//! function runs, and the `if` or Go's `const (` that a definition stands in.
//!
//! It goes by indentation, which says the same as the syntax in any code that people read, and needs no parser.

use crate::base::id::LocalId;
use crate::base::span::LineSpan;
use crate::base::text::Text;
use crate::syntax::Outline;

/// A line that starts so goes on with the statement above it, as the second line of `if (a &&\n b) {` may.
const CONTINUING_STARTS: [&str; 3] = [")", "]", "{"];
/// A branch that starts with one of these words means nothing without the one before it.
const LATER_BRANCHES: [&str; 8] = ["else", "elif", "elsif", "elseif", "catch", "except", "rescue", "finally"];
/// A condition of more lines than this is shown by its first.
const LONGEST_CONDITION: u32 = 4;
/// A line that starts so ends a block.
const CLOSING_STARTS: [&str; 5] = [")", "]", "}", "end\n", "fi\n"];
/// The statement around a definition is shown whole if it has at most this many tokens. A constant's value may depend on
/// those above it, and a setting may have another value in the next branch.
const SMALL_STATEMENT_TOKENS: u32 = 120;

/// The first line or lines of each statement around `lines`, up to the signature of the definition that holds them.
pub(super) fn enclosing_conditions(outline: &Outline, text: &Text, lines: LineSpan) -> Vec<LineSpan> {
    let Some(holder) = outline.enclosing(lines.start).next() else { return Vec::new() };
    conditions_below(outline, text, outline.definition(holder).header.end, lines)
}

/// What to show of the statement around a definition that is in no other: all of it if it is small, and otherwise the
/// lines that open and close its blocks.
pub(super) fn statement_around(outline: &Outline, text: &Text, id: LocalId) -> Vec<LineSpan> {
    let lines = outline.definition(id).lines;
    let conditions = conditions_below(outline, text, 0, lines);
    let Some(outermost) = conditions.last() else { return Vec::new() };
    let whole = LineSpan::new(outermost.start, end_of_block(outline, text, outermost.start, lines.end));
    if outline.tokens(whole) <= SMALL_STATEMENT_TOKENS {
        return vec![whole];
    }
    let mut shown = conditions.clone();
    for condition in conditions {
        let last_line = end_of_block(outline, text, condition.start, lines.end) - 1;
        if last_line >= lines.end && is_closing(text, last_line) {
            shown.push(LineSpan::line(last_line));
        }
    }
    shown
}

/// The line after the block that `opener` starts, with its later branches and its closing line. The block goes on at
/// least to `from`.
fn end_of_block(outline: &Outline, text: &Text, opener: u32, from: u32) -> u32 {
    let depth = text.indent(opener).len();
    let mut end = from;
    for line in (from..text.line_count()).filter(|&line| is_code(outline, text, line) || is_closing(text, line)) {
        let is_inside = text.indent(line).len() > depth || is_later_branch(text.line(line));
        if !is_inside {
            return if is_closing(text, line) { line + 1 } else { end };
        }
        end = line + 1;
    }
    end
}

fn is_closing(text: &Text, line: u32) -> bool {
    let code = text.lines_at(LineSpan::line(line)).trim_start_matches([' ', '\t']);
    CLOSING_STARTS.iter().any(|start| code.starts_with(start))
}

/// The conditions around `lines` that start on the line `top` or below it, innermost first.
fn conditions_below(outline: &Outline, text: &Text, top: u32, lines: LineSpan) -> Vec<LineSpan> {
    let Some(first) = (lines.start..lines.end).find(|&line| is_code(outline, text, line)) else { return Vec::new() };
    let mut conditions = Vec::new();
    // A line is a condition if it is indented less than this.
    let mut depth = text.indent(first).len() + usize::from(is_later_branch(text.line(first)));
    let mut condition_end = None;
    for line in (top..lines.start).rev().filter(|&line| is_code(outline, text, line)) {
        if depth == 0 {
            break;
        }
        let indent = text.indent(line).len();
        if indent >= depth {
            continue;
        }
        let code = text.line(line).trim_start();
        let end = *condition_end.get_or_insert(line + 1);
        if CONTINUING_STARTS.iter().any(|start| code.starts_with(start)) {
            depth = indent + 1;
            continue;
        }
        conditions.push(LineSpan::new(line, if end - line > LONGEST_CONDITION { line + 1 } else { end }));
        condition_end = None;
        depth = indent + usize::from(is_later_branch(code));
    }
    conditions
}

/// Comments, the insides of strings and preprocessor lines may stand at any depth. So may a lone closing bracket, for all
/// that it says of a condition.
fn is_code(outline: &Outline, text: &Text, line: u32) -> bool {
    let code = text.line(line).trim();
    let start = text.bytes_of(LineSpan::line(line)).start + text.indent(line).len() as u32;
    !code.is_empty() && code != "}" && !code.starts_with('#') && !outline.is_outside_code(start)
}

fn is_later_branch(line: &str) -> bool {
    let mut words = line.split(|character: char| !character.is_alphabetic()).filter(|word| !word.is_empty());
    words.next().is_some_and(|word| LATER_BRANCHES.contains(&word))
}
