//! Records imports as they are written. What they point at is the index's business.
//!
//! A statement is a tree of items, as `use a::{b, c::{d, e}}` is. It is flattened into one [`Import`] for each leaf,
//! and each item on the way down adds to or overrides what the items above it have said.

use super::flat_tree::Node;
use super::grammar::{Grammar, NodeRole};
use super::node::SourceNode;
use super::walk::TreeWalk;
use crate::base::span::{ByteSpan, LineSpan};
use crate::base::text::{Margins, Text};
use crate::syntax::rules::{BoundSegment, ImportRule, LeafText};
use crate::syntax::{Import, Rules};

/// Items are flattened by recursion, which stops at this depth.
const MOST_NESTED_LISTS: usize = 32;
/// A declaration of more bytes than this around a `require` holds other things too.
const LONGEST_WRAPPER: usize = 2_000;
const QUOTES: [char; 3] = ['"', '\'', '`'];

/// What the rules from a statement down to one of its items have found.
#[derive(Clone, Default)]
struct ImportParts<'a> {
    module: String,
    name: &'a str,
    alias: &'a str,
    form: &'a str,
    is_glob: bool,
    leaf: LeafText,
    binds: Option<BoundSegment>,
    /// How many rules have been applied.
    depth: usize,
}

/// An item that has no items of its own.
struct ImportLeaf<'a, 'tree> {
    parts: ImportParts<'a>,
    node: SourceNode<'a, 'tree>,
}

/// A module, and a name in it that is empty if the module itself is meant.
#[derive(Clone, Copy)]
struct ImportedName<'a> {
    module: &'a str,
    name: &'a str,
}

/// Records each name that a statement imports.
pub(super) fn record(walk: &mut TreeWalk<'_>, rule: &'static ImportRule, statement: SourceNode<'_, '_>) {
    let rules = walk.grammar.rules;
    let mut leaves = Vec::new();
    if rule.is_flat {
        flatten_paths(walk.grammar, rule, statement, &mut leaves);
    } else {
        flatten(rules, rule, statement, ImportParts::default(), &mut leaves);
    }

    let whole = with_wrappers(walk, statement);
    let start = whole.node.start_byte();
    let bytes = ByteSpan::from(start..start + whole.text().trim_end().len());
    let lines = walk.text.lines_of(bytes);
    let is_awaited = holds_await(walk, whole.node);
    // When a part of a split file repeats an import, it does not repeat the header of a closure around it, and an
    // `await` does not parse without that header.
    let needs_closure = is_awaited && is_in_closure(walk, statement);
    let stands_alone = has_lines_to_itself(walk.text, bytes) && !needs_closure;

    for ImportLeaf { mut parts, node } in leaves {
        parts.move_leaf_into_module(rules);
        let imported = parts.imported_name(rules);
        let binding = parts.binding(imported, rules);
        if rules.imports_methods {
            walk.references.note_imported_method(binding);
        }
        let import = Import {
            module: walk.outline.add_string(imported.module),
            name: walk.outline.add_string(imported.name),
            binding: walk.outline.add_string(binding),
            form: walk.outline.add_string(parts.form),
            is_glob: parts.is_glob,
            scope: walk.scopes.current().definition,
            statement: lines,
            stands_alone,
            is_awaited,
            own_line: own_line(walk.text, node, lines),
        };
        walk.outline.imports.push(import);
    }
}

/// Applies a rule to its node, and adds the leaves at or below that node to the list.
fn flatten<'a, 'tree>(
    rules: &'static Rules,
    rule: &'static ImportRule,
    node: SourceNode<'a, 'tree>,
    mut parts: ImportParts<'a>,
    leaves: &mut Vec<ImportLeaf<'a, 'tree>>,
) {
    parts.apply(rule, node, rules);
    let items = match &rule.items {
        Some(items) if parts.depth < MOST_NESTED_LISTS => items.all(node),
        _ => Vec::new(),
    };
    if items.is_empty() {
        leaves.push(ImportLeaf { parts, node });
        return;
    }
    for item in items {
        match rule_for_item(rules, item) {
            Some(item_rule) => flatten(rules, item_rule, item, parts.clone(), leaves),
            // An item that no rule fits is a name.
            None => leaves.push(ImportLeaf { parts: ImportParts { name: item.text(), ..parts.clone() }, node: item }),
        }
    }
}

