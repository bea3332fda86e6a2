//! Which comments to drop, and how to take one out without changing the code around it.

use rustc_hash::FxHashMap;

use super::{Edit, Excerpt};
use crate::index::{File, Index};
use crate::outline::{Comment, CommentKind, Span, Text};
use crate::{Comments, Result};

/// What listing a licence costs beside its text.
const LICENCE_FRAME: u32 = 40;

/// A header that several files repeat.
#[derive(Clone)]
pub(crate) struct Licence {
    pub text: String,
    pub files: usize,
}

/// For each excerpt, whether a copy of its licence is kept elsewhere. The most repeated ones go to the index while
/// it has room, and are the second result. Each of the others stays in the first file that has it.
pub(super) fn repeated_licences(
    index: &Index,
    excerpts: &[Excerpt],
    mode: Comments,
    mut room: u32,
) -> Result<(Vec<bool>, Vec<Licence>)> {
    let lines = |excerpt: &Excerpt| -> Vec<Span> {
        let header = excerpt.outline().comments.iter().filter(|comment| comment.kind == CommentKind::Boilerplate);
        header.map(|comment| comment.lines).filter(|&lines| excerpt.shows(lines)).collect()
    };
    let mut holders: FxHashMap<u64, Vec<usize>> = FxHashMap::default();
    for (at, excerpt) in excerpts.iter().enumerate().filter(|_| mode == Comments::Fresh) {
        if let Some(licence) = excerpt.outline().licence.filter(|_| !lines(excerpt).is_empty()) {
            holders.entry(licence).or_default().push(at);
        }
    }
    let mut groups: Vec<Vec<usize>> = holders.into_values().filter(|group| group.len() > 1).collect();
    groups.sort_by_key(|group| (usize::MAX - group.len(), group[0]));
    let (mut is_repeated, mut licences) = (vec![false; excerpts.len()], Vec::new());
    for group in groups {
        let (first, lines) = (&excerpts[group[0]], lines(&excerpts[group[0]]));
        let tokens = lines.iter().map(|&lines| first.outline().tokens(lines)).sum::<u32>() + LICENCE_FRAME;
        let goes_to_index = tokens <= room;
        if goes_to_index {
            let text = index.text(&first.file)?;
            licences
                .push(Licence { text: lines.iter().map(|&lines| text.lines_at(lines)).collect(), files: group.len() });
            room -= tokens;
        }
        group[usize::from(!goes_to_index)..].iter().for_each(|&at| is_repeated[at] = true);
    }
    Ok((is_repeated, licences))
}

pub(super) fn dropped(index: &Index, file: &File, mode: Comments, licence_is_repeated: bool) -> Result<Vec<Edit>> {
    let goes = |comment: &&Comment| match (mode, comment.kind) {
        (Comments::All, _) | (_, CommentKind::Directive) => false,
        (Comments::None, _) => true,
        (Comments::Fresh, CommentKind::Boilerplate) => licence_is_repeated,
        (Comments::Fresh, kind) => kind > CommentKind::Directive,
    };
    let remove = |comment: &Comment| {
        Ok(if comment.stands_alone { remove_lines(comment) } else { removal(comment, &*index.text(file)?) })
    };
    file.outline().comments.iter().filter(goes).map(remove).collect()
}

fn remove_lines(comment: &Comment) -> Edit {
    Edit { bytes: comment.bytes, lines: comment.lines, replacement: None, comment: Some(comment.kind) }
}

pub(super) fn removal(comment: &Comment, text: &Text) -> Edit {
    if comment.stands_alone {
        return remove_lines(comment);
    }
    let (before, after) = text.around(comment.bytes);
    let (mut bytes, code_before) = (comment.bytes, before.trim_ascii_end());
    let replacement = if code_before.is_empty() {
        bytes.end += (after.len() - after.trim_start_matches([' ', '\t']).len()) as u32;
        ""
    } else {
        bytes.start -= (before.len() - code_before.len()) as u32;
        match after.bytes().next() {
            _ if after.trim_ascii_start().is_empty() => "",
            // Where a line's end ends a statement, so does a comment that holds one.
            _ if comment.lines.len() > 1 && !after.trim_ascii_end().ends_with('\\') => "\n",
            Some(b' ' | b'\t' | b',' | b';' | b')') => "",
            _ => " ",
        }
    };
    Edit { bytes, lines: comment.lines, replacement: Some(replacement.to_owned()), comment: Some(comment.kind) }
}
