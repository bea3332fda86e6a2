//! Follows which file the prose is speaking of, for a block of code that has no path right above it.
//!
//! To pass over such a block would apply half of a reply, and to apply every one would write examples into files. So a
//! block is an edit if the sentence above it orders one, and is in doubt if it only stands near a path.

use super::label::{Label, PathFinder, is_about_example, is_among, plain_words};
use super::withdrawal::offers_alternative;

/// A clause that starts with one of these orders an edit.
const ORDERS: &str = "add append change create edit insert modify put replace rewrite swap update";
/// A clause that starts with one of these orders that code be taken out.
const REMOVAL_ORDERS: &str = "delete drop remove";
/// A line that starts with one of these goes on to the next step of a change.
const STEP_WORDS: &str = "finally lastly next now";
/// A line only adds if it has one of the first of these, and none of the second.
const ADDING_WORDS: &str = "add added adds append insert overload";
const CHANGING_WORDS: &str = "change changed delete deleted dropped fixed instead moved refactored remove removed \
    replace replaced rewrite rewrote simplified switched update updated";
/// These may come before the verb of a clause.
const FILLERS: &str = "also and finally first just lastly let next now please s second so then";
/// A line of only these words leads from one block to the next, as "with:" does.
const LINK_WORDS: &str = "after and becomes before change code into it new old replace that this to version with";
/// With one of these, a line speaks to the user of what they might do, and orders nothing.
const ASIDE_WORDS: &str = "can didn don if later not separately should want would your";
/// A heading that starts with one of these is over code that is only there to be read.
const ASIDE_HEADINGS: &str = "alternative alternatives example examples optional possible rollback suggested usage";
/// With `LINK_WORDS`, these make up a line that goes on to another place in the same file.
const ONWARD_WORDS: &str = "also below down file further in same the then";

/// How the prose ties a block to its file.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::edit) enum Attribution {
    /// Its path is right above it, or in it.
    Label,
    /// The sentence above it orders a change to the file.
    Order,
    /// It stands near the path, as under a heading that has it.
    Nearby,
}

#[derive(Clone)]
pub(super) struct Topic {
    pub label: Label,
    pub attribution: Attribution,
    /// A heading has the path, so the topic lasts until the next one.
    is_section: bool,
}

impl Topic {
    /// The topic after one more line of prose.
    pub fn after(current: Option<Self>, line: &str, paths: PathFinder<'_>) -> Option<Self> {
        if let Some(topic) = Self::started_by(line, paths) {
            return Some(topic);
        }
        let mut topic = current?;
        let words = plain_words(&[line]);
        let is_link = !words.is_empty() && words.iter().all(|word| is_among(word, LINK_WORDS));
        let leads_to_another_file = leads_in(line) && !paths.mentioned_in(line).is_empty();
        if !is_link && (!topic.is_section || is_heading(line) || leads_to_another_file) {
            return None;
        }
        topic.attribution = Attribution::Nearby;
        topic.label.may_be_new |= !is_link && announces_new_file(line);
        Some(topic)
    }

    fn started_by(line: &str, paths: PathFinder<'_>) -> Option<Self> {
        let stated = paths.label(line).filter(|label| label.is_sure);
        let is_stated = stated.is_some();
        let mut label = stated.or_else(|| paths.only_path_in(line))?;
        if is_about_example(line) {
            return None;
        }
        label.may_be_new = announces_new_file(line);
        let is_section = is_heading(line);
        let attribution = if (leads_in(line) || is_section) && gives_order(line) {
            Attribution::Order
        } else if is_stated || is_section || (leads_in(line) && presents_file(line, &label.path, paths)) {
            Attribution::Nearby
        } else {
            return None;
        };
        Some(Self { label, attribution, is_section })
    }
}

/// How a line that names no file ties the block below it to the file of the edit above it, if it does at all.
pub(super) fn attribution_to_last_file(line: &str) -> Option<Attribution> {
    let words = plain_words(&[line]);
    if words.iter().any(|word| is_among(word, ASIDE_WORDS)) {
        return None;
    }
    // What is only added may well be for another file, as a test is. An import is for the code just above.
    let is_for_last_file = !only_adds(line) || words.iter().any(|word| word.starts_with("import"));
    Some(if leads_in(line) && gives_order(line) && is_for_last_file { Attribution::Order } else { Attribution::Nearby })
}

