//! Lists of patterns in gitignore syntax.

use std::io::{self, Read};
use std::path::Path;

use gix_glob::pattern::Case;
use gix_glob::{Pattern, wildmatch};

use super::entry::offset_under;
use super::open_regular;

/// A path, in the form that patterns are matched against.
#[derive(Clone, Copy)]
pub(super) struct Candidate<'a> {
    /// Absolute, with `/`.
    pub path: &'a [u8],
    pub is_folder: bool,
}

impl Candidate<'_> {
    /// A test for patterns that are relative to the folder whose [`offset_under`] is `base`.
    pub fn matcher(&self, base: usize, case: Case) -> impl Fn(&Pattern) -> bool {
        let relative = self.path.get(base..).unwrap_or_default();
        let name_start = memchr::memrchr(b'/', relative).map(|slash| slash + 1);
        let mode = wildmatch::Mode::NO_MATCH_SLASH_LITERAL;
        move |pattern| pattern.matches_repo_relative_path(relative.into(), name_start, Some(self.is_folder), case, mode)
    }
}

/// The patterns of one ignore file.
pub(super) struct RuleFile {
    /// What to call the file in a manifest.
    label: String,
    base: usize,
    lines: Vec<(Pattern, usize)>,
}

/// One line of an ignore file.
#[derive(Clone, Copy)]
pub(super) struct Rule<'a> {
    label: &'a str,
    line: usize,
    pub pattern: &'a Pattern,
}

impl RuleFile {
    /// Reads the rules for the paths under `base`. A file that is there but of no use adds a warning.
    pub fn load(location: &Path, base: &Path, label: String, warnings: &mut Vec<String>) -> Option<Self> {
        let mut bytes = Vec::new();
        match open_regular(location).and_then(|(mut file, _)| file.read_to_end(&mut bytes)) {
            Ok(_) if bytes.starts_with(b"\xFF\xFE") || bytes.starts_with(b"\xFE\xFF") => {
                warnings.push(format!("{label:?} is UTF-16, so its rules do not apply, as in git; save it as UTF-8"));
            }
            Ok(_) => {
                let lines = gix_ignore::parse(&bytes, false).map(|(pattern, line, _)| (pattern, line)).collect();
                return Some(Self { label, base: offset_under(base), lines });
            }
            Err(cause) if cause.kind() == io::ErrorKind::PermissionDenied => {
                warnings.push(format!("{label:?} could not be read, so its rules do not apply: {cause}"));
            }
            Err(_) => {}
        }
        None
    }

    /// The last line that matches, which is the one that decides.
    pub fn rule_for(&self, candidate: Candidate<'_>, case: Case) -> Option<Rule<'_>> {
        let matches = candidate.matcher(self.base, case);
        let (pattern, line) = self.lines.iter().rfind(|(pattern, _)| matches(pattern))?;
        Some(Rule { label: &self.label, line: *line, pattern })
    }
}

impl std::fmt::Display for Rule<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{}:{}: {}", self.label, self.line, self.pattern)
    }
}

/// One pattern, for paths relative to the root. It matches a file if it matches a folder above it.
pub(crate) struct PathPattern(Option<Pattern>);

impl PathPattern {
    pub fn new(pattern: &str) -> Self {
        Self(Pattern::from_bytes(pattern.strip_prefix("./").unwrap_or(pattern).as_bytes()))
    }

    pub fn matches(&self, path: &str) -> bool {
        let ends = path.match_indices('/').map(|(at, _)| at).chain([path.len()]);
        let mut candidates = ends.map(|end| Candidate { path: &path.as_bytes()[..end], is_folder: end < path.len() });
        self.0
            .as_ref()
            .is_some_and(|pattern| candidates.any(|candidate| candidate.matcher(0, Case::Sensitive)(pattern)))
    }
}
