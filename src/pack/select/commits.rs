//! The messages of the latest commits, which a pack shows as one more file.

use super::command::Command;
use super::regions::first_lines_within;
use super::shortfall::RequiredLines;
use super::{Candidate, CandidateList, Extent};
use crate::base::error::{Error, GitFeature, Result};
use crate::git;
use crate::index::{IndexedFile, TreeIndex};
use crate::input::source::{self, Source};
use crate::pack::request::Request;

/// The name of the part that holds the messages.
const LOG_NAME: &str = "recent-commits.log";
/// Under a budget, the messages give way to the code once they have taken this share of it.
const BUDGET_PERCENT: usize = 20;

/// Puts the newest messages before all the code, up to their share of the budget, and the rest after it.
pub(super) fn add_candidates(list: &mut CandidateList, index: &TreeIndex, request: &Request) -> Result<()> {
    let log = log_file(index, request.commits)?;
    let budget = request.counted(request.budget.unwrap_or(request.limits.tokens));
    let share = budget * BUDGET_PERCENT / 100;
    let all_lines = log.outline().lines();
    let newest_lines = first_lines_within(log.outline(), all_lines, share as u32);

    let id = list.attach(index, log);
    if !newest_lines.is_empty() {
        list.candidates.insert(0, Candidate::of_lines(id, newest_lines, Extent::Whole));
    }
    let all = Candidate::of_lines(id, all_lines, Extent::WholeOrFirstLines);
    list.candidates.push(all);
    let command = Command::log(index, request.commits);
    list.required.push(RequiredLines { what: format!("lines of {LOG_NAME}"), lines: vec![all], command });
    Ok(())
}

/// The messages of the latest `count` commits that touch the packed folder, newest first.
pub(super) fn log_file(index: &TreeIndex, count: usize) -> Result<IndexedFile> {
    let messages = git::messages(index.root(), count)
        .map_err(|error| Error::NeedsRepository { feature: GitFeature::Commits, cause: error.to_string() })?;
    if messages.is_empty() {
        return Err(Error::NoCommits);
    }
    Ok(IndexedFile::from_source(LOG_NAME, redacted_messages(index, messages), index.encoding()))
}

/// Commit messages without their secrets, unless the index keeps those of the files.
pub(super) fn redacted_messages(index: &TreeIndex, text: String) -> Source {
    if index.options.reading.keep_secrets {
        return Source { text, ..Source::default() };
    }
    let (text, redactions) = source::redact(LOG_NAME, text);
    Source { text, redactions, ..Source::default() }
}
