//! Puts picks in the order in which the greedy method for the knapsack problem takes its items: by worth per cost.
//!
//! A file's first pick also costs the file's heading and imports. That cost is spread over as many of the file's best
//! picks as gives them the highest chance per token together, and they then come together. So a file with several fair
//! matches goes before one with a single match that is slightly better, and a pack has fewer files.

use std::collections::BTreeMap;

use super::Pick;
use crate::base::id::FileId;
use crate::index::TreeIndex;
use crate::pack::estimates;
use crate::pack::select::{Candidate, Extent};

/// About this share of a file's imports is repeated for its first few picks, up to [`MOST_IMPORT_TOKENS`].
const SHARE_OF_IMPORTS: f32 = 0.35;
const MOST_IMPORT_TOKENS: f32 = 120.0;
/// A part of a function comes with a signature, some conditions, and a gap after each.
const TOKENS_AROUND_PART: u32 = 70;
/// A pick of this many tokens costs as many. Cost grows only by this power of the tokens, so that a large function which
/// ranks high is not crowded out by dozens of small ones that rank low.
const USUAL_TOKENS: f32 = 100.0;
const POWER_OF_TOKENS: f32 = 0.7;

struct PricedPick {
    pick: Pick,
    cost: f32,
    chance_per_token: f32,
}

pub(super) fn by_chance_per_token(index: &TreeIndex, picks: Vec<Pick>) -> Vec<Candidate> {
    let mut by_file: BTreeMap<FileId, Vec<PricedPick>> = BTreeMap::new();
    for pick in picks {
        let Candidate { file, lines, extent, .. } = pick.candidate;
        let around = if extent == Extent::UnderConditions { TOKENS_AROUND_PART } else { estimates::GAP };
        let size = (index.outline(file).tokens(lines) + around) as f32 / USUAL_TOKENS;
        let cost = USUAL_TOKENS * size.powf(POWER_OF_TOKENS);
        by_file.entry(file).or_default().push(PricedPick { pick, cost, chance_per_token: pick.chance / cost });
    }
    let mut all = Vec::new();
    for (file, mut picks) in by_file {
        sort_best_first(&mut picks);
        // What cannot stand alone waits for the file's first pick that can.
        let can_stand_alone = |priced: &PricedPick| priced.pick.candidate.extent != Extent::BesideOthers;
        let Some(first) = picks.iter().position(can_stand_alone) else { continue };
        picks[..=first].rotate_right(1);
        spread_opening_cost(&mut picks, opening_tokens(index, file));
        all.extend(picks);
    }
    sort_best_first(&mut all);
    all.into_iter().map(|priced| priced.pick.candidate).collect()
}

/// The sort is stable, which keeps the picks that share a cost together and in order.
fn sort_best_first(picks: &mut [PricedPick]) {
    picks.sort_by(|a, b| b.chance_per_token.total_cmp(&a.chance_per_token));
}

fn spread_opening_cost(picks: &mut [PricedPick], opening_tokens: f32) {
    let mut chance = 0.0;
    let mut cost = opening_tokens;
    let mut best_together = 0.0;
    let mut count_together = 0;
    for (position, priced) in picks.iter().enumerate() {
        chance += priced.pick.chance;
        cost += priced.cost;
        if chance / cost > best_together {
            best_together = chance / cost;
            count_together = position + 1;
        }
    }
    for priced in &mut picks[..count_together] {
        priced.chance_per_token = best_together;
    }
}

fn opening_tokens(index: &TreeIndex, file: FileId) -> f32 {
    let outline = index.outline(file);
    let statements = outline.imports.chunk_by(|a, b| a.statement == b.statement);
    let import_tokens: u32 = statements.map(|imports| outline.tokens(imports[0].statement)).sum();
    let frame = estimates::part_frame(index.file(file).path()) as f32;
    frame + (import_tokens as f32 * SHARE_OF_IMPORTS).min(MOST_IMPORT_TOKENS)
}
