//! What a pack hid from the model survives an edit.

use super::{SECRET, apply, check, check_edit, check_refused, edit, editor, warnings};
use crate::support::Tree;

const MARK: &str = "[REDACTED:password]";

#[test]
fn a_dropped_comment_stays_where_it_was() {
    let before = "def f(x):\n    y = x + 1\n    # print(compute(y))\n    return y\n";
    let old = "    y = x + 1\n    return y\n";
    for (new, after) in [
        ("    y = x + 2\n    return -y\n", "    y = x + 2\n    # print(compute(y))\n    return -y\n"),
        ("    y = x + 1\n    g()\n    return y\n", "    y = x + 1\n    g()\n    # print(compute(y))\n    return y\n"),
        ("    a()\n    b()\n    return y + 1\n", "    a()\n    b()\n    # print(compute(y))\n    return y + 1\n"),
    ] {
        check_edit("a.py", before, old, new, &format!("def f(x):\n{after}"));
    }
    let in_string = edit("a.py", old, &format!("    '''\n{old}    '''\n"));
    check_refused(&format!("//- a.py\n{before}"), &in_string, "would break it");
}

#[test]
fn so_does_one_beside_code() {
    let typed = "x: int = 1  # type: int\n";
    check_edit("a.py", typed, "x: int = 1\n", "x: int = 2\n", "x: int = 2  # type: int\n");
    let call = "//- a.rs\nfn f() {\n    g(/* first */ 1, 2); // Why.\n    h();\n}\n";
    check(call, &edit("a.rs", "    g( 1, 2);\n", "    g( 1, 3);\n"), &call.replace('2', "3"));
    check("//- a.py\na()\nb()  # Why.\n", &edit("a.py", "a()\nb()\n", "a()\n"), "//- a.py\na()\n# Why.\n");
}

#[test]
fn a_place_that_looked_the_same_in_the_pack_counts_as_another() {
    let before = "//- a.py\ndef f():\n    a()\n    b()\n\n\ndef g():\n    a()\n    # print(compute(y))\n    b()\n";
    check_refused(before, &edit("a.py", "    a()\n    b()\n", "    c()\n"), "2 places");
}

#[test]
fn a_redacted_value_is_put_back() {
    let line = |value: &str, port: u8| format!("db = connect(password=\"{value}\", port={port})\n");
    check_edit("a.py", &line(SECRET, 1), &line(MARK, 1), &line(MARK, 2), &line(SECRET, 2));

    let other = "Zr5Tn81vBq3Hs6Yd";
    let pair = |first: &str, second: &str| format!("db_password = \"{first}\"\nmail_password = \"{second}\"\n");
    let swapped =
        |first: &str, second: &str| format!("if a:\n    mail_password = \"{second}\"\n    db_password = \"{first}\"\n");
    check_edit("a.py", &pair(SECRET, other), &pair(MARK, MARK), &swapped(MARK, MARK), &swapped(SECRET, other));

    let blocks = |first: &str, second: &str| format!("{first}:\n  password: {MARK}\n{second}:\n  password: {MARK}\n");
    let before = format!("//- a.yaml\ndev:\n  password: {SECRET}\nlive:\n  password: {other}\n");
    check_refused(&before, &edit("a.yaml", &blocks("dev", "live"), &blocks("live", "dev")), "which goes where");
}

#[test]
fn a_redacted_value_cannot_be_copied_out() {
    let before = format!("//- a.py\npassword = \"{SECRET}\"\n//- b.py\nx = 1\n");
    let shown = format!("password = \"{MARK}\"\n");
    for reply in [
        edit("a.py", &shown, &format!("greeting = \"{MARK}\"\n")),
        edit("a.py", &shown, &format!("{shown}db_password = \"{MARK}\"\n")),
        edit("a.py", &shown, &format!("password = \"ghp_{MARK}\"\n")),
        edit("a.py", &shown, "password = \"[REDACTED]\"\n"),
        edit("a.py", &shown, "") + &edit("b.py", "x = 1\n", &shown),
        edit("c.py", "", &shown),
        "a.py\n```python\npassword = \"your-password\"\n```\n".to_owned(),
    ] {
        check_refused(&before, &reply, "redacted value");
    }
    check_refused("//- a.yaml\npassword: hunter2\n", "*** Rename File: a.yaml -> a.py", "redacted value");
}

