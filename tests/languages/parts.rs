//! What the parts of a split file repeat.

use codebale::{Detail, Language, Limits, Probe, Request};

use super::packed;
use crate::support::Tree;

/// With one tool a chunk, the part that has `mark` must parse and have these lines, gap marks aside.
#[track_caller]
fn check(path: &str, text: &str, mark: &str, expected: &[&str]) {
    let limits =
        Limits { tools: if expected.iter().any(|line| line.contains("class ")) { 2 } else { 1 }, ..Limits::default() };
    let parts = packed(path, text, &Request { limits, ..Request::default() });
    let part = parts.iter().find(|part| part.contains(mark)).unwrap();
    let code: Vec<&str> = part.lines().filter(|line| !line.is_empty() && !line.contains('…')).collect();
    assert_eq!(code, expected);
    assert_eq!(Probe::parse(Language::of(path, text).unwrap(), part).unwrap().errors(), 0);
}

#[test]
fn go_repeats_its_package_and_the_imports_that_are_used() {
    let text = "package a\n\nimport (\n\t\"fmt\"\n\t\"gopkg.in/yaml.v3\"\n)\n\nfunc A() { fmt.Println() }\n\nfunc B() { yaml.Load() }\n";
    check(
        "a.go",
        text,
        "func B",
        &["package a", "import (", "\t\"gopkg.in/yaml.v3\"", ")", "func B() { yaml.Load() }"],
    );
}

#[test]
fn commonjs_repeats_the_whole_declaration_around_a_require() {
    let text = "var a = require('a'),\n  b = require('b');\nconst c = require('c');\n\nexports.f = () => c;\n\nexports.g = () => b;\n";
    check("a.js", text, "exports.g", &["var a = require('a'),", "  b = require('b');", "exports.g = () => b;"]);
}

#[test]
fn kotlin_repeats_an_import_that_is_called_as_a_method() {
    let text = "import x.shout\nimport x.other\n\nfun f() = other()\n\nfun g(s: String) = s.shout()\n";
    check("a.kt", text, "fun g", &["import x.shout", "fun g(s: String) = s.shout()"]);
}

#[test]
fn php_repeats_its_tag_its_namespace_and_its_class() {
    let text = "<?php\nnamespace A;\n\nuse B\\C;\n\nclass D\n{\n    function f() {}\n\n    function g(C $c) {}\n}\n";
    check(
        "a.php",
        text,
        "function g",
        &["<?php", "namespace A;", "use B\\C;", "class D", "{", "    function g(C $c) {}", "}"],
    );
}

#[test]
fn ruby_closes_the_class_that_it_repeats() {
    let text = "class A\n  def f\n    1\n  end\n\n  def g\n    2\n  end\n\n  def h\n    3\n  end\nend\n";
    check("a.rb", text, "def g", &["class A", "  def g", "    2", "  end", "end"]);
}

#[test]
fn dart_repeats_each_import_that_may_have_a_name() {
    let text = "import 'a.dart';\nimport 'b.dart' as b;\nimport 'c.dart' show c;\n\nf() => b.f();\n\ng() => c();\n";
    check("a.dart", text, "g()", &["import 'a.dart';", "import 'c.dart' show c;", "g() => c();"]);
}

#[test]
fn scala_closes_an_indented_block_only_if_the_file_does() {
    let text = "class A:\n  def f = 1\n\n  def g = 2\n\n  def h = 3\n\n  def i = List(\n    4\n  )\n";
    check("a.scala", text, "def g", &["class A:", "  def g = 2"]);
    check("a.scala", &format!("{text}end A\n"), "def g", &["class A:", "  def g = 2", "end A"]);
}

#[test]
fn lua_repeats_the_requires_that_are_used() {
    let text =
        "local a = require('a')\nlocal b = require('b').b -- Why.\n\nfunction f() a() end\n\nfunction g() b() end\n";
    check("a.lua", text, "function g", &["local b = require('b').b -- Why.", "function g() b() end"]);
}

#[test]
fn elixir_repeats_its_module_and_the_aliases_that_are_used() {
    let text = "defmodule A do\n  alias B.C\n  alias B.D\n\n  def f, do: C.f()\n\n  def g(1), do: D.E.g()\n  def g(2), do: 2\nend\n";
    let expected = ["defmodule A do", "  alias B.D", "  def g(1), do: D.E.g()", "  def g(2), do: 2", "end"];
    check("a.ex", text, "def g", &expected);
}

#[test]
fn a_part_of_an_elixir_function_repeats_the_header_of_its_own_clause() {
    let steps = "    step(\"one two three four five\")\n".repeat(60);
    let text = format!("defmodule A do\n  def f(1) do\n{steps}  end\n\n  def f(2) do\n{steps}    last()\n  end\nend\n");
    let parts =
        packed("a.ex", &text, &Request { limits: Limits { tokens: 500, ..Limits::default() }, ..Request::default() });
    for part in &parts {
        assert_eq!(Probe::parse(Language::of("a.ex", part).unwrap(), part).unwrap().errors(), 0, "{part}");
    }
    let last = parts.iter().find(|part| part.contains("last()")).unwrap();
    assert!(last.contains("def f(2) do") && !last.contains("def f(1) do"), "{last}");
}

