//! Resolves Elixir's modules, and its `alias`, `import`, `require` and `use`.
//!
//! A module has one full name, such as `Shop.Cart`, wherever its file lies. Code may write a shorter one, whose first
//! name is `__MODULE__`, an alias, or a module that is nested in one around it.
//!
//! `use Shop.Schema` runs that module's macro `__using__`. Macros are not expanded, so it is taken for a glob import of
//! all that the macro quotes: its functions, its aliases and its imports.

mod modules;

use std::sync::OnceLock;

use rustc_hash::{FxHashMap, FxHashSet};

use self::modules::ModuleTable;
use super::{Entity, Reach, Resolver, Route, RouteEnd};
use crate::base::id::{DefinitionId, FileId, LocalId};
use crate::base::span::StringSpan;
use crate::index::FileSet;
use crate::index::parallel::PerFile;
use crate::index::words::Evidence;
use crate::syntax::{Import, Kind};

/// The grammar's tags for the imports other than `import` and `require`.
const ALIAS_FORM: &str = "alias";
const USE_FORM: &str = "use";
const UNQUOTE_FORM: &str = "unquote";

const QUOTE: &str = "quote";
const OWN_MODULE: &str = "__MODULE__";
/// What `use` runs. A case template of ExUnit has the second.
const USING_MACROS: [&str; 2] = ["__using__", "using"];

pub(super) struct ElixirResolver<'a> {
    index: &'a FileSet,
    reach: Reach<'a>,
    files: Vec<FileId>,
    modules: ModuleTable<'a>,
    /// The files of the modules that some function or macro imports, and so may import into any of its callers.
    imported_by_macros: OnceLock<FxHashSet<FileId>>,
    /// For each file, the full name of each import's module, by the span of the module as it is written.
    imported_modules: PerFile<FxHashMap<StringSpan, String>>,
    /// For each file, the functions that are directly in its modules. Of several with one name, it has the first.
    functions: PerFile<FxHashMap<FunctionName<'a>, LocalId>>,
}

#[derive(PartialEq, Eq, Hash)]
struct FunctionName<'a> {
    module: Option<LocalId>,
    name: &'a str,
}

impl<'a> ElixirResolver<'a> {
    pub fn new(index: &'a FileSet, files: &[FileId], reach: Reach<'a>) -> Self {
        Self {
            index,
            reach,
            files: files.to_vec(),
            imported_by_macros: OnceLock::new(),
            modules: ModuleTable::new(index, files),
            imported_modules: PerFile::new(index.file_count()),
            functions: PerFile::new(index.file_count()),
        }
    }

    /// Writes out the module of each import, in order, since an alias holds for the imports after it.
    fn expand_imports(&self, file: FileId) -> FxHashMap<StringSpan, String> {
        let outline = self.index.outline(file);
        let mut expanded = FxHashMap::default();
        let mut aliases: FxHashMap<(Option<LocalId>, &str), String> = FxHashMap::default();
        for statement in outline.imports.chunk_by(|import, next| import.statement == next.statement) {
            // In `alias Shop.{Shop, Cart}`, the first alias does not hold for the second.
            for import in statement {
                let path = written_path(outline.str(import.module), self.aliased_name(file, import));
                let (first, rest) = path.split_at(path.find('.').unwrap_or(path.len()));
                let mut scopes = outline.lineage(import.scope).map(Some).chain([None]);
                let start = scopes.find_map(|scope| aliases.get(&(scope, first)).cloned());
                let start = start.or_else(|| self.relative_name(file, import.scope, first));
                expanded.insert(import.module, format!("{}{rest}", start.as_deref().unwrap_or(first)));
            }
            for alias in statement.iter().filter(|import| outline.str(import.form) == ALIAS_FORM) {
                let module = &expanded[&alias.module];
                aliases.insert((alias.scope, outline.str(alias.binding)), module.clone());
            }
        }
        expanded
    }

