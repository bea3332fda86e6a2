//! Finds the statements that mislead the parser, and blanks as little of each as will do.
//!
//! A statement is tried alone, inside the frames of the blocks around it. If it parses there, it has only suffered from
//! another. If it does not, its frame is tried without its bodies, and then each statement in those.

use std::ops::Range;

use super::errors::errors_of;
use super::joints::Joints;
use super::layout::{Layout, Statement};
use super::lines::blank;
use super::mends::{MendKind, changes_indentation};
use crate::base::span::ByteSpan;
use crate::base::text::Text;
use crate::syntax::parse::grammar::Grammar;
use crate::syntax::parse::parser::parse;
use crate::syntax::parse::walk::Parsed;
use crate::syntax::{Kind, Language, Outline};

/// The trials of one file may together parse its length this many times over.
const TRIAL_BYTES_PER_BYTE: usize = 6;
/// Every file is allowed this many bytes more, so that a small one can have several faults.
const SPARE_TRIAL_BYTES: usize = 128 << 10;
/// Starting a parser costs about as much as this many bytes do.
const BYTES_PER_TRIAL: usize = 50;
/// A longer frame is data or has been misjudged, and is not mended.
const LONGEST_FRAME_TO_MEND: usize = 2_000;
/// The search is recursive, and goes no deeper into blocks than this.
const MOST_NESTED_BLOCKS: usize = 40;

pub(super) struct Repairs {
    /// The text for the parser to read.
    pub masked: Vec<u8>,
    /// The bytes in which it has changed.
    pub blanked: Vec<ByteSpan>,
    /// Those of them that may have held a definition.
    pub unread: Vec<ByteSpan>,
    /// The lines whose errors are left as they are, since they define nothing and mislead the parser no further.
    pub explained: Vec<ByteSpan>,
}

/// `suspects` are the bytes of the errors that may have cost a definition, in order and apart.
pub(super) fn repair(
    language: &Language,
    masked: &[u8],
    layout: &Layout<'_>,
    parsed: &Parsed,
    suspects: &[ByteSpan],
) -> Repairs {
    let mut search = Search {
        language,
        layout,
        masked,
        joints: Joints::new(layout, &parsed.tree),
        names: names_of_functions_and_types(&parsed.outline),
        suspects,
        bytes_left: masked.len() * TRIAL_BYTES_PER_BYTE + SPARE_TRIAL_BYTES,
        repairs: Repairs { masked: masked.to_vec(), blanked: Vec::new(), unread: Vec::new(), explained: Vec::new() },
    };
    let before = language.rules().code_opener.clone().into_bytes();
    search.repair_block(0..layout.line_count(), &Context { before, after: Vec::new(), depth: 0 });
    search.repairs
}

fn names_of_functions_and_types(outline: &Outline) -> Vec<ByteSpan> {
    let name_bytes = super::functions_and_types(outline).map(|id| outline.definition(id).name_byte);
    ByteSpan::union(name_bytes.map(|byte| ByteSpan::new(byte, byte + 1)).collect())
}

struct Search<'a> {
    language: &'a Language,
    layout: &'a Layout<'a>,
    masked: &'a [u8],
    joints: Joints,
    /// The first byte of the name of each function and type that the first parse found, in order.
    names: Vec<ByteSpan>,
    suspects: &'a [ByteSpan],
    /// What is left of the allowance for trials. Once it is used up, nothing more is changed.
    bytes_left: usize,
    repairs: Repairs,
}

/// The frames of the blocks around a statement.
struct Context {
    before: Vec<u8>,
    after: Vec<u8>,
    depth: usize,
}

impl Context {
    fn around(&self, code: &[u8]) -> Vec<u8> {
        [&self.before, code, &self.after].concat()
    }
}

/// A frame that has been changed so that it parses.
struct Mend {
    frame: Vec<u8>,
    kind: MendKind,
    defines: Defines,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Defines {
    Nothing,
    Variable,
    FunctionOrType,
}

impl Search<'_> {
    fn repair_block(&mut self, mut lines: Range<usize>, context: &Context) {
        while !lines.is_empty() && self.bytes_left > 0 && context.depth <= MOST_NESTED_BLOCKS {
            let statement = self.layout.first_statement(lines.clone());
            lines.start = self.repair_statement(&statement, context);
        }
    }

    /// Gives the line to go on from.
    fn repair_statement(&mut self, statement: &Statement, context: &Context) -> usize {
        let is_in_place = self.joints.agree_on(&statement.lines);
        let bytes = self.layout.bytes_of(statement.lines.clone());
        let is_sound = if is_in_place {
            // A token that the parser makes up may come after the spaces and comments that follow the statement.
            let end = self.layout.start_of(statement.lines.end);
            ByteSpan::new(bytes.start, end).first_overlap(self.suspects).is_none()
        } else {
            self.first_error(context, &[&self.masked[bytes.range()], b"\n"].concat()).is_none()
        };
        if is_sound {
            return statement.lines.end;
        }

        let frame = self.layout.text_of(statement.frame.iter().copied());
        let Some(error) = self.first_error(context, &frame) else {
            self.repair_bodies(statement, &frame, context);
            return statement.lines.end;
        };
        let mend = self.best_mend(context, &frame, error);
        // The parser's own recovery may have found a definition here that a change would lose.
        let is_recovered = is_in_place && self.has_name(statement);
        match mend {
            Some(mend) if !is_recovered || mend.defines == Defines::FunctionOrType || mend.kind == MendKind::Macros => {
                self.accept(statement, &frame, &mend, is_in_place);
                self.repair_bodies(statement, &mend.frame, context);
            }
            _ if is_recovered || self.bytes_left == 0 => {}
            _ if is_in_place && (statement.lines.len() > 1 || self.has_macros()) => {}
            _ => {
                self.drop_line(statement.lines.start, context);
                return statement.lines.start + 1;
            }
        }
        statement.lines.end
    }

