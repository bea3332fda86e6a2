//! Fills chunks with groups that have no ties left to keep, taking neighbours in the tree first.

use std::collections::BTreeMap;

use super::load::{Capacity, Group};
use crate::index::folder_of;

/// A chunk this full takes nothing from another folder.
const FULL_ENOUGH: f32 = 0.9;
/// With more chunks than this many times the least possible, the emptiest are shared out among the others.
const FEW_ENOUGH: f32 = 1.08;
/// How many chunks a group is tried in, which keeps the work linear.
const MOST_TRIED: usize = 512;

/// A chunk that is being filled, and the groups that it was made of.
struct Bin {
    whole: Group,
    members: Vec<Group>,
}

impl Bin {
    fn absorb(&mut self, other: Self) {
        self.whole.absorb(other.whole);
        self.members.extend(other.members);
    }
}

impl From<Group> for Bin {
    fn from(group: Group) -> Self {
        Self { whole: group.clone(), members: vec![group] }
    }
}

/// Starts a new chunk whenever the next group does not fit.
pub(super) fn in_order(groups: Vec<Group>, capacity: Capacity) -> Vec<Group> {
    let mut chunks: Vec<Group> = Vec::new();
    for group in groups {
        match chunks.last_mut().filter(|last| last.fits_with(&group, capacity)) {
            Some(last) => last.absorb(group),
            None => chunks.push(group),
        }
    }
    chunks
}

pub(super) fn by_folder<'a>(groups: Vec<Group>, path_of: &dyn Fn(usize) -> &'a str, capacity: Capacity) -> Vec<Group> {
    // A folder sorts before all that is in it, so the last key is never the parent of another.
    let mut waiting: BTreeMap<&str, Vec<Bin>> = BTreeMap::new();
    for group in groups {
        waiting.entry(folder_of(path_of(group.pieces[0]))).or_default().push(group.into());
    }
    let mut done = Vec::new();
    while let Some((folder, mut items)) = waiting.pop_last() {
        items.sort_by(|a, b| {
            b.whole
                .fullness(capacity)
                .total_cmp(&a.whole.fullness(capacity))
                .then(a.whole.pieces[0].cmp(&b.whole.pieces[0]))
        });
        let mut bins: Vec<Bin> = Vec::new();
        for item in items {
            let recent = bins.len().saturating_sub(MOST_TRIED);
            match bins[recent..].iter_mut().find(|bin| bin.whole.fits_with(&item.whole, capacity)) {
                Some(bin) => bin.absorb(item),
                None => bins.push(item),
            }
        }
        for bin in bins {
            if folder.is_empty() || bin.whole.fullness(capacity) >= FULL_ENOUGH {
                done.push(bin);
            } else {
                waiting.entry(folder_of(folder)).or_default().push(bin);
            }
        }
    }
    done.sort_by_key(|bin| bin.whole.pieces[0]);
    share_out(done, capacity)
}

/// Chunks that are full by one limit can still take what is bound by the other, as code can take prose.
fn share_out(bins: Vec<Bin>, capacity: Capacity) -> Vec<Group> {
    let totals = bins
        .iter()
        .map(|bin| bin.whole.shares(capacity))
        .fold([0.0, 0.0], |sum, shares| [sum[0] + shares[0], sum[1] + shares[1]]);
    let binding = usize::from(totals[1] > totals[0]);
    let mut excess = bins.len().saturating_sub((totals[binding].ceil() * FEW_ENOUGH).ceil() as usize);
    let mut order: Vec<usize> = (0..bins.len()).collect();
    order.sort_by_key(|&at| {
        bins[at]
            .whole
            .shares(capacity)
            .map(|share| (share * 16.0) as u32)
            .iter()
            .enumerate()
            .map(|(limit, share)| share * if limit == binding { 1 } else { 2 })
            .sum::<u32>()
    });
    let mut bins: Vec<Option<Bin>> = bins.into_iter().map(Some).collect();
    for at in order {
        if excess == 0 {
            break;
        }
        let Some(mut bin) = bins[at].take() else { continue };
        bin.members.sort_by(|a, b| b.fullness(capacity).total_cmp(&a.fullness(capacity)));
        // Nothing moves unless all of it can.
        let (mut grown, mut moves) = (BTreeMap::<usize, Group>::new(), Vec::new());
        let nearest =
            (1..=MOST_TRIED / 2).flat_map(|distance| [at.checked_sub(distance), Some(at + distance)]).flatten();
        for member in &bin.members {
            let host = |host: usize| grown.get(&host).or(Some(&bins.get(host)?.as_ref()?.whole));
            let Some((to, whole)) =
                nearest.clone().find_map(|to| Some((to, host(to).filter(|whole| whole.fits_with(member, capacity))?)))
            else {
                break;
            };
            let mut whole = whole.clone();
            whole.absorb(member.clone());
            grown.insert(to, whole);
            moves.push(to);
        }
        if moves.len() < bin.members.len() {
            bins[at] = Some(bin);
            continue;
        }
        for (member, to) in bin.members.into_iter().zip(moves) {
            bins[to].as_mut().expect("a host is live").absorb(member.into());
        }
        excess -= 1;
    }
    bins.into_iter().flatten().map(|bin| bin.whole).collect()
}
