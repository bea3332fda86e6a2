//! Runs git.
