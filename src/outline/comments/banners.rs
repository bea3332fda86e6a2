//! Rulers with no words, and edit stamps.

use std::cell::LazyCell;

use super::{CommentKind, body, is_among, words};
use crate::outline::{Comment, Text};

const STROKES: &str = "-=*#/~_+─━═";
const FEWEST_STROKES: usize = 4;
const VERSION_CONTROL_KEYWORDS: &str =
    "Id Header Revision Rev Date Author Source HeadURL LastChangedDate LastChangedBy";
const EDITS: &str = "modified updated edited changed created revised";
const MONTHS: &str = "jan feb mar apr may jun jul aug sep oct nov dec";
const LONGEST_STAMP: usize = 100;

pub(super) fn mark(run: &mut [Comment], text: &Text) {
    if !run.iter().map(|comment| body(comment, text)).any(|line| is_ruler(line) || is_stamp(line.trim())) {
        return;
    }
    let lines: Vec<&str> = run.iter().map(|comment| body(comment, text)).collect();
    let is_drawing = LazyCell::new(|| lines.iter().any(|line| draws(line)));
    for (at, comment) in run.iter_mut().enumerate().filter(|(_, comment)| comment.kind == CommentKind::Prose) {
        let (above, below) = (at.checked_sub(1).map(|above| lines[above]), lines.get(at + 1).copied());
        let is_banner = if is_ruler(lines[at]) {
            !*is_drawing && !above.zip(below).is_some_and(|(above, below)| is_term(above) && is_term(below))
        } else {
            is_stamp(lines[at].trim()) && !below.is_some_and(gives_reason)
        };
        if is_banner {
            comment.kind = CommentKind::Banner;
        }
    }
}

/// One that is indented, or broken into columns, underlines something.
fn is_ruler(line: &str) -> bool {
    let rule = line.strip_prefix(' ').unwrap_or(line).trim_end();
    let is_stroke = |c| STROKES.contains(c);
    if !rule.starts_with(is_stroke) || !rule.chars().all(|c| c == ' ' || is_stroke(c)) {
        return false;
    }
    let is_solid = !rule.trim_matches(['#', '/']).trim().contains(' ');
    let is_dashed = rule.split(' ').all(|dash| dash.chars().count() == 1);
    let has_corners = rule.contains('+') && rule.contains(['-', '=']);
    (is_solid || is_dashed) && !has_corners && rule.matches(is_stroke).count() >= FEWEST_STROKES
}

/// A row of a table, or a line of a drawing.
fn draws(line: &str) -> bool {
    let inside = line.trim_matches(|c: char| c.is_whitespace() || "#/*".contains(c));
    inside.contains(['|', '│', '^', '\t']) || inside.contains("   ")
}

/// What may stand above or below the bar of a fraction.
fn is_term(line: &str) -> bool {
    let is_text = words(line).filter(|word| word.len() > 3).count() > 1 || line.trim().is_empty();
    !is_text && (line.contains(['+', '*', '(']) || words(line).all(|word| word.len() <= 2))
}

/// `$Id$`, or an edit with its date and nothing but who made it.
fn is_stamp(line: &str) -> bool {
    if let Some(keyword) = line.strip_prefix('$').and_then(|line| line.strip_suffix('$')) {
        return keyword.split(':').next().is_some_and(|keyword| is_among(keyword, VERSION_CONTROL_KEYWORDS));
    }
    if line.len() > LONGEST_STAMP || line.ends_with([':', ',']) {
        return false;
    }
    let parts = line.split_whitespace().map(|part| part.trim_matches([':', ',', '.', '(', ')']));
    let mut parts = parts.skip_while(|part| part.eq_ignore_ascii_case("last"));
    if !parts.next().is_some_and(|verb| is_among(verb, EDITS)) {
        return false;
    }
    let parts: Vec<&str> = parts.collect();
    let is_who_or_when = |(at, part): (usize, &&str)| {
        let is_author = at > 0 && parts[at - 1].eq_ignore_ascii_case("by");
        is_author || is_among(part, "by on at") || !part.starts_with(char::is_lowercase)
    };
    let is_month = |part: &&str| part.get(..3).is_some_and(|start| is_among(start, MONTHS));
    let has_date = parts.iter().any(|part| is_numeric_date(part))
        || parts.iter().any(is_month) && parts.iter().any(|part| is_year(part));
    has_date && parts.iter().enumerate().all(is_who_or_when)
}

/// With dots it needs a full year, or it could be a version.
fn is_numeric_date(part: &str) -> bool {
    let numbers: Vec<&str> = part.split(['-', '/', '.']).collect();
    numbers.len() == 3
        && numbers.iter().all(|number| number.parse::<u16>().is_ok())
        && (!part.contains('.') || numbers.iter().any(|number| is_year(number)))
}

fn is_year(part: &str) -> bool {
    part.parse().is_ok_and(|year: u16| (1970..2100).contains(&year))
}

/// Whether the line under a stamp goes on with its sentence.
fn gives_reason(line: &str) -> bool {
    words(line).next().is_some_and(|word| "to for because so and".split(' ').any(|link| link == word))
}
