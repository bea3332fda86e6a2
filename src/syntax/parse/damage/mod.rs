//! Keeps the damage of a syntax error to the definition that holds it.
//!
//! tree-sitter recovers from an error by skipping or making up a few tokens. That mostly works, but one bracket or
//! quote that it misreads can cost the rest of the file. Indentation does not depend on the parser, so it serves as a
//! second opinion, as in the region-based recovery of editors:
//!
//! 1. `errors` lists where the tree has errors. A file without any never gets here.
//! 2. `layout` divides the file's `lines` of code into nested statements, with the pairs that `blocks` finds.
//! 3. `repair` parses alone each statement that has an error or the wrong `joints` in the tree, and so narrows the fault
//!    down to a few lines. It blanks the least of those that it can, from the choices that `mends` gives.
//! 4. The file is parsed once more. No byte has moved, so the outline is of the real text.
//! 5. `confinement` says which of the remaining errors may still hide a definition.
//!
//! The `trials` of step 3 have an allowance that is in proportion to the file's size.

mod blocks;
mod confinement;
mod errors;
mod joints;
mod layout;
mod lines;
mod mends;
mod repair;
mod trials;

use self::confinement::Confinement;
pub(super) use self::errors::{SyntaxError, errors_of};
use self::joints::Joints;
use self::layout::Layout;
use self::lines::Code;
use self::repair::Repairs;
use super::parser::PastLimit;
use super::walk::Parsed;
use crate::base::id::LocalId;
use crate::base::span::{ByteSpan, LineSpan};
use crate::base::text::Text;
use crate::syntax::{Kind, Language, Outline};

/// A longer text that is past the limits on parsing is data, and is not worth more work.
const LONGEST_TEXT_TO_RESCUE: usize = 256 << 10;

/// The best parse of a text whose first parse has errors. `masked` is the text as the parser saw it.
pub(super) fn contain(language: &Language, text: &Text, masked: &[u8], first: Parsed) -> Parsed {
    let suspects = suspects(language, text, &first);
    if suspects.is_empty() {
        return with_damage(first, text, Vec::new(), Vec::new());
    }

    let code = Code::new(language, text, masked, &first);
    let layout = Layout::new(language, text, &code);
    let joints = Joints::new(&layout, &first.tree);
    let repairs = repair::repair(language, masked, &layout, joints, &first.outline, &suspects);
    if !repairs.blanked.is_empty()
        && let Ok(second) = Parsed::new(language, text, &repairs.masked)
        && is_better(language, text, &second, &first, &repairs)
    {
        return with_doubts(language, text, second, repairs);
    }
    with_doubts(language, text, first, Repairs { harmless_errors: repairs.harmless_errors, ..Repairs::default() })
}

/// A parse of a text whose first parse was stopped. Some parsers go round in a circle at an error, as Kotlin's can.
/// There is no tree to say where, so every statement is tried.
pub(super) fn rescue(language: &Language, text: &Text, masked: &[u8]) -> Result<Parsed, PastLimit> {
    if text.len() > LONGEST_TEXT_TO_RESCUE {
        return Err(PastLimit);
    }
    let code = Code::without_tree(language, text, masked);
    let layout = Layout::new(language, text, &code);
    let repairs = repair::repair(language, masked, &layout, Joints::without_tree(&layout), &Outline::default(), &[]);
    if repairs.blanked.is_empty() {
        return Err(PastLimit);
    }
    let parsed = Parsed::new(language, text, &repairs.masked)?;
    Ok(with_doubts(language, text, parsed, repairs))
}

/// Records what is damaged, and where a definition may still be missing. `repairs` are those that the parse was made with.
fn with_doubts(language: &Language, text: &Text, parsed: Parsed, repairs: Repairs) -> Parsed {
    let harmless_errors = ByteSpan::union(repairs.harmless_errors);
    let mut errors: Vec<SyntaxError> =
        repairs.may_hide_definitions.into_iter().map(|bytes| SyntaxError { bytes, is_made_up: false }).collect();
    errors.extend(parsed.errors.iter().filter(|error| error.bytes.first_overlap(&harmless_errors).is_none()));
    let in_doubt = Confinement::new(language, text, &parsed.outline).lines_in_doubt(&errors);
    with_damage(parsed, text, repairs.blanked, in_doubt)
}

/// The bytes of the errors that are worth a repair, in order and apart.
///
/// Any error may be, since a parser that has met one also resolves later ambiguities differently. But where there are
/// macros, errors inside functions are so common that those files would all be parsed twice.
fn suspects(language: &Language, text: &Text, parsed: &Parsed) -> Vec<ByteSpan> {
    let mut confinement = Confinement::new(language, text, &parsed.outline);
    let mut suspects = Vec::new();
    for &error in &parsed.errors {
        if !language.rules().types.has_preprocessor || !confinement.is_confined(error) {
            suspects.push(error.bytes);
        }
    }
    ByteSpan::union(suspects)
}

/// A repair rests on a guess at the layout, so it is kept if it loses no functions or types. The first parse may have
/// invented some, so a repair that loses some is still kept in three cases:
///
/// - It blanked nothing that could be a definition, and left fewer errors.
/// - It left no errors, and as many definitions if variables are counted.
/// - As many functions and types as before end where their indentation says that they do.
fn is_better(language: &Language, text: &Text, second: &Parsed, first: &Parsed, repairs: &Repairs) -> bool {
    if functions_and_types(&second.outline).count() >= functions_and_types(&first.outline).count() {
        return true;
    }
    let hides_no_definition = repairs.may_hide_definitions.is_empty() && second.errors.len() < first.errors.len();
    let were_variables =
        second.errors.is_empty() && second.outline.definitions.len() >= first.outline.definitions.len();
    let as_many_end_well =
        count_ending_well(language, text, &second.outline) >= count_ending_well(language, text, &first.outline);
    hides_no_definition || were_variables || as_many_end_well
}

/// Variables do not count, since a function that is misread gives many that are really local.
fn functions_and_types(outline: &Outline) -> impl Iterator<Item = LocalId> {
    outline.definitions_with_ids().filter(|(_, definition)| definition.kind != Kind::Variable).map(|(id, _)| id)
}

fn count_ending_well(language: &Language, text: &Text, outline: &Outline) -> usize {
    let mut confinement = Confinement::new(language, text, outline);
    functions_and_types(outline).filter(|&id| confinement.ends_well(id)).count()
}

fn with_damage(mut parsed: Parsed, text: &Text, blanked: Vec<ByteSpan>, in_doubt: Vec<LineSpan>) -> Parsed {
    let mut damaged = blanked;
    // A name beside an error may have been misread too, as a method is when its dot is skipped.
    damaged.extend(parsed.errors.iter().map(|error| text.bytes_of(text.lines_of(error.bytes))));
    parsed.outline.damaged = ByteSpan::union(damaged);
    parsed.outline.in_doubt = in_doubt;
    parsed
}
