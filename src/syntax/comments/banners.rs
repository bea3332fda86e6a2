//! Marks banners: rulers with no words, and stamps that only say who edited a file and when.

use super::text::{body, is_among};
use super::{CommentKind, output};
use crate::base::text::{Text, words};
use crate::syntax::Comment;

/// The characters that rulers are drawn with.
const STROKES: &str = "-=*#/~_+─━═";
const FEWEST_STROKES: usize = 4;
const VERSION_CONTROL_KEYWORDS: &str =
    "Id Header Revision Rev Date Author Source HeadURL LastChangedDate LastChangedBy";
const EDIT_VERBS: &str = "modified updated edited changed created revised";
const MONTHS: &str = "jan feb mar apr may jun jul aug sep oct nov dec";
/// A line of more bytes than this says more than who and when.
const LONGEST_STAMP: usize = 100;

pub(super) fn mark(run: &mut [Comment], text: &Text) {
    if !run.iter().any(|comment| may_be_banner(body(comment, text))) {
        return;
    }
    let lines: Vec<&str> = run.iter().map(|comment| body(comment, text)).collect();
    let has_drawing = lines.iter().any(|line| is_drawing(line));
    for position in 0..output::unquoted_len(run, text) {
        let is_banner = if is_ruler(lines[position]) {
            !has_drawing && !is_fraction_bar(&lines, position)
        } else {
            is_stamp(lines[position]) && !is_followed_by_reason(&lines, position)
        };
        if is_banner && run[position].kind == CommentKind::Prose {
            run[position].kind = CommentKind::Banner;
        }
    }
}

fn may_be_banner(line: &str) -> bool {
    is_ruler(line) || is_stamp(line)
}

/// Whether the line is a solid or evenly dashed row of strokes. A row that is indented or broken into columns is not
/// a ruler, because it points at part of the line above.
fn is_ruler(line: &str) -> bool {
    let row = line.strip_prefix(' ').unwrap_or(line).trim_end();
    if !row.starts_with(is_stroke) || !row.chars().all(|c| c == ' ' || is_stroke(c)) {
        return false;
    }
    if row.matches(is_stroke).count() < FEWEST_STROKES {
        return false;
    }
    let is_edge_of_box = row.contains('+') && row.contains(['-', '=']);
    if is_edge_of_box {
        return false;
    }
    // Comment markers may close the row after a space, as in `# ------ #`.
    let is_solid = !row.trim_matches(['#', '/']).trim().contains(' ');
    is_solid || row.split(' ').all(|dash| dash.chars().count() == 1)
}

fn is_stroke(c: char) -> bool {
    STROKES.contains(c)
}

/// Whether the line is a row of a table or part of a drawing, whose rulers are needed to read it.
fn is_drawing(line: &str) -> bool {
    let inside = line.trim_matches(|c: char| c.is_whitespace() || "#/*".contains(c));
    inside.contains(['|', '│', '^', '\t']) || inside.contains("   ")
}

/// Whether the ruler at this position is the bar of a fraction, as it is between the lines `a + b` and `2 * c`.
fn is_fraction_bar(lines: &[&str], position: usize) -> bool {
    if position == 0 || position + 1 == lines.len() {
        return false;
    }
    is_mathematical_term(lines[position - 1]) && is_mathematical_term(lines[position + 1])
}

/// Whether the line could be a numerator or a denominator. It must have at most one word of over three bytes, and
/// either an operator or only names as short as `x` and `dt`.
fn is_mathematical_term(line: &str) -> bool {
    let long_words = words(line).filter(|word| word.len() > 3).count();
    if long_words > 1 || line.trim().is_empty() {
        return false;
    }
    line.contains(['+', '*', '(']) || words(line).all(|word| word.len() <= 2)
}

fn is_stamp(line: &str) -> bool {
    let line = line.trim();
    is_version_control_keyword(line) || is_edit_stamp(line)
}

/// Whether the line is `$Id$` or the like, with or without the value that version control fills in.
fn is_version_control_keyword(line: &str) -> bool {
    let Some(rest) = line.strip_prefix('$') else { return false };
    let Some(inside) = rest.strip_suffix('$') else { return false };
    let keyword = inside.split(':').next().unwrap_or(inside);
    is_among(keyword, VERSION_CONTROL_KEYWORDS)
}

/// Whether the line gives the date of an edit and at most its author, as `Modified by Ann on 2020-01-01` does.
fn is_edit_stamp(line: &str) -> bool {
    if line.len() > LONGEST_STAMP || line.ends_with([':', ',']) {
        return false;
    }
    let mut parts = line.split_whitespace().map(|part| part.trim_matches([':', ',', '.', '(', ')']));
    let Some(verb) = parts.find(|part| !part.eq_ignore_ascii_case("last")) else { return false };
    if !is_among(verb, EDIT_VERBS) {
        return false;
    }
    let details: Vec<&str> = parts.collect();
    has_date(&details) && says_only_who_and_when(&details)
}

fn has_date(parts: &[&str]) -> bool {
    if parts.iter().any(|part| is_numeric_date(part)) {
        return true;
    }
    parts.iter().any(|part| is_month(part)) && parts.iter().any(|part| is_year(part))
}

/// A word in lower case is taken to describe the edit, unless it follows "by" and so is a user name.
fn says_only_who_and_when(parts: &[&str]) -> bool {
    let mut previous = "";
    for part in parts {
        if part.starts_with(char::is_lowercase) && !is_among(part, "by on at") && !is_among(previous, "by") {
            return false;
        }
        previous = part;
    }
    true
}

/// A date that is written with dots needs a full year, or it could be a version number.
fn is_numeric_date(part: &str) -> bool {
    let numbers: Vec<&str> = part.split(['-', '/', '.']).collect();
    if numbers.len() != 3 || numbers.iter().any(|number| number.parse::<u16>().is_err()) {
        return false;
    }
    !part.contains('.') || numbers.iter().any(|number| is_year(number))
}

fn is_month(part: &str) -> bool {
    let Some(abbreviation) = part.get(..3) else { return false };
    is_among(abbreviation, MONTHS)
}

fn is_year(part: &str) -> bool {
    matches!(part.parse::<u16>(), Ok(1970..2100))
}

/// Whether the line under a stamp goes on with its sentence, to say why the edit was made.
fn is_followed_by_reason(lines: &[&str], position: usize) -> bool {
    let Some(below) = lines.get(position + 1) else { return false };
    matches!(words(below).next(), Some("to" | "for" | "because" | "so" | "and"))
}
