//! Reads the aliases that Vite, SvelteKit, Nuxt, Astro, Vue CLI and webpack give to the files of a project.
//!
//! An alias replaces the start of a specifier, up to a slash or the end. The first alias that fits counts. SvelteKit
//! and Nuxt also write their aliases to a `tsconfig.json`, but that file is generated, and git ignores it.

use super::config_script::{ConfigScript, PathValue};
use super::package_json::PackageJson;
use super::scanned_folders::NuxtConfig;
use super::tokens::Token::{self, Mark, Text, Word};
use super::tokens::{items, property};
use crate::index::FileSet;
use crate::index::resolve::folders::{join, read_manifest};

/// In the order in which Vite looks for them.
pub(super) const VITE_CONFIGS: &[&str] =
    &["vite.config.js", "vite.config.mjs", "vite.config.ts", "vite.config.cjs", "vite.config.mts", "vite.config.cts"];
const SVELTE_CONFIGS: &[&str] = &["svelte.config.js", "svelte.config.ts"];
const VUE_CLI_CONFIGS: &[&str] = &["vue.config.js", "vue.config.cjs", "vue.config.mjs"];
/// These write their aliases as Vite does. They are looked for only beside a `package.json`.
const OTHER_CONFIGS: &[&str] = &["astro.config.mjs", "astro.config.ts", "webpack.config.js", "webpack.mix.js"];

pub(super) struct BundlerAliases {
    aliases: Vec<Alias>,
}

struct Alias {
    find: String,
    /// A string that is written out gives another specifier, which is resolved as if the importer had written it.
    replacement: PathValue,
}

pub(super) struct ConfigFile {
    path: String,
    text: String,
}

impl BundlerAliases {
    /// It gives `None` if the folder has settings for none of the tools. `package` and `nuxt` are the folder's own.
    pub fn read(
        index: &FileSet,
        folder: &str,
        package: Option<&PackageJson<'_>>,
        nuxt: Option<NuxtConfig>,
    ) -> Option<Self> {
        let mut aliases = nuxt.map(|config| nuxt_aliases(&config, folder)).unwrap_or_default();
        if let Some(package) = package {
            aliases.extend(aliases_of_package(index, package));
        }
        let vite_file = ConfigFile::read_first(index, folder, VITE_CONFIGS);
        let svelte_file = ConfigFile::read_first(index, folder, SVELTE_CONFIGS);
        if vite_file.is_none() && svelte_file.is_none() && aliases.is_empty() {
            return None;
        }

        if let Some(file) = &svelte_file {
            aliases.extend(sveltekit_aliases(&file.script()));
        }
        if let Some(file) = &vite_file {
            let script = file.script();
            // SvelteKit's settings may be given to its Vite plugin instead.
            if svelte_file.is_none() && script.mentions("sveltekit") {
                aliases.extend(lib_alias(&script));
            }
            aliases.extend(vite_aliases(&script, folder));
        }
        Some(Self { aliases })
    }

    /// What the first alias that fits makes of a specifier.
    pub fn apply(&self, specifier: &str) -> Option<PathValue> {
        for alias in &self.aliases {
            if let Some(rest) = specifier.strip_prefix(&alias.find)
                && (rest.is_empty() || rest.starts_with('/') || alias.find.ends_with('/'))
            {
                return Some(alias.replacement.followed_by(rest));
            }
        }
        None
    }
}

impl ConfigFile {
    pub fn read_first(index: &FileSet, folder: &str, names: &[&str]) -> Option<Self> {
        for name in names {
            if let Some(text) = read_manifest(index, folder, name) {
                return Some(Self { path: join(folder, name)?, text });
            }
        }
        None
    }

    pub fn script(&self) -> ConfigScript<'_> {
        ConfigScript::new(&self.path, &self.text)
    }
}

/// To Vite, a string such as `/src` is a path from the project's `root`.
fn vite_aliases(script: &ConfigScript<'_>, folder: &str) -> Vec<Alias> {
    let root = first_path(script, script.properties("root")).unwrap_or_else(|| folder.to_owned());
    let mut aliases = written_aliases(script);
    for alias in &mut aliases {
        if let PathValue::Written(text) = &alias.replacement
            && text.starts_with('/')
        {
            alias.replacement = PathValue::InTree(format!("{root}{text}"));
        }
        // A path that is worked out has lost the last slash that it may have been written with.
        if alias.find.ends_with('/') && matches!(alias.replacement, PathValue::InTree(_)) {
            alias.replacement = alias.replacement.followed_by("/");
        }
    }
    aliases
}

