//! Base64 that decodes to a secret, wherever it stands.

use std::ops::Range;

use base64::Engine;
use base64::alphabet::STANDARD;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};

use super::base64_runs::{SHORTEST_RUN, is_base64, next_run};
use super::lines::{line_around, lines_below, unquoted};
use super::{Secret, private_key, randomness};

/// Tools wrap base64 at 64 or 76 columns. A run this long may go on in the next line.
const WRAPPED_RUN: usize = 60;

/// This many bytes at the start of decoded text tell whether it is noise.
const NOISE_SAMPLE: usize = 12;
const EVIDENCE_OF_NOISE: f32 = 12.0;
/// What follows a colon in decoded text is a password if it has this many bits of evidence.
const EVIDENCE_OF_PASSWORD: f32 = 26.0;

const DECODER: GeneralPurpose = GeneralPurpose::new(
    &STANDARD,
    GeneralPurposeConfig::new()
        .with_decode_padding_mode(DecodePaddingMode::Indifferent)
        .with_decode_allow_trailing_bits(true),
);

/// Adds each run of base64 whose content is a private key, or is text for which `holds_secret` is true.
pub(super) fn find(text: &str, holds_secret: impl Fn(&str) -> bool, secrets: &mut Vec<Secret>) {
    let mut position = 0;
    while let Some(run) = next_run(text.as_bytes(), position) {
        position = run.end;
        // The first few bytes show whether the run is a key, text, or other binary data, which is not decoded further.
        let Some(start) = decode(&text[run.start..run.start + SHORTEST_RUN]) else { continue };
        let is_key = private_key::is_der(&start);
        if !is_key && !start.iter().all(|byte| byte.is_ascii_graphic() || byte.is_ascii_whitespace()) {
            continue;
        }
        let lines = with_wrapped_lines(text, run);
        position = lines[lines.len() - 1].end;
        let kind = if is_key { private_key::KIND } else { "encoded-secret" };
        if is_key || decodes_to_secret(text, &lines, &holds_secret) {
            secrets.extend(lines.into_iter().map(|range| Secret { range, kind }));
        }
    }
}

fn decodes_to_secret(text: &str, lines: &[Range<usize>], holds_secret: impl Fn(&str) -> bool) -> bool {
    let encoded: String = lines.iter().map(|line| &text[line.clone()]).collect();
    let Some(bytes) = decode(&encoded) else { return false };
    let decoded = String::from_utf8_lossy(&bytes);
    // Random bytes that happen to be printable can hold a telling word by chance. A real file or setting starts with
    // words, so a text whose start looks random is not searched.
    let is_noise = randomness::evidence(&decoded[..decoded.floor_char_boundary(NOISE_SAMPLE)]) >= EVIDENCE_OF_NOISE;
    is_user_and_password(&decoded) || (!is_noise && holds_secret(&decoded))
}

/// Whether the text is `user:password` with a random password, as HTTP's basic authentication encodes them.
fn is_user_and_password(text: &str) -> bool {
    let Some((user, password)) = text.trim_end().split_once(':') else { return false };
    let is_user = user.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-.@".contains(&byte));
    is_user
        && password.bytes().all(|byte| byte.is_ascii_alphanumeric())
        && randomness::evidence(password) >= EVIDENCE_OF_PASSWORD
}

/// Whether the value is only a word and a colon in base64, as the prompts of SMTP's login are. `VXNlcm5hbWU6` is
/// `Username:`.
pub(super) fn decodes_to_word(value: &str) -> bool {
    const LONGEST: usize = 24;

    if value.len() > LONGEST {
        return false;
    }
    let Some(bytes) = decode(value) else { return false };
    bytes.strip_suffix(b":").is_some_and(|word| word.iter().all(u8::is_ascii_alphabetic))
}

fn decode(encoded: &str) -> Option<Vec<u8>> {
    DECODER.decode(encoded.trim_end_matches('=')).ok()
}

/// The run, and the lines under it that go on with it.
fn with_wrapped_lines(text: &str, run: Range<usize>) -> Vec<Range<usize>> {
    let mut lines = vec![run.clone()];
    if !text[run.end..].starts_with('\n') {
        return lines;
    }
    for line in lines_below(text, &line_around(text, run.start)) {
        let previous = &text[lines[lines.len() - 1].clone()];
        let content = unquoted(text, line);
        let is_encoded = !content.is_empty() && text[content.clone()].trim_end_matches('=').bytes().all(is_base64);
        if previous.len() < WRAPPED_RUN || previous.ends_with('=') || !is_encoded {
            break;
        }
        lines.push(content);
    }
    lines
}

/// Whether a whole text is base64 with its padding, in the standard alphabet or in the one for addresses.
pub(super) fn is_any_base64(text: &str) -> bool {
    text.bytes().all(|byte| is_base64(byte) || b"-_=".contains(&byte))
}
