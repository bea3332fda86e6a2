//! Goes through the lines of a reply, and keeps track of which file its prose is speaking of.

use super::envelope::{self, Command};
use super::fence::Fence;
use super::label::{Label, PathFinder, is_about_example, undecorated};
use super::search_replace::{self, Opening};
use super::{Action, CodeBlock, Edit, Reply, all_without_margin, is_blank, owned, unified_diff};
use crate::base::paths::{extension_of, is_prose};
use crate::edit::refusal::Fault;

/// An edit may be for one of at most this many of the files that the prose before it mentions, the latest first.
const MOST_MENTIONS: usize = 8;
/// An edit is looked for in this many of a fence's first lines that are not blank. A path may come before it.
const FIRST_LINES: usize = 3;

/// The languages of a block that shows a command or its output.
const TERMINAL_LANGUAGES: [&str; 8] = ["bash", "cmd", "console", "output", "powershell", "sh", "shell", "zsh"];
/// The extensions of the files that such a block could also be the text of.
const SCRIPT_EXTENSIONS: [&str; 8] = ["", "bash", "bat", "cmd", "env", "ps1", "sh", "zsh"];

pub(super) struct Scanner<'a> {
    /// The lines that have not been read yet.
    lines: &'a [&'a str],
    paths: PathFinder<'a>,
    reply: Reply,
    /// The fence that holds the edits which are being read.
    open_fence: Option<Fence<'a>>,
    /// The last line of prose that is not blank, if no edit or block has come since.
    line_above: &'a str,
    /// The last label, if no edit has come since, and whether it is the line above.
    label: Option<Label>,
    is_label_above: bool,
    /// The paths that the prose has mentioned since the last label or edit.
    mentioned: Vec<String>,
    /// The paths of the last edit.
    previous_paths: Vec<String>,
}

