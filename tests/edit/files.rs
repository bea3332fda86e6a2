//! Files as people save them, and the paths that no reply may touch.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};

use codebale::Error;

use super::{apply, check, contents, edit, editor, editor_with, refusal_in};
use crate::pack::random::options;
use crate::support::Tree;

#[track_caller]
fn check_bytes(before: &[u8], reply: &str, after: &[u8]) {
    let tree = Tree::new("");
    tree.write("a.txt", before);
    apply(&tree, reply);
    assert_eq!(fs::read(tree.root.join("a.txt")).unwrap().escape_ascii().to_string(), after.escape_ascii().to_string());
}

fn utf16(text: &str) -> Vec<u8> {
    text.encode_utf16().flat_map(u16::to_be_bytes).collect()
}

fn mode(tree: &Tree, path: &str) -> u32 {
    fs::metadata(tree.root.join(path)).unwrap().permissions().mode() & 0o777
}

fn set_mode(tree: &Tree, path: &str, mode: u32) {
    fs::set_permissions(tree.root.join(path), fs::Permissions::from_mode(mode)).unwrap();
}

#[test]
fn line_ends_marks_and_encodings_are_kept() {
    let reply = edit("a.txt", "b\n", "x\ny\n");
    check_bytes(b"\xEF\xBB\xBFb\r\nc", &reply, b"\xEF\xBB\xBFx\r\ny\r\nc");
    check_bytes(b"a\nb\r\nc\r", &reply, b"a\nx\r\ny\r\nc\r");
    check_bytes(b"a\r\nb", &reply, b"a\r\nx\r\ny");
    check_bytes(b"a\r\nb", &edit("a.txt", "a\nb\n", "a\n"), b"a");
    check_bytes(b"caf\xE9\nb\n", &edit("a.txt", "caf\u{FFFD}\nb\n", "caf\u{FFFD}\nx\n"), b"caf\xE9\nx\n");
    check_bytes(&utf16("\u{FEFF}\u{0A0D}\r\nb"), &edit("a.txt", "b\n", "😀\n"), &utf16("\u{FEFF}\u{0A0D}\r\n😀"));
    check_bytes(b"b", "--- a/a.txt\n+++ b/a.txt\n@@ -1 +1 @@\n-b\n\\ No newline at end of file\n+b\n", b"b\n");
}

#[test]
fn a_character_that_the_file_cannot_hold_is_refused() {
    let tree = Tree::new("");
    tree.write("a.txt", b"caf\xE9\nb\n");
    assert!(refusal_in(&tree, &edit("a.txt", "b\n", "é\n")).contains("only ASCII"));

    let mut options = options(&tree);
    options.reading.encoding = Some(encoding_rs::WINDOWS_1252);
    let editor = editor_with(&tree, options);
    assert!(editor.plan(&edit("a.txt", "b\n", "日\n")).is_err_and(|error| error.to_string().contains("windows-1252")));
    editor.apply(&editor.plan(&edit("a.txt", "café\n", "cafés\n")).unwrap()).unwrap();
    assert_eq!(fs::read(tree.root.join("a.txt")).unwrap(), b"caf\xE9s\nb\n");
}

#[test]
fn modes_are_kept_through_an_edit_a_rename_and_an_undo() {
    let tree = Tree::new("//- a.sh\nb\n//- c.sh\nd\n");
    set_mode(&tree, "a.sh", 0o750);
    set_mode(&tree, "c.sh", 0o700);
    apply(&tree, &(edit("a.sh", "b\n", "x\n") + "*** Rename File: c.sh -> bin/e.sh"));
    assert_eq!([mode(&tree, "a.sh"), mode(&tree, "bin/e.sh")], [0o750, 0o700]);
    editor(&tree).undo().unwrap();
    assert_eq!([mode(&tree, "a.sh"), mode(&tree, "c.sh")], [0o750, 0o700]);
    assert!(!tree.root.join("bin").exists());
}

