//! Every setting: its key, its type, how it is read, and the field of `Args` that it goes to.
//!
//! To let the file set a flag, add the flag's name to a list of keys, and then a line each to [`Settings`],
//! [`Settings::set`] and a `merge_into_*` method. Everything else, such as `--no-KEY`, profiles and conflicts, follows
//! from the flag's own definition. A flag that is in neither list can only be typed, which is the safe default, since
//! the file may be a stranger's.
//!
//! A flag that `pack` lacks, such as one of `map` alone, goes in [`TREE_KEYS`], and in its command's arm of
//! [`Settings::merge_into`]. The file is checked against `pack`'s flags, so that check does not know whether such a
//! flag is repeatable or conflicts with another.
//!
//! The compiler does not check these steps: a key that `set` lacks panics when a file has it, and one that is not
//! merged does nothing. `docs/config.md` lists the keys too.
//!
//! A key may itself start with `no-`, as `no-cache` does. Its negation is then the name without it, `--cache`.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use super::entry::Entry;
use crate::base::tokens::{Encoding, Model};
use crate::cli::commands::pack;
use crate::cli::count::{parse_count, parse_tool_limit};
use crate::cli::flag_values::{self, DetailRule};
use crate::cli::limits::LimitArgs;
use crate::cli::{Command, tree};
use crate::input::source::encoding_for;
use crate::input::walk::SkipReason;
use crate::pack::request::{Comments, Format};

/// The keys for every command that reads a tree and has the flag.
pub const TREE_KEYS: [&str; 10] = [
    "include",
    "exclude",
    "keep",
    "source-encoding",
    "no-cache",
    "encoding",
    "model",
    "tokenizer",
    "max-tokens",
    "max-tools",
];

/// The keys for `pack` alone.
pub const PACK_KEYS: [&str; 21] = [
    "output",
    "stdout",
    "format",
    "line-numbers",
    "report",
    "quiet",
    "header",
    "prompt",
    "prompt-file",
    "edit",
    "commits",
    "comments",
    "stale-after",
    "detail",
    "keep-ratio",
    "query",
    "focus",
    "diff",
    "budget",
    "fit",
    "deny",
];

/// The skips that a file may turn off. The others keep credentials out, such as those in `.env`, in `.git/config` or in
/// an ignored file.
const HARMLESS_TO_KEEP: [&str; 9] =
    ["lock-file", "minified", "generated", "dependencies", "translation", "data", "snapshot", "vendored", "base64"];

/// The values of one table of the file. Each field means what the flag of the same name does.
#[derive(Default, PartialEq)]
pub struct Settings {
    /// The file that the values came from. It is no key.
    pub file: Option<PathBuf>,

    pub include: Vec<String>,
    pub exclude: Vec<String>,
    pub keep: Vec<SkipReason>,
    pub source_encoding: Option<&'static encoding_rs::Encoding>,
    pub no_cache: bool,
    pub encoding: Option<Encoding>,
    pub model: Option<Model>,
    pub tokenizer: Option<PathBuf>,
    pub max_tokens: Option<usize>,
    pub max_tools: Option<usize>,

    pub output: Option<PathBuf>,
    pub stdout: bool,
    pub format: Option<Format>,
    pub line_numbers: bool,
    pub report: Option<PathBuf>,
    pub quiet: bool,
    pub deny: Vec<String>,
    pub header: Option<String>,
    pub prompt: Option<String>,
    pub prompt_file: Option<PathBuf>,
    pub edit: bool,
    pub commits: Option<u16>,
    pub comments: Option<Comments>,
    pub stale_after: Option<usize>,
    pub detail: Vec<DetailRule>,
    pub keep_ratio: Option<f64>,
    pub query: Option<String>,
    pub focus: Vec<String>,
    pub diff: Option<String>,
    pub budget: Option<usize>,
    pub fit: Option<usize>,
}

