//! Encodings, line ends and notebooks.

use codebale::source::{self, Reading};
use serde_json::json;

use super::{decode, decode_with};

const TEXT: &str = "# grüße\nx = 1\n";

fn reading(label: &str) -> Reading {
    Reading { encoding: Some(source::encoding_for(label).unwrap()), ..Reading::default() }
}

fn utf16(text: &str, bytes_of: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes_of).collect()
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let marked = format!("\u{FEFF}{}", TEXT.replace('\n', "\r\n"));
    let savings = [
        utf16(&marked, u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
        marked.into(),
        TEXT.replace('\n', "\r").into(),
    ];
    for bytes in savings {
        assert_eq!(decode("a.py", &bytes), decode("a.py", TEXT));
        assert_eq!(decode_with("a.py", &bytes, &reading("gbk")), decode("a.py", TEXT));
    }
}

#[test]
fn a_named_encoding_applies_to_legacy_files_and_leaves_utf8_alone() {
    for (label, bytes, text) in [
        ("latin-1", b"caf\xE9\n".to_vec(), "café\n"),
        ("GBK", b"\xB8\xFC\xD0\xC2\n".to_vec(), "更新\n"),
        ("utf-16-le", utf16("plain\n", u16::to_le_bytes), "plain\n"),
    ] {
        assert_eq!(decode_with("a.py", bytes, &reading(label)), decode("a.py", text));
        assert_eq!(decode_with("a.py", TEXT, &reading(label)), decode("a.py", TEXT));
    }
    assert!(source::encoding_for("klingon").unwrap_err().to_string().contains("klingon"));
}

#[test]
fn an_undeclared_encoding_keeps_the_rest_and_is_marked() {
    let source = decode("a.py", b"# caf\xE9\nx = 1\n").unwrap();
    assert_eq!((source.text.as_str(), source.lossy), ("# caf\u{FFFD}\nx = 1\n", true));
}

#[test]
fn a_notebook_is_its_cells_without_outputs() {
    let notebook = json!({"metadata": {}, "cells": [
        {"cell_type": "markdown", "source": "# Title\r\n\r\nx = 1"},
        {"cell_type": "code", "source": ["%pip install a\n", "b = '''\n", "%s'''"], "outputs": [{"text": "OUTPUT"}]},
        {"cell_type": "code", "source": "%%bash\nls -l"},
    ]});
    let source = decode("a.ipynb", notebook.to_string()).unwrap();
    let expected = "\
# %% cell 1 [markdown]
# > # Title
# >
# > x = 1

# %% cell 2
# > %pip install a
b = '''
%s'''

# %% cell 3
# > %%bash
# > ls -l
";
    assert_eq!((source.text.as_str(), source.cells.as_deref()), (expected, Some("py")));
}

#[test]
fn a_notebook_may_be_old_or_in_another_language() {
    let cells = json!([{"cell_type": "code", "input": ["let a = 1;"]}]);
    let notebook = json!({"metadata": {"kernelspec": {"language": "Rust"}}, "worksheets": [{"cells": cells}]});
    let source = decode("a.ipynb", notebook.to_string()).unwrap();
    assert_eq!((source.text.as_str(), source.cells.as_deref()), ("// %% cell 1\nlet a = 1;\n", Some("rs")));
}

#[test]
fn a_broken_notebook_loses_no_text() {
    for text in ["{\"cells\": [\n<<<<<<< ours\n", "{\"other\": 1}"] {
        let source = decode("a.ipynb", text).unwrap();
        assert_eq!((source.text.as_str(), source.cells), (text, None));
    }
}