/// Whether a line says no more than "and further down:" does.
pub(super) fn only_goes_on(line: &str) -> bool {
    plain_words(&[line]).iter().all(|word| is_among(word, LINK_WORDS) || is_among(word, ONWARD_WORDS))
}

/// For a heading, whether the plain code below it is an example or an idea. Any other line gives nothing.
pub(super) fn is_heading_of_aside(line: &str, paths: PathFinder<'_>) -> Option<bool> {
    // A path in bold labels its block, and starts no section.
    if !is_heading(line) || (!line.trim_start().starts_with('#') && paths.label(line).is_some()) {
        return None;
    }
    let words = plain_words(&[line]);
    let starts_as_aside = words.first().is_some_and(|first| is_among(first, ASIDE_HEADINGS));
    let is_optional = words.last().is_some_and(|last| last == "optional");
    Some((starts_as_aside && paths.mentioned_in(line).is_empty()) || is_optional || offers_alternative(line))
}

/// Whether a line speaks of adding, and of nothing that goes.
pub(super) fn only_adds(line: &str) -> bool {
    let words = plain_words(&[line]);
    let has = |list: &str| words.iter().any(|word| is_among(word, list));
    has(ADDING_WORDS) && !has(CHANGING_WORDS)
}

/// Whether a line orders that the code below it be taken out, as "Remove this function from `app.py`:" does.
pub(super) fn orders_removal(line: &str) -> bool {
    leads_in(line) && has_clause_with_verb(line, REMOVAL_ORDERS) && !gives_order(line)
}

/// Whether a line orders that something be removed or renamed, which needs no block of code to say.
pub(super) fn orders_removal_or_renaming(line: &str) -> bool {
    has_clause_with_verb(line, REMOVAL_ORDERS) || has_clause_with_verb(line, "rename")
}

/// As "Here is my `app.py`:" and "Now the handler in `app.py`:" do, and for a new file "And a test, `test_app.py`:".
/// A file that is not there and is called "your" is the user's own to write.
fn presents_file(line: &str, path: &str, paths: PathFinder<'_>) -> bool {
    if line.trim_start().starts_with("Here") {
        return true;
    }
    let words = plain_words(&[line]);
    if (paths.is_file)(path) {
        return words.first().is_some_and(|first| is_among(first, STEP_WORDS));
    }
    let ends_with_path = line.trim_end().trim_end_matches([':', '*', '`']).ends_with(path);
    ends_with_path && !words.iter().any(|word| word == "your")
}

/// A line that is all in bold serves as a heading too.
pub(super) fn is_heading(line: &str) -> bool {
    let line = line.trim();
    line.starts_with('#') || (line.starts_with("**") && line.trim_end_matches(':').ends_with("**"))
}

pub(super) fn leads_in(line: &str) -> bool {
    line.trim_end().trim_end_matches('*').ends_with(':')
}

fn gives_order(line: &str) -> bool {
    has_clause_with_verb(line, ORDERS)
}

fn has_clause_with_verb(line: &str, verbs: &str) -> bool {
    for clause in line.split(". ").flat_map(|sentence| sentence.split([',', ':'])) {
        let words = plain_words(&[clause]);
        if words.iter().find(|word| !is_among(word, FILLERS)).is_some_and(|verb| is_among(verb, verbs)) {
            return true;
        }
    }
    false
}

/// "Add `app.py`" announces a file, and "Add a new option to `app.py`" does not.
fn announces_new_file(line: &str) -> bool {
    let words = plain_words(&[line]);
    let has = |list: &str| words.iter().any(|word| is_among(word, list));
    let is_called_new = words.windows(2).any(|pair| pair[0] == "new" && is_among(&pair[1], "file module"));
    is_called_new || words.first().is_some_and(|verb| verb == "create") || (has("add create new") && !has("in into to"))
}
