//! Knows codebale's own output by how it starts, so that a pack never holds an earlier pack.

use std::ffi::OsString;
use std::io::Read;
use std::path::Path;

use rustc_hash::FxHashSet;

use super::open_regular;

/// The rule for a path that is skipped because the run itself writes it.
pub(super) const THIS_RUN: &str = "written by this run";

pub(crate) const REPORT_OPENING: &str = "<!doctype html><!-- codebale report -->";

/// The file that marks a folder of replies to a pack, which can start in any way.
pub(crate) const REPLIES_MARK: &str = ".codebale-replies";

const OPENINGS: [&str; 5] = [
    "<chunk generator=\"codebale\"",
    "<pack generator=\"codebale\"",
    "{\"generator\":\"codebale\"",
    "{\n  \"generator\": \"codebale\"",
    REPORT_OPENING,
];

/// Room for a title that holds the longest name of a folder.
const HEAD: usize = 512;

/// Whether text with LF line ends starts as only codebale's output does.
pub(crate) fn is_output(text: &str) -> bool {
    let head = &text[..text.floor_char_boundary(HEAD)];
    OPENINGS.iter().any(|opening| head.starts_with(opening)) || is_title(head.lines().next().unwrap_or_default())
}

fn is_title(line: &str) -> bool {
    let Some((_, what)) = line.strip_prefix("# ").and_then(|title| title.rsplit_once(": ")) else {
        return false;
    };
    let is_count = |word: &str| word.replace(',', "").parse::<u64>().is_ok();
    match what.split(' ').collect::<Vec<_>>()[..] {
        ["chunk", this, "of", all] => is_count(this) && is_count(all),
        ["index", "of", count, "chunk" | "chunks"] | ["map", "of", count, "file" | "files"] => is_count(count),
        _ => false,
    }
}

/// Whether a pack or its replies have been written to this folder, or are being written.
pub(super) fn is_pack(folder: &Path, holds: impl Fn(&str) -> bool) -> bool {
    holds(".codebale-pending")
        || holds(REPLIES_MARK)
        || holds("manifest.json") && is_output(&head(&folder.join("manifest.json")))
}

/// The names of the chunks that a pack's folder says it has. A killed run or an edit can leave one without its title.
pub(super) fn listed_chunks(folder: &Path) -> FxHashSet<OsString> {
    let [pending, manifest] = [".codebale-pending", "manifest.json"].map(|name| start_of(&folder.join(name), u64::MAX));
    let in_manifest = manifest.split("\"file\":\"").skip(1).filter_map(|rest| rest.split('"').next());
    pending
        .lines()
        .chain(in_manifest)
        .filter(|name| name.starts_with(|c: char| c.is_ascii_digit()))
        .map(OsString::from)
        .collect()
}

/// Whether something in a pack's folder is codebale's, and not what somebody else keeps there.
pub(super) fn belongs_to_pack(location: &Path) -> bool {
    match location.file_name().and_then(|name| name.to_str()) {
        Some(".gitignore") => head(location).lines().filter(|line| !line.starts_with('#')).eq(["*"]),
        Some(name) if name.starts_with(".codebale-") => true,
        _ => {
            location.with_file_name(REPLIES_MARK).exists()
                || location.join(REPLIES_MARK).exists()
                || is_output(&head(location))
        }
    }
}

fn head(location: &Path) -> String {
    start_of(location, HEAD as u64).replace('\r', "")
}

fn start_of(location: &Path, most: u64) -> String {
    let mut bytes = Vec::with_capacity(HEAD);
    // What cannot be read is not known to be ours, and the attempt to pack it will report the cause.
    let _ = open_regular(location).and_then(|(file, _)| file.take(most).read_to_end(&mut bytes));
    String::from_utf8_lossy(&bytes).into_owned()
}
