//! The languages of `grammars/`, and which one a file is in.
//!
//! The build script writes the table. It leaves each language's rules as text, which is read when a file first needs
//! it.

use std::sync::OnceLock;

use super::markup::{Dialect, has_script};
use super::parse::ParserFn;
use super::rules::Rules;
use super::scan::ScannerFn;
use crate::base::paths::name_of;

/// A language that codebale parses.
pub struct Language {
    /// Its folder in `grammars/`, which is also its tag on a Markdown fence.
    pub id: &'static str,
    /// Its name for people.
    pub name: &'static str,
    /// Which of its definitions count as tools.
    pub tools: &'static str,
    /// The file extensions that it takes.
    pub extensions: &'static [&'static str],
    index: usize,
    /// Whole names of files that it takes, such as `Rakefile`.
    file_names: &'static [&'static str],
    /// Programs whose name on a `#!` line gives it a file that has no extension.
    interpreters: &'static [&'static str],
    /// Starts of lines that claim a file whose extension another language has too. For example, a `.h` file is C unless
    /// one of its lines starts with a hint of C++, such as `namespace `.
    hints: &'static [&'static str],
    /// The name of the resolver in `index/resolve` that finds what its imports refer to.
    pub(crate) resolver: &'static str,
    pub(crate) line_comment: &'static str,
    /// The markup that its files are written in, if they are. The parser and the rules are then those of its scripts.
    pub(super) markup: Option<Dialect>,
    pub(super) parser: Parser,
    /// The `[rules]` of its `grammar.toml`, with those that it inherits, and with its named selectors written out.
    rules_toml: &'static str,
}

/// What reads a language.
#[derive(Clone, Copy)]
#[allow(dead_code, reason = "a build may have the languages of only one kind")]
pub(super) enum Parser {
    TreeSitter(ParserFn),
    /// One of the functions in `scan`.
    Scanner(ScannerFn),
}

const XML_OPENERS: [&str; 2] = ["<?xml", "<!DOCTYPE"];

/// Every language of this build.
pub const LANGUAGES: &[Language] = include!(concat!(env!("OUT_DIR"), "/languages.rs"));

impl Language {
    /// The language of a file, by its name or else its `#!` line. An HTML page without a script is in none.
    pub fn of(path: &str, text: &str) -> Option<&'static Self> {
        let mut candidates = Self::candidates(path, text);
        // A shared extension goes to the first language, unless a later one finds a hint in the text.
        let first = candidates.next()?;
        let hinted = candidates.find(|language| language.finds_hint_in(text));
        Some(hinted.unwrap_or(first))
    }

    /// As [`Self::of`], but with no search for hints. So it may give another language of the same family.
    pub(crate) fn without_hints(path: &str, text: &str) -> Option<&'static Self> {
        Self::candidates(path, text).next()
    }

    fn candidates<'a>(path: &'a str, text: &'a str) -> impl Iterator<Item = &'static Self> + 'a {
        let name = name_of(path);
        let clue = NameClue::of(name, text);
        LANGUAGES.iter().filter(move |language| language.takes(name, clue) && language.could_read(text))
    }

    fn could_read(&self, text: &str) -> bool {
        if self.is_page() {
            return has_script(text);
        }
        // Some XML has the extension of code, as Qt's `.ts` and Tiled's `.tsx` do. Only a template can start as XML.
        let is_xml = XML_OPENERS.iter().any(|opener| text.trim_ascii_start().starts_with(opener));
        !is_xml || self.is_component() || !self.rules().code_opener.is_empty()
    }

    /// Whether it is HTML, whose files are text with some code in it.
    pub(crate) fn is_page(&self) -> bool {
        self.markup == Some(Dialect::Html)
    }

    /// Whether each of its files is a component.
    pub(crate) fn is_component(&self) -> bool {
        self.markup.is_some() && !self.is_page()
    }

    fn takes(&self, file_name: &str, clue: NameClue<'_>) -> bool {
        if self.file_names.contains(&file_name) {
            return true;
        }
        match clue {
            NameClue::Extension(extension) => self.extensions.iter().any(|own| own.eq_ignore_ascii_case(extension)),
            NameClue::Interpreter(program) => self.interpreters.contains(&program),
            NameClue::Absent => false,
        }
    }

    fn finds_hint_in(&self, text: &str) -> bool {
        !self.hints.is_empty() && text.lines().any(|line| self.is_hint(line))
    }

    fn is_hint(&self, line: &str) -> bool {
        let code = line.trim_ascii_start();
        self.hints.iter().any(|hint| code.starts_with(hint))
    }

    /// Its scanner, if it has that in place of a tree-sitter grammar.
    pub(super) fn scanner(&self) -> Option<ScannerFn> {
        match self.parser {
            Parser::Scanner(scanner) => Some(scanner),
            Parser::TreeSitter(_) => None,
        }
    }

    /// Its position in [`LANGUAGES`].
    pub(crate) fn index(&self) -> usize {
        self.index
    }

    /// The rules are part of the program, so a mistake in them is a bug. The tests load those of every language.
    pub(crate) fn rules(&self) -> &'static Rules {
        static RULES: [OnceLock<Rules>; LANGUAGES.len()] = [const { OnceLock::new() }; LANGUAGES.len()];
        RULES[self.index].get_or_init(|| match toml::from_str(self.rules_toml) {
            Ok(rules) => rules,
            Err(error) => panic!("grammars/{}: {error}", self.id),
        })
    }
}

/// What tells a file's language, besides its whole name.
#[derive(Clone, Copy)]
enum NameClue<'a> {
    Extension(&'a str),
    /// The program on the `#!` line of a file that has no extension.
    Interpreter(&'a str),
    Absent,
}

impl<'a> NameClue<'a> {
    fn of(file_name: &'a str, text: &'a str) -> Self {
        if let Some((_, extension)) = file_name.rsplit_once('.') {
            return Self::Extension(extension);
        }
        match interpreter(text) {
            Some(program) => Self::Interpreter(program),
            None => Self::Absent,
        }
    }
}

/// The program that a `#!` line names, without its folder or version: `python` for `#!/usr/bin/env -S python3.12`.
fn interpreter(text: &str) -> Option<&str> {
    let command = text.strip_prefix("#!")?.lines().next()?;
    for word in command.split_whitespace() {
        let program = name_of(word);
        if program != "env" && !program.starts_with('-') {
            return Some(program.trim_end_matches(|character: char| character.is_ascii_digit() || character == '.'));
        }
    }
    None
}
