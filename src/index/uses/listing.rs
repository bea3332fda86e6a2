//! The uses of what a person names, as data and as text.

use std::fmt::{self, Display, Formatter};

use serde::Serialize;

use super::fields::uses_of_fields;
use super::spellings::family_of;
use super::{Certainty, Usages, UseSite, once_each};
use crate::base::error::{Error, Result};
use crate::base::id::{DefinitionId, FileId};
use crate::base::text::{counted, printable, whole_words};
use crate::index::lookup::{NamedField, fields_named};
use crate::index::words::Evidence;
use crate::index::{LookupResult, TreeIndex};
use crate::input::role::is_test;
use crate::syntax::Kind;

/// A longer line, as in minified code, is cut after this many bytes.
const LONGEST_LINE: usize = 240;

/// Every use of a definition.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Uses {
    /// The definition, as `shop/cart.py::Cart.save`. If the name that was asked for means several, it is that name.
    pub target: String,
    /// Each definition that the name means, such as a method's overloads.
    pub definitions: Vec<Location>,
    /// The methods that it overrides or implements.
    pub overrides: Vec<Location>,
    /// The methods that override or implement it. For a type, they are its direct subtypes.
    pub implementations: Vec<Implementation>,
    /// The surest come first, and those in tests after all the others.
    pub uses: Vec<Use>,
    /// The number of other lines that hold the name in a string, in a comment, or in a file that is not parsed as its code.
    pub other_occurrences: usize,
}

/// Where a definition is.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Location {
    /// Its file.
    pub path: String,
    /// The line that holds its name, counted from 1.
    pub line: u32,
    /// With the names of what it belongs to, such as `Cart.save`.
    pub name: String,
}

/// A method that overrides or implements the target.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Implementation {
    /// Where it is.
    #[serde(flatten)]
    pub location: Location,
    /// The lines that resolve straight to it.
    pub uses: Vec<Use>,
}

/// A line that uses a definition.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Use {
    /// Its file.
    pub path: String,
    /// Counted from 1.
    pub line: u32,
    /// The definition that it is in, such as `Shop.checkout`. It is empty at the top level of the file.
    #[serde(rename = "in")]
    pub enclosing: String,
    /// The line, without the space around it.
    pub text: String,
    /// How sure it is that the line uses the definition.
    pub certainty: Certainty,
}

/// A file or a folder stands for all that is defined at its top level.
pub(crate) fn list_uses(index: &TreeIndex, target: &str) -> Result<Uses> {
    index.if_unchanged(list(index, target))
}

fn list(index: &TreeIndex, target: &str) -> Result<Uses> {
    let mut definitions = match index.look_up(target) {
        Ok(LookupResult::Files(files)) => return list_for(index, target, top_level_definitions(index, &files)?, &[]),
        Ok(LookupResult::Definitions(definitions)) => definitions,
        Err(error @ Error::UnknownTarget { .. }) => {
            let fields = fields_named(index, target)?;
            return if fields.is_empty() { Err(error) } else { list_for(index, target, Vec::new(), &fields) };
        }
        Err(error) => return Err(error),
    };
    // A name alone means all that has it. And a field goes before a heading, or a key of some settings.
    let is_only_section = index.definition(definitions[0]).kind == Kind::Section;
    let is_alone = index.definition_name(definitions[0]) == target.trim();
    let fields = if is_alone || is_only_section { fields_named(index, target)? } else { Vec::new() };
    if is_only_section && !fields.is_empty() {
        definitions.clear();
    }
    list_for(index, target, definitions, &fields)
}

