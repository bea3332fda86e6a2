//! Outlines the languages whose dialects defeat a full grammar: SQL, and CSS with SCSS.
//!
//! A *scanner* splits a text into tokens, divides those into statements, and reads only the start of each. What it does
//! not know it passes over, so a statement in an unknown dialect costs nothing. It tells a `recorder` what it finds.

#![cfg_attr(not(all(feature = "css", feature = "sql")), allow(dead_code))]

#[cfg(feature = "css")]
pub(super) mod css;
mod recorder;
#[cfg(feature = "sql")]
pub(super) mod sql;

use self::recorder::Recorder;
use super::{Language, Outline};
use crate::base::text::Text;

/// The key of the fact that an SQL statement renames something. It has the old name, a newline and the new name, and is
/// on the line of the new one.
pub(crate) const RENAMING: &str = "renaming";
/// The key of the fact that says whether the SQL below it applies a migration (`up`) or undoes it (`down`).
pub(crate) const DIRECTION: &str = "direction";

pub(super) type ScannerFn = for<'a> fn(&'a Text, &mut Recorder<'a>);

/// A token of a scanner that has these kinds of them.
#[derive(Clone, Copy)]
struct TokenOf<'a, K> {
    kind: K,
    start: u32,
    text: &'a str,
}

impl<K> TokenOf<'_, K> {
    fn end(self) -> u32 {
        self.start + self.text.len() as u32
    }
}

/// One stray quote or brace can cost the rest of a file. So a file that has errors is scanned again, and its indentation
/// is then believed before them.
pub(super) fn outline(scanner: ScannerFn, language: &Language, text: &Text) -> Outline {
    let mut recorder = Recorder::new(text);
    scanner(text, &mut recorder);
    if recorder.errors > 0 {
        recorder = Recorder::new(text);
        recorder.is_damaged = true;
        scanner(text, &mut recorder);
    }
    recorder.into_outline(language)
}

/// The number of brackets, quotes and comments that are not closed, or that close nothing.
pub(super) fn count_errors(scanner: ScannerFn, text: &str) -> usize {
    let text = Text::new(text.to_owned());
    let mut recorder = Recorder::new(&text);
    scanner(&text, &mut recorder);
    recorder.errors
}
