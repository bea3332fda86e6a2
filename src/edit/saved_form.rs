//! Turns an edited text back into bytes, as its file was saved: with its encoding, its byte order mark, and the line end
//! that each line had.
//!
//! The bytes of an unchanged line are copied and never encoded again, so they survive even if they did not decode.

use std::ops::Range;

use encoding_rs::{Encoding, UTF_16BE};

use super::refusal::Fault;
use crate::input::source::is_utf16;

/// A file's bytes, divided into lines.
pub(super) struct SavedForm {
    pub bytes: Vec<u8>,
    encoding: &'static Encoding,
    /// Some of the bytes did not decode, so the true encoding is not known.
    is_lossy: bool,
    mark_length: usize,
    lines: Vec<SavedLine>,
}

struct SavedLine {
    content: Range<usize>,
    /// Where its line end stops. Only the last line can lack one.
    end: usize,
}

impl SavedForm {
    pub fn new(bytes: Vec<u8>, encoding: &'static Encoding, is_lossy: bool) -> Self {
        let mark_length = Encoding::for_bom(&bytes).map_or(0, |(_, length)| length);
        let line_feed = encoded_ascii(b'\n', encoding);
        let carriage_return = encoded_ascii(b'\r', encoding);
        let unit = line_feed.len();
        let mut lines = Vec::new();
        let mut start = mark_length;
        let mut position = start;
        while position < bytes.len() {
            let mut end = position;
            for line_end in [&carriage_return, &line_feed] {
                if bytes[end..].starts_with(line_end) {
                    end += unit;
                }
            }
            if end == position {
                position += unit;
                continue;
            }
            lines.push(SavedLine { content: start..position, end });
            start = end;
            position = end;
        }
        if start < bytes.len() {
            lines.push(SavedLine { content: start..bytes.len(), end: bytes.len() });
        }
        Self { bytes, encoding, is_lossy, mark_length, lines }
    }

    pub fn line_count(&self) -> u32 {
        self.lines.len() as u32
    }

    /// An empty file counts as having one, so that the first lines that it gets do.
    pub fn has_final_newline(&self) -> bool {
        self.lines.last().is_none_or(|last| last.content.end < last.end)
    }

    pub fn byte_order_mark(&self) -> &[u8] {
        &self.bytes[..self.mark_length]
    }

    /// The bytes of a line, without its line end.
    pub fn content_of(&self, line: u32) -> &[u8] {
        &self.bytes[self.lines[line as usize].content.clone()]
    }

    /// The line end of a line, or else of the nearest one above that has any.
    pub fn line_end_of(&self, line: u32) -> Vec<u8> {
        let up_to_line = &self.lines[..self.lines.len().min(line as usize + 1)];
        match up_to_line.iter().rfind(|saved| saved.content.end < saved.end) {
            Some(saved) => self.bytes[saved.content.end..saved.end].to_vec(),
            None => encoded_ascii(b'\n', self.encoding),
        }
    }

    pub fn encode(&self, text: &str) -> Result<Vec<u8>, Fault> {
        if self.is_lossy && !text.is_ascii() {
            return Err(Fault::new(
                "The file is not UTF-8 and its encoding has not been named, so a line that is added or changed can \
                 have only ASCII characters.",
            ));
        }
        if is_utf16(self.encoding) {
            return Ok(text.encode_utf16().flat_map(|unit| utf16_bytes(unit, self.encoding)).collect());
        }
        let (bytes, _, has_unmappable_character) = self.encoding.encode(text);
        if has_unmappable_character {
            let encoding = self.encoding.name();
            return Err(Fault::new(format!("The edit has a character that the file's encoding, {encoding}, lacks.")));
        }
        Ok(bytes.into_owned())
    }
}

fn encoded_ascii(character: u8, encoding: &'static Encoding) -> Vec<u8> {
    if is_utf16(encoding) { utf16_bytes(character.into(), encoding).to_vec() } else { vec![character] }
}

/// The Encoding Standard has no encoder for UTF-16.
fn utf16_bytes(unit: u16, encoding: &'static Encoding) -> [u8; 2] {
    if encoding == UTF_16BE { unit.to_be_bytes() } else { unit.to_le_bytes() }
}
