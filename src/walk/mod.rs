//! Finds the files to pack.
