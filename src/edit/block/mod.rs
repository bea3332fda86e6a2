//! Applies a block of code that stands under a file's path, as the whole file or as some of its definitions.
//!
//! Such a block does not say what it replaces. So `seen` works out how the model must have seen the old lines, which
//! makes it an edit like any other, and `losses` refuses it if it lacks code that the model may never have seen.

mod definitions;
mod losses;
mod owner;
mod seen;
mod signs;

use rustc_hash::FxHashSet;

use self::losses::{NewCode, check_losses};
use self::seen::as_seen;
pub(super) use self::signs::Signs;
use super::document::Document;
use super::locate::without_notation;
use super::merge::{Secrets, merge};
use super::placeholder;
use super::refusal::Fault;
use super::reply::{CodeBlock, Hunk, is_blank};
use super::rewrite::Rewrite;
use crate::base::paths::is_prose;
use crate::base::span::LineSpan;
use crate::base::text::Text;
use crate::base::tokens::Encoding;
use crate::syntax::{Language, Outline, Probe};

/// What a block does to its file.
#[derive(Default)]
pub(super) struct BlockRewrite {
    pub rewrite: Rewrite,
    pub is_whole_file: bool,
    /// The block has none of the file's comments, which are therefore kept.
    pub keeps_comments: bool,
}

pub(super) fn rewrite_with(document: &Document, block: &CodeBlock, signs: &Signs) -> Result<BlockRewrite, Fault> {
    let lines = plainest_spelling(document, lines_of(block, Some(document)));
    let whole = if block.is_part && document.text.line_count() > 0 {
        Err(Fault::new(
            "The code is only a part of the file, and does not say where it goes. Use a SEARCH/REPLACE block.",
        ))
    } else {
        let outline = outline_of(document.path(), &lines);
        replace(
            document,
            document.all_lines(),
            &lines,
            NewCode { outline: &outline, lines: outline.lines(), only_adds: block.only_adds },
            signs,
        )
    };
    let Err(fault) = whole else { return whole };
    let Some(found) = definitions::find_in(document, &lines, &block.lead_in) else { return Err(fault) };
    let mut all = BlockRewrite::default();
    for definition in &found.replaced {
        let code = NewCode { outline: &found.outline, lines: definition.lines_in_outline, only_adds: block.only_adds };
        let one = replace(document, definition.old_lines, &definition.new_lines, code, signs)?;
        if all.rewrite.conflicts_with(&one.rewrite) {
            return Err(fault);
        }
        all.rewrite.add(one.rewrite);
        all.keeps_comments |= one.keeps_comments;
    }
    Ok(all)
}

/// Whether a block could replace some of a file's definitions.
pub(super) fn has_definitions_of(document: &Document, block: &CodeBlock) -> bool {
    definitions::find_in(document, &block.lines, &block.lead_in).is_some()
}

/// The lines of a block as they are meant for its file. A comment that only names the file is none of them, unless the
/// file starts with it too.
pub(super) fn lines_of(block: &CodeBlock, document: Option<&Document>) -> Vec<String> {
    let mut lines = block.lines.clone();
    if let Some(comment) = &block.path_comment {
        if document.is_some_and(|document| document.text.lines().next().is_some_and(|own| own.trim() == comment.trim()))
        {
            lines.insert(0, comment.clone());
        } else if lines.first().is_some_and(|line| is_blank(line)) {
            lines.remove(0);
        }
    }
    lines
}

/// Refuses a block that may have ended at a fence of its own code. Source code that parses has not.
pub(super) fn check_not_cut(path: &str, block: &CodeBlock) -> Result<(), Fault> {
    if !block.may_be_cut {
        return Ok(());
    }
    let code = block.lines.join("\n") + "\n";
    let is_in_doubt = match Language::of(path, &code) {
        Some(language) => Probe::parse(language, &code).is_none_or(|probe| probe.errors() > 0),
        None => is_prose(path),
    };
    if is_in_doubt {
        return Err(Fault::new(
            "It is not clear at which fence the file ends. Put a fence of four backticks around it.",
        ));
    }
    Ok(())
}

/// The lines without a pack's numbers or escapes, if the file then has more of them.
fn plainest_spelling(document: &Document, lines: Vec<String>) -> Vec<String> {
    let own: FxHashSet<&str> = document.text.lines().map(str::trim).collect();
    let shared = |lines: &[String]| lines.iter().filter(|line| own.contains(line.trim())).count();
    let mut best = lines.clone();
    for spelling in without_notation(&Hunk { old: lines, ..Hunk::default() }) {
        if shared(&spelling.hunk.old) > shared(&best) {
            best = spelling.hunk.old;
        }
    }
    best
}

pub(super) fn outline_of(path: &str, lines: &[String]) -> Outline {
    let text = lines.iter().flat_map(|line| [line, "\n"]).collect();
    Outline::new(&Text::new(text), path, Encoding::default())
}

fn replace(
    document: &Document,
    old_lines: LineSpan,
    new_lines: &[String],
    code: NewCode<'_>,
    signs: &Signs,
) -> Result<BlockRewrite, Fault> {
    let seen = as_seen(document, old_lines, new_lines);
    let hunk = Hunk { old: seen.lines, new: new_lines.to_vec(), ..Hunk::default() };
    // A placeholder is the likeliest cause of a loss, and the one to tell of.
    placeholder::check_lines(document, &hunk.old, &losses::added_lines(&hunk))?;
    check_losses(document, &hunk, &seen.place, code, signs)?;
    if let Some(comment) = seen.doubtful_comment {
        let message = "The new code lacks this comment, which may not have been shown. Keep it, or remove it with a \
                       SEARCH/REPLACE block.";
        return Err(Fault::new(message).quoting(&document.text, comment, 2));
    }
    let rewrite = merge(document, &hunk, &seen.place, Secrets::MustStay)?;
    Ok(BlockRewrite {
        rewrite,
        is_whole_file: old_lines == document.all_lines(),
        keeps_comments: seen.lacks_explanations,
    })
}