/// Adds the leaves of a statement whose paths have no nodes of their own.
fn flatten_paths<'a, 'tree>(
    grammar: &Grammar,
    rule: &'static ImportRule,
    statement: SourceNode<'a, 'tree>,
    leaves: &mut Vec<ImportLeaf<'a, 'tree>>,
) {
    let rules = grammar.rules;
    let children: Vec<_> = statement.node.children().map(|child| statement.descendant(child)).collect();
    for path in children.split(|child| child.text() == ",") {
        let mut parts = ImportParts::default();
        parts.apply(rule, statement, rules);
        for name in path.iter().filter(|child| grammar.role_of(child.node) == NodeRole::Identifier) {
            parts.append_to_module(name.text(), rules);
        }
        match path.iter().find_map(|&item| Some((item, rule_for_item(rules, item)?))) {
            Some((item, item_rule)) => flatten(rules, item_rule, item, parts, leaves),
            None => leaves.push(ImportLeaf { parts, node: statement }),
        }
    }
}

fn rule_for_item(rules: &'static Rules, item: SourceNode<'_, '_>) -> Option<&'static ImportRule> {
    rules.import_items.iter().find(|rule| rule.node.contains(item.node) && item.meets(&rule.when))
}

impl<'a> ImportParts<'a> {
    /// Takes in whatever a rule says about its node, and keeps the rest.
    fn apply(&mut self, rule: &'static ImportRule, node: SourceNode<'a, '_>, rules: &Rules) {
        if let Some(module) = node.find(&rule.module) {
            self.append_to_module(module.text(), rules);
        }
        if let Some(name) = node.find(&rule.name) {
            // The colon of Elixir's `only: [total: 1]` is part of the name's node.
            self.name = name.text().trim_end().trim_end_matches(':');
        } else if let Some(implied_name) = &rule.implied_name {
            self.name = implied_name;
        }
        if let Some(alias) = node.find(&rule.alias) {
            self.alias = alias.text();
        }
        if let Some(form) = &rule.form {
            self.form = form;
        }
        self.is_glob |= rule.glob;
        self.leaf = rule.leaf.unwrap_or(self.leaf);
        self.binds = rule.binds.or(self.binds);
        self.depth += 1;
    }

    /// Appends a string without its quotes, or a path without the spaces and line breaks in it.
    fn append_to_module(&mut self, written: &str, rules: &Rules) {
        if !self.module.is_empty() {
            self.module.push_str(module_separator(rules));
        }
        match written.strip_prefix(QUOTES) {
            Some(quoted) => self.module.push_str(quoted.trim_end_matches(QUOTES)),
            None => self.module.extend(written.split_whitespace()),
        }
    }

    /// `flatten` stores a leaf's text as its name. Where the rule says that the text is a module or a path, as
    /// `os.path` is in `import os.path`, this moves it to the end of the module.
    fn move_leaf_into_module(&mut self, rules: &Rules) {
        if self.leaf != LeafText::Name && !self.name.is_empty() {
            self.append_to_module(self.name, rules);
            self.name = "";
        }
    }

    /// The module and the name that a leaf imports. Where its text is a path such as `a::b::c`, the last segment is the
    /// name and the rest is the module.
    fn imported_name(&self, rules: &Rules) -> ImportedName<'_> {
        if self.leaf != LeafText::Path || self.is_glob {
            return ImportedName { module: &self.module, name: self.name };
        }
        let path = without_trailing_self(&self.module, rules);
        match path.rsplit_once(module_separator(rules)) {
            Some((module, name)) => ImportedName { module, name },
            None => ImportedName { module: "", name: path },
        }
    }

    /// The name by which the importing file knows what it imports. It is empty if there is none.
    fn binding<'s>(&'s self, imported: ImportedName<'s>, rules: &Rules) -> &'s str {
        if !self.alias.is_empty() {
            return self.alias;
        }
        if !imported.name.is_empty() || self.is_glob {
            return imported.name;
        }
        let module = imported.module;
        let segment = match self.binds {
            Some(BoundSegment::First) => module.split(module_separator(rules)).next(),
            Some(BoundSegment::Last) => module.rsplit(['/', '.', ':', '\\']).next(),
            Some(BoundSegment::Unversioned) => module.rsplit(['/', '.', '-']).find(|segment| !is_version(segment)),
            None => return "",
        };
        segment.unwrap_or(module)
    }
}

