//! Which files each file includes, directly and at any depth. Both are worked out when they are first asked for.

use rustc_hash::FxHashSet;

use super::headers::HeaderSearch;
use crate::base::id::FileId;
use crate::base::span::StringSpan;
use crate::index::FileSet;
use crate::index::parallel::PerFile;
use crate::index::resolve::Reach;
use crate::index::resolve::file_finder::FileFinder;
use crate::syntax::Import;

/// The search through a file's includes stops once it has this many files, which bounds the work in a huge tree.
const MOST_SEEN_FILES: usize = 256;

pub(super) struct IncludeGraph<'a> {
    index: &'a FileSet,
    reach: Reach<'a>,
    search: IncludeSearch<'a>,
    direct: PerFile<DirectIncludes>,
    transitive: PerFile<TransitiveIncludes>,
}

/// How the path that an include writes leads to a file.
pub(super) enum IncludeSearch<'a> {
    Headers(HeaderSearch<'a>),
    Scripts(FileFinder<'a>),
}

/// A file's includes that name a file of the tree.
#[derive(Default)]
struct DirectIncludes {
    in_order: Vec<Include>,
    sorted_files: Vec<FileId>,
}

struct Include {
    /// The path in the including file's outline. Unlike its line, it tells one include from all the others.
    written: StringSpan,
    included: FileId,
}

/// A file, and the files that it includes at any depth.
struct TransitiveIncludes {
    sorted_files: Vec<FileId>,
    /// The umbrella header at which the search stopped, if it did. Its own includes all count, but are not copied
    /// here, because it can have thousands of them and be included by thousands of sources.
    umbrella: Option<FileId>,
}

impl<'a> IncludeGraph<'a> {
    pub fn new(index: &'a FileSet, reach: Reach<'a>, search: IncludeSearch<'a>) -> Self {
        let file_count = index.file_count();
        Self { index, reach, search, direct: PerFile::new(file_count), transitive: PerFile::new(file_count) }
    }

    /// The file that one of a file's imports names.
    pub fn included_by(&self, file: FileId, import: &Import) -> Option<FileId> {
        let includes = &self.direct(file).in_order;
        let position = includes.binary_search_by_key(&import.module, |include| include.written).ok()?;
        Some(includes[position].included)
    }

    /// The files whose names a file sees: itself, and those that it includes at some depth. They come as two sorted
    /// lists, of which the second is nearly always empty.
    pub fn seen_by(&self, file: FileId) -> [&[FileId]; 2] {
        let transitive = self.transitive.get_or_make(file, || self.search_includes(file));
        match transitive.umbrella {
            Some(umbrella) => [&transitive.sorted_files, &self.direct(umbrella).sorted_files],
            None => [&transitive.sorted_files, &[]],
        }
    }

    pub fn sees(&self, file: FileId, other: FileId) -> bool {
        self.seen_by(file).iter().any(|files| files.binary_search(&other).is_ok())
    }

    fn direct(&self, file: FileId) -> &DirectIncludes {
        self.direct.get_or_make(file, || self.read_includes(file))
    }

    fn read_includes(&self, file: FileId) -> DirectIncludes {
        if !self.may_include_anything(file) {
            return DirectIncludes::default();
        }
        let outline = self.index.outline(file);
        let mut in_order = Vec::new();
        for import in &outline.imports {
            let written = outline.str(import.module);
            let found = match &self.search {
                IncludeSearch::Headers(headers) => headers.find(file, written),
                IncludeSearch::Scripts(finder) => finder.computed(file, written),
            };
            if let Some(included) = found {
                in_order.push(Include { written: import.module, included });
            }
        }
        let mut sorted_files: Vec<FileId> = in_order.iter().map(|include| include.included).collect();
        sorted_files.sort_unstable();
        sorted_files.dedup();
        DirectIncludes { in_order, sorted_files }
    }

    /// The largest headers are generated lists of constants that include nothing, and are not parsed to find that out.
    fn may_include_anything(&self, file: FileId) -> bool {
        match self.search {
            IncludeSearch::Headers(_) => {
                ["include", "import"].iter().any(|word| self.reach.may_mention(self.index, file, word))
            }
            IncludeSearch::Scripts(_) => true,
        }
    }

    /// A breadth-first search, so that the limit drops the files that are included most indirectly.
    fn search_includes(&self, start: FileId) -> TransitiveIncludes {
        let mut queue = vec![start];
        let mut seen = FxHashSet::from_iter([start]);
        let mut visited = 0;
        let mut umbrella = None;
        while visited < queue.len() && queue.len() < MOST_SEEN_FILES {
            let file = queue[visited];
            visited += 1;
            let includes = self.direct(file);
            // So many files pass the limit by themselves, so none of them needs to be copied.
            if includes.sorted_files.len() >= MOST_SEEN_FILES {
                umbrella = Some(file);
                break;
            }
            for include in &includes.in_order {
                if seen.insert(include.included) {
                    queue.push(include.included);
                }
            }
        }
        queue.sort_unstable();
        TransitiveIncludes { sorted_files: queue, umbrella }
    }
}
