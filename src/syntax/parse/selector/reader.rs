//! Reads a selector from its text, by recursive descent.
//!
//! ```text
//! selector  = path { "|" path }
//! path      = step { "/" step }
//! step      = axis [ "+" ] { "[" condition "]" }
//! axis      = "." | ".." | "." field [ "*" ] | "*" | "**" | "(" selector ")" | kinds
//! condition = positions | [ "!" ] ( "A" | "=" texts | "^" text | ":" kinds | selector )
//! ```
//!
//! There is no lexer, because a kind or a text may be any punctuation. Each level splits its text at the separators
//! that stand outside all brackets.

use super::{Axis, Condition, FieldName, NodeTest, Selector, SelectorStep};
use crate::syntax::parse::kinds::KindSet;

#[derive(Debug, thiserror::Error)]
pub(crate) enum MalformedSelector {
    #[error("the step `{0}` is empty")]
    EmptyStep(String),
    #[error("`{0}` has text after a test")]
    TextAfterTest(String),
}

pub(super) fn read_selector(source: &str) -> Result<Selector, MalformedSelector> {
    let mut paths = Vec::new();
    for path in split_outside_brackets(source, '|') {
        let mut steps = Vec::new();
        for step in split_outside_brackets(path, '/') {
            steps.push(read_step(step)?);
        }
        paths.push(steps);
    }
    Ok(Selector { paths })
}

/// Reads a step such as `*+[:a][1]`. Its head, `*+`, is all that comes before the first square bracket.
fn read_step(source: &str) -> Result<SelectorStep, MalformedSelector> {
    let head = split_outside_brackets(source, '[')[0];
    let axis = head.trim_end_matches('+');
    if axis.is_empty() {
        return Err(MalformedSelector::EmptyStep(source.to_owned()));
    }
    let mut step = SelectorStep {
        axis: read_axis(axis)?,
        repeats: head.ends_with('+'),
        conditions: Vec::new(),
        positions: Vec::new(),
        conditions_on_kept: Vec::new(),
    };
    for bracket in split_outside_brackets(&source[head.len()..], ']') {
        if bracket.is_empty() {
            continue;
        }
        let Some(inside) = bracket.strip_prefix('[') else {
            return Err(MalformedSelector::TextAfterTest(source.to_owned()));
        };
        let condition = inside.trim_start();
        if let Ok(positions) = condition.split(',').map(str::parse).collect() {
            step.positions = positions;
        } else if step.positions.is_empty() {
            step.conditions.push(read_condition(condition)?);
        } else {
            step.conditions_on_kept.push(read_condition(condition)?);
        }
    }
    Ok(step)
}

fn read_axis(source: &str) -> Result<Axis, MalformedSelector> {
    match source {
        "." => return Ok(Axis::Itself),
        ".." => return Ok(Axis::Parent),
        ">" => return Ok(Axis::NextSibling),
        "*" => return Ok(Axis::NamedChildren),
        "**" => return Ok(Axis::Descendants),
        _ => {}
    }
    if let Some(opened) = source.strip_prefix('(')
        && let Some(inside) = opened.strip_suffix(')')
    {
        return Ok(Axis::Nested(read_selector(inside)?));
    }
    if let Some(kinds) = source.strip_prefix('>') {
        return Ok(Axis::AfterChildrenOfKinds(KindSet::parse(kinds)));
    }
    let Some(field) = source.strip_prefix('.') else {
        return Ok(Axis::ChildrenOfKinds(KindSet::parse(source)));
    };
    match field.strip_suffix('*') {
        Some(name) => Ok(Axis::AllInField(FieldName::new(name))),
        None => Ok(Axis::FirstInField(FieldName::new(field))),
    }
}

fn read_condition(source: &str) -> Result<Condition, MalformedSelector> {
    match source.strip_prefix('!') {
        Some(test) => Ok(Condition { is_negated: true, test: read_test(test)? }),
        None => Ok(Condition { is_negated: false, test: read_test(source)? }),
    }
}

fn read_test(source: &str) -> Result<NodeTest, MalformedSelector> {
    if source == "A" {
        return Ok(NodeTest::TextIsCapitalised);
    }
    if let Some(texts) = source.strip_prefix('=') {
        return Ok(NodeTest::TextIsAnyOf(texts.split(',').map(|text| text.trim().to_owned()).collect()));
    }
    if let Some(prefix) = source.strip_prefix('^') {
        return Ok(NodeTest::TextStartsWith(prefix.to_owned()));
    }
    if let Some(kinds) = source.strip_prefix(':') {
        return Ok(NodeTest::KindIsAnyOf(KindSet::parse(kinds)));
    }
    Ok(NodeTest::Finds(read_selector(source)?))
}

/// Splits a text at each separator that stands outside all brackets, parentheses and quotes, and trims the parts. There is
/// always at least one part. An outermost square bracket counts as outside, so it can be the separator.
fn split_outside_brackets(source: &str, separator: char) -> Vec<&str> {
    let mut parts = Vec::new();
    let mut part_start = 0;
    let mut open_brackets = 0;
    let mut open_parentheses = 0;
    let mut is_in_quotes = false;
    for (offset, character) in source.char_indices() {
        // A test may compare with a lone quote, so only those around a kind count.
        is_in_quotes ^= character == '\'' && open_brackets == 0;
        if is_in_quotes {
            continue;
        }
        if character == ']' {
            open_brackets -= 1;
        }
        if character == separator && open_brackets == 0 && open_parentheses == 0 {
            parts.push(source[part_start..offset].trim());
            part_start = offset + separator.len_utf8();
        }
        // Parentheses inside square brackets are not counted, because a test may compare with a lone one.
        match character {
            '[' => open_brackets += 1,
            '(' if open_brackets == 0 => open_parentheses += 1,
            ')' if open_brackets == 0 => open_parentheses -= 1,
            _ => {}
        }
    }
    parts.push(source[part_start..].trim());
    parts
}
