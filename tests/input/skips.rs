//! The built-in skips: what they take, and what they must leave.

use std::fs::File;
use std::path::Path;

use codebale::{Reading, Scope, SkipReason};
use xxhash_rust::xxh3::xxh3_64;

use super::{decode, decode_with, list, list_during, list_in, paths, scope, skips, tree_of};
use crate::support::Tree;

const MANIFEST: &str = "{\n  \"generator\": \"codebale\",\n  \"version\": 1\n}\n";

/// Makes a file one byte larger than the 32 MB that a file may be, without writing that much.
fn make_too_large(location: &Path) {
    File::create(location).unwrap().set_len((32 << 20) + 1).unwrap();
}

fn write_pack(tree: &Tree, folder: &str) {
    tree.write(format!("{folder}/manifest.json"), MANIFEST);
    tree.write(format!("{folder}/.gitignore"), "*\n");
    tree.write(format!("{folder}/index.md"), "# tree: index of 1 chunk\n");
    tree.write(format!("{folder}/001-a.md"), "# tree: chunk 1 of 1\n");
}

#[test]
fn each_skip_has_its_reason_and_can_be_turned_off() {
    for (file, skipped) in [
        ("web/package-lock.json", "web/package-lock.json lock-file"),
        ("app.min.js", "app.min.js minified"),
        ("web/node_modules/x/i.js", "web/node_modules dependencies"),
        ("any/pyvenv.cfg", "any virtual-env"),
        ("target/CACHEDIR.TAG", "target cache"),
        (".hg/store", ".hg version-control"),
        (".env.production", ".env.production secret-file"),
    ] {
        let tree = tree_of(&[file, "z.py"]);
        let listing = list(&tree);
        assert_eq!(skips(&listing), [skipped]);
        let reason = listing.skipped()[0].reason.to_string().parse().unwrap();
        assert_eq!(paths(&list_in(Scope { keep: vec![reason], ..scope(&tree, &["."]) })), [file, "z.py"]);
    }
}

#[test]
fn nothing_is_skipped_for_an_ordinary_name() {
    let mut files =
        [".env.example", ".github/ci.yml", "build/a.py", "env/a.py", "lock.rs", "target/a.py", "vendor/a.go"];
    files.sort_unstable();
    assert_eq!(paths(&list(&tree_of(&files))), files);
}

#[test]
fn secret_files_are_known_by_name() {
    for path in [
        ".env",
        "a/.env.local",
        "prod.env",
        "id_rsa",
        "tls/Server.KEY",
        "a.pem",
        ".aws/credentials",
        ".netrc",
        ".bundle/config",
    ] {
        assert_eq!(skips(&list(&tree_of(&[path, "z.py"]))), [format!("{path} secret-file")]);
    }
    for path in [".env.example", ".env.local.sample", "example.env", ".env.d.ts", "env.py", "id_rsa.pub", "key.rs"] {
        assert_eq!(paths(&list(&tree_of(&[path]))), [path]);
    }
}

#[test]
fn the_summary_names_only_what_may_be_source() {
    let tree = Tree::new("//- .gitignore\nignored.py\n//- ignored.py\n");
    tree.write("image.png", [0; 64]);
    tree.write("binary.py", [0; 64]);
    make_too_large(&tree.root.join("large.py"));
    let summary = tree.run(&["pack", "--stdout"]).stderr;
    assert!(summary.contains("Not packed: binary.py (binary), large.py (too-large)\n"), "{summary}");
    assert!(!summary.contains("image.png") && !summary.contains("ignored.py"), "{summary}");
}

#[test]
fn the_run_that_writes_a_pack_lists_what_the_next_one_lists() {
    let tree = tree_of(&["a.py"]);
    let own = ["out", "new/report.html", "../beside"].map(|path| tree.root.join(path)).to_vec();
    let scope = Scope { own, ..scope(&tree, &["."]) };
    let first = list_in(scope.clone());
    assert_eq!(skips(&first), ["new/report.html own-output", "out own-output"]);
    write_pack(&tree, "out");
    tree.write("new/report.html", "");
    let second = list_in(scope.clone());
    assert_eq!(paths(&second), paths(&first));
    assert_eq!(second.skipped(), first.skipped());
}

#[test]
fn a_pack_under_any_name_is_skipped_but_not_what_people_keep_in_it() {
    let tree = tree_of(&["mixed/notes.py", "killed/.codebale-pending", "site/manifest.json"]);
    write_pack(&tree, "old");
    write_pack(&tree, "mixed");
    let listing = list(&tree);
    assert_eq!(paths(&listing), ["mixed/notes.py", "site/manifest.json"]);
    assert_eq!(skips(&listing), ["killed own-output", "mixed own-output", "old own-output"]);
    let inside = list_in(scope(&tree, &["mixed"]));
    assert_eq!((paths(&inside), inside.skipped().len()), (vec!["notes.py"], 4));
}

#[test]
fn a_pack_is_skipped_after_its_manifest_was_reformatted() {
    let tree = tree_of(&["a.py"]);
    tree.stdout(&["pack", "-o", "old"]);
    let manifest: serde_json::Value = serde_json::from_str(&tree.read("old/manifest.json")).unwrap();
    tree.write("old/manifest.json", format!("\n{manifest}"));
    assert_eq!(skips(&list(&tree)), ["old own-output"]);
}

