//! Weighs how strongly each piece depends on the pieces of other files near it.
//!
//! Only files of one section and of nearby folders have an affinity. A chunk then has one theme, and a package is not
//! spread among the chunks of its users.

use rayon::prelude::*;

use super::piece::{Piece, PieceId};
use super::priced_excerpt::ExcerptsByFile;
use super::{ExcerptId, PricedExcerpt};
use crate::base::id::{FileId, Id, with_ids};
use crate::base::paths::folder_of;
use crate::index::{Links, TreeIndex};
use crate::syntax::Kind;

/// The weight of each function or type that a piece uses from another file.
const IMPORTED_NAME: f32 = 1.0;
/// A variable from another file weighs less, because its entry in the list of uses says most of what it holds.
const IMPORTED_VARIABLE: f32 = 0.3;
/// The weight of importing a file, whether or not any of its names is used.
const IMPORTED_FILE: f32 = 0.02;
/// Folders are near if it takes at most this many steps up and down the tree to go from one to the other.
const MOST_STEPS_BETWEEN_FOLDERS: usize = 2;

/// How strongly one piece depends on another.
pub(super) struct Affinity {
    pub from: PieceId,
    pub to: PieceId,
    pub weight: f32,
}

/// A pair of pieces may have several affinities, which add up.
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
        let piece = &self.pieces[from.index()];
        let mut affinities = Vec::new();
        for uses_of_file in piece.uses.chunk_by(|a, b| a.id.file == b.id.file) {
            let Some(excerpt) = self.near_excerpt(piece, uses_of_file[0].id.file) else { continue };
            for used in uses_of_file {
                let definition = self.index.definition(used.id);
                let weight = if definition.kind == Kind::Variable { IMPORTED_VARIABLE } else { IMPORTED_NAME };
                affinities.push(Affinity { from, to: self.piece_at_line(excerpt, definition.name_line), weight });
            }
        }
        // A file's imports are at its top, so its first piece stands for the file at both ends of an import.
        if from == self.first_pieces[piece.excerpt.index()]
            && let Some(file) = self.excerpts[piece.excerpt.index()].excerpt.id
        {
            for excerpt in self.links.of(file).edges.iter().filter_map(|edge| self.near_excerpt(piece, edge.to)) {
                affinities.push(Affinity { from, to: self.first_pieces[excerpt.index()], weight: IMPORTED_FILE });
            }
        }
        affinities
    }

    /// The excerpt of a file, if that is another than the piece's own, in the same section and near it.
    fn near_excerpt(&self, piece: &Piece, file: FileId) -> Option<ExcerptId> {
        let id = self.excerpts_by_file.get(file)?;
        let own = &self.excerpts[piece.excerpt.index()];
        let other = &self.excerpts[id.index()];
        let is_near = id != piece.excerpt
            && own.section == other.section
            && steps_between(folder_of(own.path()), folder_of(other.path())) <= MOST_STEPS_BETWEEN_FOLDERS;
        if is_near { Some(id) } else { None }
    }

    /// The excerpt's first piece that ends after this line, or else its last.
    fn piece_at_line(&self, excerpt: ExcerptId, line: u32) -> PieceId {
        let positions = self.first_pieces[excerpt.index()].index()..self.first_pieces[excerpt.index() + 1].index();
        let ended_before = self.pieces[positions.clone()].partition_point(|piece| ends_before(piece, line));
        PieceId::new((positions.start + ended_before).min(positions.end - 1))
    }
}

fn ends_before(piece: &Piece, line: u32) -> bool {
    piece.spans.last().is_some_and(|span| span.end <= line)
}

/// The number of steps up and down the tree from one folder to another.
fn steps_between(one: &str, other: &str) -> usize {
    let names = |folder| str::split_terminator(folder, '/');
    let shared = names(one).zip(names(other)).take_while(|(a, b)| a == b).count();
    names(one).count() + names(other).count() - 2 * shared
}
