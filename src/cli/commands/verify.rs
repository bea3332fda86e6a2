//! `codebale verify` checks a saved pack against its limits and today's sources. It exits with 1 on any fault.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use serde_json::json;

use crate::base::text::printable;
use crate::cli::saved_pack;
use crate::cli::terminal::{self, counted};
use crate::pack::manifest::Manifest;

#[derive(clap::Args)]
pub struct Args {
    /// The pack's folder [default: the `output` of the settings, or codebale-out]
    #[arg(value_name = "DIR")]
    pub from: Option<PathBuf>,
    /// Write the findings as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let pack = saved_pack::open(args.from.as_deref())?;
    let findings = pack.verify();
    let manifest = pack.manifest();
    if args.json {
        terminal::print_json(&json!({
            "ok": findings.is_empty(),
            "chunks": manifest.chunks.len(),
            "tokens": manifest.tokens(),
            "findings": findings,
        }))?;
    } else {
        let mut text = String::new();
        for finding in &findings {
            text += &printable(&format!("{} {}", finding.file, finding.fault));
            text += "\n";
        }
        terminal::print(&text)?;
    }

    if findings.is_empty() {
        print_success(manifest);
        return Ok(ExitCode::SUCCESS);
    }
    let faults = counted(findings.len(), "fault");
    let chunks = counted(manifest.chunks.len(), "chunk");
    terminal::warn(format_args!("{faults} in {chunks}; `codebale pack` makes the pack anew"));
    Ok(ExitCode::FAILURE)
}

fn print_success(manifest: &Manifest) {
    let state = match &manifest.remote {
        Some(remote) => {
            format!("whole and within the limits. The sources were not checked: they were a clone of {remote}")
        }
        None => "whole, within the limits and up to date".to_owned(),
    };
    let chunks = counted(manifest.chunks.len(), "chunk");
    let tokens = counted(manifest.tokens(), "token");
    terminal::status("Verified", format_args!("{chunks}, {tokens}: {state}"));
}
