//! What coding agents need: a project set up to use codebale, and a check of what an MCP server costs them.

pub mod audit;
pub mod init;
mod tool_list;

pub use self::tool_list::{DeferredTools, McpTool, ToolList, ToolSearch};
