//! Finds the file that each `mod name;` declares.
//!
//! The file is `name.rs` or `name/mod.rs`, unless a `#[path]` attribute names another. It is looked for beside the
//! declaring file if that is a crate's root or a `mod.rs`, and otherwise in the folder that is named after the
//! declaring file. Each inline module around the declaration adds a folder, so in `src/shop.rs`,
//! `mod api { mod cart; }` declares `src/shop/api/cart.rs`.

use rustc_hash::FxHashSet;

use crate::base::id::{DefinitionId, FileId, LocalId};
use crate::base::paths::{folder_of, name_of};
use crate::base::span::{LineSpan, StringSpan};
use crate::index::FileSet;
use crate::index::resolve::Entity;
use crate::index::resolve::folders::file_at;
use crate::syntax::{Import, Kind, Outline};

/// The files whose modules lie beside them.
const FOLDER_OWNERS: [&str; 4] = ["lib.rs", "main.rs", "mod.rs", "build.rs"];
/// The folders in which Cargo takes every file for a crate's root.
const TARGET_FOLDERS: [&str; 4] = ["bin", "tests", "examples", "benches"];

/// A `mod name;` whose file is in the tree.
pub(super) struct ModDeclaration {
    /// In the declaring file's outline.
    pub name: StringSpan,
    /// The module that it stands in: the declaring file, or an inline module of it.
    pub parent: Entity,
    /// There is at least one. There are several where `cfg_attr` chooses among `path` attributes.
    pub files: Vec<FileId>,
}

/// Where the files of a file's modules are.
#[derive(Clone, Copy)]
enum ModuleFolder {
    BesideFile,
    NamedAfterFile,
}

struct PathAttribute<'a> {
    path: &'a str,
    line: u32,
    /// Whether it is inside a `cfg_attr`.
    is_conditional: bool,
}

struct DeclaringFile<'a> {
    index: &'a FileSet,
    file: FileId,
    likely_folder: ModuleFolder,
    /// In the order of their lines.
    path_attributes: Vec<PathAttribute<'a>>,
}

/// The declarations of a file, in order.
pub(super) fn mod_declarations(
    index: &FileSet,
    file: FileId,
    library_roots: &FxHashSet<FileId>,
) -> Vec<ModDeclaration> {
    let declaring_file = DeclaringFile::new(index, file, library_roots);
    let outline = index.outline(file);
    let mut declarations = Vec::new();
    let mut end_of_previous = 0;
    for import in outline.imports.iter().filter(|import| is_mod_declaration(outline, import)) {
        let parent = module_around(index, file, import.scope);
        let start_of_parent = match parent {
            Entity::Definition(inline_module) => index.definition(inline_module).name_line + 1,
            Entity::File(_) | Entity::Package(_) => 0,
        };
        // An attribute belongs to the first declaration after it in the same module.
        let attribute_lines = LineSpan::new(end_of_previous.max(start_of_parent), import.statement.end);
        end_of_previous = import.statement.end;

        let files = declaring_file.declared_files(import, attribute_lines);
        if !files.is_empty() {
            declarations.push(ModDeclaration { name: import.module, parent, files });
        }
    }
    declarations
}

/// Whether an import is a `mod name;`, which the grammar lists among the imports.
pub(super) fn is_mod_declaration(outline: &Outline, import: &Import) -> bool {
    outline.str(import.form) == "mod"
}

/// The innermost inline module that is or holds a definition of the file. If there is none, it is the file.
pub(super) fn module_around(index: &FileSet, file: FileId, definition: Option<LocalId>) -> Entity {
    match inline_modules_around(index.outline(file), definition).next() {
        Some(local) => Entity::Definition(DefinitionId { file, local }),
        None => Entity::File(file),
    }
}

/// The innermost comes first.
fn inline_modules_around(outline: &Outline, definition: Option<LocalId>) -> impl Iterator<Item = LocalId> {
    outline.lineage(definition).filter(|&local| outline.definition(local).kind == Kind::Module)
}

