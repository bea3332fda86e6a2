//! Refuses a block that lacks code which the reply gives no sign of having seen.
//!
//! A model that was shown part of a file may send that part back as the file, and one that was shown all of it may send
//! only the part that it changed. Both would delete the rest. So code may go only if it has moved, if something like it
//! takes its place, if the prose says that it is removed, or if it is a few lines among others that stay.

use rustc_hash::{FxHashMap, FxHashSet};

use super::signs::Signs;
use crate::base::span::LineSpan;
use crate::base::text::words;
use crate::edit::document::Document;
use crate::edit::imports::unbound_names;
use crate::edit::locate::{Place, likeness};
use crate::edit::merge::{LIKENESS_OF_A_CHANGED_LINE, differences};
use crate::edit::placeholder::{has_comment, is_only_a_comment};
use crate::edit::refusal::Fault;
use crate::edit::reply::{Hunk, indent_of, is_blank};
use crate::git::Replacement;
use crate::syntax::{Definition, Kind, Outline};

/// Among lines that stay, a block may lack this many in a row with no sign of why.
const MOST_LOST_INSIDE: usize = 8;
/// At its start or its end, it may have this many others in the place of as many.
const MOST_CHANGED_AT_EDGE: usize = 3;
/// A removed line is compared with at most this many added ones.
const MOST_COMPARED: usize = 200;

/// The definitions and imports of a block, which are those on these lines of an outline.
#[derive(Clone, Copy)]
pub(super) struct NewCode<'a> {
    pub outline: &'a Outline,
    pub lines: LineSpan,
    /// The prose says that they add something, and speaks of no removal.
    pub only_adds: bool,
}

/// The lines that a hunk adds.
pub(super) fn added_lines(hunk: &Hunk) -> Vec<String> {
    differences(hunk).iter().flat_map(|run| hunk.new[run.new.range()].to_vec()).collect()
}

/// An old line with words in it that the block does not have in the same place.
struct RemovedLine<'a> {
    code: &'a str,
    line: u32,
    /// Its position among the runs of differences.
    run: usize,
    /// It has moved, has been changed, or belongs to a definition that the reply knowingly removes.
    is_accounted_for: bool,
}

struct Losses<'a> {
    document: &'a Document,
    hunk: &'a Hunk,
    code: NewCode<'a>,
    signs: &'a Signs,
    /// Models write a whole file, a style rule or a key of settings with only the lines that change.
    is_often_abridged: bool,
    runs: Vec<Replacement>,
    /// In order.
    removed: Vec<RemovedLine<'a>>,
}

pub(super) fn check_losses(
    document: &Document,
    hunk: &Hunk,
    place: &Place<'_>,
    code: NewCode<'_>,
    signs: &Signs,
) -> Result<(), Fault> {
    let is_whole_file = place.lines() == document.all_lines();
    let is_often_abridged = is_whole_file || document.outline().is_declarative();
    let mut losses =
        Losses { document, hunk, code, signs, is_often_abridged, runs: differences(hunk), removed: Vec::new() };
    losses.list_removed(place);
    losses.check_definitions(place.lines())?;
    losses.check_imports()?;
    let new_words: FxHashSet<&str> = hunk.new.iter().flat_map(|line| words(line)).collect();
    let is_fragment = losses.is_fragment();
    if code.only_adds && losses.keeps_no_statement() {
        let message = "The code is said to be added, but would replace this definition of the same name. Write the \
                       change as a SEARCH/REPLACE block.";
        return Err(Fault::new(message).quoting(&document.text, place.lines(), 0));
    }
    if code.only_adds
        && !is_whole_file
        && let Some(member) = losses.first_replaced_member(&new_words)
    {
        return Err(losses.fault(LineSpan::line(member.line)));
    }
    for in_run in losses.removed.chunk_by(|a, b| a.run == b.run) {
        let lost: Vec<&RemovedLine<'_>> = in_run.iter().filter(|line| !line.is_accounted_for).collect();
        let mut lost_words = lost.iter().flat_map(|line| words(line.code));
        let is_announced =
            lost_words.any(|word| word.len() > 2 && !new_words.contains(word) && signs.says_removed(word));
        if !lost.is_empty() && !is_announced && (is_fragment || losses.is_too_much(in_run, &lost)) {
            return Err(losses.fault(LineSpan::new(lost[0].line, lost[lost.len() - 1].line + 1)));
        }
    }
    Ok(())
}

