//! Where an edit lands, and when it is refused or is already there.

use super::{check, check_edit, check_refused, edit};

const TWINS: &str = "//- a.py\ndef f():\n    return 0\n\n\ndef g():\n    return 0\n";

#[test]
fn trailing_spaces_and_a_uniform_indentation_are_allowed_for() {
    check_edit("a.py", "a = 1  \nb = 2\t\n", "a = 1\nb = 2\n", "a = 1\nb = 3\n", "a = 1  \nb = 3\n");
    let class = "class A:\n    def f(self):\n        return 1\n";
    let after = "class A:\n    def f(self):\n        if x:\n\n            return 2\n";
    check_edit("a.py", class, "def f(self):\n    return 1\n", "def f(self):\n    if x:\n\n        return 2\n", after);
    check_edit("a.py", "a = 1\n", "    a = 1\n", "    a = 2\n", "a = 2\n");
    let go = "func f() {\n\tif a {\n\t\tb()\n\t}\n}\n";
    check_edit("a.go", go, "    if a {\n        b()\n", "    if a {\n        c()\n", &go.replace("b()", "c()"));
    check_edit("a.py", "if a:\n    b()\nc()\n", "c()\n", "    c()\n", "if a:\n    b()\n    c()\n");
}

#[test]
fn nothing_fuzzier_is() {
    let before = "//- a.py\ndef f():\n    a = 1\n\n    return g(a, 2)\n";
    for old in ["    return g(a,2)\n", "    a = 1\n    return g(a, 2)\n", "def f():\n  a = 1\n", "g(a, 2)\n"] {
        check_refused(before, &edit("a.py", old, "    pass\n"), "Lines 1-4 are:\n```\ndef f():\n    a = 1\n");
    }
    check_refused(before, &edit("a.py", "a = 1\n", "    a = 2\n"), "not indented as the file's");
}

#[test]
fn several_places_are_refused_whatever_a_diff_numbers_them() {
    check_refused(TWINS, &edit("a.py", "    return 0\n", "    return 1\n"), "could be for 2 places");
    check_refused(TWINS, "--- a/a.py\n+++ b/a.py\n@@ -6 +6 @@\n-    return 0\n+    return 1\n", "2 places");
}

#[test]
fn a_heading_or_a_pasted_number_says_which_place() {
    let after = "//- a.py\ndef f():\n    return 1\n\n\ndef g():\n    return 0\n";
    let by_heading =
        "*** Begin Patch\n*** Update File: a.py\n@@ def f():\n-    return 0\n+    return 1\n*** End Patch\n";
    check(TWINS, by_heading, after);
    check(after, by_heading, after);
    let by_number = edit("a.py", "2:     return 0\n", "2:     return 1\n");
    check(TWINS, &by_number, after);
    check_refused(after, &by_number, "2 places");
}

#[test]
fn a_packs_numbers_and_escapes_are_taken_off() {
    check_edit(
        "a.py",
        "a = 1\n\nb = 2\n",
        "1: a = 1\n2:\n3: b = 2\n",
        "1: a = 1\n2:\nc = 0\n3: b = 3\n",
        "a = 1\n\nc = 0\nb = 3\n",
    );
    check_edit("a.py", "a = \"x\\n\"\n", "a = \\\"x\\\\n\\\"\n", "a = \\\"y\\\\n\\\"\n", "a = \"y\\n\"\n");
    check_edit("a.py", "b[c[0]]>1\n", "b[c[0]]]]><![CDATA[>1\n", "b[c[0]]]]><![CDATA[>2\n", "b[c[0]]>2\n");
    check_edit("a.yaml", "1: a\n2: b\n", "2: b\n", "2: c\n", "1: a\n2: c\n");
    check_refused("//- a.py\na = 1\n", &edit("a.py", "a = 1\n", "1: a = 2\n"), "Line numbers");
}

