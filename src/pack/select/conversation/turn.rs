//! Turns a task's candidates into those that the model lacks at the coming turn of a conversation.
//!
//! The new list has, in order: the names of what has been removed, the units that have changed since they were sent,
//! and the task's own candidates, with a signature in place of each body that the model already has. With no task,
//! every unit that the model lacks is sent, and then the signatures of their users and of the most important code.

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::units::{ConversationUnit, REST_OF_FILE, units_of};
use super::{Conversation, is_deleted};
use crate::base::error::Result;
use crate::base::id::{FileId, Id};
use crate::index::{IndexedFile, TreeIndex};
use crate::input::source::Source;
use crate::pack::select::candidate_list::is_attachment;
use crate::pack::select::neighbours::{NEIGHBOURS_USES_PERCENT, definitions_used_by, users_of};
use crate::pack::select::{Candidate, CandidateList, Extent};

/// A repeated signature keeps its docs for this many turns after its definition was sent whole.
const TURNS_WITH_DOCS: u32 = 3;
/// With no task, the most important signatures are repeated as reminders, up to this share of the tree's tokens.
const REMINDER_PERCENT: usize = 3;
const FEWEST_REMINDER_TOKENS: usize = 150;
const MOST_REMINDER_TOKENS: usize = 2000;
/// About what a reminder's imports and the mark of its gap cost.
const REMINDER_FRAME_TOKENS: usize = 20;
/// The name of the part that lists what has been removed.
const REMOVED_LIST_NAME: &str = "(removed since they were sent)";

pub(super) fn narrow(conversation: &Conversation, index: &TreeIndex, mut list: CandidateList) -> Result<CandidateList> {
    let asked = std::mem::take(&mut list.candidates);
    let turn = ComingTurn::new(conversation, index, &asked)?;
    let removed = turn.removed_units();
    let lacking = turn.lacking_units();

    if !removed.is_empty() {
        add_removed_list(&mut list, index, &removed);
    }
    for &candidate in &lacking {
        turn.add_with_what_it_uses(&mut list, candidate)?;
    }
    for &candidate in &asked {
        for narrowed in turn.without_known_bodies(candidate) {
            turn.add_with_what_it_uses(&mut list, narrowed)?;
        }
    }
    // What the model already has is not missing from the pack.
    for required in &mut list.required {
        required.lines = required.lines.iter().flat_map(|&lines| turn.without_known_bodies(lines)).collect();
        required.lines.retain(|lines| !lines.extent.is_signature());
    }
    if turn.is_for_whole_tree {
        let removed_names = removed.iter().map(RemovedUnit::unqualified_name).collect();
        let users = users_of(index, &lacking, &removed_names)?;
        list.candidates.extend(users.into_iter().filter_map(|user| turn.as_signature(user)));
        list.candidates.extend(reminders(index)?.into_iter().filter_map(|reminder| turn.as_signature(reminder)));
    }

    let number = conversation.coming_turn();
    list.purposes.push(format!("what is new or changed at turn {number}, with signatures for what you already have"));
    list.uses_percent = list.uses_percent.max(NEIGHBOURS_USES_PERCENT);
    Ok(list)
}

/// The tree as it is now, beside what the model has been sent of it.
struct ComingTurn<'a> {
    conversation: &'a Conversation,
    index: &'a TreeIndex,
    /// Whether there is no task, so that all that the model lacks is wanted.
    is_for_whole_tree: bool,
    /// A file that neither the task nor an earlier turn touches is not read, and has no units here.
    units_by_file: Vec<Vec<ConversationUnit>>,
}

impl<'a> ComingTurn<'a> {
    fn new(conversation: &'a Conversation, index: &'a TreeIndex, asked: &[Candidate]) -> Result<Self> {
        let is_for_whole_tree = asked.is_empty();
        let asked_files: FxHashSet<FileId> = if is_for_whole_tree {
            index.files_without_bulk().into_iter().collect()
        } else {
            asked.iter().map(|candidate| candidate.file).collect()
        };
        let units_by_file = index
            .par_file_ids()
            .map(|id| {
                let file = index.file(id);
                if asked_files.contains(&id) || conversation.sent.contains_key(file.path()) {
                    units_of(index, file)
                } else {
                    Ok(Vec::new())
                }
            })
            .collect::<Result<_>>()?;
        Ok(Self { conversation, index, is_for_whole_tree, units_by_file })
    }

    fn units(&self, file: FileId) -> &[ConversationUnit] {
        &self.units_by_file[file.index()]
    }

    fn age(&self, file: FileId, unit: &ConversationUnit) -> Option<u32> {
        self.conversation.age(self.index.file(file).path(), unit)
    }

