//! From a file's bytes to the text that is packed. All later stages see only this text, so secrets end here.
//!
//! `file` reads the bytes, and `encoding` decodes them. `binary`, `generated` and `minified` tell from the content
//! whether a person wrote the file; when they are unsure, the answer is that one did. `library_copy` tells whether it is
//! someone else's. `notebook` turns a Jupyter notebook into a script.

mod binary;
mod encoding;
mod file;
mod generated;
mod library_copy;
mod minified;
mod notebook;

use std::ops::Range;

use encoding_rs::Encoding;

use self::binary::is_binary;
pub use self::encoding::encoding_for;
pub(crate) use self::encoding::{detect as detect_encoding, is_utf16};
pub(crate) use self::file::read_path;
pub use self::file::{MAX_FILE_SIZE, read};
pub(crate) use self::library_copy::is_library_copy;
use crate::base::paths::extension_of;
use crate::input::secrets;
pub use crate::input::secrets::Redaction;
pub(crate) use crate::input::secrets::redaction_marks;
use crate::input::walk::{ListedFile, SkipReason, names, own};

/// How to turn bytes into text.
#[derive(Clone, Debug, Default)]
pub struct Reading {
    /// The encoding of the files that have no byte order mark and are not UTF-8.
    pub encoding: Option<&'static Encoding>,
    /// Leaves secrets in the text.
    pub keep_secrets: bool,
    /// The built-in skips to turn off.
    pub keep: Vec<SkipReason>,
}

/// A file as text.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Source {
    /// With LF line ends, no byte order mark and no secrets.
    pub text: String,
    /// Some bytes did not decode, and U+FFFD stands for them.
    pub lossy: bool,
    /// The secrets that were taken out, in order.
    pub redactions: Vec<Redaction>,
    /// For a notebook, the file extension of its language, such as `py`. The text is then its cells in the percent
    /// format, in which a comment such as `# %% cell 3` starts each cell.
    pub cells: Option<String>,
    /// Its opening comments say that a program wrote it. This is false if the file is named or such files are kept.
    pub is_generated: bool,
}

impl Reading {
    /// Whether a built-in skip is in force.
    fn skips(&self, reason: SkipReason) -> bool {
        !self.keep.contains(&reason)
    }
}

/// The text of a file, or the reason that its content gives for skipping it.
pub fn decode(entry: &ListedFile, bytes: Vec<u8>, reading: &Reading) -> Result<Source, SkipReason> {
    let path = &entry.path;
    let encoding = encoding::detect(&bytes, reading.encoding);
    // UTF-16 is full of zero bytes, so it can be told from binary only once it is decoded.
    let is_utf16 = encoding::is_utf16(encoding);
    if !is_utf16 && is_binary(path, &bytes) {
        return Err(SkipReason::Binary);
    }
    let mut source = unredacted_source(path, bytes, encoding);
    if is_utf16 && is_binary(path, source.text.as_bytes()) {
        return Err(SkipReason::Binary);
    }
    if !entry.named
        && let Some(reason) = skip_as_machine_made(path, &source.text, reading)
    {
        return Err(reason);
    }
    source.is_generated =
        !entry.named && reading.skips(SkipReason::Generated) && generated::is_generated(path, &source.text);
    if !reading.keep_secrets {
        source.redactions = secrets::find(path, &source.text);
        source.text = secrets::hide(source.text, &source.redactions);
    }
    Ok(source)
}

/// The text that [`decode`] gave for the same bytes, without the cost of its checks and its search for secrets.
pub fn decode_again(entry: &ListedFile, bytes: Vec<u8>, reading: &Reading, redactions: &[Redaction]) -> String {
    let encoding = encoding::detect(&bytes, reading.encoding);
    let source = unredacted_source(&entry.path, bytes, encoding);
    secrets::hide(source.text, redactions)
}

/// Takes the secrets out of text that is not a whole file, such as a prompt or a commit message.
pub fn redact(path: &str, text: String) -> (String, Vec<Redaction>) {
    let redactions = secrets::find(path, &text);
    (secrets::hide(text, &redactions), redactions)
}

/// Whether a file's name says that its purpose is to hold credentials.
pub fn is_secret_file(path: &str) -> bool {
    names::is_secret(path)
}

/// The runs of a few dozen characters of base64 or more in a text, in order.
pub(crate) fn base64_runs(text: &str) -> impl Iterator<Item = Range<usize>> {
    let run_from = move |position| secrets::base64_runs::next_run(text.as_bytes(), position);
    std::iter::successors(run_from(0), move |previous| run_from(previous.end))
}

/// The skip that leaves a text out because a program wrote it, if one is in force.
fn skip_as_machine_made(path: &str, text: &str, reading: &Reading) -> Option<SkipReason> {
    if reading.skips(SkipReason::OwnOutput) && own::is_output(text) {
        return Some(SkipReason::OwnOutput);
    }
    if reading.skips(SkipReason::Minified) && minified::is_minified(path, text) {
        return Some(SkipReason::Minified);
    }
    None
}

fn unredacted_source(path: &str, bytes: Vec<u8>, encoding: &'static Encoding) -> Source {
    let decoded = encoding::decode(bytes, encoding);
    let mut source = Source { text: decoded.text, lossy: decoded.is_lossy, ..Source::default() };
    // A file that is named as a notebook but does not parse as one is packed as it is.
    if extension_of(path) == "ipynb"
        && let Some(script) = notebook::to_script(&source.text)
    {
        source.text = script.text;
        source.cells = Some(script.extension);
    }
    source.text = with_line_feeds(source.text);
    source
}

/// Turns the line ends of Windows and of classic Mac OS into line feeds. Most texts have neither, and are not copied.
pub(crate) fn with_line_feeds(text: String) -> String {
    if memchr::memchr(b'\r', text.as_bytes()).is_none() {
        return text;
    }
    text.replace("\r\n", "\n").replace('\r', "\n")
}
