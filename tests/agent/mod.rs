//! What coding agents use: the server, the hook, feed, setting a project up, and auditing MCP servers.

mod audit;
#[cfg(unix)]
mod client;
#[cfg(unix)]
mod feed;
mod freshness;
mod hook;
mod init;
#[cfg(unix)]
mod listing;
mod mcp;
mod off_limits;
#[cfg(unix)]
mod queue;
