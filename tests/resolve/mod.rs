//! The graph of Python and Rust.
