//! Matches paths against `--include` and `--exclude`. The walk and [`Scope::may_cover`] both ask here, so that they
//! always agree.
//!
//! A pattern is either typed by the user, or standing, which means that it comes from a file of settings. Only a typed
//! pattern can turn off a file's built-in skip, or give a warning if it matches nothing.

use std::path::Path;
use std::sync::OnceLock;

use super::Scope;
use super::pattern_list::{expand_braces, is_existing_path};
use super::patterns::{PathCandidate, PathPattern, anchored, has_wildcard};
use super::spelling::{offset_under, slashed, spell};
use crate::base::error::Result;
use crate::base::warning::Warning;

/// The patterns of both flags.
#[derive(PartialEq)]
pub(super) struct Filter {
    include: PatternsOfFlag,
    exclude: PatternsOfFlag,
}

/// What `--include` says of a path. What is in a folder inherits the folder's, unless a pattern matches it too.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Inclusion {
    NotIncluded,
    Included,
    /// A typed pattern with no wildcard matches this file, so the user meant this very file, and no built-in skip
    /// applies to it.
    Named,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum FilterFlag {
    Include,
    Exclude,
}

/// The patterns that were given with one flag.
#[derive(PartialEq)]
struct PatternsOfFlag {
    flag: FilterFlag,
    /// The byte at which the part below the root starts, in the absolute path of anything under it.
    root_offset: usize,
    globs: Vec<FlagPattern>,
}

struct FlagPattern {
    /// The pattern as it was given, except that a path starts from the root. See [`from_root`].
    text: String,
    /// The flag and the text, which is how a manifest cites the pattern.
    rule: String,
    pattern: PathPattern,
    /// It starts with `!`, and so takes back what an earlier pattern matched.
    is_negative: bool,
    /// The user typed it, and it is a plain name or path, with no wildcard or braces to expand.
    is_typed_name: bool,
    is_typed: bool,
    /// The first path that it matched, which spares it its warning. The walk's threads share it.
    first_match: OnceLock<Vec<u8>>,
}

/// What a pattern has matched so far is no part of what it says.
impl PartialEq for FlagPattern {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
            && self.pattern == other.pattern
            && self.is_negative == other.is_negative
            && self.is_typed_name == other.is_typed_name
            && self.is_typed == other.is_typed
    }
}

impl Filter {
    pub fn new(scope: &Scope, root: &Path) -> Result<Self> {
        Ok(Self {
            include: PatternsOfFlag::new(FilterFlag::Include, &scope.include, &scope.standing, root)?,
            exclude: PatternsOfFlag::new(FilterFlag::Exclude, &scope.exclude, &scope.standing, root)?,
        })
    }

    /// Everything is included, unless some pattern of `--include` selects paths.
    pub fn inclusion_of_root(&self) -> Inclusion {
        if self.include.globs.iter().all(|glob| glob.is_negative) {
            Inclusion::Included
        } else {
            Inclusion::NotIncluded
        }
    }

    /// What `--include` says of this path, given what it said of the folder that holds it.
    pub fn inclusion(&self, candidate: PathCandidate<'_>, inherited: Inclusion) -> Inclusion {
        match self.include.last_match(candidate) {
            None => inherited,
            Some(glob) if glob.is_negative => Inclusion::NotIncluded,
            Some(glob) if glob.is_typed_name && !candidate.is_folder => Inclusion::Named,
            Some(_) => Inclusion::Included,
        }
    }

    /// The rule that excludes this very path, if one does.
    pub fn excluding_rule(&self, candidate: PathCandidate<'_>) -> Option<&str> {
        let glob = self.exclude.last_match(candidate)?;
        if glob.is_negative { None } else { Some(&glob.rule) }
    }

    /// All the patterns of `--include`, as the rule for a path that matches none of them.
    pub fn include_rule(&self) -> String {
        let rules: Vec<&str> = self.include.globs.iter().map(|glob| glob.rule.as_str()).collect();
        rules.join(" ")
    }

    /// One warning for each typed pattern that has matched nothing.
    pub fn warnings(&self) -> Vec<Warning> {
        [self.include.warnings(), self.exclude.warnings()].concat()
    }

    /// The paths without which a typed pattern might deserve a warning, in their [`slashed`] form.
    pub fn first_matches(&self) -> impl Iterator<Item = &[u8]> {
        let typed = self.include.globs.iter().chain(&self.exclude.globs).filter(|glob| glob.is_typed);
        typed.filter_map(|glob| glob.first_match.get()).map(Vec::as_slice)
    }
}

impl FilterFlag {
    fn name(self) -> &'static str {
        match self {
            Self::Include => "--include",
            Self::Exclude => "--exclude",
        }
    }
}

impl PatternsOfFlag {
    fn new(flag: FilterFlag, patterns: &[String], standing: &[String], root: &Path) -> Result<Self> {
        let mut globs = Vec::new();
        for text in patterns {
            let mut glob = FlagPattern::parse(flag, text, root)?;
            if standing.contains(text) {
                glob.is_typed_name = false;
                glob.is_typed = false;
            }
            globs.push(glob);
        }
        Ok(Self { flag, root_offset: offset_under(root), globs })
    }

    /// The last pattern that matches, which is the one that decides. Every one that matches is spared its warning.
    /// No pattern matches the root itself, or a folder above it.
    fn last_match(&self, candidate: PathCandidate<'_>) -> Option<&FlagPattern> {
        if self.globs.is_empty() || !candidate.is_below(self.root_offset) {
            return None;
        }
        let relative = candidate.relative_to(self.root_offset);
        let mut last = None;
        for glob in &self.globs {
            if glob.pattern.matches_exactly(&relative) {
                glob.first_match.get_or_init(|| candidate.path.to_vec());
                last = Some(glob);
            }
        }
        last
    }

    fn warnings(&self) -> Vec<Warning> {
        let mut warnings = Vec::new();
        for glob in &self.globs {
            if !glob.is_typed || glob.first_match.get().is_some() {
                continue;
            }
            let is_include = self.flag == FilterFlag::Include;
            warnings.push(Warning::PatternMatchesNothing { is_include, pattern: glob.text.clone() });
        }
        warnings
    }
}

impl FlagPattern {
    /// Reads a pattern as if it were typed. The path of something that exists is taken literally, so that a file such
    /// as `[id].tsx` can be named with no escapes.
    fn parse(flag: FilterFlag, given: &str, root: &Path) -> Result<Self> {
        let text = from_root(given, root);
        let alternatives = expand_braces(&text, root)?;
        let mut pattern = PathPattern::empty();
        for alternative in &alternatives {
            if is_existing_path(alternative, root) {
                pattern.add_path(alternative);
            } else {
                pattern.add_glob(alternative);
            }
        }
        let is_path = is_existing_path(&text, root);
        Ok(Self {
            rule: format!("{} {text}", flag.name()),
            pattern,
            is_negative: !is_path && text.starts_with('!'),
            is_typed_name: is_path || (alternatives.len() == 1 && !has_wildcard(&text)),
            is_typed: true,
            first_match: OnceLock::new(),
            text,
        })
    }
}

/// Rewrites `./x`, or the absolute path of `x`, as `/x`, which is gitignore syntax for the `x` at the root. A shell
/// completes paths in both of those forms. Any other pattern is left as it is.
fn from_root(typed: &str, root: &Path) -> String {
    match Path::new(typed).strip_prefix(root) {
        Ok(inside) if !inside.as_os_str().is_empty() => format!("/{}", spell(&slashed(inside))),
        _ => anchored(typed).to_owned(),
    }
}
