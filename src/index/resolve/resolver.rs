//! The questions that name resolution asks about a family of languages.

use super::{Entity, Export, ImplicitName, Route};
use crate::base::id::{DefinitionId, FileId};
use crate::syntax::{Import, Symbol, Usage};

/// The rules of one family of languages. Each default answer suits a language that lacks the feature in question.
///
/// The methods come in three groups: those about imports, those about names in code, and those about the edges of the
/// dependency graph.
pub(crate) trait Resolver: Sync + Send {
    /// The way to the module that one of a file's imports names, or `None` if the module is outside the tree.
    fn locate_module(&self, file: FileId, import: &Import) -> Option<Route<'_>>;

    /// A member that comes from the project's layout, and not from a definition or an import in the parent's own text.
    /// Examples are a submodule, and anything in a package.
    fn layout_member(&self, _parent: Entity, _name: &str) -> Option<Entity> {
        None
    }

    /// The names that a module has through [`Self::layout_member`] and [`Self::name_before_export`], and that its text
    /// does not bind. It is `None` if they cannot be listed, and then each name that is being resolved is looked up in
    /// this module, wherever a glob imports it.
    fn unbound_member_names(&self, _module: Entity) -> Option<Vec<&str>> {
        None
    }

    /// The name that an imported module declares for itself, in a language where that need not be the last name of its path.
    fn declared_name(&self, _file: FileId, _import: &Import) -> Option<&str> {
        None
    }

    /// What a module itself calls something that it exports under another name, such as `a` after `export { a as b }`.
    fn name_before_export(&self, _module: FileId, _exported_name: &str) -> Option<&str> {
        None
    }

    /// Whether a glob import of the module, such as `from module import *`, brings in its member with this name.
    fn is_exported_to_globs(&self, _module: Entity, _name: &str) -> bool {
        true
    }

    /// Whether what an import brings into a module is a member of that module for others too.
    fn passes_on(&self, _file: FileId, _import: &Import) -> bool {
        true
    }

    /// The file whose imports hold in this one, as those of a Dart library do in its parts.
    fn file_with_imports(&self, file: FileId) -> FileId {
        file
    }

    /// What the name that an import binds stands for, given the item that the import resolved to.
    fn bound_entity(&self, _file: FileId, _import: &Import, item: Entity) -> Option<Entity> {
        Some(item)
    }

    /// The module that a word such as Rust's `super` means inside another.
    fn relative_module(&self, _around: Entity, _word: &str) -> Option<Entity> {
        None
    }

    /// What a name means in a file that neither defines nor imports it.
    fn visible_without_import(&self, _file: FileId, _name: &str) -> Option<Entity> {
        None
    }

    /// What the project's build or its framework imports for a file that uses a name and does not bind it.
    fn implicit_import<'s>(&'s self, _file: FileId, _name: &'s str, _usage: Usage) -> Option<Export<'s>> {
        None
    }

    /// The names that [`Self::implicit_import`] may lead to this module by, where they differ from the module's own.
    fn implicit_names(&self, _module: FileId) -> Vec<ImplicitName<'_>> {
        Vec::new()
    }

    /// What a name means at the start of an absolute path, such as `::name`.
    fn visible_at_root(&self, file: FileId, name: &str) -> Option<Entity> {
        self.visible_without_import(file, name)
    }

    /// The one method that `value.name` can mean in a file, whatever the type of the value.
    fn only_method(&self, _file: FileId, _name: &str) -> Option<Entity> {
        None
    }

    /// Where several files declare or define an entity, the definition that this file means, or `None` if that cannot
    /// be told.
    fn choose_definition(&self, _file: FileId, entity: Entity) -> Option<Entity> {
        Some(entity)
    }

    /// What a bare name inside a namespace means by the other places that open the same namespace.
    fn reopened_member(&self, _namespace: DefinitionId, _name: &str) -> Option<Entity> {
        None
    }

    /// The one type in the tree with this name, in a language where a file can name a type that it does not import.
    fn only_type(&self, _name: &str) -> Option<Entity> {
        None
    }

    /// Whether a function with a body may be the one that a prototype declares.
    fn declares(&self, prototype: DefinitionId, body: DefinitionId) -> bool {
        self.choose_definition(prototype.file, Entity::Definition(prototype)) == Some(Entity::Definition(body))
    }

    /// Whether a name in a file, which was resolved to one definition, may mean another in some build or run.
    fn may_also_mean(&self, _file: FileId, _name: Symbol, _resolved: DefinitionId, _other: DefinitionId) -> bool {
        false
    }

    /// Whether a file is another, or includes it at any distance.
    fn sees(&self, file: FileId, other: FileId) -> bool {
        file == other
    }

    /// Whether a bare name in a file, for which nothing was found, may yet mean a definition.
    fn may_be_visible(&self, _file: FileId, _definition: DefinitionId) -> bool {
        true
    }

    /// The file that an import of `name` from `module` depends on. `item` is what the name resolved to.
    fn dependency_of_import(&self, _name: &str, module: Entity, item: Option<Entity>) -> Option<FileId> {
        item.and_then(Entity::file).or(module.file())
    }

    /// The files that an import means under other build settings than those that [`Self::locate_module`] assumes.
    fn alternative_modules(&self, _file: FileId, _import: &Import) -> &[FileId] {
        &[]
    }

    /// Whether imports name packages of many files. If so, each use of a name from an imported package makes an import
    /// edge to the file that defines the name.
    fn imports_packages(&self) -> bool {
        false
    }

    /// Whether a use of this definition makes an edge to its file, when the file that uses it has no edge to that
    /// file yet.
    fn use_makes_edge(&self, _definition: DefinitionId) -> bool {
        true
    }

    /// The files of a package. If an importer uses no name from any of them, the first takes the import's edge.
    fn package_files(&self, _package: Entity) -> &[FileId] {
        &[]
    }
}
