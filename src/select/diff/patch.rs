//! The text of a patch without its secrets, and the lines of each of its parts.

use super::changes::Change;
use crate::outline::Span;
use crate::source::{self, Reading, Redaction, Source};

#[derive(Default)]
pub(super) struct Patch {
    pub source: Source,
    pub headers: Vec<Span>,
    pub hunks: Vec<Span>,
    /// The hunks of files that were deleted.
    pub deletions: Vec<Span>,
    lines: u32,
}

impl Patch {
    /// `body` is the change's hunks, or a line in their place.
    pub fn push(&mut self, change: &Change, body: &str, reading: &Reading) {
        let (body, redactions) = if reading.keep_secrets {
            (body.to_owned(), Vec::new())
        } else {
            source::redact(&change.path, body.to_owned())
        };
        let first = self.lines + change.header.lines().count() as u32;
        let end = first + body.lines().count() as u32;
        let starts = (first..).zip(body.lines()).filter(|(_, row)| row.starts_with("@@")).map(|(line, _)| line);
        let bounds: Vec<u32> = starts.chain([end]).collect();
        self.headers.push(Span::new(self.lines, bounds[0]));
        let hunks = if change.is_deleted { &mut self.deletions } else { &mut self.hunks };
        hunks.extend(bounds.windows(2).map(|bounds| Span::new(bounds[0], bounds[1])));

        self.source
            .redactions
            .extend(redactions.into_iter().map(|found| Redaction { line: found.line + first, ..found }));
        self.source.lossy |= change.lossy && bounds.len() > 1;
        self.source.text.extend([change.header.as_str(), &body]);
        self.lines = end;
    }
}
