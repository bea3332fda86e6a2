//! Reads a block as new versions of some of a file's definitions.
//!
//! A method does not parse by itself in most languages. So the block is put in the place of a member of each class
//! that it could belong to, and of one at the file's top level, and the file is parsed. Exactly one of those must work,
//! or the prose must say which class is meant.

use super::owner::NamedClasses;
use crate::base::id::LocalId;
use crate::base::span::LineSpan;
use crate::base::text::{Text, whole_words};
use crate::base::tokens::Encoding;
use crate::edit::document::Document;
use crate::edit::locate::{least_indent, likeness, with_indent};
use crate::edit::reply::{indent_of, is_blank};
use crate::syntax::{Definition, Kind, Outline, Probe};

/// Each takes a parse. A block that could be in more classes than this is in doubt anyway.
const MOST_PARENTS: usize = 12;
/// A block's place is chosen by this many of its outer lines.
const MOST_COMPARED_LINES: usize = 200;

pub(super) struct FoundDefinitions {
    /// Of the file with the block in it.
    pub outline: Outline,
    pub replaced: Vec<ReplacedDefinition>,
}

/// A definition of the file, and its new version with any new definitions that the block has beside it.
pub(super) struct ReplacedDefinition {
    pub old_lines: LineSpan,
    pub new_lines: Vec<String>,
    pub lines_in_outline: LineSpan,
}

/// Gives nothing unless the block is only definitions, and it is clear which of the file's they replace.
pub(super) fn find_in(document: &Document, block: &[String], lead_in: &str) -> Option<FoundDefinitions> {
    let outline = document.outline();
    outline.language()?;
    let margin = least_indent(block)?;
    let outer_lines: Vec<&str> = block.iter().map(String::as_str).filter(|line| indent_of(line) == margin).collect();
    let outer_code = outer_lines.join("\n");

    let mut parents = Vec::new();
    for definition in outline.definitions.iter().filter(|definition| !outline.is_in_function(definition)) {
        if !parents.contains(&definition.parent)
            && whole_words(&outer_code, outline.str(definition.name)).next().is_some()
        {
            parents.push(definition.parent);
        }
    }
    if parents.len() > MOST_PARENTS {
        return None;
    }
    let named = NamedClasses::new(outline, lead_in, block);
    let mut found = Vec::new();
    for parent in parents {
        if let Some(definitions) = find_among(document, parent, block, margin) {
            found.push((parent, definitions));
        }
    }
    if found.len() > 1 {
        found.retain(|(parent, _)| named.is_stated_owner(*parent));
    }
    if found.len() != 1 {
        return None;
    }
    let (parent, definitions) = found.remove(0);
    if named.rules_out(parent) { None } else { Some(definitions) }
}

/// Tries the block as members of one class, or with no parent as top-level definitions.
fn find_among(
    document: &Document,
    parent: Option<LocalId>,
    block: &[String],
    margin: &str,
) -> Option<FoundDefinitions> {
    let old = document.outline();
    let text = &document.text;
    let members: Vec<&Definition> = old.definitions.iter().filter(|definition| definition.parent == parent).collect();
    let stand_in = most_alike(document, &members, block, margin)?;
    let start = stand_in.lines.start;
    let indent = text.indent(stand_in.header.start);
    let block = with_indent(block, margin, indent)?;

    let mut code = text.lines_at(LineSpan::new(0, start)).to_owned();
    code.extend(block.iter().flat_map(|line| [line, "\n"]));
    code.push_str(text.lines_at(LineSpan::new(stand_in.lines.end, text.line_count())));
    if Probe::parse(old.language()?, &code)?.errors() > Probe::parse(old.language()?, text)?.errors() {
        return None;
    }
    let outline = Outline::new(&Text::new(code), document.path(), Encoding::default());
    let block_lines = LineSpan::new(start, start + block.len() as u32);
    let written = outermost_in(&outline, block_lines, &block)?;

    let mut replaced: Vec<ReplacedDefinition> = Vec::new();
    let mut unclaimed_from = None;
    for definition in written {
        let from = *unclaimed_from.get_or_insert(definition.lines.start.max(start));
        let Some(member) = namesake(old, &members, &outline, definition) else {
            // A new definition that had to be indented may have been meant for the top level.
            let name = outline.str(definition.name);
            if margin != indent || old.definitions.iter().any(|own| old.str(own.name) == name) {
                return None;
            }
            continue;
        };
        let old_lines = lines_to_replace(document, member, &outline, definition, from)?;
        let lines_in_outline = LineSpan::new(from, definition.lines.end);
        replaced.push(ReplacedDefinition { old_lines, new_lines: Vec::new(), lines_in_outline });
        unclaimed_from = None;
    }
    // New definitions at the end go after the last one that is replaced.
    let code_end = start + block.iter().rposition(|line| !is_blank(line))? as u32 + 1;
    replaced.last_mut()?.lines_in_outline.end = code_end;
    for definition in &mut replaced {
        let lines = definition.lines_in_outline;
        definition.new_lines = block.get((lines.start - start) as usize..(lines.end - start) as usize)?.to_vec();
    }
    Some(FoundDefinitions { outline, replaced })
}

