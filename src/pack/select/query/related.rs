//! Makes picks of what an edit of the best matches would reach, though it may have none of the query's words: the types
//! that they use, the lines that call or register them, the other implementations of their interface, their constructors,
//! their templates and styles, and their tables.

use rustc_hash::FxHashSet;

use super::Pick;
use super::matches::{Match, to_candidate};
use crate::base::error::Result;
use crate::base::id::{DefinitionId, FileId, with_ids};
use crate::base::span::LineSpan;
use crate::index::words::{Evidence, identifier_parts, words};
use crate::index::{Certainty, TreeIndex, UseSite};
use crate::input::role::Role;
use crate::pack::select::regions::{has_members, region_around};
use crate::pack::select::{Candidate, Extent};
use crate::search::{RankedUnit, Ranking};
use crate::syntax::{Definition, Kind};

/// At most this many of the best matches bring what they reach, and only if they have this chance.
const MOST_CENTRES: usize = 3;
const LEAST_CHANCE_OF_CENTRE: f32 = 0.04;

// The share of a match's chance that is divided among the things of each kind that it reaches.
const SHARE_OF_TYPES: f32 = 0.08;
const SHARE_OF_USES: f32 = 0.12;
const SHARE_OF_IMPLEMENTATIONS: f32 = 0.2;
const SHARE_OF_TABLES: f32 = 0.3;
const SHARE_OF_CONSTRUCTORS: f32 = 0.08;
const SHARE_OF_COMPANIONS: f32 = 0.15;

/// The uses of at most this many definitions that the query names share this chance each, however they rank.
const MOST_NAMED: usize = 3;
const CHANCE_OF_NAMED_USES: f32 = 0.03;
const NAMES_OF_CONSTRUCTORS: [&str; 6] = ["__construct", "__init__", "constructor", "init", "initialize", "new"];

/// The uses of a name that more files than this hold are not looked for, since all those files would have to be parsed.
const MOST_FILES_WITH_NAME: usize = 30;
/// A use is shown with this many lines above and below it, unless what holds it has at most [`SMALL_USER_TOKENS`].
const LINES_AROUND_USE: u32 = 3;
const SMALL_USER_TOKENS: u32 = 160;
const LINES_TO_FINISH_STATEMENT: u32 = 5;
/// A type is shown with its fields if they take at most this many tokens.
const LARGEST_TYPE_TOKENS: u32 = 400;
/// What comes just before a table's name, in a query or in a model.
const WORDS_BEFORE_TABLE: [&str; 7] = ["from", "join", "into", "update", "table", "table_name", "__tablename__"];

pub(super) fn picks(index: &TreeIndex, query: &str, ranking: &Ranking<'_>, matches: &[Match]) -> Result<Vec<Pick>> {
    let mut picks = Vec::new();
    let centres = matches.iter().filter(|found| found.unit.is_result).take(MOST_CENTRES);
    for &Match { unit, chance } in centres.filter(|found| found.chance >= LEAST_CHANCE_OF_CENTRE) {
        let mut share = |candidates: Vec<Candidate>, share: f32| {
            let chance = chance * share / candidates.len() as f32;
            picks.extend(candidates.into_iter().map(|candidate| Pick { candidate, chance }));
        };
        share(types_used_by(index, unit.file, unit.lines)?, SHARE_OF_TYPES);
        share(constructors_of_owner(index, &unit), SHARE_OF_CONSTRUCTORS);
        share(best_of_companion_files(index, unit.file, ranking), SHARE_OF_COMPANIONS);
        share(tables_named_in(index, unit.file, unit.lines)?, SHARE_OF_TABLES);
        if let Some(local) = unit.definition.filter(|_| unit.holds_name) {
            let relatives = Relatives::of(index, DefinitionId { file: unit.file, local })?;
            share(relatives.uses, SHARE_OF_USES);
            share(relatives.implementations, SHARE_OF_IMPLEMENTATIONS);
        }
    }
    for target in definitions_named_in(index, query, matches) {
        let uses = Relatives::of(index, target)?.uses;
        let chance = CHANCE_OF_NAMED_USES / uses.len() as f32;
        picks.extend(uses.into_iter().map(|candidate| Pick { candidate, chance }));
    }
    index.load_outlines(picks.iter().map(|pick| pick.candidate.file))?;
    Ok(picks)
}

/// The best matches whose names the query has, if those are of several parts and so are not just words.
fn definitions_named_in(index: &TreeIndex, query: &str, matches: &[Match]) -> Vec<DefinitionId> {
    let identifiers: FxHashSet<&str> = words(query).filter(|word| identifier_parts(word).len() > 1).collect();
    let mut named = Vec::new();
    for Match { unit, .. } in matches.iter().filter(|found| found.unit.holds_name) {
        let Some(local) = unit.definition else { continue };
        let outline = index.outline(unit.file);
        if named.len() < MOST_NAMED && identifiers.contains(outline.str(outline.definition(local).name)) {
            named.push(DefinitionId { file: unit.file, local });
        }
    }
    named
}

/// The functions in a unit's file that make a value of its type, since a new field must be set there.
fn constructors_of_owner(index: &TreeIndex, unit: &RankedUnit) -> Vec<Candidate> {
    let outline = index.outline(unit.file);
    let owner_of = |definition: &Definition| {
        outline.str(definition.parent.map_or(definition.owner, |parent| outline.definition(parent).name))
    };
    let Some(own) = unit.definition.map(|id| outline.definition(id)) else { return Vec::new() };
    let owner = if own.kind.is_type() { outline.str(own.name) } else { owner_of(own) };

    let mut constructors = Vec::new();
    for (local, definition) in with_ids(&outline.definitions) {
        let name = outline.str(definition.name);
        let is_own = owner_of(definition) == owner && (name == owner || NAMES_OF_CONSTRUCTORS.contains(&name));
        let makes_owner = is_own || name.strip_prefix("New").or(name.strip_prefix("new")) == Some(owner);
        if definition.kind == Kind::Function && !owner.is_empty() && makes_owner {
            constructors.push(Candidate::of_definition(index, DefinitionId { file: unit.file, local }, Extent::Whole));
        }
    }
    constructors
}

