//! Tells a string that was drawn at random from one that a person wrote.
//!
//! Shannon entropy cannot: over a few dozen characters, `django.contrib.auth.hashers` scores as high as a key does.
//! So this is a likelihood-ratio test between two models. In one, every character of the string's alphabet is equally
//! likely. The other is a first-order Markov model of names in code, in which each character costs few bits if names
//! often have it after the character before.

/// A word that a person wrote has less evidence than this.
pub(super) const MOST_IN_A_WORD: f32 = 8.0;
/// A value with less evidence than this is never taken to be random.
pub(super) const LEAST_IN_A_KEY: f32 = 16.0;

/// The bits that a letter costs in a name. The row is the letter before it, and the last row is the start of a word.
/// `benches/exactness/letter_pairs.py` counts them.
#[rustfmt::skip]
const LETTER_BITS: [[u8; 26]; 27] = [
    [11,  5,  4,  4, 10,  7,  5, 12,  5, 11,  6,  3,  4,  3, 12,  5, 12,  3,  4,  2,  5,  7,  7,  7,  6, 10], // a
    [ 3,  8,  7,  7,  3,  9,  8, 12,  3,  4, 12,  2,  5, 11,  4,  9,  9,  5,  5,  7,  3, 10, 11, 12,  5, 11], // b
    [ 3,  7,  6, 10,  3,  8, 11,  3,  6, 12,  3,  4,  7,  9,  2,  8,  8,  4,  6,  3,  5,  8, 10, 12,  7, 12], // c
    [ 3,  5,  8,  5,  1,  8,  7, 10,  3,  7, 12,  5,  7,  9,  4,  8, 12,  5,  4,  7,  4,  7,  8,  7,  7, 12], // d
    [ 4,  8,  4,  3,  6,  5,  6, 10,  7, 11,  9,  4,  5,  3,  6,  6,  6,  2,  3,  4,  7,  6,  6,  4,  7, 10], // e
    [ 4, 11,  8,  6,  3,  3,  7, 12,  2, 12,  8,  4,  8,  7,  3, 10, 11,  4,  5,  5,  5, 12, 11, 11,  6, 12], // f
    [ 6, 11,  8,  7,  2, 10,  6,  6,  1, 12, 12,  6,  7,  4,  6,  9, 12,  4,  5,  6,  5, 11, 10, 12,  7, 10], // g
    [ 2, 10, 11,  8,  2,  9, 12,  8,  3, 12, 10,  8,  7,  9,  3,  8, 12,  4,  5,  4,  4, 10, 12, 12,  8, 12], // h
    [ 6,  6,  5,  4,  5,  5,  5, 12, 10, 12, 10,  4,  5,  2,  4,  6,  9,  5,  4,  2, 11,  6, 12,  7, 12,  6], // i
    [ 3,  8,  8, 10,  1, 10, 10,  8,  6, 10,  8,  8, 10, 10,  2,  8,  9, 10,  3, 10,  4,  9,  9, 10, 10, 10], // j
    [ 6,  5,  8,  5,  1,  7,  8,  6,  3, 10, 11,  6,  7,  6,  5,  7, 11,  8,  4,  4,  4, 10,  6, 12,  8, 10], // k
    [ 3,  7,  9,  4,  2,  7,  9,  9,  3, 12,  8,  3,  8,  9,  3,  8, 12,  9,  5,  4,  4,  8, 10, 12,  5, 11], // l
    [ 2,  5,  9,  8,  2, 10, 11, 11,  3, 12,  8,  7,  4,  7,  3,  3, 12, 10,  5,  7,  5, 11,  9, 12,  7, 11], // m
    [ 4,  8,  4,  3,  3,  5,  3,  8,  4, 10,  6,  6,  8,  5,  4,  7,  9,  9,  3,  3,  5,  6, 10, 12,  7, 12], // n
    [ 6,  6,  4,  4,  9,  6,  6, 11,  6,  9,  6,  4,  4,  2,  5,  4, 12,  3,  5,  4,  4,  6,  5,  8,  9, 12], // o
    [ 2, 10,  8,  6,  3, 10,  8,  6,  5, 12,  7,  4, 10, 10,  3,  4, 10,  3,  5,  3,  5, 11, 10, 12,  7, 12], // p
    [ 9, 10,  9,  8,  8, 11, 11, 11,  9, 11, 11,  3,  9,  9,  8, 10, 11,  8,  6, 11,  0,  9, 11, 11, 11, 11], // q
    [ 3,  8,  6,  5,  2,  8,  6, 10,  3, 12,  6,  6,  5,  6,  3,  8, 12,  4,  4,  4,  5,  6,  8,  9,  5, 12], // r
    [ 5, 11,  5,  8,  2,  7,  8,  4,  3, 11,  6,  6,  8,  8,  5,  4,  6,  7,  4,  2,  4, 10,  7, 12,  5, 10], // s
    [ 3, 10,  5,  7,  2,  8,  9,  4,  3, 12, 12,  7,  8,  9,  4,  6, 12,  3,  5,  5,  5, 10,  9,  8,  5, 10], // t
    [ 5,  5,  5,  6,  4,  5,  7, 12,  5, 12, 12,  3,  4,  3,  8,  4, 12,  3,  4,  3,  9, 12, 12, 10, 12, 11], // u
    [ 2, 11,  9, 11,  1,  9,  9, 12,  3, 12, 11, 11,  9, 10,  5,  9, 12,  9,  7,  8, 11,  9,  7, 11, 11, 12], // v
    [ 3, 10,  8,  6,  4,  9, 10,  4,  2, 12,  5,  6,  8,  3,  3,  9, 12,  3,  5,  8, 10, 11,  9, 10, 11, 12], // w
    [ 5,  9,  3,  5,  3,  7, 10,  7,  3, 11, 11,  7,  6,  8,  7,  3, 11, 10,  7,  1,  9,  9,  8,  7,  5, 10], // x
    [ 7,  5,  5,  8,  4,  7,  6,  9,  4, 11, 10,  5,  4,  3,  6,  2, 11,  8,  3,  4, 10,  9,  5, 10,  7,  7], // y
    [ 4,  8, 10,  9,  1,  9, 10,  9,  3, 10, 10,  7,  6,  8,  3, 10, 10,  9,  6,  9,  8,  9,  9, 10,  5,  7], // z
    [ 4,  5,  4,  4,  5,  4,  4,  6,  4,  8,  7,  5,  4,  5,  5,  4,  8,  4,  3,  4,  5,  6,  5,  9,  9,  9], // ^
];

