//! Keeps a value that one side of a patch hides from showing through another.
//!
//! Redaction recognises a secret by what is around it. If a change turns `connect("x7kq92mf")` into `PASSWORD =
//! "x7kq92mf"`, only the new side is redacted, and the removed line would give the password away. So each value that is
//! hidden on one side is also looked for on the other.

use std::collections::BTreeMap;

use aho_corasick::{AhoCorasick, MatchKind};

use super::read::{ChangedFile, Side};
use crate::base::text::Text;
use crate::git::unchanged_line;
use crate::input::source::Redaction;

/// A value that is this long, and is not all letters, is unlikely to stand anywhere by chance.
const DISTINCTIVE_LENGTH: usize = 8;
/// The same for a value that is all letters.
const DISTINCTIVE_WORD_LENGTH: usize = 16;

/// Hidden values, each with its kind.
type HiddenValues = BTreeMap<String, String>;

/// Hides a distinctive value in every file of the patch and in its commits' messages, and any other value in both sides
/// of its own file.
pub(super) fn hide_everywhere(files: &mut [ChangedFile], messages: &mut Side) {
    let mut hidden = HiddenValues::new();
    for file in files.iter() {
        hidden.extend(hidden_values(&file.old));
        hidden.extend(hidden_values(&file.new));
    }
    if hidden.is_empty() {
        return;
    }
    hidden.retain(|value, _| is_distinctive(value));
    let distinctive = SecretSearcher::new(hidden);
    hide_more(messages, distinctive.find(messages.unredacted_text()));
    for file in files {
        let mut in_old = distinctive.find(file.old.unredacted_text());
        in_old.extend(short_values_of(&file.new, file.old.unredacted_text()));
        let mut in_new = distinctive.find(file.new.unredacted_text());
        in_new.extend(short_values_of(&file.old, file.new.unredacted_text()));
        in_new.extend(on_unchanged_lines(file));
        hide_more(&mut file.old, in_old);
        hide_more(&mut file.new, in_new);
    }
}

/// The values that redaction took out of a side. A secret of several lines, such as a private key, gives a value for
/// each line.
fn hidden_values(side: &Side) -> HiddenValues {
    let mut values = HiddenValues::new();
    for redaction in &side.source.redactions {
        let hidden = side.unredacted_text().get(redaction.start as usize..redaction.end as usize).unwrap_or_default();
        for value in hidden.lines().map(str::trim).filter(|value| !value.is_empty()) {
            values.insert(value.to_owned(), redaction.kind.clone());
        }
    }
    values
}

fn is_distinctive(value: &str) -> bool {
    let is_word = value.chars().all(char::is_alphabetic);
    value.len() >= if is_word { DISTINCTIVE_WORD_LENGTH } else { DISTINCTIVE_LENGTH }
}

/// Finds any of many values in one pass.
struct SecretSearcher {
    automaton: AhoCorasick,
    kinds: Vec<String>,
}

impl SecretSearcher {
    fn new(values: HiddenValues) -> Self {
        let automaton = AhoCorasick::builder().match_kind(MatchKind::LeftmostLongest).build(values.keys());
        Self { automaton: automaton.expect("the values fit in an automaton"), kinds: values.into_values().collect() }
    }

    /// A redaction for each place where a value stands in the text. Its line is 0 until [`hide_more`] works it out.
    fn find(&self, text: &str) -> Vec<Redaction> {
        let mut found = Vec::new();
        for hit in self.automaton.find_iter(text) {
            let kind = self.kinds[hit.pattern()].clone();
            found.push(Redaction { line: 0, kind, start: hit.start() as u32, end: hit.end() as u32 });
        }
        found
    }
}

/// Where the short values that a side hides stand as whole words in another text. A value that the side also shows,
/// such as a password `postgres` beside `image: postgres`, is an ordinary word there, and is left alone.
fn short_values_of(side: &Side, text: &str) -> Vec<Redaction> {
    let mut values = hidden_values(side);
    values.retain(|value, _| !is_distinctive(value));
    if values.is_empty() {
        return Vec::new();
    }
    let unredacted_text = side.unredacted_text();
    for found in whole_words(&values, unredacted_text) {
        if !is_hidden(side, &found) {
            values.remove(&unredacted_text[found.start as usize..found.end as usize]);
        }
    }
    whole_words(&values, text)
}

fn whole_words(values: &HiddenValues, text: &str) -> Vec<Redaction> {
    let mut found = SecretSearcher::new(values.clone()).find(text);
    found.retain(|found| {
        !text[..found.start as usize].ends_with(char::is_alphanumeric)
            && !text[found.end as usize..].starts_with(char::is_alphanumeric)
    });
    found
}

fn is_hidden(side: &Side, found: &Redaction) -> bool {
    let redactions = &side.source.redactions;
    let nearest = redactions.get(redactions.partition_point(|redaction| redaction.end <= found.start));
    nearest.is_some_and(|redaction| redaction.start <= found.start && found.end <= redaction.end)
}

/// An unchanged line is shown from the new side, so what the old side hides in it must be hidden there too.
fn on_unchanged_lines(file: &ChangedFile) -> Vec<Redaction> {
    if file.old.source.redactions.is_empty() {
        return Vec::new();
    }
    let old = Text::new(file.old.unredacted_text().to_owned());
    let new = Text::new(file.new.unredacted_text().to_owned());
    let mut moved = Vec::new();
    for redaction in &file.old.source.redactions {
        let old_line = old.line_of(redaction.start);
        let Some(new_line) = unchanged_line(&file.replacements, old_line) else { continue };
        let column = redaction.start - old.line_starts()[old_line as usize];
        let rest_of_line = old.line(old_line).len() as u32 - column;
        let start = new.line_starts()[new_line as usize] + column;
        let end = start + rest_of_line.min(redaction.end - redaction.start);
        moved.push(Redaction { start, end, ..redaction.clone() });
    }
    moved
}

/// Redacts a side again, with these secrets as well as its own.
fn hide_more(side: &mut Side, mut secrets: Vec<Redaction>) {
    secrets.retain(|found| !is_hidden(side, found));
    if secrets.is_empty() {
        return;
    }
    secrets.append(&mut side.source.redactions);
    secrets.sort_by_key(|secret| secret.start);
    let unredacted_text = side.unredacted_text().to_owned();
    let mut text = String::new();
    let mut line = 1;
    let mut copied_until = 0;
    for secret in joined(secrets) {
        let before = &unredacted_text[copied_until..secret.start as usize];
        // The line feeds of a secret are put back after its mark, so that the lines below keep their numbers.
        let line_feeds_inside = unredacted_text[secret.start as usize..secret.end as usize].matches('\n').count();
        text.extend([before, &secret.mark(), &"\n".repeat(line_feeds_inside)]);
        line += before.matches('\n').count() as u32;
        copied_until = secret.end as usize;
        side.source.redactions.push(Redaction { line, ..secret });
        line += line_feeds_inside as u32;
    }
    side.source.text = text + &unredacted_text[copied_until..];
    side.with_secrets = Some(unredacted_text);
}

/// Joins those of some sorted secrets that overlap.
fn joined(secrets: Vec<Redaction>) -> Vec<Redaction> {
    let mut apart: Vec<Redaction> = Vec::new();
    for secret in secrets {
        match apart.last_mut() {
            Some(last) if secret.start < last.end => last.end = last.end.max(secret.end),
            _ => apart.push(secret),
        }
    }
    apart
}
