//! What the parts of a split file repeat.

use codebale::{Language, Limits, Probe, Request};

use super::packed;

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
