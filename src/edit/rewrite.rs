//! Makes the next version of a document, and checks that what the model did not see has come through as it was.

use super::document::Document;
use super::placeholder;
use super::refusal::Fault;
use crate::base::span::{ByteSpan, LineSpan};
use crate::base::text::Text;

/// All that some edits do to one version of a document.
#[derive(Clone, Default)]
pub(super) struct Rewrite {
    /// In order, and none overlaps another.
    pub changes: Vec<Change>,
    /// The first byte of each comment that stands among the edits' lines, and that the model did not see.
    pub unseen_comments: Vec<u32>,
    /// Whether the file is to end in a line end, if that changes.
    pub final_newline: Option<bool>,
}

/// Some lines, which may be none, and what takes their place.
#[derive(Clone, PartialEq)]
pub(super) struct Change {
    pub lines: LineSpan,
    pub pieces: Vec<Piece>,
}

#[derive(Clone, PartialEq)]
pub(super) enum Piece {
    /// Text from the reply, with no line end in it.
    Written(String),
    /// Bytes of the document's text. A secret's mark among them stands for the secret.
    Copied(ByteSpan),
    /// A line end like that of this line.
    LineEndOf(u32),
}

/// The next version of a document.
pub(super) struct Rewritten {
    pub document: Document,
    pub has_lost_a_secret: bool,
}

impl Rewrite {
    pub fn is_empty(&self) -> bool {
        self.changes.is_empty() && self.final_newline.is_none()
    }

    /// Whether this makes every change that another does.
    pub fn includes(&self, other: &Self) -> bool {
        other.changes.iter().all(|change| self.changes.contains(change))
            && (other.final_newline.is_none() || other.final_newline == self.final_newline)
    }

    /// Whether both change the same line, or add lines at the same place.
    pub fn conflicts_with(&self, other: &Self) -> bool {
        self.changes_same_lines(other)
            || other.changes.iter().any(|change| self.changes.iter().any(|own| own.lines == change.lines))
    }

    pub fn changes_same_lines(&self, other: &Self) -> bool {
        other.changes.iter().any(|change| self.changes.iter().any(|own| own.lines.overlaps(change.lines)))
    }

    /// Takes in another that changes none of the same lines. Where both add lines, the other's come second.
    pub fn add(&mut self, other: Self) {
        self.changes.extend(other.changes);
        self.changes.sort_by_key(|change| change.lines);
        self.unseen_comments.extend(other.unseen_comments);
        self.final_newline = other.final_newline.or(self.final_newline);
    }

    /// The document with these changes, under a path that may be a new one.
    pub fn apply_to(&self, old: &Document, path: &str) -> Result<Rewritten, Fault> {
        let mut writer = Writer::new(old);
        let mut copied_until = 0;
        for change in &self.changes {
            writer.copy(old.text.bytes_of(LineSpan::new(copied_until, change.lines.start)))?;
            for piece in &change.pieces {
                writer.push(piece)?;
            }
            copied_until = change.lines.end;
        }
        writer.copy(old.text.bytes_of(LineSpan::new(copied_until, old.text.line_count())))?;
        if !self.final_newline.unwrap_or(old.saved.has_final_newline()) {
            writer.remove_last_line_end();
        }

        let mut new = Document::new(path, writer.bytes, &old.reading)?;
        new.is_as_packed = old.is_as_packed && self.changes.is_empty();
        if *new.unredacted != *Text::new(writer.text) {
            return Err(Fault::new("The edit cannot be written in the file's encoding and line ends."));
        }
        let kept_secrets = check_secrets(old, &new, &writer.copies)?;
        self.check_comments(old, &new, &writer.copies)?;
        placeholder::check_bodies(old, &new)?;
        Ok(Rewritten { document: new, has_lost_a_secret: kept_secrets < old.secrets.len() })
    }

