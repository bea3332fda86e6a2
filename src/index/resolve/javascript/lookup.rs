//! Finds the file for a path or a package's name, by trying the extensions, `index` files and entry points that it may
//! stand for.
//!
//! A tree holds sources, but imports often name what is built from them. So `./cart.js` may mean `cart.ts`, and a
//! package's `dist/index.js` may mean its `src/index.ts`.

use rustc_hash::FxHashMap;

use super::package_json::PackageJson;
use super::packages::{NodePackages, PackageSpecifier};
use super::patterns::SpecifierMap;
use super::tsconfig::Projects;
use crate::base::id::FileId;
use crate::base::paths::{folder_of, folders_above, name_of};
use crate::index::resolve::folders::join;

const TYPESCRIPT_EXTENSIONS: &[&str] = &[".ts", ".tsx", ".d.ts", ".mts", ".cts"];
const JAVASCRIPT_EXTENSIONS: &[&str] = &[".js", ".jsx", ".mjs", ".cjs", ".json"];
const COMPONENT_EXTENSIONS: &[&str] = &[".vue", ".svelte", ".astro"];
const LONGEST_EXTENSION: usize = ".svelte".len();

/// The folders that builds write to.
const BUILD_FOLDERS: [&str; 9] = ["dist", "build", "lib", "out", "esm", "cjs", "es", "types", "typings"];

/// The lookups of one importing file.
pub(super) struct ModuleLookup<'a> {
    files_by_path: &'a FxHashMap<&'a str, FileId>,
    packages: &'a NodePackages<'a>,
    projects: &'a Projects<'a>,
    /// The path of the importing file.
    importer: &'a str,
    /// TypeScript takes its own files before the JavaScript that may have been emitted beside them.
    is_from_typescript: bool,
}

/// Some paths to try: a stem with each of these extensions in turn.
#[derive(Default)]
struct PathsToTry<'p> {
    stem: &'p str,
    extensions: &'static [&'static str],
}

impl<'a> ModuleLookup<'a> {
    pub fn new(
        files_by_path: &'a FxHashMap<&'a str, FileId>,
        packages: &'a NodePackages<'a>,
        projects: &'a Projects<'a>,
        importer: &'a str,
    ) -> Self {
        let is_from_typescript = TYPESCRIPT_EXTENSIONS.iter().any(|extension| importer.ends_with(extension));
        Self { files_by_path, packages, projects, importer, is_from_typescript }
    }

    /// The module that a relative path names from a folder. A file goes before a folder with the same name.
    pub fn relative(&self, folder: &str, relative: &str) -> Option<FileId> {
        let path = join(folder, relative)?;
        let can_only_be_folder = matches!(relative.rsplit('/').next(), Some("" | "." | ".."));
        if can_only_be_folder {
            return self.as_folder(&path);
        }
        self.as_file(&path).or_else(|| self.as_folder(&path))
    }

    /// The module for a relative specifier: beside the importer, or else in another of its project's `rootDirs`.
    pub fn relative_to_importer(&self, specifier: &str) -> Option<FileId> {
        let folder = folder_of(self.importer);
        if let Some(file) = self.relative(folder, specifier) {
            return Some(file);
        }
        let path = join(folder, specifier)?;
        let projects = self.projects.holding(self.packages, self.importer);
        let mut others = projects.iter().flat_map(|project| project.in_other_root_dirs(&path));
        others.find_map(|other| self.relative("", &other))
    }

    /// The script at an address in a page. One that starts with a slash is looked for from each folder above the page.
    pub fn at_address(&self, address: &str) -> Option<FileId> {
        if !address.starts_with('/') {
            return self.as_file(&join(folder_of(self.importer), address)?);
        }
        folders_above(self.importer).find_map(|folder| self.as_file(&join(folder, address)?))
    }

    /// The module for a specifier that the `paths` or the `baseUrl` of the importer's project lead to.
    pub fn through_project_aliases(&self, specifier: &str) -> Option<FileId> {
        let projects = self.projects.holding(self.packages, self.importer);
        projects.iter().flat_map(|project| project.expand(specifier)).find_map(|path| self.relative("", &path))
    }

    /// The module for a specifier that starts with a package's name, or with the `#` of a package's private alias.
    pub fn in_package(&self, specifier: &str) -> Option<FileId> {
        if specifier.starts_with('#') {
            let own_package = self.packages.holding(self.importer)?;
            return self.mapped_entry_point(own_package, &own_package.imports, specifier);
        }

        let specifier = PackageSpecifier::parse(specifier);
        let package = self.packages.imported_as(self.importer, specifier.name)?;
        let subpath = format!(".{}", specifier.subpath);
        self.mapped_entry_point(package, &package.exports, &subpath)
            .or_else(|| self.relative(package.folder, &subpath))
            .or_else(|| self.entry_point(package, &subpath))
            .or_else(|| self.relative(&join(package.folder, "src")?, &subpath))
    }

