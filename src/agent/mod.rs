//! What coding agents need.
