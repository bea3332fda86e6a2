//! Checks the lines that a pack shows of each file, or of a patch.

use std::sync::Arc;

use super::calls::SentCalls;
use super::patch::PatchLines;
use super::pattern::DeniedPattern;
use super::shown_text::ShownText;
use super::{Verdict, Violation};
use crate::base::error::Result;
use crate::base::span::LineSpan;
use crate::base::text::Text;
use crate::check::risky_calls::{CallScan, RiskyCallSite, ScanLimitation};
use crate::index::{IndexedFile, TreeIndex};
use crate::pack::RenderedPack;
use crate::pack::select::Excerpt;
use crate::syntax::CommentKind;

/// The check of one excerpt, and what it has found so far.
struct ExcerptCheck<'a> {
    excerpt: &'a Excerpt,
    /// There is one if the text is a patch.
    patch: Option<PatchLines<'a>>,
    verdict: Verdict,
}

/// What is sent of each file, with the lines that its parts repeat and those that a list of uses quotes.
///
/// A licence header counts as sent even where it is dropped, because the pack always keeps one copy of it.
pub(super) fn sent_excerpts(pack: &RenderedPack<'_>) -> Vec<Excerpt> {
    let mut excerpts = pack.excerpts_with_repeats();
    for excerpt in &mut excerpts {
        excerpt.edits.retain(|edit| edit.comment != Some(CommentKind::Boilerplate));
    }
    excerpts.extend_from_slice(&pack.quoted);
    excerpts
}

/// `denied_calls` is there if the policy denies risky calls.
pub(super) fn check_excerpt(
    index: &TreeIndex,
    excerpt: &Excerpt,
    patterns: &[DeniedPattern],
    denied_calls: Option<&SentCalls<'_>>,
) -> Result<Verdict> {
    let patch_text = text_if_patch(index, &excerpt.file)?;
    let patch = patch_text.as_deref().map(PatchLines::new);
    let mut check = ExcerptCheck { excerpt, patch, verdict: Verdict::default() };
    if !patterns.is_empty() {
        let text = index.text(&excerpt.file)?;
        check.find_patterns(patterns, &text);
    }
    if let Some(denied_calls) = denied_calls {
        check.find_risky_calls(index, denied_calls.scan_of(&excerpt.file)?);
    }
    Ok(check.verdict)
}

fn text_if_patch(index: &TreeIndex, file: &IndexedFile) -> Result<Option<Arc<Text>>> {
    if file.is_on_disk() {
        return Ok(None);
    }
    let text = index.text(file)?;
    Ok(if text.starts_with("diff --git ") { Some(text) } else { None })
}

impl ExcerptCheck<'_> {
    fn find_patterns(&mut self, patterns: &[DeniedPattern], text: &Text) {
        let shown = ShownText::new(self.excerpt, text);
        for pattern in patterns {
            for line in shown.lines_matching(&pattern.regex) {
                self.report(line, pattern.reason.clone());
            }
        }
    }

    fn find_risky_calls(&mut self, index: &TreeIndex, scan: CallScan) {
        match scan.limitation {
            // If this were only a warning, padding a file would get any call through the gate.
            Some(ScanLimitation::PastParsingLimits) => {
                self.report(0, "too large or too tangled to parse, so its calls cannot be checked".to_owned());
            }
            Some(limitation) => self.verdict.warnings.push(limitation.warning(&self.excerpt.file)),
            None => {}
        }
        let mut calls = scan.calls;
        if let Some(patch) = &self.patch {
            calls.extend(patch.risky_calls(index));
        }
        for call in calls {
            if self.is_sent(&call) {
                self.report(call.line, format!("risky call to {}", call.name));
            }
        }
    }

    fn is_sent(&self, call: &RiskyCallSite) -> bool {
        self.excerpt.shows(LineSpan::line(call.line)) && !self.excerpt.hides(call.byte)
    }

    /// Records a violation on a line of the text, counted from 0. A patch's line is reported in the file it is from.
    fn report(&mut self, line: u32, mut reason: String) {
        let Some(origin) = self.patch.as_ref().and_then(|patch| patch.origin(line)) else {
            self.verdict.violations.push(Violation::on_line(self.excerpt.file.path(), line, reason));
            return;
        };
        if origin.is_removed {
            reason.push_str(", in a line that the patch removes");
        }
        self.verdict.violations.push(Violation::on_line(origin.path, origin.line, reason));
    }
}
