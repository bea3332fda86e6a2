//! Refuses a reply whose edits are not whole without a block of code that is no edit.
//!
//! The prose may fail to say that a block is for a file. The code can still show it: the block defines or imports a
//! name that the edits start to use, and that nothing else gives them.

use rustc_hash::FxHashSet;

use super::block::outline_of;
use super::document::Document;
use super::draft::STEPS_PER_BYTE;
use super::imports::{bound_names, unbound_names};
use super::locate::Effort;
use super::refusal::Fault;
use super::review::Versions;
use crate::base::text::words;

pub(super) fn check_not_needed(blocks: &[&[String]], files: &[Versions<'_>], effort: &Effort) -> Result<(), Fault> {
    if blocks.is_empty() {
        return Ok(());
    }
    let mut defined_by_reply = FxHashSet::default();
    for outline in files.iter().filter_map(|file| file.new).map(Document::outline) {
        defined_by_reply.extend(outline.definitions.iter().map(|definition| outline.str(definition.name)));
    }
    for file in files {
        let Some(new) = file.new else { continue };
        let mut missing = unbound_names(new.outline(), new.all_lines());
        let missing_before = file.old.map(|old| unbound_names(old.outline(), old.all_lines())).unwrap_or_default();
        missing.retain(|name| !missing_before.contains(name) && !defined_by_reply.contains(name));
        if missing.is_empty() {
            continue;
        }
        for block in blocks {
            if let Some(name) = first_bound_by(block, &missing, new.path(), effort)? {
                let message = format!(
                    "The edits use `{name}`, and the code that defines or imports it is no edit. Write that code as a \
                     SEARCH/REPLACE block too."
                );
                return Err(Fault::new(message).in_file(new.path()));
            }
        }
    }
    Ok(())
}

/// The first of these names, by the alphabet, that a block defines or imports if it is read as code of this file.
fn first_bound_by<'a>(
    block: &[String],
    names: &FxHashSet<&'a str>,
    path: &str,
    effort: &Effort,
) -> Result<Option<&'a str>, Fault> {
    let size: usize = block.iter().map(|line| line.len() + 1).sum();
    effort.spend(size as u64 * STEPS_PER_BYTE)?;
    if !block.iter().flat_map(|line| words(line)).any(|word| names.contains(word)) {
        return Ok(None);
    }
    let outline = outline_of(path, block);
    Ok(bound_names(&outline).filter_map(|name| names.get(name).copied()).min())
}
