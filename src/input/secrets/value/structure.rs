//! Values that are made of parts, such as paths, patterns and pieces of code. A credential is all of one piece.

use crate::input::secrets::randomness;

/// What only an address, a regular expression, or the format of a date or a number has.
const MARKS: &[&str] =
    &["://", "0x%", "%02x", "%20", "(?:", "[^", "\\d", "\\w", "\\s", "\\x", "\\(", "%Y%m", "%Y-", "%H%M", "%H:"];

/// Whether the value is made of parts that must be judged one by one, or is a pattern or a piece of code: an address,
/// a path, a list of settings, a sentence, a regular expression or a call.
pub fn has_structure(value: &str) -> bool {
    // A number that fits 64 bits is a mask or a constant.
    let is_constant = value.starts_with("0x") && value.len() <= 18;
    let has_character_class = value.contains('[') && ["a-z", "A-Z", "0-9"].iter().any(|range| value.contains(range));
    if is_constant || has_character_class || is_name_of_constant(value) {
        return true;
    }
    // A long password that was drawn at random from the whole keyboard can hold one of the `MARKS` by chance.
    if distinct_signs(value) >= 14 && has_evidence_per_character(value, 1.0) {
        return false;
    }
    if MARKS.iter().any(|mark| value.contains(mark)) || value.starts_with("--") || is_path(value) {
        return true;
    }
    if value.contains([' ', '\t']) {
        return !is_noise(value);
    }
    starts_with_word_and_sign(value) && !is_noise(value) && distinct_signs(value) < 8
}

/// Whether the value is short words in capitals with underscores between them, as `AUX_TBT1` is. Its abbreviations may
/// look random, but a key that was drawn has digits inside its parts too.
fn is_name_of_constant(value: &str) -> bool {
    const LONGEST_WORD: usize = 8;

    let is_word = |part: &str| {
        let letters = part.trim_end_matches(|last: char| last.is_ascii_digit());
        (1..=LONGEST_WORD).contains(&letters.len())
            && part.len() <= letters.len() + 2
            && letters.bytes().all(|byte| byte.is_ascii_uppercase())
    };
    value.contains('_') && value.trim_end_matches("\\n").split('_').all(is_word)
}

/// Whether the value starts with a word and a sign, and more follows, as in `Server=…`, `admin:…` and `decode(…)`.
fn starts_with_word_and_sign(value: &str) -> bool {
    let Some(sign) = value.find(['=', ':', '(', '[', '<', '>', ',', ';', '|', '"', '\'', '\\']) else { return false };
    let (first, rest) = value.split_at(sign);
    let first = first.trim_start_matches(['?', '&']).trim_start_matches('%');
    rest.contains(|character: char| character.is_ascii_alphanumeric())
        && first.len() != 1
        && first.bytes().all(|byte| is_in_name(byte) && !byte.is_ascii_digit())
        && randomness::evidence(first) < randomness::MOST_IN_A_WORD
}

/// Whether the value has brackets or separators, and is not so full of signs that it must have drawn them by chance.
pub fn has_signs_of_code(value: &str) -> bool {
    value.contains([' ', '(', ')', '[', ']', '{', '}', '<', '>', ',', ';', '|', '\\']) && !is_noise(value)
}

pub(super) fn is_in_name(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || b"_-.$@/".contains(&byte)
}

/// Whether the value was drawn from all the signs of the keyboard, as WordPress's keys are. Such a value has many
/// different signs, and hardly any words, spaces or `.member`s.
fn is_noise(value: &str) -> bool {
    if !value.contains(['~', '^', '#', '@', '!', '%', '&', '*', '`', '|', '?']) {
        return false;
    }
    let lowercase_runs = value.split(|character: char| !character.is_ascii_lowercase());
    let letters_in_words: usize = lowercase_runs.map(str::len).filter(|length| *length >= 4).sum();
    let members = value.as_bytes().windows(3).filter(|three| three[1] == b'.' && three[2].is_ascii_lowercase()).count();
    distinct_signs(value) >= (value.len() / 8).clamp(3, 8)
        && letters_in_words * 3 < value.len()
        && members <= 1
        && value.matches(' ').count() * 12 < value.len()
        && has_evidence_per_character(value, 1.5)
}

/// Whether the value is random throughout, and not only in one part. Its first hundred characters settle that.
fn has_evidence_per_character(value: &str, bits: f32) -> bool {
    randomness::evidence(value) >= value.len().min(100) as f32 * bits
}

fn distinct_signs(value: &str) -> usize {
    let mut signs: Vec<u8> = value.bytes().filter(u8::is_ascii_punctuation).collect();
    signs.sort_unstable();
    signs.dedup();
    signs.len()
}

/// Whether the value is the path of a file, or an address without its scheme.
pub(super) fn is_path(value: &str) -> bool {
    if starts_with_host(value) || ["./", "../", "~/", "C:\\"].iter().any(|start| value.starts_with(start)) {
        return true;
    }
    if !value.bytes().all(is_in_name) {
        return false;
    }
    // Base64 has slashes too, but no word between them.
    let folders = value.split('/').filter(|part| is_folder_name(part)).count();
    let least_folders = if value.starts_with('/') { 1 } else { 2 };
    has_extension(value) || folders >= least_folders
}

fn starts_with_host(value: &str) -> bool {
    let Some((host, _)) = value.split_once('/') else { return false };
    host.contains('.') && host.bytes().all(|byte| byte.is_ascii_lowercase() || b".-".contains(&byte))
}

fn is_folder_name(part: &str) -> bool {
    part.len() >= 3 && part.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'-')
}

/// A token with dots may end in a few small letters by chance, and is told from a file's name by its length.
fn has_extension(value: &str) -> bool {
    const LONGEST_STEM: usize = 100;

    let name = value.rsplit('/').next().unwrap_or(value);
    let Some((_, extension)) = name.rsplit_once('.').filter(|(stem, _)| stem.len() <= LONGEST_STEM) else {
        return false;
    };
    let letters = extension.trim_end_matches(|last: char| last.is_ascii_digit());
    (2..=8).contains(&extension.len()) && letters.bytes().all(|byte| byte.is_ascii_lowercase())
}
