//! A C function has two signatures, its prototype and its definition. When signatures must go, one of them is enough.

use rustc_hash::FxHashMap;

use super::Group;
use crate::base::id::Id;
use crate::pack::select::Excerpt;
use crate::syntax::{Definition, Kind};

/// It is below any importance that the graph gives.
const IMPORTANCE_OF_A_REPEAT: f32 = -1.0;

/// A top-level function or prototype of C or C++.
struct FreeFunction<'a> {
    file: usize,
    position: usize,
    name: &'a str,
    definition: &'a Definition,
}

/// Moves each prototype's importance to the functions of that name, so that the prototype goes first. One whose
/// function is not in the tree keeps its own. `importance` is by file, and then by definition.
pub(super) fn demote_prototypes(excerpts: &[Excerpt], importance: &[Vec<f32>]) -> Vec<Vec<f32>> {
    let mut by_name: FxHashMap<&str, Vec<FreeFunction<'_>>> = FxHashMap::default();
    for function in excerpts.iter().flat_map(free_functions) {
        by_name.entry(function.name).or_default().push(function);
    }
    let mut moved = importance.to_vec();
    for namesakes in by_name.values() {
        let (prototypes, bodies): (Vec<_>, Vec<_>) =
            namesakes.iter().partition(|function| function.definition.is_declaration());
        if bodies.is_empty() {
            continue;
        }
        let mut of_prototypes: f32 = 0.0;
        for prototype in prototypes {
            of_prototypes = of_prototypes.max(importance[prototype.file][prototype.position]);
            moved[prototype.file][prototype.position] = IMPORTANCE_OF_A_REPEAT;
        }
        for body in bodies {
            moved[body.file][body.position] = importance[body.file][body.position].max(of_prototypes);
        }
    }
    moved
}

fn free_functions(excerpt: &Excerpt) -> Vec<FreeFunction<'_>> {
    let Some(file) = excerpt.id.filter(|_| Group::of(excerpt) == Group::Code) else { return Vec::new() };
    let outline = excerpt.outline();
    if !outline.language().is_some_and(|language| language.rules().types.has_preprocessor) {
        return Vec::new();
    }
    let mut functions = Vec::new();
    for (position, definition) in outline.definitions.iter().enumerate() {
        if definition.kind == Kind::Function && definition.parent.is_none() && definition.owner.is_empty() {
            functions.push(FreeFunction {
                file: file.index(),
                position,
                name: outline.str(definition.name),
                definition,
            });
        }
    }
    functions
}
