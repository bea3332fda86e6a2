//! Finds the code of the tree that a pack does not show.

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use serde::Serialize;

use crate::base::error::Result;
use crate::base::id::FileId;
use crate::base::span::LineSpan;
use crate::index::TreeIndex;
use crate::pack::RenderedPack;
use crate::pack::select::{Excerpt, TextEdit};

/// What a task, a budget or folding left out. Dropped comments, secrets and skipped paths are in the manifest instead.
#[derive(Default, Serialize)]
pub(super) struct Omitted<'a> {
    /// Files that no chunk holds any of.
    files: Vec<Omission<'a>>,
    /// Lines that no chunk shows, in the other files.
    gaps: Vec<Omission<'a>>,
    /// Bodies, values and docstrings that were folded.
    folds: Vec<Omission<'a>>,
}

/// One thing that was left out.
#[derive(Serialize)]
struct Omission<'a> {
    path: &'a str,
    /// Counted from 1, with both ends included. Nothing for a whole file.
    lines: Option<[u32; 2]>,
    /// The tokens that leaving it out saved.
    tokens: usize,
}

impl<'a> Omitted<'a> {
    pub fn of(pack: &'a RenderedPack<'_>) -> Result<Self> {
        let with_shown_lines = pack.plan.excerpts.par_iter().zip(pack.plan.shown_lines());
        let by_excerpt: Vec<Self> = with_shown_lines
            .map(|(priced, shown)| Self::of_excerpt(pack.index, &priced.excerpt, &shown))
            .collect::<Result<_>>()?;

        let mut omitted = Self { files: unpacked_files(pack)?, ..Self::default() };
        for of_excerpt in by_excerpt {
            omitted.gaps.extend(of_excerpt.gaps);
            omitted.folds.extend(of_excerpt.folds);
        }
        Ok(omitted)
    }

    pub fn is_empty(&self) -> bool {
        self.files.is_empty() && self.gaps.is_empty() && self.folds.is_empty()
    }

    /// The gaps and folds of one file, of which the chunks show these lines.
    fn of_excerpt(index: &TreeIndex, excerpt: &'a Excerpt, shown: &[LineSpan]) -> Result<Self> {
        let outline = excerpt.outline();
        let gaps = gaps_between(&LineSpan::union([shown, &excerpt.in_patch].concat()), outline.lines().end);
        let folds: Vec<&TextEdit> = excerpt.edits.iter().filter(|edit| edit.comment.is_none()).collect();
        let mut omitted = Self::default();
        // Most files have neither, and need not be read.
        if gaps.is_empty() && folds.is_empty() {
            return Ok(omitted);
        }

        let path = excerpt.file.path();
        let text = index.text(&excerpt.file)?;
        for gap in gaps {
            let is_blank = text.lines_at(gap).trim().is_empty();
            if !is_blank {
                omitted.gaps.push(Omission { path, lines: Some(gap.numbers()), tokens: outline.tokens(gap) as usize });
            }
        }
        for fold in folds {
            let unfolded_tokens = index.encoding().count(text.slice(fold.bytes));
            let folded_tokens = index.encoding().count(fold.replacement.as_deref().unwrap_or_default());
            let tokens = unfolded_tokens.saturating_sub(folded_tokens);
            omitted.folds.push(Omission { path, lines: Some(fold.lines.numbers()), tokens });
        }
        Ok(omitted)
    }
}

fn unpacked_files<'a>(pack: &'a RenderedPack<'_>) -> Result<Vec<Omission<'a>>> {
    let overview = pack.index.overview()?;
    let packed: FxHashSet<FileId> = pack.files().collect();
    let mut omissions = Vec::new();
    // The manifest lists the bulk among the skipped paths.
    let bulk: FxHashSet<&str> =
        pack.manifest.skipped.iter().filter(|skip| skip.is_bulk()).map(|skip| skip.path.as_str()).collect();
    let is_omitted = |file: &FileId| !packed.contains(file) && !bulk.contains(pack.index.file(*file).path());
    for file in pack.index.file_ids().filter(is_omitted) {
        let tokens = overview.tokens_of(file) as usize;
        omissions.push(Omission { path: pack.index.file(file).path(), lines: None, tokens });
    }
    Ok(omissions)
}

/// The lines of a file that are outside these spans, which are in order and apart.
fn gaps_between(shown: &[LineSpan], line_count: u32) -> Vec<LineSpan> {
    let mut gaps = Vec::new();
    let mut start = 0;
    for span in shown {
        gaps.push(LineSpan::new(start, span.start));
        start = span.end;
    }
    gaps.push(LineSpan::new(start, line_count));
    gaps.retain(|gap| !gap.is_empty());
    gaps
}
