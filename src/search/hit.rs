//! What a search gives back, and how it is printed.

use std::fmt;

use serde::Serialize;

use super::RankedUnit;
use crate::base::error::Result;
use crate::base::id::{FileId, LocalId};
use crate::base::span::LineSpan;
use crate::base::text::printable;
use crate::index::TreeIndex;
use crate::syntax::Kind;

/// A line of more bytes than this is clipped.
const MAX_LINE_BYTES: usize = 200;
/// How much of a clipped line is kept before the place of interest.
const LEADING_CONTEXT_BYTES: usize = MAX_LINE_BYTES / 4;

/// A definition, or a passage outside any, that a search found.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Hit {
    /// Its file.
    pub path: String,
    /// Its first and last line, counted from 1.
    pub lines: [u32; 2],
    /// Such as `Flask.run`. Empty outside any definition.
    pub name: String,
    /// Nothing outside any definition.
    pub kind: Option<Kind>,
    /// On one line. Outside any definition, the passage's first line.
    pub signature: String,
    /// The tokens of its lines.
    pub tokens: u32,
    /// Higher is better. For a pattern, the number of lines that match.
    pub score: f32,
    /// The first few lines that match a pattern.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub matches: Vec<Match>,
    /// What makes up the score, if the search was asked to explain it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub reasons: Vec<Reason>,
}

/// A line that matches a pattern.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Match {
    /// Counted from 1.
    pub line: u32,
    /// The line without its indentation, or of a long one the part around the match.
    pub text: String,
}

/// One signal's part in a score, which is its value times its weight.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Reason {
    /// The signal's name.
    pub signal: &'static str,
    /// How strongly it holds for this hit.
    pub value: f32,
    /// The same for every hit of one search.
    pub weight: f32,
}

/// What a search has found, before it is known whether it will be shown.
pub(super) struct Finding {
    pub file: FileId,
    pub definition: Option<LocalId>,
    pub lines: LineSpan,
    /// Whether the hit is to show all the lines of the definition, in place of `lines`.
    pub is_whole_definition: bool,
    pub score: f32,
    pub matches: Vec<Match>,
    pub reasons: Vec<Reason>,
}

impl Finding {
    pub fn of_unit(found: &RankedUnit) -> Self {
        let &RankedUnit { file, definition, lines, score, .. } = found;
        Self { file, definition, lines, is_whole_definition: false, score, matches: Vec::new(), reasons: Vec::new() }
    }
}

impl Hit {
    /// It reads the file only if there is no definition.
    pub(super) fn new(index: &TreeIndex, finding: Finding) -> Result<Self> {
        let Finding { file, definition, lines, is_whole_definition, score, matches, reasons } = finding;
        let outline = index.outline(file);
        let lines = match definition {
            Some(id) if is_whole_definition => outline.definition(id).lines,
            _ => lines,
        };
        let mut hit = Self {
            path: index.file(file).path().to_owned(),
            lines: lines.numbers(),
            name: String::new(),
            kind: None,
            signature: String::new(),
            tokens: outline.tokens(lines),
            score,
            matches,
            reasons,
        };
        if let Some(id) = definition {
            let definition = outline.definition(id);
            hit.name = outline.qualified_name(id);
            hit.kind = Some(definition.kind);
            hit.signature = outline.str(definition.signature).to_owned();
        } else {
            hit.signature = clip(index.text(index.file(file))?.line(lines.start), 0);
        }
        Ok(hit)
    }

    fn write_reasons(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.reasons.is_empty() {
            return Ok(());
        }
        write!(f, "\n    score {:.1}:", self.score)?;
        for reason in &self.reasons {
            write!(f, " {} {:+.1}", reason.signal, reason.value * reason.weight)?;
        }
        Ok(())
    }

    fn write_matches(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.matches.is_empty() {
            return Ok(());
        }
        for found in &self.matches {
            write!(f, "\n    {}: {}", found.line, printable(&found.text))?;
        }
        // For a pattern, the score is the number of lines that match.
        let not_shown = (self.score as usize).saturating_sub(self.matches.len());
        if not_shown > 0 {
            write!(f, "\n    … and {not_shown} more")?;
        }
        Ok(())
    }
}

/// `path:first-last name`, and below it the signature and the matching lines. It ends without a newline.
impl fmt::Display for Hit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [first, last] = self.lines;
        write!(f, "{}:{first}-{last}", printable(&self.path))?;
        if !self.name.is_empty() {
            write!(f, " {}", printable(&self.name))?;
        }
        // Outside any definition, the signature would only repeat the first matching line.
        if self.kind.is_some() || self.matches.is_empty() {
            write!(f, "\n    {}", printable(&self.signature))?;
        }
        self.write_reasons(f)?;
        self.write_matches(f)
    }
}

/// A line without the space around it. Of a long one it gives the part around this byte, with `…` where it is cut.
pub(crate) fn clip(line: &str, around: usize) -> String {
    if line.len() <= MAX_LINE_BYTES {
        return line.trim().to_owned();
    }
    let start = line.floor_char_boundary(around.saturating_sub(LEADING_CONTEXT_BYTES));
    let end = line.floor_char_boundary(start + MAX_LINE_BYTES);
    let opening = if start > 0 { "…" } else { "" };
    let closing = if end < line.len() { "…" } else { "" };
    [opening, line[start..end].trim(), closing].concat()
}