fn has_words(line: &str) -> bool {
    line.contains(char::is_alphanumeric)
}

impl<'a> Losses<'a> {
    fn list_removed(&mut self, place: &Place<'_>) {
        let mut kept_counts: FxHashMap<&str, usize> = FxHashMap::default();
        let mut kept_from = 0;
        for run in &self.runs {
            for line in &self.hunk.old[kept_from..run.old.start as usize] {
                *kept_counts.entry(line.trim()).or_default() += 1;
            }
            kept_from = run.old.end as usize;
        }
        for line in &self.hunk.old[kept_from..] {
            *kept_counts.entry(line.trim()).or_default() += 1;
        }

        for (position, run) in self.runs.iter().enumerate() {
            let added = &self.hunk.new[run.new.range()];
            // Each added line accounts for one removed line at most.
            let mut unclaimed: Vec<&String> = added.iter().filter(|line| has_words(line)).collect();
            for seen in run.old.range().filter(|&seen| has_words(&self.hunk.old[seen])) {
                let code = self.hunk.old[seen].as_str();
                let taken = kept_counts.entry(code.trim()).or_default();
                let has_moved = self.signs.times_written(code) > *taken;
                *taken += 1;
                let is_like = |line: &&String| likeness(line, code) >= LIKENESS_OF_A_CHANGED_LINE;
                let successor = unclaimed.iter().take(MOST_COMPARED).position(is_like).map(|at| unclaimed.remove(at));
                let line = place.steps[place.steps.partition_point(|step| step.seen.end <= seen)].lines.start;
                self.removed.push(RemovedLine {
                    code,
                    line,
                    run: position,
                    is_accounted_for: has_moved || successor.is_some(),
                });
            }
        }
    }

    /// The positions of those removed lines that are among some lines of the file.
    fn removed_in(&self, lines: LineSpan) -> std::ops::Range<usize> {
        let first = self.removed.partition_point(|removed| removed.line < lines.start);
        first..self.removed.partition_point(|removed| removed.line < lines.end)
    }

    fn account_for(&mut self, lines: LineSpan) {
        let positions = self.removed_in(lines);
        for removed in &mut self.removed[positions] {
            removed.is_accounted_for = true;
        }
    }

    /// A definition may go if the prose names it, or if it lives on under another name or in another file.
    fn check_definitions(&mut self, lines: LineSpan) -> Result<(), Fault> {
        let outline = self.document.outline();
        let old_names = name_counts(outline, lines);
        let new_names = name_counts(self.code.outline, self.code.lines);
        let mut gone_until = 0;
        for definition in outline.definitions.iter().filter(|definition| is_named_in(outline, definition, lines)) {
            let name = outline.str(definition.name);
            let has_lost_its_name = !self.removed_in(LineSpan::line(definition.name_line)).is_empty()
                && new_names.get(name) < old_names.get(name);
            if definition.name_line < gone_until || !has_lost_its_name {
                continue;
            }
            if self.signs.says_removed(name) {
                self.account_for(definition.lines);
                gone_until = definition.lines.end;
                continue;
            }
            let own_lines =
                self.document.text.lines_at(definition.lines).lines().filter(|line| has_words(line)).count();
            let lost = self.removed[self.removed_in(definition.lines)].iter().filter(|line| !line.is_accounted_for);
            if 3 * lost.count() > own_lines || !self.has_new_name(&old_names, &new_names, definition) {
                return Err(self.fault(definition.lines));
            }
        }
        Ok(())
    }

    /// Whether the block defines a name that the file did not, or the reply has the definition's first line elsewhere.
    fn has_new_name(&self, old: &NameCounts<'_>, new: &NameCounts<'_>, gone: &Definition) -> bool {
        self.signs.times_written(self.document.text.line(gone.name_line)) > 0
            || new.iter().any(|(name, count)| Some(count) > old.get(name))
    }

