//! Divides a file into the units that a conversation remembers one by one.
//!
//! Each line belongs to the innermost definition that holds it, so a change to a method does not change its class.
//! Blank lines are not hashed. Conversation files store the units' names and hashes, so neither may change.

use std::collections::BTreeMap;

use xxhash_rust::xxh3::Xxh3;

use crate::base::error::Result;
use crate::base::files::hex;
use crate::base::id::LocalId;
use crate::base::span::LineSpan;
use crate::index::{IndexedFile, TreeIndex};
use crate::syntax::{Kind, Outline};

/// The name of the unit that has what is in a file but in none of its definitions.
pub(super) const REST_OF_FILE: &str = "";

/// A definition's own lines, without those of its members.
pub(super) struct ConversationUnit {
    /// The definition's qualified name. The second one with a name has ` (2)` after it, and so on.
    pub name: String,
    /// The rest of the file has no definition.
    pub definition: Option<LocalId>,
    /// In order and apart.
    pub spans: Vec<LineSpan>,
    pub hash: String,
}

impl ConversationUnit {
    pub fn overlaps(&self, lines: LineSpan) -> bool {
        self.spans.iter().any(|span| span.overlaps(lines))
    }
}

/// A unit whose lines are still being gathered.
struct UnitBuilder {
    name: String,
    definition: Option<LocalId>,
    spans: Vec<LineSpan>,
    hasher: Xxh3,
}

impl UnitBuilder {
    fn new(name: String, definition: Option<LocalId>) -> Self {
        Self { name, definition, spans: Vec::new(), hasher: Xxh3::new() }
    }

    fn finish(self) -> ConversationUnit {
        let hash = hex(self.hasher.digest());
        ConversationUnit { name: self.name, definition: self.definition, spans: self.spans, hash }
    }
}

/// A file's units that have any lines: the rest of the file first, and then the definitions in the outline's order.
pub(super) fn units_of(index: &TreeIndex, file: &IndexedFile) -> Result<Vec<ConversationUnit>> {
    let text = index.text(file)?;
    let mut units = empty_units(file.outline());
    let owners = owner_of_each_line(file.outline(), &units, text.line_count());
    let mut previous_owner = None;
    for line in 0..text.line_count() {
        if text.line(line).trim().is_empty() {
            continue;
        }
        let owner = owners[line as usize];
        let unit = &mut units[owner];
        unit.hasher.update(text.lines_at(LineSpan::line(line)).as_bytes());
        // A span runs on over blank lines, and ends where another unit comes between.
        match unit.spans.last_mut() {
            Some(span) if previous_owner == Some(owner) => span.end = line + 1,
            _ => unit.spans.push(LineSpan::line(line)),
        }
        previous_owner = Some(owner);
    }
    Ok(units.into_iter().filter(|unit| !unit.spans.is_empty()).map(UnitBuilder::finish).collect())
}

/// A unit for the rest of the file, and one for each definition that is not inside a function or a variable.
fn empty_units(outline: &Outline) -> Vec<UnitBuilder> {
    let mut units = vec![UnitBuilder::new(REST_OF_FILE.to_owned(), None)];
    // Stored conversations have each of these files as one unit.
    if outline.has_keys || outline.is_declarative() {
        return units;
    }
    let mut count_by_name: BTreeMap<String, u32> = BTreeMap::new();
    let mut local_until_line = 0;
    for (id, definition) in outline.definitions_with_ids() {
        if definition.name_line < local_until_line {
            continue;
        }
        if matches!(definition.kind, Kind::Function | Kind::Variable) {
            local_until_line = definition.lines.end;
        }
        let name = outline.qualified_name(id);
        let count = count_by_name.entry(name.clone()).or_default();
        *count += 1;
        let unique_name = if *count == 1 { name } else { format!("{name} ({count})") };
        units.push(UnitBuilder::new(unique_name, Some(id)));
    }
    units
}

/// For each line, the position of its unit. A member comes after its parent, and so takes its lines from the parent.
fn owner_of_each_line(outline: &Outline, units: &[UnitBuilder], line_count: u32) -> Vec<usize> {
    let rest_of_file = 0;
    let mut owners = vec![rest_of_file; line_count as usize];
    for (position, unit) in units.iter().enumerate() {
        if let Some(id) = unit.definition {
            owners[outline.definition(id).lines.range()].fill(position);
        }
    }
    owners
}
