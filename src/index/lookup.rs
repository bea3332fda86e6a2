//! Finds the files or definitions that a person names.

use std::path::Path;

use rayon::prelude::*;

use super::{DefinitionId, FileId, Index};
use crate::Error;
use crate::outline::Kind;
use crate::paths::{folders_above, is_test, name_of};

const SUGGESTIONS: usize = 5;
const LEAST_LIKENESS: f64 = 0.75;

pub(crate) enum Named {
    Files(Vec<FileId>),
    Definitions(Vec<DefinitionId>),
}

impl Index {
    /// Takes a path, the end of one, a folder, a name, or a name after any of its module's or class's.
    pub(crate) fn look_up(&self, target: &str) -> Result<Named, Error> {
        let (target, path) = (target.trim(), self.relative(target.trim()));
        if let Some(file) = self.find(&path) {
            return Ok(Named::Files(vec![file]));
        }
        let files = |matches: &dyn Fn(&str) -> bool| {
            Some(self.ids().filter(|&file| matches(self.file(file).path())).collect::<Vec<_>>())
                .filter(|files| !files.is_empty())
        };
        let in_folder = || files(&|file| folders_above(file).any(|folder| folder == path));
        let by_ending = || files(&|file| file.strip_suffix(&path).is_some_and(|start| start.ends_with('/')));
        let by_module = || files(&|file| target.contains(['.', ':']) && module_ends_with(file, target));
        if let Some(files) = by_ending().filter(|_| target.contains('.')) {
            return Ok(Named::Files(files));
        }
        let definitions =
            Some(self.definitions_named(target)).filter(|found| !found.is_empty() && !target.ends_with('/'));
        definitions
            .map(Named::Definitions)
            .or_else(|| in_folder().or_else(by_ending).or_else(by_module).map(Named::Files))
            .ok_or_else(|| self.unknown(target, &path))
    }

    /// A path as the index spells it, whether it was typed from the root, from the current folder or in full.
    fn relative(&self, typed: &str) -> String {
        let plain = typed.trim_start_matches("./").trim_end_matches('/');
        let real = |path: &Path| {
            Some(
                path.canonicalize()
                    .ok()?
                    .strip_prefix(self.root())
                    .ok()?
                    .to_str()?
                    .replace(std::path::MAIN_SEPARATOR, "/"),
            )
        };
        let found = self.find(plain).map(|_| plain.to_owned());
        found
            .or_else(|| real(&self.root().join(typed)))
            .or_else(|| real(Path::new(typed)))
            .unwrap_or_else(|| plain.to_owned())
    }

    pub(crate) fn definitions_named(&self, target: &str) -> Vec<DefinitionId> {
        let mut qualifiers: Vec<&str> = segments(target.trim_end_matches("()")).collect();
        let Some(name) = qualifiers.pop() else { return Vec::new() };
        let in_file = |file: FileId| {
            let (outline, qualifiers) = (self.outline(file), &qualifiers);
            (0..outline.definitions.len() as u32).filter_map(move |at| {
                let definition = &outline.definitions[at as usize];
                let is_qualified = || {
                    let full = outline.qualified_name(at);
                    let mut around = segments(self.file(file).path()).chain(segments(&full[..full.len() - name.len()]));
                    qualifiers.iter().all(|qualifier| around.any(|segment| segment == *qualifier))
                };
                (outline.str(definition.name) == name && is_qualified()).then_some(DefinitionId { file, at })
            })
        };
        let mut found: Vec<DefinitionId> = self.ids().into_par_iter().flat_map_iter(in_file).collect();
        // A heading or a field that shares a function's name is not what was meant.
        let rank = |id: &DefinitionId| match self.definition(*id) {
            definition if definition.kind == Kind::Section => 2,
            definition => u8::from(definition.kind == Kind::Variable && definition.parent.is_some()),
        };
        let best = found.iter().map(rank).min();
        found.retain(|id| Some(rank(id)) == best);
        found.sort_by_key(|&id| {
            (
                is_test(self.file(id.file).path()),
                self.definition(id).kind == Kind::Extension,
                self.definition(id).parent.is_some(),
            )
        });
        found
    }

    fn unknown(&self, target: &str, path: &str) -> Error {
        if let Some(reason) = self.why_skipped(path) {
            return Error::Invalid(format!("{target} is not indexed: it is skipped as {reason}"));
        }
        let name = segments(target).last().unwrap_or(target);
        let likeness = |typed: &str, known: &str| {
            let (typed, known) = (typed.to_lowercase(), known.to_lowercase());
            let is_part = typed.len() > 3 && known.contains(&typed);
            strsim::normalized_damerau_levenshtein(&typed, &known).max(if is_part { LEAST_LIKENESS } else { 0.0 })
        };
        let near = |file: FileId| {
            let (outline, path) = (self.outline(file), self.file(file).path());
            let definitions = outline
                .definitions
                .iter()
                .zip(0..)
                .map(|(definition, at)| (likeness(name, outline.str(definition.name)), Some(at)));
            let close = definitions
                .chain([(likeness(name_of(target), name_of(path)), None)])
                .filter(|(likeness, _)| *likeness >= LEAST_LIKENESS);
            close
                .map(|(likeness, at)| (likeness, at.map_or_else(|| path.to_owned(), |at| outline.qualified_name(at))))
                .collect::<Vec<_>>()
        };
        let mut close: Vec<(f64, String)> =
            self.ids().into_par_iter().filter(|_| target.len() <= 200).flat_map_iter(near).collect();
        close.sort_by(|a, b| b.0.total_cmp(&a.0).then_with(|| (a.1.len(), &a.1).cmp(&(b.1.len(), &b.1))));
        close.dedup();
        let names: Vec<&str> = close.iter().take(SUGGESTIONS).map(|(_, name)| name.as_str()).collect();
        let advice = if names.is_empty() {
            "try `codebale search`".to_owned()
        } else {
            format!("did you mean {}?", names.join(", "))
        };
        Error::Invalid(format!("no file or definition is named `{target}`; {advice}"))
    }
}

fn segments(name: &str) -> impl DoubleEndedIterator<Item = &str> {
    name.split(['.', ':', '/', '\\', '#']).filter(|segment| !segment.is_empty())
}

/// Whether a file is the module that a dotted name such as `flask.helpers` means.
fn module_ends_with(path: &str, dotted: &str) -> bool {
    let mut module = segments(path).rev().skip(1).skip_while(|segment| matches!(*segment, "__init__" | "mod"));
    segments(dotted).rev().all(|segment| module.next() == Some(segment))
}
