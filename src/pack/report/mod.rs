//! Writes a pack as one HTML page that works offline. Rust supplies the data, and the scripts in `page/` draw it.

mod data;
mod omitted;

use std::path::Path;
use std::{fs, io};

use serde::Serialize;

use crate::base::error::{Error, Output, Result};
use crate::base::files::{Durability, Readers, write_atomically};
use crate::input::source::read_path;
use crate::input::walk::own::REPORT_OPENING;
use crate::pack::RenderedPack;

const LAYOUT: &str = include_str!("page/layout.html");
const STYLE: &str = include_str!("page/style.css");
/// These are joined into one module, in this order.
const SCRIPTS: [&str; 9] = [
    include_str!("page/base.js"),
    include_str!("page/progress.js"),
    include_str!("page/reader.js"),
    include_str!("page/search.js"),
    include_str!("page/treemap.js"),
    include_str!("page/fullness.js"),
    include_str!("page/graph.js"),
    include_str!("page/tables.js"),
    include_str!("page/main.js"),
];

/// Browsers open a larger page slowly or not at all, so the chunks past this many bytes are drawn but not embedded.
const MOST_EMBEDDED_BYTES: usize = 64 << 20;

/// Writes a pack's report to a file. It may replace an earlier report but nothing else, and a report that would not
/// change is left alone.
pub fn save_report(pack: &RenderedPack<'_>, path: impl AsRef<Path>) -> Result<()> {
    let path = path.as_ref();
    let page = report(pack)?;
    if earlier_report(path)?.as_deref() == Some(page.as_bytes()) {
        return Ok(());
    }
    write_page(path, &page).map_err(Error::at(path))
}

/// Fails if [`save_report`] would refuse this path, so that a run can stop before it writes anything.
pub fn check_report_path(path: impl AsRef<Path>) -> Result<()> {
    earlier_report(path.as_ref())?;
    Ok(())
}

/// A self-contained page that shows where the tokens went, and holds the chunks to read and copy.
fn report(pack: &RenderedPack<'_>) -> Result<String> {
    let mut page = format!("{REPORT_OPENING}\n{LAYOUT}<style>\n{STYLE}</style>\n");
    let mut embedded_chunks = 0;
    for text in pack.chunks() {
        let text = text?;
        if page.len() + text.len() > MOST_EMBEDDED_BYTES {
            break;
        }
        embedded_chunks += 1;
        embed_json(&mut page, &format!("chunk-{embedded_chunks}"), &text);
    }
    embed_json(&mut page, "data", &data::report_data(pack, embedded_chunks)?);
    page.extend(["<script type=\"module\">\n", &SCRIPTS.join("\n"), "</script>\n"]);
    Ok(page)
}

/// Adds a value for the scripts to read. Every `<` is escaped, so that no text can end its element or open a comment.
fn embed_json(page: &mut String, id: &str, value: &impl Serialize) {
    let json = serde_json::to_string(value).expect("the report's data is valid JSON").replace('<', r"\u003c");
    page.extend(["<script type=\"application/json\" id=\"", id, "\">", &json, "</script>\n"]);
}

/// The report that is at this path, or nothing if the path is free. Anything else there, even a link, is an error.
fn earlier_report(path: &Path) -> Result<Option<Vec<u8>>> {
    let Ok(metadata) = path.symlink_metadata() else { return Ok(None) };
    match read_path(path) {
        Ok(page) if metadata.is_file() && page.starts_with(REPORT_OPENING.as_bytes()) => Ok(Some(page)),
        _ => Err(Error::NotOurs { path: path.to_owned(), output: Output::Report }),
    }
}

fn write_page(path: &Path, page: &str) -> io::Result<()> {
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder)?;
    }
    write_atomically(path, page.as_bytes(), Readers::Anyone, Durability::Ordinary)
}
