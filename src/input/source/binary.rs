//! Tells binary files from text, by the share of control characters at their start.
//!
//! Git and ripgrep call any file binary that holds a NUL. That would lose source code which has one in a string.

use crate::input::walk::names;

/// How much of a file is looked at.
const SAMPLE_BYTES: usize = 8192;

pub(super) fn is_binary(path: &str, bytes: &[u8]) -> bool {
    let sample = &bytes[..bytes.len().min(SAMPLE_BYTES)];
    let control_count = count_controls(sample);
    if control_count == 0 {
        return false;
    }
    control_count * 100 > sample.len() * percent_of_controls_allowed(path, sample)
}

/// This runs on every file. Each block is summed in a `u8`, which it cannot overflow, so that the loop vectorises well.
fn count_controls(sample: &[u8]) -> usize {
    let mut count = 0;
    for block in sample.chunks(128) {
        let in_block: u8 = block.iter().map(|&byte| u8::from(is_unusual_control(byte))).sum();
        count += usize::from(in_block);
    }
    count
}

/// Whether a byte is a control character that text seldom holds. Text does hold those from bell to carriage return,
/// the end-of-file mark of DOS, and the escape that starts a terminal's colour codes.
fn is_unusual_control(byte: u8) -> bool {
    (byte < 0x20) & !(0x07..=0x0D).contains(&byte) & !(0x1A..=0x1B).contains(&byte)
}

/// The percentage of a sample that may be unusual control characters before the file counts as binary.
///
/// Valid UTF-8 is a sign of text, and raises it. A NUL is a sign of binary data, and lowers it, unless the file's name
/// or its `#!` line says that it is meant as text.
fn percent_of_controls_allowed(path: &str, sample: &[u8]) -> usize {
    let is_meant_as_text = names::is_text(path) || sample.starts_with(b"#!");
    let is_utf8 = is_start_of_utf8(sample);
    if sample.contains(&0) && !is_meant_as_text {
        return if is_utf8 { 1 } else { 0 };
    }
    if is_utf8 { 30 } else { 5 }
}

/// Whether a sample is valid UTF-8, but for a last character that the end of the sample may have cut.
fn is_start_of_utf8(sample: &[u8]) -> bool {
    match str::from_utf8(sample) {
        Ok(_) => true,
        Err(error) => error.error_len().is_none(),
    }
}
