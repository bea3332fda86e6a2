//! Why a reply cannot be applied, in words that can be pasted back to the model.

use crate::base::error::Error;
use crate::base::span::LineSpan;
use crate::base::text::{Text, printable};
use crate::input::source;
use crate::pack::render::fence;

/// How a refusal starts. One that is given back as a reply is known by this.
pub(super) const OPENING: &str = "The reply was not applied, and no file was changed.";
const CLOSING: &str =
    "Send the whole reply again with this put right. To see more code first, write `*** Read: PATH:10-40`.";

/// A refusal tells of at most this many faults.
pub(super) const MOST_FAULTS: usize = 5;
const MOST_QUOTED_LINES: u32 = 30;
/// A longer line is cut after this many bytes.
const LONGEST_QUOTED_LINE: usize = 300;

/// One thing that is wrong with a reply.
pub(super) struct Fault {
    path: Option<String>,
    message: String,
    quotes: Vec<Quote>,
}

/// Some lines of a file, without their secrets.
struct Quote {
    lines: LineSpan,
    code: String,
}

impl Fault {
    pub fn new(message: impl Into<String>) -> Self {
        Self { path: None, message: message.into(), quotes: Vec::new() }
    }

    pub fn in_file(mut self, path: &str) -> Self {
        self.path.get_or_insert_with(|| path.to_owned());
        self
    }

    /// Shows the first of these lines, and this many on each side of them. `text` must be redacted.
    pub fn quoting(mut self, text: &Text, lines: LineSpan, around: u32) -> Self {
        let start = lines.start.saturating_sub(around);
        let end = (lines.end + around).min(text.line_count()).min(start + MOST_QUOTED_LINES);
        if start < end {
            let code = (start..end).map(|line| shortened(text.line(line)) + "\n").collect();
            self.quotes.push(Quote { lines: LineSpan::new(start, end), code });
        }
        self
    }

    fn write(&self, out: &mut String) {
        if let Some(path) = &self.path {
            out.extend([&shortened(path), ": "]);
        }
        out.extend([&printable(&self.message), "\n\n"]);
        for Quote { lines, code } in &self.quotes {
            let [first, last] = lines.numbers();
            let fence = fence(&[code]);
            out.push_str(&format!("Lines {first}-{last} are:\n{fence}\n{code}{fence}\n\n"));
        }
    }
}

/// A line as it can be quoted in a message.
pub(super) fn shortened(line: &str) -> String {
    let kept = &line[..line.floor_char_boundary(LONGEST_QUOTED_LINE)];
    if kept.len() < line.len() { format!("{} …", printable(kept)) } else { printable(kept).into_owned() }
}

pub(super) fn refusal(faults: &[Fault]) -> Error {
    let mut message = format!("{OPENING}\n\n");
    for fault in faults {
        fault.write(&mut message);
    }
    // The files' lines are redacted already, but a message also quotes the reply.
    let (message, _) = source::redact("", message + CLOSING);
    Error::ReplyRefused(message)
}
