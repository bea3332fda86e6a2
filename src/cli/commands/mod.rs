//! The commands. Each module has the command's flags, as `Args`, and a `run` that gives its exit status.

pub mod apply;
pub mod audit;
pub mod audit_mcp;
pub mod bench;
pub mod cache;
pub mod feed;
pub mod graph;
pub mod hook;
pub mod init;
pub mod manual;
pub mod map;
pub mod mcp;
pub mod pack;
pub mod read;
pub mod search;
pub mod show;
pub mod uses;
pub mod verify;
