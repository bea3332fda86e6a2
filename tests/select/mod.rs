//! Packs of part of a tree.
