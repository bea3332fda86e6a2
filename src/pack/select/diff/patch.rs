//! The whole patch of a `--diff`, file by file, with what each piece of it costs in tokens.

use std::sync::Arc;

use super::read::ChangedFile;
use crate::base::id::FileId;
use crate::base::span::LineSpan;
use crate::base::tokens::Encoding;
use crate::git;
use crate::git::Hunk;
use crate::index::{IndexedFile, TreeIndex};
use crate::pack::select::Candidate;
use crate::pack::select::command::Command;
use crate::syntax::{Kind, Outline};

pub(crate) struct WholePatch {
    /// The empty attachment that holds its place among the candidates.
    pub placeholder: FileId,
    /// What it is of, such as "the uncommitted changes".
    pub subject: String,
    /// The texts that are shown before it: the messages of its commits, and its statistics.
    pub overview: Vec<Candidate>,
    /// The command that shows all of it. It is set once all that the diff asks for is known.
    pub(super) command: Command,
    pub(super) sections: Vec<PatchSection>,
    pub(super) encoding: Encoding,
}

/// One file's part of the patch.
pub(super) struct PatchSection {
    pub changed: ChangedFile,
    /// A file that is deleted, or whose lines are not shown, has none.
    pub new_file: Option<NewFile>,
    /// With the usual three lines of context.
    pub hunks: Vec<Hunk>,
    pub header_tokens: u32,
    pub hunk_tokens: Vec<u32>,
}

/// The new side of a changed file.
pub(super) struct NewFile {
    /// The id by which candidates name it.
    pub id: FileId,
    pub parsed: Arc<IndexedFile>,
}

impl WholePatch {
    pub(super) fn new(
        index: &TreeIndex,
        placeholder: FileId,
        typed: &str,
        overview: Vec<Candidate>,
        sections: Vec<PatchSection>,
    ) -> Self {
        let subject =
            if typed.is_empty() { "the uncommitted changes".to_owned() } else { format!("the changes of {typed}") };
        Self { placeholder, subject, overview, command: Command::default(), sections, encoding: index.encoding() }
    }

    pub fn tokens(&self) -> u32 {
        self.sections.iter().map(PatchSection::tokens).sum()
    }

    /// The tokens of some text that goes with the patch.
    pub(super) fn count(&self, text: &str) -> u32 {
        self.encoding.count(text) as u32
    }
}

impl PatchSection {
    pub fn new(changed: ChangedFile, new_file: Option<NewFile>, encoding: Encoding) -> Self {
        let mut section = Self { changed, new_file, hunks: Vec::new(), header_tokens: 0, hunk_tokens: Vec::new() };
        section.hunks = section.hunks_with(&[]);
        section.header_tokens = encoding.count(&section.header()) as u32;
        section.hunk_tokens = section.hunks.iter().map(|hunk| encoding.count(&hunk.to_string()) as u32).collect();
        section
    }

    pub fn path(&self) -> &str {
        self.changed.names.path()
    }

    pub fn tokens(&self) -> u32 {
        self.header_tokens + self.hunk_tokens.iter().sum::<u32>()
    }

    /// The lines of the new side that the hunks show.
    pub fn lines_shown(&self) -> Vec<LineSpan> {
        self.hunks.iter().map(|hunk| hunk.new).filter(|lines| !lines.is_empty()).collect()
    }

    /// The hunks, widened to take in any of these lines of the new side that they touch.
    pub fn hunks_with(&self, more_context: &[LineSpan]) -> Vec<Hunk> {
        let ChangedFile { old, new, replacements, .. } = &self.changed;
        let mut hunks = git::hunks(&old.source.text, &new.source.text, replacements, more_context);
        if let Some(new_file) = &self.new_file {
            for hunk in &mut hunks {
                hunk.heading = heading(new_file.parsed.outline(), hunk);
            }
        }
        hunks
    }

    pub fn header(&self) -> String {
        let mut header = self.changed.names.title();
        for remark in &self.changed.remarks {
            header.extend([remark, "\n"]);
        }
        if !self.hunks.is_empty() {
            header += &self.changed.names.side_names();
        }
        header
    }
}

/// The name of the innermost definition that a hunk starts inside.
fn heading(outline: &Outline, hunk: &Hunk) -> Option<String> {
    let id = outline.enclosing(hunk.new.start).find(|&id| {
        let definition = outline.definition(id);
        definition.kind != Kind::Section && definition.name_line < hunk.new.start
    })?;
    let name = outline.qualified_name(id);
    // A few languages take any string for a name, and a heading must stay on its line.
    if name.is_empty() || name.contains('\n') { None } else { Some(name) }
}
