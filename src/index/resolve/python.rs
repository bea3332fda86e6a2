//! Python's modules and packages. `sys.path` is unknown, so each absolute import takes the likeliest root.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Place, Resolver, Route};
use crate::index::{FileId, Index, folder_of, folders_above, name_of};
use crate::outline::Import;

const STANDARD_LIBRARY: &str = include_str!("python_stdlib.txt");
const PROJECT_FILES: [&str; 3] = ["pyproject.toml", "setup.py", "setup.cfg"];

/// A module that an absolute import may start at.
struct Top<'a> {
    folder: &'a str,
    place: Place,
    /// Whether files outside its folder can import it.
    is_installed: bool,
}

pub(super) struct Python<'a> {
    index: &'a Index,
    /// By folder and name.
    modules: FxHashMap<(&'a str, &'a str), Place>,
    /// The folders without `__init__`, which `Place::Package` numbers.
    namespaces: Vec<&'a str>,
    packages: FxHashMap<&'a str, Place>,
    tops: FxHashMap<&'a str, Vec<Top<'a>>>,
}

impl<'a> Python<'a> {
    pub fn new(index: &'a Index, files: &[FileId]) -> Self {
        let (mut modules, mut packages, mut namespaces) = (FxHashMap::default(), FxHashMap::default(), Vec::new());
        for &file in files {
            let path = index.file(file).path();
            // Files are in order, so `.py` comes before `.pyi`.
            match name_of(path).rsplit_once('.') {
                Some(("__init__", _)) => drop(packages.entry(folder_of(path)).or_insert(Place::File(file))),
                Some((stem, extension)) if extension != "ipynb" => {
                    _ = modules.entry((folder_of(path), stem)).or_insert(Place::File(file))
                }
                _ => {}
            }
        }
        for folder in files.iter().flat_map(|&file| folders_above(index.file(file).path())) {
            packages.entry(folder).or_insert_with(|| {
                namespaces.push(folder);
                Place::Package(namespaces.len() as u32 - 1)
            });
        }
        for (&folder, &place) in packages.iter().filter(|(folder, _)| !folder.is_empty()) {
            let module = modules.entry((folder_of(folder), name_of(folder))).or_insert(place);
            if matches!(place, Place::File(_)) {
                *module = place;
            }
        }

        let is_regular = |folder: &str| matches!(packages.get(folder), Some(Place::File(_)));
        let standard: FxHashSet<&str> = STANDARD_LIBRARY.split_ascii_whitespace().collect();
        let mut tops: FxHashMap<&str, Vec<Top>> = FxHashMap::default();
        for (&(folder, name), &place) in &modules {
            let is_project = || {
                PROJECT_FILES
                    .iter()
                    .any(|file| super::join(folder, file).is_some_and(|path| index.find(&path).is_some()))
            };
            // A script's folder, or a project's, is on the path even if it has an `__init__`.
            let is_root = !is_regular(folder) || folder.is_empty() && !standard.contains(name);
            if !is_root
                || standard.contains(name)
                    && (!folder.is_empty() && is_inside(folder, is_regular) || matches!(place, Place::Package(_)))
            {
                continue;
            }
            let is_package = place.file().is_some_and(|file| folder_of(index.file(file).path()) != folder);
            let is_installed = folder.is_empty()
                || !standard.contains(name)
                    && (matches!(name_of(folder), "src" | "lib" | "python")
                        || is_package && !is_inside(folder, is_regular)
                        || is_project());
            tops.entry(name).or_default().push(Top { folder, place, is_installed });
        }
        // The root may itself be a package, which its files know by the folder's name.
        if let Some((name, &place)) =
            index.root().file_name().and_then(|name| name.to_str()).zip(packages.get("").filter(|_| is_regular("")))
        {
            tops.entry(name).or_default().push(Top { folder: "", place, is_installed: true });
        }
        tops.values_mut().for_each(|tops| tops.sort_by_key(|top| (top.folder.len(), top.folder)));
        Self { index, modules, namespaces, packages, tops }
    }

    fn descend(&self, start: Place, dotted: &str) -> Option<Place> {
        dotted.split('.').filter(|name| !name.is_empty()).try_fold(start, |place, name| self.member(place, name))
    }

    /// The top module and the named one, from the nearest root that has both.
    fn absolute(&self, file: FileId, module: &str, name: &str) -> Option<(Place, Place)> {
        let (first, rest) = module.split_once('.').unwrap_or((module, ""));
        let path = self.index.file(file).path();
        let candidates = self
            .tops
            .get(first)?
            .iter()
            .rev()
            .filter(|top| top.place != Place::File(file) || !self.is_module(file))
            .filter_map(|top| {
                let is_above = folders_above(path).any(|folder| folder == top.folder);
                let place = self.descend(top.place, rest).filter(|_| is_above || top.is_installed)?;
                let shared = path.split('/').zip(top.folder.split('/')).take_while(|(own, other)| own == other).count();
                let has_name = matches!(place, Place::File(_)) || self.member(place, name).is_some();
                Some(((has_name, shared, is_above), (top.place, place)))
            });
        candidates.max_by_key(|(rank, _)| *rank).map(|(_, found)| found)
    }

    fn is_module(&self, file: FileId) -> bool {
        !name_of(self.index.file(file).path()).starts_with("__init__.")
    }
}

fn is_inside(folder: &str, is_package: impl Fn(&str) -> bool) -> bool {
    folders_above(folder).any(is_package)
}

impl Resolver for Python<'_> {
    fn locate(&self, file: FileId, import: &Import) -> Option<Route<'_>> {
        let outline = self.index.outline(file);
        let module = outline.str(import.module);
        let dotted = module.trim_start_matches('.');
        let place = match (module.len() - dotted.len()).checked_sub(1) {
            Some(levels) => {
                self.descend(*self.packages.get(folders_above(self.index.file(file).path()).nth(levels)?)?, dotted)?
            }
            None => self.absolute(file, module, outline.str(import.name))?.1,
        };
        Some(place.into())
    }

    fn member(&self, place: Place, name: &str) -> Option<Place> {
        let folder = match place {
            Place::File(file) if !self.is_module(file) => folder_of(self.index.file(file).path()),
            Place::Package(number) => self.namespaces[number as usize],
            _ => return None,
        };
        self.modules.get(&(folder, name)).copied()
    }

    fn exports(&self, module: Place, name: &str) -> bool {
        let Place::File(file) = module else { return false };
        let mut listed = self.index.outline(file).facts("export").peekable();
        if listed.peek().is_some() { listed.any(|(export, _)| export == name) } else { !name.starts_with('_') }
    }

    /// `import a.b` binds `a`.
    fn bound(&self, file: FileId, import: &Import, item: Place) -> Option<Place> {
        let outline = self.index.outline(file);
        let module = outline.str(import.module);
        match module.split_once('.') {
            Some((first, _)) if import.name.is_empty() && first == outline.str(import.binding) => {
                Some(self.absolute(file, module, "")?.0)
            }
            _ => Some(item),
        }
    }

    /// `from a import b` depends on `a.b` if that is a module, and else on `a`.
    fn dependency(&self, name: &str, module: Place, _item: Option<Place>) -> Option<FileId> {
        self.member(module, name).and_then(Place::file).or(module.file())
    }
}
