//! Checks a saved pack against its manifest, its limits and today's sources.

use std::path::Path;

use rayon::prelude::*;

use super::fault::{Fault, FileFault};
use super::source_tree::{SourceHashes, SourceTree};
use super::{INDEX_PAGE, chunk_file};
use crate::base::tokens::Encoding;
use crate::input::source::read_path;
use crate::input::walk::own::MANIFEST;
use crate::pack::manifest::{ChunkEntry, Manifest};

/// The faults of the chunks in their order, then those of the index page and the manifest, and then those of sources.
pub(super) fn faults_of_pack(folder: &Path, manifest: &Manifest) -> Vec<FileFault> {
    let sources = SourceTree::new(folder, manifest);
    let hashes = sources.current_hashes(&manifest.chunks);
    let tokenizer_fault = fault_of_tokenizer(manifest);
    let counter = if tokenizer_fault.is_none() { Some(manifest.encoding) } else { None };
    let chunks = manifest.chunks.par_iter();
    let mut faults: Vec<FileFault> =
        chunks.flat_map_iter(|chunk| faults_of_chunk(folder, manifest, counter, chunk, &hashes)).collect();
    if let Some(fault) = fault_of_index_page(folder, manifest, counter) {
        faults.push(FileFault::new(INDEX_PAGE, fault));
    }
    if let Some(fault) = tokenizer_fault {
        faults.push(FileFault::new(MANIFEST, fault));
    }
    if let Some(budget) = manifest.budget
        && let Some(fault) = over_limit(manifest.tokens(), "tokens in all", budget)
    {
        faults.push(FileFault::new(MANIFEST, fault));
    }
    // The scope is the options that chose the files, such as `--include`. Only a pack of a whole folder records it, and
    // only such a pack should hold every file that it chooses.
    if manifest.scope.is_some() {
        faults.extend(changes_of_scope(&sources, &hashes));
    }
    faults
}

fn fault_of_tokenizer(manifest: &Manifest) -> Option<Fault> {
    let Encoding::File(tokenizer) = manifest.encoding else { return None };
    let error = tokenizer.load().err()?;
    Some(Fault::NoTokenizer { cause: error.to_string() })
}

/// `counter` is the manifest's encoding, unless that cannot be used.
fn faults_of_chunk(
    folder: &Path,
    manifest: &Manifest,
    counter: Option<Encoding>,
    chunk: &ChunkEntry,
    hashes: &SourceHashes<'_>,
) -> Vec<FileFault> {
    let mut faults = Vec::new();
    if let Some(fault) = fault_of_text(folder, manifest, counter, chunk) {
        faults.push(fault);
    }
    if let Some(fault) = over_limit(chunk.tools, "tools", manifest.limits.tools) {
        faults.push(fault);
    }
    faults.extend(hashes.changes_in(chunk));
    faults.into_iter().map(|fault| FileFault::new(&chunk.file, fault)).collect()
}

/// Reads a chunk and counts its tokens again.
fn fault_of_text(folder: &Path, manifest: &Manifest, counter: Option<Encoding>, chunk: &ChunkEntry) -> Option<Fault> {
    let text = match chunk_file::read(folder, manifest, chunk) {
        Ok(text) => text,
        Err(fault) => return Some(fault),
    };
    let tokens = counter?.count(&text);
    if tokens != chunk.tokens {
        return Some(Fault::Miscounted { tokens, stated: chunk.tokens });
    }
    over_limit(tokens, "tokens", manifest.limits.tokens)
}

/// The index page, `index.md`, may be sent to a model too, so it has the same limit as a chunk.
fn fault_of_index_page(folder: &Path, manifest: &Manifest, counter: Option<Encoding>) -> Option<Fault> {
    let Ok(bytes) = read_path(&folder.join(INDEX_PAGE)) else {
        return Some(Fault::Missing);
    };
    let tokens = counter?.count(&String::from_utf8_lossy(&bytes));
    over_limit(tokens, "tokens", manifest.limits.tokens)
}

/// The files that a new pack would add, and then those that it would leave out.
fn changes_of_scope(sources: &SourceTree<'_>, hashes: &SourceHashes<'_>) -> Vec<FileFault> {
    let mut faults = Vec::new();
    for file in sources.new_files(|path| hashes.is_packed(path)) {
        faults.push(FileFault::new(&file.path, Fault::New));
    }
    for path in hashes.existing_paths() {
        if sources.find_listed(path).is_none() {
            faults.push(FileFault::new(path, Fault::LeftOut));
        }
    }
    faults
}

fn over_limit(count: usize, unit: &'static str, limit: usize) -> Option<Fault> {
    if count > limit { Some(Fault::OverLimit { count, unit, limit }) } else { None }
}
