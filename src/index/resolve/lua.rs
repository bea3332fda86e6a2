//! Resolves Lua's `require`, and its global names.
//!
//! `require "shop.cart"` loads `shop/cart.lua` or `shop/cart/init.lua` from some folder of `package.path`. That list is
//! unknown, so the usual folders are tried, and then the modules that the tree's rockspecs list. The call gives what the
//! file returns. The grammar imports that as `default`, as JavaScript's does a default export.

use std::sync::{LazyLock, OnceLock};

use regex::Regex;
use rustc_hash::FxHashMap;

use super::by_name::{DefinitionsByName, NO_OWNER};
use super::file_finder::FileFinder;
use super::nearest::nearest_definition;
use super::{DEFAULT_EXPORT, Entity, Reach, Resolver, Route};
use crate::base::id::{DefinitionId, FileId};
use crate::base::paths::{folders_above, name_of};
use crate::index::FileSet;
use crate::input::role::Role;
use crate::syntax::{Definition, Import, Outline, Symbol};

/// The grammar's tag for an import of one member of a file's result, such as `local save = require("cart").save`.
const MEMBER_FORM: &str = "member";

/// The folders that hold modules, in any folder above the requiring file.
const MODULE_FOLDERS: &[&str] = &["lua", "src", "lib", "lualib"];

/// An entry of a rockspec's `build.modules`, such as `["shop.cart"] = "src/cart.lua"`.
static ROCKSPEC_MODULE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?-u)([\w.-]+)["'\]\s]*=\s*["']([\w./-]+\.lua)["']"#).expect("the pattern is valid")
});

pub(super) struct LuaResolver<'a> {
    index: &'a FileSet,
    finder: FileFinder<'a>,
    /// The files of the modules that rockspecs list, by their names. They are read when a search first fails.
    listed_modules: OnceLock<FxHashMap<String, FileId>>,
    globals: DefinitionsByName<'a>,
}

impl<'a> LuaResolver<'a> {
    pub fn new(index: &'a FileSet, files: &[FileId], reach: Reach<'a>) -> Self {
        let globals = DefinitionsByName::new(index, files, reach, owner_if_not_local);
        Self { index, finder: FileFinder::new(index), listed_modules: OnceLock::new(), globals }
    }

    fn find_module(&self, file: FileId, name: &str) -> Option<FileId> {
        if self.is_standard(file, name) {
            return None;
        }
        let path = name.replace('.', "/");
        for candidate in [format!("{path}.lua"), format!("{path}/init.lua")] {
            if let Some(found) = self.search(file, &candidate, path.contains('/')) {
                return Some(found);
            }
        }
        self.listed_modules.get_or_init(|| self.read_rockspecs()).get(name).copied()
    }

    /// A name of one word is far more often a library than a file that happens to be somewhere in the tree.
    fn search(&self, file: FileId, path: &str, is_dotted: bool) -> Option<FileId> {
        if let Some(found) = self.finder.above(file, MODULE_FOLDERS, path) {
            return Some(found);
        }
        // Every module of a Neovim plugin is named from its `lua` folder, even by its neighbours.
        let is_in_plugin = folders_above(self.index.file(file).path()).any(|folder| name_of(folder) == "lua");
        if !is_in_plugin && let Some(found) = self.finder.above(file, &[""], path) {
            return Some(found);
        }
        if is_dotted && !is_in_plugin {
            return self.finder.anywhere(file, path);
        }
        self.finder.anywhere(file, &format!("lua/{path}"))
    }

    fn read_rockspecs(&self) -> FxHashMap<String, FileId> {
        let mut modules = FxHashMap::default();
        for rockspec in self.index.file_ids().filter(|&file| self.index.file(file).path().ends_with(".rockspec")) {
            let Some(text) = self.index.text_unless_changed(rockspec) else { continue };
            for entry in ROCKSPEC_MODULE.captures_iter(&text) {
                let (_, [name, path]) = entry.extract();
                if let Some(file) = self.finder.above(rockspec, &[""], path) {
                    modules.insert(name.to_owned(), file);
                }
            }
        }
        modules
    }

