//! What is shown of one file, with the price of each of its lines.
//!
//! A row is what a chunk shows as one line: a line of the file, or what an edit has made of one or more lines. The
//! price of an edited row is charged to its first line.

use super::load::Load;
use super::{Prices, Section};
use crate::base::error::Result;
use crate::base::id::{FileId, Id, id_type, with_ids};
use crate::base::span::LineSpan;
use crate::base::text::Text;
use crate::index::TreeIndex;
use crate::pack::select::{Excerpt, Row, rows};
use crate::syntax::Outline;

id_type!(
    /// An excerpt's position in its selection.
    pub(crate) ExcerptId
);

/// An excerpt that can say what any of its lines take in a chunk.
pub(crate) struct PricedExcerpt {
    pub excerpt: Excerpt,
    pub section: Section,
    /// The price of the frame of a part of this file. It is raised if a chunk with the file comes out over the limit.
    pub part_frame: u32,
    /// Whether a line that no edit touches is taken to cost what it does in the file.
    is_verbatim: bool,
    /// For each line and for the end, the tokens before it. Nothing where the outline's own totals are right.
    tokens_before: Option<Vec<u32>>,
    /// The tools that no edit hides, in order.
    tools: Vec<ToolPosition>,
    /// The clauses of those tools, other than each one's first, in order.
    later_clauses: Vec<LaterClause>,
    /// The lines of each row that an edit made, in order. Such a row cannot be cut.
    edited_rows: Vec<LineSpan>,
}

/// Where a tool's name stands. The tool counts in the chunk that shows this place.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct ToolPosition {
    line: u32,
    pub byte: u32,
}

/// A clause names its function again, so a chunk that has only a later one still shows the tool.
struct LaterClause {
    line: u32,
    /// Where the first clause has the name.
    name_line: u32,
}

impl PricedExcerpt {
    pub fn new(index: &TreeIndex, excerpt: Excerpt, prices: &dyn Prices) -> Result<Self> {
        let mut priced = Self {
            part_frame: prices.part_frame(&excerpt.file),
            section: Section::of(&excerpt.file),
            excerpt,
            is_verbatim: prices.is_verbatim(),
            tokens_before: None,
            tools: Vec::new(),
            later_clauses: Vec::new(),
            edited_rows: Vec::new(),
        };
        priced.price_until_rows_fit(index, prices)?;
        Ok(priced)
    }

    pub fn path(&self) -> &str {
        self.excerpt.file.path()
    }

    pub fn outline(&self) -> &Outline {
        self.excerpt.outline()
    }

    /// Whether the prices rest on the outline's counts, which know nothing of a format's escapes.
    pub fn is_verbatim(&self) -> bool {
        self.is_verbatim
    }

    /// Whether the price of each of these lines is its exact count as a row that no edit has touched.
    pub fn has_counted_each_line(&self, lines: LineSpan) -> bool {
        let edits = &self.excerpt.edits;
        let first_not_before = edits.partition_point(|edit| edit.lines.end <= lines.start);
        let is_edited = edits.get(first_not_before).is_some_and(|edit| edit.lines.start < lines.end);
        !self.is_verbatim && !is_edited
    }

    /// Prices every row again by counting it as it will be written.
    pub fn count_each_row(&mut self, index: &TreeIndex, prices: &dyn Prices) -> Result<()> {
        self.is_verbatim = false;
        self.price_until_rows_fit(index, prices)
    }

    /// The tokens of these lines as they will be shown.
    pub fn tokens(&self, lines: LineSpan) -> u32 {
        match &self.tokens_before {
            Some(tokens_before) => tokens_before[lines.end as usize] - tokens_before[lines.start as usize],
            None => self.outline().tokens(lines),
        }
    }

    pub(super) fn tool_count(&self, lines: LineSpan) -> u32 {
        self.tools_in(lines).len() as u32 + u32::from(self.continues_a_tool(lines))
    }

    /// Whether these lines have a later clause of a tool whose first clause starts above them.
    fn continues_a_tool(&self, lines: LineSpan) -> bool {
        let first = self.later_clauses.partition_point(|clause| clause.line < lines.start);
        self.later_clauses.get(first).is_some_and(|clause| clause.line < lines.end && clause.name_line < lines.start)
    }

    pub(super) fn load(&self, lines: LineSpan) -> Load {
        Load { tokens: self.tokens(lines), tools: self.tool_count(lines) }
    }

    pub(super) fn tools_in(&self, lines: LineSpan) -> &[ToolPosition] {
        let first = self.tools.partition_point(|tool| tool.line < lines.start);
        let end = self.tools.partition_point(|tool| tool.line < lines.end);
        &self.tools[first..end]
    }

