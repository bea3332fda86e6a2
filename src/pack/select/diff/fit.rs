//! Fits a patch to a budget. If it is too large, this takes hunks greedily, and names the files that are left out.

use rustc_hash::FxHashMap;

use super::patch::{PatchSection, WholePatch};
use super::writer::{PATCH_NAME, write_section};
use crate::base::id::FileId;
use crate::base::span::LineSpan;
use crate::base::text::counted;
use crate::git::{Hunk, quoted};
use crate::index::IndexedFile;
use crate::input::role::is_test;
use crate::pack::manifest::Shortfall;
use crate::pack::request::Request;
use crate::pack::select::sections::SectionWriter;
use crate::syntax::Language;

/// The list of the files that are left out takes at most this share of the budget while hunks are being chosen. Its
/// last row gives the number of files that it had no room to name.
const LIST_PERCENT: u64 = 25;
/// What the list's first and last rows cost, and the part of the chunk's note that is not the command.
const NOTICE_TOKENS: u32 = 32;
/// A row of that list starts with this once some of its file is shown.
const REST_OF: &str = "the rest of ";
/// The start of a hunk says too little if it has fewer lines than this.
const FEWEST_LINES: usize = 8;

/// As much of a patch as a budget has room for.
pub(crate) struct FittedPatch<'a> {
    patch: &'a WholePatch,
    /// What is shown of each of the patch's sections, in their order. A section is one file's part of the patch.
    shown: Vec<ShownHunks>,
    /// The rows that end a cut patch and name what is left out, such as `# src/cart.py (new): 950 tokens`. It is empty
    /// if the patch is whole.
    list: String,
    /// About how many tokens the shown hunks and the list take together.
    pub tokens: u32,
}

/// What is shown of one section.
#[derive(Clone)]
struct ShownHunks {
    has_header: bool,
    /// For each hunk, how many of its first lines are shown. It is 0 for a hunk that is left out.
    line_counts: Vec<usize>,
    tokens: u32,
}

/// The order in which files get their share of a budget that is too small for all.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum FilePriority {
    Code,
    Test,
    Other,
    Deleted,
}

/// The lines of one changed file that the patch's hunks show.
pub(crate) struct HunkLines {
    pub file: FileId,
    pub hunks: Vec<LineSpan>,
}

/// As much as fits in `tokens` of a patch that is larger, or nothing if there is no room even to say how large it is.
pub(crate) fn fit_patch(patch: &WholePatch, tokens: u32) -> Option<FittedPatch<'_>> {
    let room = tokens.checked_sub(notice_tokens(patch))?;
    let order = sections_by_priority(patch);
    let mut fitted = FittedPatch::empty(patch);

    // The list's length depends on which hunks are taken. So hunks are first taken with the longest list in mind,
    // and then again with the room that the real list leaves.
    let list_room = (u64::from(room) * LIST_PERCENT / 100) as u32;
    fitted.take_hunks(&order, room - fitted.list_rows_tokens(&order, list_room));
    let list_room = fitted.list_rows_tokens(&order, list_room.min(room - fitted.tokens));
    fitted.take_hunks(&order, room - list_room);
    fitted.take_start_of_hunk(&order, (room - list_room).saturating_sub(patch.count(REST_OF)));
    fitted.add_list(&order, room - fitted.tokens);
    Some(fitted)
}

/// The least that can be said of a patch.
pub(crate) fn least_of_patch(patch: &WholePatch) -> FittedPatch<'_> {
    if patch.tokens() <= notice_tokens(patch) {
        return FittedPatch::whole(patch);
    }
    let mut fitted = FittedPatch::empty(patch);
    fitted.add_list(&sections_by_priority(patch), 0);
    fitted
}

/// What it costs to say that a patch is cut, and how to see all of it.
fn notice_tokens(patch: &WholePatch) -> u32 {
    NOTICE_TOKENS + patch.count(&patch.command.for_shell())
}

