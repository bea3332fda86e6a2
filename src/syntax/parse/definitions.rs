//! Records the definitions that a grammar's rules find, and whether each is visible from outside.
//!
//! A definition's name, signature and header are left empty here. `signatures` fills them in after the walk.

use rustc_hash::FxHashMap;

use super::clauses::{self, ClauseKey};
use super::grammar::NodeRole;
use super::node::SourceNode;
use super::scopes::WalkScope;
use super::walk::TreeWalk;
use crate::base::id::{Id, LocalId};
use crate::base::span::{ByteSpan, LineSpan, StringSpan};
use crate::syntax::rules::{AccessRule, DefinitionRule};
use crate::syntax::{Definition, Kind, Outline};

/// What starts a comment after the bracket that closes a definition, in any of the languages.
const COMMENT_MARKERS: [&str; 4] = ["//", "/*", "#", "--"];

/// What the walk remembers about definitions, besides what is in the outline.
#[derive(Default)]
pub(super) struct DefinitionState<'a> {
    /// One for each of the outline's definitions.
    pub sources: Vec<DefinitionSource>,
    /// For each function that may go on in another clause, what that clause must have in common with it.
    pub clause_keys: FxHashMap<LocalId, ClauseKey<'a>>,
    /// Whether a definition is visible, where a statement apart from it says so, as `export { a }` does.
    named_access: FxHashMap<ScopedName<'a>, bool>,
}

/// Where the parts of a definition are in the text.
#[derive(Clone, Copy)]
pub(super) struct DefinitionSource {
    /// All of it, with its wrappers but without the comments above it.
    pub whole: ByteSpan,
    pub name: ByteSpan,
    /// It is empty if there is no body.
    pub body: ByteSpan,
}

impl DefinitionSource {
    /// Whether it is written as `typedef struct { … } name` is.
    pub fn has_name_after_body(self) -> bool {
        !self.body.is_empty() && self.body.end <= self.name.start
    }
}

#[derive(PartialEq, Eq, Hash)]
struct ScopedName<'a> {
    parent: Option<LocalId>,
    name: &'a str,
}

/// If the rule fits the node, records a definition for each name in it and gives the scope that its children are in.
pub(super) fn record<'a>(
    walk: &mut TreeWalk<'a>,
    rule: &DefinitionRule,
    node: SourceNode<'_, 'a>,
) -> Option<WalkScope> {
    let outer = walk.scopes.current();
    if (outer.is_local && is_ignored_in_functions(rule)) || !node.meets(&rule.when) {
        return None;
    }
    let names = rule.name.all(node);
    let first_name = *names.first()?;
    if first_name.text().is_empty() {
        return None;
    }

    let body = node.find(&rule.body);
    let body_bytes = body.map(|body| own_bytes(walk, body)).unwrap_or_default();
    let whole = whole_bytes(walk, node, body_bytes)?;
    let source = DefinitionSource { whole, name: name_bytes(rule, first_name), body: body_bytes };

    let mut shared = unnamed_definition(walk, rule, node, source);
    shared.docstring = docstring_bytes(walk, rule, body);
    // Where one node defines several names, as `a, b = pair` does, none of them gets the value as its body.
    if names.len() == 1 {
        shared.body = body_bytes;
    }
    let depth = node.ancestors.len();
    let clause_key = ClauseKey::of(rule, node, walk.text_of(first_name));
    if let Some(function) = clause_key.as_ref().and_then(|key| clauses::continued_by(walk, key)) {
        clauses::record(walk, function, &shared, source, depth);
        walk.references.open_definition_scope(depth, function, &walk.outline);
        return Some(scope_inside(function, rule, outer));
    }
    if rule.is_qualified {
        let qualifiers = walk.text.slice(ByteSpan::new(first_name.bytes().start, source.name.start));
        shared.owner = walk.outline.add_string(qualifiers.trim_end_matches('.'));
    }

    let mut last_id = None;
    for name in names {
        let name = name_bytes(rule, name);
        walk.definitions.sources.push(DefinitionSource { name, ..source });
        let definition = Definition { name_byte: name.start, name_line: walk.text.line_of(name.start), ..shared };
        last_id = Some(walk.outline.add_definition(definition));
    }
    let id = last_id?;
    walk.references.open_definition_scope(depth, id, &walk.outline);
    walk.references.note_definition(id, rule, node);
    if let Some(key) = clause_key {
        walk.definitions.clause_keys.insert(id, key);
    }
    Some(scope_inside(id, rule, outer))
}

