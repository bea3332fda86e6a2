//! The cache keeps each file's risky calls, and never changes what an audit or the gate says.

use std::fs;
use std::path::PathBuf;
use std::time::UNIX_EPOCH;

use crate::support::Tree;

const AUDIT: &[&str] = &["audit", "--json"];
const GATE: &[&str] = &["pack", "--stdout", "--deny", "risky-calls"];
const GATE_ON_ONE_FILE: &[&str] = &["pack", "--stdout", "--deny", "risky-calls", "--focus", "run.py"];

/// A tree with risky calls, a clean file, a file with a syntax error, and plain text.
fn tree() -> Tree {
    Tree::new(
        r#"//- run.py
import subprocess as sp

def start():
    sp.run(["ls"])
//- save.rs
fn save() {
    assert!(std::fs::write("a", "b").is_ok());
}
//- clean.py
total = sum([1, 2])
//- broken.py
import os
os.system("ls")
def (:
//- notes.txt
os.system("ls")
"#,
    )
}

/// The cache's files that hold risky calls.
fn call_files(tree: &Tree) -> Vec<PathBuf> {
    let entries = fs::read_dir(tree.outside("home/cache")).unwrap();
    let mut files: Vec<PathBuf> = entries.map(|entry| entry.unwrap().path()).collect();
    files.retain(|file| file.file_name().unwrap().to_string_lossy().contains("-calls-values"));
    files
}

/// Runs a command, and counts the files of risky calls that it writes. A run stores whatever it had to scan.
fn files_written_by(tree: &Tree, args: &[&str]) -> usize {
    for file in call_files(tree) {
        fs::File::options().write(true).open(file).unwrap().set_modified(UNIX_EPOCH).unwrap();
    }
    tree.run(args);
    call_files(tree).iter().filter(|file| fs::metadata(file).unwrap().modified().unwrap() != UNIX_EPOCH).count()
}

#[track_caller]
fn assert_same_as_without_cache(tree: &Tree, args: &[&str]) {
    let cached = tree.run(args);
    let fresh = tree.run(&[args, &["--no-cache"]].concat());
    assert_eq!((cached.status, &cached.stdout, &cached.stderr), (fresh.status, &fresh.stdout, &fresh.stderr));
    assert!(cached.stdout.contains("subprocess.run") || cached.stderr.contains("subprocess.run"), "{}", cached.stderr);
}

#[test]
fn an_empty_partial_or_full_cache_gives_the_same_result() {
    let tree = tree();
    for args in [AUDIT, GATE] {
        tree.stdout(&["cache", "clear"]);
        assert_same_as_without_cache(&tree, args);
        assert_same_as_without_cache(&tree, args);

        tree.stdout(&["cache", "clear"]);
        assert_same_as_without_cache(&tree, GATE_ON_ONE_FILE);
        assert_same_as_without_cache(&tree, args);
    }
    let messages = tree.run(GATE).stderr;
    for expected in ["run.py:4: risky call", "save.rs:2: risky call", "broken.py did not parse"] {
        assert!(messages.contains(expected), "{expected} in {messages}");
    }
}

#[test]
fn a_file_past_the_limits_on_parsing_stops_every_pack_and_not_only_the_first() {
    let tree = Tree::new("");
    tree.write("noise.py", format!("x = '{}'\n", "-".repeat(140_000)));
    for _ in 0..2 {
        let run = tree.run(&[GATE, &["noise.py"]].concat());
        assert!(run.status == 1 && run.stderr.contains("cannot be checked"), "{}", run.stderr);
        assert_eq!(call_files(&tree).len(), 1);
    }
}

#[test]
fn a_damaged_cache_gives_the_same_result() {
    let tree = tree();
    tree.stdout(AUDIT);
    let damages: [fn(&mut Vec<u8>); 3] = [|bytes| bytes.truncate(bytes.len() / 2), |bytes| bytes[9] ^= 1, Vec::clear];
    for damage in damages {
        for args in [AUDIT, GATE] {
            let [file] = &call_files(&tree)[..] else { panic!("a small tree has one file of calls") };
            let mut bytes = fs::read(file).unwrap();
            damage(&mut bytes);
            fs::write(file, bytes).unwrap();
            assert_same_as_without_cache(&tree, args);
        }
    }
}

#[test]
fn an_edit_or_a_new_name_is_noticed() {
    let tree = tree();
    tree.stdout(AUDIT);
    tree.write("clean.py", "import os\nos.system('ls')\n");
    tree.write("broken.py", "import os\n");
    fs::rename(tree.root.join("notes.txt"), tree.root.join("notes.py")).unwrap();
    assert_same_as_without_cache(&tree, GATE);
    assert_same_as_without_cache(&tree, AUDIT);
    let messages = tree.run(GATE).stderr;
    assert!(messages.contains("clean.py:2") && messages.contains("notes.py:1"), "{messages}");
    assert!(!messages.contains("broken.py"), "{messages}");
}

#[test]
fn a_file_is_scanned_once_and_only_when_a_command_needs_it() {
    let tree = tree();
    tree.stdout(&["pack", "--stdout", "--deny", "no such text"]);
    tree.stdout(&["search", "start"]);
    assert!(call_files(&tree).is_empty());

    assert_eq!(files_written_by(&tree, GATE_ON_ONE_FILE), 1);
    assert_eq!(files_written_by(&tree, AUDIT), 1);
    for args in [AUDIT, GATE, GATE_ON_ONE_FILE] {
        assert_eq!(files_written_by(&tree, args), 0, "{args:?}");
    }

    // A pack of one file stores its new scan, and keeps those of the others.
    tree.write("run.py", "import subprocess\nsubprocess.run(['ls'])\n");
    assert_eq!(files_written_by(&tree, GATE_ON_ONE_FILE), 1);
    assert_eq!(files_written_by(&tree, AUDIT), 0);
    assert_same_as_without_cache(&tree, AUDIT);
}

#[test]
fn a_diff_of_old_commits_is_not_judged_by_the_scan_of_todays_file() {
    let tree = Tree::new("//- run.py\nimport subprocess\n\ndef start():\n    pass\n");
    tree.git(&["init"]);
    tree.git(&["add", "."]);
    tree.git(&["commit", "-m", "Start"]);
    tree.write("run.py", "import subprocess\n\ndef start():\n    subprocess.run(['ls'])\n");
    tree.git(&["commit", "-am", "List"]);
    tree.write("run.py", "def start():\n    pass\n");
    tree.stdout(GATE);

    assert_same_as_without_cache(&tree, &[GATE, &["--diff=HEAD~1..HEAD"]].concat());
    tree.stdout(GATE);
}

#[test]
fn the_stored_calls_hold_no_secret() {
    let secret = ["ghp", "_", "Zx81Qm27Lp93Rt45Vb60Nc18Hd72Kf39Wj54"].concat();
    let tree = Tree::new(&format!("//- a.py\nimport os\nos.system('{secret}')\n{secret}.execute('x')\n"));
    tree.stdout(&["map"]);
    assert_eq!(tree.run(&[GATE, &["--no-redact"]].concat()).status, 1);
    assert!(call_files(&tree).is_empty());

    assert_eq!(tree.run(GATE).status, 1);
    let stored = fs::read(&call_files(&tree)[0]).unwrap();
    let stored = String::from_utf8_lossy(&stored);
    assert!(stored.contains("os.system") && !stored.contains(&secret[4..]));
}
