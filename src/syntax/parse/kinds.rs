//! Turns the names of node kinds and fields in a grammar's rules into the parser's ids.
//!
//! Comparing ids is quicker than comparing names. Looking each name up when a grammar loads also makes an error of a
//! misspelt one, which would otherwise just never match.

use std::num::NonZeroU16;
use std::sync::OnceLock;

use rustc_hash::FxHashMap;
use serde::Deserialize;

use super::flat_tree::Node;

/// A name in a grammar's rules that its parser does not have.
#[derive(Debug, PartialEq, thiserror::Error)]
pub(super) enum UnknownName {
    #[error("the parser has no node `{0}`")]
    Kind(String),
    #[error("the parser has no field `{0}`")]
    Field(String),
}

/// The name of one kind of node, as a grammar writes it.
#[derive(Deserialize)]
#[serde(from = "String")]
pub(in crate::syntax) struct KindName {
    name: String,
    /// Whether a `?` after the name lets the parser lack it. Rules that another grammar inherits may need that.
    is_optional: bool,
}

impl KindName {
    fn parse(source: &str) -> Self {
        let source = source.trim();
        let name = source.strip_suffix('?').unwrap_or(source);
        // Quotes tell a token such as `*` or `?` from the selectors' own punctuation.
        // A comma cannot be quoted, since commas part the kinds of a set.
        let name = if name == "comma" { "," } else { name.trim_matches('\'') };
        Self { name: name.to_owned(), is_optional: source.ends_with('?') }
    }
}

impl From<String> for KindName {
    fn from(source: String) -> Self {
        Self::parse(&source)
    }
}

/// Some kinds of node, written with commas between them.
#[derive(Deserialize)]
#[serde(from = "String")]
pub(in crate::syntax) struct KindSet {
    names: Vec<KindName>,
    /// For each kind id of the parser, whether it is in the set. `bind` fills this in.
    is_member: OnceLock<Vec<bool>>,
}

impl KindSet {
    pub(super) fn parse(source: &str) -> Self {
        Self { names: source.split(',').map(KindName::parse).collect(), is_member: OnceLock::new() }
    }

    pub(super) fn names(&self) -> &[KindName] {
        &self.names
    }

    /// Looks up the kinds in the parser, which must be done before `contains` is asked.
    pub(super) fn bind(&self, parser: &ParserNames<'_>) -> Result<(), UnknownName> {
        let mut is_member = vec![false; parser.language.node_kind_count()];
        for name in &self.names {
            for &id in parser.kind_ids(name)? {
                is_member[usize::from(id)] = true;
            }
        }
        self.is_member.get_or_init(|| is_member);
        Ok(())
    }

    pub(super) fn contains(&self, node: Node<'_>) -> bool {
        let is_member = self.is_member.get().expect("a grammar binds its kinds when it loads");
        // The id of an error node is past the end of the table.
        is_member.get(usize::from(node.kind_id())) == Some(&true)
    }
}

impl From<String> for KindSet {
    fn from(source: String) -> Self {
        Self::parse(&source)
    }
}

/// The names of one parser's node kinds and fields.
pub(super) struct ParserNames<'a> {
    language: &'a tree_sitter::Language,
    /// Several ids can have one name, as a keyword and the statement that it starts do.
    ids_by_name: FxHashMap<&'a str, Vec<u16>>,
}

impl<'a> ParserNames<'a> {
    pub fn new(language: &'a tree_sitter::Language) -> Self {
        let mut ids_by_name: FxHashMap<&str, Vec<u16>> = FxHashMap::default();
        for id in 0..language.node_kind_count() as u16 {
            // A hidden kind, such as a supertype, is never that of a node in a tree.
            if language.node_kind_is_visible(id)
                && let Some(name) = language.node_kind_for_id(id)
            {
                ids_by_name.entry(name).or_default().push(id);
            }
        }
        Self { language, ids_by_name }
    }

    /// The ids of the nodes and tokens with this name.
    pub fn kind_ids(&self, kind: &KindName) -> Result<&[u16], UnknownName> {
        match self.ids_by_name.get(kind.name.as_str()) {
            Some(ids) => Ok(ids),
            None if kind.is_optional => Ok(&[]),
            None => Err(UnknownName::Kind(kind.name.clone())),
        }
    }

    /// The ids of the named nodes of these kinds. Tokens do not count, because the walk runs no rule on them.
    pub fn named_kind_ids(&self, kinds: &[KindName]) -> Result<Vec<u16>, UnknownName> {
        let mut named_ids = Vec::new();
        for kind in kinds {
            let count_before = named_ids.len();
            named_ids.extend(self.kind_ids(kind)?.iter().filter(|&&id| self.language.node_kind_is_named(id)));
            if named_ids.len() == count_before && !kind.is_optional {
                return Err(UnknownName::Kind(kind.name.clone()));
            }
        }
        Ok(named_ids)
    }

    pub fn field_id(&self, name: &str) -> Result<NonZeroU16, UnknownName> {
        self.language.field_id_for_name(name).ok_or_else(|| UnknownName::Field(name.to_owned()))
    }
}
