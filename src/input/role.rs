//! What a file is for, going by its path. Redaction, ranking, layout, maps and budgets all ask this one classifier.

use super::translation::{holds_messages, is_store_listing, is_translation};
use crate::base::languages::is_code_extension;
use crate::base::paths::{extension_of, folder_of, is_listed, is_prose, name_of};

/// What a file is for. The roles are in the order in which a reader wants them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    /// The project's own code, with its templates and styles.
    Source,
    /// A schema, a description of an API, or a database's migration.
    Schema,
    Test,
    /// An example, a demonstration, a benchmark or retired code.
    Example,
    /// Prose, and all that is in a folder of docs.
    Docs,
    /// Settings, package manifests, and the files of build tools and of continuous integration.
    Configuration,
    /// Other people's code. The index also gives this role to a copy of a published script or style sheet.
    Vendored,
    /// What its name or its folder says was generated or built. The index also gives this role to a file whose opening
    /// comments say so.
    Generated,
    /// Messages in one human language, which may be the one that they were written in.
    Translation,
    /// Tables, fixtures, snapshots and drawings.
    Data,
    /// A changelog, a licence or a list of authors.
    ChangelogOrLicence,
}

const TEST_FOLDERS: &[&str] = &[
    "tests",
    "__tests__",
    "__mocks__",
    "spec",
    "testdata",
    "e2e",
    "cypress",
    "androidTest",
    "integration_test",
    "test_driver",
    "regress",
];
/// The names of test files, without their extensions.
const TEST_STEMS: &[&str] = &["test", "tests", "conftest"];
const TEST_STEM_ENDINGS: &[&str] = &["_test", "_tests", "_spec", ".test", ".spec", "-test", ".e2e-spec"];
/// `CartTest` is a test's name in most languages. In these it is more often a feature's, as `hitTest` is.
const EXTENSIONS_WITH_LOWER_CASE_TESTS: &[&str] = &["astro", "js", "jsx", "mjs", "svelte", "ts", "tsx", "vue"];

const EXAMPLE_FOLDERS: &[&str] = &["demo", "demos", "example", "examples", "samples", "tutorials"];
const BENCHMARK_AND_RETIRED_FOLDERS: &[&str] = &["bench", "benches", "benchmarks", "deprecated"];
const DOCS_FOLDERS: &[&str] = &["doc", "docs", "documentation"];
#[rustfmt::skip]
const VENDOR_FOLDERS: &[&str] = &[
    "3rd", "3rd-party", "3rd_party", "3rdparty", "_vendor", "extern", "externals", "third-party", "third_party",
    "thirdparty", "vendor", "vendored",
];
/// A web server hands out the files in these folders as they are.
const SERVED_FOLDERS: &[&str] = &["public", "static", "webroot", "wwwroot"];
const OTHER_WEB_ASSET_FOLDERS: &[&str] = &["assets", "javascripts", "js", "pub", "stylesheets", "webapp", "www"];

const GENERATED_FOLDERS: &[&str] = &["__generated__", "dist", "generated"];
const GENERATED_STEM_ENDINGS: &[&str] =
    &[".gen", ".generated", "_generated", ".g", ".freezed", ".pb", "_pb2", "_pb2_grpc", ".Designer", ".min"];

#[rustfmt::skip]
const CHANGELOG_AND_LICENCE_STEMS: &[&str] = &[
    "authors", "changelog", "changes", "contributors", "copying", "copyright", "credits", "history", "licence",
    "license", "news", "notice", "release-notes", "release_notes", "releasenotes", "releases", "unlicense",
];
#[rustfmt::skip]
const CHANGELOG_AND_LICENCE_FOLDERS: &[&str] = &[
    ".changeset", "changelog", "changelog.d", "changelogs", "licenses", "release-notes", "releases",
];

#[rustfmt::skip]
const SCHEMA_EXTENSIONS: &[&str] = &[
    "avsc", "ddl", "gql", "graphql", "graphqls", "prisma", "proto", "sql", "thrift", "wsdl", "xsd",
];
const MIGRATION_FOLDERS: &[&str] = &["migrations", "liquibase", "flyway"];
const API_DESCRIPTION_WORDS: &[&str] = &["asyncapi", "openapi", "schema", "swagger"];

#[rustfmt::skip]
const DATA_EXTENSIONS: &[&str] = &[
    "csv", "dat", "geojson", "gpx", "har", "jsonl", "kml", "log", "ndjson", "svg", "topojson", "tsv", "wkt",
];
const SNAPSHOT_EXTENSIONS: &[&str] = &["ambr", "golden", "snap", "snapshot"];
/// In these folders, whatever is neither code nor prose is data.
#[rustfmt::skip]
const DATA_FOLDERS: &[&str] = &[
    "__fixtures__", "cassettes", "data", "dataset", "datasets", "dumps", "fixture", "fixtures", "seed", "seeds",
    "test-data", "test_data", "testdata",
];

