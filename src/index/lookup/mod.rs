//! Finds the files or definitions that a person names, such as `src/app.py`, `flask.helpers` or `Flask.run`.

mod fields;
mod inherited;
mod schemas;

use std::path::{MAIN_SEPARATOR, Path};

pub(super) use self::fields::{NamedField, fields_named};
use self::inherited::inherited_definitions;
pub(super) use self::schemas::with_histories;
use self::schemas::{is_hcl, is_terraform_address};
use super::TreeIndex;
use super::suggestions::closest_names;
use super::words::Evidence;
use crate::base::error::{Error, Result};
use crate::base::id::{DefinitionId, FileId};
use crate::base::paths::{folder_of, folders_above};
use crate::input::role::Role;
use crate::syntax::{Kind, Language, component_name, pascal_case};

/// What people put between the parts of a qualified name.
const SEPARATORS: [char; 5] = ['.', ':', '/', '\\', '#'];

/// A search parses at most this many files to find the definitions of a query that is a name.
const MOST_FILES_FOR_SEARCH: usize = 200;

/// A search takes a word for the name of at most this many keys of YAML, JSON or TOML.
const MOST_KEYS_FOR_SEARCH: usize = 1;

/// What a target turned out to name. The list is never empty.
pub(crate) enum LookupResult {
    Files(Vec<FileId>),
    Definitions(Vec<DefinitionId>),
}

/// Takes a path, the end of one, a folder, a module, or a definition's name with or without qualifiers.
///
/// A target that could be several of these is a path if it is written like one, and otherwise a definition.
pub(super) fn look_up(index: &TreeIndex, target: &str) -> Result<LookupResult> {
    let target = target.trim().trim_start_matches("crate::");
    let path = indexed_spelling(index, target);
    if let Some(file) = index.find(&path) {
        return Ok(LookupResult::Files(vec![file]));
    }
    let in_folder = files_where(index, |file| folders_above(file).any(|folder| folder == path));
    if target.ends_with('/') && !in_folder.is_empty() {
        return Ok(LookupResult::Files(in_folder));
    }
    let by_ending = files_where(index, |file| path_ends_with(file, &path));
    if target.contains('.') && !by_ending.is_empty() {
        return Ok(LookupResult::Files(by_ending));
    }

    let mut definitions = definitions_named(index, target, &files_that_may_define(index, target)?)?;
    if definitions.is_empty() && target.contains('$') {
        definitions = properties_named(index, target)?;
    }
    let modules = if target.contains(['.', ':']) {
        files_where(index, |file| module_ends_with(file, target))
    } else {
        Vec::new()
    };
    // `shop.cart` is a module sooner than a variable, or a function inside another, somewhere in `shop`.
    let is_hidden_by_module = !modules.is_empty() && definitions.iter().all(|&id| is_variable_or_local(index, id));
    // Settings have keys such as `docs` and `tests`, which must not hide the folders with those names.
    if !is_hidden_by_module && definitions.first().is_some_and(|id| !index.outline(id.file).has_keys) {
        return Ok(LookupResult::Definitions(definitions));
    }

    if !in_folder.is_empty() {
        return Ok(LookupResult::Files(in_folder));
    }
    if !by_ending.is_empty() {
        return Ok(LookupResult::Files(by_ending));
    }
    if !modules.is_empty() {
        return Ok(LookupResult::Files(modules));
    }
    let components = components_tagged(index, target);
    if !components.is_empty() {
        return Ok(LookupResult::Definitions(components));
    }
    let in_other_spelling = schemas::definitions_spelled_otherwise(index, target)?;
    let inherited = inherited_definitions(index, target)?;
    match [in_other_spelling, inherited, definitions].into_iter().find(|found| !found.is_empty()) {
        Some(found) => Ok(LookupResult::Definitions(found)),
        None => Err(not_found(index, target, &path)?),
    }
}

fn is_variable_or_local(index: &TreeIndex, id: DefinitionId) -> bool {
    let definition = index.definition(id);
    definition.kind == Kind::Variable || index.outline(id.file).is_in_function(definition)
}