fn scope_inside(definition: LocalId, rule: &DefinitionRule, outer: WalkScope) -> WalkScope {
    WalkScope {
        definition: Some(definition),
        is_local: outer.is_local || matches!(rule.kind, Kind::Function | Kind::Macro),
        hides_members: rule.hides_members,
    }
}

/// The bytes of a name, which some rules say are not just those of its node.
fn name_bytes(rule: &DefinitionRule, name: SourceNode<'_, '_>) -> ByteSpan {
    let mut bytes = name.bytes();
    if rule.is_qualified
        && let Some(last_dot) = name.text().rfind('.')
    {
        bytes.start += last_dot as u32 + 1;
    }
    if rule.has_sigil {
        bytes.start = name.file_text.floor_char_boundary(name.node.start_byte().saturating_sub(1)) as u32;
    }
    bytes
}

/// Inside a function a variable is local, and what looks like a prototype is mostly a variable that is being
/// constructed, as in C++'s `Lock guard(mutex);`.
fn is_ignored_in_functions(rule: &DefinitionRule) -> bool {
    let is_prototype = rule.kind == Kind::Function && rule.body.is_none();
    rule.kind == Kind::Variable || is_prototype
}

/// The bytes of a node. Where braces are optional, the parser lets a block run on to the next line of code, so the space
/// and the comments at its end are left out. They belong to what comes next.
fn own_bytes(walk: &TreeWalk<'_>, node: SourceNode<'_, '_>) -> ByteSpan {
    if !walk.grammar.rules.has_optional_braces() {
        return node.bytes();
    }
    let start = node.node.start_byte();
    let mut code = node.text().trim_end();
    for last in node.node.descendants().rev() {
        if walk.grammar.role_of(last) != NodeRole::Comment || last.end_byte() < start + code.len() {
            break;
        }
        code = code.get(..last.start_byte() - start).unwrap_or(code).trim_end();
    }
    ByteSpan::from(start..start + code.len())
}

/// The bytes of a definition with its wrappers and its body, and without any space at the end.
fn whole_bytes(walk: &TreeWalk<'_>, node: SourceNode<'_, '_>, body: ByteSpan) -> Option<ByteSpan> {
    let wrapped = with_wrappers(walk, node);
    // Some grammars put the body beside the node that has the name.
    let with_body = ByteSpan::new(wrapped.start, wrapped.end.max(body.end));
    let length = walk.text.get(with_body.range())?.trim_end().len();
    Some(ByteSpan::new(wrapped.start, wrapped.start + length as u32))
}

/// The bytes of a node and of the wrappers that hold no other definition, such as the `export const` of a variable.
fn with_wrappers(walk: &TreeWalk<'_>, node: SourceNode<'_, '_>) -> ByteSpan {
    let previous_definition = walk.definitions.sources.last();
    let mut bytes = own_bytes(walk, node);
    for &ancestor in node.ancestors.iter().rev() {
        if walk.grammar.role_of(ancestor) != NodeRole::Wrapper {
            break;
        }
        let wrapper = ByteSpan::from(ancestor.byte_range());
        let holds_earlier_definition = previous_definition.is_some_and(|previous| previous.name.start >= wrapper.start);
        // One more byte may be a semicolon.
        let holds_later_code = wrapper.end > bytes.end + 1;
        if holds_earlier_definition || holds_later_code {
            break;
        }
        bytes = wrapper;
    }
    bytes
}

/// A definition with the fields that all the names of one node share, as `a` and `b` do in `int a, b;`.
fn unnamed_definition(
    walk: &mut TreeWalk<'_>,
    rule: &DefinitionRule,
    node: SourceNode<'_, '_>,
    source: DefinitionSource,
) -> Definition {
    let lines = lines_with_trivia(walk, source.whole);
    let owner = match (&rule.outer_owner, node.find(&rule.owner)) {
        (Some(outer), Some(owner)) => walk.outline.add_string(&format!("{outer}.{}", owner.text())),
        (Some(outer), None) => walk.outline.add_string(outer),
        (None, Some(owner)) => walk.outline.add_string(owner.text()),
        (None, None) => StringSpan::default(),
    };
    let mut definition = Definition {
        kind: rule.kind,
        is_tool: false,
        is_visible: false,
        has_footer: has_footer(walk, lines, source),
        parent: walk.scopes.current().definition,
        name: StringSpan::default(),
        signature: StringSpan::default(),
        owner,
        signature_tokens: 0,
        name_byte: 0,
        name_line: 0,
        lines,
        header: LineSpan::default(),
        body: ByteSpan::default(),
        docstring: ByteSpan::default(),
    };
    definition.set_visible(is_visible(walk, rule, node));
    definition
}

