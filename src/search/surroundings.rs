//! Passes relevance from the best matches to what is merely near them, which takes no resolving of names.
//!
//! A change seldom stays in one function. It goes on in the same file, most often next door, in the code that names
//! that function, and in the files that have changed with that file before.

use super::history::QueryHistory;
use super::relevance::{RelevanceTotals, Seed, log_scaled};
use super::searched::SearchedFiles;
use super::signals::{Signal, Signals};
use crate::base::id::{FileId, Id};
use crate::index::words::{TreeUnitId, UnitId};

/// Relevance passes to this many units on each side of a seed, and falls with the square of the distance.
const ADJACENT_UNITS: usize = 3;

const SAME_FILE_SENSITIVITY: f32 = 500.0;
const ADJACENT_SENSITIVITY: f32 = 200.0;
const NAMES_MATCH_SENSITIVITY: f32 = 500.0;
const CO_CHANGE_SENSITIVITY: f32 = 200.0;

pub(super) struct Surroundings {
    same_file: RelevanceTotals<FileId>,
    adjacent: RelevanceTotals<TreeUnitId>,
    naming: RelevanceTotals<TreeUnitId>,
    pub changed_together: RelevanceTotals<FileId>,
}

impl Surroundings {
    pub fn of(seeds: &[Seed], searched: &SearchedFiles<'_>, history: &QueryHistory) -> Self {
        let mut surroundings = Self {
            same_file: RelevanceTotals::new(),
            adjacent: RelevanceTotals::new(),
            naming: RelevanceTotals::new(),
            changed_together: RelevanceTotals::new(),
        };
        for seed in seeds {
            surroundings.same_file.add(seed.id.file, seed.probability);
            surroundings.pass_to_adjacent_units(seed);
            surroundings.pass_to_units_that_name(seed, searched);
        }
        for (file, relevance) in surroundings.same_file.best_first() {
            history
                .for_each_companion(file, |other, share| surroundings.changed_together.add(other, share * relevance));
        }
        surroundings
    }

    fn pass_to_adjacent_units(&mut self, seed: &Seed) {
        let position = seed.id.unit.index();
        for other in position.saturating_sub(ADJACENT_UNITS)..=position + ADJACENT_UNITS {
            if other != position {
                let id = TreeUnitId { file: seed.id.file, unit: UnitId::new(other) };
                self.adjacent.add(id, seed.probability / other.abs_diff(position).pow(2) as f32);
            }
        }
    }

    /// The units that hold the seed's name, and are not its namesakes, share equally.
    fn pass_to_units_that_name(&mut self, seed: &Seed, searched: &SearchedFiles<'_>) {
        let Some(name) = searched.unit(seed.id).name else { return };
        let mut naming = Vec::new();
        for (file, terms) in searched.all() {
            let holding = terms.postings_of(name).iter().map(|posting| posting.unit());
            let others = holding.filter(|&unit| terms.unit(unit).name != Some(name));
            naming.extend(others.map(|unit| TreeUnitId { file, unit }));
        }
        self.naming.share(&naming, seed.probability);
    }

    pub fn set_signals(&self, id: TreeUnitId, signals: &mut Signals) {
        signals[Signal::SameFile] = log_scaled(self.same_file.get(id.file), SAME_FILE_SENSITIVITY);
        signals[Signal::Adjacent] = log_scaled(self.adjacent.get(id), ADJACENT_SENSITIVITY);
        signals[Signal::NamesMatch] = log_scaled(self.naming.get(id), NAMES_MATCH_SENSITIVITY);
        signals[Signal::CoChange] = log_scaled(self.changed_together.get(id.file), CO_CHANGE_SENSITIVITY);
    }
}
