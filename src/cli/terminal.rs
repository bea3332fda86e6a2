//! Writes to the terminal. Content goes to standard output, so that it can be piped. Messages and progress go to
//! standard error.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use anstyle::AnsiColor;
use indicatif::{ProgressBar, ProgressStyle};

use super::wording;
use crate::base::text::printable;
use crate::base::warning::Warning;
use crate::index::Progress;

/// Work that takes less time than this shows no progress bar.
const PROGRESS_DELAY: Duration = Duration::from_secs(1);
const PROGRESS_TEMPLATE: &str = "{msg} {bar:30} {human_pos} of {human_len}";

/// Of a longer list of warnings, the rest are only counted.
const MOST_WARNINGS: usize = 12;

pub fn error(message: impl Display) {
    write_labelled(AnsiColor::Red, "error:", message);
}

pub fn warn(message: impl Display) {
    write_labelled(AnsiColor::Yellow, "warning:", message);
}

/// Prints warnings of the library, with the command line's hints.
pub fn warn_of(warnings: &[Warning]) {
    warn_all(&wording::warnings(warnings));
}

/// Prints the first few messages as warnings, and counts the rest.
pub fn warn_all(messages: &[String]) {
    for message in messages.iter().take(MOST_WARNINGS) {
        warn(message);
    }
    if messages.len() > MOST_WARNINGS {
        warn(format_args!("and {} more", messages.len() - MOST_WARNINGS));
    }
}

/// Prints a line of a summary. The label is its first word, which says what the line is about.
pub fn status(label: &str, message: impl Display) {
    write_labelled(AnsiColor::Green, label, message);
}

fn write_labelled(colour: AnsiColor, label: &str, message: impl Display) {
    // A message may hold file names, whose control characters must not reach the terminal.
    let message = message.to_string();
    let lines: Vec<_> = message.lines().map(printable).collect();
    let style = colour.on_default().bold();
    let text = format!("{style}{label}{style:#} {}\n", lines.join("\n  "));
    // If standard error cannot be written to, there is nowhere to say so.
    let _ = anstream::stderr().write_all(text.as_bytes());
}

/// Writes content to standard output. Unlike `print!`, it does not panic on a closed pipe.
pub fn print(text: &str) -> io::Result<()> {
    let mut out = io::stdout().lock();
    out.write_all(text.as_bytes())?;
    out.flush()
}

pub fn print_json(value: &impl serde::Serialize) -> anyhow::Result<()> {
    let json = serde_json::to_string_pretty(value)?;
    Ok(print(&(json + "\n"))?)
}

/// A callback that draws a progress bar, if standard error is a terminal.
pub fn progress(verb: &'static str) -> Option<Progress> {
    if !io::stderr().is_terminal() {
        return None;
    }
    let bar = DelayedBar { verb, started: Instant::now(), bar: OnceLock::new() };
    Some(Arc::new(move |done, total| bar.update(done, total)))
}

/// A progress bar that appears only once the work has taken [`PROGRESS_DELAY`].
struct DelayedBar {
    verb: &'static str,
    started: Instant,
    bar: OnceLock<ProgressBar>,
}

impl DelayedBar {
    fn update(&self, done: usize, total: usize) {
        if self.started.elapsed() < PROGRESS_DELAY {
            return;
        }
        if done != total {
            self.bar.get_or_init(|| self.new_bar(total)).set_position(done as u64);
        } else if let Some(bar) = self.bar.get() {
            bar.finish_and_clear();
        }
    }

    fn new_bar(&self, total: usize) -> ProgressBar {
        let style = ProgressStyle::with_template(PROGRESS_TEMPLATE).expect("the template is valid");
        ProgressBar::new(total as u64).with_style(style).with_message(self.verb)
    }
}

/// A number with commas between its thousands, such as `1,204`.
pub fn number(count: usize) -> String {
    indicatif::HumanCount(count as u64).to_string()
}

/// A number with its noun, such as `1 file` or `1,204 files`.
pub fn counted(count: usize, noun: &str) -> String {
    crate::base::text::counted(number(count), noun)
}
