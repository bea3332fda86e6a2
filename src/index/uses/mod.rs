//! Finds the lines that use some definitions, and the definitions that some lines use.
//!
//! The word index says which files hold a name, and `spellings` adds the names that it is imported under. `family` finds
//! what each target overrides and what implements it. Then `judge` resolves each place that has one of the names.
//! A member that is no definition has its own, simpler rules in `fields`, and `other_names` finds the names that a
//! language or a framework derives from a member's. `storage` pairs a C variable with its declaration.
//!
//! A line is left out only if it resolves to something else. What cannot be decided is [`Certainty::Possible`].

mod destructuring;
mod family;
mod fields;
mod hidden;
mod judge;
mod listing;
mod mixins;
mod namesakes;
mod other_names;
mod spellings;
mod storage;
mod textual;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use self::family::Family;
use self::judge::Judge;
pub(crate) use self::listing::list_uses;
pub use self::listing::{Implementation, Location, Use, Uses};
use self::spellings::Spellings;
use super::TreeIndex;
use super::types::Inference;
use super::words::Evidence;
use crate::base::error::Result;
use crate::base::id::{DefinitionId, FileId};
use crate::base::span::LineSpan;

/// How sure it is that a line uses a definition. The surest comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Certainty {
    /// The name resolves to the definition.
    Certain,
    /// The name resolves to a method that the definition overrides or implements.
    Dispatch,
    /// The name has a receiver of unknown type, or could not be resolved for another reason.
    Possible,
}

/// A line that uses a definition.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct UseSite {
    pub file: FileId,
    pub line: u32,
    pub certainty: Certainty,
    /// Whether the line only imports or declares the name.
    pub is_import: bool,
}

/// All that uses one definition. Each list is in the order of the tree, and has a line or a definition once.
pub(crate) struct Usages {
    /// The lines that name it. Those inside the definition itself are among them.
    pub sites: Vec<UseSite>,
    /// The methods that it overrides or implements, at any distance.
    pub overrides: Vec<DefinitionId>,
    /// The methods that override or implement it, at any distance. For a type, its direct heirs.
    pub implementations: Vec<Implementor>,
}

pub(crate) struct Implementor {
    pub definition: DefinitionId,
    /// The lines that resolve straight to it.
    pub sites: Vec<UseSite>,
}

/// The uses of each of some definitions, in their order. Only the files that hold their names are parsed, with those
/// that the receivers' types lead to.
pub(super) fn uses_of(index: &TreeIndex, targets: &[DefinitionId]) -> Result<Vec<Usages>> {
    let links = index.links_on_demand()?;
    links.with_scopes(|scopes| {
        let spellings = Spellings::find(index, scopes, targets)?;
        let families = Family::of_each(index, scopes, targets, &spellings.files)?;
        let judge = Judge { index, scopes, families: &families, spellings: &spellings };
        let verdicts = index.map_files(&spellings.files, |file| Ok(judge.uses_in(file)))?;

        let mut sites: FxHashMap<(usize, DefinitionId), Vec<UseSite>> = FxHashMap::default();
        for verdict in verdicts.into_iter().flatten() {
            let of_used = sites.entry((verdict.family, verdict.used)).or_default();
            of_used.push(verdict.site);
            of_used.extend(destructuring::later_uses(index, verdict.site, index.definition_name(verdict.used)));
        }
        for (position, found) in textual::sites_of(index, targets)?.into_iter().enumerate() {
            sites.entry((position, targets[position])).or_default().extend(found);
        }
        for (position, &target) in targets.iter().enumerate() {
            let mut found = other_names::sites_of_definition(index, scopes, target)?;
            found.extend(storage::sites_of_static_member(index, target)?);
            sites.entry((position, target)).or_default().extend(found);
        }
        let mut take_sites = |family, used| once_each(sites.remove(&(family, used)).unwrap_or_default());
        let mut all = Vec::with_capacity(families.len());
        for (position, Family { target, overrides, implementations, .. }) in families.into_iter().enumerate() {
            let implementor = |definition| Implementor { definition, sites: take_sites(position, definition) };
            let implementations = implementations.into_iter().map(implementor).collect();
            all.push(Usages { sites: take_sites(position, target), overrides, implementations });
        }
        Ok(all)
    })
}

/// Sorts sites, and keeps the surest of each line.
pub(crate) fn once_each(mut sites: Vec<UseSite>) -> Vec<UseSite> {
    sites.sort_unstable();
    sites.dedup_by_key(|site| (site.file, site.line));
    sites
}

/// The lines that hold a name and do not resolve, in the order of the tree. If a definition of that name has been
/// removed, these are the lines that may still need it.
pub(super) fn unresolved_uses_of(index: &TreeIndex, name: &str) -> Result<Vec<UseSite>> {
    let mut files = index.names()?.files_with(index, name, Evidence::Mention);
    files.retain(|&file| index.file(file).language().is_some());
    let links = index.links_on_demand()?;
    let by_file = links
        .with_scopes(|scopes| index.map_files(&files, |file| Ok(judge::unresolved_in(index, scopes, file, name))))?;
    Ok(once_each(by_file.into_iter().flatten().collect()))
}

/// The definitions that these lines surely use and do not hold, in the order of first use.
pub(super) fn definitions_used_by(index: &TreeIndex, file: FileId, lines: LineSpan) -> Result<Vec<DefinitionId>> {
    let mut used = Vec::new();
    index.links_on_demand()?.with_scopes(|scopes| {
        let Some(mut inference) = Inference::new(index, scopes, file) else { return };
        let mut seen_symbols = FxHashSet::default();
        for mention in index.outline(file).mentions_on(lines).filter(|mention| seen_symbols.insert(mention.symbol)) {
            used.extend(inference.referents_of(file, mention.symbol).definition());
        }
    });
    let mut seen = FxHashSet::default();
    used.retain(|&id| {
        let is_within_lines = id.file == file && lines.contains(index.definition(id).name_line);
        !is_within_lines && seen.insert(id)
    });
    Ok(used)
}
