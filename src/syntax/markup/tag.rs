//! Reads an opening tag and its attributes.

use std::ops::Range;

use super::Dialect;
use super::scanner::Scanner;

pub(super) struct Tag<'a> {
    /// From its `<` to its `>`.
    pub bytes: Range<usize>,
    pub name: &'a str,
    pub attributes: Vec<Attribute<'a>>,
    pub is_self_closing: bool,
}

pub(super) struct Attribute<'a> {
    /// It is empty for one that is only an expression, such as `{...props}`.
    pub name: &'a str,
    pub name_start: usize,
    /// Without its quotes.
    pub value: Option<Range<usize>>,
    /// The insides of the braces in its value, in a dialect where those hold code.
    pub expressions: Vec<Range<usize>>,
}

impl Tag<'_> {
    pub fn name_bytes(&self) -> Range<usize> {
        self.bytes.start + 1..self.bytes.start + 1 + self.name.len()
    }

    pub fn is(&self, name: &str) -> bool {
        self.name.eq_ignore_ascii_case(name)
    }

    pub fn attribute(&self, name: &str) -> Option<&Attribute<'_>> {
        self.attributes.iter().find(|attribute| attribute.name.eq_ignore_ascii_case(name))
    }

    /// The value of an attribute. It is empty if there is none.
    pub fn value<'t>(&self, text: &'t str, name: &str) -> &'t str {
        match self.attribute(name).and_then(|attribute| attribute.value.clone()) {
            Some(value) => text[value].trim(),
            None => "",
        }
    }
}

impl<'a> Scanner<'a> {
    /// Reads the tag whose `<` is next. One that is never closed runs to the end of the text.
    pub fn read_tag(&mut self) -> Tag<'a> {
        let start = self.position;
        self.position += 1;
        let name = self.take_tag_name();
        let attributes = self.read_attributes(b'>');
        let is_self_closing = self.text[..self.position].ends_with("/>");
        Tag { bytes: start..self.position, name, attributes, is_self_closing }
    }

    pub fn take_tag_name(&mut self) -> &'a str {
        self.take_while(|byte| !byte.is_ascii_whitespace() && !b"/><{".contains(&byte))
    }

    /// Reads attributes up to the byte that ends their list, and that too.
    pub fn read_attributes(&mut self, list_end: u8) -> Vec<Attribute<'a>> {
        let has_braces = matches!(self.dialect, Dialect::Astro | Dialect::Svelte);
        let mut attributes = Vec::new();
        loop {
            self.take_while(|byte| byte.is_ascii_whitespace() || byte == b',');
            match self.rest().as_bytes() {
                [] => return attributes,
                [byte, ..] if *byte == list_end => {
                    self.position += 1;
                    return attributes;
                }
                [b'/', b'/', ..] if has_braces => self.skip_past("\n"),
                [b'/', b'*', ..] if has_braces => self.skip_past("*/"),
                [b'/' | b'=', ..] => self.position += 1,
                [b'{', ..] if has_braces => {
                    let name_start = self.position;
                    let expressions = Vec::from_iter(self.take_braces());
                    attributes.push(Attribute { name: "", name_start, value: None, expressions });
                }
                _ => attributes.push(self.read_attribute(list_end)),
            }
        }
    }

    fn read_attribute(&mut self, list_end: u8) -> Attribute<'a> {
        let name_start = self.position;
        let name = self.take_while(|byte| !byte.is_ascii_whitespace() && byte != list_end && !b"=/,".contains(&byte));
        let mut attribute = Attribute { name, name_start, value: None, expressions: Vec::new() };
        self.take_while(|byte| byte.is_ascii_whitespace());
        if !self.rest().starts_with('=') {
            return attribute;
        }
        self.position += 1;
        self.take_while(|byte| byte.is_ascii_whitespace());

        let quote = self.rest().bytes().next().filter(|byte| b"\"'`".contains(byte));
        self.position += usize::from(quote.is_some());
        let value_start = self.position;
        let has_braces = match self.dialect {
            Dialect::Svelte => true,
            Dialect::Astro => !matches!(quote, Some(b'"' | b'\'')),
            Dialect::Html | Dialect::Vue => false,
        };
        while let Some(&byte) = self.text.as_bytes().get(self.position) {
            let is_end = match quote {
                Some(quote) => byte == quote,
                None => byte.is_ascii_whitespace() || byte == list_end || byte == b'/' && self.rest().starts_with("/>"),
            };
            if is_end {
                break;
            }
            if byte == b'{' && has_braces {
                attribute.expressions.extend(self.take_braces());
            } else {
                self.position += 1;
            }
        }
        attribute.value = Some(value_start..self.position);
        if quote.is_some() && self.position < self.text.len() {
            self.position += 1;
        }
        attribute
    }
}
