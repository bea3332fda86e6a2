//! Counts what a task asked for and did not get, so that a partial pack accounts for itself.

use rustc_hash::FxHashMap;

use super::Candidate;
use super::command::Command;
use crate::base::id::FileId;
use crate::base::span::LineSpan;
use crate::pack::manifest::Shortfall;
use crate::pack::request::Request;

/// Lines that a task asked for outright, such as those of its focus. Other candidates are only context.
pub(super) struct RequiredLines {
    /// What they are, such as `lines of Cart.save`.
    pub what: String,
    pub lines: Vec<Candidate>,
    /// The command that shows all of them.
    pub command: Command,
}

impl RequiredLines {
    /// Nothing if all are among the `shown` lines, which are in order and apart for each file.
    pub fn shortfall(&self, shown: &FxHashMap<FileId, Vec<LineSpan>>, request: &Request) -> Option<Shortfall> {
        let mut by_file: FxHashMap<FileId, Vec<LineSpan>> = FxHashMap::default();
        for candidate in &self.lines {
            by_file.entry(candidate.file).or_default().push(candidate.lines);
        }
        let mut total = 0;
        let mut shown_count = 0;
        for (file, spans) in by_file {
            let shown_spans = shown.get(&file).map_or(&[][..], Vec::as_slice);
            for span in LineSpan::union(spans) {
                total += span.len() as usize;
                shown_count += shown_spans.iter().map(|&other| shared_lines(span, other)).sum::<usize>();
            }
        }
        if shown_count == total {
            return None;
        }
        Some(Shortfall {
            what: self.what.clone(),
            shown: shown_count,
            total,
            command: self.command.spelled_for(request),
        })
    }
}

fn shared_lines(first: LineSpan, second: LineSpan) -> usize {
    first.end.min(second.end).saturating_sub(first.start.max(second.start)) as usize
}

/// The counts of some shortfalls, such as `2 of 4 implementations, 0 of 82 uses shown`.
pub(super) fn counts(shortfalls: &[Shortfall]) -> String {
    let counts: Vec<String> = shortfalls.iter().map(Shortfall::count).collect();
    format!("{} shown", counts.join(", "))
}

/// A line for each command, such as `31 of 82 uses shown; the rest: codebale uses save`.
pub(crate) fn shortfall_lines(shortfalls: &[Shortfall]) -> Vec<String> {
    let mut lines = Vec::new();
    for (position, first) in shortfalls.iter().enumerate() {
        if shortfalls[..position].iter().any(|earlier| earlier.command == first.command) {
            continue;
        }
        let alike: Vec<Shortfall> = shortfalls.iter().filter(|other| other.command == first.command).cloned().collect();
        lines.push(format!("{}; the rest: {}", counts(&alike), first.command));
    }
    lines
}
