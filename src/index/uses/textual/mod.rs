//! Finds the uses that no outline has as mentions.
//!
//! Most are in other languages: a table in a query string, or a method in a template. A search of the text finds them,
//! and what stands around each says whether it can be a use.

mod eex;
mod fixtures;
mod graphql;
mod protobuf;
mod sql;
mod styles;
pub(super) mod templates;

use std::collections::BTreeMap;

use super::spellings::family_of;
use super::{Certainty, UseSite};
use crate::base::error::Result;
use crate::base::id::{DefinitionId, FileId};
use crate::base::paths::extension_of;
use crate::base::span::LineSpan;
use crate::base::text::Text;
use crate::index::TreeIndex;
use crate::index::words::Evidence;
use crate::syntax::Outline;

/// A name in a document is spoken of, and not used.
const PROSE_EXTENSIONS: [&str; 6] = ["adoc", "markdown", "md", "mdx", "rst", "txt"];

/// The sites of each target, in the order of the targets. A name is searched for once, however many targets have it.
pub(super) fn sites_of(index: &TreeIndex, targets: &[DefinitionId]) -> Result<Vec<Vec<UseSite>>> {
    let mut by_name: BTreeMap<(&str, &str), Vec<usize>> = BTreeMap::new();
    for (position, &target) in targets.iter().enumerate() {
        if let Some(family) = family_of(index, target.file) {
            by_name.entry((family, index.definition_name(target))).or_default().push(position);
        }
    }
    let mut sites = vec![Vec::new(); targets.len()];
    for ((family, name), positions) in by_name {
        let namesakes: Vec<DefinitionId> = positions.iter().map(|&position| targets[position]).collect();
        let found = match family {
            "sql" => sql::sites_of(index, name, &namesakes)?,
            "elixir" => eex::sites_of(index, name)?,
            "css" => styles::sites_of(index, name)?,
            "protobuf" => protobuf::sites_of(index, name, index.definition(namesakes[0]).kind)?,
            "graphql" => graphql::sites_of(index, name)?,
            "python" => {
                [fixtures::sites_of(index, name, &namesakes)?, templates::sites_of(index, name, namesakes[0].file)?]
                    .concat()
            }
            _ => templates::sites_of(index, name, namesakes[0].file)?,
        };
        // Whoever asks for several namesakes wants the uses of any of them.
        sites[positions[0]] = found;
    }
    Ok(sites)
}

/// One place in a file's text that has a name.
#[derive(Clone, Copy)]
struct Occurrence<'a> {
    index: &'a TreeIndex,
    file: FileId,
    text: &'a Text,
    start: usize,
    end: usize,
}

impl<'a> Occurrence<'a> {
    fn line(self) -> u32 {
        self.text.line_of(self.start as u32)
    }

    /// This parses the file, so it is asked last.
    fn outline(self) -> &'a Outline {
        self.index.outline(self.file)
    }

    /// At most this many bytes of the text before it.
    fn before(self, bytes: usize) -> &'a str {
        &self.text[self.text.ceil_char_boundary(self.start.saturating_sub(bytes))..self.start]
    }

    fn line_before(self, bytes: usize) -> &'a str {
        self.before(bytes).rsplit('\n').next().unwrap_or_default()
    }

    fn after(self) -> &'a str {
        &self.text[self.end..]
    }

    fn is_in_comment(self) -> bool {
        self.outline().is_in_comment(self.start as u32)
    }

    fn is_in_import(self) -> bool {
        let line = self.line();
        self.outline().imports.iter().any(|import| import.statement.contains(line))
    }

    /// Whether it is in a string, as far as the outline tells. Not every grammar records all its strings, so a word
    /// also counts if it is not among the names of the code on its line.
    fn may_be_in_string(self) -> bool {
        if self.is_in_comment() || self.is_in_import() {
            return false;
        }
        let outline = self.outline();
        let name = &self.text[self.start..self.end];
        let mut mentions = outline.mentions_on(LineSpan::line(self.line()));
        outline.is_outside_code(self.start as u32)
            || !mentions.any(|mention| outline.symbol_name(mention.symbol) == name)
    }
}

/// The files that hold a word, and are neither documents nor in this family of languages.
fn other_files_with(index: &TreeIndex, word: &str, family: &str) -> Result<Vec<FileId>> {
    let mut files = index.names()?.files_with(index, word, Evidence::Mention);
    files.retain(|&file| {
        family_of(index, file) != Some(family) && !PROSE_EXTENSIONS.contains(&extension_of(index.file(file).path()))
    });
    Ok(files)
}

/// Judges each place in some files where `find` says that a name of this length starts.
fn judge_occurrences(
    index: &TreeIndex,
    files: &[FileId],
    length: usize,
    find: impl Fn(&str) -> Vec<usize> + Sync + Send,
    judge: impl Fn(Occurrence<'_>) -> Option<Certainty> + Sync + Send,
) -> Result<Vec<UseSite>> {
    let by_file = index.map_files(files, |file| {
        let text = index.text(index.file(file))?;
        let mut sites = Vec::new();
        for start in find(&text) {
            let occurrence = Occurrence { index, file, text: &text, start, end: start + length };
            if let Some(certainty) = judge(occurrence) {
                sites.push(UseSite { file, line: occurrence.line(), certainty, is_import: false });
            }
        }
        Ok(sites)
    })?;
    Ok(by_file.concat())
}

fn possible_if(condition: bool) -> Option<Certainty> {
    if condition { Some(Certainty::Possible) } else { None }
}
