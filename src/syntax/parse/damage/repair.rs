//! Finds the statements that mislead the parser, and blanks as little of each as will do.
//!
//! A statement is tried alone, inside the frames of the blocks around it. If it parses there, it has only suffered from
//! another. If it does not, its frame is tried without its bodies, and then each statement in those. A function that
//! still fails after that loses its whole body, so that it costs no other.

use std::ops::Range;

use super::joints::Joints;
use super::layout::{Layout, Statement};
use super::lines::blank;
use super::mends::{MendKind, changes_indentation};
use super::trials::{Context, Defines, Trials};
use crate::base::span::ByteSpan;
use crate::syntax::{Language, Outline};

/// A longer frame is data or has been misjudged, and is not mended.
const LONGEST_FRAME_TO_MEND: usize = 2_000;
/// The search is recursive, and goes no deeper into blocks than this.
const MOST_NESTED_BLOCKS: usize = 40;

#[derive(Default)]
pub(super) struct Repairs {
    /// The text for the parser to read.
    pub masked: Vec<u8>,
    /// The bytes in which it has changed.
    pub blanked: Vec<ByteSpan>,
    /// Those of them that may have held a definition.
    pub may_hide_definitions: Vec<ByteSpan>,
    /// The lines whose errors are left as they are, since they define nothing and mislead the parser no further.
    pub harmless_errors: Vec<ByteSpan>,
}

/// `joints` and `outline` are those of the first parse.
/// `suspects` are the bytes of its errors that may have cost a definition, in order and apart.
pub(super) fn repair(
    language: &Language,
    masked: &[u8],
    layout: &Layout<'_>,
    joints: Joints,
    outline: &Outline,
    suspects: &[ByteSpan],
) -> Repairs {
    let mut search = Search {
        language,
        layout,
        joints,
        names: names_of_functions_and_types(outline),
        suspects,
        trials: Trials::new(language, masked.len()),
        repairs: Repairs { masked: masked.to_vec(), ..Repairs::default() },
    };
    search.repair_block(0..layout.line_count(), &Context::of_file(language));
    search.repairs
}

fn names_of_functions_and_types(outline: &Outline) -> Vec<ByteSpan> {
    let name_bytes = super::functions_and_types(outline).map(|id| outline.definition(id).name_byte);
    ByteSpan::union(name_bytes.map(|byte| ByteSpan::new(byte, byte + 1)).collect())
}

struct Search<'a> {
    language: &'a Language,
    layout: &'a Layout<'a>,
    joints: Joints,
    /// The first byte of the name of each function and type that the first parse found, in order.
    names: Vec<ByteSpan>,
    suspects: &'a [ByteSpan],
    /// Once they are used up, nothing more is changed.
    trials: Trials<'a>,
    repairs: Repairs,
}

/// The lines inside one of a statement's blocks.
struct Body {
    lines: Range<usize>,
    context: Context,
}

/// A frame that has been changed so that it parses.
struct Mend {
    frame: Vec<u8>,
    kind: MendKind,
    defines: Defines,
}

