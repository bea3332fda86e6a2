//! What a format must be able to write.

use std::borrow::Cow;

use super::heading::PartHeading;
use super::json::Json;
use super::markdown::Markdown;
use super::uses::UsesList;
use super::xml::Xml;
use crate::pack::request::Format;

/// The syntax of one format. A chunk is its opening, its list of uses, its parts and its closing, in that order.
///
/// The opening and the list each end a line, and what follows them starts with neither a blank nor a slash. No token
/// can span such a joint, so the texts can be counted apart and their counts added. A slash matters because a tokenizer
/// may join it to the punctuation and the line break before it, as in `}\n//`.
pub(super) trait Notation: Sync {
    fn opening(&self, title: &ChunkTitle<'_>) -> String;

    fn uses(&self, uses: &UsesList<'_>) -> String;

    /// The frame of the part at this position in its chunk. `code` is all the text that it will hold, so that a fence
    /// can be chosen which the code cannot close.
    fn part_frame(&self, heading: &PartHeading<'_>, position: usize, code: &[&str]) -> PartFrame;

    /// Code as it must be written inside a part. It is borrowed only if it needs no change.
    fn escape<'a>(&self, code: &'a str) -> Cow<'a, str>;

    /// Adds what [`Notation::escape`] gives to a text.
    fn push_escaped(&self, out: &mut String, code: &str) {
        out.push_str(&self.escape(code));
    }

    fn closing(&self, title: &ChunkTitle<'_>) -> String;

    /// What makes several chunks one document.
    fn document_delimiters(&self) -> DocumentDelimiters;

    /// A prompt as it is written inside a document.
    fn prompt(&self, prompt: &str) -> String;

    /// Adds a prompt to the end of a document, which stays one document of this format.
    fn append_prompt(&self, document: &mut String, prompt: &str);
}

pub(super) fn notation_of(format: Format) -> &'static dyn Notation {
    match format {
        Format::Markdown => &Markdown,
        Format::Xml => &Xml,
        Format::Json => &Json,
    }
}

/// What is said about a chunk at its top.
pub(super) struct ChunkTitle<'a> {
    pub project: &'a str,
    /// Counted from 1.
    pub number: usize,
    /// The number of chunks in the pack.
    pub count: usize,
    /// The request's header, and what the selection says of itself.
    pub notes: &'a [String],
}

/// The text on each side of a part's code.
pub(super) struct PartFrame {
    pub before: String,
    pub after: String,
}

/// The text that goes before the first chunk of a document, between every two, and after the last.
#[derive(Clone, Copy, Default)]
pub(crate) struct DocumentDelimiters {
    pub before: &'static str,
    pub between: &'static str,
    pub after: &'static str,
}
