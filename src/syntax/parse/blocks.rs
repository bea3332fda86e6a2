//! Outlines a file of several languages, from the blocks that `markup` finds in it.
//!
//! Each block's code is parsed by itself, so that an error in one costs no other. The nodes are then moved to their
//! places in the file, and one walk goes through the trees in order. So all the scripts of a file share their names, and
//! its template can use them wherever it stands.

use typed_arena::Arena;

use super::damage::{contain, errors_of};
use super::flat_tree::FlatTree;
use super::grammar::Grammar;
use super::parser::{PastLimit, SyntaxTree, parse};
use super::walk::{Parsed, TreeWalk, finish};
use super::{block_cuts, comment_runs, component};
use crate::base::span::{ByteSpan, LineSpan, StringSpan};
use crate::base::text::Text;
use crate::syntax::markup::{self, Block, Dialect, Document, Program};
use crate::syntax::{Import, Language, Outline, Region, RegionKind};

/// A scope is known by the depth of the node that opens it. This is that of a scope around whole trees.
pub(super) const OUTSIDE_TREE: usize = usize::MAX;

/// The code in a file, for work that needs no outline.
pub(super) struct BlockCode {
    pub grammar: &'static Grammar,
    /// One for each block that has code.
    pub programs: Vec<Program>,
}

impl BlockCode {
    pub fn of(language: &Language, dialect: Dialect, text: &str) -> Self {
        let mut document = markup::scan(dialect, text);
        let grammar = Grammar::of(parser_of(language, &document));
        add_scripts(&mut document, dialect, &grammar.masked(text));
        let programs = document.blocks.into_iter().map(|block| block.code);
        Self { grammar, programs: programs.filter(|program| !program.is_empty()).collect() }
    }
}

pub(in crate::syntax) fn outline_of_blocks(
    language: &Language,
    dialect: Dialect,
    text: &Text,
    path: &str,
) -> Result<Outline, PastLimit> {
    let mut document = markup::scan(dialect, text);
    let parser = parser_of(language, &document);
    let grammar = Grammar::of(parser);
    let mut masked = grammar.masked(text);
    comment_runs::join(&mut masked, text, grammar.line_comment);
    add_scripts(&mut document, dialect, &masked);
    let parsed_blocks = parse_blocks(parser, text, &document)?;

    let embedded_trees = Arena::with_capacity(1);
    let spellings = Arena::new();
    let mut walk = TreeWalk::new(grammar, text, &masked, &embedded_trees);
    let is_component = language.is_component() && !text.is_empty();
    if is_component {
        component::open(&mut walk, &document, path)?;
    }
    let sees_members = dialect == Dialect::Vue && component::has_options(&document);
    for (block, parsed) in document.blocks.iter().zip(&parsed_blocks) {
        add_region(&mut walk.outline, text, block);
        add_link(&mut walk.outline, text, block, dialect);
        if is_component {
            component::add_section(&mut walk, block);
        }
        if let Some(parsed) = parsed {
            visit_block(&mut walk, block, &parsed.tree, sees_members)?;
            walk.outline.damaged.extend(&parsed.damaged);
            walk.outline.in_doubt.extend(&parsed.in_doubt);
        }
    }
    if is_component {
        component::close(&mut walk, &document, dialect, &spellings);
    }
    add_comments(&mut walk, &document, dialect);

    let mut outline = finish(walk, language);
    outline.damaged = ByteSpan::union(outline.damaged);
    outline.in_doubt = LineSpan::union(outline.in_doubt);
    component::hide_options(&mut outline);
    add_text_outside_code(&mut outline, text, &document);
    block_cuts::add(&mut outline, text, &document);
    Ok(outline)
}

/// The language whose parser and rules read a file's code. A component's has the parser of TypeScript, which lacks JSX.
fn parser_of<'a>(language: &'a Language, document: &Document) -> &'a Language {
    let with_jsx = if document.has_jsx { Language::of("script.tsx", "") } else { None };
    with_jsx.unwrap_or(language)
}

/// Gives each script its code, from the text as the parser is to see it.
fn add_scripts(document: &mut Document, dialect: Dialect, masked: &[u8]) {
    for script in document.blocks.iter_mut().filter(|block| block.kind == RegionKind::Script) {
        let inside = script.inside().range();
        if dialect == Dialect::Html {
            script.code.add_piece(inside.start, &markup::without_server_tags(&masked[inside]));
        } else {
            script.code.add_piece(inside.start, &masked[inside]);
        }
    }
}

/// The tree of a block's code, with what its errors have cost. All of it is in terms of the file.
struct ParsedBlock {
    tree: FlatTree,
    damaged: Vec<ByteSpan>,
    in_doubt: Vec<LineSpan>,
}

/// One for each block. It is `None` for a block without code.
fn parse_blocks(parser: &Language, text: &Text, document: &Document) -> Result<Vec<Option<ParsedBlock>>, PastLimit> {
    let mut all = Vec::with_capacity(document.blocks.len());
    for block in &document.blocks {
        let parsed = if block.code.is_empty() { None } else { Some(parse_block(parser, text, block)) };
        // A page is mostly text, and is of use without its code.
        all.push(if parser.is_page() { parsed.and_then(Result::ok) } else { parsed.transpose()? });
    }
    Ok(all)
}

