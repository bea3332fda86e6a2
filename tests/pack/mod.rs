//! Whole packs.

mod cache;
mod chunks;
mod limits;
mod promises;
pub mod random;