#[test]
fn output_saved_as_one_file_is_known_by_its_start() {
    for start in [
        "# my: app: chunk 3 of 9\r\n",
        "# app: index of 9 chunks\n",
        "\u{FEFF}# app: map of 12 files\n",
        "<chunk generator=\"codebale\" id=\"1\">",
        "<pack generator=\"codebale\">",
        "{\"generator\":\"codebale\"}",
        MANIFEST,
        "<!doctype html><!-- codebale report -->",
    ] {
        assert_eq!(decode("saved.txt", start), Err(SkipReason::OwnOutput), "{start}");
    }
    assert!(decode("notes.md", "# Notes: chunk sizes of 9\n\n# app: chunk 3 of 9\n").is_ok());
}

#[test]
fn only_a_strong_mark_makes_a_file_generated() {
    for (path, text) in [
        ("a.go", "// Copyright\n\n// Code generated by stringer. DO NOT EDIT.\n\npackage a\n"),
        ("a_pb2.py", "# -*- coding: utf-8 -*-\n# Generated by the protocol buffer compiler.  DO NOT EDIT!\n"),
        ("a.js", "/**\n * @generated\n */\n"),
        ("a.rs", "// This file is @generated by prost-build.\n"),
        ("a.cs", "//------\n// <auto-generated>\n"),
        ("a.c", "/*\n  This file was automatically generated.\n  Do not edit.\n*/\n"),
    ] {
        assert_eq!(decode(path, text), Err(SkipReason::Generated), "{text}");
        assert!(decode_with(path, text, &Reading { keep: vec![SkipReason::Generated], ..Reading::default() }).is_ok());
        let tree = Tree::new(&format!("//- {path}\n{text}"));
        assert_eq!(paths(&list_in(scope(&tree, &[path]))), [path]);
    }
    for (path, text) in [
        ("0001_initial.py", "# Generated by Django 5.1 on 2024-01-01\n"),
        ("gen.go", "package main\n\nconst header = `\n// Code generated by gen. DO NOT EDIT.\n`\n"),
        ("gen.rs", "//! Writes \"Code generated, DO NOT EDIT\" and `@generated` into each file.\n"),
        ("a.py", "# Generated files are in out/; do not edit them.\n"),
        ("rules.md", "# Generated code: do not edit\n"),
    ] {
        assert!(decode(path, text).is_ok(), "{text}");
    }
}

#[test]
fn packed_statements_are_minified_but_one_long_line_is_not() {
    assert_eq!(decode("logo.svg", "<path d=\"M12.345 67.891c1.234 5.678\"/>\n".repeat(200)), Err(SkipReason::Minified));
    assert!(decode("icon.svg", "<circle class=\"dot\" r=\"4\"/>\n".repeat(200)).is_ok());
    assert_eq!(decode("app.js", "function a(b){var c=b+1;return c};".repeat(200)), Err(SkipReason::Minified));
    assert!(decode("app.js", format!("const image = \"{}\";\nshow(image);\n", "QUJD".repeat(9000))).is_ok());
    assert!(decode("app.js", format!("const rows = [{}];\n", "{a:1},".repeat(9000))).is_ok());
}

#[test]
fn binary_is_told_from_source_with_a_stray_nul() {
    let noise: Vec<u8> = (0..4000_u64).map(|seed| xxh3_64(&seed.to_le_bytes()) as u8).collect();
    for (path, bytes) in [("blob", &noise[..]), ("video.ts", &noise), ("a.dat", b"\0\x01\x02data"), ("a.py", &[0; 64])]
    {
        assert_eq!(decode(path, bytes), Err(SkipReason::Binary), "{path}");
    }
    assert!(decode("a.js", "const a = \"a\0b\";\n").is_ok());
    assert!(decode("out.log", "\x1B[1mbold\x1B[0m\x0C\n").is_ok());
    assert!(decode("empty", "").is_ok());
}

#[test]
fn a_file_over_the_limit_is_refused_by_its_stamp_or_when_it_has_grown() {
    let tree = tree_of(&["a.py", "b.py"]);
    let files = [tree.root.join("a.py"), tree.root.join("b.py")];
    let grown = list_during(&tree, move || files.iter().for_each(|file| make_too_large(file)));
    let reasons: Vec<_> = grown.skipped().iter().map(|skip| skip.reason).collect();
    assert_eq!(reasons, [SkipReason::TooLarge]);

    tree.write("small.py", "");
    assert_eq!(skips(&list(&tree)), ["a.py too-large", "b.py too-large"]);
}

#[test]
fn the_variables_of_direnv_and_wrangler_are_secret_but_their_samples_are_not() {
    let samples = [".dev.vars.example", ".envrc.sample", "dev.vars.ts", "envrc.md"];
    let secrets = [".dev.vars", ".dev.vars.production", ".envrc", ".envrc.local", "sub/.ENVRC"];
    let listing = list(&tree_of(&[&samples[..], &secrets].concat()));
    assert_eq!(paths(&listing), samples);
    assert_eq!(skips(&listing), secrets.map(|path| format!("{path} secret-file")));
}

#[test]
fn a_chunk_without_its_title_is_known_from_the_manifest_however_that_is_laid_out() {
    let tree = tree_of(&["out/001-a.md", "out/002-mine.md", "out/notes.md"]);
    let chunks = r#""chunks": [ { "file" : "001-a.md" }, { "file" : "notes.md" } ], "other": {"file":"002-mine.md"}"#;
    tree.write("out/manifest.json", format!("\u{FEFF}{{\r\n  \"generator\": \"codebale\",\r\n  {chunks}\r\n}}"));
    assert_eq!(paths(&list(&tree)), ["out/002-mine.md", "out/notes.md"]);
}
