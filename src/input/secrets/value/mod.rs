//! What a value's own text says about it, whatever its name.

mod password;
mod public;
mod stand_in;
mod structure;

pub(super) use self::password::{is_capitalised_word, is_strengthened_word, may_be_password, meets_password_policy};
pub(super) use self::public::is_public;
pub(super) use self::stand_in::is_stand_in;
pub(super) use self::structure::{has_signs_of_code, has_structure};
use super::randomness;

/// A value with fewer bytes is never taken to be random.
pub(super) const SHORTEST_RANDOM: usize = 8;

/// A quick test that rules out most values. A value that fails it could never be judged random.
pub(super) fn may_be_random(value: &str) -> bool {
    // Most values are plain words, and a short string of small letters never has evidence enough.
    let is_plain_words =
        value.len() < 32 && value.bytes().all(|byte| byte.is_ascii_lowercase() || b"_-. ".contains(&byte));
    if value.len() < SHORTEST_RANDOM || is_plain_words {
        return false;
    }
    hexadecimal_digits(value).is_some() || is_guid(value) || randomness::evidence(value) >= randomness::LEAST_IN_A_KEY
}

/// The number of digits, if the value is a number in hexadecimal that could have been drawn at random.
pub(super) fn hexadecimal_digits(value: &str) -> Option<usize> {
    let digits = value.strip_prefix("0x").unwrap_or(value).as_bytes();
    let is_drawn = digits.iter().all(u8::is_ascii_hexdigit)
        && digits.iter().any(u8::is_ascii_alphabetic)
        && digits.iter().any(u8::is_ascii_digit)
        && !randomness::is_repetitive(digits)
        && !randomness::is_sequence(digits);
    if is_drawn { Some(digits.len()) } else { None }
}

/// The value without a word at its start, which changes nothing about what the rest is, as in `FK_5D41402ABC4B2A76`.
pub(super) fn without_word_prefix(value: &str) -> &str {
    match value.rsplit_once(['-', '_']) {
        Some((prefix, rest)) if rest.len() >= 8 && !prefix.contains(|character: char| character.is_ascii_digit()) => {
            rest
        }
        _ => value,
    }
}

pub(super) fn is_guid(value: &str) -> bool {
    let value = value.trim_matches(['{', '}']);
    value.len() == 36
        && !randomness::is_repetitive(value.as_bytes())
        && value.split('-').map(str::len).eq([8, 4, 4, 4, 12])
        && value.bytes().all(|byte| byte == b'-' || byte.is_ascii_hexdigit())
}

/// Whether a word without quotes is too random to be a name or a number in code.
pub(super) fn is_unlike_code(word: &str, least_evidence: f32) -> bool {
    if word.bytes().any(|byte| matches!(byte, b'_' | b'.')) || word.starts_with("0x") {
        return false;
    }
    hexadecimal_digits(word).is_some_and(|digits| digits >= 32) || randomness::evidence(word) >= least_evidence
}