fn parse_block(parser: &Language, text: &Text, block: &Block) -> Result<ParsedBlock, PastLimit> {
    let grammar = Grammar::of(parser);
    let tree = parse(grammar, block.code.code())?;
    let errors = errors_of(tree.root_node(), block.code.code());
    if block.kind == RegionKind::Script && !errors.is_empty() {
        drop(tree);
        return repair_script(parser, text, block);
    }
    let damaged = errors.iter().map(|error| text.bytes_of(text.lines_of(block.code.in_file(error.bytes.range()))));
    let tree = nodes_in_file(grammar, &tree, &block.code);
    Ok(ParsedBlock { tree, damaged: damaged.collect(), in_doubt: Vec::new() })
}

/// Repairs a script as if it were a file. Errors are usual in a page that a server fills in, and put nothing in doubt.
fn repair_script(parser: &Language, text: &Text, block: &Block) -> Result<ParsedBlock, PastLimit> {
    let script = Text::new(text.slice(block.inside()).to_owned());
    let mut masked = block.code.code().to_vec();
    masked.resize(script.len(), b'\n');
    let Parsed { mut tree, outline, .. } = contain(parser, &script, &masked, Parsed::new(parser, &script, &masked)?);

    let in_file = |bytes: ByteSpan| block.code.in_file(bytes.range());
    tree.move_nodes(|bytes| block.code.in_file(bytes));
    let in_doubt = outline.in_doubt.iter().map(|&lines| text.lines_of(in_file(script.bytes_of(lines))));
    let in_doubt = if parser.is_page() { Vec::new() } else { in_doubt.collect() };
    Ok(ParsedBlock { tree, damaged: outline.damaged.into_iter().map(in_file).collect(), in_doubt })
}

/// The nodes of a program's tree, at their places in the file.
pub(super) fn nodes_in_file(grammar: &Grammar, tree: &SyntaxTree, program: &Program) -> FlatTree {
    let mut nodes = FlatTree::new(tree.root_node(), program.code(), grammar);
    nodes.move_nodes(|bytes| program.in_file(bytes));
    nodes
}

/// `sees_members` says whether markup can name the component's methods alone.
fn visit_block<'a>(
    walk: &mut TreeWalk<'a>,
    block: &Block,
    tree: &'a FlatTree,
    sees_members: bool,
) -> Result<(), PastLimit> {
    walk.references.end_group();
    walk.is_in_markup = block.kind != RegionKind::Script;
    if !walk.is_in_markup {
        return walk.visit_below(tree.root(), Vec::new());
    }
    match walk.outline.component {
        Some(own) if sees_members => walk.references.open_definition_scope(OUTSIDE_TREE, own.definition, &walk.outline),
        _ => walk.references.open_scope(OUTSIDE_TREE, false),
    }
    let earlier_imports = walk.outline.imports.len();
    walk.visit_below(tree.root(), Vec::new())?;
    walk.references.close_scope(OUTSIDE_TREE);
    for import in &mut walk.outline.imports[earlier_imports..] {
        import.stands_alone = false;
    }
    Ok(())
}

fn add_region(outline: &mut Outline, text: &Text, block: &Block) {
    if block.opening.is_empty() {
        return;
    }
    let opening = text.lines_of(block.opening);
    let mut closing = text.lines_of(block.closing);
    if block.closing.is_empty() {
        let end = text.lines_of(block.whole()).end;
        closing = LineSpan::new(end, end);
    }
    if opening.end <= closing.start && !block.inside().is_empty() {
        outline.regions.push(Region { kind: block.kind, opening, closing, inside: block.inside() });
    }
}

/// Records a `src` as an import. In a page it has the form `page`, since it is an address and no specifier.
fn add_link(outline: &mut Outline, text: &Text, block: &Block, dialect: Dialect) {
    let Some(link) = &block.link else { return };
    let import = Import {
        module: outline.add_string(text.slice(link.path)),
        name: StringSpan::default(),
        binding: StringSpan::default(),
        form: outline.add_string(if dialect == Dialect::Html { "page" } else { "" }),
        is_glob: link.is_classic_script,
        scope: None,
        statement: text.lines_of(block.opening),
        stands_alone: false,
        is_awaited: false,
        own_line: None,
    };
    outline.imports.push(import);
}

/// In a page, a server may act on any comment of the markup, and on one of a script that has its tags. Those are not
/// recorded, so they are never dropped.
fn add_comments(walk: &mut TreeWalk<'_>, document: &Document, dialect: Dialect) {
    let comments = &mut walk.trivia.comments;
    if dialect == Dialect::Html {
        comments.retain(|&comment| !markup::has_server_tag(walk.text.slice(comment)));
    } else {
        comments.extend(&document.comments);
        comments.sort_unstable();
    }
}

/// All that no parser has seen is like the inside of a string.
fn add_text_outside_code(outline: &mut Outline, text: &Text, document: &Document) {
    let mut start = 0;
    for code in document.blocks.iter().flat_map(|block| block.code.pieces()) {
        outline.opaque.push(ByteSpan::new(start, code.start));
        start = code.end;
    }
    outline.opaque.push(ByteSpan::new(start, text.len() as u32));
    outline.opaque.retain(|bytes| !bytes.is_empty());
    outline.opaque = ByteSpan::union(std::mem::take(&mut outline.opaque));
}
