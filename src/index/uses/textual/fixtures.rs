//! The uses of a pytest fixture, which a test asks for by giving a parameter its name.

use super::{judge_occurrences, possible_if};
use crate::base::error::Result;
use crate::base::id::DefinitionId;
use crate::base::span::LineSpan;
use crate::base::text::whole_words;
use crate::index::TreeIndex;
use crate::index::uses::UseSite;
use crate::index::uses::spellings::family_of;
use crate::index::words::Evidence;
use crate::input::role::is_test;

/// `usefixtures` or `getfixturevalue` is looked for in this many bytes before a name in a string.
const LONGEST_LINE: usize = 200;

pub(super) fn sites_of(index: &TreeIndex, name: &str, namesakes: &[DefinitionId]) -> Result<Vec<UseSite>> {
    if !namesakes.iter().any(|&id| is_fixture(index, id)) {
        return Ok(Vec::new());
    }
    let mut files = index.names()?.files_with(index, name, Evidence::Mention);
    files.retain(|&file| {
        let may_have_tests = is_test(index.file(file).path()) || namesakes.iter().any(|id| id.file == file);
        may_have_tests && family_of(index, file) == Some("python")
    });
    let find = |text: &str| whole_words(text, name).collect();
    judge_occurrences(index, &files, name.len(), find, |occurrence| {
        let is_requested_by_name = occurrence.line_before(LONGEST_LINE).contains("fixture");
        let is_code = !occurrence.outline().is_outside_code(occurrence.start as u32);
        let is_alone = !occurrence.before(1).ends_with('.') && !occurrence.before("def ".len()).ends_with("def ");
        possible_if(is_alone && (is_code || is_requested_by_name))
    })
}

fn is_fixture(index: &TreeIndex, id: DefinitionId) -> bool {
    let outline = index.outline(id.file);
    let definition = outline.definition(id.local);
    let mut mentions = outline.mentions_on(LineSpan::new(definition.lines.start, definition.header.start));
    mentions.any(|mention| outline.symbol_name(mention.symbol) == "fixture")
}