#[test]
fn several_edits_to_one_file_may_overlap_or_build_on_one_another() {
    let before = "//- a.py\na = 1\nb = 2\nc = 3\n";
    let overlapping =
        edit("a.py", "b = 2\nc = 3\n", "b = 2\nc = 4\n") + &edit("", "a = 1\nb = 2\nc = 3\n", "a = 0\nb = 2\nc = 3\n");
    check(before, &overlapping, "//- a.py\na = 0\nb = 2\nc = 4\n");
    let chained = edit("a.py", "a = 1\n", "a = 7\n") + &edit("a.py", "a = 7\n", "a = 8\n");
    check(before, &chained, "//- a.py\na = 8\nb = 2\nc = 3\n");
    let repeated = edit("a.py", "a = 1\n", "a = 1\nd = 0\n").repeat(2);
    check(before, &repeated, "//- a.py\na = 1\nd = 0\nb = 2\nc = 3\n");
    let alternatives = edit("a.py", "a = 1\n", "a = 7\n") + &edit("a.py", "a = 1\n", "a = 8\n");
    check_refused(before, &alternatives, "in different ways");
}

#[test]
fn an_edit_is_not_made_twice() {
    check_edit("a.py", "a = 1\n", "a = 1\n", "a = 1\nb = 2\n", "a = 1\nb = 2\n");
    check_edit("a.py", "a()\nb()\n", "a()\nb()\n", "a()\n# Then b.\nb()\n", "a()\n# Then b.\nb()\n");
    check_edit("a.py", "a()\n# Then b.\nb()\n", "a()\n# Then b.\nb()\n", "a()\nb()\n", "a()\nb()\n");
    check_edit("a.py", "a()\n", "a()\n", "a()\nb()\na()\n", "a()\nb()\na()\n");
    let with_secret = format!("a = 1\npassword = \"{}\"\n", super::SECRET);
    check_edit("a.py", "a = 1\n", "a = 1\n", &with_secret, &with_secret);
    check("//- a.py\na()\nb()\n", &edit("a.py", "b()\n", ""), "//- a.py\na()\n");
}

#[test]
fn a_miscopied_edit_is_not_taken_for_one_that_is_there() {
    let before = "//- a.py\ndef f():\n    return compute(x, y)\n\n\ndef g():\n    return None\n";
    check_refused(before, &edit("a.py", "    return compute(x,y)\n", "    return None\n"), "not in the file");
    check_refused(before, &edit("a.py", "def f():\n    log()\n", "def f():\n"), "no line `log()`");
}

#[test]
fn a_placeholder_never_lands() {
    let before = "//- a.js\nfunction f() {\n  a();\n  b();\n}\n";
    for placeholder in [
        "// ... rest unchanged",
        "// ... existing code ...",
        "/* ... */",
        "// …",
        "// rest of the function remains the same",
        "// (unchanged)",
        "// same as before",
        "...",
        "c(); // ... other calls",
        "if (x) { ... }",
        "// … lines 3-9 left out",
        "if (x) { /* … */ }",
    ] {
        check_refused(
            before,
            &edit("a.js", "  a();\n  b();\n", &format!("  z();\n  {placeholder}\n")),
            "stands for code",
        );
    }
    check_refused("//- a.py\ndef f():\n    a()\n", &edit("a.py", "    a()\n", "    ...\n"), "stands for code");
    check_refused("", &edit("a.rs", "", "fn f() { .. }\n"), "stands for code");
    check_refused("", &edit("a.html", "", "<p>\n<!-- rest of the file -->\n"), "stands for code");
}

#[test]
fn code_that_only_looks_like_one_does() {
    for (path, code) in [
        ("a.py", "class P:\n    def f(self):\n        ...\n"),
        ("a.js", "f({\n  ...rest,\n  ...other\n});\n"),
        ("a.js", "// Leave the rest of the string unchanged when it is short.\n"),
        ("a.js", "// ...and then wait.\n"),
        ("a.rs", "/// // ...\nfn f() { let A { .. } = a; }\n"),
    ] {
        check("", &edit(path, "", code), &format!("//- {path}\n{code}"));
    }
}

