//! Finds definitions by words or by pattern.
