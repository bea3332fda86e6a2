//! Lists the folders of `grammars/` as a table, so that a manifest is only parsed once a file needs it.

use std::fmt::Write;
use std::fs;
use std::path::Path;

pub fn write_table(out: &Path) {
    let mut folders: Vec<_> =
        fs::read_dir("grammars").expect("grammars/ exists").flatten().map(|entry| entry.path()).collect();
    folders.sort();
    let mut rows = String::new();
    for folder in folders.iter().filter(|folder| folder.is_dir()) {
        let id = folder.file_name().and_then(|name| name.to_str()).expect("a grammar's folder has a plain name");
        let manifest = merged(folder);
        let text = |key: &str| manifest.get(key).and_then(|value| value.as_str());
        let required = |key: &str| text(key).unwrap_or_else(|| panic!("grammars/{id} has no `{key}`"));
        let list = |key: &str| manifest.get(key).map_or("[]".to_owned(), |list| list.to_string());
        let feature = text("feature").unwrap_or(id);
        if std::env::var_os(format!("CARGO_FEATURE_{}", feature.to_uppercase())).is_none() {
            continue;
        }
        writeln!(
            rows,
            "Language {{ id: {id:?}, name: {:?}, tools: {:?}, extensions: &{}, file_names: &{}, interpreters: &{}, \
             hints: &{}, resolver: {:?}, line_comment: {:?}, parser: || {}.into(), manifest: {:?} }},",
            required("name"),
            required("tools"),
            list("extensions"),
            list("file_names"),
            list("interpreters"),
            list("hints"),
            required("resolver"),
            required("line_comment"),
            required("parser"),
            rules(&manifest),
        )
        .expect("a string takes any text");
    }
    fs::write(out.join("languages.rs"), format!("&[\n{rows}]")).expect("OUT_DIR is writable");
}

/// The `[rules]` as text, with each `{name}` of `[selectors]` written out.
fn rules(manifest: &toml::Table) -> String {
    let mut rules = manifest["rules"].clone();
    if let Some(selectors) = manifest.get("selectors").and_then(toml::Value::as_table) {
        write_out(&mut rules, selectors);
    }
    rules.as_table().expect("`rules` is a table").to_string()
}

fn write_out(value: &mut toml::Value, selectors: &toml::Table) {
    match value {
        toml::Value::Array(values) => values.iter_mut().for_each(|value| write_out(value, selectors)),
        toml::Value::Table(table) => table.iter_mut().for_each(|(_, value)| write_out(value, selectors)),
        toml::Value::String(text) => {
            while let Some((name, selector)) = selectors.iter().find(|(name, _)| text.contains(&format!("{{{name}}}")))
            {
                let selector = selector.as_str().expect("a selector is a string");
                *text = text.replace(&format!("{{{name}}}"), &format!("({selector})"));
            }
        }
        _ => {}
    }
}

/// A folder's manifest, with the rules of the grammar that it `extends` after its own.
fn merged(folder: &Path) -> toml::Table {
    let path = folder.join("grammar.toml");
    let text = fs::read_to_string(&path).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
    let mut manifest: toml::Table = text.parse().unwrap_or_else(|error| panic!("{}: {error}", path.display()));
    if let Some(base) = manifest.get("extends").and_then(|base| base.as_str()) {
        let mut base = merged(&folder.with_file_name(base));
        for (key, inherited) in ["rules", "selectors"].into_iter().filter_map(|key| base.remove_entry(key)) {
            inherit(manifest.entry(key).or_insert(toml::Table::new().into()), inherited);
        }
    }
    manifest
}

fn inherit(own: &mut toml::Value, inherited: toml::Value) {
    match (own, inherited) {
        (toml::Value::Array(own), toml::Value::Array(inherited)) => own.extend(inherited),
        (toml::Value::Table(own), toml::Value::Table(inherited)) => {
            for (key, value) in inherited {
                match own.get_mut(&key) {
                    Some(existing) => inherit(existing, value),
                    None => drop(own.insert(key, value)),
                }
            }
        }
        _ => {}
    }
}
