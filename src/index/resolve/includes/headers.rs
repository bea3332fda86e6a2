//! Finds the header that an `#include` names.
//!
//! A compiler looks for `"log.h"` beside the including file, and then looks for it, as it does for `<log.h>`, in the
//! folders of its `-I` flags. Those flags are unknown, so the folders that projects usually give stand in for them.

use rustc_hash::FxHashSet;

use crate::base::id::FileId;
use crate::index::FileSet;
use crate::index::resolve::file_finder::FileFinder;

/// Where headers usually are, from any folder above the including file.
const INCLUDE_FOLDERS: [&str; 4] = ["", "include", "inc", "src"];

/// The headers of the C library and the operating system, and their folders, such as `sys/`.
const SYSTEM_HEADERS: &str = include_str!("system_headers.txt");

/// How many headers with the right name are looked through for a public one.
const MOST_CANDIDATE_HEADERS: usize = 64;

pub(super) struct HeaderSearch<'a> {
    index: &'a FileSet,
    finder: FileFinder<'a>,
    system_headers: FxHashSet<&'static str>,
}

impl<'a> HeaderSearch<'a> {
    pub fn new(index: &'a FileSet) -> Self {
        let system_headers = SYSTEM_HEADERS.split_ascii_whitespace().collect();
        Self { index, finder: FileFinder::new(index), system_headers }
    }

    /// The header that a file means by what it has written: a path, or a path in angle brackets.
    pub fn find(&self, from: FileId, written: &str) -> Option<FileId> {
        let Some(bracketed) = written.strip_prefix('<') else {
            return self.finder.beside(from, written).or_else(|| self.on_search_path(from, written));
        };
        let path = bracketed.trim_end_matches('>');
        // A plain word, such as `<vector>`, is a header of the C++ library.
        if !path.contains(['.', '/']) {
            return self.own_system_header(from, path);
        }
        self.on_search_path(from, path)
    }

    fn on_search_path(&self, from: FileId, path: &str) -> Option<FileId> {
        let first_name = path.split_inclusive('/').next()?;
        if self.system_headers.contains(first_name) {
            return self.own_system_header(from, path);
        }
        self.finder
            .above(from, &INCLUDE_FOLDERS, path)
            .or_else(|| self.finder.anywhere(from, path))
            .or_else(|| self.only_public_header(path))
    }

    /// Trees often have stand-ins for system headers, which only some builds use. So a system header is the tree's own
    /// only where it is in an `include` folder above the file, as it is in a kernel or a C library.
    fn own_system_header(&self, from: FileId, path: &str) -> Option<FileId> {
        self.finder.above(from, &["include"], path)
    }

    /// The header at this path in an `include` folder, if only one such folder in the tree has it.
    fn only_public_header(&self, path: &str) -> Option<FileId> {
        let candidates = self.finder.ending_in(path).iter().take(MOST_CANDIDATE_HEADERS);
        let mut public = candidates.filter(|&&header| self.is_in_include_folder(header, path));
        let first = *public.next()?;
        if public.next().is_none() { Some(first) } else { None }
    }

    fn is_in_include_folder(&self, header: FileId, included_as: &str) -> bool {
        let folder = self.index.file(header).path().strip_suffix(included_as);
        folder.is_some_and(|folder| folder.ends_with("include/"))
    }
}
