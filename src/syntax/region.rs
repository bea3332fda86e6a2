//! What an outline records of a file of several languages: its regions, and the component that it is.

use rkyv::{Archive, Deserialize, Serialize};

use super::{Definition, Kind, Outline};
use crate::base::id::LocalId;
use crate::base::span::{ByteSpan, LineSpan};

/// The language of a block of markup.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Archive, Serialize, Deserialize)]
pub(crate) enum RegionKind {
    Markup,
    Pug,
    Script,
    Style,
    /// Data or another language, such as a component's translations.
    Other,
}

/// A block of several lines between two tags or fences. A part that has some of its lines repeats both.
#[derive(Clone, Debug, Archive, Serialize, Deserialize)]
pub(crate) struct Region {
    pub kind: RegionKind,
    pub opening: LineSpan,
    /// If nothing closes it, this is the empty span at its end.
    pub closing: LineSpan,
    /// The bytes between the two.
    pub inside: ByteSpan,
}

/// The definition that a Vue, Svelte or Astro file is. It is a class that holds all the file's lines and has no header.
/// Its members are what its scripts define, and a section for each of its other blocks.
#[derive(Clone, Copy, Debug, Archive, Serialize, Deserialize)]
pub(crate) struct Component {
    pub definition: LocalId,
    /// The lines that stand for it where only its signature is shown, which are those that declare its props.
    pub signature_lines: LineSpan,
}

/// What to write around some words to make a comment of them. Both are empty in plain text.
#[derive(Clone, Copy)]
pub(crate) struct CommentMarks {
    pub opening: &'static str,
    /// It is empty for a comment that ends with its line, and otherwise starts with a space.
    pub closing: &'static str,
}

impl RegionKind {
    pub fn comment_marks(self) -> CommentMarks {
        match self {
            Self::Markup => CommentMarks { opening: "<!--", closing: " -->" },
            Self::Style => CommentMarks { opening: "/*", closing: " */" },
            Self::Pug => CommentMarks { opening: "//-", closing: "" },
            Self::Script | Self::Other => CommentMarks { opening: "//", closing: "" },
        }
    }
}

impl Outline {
    /// Whether a definition, or the scope that a definition or a name has, is the file's component.
    pub fn is_component(&self, id: impl Into<Option<LocalId>>) -> bool {
        self.component.is_some_and(|component| Some(component.definition) == id.into())
    }

    /// Whether a definition is a component or one of its blocks, and so is no statement of a script.
    pub fn is_markup(&self, definition: &Definition) -> bool {
        self.component.is_some() && (definition.parent.is_none() || definition.kind == Kind::Section)
    }

    /// Whether a definition is a method of the object that a component's script exports, at any depth of that object.
    pub fn is_option(&self, id: LocalId) -> bool {
        self.is_component(self.definition(id).parent) && self.hint(id).is_some_and(|hint| hint.is_member)
    }

    /// The region that has this line, with its tags.
    pub fn region_at(&self, line: u32) -> Option<&Region> {
        let started = self.regions.partition_point(|region| region.opening.start <= line);
        self.regions[..started].last().filter(|region| line < region.closing.end)
    }

    /// How to write a comment on a new line above this one.
    pub fn comment_marks_above(&self, line: u32) -> CommentMarks {
        let Some(language) = self.language() else { return CommentMarks { opening: "", closing: "" } };
        // CSS has no comment that ends with its line.
        if language.line_comment == "/*" {
            return RegionKind::Style.comment_marks();
        }
        if language.markup.is_none() {
            return CommentMarks { opening: language.line_comment, closing: "" };
        }
        match self.region_at(line) {
            Some(region) if region.opening.end <= line && line <= region.closing.start => region.kind.comment_marks(),
            _ => RegionKind::Markup.comment_marks(),
        }
    }
}
