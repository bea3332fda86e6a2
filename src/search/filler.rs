//! Tells the words that make a sentence a request from those that say what it is about.
//!
//! In "add a download button so users can export the report", `add` and `users` would match `UserAddForm`, which has
//! nothing to do with it. Such words still count a little, since one of them may be part of the right name.

use crate::index::words::words;

/// What people ask to have done, and how they say that something is wrong.
const REQUEST_WORDS: &str = "ability able add added adding adds adjust allow allowed allows always avoid better broken \
    bug bugfix cannot change changed changes chore cleanup correct correctly currently enhance enhancement ensure \
    feat feature fix fixed fixes fixing implement implemented improve improved improvement incorrect incorrectly \
    instead introduce issue let like longer make makes making more need needed needs new no not now only possible \
    prevent problem proper properly refactor remove removed removes support supports try tweak unable update updated \
    use used uses using want way while without work working works wrong";
/// What the forms for bug reports ask for.
const FORM_WORDS: &str = "actual additional alternatives behavior behaviour considered describe expect expected \
    following happen happened happens hello hi related reproduce reproduction screenshots see solution steps";

/// Who a request is for.
const PEOPLE: [&str; 4] = ["user", "users", "people", "customers"];
const WORDS_BEFORE_PEOPLE: [&str; 9] = ["allow", "allows", "enable", "give", "help", "let", "lets", "so", "that"];
const WORDS_AFTER_PEOPLE: [&str; 6] = ["can", "cannot", "could", "may", "should", "want"];

/// Whether a plain word of prose is filler. `previous` is the word before it, and `after` is the rest of its line.
pub(super) fn is_filler(previous: &str, word: &str, after: &str) -> bool {
    if is_one_of(word, PEOPLE) {
        let next = words(after).next().unwrap_or_default();
        return is_one_of(previous, WORDS_BEFORE_PEOPLE) || is_one_of(next, WORDS_AFTER_PEOPLE);
    }
    is_one_of(word, REQUEST_WORDS.split(' ').chain(FORM_WORDS.split(' ')))
}

fn is_one_of<'a>(word: &str, known_words: impl IntoIterator<Item = &'a str>) -> bool {
    known_words.into_iter().any(|known| known.eq_ignore_ascii_case(word))
}