/// The components that a tag may mean, such as `price-tag`, or Nuxt's `BaseButton` for `base/Button.vue`.
fn components_tagged(index: &TreeIndex, tag: &str) -> Vec<DefinitionId> {
    let wanted = pascal_case(tag);
    let mut found = Vec::new();
    for file in index.file_ids().filter(|&file| index.file(file).language().is_some_and(Language::is_component)) {
        let path = index.file(file).path();
        let mut name = component_name(path);
        for folder in folder_of(path).rsplit('/').map(pascal_case) {
            if name.len() < wanted.len() && !name.starts_with(&folder) {
                name = folder + &name;
            }
        }
        if name == wanted {
            found.extend(index.outline(file).component.map(|own| DefinitionId { file, local: own.definition }));
        }
    }
    found
}

/// The PHP properties that a target such as `Cart::$items` means. Their own names have no sigil.
fn properties_named(index: &TreeIndex, target: &str) -> Result<Vec<DefinitionId>> {
    let mut found = definitions_named(index, &target.replace('$', ""), &files_that_may_define(index, target)?)?;
    found.retain(|&id| {
        let has_sigils = index.file(id.file).language().is_some_and(|language| language.rules().types.sigil.is_some());
        has_sigils && index.definition(id).kind == Kind::Variable
    });
    Ok(found)
}

fn not_found(index: &TreeIndex, target: &str, path: &str) -> Result<Error> {
    if let Some(reason) = index.why_skipped(path) {
        return Ok(Error::SkippedTarget { target: target.to_owned(), reason: reason.to_string() });
    }
    let unqualified = segments(target).next_back().unwrap_or(target);
    let suggestions = match fields_named(index, target)?.first() {
        // A field has no lines of its own, so its type is the nearest thing that can be shown.
        Some(field) => vec![index.outline(field.owner.file).qualified_name(field.owner.local)],
        None => closest_names(index, target, unqualified)?,
    };
    Ok(Error::UnknownTarget { target: target.to_owned(), suggestions })
}

/// A path as the index spells it, whether it was typed from the root, from the current folder or in full.
fn indexed_spelling(index: &TreeIndex, typed: &str) -> String {
    let plain = typed.trim_start_matches("./").trim_end_matches('/');
    if index.find(plain).is_some() {
        return plain.to_owned();
    }
    if let Some(from_root) = real_path_under(index.root(), &index.root().join(typed)) {
        return from_root;
    }
    if let Some(from_current_folder) = real_path_under(index.root(), Path::new(typed)) {
        return from_current_folder;
    }
    plain.to_owned()
}

/// Where a location leads once links and `..` are followed, relative to the root, if it exists and is under the root.
fn real_path_under(root: &Path, location: &Path) -> Option<String> {
    let real = dunce::canonicalize(location).ok()?;
    let relative = real.strip_prefix(root).ok()?;
    Some(relative.to_str()?.replace(MAIN_SEPARATOR, "/"))
}

fn files_where(index: &TreeIndex, path_matches: impl Fn(&str) -> bool) -> Vec<FileId> {
    index.file_ids().filter(|&file| path_matches(index.file(file).path())).collect()
}

/// Whether `ending` is the last few whole names of a longer path.
fn path_ends_with(path: &str, ending: &str) -> bool {
    path.strip_suffix(ending).is_some_and(|start| start.ends_with('/'))
}

/// Whether a file is the module that a dotted name such as `flask.helpers` means.
fn module_ends_with(path: &str, dotted_name: &str) -> bool {
    let without_extension = segments(path).rev().skip(1);
    // A package's own file, `__init__.py` or `mod.rs`, goes by the name of its folder.
    let mut module = without_extension.skip_while(|segment| matches!(*segment, "__init__" | "mod"));
    for segment in segments(dotted_name).rev() {
        if module.next() != Some(segment) {
            return false;
        }
    }
    true
}