/// The lines of a definition, with the comments and decorations just above it.
fn lines_with_trivia(walk: &mut TreeWalk<'_>, bytes: ByteSpan) -> LineSpan {
    let mut lines = walk.text.lines_of(bytes);
    let mut with_trivia = walk.trivia.take_leading_lines(lines.start);
    // A line such as `@inline def size = 1` starts with trivia, but belongs to the definition that is on it.
    if let Some(previous) = walk.outline.definitions.last()
        && (with_trivia..lines.start).contains(&previous.name_line)
    {
        with_trivia = previous.name_line + 1;
    }
    // What stands above a line that also has the parent's name belongs to the parent.
    let parent = walk.scopes.current().definition;
    if parent.is_none_or(|parent| walk.outline.definition(parent).name_line != lines.start) {
        lines.start = with_trivia;
    }
    // Binary searches by line need the definitions to be in the order of their first lines.
    if let Some(previous) = walk.outline.definitions.last() {
        lines.start = lines.start.max(previous.lines.start);
    }
    lines
}

fn is_visible(walk: &TreeWalk<'_>, rule: &DefinitionRule, node: SourceNode<'_, '_>) -> bool {
    let scope = walk.scopes.current();
    if scope.hides_members {
        return false;
    }
    if scope.is_local && !walk.grammar.rules.nested_tools {
        return false;
    }
    node.find(&rule.tool).is_some()
}

/// A variable's body is its value, and a string there is no docstring.
fn docstring_bytes(walk: &TreeWalk<'_>, rule: &DefinitionRule, body: Option<SourceNode<'_, '_>>) -> ByteSpan {
    if rule.kind != Kind::Variable
        && let Some(body) = body
        && let Some(docstring) = body.find(&walk.grammar.rules.docstring)
    {
        return docstring.bytes();
    }
    ByteSpan::default()
}

/// Whether the last line of a definition does nothing but close it.
fn has_footer(walk: &TreeWalk<'_>, lines: LineSpan, source: DefinitionSource) -> bool {
    let rules = walk.grammar.rules;
    if lines.len() <= 1 || (rules.indented_blocks && !rules.has_optional_braces()) {
        return false;
    }
    // Where a block needs no closing line, one that stands deeper than the header closes something inside it.
    let first_line = walk.text.line_of(source.whole.start);
    if rules.indented_blocks && walk.text.indent(lines.end - 1).len() > walk.text.indent(first_line).len() {
        return false;
    }
    let code = without_comment(walk.text.line(lines.end - 1).trim_ascii());
    if let Some(after_keyword) = rules.end_keyword.as_deref().and_then(|keyword| code.strip_prefix(keyword)) {
        // Lua closes a callback with `end)`, and Scala may name what ends, as in `end Cart`.
        let names_what_ends = rules.indented_blocks && after_keyword.starts_with(' ');
        return names_what_ends || !after_keyword.contains(char::is_alphanumeric);
    }
    if !code.starts_with(['}', ')']) {
        return false;
    }
    source.has_name_after_body() || !code.contains(char::is_alphanumeric)
}

fn without_comment(line: &str) -> &str {
    for marker in COMMENT_MARKERS {
        if let Some((code, _)) = line.split_once(marker) {
            return code.trim_end();
        }
    }
    line
}

/// If the rule fits the node, records which definitions it shows or hides: those that it names, or else those after it.
pub(super) fn record_access(walk: &mut TreeWalk<'_>, rule: &AccessRule, node: SourceNode<'_, '_>) {
    let scope = walk.scopes.current();
    if scope.is_local || !node.meets(&rule.when) {
        return;
    }
    let Some(names) = &rule.names else {
        walk.scopes.set_hides_members(rule.hides);
        return;
    };
    for found in names.all(node) {
        let written = walk.text_of(found);
        let name = written.strip_prefix(&rule.name_prefix).unwrap_or(written);
        walk.definitions.named_access.insert(ScopedName { parent: scope.definition, name }, !rule.hides);
    }
}

/// Shows or hides the definitions that statements such as `export { a }` name. Such a statement may stand before or
/// after its definitions, so this is done after the walk.
pub(super) fn apply_named_access(outline: &mut Outline, state: &DefinitionState<'_>) {
    if state.named_access.is_empty() {
        return;
    }
    for id in LocalId::all(outline.definitions.len()) {
        let definition = outline.definition(id);
        let name = ScopedName { parent: definition.parent, name: outline.str(definition.name) };
        if let Some(&is_visible) = state.named_access.get(&name) {
            outline.definitions[id.index()].set_visible(is_visible);
        }
    }
}
