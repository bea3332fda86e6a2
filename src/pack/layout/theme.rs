//! Says in a few words what a chunk holds, for the pack's index page.

use std::cmp::Reverse;

use super::{ChunkPlan, Part, PlannedChunk, Section};
use crate::base::id::Id;
use crate::base::paths::common_folder;
use crate::base::span::LineSpan;
use crate::input::role::Role;
use crate::syntax::Kind;

/// A theme names this many definitions or headings.
const MOST_SUBJECTS: usize = 3;
/// A longer heading is a sentence, and no name.
const LONGEST_SUBJECT_BYTES: usize = 60;

/// What one chunk is about.
pub(crate) struct Theme<'a> {
    /// In order, and each once.
    pub sections: Vec<Section>,
    /// The deepest folder that holds most of it.
    pub folder: &'a str,
    pub is_all_in_folder: bool,
    /// The names of its largest definitions and headings, the largest first.
    pub subjects: Vec<&'a str>,
}

/// A definition or a heading, and how many of its tokens a chunk has.
struct Subject<'a> {
    name: &'a str,
    tokens: u32,
}

impl<'a> Theme<'a> {
    pub fn of(plan: &'a ChunkPlan, chunk: &'a PlannedChunk) -> Self {
        let excerpts = chunk.parts.iter().map(|part| &plan.excerpts[part.excerpt.index()]);
        let mut sections: Vec<Section> = excerpts.clone().map(|excerpt| excerpt.section).collect();
        sections.sort_unstable();
        sections.dedup();

        let mut candidates: Vec<Subject<'_>> = chunk.parts.iter().flat_map(|part| subjects_of(plan, part)).collect();
        candidates.sort_by_key(|subject| Reverse(subject.tokens));
        let mut subjects = Vec::new();
        for candidate in candidates {
            if subjects.len() < MOST_SUBJECTS && !subjects.contains(&candidate.name) {
                subjects.push(candidate.name);
            }
        }
        let folder = chunk.name.folder.as_str();
        let is_all_in_folder = common_folder(excerpts.map(|excerpt| excerpt.path())) == folder;
        Self { sections, folder, is_all_in_folder, subjects }
    }
}

/// The outermost definitions and headings that a part owns lines of. A namespace does not count as one, and the
/// keys of settings and the headings of a README say less than their section's title does.
fn subjects_of<'a>(plan: &'a ChunkPlan, part: &Part) -> Vec<Subject<'a>> {
    let excerpt = plan.excerpt(part.excerpt);
    let outline = excerpt.outline();
    let mut subjects = Vec::new();
    if matches!(plan.excerpts[part.excerpt.index()].section, Section::Opening | Section::Files(Role::Configuration)) {
        return subjects;
    }
    let (Some(first), Some(last)) = (part.owned.first(), part.owned.last()) else { return subjects };
    let is_outermost =
        |id| outline.lineage(outline.definition(id).parent).all(|above| outline.definition(above).kind == Kind::Module);

    let first_inside = outline.definitions.partition_point(|definition| definition.lines.start <= first.start);
    let inside =
        outline.definitions_with_ids().skip(first_inside).take_while(|(_, inner)| inner.lines.start < last.end);
    for id in outline.enclosing(first.start).chain(inside.map(|(id, _)| id)) {
        let definition = outline.definition(id);
        let name = outline.str(definition.name).trim_matches(['"', '\'']);
        let is_named = (1..=LONGEST_SUBJECT_BYTES).contains(&name.len());
        let is_shown = !excerpt.hides(definition.name_byte) && excerpt.shows(LineSpan::line(definition.name_line));
        if definition.kind != Kind::Module && is_named && is_shown && is_outermost(id) {
            let lines = definition.lines.intersection(LineSpan::new(first.start, last.end));
            subjects.push(Subject { name, tokens: outline.tokens(lines) });
        }
    }
    subjects
}
