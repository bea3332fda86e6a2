//! The flags of every command that divides a tree into chunks.

use crate::cli::count::{parse_count, parse_tool_limit};
use crate::pack::request::Limits;

#[derive(clap::Args, Clone, Default)]
#[command(next_help_heading = "Limits")]
pub struct LimitArgs {
    /// The most tokens in a chunk, frame and all [default: 16k]
    #[arg(long, value_name = "N", value_parser = parse_count)]
    pub max_tokens: Option<usize>,
    /// The most public definitions in a chunk, or `none` [default: 45]
    #[arg(long, value_name = "N", value_parser = parse_tool_limit)]
    pub max_tools: Option<usize>,
}

impl LimitArgs {
    pub fn limits(&self) -> Limits {
        let default = Limits::default();
        Limits { tokens: self.max_tokens.unwrap_or(default.tokens), tools: self.max_tools.unwrap_or(default.tools) }
    }
}
