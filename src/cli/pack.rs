//! `codebale pack`.

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result};
use codebale::policy::Policy;
use codebale::store::DEFAULT_FOLDER;
use codebale::{Comments, Conversation, Detail, Format, Limits, Request, Task, parse_count};

use super::{summary, terminal, tree};

#[derive(clap::Args)]
pub struct Args {
    /// Folders and files [default: .]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The folder to write the pack to [default: codebale-out]
    #[arg(short, long, value_name = "DIR", help_heading = "Output")]
    output: Option<PathBuf>,
    /// Write the chunks to standard output instead
    #[arg(long, conflicts_with = "output", help_heading = "Output")]
    stdout: bool,
    /// markdown (the default), xml or json
    #[arg(long, help_heading = "Output")]
    format: Option<Format>,
    /// Put the source's own number before each line
    #[arg(long, help_heading = "Output")]
    line_numbers: bool,
    /// Write nothing and exit with 1 if the pack would hold a match, or with `risky-calls` such a call; repeatable
    #[arg(long, value_name = "REGEX", allow_hyphen_values = true, help_heading = "Output")]
    deny: Vec<String>,
    /// Print no summary
    #[arg(short, long, help_heading = "Output")]
    quiet: bool,
    #[command(flatten)]
    limits: LimitArgs,
    /// Keep fresh comments (the default), all, or none but directives
    #[arg(long, value_name = "WHICH", help_heading = "How much")]
    comments: Option<Comments>,
    /// Also drop comments whose code has been changed in N or more commits since they were written
    #[arg(long, value_name = "N", value_parser = parse_count, help_heading = "How much")]
    stale_after: Option<usize>,
    /// full (the default), or signatures without bodies
    #[arg(long, help_heading = "How much")]
    detail: Option<Detail>,
    /// Fold the least important bodies until the pack is this share of its size, such as 0.6
    #[arg(long, value_name = "R", help_heading = "How much")]
    keep_ratio: Option<f64>,
    /// Record what is sent in this file, and from then on send only what the model lacks
    #[arg(long, value_name = "FILE", help_heading = "How much")]
    conversation: Option<PathBuf>,
    /// Pack the definitions that this task, in plain words, needs
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true, help_heading = "For a task")]
    query: Option<String>,
    /// Read the query from a file, or from standard input with `-`
    #[arg(long, value_name = "FILE", conflicts_with = "query", help_heading = "For a task")]
    query_file: Option<PathBuf>,
    /// Pack this path or symbol, what uses it and what it uses; repeatable
    #[arg(long, value_name = "PATH|SYMBOL", help_heading = "For a task")]
    focus: Vec<String>,
    /// Pack the uncommitted changes, or those of --diff=main...HEAD, with the code around them
    #[arg(long, value_name = "REVS", num_args = 0..=1, require_equals = true, default_missing_value = "", help_heading = "For a task")]
    diff: Option<String>,
    /// The most tokens for all chunks together [default for a task: the token limit]
    #[arg(long, value_name = "N", value_parser = parse_count, help_heading = "For a task")]
    budget: Option<usize>,
    #[command(flatten)]
    tree: tree::Args,
}

#[derive(clap::Args, Clone, Default)]
#[command(next_help_heading = "Limits")]
pub struct LimitArgs {
    /// The most tokens in a chunk, frame and all [default: 16k]
    #[arg(long, value_name = "N", value_parser = parse_count)]
    pub max_tokens: Option<usize>,
    /// The most public definitions in a chunk [default: 45]
    #[arg(long, value_name = "N", value_parser = parse_count)]
    pub max_tools: Option<usize>,
}

impl LimitArgs {
    pub fn limits(&self) -> Limits {
        let default = Limits::default();
        Limits { tokens: self.max_tokens.unwrap_or(default.tokens), tools: self.max_tools.unwrap_or(default.tools) }
    }
}

pub fn run(args: Args) -> Result<ExitCode> {
    let folder = (!args.stdout).then(|| args.output.clone().unwrap_or_else(|| DEFAULT_FOLDER.into()));
    let request = Request {
        limits: args.limits.limits(),
        model: args.tree.model.clone(),
        format: args.format.unwrap_or_default(),
        line_numbers: args.line_numbers,
        comments: args.comments.unwrap_or_default(),
        stale_after: args.stale_after,
        detail: args.detail.unwrap_or_default(),
        keep_ratio: args.keep_ratio,
        task: Task {
            query: args.query_file.as_deref().map(read_text).transpose()?.or(args.query.clone()),
            focus: args.focus.clone(),
            diff: args.diff.clone(),
        },
        budget: args.budget,
        with_index: folder.is_some(),
        ..Request::default()
    };
    let policy = Policy::new(&args.deny)?;
    let mut options = args.tree.options(args.paths.clone())?;
    options.scope.own.extend(folder.iter().chain(&args.conversation).cloned());
    let conversation = args.conversation.as_ref().map(Conversation::open).transpose()?;
    let status = tree::open(options)?.retrying(|index| {
        let (pack, next_turn) = match &conversation {
            Some(conversation) => index.pack_turn(&request, conversation).map(|(pack, next)| (pack, Some(next)))?,
            None => (index.pack(&request)?, None),
        };
        let pack = std::mem::ManuallyDrop::new(pack);
        let verdict = policy.check(&pack)?;
        terminal::warn_all(&verdict.warnings);
        if !verdict.violations.is_empty() {
            verdict.violations.iter().for_each(terminal::error);
            let places = terminal::counted(verdict.violations.len(), "place");
            terminal::error(format_args!("--deny stopped the pack at {places}, and nothing was written"));
            return Ok(Ok(ExitCode::FAILURE));
        }
        let delivered = match &folder {
            Some(folder) => pack.save(folder).map(|_| Ok(()))?,
            None => pack.write(io::BufWriter::new(io::stdout().lock())),
        };
        next_turn.filter(|_| delivered.is_ok()).map(|next| next.save()).transpose()?;
        terminal::warn_all(pack.warnings());
        if delivered.is_ok() && !args.quiet {
            summary::print(pack.manifest(), folder.as_deref());
        }
        Ok(delivered.map(|()| ExitCode::SUCCESS))
    })??;
    Ok(status)
}

/// The text of a file, or of standard input for `-`.
fn read_text(path: &Path) -> Result<String> {
    let mut bytes = Vec::new();
    let read = if path == Path::new("-") {
        io::stdin().read_to_end(&mut bytes)
    } else {
        std::fs::File::open(path).and_then(|mut file| file.read_to_end(&mut bytes))
    };
    read.with_context(|| path.display().to_string())?;
    Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}
