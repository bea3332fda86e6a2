//! Follows which file the prose is speaking of, for a block of code that has no path right above it.
//!
//! To pass over such a block would apply half of a reply, and to apply every one would write examples into files. So a
//! block is an edit if the sentence above it orders one, and is in doubt if it only stands near a path.

use super::label::{Label, PathFinder, is_about_example, is_among, plain_words};

/// A clause that starts with one of these orders an edit.
const ORDERS: &str = "add append change create edit insert modify put replace rewrite swap update";
/// These may come before the verb of a clause.
const FILLERS: &str = "also and finally first just lastly let next now please s second so then";
/// A line of only these words leads from one block to the next, as "with:" does.
const LINK_WORDS: &str = "after and becomes before change code into it new old replace that this to version with";
/// With one of these, a line says that an edit is wrong, or is for later.
const DISOWNING_PHRASES: [&str; 9] = [
    "could later",
    "do not apply",
    "do not do",
    "don t apply",
    "don t do",
    "if you are sure",
    "ignore the above",
    "ignore the edit",
    "ignore the previous",
];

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
        } else if is_stated || is_section || (leads_in(line) && presents_file(line, &label.path)) {
            Attribution::Nearby
        } else {
            return None;
        };
        Some(Self { label, attribution, is_section })
    }
}

/// Whether a line offers what follows in the place of what came before.
pub(super) fn offers_alternative(line: &str) -> bool {
    let plain = line.trim_start_matches(['#', '*', ' ']).to_lowercase();
    let openings = ["alternative", "option 2", "option b", "or, ", "or instead"];
    (leads_in(line) || is_heading(line)) && openings.iter().any(|opening| plain.starts_with(opening))
}

/// Whether a line says that the edit above or below it is not to be made now.
pub(super) fn disowns_edit(line: &str) -> bool {
    let words = plain_words(&[line]).join(" ");
    (leads_in(line) || words.contains("ignore")) && DISOWNING_PHRASES.iter().any(|phrase| words.contains(phrase))
}

/// Whether a line leads in to a block, and orders a change.
pub(super) fn orders_block(line: &str) -> bool {
    leads_in(line) && gives_order(line)
}

/// Whether a line speaks of adding, and of nothing that goes.
pub(super) fn only_adds(line: &str) -> bool {
    let words = plain_words(&[line]);
    let has = |list: &str| words.iter().any(|word| is_among(word, list));
    has("add adds append insert overload") && !has("change delete instead remove replace rewrite update")
}

/// As "Here is my `app.py`:" and "And a test, `test_app.py`:" do.
fn presents_file(line: &str, path: &str) -> bool {
    line.trim_start().starts_with("Here") || line.trim_end().trim_end_matches([':', '*', '`']).ends_with(path)
}

/// A line that is all in bold serves as a heading too.
fn is_heading(line: &str) -> bool {
    let line = line.trim();
    line.starts_with('#') || (line.starts_with("**") && line.trim_end_matches(':').ends_with("**"))
}

fn leads_in(line: &str) -> bool {
    line.trim_end().trim_end_matches('*').ends_with(':')
}

fn gives_order(line: &str) -> bool {
    for clause in line.split(". ").flat_map(|sentence| sentence.split([',', ':'])) {
        let words = plain_words(&[clause]);
        if words.iter().find(|word| !is_among(word, FILLERS)).is_some_and(|verb| is_among(verb, ORDERS)) {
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
