//! Random values that are given to names like `password` or `api_key`.

use std::ops::Range;

use super::value::{self, Value};
use super::{Secret, contains, randomness, run, url, window};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Keyword {
    Password,
    Secret,
    Token,
    /// Most keys belong to maps, so the rest of the name must say more.
    Key,
    /// The scheme in an `Authorization` header, which the value follows after a space.
    Scheme,
}

pub(super) const KEYWORDS: [(&str, Keyword); 12] = [
    ("password", Keyword::Password),
    ("passphrase", Keyword::Password),
    ("passwd", Keyword::Password),
    ("pass", Keyword::Password),
    ("pwd", Keyword::Password),
    ("secret", Keyword::Secret),
    ("credential", Keyword::Token),
    ("token", Keyword::Token),
    ("auth", Keyword::Token),
    ("key", Keyword::Key),
    ("bearer ", Keyword::Scheme),
    ("basic ", Keyword::Scheme),
];

/// Words before `key` that make it a credential.
const KINDS_OF_KEY: [&str; 17] = [
    "api",
    "access",
    "secret",
    "private",
    "priv",
    "auth",
    "signing",
    "encryption",
    "master",
    "client",
    "account",
    "app",
    "license",
    "service",
    "subscription",
    "hmac",
    "shared",
];

/// Last words of a name for something about a secret, such as `token_url`.
const NOT_THE_SECRET: [&str; 26] = [
    "id",
    "ids",
    "hash",
    "digest",
    "sha",
    "url",
    "uri",
    "name",
    "path",
    "file",
    "dir",
    "chars",
    "alphabet",
    "pattern",
    "regex",
    "re",
    "type",
    "format",
    "address",
    "prefix",
    "field",
    "version",
    "fingerprint",
    "arn",
    "cipher",
    "algorithm",
];

const LONGEST_NAME: usize = 48;

/// What the file's name says about its values.
#[derive(Clone, Copy)]
pub(super) struct File {
    pub is_code: bool,
    /// It is there to hold credentials, so even a weak one is real.
    pub is_secret: bool,
}

/// The value of the name in which a keyword was found, if that is the name of a credential.
pub(super) fn value_of(bytes: &[u8], word: Range<usize>, keyword: Keyword) -> Option<Value> {
    if keyword == Keyword::Scheme {
        return Some(Value { is_bare: false, ..value::bare(bytes, word.end) });
    }
    let name_end = name_end(bytes, word.end)?;
    names_a_secret(bytes, word, name_end, keyword).then(|| value::after_name(bytes, name_end))?
}

impl Value {
    /// The value as a secret, unless it is too plain to be one.
    pub fn secret(self, bytes: &[u8], keyword: Keyword, file: File) -> Option<Secret> {
        let value = &bytes[self.range.clone()];
        let (kind, shortest) = match keyword {
            Keyword::Password => ("password", 8),
            Keyword::Secret => ("secret", 12),
            Keyword::Token => ("token", 16),
            Keyword::Key => ("api-key", 16),
            Keyword::Scheme => ("authorization", 16),
        };
        let is_secret = if file.is_secret && keyword != Keyword::Scheme {
            !url::is_stand_in(value)
        } else if value.len() < shortest || is_structured(value) || self.is_bare && (is_number(value) || is_call(value))
        {
            false
        } else if self.is_bare && file.is_code {
            // Inside a string or a comment, as in a connection string. Anywhere else it would be an expression.
            let is_operand = bytes[..self.range.start].ends_with(b"= ") && is_variable(value);
            !is_operand && is_unlike_an_expression(value) && randomness::is_random(value)
        } else {
            randomness::is_random(value) || keyword == Keyword::Password && is_strong_password(value)
        };
        is_secret.then_some((self.range, kind))
    }
}

