//! `--focus`, `--detail signatures` and `--keep-ratio`.

use super::{SHOP, check};
use crate::support::Tree;

#[test]
fn a_focus_is_the_target_with_its_users_and_what_it_uses() {
    let pack = Tree::new(SHOP).stdout(&["pack", "--stdout", "--focus", "total"]);
    let present = [
        "before_tax = sum",
        "class Cart:",
        "line.postage",
        "with_tax = amount",
        "assert money.total",
        "from .money import total",
        "codebale read",
    ];
    check(&pack, &present, &["UNRELATED", "import json"]);
}

#[test]
fn a_target_can_be_named_in_several_ways() {
    let tree = Tree::new(SHOP);
    for name in [
        "Cart.price",
        "shop.cart.Cart.price",
        "shop/cart.py::price",
        "price()",
        "cart.py",
        "./shop/cart.py",
        "shop/",
        "shop.cart",
    ] {
        check(&tree.stdout(&["pack", "--stdout", "--focus", name]), &["line.postage"], &[]);
    }
    let run = tree.run(&["pack", "--focus", "totl"]);
    assert!(run.status == 2 && run.stderr.contains("did you mean total"), "{}", run.stderr);
}

#[test]
fn an_empty_file_can_be_the_focus() {
    check(
        &Tree::new("//- a.py\n//- b.py\nx = 1\n").stdout(&["pack", "--stdout", "--focus", "a.py"]),
        &["a.py (empty)"],
        &["x = 1"],
    );
}

#[test]
fn a_user_that_does_not_fit_still_shows_its_name_and_its_call() {
    let tree = Tree::new(SHOP);
    tree.write(
        "shop/big.py",
        format!(
            "from .money import total\ndef report(orders):\n{0}    print(total(orders))\n{0}",
            "    log('a step of the report')\n".repeat(200)
        ),
    );
    let pack = tree.stdout(&["pack", "--stdout", "--focus", "total", "--budget", "800"]);
    check(&pack, &["203 in report: print(total(orders))", "before_tax = sum"], &["a step of"]);
}

#[test]
fn a_call_on_something_imported_from_outside_is_no_method_of_ours() {
    let tree = Tree::new(
        "//- a.py\nimport os\nfrom b import Store\ndef f():\n    return os.environ.get('X')\n//- b.py\nclass Store:\n    def get(self): return 'UNRELATED'\n",
    );
    check(&tree.stdout(&["pack", "--stdout", "--focus", "f"]), &["os.environ"], &["UNRELATED"]);
}

#[test]
fn signatures_keep_every_definition_import_and_first_doc_line() {
    let tree = Tree::new(SHOP);
    tree.write("late.py", "TABLE = {\n    'a': 1,\n    'b': 2,\n}\n\ndef f():\n    from shop import Cart\n    return Cart().price() + 1000000\n");
    insta::assert_snapshot!(tree.stdout(&["pack", "--stdout", "--detail", "signatures", "--exclude", "tests"]));
}

#[test]
fn a_ratio_folds_the_least_used_bodies_first_and_says_what_it_cannot_meet() {
    let tree = Tree::new("//- main.py\nfrom lib import used\nused()\n");
    let body = |word: &str| format!("    print('a line of the {word} function')\n").repeat(40);
    tree.write("lib.py", format!("def idle():\n{}\ndef used():\n{}", body("idle"), body("used")));
    check(
        &tree.stdout(&["pack", "--stdout", "--keep-ratio", "0.7"]),
        &["def idle():\n    ...", "of the used function"],
        &["of the idle"],
    );
    let run = tree.run(&["pack", "--stdout", "--keep-ratio", "0.01"]);
    check(&(run.stdout + &run.stderr), &["def idle", "def used", "the smallest ratio is 0."], &["a line of"]);
    assert_eq!(tree.run(&["pack", "--keep-ratio", "60"]).status, 2);
}

#[test]
fn a_folded_body_declares_no_name_twice() {
    let text = "function f() {\n  const a = require('./b');\n  if (a) {\n    const a = require('./c');\n    a.run(1000);\n  }\n}\n";
    let pack = Tree::new(&format!("//- a.js\n{text}")).stdout(&["pack", "--stdout", "--detail", "signatures"]);
    assert_eq!(pack.matches("const a").count(), 1, "{pack}");
}

#[test]
fn a_definition_comes_with_the_group_or_the_condition_that_it_stands_in() {
    let tree = Tree::new("//- kind.go\npackage kind\n\nconst (\n\tSeal = iota\n\tWalrus\n)\n\nfunc Unrelated() {}\n");
    let errors: String = (0..30).map(|n| format!("\tErr{n} = errors.New(\"failure number {n}\")\n")).collect();
    tree.write("errors.go", format!("package kind\n\nvar (\n{errors})\n"));
    let settings: String = (0..40).map(|n| format!("    SETTING_{n} = 'value {n}'\n")).collect();
    tree.write("settings.py", format!("if PRODUCTION:\n{settings}else:\n{settings}    BACKEND = 'memory'\n"));
    let focus = |name| tree.stdout(&["pack", "--stdout", "--focus", name]);

    check(&focus("Walrus"), &["const (\n\tSeal = iota\n\tWalrus\n)\n"], &["Unrelated"]);
    check(&focus("Err15"), &["var (\n", "\tErr15 = ", "left out\n)\n"], &["Err3 "]);
    check(&focus("BACKEND"), &["if PRODUCTION:\n", "else:\n", "    BACKEND = 'memory'"], &["SETTING_20"]);
}

#[test]
fn a_module_goes_before_a_local_function_and_a_member_can_be_named_through_an_heir() {
    let tree = Tree::new(
        "//- pkg/app.py
class Model:
    def save(self): return 'saved'
class Post(Model): ...
//- pkg/cli.py
def main():
    def app(): pass
",
    );
    check(&tree.stdout(&["read", "pkg.app"]), &["class Post"], &["def app"]);
    check(&tree.stdout(&["read", "Post.save"]), &["'saved'"], &["class Post"]);
}

#[test]
fn a_later_include_is_not_repeated_and_an_expression_is_not_folded_as_a_block() {
    let tree = Tree::new("//- a.kt\nfun escape(text: String) =\n    text.replace(\"&\", \"&amp;\").trim()\n");
    let filler: String = (0..20).map(|n| format!("int other{n}(void) {{ return {n}; }}\n")).collect();
    tree.write("a.c", format!("#include <stdio.h>\nint target(void) {{ return 1; }}\n{filler}#include <neon.h>\n"));
    check(&tree.stdout(&["pack", "--stdout", "--focus", "target"]), &["stdio.h"], &["neon.h"]);
    check(&tree.stdout(&["pack", "--stdout", "--detail", "signatures"]), &["String) = omitted"], &[]);
}