impl<'a> Scanner<'a> {
    pub fn new(lines: &'a [&'a str], is_file: &'a dyn Fn(&str) -> bool) -> Self {
        Self {
            lines,
            paths: PathFinder { is_file },
            reply: Reply::default(),
            open_fence: None,
            line_above: "",
            label: None,
            is_label_above: false,
            mentioned: Vec::new(),
            previous_paths: Vec::new(),
        }
    }

    pub fn scan(mut self) -> Result<Reply, Fault> {
        while let Some(&line) = self.lines.first() {
            let edit_count = self.reply.edits.len();
            let taken = self.read_from(line)?;
            self.lines = &self.lines[taken..];
            if let Some(edit) = self.reply.edits[edit_count..].last() {
                self.previous_paths = match &edit.action {
                    Action::RenameTo(path) => vec![path.clone()],
                    _ => edit.paths.clone(),
                };
                self.label = None;
                self.line_above = "";
                self.mentioned.clear();
            }
        }
        Ok(self.reply)
    }

    /// Reads whatever starts at the next line, and gives how many lines that has.
    fn read_from(&mut self, line: &'a str) -> Result<usize, Fault> {
        if let Some(opening) = Opening::parse(line) {
            return self.read_search_replace(&opening);
        }
        if search_replace::is_closing(line) {
            return Err(Fault::new("A REPLACE line has no `<<<<<<< SEARCH` line before it."));
        }
        match Command::parse_in_prose(line) {
            Some(Command::BeginPatch) => return envelope::read(self.lines, &mut self.reply),
            Some(command) => return command.add_to(&mut self.reply).map(|()| 1),
            None => {}
        }
        if starts_diff(self.lines) {
            return self.read_unfenced_diff();
        }
        match (Fence::parse(line), self.open_fence) {
            (Some(fence), Some(_)) if fence.info.is_empty() => self.open_fence = None,
            (Some(fence), _) => return self.read_fence(fence),
            (None, _) => self.read_prose(line),
        }
        Ok(1)
    }

    fn read_prose(&mut self, line: &'a str) {
        if is_blank(line) {
            return;
        }
        self.reply.prose.push(line.to_owned());
        self.line_above = line;
        self.is_label_above = false;
        match self.paths.label(line).or_else(|| self.paths.label_in_comment(line)) {
            Some(label) => self.set_label(label),
            None => self.mentioned.extend(self.paths.mentioned_in(line)),
        }
    }

    fn set_label(&mut self, label: Label) {
        self.label = Some(label);
        self.is_label_above = true;
        self.mentioned.clear();
    }

    fn label_above(&self) -> Option<&Label> {
        self.label.as_ref().filter(|_| self.is_label_above)
    }

    /// The files that an edit may be for if it does not say so itself, the likeliest first.
    fn possible_paths(&self) -> Vec<String> {
        let mut paths = Vec::from_iter(self.label.iter().map(|label| label.path.clone()));
        let previous = if self.label.is_some() { &[] } else { self.previous_paths.as_slice() };
        for path in self.mentioned.iter().rev().chain(previous) {
            if paths.len() < MOST_MENTIONS && !paths.contains(path) {
                paths.push(path.clone());
            }
        }
        paths
    }

    fn read_search_replace(&mut self, opening: &Opening<'_>) -> Result<usize, Fault> {
        if let Some(label) = self.paths.label(opening.rest) {
            self.set_label(label);
        }
        let (action, length) = opening.read(&self.lines[1..])?;
        let paths = match action {
            Action::Create(_) => self.path_of_new_file(),
            _ => self.possible_paths(),
        };
        if paths.is_empty() {
            return Err(Fault::new(
                "A SEARCH block does not say which file it is for. Put the path on the line above.",
            ));
        }
        self.reply.edits.push(Edit { paths, action });
        Ok(1 + length)
    }

    /// A new file may have any name, such as `run`, so a word that stands alone above its block is taken for its path.
    fn path_of_new_file(&self) -> Vec<String> {
        let word = undecorated(self.line_above.trim_start_matches(['#', ' ']));
        let is_lone_word = !word.is_empty() && !word.contains(' ') && !self.line_above.trim_end().ends_with(['.', ':']);
        match &self.label {
            Some(label) if self.is_label_above => vec![label.path.clone()],
            _ if is_lone_word => vec![word],
            Some(_) => self.possible_paths(),
            None => self.mentioned.iter().rev().take(MOST_MENTIONS).cloned().collect(),
        }
    }

    fn read_unfenced_diff(&mut self) -> Result<usize, Fault> {
        let end = self.lines.iter().position(|line| ends_unfenced_diff(line)).unwrap_or(self.lines.len());
        let length = unified_diff::unfenced_length(&self.lines[..end]).max(1);
        self.read_diff(&self.lines[..length])?;
        Ok(length)
    }

    fn read_diff(&mut self, lines: &[&str]) -> Result<(), Fault> {
        let edits = unified_diff::read(lines, &self.possible_paths())?;
        self.reply.edits.extend(edits);
        Ok(())
    }

    fn read_fence(&mut self, fence: Fence<'a>) -> Result<usize, Fault> {
        if let Some(label) = self.paths.label_in_fence(fence) {
            self.set_label(label);
        }
        let rest = &self.lines[1..];
        let mut first_lines = rest.iter().filter(|line| !is_blank(line)).take(FIRST_LINES).peekable();
        if first_lines.peek().is_none() {
            return Ok(self.lines.len());
        }
        if first_lines.take_while(|line| !fence.is_closed_by(line)).any(|line| starts_marked_edit(line)) {
            self.open_fence = Some(fence);
            return Ok(1);
        }
        let Some(end) = fence.end_in(rest) else {
            return Err(Fault::new(
                "A code fence is not closed. If the code has fences of its own, put a longer one around it.",
            ));
        };
        let inside = all_without_margin(&rest[..end], fence.margin);
        let is_document = self.label_above().is_some_and(|label| is_prose(&label.path));
        if self.is_diff(fence, &inside) {
            self.read_fenced_diff(&inside)?;
        } else if !is_document && (0..inside.len()).any(|at| starts_edit(&inside[at..])) {
            self.open_fence = Some(fence);
            return Ok(1);
        } else {
            let may_be_cut = self.may_be_cut(fence, &rest[end + 1..]);
            self.read_code(fence, &inside, may_be_cut);
        }
        self.is_label_above = false;
        self.line_above = "";
        Ok(end + 2)
    }

    fn is_diff(&self, fence: Fence<'_>, inside: &[&str]) -> bool {
        let path = self.label_above().map(|label| label.path.as_str());
        if matches!(path.map(extension_of), Some("diff" | "patch")) {
            return false;
        }
        let start = inside.iter().position(|line| !is_blank(line)).unwrap_or(0);
        if starts_diff(&inside[start..]) {
            return true;
        }
        // Lines with signs and nothing else are an edit only under a path. Elsewhere they illustrate a change.
        let is_called_diff = matches!(fence.language().as_str(), "diff" | "patch" | "udiff");
        let has_path = path.is_some() || inside.get(start).is_some_and(|line| self.label_in_diff(line).is_some());
        is_called_diff && (has_path || (0..inside.len()).any(|at| starts_diff(&inside[at..])))
    }

    fn label_in_diff(&self, line: &str) -> Option<Label> {
        if line.starts_with([' ', '+', '-']) {
            return None;
        }
        self.paths.label_in_comment(line).or_else(|| self.paths.label(line).filter(|label| label.is_sure))
    }

    fn read_fenced_diff(&mut self, inside: &[&str]) -> Result<(), Fault> {
        let mut lines = unified_diff::without_empty_ends(inside);
        if let Some(label) = lines.first().and_then(|line| self.label_in_diff(line)) {
            self.set_label(label);
            lines = &lines[1..];
        }
        self.read_diff(lines)
    }

    /// Whether the next fence after a block is a bare one with no path above it. The block's closing fence and that one
    /// may then be the two ends of an inner block.
    fn may_be_cut(&self, fence: Fence<'_>, after: &[&str]) -> bool {
        let is_fence = |line: &&str| Fence::parse(line).is_some_and(|other| fence.is_matched_by(other));
        let Some(next) = after.iter().position(is_fence) else { return false };
        let line_above = after[..next].iter().rfind(|line| !is_blank(line));
        let has_label = line_above.is_some_and(|line| self.paths.label(line).is_some());
        let holds_edit = after[next + 1..].iter().take(FIRST_LINES).any(|line| starts_marked_edit(line));
        fence.is_closed_by(after[next]) && !has_label && !holds_edit
    }

    fn read_code(&mut self, fence: Fence<'_>, inside: &[&str], may_be_cut: bool) {
        let above = self.label_above().filter(|label| label.is_sure).cloned();
        let in_comment = inside.first().and_then(|line| self.paths.label_in_comment(line));
        let Some(label) = above.or_else(|| in_comment.clone().filter(|_| !is_about_example(self.line_above))) else {
            self.reply.examples += 1;
            return;
        };
        let is_terminal = TERMINAL_LANGUAGES.contains(&fence.language().as_str());
        let is_script = SCRIPT_EXTENSIONS.contains(&extension_of(&label.path))
            || inside.first().is_some_and(|line| line.starts_with("#!"));
        if is_terminal && !is_script {
            self.reply.examples += 1;
            return;
        }
        let mut lines = owned(inside);
        let has_path_comment = in_comment.is_some_and(|named| named.path == label.path);
        let path_comment = if has_path_comment { Some(lines.remove(0)) } else { None };
        let block = CodeBlock { lines, path_comment, is_part: label.is_part, may_be_cut };
        self.reply.edits.push(Edit::new(&label.path, Action::Block(block)));
    }
}

fn starts_diff(lines: &[&str]) -> bool {
    unified_diff::starts_file(lines) || lines.first().is_some_and(|line| unified_diff::starts_hunk(line))
}

/// A patch in a mail ends at the line that starts the signature.
fn ends_unfenced_diff(line: &str) -> bool {
    line == "-- " || (!line.starts_with(' ') && (Fence::parse(line).is_some() || starts_marked_edit(line)))
}

/// Whether a line starts an edit that has its own way to end, so that it needs no fence.
fn starts_marked_edit(line: &str) -> bool {
    Opening::parse(line).is_some() || Command::parse(line.trim_start()).is_some()
}

fn starts_edit(lines: &[&str]) -> bool {
    starts_marked_edit(lines[0]) || unified_diff::starts_file(lines)
}
