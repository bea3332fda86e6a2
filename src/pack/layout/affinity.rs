//! Weighs how strongly each piece depends on each other one.
//!
//! The result is a weighted directed graph. Clustering ignores its directions, and the order of the chunks follows
//! them.

use std::ops::Range;

use rayon::prelude::*;

use super::piece::{Piece, PieceId};
use super::priced_excerpt::ExcerptsByFile;
use super::{ExcerptId, PricedExcerpt};
use crate::base::id::{Id, with_ids};
use crate::index::{Links, TreeIndex};
use crate::syntax::Kind;

/// The weight of each function or type that a piece uses from another file.
const IMPORTED_NAME: f32 = 1.0;
/// A variable from another file weighs less, because its entry in the list of uses says most of what it holds.
const IMPORTED_VARIABLE: f32 = 0.3;
/// The weight of each name that a piece uses from another piece of its own file.
const NAME_IN_SAME_FILE: f32 = 0.08;
/// The weight of following another piece of the same file, which keeps a split file in few chunks and in order.
const PREVIOUS_IN_FILE: f32 = 0.25;
/// The weight of importing a file, whether or not any of its names is used.
const IMPORTED_FILE: f32 = 0.02;

/// How strongly one piece depends on another.
pub(super) struct Affinity {
    pub from: PieceId,
    pub to: PieceId,
    pub weight: f32,
}

/// At most one affinity for each ordered pair of different pieces, sorted by the pair.
pub(super) fn affinities(
    index: &TreeIndex,
    links: &Links,
    excerpts: &[PricedExcerpt],
    excerpts_by_file: &ExcerptsByFile,
    pieces: &[Piece],
) -> Vec<Affinity> {
    let mut first_pieces = vec![PieceId::new(pieces.len()); excerpts.len() + 1];
    for (id, piece) in with_ids(pieces).rev() {
        first_pieces[piece.excerpt.index()] = id;
    }
    let finder = AffinityFinder { index, links, excerpts, excerpts_by_file, pieces, first_pieces };
    (0..pieces.len()).into_par_iter().flat_map_iter(|position| finder.affinities_of(PieceId::new(position))).collect()
}

struct AffinityFinder<'a> {
    index: &'a TreeIndex,
    links: &'a Links,
    excerpts: &'a [PricedExcerpt],
    excerpts_by_file: &'a ExcerptsByFile,
    pieces: &'a [Piece],
    /// The first piece of each excerpt, and last the end of the pieces.
    first_pieces: Vec<PieceId>,
}

impl AffinityFinder<'_> {
    fn affinities_of(&self, from: PieceId) -> Vec<Affinity> {
        let mut affinities = Vec::new();
        self.add_used_names(from, &mut affinities);
        // A file's imports are at its top, so its first piece stands for the file at both ends of an import.
        if from == self.first_piece(self.pieces[from.index()].excerpt) {
            self.add_imported_files(from, &mut affinities);
        } else {
            affinities.push(Affinity { from, to: PieceId::new(from.index() - 1), weight: PREVIOUS_IN_FILE });
        }
        affinities.retain(|affinity| affinity.to != from);
        sum_by_target(&mut affinities);
        affinities
    }

    fn add_used_names(&self, from: PieceId, affinities: &mut Vec<Affinity>) {
        let piece = &self.pieces[from.index()];
        for used in &piece.uses {
            let Some(excerpt) = self.excerpts_by_file.get(used.id.file) else { continue };
            let definition = self.index.definition(used.id);
            let weight = if excerpt == piece.excerpt {
                NAME_IN_SAME_FILE
            } else if definition.kind == Kind::Variable {
                IMPORTED_VARIABLE
            } else {
                IMPORTED_NAME
            };
            affinities.push(Affinity { from, to: self.piece_at_line(excerpt, definition.name_line), weight });
        }
    }

    fn add_imported_files(&self, from: PieceId, affinities: &mut Vec<Affinity>) {
        let piece = &self.pieces[from.index()];
        let Some(file) = self.excerpts[piece.excerpt.index()].excerpt.id else { return };
        for edge in &self.links.of(file).edges {
            if let Some(excerpt) = self.excerpts_by_file.get(edge.to) {
                affinities.push(Affinity { from, to: self.first_piece(excerpt), weight: IMPORTED_FILE });
            }
        }
    }

    fn first_piece(&self, excerpt: ExcerptId) -> PieceId {
        self.first_pieces[excerpt.index()]
    }

    /// The positions of an excerpt's pieces.
    fn pieces_of(&self, excerpt: ExcerptId) -> Range<usize> {
        self.first_pieces[excerpt.index()].index()..self.first_pieces[excerpt.index() + 1].index()
    }

    /// The excerpt's first piece that ends after this line, or else its last.
    fn piece_at_line(&self, excerpt: ExcerptId, line: u32) -> PieceId {
        let positions = self.pieces_of(excerpt);
        let ended_before = self.pieces[positions.clone()].partition_point(|piece| ends_before(piece, line));
        PieceId::new((positions.start + ended_before).min(positions.end - 1))
    }
}

fn ends_before(piece: &Piece, line: u32) -> bool {
    piece.spans.last().is_some_and(|span| span.end <= line)
}

/// Leaves one affinity for each target, with the sum of the weights that it had.
fn sum_by_target(affinities: &mut Vec<Affinity>) {
    affinities.sort_by_key(|affinity| affinity.to);
    affinities.dedup_by(|next, kept| {
        let has_same_target = next.to == kept.to;
        if has_same_target {
            kept.weight += next.weight;
        }
        has_same_target
    });
}
