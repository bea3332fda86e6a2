//! What a file is for, going by its path.

use super::words::words;
use crate::index::{File, name_of};

/// In the order in which a reader most likely wants them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Role {
    Source,
    /// Examples, benchmarks and other people's code.
    Aside,
    Test,
    /// A file that is not parsed.
    Text,
}

impl Role {
    pub fn of(file: &File) -> Self {
        let path = file.path();
        let name = name_of(path);
        let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
        let is_under = |folders: &[&str]| {
            words(&path[..path.len() - name.len()])
                .any(|folder| folders.iter().any(|known| known.eq_ignore_ascii_case(folder)))
        };
        if file.outline().language().is_none() {
            Self::Text
        } else if is_under(&["tests", "__tests__", "testdata", "fixtures", "spec", "e2e"])
            || path.starts_with("test/")
            || path.contains("src/test/")
            || matches!(stem, "tests" | "conftest")
            || stem.starts_with("test_")
            || ["_test", "_tests", "_spec", ".test", ".spec", "Test", "Tests"].iter().any(|end| stem.ends_with(end))
        {
            Self::Test
        } else if is_under(ASIDE) {
            Self::Aside
        } else {
            Self::Source
        }
    }
}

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
