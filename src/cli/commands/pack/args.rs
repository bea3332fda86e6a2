//! The flags of `codebale pack`, and the one place where they become a request.
//!
//! A new flag is a field of the struct whose heading it belongs under in `--help`. If `codebale.toml` may set it too,
//! also add it to `cli/settings/values.rs`. If it shapes the pack, copy it to its field in [`Args::request`], which
//! otherwise leaves that field at its default.

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::cli::count::parse_count;
use crate::cli::flag_values::{
    DetailRule, comment_modes, formats, one_of, parse_commit_count, parse_detail_rule, parse_share,
};
use crate::cli::limits::LimitArgs;
use crate::cli::text_file::read_text;
use crate::cli::{help, tree};
use crate::pack::request::{Comments, Detail, Format, Request, Task};
use crate::store::DEFAULT_FOLDER;

#[derive(clap::Args)]
#[command(before_help = help::PACK_EXAMPLES, after_help = help::PACK_FOOTER, help_template = help::TEMPLATE)]
pub struct Args {
    /// Folders and files [default: .]
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    #[command(flatten)]
    pub output: OutputArgs,
    #[command(flatten)]
    pub limits: LimitArgs,
    #[command(flatten)]
    pub task: TaskArgs,
    #[command(flatten)]
    pub amount: AmountArgs,
    #[command(flatten)]
    pub additions: AdditionArgs,
    #[command(flatten)]
    pub remote: RemoteArgs,
    #[command(flatten)]
    pub tree: tree::Args,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
pub struct OutputArgs {
    /// The folder to write the pack to [default: codebale-out]
    #[arg(short, long, value_name = "DIR")]
    pub output: Option<PathBuf>,
    /// Write the chunks to standard output instead
    #[arg(long, conflicts_with = "output")]
    pub stdout: bool,
    /// Also copy all the chunks to the clipboard, over SSH too
    #[arg(long)]
    pub copy: bool,
    /// Also write an HTML page that shows where the tokens went
    #[arg(long, value_name = "FILE")]
    pub report: Option<PathBuf>,
    /// The chunks' notation [default: markdown]
    #[arg(long, visible_alias = "style", value_parser = one_of::<Format>(formats()))]
    pub format: Option<Format>,
    /// Put the source's own number before each line
    #[arg(long)]
    pub line_numbers: bool,
    /// Write nothing and exit with 1 if the pack would hold a match, or with `risky-calls` such a call; repeatable
    #[arg(long, value_name = "REGEX", allow_hyphen_values = true)]
    pub deny: Vec<String>,
    /// Pack again whenever a file changes
    #[arg(long, conflicts_with_all = ["stdout", "conversation"])]
    pub watch: bool,
    /// Write the summary to standard output as JSON
    #[arg(long, conflicts_with = "stdout")]
    pub json: bool,
    /// Print no summary
    #[arg(short, long)]
    pub quiet: bool,
}

#[derive(clap::Args)]
#[command(next_help_heading = "For a task")]
pub struct TaskArgs {
    /// Pack the definitions that this task, in plain words, needs
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub query: Option<String>,
    /// Read the query from a file, or from standard input with `-`
    #[arg(long, value_name = "FILE", conflicts_with = "query")]
    pub query_file: Option<PathBuf>,
    /// Pack this path or symbol, what uses it and what it uses; repeatable
    #[arg(long, value_name = "PATH|SYMBOL")]
    pub focus: Vec<String>,
    /// Pack the uncommitted changes, or those of --diff=main...HEAD, with the code around them
    #[arg(long, value_name = "REVS", num_args = 0..=1, require_equals = true, default_missing_value = "")]
    pub diff: Option<String>,
    /// The most tokens for all chunks together [default for a task: the token limit]
    #[arg(long, value_name = "N", value_parser = parse_count)]
    pub budget: Option<usize>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "How much")]
