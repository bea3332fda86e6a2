//! Every test, in one binary, through the library's public interface or the command line.

mod agent;
mod input;
mod store;
mod support;
mod tokens;