#[test]
fn a_later_clause_of_an_elixir_function_is_a_tool_of_its_chunk() {
    let steps = "    step(\"one two three four five\")\n".repeat(30);
    let text =
        format!("defmodule A do\n  def f(1) do\n{steps}  end\n\n  def f(2) do\n{steps}  end\n\n  def g, do: 3\nend\n");
    let parts = packed("a.ex", &text, &Request { limits: Limits { tokens: 450, tools: 1 }, ..Request::default() });
    let second = parts.iter().find(|part| part.contains("def f(2)")).unwrap();
    assert!(!second.contains("def f(1)") && !second.contains("def g"), "{second}");
}

/// The code that `read` shows for a target in a file.
fn read(path: &str, text: &str, target: &str) -> String {
    let tree = Tree::new("");
    tree.write(path, text);
    let output = tree.stdout(&["read", target]);
    output.split("```").nth(1).unwrap().split_once('\n').unwrap().1.to_owned()
}

/// Lines that start with `+` must be shown with the definition `wanted` by `read`, by a task pack, and by a whole pack
/// that splits the file. `read` must not show those that start with `-`. `FILLER` becomes a long sum.
#[track_caller]
fn check_repeats(path: &str, marked: &str) {
    let mut text = String::new();
    for line in marked.lines() {
        text += &line.trim_start_matches(['+', '-']).replace("FILLER", &"1000 + ".repeat(400));
        text += "\n";
    }
    let tree = Tree::new("");
    tree.write(path, &text);
    let limits = Limits { tokens: 700, ..Limits::default() };
    let parts = packed(path, &text, &Request { limits, ..Request::default() });
    let part = parts.into_iter().find(|part| part.contains("wanted")).unwrap();
    let task = tree.stdout(&["pack", "--stdout", "--focus", "wanted", "--budget", "600"]);
    let alone = read(path, &text, "wanted");
    for needed in marked.lines().filter_map(|line| line.strip_prefix('+')) {
        for shown in [&alone, &task, &part] {
            assert!(shown.lines().any(|line| line == needed), "{needed} is not in:\n{shown}");
        }
    }
    for unwanted in marked.lines().filter_map(|line| line.strip_prefix('-')) {
        assert!(!alone.lines().any(|line| line == unwanted), "{unwanted} is in:\n{alone}");
    }
}

#[test]
fn a_part_repeats_the_decorations_of_its_class() {
    check_repeats(
        "A.java",
        "+import x.Guard;\n-/** Doc. */\n+@Path(\n+  \"/admin\")\n+@Guard @Other\n+class A {\n  int f() { return FILLER 1; }\n\n+  void wanted() {}\n}",
    );
    check_repeats(
        "a.py",
        "+from x import guard\n+@guard(1)\n+class A:\n+    @frozen\n+    class B:\n        x = FILLER 1\n\n+        def wanted(self): pass",
    );
    check_repeats("a.ts", "+@Controller('a')\n+export class A {\n  f() { return FILLER 1; }\n\n+  wanted() {}\n}");
    check_repeats("a.kt", "+@Guard\n+class A {\n  fun f() = FILLER 1\n\n+  fun wanted() = 1\n}");
    check_repeats("a.cs", "+[Authorize]\n+class A\n{\n  int F() { return FILLER 1; }\n\n+  void wanted() {}\n}");
    check_repeats("a.php", "+<?php\n+#[Guard]\n+class A {\n  const X = FILLER 1;\n\n+  function wanted() {}\n}");
    check_repeats("a.swift", "+@MainActor\n+class A {\n  let x = FILLER 1\n\n+  func wanted() {}\n}");
    check_repeats(
        "a.rs",
        "+#[cfg(unix)]\n+use x::Y;\n-#[cfg(windows)]\n-use x::Z;\n+#[cfg(test)]\n\n+mod m {\n+    #[cfg(a)]\n+    impl A {\n        const X: u32 = FILLER 1;\n\n+        fn wanted(y: Y) {}\n    }\n}",
    );
}

