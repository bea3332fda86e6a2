//! The password in `scheme://user:password@host`.

use super::{Secret, is_quote, run, window};

/// What examples and tests write where a password would be.
const STAND_INS: [&str; 14] = [
    "password",
    "passwd",
    "pass",
    "pwd",
    "pw",
    "secret",
    "token",
    "bar",
    "baz",
    "test",
    "user",
    "guest",
    "changeme",
    "x-oauth-basic",
];

/// The password of the URL whose `://` ends at `from`.
pub(super) fn password_after(bytes: &[u8], from: usize) -> Option<Secret> {
    let in_url = |byte: u8| byte.is_ascii_graphic() && !is_quote(byte) && !b"<>\\".contains(&byte);
    let rest = window(bytes, from, 512);
    let user = run(rest, |byte| in_url(byte) && !b":/?#[".contains(&byte));
    let rest = rest[user..].strip_prefix(b":")?;
    let first_at = run(rest, |byte| in_url(byte) && byte != b'@' && byte != b':');
    let first_at = first_at + run(&rest[first_at..], |byte| in_url(byte) && !b"@/".contains(&byte));
    rest.get(first_at).filter(|&&byte| byte == b'@')?;
    // People leave `@` and `/` in a password unescaped, so it runs to the last `@` before the path.
    let authority = &rest[..first_at + run(&rest[first_at..], |byte| in_url(byte) && !b"/?#,;".contains(&byte))];
    let password = &authority[..memchr::memrchr(b'@', authority)?];
    let is_port = password.get(run(password, |byte| byte.is_ascii_digit())).is_some_and(|byte| b"/?#,".contains(byte));
    let start = from + user + 1;
    (!is_port && !is_stand_in(password)).then_some((start..start + password.len(), "url-password"))
}

/// Whether this is an example's word for a password, or a hole for a program to fill.
pub(super) fn is_stand_in(value: &[u8]) -> bool {
    let is_hole = match value {
        [b'$', name @ ..] if name.iter().all(|&byte| byte.is_ascii_alphanumeric() || byte == b'_') => true,
        [b'$', rest @ ..] if rest.get(run(rest, |byte| byte.is_ascii_uppercase() || byte == b'_')) == Some(&b'/') => {
            true
        }
        [b'$' | b'%', b'(', ..] | [b'<' | b'[', .., b'>' | b']'] | [b'%', .., b'%'] => true,
        _ => value.iter().position(|&byte| byte == b'{').is_some_and(|open| open <= 1 || value[open - 1] == b'$'),
    };
    let unowned =
        ["my_", "my", "your_", "your"].iter().find_map(|owner| value.strip_prefix(owner.as_bytes())).unwrap_or(value);
    is_hole
        || value.len() < 3
        || value.iter().all(|&byte| byte == value[0])
        || STAND_INS.iter().any(|word| unowned.eq_ignore_ascii_case(word.as_bytes()))
}
