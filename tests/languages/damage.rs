//! Syntax that a parser lacks costs at most the definition that holds it.

use codebale::{Defined, Kind, LANGUAGES, Language, Probe, definitions};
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

#[derive(Clone, Copy)]
struct Place {
    /// The position of the definition that would hold the nonsense.
    holder: usize,
    line: u32,
}

/// Each place for nonsense in a sample. A language without functions has it in whatever has no members.
fn places(text: &str, found: &[Defined]) -> Vec<Place> {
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
                places.push(Place { holder: position, line });
            }
        }
    }
    places
}

/// A language's sample with a line of nonsense in one of its definitions.
struct Damaged {
    text: String,
    has_errors: bool,
    /// The other definitions that are no longer found, at their lines and under their names.
    lost: Vec<String>,
}

fn damage(language: &Language, before: &[Defined], place: Place, nonsense: &str) -> Damaged {
    let (name, text) = sample(language);
    let mut lines: Vec<String> = text.lines().map(str::to_owned).collect();
    let position = place.line as usize - 1;
    lines.insert(position, format!("{}{nonsense}", indent_of(&lines[position])));
    let text = lines.join("\n") + "\n";

    let after = definitions(&name, &text);
    let mut lost = Vec::new();
    for (position, expected) in before.iter().enumerate() {
        let name_line = expected.name_line + u32::from(expected.name_line >= place.line);
        let is_found =
            after.iter().any(|found| found.name_line == name_line && found.qualified_name == expected.qualified_name);
        if position != place.holder && !is_found {
            lost.push(expected.qualified_name.clone());
        }
    }
    Damaged { has_errors: Probe::parse(language, &text).unwrap().errors() > 0, text, lost }
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn nonsense_in_one_function_costs_no_other_definition(nonsense in nonsense(), place: prop::sample::Index) {
        for language in LANGUAGES {
            let (name, text) = sample(language);
            let before = definitions(&name, &text);
            let damaged = damage(language, &before, *place.get(&places(&text, &before)), &nonsense);
            // Some nonsense is good syntax, as a word too many is in a shell script.
            prop_assert!(!damaged.has_errors || damaged.lost.is_empty(), "no {:?} in\n{}", damaged.lost, damaged.text);
        }
    }
}

/// This keeps the seeded test from passing because a sample has no function, or because its parser sees no error.
#[test]
fn each_language_with_function_bodies_is_tried_with_an_error_in_one() {
    for language in LANGUAGES {
        if ["css", "graphql", "hcl", "protobuf"].contains(&language.id) {
            continue;
        }
        let (name, text) = sample(language);
        let before = definitions(&name, &text);
        let place = places(&text, &before)[0];
        assert_eq!(before[place.holder].kind, Kind::Function, "{name}");
        let damaged = damage(language, &before, place, "{ ( ( \"");
        assert!(damaged.has_errors && damaged.lost.is_empty(), "no {:?} in\n{}", damaged.lost, damaged.text);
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
fn scala_without_braces_keeps_its_blocks() {
    let text = "object A:\n  def a =\n    val b = 1\n    \" < § `\n    b\n\n  def c(d: Int): Int =\n    d\n";
    check("a.scala", text, "A:1-8 A.a:2-5 A.c:7-8");
}

#[test]
fn a_colon_before_supertypes_opens_no_block() {
    let text = "class A:\n    B,\n    C\n{\n    func a() {\n        } = ; } ?\n        b()\n    }\n\n    func b() {\n    }\n}\n";
    check("a.swift", text, "A:1-12 A.a:5-8 A.b:10-11");
}

#[test]
fn an_odd_quote_does_not_turn_later_strings_into_code() {
    let text = "defmodule A do\n  def a do\n    if ' \"\n    1\n  end\n\n  @doc \"\"\"\n  Gives b, and then c.\n  \"\"\"\n  \
                def b(c), do: \"b #{c}.\"\nend\n";
    check("a.ex", text, "A:1-11 A.a:2-5 A.b:7-10");
}

#[test]
fn a_function_that_no_small_change_repairs_costs_no_other() {
    let text = "defmodule A do\n  def a do\n    case b(\n           c: 1,\n           d: 2\n         ) do\n      1 ->\n        \
                e(\n          (\n          2\n        )\n    end\n  end\n\n  def b do\n    1\n  end\nend\n";
    check("a.ex", text, "A:1-18 A.a:2-13 A.b:15-17");
}

#[test]
fn nonsense_that_is_level_with_an_end_does_not_take_it() {
    let text = "class A\n  def a\n    if b\n      c\n    [ § `\n    end\n  end\n\n  def b\n    1\n  end\nend\n";
    check("a.rb", text, "A:1-12 A.a:2-7 A.b:9-11");
}

#[test]
fn an_error_at_which_the_parser_never_ends_costs_no_other_definition() {
    let first = "fun a() {\n    if (b) return false\n    if (c) return false\n    ]\n    e.f.g(2.0)\n}\n";
    let text = format!("{first}\nfun b() {{\n{}}}\n", "    c.d.e(f)\n".repeat(40));
    assert!(Probe::parse(Language::of("a.kt", "").unwrap(), &text).is_none());
    check("a.kt", &text, "a:1-6 b:8-49");
}

#[test]
fn a_backing_field_in_kotlin_is_no_error() {
    let tree = Tree::new(
        "//- a.kt\nclass A {\n    val items: List<Int>\n        field = mutableListOf<Int>()\n\n    fun b() {}\n}\n",
    );
    tree.stdout(&["pack"]);
    assert!(tree.manifest("codebale-out").in_doubt.is_empty());
    check("a.kt", &tree.read("a.kt"), "A:1-6 A.b:5-5");
}

/// After these errors, Kotlin's scanner passes over the rest of the file in tokens that the tree does not show.
#[test]
fn text_that_the_parser_passes_over_unseen_is_read_again() {
    let text = r#"class A(
) : Page() {

    class Model(
    ) : Base() {

        val state: Flow<Model.State>
            wibble = Flow<Model.State>(State())

        fun load() {
            rows.map { (a, b) ->
                show(a, b) {
                    "Row $a has ${b!!.size}"
                }
            }
        }

    }
}
class B(
) : Page() {

    class Model(
    ) : Base() {

        val state: Flow<Model.State>
            wibble = Flow<Model.State>(State())


    }
}
class C(
) : Page() {

    class Model(
    ) : Base() {

        fun c(id: Long) {
        }

    }
}
fun last() {}
"#;
    let names: Vec<String> = definitions("a.kt", text).into_iter().map(|found| found.qualified_name).collect();
    assert!(names.ends_with(&["C.Model.c".to_owned(), "last".to_owned()]), "{names:?}");
}

#[test]
fn a_probe_returns_from_a_text_that_ends_in_an_annotation() {
    let kotlin = Language::of("a.kt", "").unwrap();
    assert!(Probe::parse(kotlin, "class A\n@B").unwrap().errors() > 0);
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

#[test]
fn variances_overloads_and_an_arrow_at_the_end_of_a_line_leave_nothing_in_doubt() {
    let tree = Tree::new(
        "//- a.ts
export interface Both<in out A, in out B, out C> {}
export const map: {
  <In>(self: In): Both<In>
  <Out>(self: Out, other: Out): Both<Out>
} = make()
export const curried = (
  first: number
) =>
<A>(second: A) =>
  first
function broken() {
  ) ) ( (
}
",
    );
    tree.stdout(&["pack"]);
    assert!(tree.manifest("codebale-out").in_doubt.is_empty());
}
