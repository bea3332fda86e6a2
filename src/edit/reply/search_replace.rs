//! Reads a block that gives the lines to find, a divider, and the lines to put in their place.

use super::{Action, Hunk, NewFile, all_without_margin, indent_of, is_blank, owned};
use crate::edit::refusal::Fault;

/// A marker has seven marks, but models miscount. A row of this many or more is taken for one.
const FEWEST_MARKS: usize = 4;
/// A divider that is not as long as the block's opening marker has about as many marks as it should.
const MARKS_IN_DIVIDER: std::ops::RangeInclusive<usize> = 5..=9;

/// The first line of a block.
pub(super) struct Opening<'a> {
    margin: &'a str,
    marks: usize,
    /// What follows the word `SEARCH`, which may be a path.
    pub rest: &'a str,
}

impl<'a> Opening<'a> {
    pub fn parse(line: &'a str) -> Option<Self> {
        let after_marks = line.trim().trim_start_matches('<');
        let marks = line.trim().len() - after_marks.len();
        let word = after_marks.trim_start();
        let rest = word.strip_prefix("SEARCH").or_else(|| word.strip_prefix("ORIGINAL"))?;
        if marks < FEWEST_MARKS { None } else { Some(Self { margin: indent_of(line), marks, rest }) }
    }

    /// Reads the lines that follow the opening. It gives the edit, and how many lines it has taken.
    pub fn read(&self, lines: &[&str]) -> Result<(Action, usize), Fault> {
        let end = lines.iter().position(|line| is_closing(line) || Opening::parse(line).is_some());
        let Some(end) = end.filter(|&end| is_closing(lines[end])) else {
            return Err(Fault::new("A SEARCH block is not closed by a REPLACE line. Was the reply cut short?"));
        };
        let inside = all_without_margin(&lines[..end], self.margin);
        let divider = self.divider_in(&inside)?;
        let old = owned(&inside[..divider]);
        let new = owned(&inside[divider + 1..]);
        let action = if old.iter().all(|line| is_blank(line)) {
            Action::Create(NewFile { lines: new, ..NewFile::default() })
        } else {
            Action::Replace(Hunk { old, new, ..Hunk::default() })
        };
        Ok((action, end + 1))
    }

    fn divider_in(&self, lines: &[&str]) -> Result<usize, Fault> {
        let mut dividers: Vec<usize> = (0..lines.len()).filter(|&at| equal_signs(lines[at]) == self.marks).collect();
        if dividers.is_empty() {
            dividers = (0..lines.len()).filter(|&at| MARKS_IN_DIVIDER.contains(&equal_signs(lines[at]))).collect();
        }
        match dividers[..] {
            [only] => Ok(only),
            [] => Err(Fault::new("A SEARCH block has no ======= line between its two halves.")),
            _ => Err(Fault::new(
                "A SEARCH block has more than one ======= line. If the code itself has such a line, make the block's \
                 three markers longer than it, or write a unified diff.",
            )),
        }
    }
}

/// Whether a line ends a block. This takes in the spellings of other tools, so that none is passed over as prose.
pub(super) fn is_closing(line: &str) -> bool {
    let line = line.trim();
    let word = line.trim_start_matches(['>', '+']);
    line.len() - word.len() >= FEWEST_MARKS && matches!(word.trim_start(), "REPLACE" | "UPDATED")
}

/// The length of a line that has only equal signs, and otherwise 0.
fn equal_signs(line: &str) -> usize {
    let line = line.trim_end();
    if line.bytes().all(|byte| byte == b'=') { line.len() } else { 0 }
}
