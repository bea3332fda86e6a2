//! Goes down the folders in parallel, one task a folder, and records what the [`Judge`] decides of each path.
//!
//! The descent starts at the top of the repository, so that the rules above the root are gathered on the way. A folder
//! that only leads to a path that the user named is not listed, so naming one file does not cost a walk of the tree.

use std::fs;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use super::folder::{Child, Coverage, Folder, FolderContents};
use super::ignore::{GITIGNORE, IgnoreRules, MODEL_IGNORE_FILES};
use super::judge::{Decision, Judge};
use super::listing_builder::ListingBuilder;
use super::observer::{Observer, Unobserved};
use super::own::PackFiles;
use super::repository::Repository;
use super::{FileListing, ListedFile, SkipReason, own, work_tree};
use crate::base::error::{Error, Result};
use crate::base::warning::Warning;

struct Descent<'a> {
    judge: &'a Judge,
    observer: &'a dyn Observer,
    listing: Mutex<ListingBuilder>,
}

/// Lists what is at or under the judge's targets.
pub(super) fn list(judge: &Judge) -> Result<FileListing> {
    Ok(gather(judge, &Unobserved)?.build(judge))
}

/// All that [`list`] makes its listing from, with the entries sorted.
pub(super) fn gather(judge: &Judge, observer: &dyn Observer) -> Result<ListingBuilder> {
    let root = &judge.targets.root;
    if judge.targets.paths.contains(root) {
        // Any other folder that cannot be read is only a skip.
        fs::read_dir(root).map_err(Error::at(root))?;
    }
    if let Some(source) = judge.scope.denied.source_for(root) {
        return Err(Error::TreeDenied { settings: source.to_owned() });
    }
    let descent = Descent { judge, observer, listing: Mutex::default() };
    let start = judge.first_folder();
    if judge.targets.is_one_file() {
        // The way to one file has no branches, so it is not worth starting threads for.
        descent.visit_in_turn(start);
    } else {
        rayon::in_place_scope(|tasks| descent.visit_in_parallel(start, tasks));
    }
    let mut listing = descent.listing.into_inner().unwrap_or_else(PoisonError::into_inner);
    listing.sort_entries();
    Ok(listing)
}

/// What is at and under one child of a folder that an earlier descent has entered. The entries are not sorted.
pub(super) fn gather_child(
    judge: &Judge,
    parent: &Folder<'_>,
    child: Child<'_>,
    observer: &dyn Observer,
) -> ListingBuilder {
    let descent = Descent { judge, observer, listing: Mutex::default() };
    let mut listing = ListingBuilder::default();
    if let Some(folder) = descent.record(parent, child, &mut listing) {
        rayon::in_place_scope(|tasks| descent.visit_in_parallel(folder, tasks));
    }
    listing.merge(descent.listing.into_inner().unwrap_or_else(PoisonError::into_inner));
    listing
}

impl<'a> Descent<'a> {
    fn visit_in_turn(&self, start: Folder<'a>) {
        let mut pending = vec![start];
        while let Some(folder) = pending.pop() {
            pending.extend(self.visit(folder));
        }
    }

