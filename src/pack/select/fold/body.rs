//! Replaces one function's body, or one variable's long value, with a mark from its grammar, such as `{ /* … */ }`.
//!
//! A folded function keeps the statements that tell a reader what it is and what it depends on: the first line of its
//! docstring, the directives that it opens with, and its imports.

use rustc_hash::FxHashSet;

use super::docs::first_line_of_string;
use crate::base::id::LocalId;
use crate::base::span::{ByteSpan, LineSpan};
use crate::base::text::Text;
use crate::pack::select::TextEdit;
use crate::pack::select::regions::has_members;
use crate::syntax::{Clause, CommentMarks, Definition, Import, Kind, Outline, RegionKind, Rules};

/// A value on one line of up to this many bytes says more than it costs, so it is not folded.
const LONGEST_KEPT_VALUE: u32 = 60;
/// A fold must save at least this many bytes.
const LEAST_SAVING: usize = 5;

/// Whether a signature keeps the first line of its docs.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum DocLine {
    Kept,
    Dropped,
}

/// The edit that folds a definition's body, if it has one that can be folded and folding it saves anything.
pub(crate) fn fold_body(outline: &Outline, text: &Text, id: LocalId, doc_line: DocLine) -> Option<TextEdit> {
    let definition = outline.definition(id);
    let rules = outline.language()?.rules();
    let is_constructor = rules.types.constructors.iter().any(|name| name == outline.str(definition.name));
    let replacement = match definition.kind {
        Kind::Variable => folded_value(outline, text, id, rules)?,
        Kind::Function if !outline.clauses(id).is_empty() => folded_clauses(text, outline.clauses(id), rules),
        Kind::Function if is_constructor && rules.fold_constructor.is_some() => {
            // Nothing may stand before the call in the mark, so a body with imports to keep stays whole.
            let has_imports = !lifted_imports(outline, text, id, rules).is_empty();
            rules.fold_constructor.clone().filter(|_| !has_imports)?
        }
        Kind::Function | Kind::Macro => {
            let mark = mark_like(rules, text.slice(definition.body)).unwrap_or(&rules.fold);
            let kept = kept_statements(outline, text, id, rules, doc_line);
            folded_function(text, definition, mark, &kept)?
        }
        Kind::Section => folded_block(outline, text, id)?,
        _ => return None,
    };
    if replacement.len() + LEAST_SAVING > definition.body.len() as usize {
        return None;
    }
    let mut lines = text.lines_of(definition.body);
    // A mark that takes the place of a line end joins the next line to its own.
    if text.slice(definition.body).ends_with('\n') && !replacement.ends_with('\n') {
        lines.end = text.line_of(definition.body.end) + 1;
    }
    Some(TextEdit { bytes: definition.body, lines, replacement: Some(replacement), comment: None })
}

/// What stands for a component's template or styles. A template stays if it holds imports, and so does a block of data.
fn folded_block(outline: &Outline, text: &Text, id: LocalId) -> Option<String> {
    let block = outline.definition(id);
    outline.component?;
    let imports = imports_in(outline, text.lines_of(block.body));
    let kind = match outline.region_at(block.lines.end - 1) {
        Some(region) if region.inside == block.body => region.kind,
        _ if block.body.start == block.name_byte => RegionKind::Markup,
        _ => return None,
    };
    if kind == RegionKind::Other || !imports.is_empty() {
        return None;
    }
    let CommentMarks { opening, closing } = kind.comment_marks();
    Some(if closing.is_empty() { format!("\n{opening} …\n") } else { format!("{opening} …{closing}") })
}

/// Whether the body or value of a definition is only what folding puts in the place of one.
pub(crate) fn is_fold_mark(rules: &Rules, body: &str) -> bool {
    let last_line = body.lines().last().unwrap_or_default().trim();
    let mut marks =
        [&rules.fold].into_iter().chain(&rules.fold_constructor).chain(&rules.fold_value).chain(&rules.folds);
    marks.any(|mark| last_line == mark || mark.strip_prefix('{').is_some_and(|rest| last_line == rest.trim_start()))
}

/// The first of the grammar's marks that opens as this code does, as `[/* … */]` does for a list.
fn mark_like<'a>(rules: &'a Rules, code: &str) -> Option<&'a String> {
    rules.folds.iter().find(|mark| opening_of(mark) == opening_of(code))
}

/// The first word of some code, with a colon that follows it, or else the first character.
fn opening_of(code: &str) -> &str {
    let word_length = code.bytes().take_while(|&byte| byte.is_ascii_alphanumeric() || byte == b'_').count();
    let has_colon = code[word_length..].starts_with(':');
    &code[..code.ceil_char_boundary((word_length + usize::from(has_colon)).max(1))]
}

/// What stands for all from a function's first body to its last: a mark for each body, and the headers between them.
fn folded_clauses(text: &Text, clauses: &[Clause], rules: &Rules) -> String {
    let mut folded = String::new();
    for clause in clauses.iter().filter(|clause| !clause.body.is_empty()) {
        if !folded.is_empty() {
            let header_start = text.bytes_of(clause.header).start;
            folded.extend(["\n", text.slice(ByteSpan::new(header_start, clause.body.start))]);
        }
        folded.push_str(mark_like(rules, text.slice(clause.body)).unwrap_or(&rules.fold));
    }
    folded
}