#[test]
fn a_line_of_a_long_comment_is_no_placeholder() {
    let new = "// Stop the timer now, since it would otherwise go on\n// firing for the rest of the run.\n";
    check_edit("a.js", "a();\nb();\nc();\nd();\n", "a();\nb();\nc();\n", new, &format!("{new}d();\n"));
}

#[test]
fn a_style_sheets_variable_is_no_comment() {
    let line = "--grey: #555; /* Unchanged in both schemes */\n";
    check_edit("a.css", "a {\n--b: 1;\n}\n", "--b: 1;\n", line, &format!("a {{\n{line}}}\n"));
}

#[test]
fn lines_that_two_edits_add_at_one_place_keep_the_replys_order() {
    let reply = edit("a.py", "A = 1\n", "A = 1\nB = 2\n") + &edit("a.py", "A = 1\n", "A = 1\nC = B\n");
    check("//- a.py\nA = 1\n", &reply, "//- a.py\nA = 1\nB = 2\nC = B\n");
}

#[test]
fn an_edit_is_not_taken_for_one_in_another_function() {
    let code = "//- a.py\ndef a(x):\n    if x is None:\n        return 0\ndef b(x):\n    if not x:\n        return 0\n";
    let miscopied = edit("a.py", "    if x == None:\n        return 0\n", "    if not x:\n        return 0\n");
    check_refused(code, &miscopied, "are not in the file");
    check_refused(code, "--- a.py\n+++ a.py\n@@ def b(x):\n-    if x is None:\n+    if x:\n", "but elsewhere");
}

#[test]
fn an_import_is_not_added_twice() {
    let code = "//- a.go\npackage a\n\nimport (\n\t\"fmt\"\n\t\"os\"\n\t\"strings\"\n)\n";
    check_refused(code, &edit("a.go", "\t\"fmt\"\n", "\t\"fmt\"\n\t\"strings\"\n"), "imports `strings` already");
}

#[test]
fn a_diffs_context_may_lack_its_space_in_indented_code() {
    let reply = "```diff\n--- a.py\n+++ a.py\n@@\ndef f(x):\n    if x:\n        a()\n+        b()\n    c()\n```\n";
    let code = "//- a.py\ndef f(x):\n    if x:\n        a()\n    c()\n";
    check(code, reply, &code.replace("a()\n", "a()\n        b()\n"));
}

#[test]
fn an_edit_that_the_reply_disowns_is_refused() {
    let change = edit("a.py", "A = 1\n", "A = 2\n");
    for other in [
        "If you are sure, you could later send:\n```\n*** Delete File: b.py\n```\n".to_owned(),
        format!(
            "Wait, that is the wrong file. Here is the corrected version:\n\n{}",
            edit("b.py", "B = 1\n", "B = 2\n")
        ),
        format!("**Actually**, change `B` instead.\nThat is safer.\n\n{}", edit("b.py", "B = 1\n", "B = 2\n")),
        "On second thought, keep it as it was.\n".to_owned(),
        "Wait, that is not right.\n".to_owned(),
        format!("That is wrong. Ignore the edit above.\n\n{}", edit("b.py", "B = 1\n", "B = 2\n")),
    ] {
        check_refused("//- a.py\nA = 1\n//- b.py\nB = 1\n", &format!("{change}\n{other}"), "is not to be made");
    }
    for remark in ["Actually, `B` must change too.", "Wait for the tests before you deploy."] {
        let reply = format!("{change}\n{remark}\n\n{}", edit("b.py", "B = 1\n", "B = 2\n"));
        check("//- a.py\nA = 1\n//- b.py\nB = 1\n", &reply, "//- a.py\nA = 2\n//- b.py\nB = 2\n");
    }
    let warning = "Do not do this:\n```python\nA = None\n```\n";
    check("//- a.py\nA = 1\n", &format!("{warning}\n{change}"), "//- a.py\nA = 2\n");
}
