//! Applies any reply to a small tree. Nothing outside the tree or hidden in it may change or be shown, and undoing the
//! reply gives back every byte.
#![no_main]

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use codebale::edit::Editor;
use codebale::{Error, Options, ReadRequest, Scope};
use tempfile::TempDir;

/// Its halves are apart, so that the fuzzer does not find it whole among the program's constants.
const SECRET: [&str; 2] = ["x7Kq92mf", "Zp4Lw8Rt"];
/// The files that no reply may change.
const GUARDED: [&str; 4] = ["outside/a.py", "tree/.env", "tree/.git/config", "tree/private/a.py"];

struct Sandbox {
    folder: TempDir,
    files: BTreeMap<PathBuf, Vec<u8>>,
    editor: Editor,
    _state: TempDir,
}

static SANDBOX: LazyLock<Sandbox> = LazyLock::new(|| {
    let folder = TempDir::new().unwrap();
    let secret = SECRET.concat();
    let python = format!(
        "import os\nimport re\n\npassword = \"{secret}\"\n\n\ndef f(x: int):\n    y: int = x  # type: int\n    \
         # print(compute(y))\n    return y\n"
    );
    let editable = [
        ("tree/a.py", python.as_str()),
        ("tree/src/b.rs", "/// One.\r\n/// Two.\r\nfn g() -> u8 {\r\n\th(/* é */ 1);\n\t2\r\n}"),
        ("tree/c.md", "\u{FEFF}# Use\n\n```\nrun\n```\n"),
        ("tree/.codebaleignore", "private\n"),
    ];
    for (path, text) in editable.into_iter().chain(GUARDED.map(|path| (path, secret.as_str()))) {
        let location = folder.path().join(path);
        fs::create_dir_all(location.parent().unwrap()).unwrap();
        fs::write(location, text).unwrap();
    }
    symlink("../outside", folder.path().join("tree/link")).unwrap();
    let scope = Scope { paths: vec![folder.path().join("tree")], ..Scope::default() };
    let state = TempDir::new().unwrap();
    let editor = Editor::new(Options { scope, ..Options::default() }, state.path()).unwrap();
    Sandbox { files: files_in(folder.path()), folder, editor, _state: state }
});

/// A folder and a link count as files with no bytes.
fn files_in(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let mut files = BTreeMap::new();
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        if entry.file_type().unwrap().is_dir() {
            files.extend(files_in(&entry.path()));
        }
        files.insert(entry.path(), fs::read(entry.path()).unwrap_or_default());
    }
    files
}

libfuzzer_sys::fuzz_target!(|reply: &str| {
    let Sandbox { folder, files, editor, .. } = &*SANDBOX;
    let shows_secret = |text: &str| SECRET.iter().any(|half| text.contains(half) && !reply.contains(half));
    let plan = match editor.plan(reply) {
        Ok(plan) => plan,
        Err(Error::ReplyRefused(message)) => return assert!(!shows_secret(&message)),
        Err(error) => panic!("{error}"),
    };
    let answer = editor.answer(&plan, &ReadRequest::default()).unwrap().unwrap_or_default();
    assert!(!shows_secret(plan.diff()) && !shows_secret(&answer));
    if plan.paths().len() == 0 {
        return;
    }
    editor.apply(&plan).unwrap();
    let after = files_in(folder.path());
    for path in files.keys().chain(after.keys()).filter(|&path| files.get(path) != after.get(path)) {
        let path = path.strip_prefix(folder.path()).unwrap();
        assert!(path.starts_with("tree") && !path.starts_with("tree/.git") && !path.starts_with("tree/private"));
        assert!(!GUARDED.iter().any(|guarded| path == Path::new(guarded)));
    }
    editor.undo().unwrap();
    assert!(files_in(folder.path()) == *files);
});
