//! Turns a codebase into prompt-sized chunks that keep to an exact token budget and lose nothing silently.

pub mod agent;
mod error;
mod git;
pub mod source;
pub mod store;
mod tokens;
pub mod walk;

pub use crate::error::{Error, Result};
pub use crate::tokens::{Encoding, Model};