#[test]
fn a_path_that_is_not_the_trees_own_is_refused() {
    let tree = Tree::new(
        "//- .gitignore\nbuild/\n*.log\n//- .aiignore\nprivate\n//- a.txt\nb\n//- locked.txt\n//- twice.txt\n",
    );
    tree.git(&["init", "-q"]);
    fs::create_dir(tree.outside("other")).unwrap();
    symlink(tree.outside("other"), tree.root.join("out")).unwrap();
    symlink("a.txt", tree.root.join("link.txt")).unwrap();
    symlink(tree.outside("missing"), tree.root.join("broken.txt")).unwrap();
    fs::hard_link(tree.root.join("twice.txt"), tree.outside("twice.txt")).unwrap();
    set_mode(&tree, "locked.txt", 0o444);
    let absolute = tree.outside("x.txt").display().to_string();
    for (path, reason) in [
        ("../x.txt", "outside"),
        ("src/../../x.txt", "outside"),
        ("..\\x.txt", "outside"),
        (&absolute, "outside"),
        ("~/.bashrc", "outside"),
        (".git/hooks/pre-commit", ".git"),
        ("sub/.GIT/config", ".git"),
        ("out/x.txt", "link"),
        ("link.txt", "link"),
        ("broken.txt", "link"),
        ("twice.txt", "hard link"),
        ("locked.txt", "read-only"),
        ("a.txt/x.txt", "needs a folder"),
        ("build/deep/x.txt", "ignored"),
        ("x.log", "ignored"),
        ("private/x.txt", "ignored"),
        ("node_modules/x.js", "dependencies"),
        (".env", "secret-file"),
        (".aiignore", "only the user"),
    ] {
        for reply in
            [edit(path, "", "x\n"), format!("*** Delete File: {path}"), format!("*** Rename File: a.txt -> {path}")]
        {
            let message = refusal_in(&tree, &reply);
            assert!(message.contains(reason), "{reply}\n{message}");
        }
    }
    assert!(
        refusal_in(&tree, &(edit("new.txt", "", "x\n") + &edit("new.txt/x.txt", "", "x\n"))).contains("needs a folder")
    );

    let inside = tree.root.join("a.txt").display().to_string();
    assert_eq!(apply(&tree, &edit(&inside, "b\n", "x\n")).paths().collect::<Vec<_>>(), ["a.txt"]);
    check("//- my notes.txt\nb\n", &edit("**my notes.txt**", "b\n", "x\n"), "//- my notes.txt\nx\n");
}

#[test]
fn nothing_is_written_over_a_later_change() {
    let tree = Tree::new("//- a.txt\nb\n//- c.txt\nd\n");
    let editor = editor(&tree);
    let plan = editor.plan(&(edit("a.txt", "b\n", "x\n") + &edit("c.txt", "d\n", "y\n"))).unwrap();
    tree.write("c.txt", "mine\n");
    assert!(matches!(editor.apply(&plan), Err(Error::ChangedUnderReply(_))));
    assert_eq!(tree.read("a.txt"), "b\n");

    tree.write("c.txt", "d\n");
    editor.apply(&plan).unwrap();
    tree.write("c.txt", "mine\n");
    assert!(matches!(editor.undo(), Err(Error::UndoRefused(_))));
    assert_eq!([tree.read("a.txt"), tree.read("c.txt")], ["x\n", "mine\n"]);
}

#[test]
fn a_run_that_is_killed_can_be_undone() {
    let tree = Tree::new("");
    let names: Vec<String> = (0..200).map(|number| format!("{number:03}.txt")).collect();
    names.iter().for_each(|name| tree.write(name, "b\n"));
    tree.write("../reply", names.iter().map(|name| edit(name, "b\n", "x\n")).collect::<String>());
    let before = contents(&tree.root);

    let mut command = tree.program(env!("CARGO_BIN_EXE_codebale"));
    let mut run = command.args(["apply", "../reply"]).stdout(std::process::Stdio::null()).spawn().unwrap();
    while tree.read("000.txt") == "b\n" && run.try_wait().unwrap().is_none() {}
    run.kill().unwrap();
    run.wait().unwrap();

    if tree.read("199.txt") == "b\n" {
        let again = tree.run(&["apply", "../reply"]);
        assert!(again.status == 2 && again.stderr.contains("--undo"), "{}", again.stderr);
    }
    tree.stdout(&["apply", "--undo"]);
    assert_eq!(contents(&tree.root), before);
}

#[test]
fn an_undo_that_is_killed_can_be_finished() {
    let tree = Tree::new("//- a.txt\nb\n//- c.txt\nd\n");
    let before = contents(&tree.root);
    apply(&tree, &(edit("a.txt", "b\n", "x\n") + &edit("c.txt", "d\n", "y\n")));
    // One file is back, and the other is still in its temporary file.
    tree.write("a.txt", "b\n");
    tree.write(".codebale-Ab12Cd", "d\n");
    editor(&tree).undo().unwrap();
    assert_eq!(contents(&tree.root), before);
}
