//! A set of pieces that will share a chunk, and whether two such sets fit in one.

use super::ExcerptId;
use super::load::{Capacity, Load, SharedLoad, SharedLoads};
use super::piece::{Piece, PieceId};
use crate::base::id::DefinitionId;
use crate::base::span::LineSpan;
use crate::index::TreeIndex;
use crate::pack::estimates;

/// A cluster's tokens are rounded up to a step of one in this many of a chunk, so that a small edit to a file seldom
/// changes a decision about it.
const FULLNESS_STEPS: f32 = 32.0;

/// Pieces that will share a chunk. A cluster can take less than its pieces do apart, because of what they share.
#[derive(Clone)]
pub(super) struct Cluster {
    /// In the order in which they joined. There is always at least one.
    pub pieces: Vec<PieceId>,
    /// The first piece that it got of a file that is split, if it has any.
    piece_of_split_file: Option<PieceId>,
    /// What the pieces take without anything that they could share.
    own: Load,
    /// The frames, gap marks and repeated lines, which pieces of one file share.
    context: SharedLoads<ContextKey>,
    /// The entries of the list of uses, which any pieces can share.
    uses: SharedLoads<DefinitionId>,
}

/// The key of one of a [`Piece`]'s shared loads, made unique across files.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct ContextKey {
    excerpt: ExcerptId,
    lines: LineSpan,
}

impl Cluster {
    /// The cluster that holds only this piece.
    pub fn singleton(index: &TreeIndex, id: PieceId, piece: &Piece, is_of_split_file: bool) -> Self {
        let mut context = Vec::with_capacity(piece.shared.len());
        for shared in &piece.shared {
            let key = ContextKey { excerpt: piece.excerpt, lines: shared.key };
            context.push(SharedLoad { key, load: shared.load });
        }
        let mut uses = Vec::with_capacity(piece.uses.len());
        for used in &piece.uses {
            let tokens = index.definition(used.id).signature_tokens + estimates::USES_ENTRY_WITH_FILE;
            uses.push(SharedLoad { key: used.id, load: Load::of_tokens(tokens) });
        }
        Self {
            pieces: vec![id],
            piece_of_split_file: is_of_split_file.then_some(id),
            own: piece.own,
            context: SharedLoads::new(context),
            uses: SharedLoads::new(uses),
        }
    }

    /// The cluster of all that these hold, for a pack of one chunk. Nothing is fitted to it, so it keeps no account of
    /// its load, which would take long for thousands of files.
    pub fn of_all(clusters: Vec<Self>) -> Option<Self> {
        let mut clusters = clusters.into_iter();
        let mut all = clusters.next()?;
        all.pieces.extend(clusters.flat_map(|cluster| cluster.pieces));
        Some(all)
    }

    /// The piece that the cluster began with.
    pub fn first_piece(&self) -> PieceId {
        self.pieces[0]
    }

    /// The piece whose place in the order the cluster takes. That is its stretch of a split file, or else its median.
    pub fn anchor(&self) -> PieceId {
        if let Some(piece) = self.piece_of_split_file {
            return piece;
        }
        let mut pieces = self.pieces.clone();
        *pieces.select_nth_unstable(self.pieces.len() / 2).1
    }

    /// Whether two clusters from anywhere in the order may share a chunk. Two stretches of split files may not, since
    /// the chunk could then not stand beside the other stretches of both.
    pub fn can_join(&self, other: &Self, capacity: Capacity) -> bool {
        let are_both_of_split_files = self.piece_of_split_file.is_some() && other.piece_of_split_file.is_some();
        !are_both_of_split_files && self.fits_with(other, capacity)
    }

    /// Whether the two clusters fit in one chunk with their list of uses. Only a piece that is alone in its chunk may
    /// crowd that list out.
    pub fn fits_with(&self, other: &Self, capacity: Capacity) -> bool {
        let own = self.own + other.own;

        // A union is at least as large as the larger set, and at most as large as both. These two bounds decide nearly
        // every case, and cost far less than the union does.
        let least_context = self.context.total().max_of_each(other.context.total());
        let least_uses = self.uses.total().max_of_each(other.uses.total());
        if !capacity.holds(own + least_context, least_uses) {
            return false;
        }
        let most_context = self.context.total() + other.context.total();
        let most_uses = self.uses.total() + other.uses.total();
        if capacity.holds(own + most_context, most_uses) {
            return true;
        }
        capacity.holds(own + self.context.total_of_union(&other.context), self.uses.total_of_union(&other.uses))
    }

    /// Adds the other cluster's pieces after this one's.
    pub fn merge(&mut self, other: Self) {
        self.pieces.extend(other.pieces);
        self.piece_of_split_file = self.piece_of_split_file.or(other.piece_of_split_file);
        self.own += other.own;
        self.context.merge(other.context);
        self.uses.merge(other.uses);
    }

    /// What its parts take, without its list of uses.
    pub fn load(&self) -> Load {
        self.own + self.context.total()
    }

    /// The share of a chunk that the cluster takes, by whichever limit it is nearer to.
    pub fn fullness(&self, capacity: Capacity) -> f32 {
        let utilisation = capacity.utilisation(self.load(), self.uses.total());
        let rounded_tokens = (utilisation.tokens * FULLNESS_STEPS).ceil() / FULLNESS_STEPS;
        rounded_tokens.max(utilisation.tools)
    }
}
