//! `pack --deny`.

use crate::support::Tree;

/// The places that stop the pack, which must then have written nothing.
#[track_caller]
fn denied(tree: &Tree, args: &[&str]) -> Vec<String> {
    let run = tree.run(&[&["pack", "--stdout"], args].concat());
    let places =
        run.stderr.lines().filter_map(|line| line.strip_prefix("error: ")).filter(|line| !line.starts_with("--"));
    let places: Vec<String> = places.map(str::to_owned).collect();
    assert_eq!(
        (run.status, run.stdout.is_empty()),
        (i32::from(!places.is_empty()), !places.is_empty()),
        "{}",
        run.stderr
    );
    places
}

/// The lines that end in `!!` must be denied, and no others.
#[track_caller]
fn check_calls(path: &str, code: &str) {
    let tree = Tree::new("");
    tree.write(path, code.replace("!!", ""));
    let mut found: Vec<String> = (denied(&tree, &["--deny", "risky-calls"]).iter())
        .map(|place| place.split(": ").next().unwrap().to_owned())
        .collect();
    found.dedup();
    let marked = (1..).zip(code.lines()).filter(|(_, line)| line.ends_with("!!"));
    assert_eq!(found, marked.map(|(number, _)| format!("{path}:{number}")).collect::<Vec<_>>());
}

#[test]
fn python_calls_are_found_under_any_imported_name() {
    check_calls(
        "a.py",
        r#"import os.path, subprocess as sp
from os import system, popen as run
from pwd import *
from gevent import subprocess
system("ls")!!
run("ls")!!
sp.run(["ls"])!!
subprocess.call("ls")!!
os . system ("ls")!!
getpwuid(0)!!
open(!!
    path,  # where=here
    "w",
)
print(
    db.execute("x"),!!
)
f"{os.system('ls')}"!!
def local():
    from os import execv as go
    go("ls")!!
go("home")
open(path)
os.path.join("a", "b")
# os.system("ls") is never called
print("db.execute(", 'os.system("ls")')
"db.execute(x)".format()
"#,
    );
}

#[test]
fn rust_calls_are_found_in_macros_too() {
    check_calls(
        "a.rs",
        r#"use std::process::Command as Child;
use std::{fs, fs::OpenOptions};
use clap::Command;
macro_rules! run {
    ($name:expr) => {
        Child::new($name)!!
    };
}
fn main() {
    Child::new("ls");!!
    Command::new("app");
    assert!(fs::write("a", "b").is_ok());!!
    let all = vec![std::process::Command::new("ls"); 2];!!
    tokio::select! {
        done = db.execute("x") => {}!!
    }
    OpenOptions::new()
        .append(true)!!
        .open("a");
    OpenOptions::new().read(true).open("a");
    println!("fs::write(a, b)"); // fs::write(a, b)
}
"#,
    );
}

#[test]
fn the_other_languages_have_risky_calls_too() {
    let files = [
        ("a.sh", "sudo rm x!!\necho sudo\n"),
        ("a.c", "void f() {\n  system(\"ls\");!!\n  puts(\"system(x)\");\n}\n"),
        ("a.cpp", "void f() {\n  std::system(\"ls\");!!\n}\n"),
        ("a.cs", "class A { void F() {\n  Process.Start(\"ls\");!!\n  new StreamWriter(\"a\");!!\n} }\n"),
        (
            "a.dart",
            "import 'dart:io' as io;\nf() {\n  io.Process.run('ls', []);!!\n  file.writeAsString('a');!!\n  run();\n}\n",
        ),
        ("a.ex", "alias System, as: S\nS.cmd(\"ls\", [])!!\npath |> File.write!(\"a\")!!\nFile.read!(\"a\")\n"),
        ("a.lua", "os.execute 'ls'!!\nio.open(path, 'w')!!\nio.open(path, 'r')\ndb:execute(sql)!!\n"),
        (
            "a.scala",
            "def f = {\n  new ProcessBuilder(\"ls\")!!\n  val code = \"ls\".!  !!\n  os.write(a, b)!!\n  os.read(a)\n}\n",
        ),
        ("a.go", "package a\nimport run \"os/exec\"\nfunc f() {\n  run.Command(\"ls\")!!\n}\n"),
        (
            "A.java",
            "class A { void f() {\n  db.executeQuery(sql);!!\n  new ProcessBuilder(\"ls\");!!\n  db.close();\n} }\n",
        ),
        ("a.js", "const cp = require('child_process');\ncp.exec('ls');!!\n/a/.exec('a');\n"),
        ("a.ts", "import { spawn as go } from 'node:child_process';\ngo('ls');!!\n"),
        ("a.kt", "fun f() {\n  ProcessBuilder(\"ls\")!!\n}\n"),
        ("a.php", "<?php\nshell_exec('ls');!!\n$db->exec($sql);!!\n"),
        ("a.rb", "system command!!\ndb.execute sql!!\nFile.write('a', 'b')!!\nFile.read('a')\n"),
        ("a.swift", "func f() {\n  Process()!!\n}\n"),
    ];
    files.into_iter().for_each(|(path, code)| check_calls(path, code));
}

#[test]
fn a_denied_pack_leaves_no_folder_and_no_conversation() {
    let tree = Tree::new("//- a.py\nx = 1\nINTERNAL = 2\n");
    let run = tree.run(&["pack", "--deny", "nothing", "--deny", "^INTERNAL", "--conversation", "talk.json"]);
    assert_eq!(run.status, 1);
    assert!(run.stderr.contains("a.py:2: matches `^INTERNAL`"), "{}", run.stderr);
    assert!(!tree.root.join("codebale-out").exists() && !tree.root.join("talk.json").exists());
    assert_eq!(tree.run(&["pack", "--deny", "("]).status, 2);
}

