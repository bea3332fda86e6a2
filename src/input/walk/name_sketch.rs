//! A quick test that rules out most patterns for a name.
//!
//! An ignore file often has a hundred lines, and matching each against each path would take longer than the rest of the
//! walk. But `*.so.*` can match only a name that has `.`, `s` and `o`, and `*.o` only one that ends in `o`. Both facts
//! are sets of bytes, which fit in the bits of a number, as in a Bloom filter.

use gix_glob::Pattern;

/// Some bytes of a name, without regard to case. Different bytes may share a bit.
#[derive(Clone, Copy, Default)]
pub(super) struct NameSketch {
    anywhere: u64,
    last: u64,
}

impl NameSketch {
    pub fn of(name: &[u8]) -> Self {
        Self { anywhere: set_of(name.iter()), last: set_of(name.last().into_iter()) }
    }

    /// What the last name of a path must have for the pattern to match it.
    pub fn needed_by(pattern: &Pattern) -> Self {
        let text: &[u8] = &pattern.text;
        let name_start = memchr::memrchr(b'/', text).map_or(0, |slash| slash + 1);
        // From the first bracket or backslash on, a byte may not stand for itself.
        let plain_end = memchr::memchr2(b'[', b'\\', text).unwrap_or(text.len());
        let plain_name = text.get(name_start..plain_end).unwrap_or_default();
        let last = text.last().filter(|byte| !b"*?]\\/".contains(byte));
        Self {
            anywhere: set_of(plain_name.iter().filter(|byte| !b"*?".contains(byte))),
            last: set_of(last.into_iter()),
        }
    }

    pub fn has_all(self, needed: Self) -> bool {
        (needed.anywhere & !self.anywhere) | (needed.last & !self.last) == 0
    }
}

/// Capitals, digits and the usual signs each have a bit of their own.
fn set_of<'a>(bytes: impl Iterator<Item = &'a u8>) -> u64 {
    let mut set = 0;
    for byte in bytes {
        set |= 1 << (byte.to_ascii_uppercase() % 64);
    }
    set
}