fn list_for(
    index: &TreeIndex,
    target: &str,
    mut targets: Vec<DefinitionId>,
    fields: &[NamedField<'_>],
) -> Result<Uses> {
    // A type's name means its extensions and its constructors too, and their uses are among the type's.
    if targets.iter().any(|&id| index.definition(id).kind != Kind::Extension) {
        targets.retain(|&id| index.definition(id).kind != Kind::Extension);
    }
    let all = index.uses_of(&targets)?;

    let mut definitions: Vec<Location> = targets.iter().map(|&id| location(index, id)).collect();
    let mut overrides: Vec<DefinitionId> = all.iter().flat_map(|usages| usages.overrides.iter().copied()).collect();
    overrides.sort_unstable();
    overrides.dedup();
    overrides.retain(|id| !targets.contains(id));

    let mut sites = once_each(all.iter().flat_map(|usages| usages.sites.iter().copied()).collect());
    sites.retain(|site| {
        !targets.iter().any(|&id| site.is_import && id.file == site.file && index.definition(id).name_line == site.line)
    });
    let mut names: Vec<&str> = targets.iter().map(|&id| index.definition_name(id)).collect();
    let mut homes: Vec<FileId> = targets.iter().map(|id| id.file).collect();

    let mut field_sites = uses_of_fields(index, fields)?;
    for field in fields {
        let file = field.owner.file;
        let line = index.text(index.file(file))?.line_of(field.name_byte);
        field_sites.retain(|site| (site.file, site.line) != (file, line));
        let owner = location(index, field.owner);
        definitions.push(Location { line: line + 1, name: format!("{}.{}", owner.name, field.name), ..owner });
        names.push(field.name);
        homes.push(file);
    }
    let sites = once_each([sites, field_sites].concat());
    Ok(Uses {
        target: full_name(target, &definitions),
        definitions,
        overrides: overrides.into_iter().map(|id| location(index, id)).collect(),
        implementations: implementations(index, &all, &targets)?,
        other_occurrences: other_occurrences(index, names, &homes, &sites)?,
        uses: describe(index, &sites)?,
    })
}

/// `path::name` if all the definitions have the same, and otherwise the target as it was asked for.
fn full_name(target: &str, definitions: &[Location]) -> String {
    match definitions {
        [first, rest @ ..] if rest.iter().all(|other| other.path == first.path && other.name == first.name) => {
            format!("{}::{}", first.path, first.name)
        }
        _ => target.trim().to_owned(),
    }
}

fn top_level_definitions(index: &TreeIndex, files: &[FileId]) -> Result<Vec<DefinitionId>> {
    index.load_outlines(files.iter().copied())?;
    let mut found = Vec::new();
    for &file in files {
        let outline = index.outline(file);
        for (local, definition) in outline.definitions_with_ids() {
            let is_export_of_component = outline.is_component(definition.parent) && definition.is_tool;
            if (definition.parent.is_none() || is_export_of_component) && definition.kind != Kind::Section {
                found.push(DefinitionId { file, local });
            }
        }
    }
    Ok(found)
}

fn location(index: &TreeIndex, id: DefinitionId) -> Location {
    Location {
        path: index.file(id.file).path().to_owned(),
        line: index.definition(id).name_line + 1,
        name: index.outline(id.file).qualified_name(id.local),
    }
}

fn implementations(index: &TreeIndex, all: &[Usages], targets: &[DefinitionId]) -> Result<Vec<Implementation>> {
    let mut implementors: Vec<_> = all.iter().flat_map(|usages| &usages.implementations).collect();
    implementors.retain(|implementor| !targets.contains(&implementor.definition));
    implementors
        .sort_by_key(|implementor| (is_test(index.file(implementor.definition.file).path()), implementor.definition));
    implementors.dedup_by_key(|implementor| implementor.definition);

    let mut found = Vec::with_capacity(implementors.len());
    for implementor in implementors {
        let uses = describe(index, &implementor.sites)?;
        found.push(Implementation { location: location(index, implementor.definition), uses });
    }
    Ok(found)
}

/// The sites must be in the order of the tree.
fn describe(index: &TreeIndex, sites: &[UseSite]) -> Result<Vec<Use>> {
    let mut uses = Vec::with_capacity(sites.len());
    for in_one_file in sites.chunk_by(|a, b| a.file == b.file) {
        let file = index.file(in_one_file[0].file);
        let text = index.text(file)?;
        let outline = file.outline();
        for site in in_one_file {
            let line = text.line(site.line).trim();
            let kept = &line[..line.floor_char_boundary(LONGEST_LINE)];
            uses.push(Use {
                path: file.path().to_owned(),
                line: site.line + 1,
                enclosing: outline.enclosing(site.line).next().map(|id| outline.qualified_name(id)).unwrap_or_default(),
                text: if kept.len() < line.len() { format!("{kept} …") } else { kept.to_owned() },
                certainty: site.certainty,
            });
        }
    }
    uses.sort_by_cached_key(|found| (is_test(&found.path), found.certainty));
    Ok(uses)
}

/// `homes` are the files that define the names.
fn other_occurrences(index: &TreeIndex, mut names: Vec<&str>, homes: &[FileId], listed: &[UseSite]) -> Result<usize> {
    names.sort_unstable();
    names.dedup();
    let mut total = 0;
    for name in names {
        let files = index.names()?.files_with(index, name, Evidence::Mention);
        let counts = index.map_files(&files, |file| {
            let text = index.text(index.file(file))?;
            let family = family_of(index, file);
            let is_code = family.is_some() && homes.iter().any(|&home| family_of(index, home) == family);
            let mut lines = Vec::new();
            for byte in whole_words(&text, name) {
                let line = text.line_of(byte as u32);
                let is_listed = listed.binary_search_by_key(&(file, line), |site| (site.file, site.line)).is_ok();
                if !is_listed && (!is_code || index.outline(file).is_outside_code(byte as u32)) {
                    lines.push(line);
                }
            }
            lines.dedup();
            Ok(lines.len())
        })?;
        total += counts.into_iter().sum::<usize>();
    }
    Ok(total)
}

impl Uses {
    fn count(&self, certainty: Certainty) -> usize {
        self.uses.iter().filter(|found| found.certainty == certainty).count()
    }

    /// Writes the line of counts.
    fn write_summary(&self, out: &mut Formatter<'_>) -> fmt::Result {
        write!(out, "{}: {}", printable(&self.target), counted(self.uses.len(), "use"))?;
        if !self.uses.is_empty() {
            let [certain, dispatch, possible] =
                [Certainty::Certain, Certainty::Dispatch, Certainty::Possible].map(|certainty| self.count(certainty));
            write!(out, " ({certain} certain, {dispatch} by dispatch, {possible} possible)")?;
        }
        if !self.implementations.is_empty() {
            write!(out, ", {}", counted(self.implementations.len(), "implementation"))?;
            let own_uses: usize = self.implementations.iter().map(|implementation| implementation.uses.len()).sum();
            if own_uses > 0 {
                write!(out, " with {}", counted(own_uses, "more use"))?;
            }
        }
        writeln!(out)?;
        if self.other_occurrences > 0 {
            let lines = counted(self.other_occurrences, "other line");
            writeln!(out, "The name is also on {lines}, in strings, comments or files of other kinds.")?;
        }
        Ok(())
    }
}

impl Display for Uses {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        self.write_summary(out)?;
        for definition in &self.definitions {
            writeln!(out, "Defined at {definition}")?;
        }
        for overridden in &self.overrides {
            writeln!(out, "Overrides {overridden}")?;
        }
        for implementation in &self.implementations {
            writeln!(out, "Implemented by {}", implementation.location)?;
        }
        write_uses(out, &self.uses)?;
        for implementation in self.implementations.iter().filter(|implementation| !implementation.uses.is_empty()) {
            writeln!(out, "\nUses of {}", implementation.location)?;
            write_uses(out, &implementation.uses)?;
        }
        Ok(())
    }
}

impl Display for Location {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        write!(out, "{}:{} {}", printable(&self.path), self.line, printable(&self.name))
    }
}

/// Writes a heading for each file, and marks it if its lines are not certain.
fn write_uses(out: &mut Formatter<'_>, uses: &[Use]) -> fmt::Result {
    for group in uses.chunk_by(|a, b| a.path == b.path && a.certainty == b.certainty) {
        let mark = match group[0].certainty {
            Certainty::Certain => "",
            Certainty::Dispatch => " (by dispatch)",
            Certainty::Possible => " (possible)",
        };
        writeln!(out, "\n{}{mark}", printable(&group[0].path))?;
        for Use { line, enclosing, text, .. } in group {
            let text = text.replace('\t', " ");
            let (enclosing, text) = (printable(enclosing), printable(&text));
            if enclosing.is_empty() {
                writeln!(out, "  {line}: {text}")?;
            } else {
                writeln!(out, "  {line} in {enclosing}: {text}")?;
            }
        }
    }
    Ok(())
}
