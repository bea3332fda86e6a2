//! The third stage of ranking: passes relevance from the best matches to the code around them.
//!
//! The code that a query needs often has few of its words, but is called by code that has many. So the probability of
//! each seed is passed one step along the graph: to the files that its file imports, and to the definitions that it
//! uses. This is one round of spreading activation.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::candidate::SearchCandidate;
use super::history::QueryHistory;
use super::relevance::{RelevanceTotals, Seed, log_scaled, seeds};
use super::role::RoleGroup;
use super::searched::SearchedFiles;
use super::signals::{Signal, Weights};
use super::surroundings::Surroundings;
use crate::base::error::Result;
use crate::base::id::{DefinitionId, FileId};
use crate::index::words::{Term, TreeUnitId, name_term};
use crate::index::{Links, TreeIndex};

const SOURCE_SEED_COUNT: usize = 60;
const TEST_SEED_COUNT: usize = 20;
// To link a file is to parse all that it depends on, so only the seeds in this many files pass anything on to others.
const LINKED_SOURCE_FILES: usize = 12;
const LINKED_TEST_FILES: usize = 4;
/// This many files that are not on the shortlist are searched because the seeds lead to them.
const MOST_NEIGHBOURS: usize = 30;
/// A larger file is searched only if its own words put it on the shortlist.
const LARGEST_NEIGHBOUR_BYTES: u64 = 1 << 20;

const IMPORTED_SENSITIVITY: f32 = 1000.0;
const USED_SENSITIVITY: f32 = 500.0;

/// The units that count as one class.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum SiblingGroup {
    /// All the units in one file that are part of a class or type of this name.
    Class { file: FileId, name: Term },
    /// A unit that is part of no class.
    Alone(TreeUnitId),
}

impl SiblingGroup {
    fn of(searched: &SearchedFiles<'_>, id: TreeUnitId) -> Self {
        match searched.unit(id).owner {
            Some(name) => Self::Class { file: id.file, name },
            None => Self::Alone(id),
        }
    }
}

/// What the seeds pass on, before it is known which files will be searched in the end.
pub(super) struct Relevance {
    surroundings: Surroundings,
    imported_files: RelevanceTotals<FileId>,
    /// In the order of the seeds, so that the sums do not depend on the order of a hash map.
    uses: Vec<SeedUse>,
    /// The members of values whose type is not known, such as `save` in `x.save`.
    used_member_names: FxHashMap<Term, f32>,
}

/// A seed's use of a definition.
struct SeedUse {
    seed: TreeUnitId,
    definition: DefinitionId,
    share: f32,
}

/// What a seed's code leads to.
#[derive(Default)]
struct SeedLinks {
    symbol_count: usize,
    definitions: Vec<DefinitionId>,
    member_names: Vec<Term>,
}

impl Relevance {
    pub fn spread(
        index: &TreeIndex,
        searched: &SearchedFiles<'_>,
        history: &QueryHistory,
        by_file: &[Vec<SearchCandidate>],
    ) -> Result<Self> {
        let source_seeds = seeds(by_file, RoleGroup::Source, SOURCE_SEED_COUNT);
        // A test that reads like the query imports the code that the query is about.
        let test_seeds = seeds(by_file, RoleGroup::Test, TEST_SEED_COUNT);
        let mut linked_files = files_of_best(&source_seeds, LINKED_SOURCE_FILES);
        linked_files.extend(files_of_best(&test_seeds, LINKED_TEST_FILES));
        let links = index.links_on_demand()?;
        index.load_outlines(linked_files.iter().copied())?;
        index.map_files(&linked_files, |file| Ok(links.of(file)))?;

        let mut relevance = Self {
            surroundings: Surroundings::of(&source_seeds, searched, history),
            imported_files: RelevanceTotals::new(),
            uses: Vec::new(),
            used_member_names: FxHashMap::default(),
        };
        for seed in &source_seeds {
            if linked_files.contains(&seed.id.file) {
                relevance.pass_to_imported_files(links, seed);
                relevance.pass_to_used_definitions(seed, SeedLinks::of(index, links, searched, seed));
            }
        }
        for seed in test_seeds.iter().filter(|seed| linked_files.contains(&seed.id.file)) {
            relevance.pass_to_imported_files(links, seed);
        }
        Ok(relevance)
    }

    fn pass_to_imported_files(&mut self, links: &Links, seed: &Seed) {
        let dependencies = &links.of(seed.id.file).edges;
        let share = share_for_each(seed, dependencies.len());
        for edge in dependencies {
            self.imported_files.add(edge.to, share);
        }
    }

    fn pass_to_used_definitions(&mut self, seed: &Seed, linked: SeedLinks) {
        let share = share_for_each(seed, linked.symbol_count);
        self.uses.extend(linked.definitions.into_iter().map(|definition| SeedUse { seed: seed.id, definition, share }));
        for name in linked.member_names {
            *self.used_member_names.entry(name).or_default() += share;
        }
    }