    /// Whether a name is that of a standard module or function, which a file of the tree does not replace.
    fn is_standard(&self, file: FileId, name: &str) -> bool {
        self.index.file(file).language().is_some_and(|language| language.rules().types.library.has(name))
    }

    /// A key of the table that a file returns stands at the top level too, and is no global.
    fn is_global(&self, id: DefinitionId) -> bool {
        let outline = self.index.outline(id.file);
        let is_key = outline.hint(id.local).is_some_and(|hint| hint.is_member);
        !is_key && owner_if_not_local(outline, outline.definition(id.local)).is_some()
    }

    fn requires(&self, file: FileId, required: FileId) -> bool {
        let outline = self.index.outline(file);
        outline.imports.iter().any(|import| self.find_module(file, outline.str(import.module)) == Some(required))
    }
}

impl Resolver for LuaResolver<'_> {
    fn locate_module(&self, file: FileId, import: &Import) -> Option<Route<'_>> {
        let outline = self.index.outline(file);
        let module = Entity::File(self.find_module(file, outline.str(import.module))?);
        Some(Route::through(module, if outline.str(import.form) == MEMBER_FORM { DEFAULT_EXPORT } else { "" }))
    }

    /// A file that returns a table without a name stands for that table itself.
    fn layout_member(&self, parent: Entity, name: &str) -> Option<Entity> {
        let Entity::File(file) = parent else { return None };
        if name == DEFAULT_EXPORT && self.name_before_export(file, name).is_none() { Some(parent) } else { None }
    }

    fn name_before_export(&self, module: FileId, exported_name: &str) -> Option<&str> {
        if exported_name != DEFAULT_EXPORT {
            return None;
        }
        Some(self.index.outline(module).facts(DEFAULT_EXPORT).next()?.text)
    }

    /// A file's result does not pass on the modules that the file requires, though it may have members of their names.
    fn passes_on(&self, file: FileId, import: &Import) -> bool {
        let binding = self.index.outline(file).str(import.binding);
        import.is_glob || self.name_before_export(file, DEFAULT_EXPORT) == Some(binding)
    }

    fn visible_without_import(&self, file: FileId, name: &str) -> Option<Entity> {
        if self.is_standard(file, name) {
            return None;
        }
        let mut globals = self.globals.anywhere(NO_OWNER, name);
        // A test's globals are gone when it has run.
        let is_in_test = |file: FileId| self.index.file(file).role() == Role::Test;
        globals.retain(|&id| self.is_global(id) && (!is_in_test(id.file) || is_in_test(file)));
        nearest_definition(self.index, file, &globals).map(Entity::Definition)
    }

    /// Several files may define one global. And there are too many ways to inherit for all to be followed, so a method
    /// that is called on `self` may be overridden in any table whose file can see that method's.
    fn may_also_mean(&self, file: FileId, name: Symbol, resolved: DefinitionId, other: DefinitionId) -> bool {
        let Symbol::Member { of, .. } = name else { return self.is_global(resolved) && self.is_global(other) };
        let is_on_self = matches!(self.index.outline(file).symbol(of), Symbol::This(_));
        let is_method = self.index.outline(other.file).str(self.index.definition(other).signature).contains(':');
        is_on_self && is_method && (other.file == file || self.requires(other.file, file))
    }

    fn dependency_of_import(&self, _name: &str, module: Entity, _item: Option<Entity>) -> Option<FileId> {
        module.file()
    }
}

fn owner_if_not_local<'o>(outline: &'o Outline, definition: &Definition) -> Option<&'o str> {
    let is_local = outline.str(definition.signature).starts_with("local ");
    if definition.parent.is_none() && definition.owner.is_empty() && !is_local { Some(NO_OWNER) } else { None }
}
