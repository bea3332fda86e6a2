//! What a file is for, going by its path. Skipping, redaction, ranking and layout all ask this one classifier.

use crate::base::paths::{folder_of, name_of};

/// What a file is for. A path that fits several roles has the first of them in this list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Test,
    /// In a folder of examples, demonstrations or tutorials.
    Example,
    /// In a folder of benchmarks, docs, retired code or other people's code.
    Aside,
    /// Made-up data or helpers for a test or a demonstration, outside any folder of those, as `config.sample.yml` is.
    Fixture,
    /// An application's messages in some human language.
    Translation,
    /// The README at the root.
    Readme,
    /// The project's own code, settings and text.
    Source,
}

const TEST_FOLDERS: &[&str] = &["tests", "Tests", "__tests__", "spec", "testdata"];
/// The names of test files, without their extensions.
const TEST_STEMS: &[&str] = &["test", "tests", "conftest"];
const TEST_STEM_ENDINGS: &[&str] = &["_test", "_tests", "_spec", ".test", ".spec", "Test", "Tests"];

const EXAMPLE_FOLDERS: &[&str] = &["demo", "demos", "examples", "samples", "tutorials"];

const ASIDE_FOLDERS: &[&str] = &[
    "_vendor",
    "bench",
    "benches",
    "benchmarks",
    "deprecated",
    "doc",
    "docs",
    "extern",
    "externals",
    "third_party",
    "vendor",
    "vendored",
];

/// A path that has one of these words anywhere in it holds made-up data.
const FIXTURE_WORDS: &[&str] = &[
    "cypress",
    "demo",
    "demos",
    "e2e",
    "example",
    "examples",
    "factories",
    "fixture",
    "fixtures",
    "mock",
    "mocks",
    "sample",
    "samples",
    "specs",
    "stories",
    "test",
    "testing",
    "tests",
];

const TRANSLATION_FOLDERS: &[&str] = &[
    "i18n",
    "intl",
    "l10n",
    "lang",
    "langs",
    "languages",
    "locale",
    "locales",
    "localization",
    "messages",
    "translations",
];
const TRANSLATION_ENDINGS: &[&str] = &[".arb", ".ftl", ".po", ".pot", ".resx", ".strings", ".xlf", ".xliff"];

/// The ISO 639-1 codes of the languages that applications are most often translated into.
const LANGUAGE_CODES: &[&str] = &[
    "ar", "bg", "ca", "cs", "da", "de", "el", "en", "es", "et", "fa", "fi", "fr", "he", "hi", "hr", "hu", "it", "ja",
    "ko", "lt", "lv", "nb", "nl", "pl", "pt", "ro", "ru", "sk", "sl", "sr", "sv", "th", "tr", "vi", "zh",
];

/// What follows a language's code is a region such as `BR` or a script such as `Hans`, so it has at most four letters.
const LONGEST_LANGUAGE_SUBTAG: usize = 4;

impl Role {
    /// The role of the file at this path, which is relative to the root.
    pub fn of(path: &str) -> Self {
        if is_test(path) {
            return Self::Test;
        }
        if is_in_folder(path, EXAMPLE_FOLDERS) {
            return Self::Example;
        }
        if is_in_folder(path, ASIDE_FOLDERS) {
            // A file such as `docs/sample.py` both stands aside and holds made-up data, just as an example does.
            return if is_fixture(path) { Self::Example } else { Self::Aside };
        }
        if is_fixture(path) {
            return Self::Fixture;
        }
        if is_translation(path) {
            return Self::Translation;
        }
        if is_root_readme(path) {
            return Self::Readme;
        }
        Self::Source
    }

    /// Whether the file stands beside the project's own work, and so matters less to most readers.
    pub fn is_aside(self) -> bool {
        matches!(self, Self::Example | Self::Aside)
    }

    /// Whether the values in the file are made up or are only words, so that a weak password in it is not a real one.
    pub fn holds_samples(self) -> bool {
        matches!(self, Self::Test | Self::Example | Self::Fixture | Self::Translation)
    }
}

/// Whether a path is a test's, by the customs of any of the languages. It is the first question of [`Role::of`], and
/// is cheaper for a caller who needs no other.
pub fn is_test(path: &str) -> bool {
    is_in_test_folder(path) || is_named_as_test(name_of(path))
}

fn is_in_test_folder(path: &str) -> bool {
    // Deeper down, a folder called `test` or `testing` often holds a library for writing tests, as `django/test` does.
    if path.starts_with("test/") || path.starts_with("testing/") || path.contains("src/test/") {
        return true;
    }
    folder_of(path).split('/').any(|folder| TEST_FOLDERS.contains(&folder) || folder.ends_with(".Tests"))
}

fn is_named_as_test(name: &str) -> bool {
    let stem = match name.rsplit_once('.') {
        Some((stem, _extension)) => stem,
        None => name,
    };
    TEST_STEMS.contains(&stem) || stem.starts_with("test_") || ends_with_any(stem, TEST_STEM_ENDINGS)
}

/// Whether a path holds made-up data for a test or a demonstration, by a word in its name or in a folder's.
fn is_fixture(path: &str) -> bool {
    // `com/example` is the package of a great many real applications.
    let path = if path.contains("com/example/") { &path.replace("com/example/", "") } else { path };
    let mut words = path.as_bytes().split(|byte| matches!(byte, b'/' | b'.' | b'_' | b'-'));
    words.any(|word| is_one_of(word, FIXTURE_WORDS))
}

/// Whether a path holds an application's messages in some human language.
fn is_translation(path: &str) -> bool {
    if is_in_folder(path, TRANSLATION_FOLDERS) || ends_with_any(path, TRANSLATION_ENDINGS) {
        return true;
    }
    let name = name_of(path);
    let is_android_translation = name == "strings.xml" && path.contains("values-");
    is_android_translation || name.starts_with("messages") || is_named_after_language(name)
}

/// Whether a data file is named as `cs.json`, `pt-BR.yml` and `login_es.properties` are.
fn is_named_after_language(name: &str) -> bool {
    let Some((stem, extension)) = name.rsplit_once('.') else { return false };
    match extension {
        "json" | "yml" | "yaml" => is_language_tag(stem),
        // Spring names its profiles with a dash, and Java its translations with an underscore.
        "properties" => stem.split('_').skip(1).any(|part| LANGUAGE_CODES.contains(&part)),
        _ => false,
    }
}

/// Whether a text is a language's code, alone or with subtags, as `cs`, `pt-BR` and `zh_Hans` are.
fn is_language_tag(text: &str) -> bool {
    let mut parts = text.split(['_', '-']);
    let language = parts.next().unwrap_or_default();
    if !LANGUAGE_CODES.contains(&language) {
        return false;
    }
    parts.all(|subtag| subtag.len() <= LONGEST_LANGUAGE_SUBTAG && subtag.starts_with(char::is_uppercase))
}

fn is_root_readme(path: &str) -> bool {
    let before_first_dot = path.split('.').next().unwrap_or_default();
    before_first_dot.eq_ignore_ascii_case("readme")
}

/// Whether any folder above the file has one of these names, in any case.
fn is_in_folder(path: &str, folder_names: &[&str]) -> bool {
    folder_of(path).as_bytes().split(|&byte| byte == b'/').any(|folder| is_one_of(folder, folder_names))
}

/// Case is ignored.
fn is_one_of(word: &[u8], known_words: &[&str]) -> bool {
    known_words.iter().any(|known| known.as_bytes().eq_ignore_ascii_case(word))
}

fn ends_with_any(text: &str, endings: &[&str]) -> bool {
    endings.iter().any(|ending| text.ends_with(ending))
}
