//! Reads the files of `grammars/`. A key that is unknown, missing or of the wrong type fails the build.
//!
//! The keys under `[rules]` are only passed on. `src/syntax/rules.rs` declares and checks those.

use std::fs;
use std::path::Path;

use toml::{Table, Value};

const GRAMMARS: &str = "grammars";
const UNPARSED: &str = "grammars/unparsed.toml";

/// The keys at the top of a `grammar.toml`. `docs/languages.md` explains them.
const GRAMMAR_KEYS: &[&str] = &[
    "bare_value_extensions",
    "extends",
    "extensions",
    "feature",
    "file_names",
    "hints",
    "interpreters",
    "line_comment",
    "markup",
    "name",
    "notebook_kernels",
    "parser",
    "resolver",
    "rules",
    "scanner",
    "selectors",
    "tools",
];
const UNPARSED_KEYS: &[&str] = &["extensions", "line_comment", "notebook_kernels"];
/// What a grammar takes from the one that it `extends`.
const INHERITED_KEYS: [&str; 2] = ["rules", "selectors"];

/// What `grammars/` says about one language.
pub struct LanguageEntry {
    /// The name of its folder, or its key in `unparsed.toml`.
    pub id: String,
    /// Where it is written, for error messages.
    origin: String,
    table: Table,
}

impl LanguageEntry {
    fn new(id: &str, origin: String, table: Table, known_keys: &[&str]) -> Self {
        for key in table.keys() {
            assert!(known_keys.contains(&key.as_str()), "{origin}: unknown key `{key}`");
        }
        Self { id: id.to_owned(), origin, table }
    }

    pub fn optional_string(&self, key: &str) -> Option<&str> {
        let value = self.table.get(key)?;
        Some(self.expect_string(key, value))
    }

    pub fn string(&self, key: &str) -> &str {
        self.optional_string(key).unwrap_or_else(|| panic!("{}: `{key}` is missing", self.origin))
    }

    /// A list of strings, which is empty if the key is missing.
    pub fn strings(&self, key: &str) -> Vec<&str> {
        match self.table.get(key) {
            Some(Value::Array(values)) => values.iter().map(|value| self.expect_string(key, value)).collect(),
            Some(_) => panic!("{}: `{key}` must be a list", self.origin),
            None => Vec::new(),
        }
    }

    fn expect_string<'a>(&self, key: &str, value: &'a Value) -> &'a str {
        value.as_str().unwrap_or_else(|| panic!("{}: `{key}` holds {value}, which is not a string", self.origin))
    }

    /// The `[rules]` as TOML, with each `{name}` of `[selectors]` written out.
    pub fn rules_toml(&self) -> String {
        let Some(Value::Table(rules)) = self.table.get("rules") else {
            panic!("{}: `[rules]` is missing", self.origin);
        };
        let mut rules = rules.clone();
        if let Some(Value::Table(selectors)) = self.table.get("selectors") {
            for (_, value) in rules.iter_mut() {
                expand_selectors(value, selectors);
            }
        }
        rules.to_string()
    }
}

/// The language of each folder, in the order of their names.
pub fn read_grammars() -> Vec<LanguageEntry> {
    let mut grammars = Vec::new();
    for folder in crate::sorted_children(Path::new(GRAMMARS)) {
        if folder.is_dir() {
            let id = folder.file_name().and_then(|name| name.to_str()).expect("a grammar's folder has a plain name");
            grammars.push(read_grammar(id));
        }
    }
    grammars
}

/// The languages that have no grammar.
pub fn read_unparsed() -> Vec<LanguageEntry> {
    let mut languages = Vec::new();
    for (id, value) in read_table(UNPARSED) {
        let origin = format!("{UNPARSED}: {id}");
        let Value::Table(table) = value else { panic!("{origin} must be a table") };
        languages.push(LanguageEntry::new(&id, origin, table, UNPARSED_KEYS));
    }
    languages
}

/// One folder's `grammar.toml`, with what it inherits.
fn read_grammar(id: &str) -> LanguageEntry {
    let path = format!("{GRAMMARS}/{id}/grammar.toml");
    let mut table = read_table(&path);
    let types_path = format!("{GRAMMARS}/{id}/types.toml");
    if Path::new(&types_path).exists() {
        add_type_rules(&mut table, read_table(&types_path));
    }
    let mut grammar = LanguageEntry::new(id, path, table, GRAMMAR_KEYS);
    if let Some(base_id) = grammar.optional_string("extends") {
        let mut inherited = read_grammar(base_id).table;
        inherited.retain(|key, _| INHERITED_KEYS.contains(&key));
        inherit(&mut grammar.table, inherited);
    }
    grammar
}

/// A folder's `types.toml` is the table `rules.types` of its grammar, but for its `selectors`, which join the grammar's.
fn add_type_rules(grammar: &mut Table, mut types: Table) {
    let mut added = Table::new();
    if let Some(selectors) = types.remove("selectors") {
        added.insert("selectors".to_owned(), selectors);
    }
    let rules = Table::from_iter([("types".to_owned(), Value::Table(types))]);
    added.insert("rules".to_owned(), Value::Table(rules));
    inherit(grammar, added);
}

fn read_table(path: &str) -> Table {
    let text = fs::read_to_string(path).unwrap_or_else(|error| panic!("{path}: {error}"));
    text.parse().unwrap_or_else(|error| panic!("{path}: {error}"))
}

/// Merges two tables. An inherited list comes after the grammar's own, so that its own rules are tried first. Any other
/// inherited value holds only if the grammar has none.
fn inherit(own: &mut Table, inherited: Table) {
    for (key, inherited_value) in inherited {
        match (own.get_mut(&key), inherited_value) {
            (Some(Value::Array(own_list)), Value::Array(inherited_list)) => own_list.extend(inherited_list),
            (Some(Value::Table(own_table)), Value::Table(inherited_table)) => inherit(own_table, inherited_table),
            (Some(_), _) => {}
            (None, value) => {
                own.insert(key, value);
            }
        }
    }
}

/// Writes out the named selectors in every string of a value.
fn expand_selectors(value: &mut Value, selectors: &Table) {
    match value {
        Value::Array(items) => {
            for item in items {
                expand_selectors(item, selectors);
            }
        }
        Value::Table(table) => {
            for (_, item) in table.iter_mut() {
                expand_selectors(item, selectors);
            }
        }
        Value::String(text) => {
            // A named selector may use others.
            while let Some(expanded) = expand_one_selector(text, selectors) {
                *text = expanded;
            }
        }
        _ => {}
    }
}

/// The text with one of the `{name}`s that it uses replaced by that selector in parentheses, if it uses any.
fn expand_one_selector(text: &str, selectors: &Table) -> Option<String> {
    for (name, selector) in selectors {
        let placeholder = format!("{{{name}}}");
        if text.contains(&placeholder) {
            let selector = selector.as_str().expect("a named selector is a string");
            return Some(text.replace(&placeholder, &format!("({selector})")));
        }
    }
    None
}
