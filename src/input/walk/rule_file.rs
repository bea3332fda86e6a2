//! One ignore file, such as a `.gitignore`.

use std::fmt;
use std::io::{self, Read};
use std::path::Path;

use encoding_rs::{Encoding, UTF_8};
use gix_glob::Pattern;
use gix_glob::pattern::Case;

use super::name_sketch::NameSketch;
use super::open_regular;
use super::patterns::PathCandidate;
use super::spelling::offset_under;
use crate::base::warning::Warning;

/// The rules of one ignore file.
pub(super) struct RuleFile {
    /// What to call the file in a manifest.
    label: String,
    /// The [`offset_under`] of the folder that its patterns start from.
    base: usize,
    lines: Vec<RuleLine>,
}

struct RuleLine {
    pattern: Pattern,
    needs: NameSketch,
    number: usize,
}

/// Whose file it is, which decides how it may have been saved.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum RuleOwner {
    /// The walk must list what git lists, so it reads no more than git can: no UTF-16, and no lone CR as a line's end.
    Git,
    /// The file keeps things from a model, so it counts however it was saved.
    Other,
}

/// The line of an ignore file that matched a path. It is displayed as `.gitignore:3: *.log`.
#[derive(Clone, Copy)]
pub(super) struct IgnoreRule<'a> {
    label: &'a str,
    line: &'a RuleLine,
}

impl RuleFile {
    /// Reads the rules for the paths under `base`. It gives nothing if the file cannot be used. That adds a warning,
    /// except where git too would say nothing: its lists of excludes are asked for whether or not they exist.
    pub fn load(
        location: &Path,
        base: &Path,
        label: String,
        owner: RuleOwner,
        warnings: &mut Vec<Warning>,
    ) -> Option<Self> {
        let mut bytes = match read(location) {
            Ok(bytes) => bytes,
            Err(cause) if owner == RuleOwner::Other || cause.kind() == io::ErrorKind::PermissionDenied => {
                warnings.push(Warning::IgnoreFileUnreadable { file: label, cause: cause.to_string() });
                return None;
            }
            Err(_) => return None,
        };
        if let Some((encoding, _)) = Encoding::for_bom(&bytes)
            && encoding != UTF_8
        {
            if owner == RuleOwner::Git {
                warnings.push(Warning::IgnoreFileIsUtf16 { file: label });
                return None;
            }
            let (text, _, _) = encoding.decode(&bytes);
            bytes = text.into_owned().into_bytes();
        }
        // A file with no line feed at all may end its lines with a lone CR, as classic Mac OS did.
        if owner == RuleOwner::Other && !bytes.contains(&b'\n') {
            bytes = bytes.into_iter().map(|byte| if byte == b'\r' { b'\n' } else { byte }).collect();
        }
        // Gitoxide can read `$name` as an ignored file that must not be deleted, which it calls precious. Git has no
        // such syntax, so a `$` at the start of a line is a part of the pattern.
        let supports_precious_files = false;
        let mut lines = Vec::new();
        for (pattern, number, _) in gix_ignore::parse(&bytes, supports_precious_files) {
            lines.push(RuleLine { needs: NameSketch::needed_by(&pattern), pattern, number });
        }
        Some(Self { label, base: offset_under(base), lines })
    }

    /// The last line that matches, which is the one that decides.
    pub fn rule_for(&self, candidate: PathCandidate<'_>, case: Case) -> Option<IgnoreRule<'_>> {
        let candidate = candidate.relative_to(self.base);
        let name = NameSketch::of(candidate.name());
        let line =
            self.lines.iter().rfind(|line| name.has_all(line.needs) && candidate.matches(&line.pattern, case))?;
        Some(IgnoreRule { label: &self.label, line })
    }
}

impl IgnoreRule<'_> {
    /// Whether it leaves the path out. A line that starts with `!` does not.
    pub fn ignores(&self) -> bool {
        !self.line.pattern.is_negative()
    }

    pub fn has_wildcard(&self) -> bool {
        self.line.pattern.has_wildcard()
    }
}

impl fmt::Display for IgnoreRule<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}:{}: {}", self.label, self.line.number, self.line.pattern)
    }
}

fn read(location: &Path) -> io::Result<Vec<u8>> {
    let (mut file, _) = open_regular(location)?;
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes)?;
    Ok(bytes)
}
