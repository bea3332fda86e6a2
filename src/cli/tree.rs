//! The flags of every command that reads a tree: which files, how to read them, and how to count. This is where they
//! become the library's [`Options`], and where the tree's index is opened.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::flag_values::{encodings, one_of, parse_model, parse_skip_reason};
use super::terminal;
use crate::base::error::Error;
use crate::base::tokens::{Encoding, Model, Tokenizer};
use crate::index::cache::default_cache_dir;
use crate::index::{Expected, Options, TreeIndex};
use crate::input::source::{Reading, encoding_for};
use crate::input::walk::{Scope, SkipReason, split_patterns};

// The group's id lets a flag such as `search --tools` conflict with all of these at once.
#[derive(clap::Args, Clone, Default)]
#[group(id = "tree")]
#[command(next_help_heading = "Which files")]
pub struct Args {
    /// Take only the files that match, in gitignore syntax; repeatable, or with commas between patterns
    #[arg(long, value_name = "GLOB")]
    pub include: Vec<String>,
    /// Leave out the files that match, in gitignore syntax; repeatable
    #[arg(long, value_name = "GLOB")]
    pub exclude: Vec<String>,
    /// The same as --exclude, but with commas between patterns
    #[arg(long, value_name = "GLOBS")]
    pub ignore: Vec<String>,
    /// Those patterns of `include` and `exclude` that came from the file of settings. It is no flag.
    #[arg(skip)]
    pub standing: Vec<String>,
    /// Turn a built-in skip off, such as lock-file, generated, translation or data; repeatable
    #[arg(long, value_name = "REASON", value_delimiter = ',', value_parser = parse_skip_reason)]
    pub keep: Vec<SkipReason>,
    /// Read the paths from standard input, one a line or parted by NULs
    #[arg(long)]
    pub stdin: bool,
    /// The encoding of the files that are not UTF-8, such as latin1, gbk or shift_jis
    #[arg(long, value_name = "LABEL", value_parser = encoding_for)]
    pub source_encoding: Option<&'static encoding_rs::Encoding>,
    /// Leave secrets in the text; the cache is then not used
    #[arg(long)]
    pub no_redact: bool,
    /// Neither read nor write the cache
    #[arg(long)]
    pub no_cache: bool,
    /// What to count tokens with [default: o200k_base]
    #[arg(long, value_name = "NAME", value_parser = one_of::<Encoding>(encodings()), help_heading = "Counting")]
    pub encoding: Option<Encoding>,
    /// Count for this model. Counts for all but OpenAI's are estimates, with a safety factor
    #[arg(long, value_name = "NAME", value_parser = parse_model, help_heading = "Counting")]
    pub model: Option<Model>,
    /// Count exactly with a model's own tokenizer.json, in Hugging Face's format
    #[arg(long, value_name = "FILE", conflicts_with = "encoding", help_heading = "Counting")]
    pub tokenizer: Option<PathBuf>,
    /// Also apply this profile's settings
    #[arg(long, value_name = "NAME", help_heading = "Settings")]
    pub profile: Option<String>,
    /// Read the settings from this file [default: the tree's codebale.toml]
    #[arg(long, value_name = "FILE", help_heading = "Settings")]
    pub config: Option<PathBuf>,
    /// Read no settings from a file
    #[arg(long, conflicts_with_all = ["config", "profile"], help_heading = "Settings")]
    pub no_config: bool,
}

impl Args {
    /// The options for these paths. With no paths, the tree is the current folder.
    pub fn options(&self, paths: Vec<PathBuf>) -> Result<Options> {
        let paths = self.with_paths_from_stdin(paths)?;
        let encoding = self.counting_encoding()?;
        Ok(Options {
            scope: self.scope(paths)?,
            reading: Reading { encoding: self.source_encoding, keep_secrets: self.no_redact, keep: self.keep.clone() },
            encoding,
            cache: if self.no_cache { None } else { default_cache_dir() },
            progress: terminal::progress("Indexing"),
        })
    }

