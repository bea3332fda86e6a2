//! Divides a file into search units, which are the pieces that a search can find.
//!
//! Each line is first assigned to one definition, or to none. A function's lines then make one unit, with whatever is
//! nested in it. Every other run of lines is cut into passages of a bounded size.

use std::cmp::Reverse;

use rkyv::{Archive, Deserialize, Serialize};

use super::terms::{Term, name_term};
use crate::base::id::{Id, LocalId, id_type};
use crate::base::span::LineSpan;
use crate::base::text::Text;
use crate::syntax::{Definition, Kind, Outline};

/// A passage is cut before it passes this many tokens. Only a single line can be longer.
const MAX_PASSAGE_TOKENS: u32 = 400;
/// A cut that leaves a passage of no more tokens than this is made only if there is no other.
const SHORT_PASSAGE_TOKENS: u32 = MAX_PASSAGE_TOKENS / 4;
/// A key with its value, or a rule of a style sheet, is one unit if it has at most this many tokens. So one operation of
/// an OpenAPI file is found whole.
const MAX_BLOCK_TOKENS: u32 = 800;
/// A shorter key or rule than this shares a passage with its neighbours.
const MIN_BLOCK_TOKENS: u32 = 60;
/// A function of more tokens than this that holds other definitions is a wrapper, and is divided like a module.
const WRAPPER_TOKENS: u32 = 4000;

id_type!(
    /// A search unit's position in its file.
    pub(crate) UnitId
);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Archive, Serialize, Deserialize)]
pub(crate) enum UnitKind {
    /// A whole function or macro.
    Function,
    /// A type, a variable, the fields of a class, or some lines outside any definition.
    Passage,
    /// A passage that is mostly imports. A change may need it, but it is never a result of a search.
    Imports,
}

#[derive(Clone, Copy, Debug, Archive, Serialize, Deserialize)]
pub(crate) struct SearchUnit {
    pub kind: UnitKind,
    /// The definition that it is, or is a passage of.
    pub definition: Option<LocalId>,
    pub lines: LineSpan,
    /// The name of its definition, if the name stands on its lines.
    pub name: Option<Term>,
    /// The name of the class or type that it is part of.
    pub owner: Option<Term>,
    /// Whether it is in a module of tests inside a source file.
    pub is_in_test_module: bool,
    /// Whether its definition's name stands on its lines.
    pub holds_name: bool,
    pub tokens: u32,
    /// Its tokens, less those of its documentation.
    pub code_tokens: u32,
    /// Its length in terms, with every repeat counted. This is set when its postings are made.
    pub term_count: u32,
    /// How many different terms its name has. This too is set when its postings are made.
    pub name_term_count: u16,
}

impl SearchUnit {
    fn new(outline: &Outline, text: &Text, kind: UnitKind, definition: Option<LocalId>, lines: LineSpan) -> Self {
        let mut holds_name = false;
        let mut name = None;
        let mut documentation_tokens = 0;
        if let Some(id) = definition {
            let definition = outline.definition(id);
            holds_name = lines.contains(definition.name_line);
            if holds_name {
                name = name_term(outline.str(definition.name));
            }
            documentation_tokens = documentation_tokens_within(outline, text, definition, lines);
        }
        Self {
            kind,
            definition,
            lines,
            name,
            owner: owner_name(outline, definition).and_then(name_term),
            is_in_test_module: outline.lineage(definition).any(|id| is_test_module(outline, outline.definition(id))),
            holds_name,
            tokens: outline.tokens(lines),
            code_tokens: outline.tokens(lines).saturating_sub(documentation_tokens),
            term_count: 0,
            name_term_count: 0,
        }
    }
}

/// The name of the innermost class or type that a definition is, stands in, or is declared to belong to.
fn owner_name(outline: &Outline, definition: Option<LocalId>) -> Option<&str> {
    for id in outline.lineage(definition) {
        let enclosing = outline.definition(id);
        if matches!(enclosing.kind, Kind::Class | Kind::Type | Kind::Extension) {
            return Some(outline.str(enclosing.name));
        }
        if !enclosing.owner.is_empty() {
            return Some(outline.str(enclosing.owner));
        }
    }
    None
}

fn is_test_module(outline: &Outline, definition: &Definition) -> bool {
    definition.kind == Kind::Module && matches!(outline.str(definition.name), "test" | "tests")
}

/// The tokens on these lines that are the definition's docstring, or the comments and decorators above its signature.
fn documentation_tokens_within(outline: &Outline, text: &Text, definition: &Definition, lines: LineSpan) -> u32 {
    let above_signature = LineSpan::new(definition.lines.start, definition.header.start);
    let mut tokens = outline.tokens(above_signature.intersection(lines));
    if !definition.docstring.is_empty() {
        tokens += outline.tokens(text.lines_of(definition.docstring).intersection(lines));
    }
    tokens
}

/// A file's units, in order. They do not overlap, and only blank lines are in none.
pub(super) fn divide_into_units(outline: &Outline, text: &Text) -> Vec<SearchUnit> {
    let imports = LineSpan::union(outline.imports.iter().map(|import| import.statement).collect());
    let mut units = Vec::new();
    let mut run_start = 0;
    let mut keys_above_start = None;
    for run in definition_of_each_line(outline).chunk_by(|a, b| a == b) {
        let definition = run[0];
        let own_start = run_start;
        run_start += run.len() as u32;
        // A key alone is not worth finding, so it goes with the first of the keys in it.
        if definition.is_some_and(|id| is_block(outline, id) && outline.definition(id).header.end == run_start) {
            keys_above_start.get_or_insert(own_start);
            continue;
        }
        let lines = LineSpan::new(keys_above_start.take().unwrap_or(own_start), run_start);

        if definition.is_some_and(|id| is_whole_block(outline, id)) {
            units.push(SearchUnit::new(outline, text, UnitKind::Passage, definition, lines));
            continue;
        }
        if definition.is_some_and(|id| is_one_unit(outline, id)) {
            units.push(SearchUnit::new(outline, text, UnitKind::Function, definition, lines));
            continue;
        }
        for passage in passages(outline, text, lines) {
            let kind = if is_mostly_imports(passage, &imports) { UnitKind::Imports } else { UnitKind::Passage };
            units.push(SearchUnit::new(outline, text, kind, definition, passage));
        }
    }
    units
}

