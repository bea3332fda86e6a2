//! One candidate for a pack: some lines that a task would like to be shown.

use crate::base::id::{DefinitionId, FileId, LocalId};
use crate::base::span::LineSpan;
use crate::index::TreeIndex;

/// How much of a candidate to show, and what will do instead if that does not fit the budget.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Extent {
    /// All of it, or nothing.
    Whole,
    /// All of it, or else its signature if it is a definition.
    WholeOrSignature,
    /// All of it, or else as many of its first lines as fit.
    WholeOrFirstLines,
    /// All of it if the pack already shows some of its file, since it means nothing alone.
    BesideOthers,
    /// All of it if the pack already shows the line above it and the line below it, since it is only a gap to fill.
    BetweenOthers,
    /// All of it, with the conditions that enclose it in its function, or nothing.
    UnderConditions,
    /// Its signature, with its decorators and the first line of its docs.
    Signature,
    /// Its signature, without docs or decorators.
    BareSignature,
}

impl Extent {
    pub fn is_signature(self) -> bool {
        matches!(self, Self::Signature | Self::BareSignature)
    }
}

/// Some lines that a task would like to be shown. Candidates may overlap, since no line is paid for twice.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Candidate {
    /// An id past the index's files names one of the candidate list's attachments.
    pub file: FileId,
    pub lines: LineSpan,
    /// The definition that the lines are, if they are one.
    pub definition: Option<LocalId>,
    pub extent: Extent,
}

impl Candidate {
    pub fn of_definition(index: &TreeIndex, id: DefinitionId, extent: Extent) -> Self {
        Self { file: id.file, lines: index.definition(id).lines, definition: Some(id.local), extent }
    }

    pub fn of_file(index: &TreeIndex, file: FileId, extent: Extent) -> Self {
        Self::of_lines(file, index.outline(file).lines(), extent)
    }

    pub fn of_lines(file: FileId, lines: LineSpan, extent: Extent) -> Self {
        Self { file, lines, definition: None, extent }
    }

    pub fn with_extent(self, extent: Extent) -> Self {
        Self { extent, ..self }
    }
}
