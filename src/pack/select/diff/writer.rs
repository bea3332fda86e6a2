//! Writes a patch with a section for each file, and one inside it for each hunk.

use super::patch::PatchSection;
use crate::git::{Hunk, LineKind};
use crate::pack::select::sections::SectionWriter;

/// The name of the part that holds the patch.
pub(super) const PATCH_NAME: &str = "changes.diff";

pub(super) fn write_section(out: &mut SectionWriter, section: &PatchSection, hunks: &[Hunk]) {
    let file = out.open_section(None);
    out.write(&section.header());
    for hunk in hunks {
        let inner = out.open_section(Some(file));
        write_hunk(out, section, hunk);
        out.close_section(inner);
    }
    out.close_section(file);
}

fn write_hunk(out: &mut SectionWriter, section: &PatchSection, hunk: &Hunk) {
    out.write(&hunk.header());
    for line in &hunk.lines {
        let side = if line.kind == LineKind::Removed { &section.changed.old } else { &section.changed.new };
        out.note_redactions(&side.source.redactions, line.number + 1);
        if side.source.lossy && line.text.contains(char::REPLACEMENT_CHARACTER) {
            out.note_lossy();
        }
        out.write(&line.to_string());
    }
}
