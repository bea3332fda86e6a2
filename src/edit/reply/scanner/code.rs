//! Reads a fenced block of plain code, and works out which file it is for, if any.

use super::Scanner;
use crate::base::paths::{extension_of, is_prose};
use crate::edit::refusal::Fault;
use crate::edit::reply::fence::Fence;
use crate::edit::reply::label::{Label, is_about_example};
use crate::edit::reply::shell::files_changed_by;
use crate::edit::reply::topic::{attribution_to_last_file, only_adds, orders_removal};
use crate::edit::reply::{Action, Attribution, CodeBlock, Edit, Example, owned};

/// The languages of a block that shows a command or its output.
const TERMINAL_LANGUAGES: [&str; 8] = ["bash", "cmd", "console", "output", "powershell", "sh", "shell", "zsh"];
/// The languages of a block that need not be code.
const PLAIN_LANGUAGES: [&str; 4] = ["", "plaintext", "text", "txt"];
/// The extensions of the files that a terminal's block could also be the text of.
const SCRIPT_EXTENSIONS: [&str; 8] = ["", "bash", "bat", "cmd", "env", "ps1", "sh", "zsh"];

impl Scanner<'_> {
    /// The label in a line that is a path and nothing else.
    pub(super) fn bare_label(&self, line: &str) -> Option<Label> {
        self.paths.label(line).filter(|label| label.is_sure && label.path == line.trim())
    }

    /// The label in a block's first line. A bare path is one only above code, since a list of files starts so too.
    fn label_in_first_line(&self, fence: Fence<'_>, inside: &[&str]) -> Option<Label> {
        let first = inside.first()?;
        let is_list = inside.get(1).is_none_or(|second| self.bare_label(second).is_some());
        self.paths.label_in_comment(first).or_else(|| self.bare_label(first).filter(|_| holds_code(fence) && !is_list))
    }

    /// The file that a block is for, and how the reply says so.
    fn attribute(&self, fence: Fence<'_>, inside: &[&str]) -> Option<(Label, Attribution)> {
        if self.is_in_aside {
            return None;
        }
        if let Some(label) = self.label_above().filter(|label| label.is_sure) {
            return Some((label.clone(), Attribution::Label));
        }
        if is_about_example(self.line_above) {
            return None;
        }
        let own_label = match inside {
            [shebang, second, ..] if shebang.starts_with("#!") => self.paths.label_in_comment(second),
            _ => self.label_in_first_line(fence, inside),
        };
        if let Some(label) = own_label {
            // A comment such as `// app.js:10` often heads a quotation.
            let attribution = if label.is_part { Attribution::Nearby } else { Attribution::Label };
            return Some((label, attribution));
        }
        // A path such as `bin/run` may be a file's, or words with a slash between them.
        if let Some(label) = self.label_above()
            && !label.path.starts_with('/')
            && self.line_above.contains('`')
        {
            return Some((Label { may_be_new: false, ..label.clone() }, Attribution::Nearby));
        }
        if let Some(label) = Label::of_dotted_word(self.line_above) {
            return Some((label, Attribution::Nearby));
        }
        let Some(topic) = self.topic.clone() else { return self.attribute_to_last_file(fence) };
        // An order is for the block right below it.
        if topic.attribution == Attribution::Order && !self.line_above.is_empty() {
            return Some((topic.label, Attribution::Order));
        }
        if holds_code(fence) { Some((topic.label, Attribution::Nearby)) } else { None }
    }

    /// A block that follows an edit and names no file may go on with that edit's, as after "And replace `total` with:".
    fn attribute_to_last_file(&self, fence: Fence<'_>) -> Option<(Label, Attribution)> {
        let [path] = &self.previous_paths[..] else { return None };
        if !holds_code(fence) || !self.mentioned.is_empty() {
            return None;
        }
        let label = Label { path: path.clone(), is_part: true, may_be_new: false, is_sure: true };
        Some((label, attribution_to_last_file(self.line_above)?))
    }

    /// The file that a block is an edit of. A block near a path is none if it is a command, or code to be removed.
    fn file_to_edit(&self, fence: Fence<'_>, inside: &[&str]) -> Option<(Label, Attribution)> {
        let (label, attribution) = self.attribute(fence, inside)?;
        let is_to_be_removed = attribution == Attribution::Nearby && self.file_to_remove_from().is_some();
        if is_to_be_removed || shows_terminal(fence, inside, &label.path) {
            return None;
        }
        Some((label, attribution))
    }

    pub(super) fn read_code(&mut self, fence: Fence<'_>, inside: &[&str], may_be_cut: bool) -> Result<(), Fault> {
        let Some((label, attribution)) = self.file_to_edit(fence, inside) else {
            self.pass_over(fence, inside);
            return Ok(());
        };
        let mut lines = owned(inside);
        // In a document that the prose has named already, `# NOTES.md` is its title.
        let starts_with_title =
            is_prose(&label.path) && self.is_label_above && inside.first().is_some_and(|line| line.starts_with('#'));
        let has_path_comment =
            !starts_with_title && self.label_in_first_line(fence, inside).is_some_and(|named| named.path == label.path);
        let path_comment = if has_path_comment { Some(lines.remove(0)) } else { None };
        if let Some(comment) = &path_comment
            && lines.iter().any(|line| self.names_next_file(line, comment, &label))
        {
            return Err(Fault::new("One code block holds several files. Give each a block of its own."));
        }
        let Label { path, is_part, may_be_new, .. } = label;
        let only_adds = only_adds(self.line_above) || (self.is_label_above && only_adds(self.second_line_above));
        let lead_in = self.lead_in(&lines).replace(&path, "");
        let block = CodeBlock { lines, attribution, may_be_new, path_comment, is_part, only_adds, lead_in, may_be_cut };
        self.reply.edits.push(Edit::new(&path, Action::Block(block)));
        Ok(())
    }

    /// Keeps what has to be checked of a block that is no edit.
    fn pass_over(&mut self, fence: Fence<'_>, inside: &[&str]) {
        if TERMINAL_LANGUAGES.contains(&fence.language().as_str()) {
            if !self.is_advice() {
                self.to_be_changed.extend(files_changed_by(inside, self.paths));
            }
        } else if holds_code(fence) {
            self.reply.examples.push(Example { lines: owned(inside), to_remove_from: self.file_to_remove_from() });
        }
    }

    /// The file that the line above orders the next block to be removed from. If it names none, it means the last edit's.
    fn file_to_remove_from(&self) -> Option<String> {
        if self.is_advice() || !orders_removal(self.line_above) {
            return None;
        }
        let mentioned = self.paths.mentioned_in(self.line_above);
        let paths = if mentioned.is_empty() { &self.previous_paths } else { &mentioned };
        let [path] = &paths[..] else { return None };
        if (self.paths.is_file)(path) { Some(path.clone()) } else { None }
    }

    /// The sentence above a block, or above its label, and a comment that the block starts with.
    fn lead_in(&self, lines: &[String]) -> String {
        let above_label = if self.is_label_above { self.second_line_above } else { "" };
        let first_line = lines.first().map_or("", |line| line.trim());
        let comment = if first_line.starts_with(['#', '/']) { first_line } else { "" };
        [last_sentence(above_label), last_sentence(self.line_above), comment].join("\n")
    }

    /// Whether a line of a block is like the comment that names the block's file, but for another file.
    fn names_next_file(&self, line: &str, path_comment: &str, label: &Label) -> bool {
        let other = self.paths.label_in_comment(line).filter(|other| other.path != label.path);
        other.is_some_and(|other| line.split(&other.path).next() == path_comment.split(&label.path).next())
    }
}

fn last_sentence(line: &str) -> &str {
    line.trim_end().rsplit(". ").next().unwrap_or(line)
}

fn holds_code(fence: Fence<'_>) -> bool {
    !PLAIN_LANGUAGES.contains(&fence.language().as_str())
}

/// Whether a block under this path is a command or its output, and not the text of a script.
fn shows_terminal(fence: Fence<'_>, inside: &[&str], path: &str) -> bool {
    let is_script =
        SCRIPT_EXTENSIONS.contains(&extension_of(path)) || inside.first().is_some_and(|line| line.starts_with("#!"));
    TERMINAL_LANGUAGES.contains(&fence.language().as_str()) && !is_script
}
