//! Finds credentials and replaces each with `[REDACTED:kind]`.
//!
//! One search for fixed words finds the places worth a look, and plain code looks at each. No regular expression is
//! compiled, and no look reads the same long run twice, so the time is linear. A secret never spans lines or takes
//! in the quotes around it, so the text keeps its line numbers and code still parses.

mod assigned;
mod private_key;
mod providers;
mod randomness;
mod url;
mod value;

use std::ops::Range;
use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, AhoCorasickKind, MatchKind};

use crate::walk::names;

/// Where a secret was. It never holds the secret.
#[derive(Clone, Debug, PartialEq, Eq, rkyv::Archive, rkyv::Serialize, rkyv::Deserialize)]
pub struct Redaction {
    /// Counted from 1.
    pub line: u32,
    /// Such as `github-token`.
    pub kind: String,
    /// The offset of its first byte in the text as it was before any redaction.
    pub start: u32,
    /// The offset after its last byte.
    pub end: u32,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Form {
    File,
    /// Perhaps a patch: lines may start with `+` or `-`, and the start of a private key may be out of sight.
    Excerpt,
}

type Secret = (Range<usize>, &'static str);

/// What a fixed word may be the start of.
#[derive(Clone, Copy)]
enum Clue {
    Token(&'static providers::Shape),
    PrivateKey,
    Url,
    Name(assigned::Keyword),
}

static CLUES: LazyLock<(AhoCorasick, Vec<Clue>)> = LazyLock::new(|| {
    let mut clues = vec![("-----BEGIN ".to_owned(), Clue::PrivateKey), ("://".to_owned(), Clue::Url)];
    for shape in providers::SHAPES {
        clues.extend(shape.prefixes.iter().map(|&prefix| (prefix.to_owned(), Clue::Token(shape))));
    }
    for (word, keyword) in assigned::KEYWORDS {
        let spellings = [word.to_owned(), word.to_uppercase(), word[..1].to_uppercase() + &word[1..]];
        clues.extend(spellings.map(|spelling| (spelling, Clue::Name(keyword))));
    }
    let (words, clues): (Vec<_>, _) = clues.into_iter().unzip();
    let mut builder = AhoCorasick::builder();
    builder.match_kind(MatchKind::LeftmostLongest).kind(Some(AhoCorasickKind::DFA));
    (builder.build(words).expect("a few short words fit any automaton"), clues)
});

/// The secrets in a text, in order and apart from each other.
pub(super) fn find(path: &str, text: &str, form: Form) -> Vec<Redaction> {
    let (searcher, clues) = &*CLUES;
    let bytes = text.as_bytes();
    let file = assigned::File { is_code: names::is_code(path), is_secret: names::is_secret(path) };
    let mut secrets: Vec<Secret> = Vec::new();
    // Names inside a long value are passed over, or `key=key=key=…` would be read once for each.
    let mut long_value_end = 0;
    for hit in searcher.find_iter(bytes) {
        match clues[hit.pattern()] {
            Clue::Token(shape) => secrets.extend(shape.token_at(bytes, hit.range())),
            Clue::PrivateKey => secrets.extend(private_key::body_after(bytes, hit.end(), form)),
            Clue::Url => secrets.extend(url::password_after(bytes, hit.end())),
            Clue::Name(_) if hit.start() < long_value_end => {}
            Clue::Name(keyword) => {
                let Some(value) = assigned::value_of(bytes, hit.range(), keyword) else { continue };
                if value.range.len() > 256 {
                    long_value_end = value.range.end;
                }
                secrets.extend(value.secret(bytes, keyword, file));
            }
        }
    }
    if form == Form::Excerpt {
        secrets.extend(private_key::stray_lines(text));
    }
    in_order(bytes, secrets)
}

/// Joins secrets that overlap, under the kind that says most, and numbers their lines.
fn in_order(bytes: &[u8], mut secrets: Vec<Secret>) -> Vec<Redaction> {
    let is_provider = |kind: &str| providers::SHAPES.iter().any(|shape| shape.kind == kind);
    secrets.sort_by_key(|(range, _)| range.start);
    let mut redactions: Vec<Redaction> = Vec::new();
    for (range, kind) in secrets {
        let (start, end) = (range.start as u32, range.end as u32);
        match redactions.last_mut() {
            Some(last) if start < last.end => {
                last.end = last.end.max(end);
                if !is_provider(&last.kind) && (is_provider(kind) || kind == private_key::KIND) {
                    kind.clone_into(&mut last.kind);
                }
            }
            last => {
                let (line, from) = last.map_or((1, 0), |last| (last.line, last.start as usize));
                let line = line + memchr::memchr_iter(b'\n', &bytes[from..range.start]).count() as u32;
                redactions.push(Redaction { line, kind: kind.to_owned(), start, end });
            }
        }
    }
    redactions
}

/// Puts a marker in the place of each secret.
pub(super) fn hide(text: String, redactions: &[Redaction]) -> String {
    if redactions.is_empty() {
        return text;
    }
    let (mut hidden, mut from) = (String::with_capacity(text.len()), 0);
    for redaction in redactions {
        let before = text.get(from..redaction.start as usize).unwrap_or_default();
        hidden.extend([before, "[REDACTED:", &redaction.kind, "]"]);
        from = redaction.end as usize;
    }
    hidden + text.get(from..).unwrap_or_default()
}

/// How many bytes at the start pass a test.
fn run(bytes: &[u8], passes: impl Fn(u8) -> bool) -> usize {
    bytes.iter().position(|&byte| !passes(byte)).unwrap_or(bytes.len())
}

/// The text from an offset on, but no more of it than a look may cost.
fn window(bytes: &[u8], from: usize, most: usize) -> &[u8] {
    &bytes[from..bytes.len().min(from + most)]
}

fn contains(bytes: &[u8], part: &str) -> bool {
    bytes.windows(part.len()).any(|window| window == part.as_bytes())
}

fn is_quote(byte: u8) -> bool {
    matches!(byte, b'"' | b'\'' | b'`')
}
