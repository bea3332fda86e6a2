//! Says whether a walk would leave out one file, which need not exist yet.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use super::folder::Folder;
use super::ignore::{IgnoreRules, IgnoreVerdict};
use super::judge::Judge;
use super::observer::Observer;
use super::patterns::PathCandidate;
use super::spelling::slashed;
use super::targets::{TargetOrigin, Targets};
use super::{Scope, SkipReason, descent, names};
use crate::base::error::Result;

/// Keeps the last folder that a walk entered. On the way to one file, that is the deepest one that exists.
#[derive(Default)]
struct DeepestFolder(Mutex<Option<EnteredFolder>>);

struct EnteredFolder {
    location: PathBuf,
    rules: Arc<IgnoreRules>,
}

impl Observer for DeepestFolder {
    fn entered(&self, folder: &Folder<'_>, _holds_pack: bool) {
        let entered = EnteredFolder { location: folder.location.clone(), rules: Arc::clone(&folder.rules) };
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = Some(entered);
    }
}

impl Scope {
    /// The reasons for which a walk of `root` leaves out the file at `path`, or would once the file is made. `root` is
    /// a real path, and there is no link on the way from it to the file.
    pub(crate) fn skips_of(&self, root: &Path, path: &str) -> Result<Vec<SkipReason>> {
        let location = root.join(path);
        let targets = Targets { root: root.to_owned(), paths: vec![location.clone()], origin: TargetOrigin::Listed };
        let deepest = DeepestFolder::default();
        let listing = descent::gather(&Judge::new(self, targets)?, &deepest)?;

        let mut reasons: Vec<SkipReason> = listing.skipped.iter().map(|skip| skip.reason).collect();
        reasons.retain(|&reason| reason != SkipReason::Missing);
        reasons.extend(names::path_skips(path).into_iter().filter(|reason| !self.keep.contains(reason)));
        if let Some(folder) = deepest.0.into_inner().unwrap_or_else(PoisonError::into_inner)
            && ignores_a_step(folder, &location)
        {
            reasons.push(SkipReason::Ignored);
        }
        if !self.may_cover(root, path) {
            reasons.push(SkipReason::Excluded);
        }
        Ok(reasons)
    }
}

/// Whether the rules of a folder ignore any step from it to a file. A walk does not ask this of a missing folder.
fn ignores_a_step(folder: EnteredFolder, file: &Path) -> bool {
    let EnteredFolder { mut location, mut rules } = folder;
    let Ok(way_down) = file.strip_prefix(location.clone()) else { return false };
    for step in way_down {
        location.push(step);
        let candidate = PathCandidate { path: &slashed(&location), is_folder: location != file };
        let verdict = rules.verdict(candidate);
        if matches!(verdict, IgnoreVerdict::Ignored(_)) {
            return true;
        }
        rules = rules.inside(candidate, &verdict);
    }
    false
}
