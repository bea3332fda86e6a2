//! The groups of roles that a search tells apart. A file's role itself is decided by `input::role`.
//!
//! Ranking also counts a unit as a test if it is in a test module (`SearchUnit::is_in_test_module`, in `lexical`). A
//! search by pattern goes by the file alone.

use crate::index::IndexedFile;
use crate::input::role::Role;

/// The groups are in the order in which a reader most likely wants them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum RoleGroup {
    Source,
    /// Examples, benchmarks and other people's code.
    Aside,
    Test,
    /// An HTML page or a file in no programming language, whatever its role.
    Text,
}

impl RoleGroup {
    pub fn of(file: &IndexedFile) -> Self {
        if file.language().is_none_or(|language| language.is_page() || language.rules().declarative) {
            return Self::Text;
        }
        match file.role() {
            Role::Test => Self::Test,
            role if role.is_aside() => Self::Aside,
            _ => Self::Source,
        }
    }
}
