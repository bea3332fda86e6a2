//! What a reply as a whole says of the code that one of its blocks lacks.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::base::text::words;
use crate::edit::reply::{Action, Reply};

/// A sentence with a word that starts so says that something is gone.
const REMOVAL_STEMS: [&str; 8] = ["delet", "drop", "inlin", "merg", "mov", "remov", "renam", "replac"];
/// A sentence with one of these says that some code goes, even if it does not name it.
const REMOVAL_HINTS: [&str; 7] = ["anymore", "delet", "drop", "no longer", "obsolete", "remov", "simplif"];
/// A sentence with one of these says that some code is not shown, or that no more than was said has changed.
const OMISSION_PHRASES: [&str; 5] = ["for brevity", "left out", "not shown", "omitted", "only change"];
/// A sentence says that the rest stays if it has one of each of these. "The behaviour is unchanged" does not.
const REST_WORDS: [&str; 4] = ["else", "other", "remaining", "rest"];
const STAYING_PHRASES: [&str; 6] = ["as before", "as it is", "as they are", "the same", "unchanged", "untouched"];
/// With one of these, the rest that is spoken of lies outside any function.
const OUTER_SCOPES: [&str; 6] = ["class", "file", "functions", "methods", "model", "module"];

#[derive(Default)]
pub(in crate::edit) struct Signs {
    /// The words of the sentences that tell of a removal.
    removal_words: FxHashSet<String>,
    /// How often each line is among those that the reply writes, without its indentation.
    written_lines: FxHashMap<String, usize>,
    /// A sentence says that some code goes, and not which.
    pub(super) speaks_of_removal: bool,
    /// A sentence says that the rest of a file or a class stays, which tells nothing of a function's own lines.
    says_outer_rest_stays: bool,
    /// A sentence says that the rest stays, and may mean that of a function.
    says_any_rest_stays: bool,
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
        let is_removal = words(&lower_case).any(|word| REMOVAL_STEMS.iter().any(|stem| word.starts_with(stem)));
        if is_removal {
            self.removal_words.extend(words(sentence).map(str::to_owned));
        }
        let has_phrase = |phrases: &[&str]| phrases.iter().any(|phrase| lower_case.contains(phrase));
        let has_word = |list: &[&str]| words(&lower_case).any(|word| list.contains(&word));
        // A sentence that names what it removes speaks for that alone.
        let names_what_goes = is_removal && sentence.contains('`');
        self.speaks_of_removal |= has_phrase(&REMOVAL_HINTS) && !names_what_goes;
        if has_phrase(&OMISSION_PHRASES) || (has_word(&REST_WORDS) && has_phrase(&STAYING_PHRASES)) {
            self.says_outer_rest_stays = true;
            self.says_any_rest_stays |= !has_word(&OUTER_SCOPES);
        }
    }

    pub(super) fn says_removed(&self, name: &str) -> bool {
        words(name).next().is_some() && words(name).all(|word| self.removal_words.contains(word))
    }

    /// Whether the prose says that the code which a block does not show is to stay.
    pub(super) fn says_rest_stays(&self, is_in_function: bool) -> bool {
        if is_in_function { self.says_any_rest_stays } else { self.says_outer_rest_stays }
    }

    pub(super) fn times_written(&self, line: &str) -> usize {
        self.written_lines.get(line.trim()).copied().unwrap_or(0)
    }
}
