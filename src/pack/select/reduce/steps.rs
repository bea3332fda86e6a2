//! The order in which the parts of a whole tree give way to a budget.
//!
//! 1. Bulk is left out, and then changelogs and vendored code.
//! 2. Tests are cut to their names, and then docs to their headings.
//! 3. Each group that is not code is cut to its share of the budget, so that it does not crowd out the code.
//! 4. Bodies are folded, the least important first. A file with none left is cut to its signatures.
//! 5. All else that is not code is left out, but for the README and the manifests.
//! 6. Signatures are left out, the least important first, and last of all the README and the manifests.

use std::cmp::Reverse;

use rayon::prelude::*;

use super::entries::is_in_test_module;
use super::{Group, ReducibleFile, tokens_as_edited, tokens_left_by};
use crate::base::error::Result;
use crate::base::id::Id;
use crate::index::TreeIndex;
use crate::input::role::{Role, is_root_readme, is_table_of_routes};
use crate::pack::select::TextEdit;
use crate::pack::select::fold::{DocLine, fold_body};
use crate::syntax::Kind;

/// The percentage of the budget that each group may keep while the code's bodies are folded.
const SHARES: [(Group, u64); 5] =
    [(Group::Tests, 10), (Group::Docs, 5), (Group::Support, 10), (Group::Commits, 20), (Group::Opening, 10)];

/// Each group may keep this many tokens whatever its share, but no more than the budget over [`LEAST_ROOM_DIVISOR`].
const LEAST_ROOM_OF_GROUP: u64 = 2_000;
const LEAST_ROOM_DIVISOR: u64 = 5;

/// One thing to give up.
pub(super) struct Step {
    /// The file's position in the selection.
    pub file: usize,
    pub change: Change,
    /// About how many tokens it saves, after the steps before it.
    pub saving: u64,
}

pub(super) enum Change {
    Fold(TextEdit),
    /// The file gives way to its entry in a list.
    List,
    /// One row of the file's entry goes.
    DropRow(usize),
    LeaveOut,
}

/// A step that makes code smaller, with what is lost for each token that it saves.
struct RankedStep {
    step: Step,
    loss: f32,
    is_in_test: bool,
}

/// `importance` is by file, and then by definition.
pub(super) fn in_order(
    index: &TreeIndex,
    files: &[ReducibleFile<'_>],
    importance: &[Vec<f32>],
    budget: u64,
) -> Result<Vec<Step>> {
    let by_file: Vec<Vec<RankedStep>> = (0..files.len())
        .into_par_iter()
        .map(|position| steps_in_code(index, &files[position], position, importance))
        .collect::<Result<_>>()?;
    let mut in_code: Vec<RankedStep> = by_file.into_iter().flatten().collect();
    in_code.sort_by(|a, b| a.loss.total_cmp(&b.loss));
    let (in_tests, in_bodies): (Vec<RankedStep>, Vec<RankedStep>) =
        in_code.into_iter().partition(|step| step.is_in_test);

    let mut order = StepOrder { files, tokens_left: files.iter().map(|file| file.tokens).collect(), steps: Vec::new() };
    order.leave_out(Group::Bulk, 0);
    order.leave_out(Group::Records, 0);
    order.list(Group::Tests);
    order.add_all(in_tests);
    order.list(Group::Docs);
    let least_room = LEAST_ROOM_OF_GROUP.min(budget / LEAST_ROOM_DIVISOR);
    for (group, percent) in SHARES {
        order.leave_out(group, least_room.max(budget * percent / 100));
    }
    order.add_all(in_bodies);
    for group in [Group::Tests, Group::Docs, Group::Commits, Group::Support] {
        order.leave_out(group, 0);
    }
    order.drop_signatures();
    order.leave_out(Group::Opening, 0);
    Ok(order.steps)
}

struct StepOrder<'a> {
    files: &'a [ReducibleFile<'a>],
    /// For each file, about what it takes after the steps so far. It is zero once the file is left out.
    tokens_left: Vec<u64>,
    steps: Vec<Step>,
}

