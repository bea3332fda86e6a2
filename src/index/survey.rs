//! The first look at a file, which needs no parser: whether its content is a reason to skip it, and if not, the little
//! that must be known of every file before any question can be answered.
//!
//! The cache keeps a survey under the file's stamp (size, inode and times), so an unchanged file is not even opened. A
//! survey is not kept if the file was read just after an edit, because a second edit within the same tick of the file
//! system's clock would leave the stamp the same. Git calls such a file "racily clean", and treats it likewise.

use rkyv::{Archive, Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::cache::{CacheKey, Cached};
use super::statements::{declared_namespaces, may_have_glob_import, may_register_components};
use crate::base::files::fingerprint;
use crate::input::source::{self, Reading, Redaction, Source};
use crate::input::walk::{ListedFile, SkipReason};
use crate::syntax::{LANGUAGES, Language};

/// What is known of a file that is not skipped, without parsing it.
#[derive(Clone, Archive, Serialize, Deserialize)]
pub(crate) struct FileSurvey {
    /// The hash of the file's bytes.
    pub fingerprint: u64,
    /// Whether some bytes did not decode, and were replaced by U+FFFD.
    pub lossy: bool,
    /// If the text is the cells of a notebook, the extension of their language. It then has other lines than the file.
    pub cells: Option<String>,
    pub redactions: Vec<Redaction>,
    /// Whether its opening comments say that a program wrote it.
    pub is_generated: bool,
    /// Whether its opening comment shows it to be a copy of a published script or style sheet.
    pub is_library_copy: bool,
    /// A position in [`LANGUAGES`].
    language: Option<u8>,
    /// The qualified names in its `package` and `namespace` statements.
    pub namespaces: Vec<String>,
    /// If this is false, the file passes on no name that does not stand in its text.
    pub may_have_glob_import: bool,
    /// If this is false, the file registers no component or directive with a Vue application.
    pub may_register_components: bool,
}

/// A survey, or the reason that a file's content gives for skipping it.
pub(super) type SurveyOutcome = Result<FileSurvey, SkipReason>;

impl Cached for SurveyOutcome {
    const KIND: &str = "surveys";
}

/// What reading a file gave.
pub(super) struct FreshSurvey {
    pub outcome: SurveyOutcome,
    /// It is empty if the file is skipped.
    pub text: String,
    /// Whether the outcome holds for as long as the file has the same stamp.
    pub is_vouched_by_stamp: bool,
}

impl FileSurvey {
    pub(super) fn of(path: &str, fingerprint: u64, source: &Source) -> Self {
        let language = Language::without_hints(&path_for_language(path, source.cells.as_deref()), &source.text);
        Self {
            fingerprint,
            lossy: source.lossy,
            cells: source.cells.clone(),
            redactions: source.redactions.clone(),
            is_generated: source.is_generated,
            is_library_copy: source::is_library_copy(path, &source.text),
            language: language.map(|language| language.index() as u8),
            namespaces: language.map(|language| declared_namespaces(language, &source.text)).unwrap_or_default(),
            may_have_glob_import: language.is_some_and(|language| may_have_glob_import(language, &source.text)),
            may_register_components: language.is_some_and(|language| may_register_components(language, &source.text)),
        }
    }

    /// The language by the file's name and first line. The outline may have another of the same family, as when a `.h`
    /// file turns out to be C++.
    pub fn language(&self) -> Option<&'static Language> {
        LANGUAGES.get(usize::from(self.language?))
    }
}

/// A notebook is in the language of its cells, so their extension is added to its path.
pub(super) fn path_for_language(path: &str, cells: Option<&str>) -> String {
    match cells {
        Some(extension) => format!("{path}.{extension}"),
        None => path.to_owned(),
    }
}

/// The key under which the cache keeps a file's survey. Naming a file turns off most skips, so that is part of it.
pub(super) fn stamp_key(entry: &ListedFile) -> CacheKey {
    let stamp = entry.stamp;
    let numbers = [stamp.size, stamp.modified_ns as u64, stamp.changed_ns as u64, stamp.inode, u64::from(entry.named)];
    xxh3_64_with_seed(numbers.map(u64::to_le_bytes).as_flattened(), fingerprint(entry.path.as_bytes()))
}

/// Reads, decodes and redacts a file.
pub(super) fn survey(entry: &ListedFile, reading: &Reading) -> FreshSurvey {
    // This is asked before the file is read, so that no edit can fall between the reading and the answer.
    let is_settled = entry.stamp.is_settled();
    let bytes = match source::read(entry) {
        Ok(bytes) => bytes,
        Err(reason) => {
            // A file stays too large until its stamp changes, but any other failure may pass by itself.
            let is_vouched_by_stamp = is_settled && reason == SkipReason::TooLarge;
            return FreshSurvey { outcome: Err(reason), text: String::new(), is_vouched_by_stamp };
        }
    };
    let fingerprint = fingerprint(&bytes);
    match source::decode(entry, bytes, reading) {
        Ok(source) => {
            let outcome = Ok(FileSurvey::of(&entry.path, fingerprint, &source));
            FreshSurvey { outcome, text: source.text, is_vouched_by_stamp: is_settled }
        }
        Err(reason) => FreshSurvey { outcome: Err(reason), text: String::new(), is_vouched_by_stamp: is_settled },
    }
}
