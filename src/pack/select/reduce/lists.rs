//! Writes the lists that stand for the files which a reduced pack does not show.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Form, Group, Outcome, ReducibleFile};
use crate::base::paths::{folder_of, folder_to_depth, name_of};
use crate::base::text::{counted, printable};
use crate::index::TreeIndex;
use crate::pack::estimates;
use crate::pack::select::Excerpt;
use crate::pack::select::sections::SectionWriter;

const SIGNATURES: &str = "(signatures)";
const TEST_NAMES: &str = "(names of tests)";
const HEADINGS: &str = "(headings of docs)";
const LEFT_OUT: &str = "(files left out)";

/// The list of the files that are left out takes at most about this share of the budget.
const LEFT_OUT_PERCENT: usize = 2;
/// If that has no room for their names, it counts the files in folders of at most this depth.
const DEEPEST_FOLDER_COUNTED: usize = 4;

/// An excerpt for each list that has anything in it.
pub(super) fn write(
    index: &TreeIndex,
    files: &[ReducibleFile<'_>],
    outcomes: &[Outcome<'_>],
    budget: usize,
) -> Vec<Excerpt> {
    let mut signatures = SectionWriter::default();
    let mut test_names = SectionWriter::default();
    let mut headings = SectionWriter::default();
    let mut left_out_paths = Vec::new();
    for (file, outcome) in files.iter().zip(outcomes) {
        match (outcome.form, file.group) {
            (Form::Listed, Group::Code) => write_signatures(&mut signatures, file, outcome),
            (Form::Listed, Group::Tests) => write_names(&mut test_names, file),
            (Form::Listed, _) => write_names(&mut headings, file),
            (Form::LeftOut, _) => left_out_paths.push(file.excerpt.file.path()),
            (Form::Shown | Form::Cut(_), _) => {}
        }
    }
    let mut left_out = SectionWriter::default();
    left_out.write(&describe_paths(&left_out_paths, budget * LEFT_OUT_PERCENT / 100));
    // A pack must have a part, or it would have no chunk to hold its account.
    if left_out.is_empty() && left_out_paths.len() == files.len() {
        left_out.write(&counts_by_folder(&left_out_paths, 0));
    }

    let lists = [(SIGNATURES, signatures), (TEST_NAMES, test_names), (HEADINGS, headings), (LEFT_OUT, left_out)];
    let mut excerpts = Vec::new();
    for (name, writer) in lists.into_iter().filter(|(_, writer)| !writer.is_empty()) {
        excerpts.push(Excerpt::whole(None, Arc::new(writer.into_file(name, index.encoding()))));
    }
    excerpts
}

/// The file's path, with the number of its signatures that are left out, and under it the others.
fn write_signatures(writer: &mut SectionWriter, file: &ReducibleFile<'_>, outcome: &Outcome<'_>) {
    let section = writer.open_section(None);
    let path = printable(file.excerpt.file.path());
    match outcome.is_row_dropped.iter().filter(|&&is_dropped| is_dropped).count() {
        0 => writer.write(&format!("{path}\n")),
        dropped => writer.write(&format!("{path} (and {dropped} more)\n")),
    }
    for (row, _) in file.entry.rows.iter().zip(&outcome.is_row_dropped).filter(|(_, is_dropped)| !**is_dropped) {
        let line = format!("{}{}\n", "  ".repeat(row.depth + 1), row.text);
        if row.is_tool {
            writer.write_tool(section, &line);
        } else {
            writer.write(&line);
        }
    }
    writer.close_section(section);
}

fn write_names(writer: &mut SectionWriter, file: &ReducibleFile<'_>) {
    let names: Vec<&str> = file.entry.rows.iter().map(|row| row.text.as_str()).collect();
    writer.write(&format!("{}: {}\n", printable(file.excerpt.file.path()), names.join("; ")));
}

/// The most detailed list of some paths that has about `room` tokens at most: their names, or else counts for ever
/// shallower folders. It is empty if none fits.
fn describe_paths(paths: &[&str], room: usize) -> String {
    let fits = |list: &String| estimates::name(list) as usize <= room;
    let by_depth = (1..=DEEPEST_FOLDER_COUNTED).rev().map(|depth| counts_by_folder(paths, depth));
    std::iter::once(names_by_folder(paths)).chain(by_depth).find(fits).unwrap_or_default()
}

fn names_by_folder(paths: &[&str]) -> String {
    let mut folders: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for path in paths {
        folders.entry(folder_of(path)).or_default().push(name_of(path));
    }
    folders.into_iter().map(|(folder, names)| line_of_folder(folder, &names.join(", "))).collect()
}

fn counts_by_folder(paths: &[&str], depth: usize) -> String {
    let mut folders: BTreeMap<&str, usize> = BTreeMap::new();
    for path in paths {
        *folders.entry(folder_to_depth(path, depth)).or_default() += 1;
    }
    folders.into_iter().map(|(folder, count)| line_of_folder(folder, &counted(count, "file"))).collect()
}

fn line_of_folder(folder: &str, contents: &str) -> String {
    let folder = if folder.is_empty() { "." } else { folder };
    format!("{}/: {}\n", printable(folder), printable(contents))
}
