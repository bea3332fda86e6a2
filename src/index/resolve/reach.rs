//! How much of a tree is going to be resolved, which decides how a resolver finds what other files define.

use crate::base::id::FileId;
use crate::index::FileSet;
use crate::index::words::{Evidence, NameIndex};

#[derive(Clone, Copy)]
pub(in crate::index) enum Reach<'a> {
    /// A few names. To look at a file's outline is to parse the file, so the word index is asked first.
    OnDemand(&'a NameIndex),
    /// Every name. All the outlines are in memory, and a resolver may make tables of them.
    WholeTree,
}

impl Reach<'_> {
    /// Those of some files, which must be in order, whose outlines are worth a look for a name.
    pub fn worth_a_look(self, index: &FileSet, files: &[FileId], name: &str, evidence: Evidence) -> Vec<FileId> {
        match self {
            Self::OnDemand(names) => names.narrow(index, files, name, evidence),
            Self::WholeTree => files.to_vec(),
        }
    }

    /// Whether a word may stand in a file. If not, the file neither uses nor binds it.
    pub fn may_mention(self, index: &FileSet, file: FileId, word: &str) -> bool {
        match self {
            Self::OnDemand(names) => !names.narrow(index, &[file], word, Evidence::Mention).is_empty(),
            Self::WholeTree => true,
        }
    }
}
