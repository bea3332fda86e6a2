//! Values that a person could have chosen as a password. They need not look random.

use super::public::is_version;
use super::structure::{is_in_name, is_path};
use crate::input::secrets::vocabulary::is_password_word;
use crate::input::secrets::words::{is_among, words_of};

const LONGEST_PASSWORD: usize = 128;

/// The signs that password policies ask for.
const POLICY_SIGNS: &[u8] = b"!@#$%^&*";

/// The names of icons start so, as in `{ password: "mdi-lock" }`.
const ICON_PREFIXES: [&str; 4] = ["bi-", "fa-", "icon-", "mdi-"];

/// Words that make a sentence of several words, as against a passphrase.
const SENTENCE_WORDS: &[&str] = &[
    "a", "an", "and", "are", "at", "be", "can", "for", "in", "invalid", "is", "must", "no", "not", "of", "or",
    "please", "required", "should", "the", "to", "too", "use", "with",
];

/// Whether a person could have chosen this as a password. It could not if it is a message, a name, a path or a rule.
pub fn may_be_password(value: &str) -> bool {
    if value.len() > LONGEST_PASSWORD || !value.contains(|character: char| character.is_ascii_alphanumeric()) {
        return false;
    }
    if is_acronym(value)
        || is_foreign_word(value)
        || is_fragment(value)
        || is_icon(value)
        || value.contains("://")
        || is_path(value)
        || is_version(value)
    {
        return false;
    }
    if value.contains(' ') {
        return is_passphrase(value);
    }
    let is_decimal = value.contains('.') && value.parse::<f64>().is_ok();
    !is_decimal && !is_rule_or_call(value) && !is_name_in_code(value)
}

/// A few capitals are an acronym such as `LDAP`, or the code point of an icon.
fn is_acronym(value: &str) -> bool {
    value.len() <= 4 && value.contains(char::is_uppercase) && !value.contains(char::is_lowercase)
}

fn is_icon(value: &str) -> bool {
    ICON_PREFIXES.iter().any(|prefix| value.starts_with(prefix)) && goes_on_in_small_letters(value)
}

/// A word with other letters than English ones, and with no digit, is what an interface shows for "Password" in some
/// language.
fn is_foreign_word(value: &str) -> bool {
    !value.is_ascii() && goes_on_in_small_letters(value)
}

/// Such a word may be a password or a caption, and only what stands around it can tell.
pub fn is_capitalised_word(value: &str) -> bool {
    value.starts_with(char::is_uppercase) && goes_on_in_small_letters(value)
}

fn goes_on_in_small_letters(word: &str) -> bool {
    word.chars().skip(1).all(|letter| letter == '-' || (letter.is_alphabetic() && !letter.is_uppercase()))
}

/// Whether the value starts or ends as a piece of something longer does, such as an option, a selector or a label.
fn is_fragment(value: &str) -> bool {
    value.starts_with(['/', '-', '+', '?', '%', '.', '#', '^', '\\', ' ']) || value.ends_with([':', ' ', '/'])
}

/// Whether several words are a passphrase, as against a message or a piece of code.
fn is_passphrase(value: &str) -> bool {
    if value.starts_with(char::is_uppercase) || !value.is_ascii() || value.contains(['=', '(', '{', '<', '|', ',', ':'])
    {
        return false;
    }
    !words_of(value).iter().any(|word| is_among(word, SENTENCE_WORDS) || is_password_word(word))
}

/// Whether the value is a list, a rule of validation such as `required|min:8`, or a call.
fn is_rule_or_call(value: &str) -> bool {
    let is_list = value.matches([',', '=', ':', '/', '"']).count() >= 3 || (value.contains('/') && value.contains('.'));
    let is_call = value.contains('(') && value.ends_with(')');
    is_list || is_call || value.contains('|') || value.ends_with(']')
}

/// `DB_PASSWORD`, `newPassword2`, `user.password` and `reset-password` name a password, where `Password1!` is one.
fn is_name_in_code(value: &str) -> bool {
    let has_only_capitals =
        value.bytes().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit() || byte == b'_');
    if has_only_capitals && value.contains('_') {
        return true;
    }
    let has_only_words = value.bytes().all(|byte| byte.is_ascii_alphabetic() || b"_-./#:".contains(&byte));
    let is_rails_action = value.split_once('#').is_some_and(|(controller, action)| {
        controller.ends_with('s') && !action.is_empty() && !value.contains(char::is_uppercase)
    });
    if has_only_words && (value.contains('.') || is_rails_action) {
        return true;
    }
    let is_camel_case =
        value.starts_with(char::is_lowercase) && value.contains(char::is_uppercase) && value.bytes().all(is_in_name);
    let is_option_name = value.contains('-') && value.ends_with("password");
    if is_option_name {
        return true;
    }
    let words = words_of(value);
    (has_only_words || is_camel_case) && words.len() > 1 && words.iter().any(|word| is_password_word(word))
}

/// Whether the value has the digits or signs that people add to make a password of a word, as `hunter2` has.
pub fn is_strengthened_word(value: &str) -> bool {
    let has_letter = value.bytes().any(|byte| byte.is_ascii_alphabetic());
    let has_addition = value.bytes().any(|byte| byte.is_ascii_digit() || POLICY_SIGNS.contains(&byte));
    let is_one_word = value.bytes().all(|byte| byte.is_ascii_graphic());
    value.len() >= 6 && has_letter && has_addition && is_one_word && !is_name_of_several_parts(value)
}

/// A joiner or a further capital makes a value more like a name, such as `sha-256` or `GBufferPass1`.
fn is_name_of_several_parts(value: &str) -> bool {
    let has_parts = value.bytes().skip(1).any(|byte| byte.is_ascii_uppercase() || b"_-./:".contains(&byte));
    if !has_parts || value.contains(['@', '$']) {
        return false;
    }
    // GraphQL marks a required type with `!`.
    let has_digit = value.bytes().any(|byte| byte.is_ascii_digit());
    let name = if has_digit { value } else { value.trim_end_matches('!') };
    name.bytes().all(|byte| is_in_name(byte) || byte == b'=' || byte == b':')
}

/// Whether the value has all that a password policy asks for, which a name or an address never has.
pub fn meets_password_policy(value: &str) -> bool {
    let bytes = value.as_bytes();
    (8..=32).contains(&bytes.len())
        && bytes[0].is_ascii_alphabetic()
        && bytes.iter().any(|byte| POLICY_SIGNS.contains(byte))
        && bytes.iter().all(|byte| byte.is_ascii_alphanumeric() || POLICY_SIGNS.contains(byte))
        && bytes.iter().any(u8::is_ascii_digit)
        && bytes.iter().any(u8::is_ascii_lowercase)
        && bytes.iter().any(u8::is_ascii_uppercase)
}
