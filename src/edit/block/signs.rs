//! What a reply as a whole says of the code that one of its blocks lacks.

use rustc_hash::{FxHashMap, FxHashSet};

use super::words;
use crate::edit::reply::{Action, Reply};

/// A sentence with a word that starts so says that something is gone.
const REMOVAL_STEMS: [&str; 8] = ["delet", "drop", "inlin", "merg", "mov", "remov", "renam", "replac"];
/// A sentence with one of these says that what the reply does not show is to stay.
const REST_STAYS_PHRASES: [&str; 12] = [
    "as it is",
    "as they are",
    "for brevity",
    "left out",
    "not shown",
    "omitted",
    "remain the same",
    "remains the same",
    "stay the same",
    "stays the same",
    "unchanged",
    "untouched",
];

#[derive(Default)]
pub(in crate::edit) struct Signs {
    /// The words of the sentences that tell of a removal.
    removal_words: FxHashSet<String>,
    /// How often each line is among those that the reply writes, without its indentation.
    written_lines: FxHashMap<String, usize>,
    /// A sentence says that the rest of a file stays, which tells nothing of a definition that is written anew.
    says_rest_of_file_stays: bool,
    /// A sentence says that the rest stays, and does not speak of a file.
    says_other_code_stays: bool,
}

impl Signs {
    pub fn of(reply: &Reply) -> Self {
        let mut signs = Self::default();
        for sentence in reply.prose.iter().flat_map(|line| line.split(". ")) {
            signs.read_sentence(sentence);
        }
        for edit in &reply.edits {
            let lines = match &edit.action {
                Action::Replace(hunk) => &hunk.new,
                Action::Create(file) => &file.lines,
                Action::Append(lines) => lines,
                Action::Block(block) => &block.lines,
                Action::Delete(_) | Action::RenameTo(_) => continue,
            };
            for line in lines {
                *signs.written_lines.entry(line.trim().to_owned()).or_default() += 1;
            }
        }
        signs
    }

    fn read_sentence(&mut self, sentence: &str) {
        let lower_case = sentence.to_lowercase();
        if words(&lower_case).any(|word| REMOVAL_STEMS.iter().any(|stem| word.starts_with(stem))) {
            self.removal_words.extend(words(sentence).map(str::to_owned));
        }
        if REST_STAYS_PHRASES.iter().any(|phrase| lower_case.contains(phrase)) {
            let speaks_of_file = words(&lower_case).any(|word| word == "file");
            self.says_rest_of_file_stays |= speaks_of_file;
            self.says_other_code_stays |= !speaks_of_file;
        }
    }

    pub(super) fn says_removed(&self, name: &str) -> bool {
        words(name).next().is_some() && words(name).all(|word| self.removal_words.contains(word))
    }

    /// Whether the prose says that the code which a block does not show is to stay.
    pub(super) fn says_rest_stays(&self, is_whole_file: bool) -> bool {
        self.says_other_code_stays || (is_whole_file && self.says_rest_of_file_stays)
    }

    pub(super) fn times_written(&self, line: &str) -> usize {
        self.written_lines.get(line.trim()).copied().unwrap_or(0)
    }
}
