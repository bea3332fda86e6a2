//! Project layout: how each family of languages turns an import into a place in the tree.

mod python;
mod rust;

use rayon::prelude::*;

use super::{DefinitionId, FileId, Index};
use crate::outline::Import;
use crate::{source, walk};

/// Something that has members.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Place {
    File(FileId),
    Definition(DefinitionId),
    /// A module that is no one file. The number means something only to the resolver that gave it.
    Package(u32),
}

impl Place {
    pub fn definition(self) -> Option<DefinitionId> {
        match self {
            Self::Definition(id) => Some(id),
            _ => None,
        }
    }

    pub fn file(self) -> Option<FileId> {
        match self {
            Self::File(file) | Self::Definition(DefinitionId { file, .. }) => Some(file),
            Self::Package(_) => None,
        }
    }
}

/// The way to an import's module: a place, and then a path of members that may lead through other imports.
#[derive(Clone, Copy)]
pub(super) struct Route<'a> {
    pub start: Place,
    pub rest: &'a str,
    /// The name to look up there, if it is not the import's own. Empty for the module itself.
    pub name: Option<&'a str>,
}

impl From<Place> for Route<'_> {
    fn from(start: Place) -> Self {
        Self { start, rest: "", name: None }
    }
}

pub(super) trait Resolver: Sync + Send {
    /// Nothing for an import from outside the tree.
    fn locate(&self, file: FileId, import: &Import) -> Option<Route<'_>>;

    /// A member that the place's own text does not define or import: a submodule, or anything in a package.
    fn member(&self, _place: Place, _name: &str) -> Option<Place> {
        None
    }

    /// What a name means in a file that neither defines nor imports it.
    fn unimported(&self, _file: FileId, _name: &str) -> Option<Place> {
        None
    }

    /// Whether a `*` import of the module brings in this member.
    fn exports(&self, _module: Place, _name: &str) -> bool {
        true
    }

    /// What an import's binding stands for.
    fn bound(&self, _file: FileId, _import: &Import, item: Place) -> Option<Place> {
        Some(item)
    }

    /// The file that the edge points at, for an import of `name` from `module`.
    fn dependency(&self, _name: &str, module: Place, item: Option<Place>) -> Option<FileId> {
        item.and_then(Place::file).or(module.file())
    }

    /// Whether using a name from an imported package makes an import edge to the file that defines it.
    fn imports_packages(&self) -> bool {
        false
    }
}

pub(super) struct Resolvers<'a> {
    index: &'a Index,
    by_name: Vec<(&'static str, Box<dyn Resolver + 'a>)>,
}

impl<'a> Resolvers<'a> {
    /// Sets up only those that some file needs.
    pub fn new(index: &'a Index) -> Self {
        let name_of = |file| Some(index.outline(file).language()?.resolver);
        let mut names: Vec<&'static str> = index.ids().filter_map(name_of).collect();
        names.sort_unstable();
        names.dedup();
        let set_up = |name: &'static str| {
            let files: Vec<FileId> = index.ids().filter(|&file| name_of(file) == Some(name)).collect();
            let resolver: Box<dyn Resolver> = match name {
                "python" => Box::new(python::Python::new(index, &files)),
                "rust" => Box::new(rust::Rust::new(index, &files)),
                _ => unreachable!("a grammar names the resolver `{name}`"),
            };
            (name, resolver)
        };
        Self { index, by_name: names.into_par_iter().map(set_up).collect() }
    }

    pub fn of(&self, file: FileId) -> Option<&dyn Resolver> {
        let name = self.index.outline(file).language()?.resolver;
        self.by_name.iter().find(|(known, _)| *known == name).map(|(_, resolver)| resolver.as_ref() as &dyn Resolver)
    }
}

/// `relative` as seen from `folder`, without `.` and `..`. Nothing if it leaves the root.
fn join(folder: &str, relative: &str) -> Option<String> {
    let mut segments = Vec::new();
    for segment in folder.split('/').chain(relative.split('/')) {
        match segment {
            "" | "." => {}
            ".." => drop(segments.pop()?),
            _ => segments.push(segment),
        }
    }
    Some(segments.join("/"))
}

/// The text of a file that describes the layout, such as `Cargo.toml`, even if `--include` left it out.
fn read_manifest(index: &Index, folder: &str, name: &str) -> Option<String> {
    let path = join(folder, name)?;
    if let Some(file) = index.find(&path) {
        return Some(index.text(index.file(file)).ok()?.to_string());
    }
    let location = Some(index.root().join(path)).filter(|location| location.is_file())?;
    let entry = walk::find(index.root(), &location)?;
    Some(source::decode(&entry, source::read(&entry).ok()?, &index.options.reading).ok()?.text)
}
