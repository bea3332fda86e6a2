//! The ignore rules that are in force in one folder: git's, and `.codebaleignore` on top of them.

use std::sync::Arc;

use gix_glob::pattern::Case;

use super::patterns::{Candidate, RuleFile};
use super::repository::Repository;

#[derive(Clone, Default)]
pub(super) struct Rules {
    pub repository: Option<Arc<Repository>>,
    /// The `.gitignore` files, outermost first.
    pub git: Vec<Arc<RuleFile>>,
    /// The `.codebaleignore` files, outermost first.
    pub codebale: Vec<Arc<RuleFile>>,
    /// The rule by which git ignores this folder. Only what is tracked is taken from it.
    pub only_tracked: Option<String>,
}

pub(super) enum Verdict {
    Wanted,
    /// Let in by a `!` line of `.codebaleignore` that has no wildcard.
    Named,
    /// Ignored by this rule, but it is tracked or holds something that is.
    Tracked(String),
    Ignored(String),
}

impl Rules {
    /// The rules at the top of a work tree. Git's rules stop there; `.codebaleignore` reaches into submodules.
    pub fn enter_repository(&mut self, repository: Arc<Repository>) {
        *self = Self { repository: Some(repository), codebale: std::mem::take(&mut self.codebale), ..Self::default() };
    }

    /// The rules for an ignored folder that is to be packed all the same. Rules that disown a whole tree, as `*`
    /// does, say nothing of use about what is in it.
    pub fn without_those_against(&self, folder: Candidate<'_>) -> Self {
        let unless_against = |rules: Self| match rules.verdict(folder) {
            Verdict::Ignored(_) => Self::default(),
            Verdict::Tracked(rule) => Self { only_tracked: Some(rule), ..rules },
            Verdict::Wanted | Verdict::Named => rules,
        };
        let codebale = unless_against(Self { codebale: self.codebale.clone(), ..Self::default() }).codebale;
        Self { codebale, ..unless_against(Self { codebale: Vec::new(), ..self.clone() }) }
    }

    pub fn verdict(&self, candidate: Candidate<'_>) -> Verdict {
        let case = self.repository.as_ref().map_or(Case::Sensitive, |repository| repository.case);
        match self.codebale.iter().rev().find_map(|file| file.rule_for(candidate, case)) {
            Some(rule) if !rule.pattern.is_negative() => return Verdict::Ignored(rule.to_string()),
            Some(rule) if !rule.pattern.has_wildcard() => return Verdict::Named,
            _ => {}
        }
        let rule = self.only_tracked.clone().or_else(|| {
            let excludes = self.repository.iter().flat_map(|repository| &repository.excludes);
            let files = excludes.chain(self.git.iter().map(Arc::as_ref));
            let rule = files.rev().find_map(|file| file.rule_for(candidate, case))?;
            (!rule.pattern.is_negative()).then(|| rule.to_string())
        });
        match rule {
            None => Verdict::Wanted,
            Some(rule) if self.repository.as_ref().is_some_and(|it| it.tracks(candidate)) => Verdict::Tracked(rule),
            Some(rule) => Verdict::Ignored(rule),
        }
    }
}
