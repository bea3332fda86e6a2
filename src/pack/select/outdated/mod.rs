//! Finds the comments whose code has been changed in many commits since they were written.
//!
//! Each comment is followed back through one stream of patches until it was written, or has been outlived often enough.
//! `git blame` would not do, as it knows only the last change to a line.

mod followed;

use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};

use self::followed::{FollowedComment, PatchEffect};
use super::{Excerpt, TextEdit, comments};
use crate::base::error::{Error, GitFeature, Result};
use crate::base::files::fingerprint;
use crate::base::id::FileId;
use crate::git;
use crate::git::{FilePatch, History, HistoryStep};
use crate::index::{IndexedFile, TreeIndex};
use crate::input::source;
use crate::syntax::{Comment, CommentKind};

/// The comments that are still being followed, by the path that their file had at that point in history.
type CommentsByPath = FxHashMap<String, Vec<FollowedComment>>;

/// A file that one step of history changes, with its comments that are still being followed.
struct PatchedFile<'a> {
    patch: &'a FilePatch,
    comments: Vec<FollowedComment>,
}

/// Drops the comments that `commits` or more commits have outlived.
pub(super) fn drop_from(index: &TreeIndex, excerpts: &mut [Excerpt], commits: usize) -> Result<()> {
    let mut removals: FxHashMap<FileId, Vec<TextEdit>> = FxHashMap::default();
    for outdated in outdated_comments(index, excerpts, commits)? {
        let text = index.text(index.file(outdated.file))?;
        let removal = comments::removal(&index.outline(outdated.file).comments[outdated.position], &text);
        removals.entry(outdated.file).or_default().push(TextEdit { comment: Some(CommentKind::Outdated), ..removal });
    }
    for excerpt in excerpts {
        if let Some(id) = excerpt.id
            && let Some(edits) = removals.remove(&id)
        {
            excerpt.add_edits(edits);
        }
    }
    Ok(())
}

fn outdated_comments(index: &TreeIndex, excerpts: &[Excerpt], commits: usize) -> Result<Vec<FollowedComment>> {
    let mut followed = comments_to_follow(index, excerpts)?;
    let mut outdated = Vec::new();
    if followed.is_empty() || !git::has_commits(index.root()) {
        return Ok(outdated);
    }
    let mut history = History::open(index.root())?;
    while !followed.is_empty()
        && let Some(step) = history.step_back()?
    {
        outdated.extend(undo_step(&mut followed, &step, commits));
    }
    Ok(outdated)
}

/// Moves the comments to before one step of history, and gives those that have now been outlived `commits` times.
fn undo_step(followed: &mut CommentsByPath, step: &HistoryStep, commits: usize) -> Vec<FollowedComment> {
    // Files can swap names, so all are taken out before any is put back.
    let mut patched_files = Vec::new();
    for patch in &step.files {
        if let Some(comments) = followed.remove(patch.path()) {
            patched_files.push(PatchedFile { patch, comments });
        }
    }
    let mut outdated = Vec::new();
    for PatchedFile { patch, comments } in patched_files {
        // A file's comments are no older than the step that made the file.
        let (Some(old_path), Some(_)) = (&patch.old_path, &patch.new_path) else { continue };
        for mut comment in comments {
            match comment.undo(&patch.hunks) {
                PatchEffect::WroteComment => continue,
                PatchEffect::ChangedCode if step.is_commit => comment.commits_outlived += 1,
                PatchEffect::ChangedCode | PatchEffect::None => {}
            }
            if comment.commits_outlived >= commits {
                outdated.push(comment);
            } else if comment.has_code() {
                followed.entry(old_path.clone()).or_default().push(comment);
            }
        }
    }
    outdated
}

/// The comments that describe code, in those of the excerpts' files that git tracks.
fn comments_to_follow(index: &TreeIndex, excerpts: &[Excerpt]) -> Result<CommentsByPath> {
    let tracked_paths = git::tracked(index.root(), Path::new(""))
        .map_err(|error| Error::NeedsRepository { feature: GitFeature::OutdatedComments, cause: error.to_string() })?;
    let tracked_paths: FxHashSet<&[u8]> = tracked_paths.iter().map(Vec::as_slice).collect();
    let mut followed = CommentsByPath::default();
    for id in excerpts.iter().filter_map(|excerpt| excerpt.id) {
        let file = index.file(id);
        let comments = &file.outline().comments;
        let is_tracked = tracked_paths.contains(file.path().as_bytes());
        if !is_tracked || !comments.iter().any(can_age) || !has_git_lines(file)? {
            continue;
        }
        let text = index.text(file)?;
        for (position, comment) in comments.iter().enumerate() {
            if !can_age(comment) {
                continue;
            }
            let comment = FollowedComment::new(id, file.outline(), &text, position);
            if comment.has_code() {
                followed.entry(file.path().to_owned()).or_default().push(comment);
            }
        }
    }
    Ok(followed)
}

/// Only a comment that describes code can be outdated by it. A licence or a directive cannot.
fn can_age(comment: &Comment) -> bool {
    matches!(comment.kind, CommentKind::Prose | CommentKind::Doc)
}

/// Whether git numbers the file's lines as we do. Git sees no cells in a notebook, and ends no line at a lone CR.
fn has_git_lines(file: &IndexedFile) -> Result<bool> {
    let bytes = match source::read(&file.entry) {
        Ok(bytes) if fingerprint(&bytes) == file.fingerprint() => bytes,
        _ => return Err(Error::Changed(file.path().to_owned())),
    };
    let has_lone_return = memchr::memchr_iter(b'\r', &bytes).any(|offset| bytes.get(offset + 1) != Some(&b'\n'));
    Ok(file.survey.cells.is_none() && !has_lone_return)
}
