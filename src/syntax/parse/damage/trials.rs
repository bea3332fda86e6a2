//! Parses pieces of a file on trial, within an allowance that is in proportion to the file's size.

use super::errors::errors_of;
use super::layout::opens_indented_block;
use crate::base::span::ByteSpan;
use crate::base::text::Text;
use crate::syntax::parse::grammar::Grammar;
use crate::syntax::parse::parser::parse;
use crate::syntax::parse::walk::Parsed;
use crate::syntax::{Kind, Language};

/// The trials of one file may together parse its length this many times over.
const TRIAL_BYTES_PER_BYTE: usize = 6;
/// Every file is allowed this many bytes more, so that a small one can have several faults.
const SPARE_TRIAL_BYTES: usize = 128 << 10;
/// Starting a parser costs about as much as this many bytes do.
const BYTES_PER_TRIAL: usize = 50;
/// A parser that goes round in a circle takes long to be stopped, however short its text. That is charged as this many bytes.
const BYTES_PER_STOPPED_TRIAL: usize = 8 << 10;

/// The frames of the blocks around a statement.
pub(super) struct Context {
    before: Vec<u8>,
    after: Vec<u8>,
    pub depth: usize,
}

impl Context {
    pub fn of_file(language: &Language) -> Self {
        Self { before: language.rules().code_opener.clone().into_bytes(), after: Vec::new(), depth: 0 }
    }

    fn around(&self, code: &[u8]) -> Vec<u8> {
        [&self.before, code, &self.after].concat()
    }
}

/// What a frame defines, from the least to the most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Defines {
    Nothing,
    Variable,
    Function,
    Type,
}

impl Defines {
    pub fn is_function_or_type(self) -> bool {
        self >= Self::Function
    }
}

pub(super) struct Trials<'a> {
    language: &'a Language,
    bytes_left: usize,
}

impl<'a> Trials<'a> {
    pub fn new(language: &'a Language, file_length: usize) -> Self {
        Self { language, bytes_left: file_length * TRIAL_BYTES_PER_BYTE + SPARE_TRIAL_BYTES }
    }

    pub fn are_used_up(&self) -> bool {
        self.bytes_left == 0
    }

    /// The context of the body that was at this offset of a frame. To copy it is charged as a trial is.
    pub fn context_inside(&mut self, outer: &Context, frame: &[u8], offset: usize) -> Option<Context> {
        if !self.spend(outer, frame) {
            return None;
        }
        let before = [&outer.before, &frame[..offset]].concat();
        let after = [self.with_stand_ins(&frame[offset..]).as_slice(), &outer.after].concat();
        Some(Context { before, after, depth: outer.depth + 1 })
    }

    /// The offset in some code of its first error, if it has one in this context. With no allowance left, it has none.
    pub fn first_error(&mut self, context: &Context, code: &[u8]) -> Option<usize> {
        if !self.spend(context, code) {
            return None;
        }
        let in_context = context.around(code);
        let Ok(tree) = parse(Grammar::of(self.language), &in_context) else {
            self.bytes_left = self.bytes_left.saturating_sub(BYTES_PER_STOPPED_TRIAL);
            return Some(0);
        };
        let first = errors_of(tree.root_node(), &in_context).first().copied()?;
        Some((first.bytes.start as usize).saturating_sub(context.before.len()))
    }

    pub fn first_error_in_frame(&mut self, context: &Context, frame: &[u8]) -> Option<usize> {
        self.first_error(context, &self.with_stand_ins(frame))
    }

    pub fn what_is_defined(&mut self, context: &Context, frame: &[u8]) -> Defines {
        let frame = self.with_stand_ins(frame);
        self.spend(context, &frame);
        let Ok(trial) = String::from_utf8(context.around(&frame)) else { return Defines::Nothing };
        let text = Text::new(trial);
        let Ok(parsed) = Parsed::new(self.language, &text, text.as_bytes()) else { return Defines::Nothing };
        let in_frame = ByteSpan::from(context.before.len()..context.before.len() + frame.len());
        let mut most = Defines::Nothing;
        for definition in parsed.outline.definitions.iter().filter(|found| in_frame.contains(found.name_byte)) {
            most = most.max(match definition.kind {
                Kind::Variable => Defines::Variable,
                Kind::Function => Defines::Function,
                _ => Defines::Type,
            });
        }
        most
    }

    /// Where braces are optional, a block without them cannot be empty. So each of those in a frame gets a `()`.
    fn with_stand_ins(&self, frame: &[u8]) -> Vec<u8> {
        let rules = self.language.rules();
        if !rules.has_optional_braces() {
            return frame.to_vec();
        }
        let mut filled = Vec::new();
        for line in frame.split_inclusive(|&byte| byte == b'\n') {
            filled.extend_from_slice(line);
            if opens_indented_block(rules, line.trim_ascii()) {
                let indentation = &line[..line.len() - line.trim_ascii_start().len()];
                filled.extend_from_slice(indentation);
                filled.extend_from_slice(b"  ()\n");
            }
        }
        filled
    }

    /// Charges a trial to the allowance, and says whether there was enough.
    fn spend(&mut self, context: &Context, code: &[u8]) -> bool {
        let cost = context.before.len() + code.len() + context.after.len() + BYTES_PER_TRIAL;
        self.bytes_left = self.bytes_left.saturating_sub(cost);
        !self.are_used_up()
    }
}