    /// An unseen comment must not end up in a string, or in a line that a backslash continues.
    fn check_comments(&self, old: &Document, new: &Document, copies: &[CopiedBytes]) -> Result<(), Fault> {
        let comments = &new.outline().comments;
        for &byte in &self.unseen_comments {
            let Some(copy) = copies.iter().find(|copy| copy.from.contains(byte)) else { continue };
            let old_line = old.text.line_of(byte);
            let line = new.unredacted.line_of(copy.new_offset(old, byte));
            let nearest = comments.get(comments.partition_point(|comment| comment.lines.end <= line));
            let is_comment = nearest.is_some_and(|comment| comment.lines.contains(line));
            if !is_comment || (is_continued(&new.text, line) && !is_continued(&old.text, old_line)) {
                let message = "A comment that was not shown stands among these lines, and the edit would break it. \
                               Write the edit again with the comment.";
                return Err(Fault::new(message).quoting(&old.text, LineSpan::line(old_line), 5));
            }
        }
        Ok(())
    }
}

fn is_continued(text: &Text, line: u32) -> bool {
    line > 0 && text.line(line - 1).ends_with('\\')
}

/// Each secret that is kept must still be redacted, or the next pack would show it. Gives how many are kept.
fn check_secrets(old: &Document, new: &Document, copies: &[CopiedBytes]) -> Result<usize, Fault> {
    let mut kept = 0;
    for copy in copies {
        for secret in old.secrets_in(copy.from) {
            let start = copy.new_offset(old, secret.mark.start);
            if !new.redacts(ByteSpan::new(start, start + secret.value.len())) {
                let message = "After the edit, a redacted value would no longer be known for a secret, and would be \
                               shown. Keep the names and the lines around its mark as they are.";
                return Err(Fault::new(message).quoting(&old.text, old.text.lines_of(secret.mark), 2));
            }
            kept += 1;
        }
    }
    Ok(kept)
}

/// Some bytes of the old document's text, and where they start in the new one's unredacted text.
struct CopiedBytes {
    from: ByteSpan,
    to: u32,
}

impl CopiedBytes {
    fn new_offset(&self, old: &Document, byte: u32) -> u32 {
        self.to + (old.unredacted_offset(byte) - old.unredacted_offset(self.from.start))
    }
}

/// Writes the new version twice over: as the file's bytes, and as the text that those must decode to.
struct Writer<'a> {
    old: &'a Document,
    bytes: Vec<u8>,
    text: String,
    last_line_end_length: usize,
    copies: Vec<CopiedBytes>,
}

impl<'a> Writer<'a> {
    fn new(old: &'a Document) -> Self {
        let bytes = old.saved.byte_order_mark().to_vec();
        Self { old, bytes, text: String::new(), last_line_end_length: 0, copies: Vec::new() }
    }

    fn push(&mut self, piece: &Piece) -> Result<(), Fault> {
        match piece {
            Piece::Written(text) => self.write(text)?,
            Piece::Copied(bytes) => self.copy(*bytes)?,
            Piece::LineEndOf(line) => self.end_line_as(*line),
        }
        Ok(())
    }

    fn write(&mut self, text: &str) -> Result<(), Fault> {
        self.bytes.extend(self.old.saved.encode(text)?);
        self.text.push_str(text);
        Ok(())
    }

    fn end_line_as(&mut self, line: u32) {
        let line_end = self.old.saved.line_end_of(line);
        self.last_line_end_length = line_end.len();
        self.bytes.extend(line_end);
        self.text.push('\n');
    }

    fn copy(&mut self, from: ByteSpan) -> Result<(), Fault> {
        self.copies.push(CopiedBytes { from, to: self.text.len() as u32 });
        let old = self.old;
        let bytes = ByteSpan::new(old.unredacted_offset(from.start), old.unredacted_offset(from.end));
        let first_line = old.unredacted.line_of(bytes.start);
        for (line, piece) in (first_line..).zip(old.unredacted.slice(bytes).split_inclusive('\n')) {
            let content = piece.trim_end_matches('\n');
            if content.len() == old.unredacted.line(line).len() {
                self.bytes.extend(old.saved.content_of(line));
                self.text.push_str(content);
            } else {
                self.write(content)?;
            }
            if content.len() < piece.len() {
                self.end_line_as(line);
            }
        }
        Ok(())
    }

    fn remove_last_line_end(&mut self) {
        self.bytes.truncate(self.bytes.len() - self.last_line_end_length);
        self.text.pop();
    }
}