/// The member whose first line is most like one of the block's outer lines. Just any member would not do, since some
/// stand in a group of their own, as Go's variables do.
fn most_alike<'a>(
    document: &Document,
    members: &[&'a Definition],
    block: &[String],
    margin: &str,
) -> Option<&'a Definition> {
    let mut best = None;
    let mut best_likeness = -1.0;
    for line in block.iter().filter(|line| indent_of(line) == margin && !is_blank(line)).take(MOST_COMPARED_LINES) {
        for &member in members.iter().filter(|member| line.contains(document.outline().str(member.name))) {
            let likeness = likeness(line, document.text.line(member.name_line));
            if likeness > best_likeness {
                best = Some(member);
                best_likeness = likeness;
            }
        }
    }
    best
}

/// The outermost definitions of a block, if it has nothing else but blank lines.
fn outermost_in<'a>(outline: &'a Outline, lines: LineSpan, block: &[String]) -> Option<Vec<&'a Definition>> {
    let mut found = Vec::new();
    let mut covered_until = lines.start;
    let is_blank_between = |from: u32, to: u32| (from..to).all(|line| is_blank(&block[(line - lines.start) as usize]));
    for definition in outline.definitions.iter().filter(|definition| lines.contains(definition.name_line)) {
        if definition.name_line < covered_until {
            continue;
        }
        if definition.lines.end > lines.end || !is_blank_between(covered_until, definition.lines.start) {
            return None;
        }
        found.push(definition);
        covered_until = definition.lines.end;
    }
    if is_blank_between(covered_until, lines.end) { Some(found) } else { None }
}

/// The one member with a definition's name, or of several the one with its signature too. A function's body is not
/// meant for its declaration.
fn namesake<'a>(
    old: &Outline,
    members: &[&'a Definition],
    new: &Outline,
    written: &Definition,
) -> Option<&'a Definition> {
    let mut found = members.to_vec();
    found.retain(|member| {
        old.str(member.name) == new.str(written.name)
            && has_receiver(old, member) == has_receiver(new, written)
            && old.str(member.owner) == new.str(written.owner)
            && (member.kind == Kind::Extension) == (written.kind == Kind::Extension)
            && (member.kind != Kind::Function || member.body.is_empty() == written.body.is_empty())
    });
    if found.len() > 1 {
        found.retain(|member| old.str(member.signature) == new.str(written.signature));
    }
    if let [only] = found[..] { Some(only) } else { None }
}

/// Whether a dot stands before its name, as in Kotlin's `fun String.trim()` and Ruby's `def self.build`.
fn has_receiver(outline: &Outline, definition: &Definition) -> bool {
    let name = outline.str(definition.name);
    outline.str(definition.signature).split('(').next().is_some_and(|start| start.contains(&format!(".{name}")))
}

/// A definition keeps the comments and the decorators above it, unless the new code has its own there. `from` is where
/// that code starts, which is higher up if new definitions come first.
fn lines_to_replace(
    document: &Document,
    old: &Definition,
    outline: &Outline,
    new: &Definition,
    from: u32,
) -> Option<LineSpan> {
    let old_decorations = document.outline().decorations(LineSpan::new(old.lines.start, old.header.start));
    let new_decorations = outline.decorations(LineSpan::new(new.lines.start, new.header.start));
    let start = if new.lines.start == new.header.start {
        old.header.start
    } else if new_decorations.first().is_some_and(|first| first.start == new.lines.start) {
        old_decorations.first().map_or(old.header.start, |first| first.start)
    } else {
        old.lines.start
    };
    // New definitions must not come between a definition and what stands above it.
    let parts_it_from_its_comments = from < new.lines.start && start > old.lines.start;
    if parts_it_from_its_comments { None } else { Some(LineSpan::new(start, old.lines.end)) }
}
