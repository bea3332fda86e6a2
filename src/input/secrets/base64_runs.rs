//! Finds the long runs of base64 in a text.
//!
//! This reads every byte of every file, so it takes 64 at a time. A loop of fixed length with no branch in it is one
//! that the compiler turns into vector instructions, and its answers are packed into the bits of one number.

use std::ops::Range;

/// A shorter run cannot hold both a telling word and a credential.
pub(super) const SHORTEST_RUN: usize = 24;

const BLOCK: usize = u64::BITS as usize;

/// The next long run of base64 at or after this position, with its padding.
pub(in crate::input) fn next_run(bytes: &[u8], position: usize) -> Option<Range<usize>> {
    let start = start_of_next_run(bytes, position)?;
    let length = bytes[start..].iter().take_while(|&&byte| is_base64(byte)).count();
    let padding = bytes[start + length..].iter().take(2).take_while(|&&byte| byte == b'=').count();
    Some(start..start + length + padding)
}

/// It has no branch, so that a loop over it vectorises.
pub(super) fn is_base64(byte: u8) -> bool {
    let is_letter = (byte | 0x20).is_ascii_lowercase();
    // The digits come right after `/`.
    is_letter | (b'/'..=b'9').contains(&byte) | (byte == b'+')
}

fn start_of_next_run(bytes: &[u8], position: usize) -> Option<usize> {
    // The length of the run that ends where the block starts.
    let mut carried = 0;
    for block_start in (position..bytes.len()).step_by(BLOCK) {
        let mask = base64_mask(&block_at(bytes, block_start));
        if carried + mask.trailing_ones() as usize >= SHORTEST_RUN {
            return Some(block_start - carried);
        }
        let starts = starts_of_runs(mask);
        if starts != 0 {
            return Some(block_start + starts.trailing_zeros() as usize);
        }
        carried = mask.leading_ones() as usize;
    }
    None
}

/// Past the end of the text, a block has zeros.
fn block_at(bytes: &[u8], start: usize) -> [u8; BLOCK] {
    let rest = &bytes[start..];
    if let Some(whole) = rest.first_chunk() {
        return *whole;
    }
    let mut block = [0; BLOCK];
    block[..rest.len()].copy_from_slice(rest);
    block
}

/// A bit for each byte, which is set if the byte is base64. The first byte's is the lowest.
fn base64_mask(block: &[u8; BLOCK]) -> u64 {
    /// Multiplying by this gathers the lowest bits of a number's eight bytes in its highest byte.
    const GATHER: u64 = 0x0102_0408_1020_4080;

    let mut flags = [0; BLOCK];
    for (flag, &byte) in flags.iter_mut().zip(block) {
        *flag = u8::from(is_base64(byte));
    }
    let mut mask = 0;
    for (position, eight_flags) in flags.as_chunks().0.iter().enumerate() {
        mask |= (u64::from_le_bytes(*eight_flags).wrapping_mul(GATHER) >> 56) << (8 * position);
    }
    mask
}

/// Keeps each bit that is the first of [`SHORTEST_RUN`] set bits in a row. Each step but the last doubles the length.
fn starts_of_runs(mut mask: u64) -> u64 {
    for step in [1, 2, 4, 8, SHORTEST_RUN - 16] {
        mask &= mask >> step;
    }
    mask
}
