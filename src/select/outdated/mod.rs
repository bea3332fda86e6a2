//! Finds the comments whose code has been changed in many commits since they were written.
//!
//! Each comment is followed back through one stream of patches until it was written, or has been outlived often enough.
//! `git blame` would not do, as it knows only the last change to a line.

mod history;

use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};

use self::history::FilePatch;
pub(crate) use self::history::{Hunk, side_path};
use super::{Edit, Excerpt, comments};
use crate::index::{File, FileId, Index};
use crate::outline::{Comment, CommentKind, Outline, Span, Text};
use crate::{Error, Result, git, source};

/// A comment and its code, where they stood at some commit.
struct Trail {
    file: FileId,
    /// A position among the file's comments.
    at: usize,
    comment: Span,
    code: Span,
    /// The text of a comment that shares a line with code, by which it is found again when that line changes.
    inline: Option<String>,
    changes: usize,
}

/// Drops the comments that `commits` or more commits have outlived.
pub(super) fn drop_from(index: &Index, excerpts: &mut [Excerpt], commits: usize) -> Result<()> {
    let found = outdated(index, excerpts.iter().filter_map(|excerpt| excerpt.id), commits)?;
    for excerpt in excerpts {
        let Some(outdated) = excerpt.id.and_then(|id| found.get(&id)) else { continue };
        let text = index.text(&excerpt.file)?;
        let removal = |comment| Edit { comment: Some(CommentKind::Outdated), ..comments::removal(comment, &text) };
        excerpt.add_edits(outdated.iter().copied().map(removal));
    }
    Ok(())
}

/// For each of these files that has any, the comments that `commits` or more commits have outlived.
fn outdated(
    index: &Index,
    files: impl Iterator<Item = FileId>,
    commits: usize,
) -> Result<FxHashMap<FileId, Vec<&Comment>>> {
    let tracked = git::tracked(index.root(), Path::new(""))
        .map_err(|error| Error::Invalid(format!("--stale-after needs a git repository; {error}")))?;
    let tracked: FxHashSet<&[u8]> = tracked.iter().map(Vec::as_slice).collect();
    let mut trails: FxHashMap<String, Vec<Trail>> = FxHashMap::default();
    for id in files.filter(|&id| tracked.contains(index.file(id).path().as_bytes())) {
        let own = trails_of(index, id)?;
        trails.extend((!own.is_empty()).then(|| (index.file(id).path().to_owned(), own)));
    }
    let mut found: FxHashMap<FileId, Vec<&Comment>> = FxHashMap::default();
    let has_commits = git::output(index.root(), ["rev-parse", "--verify", "HEAD"]).is_ok();
    if trails.is_empty() || !has_commits {
        return Ok(found);
    }
    history::rewind(index.root(), |patches, is_commit| {
        // Files can swap names, so all are taken out before any is put back.
        let touched: Vec<(&FilePatch, Vec<Trail>)> = (patches.iter())
            .filter_map(|patch| Some((patch, trails.remove(patch.new_path.as_ref().or(patch.old_path.as_ref())?)?)))
            .collect();
        for (patch, mut own) in touched {
            let (Some(old_path), Some(_)) = (&patch.old_path, &patch.new_path) else { continue };
            own.retain_mut(|trail| {
                let Some(is_changed) = trail.undo(&patch.hunks) else { return false };
                trail.changes += usize::from(is_changed && is_commit);
                if trail.changes >= commits {
                    found.entry(trail.file).or_default().push(&index.outline(trail.file).comments[trail.at]);
                }
                trail.changes < commits && !trail.code.is_empty()
            });
            trails.extend((!own.is_empty()).then(|| (old_path.clone(), own)));
        }
        !trails.is_empty()
    })?;
    Ok(found)
}

