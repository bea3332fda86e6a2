//! Matches paths against patterns in gitignore syntax.

use gix_glob::pattern::Case;
use gix_glob::{Pattern, wildmatch};

use super::pattern_list;

/// A path, in the form that patterns are matched against.
#[derive(Clone, Copy)]
pub(super) struct PathCandidate<'a> {
    /// With `/` between its names. During a walk it is absolute.
    pub path: &'a [u8],
    pub is_folder: bool,
}

/// The part of a [`PathCandidate`] below the folder that some patterns start from.
pub(super) struct RelativeCandidate<'a> {
    path: &'a [u8],
    /// Where its last name starts, which is found once for all the patterns.
    name_start: Option<usize>,
    is_folder: bool,
}

impl<'a> PathCandidate<'a> {
    /// Each folder on the way to a file, outermost first, and then the file.
    pub fn steps_to(file: &'a [u8]) -> impl Iterator<Item = Self> {
        let folders = memchr::memchr_iter(b'/', file).map(|slash| Self { path: &file[..slash], is_folder: true });
        folders.chain([Self { path: file, is_folder: false }])
    }

    /// Whether it lies inside the folder on its way whose [`offset_under`](super::spelling::offset_under) is `base`.
    pub fn is_below(self, base: usize) -> bool {
        self.path.len() > base
    }

    /// Drops the first `base` bytes, which is the [`offset_under`](super::spelling::offset_under) of a folder above.
    pub fn relative_to(self, base: usize) -> RelativeCandidate<'a> {
        let path = self.path.get(base..).unwrap_or_default();
        let name_start = memchr::memrchr(b'/', path).map(|slash| slash + 1);
        RelativeCandidate { path, name_start, is_folder: self.is_folder }
    }
}

impl RelativeCandidate<'_> {
    pub fn name(&self) -> &[u8] {
        &self.path[self.name_start.unwrap_or(0)..]
    }

    /// Whether the pattern matches this very path. The folders above it, and the pattern's `!`, play no part.
    pub fn matches(&self, pattern: &Pattern, case: Case) -> bool {
        let mode = wildmatch::Mode::NO_MATCH_SLASH_LITERAL;
        pattern.matches_repo_relative_path(self.path.into(), self.name_start, Some(self.is_folder), case, mode)
    }
}

/// A pattern as a flag takes it: gitignore syntax with braces, for paths relative to the root.
#[derive(PartialEq)]
pub(crate) struct PathPattern {
    alternatives: Vec<Pattern>,
}

impl PathPattern {
    /// Braces that stand for too many patterns are taken as plain text.
    pub fn new(text: &str) -> Self {
        let mut pattern = Self::empty();
        for alternative in pattern_list::alternatives(text).unwrap_or_else(|_| vec![text.to_owned()]) {
            pattern.add_glob(&alternative);
        }
        pattern
    }

    /// The pattern that matches only this path, which is relative to the root.
    pub fn of_path(path: &str) -> Self {
        let mut pattern = Self::empty();
        pattern.add_path(&format!("/{path}"));
        pattern
    }

    /// Whether it matches this file, or a folder above it.
    pub fn matches(&self, path: &str) -> bool {
        PathCandidate::steps_to(path.as_bytes()).any(|step| self.matches_exactly(&step.relative_to(0)))
    }

    pub(super) fn empty() -> Self {
        Self { alternatives: Vec::new() }
    }

    /// Adds an alternative that has no braces left in it.
    pub(super) fn add_glob(&mut self, glob: &str) {
        self.add_alternative(anchored(glob));
        // `app/[id].tsx` also means the file of that name, which may be gone from the tree and still be in a diff.
        if glob.contains('[') {
            self.add_path(glob.strip_prefix('!').unwrap_or(glob));
        }
    }

    /// Adds an alternative in which no character is special.
    pub(super) fn add_path(&mut self, path: &str) {
        self.add_alternative(&escape(anchored(path)));
    }

    /// A line that is blank or is a comment adds nothing, as in an ignore file.
    fn add_alternative(&mut self, line: &str) {
        if let Some(pattern) = Pattern::from_bytes(line.as_bytes()) {
            self.alternatives.push(pattern);
        }
    }

    pub(super) fn matches_exactly(&self, candidate: &RelativeCandidate<'_>) -> bool {
        self.alternatives.iter().any(|pattern| candidate.matches(pattern, Case::Sensitive))
    }
}

/// A shell completes a path as `./x`, which gitignore syntax writes as `/x`.
pub(super) fn anchored(pattern: &str) -> &str {
    if pattern.starts_with("./") { &pattern[1..] } else { pattern }
}

pub(super) fn has_wildcard(pattern: &str) -> bool {
    pattern.contains(['*', '?', '['])
}

/// The pattern that matches a path as it is spelled.
pub(super) fn escape(path: &str) -> String {
    let mut pattern = String::with_capacity(path.len());
    for character in path.chars() {
        if matches!(character, '*' | '?' | '[' | '\\' | '!' | '#' | ' ') {
            pattern.push('\\');
        }
        pattern.push(character);
    }
    pattern
}
