//! Notes each identifier of a file, with how it is used and what it is a member of.
//!
//! Whether a name is a member is read from the bytes just before it and not from the tree. So one rule serves every
//! grammar, and also the arguments of a macro, which are only tokens to the parser.

use std::ops::Range;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::References;
use super::scopes::ScopeId;
use super::variables::{Source, SourceId};
use crate::base::id::{Id, id_type};
use crate::base::span::ByteSpan;
use crate::syntax::parse::flat_tree::Node;
use crate::syntax::symbol::Usage;
use crate::syntax::type_rules::Take;

/// The tables start with room for one identifier, and one distinct word, in this many bytes, so that they rarely grow.
const BYTES_PER_NAME: usize = 16;
const BYTES_PER_WORD: usize = 96;
const MOST_RESERVED: usize = 1 << 14;

id_type!(
    /// An identifier's position among those of its file, which are in the order of the text.
    pub(super) NameId
);
id_type!(
    /// A position among the distinct texts of a file's identifiers.
    pub(super) WordId
);

/// What the kind of an identifier's node says about it.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::syntax::parse) enum NameKind {
    /// It is a member only if a separator stands before it.
    Ordinary,
    /// The same, and it names a type.
    Type,
    /// It is a member's name wherever it stands.
    Member,
}

/// One identifier.
#[derive(Clone, Copy)]
pub(super) struct Name {
    pub bytes: ByteSpan,
    pub word: WordId,
    pub line: u32,
    pub scope: ScopeId,
    pub usage: Usage,
    /// Whether a rule has given it that usage, and so says that it is a use of something.
    pub is_used: bool,
    pub receiver: Receiver,
    /// Whether it is the first of a group of mentions.
    pub starts_group: bool,
}

/// What stands before a name.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Receiver {
    /// Nothing, as in `name`.
    None,
    /// Only the separator that starts an absolute path, as in `::name`.
    Root,
    /// The identifier before it, as in `a.name`.
    PreviousName,
    /// Any other expression, as in `f().name`.
    Value(SourceId),
}

/// What an identifier means where that is not what it spells. It stands alone, whatever is before it.
pub(in crate::syntax::parse) struct Respelling<'a> {
    pub word: &'a str,
    pub usage: Usage,
}

pub(super) struct Names<'a> {
    pub all: Vec<Name>,
    pub words: Vec<&'a str>,
    word_ids: FxHashMap<&'a str, WordId>,
    /// Imported names that may be called as methods, as Kotlin's extension functions are.
    pub imported_methods: FxHashSet<Box<str>>,
    /// The last named node that the walk has left, other than a comment.
    previous_node: Option<Node<'a>>,
    comment_end: usize,
    /// The latest outermost type arguments, and the name before them.
    type_arguments: Option<(ByteSpan, NameId)>,
    /// The line on which the group that the next name joins has started.
    group_start: Option<u32>,
}

impl<'a> Names<'a> {
    pub fn for_text(text: &str) -> Self {
        let expected_words = (text.len() / BYTES_PER_WORD).min(MOST_RESERVED);
        Self {
            all: Vec::with_capacity((text.len() / BYTES_PER_NAME).min(MOST_RESERVED)),
            words: Vec::with_capacity(expected_words),
            word_ids: FxHashMap::with_capacity_and_hasher(expected_words, FxBuildHasher),
            imported_methods: FxHashSet::default(),
            previous_node: None,
            comment_end: 0,
            type_arguments: None,
            group_start: None,
        }
    }

    pub fn word_id(&self, word: &str) -> Option<WordId> {
        self.word_ids.get(word).copied()
    }

    pub fn starting_at(&self, byte: usize) -> Option<NameId> {
        self.all.binary_search_by_key(&byte, |name| name.bytes.start as usize).ok().map(NameId::new)
    }

    pub fn ending_at(&self, byte: usize) -> Option<NameId> {
        self.all.binary_search_by_key(&byte, |name| name.bytes.end as usize).ok().map(NameId::new)
    }

    pub fn intern(&mut self, word: &'a str) -> WordId {
        *self.word_ids.entry(word).or_insert_with(|| {
            self.words.push(word);
            WordId::new(self.words.len() - 1)
        })
    }
}