/// Such as `mode_8021x`, or its address.
fn is_variable(value: &[u8]) -> bool {
    let name = value.strip_prefix(b"&").or(value.strip_prefix(b"*")).unwrap_or(value);
    name.contains(&b'_') && name.iter().all(|&byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

fn in_name(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'-'
}

/// Where the name ends, unless the keyword is only the start of a word such as `tokenizer`.
fn name_end(bytes: &[u8], word_end: usize) -> Option<usize> {
    let rest = window(bytes, word_end, LONGEST_NAME);
    let goes_on =
        if bytes[word_end - 1].is_ascii_uppercase() { u8::is_ascii_alphabetic } else { u8::is_ascii_lowercase };
    let plural = usize::from(matches!(rest.first(), Some(b's' | b'S')));
    let length = run(rest, in_name);
    (length < LONGEST_NAME && !rest.get(plural).is_some_and(goes_on)).then_some(word_end + length)
}

fn names_a_secret(bytes: &[u8], word: Range<usize>, name_end: usize, keyword: Keyword) -> bool {
    let length =
        bytes[..word.start].iter().rev().take(LONGEST_NAME).take_while(|&&byte| in_name(byte) || byte == b'.').count();
    let (before, after) = (&bytes[word.start - length..word.start], &bytes[word.end..name_end]);
    let ends_with = |text: &[u8], word: &str| {
        let text = &text[..text.iter().rposition(u8::is_ascii_alphabetic).map_or(0, |last| last + 1)];
        text.len().checked_sub(word.len()).is_some_and(|start| text[start..].eq_ignore_ascii_case(word.as_bytes()))
    };
    let is_credential = match keyword {
        // `STRIPE_KEY` is spelled as a setting is.
        Keyword::Key => {
            before.ends_with(b"_") && &bytes[word] == b"KEY" || KINDS_OF_KEY.iter().any(|kind| ends_with(before, kind))
        }
        Keyword::Password if word.len() == 4 => {
            let is_test_result = before.is_empty() && bytes[word.start..].starts_with(b"PASS:");
            let is_end_of_word = ["by", "com", "sur"].iter().any(|start| before.ends_with(start.as_bytes()));
            !is_test_result && !is_end_of_word
        }
        _ => true,
    };
    // `setPassword(…)` takes one; `tokens_for(…)` and a macro such as `ADD_PASS(…)` do not.
    let is_other_call =
        bytes.get(name_end) == Some(&b'(') && (!after.is_empty() || bytes[name_end - 1].is_ascii_uppercase());
    is_credential
        && !is_other_call
        && (after.is_empty() || !NOT_THE_SECRET.iter().any(|word| ends_with(after, word)))
        && !before.windows(5).any(|part| part.eq_ignore_ascii_case(b"publi"))
}

/// Whether it is a path, an address, a flag, a pattern or a template.
fn is_structured(value: &[u8]) -> bool {
    ["://", "[a-", "[A-", "[0-", "[^", "${", "{{", "#{", "::", "->"].iter().any(|sign| contains(value, sign))
        || [&b"./"[..], b"../", b"~/", b"$(", b"--"].iter().any(|start| value.starts_with(start))
        || value.contains(&b'/') && value.iter().rev().take(6).any(|&byte| byte == b'.')
        || url::is_stand_in(value)
}

fn is_number(value: &[u8]) -> bool {
    value.starts_with(b"0x") && value.len() <= 24 || !value.iter().any(u8::is_ascii_alphabetic)
}

/// Manuals and templates hold code too.
fn is_call(value: &[u8]) -> bool {
    let (name, rest) = value.split_at(run(value, |byte| byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'.'));
    rest.starts_with(b"(") && name.len() >= 3 && !randomness::is_random(name)
}

fn is_unlike_an_expression(value: &[u8]) -> bool {
    let is_name = value.contains(&b'_') && !value.iter().any(u8::is_ascii_lowercase);
    !is_name
        && !value.starts_with(b"0x")
        && value.len() >= 12
        && value.iter().any(u8::is_ascii_digit)
        && !value.iter().any(|byte| b".()[]{}".contains(byte))
}

/// People build passwords from words, and then add capitals, digits and signs as a policy tells them to.
fn is_strong_password(value: &[u8]) -> bool {
    let has = |class: fn(&u8) -> bool| value.iter().any(class);
    let has_sign = has(|byte| b"!@#$%^&*?+".contains(byte));
    has(u8::is_ascii_digit)
        && has(u8::is_ascii_lowercase)
        && (has(u8::is_ascii_uppercase) || has_sign)
        && !has(|byte| b"([{/".contains(byte))
        && value.len() <= 40
        && memchr::memchr_iter(b'.', value).count() < 2
}
