//! Divides a file of markup into blocks, and finds the code in each: a Vue, Svelte or Astro component, or an HTML page.
//!
//! A script is code as it stands. The expressions of a template are copied into a [`Program`] of JavaScript, with just
//! enough around them to make it valid and to give a loop's variables their scope. So one parser and one set of rules
//! serve both, and `parse/blocks.rs` only has to lead each position back to the file.
//!
//! The `scanner` reads what the four dialects share, and `vue`, `pug`, `svelte`, `astro` and `page` read the rest. It
//! never fails: what it cannot read is text. tree-sitter's grammars for these dialects would be four more parsers, and
//! they leave every expression as text, so all but the reading of tags would still be needed. A tokenizer of standard
//! HTML takes the `>` in `on:click={() => save()}` for the end of the tag.

mod astro;
mod code;
mod names;
mod page;
mod program;
mod pug;
mod scanner;
mod svelte;
mod tag;
mod vue;

pub(crate) use self::names::{camel_case, component_name, directive_name, implied_words, pascal_case};
pub(super) use self::page::{has_script, has_server_tag, without_server_tags};
pub(super) use self::program::Program;
use self::scanner::Scanner;
use super::region::RegionKind;
use crate::base::span::ByteSpan;

/// A language of markup that holds scripts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Dialect {
    Astro,
    Html,
    Svelte,
    Vue,
}

/// What a scan finds in a file. Each list is in the order of the text.
#[derive(Default)]
pub(super) struct Document {
    /// They do not overlap.
    pub blocks: Vec<Block>,
    /// The comments of the markup, such as `<!-- this -->`.
    pub comments: Vec<ByteSpan>,
    /// The elements, expressions and lines of text that are the first on their lines.
    pub line_starters: Vec<LineStarter>,
    pub names: Vec<MarkupName>,
    /// Whether a script says that it is written in JSX or TSX.
    pub has_jsx: bool,
    /// Whether it has Vue's `<script setup>`.
    pub has_setup_script: bool,
}

/// A script, a style sheet or a template with the tags around it, or a run of markup between those.
pub(super) struct Block {
    pub kind: RegionKind,
    /// The opening tag. For a run of markup, it is the empty span at its start.
    pub opening: ByteSpan,
    /// The closing tag. If there is none, it is the empty span at the block's end.
    pub closing: ByteSpan,
    /// The number of elements that it stands in.
    pub depth: usize,
    /// Whether it opens or closes an element that goes on outside it, as markup does around a script in `<svelte:head>`.
    pub has_unpaired_tag: bool,
    /// The path in its `src` attribute.
    pub link: Option<Link>,
    /// Its expressions. A script is all code, and the scan leaves this empty for it.
    pub code: Program,
}

impl Block {
    pub fn inside(&self) -> ByteSpan {
        ByteSpan::new(self.opening.end, self.closing.start)
    }

    pub fn whole(&self) -> ByteSpan {
        ByteSpan::new(self.opening.start, self.closing.end)
    }
}

pub(super) struct Link {
    pub path: ByteSpan,
    /// Whether it is a script of a page that is no module, and so shares all its names with the page.
    pub is_classic_script: bool,
}

pub(super) struct LineStarter {
    pub byte: u32,
    /// The number of elements that it stands in.
    pub depth: usize,
}

/// A name that markup spells in another way than code does.
pub(super) struct MarkupName {
    pub bytes: ByteSpan,
    pub kind: MarkupNameKind,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum MarkupNameKind {
    /// `price-tag` means `PriceTag`.
    Tag,
    /// `v-focus` means `vFocus`.
    Directive,
    /// In `:unit-price` with no value, it means `unitPrice`.
    Shorthand,
    /// In `ref="input"`, it means the script's `input` if there is one.
    TemplateRef,
    /// `svelte:self` means the component that it stands in.
    OwnComponent,
}

pub(super) fn scan(dialect: Dialect, text: &str) -> Document {
    let mut scanner = Scanner::new(dialect, text);
    match dialect {
        Dialect::Vue => vue::read_blocks(&mut scanner),
        Dialect::Astro => {
            astro::read_front_matter(&mut scanner);
            scanner.read_markup();
        }
        Dialect::Html | Dialect::Svelte => scanner.read_markup(),
    }
    scanner.finish()
}
