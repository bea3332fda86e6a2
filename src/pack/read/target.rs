//! Finds the lines that a target of `read` names. A target is a path, a definition's name, or `FILE:A-B`.

use crate::base::error::{Error, Result};
use crate::base::id::FileId;
use crate::base::span::LineSpan;
use crate::index::{LookupResult, TreeIndex};
use crate::pack::select::{Candidate, Extent, named_candidates};

/// Some lines that a target names.
pub(super) struct ReadTarget {
    pub candidate: Candidate,
    /// Whether it was asked for by its lines, so that an outline will not do.
    pub is_range: bool,
}

/// A target of the form `FILE:10-20`, `FILE:10` or `FILE:10-`.
struct TypedRange<'a> {
    /// All of it, as it was typed.
    target: &'a str,
    path: &'a str,
    /// The lines are counted from 1, and both ends are included.
    first: u32,
    last: u32,
}

impl<'a> TypedRange<'a> {
    fn parse(target: &'a str) -> Option<Self> {
        let (path, numbers) = target.rsplit_once(':')?;
        let (first, last) = numbers.split_once('-').unwrap_or((numbers, numbers));
        let first = first.parse().ok()?;
        let last = if last.is_empty() { u32::MAX } else { last.parse().ok()? };
        Some(Self { target, path, first, last })
    }
}

/// A name can stand for several files or definitions, and then each is read.
pub(super) fn resolve_target(index: &TreeIndex, target: &str) -> Result<Vec<ReadTarget>> {
    let Some(range) = TypedRange::parse(target) else { return resolve_name(index, target) };
    let is_path_of_file = index.find(target).is_some();
    if is_path_of_file {
        return resolve_name(index, target);
    }
    let error_as_range = match index.look_up(range.path) {
        Ok(LookupResult::Files(files)) => return Ok(vec![resolve_range(index, &range, &files)?]),
        Ok(LookupResult::Definitions(_)) => {
            Error::InvalidRange(format!("`{}` is a definition; lines go with a file, as in FILE:10-20", range.path))
        }
        Err(error) => error,
    };
    // A name can end as a range does, as the shell function `step:1` does.
    resolve_name(index, target).map_err(|_| error_as_range)
}

fn resolve_name(index: &TreeIndex, name: &str) -> Result<Vec<ReadTarget>> {
    let candidates = named_candidates(index, name, Extent::WholeOrFirstLines)?;
    Ok(candidates.into_iter().map(|candidate| ReadTarget { candidate, is_range: false }).collect())
}

/// `files` are those that the range's path names. A range that runs past the end of its file stops there.
fn resolve_range(index: &TreeIndex, range: &TypedRange<'_>, files: &[FileId]) -> Result<ReadTarget> {
    let &TypedRange { target, path, first, last } = range;
    let &[file] = files else {
        return Err(Error::InvalidRange(format!("`{path}` names {} files; give more of the path", files.len())));
    };
    if last == 0 {
        return Err(Error::InvalidRange(format!("{target} holds no lines; they count from 1")));
    }
    let line_count = index.outline(file).lines().end;
    if first <= line_count && first > last {
        return Err(Error::InvalidRange(format!("{target} ends before it starts")));
    }
    if first > line_count {
        return Err(Error::InvalidRange(format!("{target} holds no lines; {path} has {line_count}")));
    }
    let lines = LineSpan::new(first.saturating_sub(1), last.min(line_count));
    Ok(ReadTarget { candidate: Candidate::of_lines(file, lines, Extent::WholeOrFirstLines), is_range: true })
}
