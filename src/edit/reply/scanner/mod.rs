//! Goes through the lines of a reply, and keeps track of which file its prose is speaking of.

mod code;

use rustc_hash::FxHashSet;

use super::envelope::{self, Command};
use super::fence::Fence;
use super::label::{Label, PathFinder, is_about_example, undecorated};
use super::search_replace::{self, Opening};
use super::topic::{Topic, is_heading_of_aside, only_goes_on, orders_removal_or_renaming};
use super::withdrawal::{disowns_next_edit, offers_alternative, retracts_earlier_edit};
use super::{Action, Edit, Reply, all_without_margin, is_blank, unified_diff};
use crate::base::paths::{extension_of, is_prose};
use crate::edit::refusal::Fault;

/// A reply with more edits and requests than this is refused, since each may take a pass over its file.
const MOST_EDITS: usize = 2_000;
/// An edit may be for one of at most this many of the files that the prose before it mentions, the latest first.
const MOST_MENTIONS: usize = 8;
/// An edit is looked for in this many of a fence's first lines that are not blank. A path may come before it.
const FIRST_LINES: usize = 3;

const UNCLOSED_FENCE: &str = "A code fence is not closed. Was the reply cut short? If the code has fences of its own, \
    put a longer one around it.";
const WITHDRAWN_EDIT: &str = "It seems to say that one of its edits is not to be made. Send only those that are.";

pub(super) struct Scanner<'a> {
    /// The lines that have not been read yet.
    lines: &'a [&'a str],
    paths: PathFinder<'a>,
    reply: Reply,
    /// The fence that holds the edits which are being read.
    open_fence: Option<Fence<'a>>,
    /// The last line of prose that is not blank, if no edit or block has come since.
    line_above: &'a str,
    /// What was the line above before that one came.
    second_line_above: &'a str,
    /// The last label, if no edit has come since, and whether it is the line above.
    label: Option<Label>,
    is_label_above: bool,
    /// The paths that the prose has mentioned since the last label or edit.
    mentioned: Vec<String>,
    /// The paths of the last edit.
    previous_paths: Vec<String>,
    topic: Option<Topic>,
    /// The last line of prose that is no label offers what follows in the place of what came before.
    is_alternative: bool,
    /// A line since the last edit says that one is wrong, or is for later.
    is_disowned: bool,
    /// A line has taken back an edit above it.
    is_retracted: bool,
    /// The files that a command for a shell would change, or that the prose orders to be.
    to_be_changed: Vec<String>,
    /// The last heading is one such as "Example usage".
    is_in_aside: bool,
}

