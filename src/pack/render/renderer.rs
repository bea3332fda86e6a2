//! Writes the chunks of one selection, and tells the layout what its format charges.

use super::code::{CodeStyle, CodeWriter};
use super::counted_text::CountedText;
use super::gap::{GapWhereabouts, InPatch, gap_mark};
use super::heading::PartHeading;
use super::line_numbers::line_list;
use super::notation::{ChunkTitle, Notation, notation_of};
use super::row_counts::RowCounter;
use super::uses::{UsesList, UsesWriter};
use crate::base::error::Result;
use crate::base::span::LineSpan;
use crate::base::text::Text;
use crate::base::tokens::Encoding;
use crate::index::{IndexedFile, TreeIndex};
use crate::pack::estimates;
use crate::pack::layout::{ChunkId, ChunkPlan, Part, Prices};
use crate::pack::request::{Format, Limits, Request};
use crate::pack::select::Selection;
use crate::syntax::RegionKind;

/// The list of what a chunk uses takes at most this percentage of the token limit.
const MOST_USES_PERCENT: usize = 15;

/// Frames are priced before their numbers are known. They are priced with this one, since no real one costs more.
const LARGE_NUMBER: u32 = 999_999;
/// A gap's mark is priced as if it named these chunks. Each takes one token, as all numbers of up to three digits do.
const LARGE_CHUNK_NUMBERS: [usize; 2] = [998, 999];

/// A rendered chunk.
pub(crate) struct ChunkText {
    pub text: String,
    /// The exact count of the text.
    pub tokens: usize,
    /// How many of the chunk's uses there was room to list. They are the first ones.
    pub listed_uses: usize,
    /// The byte at which each part starts, with its heading.
    pub part_starts: Vec<usize>,
}

/// Renders the chunks of one selection in one format.
pub(crate) struct Renderer {
    format: Format,
    encoding: Encoding,
    line_numbers: bool,
    limits: Limits,
    project: String,
    /// The texts for the top of every chunk.
    notes: Vec<String>,
    /// Whether some of the tree is in no chunk.
    is_partial: bool,
    /// The most tokens that a chunk's list of uses may take.
    uses_cap: u32,
    /// The price of a chunk that holds nothing.
    chunk_frame: u32,
    /// The price of one gap in a part.
    gap: u32,
}

impl Renderer {
    /// `limits` are in counted tokens, and are what is left once the prompt has its room.
    pub fn new(index: &TreeIndex, request: &Request, limits: Limits, selection: &Selection) -> Self {
        let usual_uses_cap = (limits.tokens * MOST_USES_PERCENT / 100) as u32;
        let mut renderer = Self {
            format: request.format,
            encoding: index.encoding(),
            line_numbers: request.line_numbers,
            limits,
            project: index.name(),
            notes: request.header.iter().chain(&selection.note).cloned().collect(),
            is_partial: selection.is_partial,
            uses_cap: selection.uses_cap.unwrap_or(usual_uses_cap).min(usual_uses_cap),
            chunk_frame: 0,
            gap: 0,
        };
        renderer.chunk_frame = renderer.price_chunk_frame();
        renderer.gap = renderer.price_gap();
        renderer
    }

    /// The most tokens of a chunk that holds nothing.
    pub fn chunk_frame(&self) -> u32 {
        self.chunk_frame
    }

    pub fn project(&self) -> &str {
        &self.project
    }

    /// Renders a chunk. The list of uses is written last, in whatever room the code has left. The chunk can still be
    /// over the limit, if its code costs more than it was priced at.
    pub fn render(&self, index: &TreeIndex, plan: &ChunkPlan, id: ChunkId) -> Result<ChunkText> {
        let chunk = plan.chunk(id);
        let title = self.title(id.number(), plan.chunks.len());
        let opening = self.notation().opening(&title);

        let mut body = CountedText::new(self.encoding);
        let mut starts_in_body = Vec::with_capacity(chunk.parts.len());
        for (position, part) in chunk.parts.iter().enumerate() {
            starts_in_body.push(body.byte_count());
            let text = index.text(&plan.excerpt(part.excerpt).file)?;
            self.write_part(&mut body, plan, part, position, &text);
        }
        body.push(&self.notation().closing(&title));
        let tokens_without_uses = self.encoding.count(&opening) + body.tokens();

        let spare = self.limits.tokens.saturating_sub(tokens_without_uses) as u32;
        let uses_writer =
            UsesWriter { index, plan, uses: &chunk.uses, notation: self.notation(), is_partial: self.is_partial };
        let body = body.into_string();
        let mut cap = self.uses_cap.min(spare);
        loop {
            let uses = uses_writer.longest_within(cap);
            let text = [opening.as_str(), &uses.text, &body].concat();
            let is_additive = self.encoding.is_additive();
            let tokens =
                if is_additive { tokens_without_uses + uses.tokens as usize } else { self.encoding.count(&text) };
            debug_assert_eq!(tokens, self.encoding.count(&text));
            if tokens <= self.limits.tokens || uses.listed == 0 || cap == 0 {
                let part_starts = starts_in_body.iter().map(|start| text.len() - body.len() + start).collect();
                return Ok(ChunkText { text, tokens, listed_uses: uses.listed, part_starts });
            }
            // Where counts do not add up, the whole may take more than its parts did. The list then gives way.
            cap = cap.min(uses.tokens).saturating_sub((tokens - self.limits.tokens) as u32);
        }
    }

