//! Finds the file that a `require` names in Ruby or PHP.
//!
//! Ruby's `require_relative "cart"` means `cart.rb` beside the file. Its `require "shop/cart"` searches the load path,
//! which is unknown but usually has the project's `lib`. PHP builds the path as it runs, as in
//! `require __DIR__ . '/cart.php'`, so only the literal end of the path is searched for.

use rustc_hash::FxHashSet;

use super::NamespaceDialect;
use crate::base::id::FileId;
use crate::index::FileSet;
use crate::index::resolve::file_finder::FileFinder;
use crate::syntax::{Import, Outline};

/// The grammars' tag for an import whose path is relative to its own file.
const RELATIVE_FORM: &str = "beside";
/// The grammars' tag for an import whose path is searched for.
const SEARCHED_FORM: &str = "path";

/// Where Ruby looks for a path such as `shop/cart`, from any folder above the requiring file.
const LOAD_PATH: &[&str] = &["lib", "test", "spec", ""];
/// Where it looks for a bare name such as `json`. That is far more often a library than a file that happens to be near.
const LOAD_PATH_OF_BARE_NAMES: &[&str] = &["lib", "test", "spec"];

pub(super) struct RequireSearch<'a> {
    index: &'a FileSet,
    dialect: NamespaceDialect,
    finder: FileFinder<'a>,
}

/// Whether an import names a file, and not a namespace.
pub(super) fn is_require(outline: &Outline, import: &Import) -> bool {
    matches!(outline.str(import.form), RELATIVE_FORM | SEARCHED_FORM)
}

impl<'a> RequireSearch<'a> {
    pub fn new(index: &'a FileSet, dialect: NamespaceDialect) -> Self {
        Self { index, dialect, finder: FileFinder::new(index) }
    }

    /// The file that one of a file's imports names.
    pub fn find(&self, file: FileId, import: &Import) -> Option<FileId> {
        let outline = self.index.outline(file);
        let written = outline.str(import.module);
        if self.dialect == NamespaceDialect::Php {
            return self.finder.computed(file, written);
        }

        let path = format!("{}.rb", written.trim_end_matches(".rb"));
        if outline.str(import.form) == RELATIVE_FORM {
            return self.relative_to_file(file, &path);
        }
        // It is relative to a working folder that is unknown, or starts with an interpolation such as `#{root}`.
        if path.starts_with(['.', '#']) {
            return self.finder.computed(file, &path);
        }
        self.on_load_path(file, &path)
    }

    /// The files that a file itself requires.
    pub fn required_by(&self, file: FileId) -> FxHashSet<FileId> {
        self.index.outline(file).imports.iter().filter_map(|import| self.find(file, import)).collect()
    }

    /// In `File.expand_path("../cart", __FILE__)` the first `..` only takes off the file's own name. So a path that
    /// leads nowhere is tried again without it.
    fn relative_to_file(&self, file: FileId, path: &str) -> Option<FileId> {
        self.finder.beside(file, path).or_else(|| self.finder.beside(file, path.strip_prefix("../")?))
    }

    /// Looks in the load path of the file's own project, then in the `lib` of any other, and last at the tree's root.
    fn on_load_path(&self, file: FileId, path: &str) -> Option<FileId> {
        let load_path = if path.contains('/') { LOAD_PATH } else { LOAD_PATH_OF_BARE_NAMES };
        self.finder
            .above(file, load_path, path)
            .or_else(|| self.finder.anywhere(file, &format!("lib/{path}")))
            .or_else(|| self.index.find(path).filter(|&found| found != file))
    }
}
