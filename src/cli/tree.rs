//! The flags of every command that reads a tree: which files, how to read them, and how to count.

use std::io::{self, Read};
use std::path::PathBuf;

use anyhow::{Result, ensure};
use codebale::source::{Reading, encoding_for};
use codebale::walk::{Scope, SkipReason};
use codebale::{Encoding, Index, Model, Options};

use super::terminal;

#[derive(clap::Args, Clone, Default)]
#[group(id = "tree")]
#[command(next_help_heading = "Which files")]
pub struct Args {
    /// Take only the files that match, in gitignore syntax; repeatable
    #[arg(long, value_name = "GLOB")]
    pub include: Vec<String>,
    /// Leave out the files that match, in gitignore syntax; repeatable
    #[arg(long, value_name = "GLOB")]
    pub exclude: Vec<String>,
    /// Turn a built-in skip off, such as lock-file, generated or minified; repeatable
    #[arg(long, value_name = "REASON", value_delimiter = ',')]
    pub keep: Vec<SkipReason>,
    /// Read the paths from standard input, one a line or parted by NULs
    #[arg(long)]
    pub stdin: bool,
    /// The encoding of the files that are not UTF-8, such as latin1, gbk or shift_jis
    #[arg(long, value_name = "LABEL")]
    pub source_encoding: Option<String>,
    /// Leave secrets in the text; the cache is then not used
    #[arg(long)]
    pub no_redact: bool,
    /// Neither read nor write the cache
    #[arg(long)]
    pub no_cache: bool,
    /// Count tokens with o200k_base (the default) or cl100k_base
    #[arg(long, value_name = "NAME", help_heading = "Counting")]
    pub encoding: Option<Encoding>,
    /// Count for this model. Counts for Claude are estimates, with a safety factor
    #[arg(long, value_name = "NAME", help_heading = "Counting")]
    pub model: Option<Model>,
}

impl Args {
    pub fn options(&self, mut paths: Vec<PathBuf>) -> Result<Options> {
        if self.stdin {
            let mut list = Vec::new();
            io::stdin().read_to_end(&mut list)?;
            paths.extend(Scope::paths_in(&list));
            ensure!(!paths.is_empty(), "--stdin got no paths");
        }
        if let Some((model, encoding)) = self.model.as_ref().zip(self.encoding) {
            ensure!(model.encoding == encoding, "{} is counted with {}, not {encoding}", model.name, model.encoding);
        }
        // A file that standard output is going to is no part of the tree.
        let own = std::fs::canonicalize("/dev/stdout").into_iter().filter(|path| path.is_file()).collect();
        let (include, exclude, keep) = (self.include.clone(), self.exclude.clone(), self.keep.clone());
        Ok(Options {
            reading: Reading {
                encoding: self.source_encoding.as_deref().map(encoding_for).transpose()?,
                keep_secrets: self.no_redact,
                keep: keep.clone(),
            },
            scope: Scope { paths, listed: self.stdin, include, exclude, keep, own },
            encoding: self.encoding.or(self.model.as_ref().map(|model| model.encoding)).unwrap_or_default(),
            cache: codebale::default_cache_dir().filter(|_| !self.no_cache),
            progress: terminal::progress("Parsing"),
        })
    }

    pub fn index(&self, path: Option<PathBuf>) -> Result<&'static mut Index> {
        open(self.options(path.into_iter().collect())?)
    }
}

/// The index lives until the process ends, which frees it far faster than dropping it would.
pub fn open(options: Options) -> Result<&'static mut Index> {
    let index = Box::leak(Box::new(Index::new(options)?));
    terminal::warn_all(index.warnings());
    Ok(index)
}
