//! Finds the identifiers of a text, and hashes them.
//!
//! An identifier here is any run of ASCII letters, digits and underscores, in code or not. So `$cart`, `save!` and `café`
//! are found by `cart`, `save` and `caf`, which may find too many files but never too few.
//!
//! The first task on a tree runs this over every byte, so it avoids branches that the processor cannot predict. Each
//! block of 64 bytes becomes a mask with a bit for each byte, and the runs are read off the mask.

use std::ops::Range;

const BLOCK_BYTES: usize = 64;
/// An identifier is hashed this many bytes at a time. Most take one step.
const HASH_STEP_BYTES: usize = 16;
/// Arbitrary odd numbers, from the digits of pi.
const HASH_SEEDS: [u64; 2] = [0x243F_6A88_85A3_08D3, 0x1319_8A2E_0370_7345];

#[inline]
pub(super) fn is_in_identifier(byte: u8) -> bool {
    // These do not short-circuit, so that the compiler can test many bytes at once.
    let is_letter = (byte | 0x20).wrapping_sub(b'a') < 26;
    let is_digit = byte.wrapping_sub(b'0') < 10;
    is_letter | is_digit | (byte == b'_')
}

/// Calls `visit` with the bytes of each identifier, in order. Numbers are among them.
#[inline]
pub(super) fn for_each_identifier(text: &[u8], mut visit: impl FnMut(Range<usize>)) {
    let (whole_blocks, rest) = text.as_chunks::<BLOCK_BYTES>();
    // The zeros after the rest end the last identifier.
    let mut last_block = [0; BLOCK_BYTES];
    last_block[..rest.len()].copy_from_slice(rest);

    // Where the identifier starts that ran to the end of the block before, if one did.
    let mut open_start = None;
    for (number, block) in whole_blocks.iter().chain([&last_block]).enumerate() {
        let offset = number * BLOCK_BYTES;
        let inside = identifier_mask(block);
        let after_inside = (inside << 1) | u64::from(open_start.is_some());
        let mut starts = inside & !after_inside;
        let mut ends = !inside & after_inside;
        if let Some(start) = open_start
            && ends != 0
        {
            visit(start..offset + take_lowest_bit(&mut ends));
            open_start = None;
        }
        while ends != 0 {
            visit(offset + take_lowest_bit(&mut starts)..offset + take_lowest_bit(&mut ends));
        }
        if starts != 0 {
            open_start = Some(offset + take_lowest_bit(&mut starts));
        }
    }
}

/// A bit for each byte that is part of an identifier.
#[inline]
fn identifier_mask(block: &[u8; BLOCK_BYTES]) -> u64 {
    /// Multiplying by this moves the lowest bit of each of eight bytes into the highest byte.
    const GATHER_BITS: u64 = 0x0102_0408_1020_4080;

    let mut flags = [0; BLOCK_BYTES];
    for (flag, &byte) in flags.iter_mut().zip(block) {
        *flag = u8::from(is_in_identifier(byte));
    }
    let mut mask = 0;
    for (number, &eight_flags) in flags.as_chunks::<8>().0.iter().enumerate() {
        mask |= (u64::from_le_bytes(eight_flags).wrapping_mul(GATHER_BITS) >> 56) << (8 * number);
    }
    mask
}

#[inline]
fn take_lowest_bit(mask: &mut u64) -> usize {
    let position = mask.trailing_zeros() as usize;
    *mask &= *mask - 1;
    position
}

/// The key of an identifier in the word index.
#[inline]
pub(super) fn identifier_key(text: &[u8], bytes: Range<usize>) -> u32 {
    let hash = identifier_hash(text, bytes);
    (hash ^ (hash >> 32)) as u32
}

/// The hash of some bytes of a text, by folded multiplication. It does not depend on the text around them.
///
/// A general hash function branches on the length. This one reads past the identifier's end, and masks that off.
#[inline]
pub(super) fn identifier_hash(text: &[u8], bytes: Range<usize>) -> u64 {
    let mut hash = 0;
    let mut position = bytes.start;
    loop {
        let unwanted_bytes = HASH_STEP_BYTES - (bytes.end - position).min(HASH_STEP_BYTES);
        let step = read_step(text, position) & (u128::MAX >> (8 * unwanted_bytes));
        let product = u128::from(step as u64 ^ hash ^ HASH_SEEDS[0]) * u128::from((step >> 64) as u64 ^ HASH_SEEDS[1]);
        hash = product as u64 ^ (product >> 64) as u64;
        position += HASH_STEP_BYTES;
        if position >= bytes.end {
            return hash;
        }
    }
}

/// The bytes from this position on, with zeros past the end of the text.
#[inline]
fn read_step(text: &[u8], position: usize) -> u128 {
    let rest = &text[position..];
    if let Some(&step) = rest.first_chunk() {
        return u128::from_le_bytes(step);
    }
    let mut padded = [0; HASH_STEP_BYTES];
    padded[..rest.len()].copy_from_slice(rest);
    u128::from_le_bytes(padded)
}
