//! Decides whether the walk takes, enters or skips one path. It records nothing: `descent` acts on each decision.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::filter::{Filter, Inclusion};
use super::folder::{BuiltInSkips, Child, Coverage, Folder, FolderContents};
use super::ignore::IgnoreVerdict;
use super::listing_builder::InternalLink;
use super::observer::Observer;
use super::patterns::PathCandidate;
use super::spelling::{offset_under, slashed, spell};
use super::targets::{TargetOrigin, Targets, targets_within};
use super::{Scope, SkipReason, Stamp, names, targets, work_tree};
use crate::base::error::Result;

/// The rules that hold throughout one walk. Those of ignore files come down with each [`Folder`].
#[derive(PartialEq)]
pub(super) struct Judge {
    pub scope: Scope,
    pub targets: Targets,
    /// The folder that a walk starts in: the top of the repository, so that the rules above the root are gathered.
    pub top: PathBuf,
    pub filter: Filter,
    /// The real paths that this run writes.
    pub written: Vec<PathBuf>,
    /// The [`offset_under`] of the root.
    root_offset: usize,
}

/// What becomes of one child of a folder.
pub(super) enum Decision<'a> {
    /// It appears nowhere in the listing.
    Unlisted,
    /// A built-in skip or the file system leaves it out.
    Skip(SkipReason),
    /// The pattern that is given leaves it out.
    SkipByRule(SkipReason, String),
    /// It is a target from a list, and does not exist.
    MissingTarget,
    /// It is a link to something under the root.
    Link(InternalLink),
    /// It is a file to read, with these fields of its [`ListedFile`](super::ListedFile).
    Take { path: String, stamp: Stamp, named: bool },
    /// It is a folder to visit.
    Enter(Folder<'a>),
    /// The rule that is given ignores the folder, which is entered only for what the user named in it.
    EnterIgnored(Folder<'a>, String),
}

/// How a path is related to the paths that the user named.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Relation {
    /// It is the root or a folder above it, which nothing skips and no flag's pattern is about.
    LeadsToRoot,
    /// The user named this very path.
    Named,
    /// It is a folder that holds a path that the user named.
    LeadsToNamed,
    /// Every rule applies to it.
    Ordinary,
}

/// What the rules say of a child that none of them leaves out.
struct Admitted<'a> {
    /// The targets that are at it or inside it.
    targets: &'a [PathBuf],
    relation: Relation,
    inclusion: Inclusion,
    verdict: IgnoreVerdict,
}

impl Judge {
    pub fn new(scope: &Scope, targets: Targets) -> Result<Self> {
        Ok(Self {
            scope: scope.clone(),
            top: work_tree::top_around(&targets.root).unwrap_or(&targets.root).to_owned(),
            filter: Filter::new(scope, &targets.root)?,
            written: scope.own.iter().map(|path| targets::real(path)).collect::<Result<_>>()?,
            root_offset: offset_under(&targets.root),
            targets,
        })
    }

