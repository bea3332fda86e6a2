//! The uses of a program's names in its templates, such as `<%= @cart.total %>` or `{{ .Cart.Total }}`.
//!
//! A template is not parsed, and nothing tells the types of its values. So each use is only possible.

use super::{Occurrence, judge_occurrences, other_files_with, possible_if};
use crate::base::error::Result;
use crate::base::id::FileId;
use crate::base::paths::extension_of;
use crate::base::text::whole_words;
use crate::index::TreeIndex;
use crate::index::uses::UseSite;
use crate::index::uses::spellings::family_of;

/// The marks that open and close code in a template.
const TAGS: [(&str, &str); 3] = [("<%", "%>"), ("{{", "}}"), ("{%", "%}")];
/// The mark that opens the code around a name is looked for in this many bytes.
const LONGEST_CODE_BYTES: usize = 500;

/// How a template sets its code apart from its text.
enum Style {
    Tags,
    /// As `Tags`, and a name of the program always comes after a dot.
    TagsWithDots,
    /// Code may stand anywhere, so a name counts if it is written as code is.
    Unmarked,
    /// A class is named by its package, as in an Android layout.
    ClassPaths,
}

/// The style of a file, if it is a template that can name what `home` defines.
fn style_of(index: &TreeIndex, file: FileId, home: FileId) -> Option<Style> {
    let path = index.file(file).path();
    let stem_of = |path: &'_ str| path.rsplit_once('.').map(|(stem, _)| stem.to_owned());
    match (family_of(index, home)?, extension_of(path)) {
        ("csharp", "cshtml" | "razor") | ("ruby", "builder" | "haml" | "jbuilder" | "rabl" | "slim") => {
            Some(Style::Unmarked)
        }
        // An Angular component's template is beside it.
        ("javascript", "html") if stem_of(path) == stem_of(index.file(home).path()) => Some(Style::Unmarked),
        ("jvm", "fxml" | "xml") => Some(Style::ClassPaths),
        ("go", "gohtml" | "gotmpl" | "html" | "tmpl" | "tpl") => Some(Style::TagsWithDots),
        ("javascript", "ejs" | "hbs") | ("php", "twig") | ("ruby", "erb") => Some(Style::Tags),
        ("python", "html" | "j2" | "jinja" | "jinja2") => Some(Style::Tags),
        _ => None,
    }
}

/// `home` is a file that defines the name.
pub(in crate::index::uses) fn sites_of(index: &TreeIndex, name: &str, home: FileId) -> Result<Vec<UseSite>> {
    let Some(family) = family_of(index, home) else { return Ok(Vec::new()) };
    let mut files = other_files_with(index, name, family)?;
    files.retain(|&file| style_of(index, file, home).is_some());
    let find = |text: &str| whole_words(text, name).collect();
    judge_occurrences(index, &files, name.len(), find, |occurrence| {
        possible_if(match style_of(index, occurrence.file, home)? {
            Style::Tags => is_in_tag(occurrence),
            Style::TagsWithDots => is_in_tag(occurrence) && occurrence.before(1) == ".",
            Style::ClassPaths => occurrence.before(1) == "." && name.starts_with(char::is_uppercase),
            Style::Unmarked => is_in_tag(occurrence) || is_written_as_code(occurrence),
        })
    })
}

/// Whether it is between the marks of some code, and not in a string there.
pub(super) fn is_in_tag(occurrence: Occurrence<'_>) -> bool {
    let before = occurrence.before(LONGEST_CODE_BYTES);
    TAGS.iter().any(|(opening, closing)| {
        let Some((_, code)) = before.rsplit_once(opening) else { return false };
        let is_in_string = code.matches('"').count() % 2 == 1 && !code.contains("#{");
        !code.contains(closing) && !is_in_string
    })
}

fn is_written_as_code(occurrence: Occurrence<'_>) -> bool {
    let before = occurrence.line_before(LONGEST_CODE_BYTES);
    let starts_expression = before.trim_end().ends_with(['.', '@', ':', '=', '(', '{', '!', ',', '-', '|', '&', '?']);
    let starts_value = before.ends_with(['"', '<']) || before.trim().is_empty();
    let follows_keyword =
        ["if ", "unless ", "of ", "in ", "new ", "model ", "inject "].iter().any(|word| before.ends_with(word));
    starts_expression || starts_value || follows_keyword || occurrence.after().starts_with(['(', '.'])
}
