//! The uses of Elixir's functions and modules in the files of its templates, which are not parsed.

use super::templates::is_in_tag;
use super::{Occurrence, judge_occurrences, other_files_with, possible_if};
use crate::base::error::Result;
use crate::base::paths::extension_of;
use crate::base::text::whole_words;
use crate::index::TreeIndex;
use crate::index::uses::UseSite;
use crate::syntax::words_in_template;

const EXTENSIONS: [&str; 3] = ["eex", "heex", "leex"];
/// This many bytes of the line before a name are read.
const LONGEST_CODE_BYTES: usize = 500;

pub(super) fn sites_of(index: &TreeIndex, name: &str) -> Result<Vec<UseSite>> {
    let mut files = other_files_with(index, name, "elixir")?;
    files.retain(|&file| EXTENSIONS.contains(&extension_of(index.file(file).path())));
    let find = |text: &str| whole_words(text, name).collect();
    judge_occurrences(index, &files, name.len(), find, |occurrence| {
        possible_if(is_written_as_code(occurrence) || is_call_without_brackets(occurrence))
    })
}

/// Whether a `~H` template would take it for a name: a call, a component's tag, or a part of a module's path.
fn is_written_as_code(occurrence: Occurrence<'_>) -> bool {
    let start = occurrence.start - occurrence.line_before(LONGEST_CODE_BYTES).len();
    let end = occurrence.text.ceil_char_boundary((occurrence.end + ".x".len()).min(occurrence.text.len()));
    words_in_template(occurrence.text, start..end).contains(&(occurrence.start..occurrence.end))
}

/// Whether it stands between `<%` and `%>` as `link` does in `<%= link "Home" %>`, and not as a key or an assign.
fn is_call_without_brackets(occurrence: Occurrence<'_>) -> bool {
    is_in_tag(occurrence)
        && occurrence.before(1).ends_with([' ', '\n', '=', '('])
        && occurrence.after().starts_with(' ')
}
