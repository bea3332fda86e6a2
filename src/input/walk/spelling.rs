//! Writes a path in two forms: as bytes with `/` between the names, which patterns match, and as text for people.

use std::borrow::Cow;
use std::fmt::Write;
use std::path::{MAIN_SEPARATOR, Path};

/// A path's bytes with `/` between the names, which is what patterns match.
pub(super) fn slashed(path: &Path) -> Cow<'_, [u8]> {
    let bytes = path.as_os_str().as_encoded_bytes();
    if MAIN_SEPARATOR == '/' {
        return Cow::Borrowed(bytes);
    }
    bytes.iter().map(|&byte| if byte == MAIN_SEPARATOR as u8 { b'/' } else { byte }).collect()
}

/// Where the part that is relative to `folder` starts, in the slashed form of a path under it. For `/app` it is 5,
/// which is where `src` starts in `/app/src`.
pub(super) fn offset_under(folder: &Path) -> usize {
    let folder = slashed(folder);
    if folder.ends_with(b"/") { folder.len() } else { folder.len() + 1 }
}

/// Text for a path's bytes, in which a byte that is not UTF-8 is written as `\xE9` is. The backslash of a literal `\x`
/// is escaped too, so that different bytes never give the same text.
pub(super) fn spell(bytes: &[u8]) -> String {
    if let Ok(plain) = str::from_utf8(bytes)
        && memchr::memchr(b'\\', bytes).is_none()
    {
        return plain.to_owned();
    }
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        let valid = chunk.valid();
        if valid.contains('\\') {
            text.push_str(&valid.replace(r"\x", r"\x5Cx"));
        } else {
            text.push_str(valid);
        }
        for byte in chunk.invalid() {
            let _ = write!(text, r"\x{byte:02X}");
        }
    }
    text
}