/// The sections' positions. Within a priority the smallest comes first, so that the most files are whole.
fn sections_by_priority(patch: &WholePatch) -> Vec<usize> {
    let mut order = Vec::from_iter(0..patch.sections.len());
    order.sort_by_cached_key(|&position| (priority(&patch.sections[position]), patch.sections[position].tokens()));
    order
}

fn priority(section: &PatchSection) -> FilePriority {
    if section.changed.names.new_path.is_none() {
        FilePriority::Deleted
    } else if section.hunks.is_empty() || Language::of(section.path(), &section.changed.new.source.text).is_none() {
        FilePriority::Other
    } else if is_test(section.path()) {
        FilePriority::Test
    } else {
        FilePriority::Code
    }
}

impl<'a> FittedPatch<'a> {
    fn empty(patch: &'a WholePatch) -> Self {
        let mut shown = Vec::new();
        for section in &patch.sections {
            shown.push(ShownHunks { has_header: false, line_counts: vec![0; section.hunks.len()], tokens: 0 });
        }
        Self { patch, shown, list: String::new(), tokens: 0 }
    }

    pub fn whole(patch: &'a WholePatch) -> Self {
        let mut fitted = Self::empty(patch);
        fitted.take_hunks(&Vec::from_iter(0..patch.sections.len()), u32::MAX);
        fitted
    }

    pub fn is_whole(&self) -> bool {
        self.list.is_empty()
    }

    /// What it is of, such as "the uncommitted changes".
    pub fn subject(&self) -> &str {
        &self.patch.subject
    }

    /// Nothing if the patch is whole. A file counts as shown only if all of its hunks are.
    pub fn shortfall(&self, request: &Request) -> Option<Shortfall> {
        if self.is_whole() {
            return None;
        }
        let total = self.patch.sections.len();
        let shown = total - self.incomplete(&Vec::from_iter(0..total)).len();
        let command = self.patch.command.spelled_for(request);
        Some(Shortfall { what: "files of the patch".to_owned(), shown, total, command })
    }

    /// For each changed file that candidates can name, the lines of it that the patch shows.
    pub fn lines_shown(&self) -> Vec<HunkLines> {
        let mut shown = Vec::new();
        for (section, shown_hunks) in self.patch.sections.iter().zip(&self.shown) {
            let Some(new_file) = &section.new_file else { continue };
            let hunks = shown_hunks.hunks_of(section).into_iter().map(|hunk| hunk.new);
            shown.push(HunkLines { file: new_file.id, hunks: hunks.filter(|lines| !lines.is_empty()).collect() });
        }
        shown
    }

    /// The patch as a file. The hunks of a whole patch also take in the lines of `more_context` that they touch.
    pub fn to_file(&self, more_context: &FxHashMap<FileId, Vec<LineSpan>>) -> IndexedFile {
        let mut writer = SectionWriter::default();
        for (section, shown) in self.patch.sections.iter().zip(&self.shown) {
            if !shown.has_header {
                continue;
            }
            let hunks = match section.new_file.as_ref().and_then(|new_file| more_context.get(&new_file.id)) {
                Some(spans) if self.is_whole() => section.hunks_with(spans),
                _ => shown.hunks_of(section),
            };
            write_section(&mut writer, section, &hunks);
        }
        writer.write(&self.list);
        writer.into_file(PATCH_NAME, self.patch.encoding)
    }

    /// Takes each whole hunk that keeps the total within `limit`.
    fn take_hunks(&mut self, order: &[usize], limit: u32) {
        for &position in order {
            let section = &self.patch.sections[position];
            // A file without hunks, such as one that is only renamed, still has a header to show.
            if section.hunks.is_empty() {
                self.try_pay(position, 0, limit);
            }
            for (number, hunk) in section.hunks.iter().enumerate() {
                if self.shown[position].line_counts[number] == 0
                    && self.try_pay(position, section.hunk_tokens[number], limit)
                {
                    self.shown[position].line_counts[number] = hunk.lines.len();
                }
            }
        }
    }

