//! The candidates of a diff: the patch, each changed definition whole, and then its callers, callees and tests.
//!
//! Git says only which files changed. Each version is read whole, as a pack would read it, and the patch is made from
//! those texts, so it hides all that a pack hides.
//!
//! A changed file has two sides: the old side is its version before the change, and the new side is the one after.

mod command;
mod definitions;
mod fit;
mod patch;
mod read;
mod scope;
mod secrets;
mod writer;

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use self::definitions::TouchedCode;
pub(super) use self::fit::{FittedPatch, fit_patch, least_of_patch};
pub(crate) use self::patch::WholePatch;
use self::patch::{NewFile, PatchSection};
use self::read::ChangedFile;
use self::writer::PATCH_NAME;
use super::focus::add_targets;
use super::neighbours::add_neighbours;
use super::{Candidate, CandidateList, Extent};
use crate::base::error::{Error, Result};
use crate::base::id::FileId;
use crate::base::span::LineSpan;
use crate::git;
use crate::git::Revisions;
use crate::index::{IndexedFile, LookupResult, TreeIndex};
use crate::input::source::Source;

/// `typed` is the revisions as the user gave them, or nothing for the uncommitted work.
pub(super) fn add_candidates(list: &mut CandidateList, index: &TreeIndex, typed: &str) -> Result<()> {
    let typed = typed.trim();
    let revisions = Revisions::parse(index.root(), typed)?;
    let files = changed_files(index, &revisions)?;
    if files.is_empty() {
        return Err(nothing_changed(typed));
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
    add_targets(list, index, &parts.targets);
    add_neighbours(list, index, &parts.targets_today, &no_longer_defined(index, &parts.removed_names)?)?;

    let patch = WholePatch::new(index, placeholder, typed, parts.sections);
    let neighbours = if has_moved_on { "their neighbours as those are today" } else { "their neighbours" };
    list.purposes.push(format!("{}, with the definitions that they touch and {neighbours}", patch.subject));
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
    /// The names that the removed lines defined.
    removed_names: Vec<String>,
}

impl DiffParts {
    /// A new side that is not the work tree's version is attached to the list, so that candidates can name it.
    fn add_file(&mut self, list: &mut CandidateList, index: &TreeIndex, file: ChangedFile, touched: TouchedCode) {
        let new_file_id = match touched.past_version {
            Some(past_version) => Some(list.attach(index, past_version)),
            None => file.indexed_as,
        };
        let mut new_file = None;
        if let Some(id) = new_file_id {
            let parsed = Arc::clone(list.file(index, id));
            let targets: Vec<Candidate> =
                touched.regions.iter().map(|region| region.to_candidate(id, Extent::Whole)).collect();
            self.targets_today.extend(as_they_are_today(index, &file, &parsed, &targets));
            self.targets.extend(targets);
            new_file = Some(NewFile { id, parsed });
        }
        self.removed_names.extend(touched.removed_names);
        self.sections.push(PatchSection::new(file, new_file, index.encoding()));
    }
}

fn changed_files(index: &TreeIndex, revisions: &Revisions) -> Result<Vec<ChangedFile>> {
    let changes = git::changes(index.root(), revisions).map_err(|error| revisions.explain(index.root(), error))?;
    let changes = scope::in_scope(index, revisions, changes)?;
    let mut files = read::read_all(index, revisions, &changes)?;
    secrets::hide_everywhere(&mut files);
    Ok(files)
}

fn nothing_changed(typed: &str) -> Error {
    let what =
        if typed.is_empty() { "nothing is uncommitted".to_owned() } else { format!("{typed} changes nothing here") };
    Error::NoChanges(what)
}

/// Links are known only for the work tree, so a definition of another revision is found there by its name.
fn as_they_are_today(
    index: &TreeIndex,
    changed: &ChangedFile,
    parsed: &IndexedFile,
    targets: &[Candidate],
) -> Vec<Candidate> {
    if changed.indexed_as.is_some() {
        return targets.to_vec();
    }
    let Some(today) = index.find(changed.names.path()) else { return Vec::new() };
    let mut found = Vec::new();
    for target in targets {
        match target.definition {
            Some(id) => found.extend(definitions_named(index, today, &parsed.outline().qualified_name(id))),
            None => found.push(Candidate::of_file(index, today, Extent::Whole)),
        }
    }
    found
}

/// The definitions of a file that have this qualified name, such as `Cart.save`.
fn definitions_named(index: &TreeIndex, file: FileId, name: &str) -> Vec<Candidate> {
    match index.look_up(&format!("{}:{name}", index.file(file).path())) {
        Ok(LookupResult::Definitions(ids)) => {
            ids.into_iter().map(|id| Candidate::of_definition(index, id, Extent::Whole)).collect()
        }
        _ => Vec::new(),
    }
}

/// Those of the names that no file of the tree defines now. A definition that was only moved is not among them.
fn no_longer_defined<'a>(index: &TreeIndex, names: &'a [String]) -> Result<FxHashSet<&'a str>> {
    let mut gone = FxHashSet::default();
    for name in names {
        if !index.is_defined(name)? {
            gone.insert(name.as_str());
        }
    }
    Ok(gone)
}
