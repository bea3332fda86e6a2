//! Turns a file into text that is safe to pack.