const START_OF_WORD: usize = 26;

/// The bits that each class of character costs in a name. The row is the class before it, and the columns are small
/// letters, capitals, digits, joiners and other signs.
const CLASS_BITS: [[f32; 5]; 6] = [
    [0.3, 3.5, 6.0, 3.3, 6.0], // After a small letter
    [0.5, 2.0, 6.0, 5.0, 7.0], // After the first capital
    [5.0, 0.4, 5.0, 3.0, 6.0], // After a further capital
    [5.0, 4.0, 1.0, 2.0, 5.0], // After a digit
    [1.0, 2.0, 3.0, 3.0, 5.0], // After a joiner
    [1.5, 2.5, 4.0, 3.0, 3.0], // After another sign
];

/// Generators seldom draw from the letters of one case alone, and words of other languages than English can look as if
/// they had. Such a string needs this many more bits.
const ONE_CASE_HANDICAP: f32 = 16.0;

/// The start of a long string says as much as all of it.
const LONGEST_SAMPLE: usize = 512;

#[derive(Clone, Copy, PartialEq)]
enum Class {
    Small,
    FirstCapital,
    FurtherCapital,
    Digit,
    Joiner,
    Sign,
}

impl Class {
    fn of(byte: u8, before: Class) -> Self {
        match byte {
            b'a'..=b'z' => Self::Small,
            b'A'..=b'Z' if before.is_capital() => Self::FurtherCapital,
            b'A'..=b'Z' => Self::FirstCapital,
            b'0'..=b'9' => Self::Digit,
            _ if is_joiner(byte) => Self::Joiner,
            _ => Self::Sign,
        }
    }

