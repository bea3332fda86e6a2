//! Assigns the pieces of a whole tree to chunks, so that they read well from the first to the last.
//!
//! The excerpts come in the order for reading. The steps are:
//!
//! 1. The pieces of each split file are joined into as few stretches as possible. A stretch is a run of one file's
//!    consecutive pieces that fits in a chunk.
//! 2. `agglomerate` merges the files and stretches with the strongest affinities into clusters.
//! 3. `bin_packing` fills chunks with the clusters, section by section and folder by folder.
//! 4. The chunks are sorted. One that holds a stretch goes where that stretch is in the order, and any other goes where
//!    its median piece is. No chunk has two stretches, so a split file runs on through consecutive chunks.
//! 5. Neighbouring chunks that fit together are joined, if their sections may share a chunk.

use super::affinity::affinities;
use super::agglomerate::agglomerate;
use super::bin_packing::{first_fit_by_folder, next_fit};
use super::cluster::Cluster;
use super::load::{Capacity, Load};
use super::piece::{Piece, PieceId};
use super::priced_excerpt::ExcerptsByFile;
use super::{PricedExcerpt, Section};
use crate::base::error::Result;
use crate::base::id::Id;
use crate::index::TreeIndex;

/// In a tree that this many chunks could hold, any sections may share one. Keeping them apart would double its chunks.
const MOST_CHUNKS_OF_SMALL_TREE: u32 = 3;

/// The contents of each chunk, in order. `singletons` has a cluster for each piece.
pub(super) fn chunks_for_reading(
    index: &TreeIndex,
    excerpts: &[PricedExcerpt],
    excerpts_by_file: &ExcerptsByFile,
    pieces: &[Piece],
    singletons: Vec<Cluster>,
    capacity: Capacity,
) -> Result<Vec<Cluster>> {
    let total: Load = singletons.iter().map(Cluster::load).sum();
    if total.fits_in(capacity.room) {
        return Ok(Vec::from_iter(Cluster::of_all(singletons)));
    }
    let excerpt_of = |piece: PieceId| pieces[piece.index()].excerpt;
    let stretches = next_fit(singletons, capacity, |a, b| excerpt_of(a.first_piece()) == excerpt_of(b.first_piece()));

    let affinities = affinities(index, index.links_of_whole_tree()?, excerpts, excerpts_by_file, pieces);
    let clusters = agglomerate(stretches, pieces.len(), &affinities, capacity);
    let mut chunks = first_fit_by_folder(clusters, pieces, excerpts, capacity);
    chunks.sort_by_cached_key(Cluster::anchor);

    let load_of_each_chunk = Load {
        tokens: total.tokens / MOST_CHUNKS_OF_SMALL_TREE,
        tools: total.tools.div_ceil(MOST_CHUNKS_OF_SMALL_TREE),
    };
    let is_small_tree = load_of_each_chunk.fits_in(capacity.room);
    let section_of = |chunk: &Cluster| -> Section { excerpts[excerpt_of(chunk.first_piece()).index()].section };
    Ok(next_fit(chunks, capacity, |a, b| is_small_tree || section_of(a).may_share_with(section_of(b))))
}
