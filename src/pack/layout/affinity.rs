//! Weighs how strongly each piece depends on the pieces of other files.
//!
//! Only files of one section have an affinity, and only if their folders are near or one uses several names of the
//! other. A chunk then has one theme, and a package is not spread among the chunks of its users.

use rayon::prelude::*;

use super::piece::{Piece, PieceId};
use super::priced_excerpt::ExcerptsByFile;
use super::used_definitions::UsedDefinition;
use super::{ExcerptId, PricedExcerpt};
use crate::base::id::{FileId, Id, with_ids};
use crate::base::paths::folder_of;
use crate::index::{Links, TreeIndex};
use crate::syntax::Kind;

/// The weight of each function or type that a piece uses from another file.
const IMPORTED_NAME: f32 = 1.0;
/// A variable or a member from another file weighs less, because its entry in the list of uses says most about it.
const IMPORTED_DETAIL: f32 = 0.3;
/// The weight of importing a file, whether or not any of its names is used.
const IMPORTED_FILE: f32 = 0.02;
/// Folders are near if it takes at most this many steps up and down the tree to go from one to the other.
const MOST_STEPS_BETWEEN_FOLDERS: usize = 3;
/// The same for an import by itself.
const MOST_STEPS_FOR_IMPORT: usize = 2;
/// A piece that uses this many functions and types of a file has an affinity to it however far away it is.
const FEWEST_NAMES_FROM_AFAR: usize = 3;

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
            let Some(excerpt) = self.excerpt_in_section(piece, uses_of_file[0].id.file) else { continue };
            let name_count = uses_of_file.iter().filter(|used| !self.is_detail(used)).count();
            if name_count < FEWEST_NAMES_FROM_AFAR && self.steps_to(piece, excerpt) > MOST_STEPS_BETWEEN_FOLDERS {
                continue;
            }
            for used in uses_of_file {
                let definition = self.index.definition(used.id);
                let weight = if self.is_detail(used) { IMPORTED_DETAIL } else { IMPORTED_NAME };
                affinities.push(Affinity { from, to: self.piece_at_line(excerpt, definition.name_line), weight });
            }
        }
        // A file's imports are at its top, so its first piece stands for the file at both ends of an import.
        if from == self.first_pieces[piece.excerpt.index()]
            && let Some(file) = self.excerpts[piece.excerpt.index()].excerpt.id
        {
            for edge in &self.links.of(file).edges {
                if let Some(excerpt) = self.excerpt_in_section(piece, edge.to)
                    && self.steps_to(piece, excerpt) <= MOST_STEPS_FOR_IMPORT
                {
                    affinities.push(Affinity { from, to: self.first_pieces[excerpt.index()], weight: IMPORTED_FILE });
                }
            }
        }
        affinities
    }

    /// The excerpt of a file, if that is another than the piece's own and is in the same section.
    fn excerpt_in_section(&self, piece: &Piece, file: FileId) -> Option<ExcerptId> {
        let id = self.excerpts_by_file.get(file)?;
        let has_same_section = self.excerpts[id.index()].section == self.excerpts[piece.excerpt.index()].section;
        if id != piece.excerpt && has_same_section { Some(id) } else { None }
    }

    fn steps_to(&self, piece: &Piece, other: ExcerptId) -> usize {
        let folder = |excerpt: ExcerptId| folder_of(self.excerpts[excerpt.index()].path());
        steps_between(folder(piece.excerpt), folder(other))
    }

    /// A function or a type in a namespace is no detail, though it has a parent.
    fn is_detail(&self, used: &UsedDefinition) -> bool {
        let outline = self.index.outline(used.id.file);
        let definition = outline.definition(used.id.local);
        let is_member = definition.parent.is_some_and(|parent| outline.definition(parent).kind != Kind::Module);
        is_member || definition.kind == Kind::Variable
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
