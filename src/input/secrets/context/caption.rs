//! Tells a password that is one capitalised word, such as `Sunshine`, from a caption, such as `Heslo`.
//!
//! The word itself cannot tell, since a caption may be in any language. Its company can. A caption stands among other
//! captions, and a password stands among the settings of the service that it opens.

use std::ops::Range;

use crate::input::secrets::lines::{line_around, lines_above, lines_below};
use crate::input::secrets::value;
use crate::input::secrets::vocabulary::{is_connection_setting, is_service};
use crate::input::secrets::words::words_of;

/// The other settings of a connection are within this many lines of its password.
const MOST_LINES_AWAY: usize = 3;
/// Only this many bytes of each line are read, which bounds the work in a file of very long lines.
const MOST_BYTES_OF_LINE: usize = 200;

/// Whether the value in this range is more likely what an interface shows for "Password" than a password.
pub(super) fn is_caption(text: &str, range: &Range<usize>) -> bool {
    if !value::is_capitalised_word(&text[range.clone()]) {
        return false;
    }
    let line = line_around(text, range.start);
    let start = line.start.max(text.floor_char_boundary(range.start.saturating_sub(MOST_BYTES_OF_LINE)));
    if last_name_in(&text[start..range.start]).iter().any(|word| is_service(word)) {
        return false;
    }
    let above = lines_above(text, &line).take(MOST_LINES_AWAY);
    let below = lines_below(text, &line).take(MOST_LINES_AWAY);
    for nearby in above.chain(below).chain([start..range.start, range.end..line.end]) {
        let nearby = &text[nearby];
        if has_connection_setting(&nearby[..nearby.floor_char_boundary(MOST_BYTES_OF_LINE)]) {
            return false;
        }
    }
    true
}

/// Whether a name such as `host` or `user` is given something that is no caption, as in `user: bob` and `PORT=5432`.
fn has_connection_setting(line: &str) -> bool {
    for (position, _) in line.match_indices(['=', ':', '>']) {
        let given = line[position + 1..].trim_start_matches([' ', '\t', '"', '\'']);
        let is_unlike_caption = given.starts_with(|first: char| first.is_ascii_lowercase() || first.is_ascii_digit());
        if is_unlike_caption && last_name_in(&line[..position]).last().is_some_and(|word| is_connection_setting(word)) {
            return true;
        }
    }
    false
}

/// The words of the last name in a text, as `db` and `password` are in `export DB_PASSWORD="`.
fn last_name_in(text: &str) -> Vec<String> {
    let is_between_names = |character: char| !character.is_alphanumeric() && !"_.-".contains(character);
    let mut names = text.rsplit(is_between_names).filter(|name| !name.is_empty());
    words_of(names.next().unwrap_or_default())
}
