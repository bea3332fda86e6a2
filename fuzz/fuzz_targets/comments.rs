//! Puts any text in comments above some code, which must come through whatever is dropped.
#![no_main]

mod common;

use codebale::{Comments, Format, Request};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((&[language, style], bytes)) = input.split_first_chunk() else { return };
    let (extension, marker, code) = [
        ("py", "#", "def kept(a: int) -> int:\n    return a"),
        ("rs", "//", "fn kept() {}"),
        ("go", "//", "package kept"),
        ("ts", "//", "function kept() {}"),
        ("rb", "#", "def kept\nend"),
        ("java", "//", "class Kept {}"),
        ("sh", "#", "kept() { true; }"),
    ][usize::from(language) % 7];
    // No language takes these in a comment, or they would end it.
    let text = String::from_utf8_lossy(bytes).replace(['\0', '\r', '\u{2028}', '\u{2029}'], " ");
    let comment = match (marker, style % 2) {
        ("//", 0) => format!("/* {} */\n", text.replace("*/", "* /").replace("/*", "/ *")),
        _ => text.lines().map(|line| format!("{marker}{line}\n")).collect(),
    };
    let Some(index) = common::index(extension, format!("{comment}{code}\n{comment}").as_bytes()) else { return };
    let comments = if style & 2 == 0 { Comments::Fresh } else { Comments::None };
    let pack = index.pack(&Request { comments, format: Format::Json, ..Request::default() }).unwrap();
    if pack.manifest().chunks.len() == 1 && pack.manifest().redacted.is_empty() {
        let chunk: serde_json::Value = serde_json::from_str(&pack.chunk(1).unwrap()).unwrap();
        let shown = chunk["parts"][0]["text"].as_str().unwrap();
        assert!(shown.starts_with(code) || shown.contains(&format!("\n{code}\n")));
        let dropped: u32 = pack.manifest().dropped.iter().map(|dropped| dropped.lines[1] - dropped.lines[0] + 1).sum();
        assert!(shown.lines().count() + dropped as usize >= 2 * comment.lines().count() + code.lines().count());
    }
});
