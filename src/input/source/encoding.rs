//! Chooses a file's character encoding, and decodes it.
//!
//! Nothing is guessed from statistics. A byte order mark decides if there is one. Otherwise a file is UTF-8, unless it
//! cannot be and the user has named a legacy encoding for such files.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use crate::base::error::{Error, Result};

const NUL: u8 = 0x00;
const ESCAPE: u8 = 0x1B;

pub(super) struct DecodedText {
    /// Without the byte order mark.
    pub text: String,
    /// Some bytes did not decode, and U+FFFD stands for them.
    pub is_lossy: bool,
}

/// The encoding with this label, as the WHATWG Encoding Standard or Python spells it.
pub fn encoding_for(label: &str) -> Result<&'static Encoding> {
    if let Some(encoding) = Encoding::for_label_no_replacement(label.as_bytes()) {
        return Ok(encoding);
    }
    let python_label = label.trim().to_ascii_lowercase().replace('_', "-");
    match Encoding::for_label_no_replacement(standard_label(&python_label).as_bytes()) {
        Some(encoding) => Ok(encoding),
        None => Err(Error::UnknownSourceEncoding(label.to_owned())),
    }
}

/// The WHATWG label for a name that only Python uses. Any other name is given back as it is.
fn standard_label(python_label: &str) -> &str {
    match python_label {
        "latin-1" => "latin1",
        "cp932" => "shift_jis",
        "cp936" => "gbk",
        "cp949" => "euc-kr",
        "cp950" => "big5",
        "mac-roman" => "macintosh",
        "utf-8-sig" => "utf-8",
        "utf-16-le" => "utf-16le",
        "utf-16-be" => "utf-16be",
        other => other,
    }
}

/// The encoding of some bytes. `legacy` is the one that the user named, if any.
pub(crate) fn detect(bytes: &[u8], legacy: Option<&'static Encoding>) -> &'static Encoding {
    if let Some((marked, _)) = Encoding::for_bom(bytes) {
        return marked;
    }
    match legacy {
        Some(legacy) if is_in_legacy_encoding(bytes, legacy) => legacy,
        _ => UTF_8,
    }
}

/// A tree with legacy files nearly always has UTF-8 files too, and most legacy decoders would garble those without an
/// error. So valid UTF-8 is taken for UTF-8.
fn is_in_legacy_encoding(bytes: &[u8], legacy: &'static Encoding) -> bool {
    if str::from_utf8(bytes).is_err() {
        return true;
    }
    // UTF-16 and ISO-2022-JP can be valid UTF-8 too, but they then hold a NUL or an escape.
    !legacy.is_ascii_compatible() && memchr::memchr2(NUL, ESCAPE, bytes).is_some()
}

pub(crate) fn is_utf16(encoding: &'static Encoding) -> bool {
    encoding == UTF_16LE || encoding == UTF_16BE
}

/// Bytes that are valid UTF-8 become the text themselves, without a copy or a second validation.
pub(super) fn decode(mut bytes: Vec<u8>, encoding: &'static Encoding) -> DecodedText {
    let (decoded, _, is_lossy) = encoding.decode(&bytes);
    let text = match decoded {
        Cow::Owned(text) => text,
        Cow::Borrowed(text) => {
            let mark_length = bytes.len() - text.len();
            bytes.drain(..mark_length);
            // SAFETY: what is left is the very bytes that the decoder has just lent out as a `str`.
            unsafe { String::from_utf8_unchecked(bytes) }
        }
    };
    DecodedText { text, is_lossy }
}