    fn repair_bodies(&mut self, statement: &Statement, frame: &[u8], outer: &Context) {
        let mut frame_lines = statement.frame.iter().peekable();
        let mut offset = 0;
        for body in &statement.bodies {
            while let Some(&line) = frame_lines.next_if(|&&line| line < body.start) {
                offset += self.layout.bytes_of(line..line + 1).len() as usize + 1;
            }
            if !self.spend(outer.before.len() + frame.len() + outer.after.len()) {
                return;
            }
            let before = [&outer.before, &frame[..offset]].concat();
            let after = [&frame[offset..], &outer.after].concat();
            self.repair_block(body.clone(), &Context { before, after, depth: outer.depth + 1 });
        }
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
                if mended == frame || self.first_error(context, &mended).is_some() || self.bytes_left == 0 {
                    continue;
                }
                let mend = Mend { defines: self.what_is_defined(context, &mended), frame: mended, kind };
                if mend.defines == Defines::FunctionOrType {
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
                self.change_line(
                    bytes,
                    &frame[in_frame.clone()],
                    &mend.frame[in_frame],
                    mend.kind.may_hide_definition(),
                );
            } else if !mend.kind.may_hide_definition() {
                self.repairs.explained.push(bytes);
            }
        }
    }

    /// Where a block has no closing bracket, it would now end above the line. So empty parentheses take the line's
    /// place, if they parse.
    fn drop_line(&mut self, line: usize, context: &Context) {
        let bytes = self.layout.bytes_of(line..line + 1);
        let old = self.layout.text_of([line]);
        let mut new = old.clone();
        blank(&mut new);
        let rules = self.language.rules();
        let first = (self.layout.start_of(line) - bytes.start) as usize;
        let last = bytes.len() as usize - 1;
        if (rules.indented_blocks || rules.end_keyword.is_some()) && 0 < first && first < last {
            let mut filled = new.clone();
            filled[..first].copy_from_slice(&old[..first]);
            filled[first] = b'(';
            filled[last] = b')';
            if self.first_error(context, &filled).is_none() {
                new = filled;
            }
        }
        self.change_line(bytes, &old[..=last], &new[..=last], true);
    }

    /// Only the bytes that differ are written, so that a comment in the line is still there for the parser.
    fn change_line(&mut self, line: ByteSpan, old: &[u8], new: &[u8], may_hide_definition: bool) {
        let mut changed: Option<ByteSpan> = None;
        for (position, (old, &new)) in (line.start..).zip(old.iter().zip(new)) {
            if *old != new {
                self.repairs.masked[position as usize] = new;
                changed = Some(ByteSpan::new(changed.map_or(position, |bytes| bytes.start), position + 1));
            }
        }
        self.repairs.blanked.extend(changed);
        if may_hide_definition {
            self.repairs.unread.extend(changed);
        }
    }

    /// The offset in some code of its first error, if it has one in this context. With no allowance left, it has none.
    fn first_error(&mut self, context: &Context, code: &[u8]) -> Option<usize> {
        if !self.spend(context.before.len() + code.len() + context.after.len()) {
            return None;
        }
        let Ok(tree) = parse(Grammar::of(self.language), &context.around(code)) else { return Some(0) };
        let first = errors_of(tree.root_node()).first().copied()?;
        Some((first.bytes.start as usize).saturating_sub(context.before.len()))
    }

    fn what_is_defined(&mut self, context: &Context, frame: &[u8]) -> Defines {
        let Ok(trial) = String::from_utf8(context.around(frame)) else { return Defines::Nothing };
        let text = Text::new(trial);
        self.spend(text.len());
        let Ok(parsed) = Parsed::new(self.language, &text, text.as_bytes()) else { return Defines::Nothing };
        let in_frame = ByteSpan::from(context.before.len()..context.before.len() + frame.len());
        let mut most = Defines::Nothing;
        for definition in parsed.outline.definitions.iter().filter(|found| in_frame.contains(found.name_byte)) {
            most =
                most.max(if definition.kind == Kind::Variable { Defines::Variable } else { Defines::FunctionOrType });
        }
        most
    }

    /// Charges a trial of this many bytes to the allowance, and says whether there was enough.
    fn spend(&mut self, bytes: usize) -> bool {
        self.bytes_left = self.bytes_left.saturating_sub(bytes + BYTES_PER_TRIAL);
        self.bytes_left > 0
    }
}
