//! Decides what to answer to one event: nothing, the same read with a limit, or a denial that says what to read
//! instead.
//!
//! The answer is never `allow`, which would skip the user's permission prompt. If anything is in doubt, there is no
//! answer, and the read goes on under the user's own permissions.

use std::path::Path;

use serde_json::{Value, json};

use super::advice::denial_reason;
use super::event::ReadCall;
use super::read_limits::{ReadLimits, split_lines};
use super::visibility::visible_file;
use crate::base::text::counted;
use crate::base::tokens::Encoding;
use crate::cli::permissions::Session;
use crate::index::IndexedFile;
use crate::input::source;

/// The JSON to print for an event, or `None` to let the read go on unchanged. `project` is the folder that Claude Code
/// was started in. If that is not known, the event's `cwd` is taken for it.
pub(super) fn answer(event: &[u8], project: Option<&Path>, limits: ReadLimits) -> Option<Value> {
    let (event_text, _, _) = encoding_rs::UTF_8.decode(event);
    let event: Value = serde_json::from_str(&event_text).ok()?;
    let call = ReadCall::from_event(&event)?;
    if call.always_passes(limits) {
        return None;
    }
    let cwd = call.cwd.or(project)?;
    let location = cwd.join(call.path);
    // Most files are small, and for those no settings need to be read.
    if !limits.is_large(&location) {
        return None;
    }

    let project = dunce::canonicalize(project.unwrap_or(cwd)).ok()?;
    let cwd = dunce::canonicalize(cwd).unwrap_or_else(|_| project.clone());
    let visible = visible_file(&location, Session { project: &project, cwd: &cwd })?;
    let bytes = source::read(&visible.file).ok()?;
    let source = source::decode(&visible.file, bytes.clone(), &visible.reading).ok()?;
    let lines: Vec<&[u8]> = split_lines(&bytes).collect();
    let offset = call.offset.unwrap_or(1).max(1);
    if offset > lines.len() {
        return None;
    }

    // A model that gives an offset knows where it wants to read, and needs no outline.
    if call.offset.is_some() && call.limit.is_none() {
        let limit = limits.lines_in_one_read(&lines[offset - 1..]);
        return Some(with_limit(&call, limit, lines.len()));
    }
    let file = IndexedFile::from_source(&visible.file.path, source, Encoding::default());
    Some(denial(&denial_reason(&file, &lines, offset, limits)))
}

/// The answer that lets the call go on with a limit added to it.
fn with_limit(call: &ReadCall<'_>, limit: usize, line_count: usize) -> Value {
    let mut input = call.input.clone();
    input["limit"] = limit.into();
    let note = format!("codebale set limit={limit}, since the file is large. It has {}.", counted(line_count, "line"));
    json!({"hookSpecificOutput": {
        "hookEventName": "PreToolUse",
        "updatedInput": input,
        "additionalContext": note,
    }})
}

fn denial(reason: &str) -> Value {
    json!({"hookSpecificOutput": {
        "hookEventName": "PreToolUse",
        "permissionDecision": "deny",
        "permissionDecisionReason": reason,
    }})
}
