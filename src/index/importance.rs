//! How much each definition matters to someone who is new to the tree.
//!
//! 1. Each file's uses of definitions make the weighted edges of a graph of files.
//! 2. PageRank gives each file a rank. It is personalised if some files are of special interest.
//! 3. Each file shares its rank among the definitions that it uses.
//! 4. A definition's score is scaled by its kind, its size, its visibility and its file's role.

use rayon::prelude::*;

use super::{Links, TreeIndex};
use crate::base::error::Result;
use crate::base::id::{DefinitionId, FileId, Id, with_ids};
use crate::input::role::Role;
use crate::syntax::{Definition, Kind, Language, Outline};

/// The chance that PageRank's random walk follows an edge, and does not restart.
const DAMPING: f32 = 0.7;
const ITERATIONS: usize = 16;

/// What a use in the definition's own file counts for, beside one in another file.
const SAME_FILE_USE_WEIGHT: f32 = 0.3;
/// The share of its own file's rank that a definition has even if nothing uses it.
const BASE_SHARE: f32 = 0.05;

/// Tests and examples show what matters, but matter little themselves. Neither does generated code.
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

/// An edge of the graph of files.
struct Transition {
    from: FileId,
    to: FileId,
    /// The chance that a walk which leaves `from` by an edge takes this one.
    probability: f32,
}

/// A score for each definition of each file of code. If `near` names any files, it is importance as seen from those.
pub(super) fn importance(index: &TreeIndex, near: &[FileId]) -> Result<Vec<Vec<f32>>> {
    let links = index.links_of_whole_tree()?;
    let uses_by_file: Vec<Vec<DefinitionId>> =
        index.par_file_ids().map(|file| uses_in_file(index, links, file)).collect();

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
        if !is_code(index, file) {
            continue;
        }
        let outline = index.outline(file);
        let file_factor = file_factor(index, file, near);
        for (score, definition) in scores[file.index()].iter_mut().zip(&outline.definitions) {
            *score *= size_factor(outline, definition) * file_factor * visibility_factor(outline, definition);
        }
    }
    Ok(scores)
}

/// Any other file has nothing to rank, and may be bulk that nothing needs the outline of.
fn is_code(index: &TreeIndex, file: FileId) -> bool {
    index.file(file).language().is_some() && !index.is_generated_bulk(file)
}

/// The definitions that a file uses, in order and once each. What a program wrote says nothing of what people need.
fn uses_in_file(index: &TreeIndex, links: &Links, file: FileId) -> Vec<DefinitionId> {
    if !is_code(index, file) || index.file(file).role() == Role::Generated {
        return Vec::new();
    }
    let symbols = index.outline(file).symbol_ids();
    let mut uses: Vec<DefinitionId> = symbols.filter_map(|symbol| links.definition_of(file, symbol)).collect();
    // An import counts even if the file never uses it, since a re-export says what is public.
    uses.extend(&links.of(file).imported);
    uses.sort_unstable();
    uses.dedup();
    uses
}

/// The edges between different files. An edge weighs the square root of its uses, so that using many names of one
/// file does not drown out the others.
fn transitions(uses_by_file: &[Vec<DefinitionId>]) -> Vec<Transition> {
    let mut transitions: Vec<Transition> = Vec::new();
    for (from, uses) in with_ids::<FileId, _>(uses_by_file) {
        let first_of_file = transitions.len();
        let mut total_weight = 0.0;
        for uses_of_one_file in uses.chunk_by(|a, b| a.file == b.file) {
            let to = uses_of_one_file[0].file;
            if to != from {
                let weight = (uses_of_one_file.len() as f32).sqrt();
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

fn share_ranks_among_definitions(
    index: &TreeIndex,
    uses_by_file: &[Vec<DefinitionId>],
    ranks: &[f32],
) -> Vec<Vec<f32>> {
    let mut scores = Vec::with_capacity(index.file_count());
    for file in index.file_ids() {
        let count = if is_code(index, file) { index.outline(file).definitions.len() } else { 0 };
        scores.push(vec![BASE_SHARE * ranks[file.index()]; count]);
    }
    for (user, uses) in with_ids::<FileId, _>(uses_by_file) {
        let share = ranks[user.index()] / (uses.len() as f32).sqrt();
        for definition in uses {
            let distance_weight = if definition.file == user { SAME_FILE_USE_WEIGHT } else { 1.0 };
            scores[definition.file.index()][definition.local.index()] += share * distance_weight;
        }
    }
    scores
}

fn file_factor(index: &TreeIndex, file: FileId, near: &[FileId]) -> f32 {
    if near.contains(&file) {
        return 1.0;
    }
    let role = index.file(file).role();
    if matches!(role, Role::Test | Role::Generated) || role.is_aside() { SIDE_FILE_FACTOR } else { 1.0 }
}

/// A large class is more of the design than a one-line helper with as many users.
fn size_factor(outline: &Outline, definition: &Definition) -> f32 {
    let tokens = outline.tokens(definition.lines) as f32;
    let factor = match definition.kind {
        Kind::Class | Kind::Type => (1.0 + tokens / TYPE_SIZE_UNIT_TOKENS).sqrt(),
        Kind::Function => (FUNCTION_BASE + tokens / FUNCTION_SIZE_UNIT_TOKENS).sqrt(),
        // These are a page's settings and elements, and many pages repeat them.
        Kind::Variable if outline.language().is_some_and(Language::is_page) => 0.0,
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
