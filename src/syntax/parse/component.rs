//! Records the component that a Vue, Svelte or Astro file is, and a section for each of its blocks but the scripts.
//!
//! The grammar's facts tell its props: `prop` has the name of each, and `props` the code that declares them.

use typed_arena::Arena;

use super::blocks::OUTSIDE_TREE;
use super::definitions::DefinitionSource;
use super::parser::PastLimit;
use super::scopes::WalkScope;
use super::spellings;
use super::walk::TreeWalk;
use crate::base::id::{Id, LocalId};
use crate::base::span::{ByteSpan, LineSpan, StringSpan};
use crate::syntax::markup::{Block, Dialect, Document, component_name};
use crate::syntax::{Component, Definition, Kind, Outline, RegionKind};

/// A signature names at most this many props.
const MOST_PROPS: usize = 12;
/// Declarations of props that are further apart than this many lines are not shown as one.
const LONGEST_GAP_IN_PROPS: u32 = 6;

/// Adds the component, as the parent of all that the walk goes on to define.
pub(super) fn open(walk: &mut TreeWalk<'_>, document: &Document, path: &str) -> Result<(), PastLimit> {
    let name = walk.outline.add_string(&component_name(path));
    let start = document.blocks.first().map_or(0, |block| block.opening.start);
    let mut definition = Definition { lines: walk.outline.lines(), ..outside_script(walk, Kind::Class, name, start) };
    definition.set_visible(true);
    let signature_lines = LineSpan::line(definition.name_line);
    let id = add(walk, definition);
    walk.outline.component = Some(Component { definition: id, signature_lines });
    walk.scopes.open(WalkScope { definition: Some(id), ..WalkScope::default() }, OUTSIDE_TREE)
}

/// A block of one line is not worth a section.
pub(super) fn add_section(walk: &mut TreeWalk<'_>, block: &Block) {
    let lines = walk.text.lines_of(block.whole());
    if block.kind == RegionKind::Script || lines.len() == 1 {
        return;
    }
    let words: Vec<&str> = walk.text.slice(block.opening).split_whitespace().collect();
    let tag = words.first().map_or("template", |first| first.trim_matches(['<', '>']));
    let name = walk.outline.add_string(tag);
    let section = Definition {
        signature: if words.is_empty() { name } else { walk.outline.add_string(&words.join(" ")) },
        lines,
        header: walk.text.lines_of(block.opening),
        // Folding would leave the other tag of the pair alone.
        body: if block.has_unpaired_tag { ByteSpan::default() } else { block.inside() },
        ..outside_script(walk, Kind::Section, name, block.opening.start)
    };
    add(walk, section);
}

/// A definition that starts at this byte and has no lines yet. Its signature is its name.
fn outside_script(walk: &TreeWalk<'_>, kind: Kind, name: StringSpan, start: u32) -> Definition {
    Definition {
        kind,
        is_tool: false,
        is_visible: false,
        has_footer: false,
        parent: walk.scopes.current().definition,
        name,
        signature: name,
        owner: StringSpan::default(),
        signature_tokens: 0,
        name_byte: start,
        name_line: walk.text.line_of(start),
        lines: LineSpan::default(),
        header: LineSpan::default(),
        body: ByteSpan::default(),
        docstring: ByteSpan::default(),
    }
}

fn add(walk: &mut TreeWalk<'_>, definition: Definition) -> LocalId {
    let nothing = ByteSpan::default();
    walk.definitions.sources.push(DefinitionSource { whole: nothing, name: nothing, body: nothing });
    walk.outline.add_definition(definition)
}

/// Whether a Vue component is written as an object of options, whose methods are what its template can name.
pub(super) fn has_options(document: &Document) -> bool {
    !document.has_setup_script && document.blocks.iter().any(|block| block.kind == RegionKind::Script)
}

/// Does what needs all the blocks, since a script may come after the template that uses it.
pub(super) fn close<'a>(walk: &mut TreeWalk<'a>, document: &Document, dialect: Dialect, words: &'a Arena<String>) {
    lift_imports(&mut walk.outline);
    spellings::respell(walk, document, dialect, words);

    let outline = &mut walk.outline;
    let Some(mut component) = outline.component else { return };
    component.signature_lines = lines_of_props(outline).unwrap_or(component.signature_lines);
    let signature = signature(outline, component.definition);
    outline.definitions[component.definition.index()].signature = outline.add_string(&signature);
    outline.component = Some(component);
    // The default export is the component, whatever its script says.
    let facts = std::mem::take(&mut outline.facts);
    outline.facts = facts.into_iter().filter(|fact| outline.str(fact.key) == "renamed").collect();
}

/// Makes the scripts' imports those of the file. So is that of `const Chart = defineAsyncComponent(() => import(…))`.
fn lift_imports(outline: &mut Outline) {
    for position in 0..outline.imports.len() {
        let import = &outline.imports[position];
        if outline.is_component(import.scope) || outline.str(import.form) == "lazy" {
            outline.imports[position].scope = None;
        }
    }
}

/// Such as `<PriceTag amount currency>`.
fn signature(outline: &Outline, component: LocalId) -> String {
    let mut words = vec![outline.str(outline.definition(component).name)];
    for prop in outline.facts("prop") {
        let name = prop.text.trim_matches(['"', '\'']);
        if words[1..].contains(&name) {
            continue;
        }
        if words.len() > MOST_PROPS {
            words.push("…");
            break;
        }
        words.push(name);
    }
    format!("<{}>", words.join(" "))
}

/// The lines of the first declaration of props, and of those that follow it closely.
fn lines_of_props(outline: &Outline) -> Option<LineSpan> {
    let mut lines: Option<LineSpan> = None;
    for declaration in outline.facts("props") {
        let end = declaration.line + declaration.text.lines().count() as u32;
        let so_far = lines.get_or_insert(LineSpan::new(declaration.line, end));
        if declaration.line > so_far.end + LONGEST_GAP_IN_PROPS {
            break;
        }
        so_far.end = so_far.end.max(end);
    }
    lines
}

/// Options such as `data` and `mounted` are members of an exported object, but only the framework calls them.
pub(super) fn hide_options(outline: &mut Outline) {
    for id in LocalId::all(outline.definitions.len()) {
        if outline.is_option(id) {
            outline.definitions[id.index()].set_visible(false);
        }
    }
}
