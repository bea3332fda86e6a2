//! Tells a copy of a script or a style sheet that someone else has published, such as jQuery, from a project's own.
//!
//! Web applications keep such copies among their own assets, in folders whose names do not say so. A release opens with
//! a comment that has its version and its licence, and a file that is still being worked on has no version there.

use crate::base::paths::extension_of;
use crate::input::role::is_among_web_assets;

/// How much of the opening comment is looked at.
const HEAD_BYTES: usize = 400;
const LICENCE_WORDS: [&str; 3] = ["licens", "copyright", "(c)"];

pub(crate) fn is_library_copy(path: &str, text: &str) -> bool {
    if !matches!(extension_of(path), "js" | "mjs" | "css") || !is_among_web_assets(path) {
        return false;
    }
    let head = &text[..text.floor_char_boundary(HEAD_BYTES)];
    let Some((before, rest)) = head.split_once("/*") else { return false };
    if !before.trim().is_empty() && !before.starts_with("@charset") {
        return false;
    }
    let comment = rest.split("*/").next().unwrap_or_default().to_ascii_lowercase();
    let is_banner = comment.starts_with('!') || LICENCE_WORDS.iter().any(|word| comment.contains(word));
    is_banner && comment.split_whitespace().any(is_version)
}

/// Whether a word is like `v3.7.1` or `2.0.0-beta`. Two numbers are not enough, since a licence's version has those.
fn is_version(word: &str) -> bool {
    let mut numbers = word.trim_start_matches('v').split(['.', '-', ',', '+']);
    let has_two_dots = word.matches('.').count() >= 2;
    // No version starts with a year, as a date does.
    has_two_dots && (0..3).all(|_| numbers.next().is_some_and(|number| number.parse::<u8>().is_ok()))
}
