//! Gathers what the page's scripts need to know of a pack.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::omitted::Omitted;
use crate::base::error::Result;
use crate::base::id::Id;
use crate::pack::RenderedPack;
use crate::pack::layout::{ChunkId, Part};
use crate::pack::manifest::Manifest;

/// `embedded_chunks` is the number of chunks whose text the page holds.
pub(super) fn report_data(pack: &RenderedPack<'_>, embedded_chunks: usize) -> Result<Value> {
    // The page shows the size of every file, packed or not.
    let tree_tokens = pack.index.overview()?.total_tokens();
    let omitted = Omitted::of(pack)?;
    // A dump holds all the code. Beside it, whatever a pack leaves out would look like a saving.
    let comparison = if omitted.is_empty() { Some(pack.compare()?) } else { None };
    Ok(json!({
        "project": pack.index.name(),
        "manifest": without_own_output(pack.manifest()),
        "partTokens": tokens_of_all_parts(pack)?,
        "partStarts": starts_of_all_parts(pack, embedded_chunks)?,
        "links": links(pack),
        "treeTokens": tree_tokens,
        "omitted": omitted,
        "comparison": comparison,
        "embedded": embedded_chunks,
    }))
}

/// The manifest without the skipped paths that are this run's own output. The walk finds those only once an earlier run
/// has written them, so listing them would make a second run's page differ from the first's.
fn without_own_output(manifest: &Manifest) -> Manifest {
    let mut manifest = manifest.clone();
    manifest.skipped.retain(|skip| !skip.is_this_run());
    manifest
}

/// For each chunk, the tokens of each of its parts.
fn tokens_of_all_parts(pack: &RenderedPack<'_>) -> Result<Vec<Vec<usize>>> {
    let mut by_chunk = Vec::with_capacity(pack.plan.chunks.len());
    for chunk in &pack.plan.chunks {
        let by_part: Result<Vec<usize>> = chunk.parts.iter().map(|part| part_tokens(pack, part)).collect();
        by_chunk.push(by_part?);
    }
    Ok(by_chunk)
}

/// For each of the first chunks, where each of its parts starts. JavaScript measures a string in UTF-16's units.
fn starts_of_all_parts(pack: &RenderedPack<'_>, chunk_count: usize) -> Result<Vec<Vec<usize>>> {
    let mut by_chunk = Vec::with_capacity(chunk_count);
    for id in ChunkId::all(chunk_count) {
        let chunk = pack.renderer.render(pack.index, &pack.plan, id)?;
        let mut starts = Vec::with_capacity(chunk.part_starts.len());
        let mut previous_start = 0;
        let mut units = 0;
        for start in chunk.part_starts {
            units += chunk.text[previous_start..start].encode_utf16().count();
            starts.push(units);
            previous_start = start;
        }
        by_chunk.push(starts);
    }
    Ok(by_chunk)
}

/// The tokens of a part's own code, as it is shown.
fn part_tokens(pack: &RenderedPack<'_>, part: &Part) -> Result<usize> {
    let priced = &pack.plan.excerpts[part.excerpt.index()];
    if let Some(fragment) = part.fragment {
        let text = pack.index.text(&priced.excerpt.file)?;
        return Ok(pack.index.encoding().count(text.slice(fragment)));
    }
    Ok(part.owned.iter().map(|&lines| priced.tokens(lines) as usize).sum())
}

/// The edges of the chunks' graph as the scripts read them. Each is the number of a chunk, the number of one that it
/// uses, and how many definitions it uses from there.
fn links(pack: &RenderedPack<'_>) -> Vec<[usize; 3]> {
    let numbers: BTreeMap<&String, usize> =
        pack.manifest().chunks.iter().map(|chunk| (&chunk.file, chunk.id)).collect();
    pack.graph().edges.iter().map(|edge| [numbers[&edge.from], numbers[&edge.to], edge.weight as usize]).collect()
}