/// As [`definitions_named`], but if very many files mention the name, only those are parsed that seem to define it.
pub(super) fn likeliest_definitions_named(index: &TreeIndex, target: &str) -> Result<Vec<DefinitionId>> {
    let mut files = files_that_may_define(index, target)?;
    if files.len() > MOST_FILES_FOR_SEARCH {
        let declaring = index.names()?.narrow(index, &files, target, Evidence::Declaration);
        if !declaring.is_empty() {
            files = declaring;
        }
        files.sort_by_key(|&file| matches!(index.file(file).role(), Role::Test | Role::Generated));
        files.truncate(MOST_FILES_FOR_SEARCH);
        files.sort_unstable();
    }
    let mut found = definitions_named(index, target, &files)?;
    // A plain word such as `steps` is a key in many files, and names none of them.
    if !target.contains(SEPARATORS) && found.len() > MOST_KEYS_FOR_SEARCH {
        found.retain(|id| !index.outline(id.file).has_keys);
    }
    Ok(found)
}

/// Whether any file has a definition with exactly this name. A key of some settings is none.
pub(super) fn is_defined(index: &TreeIndex, name: &str) -> Result<bool> {
    let mut files = index.names()?.files_with(index, name, Evidence::Mention);
    files.retain(|&file| !index.outline(file).has_keys);
    Ok(files.into_iter().any(|file| definition_ids(index, file).any(|id| index.definition_name(id) == name)))
}

/// The files in which each segment of a target stands, either in the text or in the path.
fn files_that_may_define(index: &TreeIndex, target: &str) -> Result<Vec<FileId>> {
    let names = index.names()?;
    let mut last_first = segments(target).rev();
    let mut files = names.files_with(index, last_first.next().unwrap_or_default(), Evidence::Mention);
    for qualifier in last_first {
        let mentioning = names.narrow(index, &files, qualifier, Evidence::Mention);
        files.retain(|&file| {
            // Terraform defines `var.name` and `local.name` without those qualifiers.
            mentioning.binary_search(&file).is_ok()
                || index.file(file).path().contains(qualifier)
                || is_hcl(index, file)
        });
    }
    Ok(files)
}

/// The definitions in these files that a name means, with or without its module's or class's before it. The likeliest
/// come first.
fn definitions_named(index: &TreeIndex, target: &str, files: &[FileId]) -> Result<Vec<DefinitionId>> {
    index.load_outlines(files.iter().copied())?;
    let mut found = matching_definitions(index, target, files);
    // People write `run()`, `run:` or a macro's `run!` for `run`. That is tried second, since `operator()` and Ruby's
    // `save!` are names as they stand.
    let without_punctuation = target.trim_end_matches("()").trim_end_matches(['.', ':', '!']);
    if found.is_empty() && without_punctuation != target {
        found = matching_definitions(index, without_punctuation, files);
    }

    // `log::info` means a function of that very name, where there is one, and not `info` in the module `log`.
    let longest_name = found.iter().map(|&id| index.definition(id).name.len()).max();
    found.retain(|&id| Some(index.definition(id).name.len()) == longest_name);

    // `cart.ex::save` means what is in that file, where there is one, and not in a folder called `cart`.
    if found.iter().any(|&id| is_in_named_file(index, id, target)) {
        found.retain(|&id| is_in_named_file(index, id, target));
    }

    // `Cart.save` means the method of `Cart` itself, where there is one, and not that of a class inside it.
    if found.iter().any(|&id| is_directly_in(index, id, without_punctuation)) {
        found.retain(|&id| is_directly_in(index, id, without_punctuation));
    }

    // Terraform's `aws_vpc.main` means the resource, where there is one, and not `data.aws_vpc.main`.
    let is_address = |id: &DefinitionId| is_terraform_address(index, *id, target);
    if found.iter().any(is_address) {
        found.retain(is_address);
    }

    let best_tier = found.iter().map(|&id| MatchTier::of(index, id)).min();
    found.retain(|&id| Some(MatchTier::of(index, id)) == best_tier);

    found.sort_by_key(|&id| ListingOrder::of(index, id));
    Ok(found)
}

/// Among definitions of one name, only those of the first tier that has any are taken to be meant.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum MatchTier {
    Code,
    Field,
    Heading,
    Key,
}

