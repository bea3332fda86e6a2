//! Packs on disk.
