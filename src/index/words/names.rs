//! The half of the word index that says which files hold an identifier, and which of them seem to define it.

use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;

use super::declared::{KeywordFilter, for_each_declared_name};
use super::identifiers::{for_each_identifier, identifier_key};
use super::inverted::{FileOccurrence, FileWords, InvertedIndex, Word};
use super::schemas::lower_case_keys;
use crate::base::id::FileId;
use crate::index::FileSet;
use crate::syntax::{Language, implied_words};

/// A file's repeats of an identifier are dropped by a table of the keys that were seen last, with at most this many
/// slots. A repeat that gets past it only takes room.
const MOST_RECENT_KEYS: usize = 1 << 13;
const FEWEST_RECENT_KEYS: usize = 1 << 8;

/// What a file's text must show for the file to be worth parsing. Each is a bit of a posting's value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Evidence {
    /// The name stands anywhere in it. No file that uses or defines the name lacks this.
    Mention,
    /// The name stands where that of a definition would.
    Declaration,
    /// The name stands where that of a type would, as after `class`. This is a declaration too.
    TypeDeclaration,
    /// The name stands after that of a type and before the type's body, where its supertypes would.
    Supertype,
}

impl Evidence {
    fn bits(self) -> u16 {
        match self {
            Self::Mention => 0b000,
            Self::Declaration => 0b001,
            Self::TypeDeclaration => 0b011,
            Self::Supertype => 0b100,
        }
    }

    fn is_shown_by(self, occurrence: &FileOccurrence) -> bool {
        occurrence.value & self.bits() == self.bits()
    }
}

pub(crate) struct NameIndex {
    inverted: InvertedIndex,
    /// By key, the answers so far, with each file once.
    looked_up: Mutex<FxHashMap<u32, Arc<[FileOccurrence]>>>,
}

impl NameIndex {
    pub(in crate::index) fn new(inverted: InvertedIndex) -> Self {
        Self { inverted, looked_up: Mutex::default() }
    }

    pub(in crate::index) fn inverted(&self) -> &InvertedIndex {
        &self.inverted
    }

    /// The files that show this evidence of a name, in order.
    pub fn files_with(&self, files: &FileSet, name: &str, evidence: Evidence) -> Vec<FileId> {
        let Some(occurrences) = self.occurrences_of(files, name) else { return files.file_ids().collect() };
        let shown = occurrences.iter().filter(|occurrence| evidence.is_shown_by(occurrence));
        shown.map(|occurrence| occurrence.file).collect()
    }

    /// Those of some files that show this evidence of a name. They must be in order.
    pub fn narrow(&self, files: &FileSet, among: &[FileId], name: &str, evidence: Evidence) -> Vec<FileId> {
        if among.is_empty() {
            return Vec::new();
        }
        let Some(occurrences) = self.occurrences_of(files, name) else { return among.to_vec() };
        // The shorter list is gone through, and the longer one is searched.
        let mut found = Vec::new();
        if among.len() < occurrences.len() {
            for &file in among {
                let position = occurrences.binary_search_by_key(&file, |occurrence| occurrence.file);
                if position.is_ok_and(|position| evidence.is_shown_by(&occurrences[position])) {
                    found.push(file);
                }
            }
        } else {
            for occurrence in occurrences.iter().filter(|occurrence| evidence.is_shown_by(occurrence)) {
                if among.binary_search(&occurrence.file).is_ok() {
                    found.push(occurrence.file);
                }
            }
        }
        found
    }

    /// It gives `None` for a name such as `+` or `名前`, which has no identifier to look up and so may be in any file.
    fn occurrences_of(&self, files: &FileSet, name: &str) -> Option<Arc<[FileOccurrence]>> {
        let key = key_of_name(name)?;
        if let Some(known) = self.looked_up.lock().unwrap_or_else(PoisonError::into_inner).get(&key) {
            return Some(Arc::clone(known));
        }
        let mut occurrences = self.inverted.occurrences_of(files, key);
        occurrences.dedup_by(|next, kept| {
            let is_same_file = next.file == kept.file;
            if is_same_file {
                kept.value |= next.value;
            }
            is_same_file
        });
        let occurrences: Arc<[FileOccurrence]> = occurrences.into();
        self.looked_up.lock().unwrap_or_else(PoisonError::into_inner).insert(key, Arc::clone(&occurrences));
        Some(occurrences)
    }
}

/// The key of the last identifier in a name that is not a number.
fn key_of_name(name: &str) -> Option<u32> {
    let name = name.as_bytes();
    let mut key = None;
    for_each_identifier(name, |bytes| {
        if !name[bytes.start].is_ascii_digit() {
            key = Some(identifier_key(name, bytes));
        }
    });
    key
}

/// A file's identifiers but for numbers, most of them once, and again with its evidence each that seems to be defined.
pub(super) fn names_of(path: &str, language: Option<&Language>, text: &str) -> FileWords {
    let bytes = text.as_bytes();
    // A slot that starts out with the complement of its position matches no key that belongs in it.
    let slot_count = (text.len() / 4).next_power_of_two().clamp(FEWEST_RECENT_KEYS, MOST_RECENT_KEYS);
    let mut recent_keys: Vec<u32> = (0..slot_count as u32).map(|slot| !slot).collect();

    let keyword_filter = KeywordFilter::for_language(language);
    let mut keywords = Vec::new();
    let mut words = Vec::with_capacity(text.len() / 32);
    for_each_identifier(bytes, |identifier| {
        let is_number = bytes[identifier.start].is_ascii_digit();
        let key = identifier_key(bytes, identifier.clone());
        if keyword_filter.may_be_keyword(key) {
            keywords.push(identifier);
        }
        let recent_key = &mut recent_keys[key as usize & (slot_count - 1)];
        let is_unwanted = is_number | (*recent_key == key);
        // A number must not take a slot, or an identifier with the same key would be taken for its repeat.
        *recent_key = if is_number { *recent_key } else { key };
        // Adding each word and taking it back is quicker than a branch that cannot be predicted.
        words.push(Word { key, value: Evidence::Mention.bits() });
        words.truncate(words.len() - usize::from(is_unwanted));
    });

    if let Some(language) = language {
        for_each_declared_name(language, bytes, keywords, |name, evidence| {
            words.push(Word { key: identifier_key(bytes, name), value: evidence.bits() });
        });
        let implied = implied_words(language, path, text);
        for (names, evidence) in
            [(implied.defined.as_slice(), Evidence::TypeDeclaration), (&implied.mentioned, Evidence::Mention)]
        {
            words.extend(
                names.iter().filter_map(|name| key_of_name(name)).map(|key| Word { key, value: evidence.bits() }),
            );
        }
    }
    if language.is_some_and(|language| language.resolver == "sql") {
        words.extend(lower_case_keys(bytes).into_iter().map(|key| Word { key, value: Evidence::Mention.bits() }));
    }
    words.shrink_to_fit();
    FileWords { words, length: 0 }
}
