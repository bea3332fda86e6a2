//! What one chunk holds, and how that is made from the pieces that were assigned to it.

use std::cmp::Reverse;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::cluster::Cluster;
use super::piece::Piece;
use super::placement::Placement;
use super::slug::{ChunkName, name_of_chunk};
use super::{ExcerptId, PricedExcerpt};
use crate::base::id::{DefinitionId, Id, id_type};
use crate::base::span::{ByteSpan, LineSpan};
use crate::index::TreeIndex;
use crate::pack::select::{Excerpt, Repeat};

id_type!(
    /// A chunk's position in its pack, counted from 0.
    pub(crate) ChunkId
);

impl ChunkId {
    /// The number that a reader knows the chunk by, counted from 1.
    pub fn number(self) -> usize {
        self.index() + 1
    }
}

/// A chunk before it is rendered.
pub(crate) struct PlannedChunk {
    pub parts: Vec<Part>,
    /// The exact number of tools that it shows.
    pub tools: u32,
    /// The definitions that it uses and does not show, most used first.
    pub uses: Vec<DefinitionId>,
    pub name: ChunkName,
}

/// What a chunk holds of one file.
pub(crate) struct Part {
    pub excerpt: ExcerptId,
    /// The lines that belong to this chunk, in order and apart.
    pub owned: Vec<LineSpan>,
    /// If the part is less than one line, its bytes.
    pub fragment: Option<ByteSpan>,
    /// The other lines that it shows as context, in order.
    pub repeats: Vec<Repeat>,
}

impl Part {
    /// Whether the part owns every line of its file.
    pub fn is_whole(&self, excerpt: &Excerpt) -> bool {
        self.fragment.is_none() && self.owned.iter().all(|&span| span == excerpt.outline().lines())
    }

    /// The lines that it owns, and then those that it repeats.
    pub fn shown_lines(&self) -> impl Iterator<Item = LineSpan> {
        self.owned.iter().copied().chain(self.repeats.iter().map(|repeat| repeat.lines))
    }
}

/// Makes a chunk of each cluster, in parallel.
pub(super) fn chunks_of(
    index: &TreeIndex,
    clusters: Vec<Cluster>,
    pieces: &[Piece],
    excerpts: &[PricedExcerpt],
    placement: &Placement,
) -> Vec<PlannedChunk> {
    let builder = ChunkBuilder { index, pieces, excerpts, placement };
    let numbered = clusters.into_par_iter().enumerate();
    numbered.map(|(position, cluster)| builder.build(ChunkId::new(position), cluster)).collect()
}

struct ChunkBuilder<'a> {
    index: &'a TreeIndex,
    pieces: &'a [Piece],
    excerpts: &'a [PricedExcerpt],
    placement: &'a Placement,
}

impl ChunkBuilder<'_> {
    fn build(&self, id: ChunkId, mut cluster: Cluster) -> PlannedChunk {
        // Within a file, the whole lines come first and the fragments last.
        cluster.pieces.sort_unstable_by_key(|&piece_id| {
            let piece = &self.pieces[piece_id.index()];
            (piece.excerpt, piece.fragment, piece_id)
        });
        let pieces: Vec<&Piece> = cluster.pieces.iter().map(|piece| &self.pieces[piece.index()]).collect();

        let mut parts = Vec::new();
        let mut tools = 0;
        for pieces_of_part in pieces.chunk_by(|a, b| share_a_part(a, b)) {
            let part = part_of(pieces_of_part);
            tools += match part.fragment {
                Some(_) => pieces_of_part[0].own.tools,
                None => self.tools_on_shown_lines(&part),
            };
            parts.push(part);
        }
        let uses = self.uses(id, &pieces, &parts);
        PlannedChunk { parts, tools, uses, name: name_of_chunk(&pieces, self.excerpts) }
    }

    fn tools_on_shown_lines(&self, part: &Part) -> u32 {
        let excerpt = &self.excerpts[part.excerpt.index()];
        part.shown_lines().map(|lines| excerpt.tool_count(lines)).sum()
    }

    /// The definitions that the pieces use and that the chunk does not show, most used first.
    fn uses(&self, chunk: ChunkId, pieces: &[&Piece], parts: &[Part]) -> Vec<DefinitionId> {
        let mut counts: FxHashMap<DefinitionId, u32> = FxHashMap::default();
        for used in pieces.iter().flat_map(|piece| &piece.uses) {
            *counts.entry(used.id).or_default() += used.count;
        }
        let mut uses = Vec::new();
        for &id in counts.keys() {
            let is_owned = self.placement.chunk_defining(self.index, id) == Some(chunk);
            if !is_owned && !self.is_repeated(id, parts) {
                uses.push(id);
            }
        }
        uses.sort_unstable_by_key(|id| (Reverse(counts[id]), *id));
        uses
    }

    /// Whether one of the parts repeats the line of a definition's name.
    fn is_repeated(&self, id: DefinitionId, parts: &[Part]) -> bool {
        let parts_of_file = parts.iter().filter(|part| self.excerpts[part.excerpt.index()].excerpt.id == Some(id.file));
        let mut repeats = parts_of_file.flat_map(|part| &part.repeats);
        repeats.any(|repeat| repeat.lines.contains(self.index.definition(id).name_line))
    }
}

/// All the whole lines that a chunk has of one file make one part, so that their context is shown once, as it was
/// priced. Each fragment of a line is a part of its own.
fn share_a_part(a: &Piece, b: &Piece) -> bool {
    a.excerpt == b.excerpt && a.fragment.is_none() && b.fragment.is_none()
}

fn part_of(pieces: &[&Piece]) -> Part {
    let owned = LineSpan::union(pieces.iter().flat_map(|piece| &piece.spans).copied().collect());
    let mut repeats: Vec<Repeat> = pieces.iter().flat_map(|piece| &piece.repeats).copied().collect();
    // What one piece repeats, another piece of the part may own.
    repeats.retain(|repeat| repeat.lines.first_overlap(&owned).is_none());
    join_overlapping(&mut repeats);
    Part { excerpt: pieces[0].excerpt, owned, fragment: pieces[0].fragment, repeats }
}

/// Sorts the repeats and joins those that overlap, so that no line is shown twice.
fn join_overlapping(repeats: &mut Vec<Repeat>) {
    repeats.sort_unstable();
    repeats.dedup_by(|next, kept| {
        let overlaps = next.lines.overlaps(kept.lines);
        if overlaps {
            kept.lines.end = kept.lines.end.max(next.lines.end);
        }
        overlaps
    });
}
