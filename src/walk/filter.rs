//! `--include` and `--exclude`.

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

use gix_glob::Pattern;
use gix_glob::pattern::Case;

use super::entry::{offset_under, slashed, spell};
use super::patterns::Candidate;

/// The patterns given with one flag.
pub(super) struct Filter {
    flag: &'static str,
    base: usize,
    globs: Vec<Glob>,
}

pub(super) struct Glob {
    /// The flag and the pattern, with no absolute path.
    pub rule: String,
    pattern: Option<Pattern>,
    /// It has no wildcard, so whoever wrote it meant the very path that it matches.
    pub is_name: bool,
    matched: AtomicBool,
}

impl Filter {
    pub fn new(flag: &'static str, patterns: &[String], standing: &[String], root: &Path) -> Self {
        Self {
            flag,
            base: offset_under(root),
            globs: patterns.iter().map(|text| Glob::new(flag, text, standing.contains(text), root)).collect(),
        }
    }

    /// The last pattern that matches, which is the one that decides.
    pub fn glob_for(&self, candidate: Candidate<'_>) -> Option<&Glob> {
        if self.globs.is_empty() {
            return None;
        }
        let matches = candidate.matcher(self.base, Case::Sensitive);
        let mut last = None;
        for glob in self.globs.iter().filter(|glob| glob.pattern.as_ref().is_some_and(&matches)) {
            glob.matched.store(true, Ordering::Relaxed);
            last = Some(glob);
        }
        last
    }

    /// Whether any pattern selects paths, as against taking them out again with `!`.
    pub fn selects(&self) -> bool {
        self.globs.iter().any(Glob::selects)
    }

    /// All the patterns, as one rule.
    pub fn rule(&self) -> String {
        self.globs.iter().map(|glob| glob.rule.as_str()).collect::<Vec<_>>().join(" ")
    }

    pub fn warnings(&self) -> impl Iterator<Item = String> {
        self.globs.iter().filter(|glob| !glob.matched.load(Ordering::Relaxed)).map(|glob| {
            let advice = match glob.rule.contains(',') {
                true => format!("give {} once for each pattern", self.flag),
                false => "patterns are in gitignore syntax, relative to the packed folder".to_owned(),
            };
            format!("{} matches nothing; {advice}", glob.rule.escape_debug())
        })
    }
}

impl Glob {
    fn new(flag: &str, typed: &str, is_standing: bool, root: &Path) -> Self {
        // A shell completes a path as `./x` or in full; both mean the `x` at the root.
        let text = match Path::new(typed).strip_prefix(root) {
            Ok(inside) if !inside.as_os_str().is_empty() => format!("/{}", spell(&slashed(inside))),
            _ => typed.strip_prefix('.').filter(|rest| rest.starts_with('/')).unwrap_or(typed).to_owned(),
        };
        let exists = root.join(text.trim_start_matches('/')).symlink_metadata().is_ok();
        let mut line = String::new();
        for character in text.chars() {
            if exists && r"*?[\!# ".contains(character) {
                line.push('\\');
            }
            line.push(character);
        }
        let pattern = Pattern::from_bytes(line.as_bytes());
        let is_name = !is_standing && (exists || pattern.as_ref().is_some_and(|pattern| !pattern.has_wildcard()));
        Self { rule: format!("{flag} {text}"), pattern, is_name, matched: AtomicBool::new(is_standing) }
    }

    pub fn selects(&self) -> bool {
        !self.pattern.as_ref().is_some_and(Pattern::is_negative)
    }
}
