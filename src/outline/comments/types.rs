//! Type comments that only repeat the annotations beside them.

use super::{CommentKind, body};
use crate::outline::{Comment, Outline, Text};

pub(super) fn mark(comment: &mut Comment, prefix: &str, outline: &Outline, text: &Text) {
    let Some(types) = body(comment, text).trim_start().strip_prefix(prefix).map(squeezed) else { return };
    let repeats = match types.strip_prefix('(').and_then(|types| types.rsplit_once(")->")) {
        Some((arguments, result)) => signature_beside(comment, outline).is_some_and(|signature| {
            signature.ends_with(&format!("->{result}")) && annotates_all(&signature, arguments)
        }),
        None => text.around(comment.bytes).0.split_once(':').is_some_and(|(target, annotation)| {
            !target.contains(['=', '{', '"', '\'']) && is_type(&squeezed(annotation), &types)
        }),
    };
    if repeats {
        comment.kind = CommentKind::DuplicateType;
    }
}

/// Without spaces, or the quotes of a forward reference.
fn squeezed(code: &str) -> String {
    code.chars().filter(|&c| !c.is_whitespace() && c != '"' && c != '\'').collect()
}

/// That of the function whose header ends on the comment's line, or just above it.
fn signature_beside(comment: &Comment, outline: &Outline) -> Option<String> {
    let line = comment.lines.start;
    let header_end = if comment.stands_alone { line } else { line + 1 };
    let mut definitions = outline.enclosing(line).map(|id| &outline.definitions[id as usize]);
    let function = definitions.find(|definition| definition.header.end == header_end)?;
    Some(squeezed(outline.str(function.signature)))
}

/// Whether the signature has all of these types, in this order.
fn annotates_all(signature: &str, arguments: &str) -> bool {
    let mut depth = 0;
    let types = arguments.split(|c| {
        depth += i32::from(c == '[') - i32::from(c == ']');
        depth == 0 && c == ','
    });
    let mut annotations = signature.split(':').skip(1);
    types
        .map(|given| given.trim_start_matches('*'))
        .filter(|given| !matches!(*given, "" | "..."))
        .all(|given| annotations.any(|annotation| is_type(annotation, given)))
}

/// Whether the annotation that this text starts with is just the wanted type.
fn is_type(annotation: &str, wanted: &str) -> bool {
    annotation.strip_prefix(wanted).is_some_and(|rest| rest.is_empty() || rest.starts_with(['=', ',', ')']))
}
