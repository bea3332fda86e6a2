//! Credentials in an address: `scheme://user:password@host`, `scheme://token@host`, and the forms without a scheme that
//! database drivers take, such as `user:password@tcp(host)` and `user/password@host`.

use super::{Secret, randomness, value};

const KIND: &str = "url-password";
/// No user and password together are longer.
const LONGEST_CREDENTIALS: usize = 512;
/// The evidence that makes a credential of the word before an `@`, as in `https://WORD@host` and `user:WORD@host`.
const LEAST_EVIDENCE: f32 = 22.0;

/// The credential of the address whose `://` ends at this position.
pub(super) fn after_scheme(text: &str, start: usize) -> Option<Secret> {
    let rest = &text[start..text.floor_char_boundary(start + LONGEST_CREDENTIALS)];
    let address = &rest[..rest.find(|character| !is_in_address(character)).unwrap_or(rest.len())];
    let user_length = address.find([':', '/', '?', '#', '['])?;
    let after_user = address[user_length..].strip_prefix(':')?;

    // People leave `@` and `/` in a password unescaped, so it runs to the last `@` before the path.
    // A database's path has no `@`, so there the last one of all ends it.
    let is_web = ["http://", "https://", "ws://", "wss://"].iter().any(|scheme| text[..start].ends_with(scheme));
    let before_options = after_user.split(['?', ',', ';']).next().filter(|part| !is_web && !part.contains("://"));
    let first_at = before_options.and_then(|part| part.rfind('@')).or(after_user.find('@'))?;
    let from_at = &after_user[first_at..];
    let authority_length = first_at + from_at.find(['/', '?', '#', ',', ';']).unwrap_or(from_at.len());
    let password = &after_user[..after_user[..authority_length].rfind('@')?];

    // In `http://host:8080/a@b`, what follows the colon is a port and a path, and not a password.
    let is_port =
        password.trim_start_matches(|character: char| character.is_ascii_digit()).starts_with(['/', '?', '#', ',']);
    if is_port || password.contains("://") || value::is_stand_in(password) {
        return None;
    }
    let password_start = start + user_length + 1;
    Some(Secret { range: password_start..password_start + password.len(), kind: KIND })
}

fn is_in_address(character: char) -> bool {
    character.is_ascii_graphic() && !"\"'`<>\\".contains(character)
}

/// The random word that ends at this `@`, if it stands where an address has its token or its password.
pub(super) fn before_at_sign(text: &str, at_sign: usize) -> Option<Secret> {
    let host = &text[at_sign + 1..];
    // A database driver's host may start with `(` or `/`. In `image@sha256:…`, a digest follows the `@`, and no host.
    if !host.starts_with(|first: char| first.is_ascii_alphanumeric() || first == '(' || first == '/')
        || host.starts_with("sha256:")
    {
        return None;
    }
    let before = &text[text.ceil_char_boundary(at_sign.saturating_sub(LONGEST_CREDENTIALS))..at_sign];
    let introduction =
        before.trim_end_matches(|character: char| is_in_address(character) && !":/@=(".contains(character));
    let word = &before[introduction.len()..];
    if word.len() < 8
        || !introduces_credential(introduction)
        || value::has_signs_of_code(word)
        || value::is_stand_in(word)
    {
        return None;
    }
    // Go's MySQL driver has a form of its own, which leaves no doubt about even a weak password.
    let is_credential = host.starts_with("tcp(")
        || value::hexadecimal_digits(word).is_some_and(|digits| digits >= 20)
        || value::meets_password_policy(word)
        || (!word.contains('.') && randomness::evidence(word) >= LEAST_EVIDENCE);
    if !is_credential {
        return None;
    }
    Some(Secret { range: at_sign - word.len()..at_sign, kind: KIND })
}

/// Whether the text ends in `://`, or in a user's name and `:` or `/`. A name in a path is no user's.
fn introduces_credential(text: &str) -> bool {
    if text.ends_with("://") {
        return true;
    }
    let Some(with_user) = text.strip_suffix([':', '/']) else { return false };
    let before_user =
        with_user.trim_end_matches(|character: char| character.is_ascii_alphanumeric() || "_-".contains(character));
    let user = &with_user[before_user.len()..];
    !user.is_empty() && user != "mailto" && !before_user.ends_with(['/', '.', '@'])
}
