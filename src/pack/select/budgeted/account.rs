//! What a budgeted selection says of itself: what it is for, and what it was asked for and lacks.

use rustc_hash::FxHashMap;

use super::BudgetedSelection;
use crate::base::id::FileId;
use crate::base::span::LineSpan;
use crate::pack::manifest::Shortfall;
use crate::pack::request::{Interface, Request};
use crate::pack::select::shortfall::{counts, shortfall_lines};

impl BudgetedSelection<'_> {
    /// That of a cut patch comes first. `shown_lines` has each file's lines that are shown as they are.
    pub(super) fn shortfalls(
        &self,
        shown_lines: &FxHashMap<FileId, Vec<LineSpan>>,
        request: &Request,
    ) -> Vec<Shortfall> {
        let mut shortfalls = Vec::new();
        if let Some(fitted) = &self.patch {
            shortfalls.extend(fitted.shortfall(request));
        }
        for required in &self.list.required {
            shortfalls.extend(required.shortfall(shown_lines, request));
        }
        for listing in &self.list.listings {
            let count = self.listed.get(&listing.placeholder).copied().unwrap_or(0);
            shortfalls.extend(listing.shortfalls(count, request));
        }
        shortfalls
    }

    /// What the top of each chunk says was selected, and what is missing.
    pub(super) fn note(&self, shortfalls: &[Shortfall], interface: Interface) -> Option<String> {
        let mut lines = Vec::new();
        let mut others = shortfalls.to_vec();
        if let Some(note) = self.cut_patch_note(shortfalls) {
            lines.push(note);
            others.retain(|other| other.command != shortfalls[0].command);
        } else if !self.list.purposes.is_empty() {
            let purposes = self.list.purposes.join("; ");
            lines.push(format!("Only {purposes}. To see what is left out: {}", interface.how_to_read("FILE:A-B")));
        }
        lines.extend(shortfall_lines(&others));
        if lines.is_empty() { None } else { Some(lines.join("\n")) }
    }

    /// What to say of a patch that does not fit whole, and of all else that its command gets.
    pub fn cut_patch_note(&self, shortfalls: &[Shortfall]) -> Option<String> {
        let subject = self.patch.as_ref().filter(|fitted| !fitted.is_whole())?.subject();
        let command = &shortfalls.first()?.command;
        let of_diff: Vec<Shortfall> = shortfalls.iter().filter(|other| other.command == *command).cloned().collect();
        let counts = counts(&of_diff);
        Some(format!("Only part of {subject}: {counts}. The end of the patch names the rest. To see it all: {command}"))
    }
}
