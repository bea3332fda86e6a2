//! The contents of `manifest.json`, which says where every line went and why anything did not.
//!
//! Stored manifests must keep opening, so no field is renamed, and one that is added needs a default.

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use crate::base::text::counted;
use crate::base::tokens::{Encoding, Model};
use crate::index::Options;
use crate::input::walk::{SkipReason, Skipped};
use crate::pack::request::{Detail, Format, Limits};
use crate::syntax::CommentKind;

/// The version of the format that this build writes. It reads this one and all before it.
pub const VERSION: u32 = 1;

/// The account of a pack. Paths are relative to the packed root, and lines count from 1 with both ends included.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Manifest {
    /// Always `codebale`. It comes first, so that a pack is known by its first bytes.
    pub generator: String,
    /// The version of this format.
    pub version: u32,
    /// What the tokens were counted with.
    pub encoding: Encoding,
    /// What one chunk may hold, in counted tokens.
    pub limits: Limits,
    /// What all chunks together may hold.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub budget: Option<usize>,
    /// The model that the limits were set for.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub model: Option<Model>,
    /// The chunks' notation.
    pub format: Format,
    /// The relative path from a stored pack's folder to the packed root, such as `..`.
    #[serde(default)]
    pub root: String,
    /// The repository and commit that were packed, if the sources were a temporary clone. There is then no root.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub remote: Option<String>,
    /// The question that each chunk has room for after it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub prompt: Option<String>,
    /// How the files were chosen, if this is a pack of all of them, so that new ones can be noticed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub scope: Option<ScopeEntry>,
    /// The chunks, in the order for reading them.
    pub chunks: Vec<ChunkEntry>,
    /// What a task asked for and did not get.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub shortfalls: Vec<Shortfall>,
    /// The packed files in which the parser may have missed a definition. Their text is packed all the same.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub in_doubt: Vec<InDoubt>,
    /// Each kind of bulk that was left out. Its files are among the `skipped`, and its base64 among the `dropped`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub bulk: Vec<Bulk>,
    /// The packed files that are each a large share of the pack.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub large: Vec<LargeFile>,
    /// The comments and the runs of base64 that were left out.
    pub dropped: Vec<Dropped>,
    /// The secrets that were taken out.
    pub redacted: Vec<Redacted>,
    /// The paths that were not packed.
    pub skipped: Vec<Skipped>,
}

impl Manifest {
    /// The tokens of all the chunks.
    pub fn tokens(&self) -> usize {
        self.chunks.iter().map(|chunk| chunk.tokens).sum()
    }

    /// The comments that were left out, without the runs of base64.
    pub(crate) fn dropped_comments(&self) -> impl Iterator<Item = &Dropped> {
        self.dropped.iter().filter(|dropped| dropped.reason != CommentKind::Base64)
    }

    /// The number of files that the chunks hold any of. A patch is one, but a list such as `(impact)` is not.
    pub fn files(&self) -> usize {
        let parts = self.chunks.iter().flat_map(|chunk| &chunk.parts);
        let paths: FxHashSet<&String> = parts.filter(|part| !part.is_list()).map(|part| &part.path).collect();
        paths.len()
    }
}

/// The options that chose the files.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ScopeEntry {
    /// Patterns of `--include`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub include: Vec<String>,
    /// Patterns of `--exclude`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub exclude: Vec<String>,
    /// The built-in skips that `--keep` turned off.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub keep: Vec<SkipReason>,
    /// Those patterns of `include` that came from a file of settings. Unlike a pattern that the user typed, such a
    /// pattern never lets in a file that would be skipped by default.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub standing: Vec<String>,
    /// The name of `--source-encoding`, without which some files would pass for binary.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source_encoding: Option<String>,
}

