//! Setting a project up for an agent, and auditing MCP servers.

mod audit;
#[cfg(unix)]
mod client;
mod init;