    fn is_capital(self) -> bool {
        matches!(self, Self::FirstCapital | Self::FurtherCapital)
    }

    fn column(self) -> usize {
        match self {
            Self::Small => 0,
            Self::FirstCapital | Self::FurtherCapital => 1,
            Self::Digit => 2,
            Self::Joiner => 3,
            Self::Sign => 4,
        }
    }
}

/// Whether this is one of the signs that join the words of names, paths and sentences.
fn is_joiner(byte: u8) -> bool {
    matches!(byte, b'_' | b'-' | b'.' | b'/' | b':' | b' ')
}

/// The evidence, in bits, that some part of the text was drawn at random. Names score near zero, and a random
/// string gains about three bits for each character.
///
/// The most random part is found by Kadane's algorithm. What stands around it counts only half, so that a prefix such as
/// `django-insecure-` hides nothing, and yet one abbreviation does not make a long name random.
pub(super) fn evidence(text: &str) -> f32 {
    let sample = &text.as_bytes()[..text.len().min(LONGEST_SAMPLE)];
    if !sample.is_ascii() || is_repetitive(sample) || is_sequence(sample) || is_list_of_abbreviations(sample) {
        return 0.0;
    }
    let random_bits = alphabet_size(sample).log2();
    let mut best = 0.0_f32;
    let mut current = 0.0_f32;
    let mut total = 0.0_f32;
    let mut class_before = Class::Joiner;
    let mut byte_before = b' ';
    let mut rest = sample;
    while let Some((byte, after)) = next_character(rest) {
        rest = after;
        let class = Class::of(byte, class_before);
        let name_bits = CLASS_BITS[class_before as usize][class.column()] + bits_within_class(byte, class, byte_before);
        current = (current + name_bits - random_bits).max(0.0);
        best = best.max(current);
        total += name_bits - random_bits;
        class_before = class;
        byte_before = byte;
    }
    let handicap = if has_only_letters_of_one_case(sample) { ONE_CASE_HANDICAP } else { 0.0 };
    (best + total) / 2.0 - handicap
}

/// The first character and the rest. A sign that is percent-encoded, as in an address, counts as a plain joiner.
fn next_character(bytes: &[u8]) -> Option<(u8, &[u8])> {
    match bytes {
        [b'%', b'2' | b'3' | b'4' | b'5' | b'7', b'0'..=b'9' | b'A'..=b'F', rest @ ..] => Some((b'-', rest)),
        [first, rest @ ..] => Some((*first, rest)),
        [] => None,
    }
}

/// The first character is not looked at, so that `Passwort` counts as `passwort` does. Nor are joiners and `=`.
fn has_only_letters_of_one_case(sample: &[u8]) -> bool {
    let mut others = sample[1.min(sample.len())..].iter().filter(|&&byte| !is_joiner(byte) && byte != b'=');
    others.clone().all(u8::is_ascii_lowercase) || others.all(u8::is_ascii_uppercase)
}

/// The bits that say which member of its class a character is. The ten digits are equally likely, so each costs
/// log2(10), which is 3.3 bits.
fn bits_within_class(byte: u8, class: Class, byte_before: u8) -> f32 {
    match class {
        Class::Digit => 3.3,
        Class::Joiner => 1.5,
        Class::Sign => 6.0,
        Class::Small | Class::FurtherCapital if byte_before.is_ascii_alphabetic() => {
            f32::from(LETTER_BITS[letter_index(byte_before)][letter_index(byte)])
        }
        _ => f32::from(LETTER_BITS[START_OF_WORD][letter_index(byte)]),
    }
}

fn letter_index(letter: u8) -> usize {
    usize::from(letter.to_ascii_lowercase() - b'a')
}