    /// The last name of an alias's module, which the outline has apart from the rest. Any other import has none.
    fn aliased_name(&self, file: FileId, import: &Import) -> &'a str {
        let outline = self.index.outline(file);
        if outline.str(import.form) == ALIAS_FORM { outline.str(import.name) } else { "" }
    }

    /// The full name that a first name has by the modules around it.
    fn relative_name(&self, file: FileId, scope: Option<LocalId>, first: &str) -> Option<String> {
        for local in self.index.outline(file).lineage(scope) {
            let Some(around) = self.modules.name_of(Entity::Definition(DefinitionId { file, local })) else { continue };
            if first == OWN_MODULE {
                return Some(around);
            }
            if let Some(full_name) = self.name_in_module(DefinitionId { file, local }, around, first) {
                return Some(full_name);
            }
        }
        None
    }

    /// The full name of a module that is nested in another, or of that other itself after `alias __MODULE__`.
    fn name_in_module(&self, module: DefinitionId, module_name: String, first: &str) -> Option<String> {
        let outline = self.index.outline(module.file);
        let aliases_itself =
            |import: &Import| import.scope == Some(module.local) && outline.str(import.binding) == OWN_MODULE;
        if first == self.index.definition_name(module) && outline.imports.iter().any(aliases_itself) {
            return Some(module_name);
        }
        let nested = format!("{module_name}.{first}");
        if self.modules.is_at_or_below(&nested, module.file) { Some(nested) } else { None }
    }

    fn function_in(&self, file: FileId, module: Option<LocalId>, name: &'a str) -> Option<Entity> {
        let functions = self.functions.get_or_make(file, || {
            let outline = self.index.outline(file);
            let mut functions = FxHashMap::default();
            for (id, function) in outline.definitions_with_ids().filter(|(_, found)| found.kind == Kind::Function) {
                functions
                    .entry(FunctionName { module: function.parent, name: outline.str(function.name) })
                    .or_insert(id);
            }
            functions
        });
        let local = *functions.get(&FunctionName { module, name })?;
        Some(Entity::Definition(DefinitionId { file, local }))
    }

    fn find_imported_by_macros(&self) -> FxHashSet<FileId> {
        let mut imported = FxHashSet::default();
        for file in self.reach.worth_a_look(self.index, &self.files, QUOTE, Evidence::Mention) {
            let outline = self.index.outline(file);
            for import in &outline.imports {
                if outline.str(import.form).is_empty() && self.passes_on(file, import) {
                    imported.extend(self.locate_module(file, import).and_then(|route| route.start.file()));
                }
            }
        }
        imported
    }

    /// The macro or the function whose quoted code a `use` of a module takes in.
    fn used_macro(&self, file: FileId, import: &Import, module: DefinitionId) -> Option<Entity> {
        let variant = self.index.outline(file).facts("variant").find(|atom| atom.line == import.statement.start);
        let mut names = variant.map(|atom| atom.text.trim_start_matches(':')).into_iter().chain(USING_MACROS);
        names.find_map(|name| self.function_in(module.file, Some(module.local), name))
    }
}

impl Resolver for ElixirResolver<'_> {
    fn locate_module(&self, file: FileId, import: &Import) -> Option<Route<'_>> {
        let outline = self.index.outline(file);
        let form = outline.str(import.form);
        if form == UNQUOTE_FORM {
            let mut scopes = outline.lineage(import.scope);
            let function = scopes.find_map(|scope| self.function_in(file, Some(scope), outline.str(import.module)))?;
            return Some(Route::direct(function));
        }
        let full_names = self.imported_modules.get_or_make(file, || self.expand_imports(file));
        let module = self.modules.find(&full_names[&import.module], Some(file))?;
        match form {
            ALIAS_FORM => Some(Route { end: RouteEnd::Module, ..Route::direct(module) }),
            USE_FORM => Some(Route::direct(self.used_macro(file, import, module.definition()?).unwrap_or(module))),
            _ => Some(Route::direct(Entity::Definition(module.definition()?))),
        }
    }

    fn layout_member(&self, parent: Entity, name: &str) -> Option<Entity> {
        if !is_module_name(name) {
            return None;
        }
        self.modules.find(&format!("{}.{name}", self.modules.name_of(parent)?), None)
    }

    /// A module's own aliases and imports are for its own code. Those that a macro quotes are for the macro's users.
    fn passes_on(&self, file: FileId, import: &Import) -> bool {
        let outline = self.index.outline(file);
        let is_in_function = import.scope.is_some_and(|scope| outline.definition(scope).kind == Kind::Function);
        is_in_function || outline.str(import.form) == USE_FORM
    }

    /// To import `Shop` is no way to name `Shop.Cart` as `Cart`.
    fn is_exported_to_globs(&self, module: Entity, name: &str) -> bool {
        !is_module_name(name) || module.definition().is_some_and(|id| self.index.definition(id).kind == Kind::Function)
    }

    fn relative_module(&self, around: Entity, word: &str) -> Option<Entity> {
        if word == OWN_MODULE { Some(around) } else { None }
    }

    fn visible_without_import(&self, file: FileId, name: &str) -> Option<Entity> {
        self.modules.find(name, Some(file))
    }

    fn choose_definition(&self, file: FileId, entity: Entity) -> Option<Entity> {
        let nearest = self.modules.name_of(entity).and_then(|name| self.modules.find(&name, Some(file)));
        Some(nearest.filter(|nearest| nearest.definition().is_some()).unwrap_or(entity))
    }

    fn reopened_member(&self, namespace: DefinitionId, name: &str) -> Option<Entity> {
        if !is_module_name(name) {
            return None;
        }
        let around = self.modules.name_of(Entity::Definition(namespace))?;
        self.modules.find(&self.name_in_module(namespace, around, name)?, Some(namespace.file))
    }

    /// All imports are followed but those that macros write. So only a macro can bring in a function unseen.
    fn may_be_visible(&self, file: FileId, definition: DefinitionId) -> bool {
        let has_macros = |file| self.reach.may_mention(self.index, file, QUOTE);
        self.index.definition(definition).kind != Kind::Function
            || file == definition.file
            || has_macros(file)
            || has_macros(definition.file)
            || self.imported_by_macros.get_or_init(|| self.find_imported_by_macros()).contains(&definition.file)
    }

    /// An alias may name only the start of some modules' names, and then the use of each makes the edge.
    fn imports_packages(&self) -> bool {
        true
    }
}

fn is_module_name(name: &str) -> bool {
    name.starts_with(|first: char| first.is_ascii_uppercase())
}

fn written_path(module: &str, last_name: &str) -> String {
    let dot = if module.is_empty() || last_name.is_empty() { "" } else { "." };
    format!("{module}{dot}{last_name}")
}
