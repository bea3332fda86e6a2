//! Finds the credentials that have no known shape, by the telling names that stand near them.
//!
//! Only the lines around a telling word are read. `lexer` splits them into names and values, `search` finds the name
//! that governs each value, and `judge` decides whether the two make a credential. `columns` does the same for tables.
//!
//! A *telling* word is one that says something about a value beside it, as `password`, `token` and `login` do.
//! `vocabulary` lists them, and a telling name is one that holds such a word. `governor` defines *governs* and *bond*.

mod block;
mod caption;
mod columns;
mod governor;
mod judge;
mod lexer;
mod link;
mod neighbours;
mod search;
mod wrapped;

use std::ops::Range;

use self::lexer::{PossibleValue, Spelling};
use self::neighbours::Neighbours;
use super::lines::{indent_of, line_around, lines_above, lines_below};
use super::vocabulary::Meaning;
use super::{FileKind, Secret, randomness, value};

/// A name that opens a block governs this many lines of it.
const MOST_LINES_IN_BLOCK: usize = 24;
/// A telling word governs a value only within this many bytes before it, or after it.
const FARTHEST_WORD_BEFORE: usize = 1_000;
const FARTHEST_WORD_AFTER: usize = 100;
/// No more than this many telling words are looked at for one value, which bounds the work for a very long value.
const MOST_WORDS_NEARBY: usize = 400;
const SHORTEST_CREDENTIAL: usize = 3;

/// A place where the search for clues found a telling word.
pub(super) struct TellingWord {
    pub position: usize,
    pub meaning: Meaning,
}

/// Adds each value that one of the telling words governs, and that is a credential by its look.
pub(super) fn find(text: &str, words: &[TellingWord], file: FileKind, secrets: &mut Vec<Secret>) {
    let mut passages: Vec<Range<usize>> = Vec::new();
    let mut table_end = 0;
    let mut random_words = RandomWordSearch::default();
    let mut remaining = words;
    while let Some(first) = remaining.first() {
        let line = line_around(text, first.position);
        let (on_line, rest) = remaining.split_at(remaining.iter().take_while(|word| word.position <= line.end).count());
        remaining = rest;
        let meaning = on_line.iter().map(|word| word.meaning).max().unwrap_or(first.meaning);
        if meaning >= Meaning::Key && line.start >= table_end {
            table_end = columns::find_under_heads(text, &line, file, secrets);
        }
        let range = lines_in_reach(text, &line);
        // These quick tests spare most code from being read closely.
        if !may_hold_weak_value(&text[range.clone()], meaning, file) && !random_words.finds_one(text, range.clone()) {
            continue;
        }
        match passages.last_mut() {
            Some(last) if range.start <= last.end => last.end = last.end.max(range.end),
            _ => passages.push(range),
        }
    }
    for passage in passages {
        find_in_passage(text, passage, words, file, secrets);
    }
}

/// The lines in which a name on this line can govern a value: the line on each side, and the block that it opens.
fn lines_in_reach(text: &str, line: &Range<usize>) -> Range<usize> {
    let start = lines_above(text, line).next().map_or(line.start, |above| above.start);
    let content = text[line.clone()].trim_end();
    // A line that ends in `):` or `) {` starts a function or a condition, whose names do not govern its body.
    let opens_block = content.ends_with([':', '{', '[', '(', '|', '>', '-', '\\', ',', '='])
        && !content.ends_with("):")
        && !content.ends_with(") {");
    let indent = indent_of(content);
    let mut end = line.end;
    for (count, below) in lines_below(text, line).take(MOST_LINES_IN_BLOCK).enumerate() {
        let is_in_block = opens_block && indent_of(&text[below.clone()]) > indent;
        if count > 0 && !is_in_block && !text[..end].ends_with('\\') {
            break;
        }
        end = below.end;
        if !opens_block && !text[..end].ends_with('\\') {
            // The next line is out of reach whatever it holds, so its end need not be looked for.
            break;
        }
    }
    start..end
}

