//! Divides a selection into chunks that keep to the token limit and the tool limit.
//!
//! This is bin packing in two dimensions, in which code that belongs together should also share a bin. The layout
//! knows nothing of formats: it asks a cost model, [`Prices`], what each thing costs. The steps are:
//!
//! 1. `split` cuts each file that is too large for a chunk into pieces. Any other file is one piece.
//! 2. `affinity` weighs how strongly each piece depends on each other one.
//! 3. `agglomerate` merges the pieces with the strongest affinities into clusters.
//! 4. `bin_packing` fills chunks with the clusters, folder by folder.
//! 5. `rebalance` empties the lightest chunks into the others, if there are still too many.
//! 6. `order` puts each chunk after those that it depends on.
//!
//! A task's selection is already ranked, so its pieces skip steps 2 to 6 and fill chunks in that order.

mod affinity;
mod agglomerate;
mod bin_packing;
mod chunk;
mod cluster;
mod fragments;
mod import_prices;
mod load;
mod order;
mod piece;
mod placement;
mod plan;
mod priced_excerpt;
mod prices;
mod rebalance;
mod slug;
mod split;
mod used_definitions;

use rayon::prelude::*;

pub(crate) use self::chunk::{ChunkId, Part, PlannedChunk};
use self::cluster::Cluster;
use self::load::Capacity;
use self::piece::{Piece, PieceId};
use self::placement::Placement;
pub(crate) use self::plan::ChunkPlan;
use self::priced_excerpt::ExcerptsByFile;
pub(crate) use self::priced_excerpt::{ExcerptId, PricedExcerpt};
pub(crate) use self::prices::Prices;
use self::used_definitions::used_definitions;
use crate::base::error::Result;
use crate::base::id::Id;
use crate::index::{Links, TreeIndex};

/// How pieces are assigned to chunks.
#[derive(Clone, Copy)]
pub(crate) enum Arrangement {
    /// The excerpts are ranked best first, and fill the chunks in that order.
    AsRanked,
    /// What belongs together shares a chunk, and dependencies come first.
    ByAffinity,
}

/// Decides which lines go in which chunk.
pub(crate) fn lay_out(
    index: &TreeIndex,
    excerpts: Vec<PricedExcerpt>,
    prices: &dyn Prices,
    arrangement: Arrangement,
) -> Result<ChunkPlan> {
    let mut pieces = split::split_all(index, &excerpts, prices)?;
    match arrangement {
        Arrangement::ByAffinity => find_uses(index, index.links_of_whole_tree()?, &excerpts, &mut pieces),
        // To resolve a name may be to parse another file, which is of no use if there is no room to list it.
        Arrangement::AsRanked if prices.uses_cap() == 0 => {}
        Arrangement::AsRanked => find_uses(index, index.links_on_demand()?, &excerpts, &mut pieces),
    }
    let excerpts_by_file = ExcerptsByFile::new(index, &excerpts);
    let capacity = Capacity::of(prices);
    let singletons = singleton_clusters(index, &pieces);

    let clusters = match arrangement {
        Arrangement::AsRanked => bin_packing::next_fit(singletons, capacity),
        Arrangement::ByAffinity => {
            let affinities =
                affinity::affinities(index, index.links_of_whole_tree()?, &excerpts, &excerpts_by_file, &pieces);
            let clusters = agglomerate::agglomerate(singletons.clone(), &pieces, &affinities, capacity);
            let bins = bin_packing::first_fit_by_folder(clusters, &pieces, &excerpts, capacity);
            let rebalanced = rebalance::rebalance(bins, &singletons, capacity);
            order::dependencies_first(rebalanced, &affinities, &pieces, &excerpts)
        }
    };

    let placement = Placement::new(&clusters, &pieces, excerpts.len(), excerpts_by_file);
    let chunks = chunk::chunks_of(index, clusters, &pieces, &excerpts, &placement);
    Ok(ChunkPlan::new(excerpts, chunks, placement))
}

fn find_uses(index: &TreeIndex, links: &Links, excerpts: &[PricedExcerpt], pieces: &mut [Piece]) {
    pieces.par_iter_mut().for_each(|piece| {
        piece.uses = used_definitions(index, links, &excerpts[piece.excerpt.index()].excerpt, &piece.spans);
    });
}

/// One cluster for each piece, in the order of the pieces.
fn singleton_clusters(index: &TreeIndex, pieces: &[Piece]) -> Vec<Cluster> {
    let numbered = pieces.par_iter().enumerate();
    numbered.map(|(position, piece)| Cluster::singleton(index, PieceId::new(position), piece)).collect()
}
