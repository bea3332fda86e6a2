//! The candidates of a diff: its overview and patch, its impact, each changed definition whole, and then the bodies of
//! their callers, callees and tests.
//!
//! Git says only which files changed. Each version is read whole, as a pack would read it, and the patch is made from
//! those texts, so it hides all that a pack hides.
//!
//! A changed file has two sides: the old side is its version before the change, and the new side is the one after.

mod definitions;
mod fit;
mod impact;
mod overview;
mod patch;
mod reach;
mod read;
mod scope;
mod secrets;
mod writer;

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use self::definitions::TouchedCode;
pub(super) use self::fit::{FittedPatch, fit_patch, least_of_patch};
use self::impact::LocatedChange;
pub(crate) use self::patch::WholePatch;
use self::patch::{NewFile, PatchSection};
use self::read::ChangedFile;
use self::writer::PATCH_NAME;
use super::command::Command;
use super::focus::StandIns;
use super::listing::Listing;
use super::neighbours::add_neighbours;
use super::shortfall::RequiredLines;
use super::{Candidate, CandidateList, Extent};
use crate::base::error::{Error, Result};
use crate::base::id::{DefinitionId, FileId};
use crate::base::span::LineSpan;
use crate::git;
use crate::git::Revisions;
use crate::index::{IndexedFile, TreeIndex};
use crate::input::source::Source;

/// The name of the part that lists the uses of what the patch changes.
const IMPACT_NAME: &str = "(impact)";

/// `typed` is the revisions as the user gave them, or nothing for the uncommitted work.
pub(super) fn add_candidates(list: &mut CandidateList, index: &TreeIndex, typed: &str) -> Result<()> {
    let typed = typed.trim();
    let revisions = Revisions::parse(index.root(), typed)?;
    let mut files = changed_files(index, &revisions)?;
    if files.is_empty() {
        return Err(nothing_changed(typed));
    }
    let mut messages = overview::read_messages(index, &revisions)?;
    secrets::hide_everywhere(&mut files, &mut messages);
    let mut overview = Vec::new();
    for file in overview::messages_file(index, messages).into_iter().chain([overview::statistics_file(index, &files)]) {
        let lines = file.outline().lines();
        overview.push(Candidate::of_lines(list.attach(index, file), lines, Extent::WholeOrFirstLines));
    }

    let touched: Vec<TouchedCode> = files.par_iter().map(|file| TouchedCode::of(index, file, &revisions)).collect();
    // The diff ends at a commit, and some changed file no longer has that commit's text. Neighbours are found in the
    // work tree, so the note must say that they may be newer than the patch.
    let has_moved_on = revisions.tip.is_some() && touched.iter().any(|touched| touched.past_version.is_some());

    // The patch's text is written once it is known how much of it fits. Until then an empty file holds its place.
    let placeholder = list.attach(index, IndexedFile::from_source(PATCH_NAME, Source::default(), index.encoding()));
    list.candidates.push(Candidate::of_lines(placeholder, LineSpan::default(), Extent::Whole));

    let mut parts = DiffParts::default();
    for (file, touched) in files.into_iter().zip(touched) {
        parts.add_file(list, index, file, touched);
    }
    let groups = impact::groups(index, parts.changes, &parts.in_patch)?;
    let use_sites = groups.iter().flat_map(|group| group.sites.iter().copied()).collect();
    let mut listing = Listing::new(list, index, IMPACT_NAME.to_owned(), String::new(), groups);
    let mut patch = WholePatch::new(index, placeholder, typed, overview.clone(), parts.sections);

    let stand_ins = StandIns::of(list, index, &parts.targets);
    list.candidates.push(listing.urgent_entries());
    list.candidates.extend(&parts.targets);
    list.candidates.extend(&stand_ins.first_lines);
    list.candidates.extend(stand_ins.member_signatures());
    list.candidates.extend(stand_ins.members);
    list.candidates.extend(listing.deferred_entries());
    list.candidates.extend(&overview);

    let tokens = list.tokens_so_far(index) + u64::from(patch.tokens()) + u64::from(listing.tokens());
    let command = Command::diff(index, typed, tokens);
    for text in overview {
        let what = format!("lines of {}", list.file(index, text.file).path());
        list.required.push(RequiredLines { what, lines: vec![text], command: command.clone() });
    }
    let what = "lines of changed definitions".to_owned();
    list.required.push(RequiredLines { what, lines: parts.targets, command: command.clone() });
    listing.command = command.clone();
    patch.command = command;
    add_neighbours(list, index, &parts.targets_today, use_sites)?;

    let neighbours = if has_moved_on { "their neighbours as those are today" } else { "their neighbours" };
    list.purposes.push(format!("{}, with the definitions that they touch and {neighbours}", patch.subject));
    list.listings.push(listing);
    list.patch = Some(patch);
    Ok(())
}

