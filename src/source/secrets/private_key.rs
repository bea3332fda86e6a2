//! The body of a private key in PEM armour, whether it stands bare, in one string or in a string a line.

use std::ops::Range;

use super::{Form, Secret, contains, is_quote, randomness, run, window};

pub(super) const KIND: &str = "private-key";

/// A run of base64 this long, after a key's header, is not a name in code.
const FULL_LINE: usize = 40;

/// How much else may stand between two lines of a key: indentation, quotes, calls, or the armour's own fields.
const LONGEST_GAP: usize = 200;

/// Each line of the key whose `-----BEGIN ` ends at `from`. Code that only mentions the header gives none.
pub(super) fn body_after(bytes: &[u8], from: usize, form: Form) -> Vec<Secret> {
    let label = window(bytes, from, 40);
    let label = &label[..run(label, |byte| byte.is_ascii_alphanumeric() || byte == b' ')];
    if !contains(label, "PRIVATE KEY") {
        return Vec::new();
    }
    let mut at = from + label.len();
    at += run(window(bytes, at, 5), |byte| byte == b'-');
    // A short run may be the key's last line or the code after it. Only the footer tells which.
    let (mut lines, mut certain, mut gap_start) = (Vec::<Range<usize>>::new(), 0, at);
    while at < bytes.len() && at - gap_start <= LONGEST_GAP && !bytes[at..].starts_with(b"-----BEGIN") {
        if bytes[at..].starts_with(b"-----END") {
            certain = lines.len();
            break;
        }
        let is_patch_sign = form == Form::Excerpt && bytes[at - 1] == b'\n' && bytes[at] == b'+';
        let length = if is_patch_sign { 0 } else { base64_run(&bytes[at..]) };
        if length == 0 {
            at += if bytes[at] == b'\\' && bytes.get(at + 1).is_some_and(|next| b"nrt".contains(next)) { 2 } else { 1 };
            continue;
        }
        let (piece, range) = (&bytes[at..at + length], at..at + length);
        at = range.end;
        if length >= FULL_LINE && !is_code(piece)
            || length >= 16 && ends_line(&bytes[at..]) && randomness::is_random(piece)
        {
            lines.push(range);
            (certain, gap_start) = (lines.len(), at);
        } else if is_short_line(bytes, &range, certain > 0) {
            lines.push(range);
        }
    }
    lines.truncate(certain);
    // A key in one string, with `\n` between its lines, needs only one marker.
    lines.dedup_by(|next, last| {
        let is_joined = matches!(&bytes[last.end..next.start], b" " | br"\n" | br"\r\n" | br"\\n");
        last.end = if is_joined { next.end } else { last.end };
        is_joined
    });
    lines.into_iter().map(|range| (range, KIND)).collect()
}

/// Lines of a patch that look like a key's, for a hunk that starts below the key's header.
pub(super) fn stray_lines(text: &str) -> Vec<Secret> {
    let (mut secrets, mut line_start, mut follows_key) = (Vec::new(), 0, false);
    for line in text.split_inclusive('\n').map(str::as_bytes) {
        let sign = usize::from(line.starts_with(b"+"));
        let start = sign + run(&line[sign..], |byte| byte.is_ascii() && !is_base64(byte));
        let (piece, rest) = line[start..].split_at(base64_run(&line[start..]));
        let is_alone =
            rest.iter().filter(|byte| byte.is_ascii_alphanumeric()).count() <= usize::from(rest.starts_with(br"\n"));
        let is_mixed = piece.iter().any(u8::is_ascii_uppercase) && piece.iter().any(u8::is_ascii_lowercase);
        let is_full = matches!(piece.len(), 64 | 70 | 76) && is_mixed && !is_code(piece);
        let is_last = follows_key && piece.len() >= 4 && (piece.ends_with(b"=") || randomness::is_random(piece));
        follows_key = is_alone && is_full;
        if is_alone && (is_full || is_last) {
            secrets.push((line_start + start..line_start + start + piece.len(), KIND));
        }
        line_start += line.len();
    }
    secrets
}

fn is_code(piece: &[u8]) -> bool {
    let is_ruler = !piece.iter().any(u8::is_ascii_alphanumeric);
    is_ruler || randomness::is_phrase(piece) && !piece.iter().any(u8::is_ascii_digit)
}

fn is_short_line(bytes: &[u8], range: &Range<usize>, follows_key: bool) -> bool {
    let (before, piece) = (&bytes[..range.start], &bytes[range.clone()]);
    let is_string_prefix = matches!(piece, [_] | b"rb" | b"br" | b"u8");
    let indent = before.iter().rev().take_while(|byte| b" \t+-".contains(byte)).count();
    let starts_line = matches!(before[..before.len() - indent], [.., b'\n'] | [.., b'\\', b'n']);
    let is_likely = match follows_key {
        true => !is_string_prefix && piece.iter().any(u8::is_ascii_alphanumeric),
        false => starts_line && piece.len() >= 8 && piece.iter().any(u8::is_ascii_uppercase),
    };
    is_likely && ends_line(&bytes[range.end..])
}

fn ends_line(rest: &[u8]) -> bool {
    rest.first().is_none_or(|&byte| b"\r\n\\-".contains(&byte) || is_quote(byte)) || rest.starts_with(b" -")
}

/// Some JSON writers spell `/` as `\/`.
fn base64_run(bytes: &[u8]) -> usize {
    (0..bytes.len()).find(|&at| !is_base64(bytes[at]) && !bytes[at..].starts_with(br"\/")).unwrap_or(bytes.len())
}

fn is_base64(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'/' | b'=')
}