    /// How bad it is to cut the file above this line. Nothing if the cut would go through an edited row.
    pub(super) fn cut_penalty(&self, line: u32) -> Option<u8> {
        let first_unfinished = self.edited_rows.partition_point(|row| row.end <= line);
        match self.edited_rows.get(first_unfinished) {
            Some(row) if row.start < line => None,
            _ => Some(self.outline().cut_costs[line as usize]),
        }
    }

    /// An edited row cannot be cut, so one that is too large for a chunk loses its edits and is shown as plain lines.
    fn price_until_rows_fit(&mut self, index: &TreeIndex, prices: &dyn Prices) -> Result<()> {
        let room = Load { tokens: prices.room_for_code(self.part_frame), tools: prices.tool_limit() };
        loop {
            self.price_lines(index, prices)?;
            let too_large: Vec<LineSpan> =
                self.edited_rows.iter().copied().filter(|&row| !self.load(row).fits_in(room)).collect();
            if too_large.is_empty() {
                return Ok(());
            }
            self.excerpt.edits.retain(|edit| edit.lines.first_overlap(&too_large).is_none());
        }
    }

    fn price_lines(&mut self, index: &TreeIndex, prices: &dyn Prices) -> Result<()> {
        self.tools = shown_tools(&self.excerpt);
        self.later_clauses = later_clauses_of_tools(&self.excerpt);
        self.edited_rows.clear();
        self.tokens_before = None;
        if self.is_verbatim && self.excerpt.edits.is_empty() {
            return Ok(());
        }

        let mut line_tokens = if self.is_verbatim {
            tokens_of_each_line(self.outline())
        } else {
            prices.each_line(index, &self.excerpt.file)?
        };
        let only_removes_lines = self.excerpt.edits.iter().all(|edit| edit.replacement.is_none());
        if only_removes_lines {
            // This common case needs no text, and so does not read the file.
            for edit in &self.excerpt.edits {
                line_tokens[edit.lines.range()].fill(0);
            }
        } else {
            let text = index.text(&self.excerpt.file)?;
            self.count_edited_rows(&text, prices, &mut line_tokens);
        }
        self.tokens_before = Some(prefix_sums(&line_tokens));
        Ok(())
    }

    /// Corrects the tokens of the lines that edits touch, and notes the rows that they make.
    fn count_edited_rows(&mut self, text: &Text, prices: &dyn Prices, line_tokens: &mut [u32]) {
        for row in rows(text, &self.excerpt.edits, self.excerpt.outline().lines()) {
            let Row::Edited(lines, edited) = row else { continue };
            line_tokens[lines.range()].fill(0);
            if !edited.is_empty() {
                line_tokens[lines.start as usize] = prices.row(lines.start, &edited);
                self.edited_rows.push(lines);
            }
        }
    }
}

fn shown_tools(excerpt: &Excerpt) -> Vec<ToolPosition> {
    let mut tools = Vec::new();
    for definition in &excerpt.outline().definitions {
        if definition.is_tool && !excerpt.hides(definition.name_byte) {
            tools.push(ToolPosition { line: definition.name_line, byte: definition.name_byte });
        }
    }
    tools.sort_unstable();
    tools.shrink_to_fit();
    tools
}

fn later_clauses_of_tools(excerpt: &Excerpt) -> Vec<LaterClause> {
    let outline = excerpt.outline();
    let mut later_clauses = Vec::new();
    for (id, definition) in outline.definitions_with_ids() {
        let [_first, later @ ..] = outline.clauses(id) else { continue };
        if definition.is_tool && !excerpt.hides(definition.name_byte) {
            let name_line = definition.name_line;
            later_clauses.extend(later.iter().map(|clause| LaterClause { line: clause.header.start, name_line }));
        }
    }
    later_clauses
}

/// The tokens of each line as it is in the file.
fn tokens_of_each_line(outline: &Outline) -> Vec<u32> {
    (0..outline.lines().end).map(|line| outline.tokens(LineSpan::line(line))).collect()
}

/// For each number and for the end, the sum of those before it.
fn prefix_sums(numbers: &[u32]) -> Vec<u32> {
    let mut sums = Vec::with_capacity(numbers.len() + 1);
    let mut sum = 0;
    sums.push(sum);
    for number in numbers {
        sum += number;
        sums.push(sum);
    }
    sums
}

/// Finds the excerpt of a file of the index.
pub(super) struct ExcerptsByFile(Vec<Option<ExcerptId>>);

impl ExcerptsByFile {
    pub fn new(index: &TreeIndex, excerpts: &[PricedExcerpt]) -> Self {
        let mut by_file = vec![None; index.file_count()];
        for (id, priced) in with_ids(excerpts) {
            if let Some(file) = priced.excerpt.id {
                by_file[file.index()] = Some(id);
            }
        }
        Self(by_file)
    }

    /// Nothing if the selection shows none of the file.
    pub fn get(&self, file: FileId) -> Option<ExcerptId> {
        self.0[file.index()]
    }
}
