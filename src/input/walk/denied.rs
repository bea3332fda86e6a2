//! Paths that the user has put off limits to an agent.

use std::path::Path;

use gix_glob::Pattern;
use gix_glob::pattern::Case;

use super::patterns::{PathCandidate, escape, has_wildcard};
use super::spelling::{offset_under, slashed};
use super::targets;

/// Rules that nothing overrides. A path that they match is not even listed as skipped, so no later stage can name it.
///
/// The command line makes them from Claude Code's settings.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Denied {
    lists: Vec<DenyList>,
}

/// Patterns that work together as the lines of one ignore file do. A `!` in one list does not reach another.
#[derive(Clone, Debug, PartialEq)]
struct DenyList {
    /// Where the rules were written, for messages.
    source: String,
    /// The folder that the patterns start from, with `/` between its names and at its end.
    base: Vec<u8>,
    patterns: Vec<Pattern>,
}

impl Denied {
    /// Adds a list of lines in gitignore syntax that start from the folder `base`.
    pub(crate) fn add(&mut self, source: &str, base: &Path, lines: &[String]) {
        let base = targets::real(base).unwrap_or_else(|_| base.to_owned());
        self.add_list(source, &base, lines);
        for line in lines.iter().filter(|line| !line.starts_with('!')) {
            self.add_behind_links(source, &base, line);
        }
    }

    /// The source of the rule that denies this path, a folder above it, or what it links to. It need not exist.
    pub(crate) fn source_for(&self, location: &Path) -> Option<&str> {
        if self.lists.is_empty() {
            return None;
        }
        // A rule may name the path as given, with the links among its folders followed, or with all links followed.
        let spellings = [Ok(location.to_owned()), targets::real_parent(location), targets::real(location)];
        for spelling in spellings.into_iter().flatten() {
            let path = slashed(&spelling);
            // `steps_to` takes the last name for a file's. It may be a folder's, which a rule such as `private/` needs.
            let whole = PathCandidate { path: &path, is_folder: spelling.is_dir() };
            for step in PathCandidate::steps_to(&path).chain([whole]) {
                if let Some(list) = self.lists.iter().find(|list| list.denies(step)) {
                    return Some(&list.source);
                }
            }
        }
        None
    }

    /// Whether a rule matches this very path. A walk has asked about the folders above it already.
    pub(super) fn matches(&self, candidate: PathCandidate<'_>) -> bool {
        self.lists.iter().any(|list| list.denies(candidate))
    }

    fn add_list(&mut self, source: &str, base: &Path, lines: &[String]) {
        let mut patterns = Vec::new();
        for line in lines {
            if let Some(pattern) = Pattern::from_bytes(line.as_bytes()) {
                patterns.push(pattern);
            }
            // Whoever writes `app/[id]/**` more likely means the folder of that name than `app/i` and `app/d`.
            if line.contains('[')
                && let Some(literal) = Pattern::from_bytes(line.replace('[', r"\[").as_bytes())
            {
                patterns.push(literal);
            }
        }
        if patterns.is_empty() {
            return;
        }
        let mut slashed_base = slashed(base).into_owned();
        // This adds a `/` at the end, unless there is one already.
        slashed_base.resize(offset_under(base), b'/');
        self.lists.push(DenyList { source: source.to_owned(), base: slashed_base, patterns });
    }

    /// A walk sees only real paths. So where a rule is written through a link, it is added again for the real path.
    fn add_behind_links(&mut self, source: &str, base: &Path, line: &str) {
        let names: Vec<&str> = line.trim_matches('/').split('/').collect();
        let plain_count = names.iter().take_while(|name| !has_wildcard(name)).count();
        let (plain_names, other_names) = names.split_at(plain_count);
        let written = base.join(plain_names.join("/"));
        let Ok(real) = dunce::canonicalize(&written) else { return };
        if real == written {
            return;
        }
        let (Some(folder), Some(name)) = (real.parent(), real.file_name()) else { return };
        let mut real_line = format!("/{}", escape(&name.to_string_lossy()));
        for name in other_names {
            real_line = format!("{real_line}/{name}");
        }
        self.add_list(source, folder, &[real_line]);
    }
}

impl DenyList {
    /// Case is ignored, since on most desktops `Private/` and `private/` are one folder.
    fn denies(&self, candidate: PathCandidate<'_>) -> bool {
        if !candidate.path.starts_with(&self.base) || !candidate.is_below(self.base.len()) {
            return false;
        }
        let candidate = candidate.relative_to(self.base.len());
        match self.patterns.iter().rfind(|pattern| candidate.matches(pattern, Case::Fold)) {
            Some(pattern) => !pattern.is_negative(),
            None => false,
        }
    }
}
