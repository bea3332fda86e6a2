//! `codebale audit` reports what a tree would cost a model and what in it deserves a look. With `--mcp` it audits a
//! server's tools instead.

mod size_tree;
mod tree_report;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use clap::ValueEnum;

use super::audit_mcp;
use crate::check::audit::{AuditReport, AuditRequest, audit};
use crate::cli::count::parse_count;
use crate::cli::limits::LimitArgs;
use crate::cli::{terminal, tree};
use crate::index::Options;
use crate::syntax::CommentKind;

#[derive(clap::Args)]
#[command(mut_arg("mcp", |mcp| mcp.conflicts_with_all(["path", "stale_after", "top", "stdin"])))]
pub struct Args {
    /// The tree [default: .]
    path: Option<PathBuf>,
    /// Also report comments whose code has been changed in N or more commits since they were written
    #[arg(long, value_name = "N", value_parser = parse_count)]
    stale_after: Option<usize>,
    /// How many of the largest folders and files to draw
    #[arg(long, value_name = "N", value_parser = parse_count, default_value = "50")]
    top: usize,
    /// Write the report as JSON
    #[arg(long)]
    json: bool,
    /// Exit with 1 on any finding, or for a tree only on some kinds, as in --check=secrets,limits
    #[arg(long, value_name = "KINDS", num_args = 0..=1, require_equals = true, value_delimiter = ',')]
    check: Option<Vec<CheckKind>>,
    #[command(flatten)]
    pub limits: LimitArgs,
    #[command(flatten)]
    pub tree: tree::Args,
    #[command(flatten)]
    mcp: audit_mcp::Args,
}

/// A kind of finding that `--check` can fail on.
#[derive(Clone, Copy, ValueEnum)]
enum CheckKind {
    Limits,
    Comments,
    Secrets,
    RiskyCalls,
}

impl CheckKind {
    fn is_found_in(self, report: &AuditReport) -> bool {
        match self {
            Self::Limits => !report.over_limit.is_empty(),
            // A licence header is of no use to a model, but it is no fault of the tree.
            Self::Comments => report.stale_comments.iter().any(|comment| comment.reason != CommentKind::Boilerplate),
            Self::Secrets => !report.secrets.is_empty(),
            Self::RiskyCalls => !report.risky_calls.is_empty(),
        }
    }
}

pub fn run(args: Args) -> Result<ExitCode> {
    let options = args.tree.options_for_path(args.path.as_deref())?;
    if args.mcp.is_wanted() { audit_server(args, &options) } else { audit_tree(args, options) }
}

fn audit_server(args: Args, options: &Options) -> Result<ExitCode> {
    ensure!(args.check.as_ref().is_none_or(Vec::is_empty), "with --mcp, --check takes no kinds");
    let shared = audit_mcp::checks::McpLimits {
        max_tools: args.limits.limits().tools,
        encoding: options.encoding,
        safety_factor: args.tree.model().and_then(|model| model.safety_factor),
        ..Default::default()
    };
    audit_mcp::run(args.mcp, shared, args.json, args.check.is_some())
}

fn audit_tree(args: Args, mut options: Options) -> Result<ExitCode> {
    // Secrets are found by redacting them, so `--no-redact` must not apply.
    options.reading.keep_secrets = false;
    let request =
        AuditRequest { limits: args.limits.limits(), model: args.tree.model(), stale_after: args.stale_after };
    let report = tree::open_and_parse(options)?.retrying_if_files_change(|index| audit(index, &request))?;
    terminal::warn_all(&report.warnings);
    if args.json {
        terminal::print_json(&report)?;
    } else {
        terminal::print(&tree_report::describe(&report, args.top))?;
    }

    let checked_kinds = match args.check.as_deref() {
        None => &[],
        // A bare `--check` checks every kind.
        Some([]) => CheckKind::value_variants(),
        Some(kinds) => kinds,
    };
    let has_failed = checked_kinds.iter().any(|kind| kind.is_found_in(&report));
    Ok(if has_failed { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}
