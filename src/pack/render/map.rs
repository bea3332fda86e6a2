//! Writes a map: the chosen signatures under their files, and then a summary of the rest of the tree.

use std::collections::BTreeMap;

use super::fits_in_tokens;
use super::markdown::{fence, quote_folder, quote_name};
use crate::base::id::{DefinitionId, FileId, LocalId};
use crate::base::paths::{folder_of, folder_to_depth, name_of};
use crate::base::text::printable;
use crate::index::{Overview, TreeIndex};
use crate::pack::estimates;
use crate::pack::request::Interface;

/// A summary by folder goes at most this many folders deep.
const DEEPEST_SUMMARY: usize = 4;

/// The definitions to show of each file.
struct MappedDefinitions {
    /// The files in the order of their best definitions.
    files: Vec<FileId>,
    /// The chosen definitions and those around them, in the order of the text.
    by_file: BTreeMap<FileId, Vec<LocalId>>,
}

/// What a folder holds of the files that show no signature.
#[derive(Default)]
struct FolderTotals {
    files: usize,
    tokens: u64,
}

/// `chosen` is best first. The summary of the other files has the most detail that `summary_room` tokens allow.
pub(crate) fn map(
    index: &TreeIndex,
    overview: &Overview,
    project: &str,
    chosen: &[DefinitionId],
    summary_room: usize,
    interface: Interface,
) -> String {
    let mapped = group_by_file(index, chosen);
    let mut text = format!("# {project}: map of {} files\n\n", index.file_count());
    if !mapped.files.is_empty() {
        let mut signatures = String::new();
        for file in &mapped.files {
            write_file(&mut signatures, index, *file, &mapped.by_file[file]);
        }
        let fence = fence(&[&signatures]);
        let how_to_read = interface.how_to_read("NAME");
        text += &format!("Most important first; (+N) counts public definitions not shown. For code: {how_to_read}\n\n");
        text += &format!("{fence}\n{signatures}{fence}\n\n");
    }

    let other_files: Vec<FileId> = index.file_ids().filter(|file| !mapped.by_file.contains_key(file)).collect();
    if !other_files.is_empty() {
        text += &match summarise(index, overview, &other_files, summary_room) {
            Some(summary) => format!("Other files:\n{summary}\n"),
            None => format!("Other files: {}\n\n", other_files.len()),
        };
    }
    text + "End of map.\n"
}

fn group_by_file(index: &TreeIndex, chosen: &[DefinitionId]) -> MappedDefinitions {
    let mut files = Vec::new();
    let mut by_file: BTreeMap<FileId, Vec<LocalId>> = BTreeMap::new();
    for id in chosen {
        let shown = by_file.entry(id.file).or_default();
        if shown.is_empty() {
            files.push(id.file);
        }
        // A method's signature means little without that of its class.
        shown.extend(index.outline(id.file).lineage(Some(id.local)));
    }
    for shown in by_file.values_mut() {
        shown.sort_unstable();
        shown.dedup();
    }
    MappedDefinitions { files, by_file }
}

/// Adds a file's path, with the number of its tools that are not shown, and under it the signatures that are.
fn write_file(text: &mut String, index: &TreeIndex, file: FileId, shown: &[LocalId]) {
    let outline = index.outline(file);
    let tools = outline.definitions_with_ids().filter(|(_, definition)| definition.is_tool);
    let hidden_tools = tools.filter(|(id, _)| shown.binary_search(id).is_err()).count();

    text.push_str(&printable(index.file(file).path()));
    if hidden_tools > 0 {
        text.push_str(&format!(" (+{hidden_tools})"));
    }
    text.push('\n');
    for &id in shown {
        let depth = outline.lineage(Some(id)).count();
        let signature = outline.str(outline.definition(id).signature);
        text.extend([&"  ".repeat(depth), &*printable(signature), "\n"]);
    }
}

/// The most detailed summary of these files that fits: their names, or else totals for ever shallower folders.
fn summarise(index: &TreeIndex, overview: &Overview, files: &[FileId], room: usize) -> Option<String> {
    if files.len() * estimates::LEAST_FOR_FILE_IN_MAP <= room {
        let summary = names_by_folder(index, files);
        if fits_in_tokens(&summary, room, index.encoding()) {
            return Some(summary);
        }
    }
    for depth in (1..=DEEPEST_SUMMARY).rev() {
        let summary = totals_by_folder(index, overview, files, depth);
        if fits_in_tokens(&summary, room, index.encoding()) {
            return Some(summary);
        }
    }
    None
}

fn names_by_folder(index: &TreeIndex, files: &[FileId]) -> String {
    let mut folders: BTreeMap<&str, Vec<_>> = BTreeMap::new();
    for &file in files {
        let path = index.file(file).path();
        folders.entry(folder_of(path)).or_default().push(quote_name(name_of(path)));
    }
    let mut summary = String::new();
    for (folder, names) in folders {
        summary += &format!("- {}: {}\n", quote_folder(folder), names.join(", "));
    }
    summary
}

fn totals_by_folder(index: &TreeIndex, overview: &Overview, files: &[FileId], depth: usize) -> String {
    let mut folders: BTreeMap<&str, FolderTotals> = BTreeMap::new();
    for &file in files {
        let totals = folders.entry(folder_to_depth(index.file(file).path(), depth)).or_default();
        totals.files += 1;
        totals.tokens += u64::from(overview.tokens_of(file));
    }
    let mut summary = String::new();
    for (folder, totals) in folders {
        let thousands = totals.tokens.div_ceil(1000);
        summary += &format!("- {}: {} files, {thousands}k tokens\n", quote_folder(folder), totals.files);
    }
    summary
}
