//! Files that are hard to tell, to parse or to trust.

use std::fs;

use codebale::{Comments, Detail, Index, LANGUAGES, Language, Request, definitions};

use super::packed;
use crate::support::Tree;

#[test]
fn a_file_is_told_by_its_name_its_first_line_or_its_syntax() {
    let cases = [
        ("a.h", "struct a { int class; };\n", "c"),
        ("a.h", "#pragma once\nnamespace a {}\n", "cpp"),
        ("a.cppm", "", "cpp"),
        ("a.ixx", "", "cpp"),
        ("a.cu", "", "cpp"),
        ("a.d.ts", "", "typescript"),
        ("Rakefile", "", "ruby"),
        ("bin/run", "#!/usr/bin/env -S node --harmony\n", "javascript"),
        ("configure", "#!/bin/sh\n", "bash"),
    ];
    for (path, text, id) in cases {
        assert_eq!(Language::of(path, text).map(|language| language.id), Some(id), "{path}");
    }
}

#[test]
fn branches_that_open_the_same_block_hide_no_later_function() {
    let text = "int f(int a) {\n#ifdef X\n  if (a) {\n#else\n  if (!a) {\n#endif\n    a++;\n  }\n}\nint g(void) { return 0; }\n";
    let found: Vec<_> = definitions("a.c", text).into_iter().map(|found| (found.qualified_name, found.lines)).collect();
    assert_eq!(found, [("f".to_owned(), [1, 9]), ("g".to_owned(), [10, 10])]);
}

#[test]
fn a_mask_that_starts_in_a_comment_loses_no_code() {
    let text = "template <class T  // first,\n  MY_ENABLE_IF(x)> void f();\n";
    let shown = packed("a.cc", text, &Request { comments: Comments::None, ..Request::default() }).concat();
    assert!(shown.contains("MY_ENABLE_IF(x)> void f();"), "{shown}");
}

/// The command parses in arenas and the library does not. Each expands its table after some of these files.
#[test]
fn broken_code_is_outlined_alike_whatever_was_parsed_before_it() {
    for name in ["c/sample.c", "python/sample.py", "javascript/sample.js"] {
        let sample = fs::read_to_string(format!("{}/grammars/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap();
        let broken = sample.replacen(')', "", 2).replacen('=', "= =", 1).repeat(4);
        let tree = Tree::new("");
        for number in 0..40 {
            tree.write(format!("{number}/{name}"), &broken);
        }
        let request = Request { detail: Detail::Signatures, ..Request::default() };
        let index = Index::of(&tree.root).unwrap();
        let pack = index.pack(&request).unwrap();
        assert_eq!(tree.stdout(&["pack", "--stdout", "--detail", "signatures"]), pack.text().unwrap());
    }
}

#[test]
fn english_in_ruby_and_bash_is_not_disabled_code() {
    let text = "# return early\n# print the total\n# raise error if missing\n# see config.rb\n# exit status\nputs\n";
    for path in ["a.rb", "a.sh"] {
        assert_eq!(packed(path, text, &Request::default()), [text]);
    }
}

#[test]
fn deep_nesting_is_packed_in_every_language() {
    let text = format!("x = {}1{}\n", "[(".repeat(2_000), ")]".repeat(2_000));
    for language in LANGUAGES {
        assert_eq!(packed(&format!("a.{}", language.extensions[0]), &text, &Request::default()), [text.as_str()]);
    }
}

#[test]
fn the_second_line_of_each_has_a_risky_call_and_the_first_has_none() {
    let tree = Tree::new(
        r#"
//- a.c
void f(void) { fopen("a", "r");
  fopen("a", "w"); }
//- a.cc
void f() { ecosystem("a");
  std::system("a"); }
//- a.cs
class A { void F() { File.ReadAllText("a");
  Process.Start("a"); } }
//- a.go
package a; import run "os/exec"; func f() { run.LookPath("a")
  run.Command("a") }
//- a.java
class A { void f() { pool.execute(task);
  Runtime.getRuntime().exec("a"); } }
//- a.js
const { exec } = require('node:child_process'); /a/.exec('a');
exec('a');
//- a.kt
val a = File("a").readText()
val b = File("a").writeText("b")
//- a.php
<?php file_get_contents('a');
shell_exec('a');
//- a.rb
system_name 'a'
system 'a'
//- a.sh
evaluate "$a"
eval "$a"
//- a.swift
let a = ProcessInfo()
let b = Process()
//- a.ts
import * as fs from 'fs'; fs.readFileSync('a');
fs.writeFileSync('a', 'b');
"#,
    );
    let run = tree.run(&["pack", "--stdout", "--deny", "risky-calls"]);
    let errors = run.stderr.lines().filter_map(|line| line.strip_prefix("error: "));
    let places: Vec<_> = errors.filter_map(|error| error.split_once(": ")).map(|(place, _)| place).collect();
    let index = Index::of(&tree.root).unwrap();
    assert_eq!(places, index.paths().map(|path| format!("{path}:2")).collect::<Vec<_>>());
}

#[test]
fn an_empty_file_in_any_language_is_packed() {
    let extensions = "astro c cpp cs css dart ex go graphql html java js kt lua php proto py rb rs scala scss sh sql svelte \
                      swift tf ts tsx vue";
    let tree = Tree::new("");
    for extension in extensions.split(' ') {
        tree.write(format!("a.{extension}"), "");
    }
    let pack = tree.stdout(&["pack", "--stdout"]);
    assert_eq!(pack.matches("(empty)").count(), extensions.split(' ').count(), "{pack}");
}

#[test]
fn a_line_with_an_annotation_and_a_name_is_no_part_of_the_next_definition() {
    let files = [
        ("A.java", "class A {\n  @Test void a() {}\n  // Second.\n  void b() {}\n}\n"),
        ("a.dart", "class A {\n  @override void a() {}\n  // Second.\n  void b() {}\n}\n"),
        ("a.scala", "class A {\n  @inline def a = 1\n  // Second.\n  def b = 2\n}\n"),
    ];
    for (path, text) in files {
        let lines: Vec<_> = definitions(path, text).into_iter().map(|found| found.lines).collect();
        assert_eq!(lines, [[1, 5], [2, 2], [3, 4]], "{path}");
    }
}

#[test]
fn xml_with_the_extension_of_code_is_in_no_language_unless_it_is_a_template() {
    let xml = "<?xml version=\"1.0\"?>\n<TS/>\n";
    assert!(Language::of("app_de.ts", xml).is_none() && Language::of("tiles.tsx", xml).is_none());
    assert_eq!(Language::of("feed.php", xml).map(|language| language.id), Some("php"));
}