pub struct AmountArgs {
    /// Make one document of at most N tokens, in which the least important gives way first
    #[arg(long, value_name = "N", value_parser = parse_count, conflicts_with_all = ["max_tokens", "max_tools", "budget"])]
    pub fit: Option<usize>,
    /// The comments to keep; `none` still keeps directives [default: fresh]
    #[arg(long, value_name = "WHICH", value_parser = one_of::<Comments>(comment_modes()))]
    pub comments: Option<Comments>,
    /// The same as `--comments none`
    #[arg(long, conflicts_with = "comments")]
    pub remove_comments: bool,
    /// Also drop comments whose code has been changed in N or more commits since they were written
    #[arg(long, value_name = "N", value_parser = parse_count)]
    pub stale_after: Option<usize>,
    /// full (the default) or signatures; for some files only, as in 'tests/=signatures'; repeatable
    #[arg(long, value_name = "[GLOB=]DETAIL", value_parser = parse_detail_rule)]
    pub detail: Vec<DetailRule>,
    /// The same as `--detail signatures`
    #[arg(long, conflicts_with = "detail")]
    pub compress: bool,
    /// Fold the least important bodies until the pack is this share of its size, such as 0.6
    #[arg(long, value_name = "R", value_parser = parse_share)]
    pub keep_ratio: Option<f64>,
    /// Record what is sent in this file, and from then on send only what the model lacks
    #[arg(long, value_name = "FILE")]
    pub conversation: Option<PathBuf>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Beside the code, within the limits")]
pub struct AdditionArgs {
    /// Text for the top of every chunk
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub header: Option<String>,
    /// A question to put after the code; `show` and `feed` put it after each chunk
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub prompt: Option<String>,
    /// Read the prompt from a file, or from standard input with `-`
    #[arg(long, value_name = "FILE", conflicts_with = "prompt")]
    pub prompt_file: Option<PathBuf>,
    /// Tell the model how to write edits for `codebale apply`, and how to ask for more code
    #[arg(long)]
    pub edit: bool,
    /// Add the messages of the latest N commits
    #[arg(long, value_name = "N", value_parser = parse_commit_count)]
    pub commits: Option<u16>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "A remote repository")]
pub struct RemoteArgs {
    /// Pack a shallow clone of this git URL, or of OWNER/NAME on GitHub. A PATH is then a path in it
    #[arg(long, value_name = "URL", conflicts_with_all = ["watch", "stdin", "diff", "stale_after"])]
    pub remote: Option<String>,
    /// The branch, tag or commit to clone [default: the remote's HEAD]
    #[arg(long = "ref", value_name = "REF", alias = "remote-branch", requires = "remote")]
    pub revision: Option<String>,
}

impl Args {
    pub fn request(&self) -> Result<Request> {
        let request = Request {
            limits: self.limits.limits(),
            model: self.tree.model(),
            format: self.output.format.unwrap_or_default(),
            line_numbers: self.output.line_numbers,
            comments: self.amount.comments_to_keep(),
            stale_after: self.amount.stale_after,
            detail: self.amount.overall_detail(),
            detail_by_glob: self.amount.detail_by_pattern(),
            keep_ratio: self.amount.keep_ratio,
            task: self.task.task()?,
            budget: self.task.budget,
            header: self.additions.header.clone(),
            prompt: text_or_file(self.additions.prompt.as_deref(), self.additions.prompt_file.as_deref())?,
            edit: self.additions.edit,
            commits: self.additions.commits.unwrap_or(0).into(),
            // The index page is only in the folder, so chunks that are printed or copied must not rely on it.
            with_index: !self.output.stdout && !self.output.copy,
            ..Request::default()
        };
        match self.amount.fit {
            Some(tokens) => Ok(request.fitted_to(tokens)),
            None => Ok(request),
        }
    }

    /// The paths that the run writes, which are no part of the tree.
    pub fn written_paths(&self) -> Vec<PathBuf> {
        let paths = [self.output.folder(), self.output.report.as_deref(), self.amount.conversation.as_deref()];
        paths.into_iter().flatten().map(Path::to_owned).collect()
    }
}

impl OutputArgs {
    /// The folder to save the pack in, or `None` if it goes to standard output.
    pub fn folder(&self) -> Option<&Path> {
        if self.stdout {
            return None;
        }
        Some(self.output.as_deref().unwrap_or(Path::new(DEFAULT_FOLDER)))
    }
}

impl TaskArgs {
    fn task(&self) -> Result<Task> {
        let query = text_or_file(self.query.as_deref(), self.query_file.as_deref())?;
        Ok(Task { query, focus: self.focus.clone(), diff: self.diff.clone() })
    }
}

impl AmountArgs {
    fn comments_to_keep(&self) -> Comments {
        if self.remove_comments { Comments::None } else { self.comments.unwrap_or_default() }
    }

    /// The detail for the files that no pattern matches. The last rule without a pattern decides.
    fn overall_detail(&self) -> Detail {
        if self.compress {
            return Detail::Signatures;
        }
        match self.detail.iter().rfind(|rule| rule.pattern.is_none()) {
            Some(rule) => rule.detail,
            None => Detail::default(),
        }
    }

    fn detail_by_pattern(&self) -> Vec<(String, Detail)> {
        let mut by_pattern = Vec::new();
        for rule in &self.detail {
            if let Some(pattern) = &rule.pattern {
                by_pattern.push((pattern.clone(), rule.detail));
            }
        }
        by_pattern
    }
}

/// The value of a pair of flags such as `--prompt` and `--prompt-file`.
fn text_or_file(text: Option<&str>, file: Option<&Path>) -> Result<Option<String>> {
    match file {
        Some(file) => Ok(Some(read_text(file)?)),
        None => Ok(text.map(str::to_owned)),
    }
}