    fn write_part(&self, out: &mut CountedText, plan: &ChunkPlan, part: &Part, position: usize, text: &Text) {
        let excerpt = plan.excerpt(part.excerpt);
        let code: Vec<&str> = match part.fragment {
            Some(bytes) => vec![text.slice(bytes)],
            None => part.shown_lines().map(|lines| text.lines_at(lines)).collect(),
        };
        let frame = self.notation().part_frame(&PartHeading::of_part(part, excerpt), position, &code);
        out.push(&frame.before);
        CodeWriter { out, style: self.code_style(), is_partial: self.is_partial, plan, part, excerpt, text }.write();
        out.push(&frame.after);
    }

    /// Counts a chunk without parts, whose list of uses says only how many there was no room for.
    fn price_chunk_frame(&self) -> u32 {
        let large = LARGE_NUMBER as usize;
        let title = self.title(large, large);
        let uses = UsesList { is_partial: self.is_partial, origins: Vec::new(), unlisted: large };
        let notation = self.notation();
        self.count(&[notation.opening(&title), notation.uses(&uses), notation.closing(&title)].concat())
    }

    /// Counts the longest mark that a gap can have, and the numbers of one more span in a heading.
    fn price_gap(&self) -> u32 {
        let lines = LineSpan::new(LARGE_NUMBER - 2, LARGE_NUMBER);
        let whereabouts = GapWhereabouts {
            chunk_numbers: &LARGE_CHUNK_NUMBERS,
            is_partly_left_out: self.is_partial,
            in_patch: InPatch::Nothing,
        };
        let mark = gap_mark(RegionKind::Script.comment_marks(), lines, whereabouts);
        self.count(&self.notation().escape(&mark)) + self.count(&line_list(&[lines])) + estimates::LINE_LIST_COMMA
    }

    fn title(&self, number: usize, count: usize) -> ChunkTitle<'_> {
        ChunkTitle { project: &self.project, number, count, notes: &self.notes }
    }

    fn notation(&self) -> &'static dyn Notation {
        notation_of(self.format)
    }

    fn code_style(&self) -> CodeStyle {
        CodeStyle { notation: self.notation(), line_numbers: self.line_numbers }
    }

    fn count(&self, text: &str) -> u32 {
        self.encoding.count(text) as u32
    }
}

impl Prices for Renderer {
    fn chunk_room(&self) -> u32 {
        (self.limits.tokens as u32).saturating_sub(self.chunk_frame)
    }

    fn tool_limit(&self) -> u32 {
        self.limits.tools as u32
    }

    fn uses_cap(&self) -> u32 {
        self.uses_cap
    }

    fn part_frame(&self, file: &IndexedFile) -> u32 {
        // A frame is at its largest when it follows another part and holds some code.
        let frame = self.notation().part_frame(&PartHeading::of_file(file), 1, &["x"]);
        self.count(&(frame.before + &frame.after)) + estimates::HEADING_LINES_LABEL + estimates::HEADING_DETAIL
    }

    fn gap(&self) -> u32 {
        self.gap
    }

    fn is_verbatim(&self) -> bool {
        // JSON escapes the end of every line. And unless counts add up, an outline has only estimates for its lines.
        !self.line_numbers && self.format != Format::Json && self.encoding.is_additive()
    }

    fn row(&self, line: u32, text: &str) -> u32 {
        self.count(self.code_style().styled(line, text, &mut String::new()))
    }

    fn each_line(&self, index: &TreeIndex, file: &IndexedFile) -> Result<Vec<u32>> {
        let counter = RowCounter { format: self.format, line_numbers: self.line_numbers, encoding: self.encoding };
        // A task prices a few files many times over, and would gain less from the cache than it wrote to it.
        if self.is_partial { Ok(counter.count(&*index.text(file)?)) } else { counter.count_cached(file) }
    }
}
