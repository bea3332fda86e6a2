//! Finds the uses of a variable that takes a member under its own name, as JavaScript's `const { save } = store` does.
//!
//! An outline has no mentions of a local variable, but such a one is the member to whoever reads `save()`.

use super::spellings::family_of;
use super::{Certainty, UseSite};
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

/// Whether the name at a byte is an item by itself in braces that are assigned to, or that are a lambda's parameter.
fn is_in_pattern(text: &Text, start: usize, name: &str) -> bool {
    let end = start + name.len();
    let after = text[end..text.floor_char_boundary(end + LONGEST_PATTERN)].trim_start();
    let after_braces = after.split_once('}').map_or("", |(_, rest)| rest.trim_start());
    text[..start].trim_end().ends_with(['{', ','])
        && after.starts_with([',', '}'])
        && ["= ", "=\n", ") =>"].iter().any(|sign| after_braces.starts_with(sign))
}
