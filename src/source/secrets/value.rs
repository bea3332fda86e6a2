//! Where the value of a name is, in the syntax of most languages and settings files.

use std::ops::Range;

use super::{is_quote, run, window};

/// Room for a private key in hexadecimal.
const LONGEST: usize = 8192;

pub(super) struct Value {
    pub range: Range<usize>,
    /// It stands without quotes, so in code it may be an expression.
    pub is_bare: bool,
}

/// The value that is given to the name that ends here.
pub(super) fn after_name(bytes: &[u8], name_end: usize) -> Option<Value> {
    let skip = |at: usize, passes: fn(u8) -> bool| at + run(window(bytes, at, 80), passes);
    let is_blank = |byte| byte == b' ' || byte == b'\t';
    let closed = skip(name_end, |byte| is_quote(byte) || b"[]\\".contains(&byte));
    let at = skip(closed, is_blank);
    let operator_end = match &bytes[at..] {
        [b':', b':', ..] => return None,
        [b'=' | b':', ..] | [b'?' | b'!', b'=', ..] => skip(at + 1, |byte| byte == b'=' || byte == b'>'),
        // `<password>…</password>`
        [b'>', ..] => return Some(bare(bytes, at + 1)).filter(|value| bytes[value.range.end..].starts_with(b"</")),
        // `define("PASSWORD", "…")`
        [b',', ..] if closed > name_end => return quoted(bytes, skip(at + 1, is_blank)),
        // `setPassword("…")`
        [b'(', ..] if at == name_end => return quoted(bytes, at + 1),
        // `<add key="password" value="…">` and Go's `var password string = "…"`
        rest if rest.starts_with(b"value=") || rest.starts_with(b"string =") => skip(at, |byte| byte != b'=') + 1,
        // `#define PASSWORD "…"`
        _ => return quoted(bytes, at).filter(|_| at > closed && !bytes[name_end - 1].is_ascii_lowercase()),
    };
    let start = skip(operator_end, is_blank);
    // A formatter moves a long string to the next line, perhaps in brackets. In YAML that line may be the next key.
    let wrapped = skip(start, |byte| byte.is_ascii_whitespace() || byte == b'(');
    let is_key = |value: &Value| wrapped > start && bytes.get(value.range.end + 1) == Some(&b':');
    let after_type = || {
        let end = skip(start, |byte| byte.is_ascii_alphanumeric() || b" _&'<>[]|?.".contains(&byte));
        (bytes[at] == b':' && bytes.get(end) == Some(&b'=')).then(|| quoted(bytes, skip(end + 1, is_blank)))?
    };
    quoted(bytes, wrapped).filter(|value| !is_key(value)).or_else(after_type).or_else(|| Some(bare(bytes, start)))
}

/// The inside of the string that starts here, if it has no spaces or escapes. The quotes may be escaped themselves.
fn quoted(bytes: &[u8], at: usize) -> Option<Value> {
    let opening = at + run(window(bytes, at, 2), |byte| b"bruL@\\".contains(&byte));
    let quote = *bytes.get(opening).filter(|&&byte| is_quote(byte))?;
    let start = opening + if bytes[opening..].starts_with(&[quote; 3]) { 3 } else { 1 };
    let is_inside = |byte: u8| byte.is_ascii_graphic() && byte != quote && byte != b'\\';
    let end = start + run(window(bytes, start, LONGEST), is_inside);
    let is_closed = bytes.get(end) == Some(&quote) || bytes[end..].starts_with(&[b'\\', quote]);
    is_closed.then_some(Value { range: start..end, is_bare: false })
}

/// The value without quotes that starts here.
pub(super) fn bare(bytes: &[u8], start: usize) -> Value {
    let rest = window(bytes, start, LONGEST);
    let ends_at = |at: usize| match rest[at] {
        // In a query, `&name=` starts the next value.
        b'&' => {
            rest.get(at + 1 + run(&rest[at + 1..], |byte| byte.is_ascii_alphanumeric() || byte == b'_')) == Some(&b'=')
        }
        byte => !byte.is_ascii_graphic() || is_quote(byte) || b",;<>\\".contains(&byte),
    };
    let length = (0..rest.len()).find(|&at| ends_at(at)).unwrap_or(rest.len());
    let length = rest[..length].iter().rposition(|byte| !b")]}.".contains(byte)).map_or(0, |last| last + 1);
    Value { range: start..start + length, is_bare: true }
}
