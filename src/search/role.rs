//! What a file is for, going by its path.

use crate::index::File;
use crate::paths::{is_aside, is_test};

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
        if file.outline().language().is_none() {
            Self::Text
        } else if is_test(file.path()) {
            Self::Test
        } else if is_aside(file.path()) {
            Self::Aside
        } else {
            Self::Source
        }
    }

    /// The words by which a query asks for such files.
    pub fn cues(self) -> &'static str {
        match self {
            Self::Source => "",
            Self::Aside => "example sample demo benchmark vendored",
            Self::Test => "test fixture",
            Self::Text => "docs documentation readme changelog guide tutorial license licence workflow",
        }
    }
}
