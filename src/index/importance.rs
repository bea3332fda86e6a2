//! How much each definition matters to someone who is new to the tree.
//!
//! 1. Each file's uses of definitions make the weighted edges of a graph of files.
//! 2. PageRank gives each file a rank. It is personalised if some files are of special interest.
//! 3. Each file shares its rank among the definitions that it uses.
//! 4. A definition's score is scaled by its kind, its size, its visibility and its file's role.

use rayon::prelude::*;

use super::{MethodsByName, TreeIndex};
use crate::base::error::Result;
use crate::base::id::{DefinitionId, FileId, Id, with_ids};
use crate::input::role::Role;
use crate::syntax::{Definition, Kind, Outline};

/// The chance that PageRank's random walk follows an edge, and does not restart.
const DAMPING: f32 = 0.7;
const ITERATIONS: usize = 16;

/// What a use that was matched by name counts for, beside one that was resolved.
const GUESSED_USE_WEIGHT: f32 = 0.3;
/// What a use in the definition's own file counts for, beside one in another file.
const SAME_FILE_USE_WEIGHT: f32 = 0.3;
/// The share of its own file's rank that a definition has even if nothing uses it.
const BASE_SHARE: f32 = 0.05;

/// Tests and examples show what matters, but matter little themselves.
const SIDE_FILE_FACTOR: f32 = 0.05;
const PRIVATE_FACTOR: f32 = 0.15;
const FIELD_FACTOR: f32 = 0.2;
/// The factor of a type is the square root of 1 plus its size in these.
const TYPE_SIZE_UNIT_TOKENS: f32 = 200.0;
/// The factor of a function is the square root of [`FUNCTION_BASE`] plus its size in these.
const FUNCTION_SIZE_UNIT_TOKENS: f32 = 800.0;
const FUNCTION_BASE: f32 = 0.5;
/// A signature of more tokens than this costs more to show, and lowers its definition's score in proportion.
const ORDINARY_SIGNATURE_TOKENS: f32 = 40.0;

/// A definition that some file uses.
struct WeightedUse {
    definition: DefinitionId,
    weight: f32,
}

/// An edge of the graph of files.
struct Transition {
    from: FileId,
    to: FileId,
    /// The chance that a walk which leaves `from` by an edge takes this one.
    probability: f32,
}

/// A score for each definition of each file. If `near` names any files, it is importance as seen from those.
pub(super) fn importance(index: &TreeIndex, near: &[FileId]) -> Result<Vec<Vec<f32>>> {
    let methods = MethodsByName::of_whole_tree(index)?;
    let uses_by_file: Vec<Vec<WeightedUse>> =
        index.par_file_ids().map(|file| uses_in_file(index, &methods, file)).collect();

    let mut ranks = page_rank(&transitions(&uses_by_file), &restart_distribution(index.file_count(), near));
    if near.is_empty() {
        // An even share on top gives a say to the files that nothing uses, such as entry points.
        let even_share = 1.0 / ranks.len() as f32;
        for rank in &mut ranks {
            *rank += even_share;
        }
    }

    let mut scores = share_ranks_among_definitions(index, &uses_by_file, &ranks);
    for file in index.file_ids() {
        let outline = index.outline(file);
        let file_factor = file_factor(index, file, near);
        for (score, definition) in scores[file.index()].iter_mut().zip(&outline.definitions) {
            *score *= size_factor(outline, definition) * file_factor * visibility_factor(outline, definition);
        }
    }
    Ok(scores)
}

/// The definitions that a file uses, in order. Each is there once, with the greatest weight of its uses.
fn uses_in_file(index: &TreeIndex, methods: &MethodsByName<'_>, file: FileId) -> Vec<WeightedUse> {
    let links = methods.links;
    let mut uses = Vec::new();
    for symbol in index.outline(file).symbol_ids() {
        if let Some(definition) = links.definition_of(file, symbol) {
            uses.push(WeightedUse { definition, weight: 1.0 });
            continue;
        }
        for definition in methods.guess(file, symbol) {
            uses.push(WeightedUse { definition, weight: GUESSED_USE_WEIGHT });
        }
    }
    // An import counts even if the file never uses it, since a re-export says what is public.
    for import in &links.of(file).imports {
        if let Some(definition) = import.definition {
            uses.push(WeightedUse { definition, weight: 1.0 });
        }
    }
    uses.sort_by(|a, b| a.definition.cmp(&b.definition).then(b.weight.total_cmp(&a.weight)));
    uses.dedup_by_key(|used| used.definition);
    uses
}

