//! Turns what has been selected and laid out into text. It does not know why the lines were chosen.
//!
//! The [`Renderer`] writes a chunk and counts it exactly. What differs between Markdown, XML and JSON is behind one
//! trait, in `notation`. The other texts that codebale writes are here too: a pack's index page, a map, and the
//! outline of a large file.

mod code;
mod counted_text;
pub(crate) mod document;
mod gap;
mod heading;
mod index_page;
mod json;
mod line_numbers;
mod map;
mod markdown;
mod notation;
mod outline;
mod renderer;
mod row_counts;
mod uses;
mod xml;

pub use self::document::with_prompt;
pub(crate) use self::gap::lines_of_gap_mark;
pub(crate) use self::index_page::index_page;
pub(crate) use self::json::unescape_json;
pub(crate) use self::line_numbers::NumberedLine;
pub(crate) use self::map::{MapContents, MappedDefinition, map};
pub(crate) use self::markdown::fence;
pub(crate) use self::outline::file_outline;
pub(crate) use self::renderer::{ChunkText, Renderer};
pub(crate) use self::xml::unescape_xml;
use crate::base::tokens::Encoding;
use crate::pack::estimates;

/// Whether a text has at most this many tokens. One that is far too long is refused without being counted.
fn fits_in_tokens(text: &str, tokens: usize, encoding: Encoding) -> bool {
    text.len() <= tokens * estimates::MOST_BYTES_PER_TOKEN && encoding.count(text) <= tokens
}
