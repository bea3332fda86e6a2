//! Private keys: in PEM armour, as bare DER, and as the private members of a JSON Web Key.

use std::ops::Range;

use super::base64_runs::is_base64;
use super::encoded::is_any_base64;
use super::{Secret, randomness};

pub(super) const KIND: &str = "private-key";

/// A run of base64 this long, after a key's header, is not a name in code.
const FULL_LINE: usize = 40;
/// No label between `BEGIN` and the dashes is longer.
const LONGEST_LABEL: usize = 40;
/// How much else may stand between two lines of a key: indentation, quotes, calls, or the armour's own fields.
const LONGEST_GAP: usize = 200;
/// The members of a JSON Web Key are looked for this many bytes on each side of its `kty`.
const LARGEST_WEB_KEY: usize = 4_096;

/// Adds each line of the key whose `-----BEGIN ` ends at this position. The key may stand bare, in one string, or in a
/// string a line. Code that only mentions the header gives nothing.
pub(super) fn find_after_header(text: &str, label_start: usize, secrets: &mut Vec<Secret>) {
    let bytes = text.as_bytes();
    let label = bytes[label_start..].iter().take(LONGEST_LABEL);
    let label_end = label_start + label.take_while(|&&byte| byte.is_ascii_alphanumeric() || byte == b' ').count();
    if !text[label_start..label_end].contains("PRIVATE KEY") {
        return;
    }
    let mut position = label_end + bytes[label_end..].iter().take(5).take_while(|&&byte| byte == b'-').count();
    let mut lines: Vec<Range<usize>> = Vec::new();
    // A short run may be the key's last line or the code after it. Only the footer tells which.
    let mut certain_lines = 0;
    let mut gap_start = position;
    while position < bytes.len() && position - gap_start <= LONGEST_GAP && !bytes[position..].starts_with(b"-----BEGIN")
    {
        if bytes[position..].starts_with(b"-----END") {
            certain_lines = lines.len();
            break;
        }
        let run = position..position + base64_length(&bytes[position..]);
        if run.is_empty() {
            let is_escape = matches!(bytes[position..], [b'\\', b'n' | b'r' | b't', ..]);
            position += if is_escape { 2 } else { 1 };
            continue;
        }
        position = run.end;
        if is_surely_key(text, &run) {
            lines.push(run);
            certain_lines = lines.len();
            gap_start = position;
        } else if may_be_short_line(text, &run, certain_lines > 0) {
            lines.push(run);
        }
    }
    lines.truncate(certain_lines);
    add_lines(text, lines, secrets);
}

/// A key in one string, with `\n` between its lines, needs only one mark.
fn add_lines(text: &str, lines: Vec<Range<usize>>, secrets: &mut Vec<Secret>) {
    let mut joined: Vec<Range<usize>> = Vec::new();
    for line in lines {
        match joined.last_mut() {
            Some(last) if matches!(&text[last.end..line.start], " " | r"\n" | r"\r\n" | r"\\n") => last.end = line.end,
            _ => joined.push(line),
        }
    }
    secrets.extend(joined.into_iter().map(|range| Secret { range, kind: KIND }));
}

fn is_surely_key(text: &str, run: &Range<usize>) -> bool {
    let content = &text[run.clone()];
    let is_random = randomness::evidence(content) >= randomness::LEAST_IN_A_KEY;
    if content.len() >= FULL_LINE {
        // The first lines of an OpenSSH key are mostly zeros, and so look repetitive.
        return is_random || content.contains("AAAA") || content.contains(|character: char| character.is_ascii_digit());
    }
    content.len() >= 16 && is_random && ends_line(&text[run.end..])
}

/// Whether a run that is not surely part of a key may still be one of its lines, as the short last line is. After a
/// line of the key, any run that ends its line may be, except a prefix such as the `b` of `b"…"`. Before the first, the
/// run must also start its line, be fairly long and have a capital.
fn may_be_short_line(text: &str, run: &Range<usize>, follows_key: bool) -> bool {
    let content = &text[run.clone()];
    if !ends_line(&text[run.end..]) {
        return false;
    }
    if follows_key {
        let is_string_prefix = content.len() == 1 || matches!(content, "rb" | "br" | "u8");
        return !is_string_prefix && content.contains(|character: char| character.is_ascii_alphanumeric());
    }
    let before = text[..run.start].trim_end_matches([' ', '\t', '+', '-']);
    let starts_line = before.ends_with('\n') || before.ends_with(r"\n");
    starts_line && content.len() >= 8 && content.contains(char::is_uppercase)
}

fn ends_line(rest: &str) -> bool {
    rest.is_empty() || rest.starts_with(['\n', '\\', '-', '"', '\'', '`']) || rest.starts_with(" -")
}

/// The length of the base64 that starts here. Some JSON writers spell `/` as `\/`.
fn base64_length(bytes: &[u8]) -> usize {
    let mut length = 0;
    while length < bytes.len()
        && (is_base64(bytes[length]) || bytes[length] == b'=' || bytes[length..].starts_with(br"\/"))
    {
        length += 1;
    }
    length
}

/// Whether these bytes start as a private key does in DER: with a sequence whose first member is a version, and whose
/// second is a modulus (PKCS #1), an algorithm (PKCS #8) or a scalar (SEC 1). A certificate starts with two sequences.
pub(super) fn is_der(bytes: &[u8]) -> bool {
    // 0x30 starts a sequence. Its length is one byte, or else 0x81 and one more byte, or 0x82 and two more.
    let members = match bytes {
        [0x30, 0x82, _, _, members @ ..] | [0x30, 0x81, _, members @ ..] | [0x30, 0..=0x80, members @ ..] => members,
        _ => return false,
    };
    // `02 01 00` and `02 01 01` are the versions 0 and 1. Then 0x02 starts an integer, and 0x04 a string of bytes.
    matches!(members, [0x02, 0x01, 0x00, 0x02 | 0x30, ..] | [0x02, 0x01, 0x01, 0x04, ..])
}

/// Adds the private members of the JSON Web Key (RFC 7518) whose `kty` member is at this position, and gives the
/// position where the key ends.
pub(super) fn find_in_web_key(text: &str, position: usize, secrets: &mut Vec<Secret>) -> usize {
    const PRIVATE_MEMBERS: [&str; 7] = ["d", "p", "q", "dp", "dq", "qi", "k"];

    let earliest = text.ceil_char_boundary(position.saturating_sub(LARGEST_WEB_KEY));
    let latest = text.floor_char_boundary(position + LARGEST_WEB_KEY);
    let mut start = text[earliest..position].rfind('{').map_or(earliest, |brace| earliest + brace + 1);
    let end = text[position..latest].find('}').map_or(latest, |brace| position + brace);
    for member in text[start..end].split(',') {
        if let Some((name, value)) = member.split_once(':') {
            let content = value.trim_matches(is_space_or_quote);
            let is_encoded = content.len() >= 16 && is_any_base64(content);
            if is_encoded && PRIVATE_MEMBERS.contains(&name.trim_matches(is_space_or_quote)) {
                let content_start = start + member.len() - value.trim_start_matches(is_space_or_quote).len();
                secrets.push(Secret { range: content_start..content_start + content.len(), kind: KIND });
            }
        }
        start += member.len() + 1;
    }
    end
}

fn is_space_or_quote(character: char) -> bool {
    character.is_whitespace() || "\"'\\".contains(character)
}
