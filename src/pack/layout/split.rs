//! Cuts each file that does not fit in a chunk into pieces that do.
//!
//! This is recursive splitting. The outline gives every line a penalty for a cut above it, which is least between
//! top-level definitions. Lines that do not fit are cut at all the places with the least penalty, and each of the
//! resulting spans that still does not fit is cut again in the same way. Small neighbours are then joined again.

use rayon::prelude::*;

use super::load::Load;
use super::piece::{ContextNeed, Piece, PieceBuilder};
use super::{ExcerptId, PricedExcerpt, Prices, fragments};
use crate::base::error::Result;
use crate::base::id::Id;
use crate::base::span::LineSpan;
use crate::index::TreeIndex;

/// Lines are small if this many such spans would fit in a chunk, and neighbours are joined while they stay small.
/// Finer pieces would fill chunks a little better, but each must be priced with its context.
const SMALL_PIECES_PER_CHUNK: u32 = 12;

/// The pieces of all the excerpts, in order. Each excerpt gives at least one.
pub(super) fn split_all(index: &TreeIndex, excerpts: &[PricedExcerpt], prices: &dyn Prices) -> Result<Vec<Piece>> {
    let pieces_by_excerpt: Vec<Vec<Piece>> = excerpts
        .par_iter()
        .enumerate()
        .map(|(position, priced)| split_excerpt(index, &PieceBuilder::new(ExcerptId::new(position), priced, prices)))
        .collect::<Result<_>>()?;
    Ok(pieces_by_excerpt.into_iter().flatten().collect())
}

fn split_excerpt(index: &TreeIndex, builder: &PieceBuilder<'_>) -> Result<Vec<Piece>> {
    match builder.build(&builder.priced.excerpt.spans, ContextNeed::Full) {
        Some(whole) => Ok(vec![whole]),
        None => split_oversized(index, builder),
    }
}

fn split_oversized(index: &TreeIndex, builder: &PieceBuilder<'_>) -> Result<Vec<Piece>> {
    let excerpt = &builder.priced.excerpt;
    let mut spans = Vec::new();
    for &lines in &excerpt.spans {
        split_recursively(builder, lines, &mut spans);
    }
    LineSpan::join_where(&mut spans, |first, second| {
        first.end == second.start && is_small(builder, LineSpan::new(first.start, second.end))
    });

    let mut pieces = Vec::new();
    for lines in spans {
        if let Some(piece) = builder.build(&[lines], ContextNeed::WhatFits) {
            pieces.push(piece);
            continue;
        }
        let text = index.text(&excerpt.file)?;
        for line in lines.start..lines.end {
            fragments::split_line(builder, &text, line, &mut pieces);
        }
    }
    Ok(pieces)
}

/// Adds spans that cover these lines, each of which fits in a chunk or cannot be cut. Every level of recursion takes a
/// higher penalty than the one before, and a penalty is one byte, so the recursion is at most 256 deep.
fn split_recursively(builder: &PieceBuilder<'_>, lines: LineSpan, spans: &mut Vec<LineSpan>) {
    if is_small(builder, lines) || builder.build(&[lines], ContextNeed::Full).is_some() {
        spans.push(lines);
        return;
    }
    let inner_lines = lines.start + 1..lines.end;
    let Some(least_penalty) = inner_lines.clone().filter_map(|line| builder.priced.cut_penalty(line)).min() else {
        spans.push(lines);
        return;
    };
    let mut start = lines.start;
    for line in inner_lines {
        if builder.priced.cut_penalty(line) == Some(least_penalty) {
            split_recursively(builder, LineSpan::new(start, line), spans);
            start = line;
        }
    }
    split_recursively(builder, LineSpan::new(start, lines.end), spans);
}

fn is_small(builder: &PieceBuilder<'_>, lines: LineSpan) -> bool {
    let small = Load {
        tokens: builder.room_for_code / SMALL_PIECES_PER_CHUNK,
        tools: builder.prices.tool_limit() / SMALL_PIECES_PER_CHUNK,
    };
    builder.priced.load(lines).fits_in(small)
}
