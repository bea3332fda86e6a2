//! Finds the paths in a reply's prose, and tells a line that labels the code below it from one that only mentions a file.
//!
//! A label is a path with any Markdown around it, as in ``### 2. `src/app.py` (new file)``, or a sentence that says no
//! more than that, as in "Here is the updated src/app.py:".

use super::fence::Fence;
use crate::base::paths::{extension_of, name_of};
use crate::input::walk::names;
use crate::syntax::Language;

/// No path is longer than this many bytes, and no label either.
const LONGEST_LABEL: usize = 400;
/// A project may make up an extension as long as this.
const LONGEST_EXTENSION: usize = 30;

/// The words that a label may have beside its path.
const LABEL_WORDS: &str = "a add also an and append as below called change changes code complete content contents \
    corrected create created diff edit entire file filename filepath final finally first fix fixed follows following \
    for full here in insert is it let line lines modified modify name named new next now of patch path replace \
    revised s step the then these this to update updated version whole with";
/// The words by which a label says that the code is not all of the file.
const PART_WORDS: &str = "add adds append excerpt in insert line lines part partial snippet";
/// The words by which a line says that the code is only there to be read.
const EXAMPLE_WORDS: &str = "alternative alternatively before could current currently example existing old optional \
    optionally original output prefer reference usage";
/// The words by which a label for a part of a file says that there need be no file yet.
const ADDITION_WORDS: &str = "add append create new";
/// Files that are known by their whole name.
const FILE_NAMES: &str = "Brewfile CODEOWNERS Caddyfile Containerfile Dockerfile Gemfile Jenkinsfile Justfile \
    LICENSE Makefile Pipfile Podfile Procfile README Rakefile Vagrantfile";
/// The extensions of text files that neither the walk nor a grammar knows.
const OTHER_EXTENSIONS: &str = "csproj gradle graphql htm ipynb jsonc key less lock mdx mod pem properties proto service \
    sql svelte svg tf tsv vue";
/// The last words of hidden files' names, as in `.tool-versions` and `.clang-format`.
const HIDDEN_FILE_ENDINGS: &str = "aliases config example format ignore profile rc revs template tidy version versions";
/// These are the names of programs, and head a paragraph about them more often than they name a file.
const NAMES_LIKE_PATHS: &str = "Chart.js D3.js Express.js Next.js Node.js Nuxt.js React.js Three.js Vue.js";

/// A line that says which file the code below it belongs to.
#[derive(Clone)]
pub(super) struct Label {
    pub path: String,
    /// The line says that the code is not all of the file.
    pub is_part: bool,
    /// The line does not take it for granted that the file exists.
    pub may_be_new: bool,
    /// The path can be nothing but a file's. One such as `bin/run` can also be words with a slash between them.
    pub is_sure: bool,
}

impl Label {
    /// The label in a line that has only a word such as `app.neon`, which is a method or a file of an unknown kind.
    pub fn of_dotted_word(line: &str) -> Option<Self> {
        let word = undecorated(line.trim_start_matches(['#', ' ']));
        let is_plain =
            word.chars().all(|next| next.is_ascii_lowercase() || next.is_ascii_digit() || "._-".contains(next));
        let is_dotted = extension_of(&word).starts_with(char::is_alphabetic);
        if is_plain && is_dotted { Some(Self { may_be_new: false, ..Self::of_file(&word) }) } else { None }
    }

    fn of_file(path: &str) -> Self {
        Self { path: path.to_owned(), is_part: false, may_be_new: true, is_sure: true }
    }
}

/// Tells paths from other words.
#[derive(Clone, Copy)]
pub(super) struct PathFinder<'a> {
    pub is_file: &'a dyn Fn(&str) -> bool,
}

