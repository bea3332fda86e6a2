//! The ignore rules that are in force in one folder: git's, `.codebaleignore` on top of them, and other tools' files.

use std::path::Path;
use std::sync::Arc;

use gix_glob::pattern::Case;

use super::patterns::PathCandidate;
use super::repository::Repository;
use super::rule_file::{IgnoreRule, RuleFile, RuleOwner};
use super::spelling::{slashed, spell};
use super::work_tree;
use crate::base::warning::Warning;

pub(crate) const GITIGNORE: &str = ".gitignore";
const CODEBALEIGNORE: &str = ".codebaleignore";

/// The files in which a user says what no model may see. All but the first belong to other tools.
pub(crate) const MODEL_IGNORE_FILES: [&str; 6] =
    [CODEBALEIGNORE, ".repomixignore", ".aiignore", ".aiderignore", ".cursorignore", ".geminiignore"];

/// Every list of files here has the outermost first.
#[derive(Clone, Default)]
pub(super) struct IgnoreRules {
    git: GitRules,
    codebale: Vec<Arc<RuleFile>>,
    other_tools: Vec<Arc<RuleFile>>,
}

#[derive(Clone, Default)]
struct GitRules {
    repository: Option<Arc<Repository>>,
    gitignores: Vec<Arc<RuleFile>>,
    /// The rule by which git ignores this whole folder. Only what is tracked is taken from such a folder.
    folder_ignored_by: Option<String>,
}

/// What the ignore rules say of a path.
#[derive(PartialEq, Eq)]
pub(super) enum IgnoreVerdict {
    /// No rule leaves it out.
    Wanted,
    /// A `!` line of `.codebaleignore` that has no wildcard lets it in.
    Named,
    /// This rule of git's ignores it, but it is tracked or holds something that is.
    Tracked(String),
    /// This rule leaves it out.
    Ignored(String),
}

impl IgnoreRules {
    /// Git's rules start anew at the top of each work tree. The other files reach into submodules.
    pub fn enter_repository(&mut self, repository: Arc<Repository>) {
        self.git = GitRules { repository: Some(repository), ..GitRules::default() };
    }

    /// Adds the rules of the ignore file with this name in `folder`. They are cited by their path from `root`.
    pub fn load(&mut self, folder: &Path, name: &str, root: &Path, warnings: &mut Vec<Warning>) {
        let (files, owner) = match name {
            GITIGNORE => (&mut self.git.gitignores, RuleOwner::Git),
            CODEBALEIGNORE => (&mut self.codebale, RuleOwner::Other),
            _ => (&mut self.other_tools, RuleOwner::Other),
        };
        let location = folder.join(name);
        let Some(from_root) = pathdiff::diff_paths(&location, root) else { return };
        if let Some(file) = RuleFile::load(&location, folder, spell(&slashed(&from_root)), owner, warnings) {
            files.push(Arc::new(file));
        }
    }

    pub fn verdict(&self, candidate: PathCandidate<'_>) -> IgnoreVerdict {
        let case = self.git.case();
        // Each of the other tools' files is asked alone, so that its `!` lines take back only its own rules.
        for file in &self.other_tools {
            if let Some(rule) = ignoring_rule(std::slice::from_ref(file), candidate, case) {
                return IgnoreVerdict::Ignored(rule.to_string());
            }
        }
        match innermost_rule(&self.codebale, candidate, case) {
            Some(rule) if rule.ignores() => IgnoreVerdict::Ignored(rule.to_string()),
            Some(rule) if !rule.has_wildcard() => IgnoreVerdict::Named,
            _ => self.git.verdict(candidate),
        }
    }

    /// The rules for what is inside a folder that is entered with this verdict.
    pub fn inside(self: &Arc<Self>, folder: PathCandidate<'_>, verdict: &IgnoreVerdict) -> Arc<Self> {
        let folder_ignored_by = match verdict {
            IgnoreVerdict::Wanted => return Arc::clone(self),
            IgnoreVerdict::Ignored(_) => return Arc::new(self.without_those_against(folder)),
            IgnoreVerdict::Tracked(rule) => Some(rule.clone()),
            IgnoreVerdict::Named => None,
        };
        let mut rules = Self::clone(self);
        rules.git.folder_ignored_by = folder_ignored_by;
        Arc::new(rules)
    }