/// Searches whole lines for a word that may be random. The lines in reach of one telling word are mostly in reach of
/// the next too, so it remembers what it has read. No search may start before the last one did.
#[derive(Default)]
struct RandomWordSearch {
    /// There is no such word from the start of the last search to here.
    read_until: usize,
    is_at_word: bool,
}

impl RandomWordSearch {
    fn finds_one(&mut self, text: &str, lines: Range<usize>) -> bool {
        if self.read_until < lines.start {
            *self = Self { read_until: lines.start, is_at_word: false };
        }
        if !self.is_at_word && self.read_until < lines.end {
            let found = randomness::find_word_that_may_be_random(&text[self.read_until..lines.end]);
            self.is_at_word = found.is_some();
            self.read_until = found.map_or(lines.end, |offset| self.read_until + offset);
        }
        self.is_at_word && self.read_until < lines.end
    }
}

/// Whether some lines may hold a credential that is not random. In code, it would have to be in quotes.
fn may_hold_weak_value(lines: &str, meaning: Meaning, file: FileKind) -> bool {
    may_hold_weak_password(meaning, file)
        && (!file.is_code || memchr::memchr3(b'"', b'\'', b'`', lines.as_bytes()).is_some())
}

/// Whether a value near a word of this meaning may be a credential even if it is not random.
fn may_hold_weak_password(meaning: Meaning, file: FileKind) -> bool {
    file.holds_credentials || (meaning >= Meaning::AboutPassword && !file.holds_samples)
}

/// The meaning of the most telling word that is near enough to govern the value. Most values of a very long line have
/// none.
fn most_telling_nearby(words: &[TellingWord], value: &PossibleValue) -> Option<Meaning> {
    let first = words.partition_point(|word| word.position + FARTHEST_WORD_BEFORE < value.range.start);
    let nearby = words[first..].iter().take_while(|word| word.position < value.range.end + FARTHEST_WORD_AFTER);
    nearby.take(MOST_WORDS_NEARBY).map(|word| word.meaning).max()
}

/// Judges each value in some whole lines.
fn find_in_passage(
    text: &str,
    passage: Range<usize>,
    words: &[TellingWord],
    file: FileKind,
    secrets: &mut Vec<Secret>,
) {
    let tokens = lexer::tokenize(text, passage, file.is_code);
    // Nothing inside a value that is hidden, or that is public as a whole, needs to be judged.
    let mut judged_until = 0;
    for value in &tokens.values {
        if value.range.end <= judged_until || value.range.len() < SHORTEST_CREDENTIAL {
            continue;
        }
        let content = &text[value.range.clone()];
        // Most values are names in code, which need no more than this look.
        if value.spelling == Spelling::Identifier && !judge::is_unlike_name(content) {
            continue;
        }
        let Some(nearby_meaning) = most_telling_nearby(words, value) else { continue };
        if value::is_public(content) {
            judged_until = value.range.end;
            continue;
        }
        let may_be_weak =
            may_hold_weak_password(nearby_meaning, file) && judge::could_be_weak_password(text, value, file);
        if !may_be_weak && !value::may_be_random(content) && !value::meets_password_policy(content) {
            continue;
        }
        if judge::is_part_of_something_else(text, value) {
            continue;
        }
        let Some(governor) = search::governor_of(&Neighbours { text, names: &tokens.names, value }) else { continue };
        if file.holds_samples && judge::is_likely_made_up_id(content, governor) {
            continue;
        }
        let is_weak_password = may_be_weak && judge::is_weak_password(text, value, governor, file);
        if is_weak_password || judge::is_random_enough(content, value.spelling, governor) {
            for range in wrapped::with_continuation(text, value.range.clone()) {
                judged_until = range.end;
                secrets.push(Secret { range, kind: governor.meaning.kind() });
            }
        }
    }
}
