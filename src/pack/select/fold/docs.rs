//! Cuts docstrings and doc comments down to their first line of words.

use crate::base::span::ByteSpan;
use crate::base::text::Text;
use crate::pack::select::{TextEdit, comments};
use crate::syntax::{Comment, CommentKind, Outline};

const TRIPLE_QUOTES: [&str; 2] = ["\"\"\"", "'''"];
/// A line of a docstring that has only these characters is a rule or an underline, and says nothing.
const RULE_CHARACTERS: [char; 6] = ['=', '-', '~', '*', '#', '\\'];

/// The edit that keeps only the first line of a docstring, if it has several.
pub(super) fn shorten_docstring(text: &Text, docstring: ByteSpan) -> Option<TextEdit> {
    let first_line = first_line_of_string(text.slice(docstring))?;
    Some(TextEdit { bytes: docstring, lines: text.lines_of(docstring), replacement: Some(first_line), comment: None })
}

/// A string literal with only the first line of this one, if this one is in triple quotes and has several lines.
pub(super) fn first_line_of_string(literal: &str) -> Option<String> {
    let quotes = TRIPLE_QUOTES.into_iter().find(|quotes| literal.ends_with(quotes))?;
    let (prefix, inside) = literal.strip_suffix(quotes)?.split_once(quotes)?;
    // A format string holds code, which a cut could leave unclosed.
    let is_format_string = prefix.contains(['f', 'F']);
    if is_format_string || !inside.contains('\n') {
        return None;
    }
    let mut lines = inside.lines().map(str::trim).filter(|line| !line.trim_matches(RULE_CHARACTERS).is_empty());
    // A backslash at the end would escape the closing quotes, and a quote there would run into them.
    let first = lines.next().unwrap_or_default().trim_end_matches('\\');
    let ending = if lines.next().is_some() {
        " …"
    } else if first.ends_with(['"', '\'']) {
        " "
    } else {
        ""
    };
    Some(format!("{prefix}{quotes}{first}{ending}{quotes}"))
}

/// The edit that keeps only the first line of a doc comment, or that drops any other prose.
pub(super) fn shorten_comment(outline: &Outline, text: &Text, comment: &Comment) -> Option<TextEdit> {
    let has_docstrings = outline.language()?.rules().docstring.is_some();
    let is_doc = match comment.kind {
        CommentKind::Doc => true,
        // Where docs have no marker of their own, as in Go, they are the comment above a definition.
        CommentKind::Prose => !has_docstrings && comment.stands_alone && outline.are_leading_lines(comment.lines),
        _ => return None,
    };
    if !is_doc {
        return Some(comments::removal(comment, text));
    }
    Some(TextEdit {
        bytes: comment.bytes,
        lines: comment.lines,
        replacement: Some(first_line_of_comment(text.slice(comment.bytes))?),
        comment: Some(CommentKind::Doc),
    })
}

/// A comment with only the first line of words of this one, if this one has several lines and a known syntax.
fn first_line_of_comment(comment: &str) -> Option<String> {
    if !comment.contains('\n') {
        return None;
    }
    let first = comment.lines().map(str::trim).find(|line| has_words(line))?;
    if let Some(opening) = ["/**", "/*!", "/*"].into_iter().find(|opening| comment.starts_with(opening)) {
        // Where comments nest, the line must not open or close another.
        let words = first.trim_start_matches(['/', '*', '!', ' ']).replace("*/", "").replace("/*", "/ *");
        return Some(format!("{opening} {} … */", words.trim_end()));
    }
    if let Some(inside) = comment.strip_prefix("--[[") {
        let first = inside.lines().find(|line| has_words(line))?;
        return Some(format!("--[[ {} … ]]", first.trim_end_matches(']').trim_matches([' ', '\t', '-'])));
    }
    if comment.starts_with('@') {
        return first_line_of_heredoc(comment);
    }
    if comment.starts_with(['#', '/', '-']) && !comment.starts_with("--[=") {
        return Some(format!("{first} …"));
    }
    None
}

/// An attribute such as Elixir's `@doc`, with only the first line of words between its quotes, which need lines of their
/// own.
fn first_line_of_heredoc(attribute: &str) -> Option<String> {
    let (opening, rest) = attribute.split_once('\n')?;
    let (inside, closing) = rest.rsplit_once('\n')?;
    if !TRIPLE_QUOTES.contains(&closing.trim()) {
        return None;
    }
    let mut lines = inside.lines().filter(|line| has_words(line));
    let first = lines.next()?;
    lines.next()?;
    // An interpolation may go on in the next line.
    let words = first.split("#{").next()?;
    Some(format!("{opening}\n{} …\n{closing}", words.trim_end()))
}

/// A line that is only a tag, such as `/// <summary>`, has no words.
fn has_words(line: &str) -> bool {
    let is_lone_tag = line.trim_start_matches(['/', '*', ' ']).rfind('<') == Some(0) && line.ends_with('>');
    line.contains(char::is_alphanumeric) && !is_lone_tag
}