    /// A block that has imports of its own may leave out those that it does not use.
    fn check_imports(&mut self) -> Result<(), Fault> {
        let new = self.code.outline;
        let has_imports = new.imports.iter().any(|import| self.code.lines.covers(import.statement));
        let unbound = unbound_names(new, self.code.lines);
        let outline = self.document.outline();
        let has_glob = new.imports.iter().filter(|import| import.is_glob).count()
            > outline.imports.iter().filter(|import| import.is_glob).count();
        for import in outline.imports.iter().filter(|import| !import.module.is_empty()) {
            // That another file of the reply has the same import says nothing of a block that has none.
            let removed = &self.removed[self.removed_in(import.statement)];
            let is_lost = removed.iter().any(|line| !line.is_accounted_for || !has_imports);
            let binding = outline.str(import.binding);
            let is_needed = unbound.contains(binding) || (!has_imports && (import.is_glob || binding.is_empty()));
            if is_lost && !has_glob && is_needed {
                return Err(self.fault(import.statement));
            }
        }
        if !has_imports {
            return Ok(());
        }
        for import in outline.imports.iter().filter(|import| !import.module.is_empty()) {
            self.account_for(import.statement);
        }
        Ok(())
    }

    /// Whether the block is a third shorter than what it replaces, for lines that nothing accounts for.
    fn is_fragment(&self) -> bool {
        let old_count = self.hunk.old.iter().filter(|line| has_words(line)).count();
        let new_count = self.hunk.new.iter().filter(|line| has_words(line)).count();
        let lost_count = self.removed.iter().filter(|line| !line.is_accounted_for).count();
        self.is_often_abridged && 3 * lost_count.min(old_count.saturating_sub(new_count)) > old_count
    }

    /// Whether the block has none of the old lines below the first, so that it may well be another definition.
    fn keeps_no_statement(&self) -> bool {
        let mut below_first =
            self.hunk.old.iter().filter(|line| has_words(line) && line.trim() != "end").skip(1).peekable();
        below_first.peek().is_some() && below_first.all(|old| !self.hunk.new.iter().any(|new| new.trim() == old.trim()))
    }

