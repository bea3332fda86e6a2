//! Splits text into words, and a word into its parts.

/// The runs of letters, digits and underscores. A script without spaces makes runs of its own.
pub(crate) fn words(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = text;
    std::iter::from_fn(move || {
        let from_word = &rest[rest.find(is_in_word)?..];
        let (word, after_word) = from_word.split_at(first_word_length(from_word));
        rest = after_word;
        Some(word)
    })
}

/// The length in bytes of the word that `text` starts with.
fn first_word_length(text: &str) -> usize {
    // Nearly every word in code is ASCII, and scanning bytes is much faster than decoding characters.
    let Some(ascii_length) = text.bytes().position(|byte| !byte.is_ascii_alphanumeric() && byte != b'_') else {
        return text.len();
    };
    if text.as_bytes()[ascii_length].is_ascii() {
        return ascii_length;
    }
    let starts_unspaced = text.starts_with(is_unspaced);
    text.find(|character| !is_in_word(character) || is_unspaced(character) != starts_unspaced).unwrap_or(text.len())
}

pub(crate) fn is_in_word(character: char) -> bool {
    // Unicode does not count all of these marks as letters, though they stand inside words.
    character.is_alphanumeric()
        || matches!(
            character,
            '_'
            | '\u{300}'..='\u{36F}' // Combining accents
            | '\u{900}'..='\u{963}' // Devanagari, up to its punctuation
            | '\u{970}'..='\u{E4E}' // The other Indic scripts, and Thai
        )
}

/// Whether a character is of a script in which spaces do not mark off words.
pub(super) fn is_unspaced(character: char) -> bool {
    matches!(
        character,
        '\u{E00}'..='\u{EFF}' // Thai and Lao
        | '\u{1000}'..='\u{109F}' // Burmese
        | '\u{1780}'..='\u{17FF}' // Khmer
        | '\u{3005}'..='\u{9FFF}' // Japanese and Chinese
        | '\u{AC00}'..='\u{D7AF}' // Korean, which has spaces but joins particles to its words
        | '\u{F900}'..='\u{FAFF}' // Compatibility ideographs
        | '\u{20000}'..='\u{323AF}' // Rare ideographs
    )
}

/// Each two neighbouring characters. A run of one character gives that character.
pub(super) fn character_bigrams(run: &str) -> impl Iterator<Item = &str> {
    let starts = run.char_indices().map(|(offset, _)| offset);
    let ends = starts.clone().skip(2).chain([run.len()]);
    starts.zip(ends).map(|(start, end)| &run[start..end])
}

/// Splits at underscores, case and digits: `parseHTTPHeader_v2` gives `parse`, `HTTP`, `Header`, `v` and `2`.
pub(crate) fn identifier_parts(identifier: &str) -> Vec<&str> {
    let mut parts = Vec::new();
    for piece in identifier.split('_') {
        let mut characters = piece.char_indices();
        let Some((_, mut previous)) = characters.next() else { continue };
        let mut part_start = 0;
        for (offset, character) in characters {
            let after = &piece[offset + character.len_utf8()..];
            if starts_part(previous, character, after) {
                parts.push(&piece[part_start..offset]);
                part_start = offset;
            }
            previous = character;
        }
        parts.push(&piece[part_start..]);
    }
    parts
}

/// Whether a new part of an identifier starts at `character`, which stands between `previous` and `after`.
fn starts_part(previous: char, character: char, after: &str) -> bool {
    if previous.is_numeric() != character.is_numeric() {
        return true;
    }
    if !character.is_uppercase() {
        return false;
    }
    if !previous.is_uppercase() {
        return true;
    }
    // The last capital of a run starts the next word, as in `HTTPHeader`, unless it only takes a plural, as in `URLs`.
    after.starts_with(char::is_lowercase) && after != "s"
}
