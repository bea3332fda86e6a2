//! Makes the [`Outline`] of one file: its definitions, imports, comments and the names that it uses.
//!
//! An outline is plain data that depends only on the file's path and text and on the token encoding, so it is what
//! the cache stores. A file in one of the [`LANGUAGES`] is outlined by `parse`, which runs the rules of its folder in
//! `grammars/`, or by one of the scanners in `scan`. YAML, JSON and TOML are outlined by their `keys`, and any other
//! file by `prose`, from its headings.

mod comments;
mod cut_costs;
mod defined;
mod definition;
mod keys;
mod language;
mod library;
mod markup;
mod mentions;
mod outline;
mod parse;
mod prose;
mod region;
mod rules;
mod scan;
mod statements;
mod symbol;
mod type_rules;

pub(crate) use self::comments::Comment;
pub use self::comments::CommentKind;
pub use self::defined::{Defined, definitions};
pub use self::definition::Kind;
pub(crate) use self::definition::{Clause, Definition};
pub use self::language::{LANGUAGES, Language};
pub(crate) use self::library::LibraryType;
pub(crate) use self::markup::{camel_case, component_name, directive_name, implied_words, pascal_case};
pub(crate) use self::outline::Outline;
pub(crate) use self::parse::masked_lines_with;
pub(crate) use self::parse::{CallSpans, ParsedCalls, calls, words_in_template};
pub use self::parse::{Probe, set_parser_allocator};
pub(crate) use self::region::{CommentMarks, Component, Region, RegionKind};
pub(crate) use self::rules::Rules;
pub(crate) use self::scan::{DIRECTION, RENAMING};
pub(crate) use self::statements::{Directive, Fact, Import};
pub(crate) use self::symbol::{Symbol, SymbolList, TypeHint, Usage};
pub(crate) use self::type_rules::OtherNameRule;
