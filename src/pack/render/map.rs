//! Writes a map: what the project is, its folders, its entry points, and the chosen signatures under their files.

use std::collections::BTreeMap;

use super::markdown::fence;
use crate::base::id::{DefinitionId, FileId, LocalId};
use crate::base::text::{counted, printable};
use crate::index::TreeIndex;
use crate::pack::request::Interface;
use crate::syntax::Kind;

/// What a map shows. A section that is empty is left out.
#[derive(Default)]
pub(crate) struct MapContents<'a> {
    pub project: &'a str,
    /// Plain words on one line.
    pub description: String,
    /// A line for each folder.
    pub folders: String,
    pub entry_points: Vec<String>,
    /// Best first.
    pub definitions: &'a [MappedDefinition],
    /// Whether the map is for a query or a focus, and so starts with its definitions.
    pub is_for_task: bool,
    pub interface: Interface,
}

pub(crate) struct MappedDefinition {
    pub id: DefinitionId,
    /// What to say of it in a comment after its signature. It may be empty.
    pub remark: String,
}

pub(crate) struct CountedMap {
    pub text: String,
    pub tokens: usize,
}

pub(crate) fn map(index: &TreeIndex, contents: &MapContents<'_>) -> CountedMap {
    let mut text =
        format!("# {}: map of {}\n\n", contents.project, counted(index.file_count() - index.bulk().len(), "file"));
    if !contents.description.is_empty() {
        text += &format!("> {}\n\n", printable(&contents.description));
    }
    let folders = section("Folders, with their tokens; +N counts names not shown:", &contents.folders);
    let entry_points: String = contents.entry_points.iter().map(|line| format!("{line}\n")).collect();
    let entry_points = section("Entry points:", &entry_points);
    let how_to_read = contents.interface.how_to_read("NAME");
    let heading = format!("Most important first; (+N) counts public definitions not shown. For code: {how_to_read}");
    let definitions = section(&heading, &signatures(index, contents.definitions));

    let sections =
        if contents.is_for_task { [definitions, folders, entry_points] } else { [folders, entry_points, definitions] };
    text += &sections.concat();
    text += "End of map.\n";
    CountedMap { tokens: index.encoding().count(&text), text }
}

fn section(heading: &str, lines: &str) -> String {
    if lines.is_empty() {
        return String::new();
    }
    let fence = fence(&[lines]);
    format!("{heading}\n\n{fence}\n{lines}{fence}\n\n")
}

/// The files are in the order of their best definitions, and each one's definitions in the order of its text.
fn signatures(index: &TreeIndex, definitions: &[MappedDefinition]) -> String {
    let mut files = Vec::new();
    let mut remarks_by_file: BTreeMap<FileId, BTreeMap<LocalId, &str>> = BTreeMap::new();
    for MappedDefinition { id, remark } in definitions {
        let remarks = remarks_by_file.entry(id.file).or_default();
        if remarks.is_empty() {
            files.push(id.file);
        }
        // A method's signature means little without that of its class. The path says what a type's modules would.
        let outline = index.outline(id.file);
        let is_type = outline.definition(id.local).kind.is_type();
        for around in outline.lineage(Some(id.local)) {
            if !is_type || outline.definition(around).kind != Kind::Module {
                remarks.entry(around).or_default();
            }
        }
        remarks.insert(id.local, remark);
    }
    let mut text = String::new();
    for file in files {
        write_file(&mut text, index, file, &remarks_by_file[&file]);
    }
    text
}

/// Adds a file's path, with the number of its tools that are not shown, and under it the signatures that are.
fn write_file(text: &mut String, index: &TreeIndex, file: FileId, shown: &BTreeMap<LocalId, &str>) {
    let outline = index.outline(file);
    let tools = outline.definitions_with_ids().filter(|(_, definition)| definition.is_tool);
    let hidden_tools = tools.filter(|(id, _)| !shown.contains_key(id)).count();

    text.push_str(&printable(index.file(file).path()));
    if hidden_tools > 0 {
        text.push_str(&format!(" (+{hidden_tools})"));
    }
    text.push('\n');
    let comment = outline.language().map_or("", |language| language.line_comment);
    for (&id, remark) in shown {
        let depth = outline.lineage(Some(id)).filter(|around| shown.contains_key(around)).count();
        text.extend([&"  ".repeat(depth), &*printable(outline.str(outline.definition(id).signature))]);
        if !remark.is_empty() {
            text.extend([" ", comment, " ", &*printable(remark)]);
        }
        text.push('\n');
    }
}
