//! What a budgeted selection has taken of one file, and the excerpt that this makes.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::base::id::{FileId, LocalId};
use crate::base::span::LineSpan;
use crate::base::text::Text;
use crate::index::IndexedFile;
use crate::pack::estimates;
use crate::pack::request::{Comments, Detail};
use crate::pack::select::fold::{self, DocLine};
use crate::pack::select::{Candidate, Excerpt, Extent, TextEdit};
use crate::syntax::{Kind, Outline};

/// A type of up to this many tokens is shown whole where its signature is asked for, since its fields say more than its
/// name does.
const LARGEST_TYPE_SHOWN_WHOLE: u32 = 60;

/// What taking a candidate adds to its file's excerpt.
#[derive(Clone, Copy)]
pub(super) enum Addition {
    /// Lines as they are in the file.
    Lines(LineSpan),
    Signature(TakenSignature),
}

impl Addition {
    pub fn of(outline: &Outline, candidate: Candidate) -> Self {
        match (candidate.definition, candidate.extent) {
            (Some(id), Extent::Signature) => Self::Signature(TakenSignature::new(outline, id, DocLine::Kept)),
            (Some(id), Extent::BareSignature) => Self::Signature(TakenSignature::new(outline, id, DocLine::Dropped)),
            _ => Self::Lines(candidate.lines),
        }
    }

    pub fn lines(self) -> LineSpan {
        match self {
            Self::Lines(lines) => lines,
            Self::Signature(signature) => signature.lines,
        }
    }
}

/// A definition that is shown by its signature.
#[derive(Clone, Copy)]
pub(super) struct TakenSignature {
    pub definition: LocalId,
    /// The lines that the signature takes in the excerpt. They include those of a body that is folded.
    lines: LineSpan,
    doc_line: DocLine,
}

impl TakenSignature {
    /// A function or a variable is shown with its body folded, a small type whole, and anything else as its header.
    fn new(outline: &Outline, id: LocalId, doc_line: DocLine) -> Self {
        if let Some(component) = outline.component.filter(|component| component.definition == id) {
            return Self { definition: id, lines: component.signature_lines, doc_line };
        }
        let definition = outline.definition(id);
        let start = match doc_line {
            DocLine::Kept => definition.lines.start,
            DocLine::Dropped => definition.header.start,
        };
        let is_shown_to_its_end = match definition.kind {
            Kind::Function | Kind::Variable => !definition.body.is_empty(),
            Kind::Type => outline.tokens(definition.lines) <= LARGEST_TYPE_SHOWN_WHOLE,
            _ => false,
        };
        let header_end = definition.header.end.min(definition.lines.end);
        let end = if is_shown_to_its_end { definition.lines.end } else { header_end };
        Self { definition: id, lines: LineSpan::new(start, end), doc_line }
    }

    /// The edits that leave only the signature in its lines.
    fn edits(self, outline: &Outline, text: &Text) -> Vec<TextEdit> {
        match self.doc_line {
            DocLine::Kept => fold::to_signatures(outline, text, self.lines, Comments::Fresh),
            DocLine::Dropped => Vec::from_iter(fold::fold_body(outline, text, self.definition, DocLine::Dropped)),
        }
    }
}

/// The lines of one file that have been paid for.
#[derive(Default)]
pub(super) struct TakenLines {
    /// Whether the file has a part of its own, whose frame is paid for.
    pub has_part: bool,
    /// The headers, imports and the like that the taken lines need repeated.
    pub repeated: FxHashSet<LineSpan>,
    /// The lines that the patch's hunks show. They are in `whole` too, so that no candidate pays for them again.
    hunks: Vec<LineSpan>,
    /// The lines that are shown as they are, in order and apart.
    whole: Vec<LineSpan>,
    signatures: BTreeMap<LocalId, TakenSignature>,
}

impl TakenLines {
    /// A changed file, of which only the patch has shown anything yet.
    pub fn of_hunks(hunks: Vec<LineSpan>) -> Self {
        Self { whole: hunks.clone(), hunks, ..Self::default() }
    }

    pub fn has_hunks(&self) -> bool {
        !self.hunks.is_empty()
    }

    /// Whether these lines overlap a hunk. Such lines are shown as more context of that hunk, and not in the file's
    /// own part.
    pub fn overlaps_hunk(&self, lines: LineSpan) -> bool {
        lines.first_overlap(&self.hunks).is_some()
    }

    /// The spans that are shown as they are, and that overlap these lines or are next to them.
    pub fn touching(&self, lines: LineSpan) -> &[LineSpan] {
        &self.whole[self.positions_touching(lines)]
    }

    /// Whether an addition would show nothing new.
    pub fn includes(&self, addition: Addition) -> bool {
        let lines = addition.lines();
        if self.touching(lines).iter().any(|span| span.covers(lines)) {
            return true;
        }
        match addition {
            Addition::Lines(_) => false,
            Addition::Signature(signature) => self.signatures.contains_key(&signature.definition),
        }
    }

    pub fn add(&mut self, addition: Addition) {
        match addition {
            Addition::Lines(lines) => {
                let positions = self.positions_touching(lines);
                let joined = LineSpan::union([&self.whole[positions.clone()], &[lines]].concat());
                self.whole.splice(positions, joined);
            }
            Addition::Signature(signature) => {
                self.signatures.insert(signature.definition, signature);
            }
        }
    }

    /// The hunks, each with the lines that candidates have added around it.
    pub fn widened_hunks(&self) -> Vec<LineSpan> {
        self.whole.iter().copied().filter(|&span| self.overlaps_hunk(span)).collect()
    }

    /// The file's own part, which has all that is taken but for what the patch shows.
    pub fn to_excerpt(&self, id: Option<FileId>, file: &Arc<IndexedFile>, text: &Text) -> Excerpt {
        let outline = file.outline();
        let signatures = self.signatures_to_show();
        let mut spans: Vec<LineSpan> = self.whole.iter().copied().filter(|&span| !self.overlaps_hunk(span)).collect();
        let detail = if signatures.is_empty() {
            Detail::Full
        } else if spans.is_empty() {
            Detail::Signatures
        } else {
            Detail::Mixed
        };
        spans.extend(signatures.iter().map(|signature| signature.lines));
        spans.retain(|span| !span.is_empty());
        let spans = self.with_small_gaps_closed(outline, LineSpan::union(spans));

        let mut excerpt =
            Excerpt { id, file: Arc::clone(file), spans, edits: Vec::new(), detail, in_patch: self.widened_hunks() };
        excerpt.add_edits(signatures.iter().flat_map(|signature| signature.edits(outline, text)));
        excerpt
    }

    fn positions_touching(&self, lines: LineSpan) -> Range<usize> {
        let first = self.whole.partition_point(|span| span.end < lines.start);
        let end = self.whole.partition_point(|span| span.start <= lines.end);
        first..end
    }

    /// A signature gives way to any lines that were taken from inside it, which say more than its folded body would.
    fn signatures_to_show(&self) -> Vec<TakenSignature> {
        self.signatures.values().copied().filter(|taken| taken.lines.first_overlap(&self.whole).is_none()).collect()
    }

    /// The lines of a gap are shown if they cost less than its mark would, unless the patch has some of them.
    fn with_small_gaps_closed(&self, outline: &Outline, mut spans: Vec<LineSpan>) -> Vec<LineSpan> {
        LineSpan::join_where(&mut spans, |above, below| {
            let gap = LineSpan::new(above.end, below.start);
            outline.tokens(gap) < estimates::GAP && !self.overlaps_hunk(gap)
        });
        spans
    }
}
