//! The sections of a pack of the whole tree, in the order in which they are read.

use crate::index::IndexedFile;
use crate::input::role::{Role, is_package_manifest, is_root_readme};

/// A manifest is one of the project's own if it has at most this many folders above it, as `backend/pom.xml` has.
const DEEPEST_OPENING_MANIFEST: usize = 1;

/// The files of one section fill chunks together.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Section {
    /// The README at the root, and the project's manifests.
    Opening,
    Files(Role),
    /// The texts that a pack adds, such as the messages of commits.
    Added,
}

impl Section {
    pub fn of(file: &IndexedFile) -> Self {
        if !file.is_on_disk() {
            return Self::Added;
        }
        let path = file.path();
        let is_own_manifest = file.role() == Role::Configuration
            && is_package_manifest(path)
            && path.matches('/').count() <= DEEPEST_OPENING_MANIFEST;
        if is_root_readme(path) || is_own_manifest { Self::Opening } else { Self::Files(file.role()) }
    }

    /// Whether the end of this section may share a chunk with the start of a later one.
    pub(super) fn may_share_with(self, later: Self) -> bool {
        use Role::*;
        match (self, later) {
            (Self::Files(role), Self::Files(later_role)) => {
                role == later_role
                    || matches!(
                        (role, later_role),
                        (Source, Schema)
                            | (Test, Example)
                            | (Docs, Configuration)
                            | (Vendored, Generated)
                            | (Data, ChangelogOrLicence)
                    )
            }
            _ => self == later,
        }
    }

    /// What the section holds, in a few words.
    pub fn title(self) -> &'static str {
        match self {
            Self::Opening => "README and manifests",
            Self::Files(Role::Source) => "source",
            Self::Files(Role::Schema) => "schemas and migrations",
            Self::Files(Role::Test) => "tests",
            Self::Files(Role::Example) => "examples",
            Self::Files(Role::Docs) => "docs",
            Self::Files(Role::Configuration) => "settings",
            Self::Files(Role::Vendored) => "vendored code",
            Self::Files(Role::Generated) => "generated files",
            Self::Files(Role::Translation) => "translations",
            Self::Files(Role::Data) => "data",
            Self::Files(Role::ChangelogOrLicence) => "changelogs and licences",
            Self::Added => "lists",
        }
    }

    /// The word that starts the name of one of its chunks, which is the first word of its title. There is none for the
    /// opening, the source, the changelogs and licences, or the added texts.
    pub(super) fn word_in_slug(self) -> Option<&'static str> {
        match self {
            Self::Opening | Self::Added | Self::Files(Role::Source | Role::ChangelogOrLicence) => None,
            Self::Files(_) => self.title().split(' ').next(),
        }
    }
}
