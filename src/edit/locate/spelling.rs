//! The ways in which a model may have spelled a file's lines otherwise than they are: with a pack's line numbers or
//! escapes, or with all of them indented differently. Each is undone on both halves of an edit alike.

use std::collections::BTreeSet;

use crate::edit::document::Document;
use crate::edit::merge::differences;
use crate::edit::reply::{Hunk, indent_of, is_blank};
use crate::git::Replacement;
use crate::pack::render::{NumberedLine, lines_of_gap_mark, unescape_json, unescape_xml};

/// The widths at which a tab may have been turned into spaces.
const TAB_WIDTHS: [usize; 3] = [2, 4, 8];

/// An edit as it may have been meant.
#[derive(Clone)]
pub(in crate::edit) struct Respelled {
    pub hunk: Hunk,
    /// The number that one of the old lines had.
    pub number: Option<PastedNumber>,
    /// Why the new lines cannot be respelled as the old ones were, if they cannot.
    pub doubt: Option<&'static str>,
}

#[derive(Clone, Copy)]
pub(in crate::edit) struct PastedNumber {
    /// Its position among the old lines.
    pub position: usize,
    pub line: u32,
}

/// The edit as it is written, and then without each thing that a pack's format may have added to its old lines.
pub(in crate::edit) fn without_notation(hunk: &Hunk) -> Vec<Respelled> {
    let mut all = vec![Respelled { hunk: hunk.clone(), number: None, doubt: None }];
    if let Some(unsigned) = &hunk.with_unsigned_context {
        all.push(Respelled { hunk: (**unsigned).clone(), number: None, doubt: None });
    }
    all.extend(without_json_escapes(&all[0]));
    if hunk.old.iter().any(|line| unescape_xml(line) != *line) {
        all.push(all[0].with_each_line(unescape_xml));
    }
    let unnumbered: Vec<Respelled> = all.iter().filter_map(without_numbers).collect();
    all.extend(unnumbered);
    all
}

impl Respelled {
    fn with_each_line(&self, respell: impl Fn(&str) -> String) -> Self {
        let mut respelled = self.clone();
        for line in respelled.hunk.old.iter_mut().chain(&mut respelled.hunk.new) {
            *line = respell(line);
        }
        respelled
    }
}

fn without_json_escapes(written: &Respelled) -> Option<Respelled> {
    let old = unescaped_lines(&written.hunk.old).filter(|old| *old != written.hunk.old)?;
    let mut respelled = written.clone();
    respelled.hunk.old = old;
    match unescaped_lines(&written.hunk.new) {
        Some(new) => respelled.hunk.new = new,
        None => respelled.doubt = Some("The old lines have JSON's escapes, and the new ones do not. Use none in both."),
    }
    Some(respelled)
}

fn unescaped_lines(lines: &[String]) -> Option<Vec<String>> {
    let mut unescaped = Vec::new();
    for line in lines {
        let code = unescape_json(line)?;
        unescaped.extend(code.strip_suffix('\n').unwrap_or(&code).split('\n').map(str::to_owned));
    }
    Some(unescaped)
}

fn without_numbers(written: &Respelled) -> Option<Respelled> {
    let mut old = written.hunk.old.iter().enumerate();
    let number =
        old.find_map(|(position, row)| Some(PastedNumber { position, line: NumberedLine::parse(row)?.line }))?;
    let unnumbered = written.with_each_line(|row| NumberedLine::parse(row).map_or(row, |line| line.code).to_owned());
    Some(Respelled { number: Some(number), ..unnumbered })
}

/// One change to the indentation of every line.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Reindent {
    Add(String),
    Remove(String),
    /// Each run of this many spaces becomes a tab.
    ToTabs(usize),
}