#[test]
fn a_part_repeats_the_directives_that_govern_it() {
    check_repeats("a.tsx", "+'use client';\n+// @ts-nocheck\n\nconst x = FILLER 1;\n\n+function wanted() {}");
    check_repeats("a.js", "function f() {\n-  'use server';\n  return FILLER 1;\n}\n\n+function wanted() {}");
    check_repeats(
        "a.go",
        "+//go:build linux\n\n+package a\n\n-//go:noinline\nfunc f() int { return FILLER 1 }\n\n+func wanted() {}",
    );
    check_repeats("a.kt", "+@file:JvmName(\"A\")\npackage a\n\nval x = FILLER 1\n\n+fun wanted() = 1");
    check_repeats("a.rs", "+#![no_std]\n-#![doc = \"A\"]\n\nconst X: u32 = FILLER 1;\n\n+fn wanted() {}");
    check_repeats("a.php", "+<?php\n+declare(strict_types=1);\n\nconst X = FILLER 1;\n\n+function wanted() {}");
    check_repeats("a.php", "+<?php declare(strict_types=1);\n\nconst X = FILLER 1;\n\n+function wanted() {}");
    check_repeats("a.rb", "+# frozen_string_literal: true\n\nX = FILLER 1\n\n+def wanted\nend");
    check_repeats(
        "a.sh",
        "+#!/bin/bash\n+set -euo pipefail\n-set -- a b\necho FILLER 1\n\n+wanted() { :; }\n\necho FILLER 2\n-set +e",
    );
    check_repeats("a.cpp", "+using namespace std;\n\nint x = FILLER 1;\n\n+void wanted() {}");
    check_repeats(
        "a.cs",
        "-#nullable disable\nusing X;\n+#nullable enable\n+namespace N;\n\nclass A {\n  int x = FILLER 1;\n\n+  void wanted() {}\n}",
    );
    check_repeats("a.cs", "class A {\n+#nullable disable\n  int x = FILLER 1;\n\n+  void wanted() {}\n}");
}

#[test]
fn each_mark_stands_in_the_scope_whose_lines_it_names() {
    let python = "x = 1\n\n@guard\nclass A:\n    y = 2\n\n    def wanted(self):\n        pass\n\n    z = 3\n\nw = 4\n";
    let expected = "\
# … lines 1-2 left out
@guard
class A:
    # … lines 5-6 left out
    def wanted(self):
        pass
    # … lines 9-10 left out
# … lines 11-12 left out
";
    assert_eq!(read("a.py", python, "wanted"), expected);

    let java = "class Z {}\nclass A {\n\tint y;\n\tvoid wanted() {}\n\tint z;\n}\nclass B {}\n";
    let expected = "\
// … line 1 left out
class A {
\t// … line 3 left out
\tvoid wanted() {}
\t// … line 5 left out
}
// … line 7 left out
";
    assert_eq!(read("A.java", java, "wanted"), expected);
}

fn signatures_of(path: &str, text: &str) -> String {
    packed(path, text, &Request { detail: Detail::Signatures, ..Request::default() }).concat()
}

#[test]
fn an_awaited_import_is_shown_only_in_the_function_that_awaits_it() {
    let body = "{\n    const { a } = await import('a')\n    return a(1000000, 2000000, 3000000, 4000000)\n  }";
    for inner in [format!("return run(async () => {body})"), format!("async function g() {body}")] {
        let text = format!("function f() {{\n  {inner}\n}}\n");
        assert_eq!(signatures_of("a.js", &text), "function f() { /* … */ }\n");
    }
    for own in [format!("async function f() {body}\n"), format!("const f = async () => {body}\n")] {
        assert!(signatures_of("a.js", &own).contains("await import('a')"));
    }
    let in_closure = format!("function f() {{\n  return run(async () => {body})\n}}\n");
    assert!(!read("a.js", &in_closure, "a.js:4").contains("await"));
}

#[test]
fn a_folded_function_keeps_its_directive() {
    let text = "async function save(form) {\n  'use server';\n  await store(form.get('name'), form.get('mail'));\n}\n";
    assert_eq!(signatures_of("a.js", text), "async function save(form) {\n  'use server';\n  /* … */ }\n");
}

#[test]
fn a_signature_is_shortened_after_its_name_and_not_after_a_word_that_holds_it() {
    let parameters = "first string, second int, third []byte, fourth map[string]int, ".repeat(6);
    let tree = Tree::new("//- go.mod\nmodule m\n//- b.go\npackage a\n\nfunc Start(l *Loader) { Loader.Load(l) }\n");
    tree.write("a.go", format!("package a\n\ntype Loader struct{{}}\n\nfunc (r *Loader) Load({parameters}) {{}}\n"));
    let pack = tree.stdout(&["pack", "--stdout", "--max-tools", "1", "--max-tokens", "400"]);
    assert!(pack.contains("`func (r *Loader) Load(…)`"), "{pack}");
}

#[test]
fn a_parameter_of_a_scala_class_is_shown_in_the_whole_header() {
    let header = "case class Cart(\n    owner: String,\n    total: Int,\n    note: String\n) extends Base {\n";
    let shown = read("a.scala", &format!("{header}  def save = 1\n}}\n"), "Cart.total");
    assert!(shown.starts_with(header) && !shown.contains("save"), "{shown}");
}

#[test]
fn a_folded_scala_constructor_still_starts_with_a_call_of_another() {
    let text = "class Cart(owner: String) {\n  def this() = {\n    this(\"nobody\")\n    announce(owner)\n  }\n}\n";
    let shown = packed("a.scala", text, &Request { detail: Detail::Signatures, ..Request::default() });
    assert_eq!(shown, ["class Cart(owner: String) {\n  def this() = { this(/* … */) }\n}\n"]);
}
