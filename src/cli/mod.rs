//! The command line.

mod audit_mcp;
mod init;
mod mcp_client;

use std::process::ExitCode;

use clap::Parser;

#[derive(Parser)]
#[command(version, about)]
enum Command {
    /// Set a project up for a coding agent: the read hook, the MCP server and a reading guide
    Init(init::Args),
    /// Check what an MCP server's tools cost, and what clients cut
    Audit {
        /// Write the report as JSON
        #[arg(long)]
        json: bool,
        /// Exit with 1 on any finding
        #[arg(long)]
        check: bool,
        #[command(flatten)]
        mcp: Box<audit_mcp::Args>,
    },
}

pub fn run() -> anyhow::Result<ExitCode> {
    match Command::parse() {
        Command::Init(args) => init::run(args),
        Command::Audit { json, check, mcp } => {
            anyhow::ensure!(mcp.is_wanted(), "give `--mcp FILE` or `--mcp -- CMD…`");
            audit_mcp::run(*mcp, json, check)
        }
    }
}
