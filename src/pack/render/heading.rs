//! What is said about a part, above its code.

use super::line_numbers::line_list;
use crate::base::paths::extension_of;
use crate::index::IndexedFile;
use crate::pack::layout::Part;
use crate::pack::request::Detail;
use crate::pack::select::Excerpt;

/// An extension that is longer than this many bytes is not taken for the name of a language.
const LONGEST_LANGUAGE_TAG: usize = 8;

pub(super) struct PartHeading<'a> {
    pub path: &'a str,
    /// The numbers of the lines that the part owns. It is empty for a whole file.
    pub lines: String,
    /// The name by which a reader can highlight the code. It is empty if none is known.
    pub language: &'a str,
    /// How the text differs from what a reader would expect of the file, separated by semicolons. It may be empty.
    pub remarks: String,
}

impl<'a> PartHeading<'a> {
    /// The heading of a file that is shown whole and in full.
    pub fn of_file(file: &'a IndexedFile) -> Self {
        Self::new(file, String::new(), Detail::Full)
    }

    pub fn of_part(part: &Part, excerpt: &'a Excerpt) -> Self {
        let lines = if part.is_whole(excerpt) { String::new() } else { line_list(&part.owned) };
        Self::new(&excerpt.file, lines, excerpt.detail)
    }

    fn new(file: &'a IndexedFile, lines: String, detail: Detail) -> Self {
        Self { path: file.path(), lines, language: language_tag(file), remarks: remarks(file, detail) }
    }

    /// The names and values of the fields beside the path, for the formats that label them. Empty ones are left out.
    pub fn labelled_fields(&self) -> impl Iterator<Item = (&'static str, &str)> {
        let fields = [("lines", self.lines.as_str()), ("language", self.language), ("note", self.remarks.as_str())];
        fields.into_iter().filter(|(_, value)| !value.is_empty())
    }
}

fn remarks(file: &IndexedFile, detail: Detail) -> String {
    let mut remarks = Vec::new();
    if file.outline().lines().is_empty() {
        remarks.push("empty");
    }
    if file.survey.cells.is_some() {
        remarks.push("the notebook's cells, without outputs");
    }
    if file.survey.lossy {
        remarks.push("did not decode cleanly: U+FFFD stands for bad bytes");
    }
    if detail == Detail::Signatures {
        remarks.push("signatures");
    }
    remarks.join("; ")
}

/// The id of the file's language. A file without a grammar has its extension, if that needs no escaping in any format.
fn language_tag(file: &IndexedFile) -> &str {
    if let Some(language) = file.outline().language() {
        return language.id;
    }
    let extension = extension_of(file.path());
    let is_plain = extension.bytes().all(|byte| byte.is_ascii_alphanumeric());
    if is_plain && extension.len() <= LONGEST_LANGUAGE_TAG { extension } else { "" }
}
