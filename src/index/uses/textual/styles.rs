//! The uses of a class, an id or a variable of a style sheet: in other selectors, and in templates and scripts.

use super::{Occurrence, judge_occurrences, other_files_with, possible_if};
use crate::base::error::Result;
use crate::base::paths::extension_of;
use crate::index::TreeIndex;
use crate::index::uses::spellings::family_of;
use crate::index::uses::{Certainty, UseSite};
use crate::index::words::Evidence;

/// Files that have styles in them, and are not outlined as style sheets.
const EXTENSIONS_WITH_STYLES: [&str; 5] = ["astro", "less", "sass", "svelte", "vue"];
/// The attribute or the call that takes a class is looked for this many bytes before it.
const LONGEST_LEAD: usize = 300;

pub(super) fn sites_of(index: &TreeIndex, name: &str) -> Result<Vec<UseSite>> {
    // A template writes a class or an id without its sigil.
    let Some(word) = name.strip_prefix(['.', '#']) else { return sites_of_variable(index, name) };

    let mut sheets = index.names()?.files_with(index, word, Evidence::Mention);
    sheets.retain(|&file| family_of(index, file) == Some("css"));
    let mut sites = judge_occurrences(index, &sheets, name.len(), |text| starts_of(text, name), judge_in_sheet)?;

    let judge =
        |occurrence: Occurrence<'_>| possible_if(may_be_selected(name, occurrence) && !occurrence.is_in_comment());
    let files = other_files_with(index, word, "css")?;
    sites.extend(judge_occurrences(index, &files, word.len(), |text| starts_of(text, word), judge)?);
    Ok(sites)
}

/// A custom property can be used from any language, but SCSS's own names only where there are styles.
fn sites_of_variable(index: &TreeIndex, name: &str) -> Result<Vec<UseSite>> {
    let mut files = other_files_with(index, name, "css")?;
    if !name.starts_with("--") {
        files.retain(|&file| EXTENSIONS_WITH_STYLES.contains(&extension_of(index.file(file).path())));
    }
    let judge = |occurrence: Occurrence<'_>| possible_if(!occurrence.is_in_comment());
    judge_occurrences(index, &files, name.len(), |text| starts_of(text, name), judge)
}

/// Where a name starts, each time that it is not part of a longer one. A hyphen is a letter here.
fn starts_of(text: &str, name: &str) -> Vec<usize> {
    let is_in_name = |character: char| character.is_alphanumeric() || matches!(character, '-' | '_');
    let is_whole = |&start: &usize| {
        let is_joined_to_previous = name.starts_with(is_in_name) && text[..start].ends_with(is_in_name);
        !is_joined_to_previous && !text[start + name.len()..].starts_with(is_in_name)
    };
    memchr::memmem::find_iter(text.as_bytes(), name).filter(is_whole).collect()
}

/// The class is used in each selector that is not one of its own rules, as `.card` is in `.card .title`.
fn judge_in_sheet(occurrence: Occurrence<'_>) -> Option<Certainty> {
    let outline = occurrence.outline();
    let line = occurrence.line();
    let rule = outline.definition(outline.enclosing(line).next()?);
    let name = &occurrence.text[occurrence.start..occurrence.end];
    let started = outline.definitions.partition_point(|other| other.lines.start <= line);
    let mut on_same_lines = outline.definitions[..started].iter().rev().take_while(|other| other.header.contains(line));
    let is_own_rule = on_same_lines.any(|other| outline.str(other.name) == name);
    let is_in_selector = rule.header.contains(line) && (occurrence.start as u32) < rule.body.start;
    if is_in_selector && !is_own_rule && !occurrence.is_in_comment() { Some(Certainty::Certain) } else { None }
}

/// A name with a hyphen is seldom anything else. A plain word counts after `class=`, `classList.add(`, `id=` or the like,
/// as a member of a CSS module, and as a selector in a string.
fn may_be_selected(name: &str, occurrence: Occurrence<'_>) -> bool {
    if name.contains('-') || name.contains("__") {
        return true;
    }
    let lead = occurrence.line_before(LONGEST_LEAD).to_ascii_lowercase();
    if let Some(before_sigil) = lead.strip_suffix(&name[..1]) {
        let is_module_member =
            ["styles", "style", "css", "classes"].iter().any(|module| before_sigil.ends_with(module));
        return is_module_member || before_sigil.is_empty() || before_sigil.ends_with(['"', '\'', '`', ' ', '>']);
    }
    let attribute = if name.starts_with('.') { "class" } else { "id" };
    let Some((_, value)) = lead.rsplit_once(attribute) else { return false };
    let is_inside_tag = !value.contains("\">") && !value.contains("'>");
    is_inside_tag && (value.contains(['"', '\'', '`', '{']) || value == ":" || value == ".")
}