impl<'a> References<'a> {
    /// Makes the next name start a new group of mentions.
    pub fn end_group(&mut self) {
        self.names.group_start = None;
    }

    /// How many lines the open group would have if it went on to this one.
    pub fn lines_in_group(&self, line: u32) -> u32 {
        self.names.group_start.map_or(0, |start| line.saturating_sub(start))
    }

    /// From now on, `x.name` is also a mention of the bare `name`.
    pub fn note_imported_method(&mut self, name: &str) {
        self.names.imported_methods.insert(name.into());
    }

    #[inline]
    pub fn note_left(&mut self, node: Node<'a>) {
        self.names.previous_node = Some(node);
    }

    pub fn note_comment(&mut self, end: usize) {
        self.names.comment_end = end;
    }

    pub fn note_name(&mut self, bytes: Range<usize>, line: u32, kind: NameKind) {
        let Some(text) = self.text.get(bytes.clone()).filter(|text| !text.is_empty()) else { return };
        let receiver = self.receiver_before(bytes.start, kind);
        let word = self.word_of(text, &bytes, receiver);
        let name = Name {
            word: self.names.intern(word),
            line,
            scope: self.scopes.current(),
            usage: self.usage_at(&bytes, kind),
            is_used: false,
            receiver,
            starts_group: self.names.group_start.is_none(),
            bytes: bytes.into(),
        };
        self.names.group_start.get_or_insert(line);
        self.names.all.push(name);
    }

