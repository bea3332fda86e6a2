//! Reads an Astro component: its front matter, and the expressions of its template, which may hold markup in turn.
//!
//! In the program, markup inside an expression is a function whose body has the markup's own expressions.

use super::code::{Mark, Marks};
use super::scanner::{BRACES, Scanner};
use super::tag::Attribute;
use super::{Block, Program};
use crate::base::span::ByteSpan;
use crate::syntax::region::RegionKind;

const FENCE: &str = "---";

/// Reads the script between two fences, if nothing but comments stands before it.
pub(super) fn read_front_matter(scanner: &mut Scanner<'_>) {
    scanner.take_while(|byte| byte.is_ascii_whitespace());
    while scanner.rest().starts_with("<!--") {
        scanner.read_comment();
        scanner.take_while(|byte| byte.is_ascii_whitespace());
    }
    if !scanner.rest().starts_with(FENCE) {
        return;
    }
    let opening = ByteSpan::from(scanner.position..scanner.position + FENCE.len());
    scanner.position += FENCE.len();
    let closing = match scanner.rest().find("\n---") {
        Some(offset) => scanner.position + offset + 1..scanner.position + offset + 1 + FENCE.len(),
        None => scanner.text.len()..scanner.text.len(),
    };
    scanner.position = closing.end;
    scanner.document.blocks.push(Block {
        kind: RegionKind::Script,
        opening,
        closing: closing.into(),
        depth: 0,
        has_unpaired_tag: false,
        link: None,
        code: Program::default(),
    });
}

pub(super) fn add_attribute(scanner: &mut Scanner<'_>, attribute: &Attribute<'_>) {
    if let ("is:raw", Some(element)) = (attribute.name, scanner.open.last_mut()) {
        element.is_verbatim = true;
    }
    for code in &attribute.expressions {
        scanner.add_expression(code.clone());
    }
}

/// Reads the expression whose brace comes next, up to its end or to markup in it.
pub(super) fn read_expression(scanner: &mut Scanner<'_>) {
    scanner.note_start(scanner.position);
    scanner.position += 1;
    scanner.expressions.write(";[");
    read_code(scanner, 0);
}

/// Whether the elements that stand side by side in an expression are over, and its code goes on.
pub(super) fn has_markup_ended(scanner: &Scanner<'_>) -> bool {
    let is_in_expression = scanner.open.last().is_some_and(|node| node.name == BRACES);
    is_in_expression && !scanner.rest().trim_ascii_start().starts_with(['<', '{'])
}

pub(super) fn resume_expression(scanner: &mut Scanner<'_>) {
    let depth = scanner.open.len() - 1;
    let brace_depth = scanner.open[depth].brace_depth;
    scanner.close_down_to(depth);
    read_code(scanner, brace_depth);
}

/// `open_braces` is how many the expression has opened so far.
fn read_code(scanner: &mut Scanner<'_>, open_braces: i32) {
    let start = scanner.position;
    let stop = scanner.find_closing(|text| {
        let mut marks = Marks::new(text, start..text.len());
        marks.find(|mark| open_braces + mark.brace_depth < 0 || starts_markup(text, mark))
    });
    let Some(stop) = stop else { return scanner.expressions.write("]") };
    scanner.copy(start..stop.start);
    if stop.byte == b'}' {
        scanner.expressions.write("\n]");
        scanner.position = stop.end;
        return;
    }
    scanner.position = stop.start;
    scanner.expressions.write("(()=>{");
    scanner.open_node(BRACES);
    scanner.count_scope();
    if let Some(expression) = scanner.open.last_mut() {
        expression.brace_depth = open_braces + stop.brace_depth;
    }
}

fn starts_markup(text: &str, mark: &Mark) -> bool {
    let is_start_of_tag = |next: char| next.is_ascii_alphabetic() || next == '>' || next == '!';
    mark.byte == b'<' && mark.expects_operand && text[mark.end..].starts_with(is_start_of_tag)
}
