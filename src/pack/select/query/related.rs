//! Makes picks of what an edit of the best matches would reach, though it may have none of the query's words: the types
//! that they use, the lines that call or register them, the other implementations of their interface, and their tables.

use super::Pick;
use super::matches::Match;
use crate::base::error::Result;
use crate::base::id::{DefinitionId, FileId};
use crate::base::span::LineSpan;
use crate::index::words::{Evidence, words};
use crate::index::{Certainty, TreeIndex, UseSite};
use crate::input::role::Role;
use crate::pack::select::regions::{has_members, region_around};
use crate::pack::select::{Candidate, Extent};
use crate::syntax::{Definition, Kind};

/// At most this many of the best matches bring what they reach, and only if they have this chance.
const MOST_CENTRES: usize = 3;
const LEAST_CHANCE_OF_CENTRE: f32 = 0.04;

// The share of a match's chance that is divided among the things of each kind that it reaches.
const SHARE_OF_TYPES: f32 = 0.08;
const SHARE_OF_USES: f32 = 0.12;
const SHARE_OF_IMPLEMENTATIONS: f32 = 0.2;
const SHARE_OF_TABLES: f32 = 0.3;

/// The uses of a name that more files than this hold are not looked for, since all those files would have to be parsed.
const MOST_FILES_WITH_NAME: usize = 30;
/// A use is shown with this many lines above and below it, unless what holds it has at most [`SMALL_USER_TOKENS`].
const LINES_AROUND_USE: u32 = 3;
const SMALL_USER_TOKENS: u32 = 160;
/// A type is shown with its fields if they take at most this many tokens.
const LARGEST_TYPE_TOKENS: u32 = 400;
/// What comes just before a table's name, in a query or in a model.
const WORDS_BEFORE_TABLE: [&str; 7] = ["from", "join", "into", "update", "table", "table_name", "__tablename__"];

pub(super) fn picks(index: &TreeIndex, matches: &[Match]) -> Result<Vec<Pick>> {
    let mut picks = Vec::new();
    let centres = matches.iter().filter(|found| found.unit.is_result).take(MOST_CENTRES);
    for &Match { unit, chance } in centres.filter(|found| found.chance >= LEAST_CHANCE_OF_CENTRE) {
        let mut share = |candidates: Vec<Candidate>, share: f32| {
            let chance = chance * share / candidates.len() as f32;
            picks.extend(candidates.into_iter().map(|candidate| Pick { candidate, chance }));
        };
        share(types_used_by(index, unit.file, unit.lines)?, SHARE_OF_TYPES);
        share(tables_named_in(index, unit.file, unit.lines)?, SHARE_OF_TABLES);
        if let Some(local) = unit.definition.filter(|_| unit.holds_name) {
            let relatives = Relatives::of(index, DefinitionId { file: unit.file, local })?;
            share(relatives.uses, SHARE_OF_USES);
            share(relatives.implementations, SHARE_OF_IMPLEMENTATIONS);
        }
    }
    index.load_outlines(picks.iter().map(|pick| pick.candidate.file))?;
    Ok(picks)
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
    let start = site.line.saturating_sub(LINES_AROUND_USE).max(region.lines.start);
    let end = (site.line + 1 + LINES_AROUND_USE).min(region.lines.end);
    Candidate::of_lines(site.file, LineSpan::new(start, end), Extent::UnderConditions)
}