#[test]
fn only_what_would_be_sent_counts() {
    let tree =
        Tree::new("//- a.py\nimport os\n\ndef f():\n    # hush\n    os.system('ls')\n//- b.py\ndef g():\n    pass\n");
    let rules = ["--deny", "risky-calls", "--deny", "hush"];
    let count = |more: &[&str]| denied(&tree, &[&rules, more].concat()).len();
    assert_eq!([count(&[]), count(&["--comments", "none"])], [2, 1]);
    assert_eq!([count(&["--detail", "signatures"]), count(&["--focus", "g"])], [0, 0]);
}

#[test]
fn no_secret_is_printed() {
    let token = ["ghp_", "Zk3vQ8mB1xT7rL5nW2yH9cJ4dF6gS0aPuE1o"].concat();
    let tree = Tree::new(&format!("//- a.py\nconnect('{token}').execute('{token}')\n"));
    let places = denied(&tree, &["--no-redact", "--deny", r"ghp_\w+", "--deny", &token, "--deny", "risky-calls"]);
    assert_eq!(places.len(), 3);
    assert!(!places.concat().contains(&token[4..]), "{places:?}");
}

#[test]
fn a_patch_is_checked_on_both_sides() {
    let tree = Tree::new("//- a b.py\nfrom os import system\n\n\n\n\n\ndef f():\n    system('old')\n");
    tree.git(&["init"]);
    tree.git(&["add", "."]);
    tree.git(&["commit", "-m", "one"]);
    tree.write("a b.py", "from os import system\n\n\n\n\n\ndef f():\n    pass\n");
    assert_eq!(
        denied(&tree, &["--diff", "--deny", "risky-calls", "--deny", "old"]),
        ["matches `old`", "risky call to os.system"]
            .map(|rule| format!("a b.py:8: {rule}, in a line that the patch removes"))
    );
}

#[test]
fn what_does_not_parse_does_not_pass_silently() {
    let tree = Tree::new("//- a.py\ndef f(:\n");
    assert!(tree.run(&["pack", "--deny", "risky-calls"]).stderr.contains("a.py did not parse cleanly"));
    tree.write("a.py", format!("x = '''\n{}'''\n", "some words on a line\n".repeat(210_000)));
    let places = denied(&tree, &["--deny", "risky-calls", "--budget", "1k"]);
    assert!(places[0].contains("cannot be checked"), "{places:?}");
}

#[test]
fn all_that_is_sent_beside_the_code_is_checked_in_every_format() {
    let tree = Tree::new("//- a.py\ndef first():\n    pass\n");
    tree.git(&["init"]);
    tree.git(&["add", "."]);
    tree.git(&["commit", "-m", "For ACME"]);
    for format in ["markdown", "xml", "json"] {
        let places = |more: &[&str]| denied(&tree, &[&["--format", format, "--deny", "ACME$"], more].concat());
        assert_eq!(places(&[]), [""; 0]);
        assert_eq!(places(&["--header", "one\nfor ACME\nthree"]), ["the header:2: matches `ACME$`"]);
        assert_eq!(places(&["--prompt", "ACME"]), ["the prompt:1: matches `ACME$`"]);
        assert_eq!(places(&["--query", "first ACME"]), ["the query: matches `ACME$`"]);
        assert_eq!(places(&["--commits", "1"]), ["recent-commits.log:2: matches `ACME$`"]);
    }
    assert_eq!(denied(&tree, &["--deny", "^#", "--deny", r"\d", "--line-numbers"]), [""; 0]);
}

#[test]
fn paths_the_title_and_the_list_of_uses_are_checked() {
    let tree = Tree::new(
        "//- package.json\n{\"name\": \"orion\"}\n\
         //- main.py\nfrom lib import *\n\ndef total():\n    return margin(1)\n\
         //- lib/__init__.py\nfrom .acme import margin\n//- lib/acme.py\ndef margin(rate):\n    return 2\n",
    );
    assert_eq!(denied(&tree, &["--deny", "^lib/acme"]), ["lib/acme.py: its path matches `^lib/acme`"]);
    let task = ["--focus", "total", "--budget", "150"];
    assert!(tree.stdout(&[&["pack", "--stdout"], &task[..]].concat()).contains("lib/acme.py"));
    let places = |rule| denied(&tree, &[&["--deny", rule], &task[..]].concat());
    assert_eq!(places("^lib/acme"), ["lib/acme.py: its path matches `^lib/acme`"]);
    assert_eq!(places("rate"), ["lib/acme.py:1: matches `rate`"]);
    assert_eq!(places("orion"), ["the title: the project's name matches `orion`"]);
}

#[test]
fn index_md_is_checked_when_it_is_written() {
    let tree = Tree::new("//- a.py\nx = 1\n//- ACME.pem\n//- ACME.txt\n");
    let args = ["--deny", "ACME", "--exclude", "*.txt"];
    assert_eq!(denied(&tree, &args), [""; 0]);
    let run = tree.run(&[&["pack"], &args[..]].concat());
    assert!(run.status == 1 && run.stderr.contains("ACME.pem: its name in index.md matches"), "{}", run.stderr);
    assert!(!run.stderr.contains("ACME.txt") && !tree.root.join("codebale-out").exists());
}