impl StepOrder<'_> {
    fn add(&mut self, file: usize, change: Change, saving: u64) {
        let saving = saving.min(self.tokens_left[file]);
        self.tokens_left[file] -= saving;
        self.steps.push(Step { file, change, saving });
    }

    fn add_all(&mut self, steps: Vec<RankedStep>) {
        for RankedStep { step, .. } in steps {
            self.add(step.file, step.change, step.saving);
        }
    }

    /// Cuts each file of a group to its entry.
    fn list(&mut self, group: Group) {
        for position in self.least_wanted_first(group) {
            let file = &self.files[position];
            let change = if file.entry.rows.is_empty() { Change::LeaveOut } else { Change::List };
            self.add(position, change, file.tokens.saturating_sub(file.entry.tokens(file.excerpt.file.path())));
        }
    }

    /// Leaves files of a group out until it takes no more than `room`.
    fn leave_out(&mut self, group: Group, room: u64) {
        let positions = self.least_wanted_first(group);
        let mut tokens: u64 = positions.iter().map(|&position| self.tokens_left[position]).sum();
        for position in positions {
            if tokens <= room {
                break;
            }
            tokens -= self.tokens_left[position];
            self.add(position, Change::LeaveOut, self.tokens_left[position]);
        }
    }

    /// Drops the rows of the code's entries. A file goes with its last row, and the most important row of all stays.
    fn drop_signatures(&mut self) {
        let mut rows = Vec::new();
        for (position, file) in self.files.iter().enumerate().filter(|(_, file)| file.group == Group::Code) {
            // Of equally important rows the later goes first, so that a member goes before its class.
            rows.extend((0..file.entry.rows.len()).rev().map(|row| (position, row)));
        }
        let files = self.files;
        let importance = |&(position, row): &(usize, usize)| files[position].entry.rows[row].importance;
        rows.sort_by(|a, b| importance(a).total_cmp(&importance(b)));
        rows.pop();

        let mut rows_left: Vec<usize> = files.iter().map(|file| file.entry.rows.len()).collect();
        for (position, row) in rows {
            rows_left[position] -= 1;
            if rows_left[position] == 0 {
                self.add(position, Change::LeaveOut, self.tokens_left[position]);
            } else {
                self.add(position, Change::DropRow(row), u64::from(files[position].entry.rows[row].tokens));
            }
        }
    }

    /// The positions of the files that are left of a group. The larger go first, so that few files are touched, and
    /// those that tell most about the project go last.
    fn least_wanted_first(&self, group: Group) -> Vec<usize> {
        let mut positions: Vec<usize> = (0..self.files.len()).collect();
        positions.retain(|&position| self.files[position].group == group && self.tokens_left[position] > 0);
        positions.sort_by_cached_key(|&position| {
            let file = &self.files[position].excerpt.file;
            let is_telling = is_root_readme(file.path()) || (file.role() == Role::Schema && !is_migration(file.path()));
            (is_telling, Reverse(self.tokens_left[position]))
        });
        positions
    }
}

/// Of the schemas, a migration has a number or a date in its path.
fn is_migration(path: &str) -> bool {
    path.bytes().filter(u8::is_ascii_digit).count() > 1
}

/// A fold for each outermost body of a file of code, and then the step that leaves only the file's signatures.
///
/// A step's loss is its importance over the square root of its saving, so that a long body goes before a short one of
/// the same importance.
fn steps_in_code(
    index: &TreeIndex,
    file: &ReducibleFile<'_>,
    position: usize,
    importance: &[Vec<f32>],
) -> Result<Vec<RankedStep>> {
    let excerpt = file.excerpt;
    let Some(id) = excerpt.id.filter(|_| file.group == Group::Code) else { return Ok(Vec::new()) };
    if file.entry.rows.is_empty() {
        // A file that defines nothing, such as a script, is all body.
        let step = Step { file: position, change: Change::LeaveOut, saving: file.tokens };
        // A table of routes is an application's interface, and so lasts as long as any body.
        let lasts = file.excerpt.file.entry.named || is_table_of_routes(file.excerpt.file.path());
        let loss = if lasts { f32::INFINITY } else { unranked_loss(file, importance.len()) };
        return Ok(vec![RankedStep { step, loss, is_in_test: false }]);
    }
    let importance = &importance[id.index()];
    let outline = excerpt.outline();
    let text = index.text(&excerpt.file)?;

    let mut steps = Vec::new();
    let mut tokens_left = file.tokens;
    let mut folded_until_byte = 0;
    for (local, definition) in outline.definitions_with_ids() {
        // A variable that holds definitions is not folded, and neither is one inside a function that has no fold.
        let is_local_variable = definition.kind == Kind::Variable && outline.is_in_function(definition);
        if definition.name_byte < folded_until_byte || is_local_variable {
            continue;
        }
        let Some(edit) = fold_body(outline, &text, local, DocLine::Kept) else { continue };
        folded_until_byte = edit.bytes.end;
        if excerpt.hides(edit.bytes.start) {
            continue;
        }
        let saving = u64::from(tokens_as_edited(excerpt, edit.lines).saturating_sub(tokens_left_by(&edit)));
        tokens_left = tokens_left.saturating_sub(saving);
        steps.push(RankedStep {
            step: Step { file: position, change: Change::Fold(edit), saving },
            loss: importance[local.index()] / (saving.max(1) as f32).sqrt(),
            is_in_test: is_in_test_module(outline, local),
        });
    }

    let saving = tokens_left.saturating_sub(file.entry.tokens(excerpt.file.path()));
    let own_loss = importance.iter().sum::<f32>() / (saving.max(1) as f32).sqrt();
    let loss = steps.iter().map(|fold| fold.loss).fold(own_loss, f32::max);
    steps.push(RankedStep { step: Step { file: position, change: Change::List, saving }, loss, is_in_test: false });
    Ok(steps)
}

/// A file without definitions is taken to be as important as the average file, whose rank is one over their number.
fn unranked_loss(file: &ReducibleFile<'_>, file_count: usize) -> f32 {
    1.0 / file_count as f32 / (file.tokens.max(1) as f32).sqrt()
}
