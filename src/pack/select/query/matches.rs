//! Makes picks of the units that rank well enough: most of them whole, and a large function by its matching parts too.

use super::Pick;
use crate::base::error::Result;
use crate::base::span::LineSpan;
use crate::index::TreeIndex;
use crate::index::words::passages;
use crate::pack::select::{Candidate, Extent};
use crate::search::{self, RankedUnit, Ranking};
use crate::syntax::Kind;

/// A match may score this much below the best for each term of the query. The more a query says, the more it may need.
const WINDOW_PER_TERM: f32 = 1.5;
const NARROWEST_WINDOW: f32 = 2.5;
const WIDEST_WINDOW: f32 = 9.0;
/// A match of up to this many tokens is never left out for its size, even if the best match is smaller.
const USUAL_TOKENS: u32 = 250;

/// A function of more tokens than this is also offered by its parts.
pub(super) const LARGE_FUNCTION_TOKENS: u32 = 1000;
/// The parts of a function that match at all share this much of its chance.
const SHARE_OF_PARTS: f32 = 0.8;

/// A bare header may be followed by this many tokens, such as a brace and blank lines.
const BARE_HEADER_TOKENS: u32 = 3;

/// This many of the best matches are always shown with the comment above them.
const DOCUMENTED_MATCHES: usize = 3;
/// Another match's comment of more tokens than this waits for its own turn, with this share of the match's chance.
const LONG_COMMENT_TOKENS: u32 = 60;
const SHARE_OF_COMMENT: f32 = 0.05;

#[derive(Clone, Copy)]
pub(super) struct Match {
    pub unit: RankedUnit,
    /// See [`Ranking::chances`].
    pub chance: f32,
}

/// The matches whose scores are close enough to the best one's to be worth their tokens, best first. Definitions for the
/// words of the query that those matches lack are added, even if they score lower. Their outlines are loaded.
pub(super) fn worth_showing(index: &TreeIndex, query: &str, ranking: &Ranking<'_>) -> Result<Vec<Match>> {
    let Some(best) = ranking.results().next() else { return Ok(Vec::new()) };
    let window = (WINDOW_PER_TERM * ranking.term_count() as f32).clamp(NARROWEST_WINDOW, WIDEST_WINDOW);
    let usual_tokens = best.tokens.max(USUAL_TOKENS) as f32;
    // A match that is larger than usual must make up for it: at twice the tokens, it needs twice the odds.
    let is_close = |unit: &RankedUnit| {
        let shown_tokens = unit.tokens.min(LARGE_FUNCTION_TOKENS) as f32;
        unit.score - (shown_tokens / usual_tokens).ln().max(0.0) >= best.score - window
    };
    let (kept, others): (Vec<RankedUnit>, Vec<RankedUnit>) = ranking.units.iter().partition(|unit| is_close(unit));
    let needed = search::definitions_for_unmatched_words(index, query, &kept, &others)?;

    let mut matches = Vec::new();
    for (&unit, chance) in ranking.units.iter().zip(ranking.chances()) {
        if is_close(&unit) || needed.iter().any(|other| other.file == unit.file && other.lines == unit.lines) {
            matches.push(Match { unit, chance });
        }
    }
    // Imports may be the likeliest lines to change, but they tell a reader nothing of what the pack is about.
    if let Some(position) = matches.iter().position(|found| found.unit.is_result) {
        matches[..=position].rotate_right(1);
    }
    index.load_outlines(matches.iter().map(|found| found.unit.file))?;
    Ok(matches)
}

/// The first pick is the best match, or its best part.
pub(super) fn picks(index: &TreeIndex, ranking: &Ranking<'_>, matches: &[Match]) -> Result<Vec<Pick>> {
    let mut picks = Vec::new();
    for (position, found) in matches.iter().enumerate() {
        if is_large_function(index, &found.unit) {
            picks.extend(matching_parts(index, ranking, found)?);
        }
        let extent = if position == 0 {
            Extent::WholeOrSignature
        } else if found.unit.is_imports || is_bare_header(index, &found.unit) || is_loose_comment(index, &found.unit) {
            Extent::BesideOthers
        } else {
            Extent::Whole
        };
        let whole = to_candidate(index, &found.unit, extent);
        match without_long_comment(index, &found.unit).filter(|_| position >= DOCUMENTED_MATCHES) {
            Some(code) => {
                picks.push(Pick { candidate: Candidate::of_lines(whole.file, code, extent), chance: found.chance });
                picks.push(Pick { candidate: whole, chance: found.chance * SHARE_OF_COMMENT });
            }
            None => picks.push(Pick { candidate: whole, chance: found.chance }),
        }
    }
    Ok(picks)
}