impl PathFinder<'_> {
    /// Whether the tree has this file, and it is code. A lock file or a log is not.
    pub fn is_source_file(self, path: &str) -> bool {
        (self.is_file)(path) && Language::of(path, "").is_some()
    }

    /// The paths that a line of prose mentions.
    pub fn mentioned_in(self, line: &str) -> Vec<String> {
        let mut paths = Vec::new();
        for word in words(line) {
            if word.contains(['.', '/'])
                && let Some(label) = self.path_in(word).filter(|label| label.is_sure)
            {
                paths.push(label.path);
            }
        }
        paths
    }

    /// The path in a line of prose that mentions one and no other.
    pub fn only_path_in(self, line: &str) -> Option<Label> {
        let mut paths = self.mentioned_in(line);
        paths.dedup();
        let [path] = &paths[..] else { return None };
        let is_part = plain_words(&[line]).iter().any(|word| is_among(word, PART_WORDS));
        Some(Label { is_part, ..Label::of_file(path) })
    }

    pub fn label(self, line: &str) -> Option<Label> {
        if line.len() > LONGEST_LABEL {
            return None;
        }
        // A model that was sent XML may answer in kind.
        if let Some((_, rest)) = line.trim().strip_prefix('<').and_then(|tag| tag.split_once(" path=\"")) {
            return Some(Label::of_file(rest.split_once('"')?.0));
        }
        // Only the tree can tell that a path with spaces in it is one.
        let undecorated = line.trim().trim_start_matches(['#', ' ']).trim_matches(['*', ':']);
        if undecorated.contains(' ') && (self.is_file)(undecorated) {
            return Some(Label::of_file(undecorated));
        }
        let words = words(line);
        let (position, mut label) =
            words.iter().enumerate().find_map(|(position, word)| Some((position, self.path_in(word)?)))?;
        let before = plain_words(&words[..position]);
        let after = plain_words(&words[position + 1..]);
        if !before.iter().all(|word| is_among(word, LABEL_WORDS)) {
            return None;
        }
        let is_description = is_set_apart(words[position], words.get(position + 1).copied());
        if !is_description && !after.iter().all(|word| is_among(word, LABEL_WORDS)) {
            return None;
        }
        let names_another_file = words[position + 1..].iter().any(|word| self.names_another_file(word, &label));
        if names_another_file || after.iter().any(|word| is_among(word, EXAMPLE_WORDS)) {
            return None;
        }
        label.is_part |= before.iter().chain(&after).any(|word| is_among(word, PART_WORDS));
        label.may_be_new = !label.is_part || before.iter().chain(&after).any(|word| is_among(word, ADDITION_WORDS));
        Some(label)
    }

    /// The label in the opening of a fence, as in ```` ```python title="app.py" ```` or ```` ```python:app.py ````.
    pub fn label_in_fence(self, fence: Fence<'_>) -> Option<Label> {
        let mut words = fence.info.split([' ', ':', '=', '{', '}']);
        words.find_map(|word| self.path_in(word).filter(|label| label.is_sure && word.contains(['.', '/'])))
    }

    /// The label in a block's first line, if that is a comment which only names a file, as `// File: src/app.ts` does.
    pub fn label_in_comment(self, line: &str) -> Option<Label> {
        let line = line.trim();
        let comment = ["//", "# ", "--", "/*", "<!--", ";"].iter().find_map(|opening| line.strip_prefix(opening))?;
        let comment = comment.trim_end_matches("-->").trim_end_matches("*/");
        let label = self.label(comment).filter(|label| label.is_sure)?;
        if words(comment).len() <= 3 { Some(label) } else { None }
    }

    fn names_another_file(self, word: &str, label: &Label) -> bool {
        self.path_in(word).is_some_and(|other| other.is_sure && other.path != label.path)
    }

    fn path_in(self, word: &str) -> Option<Label> {
        if word.len() > LONGEST_LABEL || word.contains("://") {
            return None;
        }
        let word = undecorated(word);
        // Lines or a name may follow, as in `app.py:10-20` and `app.py::main`.
        let path = match word.split_once(':') {
            Some((path, _)) if path.len() > 1 => path,
            _ => &word,
        };
        let is_sure = (self.is_file)(path) || looks_like_file(path);
        let may_be_path = path.trim_matches('/').contains('/') && !path.ends_with('/') && !path.contains(' ');
        if !is_sure && !may_be_path {
            return None;
        }
        let is_part = path.len() < word.len();
        Some(Label { path: path.to_owned(), is_part, may_be_new: !is_part, is_sure })
    }
}

/// Whether a line of prose says that the code below it is only there to be read.
pub(super) fn is_about_example(line: &str) -> bool {
    let words = plain_words(&[line]);
    let shows_usage = words.windows(2).any(|pair| is_among(&pair[0], "call run use") && is_among(&pair[1], "it them"));
    let is_advice = matches!(&words[..], [first, second, ..] if (first == "if" && second == "you")
        || (first == "you" && is_among(second, "may might")));
    shows_usage || is_advice || words.iter().any(|word| is_among(word, EXAMPLE_WORDS))
}

