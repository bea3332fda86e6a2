//! Runs the pipeline from an index to finished chunks.
//!
//! 1. `prepare` checks the request, and takes the secrets out of its own texts.
//! 2. `select` chooses which lines of which files to show.
//! 3. `layout` assigns those lines to chunks by their prices, which are the tokens that it expects them to take.
//! 4. `render` writes each chunk, and counts it exactly.
//! 5. `fit` raises the prices of any chunk that came out over the limit, and steps 3 and 4 are done again.
//! 6. `build_manifest` writes the manifest.
//!
//! [`pack_selection`] is steps 3 to 6. A budget or a ratio can be checked only on the finished chunks, so `budget`,
//! `whole` and `ratio` each run it on several selections and keep the best result.

mod budget;
mod build_manifest;
mod bulk;
mod compare;
mod edit_instruction;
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
mod whole;

use rayon::prelude::*;

pub use self::compare::{Comparison, Division};
use self::fit::ChunkLimits;
use self::layout::{Arrangement, PricedExcerpt};
pub use self::map::MAP_BUDGET;
use self::prepare::{PreparedRequest, check_encoding, prepare};
use self::read::Readout;
pub(crate) use self::read::check_target;
use self::render::Renderer;
pub use self::rendered::RenderedPack;
use self::request::{Limits, MapRequest, ReadRequest, Request};
use self::select::{CandidateList, Conversation, Selection};
use self::smallest::with_verified_limit_errors;
use crate::base::error::Result;
use crate::index::TreeIndex;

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

/// An overview of the tree, as seen from the request's query and focus if it has them.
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

fn pack_tree<'a>(index: &'a TreeIndex, request: &Request) -> Result<RenderedPack<'a>> {
    with_verified_limit_errors(request, |request| whole::pack_whole_tree(index, request))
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
    let Selection { excerpts, is_partial, is_in_reading_order, licences, shortfalls, quoted, .. } = selection;
    let arrangement = if is_in_reading_order { Arrangement::ForReading } else { Arrangement::AsRanked };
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
