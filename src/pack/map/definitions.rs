//! Chooses the definitions of a map: the types and functions that carry the design, best first.
//!
//! The index ranks definitions by how much they are used, which puts small helpers beside the main types. A map weighs
//! that rank by size, and passes over accessors, fields and types that only repeat another's signature.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

use super::description;
use crate::base::error::Result;
use crate::base::id::{DefinitionId, FileId, Id, LocalId};
use crate::base::paths::{folder_of, is_listed};
use crate::index::{LookupResult, TreeIndex};
use crate::input::role::Role;
use crate::pack::render::MappedDefinition;
use crate::pack::request::MapRequest;
use crate::search;
use crate::syntax::{Definition, Kind, Outline};

/// This many of a query's best matches lead the map, and their files decide what else matters.
const BEST_MATCHES: usize = 12;
/// A signature that would take more than this share of the budget is not worth showing.
const LARGEST_SIGNATURE_PERCENT: usize = 25;
/// A map's signatures take at least this many tokens on average, which bounds how many a budget can hold.
const FEWEST_SIGNATURE_TOKENS: usize = 5;
/// This many more definitions are ranked than a budget can hold, since some will be passed over.
const SPARE_SIGNATURES: usize = 600;

/// A definition's weight is the square root of its size, over its rank to this power.
const RANK_EXPONENT: f32 = 0.7;
/// This is added to each rank, so that the first few count alike.
const RANK_OFFSET: f32 = 20.0;
const LARGEST_COUNTED_SIZE: usize = 600;
/// Where many definitions share a line, each has all of its mentions, so counting them must stop somewhere.
const MOST_MENTIONS_COUNTED: usize = 2000;
/// After this many definitions from one folder, the weight of the next is divided by the square root of two.
const DEFINITIONS_FOR_EACH_FOLDER: f32 = 2.0;
/// A signature of more tokens than this costs more to show, and lowers the weight in proportion.
const ORDINARY_SIGNATURE_TOKENS: f32 = 25.0;
/// The factor for a definition that is outside the project's source, or that has the name of a better one.
const LESSER_FACTOR: f32 = 0.1;
/// What is in these folders is used everywhere, and says little of the design.
const UTILITY_FOLDERS: &[&str] =
    &["helper", "helpers", "log", "logger", "logging", "testutil", "util", "utilities", "utils"];
const UTILITY_FACTOR: f32 = 0.4;
/// The markup of a view names many things, which makes every button and table seem large.
const VIEW_ENDINGS: [&str; 6] = [".astro", ".component.ts", ".jsx", ".svelte", ".tsx", ".vue"];
const VIEW_FACTOR: f32 = 0.3;
/// This is added to the size of a type, since a record or an interface carries a design with few names.
const BASE_SIZE_OF_TYPE: usize = 40;

/// A method is an accessor only if its body has at most this many bytes, and at most this many lines.
const LONGEST_ACCESSOR_BYTES: u32 = 120;
const LONGEST_ACCESSOR_LINES: u32 = 3;
const ACCESSOR_PREFIXES: [&str; 5] = ["get", "set", "is", "has", "with"];
/// Methods that a language's customs call for, and that say nothing of a design.
#[rustfmt::skip]
const ROUTINE_METHODS: &[&str] = &[
    "Dispose", "Equals", "GetHashCode", "MarshalJSON", "String", "ToString", "UnmarshalJSON", "__eq__", "__hash__",
    "__repr__", "__str__", "clone", "default", "equals", "fmt", "from", "hashCode", "ngOnDestroy", "ngOnInit",
    "toString", "to_s", "try_from",
];
const CONSTRUCTOR_NAMES: [&str; 2] = ["constructor", "initialize"];
/// A type that has no docs is described by this many of its members.
const MOST_MEMBERS_NAMED: usize = 4;
/// A type's members are sought among this many definitions after it, which keeps the work linear.
const MOST_DEFINITIONS_SEARCHED: usize = 1_000;

struct WeightedDefinition {
    id: DefinitionId,
    weight: f32,
}