impl Search<'_> {
    fn repair_block(&mut self, mut lines: Range<usize>, context: &Context) {
        while !lines.is_empty() && !self.trials.are_used_up() && context.depth <= MOST_NESTED_BLOCKS {
            let statement = self.layout.first_statement(lines.clone());
            lines.start = self.repair_statement(&statement, context);
        }
    }

    /// Gives the line to go on from.
    fn repair_statement(&mut self, statement: &Statement, context: &Context) -> usize {
        let is_in_place = self.joints.agree_on(&statement.lines);
        let is_sound = if is_in_place {
            let bytes = self.layout.bytes_of(statement.lines.clone());
            // A token that the parser makes up may come after the spaces and comments that follow the statement.
            let end = self.layout.start_of(statement.lines.end);
            ByteSpan::new(bytes.start, end).first_overlap(self.suspects).is_none()
        } else {
            self.parses(statement, context)
        };
        if is_sound {
            return statement.lines.end;
        }

        let frame = self.layout.text_of(statement.frame.iter().copied());
        let Some(error) = self.trials.first_error_in_frame(context, &frame) else {
            self.repair_bodies(statement, &frame, context, is_in_place);
            return statement.lines.end;
        };
        let mend = self.best_mend(context, &frame, error);
        // The parser's own recovery may have found a definition here that a change would lose.
        let is_recovered = is_in_place && self.has_name(statement);
        match mend {
            Some(mend) if !is_recovered || mend.defines.is_function_or_type() || mend.kind == MendKind::Macros => {
                self.accept(statement, &frame, &mend, is_in_place);
                self.repair_bodies(statement, &mend.frame, context, is_in_place);
            }
            _ if is_recovered || self.trials.are_used_up() => {}
            _ if is_in_place && (statement.lines.len() > 1 || self.has_macros()) => {}
            _ => {
                let second_line = statement.lines.start + 1;
                self.drop_lines(statement.lines.start..second_line, context);
                return second_line;
            }
        }
        statement.lines.end
    }

    /// `frame` is the statement's frame in a form that parses.
    fn repair_bodies(&mut self, statement: &Statement, frame: &[u8], context: &Context, is_in_place: bool) {
        let bodies = self.bodies_of(statement, frame, context);
        let earlier_changes = self.repairs.blanked.len();
        for body in &bodies {
            self.repair_block(body.lines.clone(), &body.context);
        }

        // Errors that are left in a function are no harm if the parser has already found its end in spite of them.
        // Where there are macros, they are also too common to give up a body for.
        let is_unchanged = self.repairs.blanked.len() == earlier_changes;
        if bodies.is_empty() || (is_in_place && is_unchanged) || self.has_macros() {
            return;
        }
        if self.trials.what_is_defined(context, frame) == Defines::Function && !self.parses(statement, context) {
            for body in &bodies {
                self.drop_lines(body.lines.clone(), &body.context);
            }
        }
    }

    fn bodies_of(&mut self, statement: &Statement, frame: &[u8], outer: &Context) -> Vec<Body> {
        let mut bodies = Vec::new();
        let mut frame_lines = statement.frame.iter().peekable();
        let mut offset = 0;
        for lines in &statement.bodies {
            while let Some(&line) = frame_lines.next_if(|&&line| line < lines.start) {
                offset += self.layout.bytes_of(line..line + 1).len() as usize + 1;
            }
            let Some(context) = self.trials.context_inside(outer, frame, offset) else { break };
            bodies.push(Body { lines: lines.clone(), context });
        }
        bodies
    }

    /// Whether a whole statement parses, with the changes that have been made to it so far.
    fn parses(&mut self, statement: &Statement, context: &Context) -> bool {
        let bytes = self.layout.bytes_of(statement.lines.clone());
        let code = [&self.repairs.masked[bytes.range()], b"\n"].concat();
        self.trials.first_error(context, &code).is_none()
    }

    fn has_name(&self, statement: &Statement) -> bool {
        statement.frame.iter().any(|&line| self.layout.bytes_of(line..line + 1).first_overlap(&self.names).is_some())
    }

    fn has_macros(&self) -> bool {
        self.language.rules().types.has_preprocessor
    }

    /// The first mend after which the frame defines a function or a type, or else the first after which it defines the
    /// most. Just to parse is not enough, since `export class A {};` is a variable once `class` is gone.
    fn best_mend(&mut self, context: &Context, frame: &[u8], error: usize) -> Option<Mend> {
        if frame.len() > LONGEST_FRAME_TO_MEND {
            return None;
        }
        let mut best: Option<Mend> = None;
        for kind in MendKind::IN_ORDER {
            if kind == MendKind::Macros && !self.has_macros() {
                continue;
            }
            for mended in kind.mends_of(frame, error) {
                if self.language.rules().indented_blocks && changes_indentation(frame, &mended) {
                    continue;
                }
                if mended == frame
                    || self.trials.first_error_in_frame(context, &mended).is_some()
                    || self.trials.are_used_up()
                {
                    continue;
                }
                let mend = Mend { defines: self.trials.what_is_defined(context, &mended), frame: mended, kind };
                if mend.defines.is_function_or_type() {
                    return Some(mend);
                }
                if best.as_ref().is_none_or(|best| best.defines < mend.defines) {
                    best = Some(mend);
                }
            }
            // Nothing that is left of the frame is in question.
            if best.is_some() && matches!(kind, MendKind::LineBreaks | MendKind::Macros) {
                break;
            }
        }
        best
    }

    /// A use of a macro that is in place and defines nothing is not worth parsing the file again for.
    fn accept(&mut self, statement: &Statement, frame: &[u8], mend: &Mend, is_in_place: bool) {
        let is_needed =
            !is_in_place || !self.has_macros() || mend.defines != Defines::Nothing || !statement.bodies.is_empty();
        let mut offset = 0;
        for &line in &statement.frame {
            let bytes = self.layout.bytes_of(line..line + 1);
            let in_frame = offset..offset + bytes.len() as usize;
            offset = in_frame.end + 1;
            if is_needed {
                self.change(bytes, &frame[in_frame.clone()], &mend.frame[in_frame], mend.kind.may_hide_definition());
            } else if !mend.kind.may_hide_definition() {
                self.repairs.harmless_errors.push(bytes);
            }
        }
    }

    /// Where a block has no closing bracket, it would now end above the lines. So empty parentheses take their place,
    /// if they parse.
    fn drop_lines(&mut self, lines: Range<usize>, context: &Context) {
        let bytes = self.layout.bytes_of(lines.clone());
        let first = (self.layout.start_of(lines.start) - bytes.start) as usize;
        let last = bytes.len() as usize - 1;
        let old = self.layout.code_of(lines);
        let mut new = [old, b"\n"].concat();
        blank(&mut new);
        let rules = self.language.rules();
        if (rules.indented_blocks || rules.end_keyword.is_some()) && 0 < first && first < last {
            let mut filled = new.clone();
            filled[..first].copy_from_slice(&old[..first]);
            filled[first] = b'(';
            filled[last] = b')';
            if self.trials.first_error(context, &filled).is_none() {
                new = filled;
            }
        }
        self.change(bytes, old, &new[..=last], true);
    }

    /// Only the bytes that differ are written, so that a comment among them is still there for the parser.
    fn change(&mut self, bytes: ByteSpan, old: &[u8], new: &[u8], may_hide_definition: bool) {
        let mut changed: Option<ByteSpan> = None;
        for (position, (old, &new)) in (bytes.start..).zip(old.iter().zip(new)) {
            if *old != new {
                self.repairs.masked[position as usize] = new;
                changed = Some(ByteSpan::new(changed.map_or(position, |so_far| so_far.start), position + 1));
            }
        }
        self.repairs.blanked.extend(changed);
        if may_hide_definition {
            self.repairs.may_hide_definitions.extend(changed);
        }
    }
}
