//! Leaves out bodies and all but the first line of docs, in such a way that the code still parses.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Edit, comments};
use crate::Comments;
use crate::outline::{Comment, CommentKind, Definition, Kind, Outline, Span, Text};

/// A value on one line of up to this many bytes says more than it costs.
const LONGEST_VALUE: u32 = 60;

/// The edits that leave only signatures in these lines. `Comments::None` leaves out their docs too.
pub(super) fn signatures(outline: &Outline, text: &Text, lines: Span, comments: Comments) -> Vec<Edit> {
    let mut edits: Vec<Edit> = shortened(text, outline.docstring).into_iter().collect();
    let first = outline.definitions.partition_point(|definition| definition.lines.start < lines.start);
    let definitions = outline
        .definitions
        .iter()
        .zip(0..)
        .skip(first)
        .take_while(|(definition, _)| definition.lines.start < lines.end);
    let mut folded_until = 0;
    for (definition, at) in definitions {
        if definition.name_byte < folded_until {
            continue;
        }
        match fold(outline, text, at, true) {
            Some(edit) => {
                folded_until = edit.bytes.end;
                edits.push(edit);
            }
            None => edits.extend(shortened(text, definition.docstring)),
        }
    }
    let from_here = &outline.comments[outline.comments.partition_point(|comment| comment.lines.start < lines.start)..];
    let shown = from_here.iter().take_while(|comment| comment.lines.end <= lines.end && comments != Comments::None);
    edits.extend(shown.filter_map(|comment| first_line_only(outline, text, comment)));
    edits
}

/// Folds a function's body or a variable's long value, if that saves anything and loses no import.
pub(super) fn fold(outline: &Outline, text: &Text, at: u32, with_doc: bool) -> Option<Edit> {
    let (definition, rules) = (&outline.definitions[at as usize], outline.language()?.rules());
    let (body, lines) = (definition.body, text.lines_of(definition.body));
    let first_import = outline.imports.partition_point(|import| import.statement.start < lines.start);
    let mut imports: Vec<_> =
        outline.imports[first_import..].iter().take_while(|import| import.statement.start < lines.end).collect();
    // Out of their blocks, two statements must not declare one name.
    let (mut bound, mut redeclaring) = (FxHashMap::default(), FxHashSet::default());
    for import in imports.iter().filter(|import| !import.binding.is_empty() && rules.docstring.is_none()) {
        if *bound.entry(outline.str(import.binding)).or_insert(import.statement) != import.statement {
            redeclaring.insert(import.statement);
        }
    }
    imports.retain(|import| !redeclaring.contains(&import.statement));
    imports.dedup_by_key(|import| import.statement);
    let alike = rules.folds.iter().find(|fold| fold.bytes().next() == text.slice(body).bytes().next());
    let replacement = match definition.kind {
        Kind::Variable => {
            let is_plain = imports.is_empty() && !has_members(outline, at);
            alike
                .or(rules.fold_value.as_ref())
                .cloned()
                .filter(|_| is_plain && (lines.len() > 1 || body.len() > LONGEST_VALUE))?
        }
        Kind::Function | Kind::Macro => {
            let statements =
                imports.iter().filter(|import| import.stands_alone && import.statement.start >= definition.header.end);
            let doc = Some(definition.docstring).filter(|doc| with_doc && !doc.is_empty());
            let doc =
                doc.map(|doc| first_line_of_string(text.slice(doc)).unwrap_or_else(|| text.slice(doc).to_owned()));
            let kept: Vec<String> = doc
                .into_iter()
                .chain(statements.map(|import| text.lines_at(import.statement).trim().to_owned()))
                .collect();
            folded_body(text, definition, alike.unwrap_or(&rules.fold), &kept)?
        }
        _ => return None,
    };
    (replacement.len() + 4 < body.len() as usize).then_some(Edit {
        bytes: body,
        lines,
        replacement: Some(replacement),
        comment: None,
    })
}

pub(super) fn has_members(outline: &Outline, at: u32) -> bool {
    outline.definitions.get(at as usize + 1).is_some_and(|next| next.parent == Some(at))
}

fn folded_body(text: &Text, definition: &Definition, mark: &str, kept: &[String]) -> Option<String> {
    let first_line = Some(definition.header.end).filter(|&line| line < definition.lines.end);
    match mark.strip_prefix('{') {
        _ if kept.is_empty() => Some(mark.to_owned()),
        Some(rest) => {
            let new_line = format!("\n{}", text.indent(first_line?));
            Some(format!("{{{new_line}{}{new_line}{}", kept.join(&new_line), rest.trim_start()))
        }
        None => {
            let indent = Some(text.around(definition.body).0).filter(|before| before.trim().is_empty())?;
            Some(kept.iter().map(|statement| format!("{statement}\n{indent}")).chain([mark.to_owned()]).collect())
        }
    }
}

fn shortened(text: &Text, docstring: Span) -> Option<Edit> {
    let replacement = Some(first_line_of_string(text.slice(docstring))?);
    Some(Edit { bytes: docstring, lines: text.lines_of(docstring), replacement, comment: None })
}

/// Nothing unless the string is in triple quotes and has several lines.
fn first_line_of_string(string: &str) -> Option<String> {
    let quotes = ["\"\"\"", "'''"].into_iter().find(|quotes| string.ends_with(quotes))?;
    let (prefix, inside) = string
        .strip_suffix(quotes)?
        .split_once(quotes)
        .filter(|(prefix, inside)| inside.contains('\n') && !prefix.contains(['f', 'F']))?;
    let mut lines =
        inside.lines().map(str::trim).filter(|line| !line.trim_matches(['=', '-', '~', '*', '#', '\\']).is_empty());
    let first = lines.next().unwrap_or_default().trim_end_matches('\\');
    let more = if lines.next().is_some() {
        " …"
    } else if first.ends_with(['"', '\'']) {
        " "
    } else {
        ""
    };
    Some(format!("{prefix}{quotes}{first}{more}{quotes}"))
}

/// Keeps the first line of a doc comment, and drops other prose.
fn first_line_only(outline: &Outline, text: &Text, comment: &Comment) -> Option<Edit> {
    // Where docs have no marker of their own, they are the comment above a definition.
    let rules = outline.language()?.rules();
    match comment.kind {
        CommentKind::Doc => {}
        CommentKind::Prose if comment.stands_alone && rules.docstring.is_none() && outline.is_lead(comment.lines) => {}
        CommentKind::Prose => return Some(comments::removal(comment, text)),
        _ => return None,
    }
    let source = Some(text.slice(comment.bytes)).filter(|source| source.contains('\n'))?;
    let is_lone_tag =
        |line: &str| line.trim_start_matches(['/', '*', ' ']).rfind('<') == Some(0) && line.ends_with('>');
    let first =
        source.lines().map(str::trim).find(|line| line.contains(char::is_alphanumeric) && !is_lone_tag(line))?;
    let replacement = match source.strip_prefix("/*") {
        Some(rest) => {
            let opening = &source[..source.len() - rest.strip_prefix(['*', '!']).unwrap_or(rest).len()];
            // Where comments nest, the line must not open or close another.
            let words = first.trim_start_matches(['/', '*', '!', ' ']).replace("*/", "").replace("/*", "/ *");
            format!("{opening} {} … */", words.trim_end())
        }
        None if source.starts_with(['#', '/']) => format!("{first} …"),
        None => return None,
    };
    Some(Edit {
        bytes: comment.bytes,
        lines: comment.lines,
        replacement: Some(replacement),
        comment: Some(CommentKind::Doc),
    })
}