/// What is gathered from the changed files, one after another.
#[derive(Default)]
struct DiffParts {
    sections: Vec<PatchSection>,
    /// The changed definitions, in the version that the diff ends at.
    targets: Vec<Candidate>,
    /// The same definitions in the work tree, where their neighbours are found.
    targets_today: Vec<Candidate>,
    changes: Vec<LocatedChange>,
    /// The lines of the work tree that the patch shows.
    in_patch: FxHashMap<FileId, Vec<LineSpan>>,
}

impl DiffParts {
    /// A new side that is not the work tree's version is attached to the list, so that candidates can name it.
    fn add_file(&mut self, list: &mut CandidateList, index: &TreeIndex, file: ChangedFile, touched: TouchedCode) {
        let new_file_id = match touched.past_version {
            Some(past_version) => Some(list.attach(index, past_version)),
            None => file.indexed_as,
        };
        let today = FileToday::of(index, &file);
        let mut new_file = None;
        if let Some(id) = new_file_id {
            let parsed = Arc::clone(list.file(index, id));
            let targets: Vec<Candidate> =
                touched.regions.iter().map(|region| region.to_candidate(id, Extent::Whole)).collect();
            self.targets_today.extend(as_they_are_today(index, &file, &today, &parsed, &targets));
            self.targets.extend(targets);
            new_file = Some(NewFile { id, parsed });
        }
        for change in touched.changes {
            let today = match (file.indexed_as, change.definition) {
                (Some(file), Some(local)) => vec![DefinitionId { file, local }],
                _ => today.definitions_named(&change.qualified_name).to_vec(),
            };
            self.changes.push(LocatedChange { change, today });
        }
        let indexed_as = file.indexed_as;
        let section = PatchSection::new(file, new_file, index.encoding());
        if let Some(id) = indexed_as {
            self.in_patch.insert(id, section.lines_shown());
        }
        self.sections.push(section);
    }
}

/// A changed file as the work tree has it, if that is not the new side. Links are known only for the work tree, so a
/// definition of another revision is found there by its name.
#[derive(Default)]
struct FileToday {
    id: Option<FileId>,
    by_qualified_name: FxHashMap<String, Vec<DefinitionId>>,
}

impl FileToday {
    fn of(index: &TreeIndex, changed: &ChangedFile) -> Self {
        if changed.indexed_as.is_some() || changed.replacements.is_empty() {
            return Self::default();
        }
        let Some(file) = index.find(changed.names.path()) else { return Self::default() };
        let outline = index.outline(file);
        let mut today = Self { id: Some(file), ..Self::default() };
        for (local, _) in outline.definitions_with_ids() {
            today
                .by_qualified_name
                .entry(outline.qualified_name(local))
                .or_default()
                .push(DefinitionId { file, local });
        }
        today
    }

    fn definitions_named(&self, qualified_name: &str) -> &[DefinitionId] {
        self.by_qualified_name.get(qualified_name).map_or(&[], Vec::as_slice)
    }
}

fn changed_files(index: &TreeIndex, revisions: &Revisions) -> Result<Vec<ChangedFile>> {
    let changes = git::changes(index.root(), revisions).map_err(|error| revisions.explain(index.root(), error))?;
    let changes = scope::in_scope(index, revisions, changes)?;
    read::read_all(index, revisions, &changes)
}

fn nothing_changed(typed: &str) -> Error {
    let what =
        if typed.is_empty() { "nothing is uncommitted".to_owned() } else { format!("{typed} changes nothing here") };
    Error::NoChanges(what)
}

fn as_they_are_today(
    index: &TreeIndex,
    changed: &ChangedFile,
    today: &FileToday,
    parsed: &IndexedFile,
    targets: &[Candidate],
) -> Vec<Candidate> {
    if changed.indexed_as.is_some() {
        return targets.to_vec();
    }
    let Some(file) = today.id else { return Vec::new() };
    let mut found = Vec::new();
    for target in targets {
        let Some(local) = target.definition else {
            found.push(Candidate::of_file(index, file, Extent::Whole));
            continue;
        };
        let namesakes = today.definitions_named(&parsed.outline().qualified_name(local));
        found.extend(namesakes.iter().map(|&id| Candidate::of_definition(index, id, Extent::Whole)));
    }
    found
}
