//! Divides a selection into chunks that keep to the token limit and the tool limit.
//!
//! This is bin packing in two dimensions, in which code that belongs together should also share a bin. The layout
//! knows nothing of formats: it asks a cost model, [`Prices`], what each thing costs.
//!
//! First `split` cuts each file that is too large for a chunk into pieces. Any other file is one piece. A task's
//! selection is ranked, so its pieces fill chunks in that order. A whole tree's is in the `order` for reading, `section`
//! by section, and `for_reading` has the steps that divide it.

mod affinity;
mod agglomerate;
mod bin_packing;
mod chunk;
mod cluster;
mod dependency_order;
mod for_reading;
mod fragments;
mod import_prices;
mod load;
mod order;
mod piece;
mod placement;
mod plan;
mod priced_excerpt;
mod prices;
mod section;
mod slug;
mod split;
mod theme;
mod used_definitions;

use rayon::prelude::*;

pub(crate) use self::chunk::{ChunkId, Part, PlannedChunk};
use self::cluster::Cluster;
use self::load::Capacity;
pub(crate) use self::order::reading_order;
use self::piece::{Piece, PieceId};
use self::placement::Placement;
pub(crate) use self::plan::ChunkPlan;
use self::priced_excerpt::ExcerptsByFile;
pub(crate) use self::priced_excerpt::{ExcerptId, PricedExcerpt};
pub(crate) use self::prices::Prices;
pub(crate) use self::section::Section;
pub(crate) use self::theme::Theme;
use self::used_definitions::used_definitions;
use crate::base::error::Result;
use crate::base::id::Id;
use crate::index::{Links, TreeIndex};

/// How pieces are assigned to chunks.
#[derive(Clone, Copy)]
pub(crate) enum Arrangement {
    /// The excerpts are ranked best first, and fill the chunks in that order.
    AsRanked,
    /// The excerpts are in the order for reading. What belongs together shares a chunk, and the chunks keep to that order.
    ForReading,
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
        // To resolve a name may be to parse another file, which is of no use if there is no room to list it.
        _ if prices.uses_cap() == 0 => {}
        Arrangement::ForReading => find_uses(index, index.links_of_whole_tree()?, &excerpts, &mut pieces),
        Arrangement::AsRanked => find_uses(index, index.links_on_demand()?, &excerpts, &mut pieces),
    }
    let excerpts_by_file = ExcerptsByFile::new(index, &excerpts);
    let capacity = Capacity::of(prices);
    let singletons = singleton_clusters(index, &pieces);

    let clusters = match arrangement {
        Arrangement::AsRanked => bin_packing::next_fit(singletons, capacity, |_, _| true),
        Arrangement::ForReading => {
            for_reading::chunks_for_reading(index, &excerpts, &excerpts_by_file, &pieces, singletons, capacity)?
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
    let singleton = |(position, piece): (usize, &Piece)| {
        let neighbours = [position.wrapping_sub(1), position + 1].map(|other| pieces.get(other));
        let is_of_split_file = neighbours.iter().flatten().any(|other| other.excerpt == piece.excerpt);
        Cluster::singleton(index, PieceId::new(position), piece, is_of_split_file)
    };
    pieces.par_iter().enumerate().map(singleton).collect()
}
