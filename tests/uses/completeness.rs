//! On random programs, every line that calls a method is listed for it, unless it surely calls another.

use std::collections::BTreeSet;

use codebale::{Certainty, Index};
use proptest::prelude::*;

use crate::support::{Tree, seeded};

const TYPES: [&str; 3] = ["Cart", "Draft", "Order"];

/// How a language writes a program. `$T` stands for a type, `$N` for a number and `$E` for an expression.
struct Dialect {
    path: &'static str,
    start: &'static str,
    /// A type with the method `save`, a method `toCart` and so on for each type, and a function that makes it.
    class: &'static str,
    conversion: &'static str,
    class_end: &'static str,
    /// Expressions of the type `$T`, the last of which gives no clue to that.
    values: [&'static str; 3],
    /// Functions whose second line calls `save` on the expression.
    callers: [&'static str; 3],
}

const DIALECTS: [Dialect; 8] = [
    Dialect {
        path: "a.py",
        start: "",
        class: "def make$T() -> '$T': ...\nclass $T:\n    def save(self): ...\n",
        conversion: "    def to$T(self) -> '$T': ...\n",
        class_end: "",
        values: ["$T()", "make$T()", "unknown()"],
        callers: [
            "def f$N():\n    $E.save()\n",
            "def f$N():\n    x = $E; x.save()\n",
            "def f$N():\n    [x.save() for x in [$E]]\n",
        ],
    },
    Dialect {
        path: "a.ts",
        start: "",
        class: "function make$T(): $T {}\nclass $T {\n  save() {}\n",
        conversion: "  to$T(): $T {}\n",
        class_end: "}\n",
        values: ["new $T()", "make$T()", "unknown()"],
        callers: [
            "function f$N() {\n  $E?.save(); }\n",
            "function f$N() {\n  const x = $E; x.save(); }\n",
            "function f$N() {\n  [$E].forEach(x => x.save()); }\n",
        ],
    },
    Dialect {
        path: "a.go",
        start: "package a\n",
        class: "func make$T() *$T {}\ntype $T struct{}\nfunc (x $T) save() {}\n",
        conversion: "func (x $O) to$T() $T {}\n",
        class_end: "",
        values: ["new($T)", "make$T()", "unknown()"],
        callers: [
            "func f$N() {\n\t$E.save() }\n",
            "func f$N() {\n\tx := $E; x.save() }\n",
            "func f$N() {\n\tvar x = $E; go func() { x.save() }() }\n",
        ],
    },
    Dialect {
        path: "A.java",
        start: "",
        class: "class $T {\n  static $T make() {}\n  void save() {}\n",
        conversion: "  $T to$T() {}\n",
        class_end: "}\n",
        values: ["new $T()", "$T.make()", "unknown()"],
        callers: [
            "class F$N { void f() {\n  $E.save(); } }\n",
            "class F$N { void f() {\n  var x = $E; x.save(); } }\n",
            "class F$N { void f() {\n  List.of($E).forEach(x -> x.save()); } }\n",
        ],
    },
    Dialect {
        path: "a.dart",
        start: "",
        class: "class $T {\n  $T.make();\n  void save() {}\n",
        conversion: "  $T to$T() => other;\n",
        class_end: "}\n",
        values: ["$T()", "$T.make()", "unknown()"],
        callers: [
            "f$N() {\n  $E.save(); }\n",
            "f$N() {\n  final x = $E; x.save(); }\n",
            "f$N() {\n  [$E].forEach((x) => x.save()); }\n",
        ],
    },
    Dialect {
        path: "a.lua",
        start: "",
        class: "$T = {}\nfunction $T.make() return setmetatable({}, $T) end\nfunction $T:save() end\n",
        conversion: "function $O.to$T() return $T.make() end\n",
        class_end: "",
        values: ["$T:new()", "$T.make()", "unknown()"],
        callers: [
            "function f$N()\n  $E:save() end\n",
            "function f$N()\n  local x = $E; x:save() end\n",
            "function f$N()\n  for _, x in ipairs({ $E }) do x:save() end end\n",
        ],
    },
    Dialect {
        path: "a.scala",
        start: "",
        class: "object $T { def make: $T = ??? }\nclass $T {\n  def save(): Unit = ()\n",
        conversion: "  def to$T(): $T = ???\n",
        class_end: "}\n",
        values: ["$T()", "$T.make", "unknown()"],
        callers: [
            "def f$N = {\n  $E.save() }\n",
            "def f$N = {\n  val x = $E; x.save() }\n",
            "def f$N = {\n  List($E).map(_.save()) }\n",
        ],
    },
    Dialect {
        path: "a.rs",
        start: "",
        class: "struct $T;\nimpl $T {\n  fn new() -> Self {}\n  fn save(&self) {}\n",
        conversion: "  fn to$T(&self) -> $T {}\n",
        class_end: "}\n",
        values: ["$T::new()", "Box::new($T)", "unknown()"],
        callers: [
            "fn f$N() {\n  assert!($E.save()); }\n",
            "fn f$N() {\n  let x = $E; x.save(); }\n",
            "fn f$N() {\n  Some($E).map(|x| x.save()); }\n",
        ],
    },
];

/// A call of `save` on a value that has been converted from type to type.
#[derive(Clone, Debug)]
struct Call {
    value: usize,
    caller: usize,
    types: Vec<usize>,
}

fn call() -> impl Strategy<Value = Call> {
    let types = prop::collection::vec(0..TYPES.len(), 1..5);
    (0..3usize, 0..3usize, types).prop_map(|(value, caller, types)| Call { value, caller, types })
}

/// The program, and the line of each call.
fn program(dialect: &Dialect, calls: &[Call]) -> (String, Vec<u32>) {
    let mut text = dialect.start.to_owned();
    for owner in TYPES {
        text += &dialect.class.replace("$T", owner);
        text.extend(TYPES.map(|result| dialect.conversion.replace("$O", owner).replace("$T", result)));
        text += dialect.class_end;
    }
    let mut lines = Vec::new();
    for (number, call) in calls.iter().enumerate() {
        let mut expression = dialect.values[call.value].replace("$T", TYPES[call.types[0]]);
        expression.extend(call.types[1..].iter().map(|&next| format!(".to{}()", TYPES[next])));
        lines.push(text.lines().count() as u32 + 2);
        text += &dialect.callers[call.caller].replace("$N", &number.to_string()).replace("$E", &expression);
    }
    (text, lines)
}

proptest! {
    #![proptest_config(seeded(8))]

    #[test]
    fn a_call_is_listed_for_its_method_and_is_certain_for_no_other(calls in prop::collection::vec(call(), 1..30)) {
        for dialect in &DIALECTS {
            let (text, lines) = program(dialect, &calls);
            let tree = Tree::new(&format!("//- {}\n{text}", dialect.path));
            let index = Index::of(&tree.root).unwrap();
            for (position, name) in TYPES.iter().enumerate() {
                let uses = index.uses(&format!("{name}.save")).unwrap().uses;
                let listed: BTreeSet<u32> = uses.iter().map(|found| found.line).collect();
                let sure: BTreeSet<u32> = uses.iter().filter(|found| found.certainty != Certainty::Possible).map(|found| found.line).collect();
                for (call, line) in calls.iter().zip(&lines) {
                    let is_true = call.types.last() == Some(&position);
                    prop_assert!(!is_true || listed.contains(line), "{name}.save lacks line {line} of\n{text}");
                    prop_assert!(is_true || !sure.contains(line), "{name}.save has line {line} of\n{text}");
                }
            }
        }
    }
}
