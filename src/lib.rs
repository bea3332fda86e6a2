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

pub mod agent;
pub mod audit;
mod cache;
mod chunk;
mod error;
mod git;
mod index;
pub mod manifest;
mod outline;
mod pack;
mod paths;
pub mod policy;
mod render;
mod report;
mod request;
pub mod search;
mod select;
pub mod source;
pub mod store;
mod tokens;
pub mod walk;

pub use crate::cache::{CACHE_CAP, CacheUsage, cache_usage, clear_cache, default_cache_dir};
pub use crate::error::{Error, Result};
pub use crate::index::{Edge, EdgeKind, Graph, Index, Node, Options, Progress};
pub use crate::outline::{CommentKind, Defined, Kind, LANGUAGES, Language, Probe, definitions, set_parser_allocator};
pub use crate::pack::{Comparison, Division, MAP_BUDGET, Pack};
pub use crate::render::{printable, with_prompt};
pub use crate::report::check_report_path;
pub use crate::request::{Comments, Detail, Format, Limits, Request, Task, parse_count};
pub use crate::select::Conversation;
pub use crate::tokens::{Encoding, Model};