/// The definitions that the focus names, then the query's best matches, and then the most important as seen from there.
pub(super) fn ranked(index: &TreeIndex, request: &MapRequest, budget: usize) -> Result<Vec<MappedDefinition>> {
    let mut ranked: Vec<DefinitionId> = Vec::new();
    let mut near: Vec<FileId> = Vec::new();
    for target in &request.focus {
        match index.look_up(target)? {
            LookupResult::Files(files) => near.extend(files),
            LookupResult::Definitions(ids) => ranked.extend(ids),
        }
    }
    if let Some(query) = &request.query {
        ranked.extend(best_matches(index, query)?);
    }
    near.extend(ranked.iter().map(|id| id.file));

    let most_signatures = budget / FEWEST_SIGNATURE_TOKENS;
    let mut important = index.most_important(&near, most_signatures + SPARE_SIGNATURES)?;
    let mut type_signatures = FxHashSet::default();
    important.retain(|&id| {
        let outline = index.outline(id.file);
        let definition = outline.definition(id.local);
        let is_repeat = definition.kind.is_type() && !type_signatures.insert(outline.str(definition.signature));
        !is_repeat && !is_detail(outline, definition)
    });
    ranked.extend(if near.is_empty() { by_weight(index, important) } else { important });

    let largest_signature = budget * LARGEST_SIGNATURE_PERCENT / 100;
    ranked.retain(|&id| index.definition(id).signature_tokens as usize <= largest_signature);
    ranked.truncate(most_signatures);
    with_remarks(index, ranked)
}

/// An Elixir module has no rank, but says what a class would. So one that has docs comes in after its best member.
fn with_remarks(index: &TreeIndex, ranked: Vec<DefinitionId>) -> Result<Vec<MappedDefinition>> {
    let mut mapped = Vec::new();
    let mut seen_modules = FxHashSet::default();
    for id in ranked {
        mapped.push(MappedDefinition { id, remark: remark_on(index, id)? });
        let Some(local) = index.definition(id).parent else { continue };
        let parent = DefinitionId { file: id.file, local };
        if index.definition(parent).kind == Kind::Module
            && seen_modules.insert(parent)
            && let Some(remark) = description::of_elixir_module(index, parent)?
        {
            mapped.push(MappedDefinition { id: parent, remark });
        }
    }
    Ok(mapped)
}

fn best_matches(index: &TreeIndex, query: &str) -> Result<Vec<DefinitionId>> {
    let mut best = Vec::new();
    for found in search::Ranking::new(index, query)?.results() {
        if let Some(local) = found.definition {
            best.push(DefinitionId { file: found.file, local });
        }
        if best.len() == BEST_MATCHES {
            break;
        }
    }
    index.load_outlines(best.iter().map(|id| id.file))?;
    Ok(best)
}

fn by_weight(index: &TreeIndex, most_used_first: Vec<DefinitionId>) -> Vec<DefinitionId> {
    let mut names = FxHashSet::default();
    let mut weighted = Vec::with_capacity(most_used_first.len());
    for (rank, id) in most_used_first.into_iter().enumerate() {
        let outline = index.outline(id.file);
        let definition = outline.definition(id.local);
        let size = size_of(outline, id.local).clamp(1, LARGEST_COUNTED_SIZE) as f32;
        let signature_cost = (definition.signature_tokens as f32 / ORDINARY_SIGNATURE_TOKENS).max(1.0);
        let mut weight = size.sqrt() / (rank as f32 + RANK_OFFSET).powf(RANK_EXPONENT) / signature_cost;
        if !names.insert(outline.str(definition.name)) || index.file(id.file).role() != Role::Source {
            weight *= LESSER_FACTOR;
        }
        let path = index.file(id.file).path();
        if VIEW_ENDINGS.iter().any(|ending| path.ends_with(ending)) {
            weight *= VIEW_FACTOR;
        }
        if folder_of(path).split('/').any(|name| is_listed(name, UTILITY_FOLDERS)) {
            weight *= UTILITY_FACTOR;
        }
        weighted.push(WeightedDefinition { id, weight });
    }
    weighted.sort_by(|a, b| b.weight.total_cmp(&a.weight));

    // Each definition that a folder already has makes its next count for less, so that a map covers the whole tree.
    let mut counts_by_folder: FxHashMap<&str, f32> = FxHashMap::default();
    for definition in &mut weighted {
        let count = counts_by_folder.entry(folder_of(index.file(definition.id.file).path())).or_default();
        definition.weight /= (1.0 + *count / DEFINITIONS_FOR_EACH_FOLDER).sqrt();
        *count += 1.0;
    }
    weighted.sort_by(|a, b| b.weight.total_cmp(&a.weight));
    weighted.into_iter().map(|definition| definition.id).collect()
}

