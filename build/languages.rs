//! Writes what `grammars/` says as Rust tables, so that no TOML is parsed at run time until a file needs its rules.
//!
//! `src/syntax/language.rs` includes the table of the languages that this build parses. `src/base/languages.rs`
//! includes two smaller ones, which cover every language whatever the Cargo features are.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use crate::grammar_file::{self, LanguageEntry};

/// Writes the three tables, and gives the text of the table of parsed languages.
pub fn write_tables(out_dir: &Path) -> String {
    let mut languages = grammar_file::read_grammars();
    let parsed_languages = parsed_languages_table(&languages);
    write(out_dir, "languages.rs", &parsed_languages);

    languages.extend(grammar_file::read_unparsed());
    write(out_dir, "code_extensions.rs", &code_extensions_table(&languages));
    write(out_dir, "notebook_languages.rs", &notebook_languages_table(&languages));
    parsed_languages
}

fn write(out_dir: &Path, name: &str, table: &str) {
    fs::write(out_dir.join(name), table).expect("OUT_DIR is writable");
}

/// An expression of the type `&[Language]`.
fn parsed_languages_table(grammars: &[LanguageEntry]) -> String {
    let mut rows = Vec::new();
    for grammar in grammars {
        if is_enabled(grammar) {
            rows.push(language_row(grammar, rows.len()));
        }
    }
    slice_of(&rows)
}

/// Whether the Cargo feature of a grammar is on.
fn is_enabled(grammar: &LanguageEntry) -> bool {
    let feature = grammar.optional_string("feature").unwrap_or(&grammar.id);
    std::env::var_os(format!("CARGO_FEATURE_{}", feature.to_uppercase())).is_some()
}

/// `{:?}` writes a string or a list of strings as Rust source.
fn language_row(grammar: &LanguageEntry, index: usize) -> String {
    let fields = [
        format!("id: {:?}", grammar.id),
        format!("index: {index}"),
        format!("name: {:?}", grammar.string("name")),
        format!("tools: {:?}", grammar.string("tools")),
        format!("extensions: &{:?}", grammar.strings("extensions")),
        format!("file_names: &{:?}", grammar.strings("file_names")),
        format!("interpreters: &{:?}", grammar.strings("interpreters")),
        format!("hints: &{:?}", grammar.strings("hints")),
        format!("resolver: {:?}", grammar.string("resolver")),
        format!("line_comment: {:?}", grammar.string("line_comment")),
        format!("markup: {}", markup_of(grammar)),
        format!("parser: {}", parser_of(grammar)),
        format!("rules_toml: {:?}", grammar.rules_toml()),
    ];
    format!("Language {{ {} }}", fields.join(", "))
}

/// An expression of the type `Option<Dialect>`.
fn markup_of(grammar: &LanguageEntry) -> String {
    match grammar.optional_string("markup") {
        Some(dialect) => format!("Some(Dialect::{dialect})"),
        None => "None".to_owned(),
    }
}

/// An expression of the type `Parser`.
fn parser_of(grammar: &LanguageEntry) -> String {
    match grammar.optional_string("scanner") {
        Some(scanner) => format!("Parser::Scanner(super::scan::{scanner})"),
        None => format!("Parser::TreeSitter(|| {}.into())", grammar.string("parser")),
    }
}

/// An expression of the type `&[&str]`. It leaves out the `bare_value_extensions`, which are those of files where a
/// word without quotes can be a value, as in a shell's `password=secret`.
fn code_extensions_table(languages: &[LanguageEntry]) -> String {
    let mut code_extensions = BTreeSet::new();
    for language in languages {
        let with_bare_values = language.strings("bare_value_extensions");
        for extension in language.strings("extensions") {
            if !with_bare_values.contains(&extension) {
                code_extensions.insert(extension);
            }
        }
    }
    format!("&{:?}", Vec::from_iter(code_extensions))
}

/// An expression of the type `&[NotebookLanguage]`.
fn notebook_languages_table(languages: &[LanguageEntry]) -> String {
    let mut rows = Vec::new();
    for language in languages {
        let kernels = language.strings("notebook_kernels");
        if kernels.is_empty() {
            continue;
        }
        let extensions = language.strings("extensions");
        let extension = extensions.first().expect("a notebook's language has an extension");
        let line_comment = language.string("line_comment");
        rows.push(format!(
            "NotebookLanguage {{ kernels: &{kernels:?}, extension: {extension:?}, line_comment: {line_comment:?} }}"
        ));
    }
    slice_of(&rows)
}

fn slice_of(rows: &[String]) -> String {
    format!("&[\n{}\n]", rows.join(",\n"))
}
