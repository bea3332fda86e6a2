//! What a map needs to know of the whole tree: how large each file is, and which definitions matter most.
//!
//! It takes every file's outline and links to work that out, so the cache keeps it for as long as no file changes.

use rayon::prelude::*;
use rkyv::{Archive, Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

use super::TreeIndex;
use super::cache::{CacheKey, Cached};
use super::unindexed::Look;
use crate::base::error::Result;
use crate::base::id::{DefinitionId, FileId, Id, with_ids};
use crate::base::warning::Warning;
use crate::syntax::{Kind, Outline};

/// The overview lists this many definitions, which is enough for a map of some tens of thousands of tokens.
const LISTED_DEFINITIONS: usize = 20_000;

#[derive(Archive, Serialize, Deserialize)]
pub(crate) struct Overview {
    /// By file. Those of bulk are estimates.
    tokens: Vec<u32>,
    tokens_without_bulk: u64,
    /// The files that a person should be warned of.
    files_with_warnings: Vec<FileId>,
    /// The files that define a function called `main`, in order.
    files_with_main: Vec<FileId>,
    /// Best first.
    most_important: Vec<DefinitionId>,
    /// The files outside the index that resolving the imports looked at. The overview holds only while they are alike.
    unindexed_looks: Vec<Look>,
}

impl Cached for Overview {
    const KIND: &str = "overview";
}

struct WeightedDefinition {
    id: DefinitionId,
    weight: f32,
}

impl Overview {
    pub(super) fn of(index: &TreeIndex) -> Result<Self> {
        let key = tree_key(index);
        if let Some(stored) = index.cache().get::<Self>(key)
            && index.unindexed.look_again(index, &stored.unindexed_looks)
        {
            return Ok(stored);
        }
        let files = index.files_without_bulk();
        index.load_many_outlines(files.iter().copied())?;
        let most_important = rank_definitions(index, &[], LISTED_DEFINITIONS)?;
        let tokens = tokens_by_file(index, &files)?;
        let overview = Self {
            tokens_without_bulk: files.iter().map(|file| u64::from(tokens[file.index()])).sum(),
            tokens,
            files_with_warnings: files.iter().copied().filter(|&file| index.file(file).warning().is_some()).collect(),
            files_with_main: files.iter().copied().filter(|&file| defines_main(index.outline(file))).collect(),
            most_important,
            unindexed_looks: index.unindexed.looks(),
        };
        index.check_unchanged()?;
        index.cache().put_all([(key, &overview)]);
        Ok(overview)
    }

    pub fn tokens_of(&self, file: FileId) -> u32 {
        self.tokens[file.index()]
    }

    pub fn has_main_function(&self, file: FileId) -> bool {
        self.files_with_main.binary_search(&file).is_ok()
    }

    /// The tokens of all the files that are not bulk.
    pub fn total_tokens(&self) -> usize {
        self.tokens_without_bulk as usize
    }

    /// What a person should be told about what any file holds.
    pub fn warnings(&self, index: &TreeIndex) -> Vec<Warning> {
        index.file_warnings(self.files_with_warnings.iter().copied())
    }
}

fn tokens_by_file(index: &TreeIndex, files_without_bulk: &[FileId]) -> Result<Vec<u32>> {
    let mut tokens = vec![0; index.file_count()];
    for &file in files_without_bulk {
        let outline = index.outline(file);
        tokens[file.index()] = outline.tokens(outline.lines());
    }
    let bulk: Vec<FileId> = index.bulk().iter().map(|left_out| left_out.file).collect();
    for (file, estimate) in bulk.iter().zip(index.estimate_tokens(&bulk)?) {
        tokens[file.index()] = estimate as u32;
    }
    Ok(tokens)
}

fn defines_main(outline: &Outline) -> bool {
    outline.definitions.iter().any(|definition| {
        let is_free = definition.parent.is_none() && definition.owner.is_empty();
        let is_static = is_free || outline.str(definition.signature).contains("static ");
        definition.kind == Kind::Function && is_static && matches!(outline.str(definition.name), "main" | "Main")
    })
}

/// A hash of every file's path and bytes, of which are bulk, and of what is skipped, since a skipped manifest is read all the same.
fn tree_key(index: &TreeIndex) -> CacheKey {
    let mut hasher = Xxh3::new();
    for file in index.file_ids() {
        hasher.update(&index.file(file).content_key.to_le_bytes());
    }
    for left_out in index.bulk() {
        hasher.update(&left_out.file.index().to_le_bytes());
    }
    for skip in index.skipped().iter().filter(|skip| !skip.is_this_run()) {
        hasher.update(skip.path.as_bytes());
    }
    hasher.update(&[u8::from(index.is_whole_folder)]);
    hasher.digest()
}

/// At most `count` definitions outside functions, best first, as seen from the files in `near` if there are any. The
/// outlines of their files are loaded.
pub(super) fn most_important(index: &TreeIndex, near: &[FileId], count: usize) -> Result<Vec<DefinitionId>> {
    if !near.is_empty() || count > LISTED_DEFINITIONS {
        return rank_definitions(index, near, count);
    }
    let best: Vec<DefinitionId> = index.overview()?.most_important.iter().copied().take(count).collect();
    index.load_outlines(best.iter().map(|id| id.file))?;
    Ok(best)
}

fn rank_definitions(index: &TreeIndex, near: &[FileId], count: usize) -> Result<Vec<DefinitionId>> {
    let importances = index.importance(near)?;
    let by_file = index.par_file_ids().zip(importances);
    let mut ranked: Vec<WeightedDefinition> =
        by_file.flat_map_iter(|(file, importances)| ranked_in_file(index, file, &importances)).collect();
    ranked.par_sort_by(|a, b| b.weight.total_cmp(&a.weight));
    Ok(ranked.into_iter().take(count).map(|definition| definition.id).collect())
}

/// A file's nth best definition has its importance divided by the square root of n. These diminishing returns spread
/// the top of the ranking over many files.
fn ranked_in_file(index: &TreeIndex, file: FileId, importances: &[f32]) -> Vec<WeightedDefinition> {
    let mut ranked = Vec::new();
    for (local, &weight) in with_ids(importances) {
        if weight > 0.0 && !index.outline(file).is_in_function(index.outline(file).definition(local)) {
            ranked.push(WeightedDefinition { id: DefinitionId { file, local }, weight });
        }
    }
    // The sorts are stable, so definitions of equal weight stay in the order of the tree.
    ranked.sort_by(|a, b| b.weight.total_cmp(&a.weight));
    for (better_count, definition) in ranked.iter_mut().enumerate() {
        definition.weight /= ((better_count + 1) as f32).sqrt();
    }
    ranked
}