#[test]
fn a_guess_at_a_redacted_value_gets_the_same_answer_whether_it_is_right() {
    let guess = format!("password = \"{SECRET}\"\n");
    let shown = format!("password = \"{MARK}\"\n");
    for reply in [edit("a.py", &guess, "x = 1\n"), edit("a.py", &shown, &guess), edit("a.py", "", &guess)] {
        let answers = [SECRET, "Zr5Tn81vBq3Hs6Yd"].map(|value| {
            let tree = Tree::new(&format!("//- a.py\npassword = \"{value}\"\n"));
            let plan = editor(&tree).plan(&reply).map_err(|error| error.to_string());
            plan.map(|plan| (plan.diff().to_owned(), plan.paths().len(), warnings(&plan)))
        });
        assert_eq!(answers[0], answers[1]);
    }
}

#[test]
fn a_redacted_value_may_be_removed_on_purpose() {
    let tree = Tree::new(&format!("//- a.py\npassword = \"{SECRET}\"\n"));
    let plan = apply(&tree, &edit("a.py", &format!("password = \"{MARK}\"\n"), "password = env()\n"));
    assert_eq!(tree.read("a.py"), "password = env()\n");
    assert_eq!(warnings(&plan), ["a value that was redacted is removed from a.py"]);
    assert!(plan.diff().contains(MARK) && !plan.diff().contains(SECRET));
}

#[test]
fn a_folded_body_stays_under_its_signature() {
    let rust = "/// Adds.\n/// More.\nfn add(a: u8) -> u8 {\n    a + compute(a)\n}\n";
    let old = "/// Adds. …\nfn add(a: u8) -> u8 { .. }\n";
    check_edit("a.rs", rust, old, &old.replace("fn", "pub fn"), &rust.replace("fn", "pub fn"));
    check_edit("a.rs", rust, old, &format!("{old}\nfn b() {{}}\n"), &format!("{rust}\nfn b() {{}}\n"));
    for new in ["/// Adds. …\nfn add(a: u8) -> u8 { a }\n", "/// Sums. …\nfn add(a: u8) -> u8 { .. }\n", ""] {
        check_refused(&format!("//- a.rs\n{rust}"), &edit("a.rs", old, new), "folded");
    }

    let python = "def f(a):\n    b = compute(a)\n    return b\n";
    let old = "def f(a):\n    ...\n";
    check_edit("a.py", python, old, "def f(a, c):\n    ...\n", &python.replace("f(a)", "f(a, c)"));
    for new in ["def f(a):\n    return 1\n", "def f(a):\n    return 1\ndef g():\n    ...\n"] {
        check_refused(&format!("//- a.py\n{python}"), &edit("a.py", old, new), "folded");
    }
}

#[test]
fn a_gap_stays_where_its_mark_does() {
    let before = "//- a.py\na = 1\nb = 2\nc = 3\nd = 4\n";
    let old = "a = 1\n# … lines 2-3 left out\nd = 4\n";
    check(
        before,
        &edit("a.py", old, &old.replace("= 1", "= 0").replace('4', "5")),
        "//- a.py\na = 0\nb = 2\nc = 3\nd = 5\n",
    );
    check_refused(before, &edit("a.py", old, "a = 0\nd = 5\n"), "lines that were not shown");
    check_refused(before, &edit("a.py", "a = 1\nd = 4\n", "a = 0\nd = 5\n"), "not in the file");
}

#[test]
fn imports_that_were_side_by_side_keep_those_between_them() {
    let before = "//- a.py\nimport a\nimport b\nfrom m import (\n    c,\n    d,\n)\nif typing:\n    import e\nx = 1\n";
    let old = "import a\nfrom m import (\n    d,\n)\nimport e\n# … lines 1-9 left out\n";
    check(
        before,
        &edit("a.py", old, &old.replace("import a\n", "import a\nimport z\n")),
        &before.replace("import b", "import z\nimport b"),
    );
    check_refused(before, &edit("a.py", "from m import (\n    d,\n)\n", "from m import d\n"), "were not shown");
    check_refused(before, &edit("a.py", "import e\n", "import e\nimport z\n"), "if typing:");
}

#[test]
fn a_notebook_is_refused() {
    let notebook = "//- a.ipynb\n{\"cells\": [{\"cell_type\": \"code\", \"source\": \"x = 1\"}]}\n";
    check_refused(notebook, &edit("a.ipynb", "x = 1\n", "x = 2\n"), "notebook");
}
