//! Marks tasks that are written down as finished, such as `DONE: add the cache` and `[x] write the tests`.

use super::text::{body, contains_any, indent, is_among, is_block, leading_name};
use super::{CommentKind, output};
use crate::base::text::{Margins, Text, is_name_char, words};
use crate::syntax::Comment;

const OPEN_MARKS: [&str; 2] = ["TODO", "FIXME"];
const FINISHED_LABELS: [&str; 3] = ["DONE", "FIXED", "RESOLVED"];
const FINISHED_IN_CHINESE: [&str; 2] = ["已解决", "已完成"];
/// Labels which show that a `DONE:` in the same run explains one state among several.
const STATE_LABELS: &str =
    "PENDING RUNNING WAITING QUEUED FAILED STARTED CANCELLED NEW IDLE READY VARIABLE DYNAMIC UNRESOLVED";
const COLONS: [char; 2] = [':', '：'];
const OPENING_BRACKETS: [char; 4] = ['(', '（', '[', '【'];
const CLOSING_BRACKETS: [char; 4] = [')', '）', ']', '】'];

/// Marks each finished task, with the lines that are indented under it.
pub(super) fn mark(run: &mut [Comment], text: &Text) {
    if !run.iter().any(|comment| is_finished(body(comment, text))) || lists_states(run, text) {
        return;
    }
    // The indent of the finished task that the current line may belong to.
    let mut task_indent = None;
    for position in 0..output::unquoted_len(run, text) {
        let comment = &run[position];
        let line = body(comment, text);
        if comment.kind != CommentKind::Prose || comment.lines.len() > 1 {
            task_indent = None;
        } else if is_finished(line) && !describes_state(comment, text) && !runs_on(run, position, text) {
            task_indent = Some(indent(line));
        } else if !is_detail_of_task(line, task_indent) {
            task_indent = None;
        }
        if task_indent.is_some() {
            run[position].kind = CommentKind::ResolvedTodo;
        }
    }
}

pub(super) fn holds_open_task(line: &str) -> bool {
    contains_any(line, &OPEN_MARKS) || line.contains("[ ] ")
}

fn is_detail_of_task(line: &str, task_indent: Option<usize>) -> bool {
    let Some(task_indent) = task_indent else { return false };
    indent(line) > task_indent && !line.trim().is_empty() && !holds_open_task(line)
}

/// Whether the task's sentence goes on in the next line without an indent. Dropping its start would garble the rest.
fn runs_on(run: &[Comment], position: usize, text: &Text) -> bool {
    let Some(next) = run.get(position + 1) else { return false };
    let line = body(next, text);
    let is_sentence = line.trim_start().starts_with(char::is_lowercase) && !line.contains(['(', '=']);
    is_sentence && indent(line) <= indent(body(&run[position], text))
}

fn is_finished(line: &str) -> bool {
    let line = line.trim();
    let after_open_mark = strip_any_prefix(line, &OPEN_MARKS);
    let task = after_open_mark.unwrap_or(line).trim_start_matches([':', '：', ' ', '-', '*']);
    if has_finished_label(task) || is_ticked(task) || (after_open_mark.is_some() && has_finished_tag(task)) {
        return !holds_open_task(task);
    }
    false
}

fn strip_any_prefix<'a>(line: &'a str, prefixes: &[&str]) -> Option<&'a str> {
    prefixes.iter().find_map(|prefix| line.strip_prefix(prefix))
}

/// Whether the line starts as `DONE: …`, `FIXED(ann): …` or `已完成 …` do.
fn has_finished_label(line: &str) -> bool {
    if let Some(label) = label_of(line) {
        return FINISHED_LABELS.contains(&label);
    }
    let Some(rest) = strip_any_prefix(line.trim_start_matches(OPENING_BRACKETS), &FINISHED_IN_CHINESE) else {
        return false;
    };
    // When it is joined to the next word, the Chinese is an adjective: "finished orders".
    !rest.starts_with(char::is_alphanumeric) && !rest.starts_with(['/', '、'])
}

/// The word in capitals that a line starts with, if a colon follows it. An owner in parentheses may come between.
fn label_of(line: &str) -> Option<&str> {
    let mut rest = line.trim_start_matches(|c: char| c.is_ascii_uppercase() || c == '_');
    let label = &line[..line.len() - rest.len()];
    if rest.starts_with('(') {
        (_, rest) = rest.split_once(')')?;
    }
    if label.is_empty() || !rest.starts_with(COLONS) {
        return None;
    }
    Some(label)
}

/// Whether the line is a ticked box and a task, unlike `[x] is a list` and `[x] + rest`.
fn is_ticked(line: &str) -> bool {
    let Some(rest) = strip_any_prefix(line, &["[x]", "[X]"]) else { return false };
    let task = rest.trim_start_matches([':', ' ']);
    task.starts_with(char::is_alphabetic) && !is_among(leading_name(task), "is are means for if in and or to")
}

/// Whether the text after `TODO` starts or ends with a tag such as `(done)`, or ends with `- DONE` or `已完成`.
fn has_finished_tag(task: &str) -> bool {
    if let Some(rest) = task.strip_prefix(OPENING_BRACKETS)
        && let Some((tag, _)) = rest.split_once(CLOSING_BRACKETS)
        && is_among(tag, "done fixed resolved 已解决 已完成")
    {
        return true;
    }
    // At the end of a task, "(fixed)" may be an adjective.
    if let Some(rest) = task.strip_suffix(CLOSING_BRACKETS)
        && let Some((_, tag)) = rest.rsplit_once(OPENING_BRACKETS)
        && is_among(tag, "done 已解决 已完成")
    {
        return true;
    }
    let last_word = task.rsplit([' ', '，']).next().unwrap_or(task);
    task.ends_with("- DONE") || FINISHED_IN_CHINESE.contains(&last_word)
}

fn lists_states(run: &[Comment], text: &Text) -> bool {
    for comment in run {
        if let Some(label) = label_of(body(comment, text).trim())
            && is_among(label, STATE_LABELS)
        {
            return true;
        }
    }
    false
}

/// Whether the comment explains a state that the code names: `DONE: …` on the constant `DONE`, or a bare `已完成` on
/// something like a status.
fn describes_state(comment: &Comment, text: &Text) -> bool {
    let code = described_code(comment, text).trim_start();
    if is_block(comment, text) || !code.starts_with(is_name_char) {
        return false;
    }
    let line = body(comment, text).trim();
    if FINISHED_IN_CHINESE.contains(&line) {
        return contains_any(&code.to_lowercase(), &["done", "finish", "complete", "solved", "success", "stat"]);
    }
    label_of(line) == words(code).next()
}

/// The code before the comment on its line, or else the line below it.
fn described_code<'a>(comment: &Comment, text: &'a Text) -> &'a str {
    if comment.stands_alone && comment.lines.end < text.line_count() {
        return text.line(comment.lines.end);
    }
    let Margins { before, .. } = text.around(comment.bytes);
    before
}
