//! Reads text that the user hands over in a file: a query, a prompt or settings.

use std::fs;
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, Result};

use super::terminal;
use crate::input::source::with_line_feeds;

/// The text of a file, or of standard input for `-`, with LF line ends. It is taken as UTF-8, unless a byte order mark
/// says that it is UTF-16.
pub fn read_text(path: &Path) -> Result<String> {
    let bytes = read_bytes(path).with_context(|| path.display().to_string())?;
    let (text, _, is_lossy) = encoding_rs::UTF_8.decode(&bytes);
    if is_lossy {
        terminal::warn(format_args!("{} is not UTF-8, so U+FFFD stands for some of its bytes", path.display()));
    }
    Ok(with_line_feeds(text.into_owned()))
}

fn read_bytes(path: &Path) -> io::Result<Vec<u8>> {
    if path != Path::new("-") {
        return fs::read(path);
    }
    let mut bytes = Vec::new();
    io::stdin().read_to_end(&mut bytes)?;
    Ok(bytes)
}
