//! Reads names and types in text that the parser does not, such as a macro's body or a type in quotes.

use std::ops::Range;

use super::symbols::SymbolReader;
use super::table::{SymbolIds, unknown};
use crate::base::id::SymbolId;
use crate::base::span::ByteSpan;
use crate::syntax::Symbol;

/// The bytes of each word in some code that could be an identifier. The insides of strings and comments are left out.
pub(in crate::syntax::parse) fn words_in(text: &str, code: Range<usize>) -> Vec<Range<usize>> {
    let bytes = &text.as_bytes()[..code.end];
    let mut words = Vec::new();
    let mut position = code.start;
    while let Some(&first) = bytes.get(position) {
        let rest = &bytes[position + 1..];
        let length = match first {
            b'\'' if rest.starts_with(b"\"'") => 2,
            b'"' => memchr::memchr(b'"', rest).map_or(rest.len(), |end| end + 1),
            b'/' if rest.starts_with(b"/") => rest.len(),
            _ if is_in_word(first) => rest.iter().take_while(|&&byte| is_in_word(byte)).count(),
            _ => 0,
        };
        if is_in_word(first) && !first.is_ascii_digit() {
            words.push(position..position + 1 + length);
        }
        position += 1 + length;
    }
    words
}

/// The bytes of each word in some text that directly follows one of some marks, even inside quotes.
pub(in crate::syntax::parse) fn words_after(text: &str, part: Range<usize>, marks: &[String]) -> Vec<Range<usize>> {
    let bytes = &text.as_bytes()[..part.end];
    let mut words = Vec::new();
    for mark in marks {
        // The mark may stand just before the part.
        let from = part.start.saturating_sub(mark.len());
        for offset in memchr::memmem::find_iter(&bytes[from..], mark) {
            let start = from + offset + mark.len();
            let length = bytes[start..].iter().take_while(|&&byte| is_in_word(byte)).count();
            if length > 0 && !bytes[start].is_ascii_digit() {
                words.push(start..start + length);
            }
        }
    }
    words.sort_unstable_by_key(|word| word.start);
    words
}

/// The bytes of the names in a template that can only be code: a call such as `price(item)`, a tag such as `<.button>`,
/// and each name of a path that starts with a module, such as `Shop.Cart.total`.
pub(crate) fn words_in_template(text: &str, template: Range<usize>) -> Vec<Range<usize>> {
    let bytes = &text.as_bytes()[..template.end];
    let mut words = Vec::new();
    let mut module_end = None;
    let mut start = template.start;
    while start < bytes.len() {
        let mut end = start + bytes[start..].iter().take_while(|&&byte| is_in_word(byte)).count();
        if start == end {
            start += 1;
            continue;
        }
        if matches!(bytes[end..], [b'?' | b'!', b'(' | b'/', ..]) {
            end += 1;
        }
        let before = &bytes[..start];
        let is_module =
            bytes[start].is_ascii_uppercase() && matches!(bytes[end..], [b'.', next, ..] if is_in_word(next));
        let follows_module = module_end.is_some_and(|module_end| module_end + 1 == start);
        let is_tag_or_capture = before.ends_with(b"<.") || before.ends_with(b"</.") || before.ends_with(b"{&");
        let is_call = bytes.get(end) == Some(&b'(') || before.ends_with(b"|> ");
        if is_module || follows_module || is_tag_or_capture || is_call {
            words.push(start..end);
        }
        module_end = if is_module { Some(end) } else { None };
        start = end;
    }
    words
}

fn is_in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii()
}

impl SymbolReader<'_> {
    /// Reads a type whose words have been noted as names. It knows paths, `|`, and arguments in `[]` or `<>`.
    pub fn read_type_in_text(&mut self, mut text: ByteSpan) -> Option<SymbolId> {
        self.notes.names.starting_at(text.start as usize)?;
        Some(self.read_union(&mut text))
    }

    fn read_union(&mut self, rest: &mut ByteSpan) -> SymbolId {
        let mut alternatives = SymbolIds::new();
        loop {
            alternatives.push(self.nested(|reader| reader.read_generic_type(rest)));
            if !self.take_one_of(rest, b"|") {
                return self.table.add_either(alternatives);
            }
        }
    }

    fn read_generic_type(&mut self, rest: &mut ByteSpan) -> SymbolId {
        let path = self.bytes_of(*rest).iter().take_while(|&&byte| is_in_word(byte) || byte == b'.');
        rest.start += path.count() as u32;
        let Some(last_name) = self.notes.names.ending_at(rest.start as usize) else { return unknown() };
        let of = self.read_name(last_name);
        if !self.take_one_of(rest, b"[<") {
            return of;
        }
        let mut arguments = SymbolIds::from_elem(self.read_union(rest), 1);
        while self.take_one_of(rest, b",") {
            arguments.push(self.read_union(rest));
        }
        self.take_one_of(rest, b"]>");
        let arguments = self.table.add_list(arguments);
        self.table.add(Symbol::Generic { of, arguments })
    }

    /// Moves past one of some marks and the spaces around it, if it comes next.
    fn take_one_of(&self, rest: &mut ByteSpan, marks: &[u8]) -> bool {
        match self.bytes_of(*rest).trim_ascii_start() {
            [mark, after @ ..] if marks.contains(mark) => {
                rest.start = rest.end - after.trim_ascii_start().len() as u32;
                true
            }
            _ => false,
        }
    }

    fn bytes_of(&self, span: ByteSpan) -> &[u8] {
        &self.notes.text.as_bytes()[span.range()]
    }
}
