//! Import resolution: how each family of languages turns an import into a file or a package of the tree.
//!
//! A [`Resolver`] knows the project layout of one family, such as Python's packages or Cargo's workspaces. What all
//! languages have in common, such as looking a name up in a file and following re-exports, is in `index::scopes`.
//!
//! # How a resolver is chosen
//!
//! Each `grammars/<language>/grammar.toml` has a line such as `resolver = "jvm"`, and [`build_resolver`] turns that
//! name into a resolver. Languages that give the same name share one resolver, which is how Kotlin finds Java's
//! classes. A file in no known language has no resolver, and so depends on nothing.
//!
//! # How to add one
//!
//! 1. See whether one of these already fits. `namespaces` serves any language whose files declare the package that they
//!    are in, and `includes` any language that pastes one file into another.
//! 2. If none does, add a module here with a type that implements [`Resolver`]. Only [`Resolver::locate_module`] is
//!    required. `folders` joins paths and reads manifests, `file_finder` finds a file by the end of its path, and
//!    `nearest` chooses among several candidates. Its constructor should look only at paths, surveys and manifests,
//!    since each outline that it looks at must be parsed for every task. `by_name` finds a definition in other files.
//! 3. Give it a name in [`build_resolver`], and write that name in the grammar.
//! 4. Add a test to `tests/languages/` that lists the edges of a small project.

mod by_name;
mod dart;
mod elixir;
mod entity;
mod file_finder;
mod folders;
mod go;
mod includes;
mod javascript;
mod lua;
mod namespaces;
mod nearest;
mod python;
mod reach;
mod resolver;
mod rust;
mod schemas;

use std::sync::OnceLock;

use self::dart::DartResolver;
use self::elixir::ElixirResolver;
pub(super) use self::entity::{DEFAULT_EXPORT, Entity, Export, ImplicitName, Route, RouteEnd, names_in};
use self::go::GoResolver;
use self::includes::{IncludeDialect, IncludeResolver};
use self::javascript::JavaScriptResolver;
use self::lua::LuaResolver;
use self::namespaces::{NamespaceDialect, NamespaceResolver};
use self::python::PythonResolver;
pub(super) use self::reach::Reach;
pub(super) use self::resolver::Resolver;
use self::rust::RustResolver;
use self::schemas::{GraphQlResolver, HclResolver, ProtobufResolver, SqlResolver, StyleResolver};
use crate::base::id::FileId;
use crate::index::FileSet;
use crate::syntax::LANGUAGES;

/// The resolvers of one tree. Each is built when a file of its languages is first asked about.
pub(super) struct Resolvers<'a> {
    index: &'a FileSet,
    reach: Reach<'a>,
    /// For each language, the position of the first language that names the same resolver.
    first_of_family: Vec<usize>,
    /// By the position of that first language.
    resolvers: Vec<OnceLock<Box<dyn Resolver + 'a>>>,
}

impl<'a> Resolvers<'a> {
    pub fn new(index: &'a FileSet, reach: Reach<'a>) -> Self {
        let mut first_of_family = Vec::new();
        for language in LANGUAGES {
            first_of_family.extend(LANGUAGES.iter().position(|other| other.resolver == language.resolver));
        }
        let resolvers =
            Self { index, reach, first_of_family, resolvers: LANGUAGES.iter().map(|_| OnceLock::new()).collect() };
        // For the whole tree a resolver makes its tables with rayon, which is safe only while no other task wants them.
        if matches!(reach, Reach::WholeTree) {
            for file in index.file_ids() {
                resolvers.of(file);
            }
        }
        resolvers
    }

    /// The resolver of a file's language.
    #[inline]
    pub fn of(&self, file: FileId) -> Option<&dyn Resolver> {
        let language = self.index.file(file).language()?;
        let resolver = &self.resolvers[self.first_of_family[language.index()]];
        Some(resolver.get_or_init(|| build_resolver(self.index, self.reach, language.resolver)).as_ref())
    }
}

/// Builds the resolver with this name. It is given the files of its languages, in the order of their paths.
fn build_resolver<'a>(index: &'a FileSet, reach: Reach<'a>, name: &str) -> Box<dyn Resolver + 'a> {
    let is_of_family = |&file: &FileId| index.file(file).language().is_some_and(|language| language.resolver == name);
    let files: Vec<FileId> = index.file_ids().filter(is_of_family).collect();
    match name {
        "c" => Box::new(IncludeResolver::new(index, &files, reach, IncludeDialect::C)),
        "csharp" => Box::new(NamespaceResolver::new(index, &files, reach, NamespaceDialect::CSharp)),
        "css" => Box::new(StyleResolver::new(index, &files, reach)),
        "dart" => Box::new(DartResolver::new(index, &files, reach)),
        "elixir" => Box::new(ElixirResolver::new(index, &files, reach)),
        "go" => Box::new(GoResolver::new(index, &files, reach)),
        "graphql" => Box::new(GraphQlResolver::new(index, &files, reach)),
        "hcl" => Box::new(HclResolver::new(index, &files, reach)),
        "javascript" => Box::new(JavaScriptResolver::new(index, &files, reach)),
        "jvm" => Box::new(NamespaceResolver::new(index, &files, reach, NamespaceDialect::Jvm)),
        "lua" => Box::new(LuaResolver::new(index, &files, reach)),
        "php" => Box::new(NamespaceResolver::new(index, &files, reach, NamespaceDialect::Php)),
        "protobuf" => Box::new(ProtobufResolver::new(index, &files, reach)),
        "python" => Box::new(PythonResolver::new(index, &files)),
        "ruby" => Box::new(NamespaceResolver::new(index, &files, reach, NamespaceDialect::Ruby)),
        "rust" => Box::new(RustResolver::new(index, &files, reach)),
        "shell" => Box::new(IncludeResolver::new(index, &files, reach, IncludeDialect::Shell)),
        "sql" => Box::new(SqlResolver::new(index, &files, reach)),
        "swift" => Box::new(NamespaceResolver::new(index, &files, reach, NamespaceDialect::Swift)),
        _ => unreachable!("a grammar names the resolver `{name}`"),
    }
}
