//! `codebale pack`.

use std::io;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use codebale::store::DEFAULT_FOLDER;
use codebale::{Comments, Detail, Format, Limits, Request, parse_count};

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
    /// Print no summary
    #[arg(short, long, help_heading = "Output")]
    quiet: bool,
    #[command(flatten)]
    limits: LimitArgs,
    /// Keep fresh comments (the default), all, or none but directives
    #[arg(long, value_name = "WHICH", help_heading = "How much")]
    comments: Option<Comments>,
    /// full (the default), or signatures without bodies
    #[arg(long, help_heading = "How much")]
    detail: Option<Detail>,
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
        detail: args.detail.unwrap_or_default(),
        with_index: folder.is_some(),
        ..Request::default()
    };
    let mut options = args.tree.options(args.paths.clone())?;
    options.scope.own.extend(folder.clone());
    tree::open(options)?.retrying(|index| {
        let pack = std::mem::ManuallyDrop::new(index.pack(&request)?);
        let delivered = match &folder {
            Some(folder) => pack.save(folder).map(|_| Ok(()))?,
            None => pack.write(io::BufWriter::new(io::stdout().lock())),
        };
        terminal::warn_all(pack.warnings());
        if delivered.is_ok() && !args.quiet {
            summary::print(pack.manifest(), folder.as_deref());
        }
        Ok(delivered)
    })??;
    Ok(ExitCode::SUCCESS)
}