    /// Fills what room is left with the first lines of the first hunk that was left out.
    fn take_start_of_hunk(&mut self, order: &[usize], limit: u32) {
        let Some(&position) = order.iter().find(|&&position| self.shown[position].line_counts.contains(&0)) else {
            return;
        };
        let Some(number) = self.shown[position].line_counts.iter().position(|&count| count == 0) else { return };
        let hunk = &self.patch.sections[position].hunks[number];
        let room = limit.saturating_sub(self.tokens + self.unpaid_header(position));
        let mut tokens = self.patch.count(&hunk.header());
        let mut line_count = 0;
        // The last line is never taken, since the whole hunk has already been refused.
        for line in &hunk.lines[..hunk.lines.len() - 1] {
            let with_line = tokens + self.patch.count(&line.to_string());
            if with_line > room {
                break;
            }
            tokens = with_line;
            line_count += 1;
        }
        if line_count >= FEWEST_LINES && self.try_pay(position, tokens, limit) {
            self.shown[position].line_counts[number] = line_count;
        }
    }

    /// Adds some tokens of a section, and its header if these are its first, unless the total would pass `limit`. It
    /// says whether they were added.
    fn try_pay(&mut self, position: usize, tokens: u32, limit: u32) -> bool {
        let cost = tokens + self.unpaid_header(position);
        if self.tokens + cost > limit {
            return false;
        }
        self.tokens += cost;
        self.shown[position].tokens += cost;
        self.shown[position].has_header = true;
        true
    }

    fn unpaid_header(&self, position: usize) -> u32 {
        if self.shown[position].has_header { 0 } else { self.patch.sections[position].header_tokens }
    }

    /// The tokens of a section that are not shown.
    fn missing_tokens(&self, position: usize) -> u32 {
        self.patch.sections[position].tokens().saturating_sub(self.shown[position].tokens)
    }

    /// The sections of which something is left out, in this order.
    fn incomplete(&self, order: &[usize]) -> Vec<usize> {
        order
            .iter()
            .copied()
            .filter(|&position| !self.shown[position].is_all_of(&self.patch.sections[position]))
            .collect()
    }

    /// A row for each of the first sections that are not whole, for as long as `room` lasts.
    fn list_rows(&self, order: &[usize], mut room: u32) -> Vec<String> {
        let mut rows = Vec::new();
        for position in self.incomplete(order) {
            let section = &self.patch.sections[position];
            let rest_of = if self.shown[position].has_header { REST_OF } else { "" };
            let status = match (&section.changed.names.old_path, &section.changed.names.new_path) {
                (None, _) => " (new)",
                (_, None) => " (deleted)",
                _ => "",
            };
            let row =
                format!("# {rest_of}{}{status}: {} tokens\n", quoted(section.path()), self.missing_tokens(position));
            let Some(left) = room.checked_sub(self.patch.count(&row)) else { break };
            room = left;
            rows.push(row);
        }
        rows
    }

    fn list_rows_tokens(&self, order: &[usize], room: u32) -> u32 {
        self.list_rows(order, room).iter().map(|row| self.patch.count(row)).sum()
    }

    fn add_list(&mut self, order: &[usize], room: u32) {
        let names = self.list_rows(order, room);
        self.tokens += self.list_rows_tokens(order, room) + notice_tokens(self.patch);
        self.list = format!("# Over the budget, and left out:\n{}", names.concat());
        let unnamed = &self.incomplete(order)[names.len()..];
        if !unnamed.is_empty() {
            let files = counted(unnamed.len(), if names.is_empty() { "file" } else { "more file" });
            let tokens: u32 = unnamed.iter().map(|&position| self.missing_tokens(position)).sum();
            self.list += &format!("# {files}: {}\n", counted(tokens, "token"));
        }
    }
}

impl ShownHunks {
    fn is_all_of(&self, section: &PatchSection) -> bool {
        self.has_header && section.hunks.iter().zip(&self.line_counts).all(|(hunk, &count)| hunk.lines.len() == count)
    }

    fn hunks_of(&self, section: &PatchSection) -> Vec<Hunk> {
        let mut hunks = Vec::new();
        for (hunk, &count) in section.hunks.iter().zip(&self.line_counts) {
            if count > 0 {
                hunks.push(hunk.truncated(count));
            }
        }
        hunks
    }
}
