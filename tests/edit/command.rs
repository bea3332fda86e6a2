//! The round trip on the command line.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use codebale::Encoding;

use super::{SECRET, apply, edit, warnings};
use crate::cli::clipboard::run_with;
use crate::support::{Run, Tree};

const PROJECT: &str = "\
//- cart.py
def total(lines):
    return sum(lines)
//- shop.py
from cart import total


def checkout():
    return total([1])
";

fn run(tree: &Tree, flags: &[&str], reply: impl Into<Vec<u8>>) -> Run {
    tree.command(&[&["apply"], flags].concat()).write_stdin(reply).output().unwrap().into()
}

#[test]
fn the_instruction_is_within_the_budget_in_every_format() {
    let tree = Tree::new(PROJECT);
    tree.write("long.py", (0..200).map(|number| format!("def total_{number}():\n    pass\n")).collect::<String>());
    for format in ["markdown", "xml", "json"] {
        let pack =
            tree.stdout(&["pack", "--edit", "--query", "total", "--budget", "600", "--stdout", "--format", format]);
        assert_eq!(pack.matches("<<<<<<< SEARCH").count(), 1);
        assert!(pack.contains("*** Read: ") && pack.contains("Task: total") && Encoding::O200k.count(&pack) <= 600);
    }
    assert!(tree.stdout(&["pack", "--edit", "--prompt", "Fix it.", "--stdout"]).ends_with(")\n\nFix it.\n"));
}

#[test]
fn a_reply_is_shown_applied_and_undone() {
    let tree = Tree::new(PROJECT);
    let reply = edit("cart.py", "    return sum(lines)\n", "    return 0\x1b\n");
    let diff = "diff --git a/cart.py b/cart.py\n--- a/cart.py\n+++ b/cart.py\n@@ -1,2 +1,2 @@\n def total(lines):\n\
                -    return sum(lines)\n+    return 0\\u{1b}\n";
    assert_eq!(run(&tree, &["--dry-run"], reply.clone()).stdout, diff);
    assert!(tree.read("cart.py").contains("sum") && !tree.outside("home/state").exists());
    let coloured = tree.command(&["apply", "--dry-run"]).env("CLICOLOR_FORCE", "1").write_stdin(reply.clone()).unwrap();
    assert!(Run::from(coloured).stdout.contains("\x1b[31m-    return sum(lines)\x1b[0m"));

    let utf16: Vec<u8> = format!("\u{FEFF}{reply}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let applied = run(&tree, &[], utf16);
    assert_eq!((applied.status, applied.stdout.as_str()), (0, diff));
    assert_eq!(applied.warnings(), ["cart.py no longer parses"]);
    let journal = fs::read_dir(tree.outside("home/state")).unwrap().next().unwrap().unwrap().path();
    let modes =
        [tree.outside("home/state"), journal].map(|path| fs::metadata(path).unwrap().permissions().mode() & 0o777);
    assert_eq!(modes, [0o700, 0o600]);

    assert!(run(&tree, &[], reply).stderr.contains("already there"));
    tree.stdout(&["cache", "--clear"]);
    assert_eq!([tree.run(&["apply", "--undo"]).status, tree.run(&["apply", "--undo"]).status], [0, 1]);
    assert!(tree.read("cart.py").contains("sum"));
}

#[test]
fn a_refusal_exits_with_1_and_an_error_with_2() {
    let tree = Tree::new(&format!("//- a.py\npassword = \"{SECRET}\"\nport = 1\n"));
    let refused = run(&tree, &[], edit("a.py", "port = 2\n", "port = 3\n"));
    assert_eq!(refused.status, 1);
    assert!(refused.stdout.contains("password = \"[REDACTED:password]\"\nport = 1\n"), "{}", refused.stdout);
    assert_eq!([tree.run(&["apply", "missing"]).status, run(&tree, &["-C", "a.py"], "").status], [2, 2]);
}

#[test]
fn the_trees_settings_say_what_may_be_edited() {
    let tree = Tree::new(PROJECT);
    tree.write("codebale.toml", "exclude = [\"cart.py\"]\n");
    assert!(run(&tree, &[], "*** Delete File: cart.py").stdout.contains("skipped as excluded"));
}

#[test]
fn a_definition_that_is_gone_and_still_used_gives_a_warning() {
    let rename = edit("cart.py", "def total(lines):\n", "def sum_of(lines):\n");
    let plan = apply(&Tree::new(PROJECT), &rename);
    assert_eq!(warnings(&plan), ["total is gone from cart.py, but is still used at shop.py:1, shop.py:5"]);

    let import = edit("shop.py", "from cart import total\n", "from cart import sum_of\n");
    let call = edit("shop.py", "    return total([1])\n", "    return sum_of([1])\n");
    assert!(warnings(&apply(&Tree::new(PROJECT), &[rename, import, call].concat())).is_empty());
    let plan = apply(&Tree::new(PROJECT), "*** Rename File: cart.py -> basket.py");
    assert_eq!(warnings(&plan), ["total is gone from cart.py, but is still used at shop.py:1"]);
}

#[test]
fn a_request_is_answered_as_read_would() {
    let tree = Tree::new(PROJECT);
    tree.write(".env", format!("PASSWORD={SECRET}\n"));
    tree.write(".gitignore", "notes.txt\n");
    tree.write("notes.txt", SECRET);
    tree.write("../outside.txt", SECRET);
    let asked = run(&tree, &[], "I need more.\n\n*** Read: total\n*** Read: `shop.py:4-5`\n");
    assert_eq!((asked.status, asked.stdout), (0, tree.stdout(&["read", "total", "shop.py:4-5"])));

    let unhide = edit(".gitignore", "notes.txt\n", "other.txt\n");
    let asked =
        run(&tree, &["--budget", "300"], unhide + "*** Read: .env, notes.txt, ../outside.txt, totals, cart.py\n");
    assert_eq!(asked.stdout.matches("Not shown: ").count(), 4, "{}", asked.stdout);
    assert!(asked.stdout.contains("return sum(lines)") && !asked.stdout.contains(SECRET));
}

#[test]
fn the_clipboard_gives_the_reply_and_gets_the_answer() {
    let tree = Tree::new(PROJECT);
    let clipboard = [("wl-paste", "/bin/cat ../clipboard"), ("wl-copy", "/bin/cat > ../clipboard")];
    tree.write("../clipboard", "*** Delete File: shop.py\n");
    assert_eq!(run_with(&tree, &clipboard, &["apply", "--paste"]).status, 0);
    assert!(!tree.root.join("shop.py").exists());

    for reply in ["*** Read: total\n", "Hello.\n"] {
        tree.write("../clipboard", reply);
        run_with(&tree, &clipboard, &["apply", "--paste", "--dry-run"]);
        assert_eq!(tree.read("../clipboard"), reply);
        assert_eq!(run_with(&tree, &clipboard, &["apply", "--paste"]).stdout, tree.read("../clipboard"));
    }
    let pack = tree.stdout(&["pack", "--stdout", "--edit"]);
    tree.write("../clipboard", &pack);
    assert_eq!(run_with(&tree, &clipboard, &["apply", "--paste"]).status, 1);
    assert_eq!(tree.read("../clipboard"), pack);
    assert_eq!(run_with(&Tree::new(PROJECT), &[], &["apply", "--paste"]).status, 2);
}
