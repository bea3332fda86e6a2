//! Puts the library's errors and warnings into the words of the command line.
//!
//! The library says only what is wrong, since it does not know who calls it. This file names the flag that is meant,
//! and says what to type next.

use crate::base::error::{Error, GitFeature, Limit, Output};
use crate::base::warning::Warning;
use crate::input::walk::SkipReason;

const MOST_LOSSY_FILES_APART: usize = 2;
const MOST_LOSSY_FILES_NAMED: usize = 12;

/// The message for an error and each of its causes.
pub fn error_chain(error: &anyhow::Error) -> String {
    let mut messages = Vec::new();
    for cause in error.chain() {
        match cause.downcast_ref::<Error>() {
            Some(library_error) => messages.push(self::error(library_error)),
            None => messages.push(cause.to_string()),
        }
    }
    messages.join(": ")
}

pub fn error(error: &Error) -> String {
    match error {
        Error::Changed(_) | Error::ChangedUnderReply(_) => format!("{error}; run the command again"),
        Error::PathIsPattern(_) => format!("{error}; to pack what matches a pattern, use --include"),
        Error::NotKeepable { .. } => {
            format!("{error}; --keep takes {}", SkipReason::KEEPABLE.map(|reason| reason.to_string()).join(", "))
        }
        Error::NoFiles { causes, keepable, warnings } => no_files(causes, keepable.as_deref(), warnings),
        Error::UnknownModel(_) => format!("{error}, or choose with --encoding or --tokenizer"),
        Error::LimitTooSmall { limit, given, smallest } => {
            let flag = limit_flag(*limit);
            format!("{flag} {given} leaves no room for a chunk's frame; the smallest that works is {smallest}")
        }
        Error::LimitsTooSmall { given_tokens, given_budget, smallest_tokens, smallest_budget } => format!(
            "--max-tokens {given_tokens} and --budget {given_budget} leave no room for a chunk's frame; \
             the smallest that work are --budget {smallest_budget} and --max-tokens {smallest_tokens}"
        ),
        Error::NoMatch => format!("{error}; try other words, or `codebale map`"),
        Error::UnknownTarget { suggestions, .. } if suggestions.is_empty() => format!("{error}; try `codebale search`"),
        Error::UnknownTarget { suggestions, .. } => format!("{error}; did you mean {}?", suggestions.join(", ")),
        Error::NeedsRepository { feature, cause } => match feature {
            GitFeature::Diff => format!("--diff needs a git repository; {cause}"),
            GitFeature::OutdatedComments => format!("--stale-after needs a git repository; {cause}"),
            GitFeature::Commits => format!("--commits needs a git repository with commits; {cause}"),
        },
        Error::NoChanges(_) => format!("{error}; --diff=HEAD~1 is the last commit, and --diff=BASE...HEAD a branch"),
        Error::NoCommits => "--commits found no commit that touches the packed folder".to_owned(),
        Error::PartlyApplied => format!("{error}; run `codebale apply --undo` first"),
        Error::NoPack(_) => format!("{error}; run `codebale pack` first"),
        Error::UnfinishedPack(_) | Error::DamagedChunk { .. } => format!("{error}; run `codebale pack` again"),
        Error::NotOurs { output: Output::Pack, .. } => format!("{error}; choose another folder"),
        Error::NotOurs { output: Output::Report, path } => {
            format!("{} is not a report that codebale wrote, and is left alone; choose another name", path.display())
        }
        Error::NotOurs { output: Output::Replies, path } => {
            format!("{} was not made by codebale, and is left alone; move it away", path.display())
        }
        _ => error.to_string(),
    }
}

fn no_files(causes: &str, keepable: Option<&str>, warnings: &[Warning]) -> String {
    let mut clauses = vec![causes.to_owned()];
    if let Some(reason) = keepable {
        clauses.push(format!("--keep {reason} turns that skip off"));
    }
    clauses.extend(warnings.iter().map(warning));
    clauses.join("; ")
}

fn limit_flag(limit: Limit) -> &'static str {
    match limit {
        Limit::Tokens => "--max-tokens",
        Limit::Tools => "--max-tools",
        Limit::Budget => "--budget",
    }
}

/// A message for each warning, except that many files which did not decode share one. They mostly have one cause.
pub fn warnings(all: &[Warning]) -> Vec<String> {
    let mut lossy_paths = Vec::new();
    let mut messages = Vec::new();
    for one in all {
        match one {
            Warning::DecodedLossily { path } => lossy_paths.push(path.as_str()),
            _ => messages.push(warning(one)),
        }
    }
    if lossy_paths.len() <= MOST_LOSSY_FILES_APART {
        return all.iter().map(warning).collect();
    }
    messages.push(format!(
        "{} files did not decode cleanly, and have U+FFFD for the bad bytes; name their encoding with --source-encoding: {}",
        lossy_paths.len(),
        lossy_paths[..lossy_paths.len().min(MOST_LOSSY_FILES_NAMED)].join(", ")
    ));
    messages
}

pub fn warning(warning: &Warning) -> String {
    match warning {
        Warning::PatternMatchesNothing { is_include, pattern } => {
            let flag = if *is_include { "--include" } else { "--exclude" };
            unmatched_pattern(flag, pattern)
        }
        Warning::DecodedLossily { .. } => format!("{warning}; name its encoding with --source-encoding"),
        Warning::RatioNotMet { asked, smallest } => {
            format!("--keep-ratio {asked} cannot be met without dropping definitions; the smallest ratio is {smallest}")
        }
        _ => warning.to_string(),
    }
}

fn unmatched_pattern(flag: &str, pattern: &str) -> String {
    let looks_like_a_list = pattern.contains(',') && !pattern.contains('{');
    let advice = if looks_like_a_list {
        format!("give {flag} once for each pattern")
    } else {
        "patterns are in gitignore syntax, relative to the packed folder".to_owned()
    };
    format!("{flag} {} matches nothing; {advice}", pattern.escape_debug())
}
