//! The files that do not fit one chunk, and where a pack cuts them.

use rustc_hash::FxHashMap;

use super::{OverLimit, Size, Split};
use crate::index::TreeIndex;
use crate::pack::manifest::Manifest;
use crate::pack::request::Limits;
use crate::syntax::Outline;

/// Where a run of a file's lines starts, and which chunk holds it. Both are counted from 1, as in a manifest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct PartStart {
    line: u32,
    chunk: usize,
}

pub(super) fn files_over_limit(index: &TreeIndex, manifest: &Manifest, file_sizes: &[Size]) -> Vec<OverLimit> {
    let starts_by_path = part_starts(manifest);
    let mut files = Vec::new();
    for size in file_sizes {
        let Some(file) = index.find(&size.path) else { continue };
        let Some(starts) = starts_by_path.get(size.path.as_str()) else { continue };
        // Every part but the first starts at a cut.
        let cuts = starts.get(1..).unwrap_or_default();
        let passes = passed_limits(size, cuts, manifest.limits);
        if passes.is_empty() {
            continue;
        }
        let splits = cuts.iter().map(|&cut| describe_cut(index.outline(file), cut)).collect();
        files.push(OverLimit { size: size.clone(), passes, splits });
    }
    files
}

/// The starts of each file's parts, in the order of their lines.
fn part_starts(manifest: &Manifest) -> FxHashMap<&str, Vec<PartStart>> {
    let mut by_path: FxHashMap<&str, Vec<PartStart>> = FxHashMap::default();
    for chunk in &manifest.chunks {
        for part in &chunk.parts {
            let starts = by_path.entry(&part.path).or_default();
            for &[first_line, _] in &part.lines {
                starts.push(PartStart { line: first_line, chunk: chunk.id });
            }
        }
    }
    for starts in by_path.values_mut() {
        starts.sort_unstable();
    }
    by_path
}

/// The names of the limits that a file is over.
fn passed_limits(size: &Size, cuts: &[PartStart], limits: Limits) -> Vec<&'static str> {
    let has_too_many_tools = size.tools > limits.tools;
    // A file just under the token limit passes it once it is framed. Then a cut that its tools do not explain shows it.
    let is_cut_for_tokens = !cuts.is_empty() && !has_too_many_tools;
    let mut passed = Vec::new();
    if size.tokens > limits.tokens || is_cut_for_tokens {
        passed.push("tokens");
    }
    if has_too_many_tools {
        passed.push("tools");
    }
    passed
}

fn describe_cut(outline: &Outline, cut: PartStart) -> Split {
    let innermost = outline.enclosing(cut.line - 1).next();
    Split { line: cut.line, chunk: cut.chunk, definition: innermost.map(|id| outline.qualified_name(id)) }
}
