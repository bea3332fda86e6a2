//! Tells a string that was drawn at random from one that is made of words.
//!
//! Shannon entropy cannot: over a few dozen characters, `django.contrib.auth.hashers` scores as high as a key does.

use super::run;

/// Whether less than about half of the letters and digits are in words.
pub(super) fn is_random(value: &[u8]) -> bool {
    let (in_words, all) = word_share(value);
    let mut seen = [false; 256];
    value.iter().for_each(|&byte| seen[usize::from(byte)] = true);
    let is_varied = seen.iter().filter(|&&seen| seen).count() >= (value.len() / 2).min(10);
    // An alphabet or a count is nobody's secret.
    let steps = value.windows(2).filter(|pair| pair[0].wrapping_add(1) == pair[1]).count();
    // Random letters spell something by chance, but words seldom switch case, turn to digits and back, or use a `q`.
    let switches = value.windows(2).filter(|pair| pair[0].is_ascii_digit() && pair[1].is_ascii_alphabetic()).count();
    let is_choppy = pieces(value).count() >= 5.max(all / 3) || rare_letters(value) >= 3.max(all / 12);
    let percent_allowed = match switches {
        3.. => 90,
        _ if is_choppy => 75,
        _ => 55,
    };
    is_varied
        && steps * 10 < value.len() * 7
        && all * 2 > value.len()
        && in_words * 100 < all * percent_allowed
        && !is_compound(value)
}

/// Whether it is short parts and a word, joined as in `tls13-kdf-key-check` or `gpt-4o-2024-turbo`.
fn is_compound(value: &[u8]) -> bool {
    let parts = || value.split(|byte| b"-_.".contains(byte));
    let is_whole_word = |part: &[u8]| pieces(part).eq([part]) && is_word(part);
    let is_short =
        |part: &[u8]| part.len() <= 8 && part.iter().all(u8::is_ascii_alphanumeric) && pieces(part).count() <= 2;
    parts().count() >= 3 && parts().any(is_whole_word) && parts().all(|part| is_short(part) || is_whole_word(part))
}

/// Whether it is nearly all words, and several of them, as a long name in code is.
pub(super) fn is_phrase(value: &[u8]) -> bool {
    let (in_words, all) = word_share(value);
    in_words * 10 >= all * 8 && pieces(value).count() >= 3
}

/// How many letters are in words, and how many letters and digits there are.
fn word_share(value: &[u8]) -> (usize, usize) {
    let in_words = pieces(value).filter(|piece| is_word(piece)).map(<[u8]>::len).sum();
    (in_words, value.iter().filter(|byte| byte.is_ascii_alphanumeric()).count())
}

/// The runs of letters, cut where the case says that a new word starts.
fn pieces(mut rest: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        rest = &rest[rest.iter().position(u8::is_ascii_alphabetic)?..];
        let capitals = run(rest, |byte| byte.is_ascii_uppercase());
        let small = run(&rest[capitals..], |byte| byte.is_ascii_lowercase());
        let piece;
        (piece, rest) = rest.split_at(if capitals > 1 && small > 0 { capitals - 1 } else { capitals + small });
        Some(piece)
    })
}

fn rare_letters(value: &[u8]) -> usize {
    value.iter().filter(|byte| b"jqxz".contains(&byte.to_ascii_lowercase())).count()
}

/// Whether it could be said aloud.
fn is_word(piece: &[u8]) -> bool {
    let is_vowel = |byte: &u8| b"aeiouy".contains(&byte.to_ascii_lowercase());
    let vowels = piece.iter().filter(|byte| is_vowel(byte)).count();
    let rare = rare_letters(piece);
    let longest_cluster = piece.split(is_vowel).map(<[u8]>::len).max().unwrap_or(0);
    // "string" is short of vowels, but a run of several words is not.
    let letters_to_a_vowel = if piece.len() <= 16 { 6 } else { 4 };
    piece.len() >= 3
        && vowels * letters_to_a_vowel >= piece.len()
        && rare * 4 <= piece.len()
        && rare <= 2
        && longest_cluster <= 5
}