fn module_separator(rules: &Rules) -> &str {
    rules.separators.first().map_or(".", String::as_str)
}

/// `use a::b::{self}` imports `a::b`.
fn without_trailing_self<'a>(path: &'a str, rules: &Rules) -> &'a str {
    for word in &rules.selves {
        if let Some(before_word) = path.strip_suffix(word.as_str())
            && let Some(shorter) = before_word.strip_suffix(module_separator(rules))
        {
            return shorter;
        }
    }
    path
}

/// Whether a segment of a module is a major version, such as `v2`.
fn is_version(segment: &str) -> bool {
    segment.strip_prefix('v').is_some_and(|number| number.parse::<u8>().is_ok())
}

/// The outermost wrapper of a statement, such as the `const` declaration around a `require`, or else the statement.
fn with_wrappers<'a, 'tree>(walk: &TreeWalk<'_>, statement: SourceNode<'a, 'tree>) -> SourceNode<'a, 'tree> {
    let mut whole = statement;
    while let Some(parent) = whole.parent()
        && walk.grammar.role_of(parent.node) == NodeRole::Wrapper
        && parent.node.byte_range().len() <= LONGEST_WRAPPER
    {
        whole = parent;
    }
    whole
}

/// Whether nothing but a semicolon and a comment shares the lines of these bytes.
fn has_lines_to_itself(text: &Text, bytes: ByteSpan) -> bool {
    let Margins { before, after } = text.around(bytes);
    let after = after.trim_start_matches([';', ' ', '\t']);
    let ends_line = after.is_empty() || after.starts_with(['\n', '#', '/']) || after.starts_with("--");
    before.trim_ascii_end().is_empty() && ends_line
}

/// The line of an item, if it is neither the first nor the last of its statement and holds only that item and a comma.
fn own_line(text: &Text, item: SourceNode<'_, '_>, statement: LineSpan) -> Option<u32> {
    let line = text.line_of(item.node.start_byte() as u32);
    let is_inner_line = statement.start < line && line + 1 < statement.end;
    if is_inner_line && text.line(line).trim().trim_end_matches(',') == item.text() { Some(line) } else { None }
}

/// An `await` at the top level does not count, because it parses there without a function around it.
fn holds_await(walk: &TreeWalk<'_>, statement: Node<'_>) -> bool {
    if !walk.scopes.current().is_local || walk.grammar.rules.awaits.is_empty() {
        return false;
    }
    statement.descendants().any(|node| walk.grammar.role_of(node) == NodeRole::Await)
}

/// Whether a function without a name stands between a statement and the definition that holds it.
fn is_in_closure(walk: &TreeWalk<'_>, statement: SourceNode<'_, '_>) -> bool {
    let body_start = match walk.scopes.current().definition {
        Some(id) => walk.outline.definition(id).body.start as usize,
        None => 0,
    };
    let mut inside_body = statement.ancestors.iter().filter(|node| node.start_byte() >= body_start);
    inside_body.any(|&node| walk.grammar.role_of(node) == NodeRole::Closure)
}