    /// The options for a command that takes at most one path.
    pub fn options_for_path(&self, path: Option<&Path>) -> Result<Options> {
        match path {
            Some(path) => self.options(vec![path.to_owned()]),
            None => self.options(Vec::new()),
        }
    }

    /// The model to estimate for. With its tokenizer at hand, there is nothing to estimate.
    pub fn model(&self) -> Option<Model> {
        if self.tokenizer.is_some() { None } else { self.model.clone() }
    }

    fn with_paths_from_stdin(&self, mut paths: Vec<PathBuf>) -> Result<Vec<PathBuf>> {
        if self.stdin {
            let mut list = Vec::new();
            io::stdin().read_to_end(&mut list)?;
            paths.extend(Scope::paths_in(&list));
            ensure!(!paths.is_empty(), "--stdin got no paths");
        }
        Ok(paths)
    }

    /// Chooses the encoding, which `--model` and `--encoding` both name. The library checks a request's model against
    /// the index, but `search`, `graph` and `audit --mcp` make no such request, so a contradiction is refused here.
    fn counting_encoding(&self) -> Result<Encoding, Error> {
        if let Some(file) = &self.tokenizer {
            return Ok(Encoding::File(Tokenizer::open(file)?));
        }
        match (&self.model, self.encoding) {
            (Some(model), Some(given)) if model.encoding != given => Err(Error::WrongEncoding {
                model: model.name.clone(),
                needed: model.encoding.to_string(),
                given: given.to_string(),
            }),
            (Some(model), _) => Ok(model.encoding),
            (None, given) => Ok(given.unwrap_or_default()),
        }
    }

    fn scope(&self, paths: Vec<PathBuf>) -> Result<Scope> {
        let mut scope = Scope {
            paths,
            listed: self.stdin,
            exclude: self.exclude.clone(),
            standing: self.standing.clone(),
            keep: self.keep.clone(),
            own: redirected_outputs(),
            ..Scope::default()
        };
        if self.include.is_empty() && self.ignore.is_empty() {
            return Ok(scope);
        }

        // Splitting at commas needs the root, since `a,b.txt` stays one pattern if a file of that name exists.
        let root = scope.root()?;
        scope.include = split_at_commas(&self.include, &root);
        // The walk takes a pattern for a typed one unless `standing` has the very same text, and a typed one can bring
        // in a secret file. So if the settings include `src,.env`, then `src` and `.env` must each be in `standing`.
        scope.standing.extend(split_at_commas(&self.standing, &root));
        for pattern in split_at_commas(&self.ignore, &root) {
            let pattern = pattern.trim();
            if !pattern.is_empty() {
                scope.exclude.push(pattern.to_owned());
            }
        }
        Ok(scope)
    }
}

fn split_at_commas(lists: &[String], root: &Path) -> Vec<String> {
    lists.iter().flat_map(|list| split_patterns(list, root)).collect()
}

/// The files that standard output and standard error are going to, as in `codebale pack --stdout > pack.md`. They are
/// no part of the tree.
fn redirected_outputs() -> Vec<PathBuf> {
    let mut files = Vec::new();
    for stream in ["/dev/stdout", "/dev/stderr"] {
        if let Ok(path) = std::fs::canonicalize(stream)
            && path.is_file()
        {
            files.push(path);
        }
    }
    files
}

/// Opens the index, and prints the warnings of the walk. Those about what files hold are left to the command, which
/// knows which files it shows.
///
/// The index is never dropped, since the end of the process frees it far faster.
pub fn open(options: Options, expected: Expected) -> Result<&'static mut TreeIndex> {
    let index = Box::leak(Box::new(TreeIndex::new(options, expected)?));
    terminal::warn_of(index.listing_warnings());
    Ok(index)
}

/// As [`open`], for a command that parses every file. It prints every warning.
pub fn open_and_parse(options: Options) -> Result<&'static mut TreeIndex> {
    let index = open(options, Expected::WholeTree)?;
    index.retrying_if_files_change(TreeIndex::load_all_outlines)?;
    terminal::warn_of(&index.file_warnings(index.files_without_generated_bulk()));
    Ok(index)
}