impl MatchTier {
    fn of(index: &TreeIndex, id: DefinitionId) -> Self {
        let definition = index.definition(id);
        match definition.kind {
            Kind::Section if index.outline(id.file).has_keys => Self::Key,
            Kind::Section => Self::Heading,
            Kind::Variable if definition.parent.is_some() => Self::Field,
            _ => Self::Code,
        }
    }
}

/// The order of the definitions that a name means. Each field moves a definition later, and the first counts most.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct ListingOrder {
    is_in_test: bool,
    is_generated: bool,
    is_declarative: bool,
    is_extension: bool,
    is_nested: bool,
}

impl ListingOrder {
    fn of(index: &TreeIndex, id: DefinitionId) -> Self {
        let definition = index.definition(id);
        Self {
            is_in_test: index.file(id.file).role() == Role::Test,
            is_generated: index.file(id.file).role() == Role::Generated,
            is_declarative: index.outline(id.file).is_declarative(),
            is_extension: definition.kind == Kind::Extension,
            is_nested: definition.parent.is_some(),
        }
    }
}

fn matching_definitions(index: &TreeIndex, target: &str, files: &[FileId]) -> Vec<DefinitionId> {
    files.iter().flat_map(|&file| definition_ids(index, file)).filter(|&id| is_named_by(index, id, target)).collect()
}

fn definition_ids(index: &TreeIndex, file: FileId) -> impl Iterator<Item = DefinitionId> {
    index.outline(file).definitions_with_ids().map(move |(local, _)| DefinitionId { file, local })
}

/// Whether `target` is the definition's name, after any qualifiers. The qualifiers must be a subsequence of the names
/// in its file's path followed by those of the definitions around it.
fn is_named_by(index: &TreeIndex, id: DefinitionId, target: &str) -> bool {
    // The name is compared whole, since it may hold separators itself, as `log::info` and `#secret` do.
    let name = index.definition_name(id);
    let Some(qualifiers) = target.strip_suffix(name) else { return false };
    let starts_at_separator = qualifiers.is_empty() || qualifiers.ends_with(SEPARATORS);
    if name.is_empty() || !starts_at_separator {
        return false;
    }

    let qualified_name = index.outline(id.file).qualified_name(id.local);
    let owners = &qualified_name[..qualified_name.len() - name.len()];
    let enclosing_names = segments(index.file(id.file).path()).chain(segments(owners));
    if is_subsequence(segments(qualifiers), enclosing_names) {
        return true;
    }
    // A package need not be named as its folder is, and the one at the root has none.
    let packages = index.outline(id.file).facts("package").flat_map(|package| segments(package.text));
    is_subsequence(segments(qualifiers), packages.chain(segments(owners)))
}

/// Whether a target is written as `path::name`, with the path of a definition's file or the end of that.
fn is_in_named_file(index: &TreeIndex, id: DefinitionId, target: &str) -> bool {
    let Some((named, _)) = target.split_once("::") else { return false };
    let path = index.file(id.file).path();
    path == named || path_ends_with(path, named)
}

/// Whether the last of a target's qualifiers names what a definition is directly in: its owner, or else its file.
fn is_directly_in(index: &TreeIndex, id: DefinitionId, target: &str) -> bool {
    let name = index.definition_name(id);
    let Some(qualifier) = target.strip_suffix(name).and_then(|qualifiers| segments(qualifiers).next_back()) else {
        return false;
    };
    let qualified_name = index.outline(id.file).qualified_name(id.local);
    match segments(&qualified_name[..qualified_name.len() - name.len()]).next_back() {
        Some(owner) => owner == qualifier,
        None => segments(index.file(id.file).path()).any(|segment| segment == qualifier),
    }
}

/// Whether all of `wanted` are among `available` in the same order, with or without others between them.
fn is_subsequence<'a>(wanted: impl Iterator<Item = &'a str>, available: impl Iterator<Item = &'a str>) -> bool {
    let mut wanted = wanted.peekable();
    for segment in available {
        wanted.next_if_eq(&segment);
    }
    wanted.peek().is_none()
}

fn segments(name: &str) -> impl DoubleEndedIterator<Item = &str> {
    name.split(SEPARATORS).filter(|segment| !segment.is_empty())
}
