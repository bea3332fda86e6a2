//! A listing for a process that lives long. It is always what a new walk would give, but costs only what has changed.
//!
//! An edit that ended before a listing was asked for must be in it, so a thread that waits for events is not enough.
//! Linux queues an inotify event before the call that made the change returns, so reading the queue at the start of
//! each request misses nothing. `watches` does that for each folder and file that the walk looks at. What no event
//! tells of, such as git's settings or where a link leads, is a `premise`, and is checked again for each request.
//!
//! A path that has changed is judged again by itself, under the rules that its folder had. A change to a marker, such
//! as an ignore file, counts as one to its folder. If a change could bear on paths elsewhere, as one to git's index
//! does, the tree is walked again. It is walked for every request wherever events cannot be trusted: on other systems,
//! on a network's file system, or if there are too few watches.

mod dependencies;
mod premise;
#[cfg_attr(not(target_os = "linux"), path = "no_watches.rs")]
mod watches;

use std::collections::BTreeSet;
use std::io;
use std::path::Path;
use std::sync::Arc;

use self::dependencies::{Dependencies, EnteredFolder};
use self::watches::Watches;
use super::folder::{Child, is_marker};
use super::judge::Judge;
use super::listing_builder::ListingBuilder;
use super::spelling::slashed;
use super::targets::{Targets, targets_within};
use super::{FileListing, Scope, descent};
use crate::base::error::Result;

/// If more paths than this have changed, as after a checkout, a new walk is no slower than judging each.
const MOST_CHANGES: usize = 1_000;

/// Gives the listing of a scope again and again.
#[derive(Default)]
pub(crate) struct LiveListing {
    /// The last listing that was given.
    listing: Arc<FileListing>,
    /// It is taken out while it is updated, so that an error or a panic leaves nothing half done.
    state: Option<State>,
}

enum State {
    Watched(Box<WatchedWalk>),
    /// What this judge's walk looks at cannot all be watched, so that is not tried again.
    Unwatchable(Box<Judge>),
}

/// What a walk found, and what that depends on.
struct WatchedWalk {
    judge: Judge,
    found: ListingBuilder,
    dependencies: Dependencies,
}

/// What became of an attempt to bring a [`WatchedWalk`] up to date.
enum Update {
    NothingChanged,
    Done,
    NeedsNewWalk,
}

impl LiveListing {
    /// What [`walk`](super::walk) would give now. It is the same `Arc` as the last time if it is equal to that one.
    pub fn current(&mut self, scope: &Scope) -> Result<Arc<FileListing>> {
        // The judge is made anew, since it depends on where the scope's paths lead now.
        let judge = Judge::new(scope, Targets::of(scope)?)?;
        match self.state.take() {
            Some(State::Watched(mut walk)) if walk.judge == judge => match walk.update() {
                Update::NothingChanged => self.state = Some(State::Watched(walk)),
                Update::Done => self.keep(walk),
                Update::NeedsNewWalk => self.walk(judge, Some(walk.dependencies.watches))?,
            },
            Some(State::Watched(walk)) => self.walk(judge, Some(walk.dependencies.watches))?,
            Some(State::Unwatchable(earlier)) if *earlier == judge => self.walk(judge, None)?,
            Some(State::Unwatchable(_)) | None => self.walk(judge, Watches::new())?,
        }
        Ok(Arc::clone(&self.listing))
    }

    fn walk(&mut self, judge: Judge, watches: Option<Watches>) -> Result<()> {
        let Some(mut watches) = watches else {
            self.set_listing(descent::list(&judge)?);
            self.state = Some(State::Unwatchable(Box::new(judge)));
            return Ok(());
        };
        watches.start_anew();
        let mut dependencies = Dependencies::new(watches);
        let found = descent::gather(&judge, &dependencies)?;
        dependencies.watches.drop_unrenewed();
        if dependencies.watches.are_trusted() {
            self.keep(Box::new(WatchedWalk { judge, found, dependencies }));
        } else {
            self.set_listing(found.build(&judge));
            self.state = Some(State::Unwatchable(Box::new(judge)));
        }
        Ok(())
    }