/// In the order of their lines.
fn path_attributes(outline: &Outline) -> Vec<PathAttribute<'_>> {
    let mut attributes = Vec::new();
    for fact in outline.facts("path") {
        attributes.push(PathAttribute { path: fact.text, line: fact.line, is_conditional: false });
    }
    for fact in outline.facts("cfg_attr") {
        // The condition may have strings too, as in `(feature = "tls", path = "tls.rs")`.
        let mut pieces = fact.text.split('"');
        while let (Some(before), Some(string)) = (pieces.next(), pieces.next()) {
            let key = before.rsplit([',', '(']).next().unwrap_or_default();
            if key.split('=').next().map(str::trim) == Some("path") {
                attributes.push(PathAttribute { path: string, line: fact.line, is_conditional: true });
            }
        }
    }
    attributes.sort_by_key(|attribute| attribute.line);
    attributes
}

impl<'a> DeclaringFile<'a> {
    fn new(index: &'a FileSet, file: FileId, library_roots: &FxHashSet<FileId>) -> Self {
        let path = index.file(file).path();
        let owns_its_folder = library_roots.contains(&file)
            || FOLDER_OWNERS.contains(&name_of(path))
            || TARGET_FOLDERS.contains(&name_of(folder_of(path)));
        let likely_folder = if owns_its_folder { ModuleFolder::BesideFile } else { ModuleFolder::NamedAfterFile };
        Self { index, file, likely_folder, path_attributes: path_attributes(index.outline(file)) }
    }

    /// The files that the declaration's `path` attributes name, and then the file with the module's name if it
    /// may be that none of them applies.
    fn declared_files(&self, declaration: &Import, attribute_lines: LineSpan) -> Vec<FileId> {
        let inline_folders = self.inline_folders(declaration);

        // Outside inline modules, a `path` attribute is relative to the declaring file, whatever sort of file that is.
        let attribute_folder = if inline_folders.is_empty() { ModuleFolder::BesideFile } else { self.likely_folder };
        let attributes = self.path_attributes_in(attribute_lines);
        let mut files = Vec::new();
        for attribute in attributes {
            if let Some(file) = self.find(attribute_folder, &format!("{inline_folders}{}", attribute.path))
                && !files.contains(&file)
            {
                files.push(file);
            }
        }

        let name = self.index.outline(self.file).str(declaration.module).trim_start_matches("r#");
        let default_paths = [format!("{inline_folders}{name}.rs"), format!("{inline_folders}{name}/mod.rs")];
        if files.is_empty() {
            files.extend(default_paths.iter().find_map(|path| self.find(self.likely_folder, path)));
        } else if attributes.iter().all(|attribute| attribute.is_conditional)
            // This file need not exist, so one with its name in the other folder is likely to be another module.
            && let Some(file) = default_paths.iter().find_map(|path| self.find_in(self.likely_folder, path))
            && !files.contains(&file)
        {
            files.push(file);
        }
        files
    }

    /// The modules of a crate's root, and of a file that a `path` attribute chose, lie beside it. Whether this is such
    /// a file is not known until the module tree is built, so this tries the likely folder and then the other.
    fn find(&self, likely_folder: ModuleFolder, relative: &str) -> Option<FileId> {
        let other_folder = match likely_folder {
            ModuleFolder::BesideFile => ModuleFolder::NamedAfterFile,
            ModuleFolder::NamedAfterFile => ModuleFolder::BesideFile,
        };
        self.find_in(likely_folder, relative).or_else(|| self.find_in(other_folder, relative))
    }

    fn find_in(&self, folder: ModuleFolder, relative: &str) -> Option<FileId> {
        let path = self.index.file(self.file).path();
        let folder = match folder {
            ModuleFolder::BesideFile => folder_of(path),
            ModuleFolder::NamedAfterFile => path.trim_end_matches(".rs"),
        };
        file_at(self.index, folder, relative).filter(|&found| found != self.file)
    }

    /// The folders that the inline modules around a declaration stand for, such as `api/v1/`.
    fn inline_folders(&self, declaration: &Import) -> String {
        let outline = self.index.outline(self.file);
        let mut folders = String::new();
        for local in inline_modules_around(outline, declaration.scope) {
            let module = outline.definition(local);
            let attribute_lines = LineSpan::new(module.lines.start, module.name_line + 1);
            let folder = match self.path_attributes_in(attribute_lines).first() {
                Some(attribute) => attribute.path,
                None => outline.str(module.name),
            };
            folders = format!("{folder}/{folders}");
        }
        folders
    }

    fn path_attributes_in(&self, lines: LineSpan) -> &[PathAttribute<'a>] {
        let start = self.path_attributes.partition_point(|attribute| attribute.line < lines.start);
        let rest = &self.path_attributes[start..];
        &rest[..rest.partition_point(|attribute| attribute.line < lines.end)]
    }
}
