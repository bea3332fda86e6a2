//! Measures a pack beside a raw dump of the same files, for `codebale bench`. A dump is the files' text, one after
//! another.
//!
//! In this module a piece is a chunk of the pack, or what a cut of the dump gives in its place. It is not the piece of
//! an excerpt that `layout` works with.
//!
//! A pack and a dump are both reduced to a `Partition`, which says only which lines are in which piece. The same
//! measures are then taken of each.

mod dump;
mod measure;
mod partition;

use rustc_hash::FxHashSet;
use serde::Serialize;

use self::dump::{DumpCuts, dump};
use self::measure::{OutsideUse, measure};
use self::partition::{Partition, PieceSize};
use super::RenderedPack;
use super::request::Limits;
use crate::base::error::Result;
use crate::base::id::FileId;

/// The measures of one way of dividing the files into pieces, such as the chunks of a pack.
#[derive(Debug, Serialize)]
pub struct Division {
    /// The number of pieces.
    pub pieces: usize,
    /// The tokens of them all.
    pub tokens: usize,
    /// Pieces over the token limit.
    pub over_tokens: usize,
    /// Pieces over the tool limit.
    pub over_tools: usize,
    /// Functions that are in more than one piece.
    pub definitions_cut: usize,
    /// Of the definitions that each file uses from other files, the share that it uses at least once in the piece that
    /// holds the definition. It is `None` if no file uses another.
    pub imports_kept: Option<f64>,
    /// Of the definitions that each piece uses from other files in other pieces, the share whose signature it lists. A
    /// name that codebale could not resolve is not counted. It is `None` if there is no such use.
    pub outside_declared: Option<f64>,
}

/// A pack, and a raw dump of the same files with each one's path above it.
#[derive(Debug, Serialize)]
pub struct Comparison {
    /// The limits that all are held against.
    pub limits: Limits,
    /// The dump in one piece.
    pub whole_dump: Division,
    /// The dump in path order, cut at the line that would pass the token limit.
    pub cut_by_tokens: Division,
    /// The dump in path order, with files whole where they fit, and cut at both limits.
    pub path_order: Division,
    /// The pack.
    pub pack: Division,
}

pub(super) fn compare(pack: &RenderedPack<'_>) -> Result<Comparison> {
    let index = pack.index;
    let links = index.links_of_whole_tree()?;
    let limits = pack.manifest.limits;
    let mut files: Vec<FileId> = pack.files().collect();
    files.sort_unstable();
    // A dump has no lists of uses.
    let none_listed = FxHashSet::default();
    Ok(Comparison {
        limits,
        whole_dump: measure(index, links, &dump(index, &files, DumpCuts::Never), limits, &none_listed),
        cut_by_tokens: measure(
            index,
            links,
            &dump(index, &files, DumpCuts::AtTokens(limits.tokens)),
            limits,
            &none_listed,
        ),
        path_order: measure(index, links, &dump(index, &files, DumpCuts::BetweenFiles(limits)), limits, &none_listed),
        pack: measure(index, links, &partition_of(pack), limits, &listed_uses(pack)),
    })
}

/// A pack's pieces are its chunks.
fn partition_of(pack: &RenderedPack<'_>) -> Partition {
    let mut partition = Partition::default();
    for (piece, (chunk, entry)) in pack.plan.chunks.iter().zip(&pack.manifest.chunks).enumerate() {
        partition.sizes.push(PieceSize { tokens: entry.tokens, tools: entry.tools });
        for part in &chunk.parts {
            // An excerpt that is not a file of the tree, such as a patch, has no id and is in no dump.
            let Some(file) = pack.plan.excerpt(part.excerpt).id else { continue };
            partition.add_file(file);
            // Lines that a part only repeats, such as imports, count for the chunk that owns them.
            for lines in &part.owned {
                partition.start_run(file, lines.start, piece);
            }
        }
    }
    partition
}

/// The uses that the chunks had room to list.
fn listed_uses(pack: &RenderedPack<'_>) -> FxHashSet<OutsideUse> {
    let mut listed = FxHashSet::default();
    for (piece, (planned, rendered)) in pack.plan.chunks.iter().zip(&pack.chunks).enumerate() {
        for &definition in &planned.uses[..rendered.listed_uses] {
            listed.insert(OutsideUse { piece, definition });
        }
    }
    listed
}