#[rustfmt::skip]
const MANIFEST_NAMES: &[&str] = &[
    "build.gradle", "build.gradle.kts", "build.sbt", "Cargo.toml", "CMakeLists.txt", "composer.json", "deno.json",
    "Gemfile", "go.mod", "go.work", "meson.build", "mix.exs", "package.json", "Package.swift", "pnpm-workspace.yaml",
    "pom.xml", "pubspec.yaml", "pyproject.toml", "requirements.txt", "settings.gradle", "settings.gradle.kts",
    "setup.cfg", "setup.py",
];
const MANIFEST_EXTENSIONS: &[&str] = &["cabal", "csproj", "fsproj", "gemspec"];
#[rustfmt::skip]
const CONFIGURATION_EXTENSIONS: &[&str] = &[
    "cfg", "cmake", "conf", "config", "dockerfile", "editorconfig", "entitlements", "env", "gradle", "in", "ini",
    "jsonc", "lock", "mk", "neon", "pbxproj", "plist", "properties", "props", "service", "sln", "storyboard", "targets", "toml",
    "webmanifest", "xcconfig", "xcscheme", "yaml", "yml",
];
/// The first word of a name such as `Dockerfile.dev`.
#[rustfmt::skip]
const CONFIGURATION_STEMS: &[&str] = &[
    "Brewfile", "Caddyfile", "CODEOWNERS", "Containerfile", "Dockerfile", "Jenkinsfile", "justfile", "Makefile",
    "Pipfile", "Procfile", "Vagrantfile",
];
/// A JSON file is settings, and not data, if its path has one of these words.
#[rustfmt::skip]
const CONFIGURATION_WORDS: &[&str] = &[
    "appsettings", "conf", "config", "configs", "jsconfig", "launchSettings", "manifest", "project", "settings",
    "tsconfig",
];

#[rustfmt::skip]
const TOOLS_WITH_JSON_SETTINGS: &[&str] = &[
    "angular", "app", "biome", "bower", "components", "firebase", "global", "jest", "lerna", "nest-cli", "nodemon",
    "nx", "package", "renovate", "tslint", "turbo", "typedoc", "vercel",
];

/// The code in these folders serves the project's developers.
const TOOL_FOLDERS: &[&str] =
    &["contrib", "dev", "extra", "extras", "fuzz", "hack", "script", "scripts", "tools", "xtask"];

/// A path that has one of these words anywhere in it holds made-up data.
#[rustfmt::skip]
const FIXTURE_WORDS: &[&str] = &[
    "cypress", "demo", "demos", "e2e", "example", "examples", "factories", "fixture", "fixtures", "mock", "mocks",
    "sample", "samples", "specs", "stories", "test", "testing", "tests", "tutorials",
];

impl Role {
    /// The role of the file at this path, which is relative to the root.
    pub fn of(path: &str) -> Self {
        // The folders of a Java package, such as `com/example/demo`, say nothing of what its files are for.
        let folder = folder_of(path);
        let project_folder = folder.split_once("src/main/").map_or(folder, |(above, _)| above);
        // Nor do those of a Rails model, such as `app/models/demo`.
        let project_folder = project_folder.split_once("app/models/").map_or(project_folder, |(above, _)| above);

        let is_vendored =
            has_folder(project_folder, VENDOR_FOLDERS) || path.starts_with("deps/") || is_in_served_libraries(folder);
        if is_test(path) && !is_vendored {
            return if is_data(path) { Self::Data } else { Self::Test };
        }
        if is_changelog_or_licence(path) {
            return Self::ChangelogOrLicence;
        }
        if is_translation(path) {
            return Self::Translation;
        }
        if is_data(path) {
            return Self::Data;
        }
        if is_vendored {
            return Self::Vendored;
        }
        if has_folder(project_folder, EXAMPLE_FOLDERS) || is_benchmark_or_retired(project_folder) {
            return Self::Example;
        }
        if is_generated(path) {
            return Self::Generated;
        }
        if is_schema(path) {
            return Self::Schema;
        }
        if has_folder(project_folder, DOCS_FOLDERS) {
            return Self::Docs;
        }
        if is_configuration(path) {
            return Self::Configuration;
        }
        Self::by_extension(path)
    }

    /// The role of a file about which its folder and its stem say nothing.
    fn by_extension(path: &str) -> Self {
        let name = name_of(path);
        let is_named_in_capitals = name.split('.').next().is_some_and(|stem| !stem.contains(char::is_lowercase));
        match extension_of(path) {
            "json" | "txt" if has_folder(folder_of(path), &["templates", "views"]) => Self::Source,
            "txt" | "" if is_named_in_capitals => Self::Docs,
            "json" | "txt" => Self::Data,
            "1" | "5" | "7" | "8" => Self::Docs,
            _ if is_prose(path) => Self::Docs,
            _ => Self::Source,
        }
    }