/// A path without the remark that may follow it, as in "old.py (no longer used)".
pub(super) fn without_remark(text: &str) -> &str {
    let mut path = text.trim();
    if let Some((before, _)) = path.split_once(" (").filter(|_| path.trim_end_matches('.').ends_with(')')) {
        path = before;
    }
    [" # ", " — "].iter().find_map(|sign| path.split_once(sign)).map_or(path, |(before, _)| before).trim_end()
}

/// A word without the Markdown and the punctuation around it.
pub(super) fn undecorated(word: &str) -> String {
    let is_code_span = word.contains('`');
    let mut word = word.trim();
    if let Some((text, _address)) =
        word.trim_start_matches('*').strip_prefix('[').and_then(|rest| rest.split_once("]("))
    {
        word = text;
    }
    loop {
        let mut inner = word.trim_matches(['*', '`', '"', '\'']).trim_end_matches([':', ',', ';', '.']);
        if let Some(enclosed) = inner.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')) {
            inner = enclosed;
        }
        if inner.len() == word.len() {
            return if is_code_span { word.to_owned() } else { word.replace("\\_", "_") };
        }
        word = inner;
    }
}

/// The words of a line. A code span is one word, even if it has spaces in it.
fn words(line: &str) -> Vec<&str> {
    let mut words = Vec::new();
    let mut start = 0;
    let mut is_in_code = false;
    for (position, character) in line.char_indices() {
        if character == '`' {
            is_in_code = !is_in_code;
        } else if character.is_whitespace() && !is_in_code {
            words.push(&line[start..position]);
            start = position + character.len_utf8();
        }
    }
    words.push(&line[start..]);
    words.retain(|word| !word.is_empty());
    words
}

/// The runs of letters in some words, in small letters.
pub(super) fn plain_words(words: &[&str]) -> Vec<String> {
    let runs = words.iter().flat_map(|word| word.split(|character: char| !character.is_alphabetic()));
    runs.filter(|run| !run.is_empty()).map(str::to_lowercase).collect()
}

/// Whether punctuation parts a path from the words after it, which then describe the file.
fn is_set_apart(path: &str, next: Option<&str>) -> bool {
    path.trim_end_matches('*').ends_with(':')
        || next.is_some_and(|next| next.trim_start_matches(['*', '_']).starts_with(['(', '-', '–', '—']))
}

fn looks_like_file(path: &str) -> bool {
    let path = path.replace('\\', "/");
    let name = name_of(&path);
    let is_code_and_no_path = name.contains(['(', '=', '<', '>', '*', '$', '{', '"', '\'']);
    if is_code_and_no_path || is_among(&path, NAMES_LIKE_PATHS) || (path.contains(' ') && !path.contains('/')) {
        return false;
    }
    let extension = extension_of(name);
    let is_extension = extension.len() <= LONGEST_EXTENSION
        && extension.starts_with(|first: char| first.is_ascii_alphabetic())
        && extension.chars().all(|character| character.is_ascii_alphanumeric());
    let is_known = names::is_text(name) || Language::of(name, "").is_some() || is_among(extension, OTHER_EXTENSIONS);
    // A name such as `.py` is an extension by itself, and one such as `.gitignore` is a file's.
    let is_hidden_file = name.starts_with('.') && name.len() > extension.len() + usize::from(is_known);
    if name.starts_with('.') && !path.contains('/') {
        // A hyphen is more often in a class of a style sheet, such as `.btn-primary`, than in a file's name.
        let has_ending_of_file =
            name.rsplit_once(['-', '_']).is_some_and(|(_, ending)| is_among(ending, HIDDEN_FILE_ENDINGS));
        return is_hidden_file && (is_extension || has_ending_of_file);
    }
    let is_in_hidden_folder = path.starts_with('.') && !path.starts_with("./") && !name.is_empty();
    is_in_hidden_folder || is_among(name, FILE_NAMES) || (is_extension && (is_known || path.contains('/')))
}

pub(super) fn is_among(word: &str, list: &str) -> bool {
    list.split(' ').any(|listed| listed == word) && !word.is_empty()
}
