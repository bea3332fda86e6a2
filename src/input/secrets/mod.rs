//! Finds credentials, and replaces each with `[REDACTED:kind]`.
//!
//! A credential is known either by its own shape (`providers`, `private_key`, `address`, `encoded`), or by what stands
//! near it (`context`, `kubernetes`). One search for fixed words (`clues`) finds the places that are worth a look,
//! and each look is bounded, so the time is linear. A secret never spans lines or takes in the quotes around it, so
//! the text keeps its line numbers and code still parses.
//!
//! *Evidence* is how random a text looks, in bits, as `randomness::evidence` measures it. A *weak* password is one that
//! a person chose, such as `hunter2`, and so has little evidence. A *stand-in* is a placeholder or a reference, such as
//! `<password>` or `${TOKEN}`. A *sign* is a punctuation character. `context` defines *telling* words.

mod address;
pub(super) mod base64_runs;
mod clues;
mod context;
mod encoded;
mod kubernetes;
mod lines;
mod private_key;
mod providers;
mod randomness;
mod value;
mod vocabulary;
mod words;

use std::ops::Range;

use self::clues::{Clue, FoundClue};
use self::context::TellingWord;
use crate::base::paths;
use crate::input::role::holds_samples;
use crate::input::translation::holds_messages;
use crate::input::walk::names;

/// Base64 inside base64 is decoded to this depth, as a Docker login inside a Kubernetes `Secret` needs.
const MOST_NESTED_ENCODINGS: usize = 2;

/// How the mark in the place of a secret starts. Its kind and a closing bracket follow.
const MARK_OPENING: &str = "[REDACTED:";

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

impl Redaction {
    /// What stands in the secret's place.
    pub(crate) fn mark(&self) -> String {
        format!("{MARK_OPENING}{}]", self.kind)
    }
}

/// Each piece of a text that has the form of a secret's mark.
pub(crate) fn redaction_marks(text: &str) -> impl Iterator<Item = &str> {
    text.match_indices(MARK_OPENING).map(|(start, _)| {
        let end = text[start..].find([']', '\n']).map_or(text.len(), |length| start + length + 1);
        &text[start..end]
    })
}

/// The bytes of a credential, and what it seems to be.
struct Secret {
    range: Range<usize>,
    kind: &'static str,
}

/// What a file's path and first line say about the values in it.
#[derive(Clone, Copy, Default)]
struct FileKind {
    /// A word without quotes is a name, and not a value.
    is_code: bool,
    /// A plain word after "password" is more likely to be part of a sentence.
    is_prose: bool,
    /// It is CSV or one of its kin, so its lines are the rows of a table.
    is_table: bool,
    /// It is a test, an example or a translation, so a weak password in it is not a real one.
    holds_samples: bool,
    /// Its addresses are examples for a reader, with that language's word for "password" in them.
    is_translation: bool,
    /// It is there to hold credentials, so even a weak token is real.
    holds_credentials: bool,
}

impl FileKind {
    fn of(path: &str, text: &str) -> Self {
        let interpreter = text.strip_prefix("#!").and_then(|rest| rest.lines().next()).unwrap_or_default();
        Self {
            // In a shell script a word without quotes is a value, as it is in a file of settings.
            is_code: names::is_code(path)
                || ["node", "perl", "php", "python", "ruby"].iter().any(|name| interpreter.contains(name)),
            // Text that is no file, such as a prompt or a commit message, has no path.
            is_prose: path.is_empty() || paths::is_prose(path),
            is_table: matches!(paths::extension_of(path), "csv" | "tsv"),
            holds_samples: holds_samples(path),
            is_translation: holds_messages(path),
            holds_credentials: names::is_secret(path),
        }
    }
}

/// The secrets in a text, in order and apart from each other.
pub(super) fn find(path: &str, text: &str) -> Vec<Redaction> {
    into_redactions(text, find_secrets(text, FileKind::of(path, text), 0))
}

