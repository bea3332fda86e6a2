//! The definitions that a query names, when it is nothing but a name.

use super::rank::Ranked;
use super::role::Role;
use super::words::words;
use crate::Kind;
use crate::index::Index;

/// Those with this name, such as `run`, `Flask.run` or `app::run`: sources before tests, and then as they are ranked.
pub(super) fn named(index: &Index, query: &str, ranked: &[Ranked]) -> Vec<Ranked> {
    let query = query.trim().trim_matches('`').trim_end_matches("()");
    let segments: Vec<&str> = query.split(['.', ':', '#']).filter(|segment| !segment.is_empty()).collect();
    let Some((&name, qualifiers)) = segments.split_last() else { return Vec::new() };
    let mut found = Vec::new();
    for file in index.ids() {
        let outline = index.outline(file);
        for (at, definition) in (0..).zip(&outline.definitions) {
            if definition.name.len() as usize != name.len() || outline.str(definition.name) != name {
                continue;
            }
            let qualified = outline.qualified_name(at);
            let mut places = words(index.file(file).path()).chain(words(&qualified[..qualified.len() - name.len()]));
            if qualifiers.iter().all(|qualifier| places.any(|place| place == *qualifier)) {
                let holds_name = |unit: &&Ranked| unit.file == file && unit.lines.contains(definition.name_line);
                let score = ranked.iter().find(holds_name).map_or(0.0, |unit| unit.score);
                let is_member = definition.parent.is_some();
                let is_lesser = definition.kind == Kind::Extension || definition.kind == Kind::Variable && is_member;
                let order = (is_lesser, Role::of(index.file(file)), is_member);
                found.push((order, Ranked { file, definition: Some(at), lines: definition.lines, score }));
            }
        }
    }
    found.sort_by(|(a_order, a), (b_order, b)| a_order.cmp(b_order).then(b.score.total_cmp(&a.score)));
    found.into_iter().map(|(_, found)| found).collect()
}
