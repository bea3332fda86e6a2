//! The reasons for leaving a path out.
//!
//! To add one, add a variant to [`SkipReason`] and to [`Skipped::is_routine`], and return it from `names.rs` or from
//! `decode` in `input/source/mod.rs`. The compiler does not ask for the rest:
//!
//! - List it in `docs/files.md`.
//! - If only a whole pack is to leave the file out, return it from `input/bulk/` instead, and add it to `Skipped::is_bulk`.
//! - If the walk decides it and a reply may still edit such a file, add it to `check_rules` in `edit/guard.rs`.
//! - If `--keep` may turn it off, add it to [`SkipReason::KEEPABLE`]. That alone does not turn off a skip by content:
//!   `decode` must return it only if `Reading::skips` says so.
//! - If `codebale.toml` may turn it off too, add it to `HARMLESS_TO_KEEP` in `cli/settings/values.rs`, and to
//!   `docs/config.md`.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::str::FromStr;
use std::{fmt, io};

use serde::de::value::{Error as NameError, StrDeserializer};
use serde::{Deserialize, Serialize};

use super::names;
use crate::base::error::Error;
use crate::base::text::counted;
use crate::base::warning::Warning;

/// A file or a whole folder that is not in the pack.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Skipped {
    /// Relative to the root, with `/`.
    pub path: String,
    /// Why it is left out.
    pub reason: SkipReason,
    /// The rule that decided it, such as `.gitignore:3: *.log`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rule: Option<String>,
}

/// Why a path is left out.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    rkyv::Archive,
    rkyv::Serialize,
    rkyv::Deserialize,
)]
#[serde(rename_all = "kebab-case")]
pub enum SkipReason {
    /// By git's rules, by `.codebaleignore`, or by another tool's ignore file.
    Ignored,
    /// By `--exclude`.
    Excluded,
    /// It matches no `--include`.
    NotIncluded,
    /// Not text.
    Binary,
    /// A package manager's record of versions.
    LockFile,
    /// Minified script or style, or a source map.
    Minified,
    /// Its first comment or a `.gitattributes` says that a program wrote it. It is bulk, which stays in the index.
    Generated,
    /// Installed packages, such as `node_modules`.
    Dependencies,
    /// A Python or conda environment.
    VirtualEnv,
    /// A folder that a tool keeps as its cache.
    Cache,
    /// The store of a version control system, or a second work tree of the same repository.
    VersionControl,
    /// Something that codebale wrote, or is about to write.
    OwnOutput,
    /// A file whose purpose is to hold credentials.
    SecretFile,
    /// Over the limit on a file's size.
    TooLarge,
    /// A link to something that is packed under its real name.
    Link,
    /// A link to something that is not packed.
    LinkOutside,
    /// A link to nothing, or to itself.
    BrokenLink,
    /// A FIFO, a socket or a device.
    SpecialFile,
    /// The system refused to read it.
    Unreadable,
    /// It was listed, but is not there.
    Missing,
    /// Messages or docs in another language than the project's own. Like the reasons after it, it is bulk, which only a
    /// pack of the whole tree leaves out.
    Translation,
    /// A large table or fixture.
    Data,
    /// The recorded output that a test compares with.
    Snapshot,
    /// A `.gitattributes` says that it is other people's code.
    Vendored,
    /// A long run of base64 inside a file. It is never the reason for a whole path.
    Base64,
}

impl SkipReason {
    /// The skips that `--keep` can turn off.
    pub const KEEPABLE: [Self; 15] = [
        Self::Ignored,
        Self::LockFile,
        Self::Minified,
        Self::Generated,
        Self::Dependencies,
        Self::VirtualEnv,
        Self::Cache,
        Self::VersionControl,
        Self::OwnOutput,
        Self::SecretFile,
        Self::Translation,
        Self::Data,
        Self::Snapshot,
        Self::Vendored,
        Self::Base64,
    ];