/// A match that is only a passage of a long definition does not stand for that definition.
pub(super) fn to_candidate(index: &TreeIndex, unit: &RankedUnit, extent: Extent) -> Candidate {
    let outline = index.outline(unit.file);
    let definition = unit.definition.filter(|&id| outline.definition(id).lines == unit.lines);
    Candidate { file: unit.file, lines: unit.lines, definition, extent }
}

/// Whether the unit is the top of a class that has no fields there, which says only that the class exists.
fn is_bare_header(index: &TreeIndex, unit: &RankedUnit) -> bool {
    let outline = index.outline(unit.file);
    let Some(definition) = unit.definition.map(|id| outline.definition(id)) else { return false };
    let below_header = LineSpan::new(definition.header.end.min(unit.lines.end), unit.lines.end);
    unit.holds_name && unit.lines.end < definition.lines.end && outline.tokens(below_header) <= BARE_HEADER_TOKENS
}

/// Whether the unit is in a file of code, is outside any definition and names nothing, as a licence or disabled code does.
fn is_loose_comment(index: &TreeIndex, unit: &RankedUnit) -> bool {
    let outline = index.outline(unit.file);
    let is_loose_code = unit.definition.is_none() && search::is_code(index.file(unit.file));
    let names_nothing = || outline.mentions_on(unit.lines).next().is_none();
    is_loose_code && names_nothing() && outline.comments.iter().any(|comment| unit.lines.covers(comment.lines))
}

fn is_large_function(index: &TreeIndex, unit: &RankedUnit) -> bool {
    let kind = unit.definition.map(|id| index.outline(unit.file).definition(id).kind);
    unit.tokens > LARGE_FUNCTION_TOKENS && matches!(kind, Some(Kind::Function | Kind::Macro))
}

/// Best first. A part's share goes by the square of how well it matches.
fn matching_parts(index: &TreeIndex, ranking: &Ranking<'_>, found: &Match) -> Result<Vec<Pick>> {
    let RankedUnit { file, lines, .. } = found.unit;
    let text = index.text(index.file(file))?;
    let mut body = LineSpan::new(signature_line(index, &found.unit).unwrap_or(lines.start), lines.end);
    // A docstring is prose as the query is, so it would always be the part that matches best.
    let docstring = found.unit.definition.map(|id| index.outline(file).definition(id).docstring);
    if let Some(docstring) = docstring.filter(|docstring| !docstring.is_empty()) {
        body.start = (text.line_of(docstring.end - 1) + 1).clamp(body.start, body.end);
    }
    let mut parts = Vec::new();
    for part in passages(index.outline(file), &text, body) {
        let chance = ranking.likeness(text.lines_at(part)).powi(2);
        if chance > 0.0 {
            parts.push(Pick { candidate: Candidate::of_lines(file, part, Extent::UnderConditions), chance });
        }
    }
    let total: f32 = parts.iter().map(|part| part.chance).sum();
    for part in &mut parts {
        part.chance *= found.chance * SHARE_OF_PARTS / total;
    }
    parts.sort_by(|a, b| b.chance.total_cmp(&a.chance));
    Ok(parts)
}

/// A unit's lines from its decorators or its signature on, if a long comment stands above those.
fn without_long_comment(index: &TreeIndex, unit: &RankedUnit) -> Option<LineSpan> {
    let outline = index.outline(unit.file);
    let signature = signature_line(index, unit)?;
    let decorations = outline.decorations(LineSpan::new(signature, signature));
    let start = decorations.first().map_or(signature, |first| first.start).max(unit.lines.start);
    let is_long = outline.tokens(LineSpan::new(unit.lines.start, start)) > LONG_COMMENT_TOKENS;
    if is_long { Some(LineSpan::new(start, unit.lines.end)) } else { None }
}

pub(super) fn signature_line(index: &TreeIndex, unit: &RankedUnit) -> Option<u32> {
    let line = index.outline(unit.file).definition(unit.definition?).header.start;
    if unit.lines.contains(line) { Some(line) } else { None }
}
