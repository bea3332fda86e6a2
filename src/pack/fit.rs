//! Makes sure that every chunk keeps to the limits when it is counted exactly.
//!
//! The layout goes by prices, which are meant to be upper bounds. Rarely, text costs more than its price, as when XML
//! has many characters to escape. The prices of that chunk's files are then raised, and the layout is made again.
//! Prices only ever rise, so this ends either with chunks that fit or with the error that the limit is too small.

use super::layout::{ChunkPlan, PricedExcerpt, Prices};
use super::render::Renderer;
use super::render::document;
use super::rendered::RenderedChunk;
use super::request::{LARGEST_LIMIT, Limits, Request};
use crate::base::error::{Error, Limit, Result};
use crate::base::id::Id;
use crate::base::tokens::Encoding;
use crate::index::TreeIndex;

/// The least room for code that is worth a chunk. It is enough for any one character, escaped and numbered.
const LEAST_ROOM_FOR_CODE: u32 = 24;
/// A part's frame is priced higher by its share of the chunk's excess, and also by its old price divided by this.
/// Without that extra growth, a chunk that is a token or two over could take many rounds of layout to fit.
const FRAME_GROWTH_DIVISOR: u32 = 8;

/// What one chunk may hold in counted tokens, and how much of that is set aside for the request's prompt.
#[derive(Clone, Copy)]
pub(super) struct ChunkLimits {
    limits: Limits,
    prompt_tokens: usize,
}

impl ChunkLimits {
    pub fn new(request: &Request, limits: Limits, encoding: Encoding) -> Self {
        // The budget is checked on the exact count. Prices are upper bounds, and could divide a document that fits.
        let limits = if request.is_one_document() { Limits { tokens: LARGEST_LIMIT, ..limits } } else { limits };
        Self { limits, prompt_tokens: document::prompt_tokens(request.format, request.prompt.as_deref(), encoding) }
    }

    /// The limits on a chunk's own text. Any chunk may be sent with the prompt after it, so all leave room for that.
    pub fn without_prompt(self) -> Limits {
        Limits { tokens: self.limits.tokens.saturating_sub(self.prompt_tokens), tools: self.limits.tools }
    }
}

/// Fails if the frames of a chunk and of the most expensive part would leave no room for code.
pub(super) fn check_room_for_code(
    request: &Request,
    limits: ChunkLimits,
    renderer: &Renderer,
    excerpts: &[PricedExcerpt],
) -> Result<()> {
    let largest_frame = excerpts.iter().map(|excerpt| excerpt.part_frame).max().unwrap_or(0);
    let needed = (renderer.chunk_frame() + renderer.frame_with_gaps(largest_frame) + LEAST_ROOM_FOR_CODE) as usize;
    if needed <= limits.without_prompt().tokens {
        return Ok(());
    }
    let smallest = request.uncounted(needed + limits.prompt_tokens);
    Err(Error::LimitTooSmall { limit: Limit::Tokens, given: request.limits.tokens, smallest })
}

/// Whether every rendered chunk keeps to the limits. Only its tokens can differ from what was planned.
pub(super) fn all_within(limits: ChunkLimits, plan: &ChunkPlan, chunks: &[RenderedChunk]) -> bool {
    let limits = limits.without_prompt();
    assert!(plan.chunks.iter().all(|chunk| chunk.tools as usize <= limits.tools), "tools are planned exactly");
    chunks.iter().all(|chunk| chunk.tokens <= limits.tokens)
}

/// The plan's excerpts, with higher prices for those that are in a chunk over the limit.
pub(super) fn raise_prices(
    index: &TreeIndex,
    limits: ChunkLimits,
    prices: &dyn Prices,
    plan: ChunkPlan,
    chunks: &[RenderedChunk],
) -> Result<Vec<PricedExcerpt>> {
    let excesses = excess_by_excerpt(&plan, chunks, limits.without_prompt().tokens);
    let mut excerpts = plan.excerpts;
    for (excerpt, excess) in excerpts.iter_mut().zip(excesses) {
        if excess == 0 {
            continue;
        }
        // An excerpt that is priced by its outline's counts has probably grown by the format's escapes, so its lines
        // are now counted as they will be written. If that has been done already, its frame's price is raised instead.
        if excerpt.is_verbatim() {
            excerpt.count_each_row(index, prices)?;
        } else {
            excerpt.part_frame += frame_increase(excerpt.part_frame, excess, prices);
        }
    }
    Ok(excerpts)
}

/// For each excerpt, the most tokens over the limit that it is blamed for. A chunk's parts share its excess equally.
fn excess_by_excerpt(plan: &ChunkPlan, chunks: &[RenderedChunk], token_limit: usize) -> Vec<u32> {
    let mut excesses = vec![0; plan.excerpts.len()];
    for (planned, rendered) in plan.chunks.iter().zip(chunks) {
        if rendered.tokens <= token_limit {
            continue;
        }
        let share = (rendered.tokens - token_limit).div_ceil(planned.parts.len()) as u32;
        for part in &planned.parts {
            let excess = &mut excesses[part.excerpt.index()];
            *excess = share.max(*excess);
        }
    }
    excesses
}

/// An increase takes at most half of the room that is left for code, since splitting the file may be all that is
/// needed. It is at least one token, so that every round makes progress.
fn frame_increase(frame: u32, excess: u32, prices: &dyn Prices) -> u32 {
    let spare = prices.room_for_code(frame).saturating_sub(LEAST_ROOM_FOR_CODE);
    let wanted = excess + frame / FRAME_GROWTH_DIVISOR;
    wanted.min(spare.div_ceil(2)).max(1)
}
