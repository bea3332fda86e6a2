//! Prints the definitions of the files that are named, one JSON object a line.
//!
//! ```text
//! cargo run --example outline -- src/lib.rs
//! ```

use std::error::Error;
use std::io::Write;

use codebale::{Language, Probe};
use serde_json::json;

fn main() -> Result<(), Box<dyn Error>> {
    let mut out = std::io::stdout().lock();
    for path in std::env::args().skip(1) {
        let bytes = std::fs::read(&path)?;
        let text = String::from_utf8_lossy(&bytes);
        let language = Language::of(&path, &text);
        let errors = language.and_then(|language| Probe::parse(language, &text)).map(|probe| probe.errors());
        let definitions = codebale::definitions(&path, &text);
        let language = language.map(|language| language.id);
        writeln!(out, "{}", json!({"path": path, "language": language, "errors": errors, "definitions": definitions}))?;
    }
    Ok(())
}