    fn keep(&mut self, walk: Box<WatchedWalk>) {
        self.set_listing(walk.found.clone().build(&walk.judge));
        self.state = Some(State::Watched(walk));
    }

    fn set_listing(&mut self, listing: FileListing) {
        if listing != *self.listing {
            self.listing = Arc::new(listing);
        }
    }
}

impl WatchedWalk {
    fn update(&mut self) -> Update {
        let Some(changed) = self.dependencies.take_changes() else { return Update::NeedsNewWalk };
        // No watch tells that a folder above the top was replaced.
        if changed.len() > MOST_CHANGES || !self.dependencies.watches.is_watched(&self.judge.top) {
            return Update::NeedsNewWalk;
        }
        let changed: BTreeSet<&Path> = changed.iter().map(|location| self.reach_of_change(location)).collect();
        if changed.iter().any(|location| self.bears_on_other_paths(location)) {
            return Update::NeedsNewWalk;
        }
        let changed = self.outermost_in_scope(&changed);
        if changed.is_empty() {
            return Update::NothingChanged;
        }
        for location in &changed {
            self.found.remove(&self.judge.path_of(location));
            self.dependencies.forget(location);
        }
        let mut found = ListingBuilder::default();
        for location in changed {
            let Some(found_there) = self.judge_again(location) else { return Update::NeedsNewWalk };
            found.merge(found_there);
        }
        self.found.merge_sorted(found);
        if self.dependencies.watches.are_trusted() { Update::Done } else { Update::NeedsNewWalk }
    }

    /// The path to judge again after a change at this one. It is a folder above, if the change bears on its siblings.
    fn reach_of_change<'a>(&self, mut location: &'a Path) -> &'a Path {
        while let (Some(folder), Some(name)) = (location.parent(), location.file_name()) {
            let is_in_pack = matches!(self.dependencies.folder_holding(location), Some(EnteredFolder::HoldsPack));
            if !is_in_pack && !is_marker(name.as_encoded_bytes()) {
                break;
            }
            location = folder;
        }
        location
    }

    /// Whether judging this path again could change more than the files and skips at it and under it.
    fn bears_on_other_paths(&self, location: &Path) -> bool {
        if !targets_within(&self.judge.targets.paths, location).is_empty() {
            return true;
        }
        // A warning does not say which path it came from. An ignore file may have given one, and so may a repository.
        let may_have_warned = !self.found.warnings.is_empty() && self.dependencies.has_premise_within(location);
        may_have_warned || self.dependencies.has_git_premise_within(location) || self.holds_first_match(location)
    }

    /// Whether a pattern might match nothing without this path, and so deserve a warning.
    fn holds_first_match(&self, location: &Path) -> bool {
        let path = slashed(location);
        let mut below = self.judge.filter.first_matches().filter_map(|matched| matched.strip_prefix(&*path));
        below.any(|rest| rest.is_empty() || rest.starts_with(b"/"))
    }

    /// Those of the changed paths that are in a folder which the walk lists, but not under another of them.
    fn outermost_in_scope<'a>(&self, changed: &BTreeSet<&'a Path>) -> Vec<&'a Path> {
        let mut outermost: Vec<&Path> = Vec::new();
        // What is under a path comes right after it.
        for &location in changed {
            let is_covered = outermost.last().is_some_and(|last| location.starts_with(last));
            if !is_covered && self.dependencies.folder_holding(location).is_some() {
                outermost.push(location);
            }
        }
        outermost
    }

    /// What a walk would find at this path and under it. It gives nothing if only a walk can tell.
    fn judge_again(&self, location: &Path) -> Option<ListingBuilder> {
        let EnteredFolder::Ordinary(parent) = self.dependencies.folder_holding(location)? else { return None };
        let child = Child::looked_up(location.to_owned());
        match &child.kind {
            Ok(_) => Some(descent::gather_child(&self.judge, &parent, child, &self.dependencies)),
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Some(ListingBuilder::default()),
            Err(_) => None,
        }
    }
}