/// Assigns each line to the innermost definition that gets units of its own. Fields get none, and neither does a
/// definition that is nested in a function or that starts on the line of another's name.
fn definition_of_each_line(outline: &Outline) -> Vec<Option<LocalId>> {
    let mut by_line = vec![None; outline.lines().end as usize];
    let mut first_free_line = 0;
    // A parent comes before its members, so the members overwrite its claim to their lines.
    for (id, definition) in outline.definitions_with_ids() {
        if definition.lines.start < first_free_line || is_field(outline, definition) {
            continue;
        }
        if !is_block(outline, id) || is_worth_own_units(outline, definition) {
            by_line[definition.lines.range()].fill(Some(id));
        }
        let is_whole = is_one_unit(outline, id) || is_whole_block(outline, id);
        first_free_line = if is_whole { definition.lines.end } else { definition.name_line + 1 };
    }
    by_line
}

/// Whether a definition is a key of YAML, JSON or TOML, or a rule or another block of a declarative language.
fn is_block(outline: &Outline, id: LocalId) -> bool {
    outline.definition(id).kind == Kind::Section && (outline.has_keys || outline.is_declarative())
}

fn is_whole_block(outline: &Outline, id: LocalId) -> bool {
    is_block(outline, id) && outline.tokens(outline.definition(id).lines) <= MAX_BLOCK_TOKENS
}

/// A file that is no longer than a passage is found whole.
fn is_worth_own_units(outline: &Outline, block: &Definition) -> bool {
    let is_long = block.header.end < block.lines.end && outline.tokens(block.lines) >= MIN_BLOCK_TOKENS;
    is_long && !block.name.is_empty() && outline.tokens(outline.lines()) > MAX_PASSAGE_TOKENS
}

fn is_field(outline: &Outline, definition: &Definition) -> bool {
    definition.kind == Kind::Variable
        && definition.parent.is_some_and(|parent| outline.definition(parent).kind != Kind::Module)
}

/// Whether a definition is searched whole, with all that is nested in it.
fn is_one_unit(outline: &Outline, id: LocalId) -> bool {
    let definition = outline.definition(id);
    if !matches!(definition.kind, Kind::Function | Kind::Macro) {
        return false;
    }
    let has_members = outline.definitions.get(id.index() + 1).is_some_and(|next| next.parent == Some(id));
    let is_wrapper = has_members && outline.tokens(definition.lines) > WRAPPER_TOKENS;
    !is_wrapper
}

/// Whether over half of the lines are in `imports`, which must be in order and apart.
fn is_mostly_imports(lines: LineSpan, imports: &[LineSpan]) -> bool {
    let import_lines = (lines.start..lines.end).filter(|&line| LineSpan::line(line).first_overlap(imports).is_some());
    2 * import_lines.count() > lines.range().len()
}

/// Cuts some lines into passages, where that does the least harm to their syntax.
pub(crate) fn passages(outline: &Outline, text: &Text, mut lines: LineSpan) -> impl Iterator<Item = LineSpan> {
    std::iter::from_fn(move || take_passage(outline, text, &mut lines))
}

/// Takes a passage off the front of `remaining`, and gives it without blank lines at either end.
fn take_passage(outline: &Outline, text: &Text, remaining: &mut LineSpan) -> Option<LineSpan> {
    let start = (remaining.start..remaining.end).find(|&line| !text.is_blank_line(line))?;
    let cut = best_cut(outline, text, LineSpan::new(start, remaining.end));
    remaining.start = cut;
    let last = (start..cut).rfind(|&line| !text.is_blank_line(line))?;
    Some(LineSpan::new(start, last + 1))
}

/// How good it is to end a passage above some line. The greater is the better, and the first field counts most.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct CutQuality {
    is_long_enough: bool,
    harm_to_syntax: Reverse<u8>,
    follows_blank_line: bool,
}

/// The line above which the first passage of these lines ends. Of equally good cuts, it is the last.
fn best_cut(outline: &Outline, text: &Text, lines: LineSpan) -> u32 {
    if outline.tokens(lines) <= MAX_PASSAGE_TOKENS {
        return lines.end;
    }
    let after_first_line = lines.start + 1;
    (after_first_line..lines.end)
        .take_while(|&cut| outline.tokens(LineSpan::new(lines.start, cut)) <= MAX_PASSAGE_TOKENS)
        .max_by_key(|&cut| cut_quality(outline, text, LineSpan::new(lines.start, cut)))
        .unwrap_or(after_first_line)
}

fn cut_quality(outline: &Outline, text: &Text, passage: LineSpan) -> CutQuality {
    CutQuality {
        is_long_enough: outline.tokens(passage) > SHORT_PASSAGE_TOKENS,
        harm_to_syntax: Reverse(outline.cut_costs[passage.end as usize]),
        follows_blank_line: text.is_blank_line(passage.end - 1),
    }
}