/// The number of names that a definition uses outside its shortest methods. So a table, a drawing or a class of getters
/// is small however long it is. A type's methods count for it even if they stand beside it, as in Go and Rust.
fn size_of(outline: &Outline, id: LocalId) -> usize {
    let lines = outline.definition(id).lines;
    let mentions_on = |lines| outline.mentions_on(lines).take(MOST_MENTIONS_COUNTED).count();
    let mut size = mentions_on(lines);
    // What is inside a definition follows it in the outline, and has it or a later one as its parent.
    let is_inside = |member: &&Definition| member.parent >= Some(id);
    for member in outline.definitions[id.index() + 1..].iter().take_while(is_inside) {
        if member.kind == Kind::Function && has_short_body(member) {
            size = size.saturating_sub(mentions_on(member.lines));
        }
    }
    if outline.definition(id).kind.is_type() {
        size += BASE_SIZE_OF_TYPE;
        for member in members_of(outline, id).into_iter().filter(|member| !lines.covers(member.lines)) {
            size += mentions_on(member.lines);
        }
    }
    size
}

fn has_short_body(function: &Definition) -> bool {
    function.lines.end.saturating_sub(function.header.end) <= LONGEST_ACCESSOR_LINES
}

/// Whether a definition is a field, an accessor or a routine method.
fn is_detail(outline: &Outline, definition: &Definition) -> bool {
    let is_member = !definition.owner.is_empty()
        || definition.parent.is_some_and(|parent| outline.definition(parent).kind != Kind::Module);
    match definition.kind {
        Kind::Variable => is_member,
        Kind::Function => {
            is_member && (ROUTINE_METHODS.contains(&outline.str(definition.name)) || is_accessor(outline, definition))
        }
        _ => false,
    }
}

/// Whether a method is a property, or is short and either is named as a getter or a setter is or takes no arguments.
fn is_accessor(outline: &Outline, method: &Definition) -> bool {
    let name = outline.str(method.name);
    let signature = outline.str(method.signature);
    let after_name = signature.split_once(name).map_or("", |(_, rest)| rest);
    let is_decorated = !outline.decorations(method.header).is_empty();
    if is_decorated && signature.starts_with("def ") && after_name.starts_with("(self)") {
        return true;
    }
    let body_bytes = method.body.len().saturating_sub(method.docstring.len());
    let is_short = body_bytes <= LONGEST_ACCESSOR_BYTES && (has_short_body(method) || !method.docstring.is_empty());
    if method.body.is_empty() || !is_short {
        return false;
    }
    let has_prefix = ACCESSOR_PREFIXES.iter().any(|prefix| starts_with_word(name, prefix));
    let takes_nothing = ["()", "(self)", "(&self)", "(&mut self)"].iter().any(|empty| after_name.starts_with(empty));
    has_prefix || takes_nothing || signature.starts_with("set ")
}

fn starts_with_word(name: &str, word: &str) -> bool {
    let is_start = name.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word));
    is_start && name[word.len()..].starts_with(|next: char| next == '_' || next.is_uppercase())
}

/// The first sentence of a definition's docs. A type that has none is described by its largest methods, and
/// then by its fields.
fn remark_on(index: &TreeIndex, id: DefinitionId) -> Result<String> {
    let outline = index.outline(id.file);
    let definition = outline.definition(id.local);
    if definition.parent.is_some() && !definition.kind.is_type() {
        return Ok(String::new());
    }
    if let Some(sentence) = description::of_definition(index, id)? {
        return Ok(sentence);
    }
    // A component's signature has its props, and its other members are only its inner state.
    if !definition.kind.is_type() || outline.component.is_some() {
        return Ok(String::new());
    }
    let mut members = members_of(outline, id.local);
    members.sort_by_key(|member| (member.kind != Kind::Function, Reverse(outline.tokens(member.lines))));
    let mut names: Vec<&str> = Vec::new();
    for name in members.into_iter().map(|member| outline.str(member.name)) {
        let is_constructor =
            name == outline.str(definition.name) || CONSTRUCTOR_NAMES.contains(&name) || name.starts_with('_');
        if names.len() < MOST_MEMBERS_NAMED
            && !is_constructor
            && !starts_with_word(name, "set")
            && !names.contains(&name)
        {
            names.push(name);
        }
    }
    Ok(names.join(", "))
}

/// The fields and public methods of a type in its own file, be they inside it, in an extension, or beside it as in Go.
fn members_of(outline: &Outline, id: LocalId) -> Vec<&Definition> {
    let name = outline.str(outline.definition(id).name);
    let is_member = |member: &&Definition| {
        let owner = member.parent.map_or(member.owner, |parent| outline.definition(parent).name);
        let is_method = member.kind == Kind::Function && member.is_tool && !is_detail(outline, member);
        outline.str(owner) == name && (is_method || member.kind == Kind::Variable)
    };
    outline.definitions[id.index()..].iter().take(MOST_DEFINITIONS_SEARCHED).filter(is_member).collect()
}
