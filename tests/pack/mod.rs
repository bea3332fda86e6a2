//! Whole packs.

mod bulk;
mod cache;
mod chunks;
mod declarative;
mod dialects;
mod eviction;
mod fit;
mod limits;
mod markup;
mod on_demand;
mod promises;
pub mod random;
mod reading;
mod request;
