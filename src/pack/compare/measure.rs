//! Measures how well a partition keeps to the limits, and keeps together the code that belongs together.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Division;
use super::partition::Partition;
use crate::base::id::{DefinitionId, FileId};
use crate::index::{Links, TreeIndex};
use crate::pack::request::Limits;
use crate::syntax::Kind;

/// A piece's use of a definition that is in another file and in another piece.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct OutsideUse {
    pub piece: usize,
    pub definition: DefinitionId,
}

/// What became of the definitions that one file uses from others.
struct FileImports {
    /// How many there are.
    total: usize,
    /// How many the file uses at least once in the piece that holds them.
    kept: usize,
    /// The uses in any other piece. One may come several times.
    outside: Vec<OutsideUse>,
}

/// `listed` has the uses whose signatures their pieces show.
pub(super) fn measure(
    index: &TreeIndex,
    links: &Links,
    partition: &Partition,
    limits: Limits,
    listed: &FxHashSet<OutsideUse>,
) -> Division {
    let files = partition.files();
    let imports: Vec<FileImports> = files.par_iter().map(|&file| imports_of(index, links, partition, file)).collect();
    let all_imports = imports.iter().map(|file| file.total).sum();
    let kept_imports = imports.iter().map(|file| file.kept).sum();
    let outside: FxHashSet<&OutsideUse> = imports.iter().flat_map(|file| &file.outside).collect();
    let listed_outside = outside.iter().filter(|&&outside_use| listed.contains(outside_use)).count();

    let sizes = &partition.sizes;
    Division {
        pieces: sizes.len(),
        tokens: sizes.iter().map(|size| size.tokens).sum(),
        over_tokens: sizes.iter().filter(|size| size.tokens > limits.tokens).count(),
        over_tools: sizes.iter().filter(|size| size.tools > limits.tools).count(),
        definitions_cut: files.par_iter().map(|&file| functions_cut(index, partition, file)).sum(),
        imports_kept: share(kept_imports, all_imports),
        outside_declared: share(listed_outside, outside.len()),
    }
}

fn imports_of(index: &TreeIndex, links: &Links, partition: &Partition, file: FileId) -> FileImports {
    let outline = index.outline(file);
    let mut is_kept: FxHashMap<DefinitionId, bool> = FxHashMap::default();
    let mut outside = Vec::new();
    for group in outline.groups_overlapping(outline.lines()) {
        let Some(using_piece) = partition.piece_of(file, group.lines.start) else { continue };
        let used = outline.symbols_on(group.lines).into_iter().filter_map(|symbol| links.definition_of(file, symbol));
        for id in used.filter(|id| id.file != file) {
            let Some(defining_piece) = partition.piece_of(id.file, index.definition(id).name_line) else { continue };
            *is_kept.entry(id).or_default() |= using_piece == defining_piece;
            if using_piece != defining_piece {
                outside.push(OutsideUse { piece: using_piece, definition: id });
            }
        }
    }
    FileImports { total: is_kept.len(), kept: is_kept.values().filter(|&&kept| kept).count(), outside }
}

/// The number of a file's functions that end in another piece than the one with their header.
fn functions_cut(index: &TreeIndex, partition: &Partition, file: FileId) -> usize {
    let mut count = 0;
    for function in index.outline(file).definitions.iter().filter(|definition| definition.kind == Kind::Function) {
        if partition.piece_of(file, function.header.start) != partition.piece_of(file, function.lines.end - 1) {
            count += 1;
        }
    }
    count
}

/// There is no share of nothing.
fn share(part: usize, whole: usize) -> Option<f64> {
    if whole == 0 { None } else { Some(part as f64 / whole as f64) }
}
