//! Finds every place where some lines could have been shown.
//!
//! At each line of the file, a pack may show that line, one of the source map's rows, or the mark of a gap. So this is
//! a depth-first search over pairs of a file's line and a sought line, which remembers the pairs that lead nowhere.

use std::cell::Cell;

use rustc_hash::FxHashSet;

use super::place::{Place, Shown, Step};
use crate::base::span::LineSpan;
use crate::edit::document::Document;
use crate::edit::refusal::Fault;
use crate::pack::render::lines_of_gap_mark;

/// One reply may take this many steps in all. Only long runs of the same line, in both it and the file, come near.
const MOST_STEPS: u64 = 100_000_000;
/// Keeping a step of a match costs as much as this many looks at a line.
const COST_OF_KEEPING: u64 = 10;

/// Counts the work of matching one reply.
#[derive(Default)]
pub(in crate::edit) struct Effort {
    steps: Cell<u64>,
}

impl Effort {
    pub fn spend(&self, steps: u64) -> Result<(), Fault> {
        self.steps.set(self.steps.get() + steps);
        if self.is_spent() {
            return Err(Fault::new("The edits take too much work to match. Send fewer or shorter ones."));
        }
        Ok(())
    }

    pub fn is_spent(&self) -> bool {
        self.steps.get() > MOST_STEPS
    }
}

/// Which packs the lines may have come from.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::edit) enum Packs {
    /// Those that drop only stale comments without a mark.
    Usual,
    /// Also those that drop other comments, and parts that repeat imports side by side.
    Any,
}

/// A line of the file, and the position of the sought line that must come next.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct State {
    line: u32,
    position: usize,
    /// The line above is the mark of a gap, or one that a part may repeat.
    follows_repeat: bool,
}

/// A state on the search's path, with the steps from it that have not been tried. The best is last.
struct Frame<'a> {
    state: State,
    untried: Vec<Step<'a>>,
}

struct Search<'a, 'b> {
    document: &'a Document,
    /// Without their trailing spaces.
    sought: Vec<&'b str>,
    /// For each sought line, the lines that it names if it is the mark of a gap.
    gaps: Vec<Option<LineSpan>>,
    packs: Packs,
    effort: &'b Effort,
    dead_ends: FxHashSet<State>,
}

/// The places that could have been shown as these lines, in order. Lines that are all blank have none.
pub(in crate::edit) fn find<'a>(
    document: &'a Document,
    lines: &[String],
    packs: Packs,
    effort: &Effort,
) -> Result<Vec<Place<'a>>, Fault> {
    let sought: Vec<&str> = lines.iter().map(|line| line.trim_end()).collect();
    let gaps: Vec<Option<LineSpan>> = sought.iter().map(|line| lines_of_gap_mark(line)).collect();
    let Some(first_code) = (0..sought.len()).find(|&at| !sought[at].is_empty() && gaps[at].is_none()) else {
        return Ok(Vec::new());
    };
    effort.spend(document.text.line_count().into())?;
    let mut search = Search { document, sought, gaps, packs, effort, dead_ends: FxHashSet::default() };
    let mut places = Vec::new();
    let mut anchors = FxHashSet::default();
    for line in 0..document.text.line_count() {
        let Some(place) = search.place_from(line)? else { continue };
        // Two matches that differ only in the blank lines which they start with are one place.
        let anchor = place.steps.iter().find(|step| step.seen.contains(&first_code)).map(|step| step.lines.start);
        if anchors.insert(anchor) {
            places.push(place);
        }
    }
    Ok(places)
}

impl<'a> Search<'a, '_> {
    fn place_from(&mut self, line: u32) -> Result<Option<Place<'a>>, Fault> {
        let start = State { line, position: 0, follows_repeat: false };
        let untried = self.steps_from(start)?;
        if untried.is_empty() {
            return Ok(None);
        }
        let mut frames = vec![Frame { state: start, untried }];
        let mut steps = Vec::new();
        while let Some(frame) = frames.last_mut() {
            let Some(step) = frame.untried.pop() else {
                self.dead_ends.insert(frame.state);
                frames.pop();
                steps.pop();
                continue;
            };
            self.effort.spend(COST_OF_KEEPING)?;
            let state = self.state_after(&step);
            if self.dead_ends.contains(&state) {
                continue;
            }
            steps.push(step);
            if state.position == self.sought.len() {
                return Ok(Some(Place { steps }));
            }
            frames.push(Frame { state, untried: self.steps_from(state)? });
        }
        Ok(None)
    }

    fn state_after(&self, step: &Step<'_>) -> State {
        let follows_repeat = matches!(step.shown, Shown::Gap)
            || (!step.seen.is_empty() && self.document.source_map().may_repeat(step.lines.end - 1));
        State { line: step.lines.end, position: step.seen.end, follows_repeat }
    }

    /// The ways to go on from a state, the best last.
    fn steps_from(&self, state: State) -> Result<Vec<Step<'a>>, Fault> {
        let State { line, position, .. } = state;
        let text = &self.document.text;
        let mut steps = Vec::new();
        if line < text.line_count() && text.line(line).trim_end() == self.sought[position] {
            steps.push(Step { lines: LineSpan::line(line), seen: position..position + 1, shown: Shown::Verbatim });
        }
        for row in self.document.source_map().rows_starting_at(line) {
            // The sought lines may end inside a row.
            let seen = position..self.sought.len().min(position + row.text.lines().count());
            let is_allowed = self.packs == Packs::Any || row.is_usual();
            // A match does not start with something that the model did not see.
            if is_allowed && seen.end > 0 && self.is_sought_at(position, &row.text) {
                steps.push(Step { lines: row.lines, seen, shown: Shown::Row(row) });
            }
        }
        steps.extend(self.gap_from(state));
        if state.follows_repeat && self.packs == Packs::Any {
            self.add_skips(state, &mut steps)?;
        }
        steps.reverse();
        Ok(steps)
    }

    fn is_sought_at(&self, position: usize, shown: &str) -> bool {
        shown.lines().zip(&self.sought[position..]).all(|(line, sought)| line.trim_end() == *sought)
    }

    /// A gap's mark comes after the lines that are repeated from it, and after the lines before it.
    fn gap_from(&self, state: State) -> Option<Step<'a>> {
        let gap = self.gaps[state.position]?;
        let text = &self.document.text;
        let is_at_start = state.line == gap.start;
        let is_after_repeat = state.follows_repeat && gap.start < state.line && state.line <= gap.end;
        if !self.document.is_as_packed || gap.end > text.line_count() || !(is_at_start || is_after_repeat) {
            return None;
        }
        let seen = state.position..state.position + 1;
        Some(Step { lines: LineSpan::new(state.line, gap.end), seen, shown: Shown::Gap })
    }

    /// After a repeated line may come any later one, or the code after some blank lines, which get no mark.
    fn add_skips(&self, state: State, steps: &mut Vec<Step<'a>>) -> Result<(), Fault> {
        let text = &self.document.text;
        let sought = self.sought[state.position].trim_start();
        let after_blanks = (state.line..text.line_count()).find(|&line| !text.is_blank_line(line));
        let mut ends = Vec::from_iter(after_blanks.filter(|&line| line > state.line));
        for line in self.document.source_map().repeatable_after(state.line) {
            self.effort.spend(1)?;
            if !sought.is_empty() && text.line(line).trim_start().starts_with(sought) {
                ends.push(line);
            }
        }
        for end in ends {
            let seen = state.position..state.position;
            steps.push(Step { lines: LineSpan::new(state.line, end), seen, shown: Shown::Unrepeated });
        }
        Ok(())
    }
}
