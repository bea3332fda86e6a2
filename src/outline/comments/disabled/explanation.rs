//! Whether the prose around some code makes an example of it.

use std::ops::Range;

use crate::outline::comments::{indent, is_among, words};

/// How many lines of prose above the code may point at it.
const REACH: usize = 3;
/// Words with which prose points at code, or says that some values came from it.
const POINTERS: &str = "eg example examples equivalent equivalently usage following uncomment uncommented \
    pseudocode formula equation syntax becomes generated generate reproduce calculated computed obtained verified \
    matlab mathematica";
const POINTING_PHRASES: [&str; 8] = ["e.g", "i.e", "such as", "like this", "like so", "same as", ">>>", "```"];
/// Words that cannot end a sentence.
const LEAD_INS: &str = "a an the as to of in on by for from with is are be was and or but so that then than if when \
    where because since like use using gives means returns via into this these see try say says";
/// Words before a verb whose object is still to come, as in "we want to compute".
const BEFORE_VERBS: &str = "to we you can could would might just simply";
/// Words that go on with one.
const FOLLOW_ONS: &str = "where which and or but so is are was will would because since as to with then gives returns \
    yields becomes means should can in into instead when while thus hence therefore i e";

/// Any lines next to `code` are prose or blank.
pub(super) fn surrounds(lines: &[&str], code: Range<usize>) -> bool {
    let is_filled = |line: &&&str| !line.trim().is_empty();
    let mut above = lines[..code.start].iter().rev().filter(is_filled).take(REACH).peekable();
    let (nearest, below) = (above.peek().copied(), lines[code.end..].iter().find(is_filled));
    nearest.is_some_and(|prose| leads_in(prose) || indent(lines[code.start]) > indent(prose))
        || above.any(|prose| points(prose))
        || below.is_some_and(|prose| follows_on(prose.trim()))
}

fn leads_in(prose: &str) -> bool {
    let prose = prose.trim();
    let ends_with = |back, list| prose.rsplit(' ').nth(back).is_some_and(|word| is_among(word, list));
    prose.ends_with([':', '：', ',', '=', '>', '('])
        || prose.ends_with(char::is_alphabetic) && (ends_with(0, LEAD_INS) || ends_with(1, BEFORE_VERBS))
}

fn points(prose: &str) -> bool {
    let lowered = prose.to_lowercase();
    POINTING_PHRASES.iter().any(|phrase| lowered.contains(phrase))
        || words(prose).any(|word| word == "R" || is_among(word, POINTERS))
}

/// The rest of a sentence, or what the code gives.
fn follows_on(prose: &str) -> bool {
    let first = words(prose).next().unwrap_or_default();
    !prose.starts_with(char::is_alphabetic)
        || first.starts_with(char::is_lowercase) && is_among(first, FOLLOW_ONS)
        || is_among(first, "output prints result")
        || words(prose).any(|word| word == "above")
}
