//! Reads a model's reply as it comes from a chat, and finds the edits and the requests among its prose.
//!
//! `scanner` goes through the lines once. It hands each edit to the reader of its form, which is `search_replace`,
//! `unified_diff` or `envelope`, and each fenced block to `fence`. `label` and `topic` tell which file is meant.
//! `withdrawal` finds prose that takes an edit back, and `shell` finds commands that stand in for one.
//! Nothing here reads a file. What looks like an edit and cannot be read whole is a fault, and is never passed over.

mod envelope;
mod fence;
mod label;
mod scanner;
mod search_replace;
mod shell;
mod topic;
mod unified_diff;
mod withdrawal;

use rustc_hash::FxHashSet;

use self::scanner::Scanner;
pub(super) use self::topic::Attribution;
use super::refusal::{self, Fault};
use crate::input::walk::own;

/// All that a reply asks for.
#[derive(Default)]
pub(super) struct Reply {
    pub edits: Vec<Edit>,
    /// The targets that it asks to read.
    pub requests: Vec<String>,
    /// The lines that are neither an edit nor in a block of code.
    pub prose: Vec<String>,
    /// The blocks of code that are no edit, since nothing says that they are a file's.
    pub examples: Vec<Example>,
}

pub(super) struct Example {
    pub lines: Vec<String>,
    /// The file that the prose orders these lines to be removed from, if it does.
    pub to_remove_from: Option<String>,
}

pub(super) struct Edit {
    /// The file, as the reply spells it. There are several if the prose leaves it open which one is meant.
    pub paths: Vec<String>,
    pub action: Action,
}

pub(super) enum Action {
    Replace(Hunk),
    /// Makes a file with these lines.
    Create(NewFile),
    /// Adds these lines at the end of the file.
    Append(Vec<String>),
    /// A whole file, or some of its definitions.
    Block(CodeBlock),
    /// Deletes the file, which must have these lines unless there are none.
    Delete(Vec<String>),
    RenameTo(String),
}

/// Some lines of a file as the model saw them, and the lines to put in their place. Neither has line ends.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Hunk {
    pub old: Vec<String>,
    pub new: Vec<String>,
    /// The first lines of the definitions that it is in, outermost first, as they follow `@@`.
    pub headings: Vec<String>,
    /// Whether the file is to end in a line end, if a diff says that this changes.
    pub final_newline: Option<bool>,
    /// The edit if none of a diff's context has its leading space. There is one only if some of it surely has none.
    pub with_unsigned_context: Option<Box<Hunk>>,
}

#[derive(Default)]
pub(super) struct NewFile {
    pub lines: Vec<String>,
    pub lacks_final_newline: bool,
}

/// A fenced block that the prose ties to a file.
pub(super) struct CodeBlock {
    pub lines: Vec<String>,
    pub attribution: Attribution,
    /// The prose allows that there is no such file yet.
    pub may_be_new: bool,
    /// Its first line, if that is a comment which only names the file. It is not among `lines`.
    pub path_comment: Option<String>,
    /// The prose says that it is only a part of the file, or something to add to it.
    pub is_part: bool,
    /// The prose says that it adds something, and speaks of no removal.
    pub only_adds: bool,
    /// The prose that leads up to it and its opening comment, which may say what class it is for.
    pub lead_in: String,
    /// The fence that seems to close it may instead open a block inside it.
    pub may_be_cut: bool,
}

impl Reply {
    /// `text` has LF line ends. `is_file` says whether a word is the path of a file in the tree.
    pub fn parse(text: &str, is_file: &dyn Fn(&str) -> bool) -> Result<Self, Fault> {
        if is_own_text(text) {
            return Err(Fault::new("This text is codebale's own, and not a model's reply to it."));
        }
        let lines: Vec<&str> = without_reasoning(text)?.lines().collect();
        let renamed: FxHashSet<String> = lines.iter().filter_map(|line| envelope::renamed_path(line)).collect();
        let reply = Scanner::new(&lines, &|path| renamed.contains(path) || is_file(path)).scan()?;
        if reply.edits.is_empty() && reply.requests.is_empty() {
            return Err(Fault::new(
                "No edit was found in it. Write each one as the file's path and then a SEARCH/REPLACE block.",
            ));
        }
        Ok(reply)
    }
}

/// The statements in backticks among the prose that look like imports, as in "and add `import math` at the top".
pub(super) fn imports_in(prose: &[String]) -> Vec<String> {
    let code_spans = prose.iter().flat_map(|line| line.split('`').skip(1).step_by(2));
    let is_import = |code: &&str| ["from ", "import ", "use ", "using "].iter().any(|word| code.starts_with(word));
    code_spans.filter(is_import).map(str::to_owned).collect()
}

/// Some models start with their reasoning, which may hold drafts of edits that they then reject.
fn without_reasoning(text: &str) -> Result<&str, Fault> {
    for (opening, closing) in [("<think>", "</think>"), ("<thinking>", "</thinking>")] {
        if let Some(rest) = text.trim_start().strip_prefix(opening) {
            let answer = rest.split_once(closing).map(|(_, answer)| answer);
            return answer.ok_or_else(|| Fault::new("Its reasoning has no end. Was the reply cut short?"));
        }
    }
    Ok(text)
}

impl Edit {
    /// Whether it is a block that only stands near its path, and so may be no edit at all.
    pub fn is_in_doubt(&self) -> bool {
        matches!(&self.action, Action::Block(block) if block.attribution == Attribution::Nearby)
    }

    fn new(path: &str, action: Action) -> Self {
        Self { paths: vec![path.to_owned()], action }
    }
}

impl Hunk {
    /// Adds a line of a diff, by its sign. A line without one is context that has lost its leading space.
    fn push_diff_line(&mut self, line: &str) {
        if let Some(removed) = line.strip_prefix('-') {
            self.old.push(removed.to_owned());
        } else if let Some(added) = line.strip_prefix('+') {
            self.new.push(added.to_owned());
        } else {
            let context = line.strip_prefix(' ').unwrap_or(line);
            self.old.push(context.to_owned());
            self.new.push(context.to_owned());
        }
    }
}

/// Whether a text is a pack or a refusal, which is what the clipboard holds until the reply is copied.
pub(crate) fn is_own_text(text: &str) -> bool {
    let start = text.trim_start();
    own::is_output(start) || start.starts_with(refusal::OPENING)
}

/// The spaces and tabs that a line starts with.
pub(super) fn indent_of(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

pub(super) fn is_blank(line: &str) -> bool {
    line.trim().is_empty()
}

/// A line without the indentation of the list item that it is in. A blank line may lack that.
fn without_margin<'a>(line: &'a str, margin: &str) -> Option<&'a str> {
    match line.strip_prefix(margin) {
        None if is_blank(line) => Some(""),
        rest => rest,
    }
}

/// The lines without a margin, if they all have it, and otherwise as they are.
fn all_without_margin<'a>(lines: &[&'a str], margin: &str) -> Vec<&'a str> {
    let stripped: Option<Vec<&str>> = lines.iter().map(|line| without_margin(line, margin)).collect();
    stripped.unwrap_or_else(|| lines.to_vec())
}

/// The first line with any words, by which a person can find a block.
pub(super) fn first_line_of(lines: &[impl AsRef<str>]) -> Option<String> {
    lines.iter().map(|line| line.as_ref().trim()).find(|line| line.contains(char::is_alphanumeric)).map(str::to_owned)
}

fn owned(lines: &[&str]) -> Vec<String> {
    lines.iter().map(|&line| line.to_owned()).collect()
}
