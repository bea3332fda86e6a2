//! Reads which folders of a project give it components and functions that need no import, by Nuxt or by the Vite plugins
//! `unplugin-vue-components` and `unplugin-auto-import`.

use super::bundler::{ConfigFile, VITE_CONFIGS};
use super::config_script::{ConfigScript, PathValue};
use super::tokens::Token::{self, Mark, Text, Word};
use super::tokens::{items, property};
use crate::base::id::FileId;
use crate::base::paths::folder_of;
use crate::index::FileSet;
use crate::index::resolve::folders::join;

pub(super) const NUXT_CONFIGS: &[&str] = &["nuxt.config.ts", "nuxt.config.js", "nuxt.config.mjs"];
pub(super) const COMPONENTS_PLUGIN: &str = "unplugin-vue-components";
pub(super) const IMPORTS_PLUGIN: &str = "unplugin-auto-import";

/// Layers may extend one another, so a project is read with at most this many.
const MOST_LAYERS: usize = 64;

/// Each list has the folder that goes first at its start.
#[derive(Default)]
pub(super) struct ScannedFolders {
    pub components: Vec<ComponentFolder>,
    /// Folders and files whose exports need no import.
    pub modules: Vec<String>,
    /// The folder of the code that runs only on the server, and the modules that it has in place of the others.
    pub server: Option<String>,
    pub server_modules: Vec<String>,
}

pub(super) struct ComponentFolder {
    pub path: String,
    /// What the name of each of its components starts with.
    pub prefix: String,
    /// Whether that name goes on with the folders below this one, as `BaseButton` does for `base/Button.vue`.
    pub has_path_prefix: bool,
}

/// The `nuxt.config.ts` of a project or of one of its layers.
pub(super) struct NuxtConfig {
    pub file: ConfigFile,
    root: String,
    /// The folder of the application's code, which `~` and `@` stand for.
    pub source: String,
}

impl NuxtConfig {
    /// `files` are the tree's files of code, in order.
    pub fn read(index: &FileSet, files: &[FileId], root: &str) -> Option<Self> {
        let file = ConfigFile::read_first(index, root, NUXT_CONFIGS)?;
        let script = file.script();
        let configured = property(script.settings(), "srcDir").and_then(|value| script.resolved(script.value(value)?));
        let app = join(root, "app")?;
        let is_in_app = |name| !files_at(index, files, &format!("{app}/{name}")).is_empty();
        let has_app_folder = ["app.vue", "components", "composables", "layouts", "pages"].into_iter().any(is_in_app);
        let source = configured.unwrap_or(if has_app_folder { app } else { root.to_owned() });
        Some(Self { file, root: root.to_owned(), source })
    }

    /// The folder that a setting names. A relative one starts at the application's.
    fn folder(&self, script: &ConfigScript<'_>, value: &[Token<'_>]) -> Option<String> {
        let written = match script.value(value)? {
            PathValue::InTree(path) => return Some(before_wildcard(&path).to_owned()),
            PathValue::Written(written) => written,
        };
        match before_wildcard(&written).split_once('/') {
            Some(("~~" | "@@", rest)) => join(&self.root, rest),
            Some(("~" | "@", rest)) => join(&self.source, rest),
            _ => join(&self.source, before_wildcard(&written)),
        }
    }

    /// The roots of the layers that it names in `extends`, and then of those in its folder `layers`.
    fn layers(&self, index: &FileSet, files: &[FileId]) -> Vec<String> {
        let script = self.file.script();
        let mut layers = Vec::new();
        for value in list_items(property(script.settings(), "extends")) {
            layers.extend(script.value(value).and_then(|path| script.resolved(path)));
        }
        let Some(folder) = join(&self.root, "layers") else { return layers };
        let paths = files_at(index, files, &folder).iter().map(|&file| folder_of(index.file(file).path()));
        layers.extend(paths.filter(|layer| folder_of(layer) == folder).map(str::to_owned));
        layers
    }
}

