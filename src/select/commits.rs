//! The messages of the latest commits, as one more file.

use std::sync::Arc;

use super::{Excerpt, Form, Selection, Want, Wishlist};
use crate::index::{File, Index};
use crate::outline::Span;
use crate::source::{self, Source};
use crate::{Error, Request, Result, git};

/// The name of the part that holds the messages.
const LOG: &str = "recent-commits.log";
/// Under a budget the messages give way to the code once they have taken this much of it.
const BUDGET_PERCENT: usize = 20;

impl Selection {
    pub fn add_commits(&mut self, index: &Index, request: &Request) -> Result<()> {
        self.excerpts.extend(log(index, request.commits)?.map(|log| Excerpt::whole(None, Arc::new(log))));
        Ok(())
    }
}

impl Wishlist {
    pub fn with_commits(mut self, index: &Index, request: &Request) -> Result<Self> {
        let Some(log) = log(index, request.commits)? else { return Ok(self) };
        let share = request.counted(request.budget.unwrap_or(request.limits.tokens)) * BUDGET_PERCENT / 100;
        let all = log.outline().lines();
        let first = (1..=all.end).take_while(|&end| log.outline().tokens(Span::new(0, end)) as usize <= share).last();
        let log = self.attach(index, log);
        self.wants.splice(..0, first.map(|end| Want::lines(log, Span::new(0, end), Form::Whole)));
        self.wants.push(Want::lines(log, all, Form::Head));
        Ok(self)
    }
}

/// Newest first, and only those that touch the packed folder. Authors are left out: a model has no use for them.
fn log(index: &Index, commits: usize) -> Result<Option<File>> {
    if commits == 0 {
        return Ok(None);
    }
    let count = format!("--max-count={commits}");
    let form = ["--format=commit %h, %as%n%B", "--abbrev=10", "--encoding=UTF-8", "--no-follow"];
    let log = git::output(index.root(), [&["log", &count], &form[..], &["--", "."]].concat())
        .map_err(|error| Error::Invalid(format!("--commits needs a git repository with commits; {error}")))?;
    let text = String::from_utf8_lossy(&log).replace('\r', "");
    if text.is_empty() {
        return Err(Error::Invalid("--commits found no commit that touches the packed folder".to_owned()));
    }
    let text = format!("{}\n", text.trim_end());
    let (text, redactions) =
        if index.options.reading.keep_secrets { (text, Vec::new()) } else { source::redact(LOG, text) };
    Ok(Some(File::from_source(LOG, Source { text, redactions, ..Source::default() }, index.encoding())))
}
