//! Writes the first entries of a listing as a file that the later stages can split into chunks like any other.
//!
//! ```text
//! Cart.save: 3 uses
//! shop/views.py
//!  40 in checkout: cart.save()
//!  44: other.save()
//! shop/admin.py (possible)
//!  17 in restore: item.save()
//! ```

use std::sync::Arc;

use super::{Group, Listing, PlaceKind};
use crate::base::error::Result;
use crate::base::id::LocalId;
use crate::base::span::LineSpan;
use crate::base::text::{Text, printable};
use crate::index::{Certainty, TreeIndex, UseSite};
use crate::input::role::is_test;
use crate::pack::request::Comments;
use crate::pack::select::comments::LicenceCopy;
use crate::pack::select::sections::SectionWriter;
use crate::pack::select::{Excerpt, Row, comments, rows};
use crate::syntax::Outline;

/// A longer line, as in minified code, is cut after this many bytes.
const LONGEST_LINE: usize = 240;

/// A listing as a pack shows it.
pub(in crate::pack::select) struct WrittenListing {
    pub excerpt: Excerpt,
    /// The lines of the tree's files that it quotes.
    pub quoted: Vec<Excerpt>,
}

impl Listing {
    pub fn write_first(&self, count: usize, index: &TreeIndex, comments: Comments) -> Result<WrittenListing> {
        let mut entries = self.entries[..count].to_vec();
        entries.sort_by_cached_key(|entry| {
            let place = entry.site.map(|site| (is_test(index.file(site.file).path()), site.certainty, site));
            (entry.group, place)
        });
        let mut writer = ListingWriter { index, comments, out: SectionWriter::default(), quoted: Vec::new() };
        for in_group in entries.chunk_by(|a, b| a.group == b.group) {
            let sites: Vec<UseSite> = in_group.iter().filter_map(|entry| entry.site).collect();
            writer.write_group(&self.groups[in_group[0].group], &sites)?;
        }
        let file = writer.out.into_file(&self.name, index.encoding());
        Ok(WrittenListing { excerpt: Excerpt::whole(None, Arc::new(file)), quoted: writer.quoted })
    }
}

struct ListingWriter<'a> {
    index: &'a TreeIndex,
    comments: Comments,
    out: SectionWriter,
    quoted: Vec<Excerpt>,
}

impl ListingWriter<'_> {
    fn write_group(&mut self, group: &Group, shown: &[UseSite]) -> Result<()> {
        if !self.out.is_empty() {
            self.out.write("\n");
        }
        let section = self.out.open_section(None);
        self.out.write(&heading(group, shown.len()));
        for in_file in shown.chunk_by(|a, b| a.file == b.file && a.certainty == b.certainty) {
            let inner = self.out.open_section(Some(section));
            self.write_file(group.kind, in_file)?;
            self.out.close_section(inner);
        }
        self.out.close_section(section);
        Ok(())
    }

    /// The sites are of one file and equally sure. A row names its definition unless the row above is in the same one.
    fn write_file(&mut self, kind: PlaceKind, sites: &[UseSite]) -> Result<()> {
        let file = self.index.file(sites[0].file);
        let mark = match sites[0].certainty {
            Certainty::Certain => "",
            Certainty::Dispatch => " (by dispatch)",
            Certainty::Possible => " (possible)",
        };
        self.out.write(&format!("{}{mark}\n", printable(file.path())));

        let text = self.index.text(file)?;
        let spans = LineSpan::union(sites.iter().map(|site| LineSpan::line(site.line)).collect());
        let mut quoted = Excerpt { spans, ..Excerpt::whole(Some(sites[0].file), Arc::clone(file)) };
        if self.comments == Comments::None {
            quoted.add_edits(comments::dropped(self.index, file, self.comments, LicenceCopy::InThisFile)?);
        }
        let mut above = None;
        for site in sites {
            let enclosing = enclosing(file.outline(), kind, site.line);
            let place = match enclosing {
                _ if enclosing == above => String::new(),
                Some(id) => format!(" in {}", printable(&file.outline().qualified_name(id))),
                None => " at the top level".to_owned(),
            };
            above = enclosing;
            self.out.write(&format!(" {}{place}: {}\n", site.line + 1, code_of_line(&text, &quoted, site.line)));
        }
        self.quoted.push(quoted);
        Ok(())
    }
}

fn heading(group: &Group, shown: usize) -> String {
    let noun = group.kind.noun();
    let count = match group.sites.len() {
        0 => format!("no {noun}s found"),
        1 => format!("1 {noun}"),
        total if shown < total => format!("{shown} of {total} {noun}s"),
        total => format!("{total} {noun}s"),
    };
    format!("{}: {count}{}\n", printable(&group.subject), group.remark)
}

/// The innermost definition that holds a line. Where the line is itself a listed definition, it is that one's parent.
fn enclosing(outline: &Outline, kind: PlaceKind, line: u32) -> Option<LocalId> {
    let id = outline.enclosing(line).next()?;
    match kind {
        PlaceKind::Overridden | PlaceKind::Implementation => outline.definition(id).parent,
        PlaceKind::Use | PlaceKind::Test => Some(id),
    }
}

/// A line with the excerpt's edits, and without the space around it.
fn code_of_line(text: &Text, excerpt: &Excerpt, line: u32) -> String {
    let mut code = String::new();
    for row in rows(text, &excerpt.edits, LineSpan::line(line)) {
        match row {
            Row::Verbatim(lines) => code += text.lines_at(lines),
            Row::Edited(_, edited) => code += &edited,
        }
    }
    let code = code.trim();
    let kept = &code[..code.floor_char_boundary(LONGEST_LINE)];
    if kept.len() < code.len() { format!("{kept} …") } else { kept.to_owned() }
}
