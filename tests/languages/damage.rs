//! Syntax that a parser lacks costs at most the definition that holds it.

use codebale::{Defined, Kind, LANGUAGES, Probe, definitions};
use proptest::prelude::*;

use super::samples::sample;
use crate::support::{Tree, seeded};

/// A line of words, operators, brackets and quotes in no order. It opens no comment, which would be good syntax.
fn nonsense() -> impl Strategy<Value = String> {
    let pieces = [
        "(", ")", "[", "]", "{", "}", "<", ">", "\"", "'", "`", "\"\"\"", "@@", "$$", "=>", "::", ";", ",", "?", "=",
        "§", "wibble", "if", "else", "do", "42",
    ];
    prop::collection::vec(prop::sample::select(pieces.to_vec()), 1..7).prop_map(|pieces| pieces.join(" "))
}

fn indent_of(line: &str) -> &str {
    &line[..line.len() - line.trim_start().len()]
}

/// The lines, counted from 1, above which a new line would be in the body of a definition: the statements after its
/// signature that are indented further than its name.
fn lines_in_body(text: &str, definition: &Defined) -> Vec<u32> {
    let lines: Vec<&str> = text.lines().collect();
    let line = |number: u32| lines[number as usize - 1];
    let mut first = definition.name_line + 1;
    while line(first - 1).ends_with(['(', ',']) || line(first - 1).contains(",  #") {
        first += 1;
    }
    let depth = indent_of(line(definition.name_line)).len();
    let is_statement = |line: &str| indent_of(line).len() > depth && !line.trim_start().starts_with(['}', ')']);
    (first..=definition.lines[1]).filter(|&number| is_statement(line(number))).collect()
}

/// Each place for nonsense in a sample, with the definition that would hold it. A language without functions has it in
/// whatever has no members.
fn places(text: &str, found: &[Defined]) -> Vec<(usize, u32)> {
    let has_functions =
        found.iter().any(|function| function.kind == Kind::Function && !lines_in_body(text, function).is_empty());
    let mut places = Vec::new();
    for (position, holder) in found.iter().enumerate() {
        if has_functions && holder.kind != Kind::Function {
            continue;
        }
        for line in lines_in_body(text, holder) {
            let is_in_member =
                found[position + 1..].iter().any(|inner| inner.lines[0] < line && line <= inner.lines[1]);
            if !is_in_member {
                places.push((position, line));
            }
        }
    }
    places
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn nonsense_in_one_function_costs_no_other_definition(nonsense in nonsense(), place: prop::sample::Index) {
        for language in LANGUAGES {
            let (name, text) = sample(language);
            let before = definitions(&name, &text);
            let places = places(&text, &before);
            if places.is_empty() {
                continue;
            }
            let &(holder, number) = place.get(&places);
            let mut lines: Vec<String> = text.lines().map(str::to_owned).collect();
            let new_line = format!("{}{nonsense}", indent_of(&lines[number as usize - 1]));
            lines.insert(number as usize - 1, new_line);
            let damaged = lines.join("\n") + "\n";

            // Some nonsense is good syntax, as a word too many is in a shell script.
            if Probe::parse(language, &damaged).unwrap().errors() == 0 {
                continue;
            }
            let after = definitions(&name, &damaged);
            for (position, expected) in before.iter().enumerate() {
                let name_line = expected.name_line + u32::from(expected.name_line >= number);
                let is_same = |found: &Defined| found.name_line == name_line && found.qualified_name == expected.qualified_name;
                prop_assert!(position == holder || after.iter().any(is_same), "no {} in\n{damaged}", expected.qualified_name);
            }
        }
    }
}

#[track_caller]
fn check(path: &str, text: &str, expected: &str) {
    let found = definitions(path, text).into_iter().filter(|found| found.kind != Kind::Variable);
    let found: Vec<_> =
        found.map(|found| format!("{}:{}-{}", found.qualified_name, found.lines[0], found.lines[1])).collect();
    assert_eq!(found.join(" "), expected);
}