/// Those of `alias`, and then Nuxt's own.
fn nuxt_aliases(config: &NuxtConfig, root: &str) -> Vec<Alias> {
    let mut aliases = written_aliases(&config.file.script());
    let shared = format!("{root}/shared");
    for (find, folder) in
        [("~", &*config.source), ("@", &config.source), ("~~", root), ("@@", root), ("#shared", &shared)]
    {
        aliases.push(Alias { find: find.to_owned(), replacement: PathValue::InTree(folder.to_owned()) });
    }
    aliases
}

/// Those of Astro, webpack and Vue CLI. To the last of them, `@` is `src` without any setting.
fn aliases_of_package(index: &FileSet, package: &PackageJson<'_>) -> Vec<Alias> {
    let mut aliases = Vec::new();
    let vue_file = ConfigFile::read_first(index, package.folder, VUE_CLI_CONFIGS);
    let has_vue_cli = vue_file.is_some() || package.dependencies.contains_key("@vue/cli-service");
    for file in vue_file.into_iter().chain(ConfigFile::read_first(index, package.folder, OTHER_CONFIGS)) {
        aliases.extend(vite_aliases(&file.script(), package.folder));
    }
    if has_vue_cli {
        aliases.push(Alias { find: "@".to_owned(), replacement: PathValue::InTree(format!("{}/src", package.folder)) });
    }
    aliases
}

/// `$lib`, and then those of `kit.alias`. Their strings are paths from the project's folder, and may end with `/*`.
fn sveltekit_aliases(script: &ConfigScript<'_>) -> Vec<Alias> {
    let mut aliases = Vec::from_iter(lib_alias(script));
    for alias in written_aliases(script) {
        let Some(path) = script.resolved(alias.replacement) else { continue };
        let replacement = PathValue::InTree(path.trim_end_matches('*').to_owned());
        aliases.push(Alias { find: alias.find.trim_end_matches('*').to_owned(), replacement });
    }
    aliases
}

/// `$lib` is `src/lib`, unless `kit.files.lib` names another folder.
fn lib_alias(script: &ConfigScript<'_>) -> Option<Alias> {
    let settings = script.properties("files").into_iter().filter_map(|files| property(files, "lib")).collect();
    let path = match first_path(script, settings) {
        Some(path) => path,
        None => script.resolved(PathValue::Written("src/lib".to_owned()))?,
    };
    Some(Alias { find: "$lib".to_owned(), replacement: PathValue::InTree(path) })
}

fn first_path(script: &ConfigScript<'_>, expressions: Vec<&[Token<'_>]>) -> Option<String> {
    script.resolved(script.value(expressions.first()?)?)
}

/// The entries of the first `alias` property that has any. It is an object, or an array of `{ find, replacement }`.
fn written_aliases(script: &ConfigScript<'_>) -> Vec<Alias> {
    for value in script.properties("alias") {
        let table = script.through_constant(value);
        let aliases: Vec<Alias> = match table.first() {
            Some(Mark('{')) => items(table).into_iter().filter_map(|item| alias_in_object(script, item)).collect(),
            Some(Mark('[')) => items(table).into_iter().filter_map(|item| alias_in_array(script, item)).collect(),
            _ => continue,
        };
        if !aliases.is_empty() {
            return aliases;
        }
    }
    Vec::new()
}

fn alias_in_object(script: &ConfigScript<'_>, entry: &[Token<'_>]) -> Option<Alias> {
    let [Word(find) | Text(find), Mark(':'), replacement @ ..] = entry else { return None };
    Some(Alias { find: (*find).to_owned(), replacement: script.value(replacement)? })
}

fn alias_in_array(script: &ConfigScript<'_>, entry: &[Token<'_>]) -> Option<Alias> {
    let PathValue::Written(find) = script.value(property(entry, "find")?)? else { return None };
    Some(Alias { find, replacement: script.value(property(entry, "replacement")?)? })
}