    /// Whether the file stands beside the project's own work, and so matters less to most readers.
    pub fn is_aside(self) -> bool {
        matches!(self, Self::Example | Self::Docs | Self::Vendored)
    }
}

/// Whether a path is a test's or its data's, by the customs of any of the languages.
pub fn is_test(path: &str) -> bool {
    is_in_test_folder(path) || is_named_as_test(path)
}

/// Whether the values in a file are made up or are only words, so that a weak password in it is not a real one.
pub fn holds_samples(path: &str) -> bool {
    // `com/example` is the package of a great many real applications.
    let without_package = path.replace("com/example/", "");
    is_test(path) || has_word(&without_package, FIXTURE_WORDS) || holds_messages(path)
}

/// Whether a file is the README at the root.
pub fn is_root_readme(path: &str) -> bool {
    match path.split_once('.') {
        Some((stem, extension)) => {
            stem.eq_ignore_ascii_case("readme") && !extension.contains(['.', '/']) && !is_code_extension(extension)
        }
        None => path.eq_ignore_ascii_case("readme"),
    }
}

/// Whether a file is the schema that Rails writes from its migrations. Nothing else says which columns a model has.
pub fn is_rails_schema(path: &str) -> bool {
    path.ends_with("db/schema.rb")
}

/// Whether a file declares a package or a workspace, as `Cargo.toml` and `pom.xml` do.
pub fn is_package_manifest(path: &str) -> bool {
    is_listed(name_of(path), MANIFEST_NAMES)
        || path.ends_with("src/main/AndroidManifest.xml")
        || is_listed(extension_of(path), MANIFEST_EXTENSIONS)
}

/// Whether a file says which code serves which address, as those of Rails, Laravel and Django do.
pub fn is_table_of_routes(path: &str) -> bool {
    matches!(stem_of(path), "routes" | "router" | "urls") || name_of(folder_of(path)) == "routes"
}

/// Whether a folder's name says that its code serves the project's developers, and is no part of the product.
pub fn is_tool_folder(name: &str) -> bool {
    is_listed(name, TOOL_FOLDERS) || name.ends_with("_extra")
}

/// Whether a file is a page or a style sheet, which is source but not a program.
pub fn is_markup(path: &str) -> bool {
    is_listed(extension_of(path), &["css", "htm", "html", "less", "sass", "scss"])
}

/// Whether a file is in a folder of the scripts and styles that a web application sends to a browser.
pub(super) fn is_among_web_assets(path: &str) -> bool {
    has_folder(folder_of(path), SERVED_FOLDERS) || has_folder(folder_of(path), OTHER_WEB_ASSET_FOLDERS)
}

/// A .NET project such as `Shop.Benchmarks` counts too.
fn is_benchmark_or_retired(folder: &str) -> bool {
    has_folder(folder, BENCHMARK_AND_RETIRED_FOLDERS)
        || folder.split('/').any(|name| ends_with_any(name, &[".Benchmark", ".Benchmarks"]))
}

/// Whether a folder is in one such as `wwwroot/lib`.
fn is_in_served_libraries(folder: &str) -> bool {
    let names = folder.split('/');
    names
        .clone()
        .zip(names.skip(1))
        .any(|(outer, inner)| matches!(inner, "lib" | "libs") && is_listed(outer, SERVED_FOLDERS))
}

/// Whether a file is the recorded output that a test compares with.
pub fn is_snapshot(path: &str) -> bool {
    is_listed(extension_of(path), SNAPSHOT_EXTENSIONS) || has_folder(folder_of(path), &["__snapshots__"])
}

fn is_in_test_folder(path: &str) -> bool {
    if path.starts_with("test/")
        || path.starts_with("testing/")
        || path.contains("src/test/")
        || path.contains("src/it/scala/")
    {
        return true;
    }
    // Deeper down, a package called `test` often holds a library for writing tests, as `django/test` does.
    if path.contains("/test/") && !path.contains("src/main/") && !matches!(extension_of(path), "py" | "go" | "rs") {
        return true;
    }
    folder_of(path).split('/').any(is_test_folder)
}

/// A name such as `tests_e2e`, `integration-tests` or `Shop.Core.Test` counts too.
fn is_test_folder(name: &str) -> bool {
    is_listed(name, TEST_FOLDERS)
        || ends_with_any(name, &["Tests", ".Test", "_tests", "-tests", "-e2e"])
        || name.starts_with("tests_")
        || name.starts_with("tests-")
}

