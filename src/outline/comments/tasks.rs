//! Tasks that are marked as finished.

use super::{CommentKind, body, indent, is_among, is_block, is_name_char, words};
use crate::outline::{Comment, Text};

const OPEN: [&str; 2] = ["TODO", "FIXME"];
const FINISHED: [&str; 3] = ["DONE", "FIXED", "RESOLVED"];
const FINISHED_IN_CHINESE: [&str; 2] = ["已解决", "已完成"];
const COLONS: [char; 2] = [':', '：'];
const OPENERS: [char; 4] = ['(', '（', '[', '【'];
const CLOSERS: [char; 4] = [')', '）', ']', '】'];

/// Marks each finished task, with the lines that are indented under it.
pub(super) fn mark(run: &mut [Comment], text: &Text) {
    if !run.iter().any(|comment| is_finished(body(comment, text).trim())) || lists_states(run, text) {
        return;
    }
    let mut task_indent = None;
    for comment in run {
        let line = body(comment, text);
        let may_go = comment.kind == CommentKind::Prose && comment.lines.len() == 1 && !line.trim().is_empty();
        task_indent = if may_go && is_finished(line.trim()) && !describes_state(comment, text) {
            Some(indent(line))
        } else {
            task_indent.filter(|&depth| may_go && indent(line) > depth && !holds_open_task(line))
        };
        if task_indent.is_some() {
            comment.kind = CommentKind::ResolvedTodo;
        }
    }
}

pub(super) fn holds_open_task(line: &str) -> bool {
    OPEN.iter().any(|mark| line.contains(mark)) || line.contains("[ ] ")
}

fn is_finished(line: &str) -> bool {
    let after_mark = OPEN.iter().find_map(|mark| line.strip_prefix(mark));
    let rest = after_mark.unwrap_or(line).trim_start_matches([':', '：', ' ', '-', '*']);
    let is_marked = has_finished_label(rest) || is_ticked(rest) || after_mark.is_some() && has_finished_tag(rest);
    is_marked && !holds_open_task(rest)
}

/// `DONE: …`, `FIXED(ann): …` or `已完成 …`. Joined to the next word, the Chinese is an adjective.
fn has_finished_label(line: &str) -> bool {
    let in_chinese = FINISHED_IN_CHINESE.iter().find_map(|mark| line.trim_start_matches(OPENERS).strip_prefix(mark));
    label(line).is_some_and(|label| FINISHED.contains(&label))
        || in_chinese.is_some_and(|rest| !rest.starts_with(|c: char| c.is_alphanumeric() || "/、".contains(c)))
}

/// The word in capitals that a line starts with, if a colon follows it.
fn label(line: &str) -> Option<&str> {
    let rest = line.trim_start_matches(|c: char| c.is_ascii_uppercase() || c == '_');
    let word = &line[..line.len() - rest.len()];
    let after_owner = rest.strip_prefix('(').and_then(|owner| Some(owner.split_once(')')?.1));
    (!word.is_empty() && after_owner.unwrap_or(rest).starts_with(COLONS)).then_some(word)
}

/// `[x] write the tests`, but not `[x] is a list` or `[x] + rest`.
fn is_ticked(line: &str) -> bool {
    let Some(task) = line.strip_prefix("[x]").or(line.strip_prefix("[X]")) else { return false };
    let task = task.trim_start_matches([':', ' ']);
    let describes_list = words(task).next().is_some_and(|word| is_among(word, "is are means for if in and or to"));
    task.starts_with(char::is_alphabetic) && !describes_list
}

/// What follows `TODO` starts or ends with `(done)`, or ends with `- DONE` or `已完成`.
fn has_finished_tag(task: &str) -> bool {
    let first = task.strip_prefix(OPENERS).and_then(|rest| rest.split_once(CLOSERS)).map(|(tag, _)| tag);
    let last = task.strip_suffix(CLOSERS).and_then(|rest| rest.rsplit_once(OPENERS)).map(|(_, tag)| tag);
    let is_finished = |tag: &str| is_among(tag, "done 已解决 已完成");
    first.is_some_and(|tag| is_finished(tag) || is_among(tag, "fixed resolved"))
        || last.is_some_and(is_finished)
        || task.ends_with("- DONE")
        || task.rsplit([' ', '，']).next().is_some_and(|word| FINISHED_IN_CHINESE.contains(&word))
}

/// Beside `PENDING: …`, the line `DONE: …` explains a state.
fn lists_states(run: &[Comment], text: &Text) -> bool {
    let states = "PENDING RUNNING WAITING QUEUED FAILED STARTED CANCELLED NEW IDLE READY VARIABLE DYNAMIC UNRESOLVED";
    run.iter().filter_map(|comment| label(body(comment, text).trim())).any(|label| is_among(label, states))
}

/// So does a comment on a constant such as `DONE = 2`, or one that is only the word, on a status.
fn describes_state(comment: &Comment, text: &Text) -> bool {
    if is_block(comment, text) {
        return false;
    }
    let described = if comment.stands_alone { comment.lines.end } else { comment.lines.start };
    let code = match text.around(comment.bytes).0 {
        _ if comment.stands_alone && described < text.line_count() => text.line(described),
        before => before,
    };
    let (line, code) = (body(comment, text).trim(), code.trim_start());
    if !code.starts_with(is_name_char) {
        return false;
    }
    if FINISHED_IN_CHINESE.contains(&line) {
        let code = code.to_lowercase();
        return ["done", "finish", "complete", "solved", "success", "stat"].iter().any(|word| code.contains(word));
    }
    label(line).is_some_and(|label| words(code).next() == Some(label))
}