impl Settings {
    /// Reads the entries of one table. Paths and patterns are still as the file spells them.
    pub fn deserialize(entries: &[Entry<'_>]) -> Result<Self> {
        let mut settings = Self::default();
        for entry in entries {
            if entry.has_value() {
                settings.set(entry).with_context(|| entry.place.clone())?;
            }
        }
        Ok(settings)
    }

    /// Reads a value with the same function as its flag does, so that both accept the same spellings.
    fn set(&mut self, entry: &Entry<'_>) -> Result<()> {
        match entry.key {
            "include" => self.include = entry.list()?,
            "exclude" => self.exclude = entry.list()?,
            "keep" => self.keep = harmless_skips(entry)?,
            "source-encoding" => self.source_encoding = Some(entry.parse(encoding_for)?),
            "no-cache" => self.no_cache = entry.switch()?,
            "encoding" => self.encoding = Some(entry.choice(&flag_values::encodings())?),
            "model" => self.model = Some(entry.parse(flag_values::parse_model)?),
            "tokenizer" => self.tokenizer = Some(entry.path()?),
            "max-tokens" => self.max_tokens = Some(entry.parse(parse_count)?),
            "max-tools" => self.max_tools = Some(entry.parse(parse_tool_limit)?),

            "output" => self.output = Some(entry.path()?),
            "stdout" => self.stdout = entry.switch()?,
            "format" => self.format = Some(entry.choice(&flag_values::formats())?),
            "line-numbers" => self.line_numbers = entry.switch()?,
            "report" => self.report = Some(entry.path()?),
            "quiet" => self.quiet = entry.switch()?,
            "deny" => self.deny = entry.list()?,
            "header" => self.header = Some(entry.text()?),
            "prompt" => self.prompt = Some(entry.text()?),
            "prompt-file" => self.prompt_file = Some(entry.path()?),
            "edit" => self.edit = entry.switch()?,
            "commits" => self.commits = Some(entry.parse(flag_values::parse_commit_count)?),
            "comments" => self.comments = Some(entry.choice(&flag_values::comment_modes())?),
            "stale-after" => self.stale_after = Some(entry.parse(parse_count)?),
            "detail" => self.detail = detail_rules(entry)?,
            "keep-ratio" => self.keep_ratio = Some(entry.parse(flag_values::parse_share)?),
            "query" => self.query = Some(entry.text()?),
            "focus" => self.focus = entry.list()?,
            "diff" => self.diff = Some(entry.optional_text()?),
            "budget" => self.budget = Some(entry.parse(parse_count)?),
            "fit" => self.fit = Some(entry.parse(parse_count)?),
            key => unreachable!("`{key}` is in a list of keys, so it must be read here"),
        }
        Ok(())
    }

    /// Adds these values to a command's flags, which win over them.
    pub fn merge_into(&self, command: &mut Command) {
        match command {
            Command::Pack(args) => {
                self.merge_into_tree(&mut args.tree);
                self.merge_into_limits(&mut args.limits);
                self.merge_into_pack(args);
            }
            Command::Audit(args) => {
                self.merge_into_tree(&mut args.tree);
                self.merge_into_limits(&mut args.limits);
            }
            Command::Bench(args) => {
                self.merge_into_tree(&mut args.tree);
                self.merge_into_limits(&mut args.limits);
            }
            Command::Graph(args) => {
                self.merge_into_tree(&mut args.tree);
                self.merge_into_limits(&mut args.limits);
            }
            Command::Map(args) => self.merge_into_tree(&mut args.tree),
            Command::Read(args) => self.merge_into_tree(&mut args.tree),
            Command::Apply(args) => self.merge_into_tree(&mut args.tree),
            Command::Uses(args) => self.merge_into_tree(&mut args.tree),
            Command::Search(args) => self.merge_into_tree(&mut args.tree),
            Command::Mcp(args) => {
                self.merge_into_tree(&mut args.tree);
                fill(&mut args.max_tools, &self.max_tools);
            }
            Command::Show(args) => fill(&mut args.from, &self.output),
            Command::Feed(args) => fill(&mut args.from, &self.output),
            Command::Verify(args) => fill(&mut args.from, &self.output),
            // These have no flags that a file can set.
            Command::Hook(_) | Command::Init(_) | Command::Cache(_) | Command::Completions(_) | Command::Man => {}
        }
    }

    fn merge_into_tree(&self, tree: &mut tree::Args) {
        fill(&mut tree.config, &self.file);
        prepend(&mut tree.include, &self.include);
        prepend(&mut tree.exclude, &self.exclude);
        prepend(&mut tree.standing, &self.include);
        prepend(&mut tree.standing, &self.exclude);
        prepend(&mut tree.keep, &self.keep);
        fill(&mut tree.source_encoding, &self.source_encoding);
        tree.no_cache |= self.no_cache;
        fill(&mut tree.encoding, &self.encoding);
        fill(&mut tree.model, &self.model);
        fill(&mut tree.tokenizer, &self.tokenizer);
    }

    fn merge_into_limits(&self, limits: &mut LimitArgs) {
        fill(&mut limits.max_tokens, &self.max_tokens);
        fill(&mut limits.max_tools, &self.max_tools);
    }

    fn merge_into_pack(&self, args: &mut pack::Args) {
        fill(&mut args.output.output, &self.output);
        args.output.stdout |= self.stdout;
        fill(&mut args.output.format, &self.format);
        args.output.line_numbers |= self.line_numbers;
        fill(&mut args.output.report, &self.report);
        args.output.quiet |= self.quiet;
        prepend(&mut args.output.deny, &self.deny);

        fill(&mut args.additions.header, &self.header);
        fill(&mut args.additions.prompt, &self.prompt);
        fill(&mut args.additions.prompt_file, &self.prompt_file);
        args.additions.edit |= self.edit;
        fill(&mut args.additions.commits, &self.commits);

        fill(&mut args.amount.fit, &self.fit);
        fill(&mut args.amount.comments, &self.comments);
        fill(&mut args.amount.stale_after, &self.stale_after);
        prepend(&mut args.amount.detail, &self.detail);
        fill(&mut args.amount.keep_ratio, &self.keep_ratio);

        fill(&mut args.task.query, &self.query);
        prepend(&mut args.task.focus, &self.focus);
        fill(&mut args.task.diff, &self.diff);
        fill(&mut args.task.budget, &self.budget);
    }
}

/// Gives a flag the file's value if it has none.
fn fill<T: Clone>(flag: &mut Option<T>, setting: &Option<T>) {
    if flag.is_none() {
        flag.clone_from(setting);
    }
}

/// Puts the file's items before those of a higher layer, because in a list of patterns the last match decides.
fn prepend<T: Clone>(flag: &mut Vec<T>, setting: &[T]) {
    flag.splice(..0, setting.iter().cloned());
}

/// Reads `keep`. As on the command line, one item may hold several names with commas between them.
fn harmless_skips(entry: &Entry<'_>) -> Result<Vec<SkipReason>> {
    let mut reasons = Vec::new();
    for names in entry.list()? {
        for name in names.split(',') {
            reasons.push(entry.parse_item(name, flag_values::parse_skip_reason)?);
            ensure!(HARMLESS_TO_KEEP.contains(&name), "a file cannot turn this skip off; type --keep {name} to do so");
        }
    }
    Ok(reasons)
}

fn detail_rules(entry: &Entry<'_>) -> Result<Vec<DetailRule>> {
    let mut rules = Vec::new();
    for rule in entry.list_or_table()? {
        rules.push(entry.parse_item(&rule, flag_values::parse_detail_rule)?);
    }
    Ok(rules)
}