fn is_named_as_test(path: &str) -> bool {
    let stem = stem_of(path);
    let is_test_class =
        ends_with_any(stem, &["Test", "Tests"]) && !is_listed(extension_of(path), EXTENSIONS_WITH_LOWER_CASE_TESTS);
    let has_name_of_test = TEST_STEMS.contains(&stem)
        || stem.starts_with("test_")
        || ends_with_any(stem, TEST_STEM_ENDINGS)
        || is_test_class;
    // A workflow such as `.github/workflows/test.yml` runs the tests, and is not one of them.
    has_name_of_test && !path.starts_with('.')
}

/// Code is neither, so `history.py` and `licenses/check.go` do not count.
fn is_changelog_or_licence(path: &str) -> bool {
    // An app store's notes on each release come in every language, and so count as translations.
    if (!is_prose(path) && !extension_of(path).is_empty()) || is_store_listing(path) {
        return false;
    }
    // This also finds `LICENSE-MIT` and `CHANGELOG_2020.md`.
    let stem = stem_of(path);
    let first_word = stem.split(['-', '_', '.']).next().unwrap_or_default();
    let starts_in_capitals = !first_word.contains(char::is_lowercase);
    is_listed(stem, CHANGELOG_AND_LICENCE_STEMS)
        || (starts_in_capitals && is_listed(first_word, CHANGELOG_AND_LICENCE_STEMS))
        || has_folder(folder_of(path), CHANGELOG_AND_LICENCE_FOLDERS)
}

fn is_data(path: &str) -> bool {
    let extension = extension_of(path);
    if is_listed(extension, DATA_EXTENSIONS) || is_snapshot(path) {
        return true;
    }
    let is_table_or_page =
        is_listed(extension, &["json", "sql", "txt", "xml", "yaml", "yml"]) || (extension == "html" && is_test(path));
    is_table_or_page
        && has_folder(folder_of(path), DATA_FOLDERS)
        && !is_package_manifest(path)
        && !is_api_description(path)
}

fn is_generated(path: &str) -> bool {
    let folder = folder_of(path);
    has_folder(folder, GENERATED_FOLDERS)
        || folder.ends_with(".egg-info")
        || ["public/build/", "public/js/build/", "public/css/build/"].iter().any(|built| path.contains(built))
        || name_of(path).contains(".bundle.")
        || ends_with_any(stem_of(path), GENERATED_STEM_ENDINGS)
}

/// A folder called `migrations` may also hold the code that runs them. A migration's own name has a number or a date.
fn is_schema(path: &str) -> bool {
    if is_listed(extension_of(path), SCHEMA_EXTENSIONS) || is_api_description(path) || is_rails_schema(path) {
        return true;
    }
    let folder = folder_of(path);
    let has_number = name_of(path).contains(|character: char| character.is_ascii_digit());
    let is_among_migrations = has_folder(folder, MIGRATION_FOLDERS) || folder.ends_with("db/migrate");
    (is_among_migrations && has_number) || folder.ends_with("alembic/versions")
}

fn is_api_description(path: &str) -> bool {
    is_listed(extension_of(path), &["json", "yaml", "yml"]) && has_word(path, API_DESCRIPTION_WORDS)
}

fn is_configuration(path: &str) -> bool {
    let name = name_of(path);
    let extension = extension_of(path);
    if is_package_manifest(path) || is_listed(extension, CONFIGURATION_EXTENSIONS) {
        return true;
    }
    let is_hidden = path.starts_with('.') || path.contains("/.");
    if is_hidden {
        return !is_prose(path);
    }
    match extension {
        "json" => has_word(path, CONFIGURATION_WORDS) || is_listed(stem_of(path), TOOLS_WITH_JSON_SETTINGS),
        "xml" => folder_of(path).is_empty() || has_word(path, CONFIGURATION_WORDS),
        "txt" => has_word(path, &["requirements", "constraints", "robots"]),
        // `vite.config.ts` sets a tool up, but Angular's `src/app/app.config.ts` is part of the application.
        _ if is_code_extension(extension) => {
            stem_of(path).ends_with(".config") && !has_folder(folder_of(path), &["src"])
        }
        _ => is_listed(name.split('.').next().unwrap_or_default(), CONFIGURATION_STEMS),
    }
}

/// A file's name without its last extension.
fn stem_of(path: &str) -> &str {
    let name = name_of(path);
    name.rsplit_once('.').map_or(name, |(stem, _extension)| stem)
}

/// Whether any name in a folder's path is in the list.
fn has_folder(folder: &str, list: &[&str]) -> bool {
    !folder.is_empty() && folder.split('/').any(|name| is_listed(name, list))
}

/// Whether any word of a path is in the list.
fn has_word(path: &str, list: &[&str]) -> bool {
    path.split(['/', '.', '_', '-']).any(|word| is_listed(word, list))
}

fn ends_with_any(text: &str, endings: &[&str]) -> bool {
    endings.iter().any(|ending| text.ends_with(ending))
}