    pub fn first_folder(&self) -> Folder<'_> {
        let (coverage, targets) = match self.targets.paths.split_first() {
            Some((first, inside)) if *first == self.top => (Coverage::Whole, inside),
            _ => (Coverage::OnlyTargets, &self.targets.paths[..]),
        };
        Folder {
            location: self.top.clone(),
            targets,
            coverage,
            built_in_skips: BuiltInSkips::Waived,
            inclusion: self.filter.inclusion_of_root(),
            rules: Arc::default(),
        }
    }

    /// Applies the rules to one child of a folder, the strongest first.
    pub fn decide<'a>(&self, parent: &Folder<'a>, child: &Child<'_>, observer: &dyn Observer) -> Decision<'a> {
        let path = slashed(&child.location);
        let candidate = PathCandidate { path: &path, is_folder: child.is_folder() };
        if self.scope.denied.matches(candidate) {
            return Decision::Unlisted;
        }

        let targets = targets_within(parent.targets, &child.location);
        let relation = self.relation(child, candidate, targets);
        if relation == Relation::Ordinary && child.name() == b".git" {
            return Decision::Unlisted;
        }

        // `--include` is asked first, so that a pattern which matches only excluded paths gives no warning.
        let inclusion = self.filter.inclusion(candidate, parent.inclusion);
        if let Some(rule) = self.filter.excluding_rule(candidate) {
            return Decision::SkipByRule(SkipReason::Excluded, rule.to_owned());
        }

        let verdict = match parent.rules.verdict(candidate) {
            IgnoreVerdict::Ignored(rule) if relation == Relation::Ordinary => {
                return Decision::SkipByRule(SkipReason::Ignored, rule);
            }
            verdict => verdict,
        };

        let admitted = Admitted { targets, relation, inclusion, verdict };
        if candidate.is_folder {
            return enter(parent, child, candidate, admitted);
        }
        self.decide_file(child, &admitted, observer)
    }

    /// The built-in skip that leaves a folder out, if one does. It may depend on what the folder holds.
    pub fn folder_skip(&self, folder: &Folder<'_>, contents: &FolderContents<'_>) -> Option<SkipReason> {
        if folder.built_in_skips == BuiltInSkips::Waived {
            return None;
        }
        let reason = if contents.holds(".git") && work_tree::is_second_copy(&folder.location) {
            SkipReason::VersionControl
        } else {
            names::folder_skip(contents)?
        };
        if self.skips(reason) { Some(reason) } else { None }
    }

    /// Whether a skip is in force, as it is unless `--keep` turns it off.
    pub fn skips(&self, reason: SkipReason) -> bool {
        !self.scope.keep.contains(&reason)
    }

    /// Those of a folder's targets that the user named.
    pub fn named_in<'a>(&self, folder: &Folder<'a>) -> &'a [PathBuf] {
        match self.targets.origin {
            TargetOrigin::Named => folder.targets,
            TargetOrigin::Listed => &[],
        }
    }

    pub fn is_below_root(&self, location: &Path) -> bool {
        location.starts_with(&self.targets.root) && location != self.targets.root
    }

    /// A path as a listing spells it, which is empty for the root.
    pub fn path_of(&self, location: &Path) -> String {
        spell(slashed(location).get(self.root_offset..).unwrap_or_default())
    }

    fn relation(&self, child: &Child<'_>, candidate: PathCandidate<'_>, targets: &[PathBuf]) -> Relation {
        if !candidate.is_below(self.root_offset) {
            return Relation::LeadsToRoot;
        }
        if self.targets.origin == TargetOrigin::Listed {
            return Relation::Ordinary;
        }
        match targets.first() {
            Some(first) if *first == child.location => Relation::Named,
            Some(_) => Relation::LeadsToNamed,
            None => Relation::Ordinary,
        }
    }

    /// Decides on a child that is anything but a folder.
    fn decide_file(&self, child: &Child<'_>, admitted: &Admitted<'_>, observer: &dyn Observer) -> Decision<'static> {
        if admitted.relation == Relation::Ordinary && admitted.inclusion == Inclusion::NotIncluded {
            return Decision::SkipByRule(SkipReason::NotIncluded, self.filter.include_rule());
        }
        let kind = match &child.kind {
            Ok(kind) => kind,
            Err(cause) => return unreadable(SkipReason::of(cause), admitted),
        };
        if self.is_written_by_this_run(child) {
            return Decision::Skip(SkipReason::OwnOutput);
        }
        if kind.is_symlink() {
            observer.before_following(&child.location);
            return self.decide_link(&child.location);
        }
        if !kind.is_file() {
            return Decision::Skip(SkipReason::SpecialFile);
        }

        let path = self.path_of(&child.location);
        let named = admitted.is_file_named(&path);
        if !named
            && let Some(reason) = names::file_skip(&path)
            && self.skips(reason)
        {
            return Decision::Skip(reason);
        }
        observer.before_stamping(&child.location);
        match child.metadata() {
            Ok(metadata) => Decision::Take { path, stamp: Stamp::from(&metadata), named },
            Err(cause) => unreadable(SkipReason::of(&cause), admitted),
        }
    }

    /// No link is followed, so none can loop, pack a file twice, or get around a rule.
    fn decide_link(&self, location: &Path) -> Decision<'static> {
        // A link to a denied path is not listed even as a skip, because the skip would name the link's target.
        if self.scope.denied.source_for(location).is_some() {
            return Decision::Unlisted;
        }
        let Ok(target) = dunce::canonicalize(location) else {
            return Decision::Skip(SkipReason::BrokenLink);
        };
        if !target.starts_with(&self.targets.root) {
            return Decision::Skip(SkipReason::LinkOutside);
        }
        Decision::Link(InternalLink { path: self.path_of(location), target: self.path_of(&target) })
    }

    /// Both paths are real ones, so their bytes are compared, which is faster than comparing them name by name.
    fn is_written_by_this_run(&self, child: &Child<'_>) -> bool {
        self.written.iter().any(|written| written.as_os_str() == child.location.as_os_str())
    }
}

impl Admitted<'_> {
    /// Whether this very file was asked for, so that no built-in skip applies to it.
    fn is_file_named(&self, path: &str) -> bool {
        if self.relation == Relation::Named || self.inclusion == Inclusion::Named {
            return true;
        }
        // A tree's own ignore file may let in a lock file, but only the user may let in credentials.
        self.verdict == IgnoreVerdict::Named && !names::is_secret(path)
    }

    fn built_in_skips_of_folder(&self) -> BuiltInSkips {
        match (self.relation, &self.verdict) {
            (Relation::LeadsToRoot | Relation::Named, _) | (_, IgnoreVerdict::Named) => BuiltInSkips::Waived,
            _ => BuiltInSkips::Apply,
        }
    }
}

/// How to enter a child that is a folder.
fn enter<'a>(
    parent: &Folder<'a>,
    child: &Child<'_>,
    candidate: PathCandidate<'_>,
    admitted: Admitted<'a>,
) -> Decision<'a> {
    let (coverage, targets) = match admitted.targets.split_first() {
        Some((first, inside)) if *first == child.location => (Coverage::Whole, inside),
        _ => (parent.coverage, admitted.targets),
    };
    let folder = Folder {
        location: child.location.clone(),
        targets,
        coverage,
        built_in_skips: admitted.built_in_skips_of_folder(),
        inclusion: admitted.inclusion,
        rules: parent.rules.inside(candidate, &admitted.verdict),
    };
    // With `codebale . build/a.js`, an ignored `build` lies in the target `.` and so would be covered whole. Only
    // `a.js` is taken from it, and the rest is listed as one skip.
    if let IgnoreVerdict::Ignored(rule) = admitted.verdict
        && admitted.relation == Relation::LeadsToNamed
        && coverage == Coverage::Whole
    {
        return Decision::EnterIgnored(Folder { coverage: Coverage::OnlyTargets, ..folder }, rule);
    }
    Decision::Enter(folder)
}

/// A file that vanishes during the walk is only skipped. One that was asked for deserves a warning too.
fn unreadable(reason: SkipReason, admitted: &Admitted<'_>) -> Decision<'static> {
    if reason == SkipReason::Missing && !admitted.targets.is_empty() {
        return Decision::MissingTarget;
    }
    Decision::Skip(reason)
}