    /// The file at a path whose extension may be missing, or may be that of the compiler's output.
    fn as_file(&self, path: &str) -> Option<FileId> {
        let as_written = PathsToTry { stem: path, extensions: &[""] };
        let sources = sources_of_emitted_file(path);
        let typescript = PathsToTry { stem: path, extensions: TYPESCRIPT_EXTENSIONS };
        let javascript = PathsToTry { stem: path, extensions: JAVASCRIPT_EXTENSIONS };
        let components = PathsToTry { stem: path, extensions: COMPONENT_EXTENSIONS };
        // `Cart.svelte` means the component, even beside `Cart.svelte.ts`.
        let names_component = COMPONENT_EXTENSIONS.iter().any(|extension| path.ends_with(extension));
        let order = if self.is_from_typescript && !names_component {
            [sources, typescript, as_written, javascript, components]
        } else {
            [as_written, sources, javascript, typescript, components]
        };

        let mut candidate = String::with_capacity(path.len() + LONGEST_EXTENSION);
        for PathsToTry { stem, extensions } in order {
            for extension in extensions {
                candidate.clear();
                candidate.push_str(stem);
                candidate.push_str(extension);
                if let Some(&file) = self.files_by_path.get(candidate.as_str()) {
                    return Some(file);
                }
            }
        }
        None
    }

    /// The module that an import of a folder gives: the one that its `package.json` names, or else its `index` file.
    fn as_folder(&self, folder: &str) -> Option<FileId> {
        if let Some(package) = self.packages.in_folder(folder)
            && let Some(main) = self.main_module(package)
        {
            return Some(main);
        }
        self.index_file(folder)
    }

    fn index_file(&self, folder: &str) -> Option<FileId> {
        self.as_file(&join(folder, "index")?)
    }

    fn main_module(&self, package: &PackageJson<'_>) -> Option<FileId> {
        let order = if self.is_from_typescript {
            [&package.type_files, &package.main_files]
        } else {
            [&package.main_files, &package.type_files]
        };
        order.into_iter().flatten().find_map(|target| self.entry_point(package, target))
    }

    fn mapped_entry_point(&self, package: &PackageJson<'_>, map: &SpecifierMap, specifier: &str) -> Option<FileId> {
        map.targets(specifier).find_map(|target| self.entry_point(package, &target))
    }

    /// The file that a `package.json` names by this path, or else the source that the file is built from.
    fn entry_point(&self, package: &PackageJson<'_>, target: &str) -> Option<FileId> {
        let path = join(package.folder, target)?;
        // Within one package, the compiler takes the source even if its output exists.
        let is_own_package = self.packages.holding(self.importer).is_some_and(|own| own.folder == package.folder);
        let found = if is_own_package && self.is_from_typescript {
            self.configured_source(package, &path).or_else(|| self.file_or_index(&path))
        } else {
            self.file_or_index(&path).or_else(|| self.configured_source(package, &path))
        };
        if found.is_some() {
            return found;
        }
        usual_sources(target).iter().find_map(|source| self.file_or_index(&join(package.folder, source)?))
    }

    /// The source that a package's `tsconfig.json` compiles to this path.
    fn configured_source(&self, package: &PackageJson<'_>, output: &str) -> Option<FileId> {
        let projects = self.projects.holding(self.packages, &join(package.folder, "package.json")?);
        let script = script_of_declarations(output);
        let mut sources = projects.iter().flat_map(|project| project.sources_of_output(&script));
        sources.find_map(|source| self.file_or_index(&source))
    }

    fn file_or_index(&self, path: &str) -> Option<FileId> {
        self.as_file(path).or_else(|| self.index_file(path))
    }
}

/// The script that is emitted with a declaration file, such as `a.js` for `a.d.ts`. Any other path stays as it is.
fn script_of_declarations(path: &str) -> String {
    match path.rsplit_once(".d.") {
        Some((stem, "ts")) => format!("{stem}.js"),
        Some((stem, "mts")) => format!("{stem}.mjs"),
        Some((stem, "cts")) => format!("{stem}.cjs"),
        _ => path.to_owned(),
    }
}

/// The sources from which the TypeScript compiler could emit a file with this path.
fn sources_of_emitted_file(path: &str) -> PathsToTry<'_> {
    match path.rsplit_once('.') {
        Some((stem, "js")) => PathsToTry { stem, extensions: &[".ts", ".tsx", ".d.ts", ".jsx"] },
        Some((stem, "jsx")) => PathsToTry { stem, extensions: &[".tsx"] },
        Some((stem, "mjs")) => PathsToTry { stem, extensions: &[".mts", ".d.mts"] },
        Some((stem, "cjs")) => PathsToTry { stem, extensions: &[".cts", ".d.cts"] },
        _ => PathsToTry::default(),
    }
}

/// The paths in a package that a path is usually built from, whatever builds it. For `dist/esm/a.js` they are
/// `src/a.js`, `src/a` and `a`.
fn usual_sources(target: &str) -> Vec<String> {
    let target = target.trim_start_matches("./");
    let built = without_build_folders(target);
    if built == target {
        return Vec::new();
    }
    let stem = without_extensions(built);
    vec![format!("src/{built}"), format!("src/{stem}"), stem.to_owned()]
}

fn without_build_folders(path: &str) -> &str {
    let mut rest = path;
    while let Some((folder, inside)) = rest.split_once('/')
        && BUILD_FOLDERS.contains(&folder)
    {
        rest = inside;
    }
    rest
}

/// A path up to the first dot in its file's name, so that `a/b.d.ts` gives `a/b`.
fn without_extensions(path: &str) -> &str {
    let name = name_of(path);
    let name_start = path.len() - name.len();
    match name.find('.') {
        Some(dot) => &path[..name_start + dot],
        None => path,
    }
}