/// The secrets in a text that has been decoded from base64 `depth` times. They may overlap.
fn find_secrets(text: &str, file: FileKind, depth: usize) -> Vec<Secret> {
    let mut secrets = Vec::new();
    let mut telling_words = Vec::new();
    let mut web_key_end = 0;
    for FoundClue { clue, range } in clues::find(text) {
        match clue {
            Clue::Token(shape) => add(shape.token_at(text, range), &mut secrets),
            Clue::PrivateKeyHeader => private_key::find_after_header(text, range.end, &mut secrets),
            // This `kty` is inside a key that has been searched already.
            Clue::WebKey if range.start < web_key_end => {}
            Clue::WebKey => web_key_end = private_key::find_in_web_key(text, range.start, &mut secrets),
            Clue::Scheme if file.is_translation => {}
            Clue::Scheme => add(address::after_scheme(text, range.end), &mut secrets),
            Clue::Word(meaning) if ends_word(text, range.clone()) => {
                telling_words.push(TellingWord { position: range.start, meaning });
            }
            Clue::Word(_) => {}
        }
    }
    for at_sign in memchr::memchr_iter(b'@', text.as_bytes()) {
        add(address::before_at_sign(text, at_sign), &mut secrets);
    }
    find_in_kubernetes_objects(text, &telling_words, &mut secrets);
    context::find(text, &telling_words, file, &mut secrets);
    if depth < MOST_NESTED_ENCODINGS {
        let decoded_file = FileKind { holds_samples: file.holds_samples, ..FileKind::default() };
        encoded::find(text, |decoded| !find_secrets(decoded, decoded_file, depth + 1).is_empty(), &mut secrets);
    }
    secrets
}

fn add(found: Option<Secret>, secrets: &mut Vec<Secret>) {
    if let Some(secret) = found {
        secrets.push(secret);
    }
}

/// Whether a word ends with the clue, or with its plural, so that `signal` and `author` are passed over at once. The
/// clue may also run on into `key`, as in `secretkey`, and an option such as ` -p` may run on into its value.
fn ends_word(text: &str, clue: Range<usize>) -> bool {
    let is_option = text[clue.clone()].starts_with(' ');
    let rest = &text.as_bytes()[clue.end..];
    let rest = rest.strip_prefix(b"s").unwrap_or(rest);
    is_option || rest.starts_with(b"key") || !rest.first().is_some_and(u8::is_ascii_lowercase)
}

fn find_in_kubernetes_objects(text: &str, words: &[TellingWord], secrets: &mut Vec<Secret>) {
    let mut searched_until = 0;
    for word in words {
        if word.position >= searched_until && text[word.position..].starts_with("Secret") {
            let line = lines::line_around(text, word.position);
            searched_until = kubernetes::find_in_object(text, line.clone(), secrets).unwrap_or(line.end);
        }
    }
}

/// Joins secrets that overlap, under the kind that says most, and numbers their lines.
fn into_redactions(text: &str, mut secrets: Vec<Secret>) -> Vec<Redaction> {
    secrets.sort_by_key(|secret| secret.range.start);
    let mut redactions: Vec<Redaction> = Vec::new();
    let mut line = 1;
    let mut counted_until = 0;
    for Secret { range, kind } in secrets {
        let start = range.start as u32;
        let end = range.end as u32;
        if let Some(last) = redactions.last_mut()
            && start < last.end
        {
            last.end = last.end.max(end);
            if !is_known_by_shape(&last.kind) && is_known_by_shape(kind) {
                last.kind = kind.to_owned();
            }
            continue;
        }
        line += memchr::memchr_iter(b'\n', &text.as_bytes()[counted_until..range.start]).count() as u32;
        counted_until = range.start;
        redactions.push(Redaction { line, kind: kind.to_owned(), start, end });
    }
    redactions
}

fn is_known_by_shape(kind: &str) -> bool {
    kind == private_key::KIND || providers::SHAPES.iter().any(|shape| shape.kind == kind)
}

/// Puts a mark in the place of each secret.
pub(super) fn hide(text: String, redactions: &[Redaction]) -> String {
    if redactions.is_empty() {
        return text;
    }
    let mut hidden = String::with_capacity(text.len());
    let mut copied_until = 0;
    for redaction in redactions {
        let before = text.get(copied_until..redaction.start as usize).unwrap_or_default();
        hidden.extend([before, &redaction.mark()]);
        copied_until = redaction.end as usize;
    }
    hidden.push_str(text.get(copied_until..).unwrap_or_default());
    hidden
}
