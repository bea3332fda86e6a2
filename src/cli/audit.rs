//! `codebale audit`.

use std::process::ExitCode;

use super::audit_mcp;

#[derive(clap::Args)]
pub struct Args {
    /// Write the report as JSON
    #[arg(long)]
    json: bool,
    /// Exit with 1 on any finding
    #[arg(long)]
    check: bool,
    #[command(flatten)]
    mcp: audit_mcp::Args,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    anyhow::ensure!(args.mcp.is_wanted(), "give `--mcp FILE` or `--mcp -- CMD…`");
    audit_mcp::run(args.mcp, args.json, args.check)
}
