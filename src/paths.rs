//! Paths as the index spells them: relative to the root, with `/`.

const ASIDE: &[&str] = &[
    "_vendor",
    "bench",
    "benches",
    "benchmarks",
    "demo",
    "demos",
    "deprecated",
    "doc",
    "docs",
    "examples",
    "extern",
    "externals",
    "samples",
    "third_party",
    "tutorials",
    "vendor",
    "vendored",
];

/// The folder of a path with `/`, which is empty at the root.
pub(crate) fn folder_of(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

pub(crate) fn name_of(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// The folders that hold a path, nearest first and the root last.
pub(crate) fn folders_above(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(folder_of(path)), |folder| (!folder.is_empty()).then(|| folder_of(folder)))
}

/// The deepest folder that holds all these paths.
pub(crate) fn common_folder<'a>(paths: impl Iterator<Item = &'a str> + Clone) -> &'a str {
    let holds_all =
        |folder: &&str| paths.clone().all(|path| path.strip_prefix(folder).is_some_and(|rest| rest.starts_with('/')));
    paths.clone().next().and_then(|first| folders_above(first).find(holds_all)).unwrap_or_default()
}

/// The folder of a path, cut to at most this many names.
pub(crate) fn folder_to_depth(path: &str, depth: usize) -> &str {
    path.match_indices('/').take(depth).last().map_or("", |(at, _)| &path[..at])
}

/// Whether a path is a test's, by the customs of any of the languages.
pub(crate) fn is_test(path: &str) -> bool {
    let stem = name_of(path).rsplit_once('.').map_or(name_of(path), |(stem, _)| stem);
    folder_of(path).split('/').any(|folder| {
        matches!(folder, "tests" | "Tests" | "__tests__" | "spec" | "testdata") || folder.ends_with(".Tests")
    }) || path.starts_with("test/")
        || path.starts_with("testing/")
        || path.contains("src/test/")
        || matches!(stem, "test" | "tests" | "conftest")
        || stem.starts_with("test_")
        || ["_test", "_tests", "_spec", ".test", ".spec", "Test", "Tests"].iter().any(|ending| stem.ends_with(ending))
}

/// Whether a path is in a folder of examples, benchmarks, docs or other people's code.
pub(crate) fn is_aside(path: &str) -> bool {
    folder_of(path).split('/').any(|folder| ASIDE.iter().any(|known| known.eq_ignore_ascii_case(folder)))
}
