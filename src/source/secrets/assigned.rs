//! Random values that are given to names like `password` or `api_key`.

use std::ops::Range;

use super::{Secret, contains, is_quote, randomness, run, url, window};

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
const NOT_THE_SECRET: [&str; 24] = [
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
];

const LONGEST_NAME: usize = 48;
const LONGEST_VALUE: usize = 1024;

/// What the file's name says about its values.
#[derive(Clone, Copy)]
pub(super) struct File {
    pub is_code: bool,
    /// It is there to hold credentials, so even a weak one is real.
    pub is_secret: bool,
}

pub(super) fn is_generic(kind: &str) -> bool {
    matches!(kind, "password" | "secret" | "token" | "api-key" | "authorization")
}

/// The secret that is given to the name in which a keyword was found.
pub(super) fn value_of(bytes: &[u8], word: Range<usize>, keyword: Keyword, file: File) -> Option<Secret> {
    let (range, is_bare) = match keyword {
        Keyword::Scheme => (bare(bytes, word.end), false),
        _ => {
            let name_end = name_end(bytes, word.end)?;
            let found = value_after(bytes, name_end)?;
            (found.0.len() >= 4 && names_a_secret(bytes, word, name_end, keyword)).then_some(found)?
        }
    };
    let value = &bytes[range.clone()];
    let (kind, shortest) = match keyword {
        Keyword::Password => ("password", 8),
        Keyword::Secret => ("secret", 12),
        Keyword::Token => ("token", 16),
        Keyword::Key => ("api-key", 16),
        Keyword::Scheme => ("authorization", 16),
    };
    let is_secret = if file.is_secret && keyword != Keyword::Scheme {
        !url::is_stand_in(value)
    } else if value.len() < shortest || is_structured(value) {
        false
    } else if is_bare && file.is_code {
        // Inside a string or a comment, as in a connection string. Anywhere else it would be an expression.
        is_unlike_an_expression(value) && randomness::is_random(value)
    } else {
        randomness::is_random(value) || keyword == Keyword::Password && is_strong_password(value)
    };
    is_secret.then_some((range, kind))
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
    let is_public = contains(&before.to_ascii_lowercase(), "publi") || ends_with(before, "pub");
    let is_inside_word =
        ["by", "com", "sur"].iter().any(|start| ends_with(before, start)) && &bytes[word.clone()] == b"pass";
    // `STRIPE_KEY` is spelled as a setting is.
    let is_setting = before.ends_with(b"_") && &bytes[word] == b"KEY";
    !is_public
        && !is_inside_word
        && !NOT_THE_SECRET.iter().any(|word| ends_with(after, word))
        && (keyword != Keyword::Key || is_setting || KINDS_OF_KEY.iter().any(|kind| ends_with(before, kind)))
}

/// The value that follows a name, and whether it stands without quotes.
fn value_after(bytes: &[u8], name_end: usize) -> Option<(Range<usize>, bool)> {
    let skip = |at: usize, passes: fn(u8) -> bool| at + run(window(bytes, at, 80), passes);
    let is_blank = |byte| byte == b' ' || byte == b'\t';
    let closed = skip(name_end, |byte| is_quote(byte) || b"[]\\".contains(&byte));
    let at = skip(closed, is_blank);
    let operator_end = match &bytes[at..] {
        [b':', b':', ..] => return None,
        [b'=' | b':', ..] | [b'?' | b'!', b'=', ..] => skip(at + 1, |byte| byte == b'=' || byte == b'>'),
        // `<password>…</password>`
        [b'>', ..] => {
            return Some((bare(bytes, at + 1), false)).filter(|(range, _)| bytes[range.end..].starts_with(b"</"));
        }
        // `define("PASSWORD", "…")` and `setPassword("…")`
        [b',', ..] if closed > name_end => return quoted(bytes, skip(at + 1, is_blank)),
        [b'(', ..] => return quoted(bytes, at + 1),
        // `<add key="password" value="…">` and Go's `var password string = "…"`
        rest if rest.starts_with(b"value=") || rest.starts_with(b"string =") => skip(at, |byte| byte != b'=') + 1,
        // `#define PASSWORD "…"`
        _ => return quoted(bytes, at).filter(|_| at > closed),
    };
    let start = skip(operator_end, is_blank);
    // A formatter moves a long string to the next line, perhaps in brackets.
    let wrapped = skip(start, |byte| byte.is_ascii_whitespace() || byte == b'(');
    let is_key = |(range, _): &(Range<usize>, bool)| wrapped > start && bytes.get(range.end + 1) == Some(&b':');
    let after_type = || {
        let end = skip(start, |byte| byte.is_ascii_alphanumeric() || b" _&'<>[]|?.".contains(&byte));
        (bytes[at] == b':' && bytes.get(end) == Some(&b'=')).then(|| quoted(bytes, skip(end + 1, is_blank)))?
    };
    quoted(bytes, wrapped)
        .filter(|found| !is_key(found))
        .or_else(after_type)
        .or_else(|| Some((bare(bytes, start), true)))
}

/// The inside of the string that starts here, if it has no spaces.
fn quoted(bytes: &[u8], at: usize) -> Option<(Range<usize>, bool)> {
    let opening = at + run(window(bytes, at, 2), |byte| b"bruL@\\".contains(&byte));
    let quote = *bytes.get(opening).filter(|&&byte| is_quote(byte))?;
    let start = opening + if bytes[opening..].starts_with(&[quote; 3]) { 3 } else { 1 };
    let end = start
        + run(window(bytes, start, LONGEST_VALUE), |byte| byte.is_ascii_graphic() && byte != quote && byte != b'\\');
    (bytes.get(end) == Some(&quote) || bytes[end..].starts_with(&[b'\\', quote])).then_some((start..end, false))
}

fn bare(bytes: &[u8], start: usize) -> Range<usize> {
    let rest = window(bytes, start, LONGEST_VALUE);
    let mut length = run(rest, |byte| byte.is_ascii_graphic() && !is_quote(byte) && !b",;<>\\".contains(&byte));
    // In a query, `&name=` starts the next value.
    if let Some(and) = memchr::memchr(b'&', &rest[..length]).filter(|&and| rest[and..length].contains(&b'=')) {
        length = and;
    }
    start..start + rest[..length].iter().rposition(|byte| !b")]}.".contains(byte)).map_or(0, |last| last + 1)
}

/// Whether it is a path, an address, a pattern or a template.
fn is_structured(value: &[u8]) -> bool {
    ["://", "[a-", "[A-", "[0-", "[^", "${", "{{", "#{", "::", "->"].iter().any(|sign| contains(value, sign))
        || [&b"./"[..], b"../", b"~/", b"$("].iter().any(|start| value.starts_with(start))
        || url::is_stand_in(value)
}

fn is_unlike_an_expression(value: &[u8]) -> bool {
    let is_number = value.starts_with(b"0x") || !value.iter().any(u8::is_ascii_alphabetic);
    let is_name = value.contains(&b'_') && !value.iter().any(u8::is_ascii_lowercase);
    !is_number
        && !is_name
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
        && !has(|byte| b"([{".contains(byte))
}
