//! Fills chunks with clusters, by the classic heuristics for bin packing.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use super::cluster::Cluster;
use super::load::Capacity;
use super::piece::Piece;
use super::{PricedExcerpt, Section};
use crate::base::id::Id;
use crate::base::paths::folder_of;

/// A bin that is this full is closed with its folder, and is not mixed with the files of another.
const FULL_ENOUGH: f32 = 0.9;
/// The same for a folder at the top of the tree. That is often a package, which should mix with another only if small.
const FULL_ENOUGH_AT_TOP: f32 = 0.5;
/// First fit tries only this many of the latest bins, which keeps the work linear.
const MOST_BINS_TRIED: usize = 512;

/// Packs by next fit, which keeps the clusters in order: a new chunk starts whenever the next one does not fit, or
/// `may_follow` says that it may not join the last chunk.
pub(super) fn next_fit(
    clusters: Vec<Cluster>,
    capacity: Capacity,
    may_follow: impl Fn(&Cluster, &Cluster) -> bool,
) -> Vec<Cluster> {
    let mut chunks: Vec<Cluster> = Vec::new();
    for cluster in clusters {
        match chunks.last_mut() {
            Some(last) if may_follow(last, &cluster) && last.fits_with(&cluster, capacity) => last.merge(cluster),
            _ => chunks.push(cluster),
        }
    }
    chunks
}

/// The files of one section in one folder.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct SectionOfFolder<'a> {
    section: Section,
    folder: &'a str,
}

/// Packs each section's folders by first-fit decreasing, from the leaves of the tree up to its root. A bin that is not
/// full enough is packed again as an item of the parent folder, so files are mixed with their nearest neighbours first.
pub(super) fn first_fit_by_folder(
    clusters: Vec<Cluster>,
    pieces: &[Piece],
    excerpts: &[PricedExcerpt],
    capacity: Capacity,
) -> Vec<Cluster> {
    let mut waiting: BTreeMap<SectionOfFolder<'_>, Vec<Cluster>> = BTreeMap::new();
    for cluster in clusters {
        let excerpt = &excerpts[pieces[cluster.anchor().index()].excerpt.index()];
        let place = SectionOfFolder { section: excerpt.section, folder: folder_of(excerpt.path()) };
        waiting.entry(place).or_default().push(cluster);
    }

    let mut closed = Vec::new();
    // A folder sorts before everything in it, so the last one has no subfolder that is still waiting.
    while let Some((SectionOfFolder { section, folder }, items)) = waiting.pop_last() {
        for bin in first_fit_decreasing(items, capacity) {
            let full_enough = if folder.contains('/') { FULL_ENOUGH } else { FULL_ENOUGH_AT_TOP };
            if folder.is_empty() || bin.fullness(capacity) >= full_enough {
                closed.push(bin);
            } else {
                waiting.entry(SectionOfFolder { section, folder: folder_of(folder) }).or_default().push(bin);
            }
        }
    }
    closed
}

/// Takes the items from the largest to the smallest, and puts each in the first bin that has room for it.
fn first_fit_decreasing(mut items: Vec<Cluster>, capacity: Capacity) -> Vec<Cluster> {
    items.sort_by(|a, b| fullest_first(a, b, capacity));
    let mut bins: Vec<Cluster> = Vec::new();
    for item in items {
        let first_tried = bins.len().saturating_sub(MOST_BINS_TRIED);
        match bins[first_tried..].iter_mut().find(|bin| bin.can_join(&item, capacity)) {
            Some(bin) => bin.merge(item),
            None => bins.push(item),
        }
    }
    bins
}

/// Clusters that are equally full stay in the order for reading.
fn fullest_first(a: &Cluster, b: &Cluster, capacity: Capacity) -> Ordering {
    let by_fullness = b.fullness(capacity).total_cmp(&a.fullness(capacity));
    by_fullness.then(a.first_piece().cmp(&b.first_piece()))
}