    fn visit_in_parallel<'s>(&'s self, folder: Folder<'a>, tasks: &rayon::Scope<'s>) {
        for inner in self.visit(folder) {
            tasks.spawn(move |tasks| self.visit_in_parallel(inner, tasks));
        }
    }

    /// Records a folder's files and gives the folders to visit next.
    fn visit(&self, folder: Folder<'a>) -> Vec<Folder<'a>> {
        let mut listing = ListingBuilder::default();
        let inner_folders = self.list_folder(folder, &mut listing);
        self.listing.lock().unwrap_or_else(PoisonError::into_inner).merge(listing);
        inner_folders
    }

    fn list_folder(&self, mut folder: Folder<'a>, listing: &mut ListingBuilder) -> Vec<Folder<'a>> {
        self.observer.before_listing(&folder.location);
        let dir_entries = match folder.read_dir() {
            Ok(dir_entries) => dir_entries,
            Err(cause) => {
                listing.skip(self.judge.path_of(&folder.location), SkipReason::of(&cause), None);
                return Vec::new();
            }
        };
        let mut children = folder.children(&dir_entries);
        let contents = FolderContents::new(&folder, &children);
        if contents.holds(".git") {
            self.observer.before_examining_work_tree(&folder.location);
        }

        if let Some(reason) = self.judge.folder_skip(&folder, &contents) {
            if self.judge.named_in(&folder).is_empty() {
                listing.skip(self.judge.path_of(&folder.location), reason, None);
                return Vec::new();
            }
            if folder.coverage == Coverage::Whole {
                // The folder is skipped, but for what the user named in it.
                listing.skip(self.judge.path_of(&folder.location), reason, None);
                return self.list_folder(Folder { coverage: Coverage::OnlyTargets, ..folder }, listing);
            }
        }

        let pack_files = PackFiles::find(&contents, self.observer);
        folder.rules = self.rules_in(&contents, pack_files.as_ref(), Arc::clone(&folder.rules), listing);
        self.observer.entered(&folder, pack_files.is_some());
        if let Some(pack_files) = &pack_files
            && self.skips_pack_in(&folder.location)
        {
            children = self.without_pack_files(&folder, children, pack_files, listing);
        }

        listing.entries.reserve(children.len());
        let mut inner_folders = Vec::new();
        for child in children {
            if let Some(inner) = self.record(&folder, child, listing) {
                inner_folders.push(inner);
            }
        }
        inner_folders
    }

    /// Writes down what the judge decides of a child, and gives the folder to enter if there is one.
    fn record(&self, parent: &Folder<'a>, child: Child<'_>, listing: &mut ListingBuilder) -> Option<Folder<'a>> {
        let decision = self.judge.decide(parent, &child, self.observer);
        let location = child.location;
        match decision {
            Decision::Unlisted => {}
            Decision::Skip(reason) => listing.skip(self.judge.path_of(&location), reason, None),
            Decision::SkipByRule(reason, rule) => listing.skip(self.judge.path_of(&location), reason, Some(rule)),
            Decision::MissingTarget => {
                let path = self.judge.path_of(&location);
                listing.warnings.push(Warning::ListedPathMissing { path: path.clone() });
                listing.skip(path, SkipReason::Missing, None);
            }
            Decision::Link(link) => listing.links.push(link),
            Decision::Take { path, stamp, named } => listing.entries.push(ListedFile { path, location, stamp, named }),
            Decision::Enter(folder) => return Some(folder),
            Decision::EnterIgnored(folder, rule) => {
                listing.skip(self.judge.path_of(&location), SkipReason::Ignored, Some(rule));
                return Some(folder);
            }
        }
        None
    }

    /// The inherited rules, and those that the folder adds. They are copied only if it adds any.
    fn rules_in(
        &self,
        contents: &FolderContents<'_>,
        pack_files: Option<&PackFiles>,
        mut rules: Arc<IgnoreRules>,
        listing: &mut ListingBuilder,
    ) -> Arc<IgnoreRules> {
        if !self.judge.skips(SkipReason::Ignored) {
            return rules;
        }
        let here = contents.location;
        let root = &self.judge.targets.root;
        if contents.holds(".git") && work_tree::is_top(here) {
            let walked = self.judge.targets.innermost_common_path();
            let repository = Arc::new(Repository::open(here, walked, &mut listing.warnings, self.observer));
            listing.repositories.push(Arc::clone(&repository));
            Arc::make_mut(&mut rules).enter_repository(repository);
        }
        for name in [GITIGNORE].into_iter().chain(MODEL_IGNORE_FILES) {
            if !contents.holds(name) {
                continue;
            }
            let file = here.join(name);
            self.observer.before_reading(&file);
            if name != GITIGNORE || is_gitignore_to_obey(&file, pack_files) {
                Arc::make_mut(&mut rules).load(here, name, root, &mut listing.warnings);
            }
        }
        rules
    }

    /// `--keep own-output` lets earlier packs in, but never the one that this run is about to replace.
    fn skips_pack_in(&self, location: &Path) -> bool {
        self.judge.skips(SkipReason::OwnOutput) || self.is_output_folder(location)
    }

    fn is_output_folder(&self, location: &Path) -> bool {
        self.judge.written.iter().any(|written| written == location)
    }

    /// The children of a pack's folder that somebody else keeps there, or that the user named.
    ///
    /// The pack is listed as one skip, its folder. The root cannot be a skip, so there each file is listed.
    fn without_pack_files<'c>(
        &self,
        folder: &Folder<'a>,
        children: Vec<Child<'c>>,
        pack_files: &PackFiles,
        listing: &mut ListingBuilder,
    ) -> Vec<Child<'c>> {
        let named = self.judge.named_in(folder);
        let (in_pack, others): (Vec<_>, Vec<_>) = children
            .into_iter()
            .partition(|child| !named.contains(&child.location) && pack_files.contains(child, self.observer));
        if self.judge.is_below_root(&folder.location) {
            listing.skip(self.judge.path_of(&folder.location), SkipReason::OwnOutput, None);
        } else if !self.is_output_folder(&folder.location) {
            for child in in_pack {
                listing.skip(self.judge.path_of(&child.location), SkipReason::OwnOutput, None);
            }
        }
        others
    }
}

fn is_gitignore_to_obey(file: &Path, pack_files: Option<&PackFiles>) -> bool {
    // Git follows no link to this file.
    if file.is_symlink() {
        return false;
    }
    // The one that codebale puts beside a pack must not hide what other people keep in that folder.
    let is_own = pack_files.is_some() && own::is_own_gitignore(file);
    !is_own
}