    /// The files that were not searched, and to which the most relevance has passed. They are in order.
    pub fn neighbouring_files(&self, index: &TreeIndex, searched: &SearchedFiles<'_>) -> Vec<FileId> {
        let mut totals = self.imported_files.clone();
        for used in &self.uses {
            totals.add(used.definition.file, used.share);
        }
        for (file, relevance) in self.surroundings.changed_together.best_first() {
            totals.add(file, relevance);
        }
        let is_new = |&file: &FileId| searched.get(file).is_none() && index.size_of(file) <= LARGEST_NEIGHBOUR_BYTES;
        let files = totals.best_first().into_iter().map(|(file, _)| file);
        let mut neighbours: Vec<FileId> = files.filter(is_new).take(MOST_NEIGHBOURS).collect();
        neighbours.sort_unstable();
        neighbours
    }

    /// Sets the signals that come from the graph, and scores every candidate again.
    pub fn add_signals(
        mut self,
        index: &TreeIndex,
        searched: &SearchedFiles<'_>,
        weights: &Weights,
        by_file: &mut [Vec<SearchCandidate>],
    ) {
        self.divide_among_units_of_same_name(index, searched);
        let used = self.used_units(index, searched);
        by_file.par_iter_mut().flatten_iter().for_each(|candidate| {
            self.set_signals(searched, &used, candidate);
            candidate.rescore(weights);
        });
    }

    /// Credits the unit that holds each used definition's name, unless that is the seed itself.
    fn used_units(&self, index: &TreeIndex, searched: &SearchedFiles<'_>) -> UsedUnits {
        let mut used = UsedUnits { units: RelevanceTotals::new(), groups: RelevanceTotals::new() };
        for &SeedUse { seed, definition, share } in &self.uses {
            let Some(file) = searched.get(definition.file) else { continue };
            let Some(unit) = file.unit_at(index.definition(definition).name_line) else { continue };
            let id = TreeUnitId { file: definition.file, unit };
            if id != seed {
                used.units.add(id, share);
                used.groups.add(SiblingGroup::of(searched, id), share);
            }
        }
        used
    }

    /// A member that is known only by its name could be any unit of the source with that name, so those in the
    /// searched files share equally.
    fn divide_among_units_of_same_name(&mut self, index: &TreeIndex, searched: &SearchedFiles<'_>) {
        let relevance_by_name = &mut self.used_member_names;
        let mut unit_counts: FxHashMap<Term, usize> = FxHashMap::default();
        for (_, file) in searched.all().filter(|&(id, _)| RoleGroup::of(index.file(id)) == RoleGroup::Source) {
            for unit in file.units() {
                if let Some(name) = unit.name
                    && relevance_by_name.contains_key(&name)
                {
                    *unit_counts.entry(name).or_default() += 1;
                }
            }
        }
        for (name, relevance) in relevance_by_name {
            if let Some(&count) = unit_counts.get(name) {
                *relevance /= count as f32;
            }
        }
    }

    fn set_signals(&self, searched: &SearchedFiles<'_>, used: &UsedUnits, candidate: &mut SearchCandidate) {
        let id = candidate.id;
        let group = SiblingGroup::of(searched, id);
        let mut own_use = used.units.get(id);
        if candidate.role == RoleGroup::Source
            && let Some(name) = searched.unit(id).name
        {
            own_use += self.used_member_names.get(&name).copied().unwrap_or(0.0);
        }

        let signals = &mut candidate.signals;
        self.surroundings.set_signals(id, signals);
        signals[Signal::Imported] = log_scaled(self.imported_files.get(id.file), IMPORTED_SENSITIVITY);
        signals[Signal::Used] = log_scaled(own_use, USED_SENSITIVITY);
        signals[Signal::OwnerUsed] = log_scaled(used.groups.get(group), USED_SENSITIVITY);
    }
}

/// The relevance that the seeds' uses have brought to each unit and each class.
struct UsedUnits {
    units: RelevanceTotals<TreeUnitId>,
    groups: RelevanceTotals<SiblingGroup>,
}

impl SeedLinks {
    fn of(index: &TreeIndex, links: &Links, searched: &SearchedFiles<'_>, seed: &Seed) -> Self {
        let outline = index.outline(seed.id.file);
        let symbols = outline.symbols_on(searched.unit(seed.id).lines);

        let mut linked = Self { symbol_count: symbols.len(), ..Self::default() };
        for id in symbols {
            let symbol = outline.symbol(id);
            if let Some(definition) = links.definition_of(seed.id.file, id) {
                linked.definitions.push(definition);
            } else if !symbol.is_bare() {
                linked.member_names.extend(name_term(outline.symbol_name(id)));
            }
        }
        linked
    }
}

/// The files of the best seeds, each once.
fn files_of_best(seeds: &[Seed], count: usize) -> Vec<FileId> {
    let mut files = Vec::new();
    for seed in seeds {
        if files.len() < count && !files.contains(&seed.id.file) {
            files.push(seed.id.file);
        }
    }
    files
}

/// What each of a seed's neighbours gets. The more neighbours it has, the less it says about any one of them.
fn share_for_each(seed: &Seed, neighbour_count: usize) -> f32 {
    seed.probability / (neighbour_count as f32).sqrt()
}
