//! Small functions on the text of comments, which all the rules share.

use crate::base::text::{is_name_char, words};

use crate::base::text::Text;
use crate::syntax::Comment;

pub(super) fn body<'a>(comment: &Comment, text: &'a Text) -> &'a str {
    comment_body(text.slice(comment.bytes))
}

/// A comment's text without its markers.
pub(crate) fn comment_body(source: &str) -> &str {
    if let Some(block) = source.strip_prefix("/*") {
        return block.strip_suffix("*/").unwrap_or(block);
    }
    if let Some(markup) = source.strip_prefix("<!--") {
        return markup.strip_suffix("-->").unwrap_or(markup);
    }
    if let Some(block) = source.strip_prefix("--[[") {
        return block.strip_suffix("]]").map_or(block, |inside| inside.trim_end_matches('-'));
    }
    if let Some(line) = source.strip_prefix("//").or_else(|| source.strip_prefix("--")) {
        return line;
    }
    source.strip_prefix('#').unwrap_or(source)
}

/// Whether the comment is written as `<!-- … -->`.
pub(super) fn is_markup(comment: &Comment, text: &Text) -> bool {
    text.slice(comment.bytes).starts_with("<!--")
}

pub(super) fn is_block(comment: &Comment, text: &Text) -> bool {
    opens_block_comment(text.slice(comment.bytes).as_bytes()) || is_markup(comment, text)
}

/// Whether a comment ends at a mark of its own and not with its line, as `/* … */`, Lua's `--[[ … ]]` and Elixir's
/// `@doc "…"` do.
pub(crate) fn opens_block_comment(source: &[u8]) -> bool {
    matches!(source, [b'/', b'*', ..] | [b'-', b'-', b'[', b'[' | b'=', ..] | [b'@', ..])
}

/// The number of spaces and tabs that a line starts with.
pub(super) fn indent(line: &str) -> usize {
    line.len() - line.trim_start_matches([' ', '\t']).len()
}

/// The name that a text starts with. It is empty if the text starts with anything else.
pub(super) fn leading_name(text: &str) -> &str {
    let end = text.find(|c| !is_name_char(c)).unwrap_or(text.len());
    &text[..end]
}

/// The name that a text ends with. It is empty if the text ends with anything else.
pub(super) fn trailing_name(text: &str) -> &str {
    &text[text.trim_end_matches(is_name_char).len()..]
}

/// Whether the word is in the list, ignoring case. Lists are written as one string, with a space between words.
pub(super) fn is_among(word: &str, list: &str) -> bool {
    list.split(' ').any(|known| known.eq_ignore_ascii_case(word))
}

/// Whether any word of the text is in the list, ignoring case.
pub(super) fn has_word_among(text: &str, list: &str) -> bool {
    words(text).any(|word| is_among(word, list))
}

pub(super) fn starts_with_any(text: &str, prefixes: &[impl AsRef<str>]) -> bool {
    prefixes.iter().any(|prefix| text.starts_with(prefix.as_ref()))
}

pub(super) fn contains_any(text: &str, parts: &[&str]) -> bool {
    parts.iter().any(|part| text.contains(part))
}
