//! The cost model of budgeted selection: about how many tokens a candidate adds to what is already taken.
//!
//! A candidate pays for those of its lines that are new, for the frame of its file's part if it is the first there,
//! for the mark of a gap if it touches nothing that is taken, and for the headers and imports that it needs repeated.

use super::taken::{Addition, TakenLines};
use crate::base::span::LineSpan;
use crate::index::IndexedFile;
use crate::pack::estimates;
use crate::pack::select::ContextIndex;
use crate::syntax::Outline;

/// What an addition costs, and what that pays for beside its own lines.
pub(super) struct MarginalCost {
    pub tokens: u32,
    /// Whether it gives its file a part in the pack.
    pub opens_part: bool,
    /// The lines that it needs repeated, and that nothing taken before it did.
    pub new_repeats: Vec<LineSpan>,
}

/// The cost of an addition to what is taken of a file, or nothing if that is more than `tokens_left`.
pub(super) fn marginal_cost(
    file: &IndexedFile,
    context: &ContextIndex,
    taken: &TakenLines,
    addition: Addition,
    tokens_left: u32,
) -> Option<MarginalCost> {
    let outline = file.outline();
    let touching = taken.touching(addition.lines());
    // Lines that join a hunk are shown in the patch, so they need no part and no repeated lines.
    let joins_hunk = matches!(addition, Addition::Lines(_)) && touching.iter().any(|&span| taken.overlaps_hunk(span));
    let opens_part = !taken.has_part && !joins_hunk;
    let opens_gap = touching.is_empty() && addition.lines() != outline.lines();

    let mut tokens = new_code_tokens(outline, addition, touching);
    if opens_part {
        tokens += estimates::part_frame(file.path());
    }
    if opens_gap {
        tokens += estimates::GAP;
    }
    // Finding the repeated lines is the slow step, and most candidates of a long list are refused without it.
    if tokens > tokens_left {
        return None;
    }

    let mut new_repeats = Vec::new();
    if !joins_hunk {
        for repeat in context.repeats_for(outline, &[lines_with_names(outline, addition)]).flatten() {
            if taken.repeated.contains(&repeat.lines) {
                continue;
            }
            tokens += outline.tokens(repeat.lines);
            if tokens > tokens_left {
                return None;
            }
            new_repeats.push(repeat.lines);
        }
    }
    Some(MarginalCost { tokens, opens_part, new_repeats })
}

/// The tokens of an addition's code, less those that the taken spans which touch it have paid for.
fn new_code_tokens(outline: &Outline, addition: Addition, touching: &[LineSpan]) -> u32 {
    let lines = addition.lines();
    let mut tokens = outline.tokens(lines);
    for span in touching {
        tokens -= outline.tokens(span.intersection(lines));
    }
    match addition {
        Addition::Lines(_) => tokens,
        Addition::Signature(signature) => {
            let when_folded = outline.definition(signature.definition).signature_tokens + estimates::FOLDED_BODY;
            tokens.min(when_folded)
        }
    }
}

/// The lines of an addition whose names are shown. Those in a folded body are not, so they need no imports.
fn lines_with_names(outline: &Outline, addition: Addition) -> LineSpan {
    match addition {
        Addition::Lines(lines) => lines,
        Addition::Signature(signature) => outline.definition(signature.definition).header,
    }
}
