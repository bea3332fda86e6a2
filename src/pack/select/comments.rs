//! Decides which comments to drop, and how to take one out without changing the code around it.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::{Excerpt, TextEdit};
use crate::base::error::Result;
use crate::base::span::LineSpan;
use crate::base::text::{Margins, Text};
use crate::index::{IndexedFile, TreeIndex};
use crate::pack::estimates;
use crate::pack::request::Comments;
use crate::syntax::{Comment, CommentKind};

/// A licence header that several files repeat.
#[derive(Clone)]
pub(crate) struct Licence {
    pub text: String,
    /// How many files have it.
    pub files: usize,
}

/// Where the one copy of a file's licence header is.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum LicenceCopy {
    InThisFile,
    /// It is in another file or on the pack's index page, so this file can drop it.
    Elsewhere,
}

/// Where the licences of a selection are kept.
pub(super) struct LicencePlacement {
    pub by_excerpt: Vec<LicenceCopy>,
    pub for_index_page: Vec<Licence>,
}

/// Decides where the one copy of each repeated licence is kept. The most repeated ones go to the pack's index page
/// while it has `room`, in tokens. Each of the others stays in the first file that has it.
pub(super) fn place_licences(
    index: &TreeIndex,
    excerpts: &[Excerpt],
    mode: Comments,
    mut room: u32,
) -> Result<LicencePlacement> {
    let by_excerpt = vec![LicenceCopy::InThisFile; excerpts.len()];
    let mut placement = LicencePlacement { by_excerpt, for_index_page: Vec::new() };
    // `Comments::All` keeps every copy of a licence, and `Comments::None` keeps none, so there is nothing to decide.
    if mode != Comments::Fresh {
        return Ok(placement);
    }
    for group in group_by_licence(excerpts) {
        let first = &excerpts[group[0]];
        let header = shown_header(first);
        let header_tokens: u32 = header.iter().map(|&lines| first.outline().tokens(lines)).sum();
        if let Some(room_left) = room.checked_sub(estimates::LICENCE_IN_INDEX + header_tokens) {
            room = room_left;
            let source = index.text(&first.file)?;
            let text = header.iter().map(|&lines| source.lines_at(lines)).collect();
            placement.for_index_page.push(Licence { text, files: group.len() });
            placement.by_excerpt[group[0]] = LicenceCopy::Elsewhere;
        }
        for &position in &group[1..] {
            placement.by_excerpt[position] = LicenceCopy::Elsewhere;
        }
    }
    Ok(placement)
}

/// For each licence that several excerpts show, their positions. The largest group comes first.
fn group_by_licence(excerpts: &[Excerpt]) -> Vec<Vec<usize>> {
    let mut by_hash: FxHashMap<u64, Vec<usize>> = FxHashMap::default();
    for (position, excerpt) in excerpts.iter().enumerate() {
        if let Some(hash) = excerpt.outline().licence
            && !shown_header(excerpt).is_empty()
        {
            by_hash.entry(hash).or_default().push(position);
        }
    }
    let mut groups: Vec<Vec<usize>> = by_hash.into_values().filter(|group| group.len() > 1).collect();
    groups.sort_by_key(|group| (Reverse(group.len()), group[0]));
    groups
}

/// The lines of its file's licence header that the excerpt shows.
fn shown_header(excerpt: &Excerpt) -> Vec<LineSpan> {
    let mut header = Vec::new();
    for comment in &excerpt.outline().comments {
        if comment.kind == CommentKind::Boilerplate && excerpt.shows(comment.lines) {
            header.push(comment.lines);
        }
    }
    header
}

/// The edits that take out the comments which this mode drops from the file.
pub(super) fn dropped(
    index: &TreeIndex,
    file: &IndexedFile,
    mode: Comments,
    licence: LicenceCopy,
) -> Result<Vec<TextEdit>> {
    let mut edits = Vec::new();
    for comment in &file.outline().comments {
        if !is_dropped(comment.kind, mode, licence) {
            continue;
        }
        // Whole lines can be removed without reading the file.
        if comment.stands_alone {
            edits.push(remove_lines(comment));
        } else {
            let text = index.text(file)?;
            edits.push(removal(comment, &text));
        }
    }
    Ok(edits)
}

/// A directive is never dropped, since tools act on it as they do on code.
pub(super) fn is_dropped(kind: CommentKind, mode: Comments, licence: LicenceCopy) -> bool {
    match (mode, kind) {
        (Comments::All, _) | (_, CommentKind::Directive) => false,
        (Comments::None, _) => true,
        (Comments::Fresh, CommentKind::Prose | CommentKind::Doc) => false,
        (Comments::Fresh, CommentKind::Boilerplate) => licence == LicenceCopy::Elsewhere,
        (Comments::Fresh, _) => true,
    }
}

fn remove_lines(comment: &Comment) -> TextEdit {
    TextEdit { bytes: comment.bytes, lines: comment.lines, replacement: None, comment: Some(comment.kind) }
}

/// The edit that takes out one comment, with the spaces that part it from the code on its line.
pub(super) fn removal(comment: &Comment, text: &Text) -> TextEdit {
    if comment.stands_alone {
        return remove_lines(comment);
    }
    let Margins { before, after } = text.around(comment.bytes);
    let code_before = before.trim_ascii_end();
    let mut bytes = comment.bytes;
    let replacement = if code_before.is_empty() {
        // The code after the comment moves up to the line's indentation.
        bytes.end += (after.len() - after.trim_start_matches([' ', '\t']).len()) as u32;
        ""
    } else {
        bytes.start -= (before.len() - code_before.len()) as u32;
        separator(comment, after)
    };
    TextEdit { bytes, lines: comment.lines, replacement: Some(replacement.to_owned()), comment: Some(comment.kind) }
}

/// What must stand in a comment's place to keep the code before it apart from the text `after` it. For example, `int/*
/// c */x` needs a space, and `f(a /* c */, b)` needs nothing.
fn separator(comment: &Comment, after: &str) -> &'static str {
    if after.trim_ascii_start().is_empty() {
        return "";
    }
    // In languages where a line break ends a statement, a line break inside a comment does so too, and is kept. The
    // exception is a line that a backslash continues, as in a C macro, which a new line break would cut short.
    if comment.lines.len() > 1 && !after.trim_ascii_end().ends_with('\\') {
        return "\n";
    }
    if after.starts_with([' ', '\t', ',', ';', ')']) { "" } else { " " }
}