/// The edit at each other indentation that the file has its first line at.
pub(super) fn reindented(written: &Respelled, document: &Document) -> Vec<Respelled> {
    let mut changes = BTreeSet::new();
    for lines in [&written.hunk.old, &written.hunk.new] {
        let Some(first) = lines.iter().find(|line| !is_blank(line) && lines_of_gap_mark(line).is_none()) else {
            continue;
        };
        // The file's line may go on with something that was not shown, such as a comment.
        for line in document.text.lines().filter(|line| line.trim_start().starts_with(first.trim())) {
            changes.extend(Reindent::between(indent_of(first), indent_of(line)));
        }
    }
    let has_spaces = written.hunk.old.iter().any(|line| line.starts_with("  "));
    if has_spaces && document.text.contains("\n\t") {
        changes.extend(TAB_WIDTHS.map(Reindent::ToTabs));
    }
    changes.iter().filter_map(|change| change.apply_to(written)).collect()
}

/// The lines with the indentation `from` at their start changed to `to`, unless one of them lacks it.
pub(in crate::edit) fn with_indent(lines: &[String], from: &str, to: &str) -> Option<Vec<String>> {
    let mut changed = Vec::new();
    for line in lines {
        let is_kept = is_blank(line) || lines_of_gap_mark(line).is_some();
        changed.push(if is_kept { line.clone() } else { format!("{to}{}", line.strip_prefix(from)?) });
    }
    Some(changed)
}

/// The indentation of the least indented line.
pub(in crate::edit) fn least_indent(lines: &[String]) -> Option<&str> {
    lines.iter().filter(|line| !is_blank(line)).map(|line| indent_of(line)).min_by_key(|indent| indent.len())
}

impl Reindent {
    fn between(written: &str, in_file: &str) -> Option<Self> {
        if written == in_file {
            return None;
        }
        match in_file.strip_suffix(written) {
            Some(missing) => Some(Self::Add(missing.to_owned())),
            None => written.strip_suffix(in_file).map(|surplus| Self::Remove(surplus.to_owned())),
        }
    }

    fn apply_to(&self, written: &Respelled) -> Option<Respelled> {
        let mut respelled = written.clone();
        respelled.hunk.old = self.apply_to_lines(&written.hunk.old)?;
        // New lines that already stand where the file's do may have been meant as they are, or meant to be moved too.
        let new_indent = least_indent(&written.hunk.new);
        let is_right_already =
            new_indent == least_indent(&respelled.hunk.old) && new_indent != least_indent(&written.hunk.old);
        match self.apply_to_lines(&written.hunk.new) {
            Some(new) if !is_right_already && !self.may_be_a_sign(&written.hunk) => respelled.hunk.new = new,
            _ => {
                respelled.doubt =
                    Some("The old lines are not indented as the file's are, and the new ones differently again.")
            }
        }
        Some(respelled)
    }

    /// A diff's context may have one space too few or too many while its added lines are right. With no removed line to
    /// tell by, lines that are indented by an even number of spaces are not moved by one.
    fn may_be_a_sign(&self, hunk: &Hunk) -> bool {
        if !matches!(self, Self::Add(indent) | Self::Remove(indent) if indent == " ") {
            return false;
        }
        let runs = differences(hunk);
        let is_even =
            |run: &Replacement| least_indent(&hunk.new[run.new.range()]).is_some_and(|own| own.len() % 2 == 0);
        runs.iter().all(|run| run.old.is_empty()) && runs.iter().any(is_even)
    }

    fn apply_to_lines(&self, lines: &[String]) -> Option<Vec<String>> {
        match self {
            Self::Add(indent) => with_indent(lines, "", indent),
            Self::Remove(indent) => with_indent(lines, indent, ""),
            Self::ToTabs(width) => Some(lines.iter().map(|line| with_tabs(line, *width)).collect()),
        }
    }
}

fn with_tabs(line: &str, width: usize) -> String {
    let tabs = (line.len() - line.trim_start_matches(' ').len()) / width;
    "\t".repeat(tabs) + &line[tabs * width..]
}