impl<'a> Scanner<'a> {
    pub fn new(lines: &'a [&'a str], is_file: &'a dyn Fn(&str) -> bool) -> Self {
        Self {
            lines,
            paths: PathFinder { is_file },
            reply: Reply::default(),
            open_fence: None,
            line_above: "",
            second_line_above: "",
            label: None,
            is_label_above: false,
            mentioned: Vec::new(),
            previous_paths: Vec::new(),
            topic: None,
            is_alternative: false,
            is_disowned: false,
            is_retracted: false,
            to_be_changed: Vec::new(),
            is_in_aside: false,
        }
    }

    pub fn scan(mut self) -> Result<Reply, Fault> {
        while let Some(&line) = self.lines.first() {
            let edit_count = self.reply.edits.len();
            let taken = self.read_from(line)?;
            self.lines = &self.lines[taken..];
            if self.reply.edits.len() + self.reply.requests.len() > MOST_EDITS {
                return Err(Fault::new(format!("It has more than {MOST_EDITS} edits. Send them in several replies.")));
            }
            if self.reply.edits.len() > edit_count {
                self.move_past_edit(edit_count > 0)?;
            }
        }
        if self.open_fence.is_some() && !self.line_above.is_empty() {
            return Err(Fault::new(UNCLOSED_FENCE));
        }
        if self.is_retracted {
            return Err(Fault::new(WITHDRAWN_EDIT));
        }
        self.check_changes_are_edits()?;
        Ok(self.reply)
    }

    /// A command or a sentence may repeat what an edit does, but it cannot stand in for one.
    fn check_changes_are_edits(&self) -> Result<(), Fault> {
        let edited: FxHashSet<&String> = self.reply.edits.iter().flat_map(|edit| &edit.paths).collect();
        let Some(path) = self.to_be_changed.iter().find(|path| !edited.contains(path)) else { return Ok(()) };
        let message = "A sentence or a shell command is to change this file, and no edit does. Write the change as a \
                       SEARCH/REPLACE block, `*** Rename File: OLD -> NEW` or `*** Delete File: PATH`.";
        Err(Fault::new(message).in_file(path))
    }

    /// Forgets the prose that led to the last edit. A block that may be an example leaves it in force.
    fn move_past_edit(&mut self, follows_another: bool) -> Result<(), Fault> {
        let Some(edit) = self.reply.edits.last().filter(|edit| !edit.is_in_doubt()) else { return Ok(()) };
        if self.is_alternative && follows_another {
            return Err(Fault::new("It offers a choice of edits. Send only those that are to be made."));
        }
        if self.is_disowned {
            return Err(Fault::new(WITHDRAWN_EDIT));
        }
        self.previous_paths = match &edit.action {
            Action::RenameTo(path) => vec![path.clone()],
            _ => edit.paths.clone(),
        };
        // A block may quote the old code, with the new code still to come.
        if !matches!(edit.action, Action::Block(_)) {
            self.topic = None;
        }
        self.is_alternative = false;
        self.label = None;
        self.line_above = "";
        self.mentioned.clear();
        Ok(())
    }

    /// Reads whatever starts at the next line, and gives how many lines that has.
    fn read_from(&mut self, line: &'a str) -> Result<usize, Fault> {
        if let Some(opening) = Opening::parse(line) {
            return self.read_search_replace(&opening);
        }
        if search_replace::is_closing(line) {
            return Err(Fault::new("A REPLACE line has no `<<<<<<< SEARCH` line before it."));
        }
        if line
            .trim_start()
            .strip_prefix("> ")
            .is_some_and(|quoted| starts_marked_edit(quoted) || unified_diff::starts_hunk(quoted))
        {
            return Err(Fault::new("An edit stands in a quotation. Leave out the `>` before its lines."));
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
        self.second_line_above = std::mem::replace(&mut self.line_above, line);
        self.is_label_above = false;
        self.topic = Topic::after(self.topic.take(), line, self.paths);
        let label = self.paths.label(line).or_else(|| self.paths.label_in_comment(line));
        self.is_alternative = offers_alternative(line) || (self.is_alternative && label.is_some());
        self.is_in_aside = is_heading_of_aside(line, self.paths).unwrap_or(self.is_in_aside);
        self.is_disowned = disowns_next_edit(line) || (self.is_disowned && label.is_some());
        self.is_retracted |= !self.previous_paths.is_empty() && retracts_earlier_edit(line);
        if orders_removal_or_renaming(line) && !self.is_advice() {
            let is_source = |path: &String| self.paths.is_source_file(path);
            self.to_be_changed.extend(self.paths.mentioned_in(line).into_iter().find(is_source));
        }
        match label {
            Some(label) => self.set_label(label),
            None => self.mentioned.extend(self.paths.mentioned_in(line)),
        }
    }

    /// Whether the line above, and any block below it, is only something that the user might do.
    fn is_advice(&self) -> bool {
        self.is_in_aside || is_about_example(self.line_above)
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
            // A bare fence at the very end closes one that was put around the whole reply.
            return if fence.info.is_empty() { Ok(self.lines.len()) } else { Err(Fault::new(UNCLOSED_FENCE)) };
        }
        if first_lines.take_while(|line| !fence.is_closed_by(line)).any(|line| starts_marked_edit(line)) {
            self.open_fence = Some(fence);
            return Ok(1);
        }
        let Some(end) = fence.end_in(rest) else {
            return Err(Fault::new(UNCLOSED_FENCE));
        };
        let inside = all_without_margin(&rest[..end], fence.margin);
        if let [only] = inside[..]
            && self.label_above().is_none()
            && self.bare_label(only).is_some()
        {
            self.read_prose(only);
            return Ok(end + 2);
        }
        let edit_count = self.reply.edits.len();
        let is_document = self.label_above().is_some_and(|label| is_prose(&label.path));
        if self.is_diff(fence, &inside) {
            self.read_fenced_diff(&inside)?;
        } else if !is_document && (0..inside.len()).any(|at| starts_edit(&inside[at..])) {
            self.open_fence = Some(fence);
            return Ok(1);
        } else {
            let may_be_cut = self.may_be_cut(fence, &rest[end + 1..]);
            self.read_code(fence, &inside, may_be_cut)?;
        }
        self.is_label_above = false;
        self.line_above = "";
        // What was disowned was only an example, if it made no edit.
        self.is_disowned &= self.reply.edits.len() > edit_count && !self.reply.edits[edit_count].is_in_doubt();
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
        // Lines with signs and nothing else are an edit only near a path. Elsewhere they illustrate a change.
        let is_called_diff = matches!(fence.language().as_str(), "diff" | "patch" | "udiff");
        let follows_edit = !self.previous_paths.is_empty()
            && self.possible_paths() == self.previous_paths
            && only_goes_on(self.line_above);
        let is_near_path = self.topic.is_some() || follows_edit || !self.paths.mentioned_in(self.line_above).is_empty();
        let has_path = path.is_some()
            || (is_near_path && !self.is_in_aside && !is_about_example(self.line_above))
            || inside.get(start).is_some_and(|line| self.label_in_diff(line).is_some());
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