    /// An identifier's text without a prefix that is no part of the name, or with the sigil that makes it a variable.
    fn word_of(&self, text: &'a str, bytes: &Range<usize>, receiver: Receiver) -> &'a str {
        let rules = &self.grammar.rules.types;
        if let Some(prefix) = rules.dropped_prefix
            && let Some(name) = text.strip_prefix(prefix)
            && name.starts_with(|first: char| !first.is_ascii_digit())
        {
            return name;
        }
        match rules.sigil {
            Some(sigil) if receiver == Receiver::None && self.text[..bytes.start].ends_with(sigil) => {
                &self.text[bytes.start - sigil.len_utf8()..bytes.end]
            }
            _ => text,
        }
    }

    /// Asks for another spelling of each identifier so far, given its bytes and whether it has no receiver.
    pub fn respell(&mut self, respelling_of: impl Fn(ByteSpan, bool) -> Option<Respelling<'a>>) {
        for position in 0..self.names.all.len() {
            let name = self.names.all[position];
            if let Some(Respelling { word, usage }) = respelling_of(name.bytes, name.receiver == Receiver::None) {
                self.names.all[position] =
                    Name { word: self.names.intern(word), usage, receiver: Receiver::None, ..name };
            }
        }
    }

    pub fn note_type_arguments(&mut self, node: Node<'_>) {
        let bytes = ByteSpan::from(node.byte_range());
        let is_nested = self.names.type_arguments.is_some_and(|(outer, _)| outer.covers(bytes));
        if !is_nested && let Some(name) = self.name_just_before(node.start_byte()) {
            self.names.type_arguments = Some((bytes, name));
        }
    }

    /// Notes that the name before these arguments is called.
    pub fn note_arguments(&mut self, node: Node<'_>) {
        let callee = match self.names.type_arguments {
            Some((bytes, name)) if bytes.end as usize == node.start_byte() => Some(name),
            _ => self.name_just_before(node.start_byte()),
        };
        let Some(callee) = callee else { return };
        let rules = &self.grammar.rules.types;
        let may_have_more =
            rules.trailing_lambdas && self.text.as_bytes()[node.end_byte()..].trim_ascii_start().starts_with(b"{");
        let usage = &mut self.names.all[callee.index()].usage;
        if usage.is_type() {
            *usage = Usage::New;
        } else if rules.overloads && !may_have_more {
            let count = node.named_children().count();
            *usage = u8::try_from(count).map_or(Usage::Call, Usage::CallWith);
        } else {
            *usage = Usage::Call;
        }
    }

    /// The latest name, if only space stands between it and this byte.
    fn name_just_before(&self, byte: usize) -> Option<NameId> {
        let end = self.names.all.last()?.bytes.end as usize;
        if self.is_blank(end..byte) { Some(NameId::new(self.names.all.len() - 1)) } else { None }
    }

    fn is_blank(&self, bytes: Range<usize>) -> bool {
        self.text
            .as_bytes()
            .get(bytes)
            .is_some_and(|gap| gap.iter().all(|&byte| byte.is_ascii_whitespace() || byte == b'\\'))
    }

    fn usage_at(&self, bytes: &Range<usize>, kind: NameKind) -> Usage {
        let rules = &self.grammar.rules.types;
        let before = &self.text.as_bytes()[..bytes.start];
        let after = &self.text.as_bytes()[bytes.end..];
        if kind == NameKind::Type {
            let is_qualifier = rules.flat_modules && matches!(after, [b'.', b'A'..=b'Z', ..]);
            return if is_qualifier { Usage::Qualifier } else { Usage::Type };
        }
        for &(ref suffix, usage) in &rules.suffixes.0 {
            if after.first() == suffix.as_bytes().first() && after.starts_with(suffix.as_bytes()) {
                return usage;
            }
        }
        for &(ref prefix, usage) in &rules.prefixes.0 {
            if ends_with(before, prefix) {
                return usage;
            }
        }
        if after.first() == Some(&b'(') { Usage::Call } else { Usage::Value }
    }

    /// What the identifier that starts at this byte is a member of.
    fn receiver_before(&mut self, start: usize, kind: NameKind) -> Receiver {
        let Some(separator) = self.separator_before(start) else {
            return if kind == NameKind::Member { Receiver::Value(SourceId::unknown()) } else { Receiver::None };
        };
        let before = &self.text.as_bytes()[..separator.start];
        let is_root = self.grammar.rules.root.as_deref() == self.text.get(separator.clone());
        let follows_name = self.names.all.last().is_some_and(|name| name.bytes.end as usize == separator.start);
        if is_root && !follows_name && !ends_with_value(before) {
            return Receiver::Root;
        }
        if self.name_just_before(separator.start).is_some() {
            return Receiver::PreviousName;
        }
        match self.names.previous_node {
            Some(node) if self.is_blank(node.end_byte().max(self.names.comment_end)..separator.start) => {
                Receiver::Value(self.source_of_receiver(node))
            }
            _ => Receiver::Value(SourceId::unknown()),
        }
    }

    /// Among a macro's tokens, the `0` of `pair.0.name` is a node by itself, and no number.
    fn source_of_receiver(&mut self, node: Node<'a>) -> SourceId {
        let start = node.start_byte();
        if !self.text.as_bytes()[..start].ends_with(b".") {
            return self.variables.add_source(Source::Node(node));
        }
        let position = self.text.get(node.byte_range()).and_then(|text| text.parse().ok());
        let (Some(position), Some(name)) = (position, self.name_just_before(start - 1)) else {
            return SourceId::unknown();
        };
        let whole = self.variables.add_source(Source::Name(name));
        self.variables.part(whole, Some(Take::Item), position)
    }

    /// The bytes of the separator before an identifier, if there is one.
    fn separator_before(&self, start: usize) -> Option<Range<usize>> {
        let mut before = &self.text.as_bytes()[..start];
        // A chain may go on after a line that ends with a dot, unless the dot is the end of a comment or a number.
        let trimmed = before.trim_ascii_end();
        if trimmed.len() < start && trimmed.last() == Some(&b'.') {
            let previous_end = self.names.previous_node.map_or(0, |node| node.end_byte());
            if previous_end.max(self.names.comment_end) < trimmed.len() {
                before = trimmed;
            }
        }
        let separators = self.grammar.rules.separators.iter().filter(|separator| ends_with(before, separator));
        let length = separators.map(String::len).max()?;
        let is_range_or_spread = before.ends_with(b"..");
        let is_tag = before.ends_with(b"<.") || before.ends_with(b"</.");
        if is_range_or_spread || is_tag { None } else { Some(before.len() - length..before.len()) }
    }
}

/// This runs for every identifier, and comparing the last bytes first spares most of them a call to `memcmp`.
fn ends_with(code: &[u8], suffix: &str) -> bool {
    code.last() == suffix.as_bytes().last() && code.ends_with(suffix.as_bytes())
}

/// Whether the code ends with a call or with type arguments, as it does before the `::` of `vector<int>::iterator`.
fn ends_with_value(code: &[u8]) -> bool {
    matches!(code.last(), Some(b')' | b'>'))
}