    /// The rules for an ignored folder that is packed all the same, because the user named it. Rules that ignore the
    /// whole folder, as `*` does, say nothing of use about what is in it.
    fn without_those_against(&self, folder: PathCandidate<'_>) -> Self {
        let case = self.git.case();
        let mut rules = self.clone();
        rules.other_tools.retain(|file| ignoring_rule(std::slice::from_ref(file), folder, case).is_none());
        if ignoring_rule(&self.codebale, folder, case).is_some() {
            rules.codebale.clear();
        }
        match self.git.verdict(folder) {
            IgnoreVerdict::Ignored(_) => rules.git = GitRules::default(),
            IgnoreVerdict::Tracked(rule) => rules.git.folder_ignored_by = Some(rule),
            IgnoreVerdict::Wanted | IgnoreVerdict::Named => {}
        }
        rules
    }
}

impl GitRules {
    fn case(&self) -> Case {
        match &self.repository {
            Some(repository) => repository.case,
            None => Case::Sensitive,
        }
    }

    fn verdict(&self, candidate: PathCandidate<'_>) -> IgnoreVerdict {
        let Some(rule) = self.ignoring_rule(candidate) else { return IgnoreVerdict::Wanted };
        match &self.repository {
            Some(repository) if repository.tracks(candidate) => IgnoreVerdict::Tracked(rule),
            _ => IgnoreVerdict::Ignored(rule),
        }
    }

    /// As in git, any `.gitignore` that has a matching line wins over the repository's exclude files.
    fn ignoring_rule(&self, candidate: PathCandidate<'_>) -> Option<String> {
        if let Some(rule) = &self.folder_ignored_by {
            return Some(rule.clone());
        }
        let rule = match innermost_rule(&self.gitignores, candidate, self.case()) {
            Some(rule) => rule,
            None => innermost_rule(&self.repository.as_ref()?.excludes, candidate, self.case())?,
        };
        if rule.ignores() { Some(rule.to_string()) } else { None }
    }
}

/// Whether one of the [`MODEL_IGNORE_FILES`] leaves out the file at `path` under `root`, which need not exist.
pub(crate) fn is_hidden_from_models(root: &Path, path: &str) -> bool {
    let file = root.join(path);
    let top = work_tree::top_around(root).unwrap_or(root);
    let Ok(way_down) = file.strip_prefix(top) else { return false };
    let mut rules = Arc::new(IgnoreRules::default());
    let mut location = top.to_owned();
    for step in way_down {
        for name in MODEL_IGNORE_FILES {
            Arc::make_mut(&mut rules).load(&location, name, root, &mut Vec::new());
        }
        location.push(step);
        let candidate = PathCandidate { path: &slashed(&location), is_folder: location != file };
        let verdict = rules.verdict(candidate);
        // As in a walk, a rule that ignores the root itself, or a folder above it, leaves nothing out.
        if matches!(verdict, IgnoreVerdict::Ignored(_)) && !root.starts_with(&location) {
            return true;
        }
        rules = rules.inside(candidate, &verdict);
    }
    false
}

/// The rule of the innermost file that has one for this path.
fn innermost_rule<'a>(files: &'a [Arc<RuleFile>], candidate: PathCandidate<'_>, case: Case) -> Option<IgnoreRule<'a>> {
    files.iter().rev().find_map(|file| file.rule_for(candidate, case))
}

/// As [`innermost_rule`], but only if that rule leaves the path out.
fn ignoring_rule<'a>(files: &'a [Arc<RuleFile>], candidate: PathCandidate<'_>, case: Case) -> Option<IgnoreRule<'a>> {
    innermost_rule(files, candidate, case).filter(IgnoreRule::ignores)
}
