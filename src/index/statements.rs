//! Finds, without a parser, the few statements of a file that its survey records.

use crate::syntax::Language;

/// The qualified names in a file's `package` and `namespace` statements, in the languages that group files by those. An
/// empty name says that the file may also add to the global namespace. For Elixir, they are the names of its modules.
pub(super) fn declared_namespaces(language: &Language, text: &str) -> Vec<String> {
    match language.resolver {
        "jvm" if language.id == "scala" => scala_packages(text),
        "elixir" => elixir_modules(text),
        "go" | "jvm" => Vec::from_iter(package_clause(text)),
        "csharp" => [namespace_statements(text), vec![String::new()]].concat(),
        "php" => namespace_statements(text),
        _ => Vec::new(),
    }
}

/// A file is in one package, and only comments and annotations stand before the clause that says which.
fn package_clause(text: &str) -> Option<String> {
    let mut rest = text;
    loop {
        rest = rest.trim_start();
        if let Some(comment) = rest.strip_prefix("/*") {
            rest = comment.split_once("*/")?.1;
        } else if rest.starts_with("//") || rest.starts_with("#!") {
            rest = rest.split_once('\n')?.1;
        } else if rest.starts_with('@') {
            // An annotation's arguments can be anything, so the search goes on from the next keyword.
            let mut starts = rest.match_indices("package").map(|(start, _)| start);
            return starts.find_map(|start| name_in_statement(&rest[start + "package".len()..]));
        } else {
            let after_keyword = rest.strip_prefix("package")?.strip_prefix(char::is_whitespace)?;
            return Some(leading_name(after_keyword.trim_start()).to_owned());
        }
    }
}

/// A statement that is indented further than an earlier one is also taken to be nested in that.
fn namespace_statements(text: &str) -> Vec<String> {
    let mut namespaces = Vec::new();
    let mut enclosing: Vec<IndentedNamespace> = Vec::new();
    for start in memchr::memmem::find_iter(text.as_bytes(), "namespace") {
        let before = text[..start].trim_end_matches([' ', '\t']);
        let starts_statement =
            before.is_empty() || before.ends_with(['\n', ';', '}', '{', '/']) || before.ends_with("<?php");
        let Some(name) = name_in_statement(&text[start + "namespace".len()..]).filter(|_| starts_statement) else {
            continue;
        };
        let indent = start - before.len();
        enclosing.retain(|outer| outer.indent < indent);
        namespaces.push(name.clone());
        let name = match enclosing.last() {
            Some(outer) => {
                let nested = format!("{}.{name}", outer.name);
                namespaces.push(nested.clone());
                nested
            }
            None => name,
        };
        enclosing.push(IndentedNamespace { indent, name });
    }
    namespaces
}

/// Each `package` line is inside the one before. A block, as of `package object cart {`, is inside those lines and the
/// blocks that are indented less.
fn scala_packages(text: &str) -> Vec<String> {
    let mut packages = Vec::new();
    let mut clause = String::new();
    let mut blocks: Vec<IndentedNamespace> = Vec::new();
    for line in text.lines() {
        let code = line.trim_start();
        let Some(rest) = code.strip_prefix("package ").map(str::trim_start) else { continue };
        let indent = line.len() - code.len();
        let object = rest.strip_prefix("object ").map(str::trim_start);
        let name = leading_name(object.unwrap_or(rest));
        blocks.retain(|outer| outer.indent < indent);
        let full_name = joined(blocks.last().map_or(&clause, |outer| &outer.name), name);
        if object.is_some() || rest[name.len()..].trim_start_matches(' ').starts_with(['{', ':']) {
            blocks.push(IndentedNamespace { indent, name: full_name.clone() });
            packages.push(full_name);
        } else {
            clause = full_name;
        }
    }
    packages.push(clause);
    packages
}