/// How many characters a generator had to choose from, judging by the classes that the string has.
fn alphabet_size(sample: &[u8]) -> f32 {
    // Every alphabet is given two signs, as base64 has `+` and `/`, or `-` and `_`.
    let mut size = 2.0;
    if sample.iter().any(u8::is_ascii_lowercase) {
        size += 26.0;
    }
    if sample.iter().any(u8::is_ascii_uppercase) {
        size += 26.0;
    }
    if sample.iter().any(u8::is_ascii_digit) {
        size += 10.0;
    }
    if sample.iter().any(|&byte| byte.is_ascii_punctuation() && !is_joiner(byte) && !matches!(byte, b'+' | b'=')) {
        size += 24.0;
    }
    size
}

/// Whether the string is several short abbreviations, as `DHE-PSK-AES128-CCM` is. A licence key has short parts too,
/// but all of one length.
fn is_list_of_abbreviations(sample: &[u8]) -> bool {
    const LONGEST_PART: usize = 8;

    let mut count = 0;
    let mut first_length = None;
    let mut has_uneven_parts = false;
    for part in sample.split(|&byte| is_joiner(byte)) {
        let letters = part.iter().take_while(|byte| byte.is_ascii_alphabetic()).count();
        let is_abbreviation =
            part[letters..].iter().all(u8::is_ascii_digit) && has_only_letters_of_one_case(&part[..letters]);
        if part.len() > LONGEST_PART || !is_abbreviation {
            return false;
        }
        count += 1;
        has_uneven_parts |= *first_length.get_or_insert(part.len()) != part.len();
    }
    count >= 3 && has_uneven_parts
}

/// Whether the string has too few distinct characters to be random, as `xxxxxxxx` and `a1a1a1a1` do.
pub(super) fn is_repetitive(sample: &[u8]) -> bool {
    let enough = (sample.len() / 2).min(8);
    let mut seen = [false; 256];
    let mut distinct = 0;
    for &byte in sample {
        distinct += usize::from(!seen[usize::from(byte)]);
        seen[usize::from(byte)] = true;
        if distinct >= enough {
            break;
        }
    }
    distinct < enough
}

/// Whether the string mostly counts upwards, as an alphabet does.
pub(super) fn is_sequence(sample: &[u8]) -> bool {
    let steps = sample.windows(2).filter(|pair| pair[0].wrapping_add(1) == pair[1]).count();
    steps * 10 >= sample.len() * 6
}

/// A quick test that most code fails and nearly every random string passes: some run of characters without a space
/// changes between letters, digits and rare signs far more often than words do. It gives a position in the first such
/// run.
pub(super) fn find_word_that_may_be_random(text: &str) -> Option<usize> {
    const ENOUGH: i32 = 13;
    /// What each kind of character adds to the score. The row is the kind before it, in the same order: a small
    /// letter, a capital, a digit, a sign that password policies ask for, a space, and anything else.
    const POINTS: [[i8; 6]; 6] = [
        [-1, 6, 6, 6, -13, -1],
        [-1, -1, 6, 6, -13, -1],
        [6, 6, -1, 13, -13, -1],
        [0, 0, 13, -1, -13, -1],
        [-1, -1, -1, -1, -13, -1],
        [-1, -1, -1, -1, -13, -1],
    ];
    /// The kind of each byte. A table spares the loop the branches that it could not predict.
    const KINDS: [u8; 256] = {
        let mut kinds = [0; 256];
        let mut byte = 0;
        while byte < kinds.len() {
            kinds[byte] = match byte as u8 {
                b'a'..=b'z' => 0,
                b'A'..=b'Z' => 1,
                b'0'..=b'9' => 2,
                b'!' | b'@' | b'#' | b'$' | b'%' | b'^' | b'&' => 3,
                b' ' | b'\n' => 4,
                _ => 5,
            };
            byte += 1;
        }
        kinds
    };

    let mut score = 0;
    let mut kind_before = 4;
    for (position, byte) in text.bytes().enumerate() {
        let kind = usize::from(KINDS[usize::from(byte)]);
        score = (score + i32::from(POINTS[kind_before][kind])).max(0);
        if score >= ENOUGH {
            return Some(position);
        }
        kind_before = kind;
    }
    None
}