/// What stands for a variable's value. A short value stays, and so does one that holds imports, definitions or a
/// component's props.
fn folded_value(outline: &Outline, text: &Text, id: LocalId, rules: &Rules) -> Option<String> {
    let value = outline.definition(id).body;
    let lines = text.lines_of(value);
    let is_short = lines.len() == 1 && value.len() <= LONGEST_KEPT_VALUE;
    let declares_props = outline.component.is_some_and(|component| component.signature_lines.overlaps(lines));
    if is_short || declares_props || has_members(outline, id) || !imports_in(outline, lines).is_empty() {
        return None;
    }
    match mark_like(rules, text.slice(value)) {
        Some(mark) => Some(mark.clone()),
        None => rules.fold_value.clone(),
    }
}

/// What stands for a function's body: the kept statements, each on a line of its own, and then the mark. A body that
/// shares its line with the header has no indentation to copy, so it is folded only if it keeps nothing.
fn folded_function(text: &Text, function: &Definition, mark: &str, kept: &[String]) -> Option<String> {
    if kept.is_empty() {
        return Some(mark.to_owned());
    }
    match opening_of(mark) {
        "{" | "do" => folded_in_block(text, function, mark, kept),
        _ => folded_by_indentation(text, function, mark, kept),
    }
}

/// The body starts at its opening brace or its `do`, so each statement needs a line break before it.
fn folded_in_block(text: &Text, function: &Definition, mark: &str, kept: &[String]) -> Option<String> {
    let first_body_line = function.header.end;
    if first_body_line >= function.lines.end {
        return None;
    }
    let indent = text.indent(first_body_line);
    let (opening, rest_of_mark) = mark.split_at(opening_of(mark).len());
    let mut folded = String::from(opening);
    for statement in kept {
        folded.extend(["\n", indent, statement]);
    }
    folded.extend(["\n", indent, rest_of_mark.trim_start()]);
    Some(folded)
}

/// The body starts at its first statement, as in Python, so each statement needs a line break after it.
fn folded_by_indentation(text: &Text, function: &Definition, mark: &str, kept: &[String]) -> Option<String> {
    let indent = text.around(function.body).before;
    if !indent.trim().is_empty() {
        return None;
    }
    let mut folded = String::new();
    for statement in kept {
        folded.extend([statement, "\n", indent]);
    }
    folded.push_str(mark);
    Some(folded)
}

/// The statements that a folded function still shows, without their indentation.
fn kept_statements(outline: &Outline, text: &Text, id: LocalId, rules: &Rules, doc_line: DocLine) -> Vec<String> {
    let function = outline.definition(id);
    let mut kept = Vec::new();
    if doc_line == DocLine::Kept && !function.docstring.is_empty() {
        let docstring = text.slice(function.docstring);
        kept.push(first_line_of_string(docstring).unwrap_or_else(|| docstring.to_owned()));
    }
    let directives = opening_directives(outline, function);
    let imports = lifted_imports(outline, text, id, rules);
    for statement in directives.into_iter().chain(imports) {
        kept.push(text.lines_at(statement).trim().to_owned());
    }
    kept
}

/// The directives that a function's body starts with, such as `'use server'`.
fn opening_directives(outline: &Outline, function: &Definition) -> Vec<LineSpan> {
    let mut next_line = function.header.end;
    let first = outline.directives.partition_point(|directive| directive.lines.start < next_line);
    let mut found = Vec::new();
    for directive in &outline.directives[first..] {
        if directive.lines.start != next_line || directive.lines.end >= function.lines.end {
            break;
        }
        found.push(directive.lines);
        next_line = directive.lines.end;
    }
    found
}

/// The import statements in a function that still parse when they are lifted out of their blocks to its top.
///
/// Two kinds would not: one that awaits in an inner function, since this function may not be `async`, and a second one
/// that binds the same name, as when both branches of an `if` have `const fs = require("fs")`.
fn lifted_imports(outline: &Outline, text: &Text, id: LocalId, rules: &Rules) -> Vec<LineSpan> {
    let function = outline.definition(id);
    let imports = imports_in(outline, text.lines_of(function.body));
    // Python, the one language with docstrings, may bind a name twice in one block.
    let allows_rebinding = rules.docstring.is_some();
    let mut bound = FxHashSet::default();
    let mut lifted = Vec::new();
    for statement in imports.chunk_by(|a, b| a.statement == b.statement) {
        let first = &statement[0];
        let is_on_own_lines = first.stands_alone && first.statement.start >= function.header.end;
        let awaits_in_inner_function = first.is_awaited && first.scope != Some(id);
        if !is_on_own_lines || awaits_in_inner_function {
            continue;
        }
        let rebinds = bindings(outline, statement).any(|binding| bound.contains(binding));
        if allows_rebinding || !rebinds {
            bound.extend(bindings(outline, statement));
            lifted.push(first.statement);
        }
    }
    lifted
}

/// The names that some imports bring into scope.
fn bindings<'a>(outline: &'a Outline, imports: &'a [Import]) -> impl Iterator<Item = &'a str> {
    imports.iter().map(|import| outline.str(import.binding)).filter(|binding| !binding.is_empty())
}

/// The imports whose statements start in these lines.
fn imports_in(outline: &Outline, lines: LineSpan) -> &[Import] {
    let first = outline.imports.partition_point(|import| import.statement.start < lines.start);
    let count = outline.imports[first..].iter().take_while(|import| import.statement.start < lines.end).count();
    &outline.imports[first..first + count]
}