/// A module is nested in an earlier one until a line of that one's indentation says `end`.
fn elixir_modules(text: &str) -> Vec<String> {
    let mut modules = Vec::new();
    let mut enclosing: Vec<IndentedNamespace> = Vec::new();
    for line in lines_outside_heredocs(text) {
        let code = line.trim_start();
        let indent = line.len() - code.len();
        let after_keyword = code.strip_prefix("defmodule").or_else(|| code.strip_prefix("defprotocol"));
        if after_keyword.is_some() || leading_name(code) == "end" {
            enclosing.retain(|outer| outer.indent < indent);
        }
        let name = leading_name(after_keyword.unwrap_or_default().trim_start_matches([' ', '\t', '(']));
        if name.starts_with(char::is_uppercase) {
            let name = joined(enclosing.last().map_or("", |outer| &outer.name), name);
            modules.push(name.clone());
            enclosing.push(IndentedNamespace { indent, name });
        }
    }
    modules
}

/// Elixir's docs are heredocs, and their examples often define modules.
fn lines_outside_heredocs(text: &str) -> Vec<&str> {
    let mut lines = Vec::new();
    let mut open_quotes: Option<&str> = None;
    for line in text.lines() {
        let mut code = line.trim();
        match open_quotes {
            None => lines.push(line),
            Some(quotes) => {
                let Some(after_heredoc) = code.strip_prefix(quotes) else { continue };
                code = after_heredoc;
            }
        }
        open_quotes = ["\"\"\"", "'''"].into_iter().find(|quotes| code.ends_with(quotes) && !code.starts_with('#'));
    }
    lines
}

fn joined(outer: &str, name: &str) -> String {
    if outer.is_empty() { name.to_owned() } else { format!("{outer}.{name}") }
}

struct IndentedNamespace {
    indent: usize,
    name: String,
}

/// The qualified name that follows a keyword, if nothing but the end of a statement follows it in turn.
fn name_in_statement(after_keyword: &str) -> Option<String> {
    let from_name = after_keyword.strip_prefix(char::is_whitespace)?.trim_start();
    let name = leading_name(from_name);
    let rest = from_name[name.len()..].trim_start_matches([' ', '\t']);
    let is_statement = match name {
        "" => rest.starts_with('{'),
        _ => !name.ends_with('.') && (rest.is_empty() || rest.starts_with([';', '{', '\n', '/'])),
    };
    if is_statement { Some(name.to_owned()) } else { None }
}

fn leading_name(text: &str) -> &str {
    let is_in_name = |character: char| character.is_alphanumeric() || "_.\\`@$".contains(character);
    &text[..text.find(|character| !is_in_name(character)).unwrap_or(text.len())]
}

/// Whether a file may pass on all the names of another, as `export * from "./cart"` does.
pub(super) fn may_have_glob_import(language: &Language, text: &str) -> bool {
    match language.resolver {
        "javascript" => has_star_import(text) || (text.contains("exports") && text.contains("require")),
        "dart" => text.contains("export") || text.contains("part"),
        "python" | "rust" => has_star_import(text),
        _ => true,
    }
}

/// Whether a file has a call such as `app.component("PriceTag", PriceTag)`.
pub(super) fn may_register_components(language: &Language, text: &str) -> bool {
    language.resolver == "javascript" && (text.contains(".component(") || text.contains(".directive("))
}

fn has_star_import(text: &str) -> bool {
    for star in memchr::memchr_iter(b'*', text.as_bytes()) {
        let before = text[..star].trim_end();
        let follows_import =
            ["import", "export", "export type", "::", "{", ","].iter().any(|end| before.ends_with(end));
        // In JavaScript `import * as cart` binds one name, and in Python `*args` is a parameter.
        let after = &text[star + 1..];
        let is_other_star =
            after.starts_with(" as ") || (after.starts_with(char::is_alphabetic) && !after.starts_with("from"));
        if follows_import && !is_other_star && !after.starts_with('*') {
            return true;
        }
    }
    false
}
