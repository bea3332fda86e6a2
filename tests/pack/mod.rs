//! Whole packs.
