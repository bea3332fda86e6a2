//! Text that the user hands over in a file: a query, a prompt or settings.

use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, Result};

/// The text of a file, or of standard input for `-`, with LF line ends.
pub fn read_text(path: &Path) -> Result<String> {
    let mut bytes = Vec::new();
    let read = if path == Path::new("-") {
        io::stdin().read_to_end(&mut bytes)
    } else {
        std::fs::File::open(path).and_then(|mut file| file.read_to_end(&mut bytes))
    };
    read.with_context(|| path.display().to_string())?;
    let (text, _, is_lossy) = encoding_rs::UTF_8.decode(&bytes);
    if is_lossy {
        super::terminal::warn(format_args!("{} is not UTF-8, so U+FFFD stands for some of its bytes", path.display()));
    }
    Ok(text.replace("\r\n", "\n"))
}