/// The best match in each file whose path differs from this one's only by its extension, as a component's template and
/// styles do, or a header.
fn best_of_companion_files(index: &TreeIndex, file: FileId, ranking: &Ranking<'_>) -> Vec<Candidate> {
    let stem_of = |file| index.file(file).path().rsplit_once('.').map(|(stem, _)| stem);
    let mut best: Vec<Candidate> = Vec::new();
    for unit in ranking.results().filter(|unit| unit.file != file) {
        let is_companion = stem_of(file).is_some() && stem_of(unit.file) == stem_of(file);
        if is_companion && best.iter().all(|other| other.file != unit.file) {
            best.push(to_candidate(index, unit, Extent::Whole));
        }
    }
    best
}

/// Each type down to its first method, which is where its fields are.
fn types_used_by(index: &TreeIndex, file: FileId, lines: LineSpan) -> Result<Vec<Candidate>> {
    let mut types = Vec::new();
    for id in index.definitions_used_by(file, lines)? {
        let outline = index.outline(id.file);
        let definition = outline.definition(id.local);
        if !definition.kind.is_type() {
            continue;
        }
        let mut fields = LineSpan::new(definition.header.start, definition.lines.end);
        if has_members(outline, id.local) {
            let is_method = |other: &&Definition| {
                other.parent == Some(id.local) && other.kind == Kind::Function && !other.is_declaration()
            };
            fields.end = outline.definitions.iter().find(is_method).map_or(fields.end, |method| method.lines.start);
        }
        // A header alone says no more than the list of what the chunk uses.
        if fields.end > definition.header.end && outline.tokens(fields) <= LARGEST_TYPE_TOKENS {
            types.push(Candidate::of_lines(id.file, fields, Extent::Whole));
        }
    }
    Ok(types)
}

/// The statements that make each table what it is.
fn tables_named_in(index: &TreeIndex, file: FileId, lines: LineSpan) -> Result<Vec<Candidate>> {
    let text = index.text(index.file(file))?;
    let words: Vec<&str> = words(text.lines_at(lines)).collect();
    let introduces_table = |word: &str| WORDS_BEFORE_TABLE.iter().any(|known| known.eq_ignore_ascii_case(word));
    let mut names: Vec<&str> = words.windows(2).filter(|pair| introduces_table(pair[0])).map(|pair| pair[1]).collect();
    names.sort_unstable();
    names.dedup();

    let mut statements = Vec::new();
    for name in names {
        let history = index.table_history(name)?;
        statements.extend(history.into_iter().map(|id| Candidate::of_definition(index, id, Extent::Whole)));
    }
    Ok(statements)
}

#[derive(Default)]
struct Relatives {
    uses: Vec<Candidate>,
    implementations: Vec<Candidate>,
}

impl Relatives {
    fn of(index: &TreeIndex, target: DefinitionId) -> Result<Self> {
        let name = index.outline(target.file).str(index.definition(target).name);
        if index.names()?.files_with(index, name, Evidence::Mention).len() > MOST_FILES_WITH_NAME {
            return Ok(Self::default());
        }
        let Some(usages) = index.uses_of(&[target])?.pop() else { return Ok(Self::default()) };
        let mut family = usages.overrides.clone();
        family.extend(usages.implementations.iter().map(|implementor| implementor.definition));
        if !usages.overrides.is_empty() {
            for above in index.uses_of(&usages.overrides)? {
                family.extend(above.implementations.iter().map(|implementor| implementor.definition));
            }
        }
        family.sort_unstable();
        family.dedup();
        family.retain(|&id| id != target && index.file(id.file).role() == Role::Source);

        let mut sites = usages.sites;
        sites.retain(|site| {
            let is_in_source = index.file(site.file).role() == Role::Source;
            is_in_source && site.certainty != Certainty::Possible && !site.is_import
        });
        Ok(Self {
            uses: sites.into_iter().map(|site| window_around(index, site)).collect(),
            implementations: family.into_iter().map(|id| Candidate::of_definition(index, id, Extent::Whole)).collect(),
        })
    }
}

fn window_around(index: &TreeIndex, site: UseSite) -> Candidate {
    let outline = index.outline(site.file);
    let region = region_around(outline, LineSpan::line(site.line));
    if outline.tokens(region.lines) <= SMALL_USER_TOKENS {
        return region.to_candidate(site.file, Extent::Whole);
    }
    // A window that began above the signature would begin in the middle of the comment there.
    let signature = region.definition.map_or(0, |id| outline.definition(id).header.start).min(site.line);
    let start = site.line.saturating_sub(LINES_AROUND_USE).max(region.lines.start).max(signature);
    let end = (site.line + 1 + LINES_AROUND_USE).min(region.lines.end);
    // The window goes on for a few lines more if that finishes a statement. The end of the region is the best of all.
    let ends = end..=(end + LINES_TO_FINISH_STATEMENT).min(region.lines.end);
    let harm_of_cut = |&line: &u32| if line == region.lines.end { 0 } else { outline.cut_costs[line as usize] };
    let end = ends.min_by_key(harm_of_cut).unwrap_or(end);
    Candidate::of_lines(site.file, LineSpan::new(start, end), Extent::UnderConditions)
}
