//! Makes the edits that put a mark in place of inline base64, such as an image in a `data:` address.

use super::TextEdit;
use crate::base::error::Result;
use crate::base::span::{ByteSpan, LineSpan};
use crate::base::text::Text;
use crate::index::{IndexedFile, TreeIndex};
use crate::input::source::base64_runs;
use crate::syntax::CommentKind;

/// What a mark says after the length of its run.
pub(crate) const BASE64_MARK_WORDS: &str = "characters of base64 left out";
/// A shorter run may be a key or a hash that the code is about, and costs little.
const SHORTEST_RUN: usize = 1000;
/// One character of base64 in 64 is a `+`. A run in which more than one in this many are is a sum.
const FEWEST_CHARACTERS_FOR_EACH_PLUS: usize = 20;
/// A line with such a run has more tokens than this, so most files need not even be read.
const FEWEST_TOKENS_ON_LINE: u32 = 150;

/// An edit for each long run of base64. Its mark has no quote or backslash, so a string that held the run stays valid.
pub(super) fn replaced(index: &TreeIndex, file: &IndexedFile) -> Result<Vec<TextEdit>> {
    let outline = file.outline();
    let mut edits = Vec::new();
    for lines in (0..outline.lines().end).map(LineSpan::line) {
        if outline.tokens(lines) < FEWEST_TOKENS_ON_LINE {
            continue;
        }
        let text = index.text(file)?;
        edits.extend(replaced_on(&text, lines));
    }
    Ok(edits)
}

/// The edits for one line.
pub(super) fn replaced_on(text: &Text, lines: LineSpan) -> Vec<TextEdit> {
    let mut edits = Vec::new();
    let line_start = text.bytes_of(lines).start as usize;
    for run in base64_runs(text.lines_at(lines)) {
        let bytes = ByteSpan::from(line_start + run.start..line_start + run.end);
        if run.len() >= SHORTEST_RUN && is_encoded_data(text.slice(bytes)) {
            let replacement = Some(format!("…{} {BASE64_MARK_WORDS}…", run.len()));
            edits.push(TextEdit { bytes, lines, replacement, comment: Some(CommentKind::Base64) });
        }
    }
    edits
}

/// A long number, a hexadecimal string or a sum such as `a+b+c` has only characters of base64 too.
fn is_encoded_data(run: &str) -> bool {
    let has = |is_of_kind: fn(&u8) -> bool| run.as_bytes().iter().any(is_of_kind);
    let operators = run.bytes().filter(|byte| *byte == b'+').count();
    has(u8::is_ascii_uppercase)
        && has(u8::is_ascii_lowercase)
        && has(u8::is_ascii_digit)
        && operators * FEWEST_CHARACTERS_FOR_EACH_PLUS < run.len()
}