    /// The units that were sent and are gone. A deleted file is listed itself, and then each of its definitions.
    fn removed_units(&self) -> Vec<RemovedUnit<'a>> {
        let mut removed = Vec::new();
        for (path, sent_units) in &self.conversation.sent {
            let mut names_now = FxHashSet::default();
            if let Some(file) = self.index.find(path) {
                names_now.extend(self.units(file).iter().map(|unit| unit.name.as_str()));
            } else if is_deleted(self.index, path) {
                removed.push(RemovedUnit { path, name: REST_OF_FILE });
            } else {
                continue;
            }
            for name in sent_units.keys() {
                if name != REST_OF_FILE && !names_now.contains(name.as_str()) {
                    removed.push(RemovedUnit { path, name });
                }
            }
        }
        removed
    }

    /// The units of which the model has an old text. For the whole tree, also those that it does not have at all.
    fn lacking_units(&self) -> Vec<Candidate> {
        let mut lacking = Vec::new();
        for file in self.index.file_ids() {
            let path = self.index.file(file).path();
            for unit in self.units(file) {
                let is_wanted_and_unknown = self.is_for_whole_tree && self.age(file, unit).is_none();
                if is_wanted_and_unknown || self.conversation.has_old_text_of(path, unit) {
                    lacking.extend(candidates_of(file, unit));
                }
            }
        }
        lacking
    }

    /// The signatures of what a candidate uses come right after it, so that a budget seldom parts them.
    fn add_with_what_it_uses(&self, list: &mut CandidateList, candidate: Candidate) -> Result<()> {
        list.candidates.push(candidate);
        if is_attachment(self.index, candidate.file) || candidate.extent.is_signature() {
            return Ok(());
        }
        let used = definitions_used_by(self.index, &[candidate])?;
        list.candidates.extend(used.into_iter().filter_map(|used| self.as_signature(used)));
        Ok(())
    }

    /// Divides a candidate by its units, and asks for only the signatures of those that the model has.
    fn without_known_bodies(&self, asked: Candidate) -> Vec<Candidate> {
        if is_attachment(self.index, asked.file) {
            return vec![asked];
        }
        if asked.extent.is_signature() {
            return Vec::from_iter(self.as_signature(asked));
        }
        let mut narrowed = Vec::new();
        for unit in self.units(asked.file).iter().filter(|unit| unit.overlaps(asked.lines)) {
            if self.age(asked.file, unit).is_none() {
                narrowed.extend(candidates_of(asked.file, unit).filter_map(|span| lines_asked_for(span, asked)));
            } else if let Some(signature) = self.as_signature(Candidate { definition: unit.definition, ..asked }) {
                narrowed.push(signature);
            }
        }
        narrowed
    }

    /// The candidate's signature if it is a definition. It has its first line of docs, unless the model was sent the
    /// whole definition more than [`TURNS_WITH_DOCS`] turns ago and still has it.
    fn as_signature(&self, candidate: Candidate) -> Option<Candidate> {
        let definition = candidate.definition?;
        let units = self.units(candidate.file);
        let age = match units.binary_search_by_key(&Some(definition), |unit| unit.definition) {
            Ok(position) => self.age(candidate.file, &units[position]),
            Err(_) => None,
        };
        let is_long_known = age.is_some_and(|age| age > TURNS_WITH_DOCS);
        Some(candidate.with_extent(if is_long_known { Extent::BareSignature } else { Extent::Signature }))
    }
}

/// A unit that was sent at an earlier turn, and no longer exists.
struct RemovedUnit<'a> {
    path: &'a str,
    /// [`REST_OF_FILE`] stands for the whole file.
    name: &'a str,
}

impl<'a> RemovedUnit<'a> {
    /// The name by which other code would use it, such as `save` for `Cart.save`.
    fn unqualified_name(&self) -> &'a str {
        self.name.rsplit('.').next().unwrap_or(self.name)
    }
}

fn add_removed_list(list: &mut CandidateList, index: &TreeIndex, removed: &[RemovedUnit<'_>]) {
    let mut text = String::new();
    for &RemovedUnit { path, name } in removed {
        if name == REST_OF_FILE {
            text += &format!("{path:?}, the whole file\n");
        } else {
            text += &format!("{name} in {path:?}\n");
        }
    }
    let file = IndexedFile::from_source(REMOVED_LIST_NAME, Source { text, ..Source::default() }, index.encoding());
    let lines = file.outline().lines();
    let id = list.attach(index, file);
    list.candidates.push(Candidate::of_lines(id, lines, Extent::WholeOrFirstLines));
}

/// A candidate for each span of a unit. A unit in several spans, such as a class with fields between its methods, has
/// no one span that its signature could stand for, so its candidates name no definition.
fn candidates_of(file: FileId, unit: &ConversationUnit) -> impl Iterator<Item = Candidate> {
    let definition = if unit.spans.len() == 1 { unit.definition } else { None };
    unit.spans.iter().map(move |&lines| Candidate { file, lines, definition, extent: Extent::WholeOrSignature })
}

/// Those lines of one span of a unit that the task asked for, if it asked for any.
fn lines_asked_for(span: Candidate, asked: Candidate) -> Option<Candidate> {
    let shared = span.lines.intersection(asked.lines);
    if shared.is_empty() {
        return None;
    }
    if shared == span.lines {
        return Some(span.with_extent(asked.extent));
    }
    Some(Candidate::of_lines(asked.file, shared, asked.extent))
}

/// As many of the most important definitions as have room for their signatures in the reminders' share.
fn reminders(index: &TreeIndex) -> Result<Vec<Candidate>> {
    let room =
        (index.overview()?.total_tokens() * REMINDER_PERCENT / 100).clamp(FEWEST_REMINDER_TOKENS, MOST_REMINDER_TOKENS);
    let mut spent = 0;
    let mut reminders = Vec::new();
    for id in index.most_important(&[], room / REMINDER_FRAME_TOKENS)? {
        let signature_tokens = index.definition(id).signature_tokens as usize;
        // The first line of its docs is taken to be as long as the signature.
        let doc_line_tokens = signature_tokens;
        spent += signature_tokens + doc_line_tokens + REMINDER_FRAME_TOKENS;
        if spent >= room {
            break;
        }
        reminders.push(Candidate::of_definition(index, id, Extent::Signature));
    }
    Ok(reminders)
}
