//! Finds the uses of a variable that takes a member under its own name, as JavaScript's `const { save } = store` does.
//!
//! An outline has no mentions of a local variable, but such a one is the member to whoever reads `save()`.

use super::spellings::family_of;
use super::{Certainty, UseSite};
use crate::base::id::DefinitionId;
use crate::base::span::LineSpan;
use crate::base::text::{Text, whole_words};
use crate::index::TreeIndex;
use crate::syntax::Kind;

/// The brace that closes a pattern is looked for this many bytes after one of its names.
const LONGEST_PATTERN: usize = 1000;

/// If a site of a name is in such a pattern, the later lines of its function that have the name alone. They are only
/// possible, since an inner variable may hide it.
pub(super) fn later_uses(index: &TreeIndex, site: UseSite, name: &str) -> Vec<UseSite> {
    let mut sites = Vec::new();
    if site.is_import || family_of(index, site.file) != Some("javascript") {
        return sites;
    }
    let Some(text) = index.text_unless_changed(site.file) else { return sites };
    let line_start = text.bytes_of(LineSpan::line(site.line)).start as usize;
    if !whole_words(text.line(site.line), name).any(|start| is_in_pattern(&text, line_start + start, name)) {
        return sites;
    }

    let outline = index.outline(site.file);
    let mut around = outline.enclosing(site.line).map(|id| outline.definition(id));
    let function = around.find(|definition| definition.kind == Kind::Function);
    let below = LineSpan::new(site.line + 1, function.map_or(outline.lines().end, |function| function.lines.end));
    let first_byte = text.bytes_of(below).start as usize;
    for start in whole_words(text.lines_at(below), name).map(|offset| first_byte + offset) {
        let is_member = text[..start].ends_with('.') && !text[..start].ends_with("...");
        if !is_member && !outline.is_outside_code(start as u32) {
            sites.push(UseSite { line: text.line_of(start as u32), certainty: Certainty::Possible, ..site });
        }
    }
    sites
}

/// Whether an inner function leaves its outer one as a member with its own name, as in `return { save }`. Hooks and
/// composables are written so, and their callers may be in any file.
pub(super) fn is_returned_as_member(index: &TreeIndex, id: DefinitionId) -> bool {
    let outline = index.outline(id.file);
    let definition = outline.definition(id.local);
    let Some(outer) = definition.parent.filter(|_| outline.is_in_function(definition)) else { return false };
    if family_of(index, id.file) != Some("javascript") {
        return false;
    }
    let Some(text) = index.text_unless_changed(id.file) else { return false };
    let code = text.lines_at(outline.definition(outer).lines);
    let name = index.definition_name(id);
    code.rfind("return {").is_some_and(|start| {
        let returned = &code[start..];
        whole_words(returned, name).any(|position| is_item_by_itself(returned, position, name))
    })
}

/// Whether the name at a byte is an item by itself in braces that are assigned to, or that are a lambda's parameter.
fn is_in_pattern(text: &Text, start: usize, name: &str) -> bool {
    let end = start + name.len();
    let after = &text[end..text.floor_char_boundary(end + LONGEST_PATTERN)];
    let after_braces = after.split_once('}').map_or("", |(_, rest)| rest.trim_start());
    is_item_by_itself(text, start, name) && ["= ", "=\n", ") =>"].iter().any(|sign| after_braces.starts_with(sign))
}

fn is_item_by_itself(code: &str, start: usize, name: &str) -> bool {
    code[..start].trim_end().ends_with(['{', ',']) && code[start + name.len()..].trim_start().starts_with([',', '}'])
}
