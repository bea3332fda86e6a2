//! Answers Claude Code's `PreToolUse` event for `Read`, so that a large file is read a part at a time.
//!
//! Nothing here answers `allow`, which would skip the user's permission prompt. Every read that a denial suggests is
//! one that passes, so following it cannot loop.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use super::whole_number;
use crate::index::File;
use crate::outline::Kind;
use crate::render::file_outline;
use crate::source::{self, Reading};
use crate::walk::{self, names};
use crate::{Encoding, printable};

/// `Read` renders these in its own way.
const RENDERED: [&str; 9] = ["bmp", "gif", "ipynb", "jpeg", "jpg", "pdf", "png", "svg", "webp"];
/// Claude Code cuts a hook's strings at 10,000 UTF-16 units.
const MOST_UNITS: usize = 9_000;
const OUTLINE_TOKENS: usize = 3_000;

/// What makes a file large, and a read bounded.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// A file with more lines is large.
    pub lines: usize,
    /// A file with more bytes is large.
    pub bytes: usize,
    /// The most lines of a large file to read at once.
    pub window: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self { lines: 1_000, bytes: 50_000, window: 500 }
    }
}

/// What to write in reply to an event. Nothing lets the read go on under the user's own permissions.
///
/// Without a `project`, the event's `cwd` is taken for it.
pub fn answer(event: &[u8], project: Option<&Path>, limits: Limits) -> Option<Value> {
    let event: Value = serde_json::from_str(&encoding_rs::UTF_8.decode(event).0).ok()?;
    let (input, path) = (&event["tool_input"], event["tool_input"]["file_path"].as_str()?);
    let number = |name: &str| if input[name].is_null() { Some(None) } else { whole_number(&input[name]).map(Some) };
    let (offset, limit) = (number("offset")?, number("limit")?.filter(|&limit| limit > 0));
    let passes = event["tool_name"] != "Read"
        || event.get("hook_event_name").is_some_and(|name| name != "PreToolUse")
        || !(event["machine"].is_null() && input["machine"].is_null())
        || input["allow_large"] == true
        || input["allow_large"] == "true"
        || limit.is_some_and(|limit| limit <= limits.window)
        || RENDERED.iter().any(|extension| extension.eq_ignore_ascii_case(names::extension(path)));
    let cwd = event["cwd"].as_str().map(Path::new);
    let project = project.or(cwd).filter(|_| !passes)?;
    let location = cwd.unwrap_or(project).join(path);
    if !is_large(&location, limits)? {
        return None;
    }

    // The hook runs before the permission prompt, so it may only tell of what a pack would hold.
    let entry = walk::find(project, &location)?;
    let bytes = source::read(&entry).ok()?;
    let sizes: Vec<usize> = lines(&bytes).map(<[u8]>::len).collect();
    let source = source::decode(&entry, bytes, &Reading::default()).ok()?;
    let first = offset.unwrap_or(1).max(1);
    let window = window(sizes.get(first - 1..).filter(|rest| !rest.is_empty())?, limits);
    let mut output = if offset.is_some() && limit.is_none() {
        let mut input = input.clone();
        input["limit"] = window.into();
        let note = format!("codebale set limit={window}, since the file is large. It has {} lines.", sizes.len());
        json!({"updatedInput": input, "additionalContext": note})
    } else {
        let file = File::from_source(&entry.path, source, Encoding::default());
        json!({"permissionDecision": "deny", "permissionDecisionReason": reason(&file, &sizes, (first, window), limits)})
    };
    output.as_object_mut()?.shift_insert(0, "hookEventName".into(), "PreToolUse".into());
    Some(json!({"hookSpecificOutput": output}))
}

/// Lines as `Read` counts them. In UTF-16, half of the last line's end comes after it.
fn lines(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    bytes.split_inclusive(|&byte| byte == b'\n').filter(|line| line != b"\0")
}

fn is_large(location: &Path, limits: Limits) -> Option<bool> {
    let size = fs::metadata(location).ok().filter(fs::Metadata::is_file)?.len();
    Some(size > limits.bytes as u64 || lines(&source::read_path(location).ok()?).count() > limits.lines)
}

/// How many of the lines of these sizes make one read: at least one, however long it is.
fn window(sizes: &[usize], limits: Limits) -> usize {
    let totals = sizes.iter().take(limits.window).scan(0, |total, size| {
        *total += size;
        Some(*total)
    });
    totals.take_while(|&total| total <= limits.bytes).count().max(1)
}

fn reason(file: &File, sizes: &[usize], (offset, limit): (usize, usize), limits: Limits) -> String {
    let (count, size, most) = (sizes.len(), sizes.iter().sum::<usize>(), limits.window);
    let opening =
        format!("This file is large (lines: {count}, bytes: {size}). Read it again with an offset and a limit.\n");
    let mut in_order = format!("To read it in order: offset={offset}, limit={limit}. Any limit up to {most} passes.\n");
    if let Some(longest) = sizes.iter().max().filter(|&&longest| longest > limits.bytes / 10) {
        in_order += &format!("Its longest line has {longest} bytes, so a search may serve better than a read.\n");
    }
    let outline = file.outline();
    // Where a lone CR ends lines, the outline's numbers are not those of `Read`.
    let example = (outline.definitions.iter().filter(|_| outline.lines().end as usize == count))
        .filter(|definition| definition.lines.len() as usize <= most && definition.name.len() < 100)
        .min_by_key(|definition| definition.kind != Kind::Function);
    let example = example.map(|definition| {
        let (name, lines) = (printable(outline.str(definition.name)), definition.lines);
        format!(", so {name} is offset={}, limit={}", lines.start + 1, lines.len())
    });
    let rule = format!("Lines A-B below are offset=A, limit=B-A+1{}.\n", example.unwrap_or_default());
    let mut budget = if outline.lines().end as usize == count { OUTLINE_TOKENS } else { 0 };
    while let Some(listing) = file_outline(file, outline.lines(), budget, Encoding::default()) {
        let reason = format!("{opening}{rule}{in_order}\n{listing}");
        match reason.encode_utf16().count() {
            units if units < MOST_UNITS => return reason,
            units => budget = budget.min(Encoding::default().count(&listing)) * MOST_UNITS / units * 19 / 20,
        }
    }
    opening + &in_order
}