impl ScopeEntry {
    pub(crate) fn of(options: &Options) -> Self {
        let scope = &options.scope;
        Self {
            include: scope.include.clone(),
            exclude: scope.exclude.clone(),
            keep: scope.keep.clone(),
            standing: scope.include.iter().filter(|pattern| scope.standing.contains(pattern)).cloned().collect(),
            source_encoding: options.reading.encoding.map(|encoding| encoding.name().to_owned()),
        }
    }
}

/// One chunk.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ChunkEntry {
    /// Its number, from 1.
    pub id: usize,
    /// Its file's name in the pack's folder.
    pub file: String,
    /// Its exact size.
    pub tokens: usize,
    /// The public definitions that it shows.
    pub tools: usize,
    /// The XXH3 hash of its bytes, in hexadecimal.
    pub hash: String,
    /// What it holds of each file.
    pub parts: Vec<PartEntry>,
}

/// What a chunk holds of one file.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PartEntry {
    /// The file.
    pub path: String,
    /// The lines that it owns, with their dropped comments. Repeated imports and headers are not among them.
    pub lines: Vec<[u32; 2]>,
    /// Where it owns less than one line, the offsets in that line of its first byte and of the one after its last.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub bytes: Option<[u32; 2]>,
    /// How much of those lines it shows.
    pub detail: Detail,
    /// The XXH3 hash of the whole file as it was read. Nothing for text that is no file, such as a patch.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hash: Option<String>,
    /// Whether it is all of its file. Only the index page needs this, so it is not stored.
    #[serde(skip)]
    pub(crate) is_whole: bool,
}

impl PartEntry {
    /// The lists that a pack adds are no files, and have their names in parentheses.
    fn is_list(&self) -> bool {
        self.hash.is_none() && self.path.starts_with('(') && self.path.ends_with(')')
    }
}

/// Something that a task asked for, and that the budget had room for only some of.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Shortfall {
    /// What is counted, such as `uses` or `lines of Cart.save`.
    pub what: String,
    /// How many the pack shows.
    pub shown: usize,
    /// How many there are.
    pub total: usize,
    /// The command that gets all of them, or for the MCP server the call of a tool.
    pub command: String,
}

impl Shortfall {
    /// Such as `31 of 82 uses`.
    pub(crate) fn count(&self) -> String {
        format!("{} of {} {}", self.shown, self.total, self.what)
    }
}

/// A file with code that the parser could not read, outside any function that it found.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct InDoubt {
    /// The file.
    pub path: String,
    /// The lines of that code.
    pub lines: Vec<[u32; 2]>,
}

/// One kind of bulk that a pack of the whole tree left out.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Bulk {
    /// Its kind, by the name that brings it back.
    pub reason: SkipReason,
    /// How many files it is, or for base64 how many it is in.
    pub files: usize,
    /// About how many tokens it has, going by samples.
    pub tokens: usize,
    /// The paths of its few largest files.
    pub largest: Vec<String>,
}

impl Bulk {
    /// Such as `51 translations`.
    pub(crate) fn count(&self) -> String {
        count_of_bulk(self.reason, self.files)
    }
}

pub(super) fn count_of_bulk(reason: SkipReason, files: usize) -> String {
    match reason {
        SkipReason::Translation | SkipReason::Snapshot => counted(files, &reason.to_string()),
        SkipReason::Data => counted(files, "large data file"),
        SkipReason::Base64 => format!("the base64 in {}", counted(files, "file")),
        _ => counted(files, &format!("{reason} file")),
    }
}

/// A packed file that is a large share of its pack.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LargeFile {
    /// The file.
    pub path: String,
    /// The tokens that the chunks have of it.
    pub tokens: usize,
}

/// A comment or a run of base64 that was left out.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Dropped {
    /// Its file.
    pub path: String,
    /// Its lines.
    pub lines: [u32; 2],
    /// What it was.
    pub reason: CommentKind,
}

/// A secret that was taken out.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Redacted {
    /// Its file.
    pub path: String,
    /// Its line.
    pub line: u32,
    /// What it looked like, such as `github-token`.
    pub kind: String,
}