    /// The reason for a failure to look at a path or to read it.
    pub(crate) fn of(cause: &io::Error) -> Self {
        match cause.kind() {
            io::ErrorKind::NotFound | io::ErrorKind::NotADirectory => Self::Missing,
            io::ErrorKind::InvalidInput => Self::SpecialFile,
            _ => Self::Unreadable,
        }
    }
}

impl fmt::Display for SkipReason {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(formatter)
    }
}

impl FromStr for SkipReason {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        if let Ok(reason) = Self::deserialize(StrDeserializer::<NameError>::new(name)) {
            return Ok(reason);
        }
        let keepable = Self::KEEPABLE.map(|reason| reason.to_string()).join(", ");
        Err(Error::UnknownChoice(format!("{name:?} is not a reason for a skip; these can be turned off: {keepable}")))
    }
}

impl Skipped {
    /// Whether this is the run's own output, which nobody needs to be told about.
    pub fn is_this_run(&self) -> bool {
        self.rule.as_deref() == Some(super::own::THIS_RUN)
    }

    /// Whether it is bulk, which is in the index, and which only a pack of the whole tree leaves out.
    pub fn is_bulk(&self) -> bool {
        use SkipReason::*;
        matches!(self.reason, Generated | Translation | Data | Snapshot | Vendored)
    }

    /// Whether a count is enough for the summary. If not, the path may be source that the user wanted: name it.
    pub fn is_routine(&self) -> bool {
        use SkipReason::*;
        match self.reason {
            Ignored | Excluded | NotIncluded | LockFile | Dependencies | VirtualEnv | Cache | VersionControl
            | OwnOutput | Link => true,
            Binary => !names::is_text(&self.path),
            Minified | Generated | SecretFile | TooLarge | LinkOutside | BrokenLink | SpecialFile | Unreadable
            | Missing | Translation | Data | Snapshot | Vendored | Base64 => false,
        }
    }
}

/// What left some paths out.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct SkipCause<'a> {
    reason: SkipReason,
    rule: Option<&'a str>,
}

/// The error that says which rules left nothing to pack, the one that took the most first.
pub fn why_nothing(skipped: &[Skipped], warnings: Vec<Warning>) -> Error {
    const MOST_CAUSES_SHOWN: usize = 3;
    let mut paths_by_cause: BTreeMap<SkipCause<'_>, Vec<&str>> = BTreeMap::new();
    // The run's own output is listed before it exists, and explains nothing.
    for skip in skipped.iter().filter(|skip| !skip.is_this_run()) {
        let cause = SkipCause { reason: skip.reason, rule: skip.rule.as_deref() };
        paths_by_cause.entry(cause).or_default().push(&skip.path);
    }
    let mut causes = Vec::from_iter(paths_by_cause);
    causes.sort_by_key(|(_, paths)| Reverse(paths.len()));
    let Some((commonest, _)) = causes.first() else {
        return Error::NoFiles { causes: "there are no files".to_owned(), keepable: None, warnings };
    };

    let mut clauses = Vec::new();
    for (cause, paths) in causes.iter().take(MOST_CAUSES_SHOWN) {
        clauses.push(describe(*cause, paths));
    }
    if causes.len() > MOST_CAUSES_SHOWN {
        clauses.push(format!("{} took the rest", counted(causes.len() - MOST_CAUSES_SHOWN, "more rule")));
    }
    let is_keepable = SkipReason::KEEPABLE.contains(&commonest.reason);
    let keepable = if is_keepable { Some(commonest.reason.to_string()) } else { None };
    Error::NoFiles { causes: clauses.join("; "), keepable, warnings }
}

/// Such as `"a.log" and 2 more skipped as ignored (.gitignore:1: *.log)`.
fn describe(cause: SkipCause<'_>, paths: &[&str]) -> String {
    let mut clause = format!("{:?}", paths[0]);
    if paths.len() > 1 {
        clause += &format!(" and {} more", paths.len() - 1);
    }
    clause += &format!(" skipped as {}", cause.reason);
    if let Some(rule) = cause.rule {
        clause += &format!(" ({})", rule.escape_debug());
    }
    clause
}
