//! The commands that get what a pack had no room for.

use std::path::Path;

use crate::index::TreeIndex;
use crate::input::walk::Scope;
use crate::pack::request::{Interface, Request};

/// An offered budget is this many times the estimate. That leaves room for any format, for a model whose tokens are
/// estimated, and for some context.
const BUDGET_FACTOR: u64 = 2;

/// How to ask for something, such as `codebale pack --stdout --diff=main --budget 41k`. That form is for a POSIX shell
/// in the folder where codebale was run. A model that uses the MCP server gets a tool call instead.
#[derive(Clone, Default)]
pub(super) struct Command {
    words: Vec<String>,
    /// The last words, which say where the tree is.
    place: Vec<String>,
    /// It names no paths or patterns, since the server was given those when it started.
    tool_call: String,
}

impl Command {
    /// A pack of a diff with room for about this many tokens. The revisions are empty for the uncommitted work.
    pub fn diff(index: &TreeIndex, revisions: &str, tokens: u64) -> Self {
        if revisions.is_empty() {
            return Self::pack(index, "--diff".to_owned(), "diff=HEAD", tokens);
        }
        let word = shell_word(revisions);
        Self::pack(index, format!("--diff={word}"), &format!("diff={word}"), tokens)
    }

    /// A pack of a focus with room for about this many tokens.
    pub fn focus(index: &TreeIndex, name: &str, tokens: u64) -> Self {
        let flag = format!("--focus {}", shell_word(&unlike_a_flag(name)));
        Self::pack(index, flag, &format!("focus=[{name:?}]"), tokens)
    }

    pub fn uses(index: &TreeIndex, name: &str) -> Self {
        let mut words = vec!["codebale uses".to_owned(), shell_word(&unlike_a_flag(name))];
        words.extend(pattern_words(&index.options.scope));
        Self { words, place: root_words(index), tool_call: format!("call uses with {name}") }
    }

    /// The messages of the latest commits. The MCP server packs none, so it has no tool for them.
    pub fn log(index: &TreeIndex, count: usize) -> Self {
        let words = [vec!["git".to_owned()], root_words(index), vec![format!("log -n {count} .")]].concat();
        Self { tool_call: words.join(" "), words, place: Vec::new() }
    }

    fn pack(index: &TreeIndex, flag: String, argument: &str, tokens: u64) -> Self {
        let scope = &index.options.scope;
        let thousands = tokens.div_ceil(1000) * BUDGET_FACTOR + 1;
        let mut words = vec!["codebale pack --stdout".to_owned(), flag, format!("--budget {thousands}k")];
        words.extend(pattern_words(scope));
        let place = if scope.listed {
            // The paths came as a list, which may be too long for a command line. The reader must pipe it in again.
            vec!["--stdin".to_owned()]
        } else {
            scope.paths.iter().filter_map(|path| path_word(path)).collect()
        };
        Self { words, place, tool_call: format!("context({argument}, budget={})", thousands * 1000) }
    }

    pub fn spelled_for(&self, request: &Request) -> String {
        match request.interface {
            Interface::McpTools => self.tool_call.clone(),
            // A temporary clone will be gone, so the command is for the top of a clone of the reader's own.
            Interface::CommandLine if request.remote.is_some() => self.words.join(" "),
            Interface::CommandLine => self.for_shell(),
        }
    }

    pub fn for_shell(&self) -> String {
        [self.words.as_slice(), self.place.as_slice()].concat().join(" ")
    }
}

fn pattern_words(scope: &Scope) -> Vec<String> {
    let mut words = Vec::new();
    for (flag, patterns) in [("--include", &scope.include), ("--exclude", &scope.exclude)] {
        // A standing pattern comes from the file of settings, which the command will read too, so it needs no flag.
        for pattern in patterns.iter().filter(|pattern| !scope.standing.contains(pattern)) {
            words.push(format!("{flag}={}", shell_word(pattern)));
        }
    }
    for reason in &scope.keep {
        words.push(format!("--keep {reason}"));
    }
    words
}

/// `-C` and the root, unless that is the current folder.
fn root_words(index: &TreeIndex) -> Vec<String> {
    match path_word(index.root()) {
        Some(root) if root != "." => vec!["-C".to_owned(), root],
        _ => Vec::new(),
    }
}

fn unlike_a_flag(path: &str) -> String {
    if path.starts_with('-') { format!("./{path}") } else { path.to_owned() }
}

/// A path from the current folder, so that a pack does not tell where the tree is kept.
fn path_word(path: &Path) -> Option<String> {
    let relative = pathdiff::diff_paths(std::path::absolute(path).ok()?, std::env::current_dir().ok()?)?;
    let text = relative.to_string_lossy();
    if text.is_empty() {
        return Some(".".to_owned());
    }
    Some(shell_word(&unlike_a_flag(&text)))
}

fn shell_word(text: &str) -> String {
    let is_plain = text.chars().all(|character| character.is_alphanumeric() || "-_./,+@~:".contains(character));
    if is_plain && !text.starts_with('~') {
        return text.to_owned();
    }
    format!("'{}'", text.replace('\'', r"'\''"))
}
