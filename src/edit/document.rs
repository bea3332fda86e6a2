//! One version of a file: the text that a model may see, and the bytes and secrets behind it.
//!
//! Edits are matched and made on the redacted text alone, so no answer can tell whether a guess at a secret was right.
//! The secrets stay in this module and in `rewrite`, which copies them.

use std::cell::OnceCell;
use std::path::PathBuf;
use std::sync::Arc;

use super::refusal::Fault;
use super::saved_form::SavedForm;
use crate::base::paths::extension_of;
use crate::base::span::{ByteSpan, LineSpan};
use crate::base::text::Text;
use crate::base::tokens::Encoding;
use crate::index::IndexedFile;
use crate::input::source::{self, Reading, Redaction};
use crate::input::walk::{ListedFile, Stamp};
use crate::pack::select::SourceMap;
use crate::syntax::Outline;

pub(super) struct Document {
    /// Without secrets, and with the same lines as the file.
    pub text: Text,
    /// Whether no edit has been made to it yet, so that the line numbers of a pack still hold.
    pub is_as_packed: bool,
    pub saved: SavedForm,
    pub unredacted: Text,
    /// In order.
    pub secrets: Vec<Secret>,
    pub reading: Reading,
    file: Arc<IndexedFile>,
    source_map: OnceCell<SourceMap>,
}

/// Where a secret is.
pub(super) struct Secret {
    /// In the redacted text.
    pub mark: ByteSpan,
    /// In the unredacted text.
    pub value: ByteSpan,
}

impl Document {
    pub fn new(path: &str, bytes: Vec<u8>, reading: &Reading) -> Result<Self, Fault> {
        if extension_of(path).eq_ignore_ascii_case("ipynb") {
            return Err(Fault::new("A notebook cannot be edited, since only its cells are shown. Say what to change."));
        }
        // A file that counts as named is skipped for nothing but being binary.
        let entry =
            ListedFile { path: path.to_owned(), location: PathBuf::new(), stamp: Stamp::default(), named: true };
        let Ok(source) = source::decode(&entry, bytes.clone(), reading) else {
            return Err(Fault::new("The file is not text, or would not be after the edit."));
        };
        let text = Text::new(source.text.clone());
        let unredacted = Text::new(source::decode_again(&entry, bytes.clone(), reading, &[]));
        let encoding = source::detect_encoding(&bytes, reading.encoding);
        let saved = SavedForm::new(bytes, encoding, source.lossy);
        if saved.line_count() != text.line_count() || unredacted.line_count() != text.line_count() {
            return Err(Fault::new("The file's lines cannot be told apart in its encoding."));
        }
        Ok(Self {
            text,
            is_as_packed: true,
            saved,
            unredacted,
            secrets: secrets_of(&source.redactions),
            reading: reading.clone(),
            file: Arc::new(IndexedFile::from_source(path, source, Encoding::default())),
            source_map: OnceCell::new(),
        })
    }

    pub fn path(&self) -> &str {
        self.file.path()
    }

    pub fn outline(&self) -> &Outline {
        self.file.outline()
    }

    pub fn source_map(&self) -> &SourceMap {
        self.source_map.get_or_init(|| SourceMap::new(&self.file, &self.text))
    }

    pub fn all_lines(&self) -> LineSpan {
        LineSpan::new(0, self.text.line_count())
    }

    /// The secrets whose marks are in these bytes of the redacted text.
    pub fn secrets_in(&self, bytes: ByteSpan) -> &[Secret] {
        let first = self.secrets.partition_point(|secret| secret.mark.start < bytes.start);
        let end = self.secrets.partition_point(|secret| secret.mark.end <= bytes.end);
        &self.secrets[first..end.max(first)]
    }

    /// Where a byte of the redacted text is in the unredacted one. It must not be inside a mark.
    pub fn unredacted_offset(&self, byte: u32) -> u32 {
        match self.secrets[..self.secrets.partition_point(|secret| secret.mark.end <= byte)].last() {
            Some(before) => before.value.end + (byte - before.mark.end),
            None => byte,
        }
    }

    /// Whether all of these bytes of the unredacted text are hidden.
    pub fn redacts(&self, value: ByteSpan) -> bool {
        let nearest = self.secrets.get(self.secrets.partition_point(|secret| secret.value.end <= value.start));
        nearest.is_some_and(|secret| secret.value.covers(value))
    }
}

fn secrets_of(redactions: &[Redaction]) -> Vec<Secret> {
    let mut secrets: Vec<Secret> = Vec::new();
    for redaction in redactions {
        let start = match secrets.last() {
            Some(before) => before.mark.end + (redaction.start - before.value.end),
            None => redaction.start,
        };
        let mark = ByteSpan::new(start, start + redaction.mark().len() as u32);
        secrets.push(Secret { mark, value: ByteSpan::new(redaction.start, redaction.end) });
    }
    secrets
}
