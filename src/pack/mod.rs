//! Runs the pipeline from an index to finished chunks.
//!
//! 1. `prepare` checks the request, and takes the secrets out of its own texts.
//! 2. `select` chooses which lines of which files to show.
//! 3. `layout` assigns those lines to chunks by their prices, which are the tokens that it expects them to take.
//! 4. `render` writes each chunk, and counts it exactly.
//! 5. `fit` raises the prices of any chunk that came out over the limit, and steps 3 and 4 are done again.
//! 6. `build_manifest` writes the manifest.
//!
//! [`pack_selection`] is steps 3 to 6. A budget or a ratio can be checked only on the finished chunks, so `budget` and
//! `ratio` each run it on several selections and keep the best result.

mod budget;
mod build_manifest;
mod compare;
mod estimates;
mod fit;
pub mod layout;
pub mod manifest;
mod map;
mod prepare;
mod ratio;
mod read;
pub mod render;
mod rendered;
pub mod report;
pub mod request;
pub mod select;
mod smallest;

use rayon::prelude::*;

pub use self::compare::{Comparison, Division};
use self::fit::ChunkLimits;
use self::layout::{Arrangement, PricedExcerpt};
pub use self::map::MAP_BUDGET;
use self::prepare::{PreparedRequest, check_encoding, prepare};
use self::read::Readout;
use self::render::Renderer;
pub use self::rendered::RenderedPack;
use self::request::{Limits, MapRequest, ReadRequest, Request};
use self::select::{CandidateList, Conversation, Selection};
use self::smallest::with_verified_limit_errors;
use crate::base::error::Result;
use crate::index::TreeIndex;

/// The licences that move from the files to `index.md` take at most one in this many of that page's tokens.
const LICENCE_ROOM_DIVISOR: u32 = 3;

/// Selects what the request asks for, and packs it into chunks that keep to its limits.
pub fn pack<'a>(index: &'a TreeIndex, request: &Request) -> Result<RenderedPack<'a>> {
    let PreparedRequest { request, warnings } = prepare(index, request)?;
    let pack = if request.task.is_empty() {
        pack_tree(index, &request)
    } else {
        CandidateList::for_task(index, &request.task).and_then(|list| pack_candidates(index, &request, list))
    };
    Ok(index.if_unchanged(pack)?.with_warnings_first(warnings))
}

/// Packs the next turn of a conversation, and gives the conversation as it will be once the pack is sent.
pub fn pack_turn<'a>(
    index: &'a TreeIndex,
    request: &Request,
    conversation: &Conversation,
) -> Result<(RenderedPack<'a>, Conversation)> {
    let PreparedRequest { request, warnings } = prepare(index, request)?;
    let pack = if conversation.turn() == 0 && request.task.is_empty() {
        pack_tree(index, &request)
    } else {
        pack_unsent(index, &request, conversation)
    };
    let pack = index.if_unchanged(pack)?;
    let next = index.if_unchanged(conversation.after(index, pack.plan.plain_excerpts()))?;
    Ok((pack.with_warnings_first(warnings), next))
}

fn pack_unsent<'a>(index: &'a TreeIndex, request: &Request, conversation: &Conversation) -> Result<RenderedPack<'a>> {
    let unsent = conversation.narrow(index, CandidateList::for_task(index, &request.task)?)?;
    pack_candidates(index, request, unsent)
}

/// The most important files and their signatures, as seen from the request's query and focus if it has them.
pub fn map(index: &TreeIndex, request: &MapRequest) -> Result<String> {
    check_encoding(index, request.model.as_ref())?;
    index.if_unchanged(map::map(index, request))
}

/// The code of each target, which is a symbol, `FILE:A-B` or a file, within the request's budget.
pub fn read(index: &TreeIndex, targets: &[impl AsRef<str>], request: &ReadRequest) -> Result<Readout> {
    check_encoding(index, request.model.as_ref())?;
    index.if_unchanged(read::read(index, targets, request))
}

/// Packs as many of a task's candidates as its budget allows.
fn pack_candidates<'a>(index: &'a TreeIndex, request: &Request, candidates: CandidateList) -> Result<RenderedPack<'a>> {
    let candidates = candidates.with_commits(index, request)?;
    with_verified_limit_errors(request, |request| {
        budget::pack_within_budget(index, request, request.counted_limits()?, &candidates, request.effective_budget())
    })
}

/// Packs the whole tree, or its most important definitions if it is over the request's budget.
fn pack_tree<'a>(index: &'a TreeIndex, request: &Request) -> Result<RenderedPack<'a>> {
    with_verified_limit_errors(request, |request| {
        let limits = request.counted_limits()?;
        let whole = pack_every_file(index, request, limits)?;
        let is_over_budget = whole.manifest.budget.is_some_and(|budget| whole.document_tokens() > budget);
        if !is_over_budget {
            return Ok(whole);
        }
        let candidates = CandidateList::for_tree(index)?.with_commits(index, request)?;
        budget::pack_within_budget(index, request, limits, &candidates, request.budget)
    })
}

fn pack_every_file<'a>(index: &'a TreeIndex, request: &Request, limits: Limits) -> Result<RenderedPack<'a>> {
    let room_for_licences = if request.with_index { limits.tokens as u32 / LICENCE_ROOM_DIVISOR } else { 0 };
    index.load_all_outlines()?;
    let mut selection = Selection::whole(index);
    selection.add_commits(index, request)?;
    selection.refine(index, request, room_for_licences)?;
    let mut pack = ratio::pack_at_ratio(index, request, limits, selection)?;
    pack.manifest.budget = request.budget.map(|budget| request.counted(budget));
    Ok(pack)
}

/// Lays a selection out, renders it, fits it to the limits and accounts for it. `limits` are in counted tokens.
fn pack_selection<'a>(
    index: &'a TreeIndex,
    request: &Request,
    limits: Limits,
    selection: Selection,
) -> Result<RenderedPack<'a>> {
    let chunk_limits = ChunkLimits::new(request, limits, index.encoding());
    let renderer = Renderer::new(index, request, chunk_limits.without_prompt(), &selection);
    let Selection { excerpts, is_partial, licences, shortfalls, quoted, .. } = selection;
    let arrangement = if is_partial { Arrangement::AsRanked } else { Arrangement::ByAffinity };
    let mut excerpts: Vec<PricedExcerpt> =
        excerpts.into_par_iter().map(|excerpt| PricedExcerpt::new(index, excerpt, &renderer)).collect::<Result<_>>()?;

    loop {
        index.check_not_cancelled()?;
        fit::check_room_for_code(request, chunk_limits, &renderer, &excerpts)?;
        let plan = layout::lay_out(index, excerpts, &renderer, arrangement)?;
        let chunks = rendered::render_all(index, &plan, &renderer)?;
        if fit::all_within(chunk_limits, &plan, &chunks) {
            let scope = if is_partial { None } else { build_manifest::scope_of_whole_pack(index, request) };
            let mut manifest = build_manifest::manifest(index, request, limits, scope, shortfalls, &plan, &chunks)?;
            build_manifest::add_quoted_secrets(&mut manifest, &quoted);
            let request = request.clone();
            return Ok(RenderedPack {
                index,
                request,
                plan,
                renderer,
                chunks,
                manifest,
                licences,
                quoted,
                warnings: Vec::new(),
            });
        }
        excerpts = fit::raise_prices(index, chunk_limits, &renderer, plan, &chunks)?;
    }
}
