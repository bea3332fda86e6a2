//! Turns a codebase into prompt-sized chunks that keep to an exact token budget and lose nothing silently.
//!
//! Parse a tree once into an [`Index`], and then make any number of packs, maps and searches of it:
//!
//! ```
//! use codebale::{Index, Request, Task};
//!
//! let index = Index::of("src")?;
//! let whole = index.pack(&Request::default())?;
//! assert!(whole.manifest().chunks.iter().all(|chunk| chunk.tokens <= 16_000));
//!
//! let task = Task { query: Some("how are tokens counted".into()), ..Task::default() };
//! let prompt = index.pack(&Request { task, budget: Some(2_000), ..Request::default() })?.text()?;
//! assert!(codebale::Encoding::O200k.count(&prompt) <= 2_000);
//! # Ok::<(), codebale::Error>(())
//! ```
//!
//! [`Options`] chooses the files and the cache, a [`Request`] what to make of them, and a [`Pack`] holds the chunks.
//! The library never prints: problems with single files are in [`Index::warnings`] and [`Index::skipped`].

// Much of `store` and `check` is reached only from the command line.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

// The layers, in order. Each imports only from those above it.
mod base;

mod git;

mod input;

mod syntax;

mod index;

mod search;

mod pack;

mod store;

pub mod edit;

mod check;

mod api;

#[cfg(feature = "cli")]
mod cli;

pub use crate::api::{Index, Pack, audit, manifest};
pub use crate::base::error::{Error, GitFeature, Limit, Output, Result};
pub use crate::base::tokens::{Encoding, Model, Tokenizer};
pub use crate::base::warning::Warning;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use crate::cli::main as run_command_line;
pub use crate::index::cache::default_cache_dir;
pub use crate::index::{
    Certainty, Edge, EdgeKind, Graph, Implementation, Location, Node, Options, Progress, Use, Uses,
};
pub use crate::input::source::Reading;
pub use crate::input::walk::{Scope, SkipReason, Skipped};
pub use crate::pack::render::with_prompt;
pub use crate::pack::request::{Comments, Detail, Format, Interface, Limits, MapRequest, ReadRequest, Request, Task};
pub use crate::pack::select::Conversation;
pub use crate::search::{Hit, Match, Reason};
pub use crate::syntax::{CommentKind, Defined, Kind, LANGUAGES, Language, Probe, definitions, set_parser_allocator};