impl ScannedFolders {
    pub fn read(index: &FileSet, files: &[FileId], root: &str) -> Self {
        let mut folders = Self::default();
        let mut layers = vec![root.to_owned()];
        let mut next = 0;
        while next < layers.len().min(MOST_LAYERS) {
            if let Some(config) = NuxtConfig::read(index, files, &layers[next]) {
                folders.add_nuxt_layer(&config);
                for layer in config.layers(index, files) {
                    if !layers.contains(&layer) {
                        layers.push(layer);
                    }
                }
            }
            next += 1;
        }
        if let Some(config) = ConfigFile::read_first(index, root, VITE_CONFIGS) {
            folders.add_vite_plugins(&config.script(), root);
        }
        folders
    }

    fn add_nuxt_layer(&mut self, config: &NuxtConfig) {
        let script = config.file.script();
        let components = property(script.settings(), "components");
        for entry in list_items(components.and_then(|value| property(value, "dirs")).or(components)) {
            let Some(path) = config.folder(&script, property(entry, "path").unwrap_or(entry)) else { continue };
            let prefix = match property(entry, "prefix") {
                Some([Text(prefix)]) => (*prefix).to_owned(),
                _ => String::new(),
            };
            let has_path_prefix = property(entry, "pathPrefix") != Some(&[Word("false")]);
            self.components.push(ComponentFolder { path, prefix, has_path_prefix });
        }
        for name in ["components/islands", "components/global", "components"] {
            let Some(path) = join(&config.source, name) else { continue };
            self.components.push(ComponentFolder { path, prefix: String::new(), has_path_prefix: true });
        }

        let shared = ["shared/utils", "shared/types"].map(|name| join(&config.root, name));
        self.modules.extend(["composables", "utils", "stores"].iter().filter_map(|name| join(&config.source, name)));
        self.modules.extend(shared.iter().flatten().cloned());
        for value in list_items(property(script.settings(), "imports").and_then(|imports| property(imports, "dirs"))) {
            self.modules.extend(config.folder(&script, value));
        }
        self.server = self.server.take().or(join(&config.root, "server"));
        self.server_modules.extend(join(&config.root, "server/utils"));
        self.server_modules.extend(shared.into_iter().flatten());
    }

    fn add_vite_plugins(&mut self, script: &ConfigScript<'_>, root: &str) {
        if let Some(options) = script.arguments_of_import(COMPONENTS_PLUGIN) {
            let mut paths = folders_of_plugin(script, options);
            if paths.is_empty() {
                paths.extend(join(root, "src/components"));
            }
            let has_path_prefix = property(options, "directoryAsNamespace") == Some(&[Word("true")]);
            for path in paths {
                self.components.push(ComponentFolder { path, prefix: String::new(), has_path_prefix });
            }
        }
        if let Some(options) = script.arguments_of_import(IMPORTS_PLUGIN) {
            self.modules.extend(folders_of_plugin(script, options));
        }
    }
}

fn folders_of_plugin(script: &ConfigScript<'_>, options: &[Token<'_>]) -> Vec<String> {
    let mut folders = Vec::new();
    for value in list_items(property(options, "dirs").or(property(options, "globs"))) {
        let path = script.value(value).and_then(|path| script.resolved(path));
        folders.extend(path.map(|path| before_wildcard(&path).to_owned()));
    }
    folders
}

/// The items of a setting that is an array, or else the setting alone.
fn list_items<'l, 't>(setting: Option<&'l [Token<'t>]>) -> Vec<&'l [Token<'t>]> {
    match setting {
        Some(array @ [Mark('['), ..]) => items(array),
        _ => Vec::from_iter(setting),
    }
}

/// The folders that a pattern starts with, such as `stores` for `stores/**/*.ts`.
fn before_wildcard(pattern: &str) -> &str {
    match pattern.find(['*', '{']) {
        Some(wildcard) => folder_of(&pattern[..=wildcard]),
        None => pattern,
    }
}

/// The one of some files with this path, or else those under the folder with it. The files must be in order.
pub(super) fn files_at<'f>(index: &FileSet, files: &'f [FileId], path: &str) -> &'f [FileId] {
    if let Ok(position) = files.binary_search_by_key(&path, |&file| index.file(file).path()) {
        return &files[position..=position];
    }
    let start_of_paths = if path.is_empty() { String::new() } else { format!("{path}/") };
    let rest = &files[files.partition_point(|&file| index.file(file).path() < start_of_paths.as_str())..];
    &rest[..rest.partition_point(|&file| index.file(file).path().starts_with(&start_of_paths))]
}
