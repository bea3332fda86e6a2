//! YAML, JSON and TOML, which are cut between their keys.

use codebale::{Limits, Request, definitions};

use super::packed;
use crate::support::Tree;

#[track_caller]
fn check(path: &str, text: &str, expected: &str) {
    let found = definitions(path, text);
    assert!(found.iter().all(|key| !key.is_tool));
    let found: Vec<_> =
        found.iter().map(|key| format!("{}:{}-{}", key.qualified_name, key.lines[0], key.lines[1])).collect();
    assert_eq!(found.join(" "), expected);
}

const ANIMALS: [&str; 8] = ["cats", "dogs", "newts", "owls", "pigs", "rats", "seals", "yaks"];

fn open_api_in_yaml() -> String {
    let mut text = "openapi: 3.0.0\npaths:\n".to_owned();
    for animal in ANIMALS {
        text += &format!("  /{animal}/{{id}}:\n");
        for method in ["get", "delete"] {
            text += &format!("    {method}:\n      responses:\n");
            for status in 400..406 {
                text += &format!("        '{status}':\n          description: It did not work\n");
            }
        }
    }
    text
}

#[test]
fn yaml_has_a_section_for_each_key_of_several_lines() {
    let text = "\
# The service.
web: &web
  image: nginx
  command: |
    echo:
      no key
  steps:
  - name: Build
    run: make
  - other
\"a: b\": # Quoted.
  note: a text
    that: goes on
---
web:
  port: 80
";
    let expected = "web:1-10 web.command:4-6 web.steps:7-10 web.steps.Build:8-9 a: b:11-13 a: b.note:12-13 web:15-16";
    check("a.yml", text, expected);
}

#[test]
fn a_template_s_own_lines_close_no_key() {
    let text = "spec:\n  ports:\n{{- if .Values.web }}\n    web: {{ .Values.port }}\n{{- end }}\n  type: a\nkind: b\n";
    check("service.yaml", text, "spec:1-6 spec.ports:2-4");
}

#[test]
fn json_may_have_comments_trailing_commas_and_stray_quotes() {
    let text = r#"{
  // The "options {
  "options": {
    "brace": "}\"}", /* }
    ] */
    paths:
    [
      "broken,
    ],
  },
  "list": [{
    "a": 1
  }, {
    "b": 2
  }],
  "last": {
    "c": 3
"#;
    check("a.jsonc", text, "options:2-10 options.paths:5-9 list:11-15 last:16-17");
}

#[test]
fn toml_has_a_section_for_each_table() {
    let text = r#"name = "a"

# The linter.
[tool.ruff]
select = [
    ["nested"],
]
text = """
[no.table]
"""
broken = [

[[bin]]
name = "b"
[hosts."example.com"] # Quoted.
port = 80
"#;
    check("a.toml", text, "tool.ruff:3-11 tool.ruff.select:5-7 tool.ruff.text:8-10 bin:13-14 hosts.example.com:15-16");
}

#[test]
fn each_part_of_a_split_file_shows_the_keys_above_it() {
    let request = Request { limits: Limits { tokens: 260, tools: 1 }, ..Request::default() };
    let parts = packed("api.yaml", &open_api_in_yaml(), &request);
    assert!(parts.len() > ANIMALS.len());
    for part in parts.iter().filter(|part| part.contains("description")) {
        let lines = part.lines().filter(|line| !line.starts_with(['…', 'o']));
        let indents: Vec<usize> = lines.map(|line| line.len() - line.trim_start().len()).collect();
        assert_eq!(indents[..6], [0, 2, 4, 6, 8, 10], "{part}");
    }
}

#[test]
fn a_part_of_json_closes_the_keys_that_it_shows() {
    let tree = Tree::new("//- a.json\n{\n  \"a\": {\n    \"b\": [\n      1,\n      2\n    ],\n    \"c\": 3\n  }\n}\n");
    let shown = tree.stdout(&["read", "a.json:5"]);
    let code: Vec<&str> = shown.lines().filter(|line| line.starts_with(' ')).map(str::trim).collect();
    assert_eq!(code, ["\"a\": {", "\"b\": [", "2", "],", "}"]);
}

#[test]
fn one_path_of_an_api_is_read_found_and_packed() {
    let tree = Tree::new("");
    tree.write("api.yaml", open_api_in_yaml());
    let read = tree.stdout(&["read", "/owls/{id}.delete"]);
    assert!(read.contains("paths:\n") && read.contains("  /owls/{id}:\n") && !read.contains("get:"), "{read}");
    assert!(tree.stdout(&["search", "owls"]).starts_with("api.yaml:90-118 paths./owls/{id}\n"));

    let pack = tree.stdout(&["pack", "--query", "delete owls", "--budget", "450", "--stdout"]);
    assert!(pack.contains("paths:\n") && pack.contains("  /owls/{id}:\n") && !pack.contains("/pigs"), "{pack}");
    assert!(!tree.stdout(&["map"]).contains("owls"));
}

#[test]
fn a_key_hides_no_folder_and_no_code() {
    let tree =
        Tree::new("//- ci.yml\ndocs:\n  a: 1\nbuild:\n  b: 2\n//- docs/a.md\nWords.\n//- a.py\ndef build(): pass\n");
    assert!(tree.stdout(&["read", "docs"]).contains("Words."));
    assert!(!tree.stdout(&["read", "build"]).contains("b: 2"));
    assert!(tree.stdout(&["read", "ci.yml::build"]).contains("b: 2"));
}
