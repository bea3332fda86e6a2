//! Shows exactly what is asked for: a definition, some lines, or a file.
//!
//! A file or a class that is too large for the budget gives its outline instead, with the lines to ask for. The code
//! of all the other targets is packed as one chunk, which follows the outlines.

mod target;

use self::target::{ReadTarget, resolve_target};
use super::budget::pack_within_budget;
use super::estimates;
use super::smallest::with_verified_limit_errors;
use crate::base::error::Result;
use crate::base::id::FileId;
use crate::base::text::printable;
use crate::base::warning::Warning;
use crate::index::TreeIndex;
use crate::pack::render::file_outline;
use crate::pack::request::{Comments, Limits, ReadRequest, Request};
use crate::pack::select::CandidateList;

/// A limit on tools that no chunk reaches.
const NO_TOOL_LIMIT: usize = 1 << 30;

/// What was read, with the index's warnings about the files in it.
pub struct Readout {
    pub text: String,
    /// The text starts with an outline, or says that a file is empty, in place of code.
    pub starts_with_summary: bool,
    pub warnings: Vec<Warning>,
}

/// The text so far, and the files that it shows anything of.
#[derive(Default)]
struct ReadText {
    text: String,
    starts_with_summary: bool,
    files: Vec<FileId>,
}

/// The code of each target: a symbol, `FILE:A-B` or a file. It stays within the request's budget, or else the default
/// token limit.
pub fn read(index: &TreeIndex, targets: &[impl AsRef<str>], request: &ReadRequest) -> Result<Readout> {
    let request = Request {
        budget: request.budget,
        model: request.model.clone(),
        format: request.format,
        line_numbers: request.line_numbers,
        interface: request.interface,
        // Whoever reads may go on to edit, and needs the file's own text.
        comments: Comments::All,
        ..Request::default()
    };
    let mut resolved = Vec::new();
    for target in targets {
        resolved.extend(resolve_target(index, target.as_ref())?);
    }
    let shown = with_verified_limit_errors(&request, |request| show(index, &resolved, request))?;
    Ok(Readout {
        text: shown.text,
        starts_with_summary: shown.starts_with_summary,
        warnings: index.file_warnings(shown.files),
    })
}

/// Fails as [`read`] does if a target names nothing that can be shown.
pub(crate) fn check_target(index: &TreeIndex, target: &str) -> Result<()> {
    index.if_unchanged(resolve_target(index, target)).map(drop)
}

fn show(index: &TreeIndex, targets: &[ReadTarget], request: &Request) -> Result<ReadText> {
    // The user gives a budget in the model's tokens, and text is counted in the encoding's, which may be fewer.
    let given_budget = request.budget.unwrap_or(request.limits.tokens);
    let counted_budget = request.counted(given_budget);
    let mut shown = ReadText::default();
    let code = write_summaries(index, targets, counted_budget, &mut shown);
    if code.candidates.is_empty() {
        return Ok(shown);
    }

    // `pack_within_budget` takes its budget in the model's tokens, so the size of the summaries is converted back.
    let budget_for_code = given_budget.saturating_sub(request.uncounted(index.encoding().count(&shown.text)));
    // Only the budget bounds the text, so the limits leave room for all of it in one chunk.
    let tokens = counted_budget.max(request.counted(request.limits.tokens)).max(Limits::default().tokens);
    let limits = Limits { tokens, tools: NO_TOOL_LIMIT };
    let pack = pack_within_budget(index, request, limits, &code, Some(budget_for_code))?;
    shown.text += &pack.text()?;
    shown.files.extend(pack.files());
    Ok(shown)
}

/// Writes the summary of each target that needs one and has room for it, and gives the others as candidates.
fn write_summaries(index: &TreeIndex, targets: &[ReadTarget], budget: usize, shown: &mut ReadText) -> CandidateList {
    let outline_count = targets.iter().filter(|target| needs_outline(index, target, budget)).count();
    // If there is any code to show, the outlines leave half of the budget for it.
    let mut room = if outline_count == targets.len() { budget } else { budget / 2 };
    let room_for_each = room / outline_count.max(1);

    let mut code = CandidateList::default();
    for target in targets {
        if let Some(summary) = summary(index, target, budget, room_for_each)
            && let Some(room_left) = room.checked_sub(index.encoding().count(&summary))
        {
            room = room_left;
            shown.text += &summary;
            shown.starts_with_summary = true;
            shown.files.push(target.candidate.file);
        } else {
            code.candidates.push(target.candidate);
        }
    }
    code
}

/// The text that is shown in place of a target's code: a line that says that the file is empty, or an outline of at
/// most `room` tokens if the code is over the whole `budget`. Nothing if the code is to be shown, or if no outline will
/// do.
fn summary(index: &TreeIndex, target: &ReadTarget, budget: usize, room: usize) -> Option<String> {
    let file = index.file(target.candidate.file);
    if file.outline().lines().is_empty() {
        return Some(format!("{} is empty.\n", printable(file.path())));
    }
    if needs_outline(index, target, budget) {
        return file_outline(file, target.candidate.lines, room, index.encoding());
    }
    None
}

/// Whether a target is too large for the whole budget. A range of lines is cut short instead.
fn needs_outline(index: &TreeIndex, target: &ReadTarget, budget: usize) -> bool {
    let code_tokens = index.outline(target.candidate.file).tokens(target.candidate.lines);
    !target.is_range && code_tokens as usize + estimates::CHUNK_WITH_ONE_PART as usize > budget
}
