//! Whole packs.

mod cache;
mod chunks;
mod dialects;
mod eviction;
mod limits;
mod markup;
mod on_demand;
mod promises;
pub mod random;
mod request;
