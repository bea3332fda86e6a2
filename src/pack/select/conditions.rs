//! Finds the lines that say when some lines of a function run: the `if`, `for`, `case` and the like that enclose them.
//!
//! It goes by indentation, which says the same as the syntax in any code that people read, and needs no parser.

use crate::base::span::LineSpan;
use crate::base::text::Text;
use crate::syntax::Outline;

/// A line that starts so goes on with the statement above it, as the second line of `if (a &&\n b) {` may.
const CONTINUING_STARTS: [&str; 3] = [")", "]", "{"];
/// A branch that starts with one of these words means nothing without the one before it.
const LATER_BRANCHES: [&str; 8] = ["else", "elif", "elsif", "elseif", "catch", "except", "rescue", "finally"];
/// A condition of more lines than this is shown by its first.
const LONGEST_CONDITION: u32 = 4;

/// The first line or lines of each statement around `lines`, up to the signature of the definition that holds them.
pub(super) fn enclosing_conditions(outline: &Outline, text: &Text, lines: LineSpan) -> Vec<LineSpan> {
    let Some(holder) = outline.enclosing(lines.start).next() else { return Vec::new() };
    let Some(first) = (lines.start..lines.end).find(|&line| is_code(outline, text, line)) else { return Vec::new() };
    let mut conditions = Vec::new();
    // A line is a condition if it is indented less than this.
    let mut depth = text.indent(first).len() + usize::from(is_later_branch(text.line(first)));
    let mut condition_end = None;
    for line in (outline.definition(holder).header.end..lines.start).rev().filter(|&line| is_code(outline, text, line))
    {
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