fn trails_of(index: &Index, id: FileId) -> Result<Vec<Trail>> {
    let (file, outline) = (index.file(id), index.outline(id));
    let can_age = |comment: &Comment| matches!(comment.kind, CommentKind::Prose | CommentKind::Doc);
    if !outline.comments.iter().any(can_age) || !has_lines_of_git(file)? {
        return Ok(Vec::new());
    }
    let text = index.text(file)?;
    let trail = |(at, comment): (usize, &Comment)| Trail {
        file: id,
        at,
        comment: comment.lines,
        code: code_of(outline, &text, at),
        inline: (!comment.stands_alone).then(|| text.slice(comment.bytes).to_owned()),
        changes: 0,
    };
    let trails = outline.comments.iter().enumerate().filter(|(_, comment)| can_age(comment)).map(trail);
    Ok(trails.filter(|trail| !trail.code.is_empty()).collect())
}

/// git sees no cells in a notebook, and ends no line at a lone CR.
fn has_lines_of_git(file: &File) -> Result<bool> {
    let bytes = source::read(&file.entry).ok().filter(|bytes| source::fingerprint(bytes) == file.fingerprint);
    let bytes = bytes.ok_or_else(|| Error::Changed(file.path().to_owned()))?;
    Ok(!file.content.is_notebook && memchr::memchr_iter(b'\r', &bytes).all(|at| bytes.get(at + 1) == Some(&b'\n')))
}

/// The line that a comment shares, the definition that it heads, or else the paragraph of code below it.
fn code_of(outline: &Outline, text: &Text, at: usize) -> Span {
    let comment = &outline.comments[at];
    if !comment.stands_alone {
        return comment.lines;
    }
    let (mut start, mut later) =
        (comment.lines.end, outline.comments[at + 1..].iter().filter(|next| next.stands_alone));
    let next_comment = later.find(|next| {
        let adjoins = next.lines.start == start;
        start = if adjoins { next.lines.end } else { start };
        !adjoins
    });
    let around = outline.enclosing(comment.lines.start).next().map(|at| &outline.definitions[at as usize]);
    if let Some(headed) = around.filter(|definition| start <= definition.header.start) {
        return Span::new(start, headed.lines.end);
    }
    let (limit, indent) =
        (next_comment.map_or(text.line_count(), |next| next.lines.start), text.indent(comment.lines.start));
    let ends = |&line: &u32| text.line(line).trim().is_empty() || text.indent(line).len() < indent.len();
    Span::new(start, (start..limit).find(ends).unwrap_or(limit))
}

impl Trail {
    /// Moves to before a patch, and says whether it changed the code. Gives nothing if it wrote the comment.
    fn undo(&mut self, hunks: &[Hunk]) -> Option<bool> {
        let rewritten = first_ending_after(hunks, self.comment.start).filter(|hunk| hunk.new.start < self.comment.end);
        if let Some(hunk) = rewritten {
            let text = self.inline.as_deref()?;
            let place = self.comment.start.saturating_sub(hunk.new.start);
            let holders = (0u32..).zip(&hunk.removed).filter(|(_, line)| line.contains(text));
            let (offset, _) = holders.min_by_key(|(offset, _)| offset.abs_diff(place))?;
            (self.comment, self.code) = (Span::line(hunk.old.start + offset), Span::line(hunk.old.start + offset));
            return Some(true);
        }
        let is_changed = first_ending_after(hunks, self.code.start).is_some_and(|hunk| hunk.new.start < self.code.end);
        (self.comment, self.code) = (lines_before(hunks, self.comment), lines_before(hunks, self.code));
        Some(is_changed)
    }
}

fn first_ending_after(hunks: &[Hunk], line: u32) -> Option<&Hunk> {
    hunks.get(hunks.partition_point(|hunk| hunk.new.end <= line))
}

/// Where these lines were before a patch. An edge inside a hunk keeps its distance from the hunk's start.
fn lines_before(hunks: &[Hunk], lines: Span) -> Span {
    let moved = |edge: u32, hunks_above: usize| match hunks_above.checked_sub(1).map(|last| &hunks[last]) {
        None => edge,
        Some(hunk) if hunk.new.end <= edge => hunk.old.end + (edge - hunk.new.end),
        Some(hunk) => hunk.old.end.min(hunk.old.start + (edge - hunk.new.start)),
    };
    Span::new(
        moved(lines.start, hunks.partition_point(|hunk| hunk.new.start <= lines.start)),
        moved(lines.end, hunks.partition_point(|hunk| hunk.new.start < lines.end)),
    )
}
