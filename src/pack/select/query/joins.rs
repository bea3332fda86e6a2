//! Adds candidates that make a pack read as code and not as scraps: the small gaps between picks, and small files whole.
//!
//! Each comes straight after the pick that makes it worth its tokens, so the list still does not depend on the budget.

use rustc_hash::FxHashMap;

use crate::base::id::FileId;
use crate::base::span::LineSpan;
use crate::index::TreeIndex;
use crate::pack::select::regions::definitions_within;
use crate::pack::select::{Candidate, Extent};
use crate::syntax::{CommentKind, Outline};

/// A gap of up to this many tokens costs little more than its mark.
const SMALL_GAP_TOKENS: u32 = 45;
/// A gap of up to this many tokens is filled if the code on either side uses something that is defined in it.
const USED_GAP_TOKENS: u32 = 120;
/// The file of the best match is sent whole if it has at most this many tokens.
const SMALL_BEST_FILE_TOKENS: u32 = 800;
/// Any file is sent whole once no more than this share of it is missing, or no more than [`SMALL_REST_TOKENS`].
const SMALL_REST_PERCENT: u32 = 20;
const SMALL_REST_TOKENS: u32 = 100;

pub(super) fn with_gaps_filled(index: &TreeIndex, candidates: Vec<Candidate>) -> Vec<Candidate> {
    let mut picked_by_file: FxHashMap<FileId, Vec<LineSpan>> = FxHashMap::default();
    let mut joined = Vec::with_capacity(candidates.len());
    for candidate in candidates {
        let is_best = joined.is_empty();
        let outline = index.outline(candidate.file);
        let picked = picked_by_file.entry(candidate.file).or_default();
        if picked.iter().any(|span| span.covers(candidate.lines)) {
            continue;
        }
        joined.push(candidate);
        // A large pick may well not fit, and then what joins it to others would stand alone.
        if outline.tokens(candidate.lines) > super::matches::LARGE_FUNCTION_TOKENS {
            continue;
        }
        *picked = LineSpan::union([picked.as_slice(), &[candidate.lines]].concat());
        let (fillings, extent) = if is_worth_whole(outline, picked, is_best) {
            (vec![lines_below_licence(outline)], Extent::BesideOthers)
        } else {
            (gaps_worth_filling(outline, picked, candidate.lines), Extent::BetweenOthers)
        };
        joined.extend(fillings.iter().map(|&lines| Candidate::of_lines(candidate.file, lines, extent)));
        *picked = LineSpan::union([picked.as_slice(), &fillings].concat());
    }
    joined
}

/// All of a file, less the licence that may stand at its top.
fn lines_below_licence(outline: &Outline) -> LineSpan {
    let licence = outline.comments.iter().take_while(|comment| comment.kind == CommentKind::Boilerplate);
    LineSpan::new(licence.last().map_or(0, |comment| comment.lines.end), outline.lines().end)
}

fn is_worth_whole(outline: &Outline, picked: &[LineSpan], is_best: bool) -> bool {
    let total = outline.tokens(outline.lines());
    let missing = total - picked.iter().map(|&lines| outline.tokens(lines)).sum::<u32>();
    missing <= SMALL_REST_TOKENS.max(total * SMALL_REST_PERCENT / 100) || (is_best && total <= SMALL_BEST_FILE_TOKENS)
}

/// Those of the gaps on either side of the newest pick that are small enough. `picked` is in order and apart.
fn gaps_worth_filling(outline: &Outline, picked: &[LineSpan], newest: LineSpan) -> Vec<LineSpan> {
    let mut gaps = Vec::new();
    for sides in picked.windows(2).filter(|sides| sides.iter().any(|side| side.covers(newest))) {
        let gap = LineSpan::new(sides[0].end, sides[1].start);
        let tokens = outline.tokens(gap);
        if tokens <= SMALL_GAP_TOKENS || (tokens <= USED_GAP_TOKENS && is_used_by(outline, gap, sides)) {
            gaps.push(gap);
        }
    }
    gaps
}

fn is_used_by(outline: &Outline, gap: LineSpan, sides: &[LineSpan]) -> bool {
    let defined: Vec<&str> =
        definitions_within(outline, gap).map(|id| outline.str(outline.definition(id).name)).collect();
    let mut mentions = sides.iter().flat_map(|&side| outline.mentions_on(side));
    !defined.is_empty() && mentions.any(|mention| defined.contains(&outline.symbol_name(mention.symbol)))
}