    /// The first removed line outside any function, such as a field, with a word that the block no longer has. A new
    /// field looks much like an old one, so likeness does not account for it.
    fn first_replaced_member(&self, new_words: &FxHashSet<&str>) -> Option<&RemovedLine<'a>> {
        let is_lost = |word: &str| word.starts_with(char::is_alphabetic) && !new_words.contains(word);
        self.removed.iter().find(|removed| {
            !self.is_in_function(removed) && !has_comment(removed.code) && words(removed.code).any(is_lost)
        })
    }

    fn is_in_function(&self, removed: &RemovedLine<'_>) -> bool {
        let outline = self.document.outline();
        outline.enclosing(removed.line).any(|id| outline.definition(id).kind == Kind::Function)
    }

    /// Whether a comment takes the place of lost code. In whatever words, that says the code is left out. In a function,
    /// the comment must be all that takes its place. In a list or among fields, some new items may stand beside it.
    fn is_abridged(&self, run: &Replacement, lost: &[&RemovedLine<'_>]) -> bool {
        let added = self.hunk.new[run.new.range()].iter().filter(|line| has_words(line) && line.trim() != "pass");
        let (comments, code): (Vec<&String>, Vec<&String>) = added.partition(|line| has_comment(line));
        let lost_code = lost.iter().filter(|line| !has_comment(line.code)).count();
        let has_new_comment = !comments.is_empty() && (code.is_empty() || lost_code == lost.len());
        has_new_comment && lost_code > code.len() && (code.is_empty() || !self.is_in_function(lost[0]))
    }

    /// Whether the prose gives no reason for even one line to go. A key needs one, since a pack may show only some of a
    /// file's keys, and nothing breaks at once when a setting is missing.
    fn must_stay(&self, lost: &RemovedLine<'_>) -> bool {
        let is_kept_by_default =
            self.document.outline().has_keys || self.signs.says_rest_stays(self.is_in_function(lost));
        self.code.only_adds || (is_kept_by_default && !self.signs.speaks_of_removal)
    }

    /// Whether the lines that take the place of lost ones are a new form of them. They are if they have half their
    /// words, or for settings if they have the same keys.
    fn is_reworked(&self, run: &Replacement, lost: &[&RemovedLine<'_>]) -> bool {
        let added: FxHashSet<&str> = self.hunk.new[run.new.range()].iter().flat_map(|line| words(line)).collect();
        let lost_code = lost.iter().map(|line| line.code).filter(|code| !is_only_a_comment(code));
        if self.document.outline().has_keys {
            return lost_code.filter_map(|code| words(code).next()).all(|key| added.contains(key));
        }
        let lost_words: FxHashSet<&str> = lost_code.flat_map(words).collect();
        2 * lost_words.intersection(&added).count() >= lost_words.len()
    }

    fn is_decoration(&self, removed: &RemovedLine<'_>) -> bool {
        let line = LineSpan::line(removed.line);
        self.document.outline().decorations(line).iter().any(|decoration| decoration.covers(line))
    }

    fn is_too_much(&self, removed: &[RemovedLine<'_>], lost: &[&RemovedLine<'_>]) -> bool {
        let run = &self.runs[removed[0].run];
        let added = self.hunk.new[run.new.range()].iter().filter(|line| has_words(line)).count();
        let shrinkage = removed.len().saturating_sub(added).min(lost.len());
        let has_nothing_in_common = lost.len() == self.hunk.old.iter().filter(|line| has_words(line)).count();
        if has_nothing_in_common || shrinkage > MOST_LOST_INSIDE || self.is_abridged(run, lost) {
            return true;
        }
        if self.must_stay(lost[0]) && !self.is_reworked(run, lost) {
            return true;
        }
        // A decorator that goes unnoticed may be the one that checks who is asking.
        if shrinkage > 0 && (self.code.only_adds || lost.iter().any(|line| self.is_decoration(line))) {
            return true;
        }
        if self.is_at_edge(run) {
            return shrinkage > 0 || lost.len() > MOST_CHANGED_AT_EDGE;
        }
        // A pack may leave out any statement between two definitions.
        shrinkage > 0 && lost.iter().any(|line| self.is_top_level_statement(line))
    }

    /// Whether a block could simply start or stop at a run. One that ends in a `return`, as the old lines do, has not.
    fn is_at_edge(&self, run: &Replacement) -> bool {
        let old = &self.hunk.old;
        let is_at_start = old[..run.old.start as usize].iter().all(|line| is_blank(line));
        let is_at_end = old[run.old.end as usize..].iter().all(|line| is_blank(line));
        let returns = |lines: &[String]| {
            lines.iter().rfind(|line| !is_blank(line)).is_some_and(|line| words(line).next() == Some("return"))
        };
        is_at_start || (is_at_end && !(returns(old) && returns(&self.hunk.new[run.new.range()])))
    }

    fn is_top_level_statement(&self, removed: &RemovedLine<'_>) -> bool {
        let outline = self.document.outline();
        let byte = self.document.text.bytes_of(LineSpan::line(removed.line)).start;
        outline.language().is_some()
            && indent_of(removed.code).is_empty()
            && outline.enclosing(removed.line).next().is_none()
            && !outline.is_outside_code(byte)
    }

    fn fault(&self, lines: LineSpan) -> Fault {
        let message = "The code under this path is not the whole file, or lacks these lines and does not say why. \
                       Write the change as SEARCH/REPLACE blocks.";
        Fault::new(message).quoting(&self.document.text, lines, 0)
    }
}

type NameCounts<'a> = FxHashMap<&'a str, usize>;

/// Of a file's sections, such as its keys and its style rules, only the outermost count.
fn is_named_in(outline: &Outline, definition: &Definition, lines: LineSpan) -> bool {
    let is_inner_section = definition.kind == Kind::Section && definition.parent.is_some();
    lines.contains(definition.name_line) && !is_inner_section && !outline.is_in_function(definition)
}

fn name_counts(outline: &Outline, lines: LineSpan) -> NameCounts<'_> {
    let mut counts = NameCounts::default();
    for definition in outline.definitions.iter().filter(|definition| is_named_in(outline, definition, lines)) {
        *counts.entry(outline.str(definition.name)).or_default() += 1;
    }
    counts
}
