//! Turns a codebase into prompt-sized chunks that keep to an exact token budget and lose nothing silently.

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