#[test]
fn a_modifier_that_the_parser_lacks_costs_nothing() {
    let text = "export module shapes;\n\nexport class Ring {\npublic:\n  int width() const {\n    return 1;\n  }\n};\n";
    check("a.cppm", text, "Ring:3-8 Ring.width:5-7");
}

#[test]
fn macros_in_a_signature_cost_nothing() {
    let text = "namespace a {\ntemplate <class T, ONLY_IF(T::ok)>\nAPI PURE auto f(T t) NO_THROW -> int {\n  return 1;\n}\n\
                DECLARE(b)\n\nstruct S {\n  API S() NO_THROW;\n  void g() OVERRIDE FINAL {}\n};\n}\n";
    check("a.cc", text, "a:1-12 a.f:2-5 a.S:8-11 a.S.S:9-9 a.S.g:10-10");
}

#[test]
fn kotlin_types_on_one_line_and_new_strings_cost_nothing() {
    let text = "class A { val a = 1 }\nobject B { fun b() = 1 }\nclass C {\n  @Cron($$\"${a}\")\n  fun c() {\n    d()\n  }\n}\n";
    check("a.kt", text, "A:1-1 B:2-2 B.b:2-2 C:3-8 C.c:4-7");
}

#[test]
fn nonsense_at_the_left_margin_costs_no_other_method() {
    let java = "class A {\n  void a() {\n) ( \" {\n    b();\n  }\n  void b() {\n  }\n}\n";
    check("A.java", java, "A:1-8 A.a:2-5 A.b:6-7");
    let python = "class A:\n    def a(self):\n        b()\n) ( \" {\n        b()\n    def b(self):\n        pass\n";
    check("a.py", python, "A:1-7 A.a:2-5 A.b:6-7");
    let ruby = "class A\n  def a\n) ( \" {\n    b\n  end\n  def b\n    1\n  end\nend\n";
    check("a.rb", ruby, "A:1-9 A.a:2-5 A.b:6-8");
}

#[test]
fn a_function_without_a_closing_bracket_keeps_its_last_line() {
    check("a.py", "def a():\n    b()\n    ((( [[[\ndef b():\n    pass\n", "a:1-3 b:4-5");
}

#[test]
fn a_name_in_damaged_code_is_a_possible_use() {
    let tree =
        Tree::new("//- a.rs\nfn save() {}\n\nfn a() {\n    ) \" { save() // save\n}\n\nfn b() {\n    save();\n}\n");
    let uses: serde_json::Value = serde_json::from_str(&tree.stdout(&["uses", "save", "--json"])).unwrap();
    let uses = uses["uses"].as_array().unwrap().iter();
    let found: Vec<_> = uses.map(|site| format!("{} {} {}", site["line"], site["in"], site["certainty"])).collect();
    assert_eq!(found, [r#"8 "b" "certain""#, r#"4 "a" "possible""#]);
}

#[test]
fn only_code_that_may_hide_a_definition_is_in_doubt() {
    let tree = Tree::new(
        "//- clean.go\npackage a\n//- inside.go\npackage a\n\nfunc a() {\n\t) ) ( ( {\n}\n\
         //- outside.go\npackage a\n\nfunc ) ) b ( ( ] ]\n\nfunc c() {}\n",
    );
    let run = tree.run(&["pack"]);
    let in_doubt = tree.manifest("codebale-out").in_doubt;
    assert_eq!(serde_json::to_string(&in_doubt).unwrap(), r#"[{"path":"outside.go","lines":[[3,3]]}]"#);
    assert!(run.stderr.contains("definitions in it may be missed: outside.go:3\n"), "{}", run.stderr);
}

#[test]
fn a_file_with_more_faults_than_can_be_repaired_is_packed_and_in_doubt() {
    let tree = Tree::new("");
    tree.write("a.java", "class A { void a( b c d e f g h { ] }\n".repeat(2_000));
    tree.stdout(&["pack"]);
    assert_eq!(tree.manifest("codebale-out").in_doubt[0].path, "a.java");
}
