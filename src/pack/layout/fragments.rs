//! Cuts a line that is too large for a chunk, such as minified code, into fragments. This is the last resort.
//!
//! No count is stored for a part of a line, so each fragment is counted here. Its length is guessed from the bytes per
//! token of the last count, which means that each byte is counted about once.

use super::load::Load;
use super::piece::{Piece, PieceBuilder};
use crate::base::span::{ByteSpan, LineSpan};
use crate::base::text::Text;
use crate::pack::estimates;

/// A guess aims at this share of the room, so that the first try usually fits.
const AIM: f64 = 0.98;
/// A fragment ends after one of these where it can, so that no word is cut in two.
const SEPARATORS: [char; 3] = [' ', ',', ';'];
/// A fragment gives up at most one in this many of its bytes in order to end after a separator.
const SEPARATOR_SEARCH_DIVISOR: usize = 16;

struct Fragment {
    bytes: ByteSpan,
    tokens: u32,
}

/// Adds a piece for each fragment of the line.
pub(super) fn split_line(builder: &PieceBuilder<'_>, text: &Text, line: u32, pieces: &mut Vec<Piece>) {
    let frame = builder.prices.frame_with_gaps(builder.priced.part_frame);
    let mut remaining_bytes = text.bytes_of(LineSpan::line(line));
    let mut remaining_tools = builder.priced.tools_in(LineSpan::line(line));
    let mut length_guess = builder.room_for_code as usize * estimates::BYTES_PER_TOKEN_IN_LONG_LINE;
    while !remaining_bytes.is_empty() {
        // A fragment must end before the name of the first tool that would pass the tool limit.
        let mut allowed = remaining_bytes;
        if let Some(excess_tool) = remaining_tools.get(builder.prices.tool_limit() as usize) {
            allowed.end = excess_tool.byte.max(allowed.start + 1);
        }
        let fragment = first_fragment(builder, text, line, allowed, &mut length_guess);
        let tool_count = remaining_tools.partition_point(|tool| tool.byte < fragment.bytes.end);
        pieces.push(Piece {
            excerpt: builder.id,
            spans: vec![LineSpan::line(line)],
            fragment: Some(fragment.bytes),
            repeats: Vec::new(),
            // Each fragment is a part of its own, and so shares no frame.
            own: Load { tokens: fragment.tokens + frame, tools: tool_count as u32 },
            shared: Vec::new(),
            uses: Vec::new(),
        });
        remaining_bytes.start = fragment.bytes.end;
        remaining_tools = &remaining_tools[tool_count..];
    }
}

/// Nearly the longest start of `allowed` that fits in a chunk, and at least one character. `length_guess` is the
/// number of bytes to try first, and is updated for the next fragment.
fn first_fragment(
    builder: &PieceBuilder<'_>,
    text: &Text,
    line: u32,
    allowed: ByteSpan,
    length_guess: &mut usize,
) -> Fragment {
    let room = builder.room_for_code.saturating_sub(estimates::FRAGMENT_MARGIN).max(1);
    let start = allowed.start as usize;
    let earliest_end = text.ceil_char_boundary(start + 1);
    let latest_end = allowed.end as usize;
    loop {
        let mut end = text.floor_char_boundary((start + *length_guess).min(latest_end)).max(earliest_end);
        if end < latest_end {
            end = end_after_separator(text, start, end);
        }
        let length = end - start;
        let tokens = builder.prices.row(line, &text[start..end]);
        let length_that_fits = (length as f64 * f64::from(room) / f64::from(tokens.max(1)) * AIM) as usize;
        if tokens <= room || end == earliest_end {
            *length_guess = length_that_fits.max(1);
            return Fragment { bytes: ByteSpan::from(start..end), tokens: tokens + estimates::FRAGMENT_MARGIN };
        }
        // The next try is shorter by at least one byte, so that the search ends.
        *length_guess = length_that_fits.min(length - 1);
    }
}

/// Moves a fragment's end back to just after a separator, if there is one near it.
fn end_after_separator(text: &str, start: usize, end: usize) -> usize {
    let search_start = text.ceil_char_boundary(end - (end - start) / SEPARATOR_SEARCH_DIVISOR);
    match text[search_start..end].rfind(SEPARATORS) {
        Some(offset) => search_start + offset + 1,
        None => end,
    }
}