/// The edges between different files. An edge weighs the square root of its uses, so that using many names of one
/// file does not drown out the others.
fn transitions(uses_by_file: &[Vec<WeightedUse>]) -> Vec<Transition> {
    let mut transitions: Vec<Transition> = Vec::new();
    for (from, uses) in with_ids::<FileId, _>(uses_by_file) {
        let first_of_file = transitions.len();
        let mut total_weight = 0.0;
        for uses_of_one_file in uses.chunk_by(|a, b| a.definition.file == b.definition.file) {
            let to = uses_of_one_file[0].definition.file;
            if to != from {
                let weight = uses_of_one_file.iter().map(|used| used.weight).sum::<f32>().sqrt();
                transitions.push(Transition { from, to, probability: weight });
                total_weight += weight;
            }
        }
        for transition in &mut transitions[first_of_file..] {
            transition.probability /= total_weight;
        }
    }
    transitions
}

/// For each file, the chance that the random walk restarts there: evenly over `near`, or else over all files.
fn restart_distribution(file_count: usize, near: &[FileId]) -> Vec<f32> {
    if near.is_empty() {
        return vec![1.0 / file_count as f32; file_count];
    }
    let mut chances = vec![0.0; file_count];
    for file in near {
        chances[file.index()] += 1.0 / near.len() as f32;
    }
    chances
}

/// PageRank by power iteration. The rank of a file without edges is not passed on, so the ranks may add up to under 1.
fn page_rank(transitions: &[Transition], restart: &[f32]) -> Vec<f32> {
    let mut ranks = restart.to_vec();
    for _ in 0..ITERATIONS {
        let mut next: Vec<f32> = restart.iter().map(|chance| chance * (1.0 - DAMPING)).collect();
        for transition in transitions {
            next[transition.to.index()] += DAMPING * ranks[transition.from.index()] * transition.probability;
        }
        ranks = next;
    }
    ranks
}

fn share_ranks_among_definitions(index: &TreeIndex, uses_by_file: &[Vec<WeightedUse>], ranks: &[f32]) -> Vec<Vec<f32>> {
    let mut scores = Vec::with_capacity(index.file_count());
    for file in index.file_ids() {
        scores.push(vec![BASE_SHARE * ranks[file.index()]; index.outline(file).definitions.len()]);
    }
    for (user, uses) in with_ids::<FileId, _>(uses_by_file) {
        let share = ranks[user.index()] / (uses.len() as f32).sqrt();
        for &WeightedUse { definition, weight } in uses {
            let distance_weight = if definition.file == user { SAME_FILE_USE_WEIGHT } else { 1.0 };
            scores[definition.file.index()][definition.local.index()] += share * weight * distance_weight;
        }
    }
    scores
}

fn file_factor(index: &TreeIndex, file: FileId, near: &[FileId]) -> f32 {
    if near.contains(&file) {
        return 1.0;
    }
    let role = index.file(file).role();
    if role == Role::Test || role.is_aside() { SIDE_FILE_FACTOR } else { 1.0 }
}

/// A large class is more of the design than a one-line helper with as many users.
fn size_factor(outline: &Outline, definition: &Definition) -> f32 {
    let tokens = outline.tokens(definition.lines) as f32;
    let factor = match definition.kind {
        Kind::Class | Kind::Type => (1.0 + tokens / TYPE_SIZE_UNIT_TOKENS).sqrt(),
        Kind::Function => (FUNCTION_BASE + tokens / FUNCTION_SIZE_UNIT_TOKENS).sqrt(),
        Kind::Variable if definition.parent.is_some() => FIELD_FACTOR,
        Kind::Variable | Kind::Macro => 1.0,
        Kind::Extension | Kind::Module | Kind::Section => 0.0,
    };
    let signature_cost = (definition.signature_tokens as f32 / ORDINARY_SIGNATURE_TOKENS).max(1.0);
    factor / signature_cost
}

fn visibility_factor(outline: &Outline, definition: &Definition) -> f32 {
    let is_private = !definition.is_tool || outline.str(definition.name).starts_with('_');
    if is_private { PRIVATE_FACTOR } else { 1.0 }
}
