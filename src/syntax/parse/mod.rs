//! Parsing: the only module that knows tree-sitter.
//!
//! `parser` makes a tree within limits on work. `walk` then goes through a `flat_tree` copy of it, visits each node once, and runs the rules that `grammar`
//! has indexed by the node's kind. A rule points from its node to the parts of it with a `selector`. The remaining
//! files each record one part of the outline for the walk. If the tree has errors, `damage` may parse the text again.

mod arena;
mod block_cuts;
mod blocks;
mod calls;
mod clauses;
mod comment_runs;
mod component;
mod damage;
mod decorations;
mod definitions;
mod dense_table;
mod directives;
mod flat_tree;
mod grammar;
mod imports;
mod kinds;
mod masks;
mod node;
mod parser;
mod probe;
mod references;
mod scopes;
mod selector;
mod signatures;
mod spellings;
mod trivia;
mod walk;

pub use self::arena::set_parser_allocator;
pub(super) use self::blocks::outline_of_blocks;
pub(crate) use self::calls::{CallSpans, ParsedCalls, calls};
pub(super) use self::kinds::{KindName, KindSet};
pub(crate) use self::masks::masked_lines_with;
pub(super) use self::parser::{ParserFn, PastLimit, parses_cleanly};
pub use self::probe::Probe;
pub(crate) use self::references::words_in_template;
pub(super) use self::selector::Selector;
pub(super) use self::signatures::{keep_header_with_body, write_signature_of};
pub(super) use self::walk::outline;
